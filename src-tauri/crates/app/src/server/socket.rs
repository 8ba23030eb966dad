use std::sync::Arc;

use axum::extract::State;
use axum::extract::ws::{Message, WebSocket, WebSocketUpgrade};
use axum::response::Response;
use belay_protocol::{Error, ErrorCode, Notice, RequestFrame, ServerFrame};
use futures_util::StreamExt;
use futures_util::stream::FuturesUnordered;

use crate::app::App;

pub const LARGEST_MESSAGE: usize = 128 << 20;
/// Past this many unanswered calls, the socket is not read.
const MOST_CALLS: usize = 64;

pub async fn upgrade(State(app): State<Arc<App>>, request: WebSocketUpgrade) -> Response {
    let request = request.protocols(["belay"]).max_message_size(LARGEST_MESSAGE).max_frame_size(LARGEST_MESSAGE);
    request.on_upgrade(|socket| converse(app, socket))
}

async fn converse(app: Arc<App>, mut socket: WebSocket) {
    let mut notices = app.notices();
    let mut calls = FuturesUnordered::new();
    loop {
        // Notices go first, so that a page has the events of a call before its result.
        let frame = tokio::select! {
            biased;
            Some(notice) = notices.next() => ServerFrame::Notice { notice: Arc::unwrap_or_clone(notice) },
            Some(frame) = calls.next() => frame,
            message = socket.recv(), if calls.len() < MOST_CALLS => match message {
                Some(Ok(Message::Text(text))) => {
                    calls.push(answer(&app, serde_json::from_str(&text)));
                    continue;
                }
                Some(Ok(_)) => continue,
                Some(Err(_)) | None => return,
            },
        };
        let Ok(text) = serde_json::to_string(&frame) else { return };
        if socket.send(text.into()).await.is_err() {
            return;
        }
    }
}

async fn answer(app: &Arc<App>, request: serde_json::Result<RequestFrame>) -> ServerFrame {
    match request {
        Ok(RequestFrame { id, method, parameters }) => match app.call(&method, parameters).await {
            Ok(result) => ServerFrame::Result { id, result },
            Err(error) => ServerFrame::Error { id, error },
        },
        Err(error) => {
            let error = Error::new(
                ErrorCode::BadRequest,
                format!("A frame could not be read: {error}."),
                "Send {id, method, parameters}.",
            );
            ServerFrame::Notice { notice: Notice::Problem { error } }
        }
    }
}
