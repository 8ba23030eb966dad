//! Judges each part of a command on its parsed form. It is a courtesy: a script or a program can do
//! anything that its name does not show, and the sandbox is the boundary.

mod deletions;
mod git;
mod objections;
mod part;
mod read_only;
mod syntax;
mod word;
mod wrappers;

use std::path::Path;

pub use part::Part;

/// The parts of `script` as it would run in `folder`: chains, pipes, substitutions, redirections,
/// and what wrappers and inner shells run.
pub fn check_command(script: &str, folder: &Path) -> Vec<Part> {
    // The grammar is bash's, and holds for PowerShell only where a command is plain words.
    if cfg!(windows) && script.contains([';', '|', '&', '$', '(', '{', '<', '>', '`', '@', '\n']) {
        return vec![Part::objected(script, "Belay cannot check a PowerShell script")];
    }
    syntax::parts_of(script, folder)
}
