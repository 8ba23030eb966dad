//! Commands that go on between calls.

use belay_protocol::*;

use crate::world::*;

#[test]
fn a_job_is_background_between_calls_and_a_command_during_one() {
    let world = World::after("echo 1 > edited");
    let step = world.open_command(SESSION);
    world.put("at-start", "x");
    let job = step.into_job().unwrap();
    world.put("between", "x");
    world.save("edited", "mine\n");
    let waiting = world.open_command(SESSION);
    world.put("awaited", "x");
    waiting.close().unwrap();
    world.put("later", "x");
    assert_eq!(world.history.running_jobs(SESSION).unwrap().len(), 1);
    let wanted =
        ["at-start added command", "awaited added command", "between added background", "later added background"];
    assert_eq!(world.listed(None), wanted.map(|line| format!("{line} pending")));

    job.close().unwrap();
    world.put("after-its-end", "x");
    world.undo(undo());
    assert!(!world.has("awaited") && world.has("between"));
    world.undo(Undo { include_background: true, ..undo() });
    assert!(!world.has("later") && world.has("after-its-end") && world.text("edited") == "mine\n");
    assert!(world.history.running_jobs(SESSION).unwrap().is_empty());
}

#[test]
fn a_preview_takes_what_a_job_goes_on_writing_for_no_conflict() {
    let world = World::new();
    let job = world.open_command(SESSION).into_job().unwrap();
    world.put("log", "first\n");
    let is_done = std::sync::atomic::AtomicBool::new(false);
    let conflicts: Vec<_> = std::thread::scope(|scope| {
        let mut log = std::fs::File::options().append(true).open(world.root.join("log")).unwrap();
        let is_done = &is_done;
        scope.spawn(move || {
            while !is_done.load(std::sync::atomic::Ordering::Relaxed) {
                std::io::Write::write_all(&mut log, b"more\n").unwrap();
                std::thread::sleep(std::time::Duration::from_millis(1));
            }
        });
        let preview = |_| {
            world.history.undo(&Undo { dry_run: true, include_background: true, ..undo() }, &belay_history::NoBuffers)
        };
        let previews: Vec<_> = (0..20).map(preview).collect();
        is_done.store(true, std::sync::atomic::Ordering::Relaxed);
        previews
            .into_iter()
            .flat_map(|outcome| outcome.unwrap().report.conflicts)
            .map(|conflict| conflict.reason)
            .collect()
    });
    assert_eq!(conflicts, [""; 0]);
    job.close().unwrap();
}

#[test]
fn a_command_of_the_users_own_makes_a_running_call_background() {
    let world = World::new();
    let step = world.open_command(SESSION);
    world.history.note_user_command().unwrap();
    world.put("either", "x");
    step.close().unwrap();
    world.command("touch own");
    assert_eq!(world.listed(None), ["either added background pending", "own added command pending"]);
}

#[test]
fn a_store_of_the_first_format_opens_with_its_changes() {
    let mut world = World::new();
    world.command("echo x > a");
    let back = "ALTER TABLE steps DROP COLUMN call; ALTER TABLE changes DROP COLUMN seen; DROP TABLE lineage; DROP INDEX changes_by_path;
        DROP TABLE staged; ALTER TABLE steps DROP COLUMN job; ALTER TABLE steps DROP COLUMN disturbed; PRAGMA user_version = 1";
    world.database().execute_batch(back).unwrap();
    world.restart();
    world.undo(undo());
    assert!(!world.has("a"));
}
