use std::fs;
use std::path::Path;
use std::sync::Arc;

use belay_history::Rules;
use belay_history::text::summarize;
use belay_workspace::{Editor, Patch, Paths, Roots, Workspace, Writer};
use proptest::prelude::*;

struct Project {
    scratch: tempfile::TempDir,
    roots: Roots,
}

impl Project {
    fn new() -> Self {
        let scratch = tempfile::tempdir().unwrap();
        fs::create_dir(scratch.path().join("root")).unwrap();
        let paths = Paths::new(&scratch.path().join("root"), &[]).unwrap();
        let workspace = Workspace::open(paths, &scratch.path().join("store"), Rules::default()).unwrap().0;
        Self { scratch, roots: Roots::new(Arc::new(workspace), []) }
    }

    fn root(&self) -> &Path {
        self.roots.main().paths.root()
    }

    /// What the patch would make of each file, with `a` holding `text` before. Nothing is written.
    fn patched(&self, text: &str, patch: &str) -> Result<Vec<(String, Option<String>)>, String> {
        fs::write(self.root().join("a"), text).unwrap();
        let mut editor = Editor::new(&self.roots, Writer::User { action: "patch" });
        Patch::parse(patch).and_then(|patch| patch.apply(&mut editor)).map_err(|error| error.to_string())?;
        Ok(editor
            .abandon()
            .into_iter()
            .map(|change| (change.name, change.after.map(|bytes| String::from_utf8(bytes).unwrap())))
            .collect())
    }

    fn text_after(&self, text: &str, patch: &str) -> String {
        self.patched(text, patch).map_or_else(|error| error, |mut files| files.remove(0).1.unwrap())
    }
}

fn update(hunks: &str) -> String {
    format!("*** Begin Patch\n*** Update File: a\n{hunks}\n*** End Patch\n")
}

#[test]
fn hunks_go_where_their_anchors_and_their_context_say() {
    let project = Project::new();
    let text = "fn one() {\n  x\n}\n\nfn two() {\n  x\n}\n";
    let check = |hunks: &str, wanted: &str| assert_eq!(project.text_after(text, &update(hunks)), wanted, "{hunks}");
    check("@@ fn two() {\n-  x\n+  y", "fn one() {\n  x\n}\n\nfn two() {\n  y\n}\n");
    check("@@ fn two\n fn two() {\n-  x\n", "fn one() {\n  x\n}\n\nfn two() {\n}\n");
    check("@@ fn one() {\n+  first", "fn one() {\n  first\n  x\n}\n\nfn two() {\n  x\n}\n");
    check("@@\n+last", &format!("{text}last\n"));
    check(" }\n\n-fn two() {\n+fn three() {", "fn one() {\n  x\n}\n\nfn three() {\n  x\n}\n");
    check("@@\n-}\n+};\n*** End of File", "fn one() {\n  x\n}\n\nfn two() {\n  x\n};\n");
    check("@@\n-  x\n+  1\n@@\n-  x\n+  2", "fn one() {\n  1\n}\n\nfn two() {\n  2\n}\n");
    check("@@\n-  x\n+  y", "The hunk fits a in several places, at lines 2, 6.");
    check(
        "@@ fn two() {\n-  x\n+  2\n@@ fn one() {\n-}\n+};",
        "The patch cannot be used. Its hunks for a are not in the file's order.",
    );
    check("@@ fn two() {\n-  x\n+  2\n@@ fn two() {\n-}\n+};", "fn one() {\n  x\n}\n\nfn two() {\n  2\n};\n");
    assert_eq!(
        project.text_after("def get_all():\ndef get():\n", &update("@@ def get\n+x")),
        "def get_all():\ndef get():\nx\n"
    );
    assert_eq!(project.text_after("a:\n1\nb:\n1\n", "--- a\n+++ a\n@@ b:\n-1\n+2\n"), "a:\n1\nb:\n2\n");
    assert!(project.text_after(text, &update("@@\n-\tx")).contains("··x"));
}

#[test]
fn lines_that_stay_keep_their_endings() {
    let project = Project::new();
    assert_eq!(project.text_after("a\r\nb\nc\r\nd", &update(" a\n-b\n+B\n c\n d\n+e")), "a\r\nB\r\nc\r\nd\r\ne");
    assert_eq!(project.text_after("\u{feff}a\n", &update("-a\n+é").replace('\n', "\r\n")), "\u{feff}é\n");
}

#[test]
fn a_unified_diff_is_read_as_git_and_as_models_write_it() {
    let project = Project::new();
    assert_eq!(
        project.text_after("1\n2\n3\n", "```diff\n--- a\n+++ a\n@@ -9,7 +9,1 @@\n 1\n-2\n+two\n\n```\n"),
        "1\ntwo\n3\n"
    );
    assert_eq!(project.text_after("1\n2\n", "--- a/a\n+++ b/a\n@@ -1,0 +2 @@\n+new\n"), "1\nnew\n2\n");
    assert_eq!(project.text_after("-- a\nx\n", "--- a/a\n+++ b/a\n@@ -1,2 +1,2 @@\n--- a\n+++ b\n x\n"), "++ b\nx\n");
    let several = "diff --git a/a \"b/caf\\303\\251\"\nsimilarity index 50%\nrename from a\nrename to \"caf\\303\\251\"\n--- a/a\n\
                   +++ \"b/caf\\303\\251\"\n@@ -1 +1 @@\n-1\n+2\ndiff --git a/new file b/new file\nnew file mode 100644\n";
    let wanted = [("a", None), ("café", Some("2\n")), ("new file", Some(""))];
    assert_eq!(
        project.patched("1\n", several).unwrap(),
        wanted.map(|(name, text)| (name.to_owned(), text.map(str::to_owned)))
    );
}

#[test]
fn a_patch_that_is_broken_says_where() {
    let project = Project::new();
    let refusal = |patch: &str| project.patched("1\n", patch).unwrap_err();
    assert!(refusal("*** Begin Patch\n*** Update File: a\n-1\n").contains("cut off"));
    assert!(refusal(&update("-1\nstray")).contains("line 4"));
    assert!(refusal("*** Begin Patch\n*** Add File: a\n+x\n*** End Patch").contains("exists already"));
    assert!(refusal("*** Begin Patch\n*** Add File: ../b\n+x\n*** End Patch").contains("outside"));
    assert!(refusal("--- a/a\n+++ /dev/null\n@@ -1 +0,0 @@\n-other\n").contains("not in a"));
    assert!(refusal("--- a\n+++ a\n@@ -1 +1 @@\n-1\n+2\n\nlost its space\n-3\n+4\n").contains("line 8"));
    assert!(refusal("just words").contains("names no file"));
    assert!(!project.scratch.path().join("b").exists());
}

#[test]
fn the_diff_of_two_texts_turns_one_into_the_other() {
    let (project, text) = (Project::new(), "((a|b|-- c|\\+\\+ d|@@|)\n){0,14}(a|é)?");
    proptest!(crate::seeded(), |(old in text, new in text, crlf: bool)| {
        let [old, new] = [old, new].map(|text| text.replace('\n', if crlf { "\r\n" } else { "\n" }));
        prop_assume!(old != new && (!crlf || old.contains('\n')));
        let patch = format!("--- a/a\n+++ b/a\n{}", summarize(old.as_bytes(), new.as_bytes()).hunks);
        prop_assert_eq!(project.text_after(&old, &patch), new, "{}", patch);
    });
}

#[test]
fn any_patch_is_applied_or_refused() {
    let project = Project::new();
    let line = r#"\*\*\* (Begin Patch|End Patch|Update File: a|Add File: b|Move to: c|End of File)|--- a/a|\+\+\+ "b/\\|diff --git é|@@( -[0-9]{1,20}(,0)? \+1 @@| 1)?|[ +\\-]?[12é]?"#;
    proptest!(crate::seeded(), |(lines in prop::collection::vec(line, 0..10), lead in "(\\*\\*\\* Begin Patch\n\\*\\*\\* Update File: a\n|--- a\n\\+\\+\\+ a\n)")| {
        let outcome = project.patched("1\n2\n", &format!("{lead}{}", lines.join("\n")));
        prop_assert!(outcome.is_ok_and(|files| files.len() <= 3) || fs::read(project.root().join("a")).unwrap() == b"1\n2\n");
    });
}
