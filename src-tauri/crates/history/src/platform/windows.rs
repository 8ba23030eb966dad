use std::fs::{self, File, Metadata};
use std::io;
use std::os::windows::fs::MetadataExt;
use std::path::{Path, PathBuf};

use crate::stamp::Stamp;

pub fn native_path(bytes: &[u8]) -> PathBuf {
    String::from_utf8_lossy(bytes).replace('/', "\\").into()
}

/// A folder listing has no change time or inode here. The creation time stands in for the inode.
pub fn stamp(metadata: &Metadata) -> Stamp {
    const TICKS_FROM_1601_TO_1970: i64 = 116_444_736_000_000_000;
    let modified = (metadata.last_write_time() as i64).wrapping_sub(TICKS_FROM_1601_TO_1970).wrapping_mul(100);
    Stamp { size: metadata.file_size(), modified, changed: modified, inode: metadata.creation_time() }
}

pub fn mode(metadata: &Metadata) -> u32 {
    match (metadata.is_dir(), metadata.permissions().readonly()) {
        (true, _) => 0o755,
        (false, true) => 0o444,
        (false, false) => 0o644,
    }
}

/// What a file or folder has after `wanted` is set: there is only a flag for read-only files.
pub fn nearest_mode(wanted: u32, present: u32) -> u32 {
    match (present, wanted & 0o200) {
        (0o755, _) => present,
        (_, 0) => 0o444,
        _ => 0o644,
    }
}

pub fn set_mode(path: &Path, mode: u32) -> io::Result<()> {
    let mut permissions = fs::metadata(path)?.permissions();
    permissions.set_readonly(mode & 0o200 == 0);
    fs::set_permissions(path, permissions)
}

/// The standard library does not give the link count on Windows.
pub fn is_hard_linked(_: &Metadata) -> bool {
    false
}

pub fn allowed_permissions(_: &Path) -> u32 {
    0o755
}

pub fn open_plainly(path: &Path, write: bool) -> io::Result<File> {
    File::options().read(!write).write(write).open(path)
}

pub fn create_staged(path: &Path) -> io::Result<File> {
    File::create_new(path)
}

pub fn create_link(target: &[u8], path: &Path) -> io::Result<()> {
    let target = native_path(target);
    if path.parent().is_some_and(|folder| folder.join(&target).is_dir()) {
        std::os::windows::fs::symlink_dir(target, path)
    } else {
        std::os::windows::fs::symlink_file(target, path)
    }
}

pub fn can_copy_ownership(_: &Metadata) -> bool {
    true
}

pub fn can_create_in(_: &Path) -> bool {
    true
}

/// A staged file inherits its folder's access rules.
pub fn copy_attributes(_: &Path, _: &Metadata, _: &Path) -> io::Result<()> {
    Ok(())
}

/// Only a file that can be opened for writing can be flushed here.
pub fn flush(paths: &[PathBuf]) -> io::Result<()> {
    paths.iter().filter_map(|path| open_plainly(path, true).ok()).try_for_each(|file| file.sync_data())
}
