//! A Tauri window with nothing of Belay in it, which `npm run bench` measures Belay's against. It shows the
//! `index.html` of the folder in `BARE_WINDOW_PAGE`.

use std::path::PathBuf;

use tauri::http::Response;
use tauri::{WebviewUrl, WebviewWindowBuilder};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let page = PathBuf::from(std::env::var_os("BARE_WINDOW_PAGE").ok_or("BARE_WINDOW_PAGE has to name a folder.")?);
    tauri::Builder::default()
        .register_uri_scheme_protocol("bare", move |_, request| {
            let file = page.join(request.uri().path().trim_start_matches('/'));
            let kind = match file.extension().and_then(|extension| extension.to_str()) {
                Some("js") => "text/javascript",
                Some("css") => "text/css",
                _ => "text/html",
            };
            Response::builder()
                .header("Content-Type", kind)
                .body(std::fs::read(file).unwrap_or_default())
                .unwrap_or_default()
        })
        .setup(|tauri| {
            WebviewWindowBuilder::new(
                tauri,
                "main",
                WebviewUrl::CustomProtocol("bare://localhost/index.html".parse()?),
            )
            .title("Bare")
            .inner_size(1440.0, 900.0)
            .prevent_overflow()
            .on_document_title_changed(|window, title| drop(window.set_title(&title)))
            .build()?;
            Ok(())
        })
        .run(tauri::generate_context!())?;
    Ok(())
}
