//! A command's output for a model: routine lines become counts, and errors and the end stay.

use std::io::{self, Read};
use std::sync::LazyLock;

use regex::bytes::{Regex, RegexBuilder};

use crate::output::{clean_output, cut_middle};

/// This much of the start and as much of the end are read line by line. Between them only errors
/// are looked for.
const EDGE_BYTES: u64 = 256 << 10;
const MOST_ERRORS_BETWEEN: usize = 200;
/// Fewer lines of a kind than this are left as they are.
const WORTH_COUNTING: usize = 5;
const LINES_AFTER_ERROR: usize = 8;
const GAP: &str = "[…]";

fn pattern(text: &str) -> Regex {
    RegexBuilder::new(text).unicode(false).build().expect("the patterns here are valid")
}

/// What each kind of routine line is called, and what it looks like. One with no name is not counted.
static ROUTINE: LazyLock<[(&str, Regex); 5]> = LazyLock::new(|| {
    let passing = [
        r"^test .* \.\.\. ok$",
        r"^\s+PASS \[",
        r"^\S+::.* PASSED\b",
        r"^\S+ \(.*\) \.\.\. ok$",
        r"^\s*--- PASS: ",
        r"^\s*(?u:✓|✔|√) ",
        r"^\s*ok \d+ - ",
    ];
    let building = [
        r"^\s+(Compiling|Checking|Downloading|Downloaded|Fresh|Adding) \S+ v\d",
        r"^go: downloading ",
        r"^npm (http|warn deprecated) ",
        r"^\s*(Collecting|Downloading|Using cached|Requirement already satisfied:) \S",
    ];
    [
        ("passing tests", pattern(&passing.join("|"))),
        ("lines of passing tests", pattern(r"^(\S+\.py )?\.+\s+\[ *\d+%\]$")),
        ("lines of fetching and compiling", pattern(&building.join("|"))),
        ("lines of created and deleted files", pattern(r"^ (create|delete) mode \d{6} ")),
        ("", pattern(r"^=== (RUN|PAUSE|CONT) |^\s*# Subtest: |^\s+(---|\.\.\.|duration_ms: [\d.]+|type: 'test')$")),
    ]
});

static ERROR: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"error[:\[ ]|Error\b|ERROR|ERR!|fatal:|FATAL|panic(ked at|:)|FAIL|failed|Traceback|Exception\b|not ok \d|CONFLICT|(?u:✗|✖|×) ",
    )
});

pub struct Compressed {
    pub text: String,
    /// More is missing than escape codes and frames that were drawn over.
    pub cut: bool,
}

/// `output` holds `length` bytes. The text has at most `limit`.
pub fn compress(mut output: impl Read, length: u64, limit: usize) -> io::Result<Compressed> {
    let mut bytes = Vec::new();
    let between = length.saturating_sub(2 * EDGE_BYTES);
    if between > 0 {
        output.by_ref().take(EDGE_BYTES).read_to_end(&mut bytes)?;
        bytes.extend(format!("\n{GAP}\n").bytes());
        add_errors(output.by_ref().take(between), &mut bytes)?;
    }
    output.read_to_end(&mut bytes)?;
    let clean = clean_output(&String::from_utf8_lossy(&bytes));
    let whole: Vec<&str> = clean.trim_end().lines().collect();
    let (lines, counted) = count_routine(&whole);
    let text = lines.join("\n");
    Ok(match text.len() <= limit {
        true => Compressed { text, cut: counted || between > 0 },
        false => Compressed { text: choose(&lines, limit), cut: true },
    })
}

fn add_errors(mut output: impl Read, kept: &mut Vec<u8>) -> io::Result<()> {
    let (mut block, mut found) = (Vec::new(), 0);
    while output.by_ref().take(1 << 20).read_to_end(&mut block)? > 0 {
        let whole = memchr::memrchr(b'\n', &block).map_or(block.len(), |end| end + 1);
        let mut position = 0;
        while found < MOST_ERRORS_BETWEEN
            && let Some(error) = ERROR.find_at(&block[..whole], position)
        {
            let line = memchr::memrchr(b'\n', &block[..error.start()]).map_or(0, |end| end + 1);
            let after = memchr::memchr_iter(b'\n', &block[error.start()..whole]).nth(LINES_AFTER_ERROR);
            position = after.map_or(whole, |end| error.start() + end + 1);
            let shown = &block[line.max(error.start().saturating_sub(400))..position.min(error.start() + 1600)];
            kept.extend([shown.trim_ascii_end(), b"\n", GAP.as_bytes(), b"\n"].concat());
            found += 1;
        }
        block.drain(..whole);
    }
    Ok(())
}

/// Each kind's count stands where its first line stood. Says whether any line was replaced.
fn count_routine(lines: &[&str]) -> (Vec<String>, bool) {
    if lines.len() < WORTH_COUNTING {
        return (lines.iter().map(|line| (*line).to_owned()).collect(), false);
    }
    let kind_of = |line: &&str| ROUTINE.iter().position(|(_, pattern)| pattern.is_match(line.as_bytes()));
    // A list with check marks is a test run only if it is summed up as one.
    let is_summed_up = lines.iter().any(|line| ["passed", "passing", "pass "].iter().any(|word| line.contains(word)));
    let kinds: Vec<_> = lines
        .iter()
        .map(|line| kind_of(line).filter(|_| is_summed_up || !line.trim_start().starts_with(['✓', '✔', '√'])))
        .collect();
    let mut counts = [0; 5];
    kinds.iter().flatten().for_each(|kind| counts[*kind] += 1);
    // What only frames a test goes with the passing tests, or stays with them.
    counts[4] = counts[0];
    let (mut kept, mut named, mut counted) = (Vec::new(), [false; 5], false);
    let pairs: Vec<_> = lines.iter().zip(kinds).collect();
    for run in pairs.chunk_by(|one, next| one.0 == next.0) {
        match run[0] {
            (_, Some(kind)) if counts[kind] >= WORTH_COUNTING => {
                let name = ROUTINE[kind].0;
                if !std::mem::replace(&mut named[kind], true) && !name.is_empty() {
                    kept.push(format!("[{} {name}]", counts[kind]));
                }
                counted = true;
            }
            (line, _) if run.len() >= 2 * WORTH_COUNTING => {
                kept.extend([(*line).to_owned(), format!("[the same line {} more times]", run.len() - 1)]);
                counted = true;
            }
            (line, _) => kept.extend(run.iter().map(|_| (*line).to_owned())),
        }
    }
    (kept, counted)
}

/// The end first, then the start, then the errors between them, then more of the end.
fn choose(lines: &[String], limit: usize) -> String {
    let mut chosen: Vec<Option<String>> = vec![None; lines.len()];
    let mut spent = 0;
    let mut take = |indexes: &mut dyn Iterator<Item = usize>, until: usize| {
        for index in indexes {
            if chosen[index].is_none() {
                let line = cut_middle(&lines[index], limit / 4);
                let is_apart =
                    [index.wrapping_sub(1), index + 1].iter().all(|next| !matches!(chosen.get(*next), Some(Some(_))));
                let cost = line.len() + 1 + if is_apart { GAP.len() + 1 } else { 0 };
                if spent + cost + GAP.len() > until {
                    return;
                }
                (spent, chosen[index]) = (spent + cost, Some(line));
            }
        }
    };
    let errors = (0..lines.len()).filter(|index| ERROR.is_match(lines[*index].as_bytes()));
    take(&mut (0..lines.len()).rev(), limit * 3 / 10);
    take(&mut (0..lines.len()), limit * 9 / 20);
    take(&mut errors.clone(), limit * 13 / 20);
    take(
        &mut errors.flat_map(|index| index.saturating_sub(1)..lines.len().min(index + 1 + LINES_AFTER_ERROR)),
        limit * 9 / 10,
    );
    take(&mut (0..lines.len()).rev(), limit);
    let mut shown: Vec<&str> = chosen.iter().map(|line| line.as_deref().unwrap_or(GAP)).collect();
    shown.dedup_by(|one, other| *one == GAP && *other == GAP);
    shown.join("\n")
}
