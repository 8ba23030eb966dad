//! The paths that a part would delete.

use std::path::{Component, Path, PathBuf};

use globset::Glob;

use super::word::{Word, operands, program_name};
use crate::environment::variable;

const MOST_ENTRIES: usize = 200_000;

/// None if they are known only when it runs.
pub fn deleted_by(words: &[Word], folder: Option<&Path>) -> Option<Vec<PathBuf>> {
    let arguments = &words[1..];
    match program_name(&words[0]) {
        "rm" | "unlink" | "shred" | "rimraf" => expand_all(operands(arguments), folder),
        "find" if removes_what_it_finds(arguments) || arguments.iter().any(|word| word.as_str() == "-delete") => {
            let roots =
                arguments.iter().take_while(|word| !word.is_option() && !["(", "!"].contains(&word.as_str())).count();
            let here = [Word::plain(Some(".".to_owned()))];
            let places = expand_all(if roots == 0 { &here } else { &arguments[..roots] }.iter().collect(), folder)?;
            let tests: Vec<_> =
                arguments[roots..].iter().map(Word::as_str).take_while(|word| *word != "-delete").collect();
            let name = tests.windows(2).find(|pair| pair[0] == "-name").and_then(|pair| Glob::new(pair[1]).ok());
            match name.filter(|_| !tests.iter().any(|word| ["-o", "-or", "-not", "!", ","].contains(word))) {
                Some(name) => find_named(places, &name),
                None => Some(places),
            }
        }
        _ => Some(Vec::new()),
    }
}

/// The arguments of a `find` whose only command is `rm` on each finding.
pub fn removes_what_it_finds(arguments: &[Word]) -> bool {
    let start =
        arguments.iter().position(|word| word.as_str().starts_with("-exec") || word.as_str().starts_with("-ok"));
    match &arguments[start.unwrap_or(arguments.len())..] {
        [_, program, options @ .., found, _] => {
            program.as_str() == "rm" && found.as_str() == "{}" && options.iter().all(Word::is_option)
        }
        _ => false,
    }
}

/// The absolute path that a word names, with any wildcards as they are.
pub fn locate(word: &Word, folder: Option<&Path>) -> Option<PathBuf> {
    let text = word.text.as_deref()?;
    match text.strip_prefix('~') {
        Some(rest) if rest.is_empty() || rest.starts_with('/') => {
            Some(Path::new(variable("HOME")?).join(rest.trim_start_matches('/')))
        }
        Some(_) => None,
        None if Path::new(text).is_absolute() => Some(text.into()),
        None => Some(folder?.join(text)),
    }
}

fn expand_all(words: Vec<&Word>, folder: Option<&Path>) -> Option<Vec<PathBuf>> {
    let mut paths = Vec::new();
    for word in words {
        let path = locate(word, folder)?;
        paths.extend(if word.is_pattern { expand(&path)? } else { vec![path] });
    }
    Some(paths)
}

fn expand(pattern: &Path) -> Option<Vec<PathBuf>> {
    let mut found = vec![PathBuf::new()];
    for component in pattern.components() {
        let text = component.as_os_str().to_string_lossy();
        if !matches!(component, Component::Normal(_)) || !text.contains(['*', '?', '[']) {
            found.iter_mut().for_each(|path| path.push(component));
            continue;
        }
        let glob = Glob::new(&text).ok()?.compile_matcher();
        let fits =
            |name: &str| name == text || (glob.is_match(name) && (text.starts_with('.') || !name.starts_with('.')));
        let entries = found.iter().flat_map(std::fs::read_dir).flatten().flatten();
        found = entries
            .filter(|entry| fits(&entry.file_name().to_string_lossy()))
            .map(|entry| entry.path())
            .take(MOST_ENTRIES)
            .collect();
    }
    (found.len() < MOST_ENTRIES).then_some(found)
}

fn find_named(mut waiting: Vec<PathBuf>, name: &Glob) -> Option<Vec<PathBuf>> {
    let (name, mut found) = (name.compile_matcher(), Vec::new());
    for _ in 0..MOST_ENTRIES {
        let Some(path) = waiting.pop() else { return Some(found) };
        if path.file_name().is_some_and(|own| name.is_match(own)) {
            found.push(path);
        } else if !path.is_symlink() {
            waiting.extend(std::fs::read_dir(&path).into_iter().flatten().flatten().map(|entry| entry.path()));
        }
    }
    None
}
