use std::path::PathBuf;

/// One program that a command runs, or one thing that its shell does.
#[derive(Debug, Default)]
pub struct Part {
    /// As it is written.
    pub text: String,
    /// The program and its arguments, without any wrapper. None for a word that is known only when it runs.
    pub words: Vec<Option<String>>,
    /// The same with each of its wrappers, and for git without git's own options.
    pub other_spellings: Vec<Vec<Option<String>>>,
    /// How many of the words name what it does: two for `git push origin`. None if it takes all.
    pub naming_words: Option<usize>,
    /// An option makes it worse than its first words say, as `--force` does for a push.
    pub is_graver: bool,
    pub read_only: bool,
    /// Such as "it pushes to a remote".
    pub objection: Option<String>,
    /// What it would delete, as absolute paths.
    pub deletes: Vec<PathBuf>,
}

impl Part {
    pub(super) fn objected(text: &str, reason: &str) -> Self {
        Self { text: text.to_owned(), objection: Some(reason.to_owned()), ..Self::default() }
    }
}
