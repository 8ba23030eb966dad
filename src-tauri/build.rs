mod linking;

fn main() {
    // The UI is embedded, and a file that was added to it would go unnoticed.
    println!("cargo::rerun-if-changed=../ui/dist");
    linking::set_up("belay-desktop");
    tauri_build::build();
}
