//! Files as the explorer and the editor see them. A path is relative to the workspace and uses `/`.

parameters! {
    pub struct AtPath {
        pub workspace: String,
        /// Empty for the workspace itself.
        pub path: String,
    }

    pub struct SaveFile {
        pub workspace: String,
        pub path: String,
        /// With `\n` between lines. The file keeps its own endings and encoding.
        pub text: String,
        /// The version that the text was based on. If the file is another by now, the save fails
        /// with `changed_on_disk`. Leave it out to overwrite.
        pub version: Option<String>,
    }

    pub struct PutBuffer {
        pub workspace: String,
        pub path: String,
        /// Leave it out to discard the unsaved text.
        pub text: Option<String>,
        /// The version of the file that the text was based on.
        pub version: Option<String>,
    }

    pub struct Operate {
        pub workspace: String,
        /// `show_file`, `create_file`, `modify_file`, `move_file`, `delete_file`, `create_directory`,
        /// `move_directory` or `delete_directory`.
        pub operation: String,
        /// As the tool of that name takes them.
        #[ts(type = "unknown")]
        pub arguments: serde_json::Value,
        /// For `calls.cancel` and `progress` notices.
        pub ticket: Option<String>,
    }

    pub struct FindFiles {
        pub workspace: String,
        /// Matched loosely against paths. Empty matches all.
        pub query: String,
        pub limit: Option<u32>,
    }
}

records! {
    pub struct FolderEntry {
        pub name: String,
        pub path: String,
        /// True also for a link to a folder.
        pub folder: bool,
        /// Matched by the ignore rules.
        pub ignored: bool,
    }

    #[serde(tag = "kind", rename_all = "snake_case")]
    pub enum FileContent {
        Text {
            /// With `\n` between lines, and no byte-order mark.
            text: String,
            version: String,
            encoding: String,
            line_ending: LineEnding,
            /// What `files.put_buffer` stored, with any Undo or Redo since merged into it.
            unsaved: Option<UnsavedText>,
            editorconfig: crate::EditorConfig,
            /// Why it cannot be edited here: it is huge, or lies outside the workspace.
            read_only: Option<String>,
        },
        /// PNG, JPEG, GIF, WebP, BMP or ICO, as a `data:` URL. SVG is text.
        Image { url: String, bytes: u64, version: String },
        /// A SQLite file, by its header. `db.open_file` opens it.
        Database { bytes: u64 },
        /// A binary, special or huge file.
        Unreadable { reason: String },
    }

    pub struct UnsavedText {
        pub text: String,
        /// The version of the file that it was based on.
        pub version: String,
        /// That version's text, from `files.read`, once the file is another.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        #[ts(optional)]
        pub base: Option<String>,
    }

    pub struct Saved {
        pub version: String,
    }

    pub struct FileMatch {
        pub path: String,
        /// The indexes of the matched characters, in code points.
        pub positions: Vec<u32>,
    }
}

words! {
    pub enum LineEnding {
        Lf,
        Crlf,
        Mixed,
    }
}
