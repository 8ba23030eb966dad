//! Many servers answer a request with an error that has no id, as when a restart has lost the session. The library drops
//! such an error, and the request would wait for ever. Over HTTP it is plain which request was meant.

use std::collections::HashMap;
use std::sync::Arc;

use reqwest::header::{HeaderName, HeaderValue};
use rmcp::model::{ClientJsonRpcMessage, JsonRpcMessage};
use rmcp::transport::common::client_side_sse::BoxedSseResponse;
use rmcp::transport::streamable_http_client::*;

type Headers = HashMap<HeaderName, HeaderValue>;
type Outcome<T, Client> = Result<T, StreamableHttpError<<Client as StreamableHttpClient>::Error>>;

#[derive(Clone)]
pub struct Answering<Client>(pub Client);

impl<Client: StreamableHttpClient + Sync> StreamableHttpClient for Answering<Client> {
    type Error = Client::Error;

    async fn post_message_with_response_limits(
        &self,
        uri: Arc<str>,
        message: ClientJsonRpcMessage,
        session: Option<Arc<str>>,
        token: Option<String>,
        headers: Headers,
        limits: StreamableHttpResponseLimits,
    ) -> Outcome<StreamableHttpPostResponse, Client> {
        let id = if let JsonRpcMessage::Request(request) = &message { Some(request.id.clone()) } else { None };
        let mut response =
            self.0.post_message_with_response_limits(uri, message, session, token, headers, limits).await?;
        if let StreamableHttpPostResponse::Json(JsonRpcMessage::Error(error), _) = &mut response {
            error.id = error.id.take().or(id);
        }
        Ok(response)
    }

    async fn post_message(
        &self,
        uri: Arc<str>,
        message: ClientJsonRpcMessage,
        session: Option<Arc<str>>,
        token: Option<String>,
        headers: Headers,
    ) -> Outcome<StreamableHttpPostResponse, Client> {
        self.0.post_message(uri, message, session, token, headers).await
    }

    async fn delete_session(
        &self,
        uri: Arc<str>,
        session: Arc<str>,
        token: Option<String>,
        headers: Headers,
    ) -> Outcome<(), Client> {
        self.0.delete_session(uri, session, token, headers).await
    }

    async fn get_stream(
        &self,
        uri: Arc<str>,
        session: Option<Arc<str>>,
        last_event: Option<String>,
        token: Option<String>,
        headers: Headers,
    ) -> Outcome<BoxedSseResponse, Client> {
        self.0.get_stream(uri, session, last_event, token, headers).await
    }

    async fn get_stream_with_max_sse_event_size(
        &self,
        uri: Arc<str>,
        session: Option<Arc<str>>,
        last_event: Option<String>,
        token: Option<String>,
        headers: Headers,
        largest: usize,
    ) -> Outcome<BoxedSseResponse, Client> {
        self.0.get_stream_with_max_sse_event_size(uri, session, last_event, token, headers, largest).await
    }
}
