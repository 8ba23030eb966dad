//! `belay-desktop`: the window. It opens no port, passes the page's calls to a `belay` of its own, and adds to the method
//! table only what needs the desktop itself.

#![cfg_attr(not(debug_assertions), windows_subsystem = "windows")]

mod backend;
mod commands;
mod desktop;
mod dropped;
mod menu;
mod notifications;
mod platform;
mod ui_folder;
mod window;

use std::process::ExitCode;

use backend::Started;
use desktop::Desktop;
use tauri::ipc::Invoke;
use tauri::{Manager, RunEvent};

fn main() -> ExitCode {
    #[cfg(target_os = "linux")]
    #[allow(unsafe_code, reason = "No thread has been started yet.")]
    unsafe {
        platform::prepare_web_view();
    }
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    platform::limit_spare_memory();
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
        commands::read_clipboard,
        commands::set_caret_blinks,
        commands::set_zoom,
        dropped::dropped_names,
        dropped::read_dropped,
        notifications::notify
    ];
    // A launch that is handed over ends here, before the system's toolkit has started.
    let Some(started) = Started::begin(folder.as_deref()).transpose() else { return ExitCode::SUCCESS };
    let mut context = tauri::generate_context!();
    ui_folder::use_if_named(&mut context);
    let mut builder = tauri::Builder::default();
    if let Ok(started) = &started {
        builder = builder.plugin(window::keeping_its_place(&started.place_file));
    }
    // Elsewhere a menu bar would take a row of the window, for what Spotlight already offers.
    if cfg!(target_os = "macos") {
        builder = builder.menu(menu::build).on_menu_event(menu::run_command);
    }
    let built = builder
        .plugin(tauri_plugin_dialog::init())
        .plugin(tauri_plugin_notification::init())
        .manage(Desktop::new())
        .manage(dropped::Dragged::default())
        .invoke_handler(move |invoke| {
            // Tauri itself refuses a page from the web, in any window. This holds whatever a page's address is.
            if invoke.message.webview_ref().label() != window::MAIN {
                invoke.resolver.reject("Only Belay's own window has commands.");
                return true;
            }
            answer(invoke)
        })
        .setup(|tauri| {
            notifications::follow_clicks(tauri.handle())?;
            Ok(window::open(tauri.handle(), desktop::note_reload)?)
        })
        .build(context);
    let tauri = match built {
        Ok(tauri) => tauri,
        Err(error) => {
            eprintln!("The window could not be opened: {error}. `belay serve` gives the same one in a browser.");
            return ExitCode::FAILURE;
        }
    };
    desktop::join(tauri.handle(), started);
    tauri.run(|handle, event| {
        if let (RunEvent::Exit, Ok(backend)) = (event, handle.state::<Desktop>().backend()) {
            backend.end();
        }
    });
    ExitCode::SUCCESS
}
