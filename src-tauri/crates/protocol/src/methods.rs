//! The one method table. The window, the WebSocket and the command line all go through it, and
//! the model cannot reach it.

use crate::*;

/// Calls `$consumer!` with every row: `"name" => domain::handler(Parameters) -> Result;`.
#[macro_export]
macro_rules! method_table {
    ($consumer:ident) => {
        $consumer! {
            /// The version, the platform and the folder to open first.
            "app.info" => system::info(Nothing) -> AppInfo;
            /// What is installed and set up, and what is missing.
            "app.doctor" => system::doctor(InWorkspace) -> Vec<Check>;
            /// Makes the tour's sample project in a scratch folder. Rounds there are scripted.
            "app.tour" => system::tour(Nothing) -> Tour;

            /// Checks the folder, watches it, and starts the first copy for Undo.
            "workspace.open" => workspaces::open(InWorkspace) -> WorkspaceInfo;
            /// Stops watching the folder. Its rounds go on.
            "workspace.close" => workspaces::close(InWorkspace) -> Done;
            /// The workspace's present branch and coverage.
            "workspace.info" => workspaces::info(InWorkspace) -> WorkspaceInfo;
            /// The workspaces opened before, newest first.
            "workspace.recent" => workspaces::recent(Nothing) -> Vec<RecentWorkspace>;
            /// Removes a workspace from the recent ones. Its sessions stay.
            "workspace.forget" => workspaces::forget(InWorkspace) -> Done;
            /// Completes a folder's path, for choosing one without a system dialog.
            "workspace.browse" => workspaces::browse(BrowseFolders) -> FolderChoices;
            /// What the window stored for this workspace, by key.
            "workspace.state" => workspaces::state(InWorkspace) -> WindowState;
            /// Stores one value of the window, such as its layout, tabs or a draft.
            "workspace.save_state" => workspaces::save_state(SaveState) -> Done;

            /// A folder's entries, folders first.
            "files.list" => files::list(AtPath) -> Vec<FolderEntry>;
            /// A file's text and version, with its unsaved text.
            "files.read" => files::read(AtPath) -> FileContent;
            /// Writes a file as the user's own change, and drops its unsaved text.
            "files.save" => files::save(SaveFile) -> Saved;
            /// Stores unsaved text, so that it survives a crash and Undo merges into it.
            "files.put_buffer" => files::put_buffer(PutBuffer) -> Done;
            /// Files whose paths fit a query, best first.
            "files.find" => files::find(FindFiles) -> Vec<FileMatch>;

            /// A workspace's sessions, newest first.
            "sessions.list" => sessions::list(InWorkspace) -> Vec<Session>;
            /// A session and its events.
            "sessions.events" => sessions::events(ReadEvents) -> SessionEvents;
            /// Rewinds the conversation to a prompt, and reverts or keeps the files changed since.
            "sessions.restore_checkpoint" => sessions::restore_checkpoint(RestoreCheckpoint) -> CheckpointResult;

            /// Starts a round and returns at once. Its events follow as notices.
            "rounds.start" => rounds::start(StartRound) -> RoundStarted;
            /// Stops the session's running round, in whichever process it runs.
            "rounds.stop" => rounds::stop(InSession) -> Done;
            /// Answers an `approval_asked` event.
            "rounds.answer" => rounds::answer(AnswerApproval) -> Done;

            /// The files that a round or a session changed.
            "review.changes" => review::changes(ListChanges) -> Changes;
            /// Both versions of one changed file, and its hunks.
            "review.diff" => review::diff(ReadDiff) -> FileDiff;
            /// The changes as a patch that `git apply` takes.
            "review.patch" => review::patch(ListChanges) -> Patch;
            /// Marks changes as reviewed. No file changes.
            "review.keep" => review::keep(Keep) -> Kept;
            /// Takes changes back, merging with what was edited since.
            "review.undo" => review::undo(Undo) -> UndoReport;
            /// Reverses an undo by the same merge.
            "review.redo" => review::redo(Redo) -> UndoReport;

            /// The size of the workspace's history on disk.
            "history.size" => history::size(InWorkspace) -> HistorySize;
            /// Drops old reviewed rounds and unused snapshots, never a pending change or a redo.
            "history.prune" => history::prune(Prune) -> Pruned;
            /// Chooses whether what commands change is covered in a huge folder.
            "history.set_coverage" => history::set_coverage(SetCoverage) -> Done;

            /// The settings in force. A key is never returned.
            "settings.get" => settings::get(Nothing) -> Settings;
            /// Changes settings, keeping the comments of `config.toml`.
            "settings.save" => settings::save(SaveSettings) -> Settings;
            /// Asks a server for its models, which also tests the address and the key.
            "settings.models" => settings::models(ListModels) -> Models;
        }
    };
}

pub type WindowState = std::collections::BTreeMap<String, StoredValue>;

records! {
    pub struct StoredValue(#[ts(type = "unknown")] pub serde_json::Value);
}

/// A row of the table, for listing it.
pub struct Method {
    pub name: &'static str,
    pub description: &'static str,
    pub parameters: &'static [&'static str],
}

macro_rules! describe {
    ($(#[doc = $doc:literal] $name:literal => $domain:ident::$handler:ident($parameters:ty) -> $result:ty;)*) => {
        pub const METHODS: &[Method] = &[$(Method {
            name: $name,
            description: $doc.trim_ascii(),
            parameters: <$parameters as Parameters>::FIELDS,
        }),*];
    };
}

method_table!(describe);
