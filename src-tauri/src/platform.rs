//! What the web view and the backend need from the system that they run on.

use std::process::Command;
use std::sync::OnceLock;

/// The variables that this program set for its web view alone.
static OWN_VARIABLES: OnceLock<Vec<&str>> = OnceLock::new();

/// JavaScriptCore is tuned for pages that are closed again within minutes. It would compile code that only the start runs,
/// and let the heap grow to as much as four times what is in use. What runs often is still compiled, by every tier.
#[cfg(target_os = "linux")]
const ENGINE_OPTIONS: [(&str, &str); 11] = [
    // Each notice comes as a script of its own, which is never run again.
    ("JSC_useCodeCache", "0"),
    ("JSC_thresholdForJITAfterWarmUp", "10000"),
    ("JSC_thresholdForJITSoon", "2000"),
    ("JSC_thresholdForOptimizeAfterWarmUp", "60000"),
    ("JSC_thresholdForOptimizeAfterLongWarmUp", "60000"),
    ("JSC_thresholdForOptimizeSoon", "60000"),
    ("JSC_thresholdForFTLOptimizeAfterWarmUp", "1000000"),
    ("JSC_thresholdForFTLOptimizeSoon", "20000"),
    ("JSC_largeHeapSize", "12582912"),
    ("JSC_smallHeapGrowthFactor", "1.3"),
    ("JSC_heapGrowthMaxIncrease", "0.5"),
];

pub fn prepare_backend(command: &mut Command) {
    for name in OWN_VARIABLES.get().into_iter().flatten() {
        command.env_remove(name);
    }
    // It gets a console that is never shown, which its own children then share.
    #[cfg(windows)]
    std::os::windows::process::CommandExt::creation_flags(command, 0x0800_0000);
}

/// WebKitGTK takes these orders from the environment alone. A variable that the user has set is left as it is.
///
/// # Safety
///
/// No other thread may be running.
#[cfg(target_os = "linux")]
#[allow(unsafe_code, reason = "The caller promises that no other thread reads the environment.")]
pub unsafe fn prepare_web_view() {
    // The second is how WSL offers one.
    let has_card = ["/dev/dri", "/dev/dxg"].iter().any(|device| std::path::Path::new(device).exists());
    // Without a card WebKit would emulate one, at twice the memory.
    let renderer = (!has_card).then_some(("WEBKIT_DISABLE_DMABUF_RENDERER", "1"));
    let unset: Vec<_> =
        ENGINE_OPTIONS.into_iter().chain(renderer).filter(|(name, _)| std::env::var_os(name).is_none()).collect();
    for (name, value) in &unset {
        unsafe { std::env::set_var(name, value) };
    }
    OWN_VARIABLES.get_or_init(|| unset.iter().map(|(name, _)| *name).collect());
}

/// Each large script or answer that passes through would otherwise raise the size up to which glibc keeps what is freed.
/// The backend allows more, as it uses such sizes again at once.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
#[allow(unsafe_code, reason = "The function takes plain numbers, and locks what it touches.")]
pub fn limit_spare_memory() {
    use std::ffi::c_int;
    const MMAP_THRESHOLD: c_int = -3;

    unsafe extern "C" {
        safe fn mallopt(parameter: c_int, value: c_int) -> c_int;
    }
    mallopt(MMAP_THRESHOLD, 128 << 10);
}

/// WebKitGTK lets a page read the clipboard only at a key, unless every frame in it may. The others ask the user.
#[cfg(target_os = "linux")]
pub async fn clipboard_text(handle: &tauri::AppHandle) -> Option<String> {
    let (sender, text) = tokio::sync::oneshot::channel();
    let ask = move || {
        gtk::Clipboard::get(&gtk::gdk::SELECTION_CLIPBOARD)
            .request_text(move |_, text| drop(sender.send(text.unwrap_or_default().to_owned())));
    };
    handle.run_on_main_thread(ask).ok()?;
    text.await.ok()
}

#[cfg(not(target_os = "linux"))]
pub async fn clipboard_text(_: &tauri::AppHandle) -> Option<String> {
    None
}

/// WebKitGTK runs its caret's timer in any focused text, even where the editor draws a cursor of its own, and that is most of
/// what an idle window does. With blinking turned off it does even more, and with a very long blink nothing.
/// False on a system where this has no effect.
#[cfg(target_os = "linux")]
pub fn set_caret_blinks(blinks: bool) -> bool {
    use gtk::prelude::GtkSettingsExt;
    const DAY_IN_MILLISECONDS: i32 = 86_400_000;

    let Some(settings) = gtk::Settings::default() else { return false };
    if blinks {
        settings.reset_property("gtk-cursor-blink-time");
        settings.reset_property("gtk-cursor-blink");
    } else {
        settings.set_gtk_cursor_blink_time(DAY_IN_MILLISECONDS);
        settings.set_gtk_cursor_blink(true);
    }
    true
}

#[cfg(not(target_os = "linux"))]
pub fn set_caret_blinks(_: bool) -> bool {
    false
}
