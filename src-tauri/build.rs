fn main() {
    // The UI is embedded, and a file that was added to it would go unnoticed.
    println!("cargo::rerun-if-changed=../ui/dist");
    tauri_build::build();
}
