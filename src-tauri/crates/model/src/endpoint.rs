//! A model server over HTTP, whatever its protocol.

use std::net::IpAddr;
use std::time::Duration;

use reqwest::header::{AUTHORIZATION, CONTENT_TYPE, HeaderValue, RETRY_AFTER};
use reqwest::{Client, RequestBuilder, Response, Url};
use serde_json::Value;

use crate::error::ModelError;

const CONNECT_PATIENCE: Duration = Duration::from_secs(15);
/// A local server may read a long prompt on a slow processor before its first token.
const LOCAL_PATIENCE: Duration = Duration::from_secs(600);
const HOSTED_PATIENCE: Duration = Duration::from_secs(300);
const LIST_PATIENCE: Duration = Duration::from_secs(20);
const LARGEST_BODY: usize = 16 << 20;

#[derive(Clone, Debug)]
pub struct BaseUrl(Url);

impl BaseUrl {
    /// Forgives what pasting adds: white space, a final slash, or the route itself.
    pub fn parse(given: &str) -> Result<Self, ModelError> {
        let url = Url::parse(given.trim()).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
        let mut url = url.ok_or_else(|| ModelError::BadAddress(given.trim().to_owned()))?;
        let path = url.path().trim_end_matches('/').trim_end_matches("/chat/completions").to_owned();
        url.set_path(&path);
        Ok(Self(url))
    }

    /// Scheme, host and port: what a key belongs to.
    pub fn origin(&self) -> String {
        self.0.origin().ascii_serialization()
    }

    fn route(&self, route: &str) -> Url {
        let mut url = self.0.clone();
        url.set_path(&format!("{}/{route}", self.0.path().trim_end_matches('/')));
        url
    }

    fn address(&self) -> Option<IpAddr> {
        self.0.host_str()?.trim_matches(['[', ']']).parse().ok()
    }

    fn is_this_machine(&self) -> bool {
        self.0.host_str() == Some("localhost")
            || self.address().is_some_and(|ip| ip.is_loopback() || ip.is_unspecified())
    }

    /// How long the server may stay silent.
    pub fn patience(&self) -> Duration {
        let nearby = match self.address() {
            Some(IpAddr::V4(address)) => address.is_private(),
            Some(IpAddr::V6(address)) => address.is_unique_local(),
            None => self.0.host_str().is_some_and(|host| !host.contains('.') || host.ends_with(".local")),
        };
        if nearby || self.is_this_machine() { LOCAL_PATIENCE } else { HOSTED_PATIENCE }
    }
}

pub struct Endpoint {
    base: BaseUrl,
    authorization: Option<HeaderValue>,
    client: Client,
}

impl Endpoint {
    pub fn new(base: BaseUrl, key: Option<&str>) -> Result<Self, ModelError> {
        let bearer =
            |key: &str| HeaderValue::from_str(&format!("Bearer {}", key.trim())).map_err(|_| ModelError::BadKey);
        let mut authorization = key.map(bearer).transpose()?;
        authorization.iter_mut().for_each(|value| value.set_sensitive(true));
        let mut builder = Client::builder()
            .connect_timeout(CONNECT_PATIENCE)
            .user_agent(concat!("belay/", env!("CARGO_PKG_VERSION")));
        if base.is_this_machine() {
            builder = builder.no_proxy();
            if base.0.scheme() == "http" {
                // Loading the system's certificates would be most of the time before the first request.
                builder = builder.tls_certs_only([]);
            }
        }
        let client = builder.build().map_err(|error| unreachable(&base, &error))?;
        Ok(Self { base, authorization, client })
    }

    pub(crate) async fn post(&self, route: &str, body: Vec<u8>) -> Result<Response, ModelError> {
        let request = self.client.post(self.base.route(route)).header(CONTENT_TYPE, "application/json").body(body);
        self.send(request).await
    }

    /// The names that the server offers, sorted.
    pub async fn models(&self) -> Result<Vec<String>, ModelError> {
        let response = self.send(self.client.get(self.base.route("models")).timeout(LIST_PATIENCE)).await?;
        let body = self.whole_body(response).await?;
        let list: Value = serde_json::from_slice(&body).unwrap_or_default();
        let models =
            list.get("data").unwrap_or(&list).as_array().ok_or_else(|| ModelError::Malformed(what_it_said(&body)))?;
        let mut names: Vec<String> = models.iter().filter_map(|model| Some(model["id"].as_str()?.to_owned())).collect();
        names.sort();
        Ok(names)
    }

    async fn send(&self, mut request: RequestBuilder) -> Result<Response, ModelError> {
        if let Some(authorization) = &self.authorization {
            request = request.header(AUTHORIZATION, authorization);
        }
        let response = self.patiently(request.send()).await?.map_err(|error| {
            if error.is_connect() || error.is_timeout() {
                unreachable(&self.base, &error)
            } else {
                ModelError::BrokeOff(root_cause(&error))
            }
        })?;
        let status = response.status().as_u16();
        if response.status().is_success() {
            return Ok(response);
        }
        let seconds = response.headers().get(RETRY_AFTER).and_then(|value| value.to_str().ok()?.trim().parse().ok());
        let retry_after = seconds.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
        let (address, said) = (self.base.origin(), what_it_said(&self.whole_body(response).await.unwrap_or_default()));
        Err(match status {
            401 | 403 => ModelError::KeyRefused { address, status, said, had_key: self.authorization.is_some() },
            _ => ModelError::Status { address, status, said, retry_after },
        })
    }

    async fn patiently<T>(&self, waiting: impl Future<Output = T>) -> Result<T, ModelError> {
        tokio::time::timeout(self.base.patience(), waiting).await.map_err(|_| ModelError::Silent(self.base.patience()))
    }

    pub(crate) async fn next_bytes(
        &self,
        response: &mut Response,
    ) -> Result<Option<impl AsRef<[u8]> + use<>>, ModelError> {
        self.patiently(response.chunk()).await?.map_err(|error| ModelError::BrokeOff(root_cause(&error)))
    }

    pub(crate) async fn whole_body(&self, mut response: Response) -> Result<Vec<u8>, ModelError> {
        let mut body = Vec::new();
        while body.len() < LARGEST_BODY
            && let Some(bytes) = self.next_bytes(&mut response).await?
        {
            body.extend(bytes.as_ref());
        }
        Ok(body)
    }
}

fn unreachable(base: &BaseUrl, error: &reqwest::Error) -> ModelError {
    ModelError::Unreachable { address: base.origin(), cause: root_cause(error) }
}

/// The outer errors only say that a request failed, and quote its URL.
fn root_cause(error: &(dyn std::error::Error + 'static)) -> String {
    std::iter::successors(Some(error), |error| error.source()).last().map(ToString::to_string).unwrap_or_default()
}

/// A server's own words, from wherever it put them, as one short sentence.
pub(crate) fn what_it_said(body: &[u8]) -> String {
    let json: Value = serde_json::from_slice(body).unwrap_or_default();
    let found = ["/error/message", "/0/error/message", "/error", "/message", "/detail"]
        .iter()
        .find_map(|place| json.pointer(place)?.as_str());
    let text = found.map_or_else(|| String::from_utf8_lossy(&body[..body.len().min(2000)]), Into::into);
    let words = text.split_whitespace().collect::<Vec<_>>().join(" ");
    match &words[..words.floor_char_boundary(400)] {
        "" => "it gave no reason.".to_owned(),
        said if said.ends_with(['.', '!', '?']) => said.to_owned(),
        said => format!("{said}."),
    }
}
