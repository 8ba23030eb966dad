//! `web_fetch` and `fetch_url`: two names for one fetch.

use std::io::Read;
use std::time::Duration;

use belay_protocol::{Capability, Error, ErrorCode, Outcome};
use flate2::read::GzDecoder;
use reqwest::header::{CONTENT_ENCODING, CONTENT_TYPE, LOCATION};
use reqwest::{Client, Response, Url};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::addresses::{Resolved, admit};
use crate::call::{Call, Halt};
use crate::ports::CallResult;
use crate::readable::{is_pdf, readable};
use crate::tool::{Declaration, Tool};
use crate::wording::{bad_request, cut_marker};

const DEFAULT_CHARACTERS: usize = 20_000;
const MOST_BYTES_SHOWN: usize = 60_000;
const LARGEST_BODY: usize = 5 << 20;
const LARGEST_PDF: usize = 20 << 20;
const MOST_REDIRECTS: usize = 10;
const PATIENCE: Duration = Duration::from_secs(30);
const EMPTY: &str = "The page is empty. One that scripts fill in needs a browser.";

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
        description: "Get a web page or a PDF as readable text, or another text as it is.",
        capability: Some(Capability::Browser),
        group: Some("group:web"),
        twin: Some("fetch_url"),
        ..Declaration::FILE_READER
    };

    async fn run(self, call: &Call<'_>) -> Result<CallResult, Halt> {
        let url = Url::parse(self.url.trim()).map_err(|error| {
            bad_request(format!("{:?} is not a URL: {error}.", self.url), "Give one that begins with https://.")
        })?;
        let (url, status, kind, body) =
            call.context.stop.run_until_cancelled(download(call, url)).await.ok_or_else(Halt::stopped)??;
        call.inspect(move |context| {
            let (size, most) = (body.len(), limit_for(&kind, &body));
            let mut text = match size > most && is_pdf(&kind, &body) {
                true => Err(format!("a PDF of over {} MiB, which is too large to read", most >> 20)),
                false => readable(&url, &kind, body, &|| context.stop.is_cancelled()),
            }
            .unwrap_or_else(|what| format!("It is {what}."));
            let limit = self.max_chars.unwrap_or(DEFAULT_CHARACTERS).max(1);
            let end = text
                .char_indices()
                .nth(limit)
                .map_or(text.len(), |(end, _)| end)
                .min(text.floor_char_boundary(MOST_BYTES_SHOWN));
            let mut result = CallResult::done("", format!("{} KB", size.div_ceil(1024)));
            if end < text.len() {
                let id = context.keep_original(&text)?;
                text = format!("{}\n[truncated]\n{}", &text[..end], cut_marker(&id));
                result.detail.original = Some(id);
            }
            if size > most && most == LARGEST_BODY {
                text = format!("[Only the first {} MiB of it were read.]\n{text}", most >> 20);
            }
            if !status.is_success() {
                (result.outcome, result.detail.summary) = (Outcome::Failed, Some(format!("HTTP {}", status.as_u16())));
                text = format!("The server answered HTTP {status}.\n{text}");
            }
            Ok(CallResult { text: if text.is_empty() { EMPTY.to_owned() } else { text }, ..result })
        })
        .await
    }
}

fn limit_for(kind: &str, body: &[u8]) -> usize {
    if is_pdf(kind, body) { LARGEST_PDF } else { LARGEST_BODY }
}

pub fn failed(url: &Url, cause: &(dyn std::error::Error + 'static)) -> Error {
    let cause =
        std::iter::successors(Some(cause), |error| error.source()).last().map(ToString::to_string).unwrap_or_default();
    Error::new(
        ErrorCode::IoError,
        format!("{url} could not be fetched: {cause}."),
        "Check the address, or go on without it.",
    )
}

async fn download(call: &Call<'_>, mut url: Url) -> Result<(Url, reqwest::StatusCode, String, Vec<u8>), Halt> {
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
        let is_compressed = match header(CONTENT_ENCODING).unwrap_or_default().to_lowercase().as_str() {
            "gzip" | "x-gzip" => true,
            other @ ("br" | "deflate" | "zstd") => {
                return Err(
                    failed(&url, &std::io::Error::other(format!("it came compressed with {other}, unasked"))).into()
                );
            }
            _ => false,
        };
        while body.len() <= limit_for(&kind, &body)
            && let Some(bytes) = response.chunk().await.map_err(|error| failed(&url, &error))?
        {
            body.extend(bytes);
        }
        if is_compressed {
            let packed = std::mem::take(&mut body);
            let unpacked = GzDecoder::new(&packed[..]).take(limit_for(&kind, &[]) as u64 + 1).read_to_end(&mut body);
            if packed.len() <= limit_for(&kind, &[]) {
                unpacked.map_err(|error| failed(&url, &error))?;
            }
        }
        return Ok((url, response.status(), kind, body));
    }
    Err(bad_request(format!("It redirects more than {MOST_REDIRECTS} times."), "Use another address.").into())
}

/// The name is resolved once, and the request goes to just the addresses that were judged.
async fn request(call: &Call<'_>, url: &Url, approved: &mut Vec<String>) -> Result<Response, Halt> {
    let (Resolved { addresses, is_nearby }, host) =
        (admit(call, "Fetch", url, approved).await?, url.host_str().unwrap_or_default());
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
