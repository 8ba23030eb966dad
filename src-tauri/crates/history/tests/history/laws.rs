//! The laws of `docs/undo.md`, each against a map of the tree. The fifth is in `journal.rs`.

use std::fs;
use std::os::unix::fs::MetadataExt;
use std::sync::Arc;

use belay_history::{History, HistoryError, NoBuffers, Rules};
use belay_protocol::*;

use crate::random::{Random, is_file, is_folder, seeds};
use crate::world::*;

#[test]
fn undo_restores_exact_bytes_types_and_modes_and_redo_the_later_state() {
    for seed in seeds(40) {
        let (mut world, mut random) = (World::new(), Random::new(seed));
        random.fill(&world);
        let mut trees = vec![world.tree()];
        for round in 1..=3 {
            world.round = round;
            random.round(&world);
            trees.push(world.tree());
        }
        for round in (1..=3).rev() {
            assert!(world.undo(Undo { round: Some(round), ..undo() }).applied, "seed {seed}");
            world.expect_tree(&trees[round as usize - 1], format_args!("seed {seed}, undo of round {round}"));
        }
        world.restart();
        for round in 1..=3 {
            assert!(world.redo(Redo { round: Some(round), ..redo() }).applied, "seed {seed}");
            world.expect_tree(&trees[round as usize], format_args!("seed {seed}, redo of round {round}"));
        }
        assert!(world.undo(Undo { all: true, ..undo() }).applied, "seed {seed}");
        world.expect_tree(&trees[0], format_args!("seed {seed}, undo of all"));
    }
}

#[test]
fn another_authors_edit_survives_or_is_a_conflict_and_other_paths_are_untouched() {
    let (mut merged, mut refused) = (0, 0);
    for seed in seeds(80) {
        let (world, mut random) = (World::new(), Random::new(seed));
        random.fill(&world);
        random.round(&world);
        for _ in 0..3 {
            let Some((path, bytes)) = random.write(&world.tree(), "user") else { continue };
            match random.dice.u32(..3) {
                0 => world.put(path, bytes),
                1 => world.save(path, bytes),
                _ => world.tool_of("other", path, bytes),
            }
        }
        let before = world.tree();
        let stamp = |path| {
            fs::symlink_metadata(world.root.join(path))
                .map(|found| (found.mtime(), found.mtime_nsec(), found.ino()))
                .ok()
        };
        let stamps: Vec<_> =
            before.iter().filter(|(_, entry)| !is_folder(entry.mode)).map(|(path, _)| (path, stamp(path))).collect();

        let mut outcome = world.history.undo(&undo(), &NoBuffers).unwrap();
        if !outcome.report.applied {
            assert!(!outcome.report.conflicts.is_empty(), "seed {seed}");
            world.expect_tree(&before, format_args!("seed {seed}, a conflict"));
            refused += 1;
            outcome = world.history.undo(&Undo { on_conflict: OnConflict::Skip, ..undo() }, &NoBuffers).unwrap();
            assert!(outcome.report.applied, "seed {seed}");
        }
        let after = world.tree();
        for (path, entry) in &before {
            let own_lines = |bytes: &[u8]| {
                bytes
                    .split(|byte| *byte == b'\n')
                    .filter(|line| line.starts_with(b"user"))
                    .map(<[u8]>::to_vec)
                    .collect::<Vec<_>>()
            };
            let kept = after.get(path).map(|entry| own_lines(&entry.bytes)).unwrap_or_default();
            assert_eq!(kept, own_lines(&entry.bytes), "seed {seed}, {path:?}");
            merged += usize::from(!kept.is_empty() && after[path] != *entry);
        }
        for (path, earlier) in stamps.into_iter().filter(|(path, _)| !outcome.written.contains(&tree_path(path))) {
            assert_eq!((stamp(path), after.get(path)), (earlier, before.get(path)), "seed {seed}, {path:?}");
        }
    }
    assert!(merged > 0 && refused > 0, "the seeds must reach both outcomes: {merged} merges, {refused} conflicts");
}

#[test]
fn undoing_hunks_in_any_order_equals_undoing_the_file() {
    for seed in seeds(40) {
        let (mut world, mut random) = (World::new(), Random::new(seed));
        let original = lines(60, &[]).into_bytes();
        world.put("a", [&original[..], b"the end\n"].concat());
        // Several rounds make one hunk on screen stand for hunks of several segments.
        let mut text = original.clone();
        for round in 1..=random.dice.u32(1..4) {
            world.round = round;
            text = (0..2).fold(text, |text, _| random.edit(&text, "agent"));
            world.tool("a", [&text[..], b"the end\n"].concat());
        }
        // For half of the seeds the user has written below the agent's last possible line.
        let ending = if seed % 2 == 0 { "the end\n" } else { "the end\nmine\n" };
        let with_later = |text: &[u8]| [text, ending.as_bytes()].concat();
        world.put("a", with_later(&text));

        let pending = ReadDiff { pending_only: true, ..diff_of("a", None) };
        while let Ok(diff) = world.history.diff(&pending) {
            let hunk = random.dice.choice(diff.hunks).unwrap().id.unwrap();
            let report = world.undo(Undo { hunks: vec![hunk], ..undo() });
            assert!(report.applied && !report.rounds.is_empty(), "seed {seed}: {:?}", report.conflicts);
        }
        assert_eq!(world.text("a").into_bytes(), with_later(&original), "seed {seed}");
        assert!(world.redo(Redo { all: true, ..redo() }).applied, "seed {seed}");
        assert_eq!(world.text("a").into_bytes(), with_later(&text), "seed {seed}");
    }
}

#[test]
fn an_incremental_snapshot_equals_one_from_scratch() {
    for seed in seeds(25) {
        let (mut world, mut random) = (World::new(), Random::new(seed));
        for _ in 0..12 {
            match random.dice.u32(..4) {
                0 => random.change(&world),
                1 => random.round(&world),
                2 => drop(world.undo(Undo { on_conflict: OnConflict::Skip, ..undo() })),
                _ => {
                    // The same size and modification time, within one tick of the clock.
                    world.history.capture_now(&|_| {}).unwrap();
                    let Some(location) = random.pick(&world.tree(), is_file).map(|path| world.root.join(path)) else {
                        continue;
                    };
                    let modified = fs::metadata(&location).unwrap().modified().unwrap();
                    fs::write(&location, fs::read(&location).unwrap().to_ascii_uppercase()).unwrap();
                    fs::File::options().write(true).open(&location).unwrap().set_modified(modified).unwrap();
                }
            }
        }
        // What a snapshot holds is what comes back after everything is deleted.
        let tree = world.tree();
        world.round = 2;
        let from_scratch = Arc::new(History::open(&world.root, &world.outside("fresh"), Rules::default()).unwrap().0);
        let patches = [world.history.clone(), from_scratch].map(|history| {
            world.history = history;
            world.command("find . -mindepth 1 -delete");
            world.undo(Undo { round: Some(2), ..undo() });
            world.expect_tree(&tree, format_args!("seed {seed}"));
            world.history.patch(&scope(Some(2))).unwrap()
        });
        assert!(patches[0] == patches[1], "seed {seed}");
    }
}

#[test]
fn a_path_that_was_not_covered_is_never_deleted() {
    let changes = [
        "rm -f .gitignore",
        "echo 'kept/' >> .gitignore",
        "mkdir -p skipped; echo new > skipped/new$RANDOM",
        "echo small > large",
        "head -c 3000 /dev/zero > made/large$RANDOM",
        "mkfifo made/pipe$RANDOM",
        "[ -p pipe ] && rm pipe; echo plain > pipe",
        "rm -rf replaced; echo plain > replaced",
        "mkdir -p made/skipped; echo x > made/skipped/x",
        "git init -q made/nested",
        "echo more >> kept/a",
    ];
    for seed in seeds(25) {
        let (world, mut random) =
            (World::with_rules(Rules { max_file_bytes: 2000, ..Rules::default() }), Random::new(seed));
        world.shell(
            "printf 'skipped/\\nreplaced/\\n' > .gitignore; mkdir skipped replaced kept; echo a | tee skipped/old replaced/a kept/a
             head -c 3000 /dev/zero > large; mkfifo pipe",
        );
        for _ in 0..random.dice.usize(1..4) {
            let script: Vec<_> = (0..3).map(|_| changes[random.dice.usize(..changes.len())]).collect();
            world.command(&format!("mkdir -p made; set +e; {}; true", script.join("; ")));
        }
        let never_covered =
            "{ ls -d skipped/old large pipe replaced made/large* made/pipe* made/nested/.git || true; } 2>/dev/null";
        let before = world.shell(never_covered);
        assert!(world.undo(Undo { on_conflict: OnConflict::Restore, ..undo() }).applied, "seed {seed}");
        assert_eq!(world.shell(never_covered), before, "seed {seed}");
        assert_eq!(world.text("kept/a"), "a\n", "seed {seed}");
    }
}

#[test]
fn a_missing_or_damaged_object_is_an_error_and_no_file_changes() {
    for seed in seeds(20) {
        let (world, mut random) = (World::new(), Random::new(seed));
        random.fill(&world);
        let precious = random.line("precious");
        random.round(&world);
        world.put("precious", &precious);
        world.command("echo other > precious");
        let damage = [
            "DELETE FROM objects WHERE id = ?",
            "UPDATE objects SET bytes = substr(bytes, 1, 9) WHERE id = ?",
            "UPDATE objects SET (size, bytes) = (SELECT size, bytes FROM objects WHERE id != ?1) WHERE id = ?1",
        ][seed as usize % 3];
        assert_eq!(world.database().execute(damage, [blake3::hash(&precious).as_bytes()]).unwrap(), 1);

        let before = world.tree();
        let error = world.history.undo(&undo(), &NoBuffers).err();
        assert!(matches!(error, Some(HistoryError::DamagedObject(_))), "seed {seed}: {error:?}");
        world.expect_tree(&before, format_args!("seed {seed}"));
        assert!(!world.listed(None).is_empty(), "the list still opens");
    }
}
