//! The UI's files. They hold no secret, and are served without the token so that the page can load.

use std::borrow::Cow;
use std::path::Path;

use axum::http::header::{CACHE_CONTROL, CONTENT_TYPE};
use axum::http::{StatusCode, Uri};
use axum::response::{IntoResponse, Response};
use belay_protocol::{Error, ErrorCode};

use super::guard::refusal;

#[derive(rust_embed::Embed)]
#[folder = "../../../ui/dist"]
#[allow_missing = true]
struct Built;

pub async fn serve(uri: Uri) -> Response {
    let name = Some(uri.path().trim_start_matches('/')).filter(|name| !name.is_empty()).unwrap_or("index.html");
    let is_plain = |part: &str| !part.is_empty() && !part.starts_with('.') && !part.contains(['\\', ':']);
    let Some(bytes) = name.split('/').all(is_plain).then(|| read(name)).flatten() else {
        let nothing = || {
            Error::new(ErrorCode::NotFound, "There is nothing at this address.", "Methods are at POST /v1/call/NAME.")
        };
        return refusal(StatusCode::NOT_FOUND, missing_ui().filter(|_| name == "index.html").unwrap_or_else(nothing));
    };
    let kind = match name.rsplit('.').next() {
        Some("html") => "text/html; charset=utf-8",
        Some("js") => "text/javascript",
        Some("css") => "text/css",
        Some("svg") => "image/svg+xml",
        Some("png") => "image/png",
        Some("woff2") => "font/woff2",
        _ => "application/octet-stream",
    };
    // The name of an asset holds a hash of its content.
    let caching = if name.starts_with("assets/") { "max-age=31536000, immutable" } else { "no-cache" };
    ([(CONTENT_TYPE, kind), (CACHE_CONTROL, caching)], bytes).into_response()
}

/// `cargo install` cannot build it.
pub fn missing_ui() -> Option<Error> {
    let message = "This belay has no UI: install a package, or run `npm ci && npm run build:ui` in Belay's source and set BELAY_UI_DIR to its ui/dist.";
    read("index.html").is_none().then(|| Error::new(ErrorCode::NotFound, message, ""))
}

fn read(name: &str) -> Option<Cow<'static, [u8]>> {
    match std::env::var_os("BELAY_UI_DIR") {
        Some(folder) => std::fs::read(Path::new(&folder).join(name)).ok().map(Cow::Owned),
        None => Built::get(name).map(|file| file.data),
    }
}
