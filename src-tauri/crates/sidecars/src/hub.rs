//! Models on Hugging Face, or on a mirror of it.

use reqwest::Url;
use reqwest::header::LINK;
use serde_json::Value;

use crate::download::{Downloader, Remote, as_digest};
use crate::error::DownloadError;
use crate::gguf::choose;

const MOST_PAGES: usize = 50;

pub struct HubSource {
    /// `OWNER/NAME`.
    pub repository: String,
    /// A quantization, or a file's path.
    wanted: Option<String>,
}

pub struct HubFile {
    /// Without its folders.
    pub name: String,
    pub remote: Remote,
}

fn is_plain_name(name: &str) -> bool {
    !name.is_empty()
        && !name.starts_with('.')
        && name.chars().all(|letter| letter.is_alphanumeric() || "-_.+".contains(letter))
}

impl HubSource {
    /// It also takes the address of a repository or a file, as copied from a browser.
    pub fn parse(given: &str) -> Result<Self, DownloadError> {
        let text = given.trim().trim_start_matches("https://");
        let text = ["huggingface.co/", "hf.co/"].iter().find_map(|host| text.strip_prefix(host)).unwrap_or(text);
        let text = text.split('?').next().unwrap_or(text).trim_end_matches('/').trim_end_matches("/tree/main");
        let (text, quantization) = text.split_once(':').map_or((text, None), |(text, after)| (text, Some(after)));
        let names: Vec<_> = text.split('/').collect();
        let ([owner, name, file @ ..], true) =
            (names.as_slice(), names.iter().copied().chain(quantization).all(is_plain_name))
        else {
            return Err(DownloadError::BadSource(given.trim().to_owned()));
        };
        let file = if let ["blob" | "resolve", "main", rest @ ..] = file { rest } else { file };
        let wanted = Some(file.join("/")).filter(|file| !file.is_empty()).or(quantization.map(str::to_owned));
        Ok(Self { repository: format!("{owner}/{name}"), wanted })
    }

    /// The parts of the model, in order.
    pub async fn locate(
        &self,
        downloader: &Downloader,
        hub: &str,
        token: Option<&str>,
    ) -> Result<Vec<HubFile>, DownloadError> {
        let (hub, repository) = (hub.trim_end_matches('/'), &self.repository);
        let url_of =
            |path: String| Url::parse(&format!("{hub}/{path}")).map_err(|_| DownloadError::Unexpected(hub.to_owned()));
        let entries =
            self.list(downloader, url_of(format!("api/models/{repository}/tree/main?recursive=true"))?, token).await?;
        let paths = entries.iter().filter(|entry| entry["type"] == "file").filter_map(|entry| entry["path"].as_str());
        let paths: Vec<_> = paths.filter(|path| path.split(['/', ' ']).all(is_plain_name)).collect();
        let file = |path: String| {
            let entry = entries.iter().find(|entry| entry["path"] == *path).unwrap_or(&Value::Null);
            let digest = entry["lfs"]["oid"].as_str().unwrap_or_default();
            // A gated repository is listed with asterisks for its digests.
            if digest.starts_with('*') {
                return Err(DownloadError::Gated(repository.clone()));
            }
            let remote = Remote {
                url: url_of(format!("{repository}/resolve/main/{path}"))?,
                size: entry["lfs"]["size"].as_u64().or(entry["size"].as_u64()).unwrap_or(0),
                digest: as_digest(digest).ok_or_else(|| DownloadError::NoDigest(path.clone()))?,
                token: token.map(str::to_owned),
            };
            Ok(HubFile { name: path.rsplit('/').next().unwrap_or(&path).to_owned(), remote })
        };
        choose(repository, &paths, self.wanted.as_deref())?.into_iter().map(file).collect()
    }

    async fn list(
        &self,
        downloader: &Downloader,
        mut url: Url,
        token: Option<&str>,
    ) -> Result<Vec<Value>, DownloadError> {
        let mut entries = Vec::new();
        for _ in 0..MOST_PAGES {
            let response = downloader.get(&url, token, |request| request).await?;
            let header =
                |name: &str| response.headers().get(name).and_then(|value| value.to_str().ok()).unwrap_or_default();
            match response.status().as_u16() {
                401 | 403 if header("x-error-code") == "GatedRepo" || token.is_some() => {
                    return Err(DownloadError::Gated(self.repository.clone()));
                }
                // So that a private repository cannot be told from none, both are 401 without a token.
                401 | 404 => return Err(DownloadError::UnknownModel(self.repository.clone())),
                _ => {}
            }
            let link = header(LINK.as_str()).split(',').find(|link| link.contains("rel=\"next\""));
            let next = link.and_then(|link| url.join(link.split_once('<')?.1.split_once('>')?.0).ok());
            match Downloader::json(response).await? {
                Value::Array(page) => entries.extend(page),
                _ => return Err(DownloadError::Unexpected(url.origin().ascii_serialization())),
            }
            // A mirror may link to the hub itself, and the token is for one host.
            let Some(next) = next else { break };
            url.set_query(next.query());
        }
        Ok(entries)
    }
}
