fn main() {
    // A release build embeds the UI, and would not notice a file that was added to it.
    if std::env::var("PROFILE").as_deref() == Ok("release") {
        println!("cargo::rerun-if-changed=../../../ui/dist");
    } else {
        println!("cargo::rerun-if-changed=build.rs");
    }
}
