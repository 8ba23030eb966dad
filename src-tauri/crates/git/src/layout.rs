//! Where a checkout keeps what git writes, and what git runs.

use std::path::{Path, PathBuf};

use crate::repository::git_folder;

/// What in a git folder makes git run a program, or look somewhere else for what does.
const TRUSTED: [&str; 4] = ["hooks", "config", "config.worktree", "commondir"];
const DEEPEST_MODULE: u32 = 8;

/// The git folders of a checkout: its own, and the one that its worktrees share.
pub fn git_folders(checkout: &Path) -> Vec<PathBuf> {
    let own = git_folder(checkout);
    let shared = std::fs::read_to_string(own.join("commondir")).ok().map(|text| own.join(text.trim()));
    shared.into_iter().chain([own]).collect()
}

/// The hooks and settings of a checkout, its worktrees and its submodules. They need not exist.
pub fn trusted_paths(checkout: &Path) -> Vec<PathBuf> {
    let mut paths = Vec::from_iter(Some(checkout.join(".git")).filter(|pointer| pointer.is_file()));
    git_folders(checkout).iter().for_each(|folder| collect(folder, 0, &mut paths));
    paths
}

/// A submodule's name may hold slashes, so a folder without a HEAD only leads to others.
fn collect(folder: &Path, depth: u32, paths: &mut Vec<PathBuf>) {
    let is_git_folder = depth == 0 || folder.join("HEAD").is_file();
    let holders =
        if is_git_folder { vec![folder.join("modules"), folder.join("worktrees")] } else { vec![folder.to_owned()] };
    paths.extend(TRUSTED.iter().filter(|_| is_git_folder).map(|name| folder.join(name)));
    for entry in holders.iter().filter(|_| depth < DEEPEST_MODULE).flat_map(std::fs::read_dir).flatten().flatten() {
        if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
            collect(&entry.path(), depth + 1, paths);
        }
    }
}
