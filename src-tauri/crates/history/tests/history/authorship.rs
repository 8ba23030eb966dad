//! Who made a change, when several are at work.

use std::time::Duration;

use belay_protocol::*;

use crate::world::*;

#[test]
fn an_edit_between_two_calls_is_in_neither_the_diff_nor_the_undo() {
    let world = World::new();
    world.put("a", lines(9, &[]));
    world.tool("a", lines(9, &[(2, "tool")]));
    world.put("a", lines(9, &[(2, "tool"), (5, "mine")]));
    world.command("sed -i.old 's/line 8/command/' a; rm a.old");
    let diff = world.history.diff(&diff_of("a", Some(1))).unwrap();
    assert_eq!(diff.old.text.unwrap(), lines(9, &[(5, "mine")]));
    assert_eq!((diff.file.added, diff.file.removed, diff.hunks.len()), (2, 2, 2));
    world.undo(undo());
    assert_eq!(world.text("a"), lines(9, &[(5, "mine")]));
}

#[test]
fn a_save_through_belay_during_a_command_is_the_users() {
    let world = World::new();
    world.put("a", lines(9, &[]));
    let step = world.open_command(SESSION);
    world.put("a", lines(9, &[(1, "command")]));
    world.save("a", lines(9, &[(1, "command"), (2, "mine")]));
    world.save("notes/new", "mine\n");
    world.tool_of("other", "theirs", "x\n");
    world.put("a", lines(9, &[(1, "command"), (2, "mine"), (9, "command")]));
    world.put("notes/made", "x\n");
    step.close().unwrap();
    assert_eq!(world.listed(None), ["a modified command pending", "notes/made added command pending"]);
    world.undo(undo());
    assert_eq!(world.text("a"), lines(9, &[(2, "mine")]));
    assert!(world.has("notes/new") && world.has("theirs") && !world.has("notes/made"));
}

#[test]
fn what_changes_while_two_commands_run_is_undone_only_when_chosen() {
    let world = World::new();
    let own = world.open_command(SESSION);
    world.put("alone", "x");
    let other = world.open_command("other");
    world.put("together", "x");
    own.close().unwrap();
    world.put("theirs", "x");
    other.close().unwrap();
    assert_eq!(world.listed(None), ["alone added command pending", "together added background pending"]);
    assert!(world.undo(undo()).notes[0].contains("background"));
    assert!(!world.has("alone") && world.has("together"));
    world.undo(Undo { include_background: true, ..undo() });
    assert!(!world.has("together") && world.has("theirs"));
}

#[test]
fn a_step_left_open_by_a_crash_is_split_at_its_timeout() {
    let mut world = World::after("mkdir early late; touch early/removed late/removed");
    let step = world.open_command(SESSION);
    world.shell("rm early/removed; touch early/made");
    drop(step);
    std::thread::sleep(Duration::from_millis(30));
    world.database().execute("UPDATE steps SET deadline = ?", [belay_storage::now_milliseconds() as i64]).unwrap();
    std::thread::sleep(Duration::from_millis(30));
    world.shell("rm late/removed; touch late/made");
    world.restart();
    let wanted = [
        "early/made added command pending",
        "early/removed deleted command pending",
        "late/made added background pending",
        "late/removed deleted background pending",
    ];
    assert_eq!(world.listed(None), wanted);
    assert_eq!(
        world.history.changes(&scope(None)).unwrap().files[0].command.as_deref(),
        Some("a command (interrupted)")
    );
}

#[test]
fn a_live_command_of_another_process_is_not_taken_for_a_crashed_one() {
    let world = World::new();
    let step = world.open_command(SESSION);
    assert!(world.open_again().changes(&scope(None)).unwrap().files.is_empty());
    world.put("later", "x");
    step.close().unwrap();
    assert_eq!(world.listed(None), ["later added command pending"]);
}

#[test]
fn a_command_that_never_started_changed_nothing() {
    let world = World::new();
    let step = world.open_command(SESSION);
    world.put("mine", "x");
    step.cancel().unwrap();
    world.command("true");
    assert!(world.listed(None).is_empty());
}

#[test]
fn writers_in_parallel_all_land() {
    let world = World::after("touch log");
    std::thread::scope(|threads| {
        for session in ["a", "b", "c", "d"] {
            let (history, origin) = (world.open_again(), world.origin(session, "edit_file"));
            threads.spawn(move || {
                for _ in 0..10 {
                    let mut step = history.open_tool_step(origin.clone()).unwrap();
                    let text = step.read(&tree_path("log")).unwrap().unwrap();
                    step.write(&tree_path("log"), [&text, &b"x\n"[..]].concat()).unwrap();
                    step.commit().unwrap();
                }
            });
        }
        (0..10).for_each(|_| world.command("true"));
    });
    assert_eq!(world.text("log").lines().count(), 40);
    assert_eq!(world.listed(None), [""; 0], "no command is blamed for what the tools wrote");
}

#[test]
fn an_edit_over_the_agents_line_is_not_shown_as_the_agents() {
    let world = World::new();
    world.put("a", lines(9, &[]));
    world.tool("a", lines(9, &[(1, "tool")]));
    world.put("a", lines(9, &[(1, "mine")]));
    world.tool("a", lines(9, &[(1, "mine"), (9, "tool")]));
    let patch = String::from_utf8(world.history.patch(&scope(None)).unwrap()).unwrap();
    assert!(patch.contains("+tool") && !patch.contains("mine"), "{patch}");
    let diff = world.history.diff(&diff_of("a", None)).unwrap();
    assert!(diff.file.edited_since && diff.hunks.len() == 1);
}

#[test]
fn a_closing_scan_that_runs_late_is_waited_for_and_leaves_a_later_save() {
    let world = World::after("echo 1 > edited; echo 1 > removed; echo 1 > theirs");
    let step = world.open_command(SESSION);
    world.shell("echo 2 > edited; rm removed");
    let closing = step.begin_closing().unwrap();
    std::thread::sleep(std::time::Duration::from_millis(50));
    world.put("theirs", "mine\n");
    let listed = std::thread::scope(|scope| {
        let listing = scope.spawn(|| world.listed(None));
        std::thread::sleep(std::time::Duration::from_millis(50));
        closing().unwrap();
        listing.join().unwrap()
    });
    let wanted = ["edited modified command", "removed deleted command", "theirs modified background"];
    assert_eq!(listed, wanted.map(|line| format!("{line} pending")));
    world.undo(undo());
    assert_eq!(["edited", "removed", "theirs"].map(|name| world.text(name)), ["1\n", "1\n", "mine\n"]);
}
