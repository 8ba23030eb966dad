//! The loopback port that takes the browser back from an OAuth sign-in. It is open only while one is under way.

use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::http::{StatusCode, Uri};
use axum::routing::get;
use belay_agent::{McpConnection, PendingSignIn};
use belay_protocol::{Error, ErrorCode};
use tokio::net::TcpListener;
use tokio::sync::mpsc;

use crate::Result;
use crate::app::App;

const PATIENCE: Duration = Duration::from_secs(300);

impl App {
    /// Gives the address for the user's browser. It takes the place of an earlier sign-in to that server.
    pub(crate) async fn begin_sign_in(self: &Arc<Self>, server: Arc<McpConnection>) -> Result<String> {
        let listener = TcpListener::bind("127.0.0.1:0").await.map_err(Error::internal)?;
        let redirect = format!("http://{}/callback", listener.local_addr().map_err(Error::internal)?);
        let pending = server.begin_sign_in(&redirect).await?;
        let (app, name, url) = (self.clone(), server.definition.name.clone(), pending.url.clone());
        let waiting = tokio::spawn(async move {
            await_redirect(listener, redirect, pending).await.map_err(|error| server.note_failure(error))?;
            let renewing =
                tokio::task::spawn_blocking(move || app.reconsider_mcp(|name| name == server.definition.name));
            renewing.await.map_err(Error::internal)?
        });
        self.sign_ins.lock().insert(name, waiting).inspect(|earlier| earlier.abort());
        Ok(url)
    }

    /// Returns once the sign-in that this process began has ended.
    pub async fn sign_in_ended(&self, name: &str) -> Result<()> {
        let waiting = self.sign_ins.lock().remove(name);
        waiting.ok_or_else(|| Error::internal("no sign-in was begun"))?.await.map_err(Error::internal)?
    }
}

async fn await_redirect(listener: TcpListener, redirect: String, pending: PendingSignIn) -> Result<()> {
    let (pending, (ended, mut outcome), (done, is_done)) =
        (Arc::new(pending), mpsc::channel(1), tokio::sync::oneshot::channel::<()>());
    let answer = async move |uri: Uri| {
        let address = format!("{redirect}?{}", uri.query().unwrap_or_default());
        if !pending.is_answered_by(&address) {
            return (StatusCode::BAD_REQUEST, "This is not the sign-in that Belay is waiting for.".to_owned());
        }
        let finished = pending.finish(&address).await;
        // Only the first counts.
        let _ = ended.try_send(finished.clone());
        finished.map_or_else(
            |error| (StatusCode::BAD_REQUEST, error.to_string()),
            |()| (StatusCode::OK, "You are signed in, and can go back to Belay.".to_owned()),
        )
    };
    let serving = axum::serve(listener, Router::new().route("/callback", get(answer)))
        .with_graceful_shutdown(async { drop(is_done.await) });
    let serving = tokio::spawn(serving.into_future());
    let outcome = tokio::time::timeout(PATIENCE, outcome.recv()).await.ok().flatten();
    drop(done);
    // The browser gets its page before a command that waits for this exits.
    let _ = tokio::time::timeout(Duration::from_secs(1), serving).await;
    outcome.unwrap_or_else(|| {
        Err(Error::new(ErrorCode::LoginRefused, "The sign-in was not finished within five minutes.", "Sign in again."))
    })
}
