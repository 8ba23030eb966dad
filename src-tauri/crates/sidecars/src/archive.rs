//! Unpacking a release, whole or not at all.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

const DEEPEST: u32 = 6;

/// Returns once `folder` holds the archive's content, with `program` somewhere in it. An asset that
/// is no archive is the program itself. With `only`, just that file of a tarball is taken, as the program.
pub fn install(archive: &Path, only: Option<&Path>, folder: &Path, program: &str) -> io::Result<()> {
    let staged = tempfile::tempdir_in(folder.parent().unwrap_or(Path::new(".")))?;
    let name = archive.to_string_lossy();
    // Both libraries pass over or refuse an entry that would land outside the folder.
    if let Some(only) = only {
        let mut tarball = tar::Archive::new(flate2::read::GzDecoder::new(File::open(archive)?));
        if let Some(mut entry) =
            tarball.entries()?.map_while(Result::ok).find(|entry| entry.path().is_ok_and(|path| path == only))
        {
            io::copy(&mut entry, &mut File::create(staged.path().join(program))?)?;
        }
    } else if name.ends_with(".zip") {
        zip::ZipArchive::new(File::open(archive)?)?.extract(staged.path())?;
    } else if name.ends_with(".tar.gz") || name.ends_with(".tgz") {
        tar::Archive::new(flate2::read::GzDecoder::new(File::open(archive)?)).unpack(staged.path())?;
    } else {
        std::fs::copy(archive, staged.path().join(program))?;
    }
    let found = find(staged.path(), program).ok_or_else(|| io::Error::other(format!("it holds no {program}")))?;
    make_executable(&found)?;
    // The old copy is moved aside whole, and comes back if the new one cannot take its place.
    let aside = tempfile::tempdir_in(folder.parent().unwrap_or(Path::new(".")))?;
    let old = aside.path().join("old");
    if folder.exists() {
        std::fs::rename(folder, &old)?;
    }
    std::fs::rename(staged.path(), folder).inspect_err(|_| drop(std::fs::rename(&old, folder)))
}

/// A regular file: a link could lead anywhere.
pub fn find(folder: &Path, program: &str) -> Option<PathBuf> {
    fn search(folder: &Path, program: &str, depth: u32) -> Option<PathBuf> {
        std::fs::read_dir(folder).ok()?.flatten().find_map(|entry| match entry.file_type().ok()? {
            kind if kind.is_file() => (entry.file_name() == program).then(|| entry.path()),
            kind if kind.is_dir() && depth < DEEPEST => search(&entry.path(), program, depth + 1),
            _ => None,
        })
    }
    search(folder, program, 0)
}

#[cfg(unix)]
fn make_executable(program: &Path) -> io::Result<()> {
    std::fs::set_permissions(program, std::os::unix::fs::PermissionsExt::from_mode(0o755))
}

#[cfg(not(unix))]
fn make_executable(_: &Path) -> io::Result<()> {
    Ok(())
}
