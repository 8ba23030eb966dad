use belay_history::text::*;

use crate::random::seeds;

fn merged(base: &str, target: &str, current: &str) -> Option<String> {
    let [base, target, current] = [base, target, current].map(|text| split_lines(text.as_bytes()));
    let merged = merge(&base, &target, &current);
    merged.conflicts.is_empty().then(|| String::from_utf8(merged.bytes).unwrap())
}

#[test]
fn merges_by_example() {
    let cases = [
        ("a\nB\nc\n", "a\nb\nc\n", "A\nB\nC\n", Some("A\nb\nC\n")),
        ("a\nB\nc\n", "a\nb\nc\n", "a\nx\nB\ny\nc\n", Some("a\nx\nb\ny\nc\n")),
        ("a\nB\nc\n", "a\nc\n", "B\n", Some("")),
        ("a\nc\n", "a\nb\nc\n", "A\nc\n", Some("A\nb\nc\n")),
        ("a\nB", "a\nb", "a\nB\nmine\n", Some("a\nb\nmine\n")),
        ("a\nB\n", "a\nb", "a\nB\nmine\n", Some("a\nb\nmine\n")),
        ("a\nB\n", "a\nb\n", "x\nB", Some("x\nb")),
        ("a\r\nB\r\n", "a\r\nb\r\nb2\r\n", "a\nB\nc\n", Some("a\nb\nb2\nc\n")),
        ("a\nB\nc\n", "a\nb\nc\n", "a\nb\nmine\n", Some("a\nb\nmine\n")),
        ("a\nB\nc\n", "a\nb\nc\n", "a\nmine\nc\n", None),
        ("a\nfn\n", "a\n@guard\nfn\n", "a\n@guard\nmine\nfn\n", None),
        ("a\nB\nC\n", "a\n", "a\nB\nmine\nC\n", None),
        ("a\nc\n", "a\nb\nc\n", "a\nmine\nc\n", None),
    ];
    for (base, target, current, wanted) in cases {
        assert_eq!(merged(base, target, current).as_deref(), wanted, "{base:?} to {target:?} in {current:?}");
    }
}

#[test]
fn edits_to_different_lines_always_merge_to_both() {
    for seed in seeds(500) {
        let mut dice = fastrand::Rng::with_seed(seed);
        let [mut base, mut target, mut current, mut wanted] = [const { String::new() }; 4];
        for number in 0..dice.usize(1..12) {
            let line = format!("line {number}\n");
            let replacement: String = (0..dice.usize(..3)).map(|part| format!("new {number}.{part}\n")).collect();
            let author = dice.u32(..3);
            base += &line;
            target += if author == 1 { &replacement } else { &line };
            current += if author == 2 { &replacement } else { &line };
            wanted += if author > 0 { &replacement } else { &line };
        }
        assert_eq!(merged(&base, &target, &current), Some(wanted), "seed {seed}");
    }
}

fn check_diff(old: &[u8], new: &[u8]) -> Diff {
    let (old_lines, new_lines) = (split_lines(old), split_lines(new));
    let diff = diff_lines(&old_lines, &new_lines);
    assert!(apply_spans(&old_lines, &new_lines, &diff.spans) == new);
    assert!(diff.spans.windows(2).all(|pair| pair[0].old.end < pair[1].old.start));
    diff
}

fn noise(dice: &mut fastrand::Rng, parts: &[&str], count: usize) -> String {
    (0..count).map(|_| parts[dice.usize(..parts.len())]).collect()
}

#[test]
fn a_diff_turns_the_old_text_into_the_new() {
    for seed in seeds(500) {
        let mut dice = fastrand::Rng::with_seed(seed);
        let [old, new] = [seed % 40, seed % 23]
            .map(|count| noise(&mut dice, &["a\n", "b\n", "}\n", "\n", "c", "\r\n"], count as usize));
        check_diff(old.as_bytes(), new.as_bytes());
    }
}

#[test]
fn a_pathological_diff_is_coarse_and_still_correct() {
    let mut dice = fastrand::Rng::with_seed(1);
    let [old, new] = [(); 2].map(|()| noise(&mut dice, &["0\n", "1\n", "2\n"], 1_000_000));
    assert!(check_diff(old.as_bytes(), new.as_bytes()).coarse);
}

#[test]
fn decoding_loses_no_byte() {
    for seed in seeds(500) {
        let mut dice = fastrand::Rng::with_seed(seed);
        let marks: [&[u8]; 4] = [b"", b"\xef\xbb\xbf", b"\xff\xfe", b"\xfe\xff"];
        let bytes = [marks[seed as usize % 4].to_vec(), (0..dice.usize(..24)).map(|_| dice.u8(1..)).collect()].concat();
        let decoded = decode(&bytes).unwrap();
        assert_eq!(decoded.encoding.encode(&decoded.text).unwrap(), bytes, "seed {seed}");
    }
    assert_eq!(decode(b"gr\xfc\xdfe aus K\xf6ln").unwrap().encoding.encode("日本"), Err('日'));
}

#[test]
fn an_editors_text_gets_the_files_endings_back() {
    for seed in seeds(500) {
        let mut dice = fastrand::Rng::with_seed(seed);
        let [original, other] = [(); 2].map(|()| noise(&mut dice, &["a", "b", "\n", "\r\n", "\r"], 14));
        assert_eq!(with_endings_of(&original, &with_line_feeds(&original)), original, "seed {seed}");
        let edited = with_line_feeds(&other);
        assert_eq!(with_line_feeds(&with_endings_of(&original, &edited)), edited, "seed {seed}");
    }
    assert_eq!(with_endings_of("a\r\nb\nc\r\n", "a\nnew\nb\nC\n"), "a\r\nnew\r\nb\nC\r\n");
}
