use std::fs;
use std::os::unix::fs::symlink;

use belay_workspace::{Access, Paths};
use proptest::prelude::*;

fn linked_tree() -> (tempfile::TempDir, Paths) {
    let scratch = tempfile::tempdir().unwrap();
    let root = scratch.path().join("root");
    for folder in ["folder", ".git", "data"] {
        fs::create_dir_all(root.join(folder)).unwrap();
    }
    for (link, target) in
        [("in", "folder"), ("out", ".."), ("dangling", "../missing"), ("loop", "loop"), ("hooks", ".git/hooks")]
    {
        symlink(target, root.join(link)).unwrap();
    }
    let paths = Paths::new(&root, &[&root.join("data")]).unwrap();
    (scratch, paths)
}

#[test]
fn paths_resolve_inside_or_are_refused() {
    let (_scratch, paths) = linked_tree();
    let resolve = |given: &str, access| {
        paths.resolve(given, access).map_or_else(|error| error.to_string(), |path| path.to_string())
    };
    assert_eq!(resolve("in/new/../a", Access::Write), "folder/a");
    assert_eq!(resolve(paths.root().join("folder/../a").to_str().unwrap(), Access::Write), "a");
    assert_eq!(resolve("out", Access::Remove), "out");
    assert_eq!(resolve(".git/HEAD", Access::Read), ".git/HEAD");
    for outside in ["../a", "out/a", "dangling", "missing/../../a", "/"] {
        assert!(resolve(outside, Access::Read).contains("outside"), "{outside}");
    }
    for protected in [".git/config", "folder/.GIT/config", "hooks/pre-commit"] {
        assert!(resolve(protected, Access::Write).contains("git's own folder"), "{protected}");
    }
    assert!(resolve("data/record.db", Access::Read).contains("data folder"));
    assert!(resolve("loop", Access::Read).contains("loop"));
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn a_resolved_path_passes_through_no_link(parts in prop::collection::vec(r"folder|in|out|dangling|loop|root|new|\.\.|\.", 0..7)) {
        let (_scratch, paths) = linked_tree();
        if let Ok(path) = paths.resolve(&parts.join("/"), Access::Write) {
            let location = path.under(paths.root());
            prop_assert!(location.starts_with(paths.root()) && !location.ancestors().any(|ancestor| ancestor.is_symlink()));
            if let Ok(real) = paths.root().join(parts.join("/")).canonicalize() {
                prop_assert_eq!(real, location);
            }
        }
    }
}
