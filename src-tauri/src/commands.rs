//! All that the page can ask of the desktop.

use belay_protocol::{Error, ErrorCode};
use serde_json::Value;
use tauri::ipc::{Channel, Response};
use tauri::{State, Url, Window, Wry};
use tauri_plugin_dialog::{DialogExt, FileDialogBuilder, FilePath};

use crate::desktop::Desktop;

#[tauri::command]
pub async fn rpc(desktop: State<'_, Desktop>, method: String, parameters: Value) -> Result<Response, Error> {
    let result = desktop.backend()?.call(method, parameters).await?;
    Ok(Response::new(String::from(Box::<str>::from(result))))
}

#[tauri::command]
pub fn subscribe(desktop: State<'_, Desktop>, channel: Channel) -> Result<(), Error> {
    desktop.backend().map(|_| desktop.subscribe(channel))
}

#[tauri::command]
pub async fn open_link(url: String) -> Result<(), Error> {
    let refused = |cause: String| {
        Error::new(ErrorCode::BadRequest, format!("The link was not opened: {cause}."), "Copy it into a browser.")
    };
    let url = Url::parse(&url).ok().filter(|url| ["http", "https", "mailto"].contains(&url.scheme()));
    let url = url.ok_or_else(|| refused("it is not a web or mail address".to_owned()))?;
    open::that_detached(url.as_str()).map_err(|error| refused(error.to_string()))
}

#[tauri::command]
pub async fn open_page_window(handle: tauri::AppHandle, url: String) -> Result<(), Error> {
    let url = Url::parse(&url).ok().filter(|url| url.has_host() && crate::window::is_web_page(url));
    let url = url.ok_or_else(|| {
        Error::new(ErrorCode::BadRequest, "That is not a web address.", "Give one that begins with http.")
    })?;
    crate::window::open_page(&handle, url).map_err(Error::internal)
}

type Answer = Box<dyn FnOnce(Option<FilePath>) + Send>;

async fn pick(window: &Window, title: String, show: impl FnOnce(FileDialogBuilder<Wry>, Answer)) -> Option<String> {
    let (sender, chosen) = tokio::sync::oneshot::channel();
    let mut picker = window.dialog().file().set_parent(window).set_title(title);
    // GTK would start in "Recent", where no folder can be chosen.
    if let Some(home) = std::env::home_dir().filter(|_| cfg!(target_os = "linux")) {
        picker = picker.set_directory(home);
    }
    show(picker, Box::new(|path| drop(sender.send(path))));
    chosen.await.ok().flatten().map(|path| path.to_string())
}

#[tauri::command]
pub async fn pick_folder(window: Window, title: String) -> Option<String> {
    pick(&window, title, FileDialogBuilder::pick_folder).await
}

#[tauri::command]
pub async fn pick_file(window: Window, title: String) -> Option<String> {
    pick(&window, title, FileDialogBuilder::pick_file).await
}

#[tauri::command]
pub async fn pick_save_path(window: Window, title: String, name: String) -> Option<String> {
    pick(&window, title, |picker, answer| picker.set_file_name(name).save_file(answer)).await
}

#[tauri::command]
pub async fn set_zoom(window: tauri::WebviewWindow, percent: u32) -> Result<(), Error> {
    window.set_zoom(f64::from(percent.clamp(50, 300)) / 100.0).map_err(Error::internal)
}

/// None where the page has to ask its web view.
#[tauri::command]
pub async fn read_clipboard(handle: tauri::AppHandle) -> Option<String> {
    crate::platform::clipboard_text(&handle).await
}

/// Not being async, it runs on the main thread, as GTK demands.
#[tauri::command]
pub fn set_caret_blinks(blinks: bool) -> bool {
    crate::platform::set_caret_blinks(blinks)
}
