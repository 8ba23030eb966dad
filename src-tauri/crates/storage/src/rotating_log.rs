//! A text file that any process adds lines to, and that never grows past a bound.

use std::fs::File;
use std::io::Write;
use std::path::Path;

use crate::{FileLock, StorageError, create_private_folder};

const LARGEST_FILE: u64 = 1 << 20;
const LONGEST_LINE: usize = 8 << 10;
const EARLIER_FILES: u32 = 3;

/// A full `NAME.log` becomes `NAME.1.log`, and the oldest is dropped. Control characters are escaped, so an entry is one line.
pub fn append_to_log(path: &Path, entry: &str) -> Result<(), StorageError> {
    create_private_folder(path.parent().unwrap_or(Path::new(".")))?;
    let mut line = String::new();
    for character in entry[..entry.floor_char_boundary(LONGEST_LINE)].chars() {
        if character.is_control() { line.extend(character.escape_default()) } else { line.push(character) }
    }
    line.push('\n');
    let _turn = FileLock::wait(&path.with_extension("lock"))?;
    let numbered = |number| if number == 0 { path.to_owned() } else { path.with_extension(format!("{number}.log")) };
    let append = || {
        if path.metadata().is_ok_and(|file| file.len() + line.len() as u64 > LARGEST_FILE) {
            for number in (0..EARLIER_FILES).rev().filter(|number| numbered(*number).exists()) {
                std::fs::rename(numbered(number), numbered(number + 1))?;
            }
        }
        File::options().create(true).append(true).open(path)?.write_all(line.as_bytes())
    };
    append().map_err(StorageError::at(path))
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_latest_entries_stay_in_order_within_the_bound() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("logs/belay.log");
        for number in 0..700 {
            super::append_to_log(&path, &format!("{number}\n{}", "é".repeat(9000))).unwrap();
        }
        assert!(!path.with_extension("4.log").exists());
        let files =
            ["3.log", "2.log", "1.log", "log"].map(|name| std::fs::read_to_string(path.with_extension(name)).unwrap());
        assert!(files.iter().all(|text| text.len() <= 1 << 20));
        let numbers: Vec<u32> =
            files.concat().lines().map(|line| line.split_once("\\n").unwrap().0.parse().unwrap()).collect();
        assert!(numbers[0] > 0);
        assert_eq!(numbers, (numbers[0]..700).collect::<Vec<_>>());
    }
}
