//! One file, resumed where it stopped. It writes and hashes on the calling thread, and dropping its
//! future cancels it.

use std::fs::File;
use std::io::{Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use belay_storage::{FileLock, create_private_folder};
use reqwest::header::{CONTENT_RANGE, RANGE};
use reqwest::{Client, RequestBuilder, Response, StatusCode, Url};
use serde_json::Value;
use sha2::{Digest, Sha256, Sha512};

use crate::error::DownloadError;

const PATIENCE: Duration = Duration::from_secs(60);
const PROGRESS_INTERVAL: Duration = Duration::from_millis(100);
/// In a row, with nothing gained.
const MOST_ATTEMPTS: u32 = 3;
const LARGEST_UNSIZED: u64 = 512 << 20;
const LARGEST_LIST: usize = 32 << 20;

#[derive(Clone)]
pub struct Remote {
    pub url: Url,
    /// 0 where it is not known.
    pub size: u64,
    /// SHA-256 or SHA-512, in lower-case hex.
    pub digest: String,
    /// It is not passed on in a redirect to another host.
    pub token: Option<String>,
}

#[derive(Clone, Copy)]
pub struct Progress {
    pub done: u64,
    pub verifying: bool,
}

pub struct Downloader(Client);

pub(crate) fn as_digest(text: &str) -> Option<String> {
    (text.len() == 64 && text.bytes().all(|byte| byte.is_ascii_hexdigit())).then(|| text.to_lowercase())
}

fn cause_of(error: &reqwest::Error) -> String {
    let causes = std::iter::successors(Some(error as &dyn std::error::Error), |error| error.source());
    causes.last().map(ToString::to_string).unwrap_or_default()
}

fn length_of(path: &Path) -> u64 {
    path.metadata().map_or(0, |found| found.len())
}

fn name_of(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

impl Remote {
    /// Its name holds the digest, so that the start of one version is never joined to the end of another.
    fn partial(&self, destination: &Path) -> PathBuf {
        destination.with_file_name(format!("{}.{}.part", name_of(destination), &self.digest[..16]))
    }

    pub fn bytes_missing(&self, destination: &Path) -> u64 {
        if destination.is_file() { 0 } else { self.size.saturating_sub(length_of(&self.partial(destination))) }
    }

    fn address(&self) -> String {
        self.url.origin().ascii_serialization()
    }
}

impl Downloader {
    pub fn new() -> Result<Self, DownloadError> {
        let builder = Client::builder().connect_timeout(PATIENCE).read_timeout(PATIENCE);
        let client = builder.user_agent(concat!("belay/", env!("CARGO_PKG_VERSION"))).build();
        client
            .map(Self)
            .map_err(|error| DownloadError::Unreachable { address: "The network".to_owned(), cause: cause_of(&error) })
    }

    /// Whatever its status.
    pub(crate) async fn get(
        &self,
        url: &Url,
        token: Option<&str>,
        adjust: impl FnOnce(RequestBuilder) -> RequestBuilder,
    ) -> Result<Response, DownloadError> {
        let request = token.into_iter().fold(self.0.get(url.clone()), RequestBuilder::bearer_auth);
        let address = url.origin().ascii_serialization();
        adjust(request).send().await.map_err(|error| DownloadError::Unreachable { address, cause: cause_of(&error) })
    }

    pub(crate) async fn json(mut response: Response) -> Result<Value, DownloadError> {
        let (address, mut body) = (response.url().origin().ascii_serialization(), Vec::new());
        if !response.status().is_success() {
            return Err(DownloadError::Status { address, status: response.status().as_u16() });
        }
        while let Some(bytes) = response.chunk().await.transpose().filter(|_| body.len() < LARGEST_LIST) {
            body.extend(
                bytes.map_err(|error| DownloadError::BrokeOff { address: address.clone(), cause: cause_of(&error) })?,
            );
        }
        serde_json::from_slice(&body).map_err(|_| DownloadError::Unexpected(address))
    }

    pub async fn fetch(
        &self,
        remote: &Remote,
        destination: &Path,
        report: &dyn Fn(Progress),
    ) -> Result<(), DownloadError> {
        let (folder, name) = (destination.parent().unwrap_or(Path::new(".")), name_of(destination));
        create_private_folder(folder)?;
        let _alone =
            FileLock::try_take(&folder.join("download.lock"))?.ok_or_else(|| DownloadError::Busy(name.clone()))?;
        if destination.is_file() {
            return Ok(());
        }
        let partial = remote.partial(destination);
        for other in std::fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path()) {
            if other != partial
                && name_of(&other).starts_with(&format!("{name}."))
                && name_of(&other).ends_with(".part")
            {
                std::fs::remove_file(&other).map_err(DownloadError::at(&other))?;
            }
        }
        let needed = remote.bytes_missing(destination);
        if let Some(free) = fs4::available_space(folder).ok().filter(|free| *free < needed) {
            return Err(DownloadError::NoRoom { needed, free });
        }
        let options = File::options().create(true).truncate(false).read(true).write(true).clone();
        let mut file = options.open(&partial).map_err(DownloadError::at(&partial))?;
        let (mut furthest, mut attempts) = (length_of(&partial), 0);
        if remote.size == 0 {
            // Nothing says whether what is there is whole.
            file.set_len(0).map_err(DownloadError::at(&partial))?;
            self.receive(remote, (&mut file, &partial), report).await?;
        }
        while length_of(&partial) < remote.size {
            match self.receive(remote, (&mut file, &partial), report).await {
                Err(DownloadError::BrokeOff { .. }) if length_of(&partial) > furthest => {
                    (furthest, attempts) = (length_of(&partial), 0)
                }
                Err(
                    DownloadError::BrokeOff { .. }
                    | DownloadError::Unreachable { .. }
                    | DownloadError::Status { status: 500.., .. },
                ) if attempts + 1 < MOST_ATTEMPTS => {
                    attempts += 1;
                    tokio::time::sleep(Duration::from_millis(250 << attempts)).await;
                }
                other => other?,
            }
        }
        report(Progress { done: remote.size, verifying: true });
        let found = if remote.digest.len() > 64 {
            digest_of::<Sha512>(&mut file).await
        } else {
            digest_of::<Sha256>(&mut file).await
        };
        let is_right = found.map_err(DownloadError::at(&partial))? == remote.digest;
        file.sync_data().map_err(DownloadError::at(&partial))?;
        drop(file);
        if !is_right {
            std::fs::remove_file(&partial).map_err(DownloadError::at(&partial))?;
            return Err(DownloadError::WrongDigest(name));
        }
        std::fs::rename(&partial, destination).map_err(DownloadError::at(destination))
    }

    async fn receive(
        &self,
        remote: &Remote,
        (file, path): (&mut File, &Path),
        report: &dyn Fn(Progress),
    ) -> Result<(), DownloadError> {
        let mut done = length_of(path);
        report(Progress { done, verifying: false });
        let resume =
            |request: RequestBuilder| if done > 0 { request.header(RANGE, format!("bytes={done}-")) } else { request };
        let mut response = self.get(&remote.url, remote.token.as_deref(), resume).await?;
        let range = response.headers().get(CONTENT_RANGE).and_then(|range| range.to_str().ok()).unwrap_or_default();
        match response.status() {
            StatusCode::PARTIAL_CONTENT if range.starts_with(&format!("bytes {done}-")) => {}
            // A server that knows no ranges sends the whole.
            StatusCode::OK => done = 0,
            status => return Err(DownloadError::Status { address: remote.address(), status: status.as_u16() }),
        }
        file.set_len(done).and_then(|()| file.seek(std::io::SeekFrom::Start(done))).map_err(DownloadError::at(path))?;
        let broke_off = |cause| DownloadError::BrokeOff { address: remote.address(), cause };
        let (mut reported, mut last_report) = (done, Instant::now());
        let end = if remote.size == 0 { LARGEST_UNSIZED } else { remote.size };
        while done < end {
            let wait = PROGRESS_INTERVAL.saturating_sub(last_report.elapsed());
            let next = match done > reported {
                true => tokio::time::timeout(wait, response.chunk()).await.ok(),
                false => Some(response.chunk().await),
            };
            if let Some(next) = next {
                let Some(bytes) = next.map_err(|error| broke_off(cause_of(&error)))? else {
                    return if remote.size == 0 { Ok(()) } else { Err(broke_off("it ended early".to_owned())) };
                };
                file.write_all(&bytes).map_err(DownloadError::at(path))?;
                done += bytes.len() as u64;
            }
            if last_report.elapsed() >= PROGRESS_INTERVAL {
                (reported, last_report) = (done, Instant::now());
                report(Progress { done: done.min(end), verifying: false });
            }
        }
        Ok(())
    }
}

async fn digest_of<Hash: Digest>(file: &mut File) -> std::io::Result<String> {
    let (mut hash, mut block) = (Hash::new(), vec![0; 4 << 20]);
    file.rewind()?;
    while let length @ 1.. = file.read(&mut block)? {
        hash.update(&block[..length]);
        tokio::task::yield_now().await;
    }
    Ok(hash.finalize().iter().map(|byte| format!("{byte:02x}")).collect())
}
