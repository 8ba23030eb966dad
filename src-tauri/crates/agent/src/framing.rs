//! Whether a page lets itself be shown in a frame, which a frame's owner cannot find out for itself.

use std::time::Duration;

use belay_protocol::Error;
use reqwest::header::{CONTENT_SECURITY_POLICY, X_FRAME_OPTIONS};
use reqwest::{Client, Url};

use crate::loopback::is_loopback;
use crate::tools::fetch_failed;
use crate::wording::bad_request;

const PATIENCE: Duration = Duration::from_secs(10);

/// It asks for the headers alone, as a link may work only once.
pub async fn refuses_framing(url: &str) -> Result<bool, Error> {
    let url = Url::parse(url).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
    let url =
        url.ok_or_else(|| bad_request("That is not a web address.", "Give one that begins with http or https."))?;
    let client = Client::builder().timeout(PATIENCE);
    let asking =
        async { if is_loopback(&url) { client.no_proxy() } else { client }.build()?.head(url.clone()).send().await };
    let response = asking.await.map_err(|error| Error {
        hint: "Check the address, and that its server is running.".to_owned(),
        ..fetch_failed(&url, &error)
    })?;
    let values = |name| {
        response.headers().get_all(name).into_iter().filter_map(|value| Some(value.to_str().ok()?.to_lowercase()))
    };
    let policies: Vec<_> = values(CONTENT_SECURITY_POLICY).collect();
    let mut ancestors = policies
        .iter()
        .flat_map(|policy| policy.split([';', ',']))
        .filter_map(|rule| rule.trim().strip_prefix("frame-ancestors"))
        .peekable();
    // Where there is a policy on this, browsers pass over the older header.
    Ok(match ancestors.peek() {
        Some(_) => ancestors.any(|sources| !sources.split_whitespace().any(|source| source == "*")),
        None => values(X_FRAME_OPTIONS).any(|value| value.contains("deny") || value.contains("sameorigin")),
    })
}
