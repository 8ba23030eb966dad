use belay_workspace::{LineEdit, Source, apply_line_edits};
use proptest::prelude::*;

fn edited(text: &str, edits: &[(usize, usize, &str)]) -> String {
    let edits: Vec<_> = edits
        .iter()
        .map(|&(start_line, end_line, new)| LineEdit { start_line, end_line, replacement: new.to_owned() })
        .collect();
    apply_line_edits(text, &edits).unwrap_or_else(|error| error.to_string())
}

#[test]
fn line_edits_replace_insert_and_delete_by_the_originals_numbers() {
    assert_eq!(edited("1\r\n2\r\n3\r\n", &[(3, 3, ""), (1, 0, "a\nb"), (2, 2, "two\n")]), "a\r\nb\r\n1\r\ntwo\r\n");
    assert_eq!(edited("1\n2", &[(3, 2, "3")]), "1\n2\n3\n");
    assert_eq!(edited("1\n2", &[(1, 1, "\n")]), "\n2");
    assert!(edited("1\n2\n", &[(1, 2, "a"), (2, 2, "b")]).contains("overlap"));
    assert!(edited("1\n", &[(2, 2, "a")]).contains("past the file's 1 lines"));
    assert!(edited("1\n", &[(0, 0, "a")]).contains("count from 1"));
}

#[test]
fn a_huge_file_gives_the_same_lines_from_the_disk_in_either_width() {
    let scratch = tempfile::tempdir().unwrap();
    let text: String = (1..=250_000).map(|number| format!("é {number}\r\n")).collect();
    let wide: Vec<u8> = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for (wide, bytes) in [(false, text.into_bytes()), (true, wide)] {
        let location = scratch.path().join("huge");
        std::fs::write(&location, bytes).unwrap();
        let source = Source::OnDisk { location, wide };
        let window = |offset, limit| {
            source
                .window(offset, limit, &|| false)
                .map(|found| (found.first, found.lines.join("|"), found.total))
                .unwrap()
        };
        assert_eq!(window(-2, 9), (249_999, "é 249999|é 250000".to_owned(), Some(250_000)));
        assert_eq!(window(200_000, 2), (200_000, "é 200000|é 200001".to_owned(), None));
    }
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn a_line_edit_changes_only_its_own_lines(lines in prop::collection::vec("(a|é)?(\n|\r\n)", 1..8), start in 0..8usize, count in 0..3usize, new in prop::collection::vec("x|日", 0..3)) {
        let start = start.min(lines.len());
        let end = (start + count).min(lines.len());
        let (before, after) = (lines[..start].concat(), lines[end..].concat());
        let text = edited(&lines.concat(), &[(start + 1, end, &new.join("\n"))]);
        prop_assert!(text.starts_with(&before) && text.ends_with(&after));
        prop_assert_eq!(text[before.len()..text.len() - after.len()].lines().collect::<Vec<_>>(), new);
    }

    #[test]
    fn a_window_is_a_slice_of_the_lines(text in "((a|é)?(\n|\r\n)){0,8}b?", offset in -10..10i64, limit in 1..5u64) {
        let all: Vec<_> = text.lines().collect();
        let start = if offset < 0 { all.len().saturating_sub(-offset as usize) } else { (offset as usize).saturating_sub(1) };
        let window = Source::Held(text.clone()).window(offset, limit, &|| false).unwrap();
        prop_assert_eq!((window.first, window.total), (start as u64 + 1, Some(all.len() as u64)));
        prop_assert_eq!(window.lines, all.into_iter().skip(start).take(limit as usize).collect::<Vec<_>>());
    }
}
