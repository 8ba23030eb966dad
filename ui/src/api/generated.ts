// Generated from the method table in the protocol crate. Renew it with `npm run generate`.

export type Methods = {
  /** The version, the platform and the folder to open first. */
  "app.info": { parameters: Nothing; result: AppInfo };
  /** What is installed and set up, and what is missing. */
  "app.doctor": { parameters: InWorkspace; result: Array<Check> };
  /** Makes the tour's sample project in a scratch folder. Rounds there are scripted. */
  "app.tour": { parameters: Nothing; result: Tour };
  /** Checks the folder, watches it, and starts the first copy for Undo. */
  "workspace.open": { parameters: InWorkspace; result: WorkspaceInfo };
  /** Stops watching the folder. Its rounds go on. */
  "workspace.close": { parameters: InWorkspace; result: Done };
  /** The workspace's present branch and coverage. */
  "workspace.info": { parameters: InWorkspace; result: WorkspaceInfo };
  /** The workspaces opened before, newest first. */
  "workspace.recent": { parameters: Nothing; result: Array<RecentWorkspace> };
  /** Removes a workspace from the recent ones. Its sessions stay. */
  "workspace.forget": { parameters: InWorkspace; result: Done };
  /** Completes a folder's path, for choosing one without a system dialog. */
  "workspace.browse": { parameters: BrowseFolders; result: FolderChoices };
  /** What the window stored for this workspace, by key. */
  "workspace.state": { parameters: InWorkspace; result: { [key in string]: StoredValue } };
  /** Stores one value of the window, such as its layout, tabs or a draft. */
  "workspace.save_state": { parameters: SaveState; result: Done };
  /** A folder's entries, folders first. */
  "files.list": { parameters: AtPath; result: Array<FolderEntry> };
  /** A file's text and version, with its unsaved text. */
  "files.read": { parameters: AtPath; result: FileContent };
  /** Writes a file as the user's own change, and drops its unsaved text. */
  "files.save": { parameters: SaveFile; result: Saved };
  /** Stores unsaved text, so that it survives a crash and Undo merges into it. */
  "files.put_buffer": { parameters: PutBuffer; result: Done };
  /** Files whose paths fit a query, best first. */
  "files.find": { parameters: FindFiles; result: Array<FileMatch> };
  /** A workspace's sessions, newest first. */
  "sessions.list": { parameters: InWorkspace; result: Array<Session> };
  /** A session and its events. */
  "sessions.events": { parameters: ReadEvents; result: SessionEvents };
  /** Rewinds the conversation to a prompt, and reverts or keeps the files changed since. */
  "sessions.restore_checkpoint": { parameters: RestoreCheckpoint; result: CheckpointResult };
  /** Starts a round and returns at once. Its events follow as notices. */
  "rounds.start": { parameters: StartRound; result: RoundStarted };
  /** Stops the session's running round, in whichever process it runs. */
  "rounds.stop": { parameters: InSession; result: Done };
  /** Answers an `approval_asked` event. */
  "rounds.answer": { parameters: AnswerApproval; result: Done };
  /** The files that a round or a session changed. */
  "review.changes": { parameters: ListChanges; result: Changes };
  /** Both versions of one changed file, and its hunks. */
  "review.diff": { parameters: ReadDiff; result: FileDiff };
  /** The changes as a patch that `git apply` takes. */
  "review.patch": { parameters: ListChanges; result: Patch };
  /** Marks changes as reviewed. No file changes. */
  "review.keep": { parameters: Keep; result: Kept };
  /** Takes changes back, merging with what was edited since. */
  "review.undo": { parameters: Undo; result: UndoReport };
  /** Reverses an undo by the same merge. */
  "review.redo": { parameters: Redo; result: UndoReport };
  /** The size of the workspace's history on disk. */
  "history.size": { parameters: InWorkspace; result: HistorySize };
  /** Drops old reviewed rounds and unused snapshots, never a pending change or a redo. */
  "history.prune": { parameters: Prune; result: Pruned };
  /** Chooses whether what commands change is covered in a huge folder. */
  "history.set_coverage": { parameters: SetCoverage; result: Done };
  /** The settings in force. A key is never returned. */
  "settings.get": { parameters: Nothing; result: Settings };
  /** Changes settings, keeping the comments of `config.toml`. */
  "settings.save": { parameters: SaveSettings; result: Settings };
  /** Asks a server for its models, which also tests the address and the key. */
  "settings.models": { parameters: ListModels; result: Models };
};

export type AnswerApproval = { session: string, call: string, allow: boolean, 
/**
 * Passed to the model with a denial.
 */
note?: string, };

export type AppInfo = { version: string, 
/**
 * `linux`, `macos` or `windows`.
 */
platform: string, 
/**
 * The folder that this process was asked to open.
 */
start_workspace: string | null, };

export type ApprovalRequest = { 
/**
 * The question, such as "Run this command?".
 */
title: string, 
/**
 * The command or path in question.
 */
subject: string, reason: string, };

/**
 * How a round's questions are answered.
 */
export type Approvals = "ask" | "deny" | "allow";

export type AtPath = { workspace: string, 
/**
 * Empty for the workspace itself.
 */
path: string, };

/**
 * Who made a change.
 */
export type Author = "tool" | "command" | "background" | "user";

export type BrowseFolders = { 
/**
 * A folder, or the start of one's path. `~` is the home folder, and the default.
 */
path?: string, };

/**
 * What a person is shown of a call's result.
 */
export type CallDetail = { 
/**
 * A few words, such as "88 lines" or "4 matches".
 */
summary?: string, 
/**
 * For a call that wrote one file.
 */
edit?: EditDetail, exit_code?: number, 
/**
 * A command's output with its colour codes, cut in the middle only when it is huge.
 */
output?: string, };

export type ChangedFile = { path: string, status: FileStatus, 
/**
 * The old path of a renamed file.
 */
from?: string, added: number, removed: number, by: Author, 
/**
 * The latest command that changed it.
 */
command: string | null, state: ReviewState, 
/**
 * Some of its changes are neither kept nor undone.
 */
pending: boolean, binary: boolean, 
/**
 * Someone else has changed the file since.
 */
edited_since: boolean, };

export type Changes = { files: Array<ChangedFile>, 
/**
 * Paths that were seen to change and that Undo cannot take back.
 */
uncovered: Array<Uncovered>, 
/**
 * Something is pending: a file, or a folder, which is never listed.
 */
can_undo: boolean, can_redo: boolean, };

export type Check = { name: string, state: CheckState, detail: string, hint: string | null, };

export type CheckState = "good" | "warning" | "problem";

export type CheckpointResult = { 
/**
 * False when a conflict stopped it, and nothing changed.
 */
restored: boolean, 
/**
 * That round's prompt, for the composer.
 */
prompt: string, undo: UndoReport | null, };

export type Choice = { "type": "skip" } | { "type": "restore" } | { "type": "text", text: string, };

export type Conflict = { path: string, 
/**
 * Such as "the same lines were edited since".
 */
reason: string, 
/**
 * False when it can only be skipped: restoring would destroy something not covered.
 */
can_restore: boolean, 
/**
 * The file as it is now, with its unsaved text if it has any.
 */
current: Side, 
/**
 * What restoring would put there.
 */
restored: Side, 
/**
 * The current text with all of the change made that is not in conflict: where resolving by
 * hand starts.
 */
partly_merged: string | null, 
/**
 * From `current` to `restored`.
 */
hunks: Array<Hunk>, 
/**
 * Names `current`. A resolution that passes it is ignored if the file changes again.
 */
version: string, };

/**
 * What Undo covers in a workspace.
 */
export type Coverage = { "state": "capturing", done: number, total: number, } | { "state": "covered", files: number, } | { "state": "too_large", message: string, } | { "state": "file_tools_only" } | { "state": "failed", error: WireError, };

/**
 * An object, so that a result can gain fields later.
 */
export type Done = Record<symbol, never>;

export type EditDetail = { path: string, status: FileStatus, added: number, removed: number, 
/**
 * Unified hunks from their `@@` lines on, cut when long.
 */
patch: string, };

export type EntryKind = "absent" | "text" | "binary" | "image" | "link" | "folder" | "not_covered";

export type ErrorCode = "bad_request" | "unknown_method" | "not_found" | "not_a_file" | "not_a_directory" | "outside_workspace" | "changed_on_disk" | "busy" | "too_large" | "no_model" | "model_unreachable" | "key_refused" | "model_failed" | "bad_settings" | "newer_format" | "damaged" | "cancelled" | "io_error" | "internal";

export type Event = { 
/**
 * Rises through the whole record, with gaps.
 */
sequence: number, session: string, 
/**
 * Counts from 1. An event between rounds carries the latest round's number.
 */
round: number, 
/**
 * Milliseconds since 1970.
 */
time: number, } & ({ "type": "instructions", text: string, } | { "type": "round_start", prompt: string, model: string, 
/**
 * The replies are the tour's script, and no model wrote them.
 */
scripted: boolean, } | { "type": "reply_piece", text: string, reasoning: string, } | { "type": "retry", reason: string, wait_ms: number, attempt: number, } | { "type": "reply", text: string, reasoning: string, calls: Array<ToolCall>, usage: Usage | null, } | { "type": "approval_asked", call: string, request: ApprovalRequest, } | { "type": "approval_decided", call: string, allowed: boolean, note: string | null, } | { "type": "call_start", call: string, } | { "type": "call_output", call: string, text: string, } | { "type": "call_end", call: string, tool: string, outcome: Outcome, 
/**
 * The text that the model is sent.
 */
result: string, duration_ms: number, detail: CallDetail, } | { "type": "warning", message: string, } | { "type": "stop_requested" } | { "type": "round_end", stop: Stop, error: WireError | null, 
/**
 * As the round left them. `review.changes` has their present state.
 */
files: Array<ChangedFile>, uncovered: Array<Uncovered>, } | { "type": "reviewed", action: ReviewAction, paths: Array<string>, 
/**
 * The old paths of the renamed files among them.
 */
renamed_from?: Array<string>, 
/**
 * The earliest round whose changes it concerned.
 */
first_round: number, } | { "type": "checkpoint_restored", to_round: number, 
/**
 * The files that those rounds changed and that stay changed.
 */
files_kept: Array<string>, });

export type FileContent = { "kind": "text", 
/**
 * With `\n` between lines, and no byte-order mark.
 */
text: string, version: string, encoding: string, line_ending: LineEnding, 
/**
 * What `files.put_buffer` stored, with any Undo or Redo since merged into it.
 */
unsaved: UnsavedText | null, } | { "kind": "unreadable", reason: string, };

export type FileDiff = { file: ChangedFile, old: Side, new: Side, 
/**
 * In order. A line ends after `\n`, and the lines between hunks pair up one to one.
 */
hunks: Array<Hunk>, 
/**
 * The diff ran out of time, so its hunks are right but larger than they need be.
 */
coarse: boolean, };

export type FileMatch = { path: string, 
/**
 * The indexes of the matched characters, in code points.
 */
positions: Array<number>, };

export type FileStatus = "added" | "modified" | "deleted" | "renamed";

export type FindFiles = { workspace: string, 
/**
 * Matched loosely against paths. Empty matches all.
 */
query: string, limit?: number, };

export type FolderChoices = { 
/**
 * The folder that was listed.
 */
folder: string, parent: string | null, 
/**
 * The absolute paths of its subfolders that fit what was typed.
 */
folders: Array<string>, };

export type FolderEntry = { name: string, path: string, 
/**
 * True also for a link to a folder.
 */
folder: boolean, 
/**
 * Matched by the ignore rules.
 */
ignored: boolean, };

export type HistorySize = { bytes: number, location: string, };

/**
 * A run of changed lines, without context.
 */
export type Hunk = { 
/**
 * For `review.keep` and `review.undo`. Null when the file can only be reviewed whole.
 */
id: string | null, state: ReviewState, 
/**
 * The number of lines before it.
 */
old_start: number, old_count: number, new_start: number, new_count: number, old_marks: Array<WordMark>, new_marks: Array<WordMark>, };

export type InSession = { session: string, };

export type InWorkspace = { 
/**
 * The folder's absolute path.
 */
workspace: string, };

export type Keep = { session: string, 
/**
 * Leave it out for every round.
 */
round?: number, 
/**
 * Empty for every file.
 */
paths?: Array<string>, 
/**
 * Ids from `review.diff`. Empty for whole files.
 */
hunks?: Array<string>, 
/**
 * Set what was kept back to pending instead.
 */
unkeep?: boolean, };

export type Kept = { 
/**
 * The files that it marked, in their new state.
 */
files: Array<ChangedFile>, };

export type KeySource = "none" | "environment" | "keychain" | "file";

export type LineEnding = "lf" | "crlf" | "mixed";

export type ListChanges = { session: string, 
/**
 * Leave it out for the whole session.
 */
round?: number, 
/**
 * Only what is neither kept nor undone.
 */
pending_only?: boolean, };

/**
 * What is left out comes from the settings.
 */
export type ListModels = { base_url?: string, api_key?: string, };

export type Models = { models: Array<string>, };

export type Nothing = Record<symbol, never>;

export type Notice = { "type": "event", workspace: string, event: Event, } | { "type": "files_changed", workspace: string, paths: Array<string>, } | { "type": "coverage", workspace: string, coverage: Coverage, } | { "type": "settings_changed" } | { "type": "problem", error: WireError, } | { "type": "lagged" };

export type OnConflict = "abort" | "skip" | "restore";

export type Outcome = "done" | "failed" | "denied" | "interrupted";

export type Patch = { 
/**
 * For `git apply`. In base64 when it is not UTF-8.
 */
patch: string, base64: boolean, };

export type Prune = { workspace: string, 
/**
 * Rounds that are wholly reviewed are pruned when older than this. The default is 30.
 */
older_than_days?: number, };

export type Pruned = { rounds: number, objects: number, bytes_before: number, bytes_after: number, };

export type PutBuffer = { workspace: string, path: string, 
/**
 * Leave it out to discard the unsaved text.
 */
text?: string, 
/**
 * The version of the file that the text was based on.
 */
version?: string, };

export type ReadDiff = { session: string, round?: number, pending_only?: boolean, path: string, 
/**
 * Lines that differ only in white space are shown as unchanged.
 */
ignore_whitespace?: boolean, };

export type ReadEvents = { session: string, 
/**
 * Only events with a higher sequence number.
 */
after?: number, };

export type RecentWorkspace = { path: string, name: string, opened: number, exists: boolean, };

export type Redo = { session: string, 
/**
 * Every undo that touched this round. The default is the latest undo alone.
 */
round?: number, 
/**
 * Every undo of the session.
 */
all?: boolean, 
/**
 * Empty for every file.
 */
paths?: Array<string>, dry_run?: boolean, on_conflict?: OnConflict, resolutions?: Array<Resolution>, stop_round?: boolean, };

/**
 * What a page sends on the WebSocket at `/v1/socket`, whose subprotocols are `belay` and
 * `token.TOKEN`.
 */
export type RequestFrame = { id: number, method: string, parameters: unknown, };

export type Resolution = { path: string, choice: Choice, version?: string, };

export type RestoreCheckpoint = { session: string, 
/**
 * The conversation goes back to just before this round's prompt.
 */
round: number, 
/**
 * Take back the files changed since, kept ones too, or leave them as they are.
 */
revert_files: boolean, on_conflict?: OnConflict, 
/**
 * Choices for single files, which come before `on_conflict`.
 */
resolutions?: Array<Resolution>, 
/**
 * Stop the session's running round first. Without it, one is a `busy` error.
 */
stop_round?: boolean, };

export type ReviewAction = "keep" | "unkeep" | "undo" | "redo";

export type ReviewState = "pending" | "kept" | "undone" | "mixed";

export type RoundStarted = { session: string, round: number, };

export type SaveFile = { workspace: string, path: string, 
/**
 * With `\n` between lines. The file keeps its own endings and encoding.
 */
text: string, 
/**
 * The version that the text was based on. If the file is another by now, the save fails
 * with `changed_on_disk`. Leave it out to overwrite.
 */
version?: string, };

/**
 * What is left out stays as it is.
 */
export type SaveSettings = { base_url?: string, model?: string, 
/**
 * Goes to the keychain. Empty removes it.
 */
api_key?: string, one_call_at_a_time?: boolean, max_tool_rounds?: number, theme?: Theme, max_file_mib?: number, cover_ignored_folders?: boolean, };

export type SaveState = { workspace: string, key: string, 
/**
 * Null removes the key.
 */
value: unknown, };

export type Saved = { version: string, };

export type ServerFrame = { "type": "result", id: number, result: unknown, } | { "type": "error", id: number, error: WireError, } | { "type": "notice", notice: Notice, };

export type Session = { id: string, workspace: string, title: string, agent: string, rounds: number, 
/**
 * Milliseconds since 1970.
 */
updated: number, running: boolean, 
/**
 * How many files have changes that are neither kept nor undone.
 */
pending_files: number, };

export type SessionEvents = { session: Session, events: Array<Event>, };

export type SetCoverage = { workspace: string, 
/**
 * Cover commands however large the folder is, or file tools alone.
 */
commands: boolean, };

export type Settings = { 
/**
 * The path of `config.toml`.
 */
file: string, 
/**
 * Why the file cannot be read. The other fields are then defaults, and saving is refused.
 */
error: WireError | null, base_url: string | null, model: string | null, 
/**
 * The `BELAY_*` variables that are set, which win over the file.
 */
overridden_by: Array<string>, key_source: KeySource, one_call_at_a_time: boolean, max_tool_rounds: number, theme: Theme, 
/**
 * Larger files are not covered by Undo.
 */
max_file_mib: number, cover_ignored_folders: boolean, };

/**
 * One version of a path.
 */
export type Side = { kind: EntryKind, 
/**
 * The text with its own line endings, or a link's target. Null if it is too large to show.
 */
text: string | null, 
/**
 * A `data:` URL.
 */
image: string | null, bytes: number, 
/**
 * Octal, such as "644".
 */
mode: string | null, line_ending: LineEnding | null, };

export type StartRound = { workspace: string, 
/**
 * Leave it out to start a session.
 */
session?: string, prompt: string, 
/**
 * Another model of the configured provider.
 */
model?: string, approvals?: Approvals, };

export type Stop = "done" | "cancelled" | "limit" | "error";

export type StoredValue = unknown;

export type Theme = "system" | "dark" | "light";

export type ToolCall = { 
/**
 * Unique within the session.
 */
id: string, name: string, 
/**
 * JSON, exactly as the model wrote it: it may be malformed.
 */
arguments: string, };

export type Tour = { workspace: string, 
/**
 * The prompt to put in the composer.
 */
prompt: string, };

export type Uncovered = { path: string, reason: string, };

export type Undo = { session: string, 
/**
 * This round and the later ones. The default is the latest with something to undo.
 */
round?: number, 
/**
 * Leave the later rounds alone.
 */
only?: boolean, 
/**
 * Every round of the session.
 */
all?: boolean, 
/**
 * Empty for every file.
 */
paths?: Array<string>, 
/**
 * Ids from `review.diff`, which name their own rounds. Empty for whole files.
 */
hunks?: Array<string>, include_kept?: boolean, include_background?: boolean, 
/**
 * Leave out what commands changed.
 */
exclude_commands?: boolean, dry_run?: boolean, on_conflict?: OnConflict, 
/**
 * Choices for single files, which come before `on_conflict`.
 */
resolutions?: Array<Resolution>, 
/**
 * Stop the session's running round first. Without it, one is a `busy` error.
 */
stop_round?: boolean, };

export type UndoReport = { 
/**
 * False after a dry run, and when a conflict stopped it.
 */
applied: boolean, 
/**
 * What was, or would be, taken back or brought back.
 */
files: Array<ChangedFile>, 
/**
 * Those that stopped it or were skipped.
 */
conflicts: Array<Conflict>, 
/**
 * The rounds that it reaches.
 */
rounds: Array<number>, 
/**
 * How many of the files have changes that had been kept.
 */
kept_files: number, 
/**
 * Sentences for the user, such as that a commit remains.
 */
notes: Array<string>, };

export type UnsavedText = { text: string, 
/**
 * The version of the file that it was based on.
 */
version: string, };

export type Usage = { input_tokens: number, output_tokens: number, };

/**
 * An error on the wire.
 */
export type WireError = { code: ErrorCode, 
/**
 * The cause, as a sentence.
 */
message: string, 
/**
 * What to do next, as a sentence.
 */
hint: string, };

/**
 * Changed words within a line.
 */
export type WordMark = { 
/**
 * From 0, in its side's text.
 */
line: number, 
/**
 * In UTF-16 code units from the start of the line.
 */
start: number, end: number, };

export type WorkspaceInfo = { 
/**
 * The canonical path, which names the workspace in every other method and notice.
 */
path: string, name: string, branch: string | null, coverage: Coverage, 
/**
 * This is the tour's sample project, in which rounds are scripted.
 */
tour: boolean, };
