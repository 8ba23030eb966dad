//! The pinned programs, which come from their makers' releases on GitHub.

use std::collections::BTreeMap;
use std::env::consts::{ARCH, EXE_SUFFIX, OS};
use std::path::{Path, PathBuf};

use reqwest::Url;
use serde::Deserialize;

use crate::archive;
use crate::download::{Downloader, Progress, Remote, as_digest};
use crate::error::DownloadError;
use crate::npm::Package;

const MANIFEST: &str = include_str!("../../../../sidecars/manifest.json");

#[derive(Deserialize)]
struct Manifest {
    sidecars: Vec<Sidecar>,
}

#[derive(Deserialize)]
pub struct Sidecar {
    /// Also its program's.
    pub name: String,
    repository: String,
    tag: String,
    /// By `SYSTEM-PROCESSOR`, as Rust names them.
    assets: BTreeMap<String, Asset>,
    npm: Option<Package>,
}

#[derive(Deserialize)]
struct Asset {
    name: String,
    /// Without one, the digest that the release publishes counts.
    sha256: Option<String>,
}

impl Sidecar {
    pub fn named(name: &str) -> Result<Self, DownloadError> {
        let all = serde_json::from_str::<Manifest>(MANIFEST).map(|manifest| manifest.sidecars).unwrap_or_default();
        all.into_iter().find(|sidecar| sidecar.name == name).ok_or_else(|| DownloadError::NoAsset(name.to_owned()))
    }

    fn asset(&self) -> Result<&Asset, DownloadError> {
        self.assets.get(&format!("{OS}-{ARCH}")).ok_or_else(|| DownloadError::NoAsset(self.name.clone()))
    }

    pub fn is_available(&self) -> bool {
        self.asset().is_ok()
    }

    pub fn version(&self) -> &str {
        self.tag.trim_start_matches('v')
    }

    fn program(&self) -> String {
        format!("{}{EXE_SUFFIX}", self.name)
    }

    /// `store` is the folder of all sidecars.
    pub fn installed(&self, store: &Path) -> Option<PathBuf> {
        archive::find(&store.join(&self.name).join(&self.tag), &self.program())
    }

    pub fn archive(&self, store: &Path) -> Result<PathBuf, DownloadError> {
        Ok(store.join(&self.name).join(&self.asset()?.name))
    }

    /// `api` is the address of GitHub's API, or of a mirror.
    pub async fn locate(&self, downloader: &Downloader, api: &str) -> Result<Remote, DownloadError> {
        let (wanted, unexpected) = (self.asset()?, || DownloadError::Unexpected(api.to_owned()));
        let url = format!("{}/repos/{}/releases/tags/{}", api.trim_end_matches('/'), self.repository, self.tag);
        let url = Url::parse(&url).map_err(|_| unexpected())?;
        let response = downloader.get(&url, None, |request| request).await?;
        if !response.status().is_success()
            && response.headers().get("x-ratelimit-remaining").is_some_and(|left| left == "0")
        {
            return Err(DownloadError::RateLimit);
        }
        let release = Downloader::json(response).await?;
        let asset =
            release["assets"].as_array().ok_or_else(unexpected)?.iter().find(|asset| asset["name"] == *wanted.name);
        let asset = asset.ok_or_else(|| DownloadError::NoAsset(self.name.clone()))?;
        let digest = wanted.sha256.as_deref().or_else(|| asset["digest"].as_str()?.strip_prefix("sha256:"));
        Ok(Remote {
            url: asset["browser_download_url"].as_str().and_then(|url| Url::parse(url).ok()).ok_or_else(unexpected)?,
            size: asset["size"].as_u64().ok_or_else(unexpected)?,
            digest: digest.and_then(as_digest).ok_or_else(|| DownloadError::NoDigest(wanted.name.clone()))?,
            token: None,
        })
    }

    /// Returns its program.
    pub async fn install(
        &self,
        downloader: &Downloader,
        remote: &Remote,
        store: &Path,
        report: &dyn Fn(Progress),
    ) -> Result<PathBuf, DownloadError> {
        let archive = self.archive(store)?;
        downloader.fetch(remote, &archive, report).await?;
        self.unpack(&archive, None, store)
    }

    /// From its release, or else from its makers' npm package. A file that was altered is never made up for from the other.
    pub async fn download(
        &self,
        downloader: &Downloader,
        (api, registry): (&str, &str),
        store: &Path,
        report: &dyn Fn(u64, u64),
    ) -> Result<(), DownloadError> {
        use DownloadError::{NoAsset, NoDigest, RateLimit, Status, Unexpected, Unreachable};
        let from_release = async {
            let remote = self.locate(downloader, api).await?;
            self.install(downloader, &remote, store, &|progress| report(progress.done, remote.size)).await
        };
        let package = match (from_release.await, &self.npm) {
            (
                Err(Unreachable { .. } | Status { .. } | RateLimit | Unexpected(_) | NoAsset(_) | NoDigest(_)),
                Some(package),
            ) => package,
            (outcome, _) => return outcome.map(drop),
        };
        let (remote, archive) =
            (package.locate(downloader, registry).await?, store.join(&self.name).join(package.file_name()));
        downloader.fetch(&remote, &archive, &|progress| report(progress.done, remote.size)).await?;
        self.unpack(&archive, Some(&Path::new(&package.folder).join(&self.asset()?.name)), store).map(drop)
    }

    fn unpack(&self, archive: &Path, only: Option<&Path>, store: &Path) -> Result<PathBuf, DownloadError> {
        let unpacked = archive::install(archive, only, &store.join(&self.name).join(&self.tag), &self.program());
        std::fs::remove_file(archive).map_err(DownloadError::at(archive))?;
        let program = unpacked.and_then(|()| self.installed(store).ok_or_else(|| std::io::ErrorKind::NotFound.into()));
        let name = archive.file_name().unwrap_or_default().to_string_lossy().into_owned();
        program.map_err(|error| DownloadError::Archive { name, cause: error.to_string() })
    }
}
