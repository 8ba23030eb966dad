use std::path::Path;
use std::process::Command;
use std::time::{Duration, UNIX_EPOCH};

use belay_git::{Staging, git_folders, restage, stage, trusted_paths};

fn git(folder: &Path, arguments: &str) -> String {
    let settings = "-c user.name=Test -c user.email=test@example.invalid -c protocol.file.allow=always";
    let output =
        Command::new("git").args(settings.split(' ').chain(arguments.split(' '))).current_dir(folder).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

#[test]
fn a_git_folder_elsewhere_counts_only_if_it_points_back() {
    let scratch = tempfile::tempdir().unwrap();
    let top = belay_storage::canonical(scratch.path()).unwrap();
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

#[test]
fn what_the_user_has_told_git_about_a_file_outlasts_staging_and_its_undo() {
    let scratch = tempfile::tempdir().unwrap();
    let (top, names) = (scratch.path(), ["assumed", "intended", "skipped"]);
    let write_all = |text| names.iter().for_each(|name| std::fs::write(top.join(name), text).unwrap());
    write_all("1");
    for command in [
        "init -q",
        "add assumed skipped",
        "commit -q -m Start",
        "add -N intended",
        "update-index --skip-worktree skipped",
        "update-index --assume-unchanged assumed",
    ] {
        git(top, command);
    }
    write_all("private");
    let state = || git(top, "status --porcelain") + &git(top, "ls-files -v");
    let before = state();
    let staged = stage(&names.map(|name| Staging::Path(top.join(name)))).unwrap();
    assert_eq!(git(top, "diff --cached --name-only"), "intended\n");
    restage(&staged, false).unwrap();
    assert_eq!(state(), before);
}

#[test]
fn staging_hides_no_edit_made_in_the_second_of_the_index() {
    let scratch = tempfile::tempdir().unwrap();
    let top = belay_storage::canonical(scratch.path()).unwrap();
    let date = |name: &str, milliseconds: u64| {
        let time = UNIX_EPOCH + Duration::from_millis(1_700_000_000_000 + milliseconds);
        std::fs::File::options().write(true).open(top.join(name)).unwrap().set_modified(time).unwrap();
    };
    git(&top, "init -q");
    git(&top, "config core.trustctime false");
    std::fs::write(top.join("notes"), "old").unwrap();
    date("notes", 100);
    git(&top, "add notes");
    date(".git/index", 200);
    std::fs::write(top.join("notes"), "new").unwrap();
    date("notes", 300);

    std::fs::write(top.join("other"), "").unwrap();
    stage(&[Staging::Path(top.join("other"))]).unwrap();
    assert_eq!(git(&top, "status --short"), "AM notes\nA  other\n");
}
