//! Finding a file by a few letters of its path.

use std::cmp::Reverse;

use belay_protocol::FileMatch;
use nucleo_matcher::pattern::{AtomKind, CaseMatching, Normalization, Pattern};
use nucleo_matcher::{Config, Matcher, Utf32Str};
use rayon::prelude::*;

/// The best alignment costs several times a greedy one. Of more paths than this, the greedy one picks which get it.
const MOST_ALIGNED: usize = 4096;

fn name_of(path: &str) -> usize {
    memchr::memrchr(b'/', path.as_bytes()).map_or(0, |slash| slash + 1)
}

fn best_of<'a>(
    paths: &[&'a String],
    limit: usize,
    score: impl Fn(Utf32Str<'_>, &mut Matcher) -> Option<u32> + Sync,
) -> Vec<&'a String> {
    let mut scored: Vec<_> = (paths.par_chunks(4096))
        .flat_map_iter(|chunk| {
            let (mut matcher, mut buffer, score) = (Matcher::new(Config::DEFAULT.match_paths()), Vec::new(), &score);
            chunk.iter().filter_map(move |path| {
                let mut score = |text: &str| score(Utf32Str::new(text, &mut buffer), &mut matcher);
                Some((Reverse(score(path)? + score(&path[name_of(path)..]).unwrap_or(0)), path.len(), *path))
            })
        })
        .collect();
    if scored.len() > limit {
        scored.select_nth_unstable(limit);
        scored.truncate(limit);
    }
    scored.sort_unstable();
    scored.into_iter().map(|(_, _, path)| path).collect()
}

/// Best first. A match within the file's own name beats one that is spread over its folders.
pub fn fuzzy_matches(paths: &[String], query: &str, limit: usize) -> Vec<FileMatch> {
    let pattern = Pattern::new(query, CaseMatching::Ignore, Normalization::Smart, AtomKind::Fuzzy);
    let mut found: Vec<_> = paths.iter().collect();
    // The greedy matcher takes the accents off a path, so it would miss a query that has one.
    if found.len() > MOST_ALIGNED && query.is_ascii() {
        found = best_of(&found, MOST_ALIGNED.max(limit), |text, matcher| {
            pattern.atoms.iter().map(|atom| matcher.fuzzy_match_greedy(text, atom.needle_text()).map(u32::from)).sum()
        });
    }
    let found = best_of(&found, limit, |text, matcher| pattern.score(text, matcher));
    let mut matcher = Matcher::new(Config::DEFAULT.match_paths());
    let describe = |path: &String| {
        let characters: Vec<char> = path.chars().collect();
        let name_start = path[..name_of(path)].chars().count();
        let mut positions = Vec::new();
        if pattern.indices(Utf32Str::Unicode(&characters[name_start..]), &mut matcher, &mut positions).is_some() {
            positions.iter_mut().for_each(|position| *position += name_start as u32);
        } else {
            positions.clear();
            pattern.indices(Utf32Str::Unicode(&characters), &mut matcher, &mut positions);
        }
        positions.sort_unstable();
        positions.dedup();
        FileMatch { path: path.clone(), positions }
    };
    found.into_iter().map(describe).collect()
}
