//! The window's UI and the method table on loopback.

mod assets;
mod guard;
mod socket;

use std::net::Ipv4Addr;
use std::sync::Arc;

use axum::body::Bytes;
use axum::extract::{DefaultBodyLimit, Path, State};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use axum::serve::ListenerExt;
use axum::{Json, Router, middleware};
use belay_agent::OPERATIONS;
use belay_protocol::{Error, ErrorCode};
use serde_json::{Value, json};
use tokio::net::TcpListener;

use crate::Result;
use crate::app::App;
pub use assets::missing_ui;

pub struct Server {
    /// The bare origin.
    pub url: String,
    /// Made anew at each launch.
    pub token: String,
    listener: TcpListener,
}

impl Server {
    /// Port 0 takes a free one.
    pub async fn bind(port: u16) -> Result<Self> {
        let failed = |error: std::io::Error| {
            let message = format!("Port {port} cannot be used: {error}.");
            Error::new(ErrorCode::IoError, message, "Choose another with --port, or leave that out to take a free one.")
        };
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).await.map_err(failed)?;
        let mut secret = [0; 32];
        getrandom::fill(&mut secret).map_err(Error::internal)?;
        let token = secret.iter().map(|byte| format!("{byte:02x}")).collect();
        Ok(Self { url: format!("http://{}", listener.local_addr().map_err(failed)?), token, listener })
    }

    /// The token is in the fragment, which a browser sends nowhere.
    pub fn link(&self) -> String {
        format!("{}/#token={}", self.url, self.token)
    }

    /// The file routes act on `workspace`.
    pub async fn run(self, app: Arc<App>, workspace: &str) -> Result<()> {
        let file_route = |router: Router<Arc<App>>, operation: &'static str| {
            let workspace = workspace.to_owned();
            let handler = move |State(app), body| {
                respond(
                    app,
                    "files.operate".to_owned(),
                    body,
                    move |arguments| json!({ "workspace": workspace, "operation": operation, "arguments": arguments }),
                )
            };
            router.route(&format!("/v1/{operation}"), post(handler))
        };
        let router = OPERATIONS
            .into_iter()
            .fold(Router::new(), file_route)
            .route("/v1/socket", get(socket::upgrade))
            .route("/v1/call/{method}", post(call))
            .fallback(assets::serve)
            .layer(DefaultBodyLimit::max(socket::LARGEST_MESSAGE))
            .layer(middleware::from_fn_with_state(Arc::<str>::from(self.token), guard::check))
            .with_state(app);
        // Without it small frames wait for each other's acknowledgement. If it fails they merely do.
        let listener = self.listener.tap_io(|connection| drop(connection.set_nodelay(true)));
        axum::serve(listener, router).await.map_err(Error::internal)
    }
}

async fn call(State(app): State<Arc<App>>, Path(method): Path<String>, body: Bytes) -> Response {
    respond(app, method, body, |parameters| parameters).await
}

async fn respond(app: Arc<App>, method: String, body: Bytes, complete: impl FnOnce(Value) -> Value) -> Response {
    let parameters = if body.is_empty() { Ok(Value::Null) } else { serde_json::from_slice(&body) };
    let outcome = match parameters {
        Ok(parameters) => app.call(&method, complete(parameters)).await,
        Err(error) => Err(Error::new(
            ErrorCode::BadRequest,
            format!("The body is not JSON: {error}."),
            "Send the parameters as an object.",
        )),
    };
    outcome
        .map_or_else(|error| guard::refusal(guard::status_of(error.code), error), |result| Json(result).into_response())
}
