use std::cell::RefCell;
use std::io;

use belay_history::{Buffers, TreePath};
use belay_protocol::*;

use crate::world::*;

#[test]
fn each_kind_of_conflict_changes_nothing_and_restoring_can_be_redone() {
    let cases = [
        ("seq 3 > a", "echo x > a", "echo y > a", "same lines"),
        ("printf '\\0a' > a", "printf '\\0b' > a", "printf '\\0c' > a", "binary"),
        ("ln -s x a", "ln -sf y a", "ln -sf z a", "link"),
        ("seq 3 > a", "seq 4 > a", "rm a; ln -s x a", "another kind"),
        ("true", "seq 3 > a", "seq 4 > a", "created"),
        ("seq 3 > a", "seq 4 > a", "rm a", "deleted since"),
        ("seq 3 > a", "rm a", "seq 4 > a", "back with other content"),
    ];
    for (set_up, round, later, reason) in cases {
        let world = World::after(set_up);
        let original = world.tree();
        world.command(&format!("{round}; echo x > b"));
        world.shell(later);
        let before = world.tree();
        let report = world.undo(undo());
        assert!(
            !report.applied && report.conflicts.len() == 1 && report.conflicts[0].reason.contains(reason),
            "{report:?}"
        );
        world.expect_tree(&before, reason);
        world.undo(Undo { on_conflict: OnConflict::Restore, ..undo() });
        world.expect_tree(&original, reason);
        world.redo(redo());
        world.expect_tree(&before, reason);
    }
}

#[test]
fn an_edit_that_a_redo_replaced_comes_back_with_undo() {
    let world = World::after("echo old > a");
    world.tool("a", "agent\n");
    world.undo(undo());
    world.put("a", "mine\n");
    assert!(!world.redo(redo()).applied);
    world.redo(Redo { on_conflict: OnConflict::Restore, ..redo() });
    assert_eq!((world.text("a"), world.listed(None)), ("agent\n".into(), vec!["a modified tool pending".into()]));
    world.undo(undo());
    assert_eq!(world.text("a"), "mine\n");
}

#[test]
fn a_conflict_names_its_line_and_comes_with_the_rest_merged() {
    let mut world = World::new();
    world.put("a", lines(9, &[]));
    world.tool("a", lines(9, &[(3, "agent")]));
    world.round = 2;
    world.tool("a", lines(9, &[(3, "agent"), (5, "agent"), (7, "agent")]));
    world.put("a", lines(9, &[(1, "mine"), (3, "agent"), (5, "agent"), (7, "mine")]));
    let conflict = world.undo(Undo { all: true, ..undo() }).conflicts.remove(0);
    assert!(conflict.reason.ends_with("at line 7"));
    assert_eq!(conflict.partly_merged, Some(lines(9, &[(1, "mine"), (7, "mine")])));
}

#[test]
fn what_is_already_as_it_should_be_is_no_conflict() {
    let world = World::after("seq 9 | tee edited deleted");
    let original = world.tree();
    world.command("echo x >> edited; rm deleted; echo x > created");
    world.shell("seq 9 | tee edited deleted; rm created");
    assert!(world.undo(undo()).applied);
    world.expect_tree(&original, "undo");
}

#[test]
fn a_later_change_of_mode_or_endings_merges() {
    let world = World::after("seq 3 > a");
    world.tool("a", "1\ntwo\n2b\n3\n");
    world.put("a", "1\r\ntwo\r\n2b\r\nmine\r\n");
    world.shell("chmod 755 a");
    world.undo(undo());
    assert_eq!(world.shell("cat a; ls -l a | cut -c1-10"), "1\r\n2\r\nmine\r\n-rwxr-xr-x\n");
}

#[test]
fn utf16_merges_as_text() {
    let wide = |text: &str| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>();
    let world = World::new();
    world.put("a", wide("é\n2\n3\n"));
    world.tool("a", wide("é\nagent\n3\n"));
    world.put("a", wide("é\nagent\nmine\n"));
    world.undo(undo());
    assert_eq!(std::fs::read(world.root.join("a")).unwrap(), wide("é\n2\nmine\n"));
}

#[test]
fn each_file_gets_its_own_choice_and_a_stale_one_is_ignored() {
    let world = World::after("printf 'old\\r\\n' | tee a b c");
    world.command("printf 'agent\\r\\n' | tee a b c");
    world.shell("printf 'mine\\r\\n' | tee a b c");
    let conflicts = world.undo(undo()).conflicts;
    assert_eq!(
        (conflicts[0].current.text.as_deref(), conflicts[0].restored.text.as_deref()),
        (Some("mine\r\n"), Some("old\r\n"))
    );
    let choices = [Choice::Skip, Choice::Restore, Choice::Text { text: "old\nmine\n".into() }];
    let resolve = |(conflict, choice): (Conflict, Choice)| Resolution {
        path: conflict.path,
        choice,
        version: Some(conflict.version),
    };
    let resolutions: Vec<_> = conflicts.into_iter().zip(choices).map(resolve).collect();

    world.put("b", "newer\r\n");
    assert!(!world.undo(Undo { resolutions: resolutions.clone(), ..undo() }).applied);
    world.put("b", "mine\r\n");
    assert!(world.undo(Undo { resolutions, ..undo() }).applied);
    assert_eq!(world.shell("cat a b c"), "mine\r\nold\r\nold\r\nmine\r\n");
    assert_eq!(
        world.listed(None),
        ["a modified command pending", "b modified command undone", "c modified command undone"]
    );
}

#[test]
fn nothing_is_written_through_a_link_or_deleted_with_its_folder() {
    let world = World::after("mkdir folder ../elsewhere; echo 1 | tee folder/a file");
    world.command("rm folder/a file; mkdir file made; touch made/agent");
    world.shell("rmdir folder; ln -s ../elsewhere folder; echo mine | tee file/mine made/mine");
    let report = world.undo(Undo { on_conflict: OnConflict::Restore, ..undo() });
    assert!(
        !report.applied && report.conflicts.len() == 2 && report.conflicts.iter().all(|conflict| !conflict.can_restore)
    );
    world.undo(Undo { on_conflict: OnConflict::Skip, ..undo() });
    assert_eq!(world.shell("ls ../elsewhere; cat file/mine; ls made"), "mine\nmine\n");
}

#[test]
fn another_branch_is_a_conflict_and_a_commit_is_a_note() {
    let world = World::after("git init -qb main; seq 3 > a; git add .; git commit -qm one");
    world.tool("a", "agent\n");
    world.history.end_round(SESSION, 1).unwrap();
    world.shell("git commit -qam two; git checkout -qb other");
    assert_eq!(world.undo(undo()).conflicts[0].reason, "round 1 ended on main, and other is checked out");

    let head = world.shell("git checkout -q main; git rev-parse --short=7 HEAD");
    let report = world.undo(undo());
    assert!(report.applied && report.notes[0].contains(head.trim()), "{:?}", report.notes);
    world.shell("rm -rf .git");
    assert!(world.redo(redo()).applied);
}

struct OneBuffer(RefCell<Option<String>>);

impl Buffers for OneBuffer {
    fn unsaved(&self, _: &TreePath) -> io::Result<Option<Vec<u8>>> {
        Ok(self.0.borrow().clone().map(String::into_bytes))
    }

    fn replace(&self, _: &TreePath, _: &[u8], unsaved: Option<&[u8]>) -> io::Result<()> {
        *self.0.borrow_mut() = unsaved.map(|bytes| String::from_utf8(bytes.to_vec()).unwrap());
        Ok(())
    }
}

#[test]
fn unsaved_text_takes_the_undo_and_stays_unsaved() {
    let world = World::new();
    world.put("a", lines(4, &[]));
    world.tool("a", lines(4, &[(2, "agent")]));
    let buffer = OneBuffer(Some(lines(4, &[(2, "agent"), (3, "typed")])).into());
    assert!(world.history.undo(&undo(), &buffer).unwrap().report.applied);
    assert_eq!((world.text("a"), buffer.0.borrow().clone()), (lines(4, &[]), Some(lines(4, &[(3, "typed")]))));
    world.history.redo(&redo(), &buffer).unwrap();
    assert_eq!(buffer.0.borrow().clone(), Some(lines(4, &[(2, "agent"), (3, "typed")])));
}

#[test]
fn unsaved_text_that_a_restore_replaced_comes_back_with_redo() {
    let world = World::new();
    world.tool("a", "agent\n");
    let buffer = OneBuffer(Some("agent, and typed\n".to_owned()).into());
    let report = world.history.undo(&undo(), &buffer).unwrap().report;
    assert!(report.conflicts[0].reason.contains("unsaved"));
    world.history.undo(&Undo { on_conflict: OnConflict::Restore, ..undo() }, &buffer).unwrap();
    assert!(!world.has("a") && buffer.0.borrow().is_none());
    world.history.redo(&redo(), &buffer).unwrap();
    assert_eq!(world.text("a"), "agent, and typed\n");
}
