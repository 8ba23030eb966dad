//! How both programs are linked on Linux, for their build scripts.

use std::env::var;
use std::path::Path;
use std::process::{Command, Stdio};

pub fn set_up(program: &str) {
    // Nothing is known of another machine's loader.
    if !var("TARGET").is_ok_and(|target| target.ends_with("linux-gnu")) || var("TARGET") != var("HOST") {
        return;
    }
    // Unpacked, they are 3 MB that every start reads.
    if loader_reads_packed_relocations() {
        println!("cargo::rustc-link-arg-bin={program}=-Wl,-z,pack-relative-relocs");
    }
    // From all that the linker was given, `npm run package` links a release again, in the order of use.
    if let (Ok("release"), Ok(folder)) = (var("PROFILE").as_deref(), var("OUT_DIR")) {
        let option = format!("-Wl,--reproduce={folder}/link.tar");
        if links_with(&option, Path::new(&folder)) == Some(true) {
            println!("cargo::rustc-link-arg-bin={program}={option}");
        }
    }
}

/// glibc does from 2.36 on.
fn loader_reads_packed_relocations() -> bool {
    let minor_version = || {
        let printed = Command::new("getconf").arg("GNU_LIBC_VERSION").output().ok()?.stdout;
        String::from_utf8(printed).ok()?.trim().strip_prefix("glibc 2.")?.split('.').next()?.parse::<u32>().ok()
    };
    minor_version().is_some_and(|minor| minor >= 36)
}

/// Only a trial tells which linker the toolchain and the user's flags have chosen.
fn links_with(option: &str, folder: &Path) -> Option<bool> {
    let source = folder.join("trial.rs");
    std::fs::write(&source, "fn main() {}").ok()?;
    let flags = var("CARGO_ENCODED_RUSTFLAGS").unwrap_or_default();
    let status = Command::new(var("RUSTC").ok()?)
        .args(flags.split('\x1f').filter(|flag| !flag.is_empty()))
        .args(var("RUSTC_LINKER").map(|linker| format!("-Clinker={linker}")))
        .arg(format!("-Clink-arg={option}"))
        .arg("--out-dir")
        .args([folder, &source])
        .stderr(Stdio::null())
        .status();
    Some(status.ok()?.success())
}
