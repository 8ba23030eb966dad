//! The menu bar of macOS. Belay's own items run the page's commands, and have no keys here, as the user can change those.

use tauri::menu::{Menu, MenuEvent, SubmenuBuilder};
use tauri::{AppHandle, Manager, Wry};

use crate::window::MAIN;

const FILE: &[(&str, &str)] = &[
    ("session.new", "New Session"),
    ("workspace.open", "Open Folder…"),
    ("spotlight.files", "Go to File…"),
    ("file.save", "Save"),
    ("file.saveAll", "Save All"),
    ("workspace.close", "Close Folder"),
];

const VIEW: &[(&str, &str)] = &[
    ("spotlight.commands", "All Commands…"),
    ("view.explorer", "Explorer"),
    ("view.search", "Search"),
    ("view.sourceControl", "Source Control"),
    ("view.sessions", "Sessions"),
    ("view.database", "Database"),
    ("terminal.toggle", "Terminal"),
    ("view.chat", "Chat"),
    ("zoom.in", "Zoom In"),
    ("zoom.out", "Zoom Out"),
    ("zoom.reset", "Actual Size"),
];

pub fn build(handle: &AppHandle) -> tauri::Result<Menu<Wry>> {
    let titled = |title| SubmenuBuilder::new(handle, title);
    let with = |title, items: &[(&str, &str)]| {
        items.iter().fold(titled(title), |menu, (command, text)| menu.text(*command, text))
    };
    let own = titled("Belay").about(None).separator().text("settings.open", "Settings…").separator().services();
    Menu::with_items(
        handle,
        &[
            &own.separator().hide().hide_others().show_all().separator().quit().build()?,
            &with("File", FILE).build()?,
            // Without these the web view gets no Cmd+C or Cmd+V.
            &titled("Edit").undo().redo().separator().cut().copy().paste().select_all().build()?,
            &with("View", VIEW).separator().fullscreen().build()?,
            // The usual Close Window would take Cmd+W from the tabs.
            &titled("Window").minimize().maximize().build()?,
            &with("Help", &[("app.tour", "Take the Tour")]).build()?,
        ],
    )
}

pub fn run_command(handle: &AppHandle, event: MenuEvent) {
    let command = serde_json::Value::from(event.id().as_ref());
    if let Some(window) = handle.get_webview_window(MAIN) {
        // It fails only for a window that is closing.
        let _ = window.eval(format!("dispatchEvent(new CustomEvent('belay:command', {{ detail: {command} }}))"));
    }
}
