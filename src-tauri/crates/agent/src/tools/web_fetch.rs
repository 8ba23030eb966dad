//! `web_fetch` and `fetch_url`: two names for one fetch.

use std::io::Read;
use std::net::{IpAddr, SocketAddr};
use std::sync::LazyLock;
use std::time::Duration;

use belay_history::text::decode;
use belay_protocol::{ApprovalRequest, Capability, Error, ErrorCode, Outcome};
use flate2::read::GzDecoder;
use regex::Regex;
use reqwest::header::{CONTENT_ENCODING, CONTENT_TYPE, LOCATION};
use reqwest::{Client, Response, Url};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::call::{Call, Halt};
use crate::ports::CallResult;
use crate::tool::{Declaration, Tool};
use crate::wording::{bad_request, cut_marker};

const DEFAULT_CHARACTERS: usize = 20_000;
const MOST_BYTES_SHOWN: usize = 60_000;
const LARGEST_BODY: usize = 5 << 20;
const MOST_REDIRECTS: usize = 10;
const PATIENCE: Duration = Duration::from_secs(30);
/// An HTML parser's time grows with the square of the nesting.
const MOST_UNCLOSED_TAGS: usize = 10_000;

#[derive(Deserialize, JsonSchema)]
pub struct WebFetch {
    url: String,
    /// Default 20000.
    max_chars: Option<usize>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(transparent)]
pub struct FetchUrl(WebFetch);

impl Tool for FetchUrl {
    const DECLARATION: Declaration =
        WebFetch::DECLARATION.for_compact("fetch_url", "Get a web page as text.", "web_fetch");

    async fn run(self, call: &Call<'_>) -> Result<CallResult, Halt> {
        self.0.run(call).await
    }
}

impl Tool for WebFetch {
    const DECLARATION: Declaration = Declaration {
        name: "web_fetch",
        description: "Get a web page as readable text, or another text as it is.",
        capability: Some(Capability::Browser),
        group: Some("group:web"),
        twin: Some("fetch_url"),
        ..Declaration::FILE_READER
    };

    async fn run(self, call: &Call<'_>) -> Result<CallResult, Halt> {
        let url = Url::parse(self.url.trim()).map_err(|error| {
            bad_request(format!("{:?} is not a URL: {error}.", self.url), "Give one that begins with https://.")
        })?;
        let (status, kind, body) =
            call.context.stop.run_until_cancelled(download(call, url)).await.ok_or_else(Halt::stopped)??;
        call.inspect(move |context| {
            let mut text = readable(&kind, &body).unwrap_or_else(|| {
                format!(
                    "It is not text: {} bytes of {}.",
                    body.len(),
                    if kind.is_empty() { "an unknown type" } else { &kind }
                )
            });
            let limit = self.max_chars.unwrap_or(DEFAULT_CHARACTERS).max(1);
            let end = text
                .char_indices()
                .nth(limit)
                .map_or(text.len(), |(end, _)| end)
                .min(text.floor_char_boundary(MOST_BYTES_SHOWN));
            let mut result = CallResult::done("", format!("{} KB", body.len().div_ceil(1024)));
            if end < text.len() {
                let id = context.keep_original(&text)?;
                text = format!("{}\n[truncated]\n{}", &text[..end], cut_marker(&id));
                result.detail.original = Some(id);
            }
            if !status.is_success() {
                (result.outcome, result.detail.summary) = (Outcome::Failed, Some(format!("HTTP {}", status.as_u16())));
                text = format!("The server answered HTTP {status}.\n{text}");
            }
            Ok(CallResult { text: if text.is_empty() { "The page is empty.".to_owned() } else { text }, ..result })
        })
        .await
    }
}

fn failed(url: &Url, cause: &(dyn std::error::Error + 'static)) -> Error {
    let cause =
        std::iter::successors(Some(cause), |error| error.source()).last().map(ToString::to_string).unwrap_or_default();
    Error::new(
        ErrorCode::IoError,
        format!("{url} could not be fetched: {cause}."),
        "Check the address, or go on without it.",
    )
}

async fn download(call: &Call<'_>, mut url: Url) -> Result<(reqwest::StatusCode, String, Vec<u8>), Halt> {
    let mut approved = Vec::new();
    for _ in 0..=MOST_REDIRECTS {
        let mut response = request(call, &url, &mut approved).await?;
        let header =
            |name| response.headers().get(name).map(|value| String::from_utf8_lossy(value.as_bytes()).into_owned());
        if let Some(next) = header(LOCATION).filter(|_| response.status().is_redirection()) {
            url = url.join(&next).map_err(|error| failed(&url, &error))?;
            continue;
        }
        let (kind, mut body) = (header(CONTENT_TYPE).unwrap_or_default().to_lowercase(), Vec::new());
        // Some servers compress whatever was asked.
        let is_compressed = header(CONTENT_ENCODING).is_some_and(|encoding| encoding.eq_ignore_ascii_case("gzip"));
        while body.len() < LARGEST_BODY
            && let Some(bytes) = response.chunk().await.map_err(|error| failed(&url, &error))?
        {
            body.extend(bytes);
        }
        if is_compressed {
            let packed = std::mem::take(&mut body);
            let unpacked = GzDecoder::new(&packed[..]).take(LARGEST_BODY as u64).read_to_end(&mut body);
            unpacked.map_err(|error| failed(&url, &error))?;
        }
        return Ok((response.status(), kind, body));
    }
    Err(bad_request(format!("It redirects more than {MOST_REDIRECTS} times."), "Use another address.").into())
}

/// The name is resolved once, and the request goes to just the addresses that were judged.
async fn request(call: &Call<'_>, url: &Url, approved: &mut Vec<String>) -> Result<Response, Halt> {
    let (Some(host), Some(port), "http" | "https") = (url.host_str(), url.port_or_known_default(), url.scheme()) else {
        return Err(bad_request(format!("{url} is not an http or https address."), "Only those can be fetched.").into());
    };
    // Behind a proxy a name may not resolve here, and is then the proxy's to resolve.
    let found = tokio::net::lookup_host((host.trim_matches(['[', ']']), port)).await;
    let addresses: Vec<SocketAddr> = found.into_iter().flatten().collect();
    let is_nearby = addresses.iter().any(|address| is_private(address.ip()));
    let origin = url.origin().ascii_serialization();
    if is_nearby && !approved.contains(&origin) {
        call.ask(ApprovalRequest {
            title: "Fetch this private address?".to_owned(),
            subject: url.to_string(),
            reason: "It lies on this machine or its own network, and what it answers would go to the model.".to_owned(),
            ..ApprovalRequest::default()
        })
        .await?;
        approved.push(origin);
    }
    call.begin().await?;
    let mut client = Client::builder()
        .redirect(reqwest::redirect::Policy::none())
        .timeout(PATIENCE)
        .resolve_to_addrs(host, &addresses);
    if is_nearby {
        client = client.no_proxy();
    }
    let client =
        client.user_agent(concat!("belay/", env!("CARGO_PKG_VERSION"))).build().map_err(|error| failed(url, &error))?;
    Ok(client.get(url.clone()).send().await.map_err(|error| failed(url, &error))?)
}

fn is_private(address: IpAddr) -> bool {
    match address.to_canonical() {
        IpAddr::V4(address) => {
            let [first, second, ..] = address.octets();
            // 100.64/10 is the carriers' private range, which VPNs and some clouds' metadata use too.
            let is_shared = first == 100 && (64..128).contains(&second);
            address.is_private() || address.is_loopback() || address.is_link_local() || first == 0 || is_shared
        }
        IpAddr::V6(address) => {
            address.is_loopback()
                || address.is_unspecified()
                || address.is_unique_local()
                || address.is_unicast_link_local()
        }
    }
}

/// None for what is not text.
fn readable(kind: &str, body: &[u8]) -> Option<String> {
    static TAG: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?is)<(script|style)\b.*?</(script|style)>|<[^>]*>").expect("the pattern is valid")
    });
    let charset = kind
        .split("charset=")
        .nth(1)
        .and_then(|label| encoding_rs::Encoding::for_label(label.trim_matches(['"', ';', ' ']).as_bytes()));
    let text = match charset {
        Some(charset) => Some(charset.decode(body).0.into_owned()).filter(|text| !text.contains('\0'))?,
        None if std::str::from_utf8(body).is_err_and(|error| error.error_len().is_none()) => {
            String::from_utf8_lossy(body).into_owned()
        }
        None => decode(body)?.text,
    };
    let is_page = if kind.is_empty() {
        text.trim_start().to_lowercase().starts_with("<!doctype html")
    } else {
        kind.contains("html")
    };
    if !is_page {
        return Some(text);
    }
    let is_shallow = text.matches('<').count().saturating_sub(2 * text.matches("</").count()) < MOST_UNCLOSED_TAGS;
    let render = || {
        html2text::config::plain()
            .raw_mode(true)
            .allow_width_overflow()
            .no_link_wrapping()
            .string_from_read(text.as_bytes(), 10_000)
            .ok()
    };
    Some(
        is_shallow
            .then(render)
            .flatten()
            .unwrap_or_else(|| TAG.replace_all(&text, " ").split_whitespace().collect::<Vec<_>>().join(" ")),
    )
}
