//! `web_search`, through Brave's API.

use std::time::Duration;

use belay_protocol::{Capability, Error, ErrorCode};
use reqwest::{Client, StatusCode, Url};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;

use super::web_fetch::failed;
use crate::blocking::blocking;
use crate::call::{Call, Halt};
use crate::loopback::is_loopback;
use crate::ports::CallResult;
use crate::readable::plain_line;
use crate::sidecars::Backing;
use crate::tool::{Declaration, Offer, Tool};
use crate::wording::{bad_request, count_of};

const PATIENCE: Duration = Duration::from_secs(20);
const LARGEST_ANSWER: usize = 4 << 20;
/// Brave's own limits.
const LONGEST_QUERY: usize = 400;
const MOST_WORDS: usize = 50;
const MOST_RESULTS: u32 = 20;
/// Its free plan takes one request a second.
const BEFORE_RETRY: Duration = Duration::from_millis(1100);

#[derive(Deserialize, JsonSchema)]
pub struct WebSearch {
    query: String,
    /// Default 8, at most 20.
    count: Option<u32>,
}

impl Tool for WebSearch {
    const DECLARATION: Declaration = Declaration {
        name: "web_search",
        description: "Search the web. Gives titles, URLs and descriptions.",
        capability: Some(Capability::Browser),
        group: Some("group:web"),
        backing: Some(Backing::SearchKey),
        standard: Offer::OnDemand,
        ..Declaration::FILE_READER
    };

    async fn run(self, call: &Call<'_>) -> Result<CallResult, Halt> {
        let (query, count) = (self.query.trim(), self.count.unwrap_or(8).clamp(1, MOST_RESULTS));
        if query.is_empty() || query.chars().count() > LONGEST_QUERY || query.split_whitespace().count() > MOST_WORDS {
            return Err(bad_request(
                format!("A query has 1 to {LONGEST_QUERY} characters, and at most {MOST_WORDS} words."),
                "Give a few key words.",
            )
            .into());
        }
        call.begin().await?;
        let host = call.context.host.clone();
        let (mut url, key) = blocking(move || host.search_access()).await?;
        url.query_pairs_mut().extend_pairs([
            ("q", query),
            ("count", &count.to_string()),
            ("text_decorations", "false"),
            ("result_filter", "web"),
        ]);
        let answer = call.context.stop.run_until_cancelled(search(&url, &key)).await.ok_or_else(Halt::stopped)??;
        let describe = |(index, result): (usize, &Value)| {
            let field = |name: &str| result[name].as_str().unwrap_or_default();
            format!(
                "{}. {}\n{}\n{}",
                index + 1,
                plain_line(field("title")),
                field("url"),
                plain_line(field("description"))
            )
        };
        let results: Vec<_> = answer["web"]["results"]
            .as_array()
            .into_iter()
            .flatten()
            .take(count as usize)
            .enumerate()
            .map(describe)
            .collect();
        let text = if results.is_empty() { "No results.".to_owned() } else { results.join("\n\n") };
        Ok(CallResult::done(text, count_of(results.len(), "result", "results")))
    }
}

async fn search(url: &Url, key: &str) -> Result<Value, Error> {
    let (mut answer, mut status) = request(url, key).await?;
    let is_spent = |answer: &Value| {
        let quota = &answer["error"]["meta"];
        quota["quota_current"]
            .as_u64()
            .zip(quota["quota_limit"].as_u64())
            .is_some_and(|(used, limit)| limit > 0 && used >= limit)
    };
    if status == StatusCode::TOO_MANY_REQUESTS && !is_spent(&answer) {
        tokio::time::sleep(BEFORE_RETRY).await;
        (answer, status) = request(url, key).await?;
    }
    let said = plain_line(answer["error"]["detail"].as_str().unwrap_or_default());
    let (code, message, hint) = match status.as_u16() {
        200 if answer.is_object() => return Ok(answer),
        200 => (ErrorCode::ServerFailed, "did not answer with JSON.".to_owned(), "Go on without it."),
        _ if matches!(status.as_u16(), 401 | 403) || answer["error"]["code"] == "SUBSCRIPTION_TOKEN_INVALID" => (
            ErrorCode::KeyRefused,
            "refused the key.".to_owned(),
            "The user can enter another in Settings, or set BRAVE_API_KEY.",
        ),
        429 if is_spent(&answer) => {
            (ErrorCode::ServerFailed, "says that the key's quota is spent.".to_owned(), "Go on without it.")
        }
        429 => (ErrorCode::Busy, "has reached its rate limit (HTTP 429).".to_owned(), "Try again a little later."),
        status => (ErrorCode::ServerFailed, format!("answered HTTP {status}. {said}"), "Go on without it."),
    };
    Err(Error::new(code, format!("Brave Search {}", message.trim_end()), hint))
}

async fn request(url: &Url, key: &str) -> Result<(Value, StatusCode), Error> {
    // A redirect would take the key along.
    let client = Client::builder().redirect(reqwest::redirect::Policy::none()).timeout(PATIENCE);
    let client =
        if is_loopback(url) { client.no_proxy() } else { client }.build().map_err(|error| failed(url, &error))?;
    let request = client.get(url.clone()).header("Accept", "application/json").header("X-Subscription-Token", key);
    let (mut response, mut body) = (request.send().await.map_err(|error| failed(url, &error))?, Vec::new());
    while body.len() < LARGEST_ANSWER
        && let Some(bytes) = response.chunk().await.map_err(|error| failed(url, &error))?
    {
        body.extend(bytes);
    }
    Ok((serde_json::from_slice(&body).unwrap_or_default(), response.status()))
}
