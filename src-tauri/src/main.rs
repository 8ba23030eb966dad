//! `belay-desktop`: the window. It opens no port, and adds to the method table only what needs the
//! desktop itself.

#![cfg_attr(not(debug_assertions), windows_subsystem = "windows")]

mod commands;
mod menu;
mod window;

use std::process::ExitCode;

use belay_app::{App, WindowClaim};
use commands::Desktop;
use tauri::ipc::Invoke;
use tauri::{Manager, RunEvent};

fn main() -> ExitCode {
    if let Some(status) = belay_app::act_as_helper_if_asked() {
        return status;
    }
    let folder = std::env::args_os().nth(1).map(|given| std::path::absolute(&given).unwrap_or_else(|_| given.into()));
    let is_set = |name| std::env::var_os(name).is_some_and(|value| !value.is_empty());
    if cfg!(target_os = "linux") && !is_set("DISPLAY") && !is_set("WAYLAND_DISPLAY") {
        eprintln!("There is no display to open a window on. `belay serve` gives the same window in a browser.");
        return ExitCode::FAILURE;
    }
    let answer: fn(Invoke) -> bool = tauri::generate_handler![
        commands::rpc,
        commands::subscribe,
        commands::open_link,
        commands::open_page_window,
        commands::pick_folder,
        commands::pick_file,
        commands::pick_save_path,
        commands::notify,
        commands::set_zoom
    ];
    #[cfg(target_os = "linux")]
    restart_if_there_is_no_graphics_card();
    let app = App::open(folder);
    let mut builder = tauri::Builder::default();
    // A second window is better than none, so an error here is passed over.
    let mut claim = match app.as_ref().ok().and_then(|app| app.claim_window().ok()) {
        Some(None) => return ExitCode::SUCCESS,
        claim => claim.flatten(),
    };
    if let Ok(app) = &app {
        builder = builder.plugin(window::keeping_its_place(app));
    }
    // Elsewhere a menu bar would take a row of the window, for what Spotlight already offers.
    if cfg!(target_os = "macos") {
        builder = builder.menu(menu::build).on_menu_event(menu::run_command);
    }
    let built = builder
        .plugin(tauri_plugin_dialog::init())
        .plugin(tauri_plugin_notification::init())
        .manage(Desktop::new(app))
        .invoke_handler(move |invoke| {
            // Tauri itself refuses a page from the web, in any window. This holds whatever a page's address is.
            if invoke.message.webview_ref().label() != window::MAIN {
                invoke.resolver.reject("Only Belay's own window has commands.");
                return true;
            }
            answer(invoke)
        })
        .setup(|tauri| {
            if let Ok(app) = tauri.state::<Desktop>().app() {
                tauri::async_runtime::spawn(window::follow_notices(tauri.handle().clone(), app.own_notices()));
            }
            Ok(window::open(tauri.handle())?)
        })
        .build(tauri::generate_context!());
    match built {
        Ok(tauri) => {
            tauri.run(move |handle, event| {
                if let (RunEvent::Exit, Ok(app)) = (event, handle.state::<Desktop>().app()) {
                    claim.iter_mut().for_each(WindowClaim::stop_answering);
                    tauri::async_runtime::block_on(app.shut_down());
                }
            });
            ExitCode::SUCCESS
        }
        Err(error) => {
            eprintln!("The window could not be opened: {error}. `belay serve` gives the same one in a browser.");
            ExitCode::FAILURE
        }
    }
}

/// Without one WebKit would emulate it, at twice the memory. It takes its orders from the environment, which only a new
/// program can safely be given. If that fails, this one goes on.
#[cfg(target_os = "linux")]
fn restart_if_there_is_no_graphics_card() {
    use std::os::unix::process::CommandExt;
    const SWITCH: &str = "WEBKIT_DISABLE_DMABUF_RENDERER";
    // The second is how WSL offers one.
    let has_card = ["/dev/dri", "/dev/dxg"].iter().any(|device| std::path::Path::new(device).exists());
    if !has_card
        && std::env::var_os(SWITCH).is_none()
        && let Ok(own) = std::env::current_exe()
    {
        let _ = std::process::Command::new(own).args(std::env::args_os().skip(1)).env(SWITCH, "1").exec();
    }
}
