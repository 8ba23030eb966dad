use std::path::Path;
use std::process::Command;

use belay_git::{git_folders, trusted_paths};

fn git(folder: &Path, arguments: &str) {
    let settings = "-c user.name=Test -c user.email=test@example.invalid -c protocol.file.allow=always";
    let output =
        Command::new("git").args(settings.split(' ').chain(arguments.split(' '))).current_dir(folder).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
}

#[test]
#[cfg(unix)]
fn a_git_folder_elsewhere_counts_only_if_it_points_back() {
    let scratch = tempfile::tempdir().unwrap();
    let top = scratch.path().canonicalize().unwrap();
    for name in ["main", "library"] {
        git(&top, &format!("init -q {name}"));
        git(&top.join(name), "commit -q --allow-empty -m Start");
    }
    git(&top.join("main"), "worktree add -q ../linked");
    git(&top.join("main"), "submodule add -q ../library parts/library");
    let own = top.join("main/.git");
    assert_eq!(git_folders(&top.join("linked")), [own.clone(), own.join("worktrees/linked")]);
    assert_eq!(git_folders(&top.join("main/parts/library")), [own.join("modules/parts/library")]);
    assert!(trusted_paths(&top.join("linked")).contains(&own.join("modules/parts/library/hooks")));

    let other = top.join("other");
    std::fs::create_dir(&other).unwrap();
    for target in [&top, &own, &own.join("worktrees/linked")] {
        std::fs::write(other.join(".git"), format!("gitdir: {}", target.display())).unwrap();
        assert!(git_folders(&other).is_empty(), "{target:?}");
    }
    std::fs::write(top.join("library/.git/commondir"), top.as_os_str().as_encoded_bytes()).unwrap();
    assert_eq!(git_folders(&top.join("library")), [top.join("library/.git")]);
}
