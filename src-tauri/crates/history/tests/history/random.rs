//! Seeded things to do to a tree.

use std::ffi::OsStr;
use std::fs;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::{Path, PathBuf};

use crate::world::{SESSION, Tree, World, tree_path};

/// Few, so that paths are used again and change their type.
const NAMES: [&[u8]; 6] =
    [b"a", b"b", b"c.txt", b"d e", b"\xc3\xa9", if cfg!(target_os = "linux") { b"\xff\xfe" } else { b"f" }];

pub struct Random {
    pub dice: fastrand::Rng,
    lines_made: u64,
}

pub fn is_file(mode: u32) -> bool {
    mode & 0o170000 == 0o100000
}

pub fn is_folder(mode: u32) -> bool {
    mode & 0o170000 == 0o040000
}

impl Random {
    pub fn new(seed: u64) -> Self {
        Self { dice: fastrand::Rng::with_seed(seed), lines_made: 0 }
    }

    pub fn chance(&mut self, percent: u32) -> bool {
        self.dice.u32(..100) < percent
    }

    /// No other line is the same, so it can be followed through merges.
    pub fn line(&mut self, author: &str) -> Vec<u8> {
        self.lines_made += 1;
        format!("{author} {}\n", self.lines_made).into_bytes()
    }

    pub fn text(&mut self, author: &str) -> Vec<u8> {
        (0..self.dice.usize(..14)).flat_map(|_| self.line(author)).collect()
    }

    /// Inserts, replaces or removes a few lines.
    pub fn edit(&mut self, bytes: &[u8], author: &str) -> Vec<u8> {
        let mut lines: Vec<Vec<u8>> = bytes.split_inclusive(|byte| *byte == b'\n').map(<[u8]>::to_vec).collect();
        for _ in 0..self.dice.usize(1..4) {
            let start = self.dice.usize(..=lines.len());
            let end = lines.len().min(start + self.dice.usize(..3));
            let fresh: Vec<_> = (0..self.dice.usize(..3)).map(|_| self.line(author)).collect();
            lines.splice(start..end, fresh);
        }
        lines.concat()
    }

    pub fn pick(&mut self, tree: &Tree, fits: fn(u32) -> bool) -> Option<PathBuf> {
        self.dice
            .choice(tree.iter().filter(|(_, entry)| fits(entry.mode)).map(|(path, _)| path.clone()).collect::<Vec<_>>())
    }

    /// In a folder that exists. Something may be there already.
    pub fn place(&mut self, tree: &Tree) -> PathBuf {
        let folder = self.pick(tree, is_folder).filter(|folder| folder.iter().count() < 3 && self.chance(60));
        folder.unwrap_or_default().join(OsStr::from_bytes(NAMES[self.dice.usize(..NAMES.len())]))
    }

    /// A file to write and its new bytes, for a file tool or an editor.
    pub fn write(&mut self, tree: &Tree, author: &str) -> Option<(PathBuf, Vec<u8>)> {
        if let Some(path) = self.pick(tree, is_file).filter(|_| self.chance(75)) {
            let bytes = self.edit(&tree[&path].bytes, author);
            return Some((path, bytes));
        }
        let place = Some(self.place(tree)).filter(|place| !tree.contains_key(place))?;
        Some((if self.chance(30) { place.join("a") } else { place }, self.text(author)))
    }

    /// One thing that a command can do.
    pub fn change(&mut self, world: &World) {
        let tree = world.tree();
        let at = |path: &Path| world.root.join(path);
        let (place, any) = (self.place(&tree), self.pick(&tree, |_| true));
        let clear = |path: &Path| match tree.get(path) {
            Some(entry) if is_folder(entry.mode) => fs::remove_dir_all(at(path)).unwrap(),
            Some(_) => fs::remove_file(at(path)).unwrap(),
            None => {}
        };
        match (self.dice.u32(..12), any) {
            (0, Some(path)) => clear(&path),
            (1, Some(path)) if !place.starts_with(&path) && !path.starts_with(&place) => {
                clear(&place);
                fs::rename(at(&path), at(&place)).unwrap();
            }
            (2, Some(path)) if tree[&path].mode & 0o170000 != 0o120000 => {
                let mode = [0o700, 0o755, 0o750][self.dice.usize(..3)];
                fs::set_permissions(at(&path), fs::Permissions::from_mode(mode)).unwrap();
            }
            (3, _) => {
                clear(&place);
                symlink(self.place(&tree), at(&place)).unwrap();
            }
            (4 | 5, _) => {
                clear(&place);
                fs::create_dir_all(at(&place).join(if self.chance(30) { "b" } else { "" })).unwrap();
            }
            (6, _) => {
                clear(&place);
                fs::write(at(&place), [vec![0, self.dice.u8(..), b'\n'], self.text("agent")].concat()).unwrap();
            }
            _ => self.write(&tree, "agent").into_iter().for_each(|(path, bytes)| world.put(path, bytes)),
        }
    }

    pub fn fill(&mut self, world: &World) {
        (0..25).for_each(|_| self.change(world));
    }

    pub fn tool_step(&mut self, world: &World, session: &str) {
        let tree = world.tree();
        if let Some(path) = self.pick(&tree, |mode| !is_folder(mode)).filter(|_| self.chance(15)) {
            let mut step = world.history.open_tool_step(world.origin(session, "delete_file")).unwrap();
            step.remove(&tree_path(path)).unwrap();
            step.commit().unwrap();
        } else if let Some((path, bytes)) = self.write(&tree, "agent") {
            world.tool_of(session, path, bytes);
        }
    }

    pub fn command_step(&mut self, world: &World, session: &str) {
        let step = world.open_command(session);
        (0..self.dice.usize(1..5)).for_each(|_| self.change(world));
        step.close().unwrap();
    }

    pub fn round(&mut self, world: &World) {
        for _ in 0..self.dice.usize(1..5) {
            if self.chance(50) { self.tool_step(world, SESSION) } else { self.command_step(world, SESSION) }
        }
    }
}

/// The seeds of a property test. `BELAY_SEEDS` asks for more of them.
pub fn seeds(usual: u64) -> std::ops::Range<u64> {
    0..std::env::var("BELAY_SEEDS").map_or(usual, |count| count.parse().unwrap())
}
