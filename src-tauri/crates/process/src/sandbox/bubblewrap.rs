//! The command keeps the system's process numbers, so that a child which outlives its shell can
//! become a job, and a later command can find it.

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

use super::confinement::{Confinement, existing};

/// Only paths that exist are named: bubblewrap would create a missing mount point.
pub fn arguments(confinement: &Confinement, folder: &Path) -> Vec<OsString> {
    let mut arguments: Vec<OsString> = ["--ro-bind", "/", "/", "--dev", "/dev"].map(OsString::from).into();
    let mut add = |option: &str, paths: &[&Path]| {
        arguments
            .extend([OsStr::new(option)].into_iter().chain(paths.iter().map(|path| path.as_os_str())).map(Into::into));
    };
    let writable = confinement.surely_writable();
    writable.iter().for_each(|path| add("--bind", &[path, path]));
    // Each mount takes time, and what no writable folder touches is read-only already.
    let is_exposed = |path: &&PathBuf| writable.iter().any(|open| path.starts_with(open) || open.starts_with(path));
    let mut read_only = existing(&confinement.read_only);
    read_only.dedup_by(|inner, outer| inner.starts_with(outer));
    for path in read_only.iter().chain(&existing(&confinement.protected)).filter(is_exposed) {
        add("--ro-bind", &[path, path]);
    }
    existing(&confinement.scratch).iter().for_each(|path| add("--bind", &[path, path]));
    let mut hidden = existing(&confinement.hidden);
    hidden.dedup_by(|inner, outer| inner.starts_with(outer));
    let (folders, files): (Vec<_>, Vec<_>) = hidden.into_iter().partition(|path| path.is_dir());
    files.iter().for_each(|path| add("--ro-bind", &[Path::new("/dev/null"), path]));
    folders.iter().for_each(|path| add("--tmpfs", &[path]));
    existing(&confinement.shown).iter().for_each(|path| add("--ro-bind", &[path, path]));
    folders.iter().for_each(|path| add("--remount-ro", &[path]));
    add("--chdir", &[folder]);
    if !confinement.network {
        add("--unshare-net", &[]);
    }
    // With its full rights root could mount its way out. It keeps those that concern files' owners.
    if is_root() {
        let kept = ["CAP_CHOWN", "CAP_DAC_OVERRIDE", "CAP_FOWNER", "CAP_FSETID"].map(|right| ["--cap-add", right]);
        arguments.extend([["--cap-drop", "ALL"]].iter().chain(&kept).flatten().map(OsString::from));
    }
    arguments
}

#[cfg(unix)]
fn is_root() -> bool {
    rustix::process::geteuid().is_root()
}

#[cfg(not(unix))]
fn is_root() -> bool {
    false
}
