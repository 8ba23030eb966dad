//! What is covered, and what is said about the rest.

use std::time::Duration;

use belay_history::{History, HistoryError, Rules};
use belay_protocol::*;

use crate::world::*;

#[test]
fn everything_a_command_can_do_comes_back() {
    let scripts = [
        "sed -i s/1/one/ a",
        "mv folder renamed",
        "rm -r folder",
        "rmdir empty",
        "mkdir -p x/y/z",
        "chmod 4711 a; chmod 700 folder",
        "ln -sfn a link",
        "rm link; mkdir link; echo x > link/b",
        "rm -r folder; ln -s empty folder",
        "rm a; mkdir a; echo x > a/b",
        "rm -r folder; echo x > folder",
        "printf '\\0\\1' > binary",
        "rm .env",
        "echo x >> nested/tracked; rm nested/untracked",
        "mv a swap; mv binary a; mv swap binary",
        "touch -r a stamp; echo 2 > a; touch -r stamp a",
        "mkdir locked; echo x > locked/x; chmod 555 locked",
        "printf x > $'odd \\n\"name'",
        "find . -name .git -prune -o -type f -print0 | xargs -0 rm",
    ];
    for script in scripts {
        let world = World::after(
            "mkdir -p folder/deep empty nested; echo 1 | tee a folder/b folder/deep/c .env nested/tracked; printf '\\0' > binary
             ln -s folder link; echo .env > .gitignore; cd nested; git init -q; git add .; echo x > untracked",
        );
        world.check_round_trip(script);
        world.shell("chmod -R u+w .");
    }
}

#[test]
fn the_workspace_itself_comes_back() {
    let world = World::after("mkdir b; echo 1 | tee a b/c");
    let before = world.tree();
    world.command("rm -r \"$PWD\"");
    world.undo(undo());
    world.expect_tree(&before, "undo");
}

#[test]
fn raw_bytes_are_stored_whatever_git_makes_of_them() {
    let world = World::after(
        "git init -q; echo '* text=auto' > .gitattributes; printf 'a\\r\\n' > a; git add . 2>&1; git commit -qm one",
    );
    let git_state = "find .git -type f | sort | xargs cksum";
    let before = world.shell(git_state);
    world.check_round_trip("echo other > a");
    assert_eq!(world.shell(git_state), before);
}

#[test]
fn an_ignored_folder_is_named_and_its_tracked_files_are_covered() {
    let world = World::after(
        "git init -q; mkdir -p out/deep; echo out/ > .gitignore; echo 1 | tee out/deep/tracked out/built; git add -f out/deep; chmod 700 out",
    );
    world.command("rm -r out; mkdir -p fresh/out; echo x > fresh/out/x");
    assert_eq!(world.listed(None), ["out/deep/tracked deleted command pending"]);
    assert_eq!(world.uncovered(), ["out/", "fresh/out/"]);
    let report = world.undo(undo());
    assert!(report.notes.iter().any(|note| note.contains("out/ (ignored folder, removed)")), "{:?}", report.notes);
    assert_eq!(
        world.shell("cat out/deep/tracked fresh/out/x; ls out; ls -ld out | cut -c1-10"),
        "1\nx\ndeep\ndrwx------\n"
    );
}

#[test]
fn a_file_that_becomes_tracked_in_an_ignored_folder_is_covered_from_then_on() {
    let mut world = World::after("git init -q; mkdir out; echo out/ > .gitignore; echo 1 > out/a");
    world.command("git add -f out/a");
    world.round = 2;
    world.check_round_trip("echo 2 > out/a");
}

#[test]
fn an_outer_repositorys_rules_stop_at_a_nested_one() {
    World::after("git init -q; echo build/ > .gitignore; git init -q inner; mkdir inner/build; echo 1 > inner/build/a")
        .check_round_trip("rm inner/build/a");
}

#[test]
fn a_path_stays_covered_when_it_becomes_ignored() {
    let mut world = World::after("mkdir source; echo 1 > source/a");
    world.command("echo source/ > .gitignore");
    world.round = 2;
    world.check_round_trip("rm -r source");
}

#[test]
fn a_file_tools_target_is_covered_for_later_commands_too() {
    let mut world = World::with_rules(Rules { max_file_bytes: 10, ..Rules::default() });
    world.shell("echo out/ > .gitignore; mkdir out; echo old > out/a; seq 100 > large");
    let before = world.tree();
    world.tool("out/a", "new\n");
    world.tool("large", lines(50, &[]));
    world.round = 2;
    world.check_round_trip("echo more | tee -a out/a large");
    world.undo(Undo { all: true, ..undo() });
    world.expect_tree(&before, "undo of all");
}

#[test]
fn settings_widen_what_is_covered() {
    let world = World::with_rules(Rules { cover_ignored_folders: true, ..Rules::default() });
    world.shell("echo out/ > .gitignore; mkdir out; echo 1 > out/a");
    world.check_round_trip("rm -r out");
}

#[test]
fn large_and_special_files_are_named_and_one_that_grew_comes_back() {
    let world = World::with_rules(Rules { max_file_bytes: 100, ..Rules::default() });
    world.shell("seq 100 | tee changed removed untouched; echo small | tee grown piped");
    world.command("echo x >> changed; rm removed piped; seq 100 >> grown; mkfifo pipe piped");
    assert_eq!(world.uncovered(), ["removed", "changed", "pipe", "piped"]);
    let conflicts = world.undo(Undo { on_conflict: OnConflict::Restore, ..undo() }).conflicts;
    assert_eq!((conflicts[0].path.as_str(), conflicts[0].can_restore), ("piped", false));
    world.shell("rm piped");
    assert!(world.undo(undo()).applied);
    assert_eq!(world.shell("cat grown piped"), "small\nsmall\n");
}

#[test]
fn belays_own_folder_is_never_captured() {
    let world = World::with_rules(Rules { excluded: vec![tree_path("data")], ..Rules::default() });
    world.shell("mkdir data; echo 1 > data/record");
    world.command("echo 2 > data/record; echo x > data/new");
    assert!(world.listed(None).is_empty() && world.uncovered().is_empty());
}

#[test]
fn hard_links_and_extended_attributes_are_kept() {
    let world = World::after("echo 1 | tee shared plain joined other; ln shared ../twin");
    let tagged = xattr::set(world.root.join("plain"), "user.tag", b"blue").is_ok();
    world.tool("shared", "2\n");
    world.tool("plain", "2\n");
    world.command("echo changed > other; ln -f other joined");
    assert_eq!(world.shell("cat ../twin"), "2\n");
    world.undo(Undo { paths: ["shared", "plain", "joined"].map(Into::into).to_vec(), ..undo() });
    // The round made `joined` a name of `other`, so writing through it would have changed that.
    assert_eq!(world.shell("cat ../twin shared joined other"), "1\n1\n1\nchanged\n");
    assert_eq!(xattr::get(world.root.join("plain"), "user.tag").ok().flatten(), tagged.then(|| b"blue".to_vec()));
}

#[test]
fn an_untouched_image_is_stored_once_through_a_hundred_rounds() {
    let mut world = World::new();
    let mut dice = fastrand::Rng::with_seed(1);
    world.put("image", std::iter::repeat_with(|| dice.u8(..)).take(5 << 20).collect::<Vec<_>>());
    for round in 1..=100 {
        world.round = round;
        let step = world.open_command(SESSION);
        world.put("counter", round.to_string());
        step.close().unwrap();
    }
    assert!(world.history.prune(Duration::MAX, Default::default()).unwrap().bytes_after < 6 << 20);
}

#[test]
fn a_huge_folder_is_asked_about_before_anything_is_copied() {
    let world = World::with_rules(Rules { ask_over_files: 3, ..Rules::default() });
    world.shell("for name in a b c d; do echo $name > $name; done");
    assert!(matches!(world.history.capture_now(&|_| {}), Err(HistoryError::TooLarge(_))));
    assert_eq!(world.database().query_row("SELECT count(*) FROM objects", [], |row| row.get(0)), Ok(0));

    world.history.set_covers_commands(false).unwrap();
    world.tool("a", "tool\n");
    world.command("rm b");
    assert_eq!(
        (world.listed(None), world.uncovered()),
        (vec!["a modified tool pending".to_owned()], vec![".".to_owned()])
    );
    world.undo(undo());
    world.history.set_covers_commands(true).unwrap();
    world.shell("touch e f");
    world.check_round_trip("rm c");
}

#[test]
fn the_store_is_private_versioned_and_set_aside_when_damaged() {
    let world = World::after("echo 1 > a");
    world.command("echo 2 > a");
    assert_eq!(world.shell("ls -ld ../store ../store/history.db | cut -c1-10; ls -A"), "drwx------\n-rw-------\na\n");

    world.database().pragma_update(None, "user_version", 99).unwrap();
    let error = Error::from(History::open(&world.root, &world.outside("store"), Rules::default()).err().unwrap());
    assert_eq!(error.code, ErrorCode::NewerFormat);

    world.shell("mkdir ../broken; seq 5000 > ../broken/history.db");
    let (history, set_aside) = History::open(&world.root, &world.outside("broken"), Rules::default()).unwrap();
    assert!(std::fs::read_to_string(set_aside.unwrap()).unwrap().ends_with("5000\n"));
    assert_eq!(history.capture_now(&|_| {}).unwrap(), 1);
}

#[test]
fn what_a_command_moved_in_from_an_uncovered_place_is_never_deleted() {
    let world = World::after(
        "printf '/data/\\n/server/uploads/\\n' > .gitignore; mkdir -p data/raw server/uploads
         echo only | tee data/raw/deep server/uploads/photo ../download; echo code > server/main",
    );
    // Without birth times the file system cannot tell a moved file from a new one.
    std::fs::metadata(world.root.join("server/main")).unwrap().created().expect("this test needs birth times");
    std::thread::sleep(Duration::from_millis(30));
    world.command("mv server backend; mv data/raw/deep ../download .; echo new > ../made; mv ../made .");
    assert_eq!(world.uncovered(), ["server/uploads/", "backend/uploads", "deep", "download"]);
    assert!(world.undo(undo()).applied);
    assert_eq!(world.shell("find * -type f | sort"), "backend/uploads/photo\ndeep\ndownload\nserver/main\n");
}

#[test]
fn losses_that_undo_cannot_mend_are_said_even_with_nothing_to_undo() {
    let world = World::after("git init -q; echo data/ > .gitignore; mkdir data; echo only > data/a");
    std::thread::sleep(Duration::from_millis(30));
    world.command("rm -rf data .git; git init -q");
    assert_eq!(
        world.undo(undo()).notes,
        ["Not covered, so not taken back: .git/ (git's own folder, removed), data/ (ignored folder, removed)."]
    );
}

#[test]
fn a_cache_that_ignores_itself_is_an_ignored_folder() {
    let world = World::after("echo 1 > a");
    world.command(
        "mkdir cache notes; printf '# Made by a tool\\n*\\n' > cache/.gitignore; echo '*' > notes/.gitignore
         echo x | tee cache/b cache/CACHEDIR.TAG notes/c",
    );
    assert_eq!(world.listed(None).len(), 2, "{:?}", world.listed(None));
    assert!(world.uncovered().iter().any(|named| named.contains("cache")), "{:?}", world.uncovered());
    world.undo(undo());
    assert!(world.has("cache/b") && !world.has("notes"));
}

/// A scan does not read again the names of a folder that has been at rest.
#[test]
fn changes_are_seen_in_folders_that_earlier_scans_found_at_rest() {
    let scripts = [
        "touch -r folder stamp; echo x > folder/new; touch -r stamp folder",
        "touch -r folder stamp; rm folder/b; touch -r stamp folder",
        "touch -r folder/b stamp; echo 2 > folder/b; touch -r stamp folder/b",
        "chmod 700 folder/b folder/deep",
        "echo 2 > folder/deep/c",
        "mv folder swap; mv other folder; mv swap other",
        "ln -sfn other link",
    ];
    let worlds = scripts.map(|_| {
        World::after("mkdir -p folder/deep other; echo 1 | tee folder/b folder/deep/c other/d; ln -s folder link")
    });
    std::thread::sleep(Duration::from_millis(100));
    for (world, script) in worlds.iter().zip(scripts) {
        world.command("true");
        world.check_round_trip(script);
    }
}

#[test]
fn listings_that_are_kept_between_scans_give_way_to_another_process() {
    let world = World::after("mkdir folder; echo 1 > folder/a; echo 1 > b");
    let step = world.open_command(SESSION);
    let other = world.open_again();
    world.shell("echo 2 > folder/a; echo 2 > b");
    other.capture_now(&|_| {}).unwrap();
    world.shell("rm -r folder");
    step.close().unwrap();
    assert!(world.undo(undo()).applied);
    assert_eq!([world.text("folder/a"), world.text("b")], ["1\n", "1\n"]);
    let changes: i64 = world
        .database()
        .query_row("SELECT count(*) FROM changes WHERE author = 'command'", [], |row| row.get(0))
        .unwrap();
    assert_eq!(changes, 4, "each is recorded once");
}
