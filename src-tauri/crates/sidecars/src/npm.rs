//! A sidecar from its makers' own npm package, for where their releases cannot be reached.

use base64::Engine;
use reqwest::Url;
use serde::Deserialize;

use crate::download::{Downloader, Remote};
use crate::error::DownloadError;

#[derive(Deserialize)]
pub(crate) struct Package {
    package: String,
    version: String,
    /// Without one, the digest that the registry publishes counts.
    integrity: Option<String>,
    /// Where in the package the release's assets lie.
    pub folder: String,
}

impl Package {
    pub fn file_name(&self) -> String {
        format!("{}-{}.tgz", self.package.replace('/', "-"), self.version)
    }

    pub async fn locate(&self, downloader: &Downloader, registry: &str) -> Result<Remote, DownloadError> {
        let unexpected = || DownloadError::Unexpected("The npm registry".to_owned());
        let url = Url::parse(&format!("{}/{}/{}", registry.trim_end_matches('/'), self.package, self.version))
            .map_err(|_| unexpected())?;
        let described = Downloader::json(downloader.get(&url, None, |request| request).await?).await?;
        let integrity = self.integrity.as_deref().or(described["dist"]["integrity"].as_str()).unwrap_or_default();
        let digest =
            integrity.strip_prefix("sha512-").and_then(|digest| base64::prelude::BASE64_STANDARD.decode(digest).ok());
        let digest =
            digest.filter(|digest| digest.len() == 64).ok_or_else(|| DownloadError::NoDigest(self.file_name()))?;
        let url = described["dist"]["tarball"].as_str().and_then(|url| Url::parse(url).ok()).ok_or_else(unexpected)?;
        // The registry lists no size, and a mirror may not give one at all.
        let size = downloader
            .get(&url, None, |request| request)
            .await
            .ok()
            .filter(|response| response.status().is_success())
            .and_then(|response| response.content_length());
        Ok(Remote { url, size: size.unwrap_or(0), digest: hex::encode(digest), token: None })
    }
}
