//! `recorded/` holds what each tool printed for forty passing tests and one that fails, or for a
//! commit, a clone and a failed checkout, with only the project's path changed.

use belay_process::{clean_output, compress, cut_middle};
use proptest::prelude::*;

fn compressed(output: &str, limit: usize) -> (String, bool) {
    let found = compress(output.as_bytes(), output.len() as u64, limit).unwrap();
    (found.text, found.cut)
}

fn check(output: &str, kept: &[&str], dropped: &[&str]) {
    let (text, cut) = compressed(output, 20_000);
    assert!(cut && !text.contains(['\x1b', '\r']) && text.len() < output.len(), "{text}");
    kept.iter().for_each(|words| assert!(text.contains(words), "{words} is missing from\n{text}"));
    dropped.iter().for_each(|words| assert!(!text.contains(words), "{words} is still in\n{text}"));
}

#[test]
fn passing_tests_become_a_count_and_the_failure_stays() {
    let shared = ["[40 passing tests]", "the sum is off"];
    let with = |own: &[&'static str]| [&shared[..], own].concat();
    check(include_str!("recorded/cargo.txt"), &with(&["adds_wrongly ... FAILED", "40 passed; 1 failed"]), &["adds_17"]);
    check(
        include_str!("recorded/pytest.txt"),
        &with(&["test_adds_wrongly FAILED", "1 failed, 40 passed"]),
        &["test_adds[17]"],
    );
    check(include_str!("recorded/npm.txt"), &with(&["not ok 41 - adds wrongly", "# fail 1"]), &["adds 17"]);
    check(include_str!("recorded/go.txt"), &with(&["--- FAIL: TestAddsWrongly", "FAIL\tsample"]), &["TestAdds17"]);
}

#[test]
fn progress_frames_go_and_the_last_of_each_stays() {
    check(
        include_str!("recorded/git.txt"),
        &["40 files changed", "Receiving objects: 100%", "error: pathspec"],
        &[" 50%", "file-17"],
    );
}

#[test]
fn short_output_is_left_as_it_is() {
    assert_eq!(compressed("test a ... ok\n\n\n  b\n", 20_000), ("test a ... ok\n\n\n  b".to_owned(), false));
    assert_eq!(clean_output("\x1b[32mok\x1b[0m\tdone\r\n10%\r50%\r100%\n"), "ok\tdone\n100%\n");
}

#[test]
fn an_error_in_the_middle_stays_with_the_lines_that_explain_it() {
    for count in [5_000, 200_000] {
        let filler: String = (0..count).map(|number| format!("row {number}\n")).collect();
        let (text, _) =
            compressed(&format!("{filler}error[E0308]: mismatched types\n --> src/a.rs:3:9\n{filler}the end"), 20_000);
        assert!(
            text.starts_with("row 0\n")
                && text.contains("mismatched types\n --> src/a.rs:3:9")
                && text.ends_with("the end")
        );
    }
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn any_bytes_give_text_within_the_limit(lines in prop::collection::vec(("error: |test a \\.\\.\\. ok|日|\r|\x1b\\[1m|x", 0..90usize, any::<u8>()), 0..60), limit in 400..2000usize) {
        let bytes: Vec<u8> = lines.iter().flat_map(|(piece, times, byte)| piece.repeat(*times).bytes().chain([*byte, b'\n']).collect::<Vec<_>>()).collect();
        let text = compress(&bytes[..], bytes.len() as u64, limit).unwrap().text;
        prop_assert!(text.len() <= limit && !text.contains('\x1b'));
    }

    #[test]
    fn a_cut_falls_between_characters(limit in 0..30usize) {
        prop_assert!(cut_middle(&"é日🙂".repeat(9), limit).contains("left out"));
    }
}
