//! A failure or a crash at any stage of a write loses neither version.

use std::io;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use belay_history::{History, NoBuffers, Stage};
use belay_protocol::Error;
use parking_lot::Mutex;

use crate::random::{Random, seeds};
use crate::world::*;

#[derive(Clone, Copy, PartialEq)]
enum Fault {
    /// The stage returns an error.
    Failure,
    /// It unwinds, so that nothing after it runs, as after a kill.
    Crash,
    /// The stage fails and so does every later one, the rollback's too.
    LastingFailure,
}

/// A handle whose stage number `at` goes wrong, and the stage that this was.
fn faulty(world: &World, at: usize, fault: Fault) -> (History, Arc<Mutex<Option<Stage>>>) {
    let (mut history, count, hit) = (world.open_again(), AtomicUsize::new(0), Arc::new(Mutex::new(None)));
    let reached = hit.clone();
    history.before_each_stage(move |stage| {
        let number = count.fetch_add(1, Relaxed);
        if number < at || (number > at && fault != Fault::LastingFailure) {
            return Ok(());
        }
        reached.lock().get_or_insert(stage);
        if fault == Fault::Crash { resume_unwind(Box::new("crash")) } else { Err(io::ErrorKind::StorageFull.into()) }
    });
    (history, hit)
}

fn settle(world: &World) {
    drop(world.open_again().open_user_step("nothing").unwrap());
}

/// Breaks each stage of an undo in turn, and returns the stages that it met.
fn break_every_stage(world: &World, undone: &Tree, fault: Fault, context: &str) -> Vec<Stage> {
    let done = world.tree();
    let mut stages = Vec::new();
    for at in 0.. {
        let (history, hit) = faulty(world, at, fault);
        let outcome = catch_unwind(AssertUnwindSafe(|| history.undo(&undo(), &NoBuffers).map(drop)));
        let Some(stage) = *hit.lock() else { break };
        let context = format!("{context}, stage {at} ({stage:?})");
        stages.push(stage);
        if fault == Fault::Failure {
            assert!(outcome.unwrap().is_err(), "{context}");
            world.expect_tree(&done, &context);
            continue;
        }
        // For a crash, recovery itself is cut short first.
        let _ = catch_unwind(AssertUnwindSafe(|| {
            faulty(world, at % 4, Fault::Crash).0.open_user_step("nothing").map(drop)
        }));
        settle(world);
        if world.history.changes(&scope(None)).unwrap().can_redo {
            world.expect_tree(undone, &context);
            assert!(world.redo(redo()).applied, "{context}");
        }
        world.expect_tree(&done, &context);
    }
    world.expect_tree(undone, context);
    stages
}

#[test]
fn every_stage_is_failed_and_crashed_in_turn() {
    for fault in [Fault::Failure, Fault::Crash, Fault::LastingFailure] {
        let world = World::after(
            "mkdir gone; echo 1 | tee edited gone/a shared retyped mode; ln shared twin; ln -s edited link",
        );
        let before = world.tree();
        world.command(
            "echo 2 >> edited; echo 2 >> shared; rm -r gone retyped; mkdir -p retyped new/empty; echo x > retyped/x
             ln -sf shared link; chmod 600 mode",
        );
        let stages = break_every_stage(&world, &before, fault, "a mixed round");
        use Stage::*;
        for stage in [
            StorePlan,
            StageFile,
            FlushStaged,
            Remove,
            CreateFolder,
            Replace,
            RewriteInPlace,
            SetFolderMode,
            FlushFolders,
            Record,
        ] {
            assert!(stages.contains(&stage), "{stage:?} was not reached");
        }
        assert_eq!(world.shell("[ shared -ef twin ] && echo linked"), "linked\n");
    }
}

#[test]
fn a_crash_at_any_stage_loses_neither_version() {
    for seed in seeds(8) {
        let (world, mut random) = (World::new(), Random::new(seed));
        random.fill(&world);
        let before = world.tree();
        random.round(&world);
        break_every_stage(&world, &before, Fault::Crash, &format!("seed {seed}"));
    }
}

#[test]
fn the_second_of_three_files_fails_and_is_named() {
    let world = World::after("echo 1 | tee a b c");
    world.command("echo 2 | tee a b c");
    let (mut history, replaced) = (world.open_again(), AtomicUsize::new(0));
    history.before_each_stage(move |stage| match stage == Stage::Replace && replaced.fetch_add(1, Relaxed) == 1 {
        true => Err(io::ErrorKind::PermissionDenied.into()),
        false => Ok(()),
    });
    let error = Error::from(history.undo(&undo(), &NoBuffers).err().unwrap());
    assert!(error.message.starts_with("b could not be written"), "{error}");
    assert_eq!(world.shell("cat a b c; ls -A"), "2\n2\n2\na\nb\nc\n");
}

#[test]
fn a_file_that_changes_during_an_undo_stops_it() {
    let world = World::after("echo 1 | tee a b");
    world.command("echo 2 | tee a b");
    let (mut history, file) = (world.open_again(), world.root.join("b"));
    history.before_each_stage(
        move |stage| if stage == Stage::FlushStaged { std::fs::write(&file, "mine\n") } else { Ok(()) },
    );
    assert!(history.undo(&undo(), &NoBuffers).is_err());
    assert_eq!(world.shell("cat a b"), "2\nmine\n");
}

#[test]
fn recovery_leaves_what_the_user_wrote_after_the_crash_and_reading_settles_nothing() {
    let world = World::after("echo 1 | tee a b c");
    world.command("echo 2 | tee a b c");
    let (mut history, replaced) = (world.open_again(), AtomicUsize::new(0));
    history.before_each_stage(move |stage| match stage == Stage::Replace && replaced.fetch_add(1, Relaxed) == 2 {
        true => resume_unwind(Box::new("crash")),
        false => Ok(()),
    });
    assert!(catch_unwind(AssertUnwindSafe(|| history.undo(&undo(), &NoBuffers).map(drop))).is_err());
    world.put("a", "mine\n");
    let half_done = world.tree();
    assert_eq!(world.listed(None).len(), 3);
    world.history.diff(&diff_of("b", None)).unwrap();
    world.expect_tree(&half_done, "after reading");
    settle(&world);
    assert_eq!(world.shell("cat a b c; ls -A"), "mine\n2\n2\na\nb\nc\n");
}

#[test]
fn a_crash_in_a_tools_write_leaves_it_whole_or_not_at_all() {
    for at in 0..9 {
        let world = World::after("echo old > a");
        let before = world.tree();
        let (history, _) = faulty(&world, at, Fault::Crash);
        let _ = catch_unwind(AssertUnwindSafe(|| {
            let mut step = history.open_tool_step(world.origin(SESSION, "edit_file")).unwrap();
            step.write(&tree_path("a"), b"new\n".to_vec()).unwrap();
            step.write(&tree_path("folder/b"), b"new\n".to_vec()).unwrap();
            step.commit().unwrap();
        }));
        settle(&world);
        assert_eq!(world.text("a") == "new\n", world.has("folder/b"), "stage {at}");
        world.undo(undo());
        world.expect_tree(&before, format_args!("stage {at}"));
    }
}

#[test]
fn a_move_that_breaks_at_any_stage_is_made_whole_or_not_at_all() {
    for fault in [Fault::Failure, Fault::Crash] {
        for at in 0.. {
            let world = World::after("mkdir -p old/empty; echo 1 > old/a; ln -s a old/link");
            let before = world.tree();
            let (history, hit) = faulty(&world, at, fault);
            let _ = catch_unwind(AssertUnwindSafe(|| {
                let mut step = history.open_tool_step(world.origin(SESSION, "move"))?;
                step.rename(&tree_path("old"), &tree_path("new/place")).and_then(|()| step.commit())
            }));
            settle(&world);
            if world.has("new") {
                assert!(!world.has("old") && world.text("new/place/link") == "1\n", "stage {at}");
                world.undo(undo());
            }
            world.expect_tree(&before, format_args!("stage {at}"));
            if hit.lock().is_none() {
                break;
            }
        }
    }
}
