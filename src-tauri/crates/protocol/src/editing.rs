//! What the editor, the explorer and the search view need beside a file's text.

use crate::Range;

parameters! {
    pub struct CopyEntry {
        pub workspace: String,
        /// A file, a link or a folder.
        pub from: String,
        /// The copy's own path, where nothing is yet.
        pub to: String,
        /// For `calls.cancel` and `progress` notices.
        pub ticket: Option<String>,
    }

    pub struct Trash {
        pub workspace: String,
        /// Files and folders.
        pub paths: Vec<String>,
        /// For `calls.cancel` and `progress` notices. What has gone to the trash by then stays there.
        pub ticket: Option<String>,
    }

    pub struct ReadOutside {
        /// An absolute path, such as that of a definition in a library.
        pub path: String,
    }

    /// A newer search in the same workspace ends an older one, which fails with `cancelled`.
    pub struct SearchFiles {
        pub workspace: String,
        /// It matches within a line. Empty finds nothing.
        pub query: String,
        #[serde(default)]
        #[ts(as = "Option<_>")]
        pub regex: bool,
        #[serde(default)]
        #[ts(as = "Option<_>")]
        pub match_case: bool,
        #[serde(default)]
        #[ts(as = "Option<_>")]
        pub whole_word: bool,
        /// Globs or folders, with commas between them.
        pub include: Option<String>,
        pub exclude: Option<String>,
        /// Nothing is written. With `regex`, `$1`, `${name}`, `$&`, `\n` and `\t` are filled in.
        pub replacement: Option<String>,
    }

    /// All files or none, as the user's own change. For files that have no unsaved text.
    pub struct ApplyEdits {
        pub workspace: String,
        pub files: Vec<FileEdits>,
        /// For `calls.cancel` and `progress` notices.
        pub ticket: Option<String>,
    }

    pub struct ReadBlame {
        pub workspace: String,
        pub path: String,
        /// The editor's text. The default is the file's.
        pub text: Option<String>,
    }

    /// What is left out stays as it is.
    pub struct SaveEditorSettings {
        /// Empty for the bundled one.
        pub font_family: Option<String>,
        /// 8 to 40.
        pub font_size: Option<u32>,
        /// Of the whole window, in percent from 50 to 300.
        pub zoom: Option<u32>,
        pub word_wrap: Option<bool>,
        pub minimap: Option<bool>,
        pub vim: Option<bool>,
        pub auto_save: Option<AutoSave>,
        pub format_on_save: Option<bool>,
        /// Who last changed the cursor's line is shown at its end.
        pub inline_blame: Option<bool>,
    }
}

words! {
    #[derive(Default)]
    pub enum AutoSave {
        #[default]
        Off,
        AfterDelay,
        OnFocusChange,
    }

    pub enum GitState {
        Modified,
        Added,
        Untracked,
        Deleted,
        Renamed,
        Conflicted,
    }
}

records! {
    pub struct EditorSettings {
        pub font_family: String,
        pub font_size: u32,
        pub zoom: u32,
        pub word_wrap: bool,
        pub minimap: bool,
        pub vim: bool,
        pub auto_save: AutoSave,
        pub format_on_save: bool,
        pub inline_blame: bool,
    }

    /// What `.editorconfig` files say of a file. Null where they say nothing.
    #[derive(Default)]
    pub struct EditorConfig {
        pub indent_with_tabs: Option<bool>,
        pub indent_size: Option<u32>,
        pub tab_width: Option<u32>,
        pub trim_trailing_whitespace: Option<bool>,
        pub insert_final_newline: Option<bool>,
        pub max_line_length: Option<u32>,
    }

    /// A `TextEdit` of the Language Server Protocol.
    pub struct TextEdit {
        pub range: Range,
        #[serde(rename = "newText")]
        pub new_text: String,
    }

    #[ts(optional_fields)]
    pub struct FileEdits {
        pub path: String,
        /// If the file is another version by now, the call fails with `changed_on_disk`.
        pub version: Option<String>,
        /// Each against the original, and none overlapping another.
        pub edits: Vec<TextEdit>,
    }

    pub struct TextMatch {
        pub range: Range,
        /// The line around it, cut where it is long.
        pub before: String,
        pub text: String,
        pub after: String,
        pub replacement: Option<String>,
    }

    pub struct FileMatches {
        pub path: String,
        pub version: String,
        /// The matches are in its unsaved text.
        pub unsaved: bool,
        pub matches: Vec<TextMatch>,
    }

    pub struct SearchResults {
        /// By path.
        pub files: Vec<FileMatches>,
        /// It stopped at 10,000 matches.
        pub cut: bool,
    }

    pub struct GitFile {
        /// An untracked folder is listed once, with a slash at its end.
        pub path: String,
        pub state: GitState,
    }

    pub struct GitBase {
        /// The file in git's index, with `\n` between lines. Null if it is not there, or not text.
        pub text: Option<String>,
    }

    pub struct BlameCommit {
        pub id: String,
        pub author: String,
        /// Milliseconds since 1970.
        pub time: u64,
        pub summary: String,
    }

    pub struct Blame {
        pub commits: Vec<BlameCommit>,
        /// For each line, the index of its commit. Null for one that is not committed.
        pub lines: Vec<Option<u32>>,
        pub writers: Vec<crate::LineWriter>,
        /// For each line, the index of the agent's call that wrote it. Null for a person's.
        pub written_by: Vec<Option<u32>>,
        /// Traces that could not be read.
        pub problems: Vec<crate::Error>,
    }
}
