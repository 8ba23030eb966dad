// Generated from the method table in the protocol crate. Renew it with `npm run generate`.

export type Methods = {
  /** The version, the platform and the folder to open first. */
  "app.info": { parameters: Nothing; result: AppInfo };
  /** What is installed and set up, and what is missing. */
  "app.doctor": { parameters: InWorkspace; result: Array<Check> };
  /** Makes the tour's sample project in a scratch folder. Rounds there are scripted. */
  "app.tour": { parameters: Nothing; result: Tour };
  /** Ends the call with this ticket as `cancelled`, with nothing changed. One that is nearly done finishes. */
  "calls.cancel": { parameters: AtTicket; result: Done };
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
  /** Chooses whether the workspace's own settings take effect. */
  "workspace.trust": { parameters: SetTrust; result: WorkspaceInfo };
  /** What holds the agent's commands in on this system, and what does not. */
  "workspace.sandbox": { parameters: InWorkspace; result: SandboxStatus };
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
  /** A path's unsaved text, also when its file is gone. */
  "files.read_buffer": { parameters: AtPath; result: UnsavedText | null };
  /** One of the eight file operations, as the user's own change. */
  "files.operate": { parameters: Operate; result: StoredValue };
  /** Files whose paths fit a query, best first. */
  "files.find": { parameters: FindFiles; result: Array<FileMatch> };
  /** A file outside the workspace, read-only. */
  "files.read_outside": { parameters: ReadOutside; result: FileContent };
  /** Copies a file or a folder, as the user's own change. */
  "files.copy": { parameters: CopyEntry; result: Done };
  /** Moves files and folders to the system's trash. */
  "files.trash": { parameters: Trash; result: Done };
  /** Text in the files that are not ignored, unsaved text included. */
  "files.search": { parameters: SearchFiles; result: SearchResults };
  /** Changes ranges in files on disk, keeping their encodings and endings. */
  "files.apply_edits": { parameters: ApplyEdits; result: Done };
  /** The workspace's files that differ from HEAD. Empty outside a repository. */
  "git.status": { parameters: InWorkspace; result: Array<GitFile> };
  /** What the editor's gutter compares a file with. */
  "git.base": { parameters: AtPath; result: GitBase };
  /** The commit that last changed each line, and the session that wrote it. Sessions need no repository. */
  "git.blame": { parameters: ReadBlame; result: Blame };
  /** The branch, what git is in the middle of, and the files by group. It takes no lock. */
  "git.state": { parameters: InWorkspace; result: RepositoryState };
  /** Branches, remotes and stashes. */
  "git.references": { parameters: InWorkspace; result: References };
  /** A page of commits. Empty before the first. */
  "git.log": { parameters: ReadLog; result: Log };
  /** The files that differ, with their line counts. */
  "git.changes": { parameters: ListGitChanges; result: GitChanges };
  /** Both versions of one file, and its hunks. */
  "git.diff": { parameters: ReadGitDiff; result: GitDiff };
  /** Stages files, or hunks of the unstaged diff. It also marks a conflict as resolved. */
  "git.stage": { parameters: StageFiles; result: Done };
  /** Unstages files, or hunks of the staged diff. */
  "git.unstage": { parameters: StageFiles; result: Done };
  /** Puts files, or hunks of the unstaged diff, back as the index has them, and deletes untracked ones. A snapshot is kept. */
  "git.discard": { parameters: StageFiles; result: Snapshot };
  /** Takes one side of a conflicted file whole, and stages it. */
  "git.resolve": { parameters: ResolveConflict; result: Done };
  /** The latest 50 snapshots that can be taken back, newest first. */
  "git.snapshots": { parameters: InWorkspace; result: Array<Snapshot> };
  /** Reverses a snapshot's change, merging with later edits. A conflict is `conflicted`, and changes nothing. */
  "git.take_back": { parameters: TakeBack; result: Done };
  /** Runs the `git` program as the user, with hooks, signing and credential helpers. Its failure is in the result. */
  "git.act": { parameters: ActOnRepository; result: GitOutcome };
  /** Ends the call with this ticket. */
  "git.cancel": { parameters: AtTicket; result: Done };
  /** Has the default model describe what is staged, in the style of the repository's log. */
  "git.write_message": { parameters: WriteCommitMessage; result: CommitMessage };
  /** The repository's checkouts, the main one first. */
  "worktrees.list": { parameters: InWorkspace; result: Array<Worktree> };
  /** Makes a worktree outside the repository, and copies the listed ignored files in. No hook runs. */
  "worktrees.add": { parameters: AddWorktree; result: AddedWorktree };
  /** Merges a worktree's branch into the workspace's. */
  "worktrees.merge": { parameters: BringWorktree; result: GitOutcome };
  /** Merges all that a worktree has changed into the workspace's files, and commits nothing. */
  "worktrees.apply": { parameters: BringWorktree; result: AppliedWorktree };
  /** Deletes a worktree. Its sessions go back to the workspace, and their changes there count as kept. */
  "worktrees.remove": { parameters: RemoveWorktree; result: RemovedWorktree };
  /** The settings for new worktrees. */
  "worktrees.settings": { parameters: Nothing; result: WorktreeSettings };
  /** Changes them. */
  "worktrees.save_settings": { parameters: SaveWorktreeSettings; result: WorktreeSettings };
  /** A file's commits and sessions, through its renames. */
  "lineage.timeline": { parameters: ReadTimeline; result: Timeline };
  /** The prompt and the call behind a line. */
  "lineage.origin": { parameters: FindLineOrigin; result: LineOrigin };
  /** Whether the workspace shares its lineage. */
  "lineage.sharing": { parameters: InWorkspace; result: Sharing };
  /** Changes that, and writes or renews the traces of this data folder's sessions. */
  "lineage.set_sharing": { parameters: SetSharing; result: Sharing };
  /** Gives a file's language server the editor's text, starting the server if need be. It never waits for it. */
  "code.sync": { parameters: SyncDocument; result: DocumentInfo };
  /** Which server a file has, and what that offers. */
  "code.info": { parameters: AtPath; result: DocumentInfo };
  /** The editor has closed the file. */
  "code.close": { parameters: AtPath; result: Done };
  /** The server's own answer. That of `workspace/executeCommand` is the list of `WorkspaceEdit`s which it asked for. */
  "code.ask": { parameters: AskServer; result: StoredValue };
  /** What the running servers have reported, by path. Changes follow as notices. */
  "code.problems": { parameters: InWorkspace; result: Array<FileProblems> };
  /** The definitions of language servers, with their states in a workspace. */
  "servers.list": { parameters: InWorkspace; result: Array<LanguageServer> };
  /** What a server has logged in this workspace. */
  "servers.log": { parameters: AtServer; result: ServerLog };
  /** Starts, stops, enables or disables a server. The last two are settings. */
  "servers.control": { parameters: ControlServer; result: Done };
  /** Changes a server's definition in the settings. */
  "servers.save": { parameters: SaveServer; result: Done };
  /** Asks the code map, which is brought up to date first. */
  "map.query": { parameters: QueryMap; result: MapAnswer };
  /** Shows, builds or clears the code map. Progress follows as notices. */
  "map.manage": { parameters: ManageMap; result: MapStatus };
  /** The saved connections of a workspace and of all, by name. Nothing connects. */
  "db.connections": { parameters: InWorkspace; result: Array<SavedConnection> };
  /** Adds or changes a connection, without trying it. Changing where it leads ends its sessions. */
  "db.save_connection": { parameters: SaveConnection; result: SavedConnection };
  /** Tries a connection as the form has it, without saving. */
  "db.test_connection": { parameters: SaveConnection; result: ServerFacts };
  /** Removes a connection and its password. The database and the query history stay. */
  "db.remove_connection": { parameters: AtConnection; result: Done };
  /** Ends a connection's sessions, which rolls their transactions back. */
  "db.disconnect": { parameters: AtConnection; result: Done };
  /** Takes a pasted URL, connection string or path apart, to fill the form. */
  "db.read_url": { parameters: ReadUrl; result: UrlParts };
  /** Finds SQLite files by their header, ignored ones too, apart from those in `.git` and dependency folders. */
  "db.scan": { parameters: FindDatabases; result: FoundDatabases };
  /** The connection to a SQLite file, which is added if there is none. No file is created. */
  "db.open_file": { parameters: OpenDatabaseFile; result: SavedConnection };
  /** A database's schemas. */
  "db.schemas": { parameters: AtConnection; result: Schemas };
  /** A schema's tables and views, by name. */
  "db.tables": { parameters: AtSchema; result: Array<TableEntry> };
  /** A table's columns, keys and indexes. */
  "db.table": { parameters: AtTable; result: Table };
  /** The statements that make a table or view, with its indexes and triggers. */
  "db.definition": { parameters: AtTable; result: SqlText };
  /** The names of tables and columns outside the system's schemas, for completion. At most 50,000 columns. */
  "db.names": { parameters: AtConnection; result: Array<TableColumnNames> };
  /** A page of a table, filtered and sorted by the database. */
  "db.page": { parameters: ReadPage; result: RowPage };
  /** Counts a table's rows that pass the filters. */
  "db.count": { parameters: CountRows; result: RowCount };
  /** The SQL that `db.apply` would run, with its values written out. */
  "db.preview": { parameters: ChangeRows; result: SqlText };
  /** Makes the changes in one transaction, which rolls back unless each matches exactly one row. */
  "db.apply": { parameters: ChangeRows; result: ChangeReport };
  /** Splits SQL as the database's own client would. Nothing connects. */
  "db.split": { parameters: SplitSql; result: SqlStatements };
  /** Runs statements until one fails. A failed or cancelled statement is a result, and a failure to connect is an error. */
  "db.run": { parameters: RunSql; result: SqlRun };
  /** Cancels the call with this ticket, on the server too. That call then ends as `cancelled`. */
  "db.cancel": { parameters: AtTicket; result: Done };
  /** Whether a console has a transaction open. */
  "db.console": { parameters: AtConsole; result: ConsoleState };
  /** Ends a console's session, which cancels what runs and rolls its transaction back. */
  "db.close_console": { parameters: AtConsole; result: Done };
  /** Streams all rows of a table or query into a file. */
  "db.export": { parameters: ExportRows; result: Exported };
  /** What was run in a workspace, newest first. */
  "db.history": { parameters: ReadQueryHistory; result: Array<PastQuery> };
  /** Removes an entry of the query history, or all. */
  "db.forget": { parameters: ForgetQueries; result: Done };
  /** A workspace's sessions, newest first. */
  "sessions.list": { parameters: ListSessions; result: Array<Session> };
  /** A session and its events. */
  "sessions.events": { parameters: ReadEvents; result: SessionEvents };
  /** One event, whole. */
  "sessions.event": { parameters: ReadEvent; result: Event };
  /** Renames a session, archives it, or brings it back. */
  "sessions.label": { parameters: LabelSession; result: Session };
  /** The folders that have sessions and are gone, the likeliest to be this workspace first. */
  "sessions.moved": { parameters: InWorkspace; result: Array<MovedProject> };
  /** Gives this workspace the sessions of a folder that is gone, with their Undo. */
  "sessions.relink": { parameters: RelinkSessions; result: Relinked };
  /** Sets a session's agent, mode, model, folders or policy, from its next round on. */
  "sessions.configure": { parameters: ConfigureSession; result: Session };
  /** Deletes a session and its record. What it changed stays, and counts as kept. */
  "sessions.delete": { parameters: InSession; result: Done };
  /** Copies a session's conversation into a new one. No file changes. */
  "sessions.fork": { parameters: ForkSession; result: Session };
  /** Lines of the original of a result that was cut. */
  "sessions.original": { parameters: ReadOriginal; result: Original };
  /** Rewinds the conversation to a prompt, and reverts or keeps the files changed since. */
  "sessions.restore_checkpoint": { parameters: RestoreCheckpoint; result: CheckpointResult };
  /** A session's rounds and steps, with its subagents'. */
  "trajectory.steps": { parameters: ReadSteps; result: Steps };
  /** One step with its full arguments and result. */
  "trajectory.step": { parameters: AtStep; result: StepDetail };
  /** The request that the model answered with this step. For a prompt or a message, the first that held it. */
  "trajectory.request": { parameters: AtStep; result: SentRequest };
  /** The files that the session had changed by a step. It reads nothing from the workspace. */
  "trajectory.files": { parameters: AtStep; result: FilesAtStep };
  /** A file as it was at a step, against how it was before. */
  "trajectory.file": { parameters: ReadFileAtStep; result: FileAtStep };
  /** The ids of a session's steps that hold a text, by the rules of the search. */
  "trajectory.matches": { parameters: MatchSteps; result: Array<string> };
  /** Literal search of messages, arguments, and the first and last 32 KB of each result. */
  "trajectory.search": { parameters: SearchRecord; result: RecordHits };
  /** A session with its subagents and diffs, and with secrets masked. */
  "trajectory.export": { parameters: ExportSession; result: ExportedSession };
  /** A workspace's MCP servers. Those that have not been tried yet start. Changes follow as notices. */
  "mcp.list": { parameters: ListMcp; result: McpServers };
  /** Connects and discovers again, and returns at once. */
  "mcp.refresh": { parameters: RefreshMcp; result: McpServers };
  /** Adds, changes or removes a server in `config.toml`. */
  "mcp.save": { parameters: SaveMcp; result: Done };
  /** What a server has written to standard error, and any line of its output that was not a message. */
  "mcp.log": { parameters: AtMcp; result: ServerLog };
  /** Begins an OAuth sign-in, which waits five minutes for the browser. Its end follows as a notice. */
  "mcp.sign_in": { parameters: AtMcp; result: SignIn };
  /** Forgets a server's OAuth tokens. */
  "mcp.sign_out": { parameters: AtMcp; result: Done };
  /** The settings for web search and browser control. */
  "reach.settings": { parameters: Nothing; result: ReachSettings };
  /** Changes them. */
  "reach.save_settings": { parameters: SaveReach; result: ReachSettings };
  /** Asks a page for its headers, for the Browser panel. One that does not answer is an error. */
  "reach.check_page": { parameters: CheckPage; result: PageFacts };
  /** The programs behind browser and desktop control. */
  "sidecars.list": { parameters: Nothing; result: Array<SidecarStatus> };
  /** Downloads, verifies and installs the pinned version. It returns when that is done. */
  "sidecars.install": { parameters: InstallSidecar; result: Array<SidecarStatus> };
  /** Ends the download with this ticket, which can be resumed. */
  "sidecars.cancel": { parameters: AtTicket; result: Done };
  /** The presets and the user's own external agents. */
  "external.list": { parameters: Nothing; result: Array<ExternalAgent> };
  /** Adds, changes or removes one in `config.toml`. */
  "external.save": { parameters: SaveExternalAgent; result: Array<ExternalAgent> };
  /** Starts a round and returns at once. Its events follow as notices. */
  "rounds.start": { parameters: StartRound; result: RoundStarted };
  /** Stops the session's running round, in whichever process it runs. */
  "rounds.stop": { parameters: InSession; result: Done };
  /** Queues a message for the running round's next step. With no round running it is `not_found`. */
  "rounds.steer": { parameters: Steer; result: Queued };
  /** Takes a queued message back, unless it has been delivered. */
  "rounds.withdraw": { parameters: Withdraw; result: Done };
  /** Answers an `approval_asked` event. */
  "rounds.answer": { parameters: AnswerApproval; result: Done };
  /** The built-in agents, the user's and the workspace's, one for each name. */
  "agents.list": { parameters: InWorkspace; result: Array<Agent> };
  /** Reads an agent's text without saving it. An error names the line. */
  "agents.check": { parameters: CheckAgent; result: AgentPreview };
  /** Writes or deletes an agent's file. */
  "agents.save": { parameters: SaveAgent; result: Done };
  /** Every tool of an agent in a mode, with the first gate that stops it. */
  "agents.tools": { parameters: ListTools; result: Array<ToolStatus> };
  /** The user's skills and the workspace's, one for each name. */
  "agents.skills": { parameters: ListSkills; result: Array<Skill> };
  /** The commands that can be typed in the chat. */
  "typed.list": { parameters: Nothing; result: Array<TypedCommand> };
  /** Completes a typed command's name, path or word. */
  "typed.complete": { parameters: CompleteTyped; result: Array<Completion> };
  /** Runs a typed command. One that fails is an error, and nothing is recorded. */
  "typed.run": { parameters: RunTyped; result: TypedResult };
  /** This process's jobs in a workspace, newest first. */
  "jobs.list": { parameters: InWorkspace; result: Array<Job> };
  /** A piece of a job's output. */
  "jobs.read": { parameters: ReadJob; result: OutputPiece };
  /** Ends a job's whole tree, and returns once it is gone. */
  "jobs.stop": { parameters: AtJob; result: Done };
  /** Starts the user's shell in a new terminal. */
  "terminals.open": { parameters: OpenTerminal; result: Terminal };
  /** This process's terminals in a workspace, oldest first. One that has exited stays until it is closed. */
  "terminals.list": { parameters: InWorkspace; result: Array<Terminal> };
  /** A piece of a terminal's output. */
  "terminals.read": { parameters: ReadTerminal; result: OutputPiece };
  /** Types into a terminal. Calls run side by side, so await one before making the next. */
  "terminals.write": { parameters: WriteTerminal; result: Done };
  /** Tells a terminal its size. */
  "terminals.resize": { parameters: ResizeTerminal; result: Done };
  /** Ends a terminal and all that runs in it. */
  "terminals.close": { parameters: AtTerminal; result: Done };
  /** The files that a round or a session changed. */
  "review.changes": { parameters: ListChanges; result: Changes };
  /** Both versions of one changed file, and its hunks. */
  "review.diff": { parameters: ReadDiff; result: FileDiff };
  /** The changes as a patch that `git apply` takes. */
  "review.patch": { parameters: ReadPatch; result: Patch };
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
  /** Replaces all of `config.toml`, also a broken one, with a text that can be read. */
  "settings.replace": { parameters: ReplaceSettings; result: Settings };
  /** Asks a server for its models, which also tests the address and the key. */
  "settings.models": { parameters: ListModels; result: Models };
  /** The providers that are set up, and the presets. */
  "models.providers": { parameters: Nothing; result: Providers };
  /** Adds or changes a provider. */
  "models.save_provider": { parameters: SaveProvider; result: Providers };
  /** Removes a provider, and its key unless another uses it. */
  "models.remove_provider": { parameters: AtProvider; result: Providers };
  /** Sends the model one small request that asks for a tool call. */
  "models.test": { parameters: ListModels; result: ConnectionTest };
  /** Keys in the environment, and servers on their usual ports of this machine. */
  "models.discover": { parameters: Nothing; result: Array<Offer> };
  /** The state of the model that Belay runs itself. Changes follow as notices. */
  "local.status": { parameters: Nothing; result: LocalStatus };
  /** What installing a local model would download. Nothing is downloaded. */
  "local.plan": { parameters: LocalSource; result: LocalPlan };
  /** Downloads what is missing, starts the server, and makes it the default provider, `local`. It returns when all that is done. */
  "local.install": { parameters: LocalSource; result: Providers };
  /** Ends a download, which can be resumed, or stops the server. */
  "local.stop": { parameters: Nothing; result: Done };
  /** Deletes a downloaded model. */
  "local.remove": { parameters: LocalSource; result: Done };
};

export type ActOnRepository = { workspace: string, action: GitAction, 
/**
 * Any word of the caller's. `git_output` notices carry it, and `git.cancel` takes it.
 */
ticket?: string, };

export type AddWorktree = { workspace: string, 
/**
 * A new branch, or one that no worktree has checked out. The default is a new `belay/…`.
 */
branch?: string, 
/**
 * Where a new branch starts. The default is HEAD.
 */
base?: string, };

export type AddedWorktree = { folder: string, branch: string, copied: Array<string>, 
/**
 * Such as a file that could not be copied.
 */
problems: Array<WireError>, };

export type Agent = { name: string, source: AgentSource, 
/**
 * The absolute path of its file. Null for a built-in one.
 */
file: string | null, text: string, 
/**
 * Null when there is an error.
 */
definition: AgentDefinition | null, 
/**
 * Why it cannot be used: its file is wrong, or its workspace is not trusted.
 */
error: WireError | null, };

/**
 * An agent's file, with `coder`'s value for each key that it leaves out.
 */
export type AgentDefinition = { description: string, 
/**
 * Null for the one in the settings.
 */
model: string | null, capabilities: Array<Capability>, 
/**
 * Names of tools, and `group:` entries.
 */
deny: Array<string>, toolset: Toolset, 
/**
 * Seconds.
 */
shell_timeout: number, max_tool_rounds: number, stage_changes: boolean, license_headers: boolean, instructions: string, 
/**
 * Sentences about what is allowed and probably a slip, such as denying a tool that does not exist.
 */
warnings: Array<string>, };

export type AgentPreview = { definition: AgentDefinition, 
/**
 * In Build mode.
 */
tools: Array<ToolStatus>, };

/**
 * A later one takes the place of an earlier one of the same name.
 */
export type AgentSource = "built_in" | "user" | "workspace";

export type AnswerApproval = { session: string, call: string, allow: boolean, 
/**
 * Also store the request's `always` rules.
 */
always?: boolean, 
/**
 * Passed to the model with a denial.
 */
note?: string, 
/**
 * A value for each of the request's `keys`. They are never recorded.
 */
values?: { [key in string]: string }, 
/**
 * For each of the request's `questions`: the chosen options, or the user's own words.
 */
answers?: Array<Array<string>>, };

/**
 * The protocol that a provider speaks.
 */
export type Api = "chat" | "responses" | "anthropic";

export type AppInfo = { version: string, 
/**
 * `linux`, `macos` or `windows`.
 */
platform: string, 
/**
 * The folder that this process was asked to open.
 */
start_workspace: string | null, };

export type AppliedWorktree = { 
/**
 * For `git.take_back`. Null if nothing changed.
 */
snapshot: Snapshot | null, 
/**
 * If there are any, nothing changed.
 */
conflicts: Array<string>, };

/**
 * All files or none, as the user's own change. For files that have no unsaved text.
 */
export type ApplyEdits = { workspace: string, files: Array<FileEdits>, 
/**
 * For `calls.cancel` and `progress` notices.
 */
ticket?: string, };

export type ApprovalRequest = { 
/**
 * The question, such as "Run this command?".
 */
title: string, 
/**
 * The command, path or address in question.
 */
subject: string, reason: string, 
/**
 * The parts of a command that caused the question.
 */
objections?: Array<Objection>, 
/**
 * What "always" would store. With none, it cannot be chosen.
 */
always?: Array<Rule>, 
/**
 * Variables whose values the user types, to allow it.
 */
keys?: Array<string>, 
/**
 * What allowing a file edit would change.
 */
edits?: Array<EditDetail>, 
/**
 * The model's own questions. Allowing gives `answers`, and denying passes them over.
 */
questions?: Array<Question>, };

/**
 * How a round's questions are answered.
 */
export type Approvals = "ask" | "deny" | "allow";

export type AskServer = { workspace: string, 
/**
 * The file whose server is asked. Leave it out for `workspace/symbol`, which asks the code map
 * and every running server.
 */
path?: string, 
/**
 * A request of the Language Server Protocol.
 */
method: string, 
/**
 * Belay adds `textDocument`, and the diagnostics in the context of a code action.
 */
parameters: unknown, };

export type AtConnection = { connection: string, };

export type AtConsole = { console: string, };

export type AtJob = { pid: number, };

export type AtMcp = { workspace: string, name: string, };

export type AtPath = { workspace: string, 
/**
 * Empty for the workspace itself.
 */
path: string, };

export type AtProvider = { name: string, };

export type AtSchema = { connection: string, schema: string, };

export type AtServer = { workspace: string, id: string, };

export type AtStep = { session: string, 
/**
 * A step's `id`.
 */
step: string, };

export type AtTable = { connection: string, table: TableName, };

export type AtTerminal = { terminal: string, };

export type AtTicket = { ticket: string, };

/**
 * One that was recorded can be sent again as it is.
 */
export type Attachment = { kind: AttachmentKind, name: string, first_line?: number, last_line?: number, text?: string, 
/**
 * The file's bytes in base64, up to 20 MiB of them.
 */
data?: string, image?: Image, };

export type AttachmentKind = "path" | "active_file" | "selection" | "terminal" | "upload" | "problems";

/**
 * Who made a change.
 */
export type Author = "tool" | "command" | "background" | "user";

export type AutoSave = "off" | "after_delay" | "on_focus_change";

export type Autonomy = "ask" | "auto" | "full";

export type Blame = { commits: Array<BlameCommit>, 
/**
 * For each line, the index of its commit. Null for one that is not committed.
 */
lines: Array<number | null>, writers: Array<LineWriter>, 
/**
 * For each line, the index of the agent's call that wrote it. Null for a person's.
 */
written_by: Array<number | null>, 
/**
 * Traces that could not be read.
 */
problems: Array<WireError>, };

export type BlameCommit = { id: string, author: string, 
/**
 * Milliseconds since 1970.
 */
time: number, summary: string, };

export type Branch = { 
/**
 * With its remote, for a remote one.
 */
name: string, remote: boolean, current: boolean, upstream: string | null, ahead: number, behind: number, 
/**
 * Where another worktree has it checked out, so that it cannot be switched to here.
 */
worktree: string | null, commit: string, summary: string, time: number, };

export type BringWorktree = { workspace: string, 
/**
 * A worktree's `folder`.
 */
worktree: string, 
/**
 * To merge a worktree that has uncommitted changes: the message with which they are committed first.
 */
message?: string, ticket?: string, };

export type BrowseFolders = { 
/**
 * A folder, or the start of one's path. `~` is the home folder, and the default.
 */
path?: string, };

export type BrowserProvider = "agent_browser" | "playwright";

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
edit?: EditDetail, 
/**
 * For a call that wrote several.
 */
edits?: Array<EditDetail>, exit_code?: number, 
/**
 * A command's output with its colour codes, cut in the middle only when it is huge.
 */
output?: string, 
/**
 * The command goes on as the job with this pid.
 */
job?: number, 
/**
 * The image that the call gave. A model without vision is not sent it.
 */
image?: Image, 
/**
 * The card that `setup_repo` shows.
 */
repo_setup?: RepoSetup, 
/**
 * The id under which `sessions.original` has what was cut from the result.
 */
original?: string, 
/**
 * The tools that the call added to the request.
 */
loaded?: Array<string>, 
/**
 * The nested AGENTS.md files that came with the result.
 */
guides?: Array<string>, 
/**
 * The folder in which the session works from this call on: a worktree, or its workspace again.
 */
moved_to?: string, 
/**
 * The whole checklist, as `manage_todo` left it.
 */
todos?: Array<Todo>, };

/**
 * What a call's tool is for. A command that changed files is still a command, and has `files`.
 */
export type CallKind = "change" | "command" | "read" | "other";

export type Capability = "coding" | "desktop" | "browser" | "data" | "management" | "orchestration";

/**
 * The database's own text, or bytes. NULL is `null` beside it.
 */
export type CellValue = string | { hex: string, };

export type ChangeReport = { 
/**
 * With an error, nothing was changed, unless the error says otherwise.
 */
error: WireError | null, 
/**
 * The index of the change that failed.
 */
change: number | null, };

export type ChangeRows = { workspace: string, connection: string, table: TableName, 
/**
 * They run in this order. At most 10,000.
 */
changes: Array<RowChange>, ticket?: string, };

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

export type CheckAgent = { workspace: string, 
/**
 * The whole Markdown file.
 */
text: string, };

export type CheckPage = { url: string, };

export type CheckState = "good" | "warning" | "problem";

export type CheckpointResult = { 
/**
 * False when a conflict stopped it, and nothing changed.
 */
restored: boolean, 
/**
 * That round's prompt, for the composer.
 */
prompt: string, attachments: Array<Attachment>, undo: UndoReport | null, };

export type Choice = { "type": "skip" } | { "type": "restore" } | { "type": "text", text: string, };

export type CodeProblem = { range: TextRange, severity: Severity, message: string, source: string | null, code: string | null, };

export type Commit = { id: string, parents: Array<string>, summary: string, 
/**
 * The rest of the message.
 */
body: string, author: string, email: string, 
/**
 * Milliseconds since 1970.
 */
time: number, 
/**
 * `HEAD`, and full names such as `refs/heads/main`, `refs/remotes/origin/main` and `refs/tags/v1`.
 */
references: Array<string>, };

export type CommitMessage = { message: string, };

export type Comparison = "equal" | "not_equal" | "less" | "at_most" | "greater" | "at_least" | "contains" | "starts_with" | "is_null" | "is_not_null";

export type CompleteTyped = { workspace: string, 
/**
 * The composer's text up to the cursor.
 */
text: string, };

export type Completion = { 
/**
 * What takes the place of the text that was given.
 */
text: string, label: string, detail: string, };

/**
 * What is left out stays as it is.
 */
export type ConfigureSession = { workspace: string, 
/**
 * Leave it out to start a session.
 */
session?: string, agent?: string, mode?: Mode, 
/**
 * A folder outside the workspace, which tools may then use and Undo covers.
 */
add_folder?: string, 
/**
 * Tools lose it. What they changed there can still be undone.
 */
remove_folder?: string, 
/**
 * A worktree's `folder` to work in, or empty to go back to the workspace. A running round is `busy`.
 */
worktree?: string, 
/**
 * The tool that `policy` is for.
 */
tool?: string, 
/**
 * With `tool`: leave it out to go by the settings again.
 */
policy?: Permission, 
/**
 * Empty goes by the settings again. Setting it without `model` takes that provider's model.
 */
provider?: string, 
/**
 * Empty goes by the provider again.
 */
model?: string, effort?: Effort, };

export type Conflict = { path: string, 
/**
 * Such as "the same lines were edited since".
 */
reason: string, 
/**
 * The first line of `current` that both changed, from 1. Null when the conflict is not about lines.
 */
line: number | null, 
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

export type ConflictSide = "ours" | "theirs";

export type ConflictedFile = { path: string, 
/**
 * Whether each side has the file. One that lacks it deleted it, or never had it.
 */
ours: boolean, theirs: boolean, };

export type ConnectionColour = "red" | "orange" | "yellow" | "green" | "blue" | "purple";

export type ConnectionSettings = { 
/**
 * Empty takes one from the file or the database.
 */
name: string, kind: DatabaseKind, 
/**
 * SQLite's file.
 */
path?: string | null, 
/**
 * A name, an address, or the absolute path of a Unix socket or its folder.
 */
host?: string | null, port?: number | null, user?: string | null, database?: string | null, 
/**
 * The default is `verify_full` for Neon, `require` for Supabase, and otherwise `prefer`.
 */
tls?: TlsMode | null, 
/**
 * A PEM file of the authorities to trust, in place of the system's.
 */
root_certificate?: string | null, 
/**
 * PEM files, for a server that asks who the client is.
 */
client_certificate?: string | null, client_key?: string | null, 
/**
 * PostgreSQL's start-up options, such as `-c search_path=shop`.
 */
options?: string | null, 
/**
 * PostgreSQL's `channel_binding=require`.
 */
channel_binding?: boolean | null, 
/**
 * Turso's address. For Supabase's API, its address if that is not the usual one.
 */
url?: string | null, 
/**
 * The reference of a Supabase project.
 */
project?: string | null, read_only?: boolean | null, colour?: ConnectionColour | null, 
/**
 * It is listed in every workspace, and not only in its own.
 */
everywhere?: boolean | null, };

export type ConnectionTest = { model: string, milliseconds: number, 
/**
 * It was asked to call a tool, and did.
 */
calls_tools: boolean, 
/**
 * What to know before relying on it, as sentences.
 */
warnings: Array<string>, };

export type ConsoleState = { transaction: TransactionState, running: boolean, };

/**
 * In tokens. The parts are estimates, scaled so that they add up to `used`.
 */
export type ContextUse = { window: number, 
/**
 * Nothing says what the window is, so the usual one is taken.
 */
window_assumed: boolean, used: number, 
/**
 * The system prompt, with AGENTS.md and the list of skills.
 */
instructions: number, 
/**
 * The descriptions of the tools.
 */
tools: number, 
/**
 * Prompts with their attachments, and the summary of a compaction.
 */
prompts: number, 
/**
 * The model's own text and calls.
 */
replies: number, results: number, };

export type ControlServer = { workspace: string, id: string, action: ServerAction, };

export type CopyEntry = { workspace: string, 
/**
 * A file, a link or a folder.
 */
from: string, 
/**
 * The copy's own path, where nothing is yet.
 */
to: string, 
/**
 * For `calls.cancel` and `progress` notices.
 */
ticket?: string, };

export type CountRows = { connection: string, table: TableName, view?: TableView, ticket?: string, };

/**
 * What Undo covers in a workspace.
 */
export type Coverage = { "state": "capturing", done: number, total: number, } | { "state": "covered", files: number, } | { "state": "too_large", message: string, } | { "state": "file_tools_only" } | { "state": "failed", error: WireError, };

export type DatabaseKind = "sqlite" | "postgres" | "mysql" | "supabase" | "supabase_api" | "neon" | "turso";

export type Dialect = "sqlite" | "postgres" | "mysql";

export type DiffSource = { "type": "unstaged" } | { "type": "staged" } | { "type": "commit", id: string, } | { "type": "since", revision: string, } | { "type": "conflict" };

export type DocumentInfo = { 
/**
 * The server for its language, if one is defined.
 */
server: string | null, state: ServerState | null, 
/**
 * The code map answers for definitions, references, hover and symbols, as no server does.
 */
uses_map: boolean, 
/**
 * The running server's `ServerCapabilities`, or the map's. `servers_changed` says when to ask again.
 */
capabilities: unknown, };

/**
 * An object, so that a result can gain fields later.
 */
export type Done = Record<symbol, never>;

/**
 * What one call did to one file.
 */
export type EditDetail = { path: string, status: FileStatus, added: number, removed: number, 
/**
 * Unified hunks from their `@@` lines on, cut when long.
 */
patch: string, };

/**
 * What `.editorconfig` files say of a file. Null where they say nothing.
 */
export type EditorConfig = { indent_with_tabs: boolean | null, indent_size: number | null, tab_width: number | null, trim_trailing_whitespace: boolean | null, insert_final_newline: boolean | null, max_line_length: number | null, };

export type EditorSettings = { font_family: string, font_size: number, zoom: number, word_wrap: boolean, minimap: boolean, vim: boolean, auto_save: AutoSave, format_on_save: boolean, inline_blame: boolean, };

/**
 * How long the model reasons.
 */
export type Effort = "default" | "none" | "minimal" | "low" | "medium" | "high" | "xhigh" | "max";

export type EntryKind = "absent" | "text" | "binary" | "image" | "link" | "folder" | "not_covered";

export type ErrorCode = "bad_request" | "unknown_method" | "not_found" | "not_a_file" | "not_a_directory" | "not_utf8" | "already_exists" | "not_empty" | "outside_workspace" | "changed_on_disk" | "busy" | "too_large" | "no_model" | "model_unreachable" | "key_refused" | "model_failed" | "no_tools" | "download_failed" | "unsupported" | "server_failed" | "database_unreachable" | "login_refused" | "tls_failed" | "not_a_database" | "sql_failed" | "read_only" | "session_lost" | "transaction_lost" | "no_repository" | "git_failed" | "no_identity" | "diverged" | "conflicted" | "would_lose_work" | "unmerged" | "bad_settings" | "newer_format" | "damaged" | "cancelled" | "io_error" | "internal";

export type Event = { 
/**
 * Rises through the whole record, with gaps.
 */
sequence: number, session: string, 
/**
 * Counts from 1. An event between rounds carries the latest round's number, and one
 * before the first round carries 1.
 */
round: number, 
/**
 * Milliseconds since 1970.
 */
time: number, 
/**
 * Its large texts are cut to their two ends, and an image has no data. `sessions.event` gives it whole.
 */
abridged?: boolean, } & ({ "type": "instructions", text: string, } | { "type": "round_start", prompt: string, model: string, 
/**
 * The replies are the tour's script, and no model wrote them.
 */
scripted: boolean, setup?: Setup, 
/**
 * What the model is told of the ways in which the setup differs from the one before.
 */
briefing?: string, kind?: RoundKind, provider?: string, 
/**
 * What the model is sent in place of a prompt that calls a skill or a command.
 */
expansion?: string, attachments?: Array<Attachment>, } | { "type": "reply_piece", text: string, reasoning: string, } | { "type": "retry", reason: string, wait_ms: number, attempt: number, } | { "type": "reply", text: string, reasoning: string, calls: Array<ToolCall>, usage: Usage | null, 
/**
 * With this reply in it.
 */
context?: ContextUse, } | { "type": "approval_asked", call: string, request: ApprovalRequest, 
/**
 * The session of the subagent that asks.
 */
subagent?: string, } | { "type": "approval_decided", call: string, allowed: boolean, note: string | null, 
/**
 * For each of the request's questions.
 */
answers?: Array<Array<string>>, } | { "type": "call_start", call: string, } | { "type": "call_output", call: string, text: string, } | { "type": "call_end", call: string, tool: string, outcome: Outcome, 
/**
 * The text that the model is sent.
 */
result: string, duration_ms: number, detail: CallDetail, } | { "type": "images_dropped", } | { "type": "tools_set_aside", tools: Array<string>, } | { "type": "external_session", agent: string, id: string, } | { "type": "typed_start", id: string, text: string, 
/**
 * The pid under which `jobs.read` has its output while it runs.
 */
job: number | null, } | { "type": "typed_end", id: string, outcome: Outcome, 
/**
 * In full and with its colour codes, cut in the middle only when it is huge.
 */
output: string, exit_code: number | null, 
/**
 * What the model is sent with the next prompt, if anything.
 */
for_model: string | null, } | { "type": "job_ended", pid: number, command: string, 
/**
 * Null for one that was stopped.
 */
exit_code: number | null, 
/**
 * As a typed command's.
 */
output: string, } | { "type": "configured" } | { "type": "stop_jobs_requested" } | { "type": "warning", message: string, } | { "type": "stop_requested" } | { "type": "waiting", message: string, } | { "type": "message_queued", message: Steering, } | { "type": "message_withdrawn", id: string, } | { "type": "message_delivered", message: Steering, } | { "type": "model_told", text: string, } | { "type": "compacting" } | { "type": "compacted", summary: string, tokens_before: number, usage: Usage | null, context: ContextUse, } | { "type": "window_found", speaker: string, assumed: number, tokens: number, } | { "type": "subagent_started", call: string, subagent: string, agent: string, background: boolean, } | { "type": "subagent_ended", subagent: string, stop: Stop, usage: Usage, } | { "type": "forked", from: string, title: string, } | { "type": "round_end", stop: Stop, error: WireError | null, 
/**
 * As the round left them. `review.changes` has their present state.
 */
files: Array<ChangedFile>, uncovered: Array<Uncovered>, 
/**
 * Which one, when `stop` is `limit`. `/continue` goes on.
 */
limit?: Limit, 
/**
 * Of the whole round, with its subagents and summaries.
 */
usage?: Usage, } | { "type": "reviewed", action: ReviewAction, paths: Array<string>, 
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

export type ExportRows = { workspace: string, connection: string, 
/**
 * Either a table, with its filters and order,
 */
table?: TableName, view?: TableView, 
/**
 * or one statement that only reads, which is run again, in `console` if that is given.
 */
sql?: string, console?: string, format: RowFormat, 
/**
 * In CSV, puts `'` before text that a spreadsheet would run as a formula.
 */
guard_formulas?: boolean, 
/**
 * Absolute, from the workspace, or from `~`. The file appears whole or not at all.
 */
path: string, 
/**
 * Without it, a file that exists is `already_exists`.
 */
overwrite?: boolean, 
/**
 * `export_progress` notices carry it.
 */
ticket?: string, };

export type ExportSession = { session: string, format?: SessionFormat, 
/**
 * Absolute, or from `~`. The file appears whole or not at all. Leave it out to get the text, up to 64 MiB.
 */
path?: string, 
/**
 * Without it, a file that exists is `already_exists`.
 */
overwrite?: boolean, 
/**
 * For `calls.cancel` and `progress` notices.
 */
ticket?: string, };

export type Exported = { 
/**
 * Absolute.
 */
path: string, rows: number, bytes: number, };

export type ExportedSession = { 
/**
 * A name for the file, from the session's title.
 */
name: string, 
/**
 * Absolute. Null when the text is returned.
 */
path: string | null, text: string | null, bytes: number, };

export type ExternalAgent = { 
/**
 * What `agent` is in `rounds.start` and `sessions.configure`.
 */
name: string, 
/**
 * Such as "Claude Code".
 */
title: string, settings: ExternalSettings, preset: boolean, 
/**
 * `config.toml` has a table for it.
 */
configured: boolean, installed: boolean, 
/**
 * A preset's command to install it, which Belay never runs.
 */
install: string | null, };

/**
 * `[external.NAME]` in `config.toml`: a program that speaks the Agent Client Protocol on standard input and output.
 */
export type ExternalSettings = { command: string, args?: Array<string>, 
/**
 * Values may hold `${NAME}`.
 */
env?: { [key in string]: string }, };

export type FileAtStep = { 
/**
 * Its `new` side is the file as it was when the step ended.
 */
diff: GitDiff, 
/**
 * Something outside Belay edited the file around this step, and only the versions before and after that are known.
 */
uncertain: boolean, };

export type FileContent = { "kind": "text", 
/**
 * With `\n` between lines, and no byte-order mark.
 */
text: string, version: string, encoding: string, line_ending: LineEnding, 
/**
 * What `files.put_buffer` stored, with any Undo or Redo since merged into it.
 */
unsaved: UnsavedText | null, editorconfig: EditorConfig, 
/**
 * Why it cannot be edited here: it is huge, or lies outside the workspace.
 */
read_only: string | null, } | { "kind": "image", url: string, bytes: number, version: string, } | { "kind": "database", bytes: number, } | { "kind": "unreadable", reason: string, };

export type FileDiff = { file: ChangedFile, old: Side, new: Side, 
/**
 * In order. A line ends after `\n`, and the lines between hunks pair up one to one.
 */
hunks: Array<Hunk>, 
/**
 * The diff ran out of time, so its hunks are right but larger than they need be.
 */
coarse: boolean, };

export type FileEdits = { path: string, 
/**
 * If the file is another version by now, the call fails with `changed_on_disk`.
 */
version?: string, 
/**
 * Each against the original, and none overlapping another.
 */
edits: Array<TextEdit>, };

export type FileMatch = { path: string, 
/**
 * The indexes of the matched characters, in code points.
 */
positions: Array<number>, };

export type FileMatches = { path: string, version: string, 
/**
 * The matches are in its unsaved text.
 */
unsaved: boolean, matches: Array<TextMatch>, };

export type FileProblems = { path: string, 
/**
 * The editor's revision that they are for. Null if they are for the file on disk.
 */
revision: number | null, problems: Array<CodeProblem>, };

export type FileStatus = "added" | "modified" | "deleted" | "renamed";

export type FilesAtStep = { 
/**
 * Each file that the session has changed up to and with this step, against how it found it. The first 2,000.
 */
files: Array<StepFile>, more_files: number, 
/**
 * The rounds up to this step whose versions `belay gc` has dropped. A file tool's patch is still in its event.
 */
pruned_rounds: Array<number>, };

export type FindDatabases = { workspace: string, 
/**
 * Absolute, or from the workspace, which is the default.
 */
folder?: string, 
/**
 * Any word of the caller's, by which `db.cancel` ends this call.
 */
ticket?: string, };

export type FindFiles = { workspace: string, 
/**
 * Matched loosely against paths. Empty matches all.
 */
query: string, limit?: number, };

export type FindLineOrigin = { workspace: string, 
/**
 * These three are a `LineWriter`'s.
 */
session: string, round: number, time: number, };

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

export type ForeignKey = { columns: Array<string>, table: TableName, 
/**
 * In the order of `columns`.
 */
references: Array<string>, };

export type ForgetQueries = { workspace: string, 
/**
 * Leave it out for all of the workspace's.
 */
entry?: number, };

export type ForkSession = { session: string, 
/**
 * The copy ends just before this round's prompt. The default is after the last round that has ended.
 */
before_round?: number, 
/**
 * The copy ends with this step of the trajectory, also within a round. For a subagent's step, with the call that began it.
 */
step?: string, 
/**
 * For `calls.cancel` and `progress` notices.
 */
ticket?: string, };

export type FoundDatabase = { 
/**
 * From the workspace if it is inside, and else absolute.
 */
path: string, bytes: number, };

export type FoundDatabases = { files: Array<FoundDatabase>, 
/**
 * The scan stopped at 500 databases or 200,000 files.
 */
cut: boolean, };

/**
 * In the order in which they are passed.
 */
export type Gate = "capability" | "definition" | "runtime" | "mode";

export type GitAction = { "type": "init" } | { "type": "commit", message: string, amend: boolean, } | { "type": "set_identity", name: string, email: string, global: boolean, } | { "type": "switch", name: string, } | { "type": "create_branch", name: string, from: string | null, } | { "type": "rename_branch", name: string, to: string, } | { "type": "delete_branch", name: string, force: boolean, } | { "type": "merge", name: string, } | { "type": "continue" } | { "type": "abort" } | { "type": "stash", message: string, } | { "type": "apply_stash", id: string, pop: boolean, } | { "type": "drop_stash", id: string, } | { "type": "fetch" } | { "type": "pull", kind: PullKind | null, } | { "type": "push", remote: string | null, force: boolean, } | { "type": "add_remote", name: string, url: string, } | { "type": "remove_remote", name: string, };

export type GitBase = { 
/**
 * The file in git's index, with `\n` between lines. Null if it is not there, or not text.
 */
text: string | null, };

export type GitChangedFile = { path: string, from: string | null, status: FileStatus, added: number, removed: number, binary: boolean, };

export type GitChanges = { 
/**
 * For a commit or a stash.
 */
commit: Commit | null, files: Array<GitChangedFile>, };

export type GitDiff = { 
/**
 * A submodule is a line of text that names its commit.
 */
old: Side, new: Side, 
/**
 * They have ids where they can be staged, unstaged or discarded singly. Their `state` means nothing.
 */
hunks: Array<Hunk>, coarse: boolean, };

export type GitFile = { 
/**
 * An untracked folder is listed once, with a slash at its end.
 */
path: string, state: GitState, };

/**
 * What git is in the middle of.
 */
export type GitOperation = "merge" | "rebase" | "cherry_pick" | "revert" | "patches" | "bisect";

export type GitOutcome = { 
/**
 * What git and its hooks printed, with colour codes.
 */
output: string, 
/**
 * Null if it went through. Conflicts are `conflicted`, and leave the operation in progress.
 */
error: WireError | null, };

export type GitState = "modified" | "added" | "untracked" | "deleted" | "renamed" | "conflicted";

export type HistorySize = { bytes: number, location: string, };

/**
 * Where a hit lies in its step.
 */
export type HitPlace = "message" | "arguments" | "result";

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

export type Image = { media_type: string, 
/**
 * In base64.
 */
data: string, };

export type InSession = { session: string, };

export type InWorkspace = { 
/**
 * The folder's absolute path.
 */
workspace: string, };

export type InstallSidecar = { name: string, 
/**
 * For `sidecars.cancel`, and for its progress notices.
 */
ticket?: string, 
/**
 * An absolute folder in place of Belay's own, for a build that bundles it.
 */
into?: string, };

/**
 * A command that went on after its call, or one that the user typed in the chat.
 */
export type Job = { pid: number, session: string, command: string, folder: string, 
/**
 * The absolute path of its log.
 */
log: string, 
/**
 * Milliseconds since 1970.
 */
started: number, ended: number | null, status: JobStatus, exit_code: number | null, by_user: boolean, sandboxed: boolean, };

export type JobStatus = "running" | "exited" | "stopped";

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

/**
 * What is left out stays as it is.
 */
export type LabelSession = { session: string, 
/**
 * One line of up to 200 characters.
 */
title?: string, archived?: boolean, };

export type LanguageServer = { id: string, 
/**
 * Such as "C and C++".
 */
label: string, command: string, patterns: Array<string>, root_markers: Array<string>, installed: boolean, 
/**
 * Where it was found.
 */
program: string | null, 
/**
 * The command that installs it on this system. Belay never runs it.
 */
install: string, built_in: boolean, 
/**
 * The settings have a table for it.
 */
customised: boolean, state: ServerState, 
/**
 * The folders for which it runs, relative to the workspace.
 */
roots: Array<string>, 
/**
 * What it says that it is doing, such as indexing.
 */
progress: string | null, error: WireError | null, };

export type Limit = "tool_rounds" | "spending" | "loop";

export type LineEnding = "lf" | "crlf" | "mixed";

export type LineOrigin = { 
/**
 * Null if it was not shared, or the session is deleted.
 */
prompt: string | null, 
/**
 * The call's id. Null unless the session is local.
 */
call: string | null, 
/**
 * The subagent whose call it was, and the parent's `agent` call that started it.
 */
subagent: string | null, parent_call: string | null, };

/**
 * From 1, with both ends.
 */
export type LineRange = { start: number, end: number, };

/**
 * A call of an agent that wrote lines.
 */
export type LineWriter = { session: string, round: number, 
/**
 * Milliseconds since 1970.
 */
time: number, 
/**
 * The tool's name, or the command.
 */
action: string, 
/**
 * Empty for a shared session whose author left prompts out, and for a deleted one.
 */
title: string, agent: string, 
/**
 * The session is in this data folder and can be opened. Otherwise it was deleted, or is known from `.orgtrack` alone.
 */
local: boolean, 
/**
 * For a shared session: who ran it, and with which model.
 */
author: string | null, model: string | null, };

export type ListChanges = { session: string, 
/**
 * Leave it out for the whole session.
 */
round?: number, 
/**
 * Only what is neither kept nor undone.
 */
pending_only?: boolean, };

export type ListGitChanges = { workspace: string, source: DiffSource, };

export type ListMcp = { workspace: string, 
/**
 * Return once no server is still starting.
 */
wait?: boolean, 
/**
 * Count the workspace as trusted for this call.
 */
trust?: boolean, };

/**
 * What is left out comes from the provider, or else from the default one.
 */
export type ListModels = { 
/**
 * A provider's name, or a preset's.
 */
provider?: string, base_url?: string, api?: Api, api_key?: string, proxy?: string, 
/**
 * For `models.test`.
 */
model?: string, };

export type ListSessions = { workspace: string, 
/**
 * Only the archived ones, or only the others. The default is both.
 */
archived?: boolean, 
/**
 * Only those whose title holds this text, in any case.
 */
title?: string, limit?: number, 
/**
 * The id of the last session of the page before.
 */
after?: string, };

export type ListSkills = { workspace: string, 
/**
 * Count the workspace as trusted for this call.
 */
trust?: boolean, };

export type ListTools = { workspace: string, 
/**
 * Gives the defaults for the agent and the mode, and the session's own policy.
 */
session?: string, agent?: string, mode?: Mode, 
/**
 * Count the workspace as trusted for this call.
 */
trust?: boolean, 
/**
 * Wait for the MCP servers that are starting.
 */
wait?: boolean, };

export type LocalDownload = { 
/**
 * For `local.install` and `local.remove`.
 */
source: string, bytes: number, complete: boolean, };

/**
 * What `local.install` would do.
 */
export type LocalPlan = { source: string, 
/**
 * The model's name.
 */
model: string, model_bytes: number, 
/**
 * The `llama-server` that was found. Null when it has to be downloaded.
 */
server: string | null, 
/**
 * Of the server's download, or 0.
 */
server_bytes: number, 
/**
 * What is still to be downloaded of both, after what an earlier attempt left.
 */
download_bytes: number, 
/**
 * Where the model is or will be.
 */
location: string, };

export type LocalSource = { 
/**
 * `OWNER/REPOSITORY` on Hugging Face, with `:QUANTIZATION` or `/FILE.gguf` after it if
 * wanted; or the absolute path of a GGUF file, or of a folder that holds one. The default
 * is the first suggestion.
 */
source?: string, };

export type LocalState = { "state": "stopped" } | { "state": "downloading", file: string, done: number, total: number, verifying: boolean, } | { "state": "starting" } | { "state": "running" } | { "state": "failed", error: WireError, };

export type LocalStatus = { state: LocalState, 
/**
 * The default comes first.
 */
suggestions: Array<LocalSuggestion>, 
/**
 * What has been downloaded, in whole or in part.
 */
downloads: Array<LocalDownload>, 
/**
 * The path of the server's log, once there is one.
 */
log: string | null, };

export type LocalSuggestion = { source: string, label: string, description: string, };

export type Log = { 
/**
 * Newest first, and never a parent before its child.
 */
commits: Array<Commit>, more: boolean, };

export type ManageMap = { workspace: string, action: MapCommand, };

export type MapAction = "search" | "node" | "callers" | "callees" | "impact";

export type MapAnswer = { 
/**
 * Best first.
 */
matches: Array<MapMatch>, 
/**
 * There are more than are listed.
 */
cut: boolean, };

export type MapCommand = "status" | "index" | "reindex" | "cancel" | "clear";

export type MapMatch = { symbol: Symbol, 
/**
 * Callers, callees or what would be affected. Empty for `search` and `node`.
 */
relatives: Array<Relative>, };

export type MapStatus = { files: number, symbols: number, references: number, 
/**
 * Indexed as far as they could be read.
 */
files_with_errors: number, bytes: number, 
/**
 * While it is indexing: files done, and their number.
 */
progress: [number, number] | null, };

export type MatchSteps = { session: string, text: string, };

export type McpServer = { name: string, 
/**
 * It comes from the workspace's `.mcp.json`, where it is edited.
 */
in_workspace: boolean, 
/**
 * As written, with its variables not filled in.
 */
settings: McpSettings, state: McpState, error: WireError | null, 
/**
 * The revision of the protocol that it speaks.
 */
revision: string | null, has_token: boolean, signed_in: boolean, tools: Array<McpTool>, };

export type McpServers = { 
/**
 * By name.
 */
servers: Array<McpServer>, 
/**
 * Why the workspace's `.mcp.json` cannot be read.
 */
error: WireError | null, };

/**
 * `[mcp.NAME]` in `config.toml`. It has a `url` or a `command`. `${NAME}` and `${NAME:-default}` in a value stand for
 * a variable of the user's environment.
 */
export type McpSettings = { url?: string, headers?: { [key in string]: string }, 
/**
 * For OAuth with a server that does not register clients by itself.
 */
client_id?: string, client_secret?: string, 
/**
 * The default is what the server asks for.
 */
scopes?: Array<string>, 
/**
 * A program, which is started in the workspace without a shell.
 */
command?: string, args?: Array<string>, env?: { [key in string]: string }, 
/**
 * Where the program starts, from the workspace.
 */
cwd?: string, 
/**
 * Seconds for a call. The default is 120.
 */
timeout?: number, 
/**
 * Seconds to start and list its tools. The default is 60.
 */
start_timeout?: number, enabled?: boolean, };

export type McpState = "off" | "untrusted" | "starting" | "ready" | "needs_sign_in" | "failed";

export type McpTool = { 
/**
 * `mcp__SERVER__TOOL`, made valid and unique.
 */
name: string, 
/**
 * As its server names it.
 */
own_name: string, description: string, read_only: boolean, 
/**
 * Why the model is not given it.
 */
set_aside: string | null, };

export type Mode = "build" | "plan" | "ask" | "debug" | "review";

export type ModelInfo = { id: string, context_window: number | null, price: Price | null, 
/**
 * Null when the server does not say.
 */
calls_tools: boolean | null, };

export type Models = { models: Array<string>, 
/**
 * The same models, with what the server says of each.
 */
details: Array<ModelInfo>, };

/**
 * A folder that has sessions and is gone.
 */
export type MovedProject = { path: string, sessions: number, 
/**
 * When its latest session was, in milliseconds since 1970.
 */
updated: number, 
/**
 * Its name or its files are like this workspace's.
 */
likely: boolean, };

export type Nothing = Record<symbol, never>;

export type Notice = { "type": "event", workspace: string, event: Event, } | { "type": "files_changed", workspace: string, paths: Array<string>, } | { "type": "coverage", workspace: string, coverage: Coverage, } | { "type": "settings_changed" } | { "type": "jobs_changed", workspace: string, } | { "type": "terminals_changed", workspace: string, } | { "type": "output", source: string, } | { "type": "problems", workspace: string, file: FileProblems, } | { "type": "servers_changed", workspace: string, } | { "type": "map_changed", workspace: string, status: MapStatus, } | { "type": "git_output", ticket: string, text: string, } | { "type": "git_changed", workspace: string, } | { "type": "connections_changed" } | { "type": "query_history_changed", workspace: string, } | { "type": "export_progress", ticket: string, rows: number, bytes: number, } | { "type": "progress", ticket: string, percent: number, } | { "type": "local_model", state: LocalState, } | { "type": "sessions_relinked", workspace: string, } | { "type": "mcp_changed", workspace: string, } | { "type": "sidecar_progress", ticket: string, name: string, bytes: number, total: number, } | { "type": "desktop_control", active: boolean, } | { "type": "launched", workspace: string | null, } | { "type": "session_deleted", workspace: string, session: string, } | { "type": "problem", error: WireError, } | { "type": "lagged" };

export type Objection = { 
/**
 * A piece of the command's own text.
 */
part: string, 
/**
 * Such as "it pushes to a remote".
 */
reason: string, };

/**
 * Something on this machine that can be a provider. Saving one with the preset's name and
 * `base_url` takes it.
 */
export type Offer = { kind: OfferKind, preset: string, label: string, base_url: string, 
/**
 * The variable that holds the key.
 */
key_variable: string | null, 
/**
 * A server's. A key is not used until the user takes it.
 */
models: Array<ModelInfo>, };

export type OfferKind = "key" | "server";

export type OnConflict = "abort" | "skip" | "restore";

export type OpenDatabaseFile = { workspace: string, 
/**
 * Absolute, from the workspace, or from `~`.
 */
path: string, };

export type OpenTerminal = { workspace: string, columns?: number, rows?: number, };

export type Operate = { workspace: string, 
/**
 * `show_file`, `create_file`, `modify_file`, `move_file`, `delete_file`, `create_directory`,
 * `move_directory` or `delete_directory`.
 */
operation: string, 
/**
 * As the tool of that name takes them.
 */
arguments: unknown, 
/**
 * For `calls.cancel` and `progress` notices.
 */
ticket?: string, };

export type Original = { text: string, 
/**
 * The `offset` of the rest. Null at the end.
 */
next: number | null, 
/**
 * Of the whole.
 */
lines: number, };

export type Outcome = "done" | "failed" | "denied" | "interrupted";

/**
 * The newest megabyte of a job's or terminal's output is held. A read gives up to 256 KiB of it.
 * Once a read has reached the end, one `output` notice tells when there is more.
 */
export type OutputPiece = { 
/**
 * Raw bytes with their escape codes, in base64. A character may be split between pieces.
 */
data: string, 
/**
 * Where to read from next.
 */
next: number, 
/**
 * Bytes between `from` and this piece that are no longer held.
 */
skipped: number, 
/**
 * There is more already: read again without waiting for a notice.
 */
more: boolean, };

export type PageFacts = { 
/**
 * Its headers keep it out of the Browser panel.
 */
refuses_framing: boolean, };

/**
 * One run of the SQL editor or of `belay db query`, or one Apply.
 */
export type PastQuery = { id: number, 
/**
 * Null for a path or URL that was never saved. The connection may have been removed since.
 */
connection: string | null, connection_name: string, 
/**
 * Passwords in it are hidden.
 */
sql: string, 
/**
 * It should not be run again: it was over 256 KiB and this is its start, or a password in it is hidden.
 */
cut: boolean, 
/**
 * Milliseconds since 1970.
 */
time: number, milliseconds: number, 
/**
 * Returned, over all its statements.
 */
rows: number, affected: number | null, error: WireError | null, };

export type Patch = { 
/**
 * For `git apply`. In base64 when it is not UTF-8.
 */
patch: string, base64: boolean, 
/**
 * The folders that were added to the session and have a patch of their own.
 */
other_folders: Array<string>, };

/**
 * Where several rules apply, the later of these wins.
 */
export type Permission = "allow" | "ask" | "deny";

/**
 * As in the Language Server Protocol: both from 0, and the character in UTF-16 code units.
 */
export type Position = { line: number, character: number, };

export type Preset = { name: string, 
/**
 * Such as "LM Studio".
 */
label: string, base_url: string, api: Api, 
/**
 * Where its key usually is. Null for a server that runs on the user's machine.
 */
key_variable: string | null, 
/**
 * The page on which a key is made.
 */
key_page: string | null, };

/**
 * US dollars for a million tokens.
 */
export type Price = { input: number, output: number, 
/**
 * The default is the price of input.
 */
cached?: number, 
/**
 * The default is the price of input.
 */
cache_write?: number, };

export type ProjectSetup = { 
/**
 * `Cargo`, `npm`, `Python`, `Go` or `Make`.
 */
kind: string, 
/**
 * The file by which it was recognised.
 */
manifest: string, 
/**
 * The program that its commands need.
 */
program: string, installed: boolean, install: string | null, build: string | null, test: string | null, run: string | null, };

/**
 * With its preset's defaults and the `BELAY_*` variables applied.
 */
export type Provider = { name: string, label: string, preset: string | null, 
/**
 * Null for the model that Belay runs itself.
 */
base_url: string | null, 
/**
 * The file of the model that Belay runs itself.
 */
gguf: string | null, api: Api, model: string | null, key_source: KeySource, key_variable: string | null, effort: Effort, 
/**
 * Of `model`. Null when it is assumed to be 128,000 tokens.
 */
context_window: number | null, 
/**
 * Of `model`.
 */
price: Price | null, one_call_at_a_time: boolean, vision: boolean, 
/**
 * Without any password.
 */
proxy: string | null, is_default: boolean, };

export type Providers = { providers: Array<Provider>, presets: Array<Preset>, };

export type Prune = { workspace: string, 
/**
 * Rounds that are wholly reviewed are pruned when older than this. The default is 30.
 */
older_than_days?: number, 
/**
 * For `calls.cancel` and `progress` notices.
 */
ticket?: string, };

export type Pruned = { rounds: number, objects: number, bytes_before: number, bytes_after: number, };

export type PullKind = "merge" | "rebase";

export type PutBuffer = { workspace: string, path: string, 
/**
 * Leave it out to discard the unsaved text.
 */
text?: string, 
/**
 * The version of the file that the text was based on.
 */
version?: string, };

export type QueryMap = { workspace: string, action: MapAction, 
/**
 * A name, which may be qualified as in `Cart.total`. With `path` and `position` it may be empty.
 */
query: string, path?: string, 
/**
 * Means the symbol that is named or defined there, or else the one around it.
 */
position?: Position, max_depth?: number, };

/**
 * The user may also answer in words of their own.
 */
export type Question = { question: string, options: Array<string>, 
/**
 * Several options may be chosen.
 */
multiple: boolean, };

export type Queued = { id: string, };

export type ReachSettings = { 
/**
 * Of Brave's key. The variable is `BRAVE_API_KEY`.
 */
search_key: KeySource, browser_provider: BrowserProvider, 
/**
 * The browser's program, where the usual places will not do.
 */
browser_executable: string | null, 
/**
 * No window is shown. With no display, none is shown anyway.
 */
browser_headless: boolean, };

export type ReadBlame = { workspace: string, path: string, 
/**
 * The editor's text. The default is the file's.
 */
text?: string, };

export type ReadDiff = { session: string, round?: number, pending_only?: boolean, path: string, 
/**
 * Lines that differ only in white space are shown as unchanged.
 */
ignore_whitespace?: boolean, };

export type ReadEvent = { session: string, sequence: number, };

export type ReadEvents = { session: string, 
/**
 * Only events with a higher sequence number.
 */
after?: number, 
/**
 * Only the rounds before this one.
 */
before_round?: number, 
/**
 * Only the latest whole rounds that hold about this many events, or about 2 MiB of them, and one round at least.
 */
latest?: number, 
/**
 * Leave out large results, outputs and images. Such an event is `abridged`.
 */
brief?: boolean, };

export type ReadFileAtStep = { session: string, step: string, path: string, 
/**
 * Compare with the file as the session found it, and not as it was just before this step.
 */
since_start?: boolean, };

export type ReadGitDiff = { workspace: string, source: DiffSource, path: string, 
/**
 * The old path of a renamed file.
 */
from?: string, ignore_whitespace?: boolean, };

export type ReadJob = { pid: number, 
/**
 * The `next` of the read before. Leave it out for all that is held.
 */
from?: number, };

export type ReadLog = { workspace: string, 
/**
 * Every branch, remote branch and tag. The default is HEAD and its upstream.
 */
all?: boolean, 
/**
 * Literal text to find in messages, in either case.
 */
search?: string, skip?: number, 
/**
 * 200 unless given, and at most 2,000.
 */
limit?: number, };

export type ReadOriginal = { session: string, 
/**
 * From a call's `detail.original`.
 */
id: string, 
/**
 * The first line, from 1.
 */
offset?: number, 
/**
 * How many lines. At most 1 MiB is returned.
 */
limit?: number, };

export type ReadOutside = { 
/**
 * An absolute path, such as that of a definition in a library.
 */
path: string, };

export type ReadPage = { connection: string, table: TableName, view?: TableView, 
/**
 * The `next` of the page before.
 */
after?: string, 
/**
 * 500 unless given, and at most 10,000. A page also ends at 8 MiB.
 */
limit?: number, 
/**
 * Any word of the caller's, by which `db.cancel` ends this call.
 */
ticket?: string, };

export type ReadPatch = { session: string, round?: number, pending_only?: boolean, 
/**
 * A folder that was added to the session. The default is its workspace.
 */
folder?: string, };

export type ReadQueryHistory = { workspace: string, connection?: string, 
/**
 * Literal text to find in the SQL, in either case.
 */
search?: string, 
/**
 * The id of the last entry of the page before. A page has 200.
 */
before?: number, };

export type ReadSteps = { session: string, 
/**
 * Only this round and the later ones, which is all that changes while a round runs.
 */
from_round?: number, };

export type ReadTerminal = { terminal: string, 
/**
 * The `next` of the read before. Leave it out for all that is held.
 */
from?: number, };

export type ReadTimeline = { workspace: string, path: string, 
/**
 * The `next` of the page before.
 */
after?: string, 
/**
 * Commits on a page: 50 unless given.
 */
limit?: number, };

export type ReadUrl = { url: string, };

export type RecentWorkspace = { path: string, name: string, opened: number, exists: boolean, };

export type RecordHit = { 
/**
 * For a hit in a subagent, its parent.
 */
session: string, round: number, 
/**
 * Null for a message.
 */
tool: string | null, 
/**
 * One line around the hit.
 */
snippet: string, 
/**
 * Of the hit within `snippet`, in UTF-16 code units.
 */
start: number, end: number, step: string, place: HitPlace, workspace: string, 
/**
 * The session's.
 */
title: string, archived: boolean, 
/**
 * Milliseconds since 1970.
 */
time: number, };

export type RecordHits = { 
/**
 * Newest first, one for a step.
 */
hits: Array<RecordHit>, 
/**
 * The `before` of the next page. Null at the end.
 */
next: number | null, };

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
paths?: Array<string>, dry_run?: boolean, on_conflict?: OnConflict, resolutions?: Array<Resolution>, stop_round?: boolean, 
/**
 * For `calls.cancel` and `progress` notices.
 */
ticket?: string, };

export type References = { 
/**
 * Local ones and then remote ones, each most recent first.
 */
branches: Array<Branch>, remotes: Array<Remote>, 
/**
 * Newest first.
 */
stashes: Array<Stash>, };

export type RefreshMcp = { workspace: string, 
/**
 * Leave it out for all.
 */
name?: string, };

export type Relative = { symbol: Symbol, 
/**
 * 1 for a direct one.
 */
depth: number, 
/**
 * The index among the relatives of the one through which it was reached. Null at depth 1.
 */
through: number | null, 
/**
 * The calls or uses, which lie in the caller's file.
 */
sites: Array<TextRange>, 
/**
 * Only the name matches: no scope, import or type shows that it is this symbol.
 */
by_name: boolean, };

export type RelinkSessions = { workspace: string, 
/**
 * Where the project was, as `sessions.moved` gives it.
 */
from: string, 
/**
 * For `calls.cancel` and `progress` notices.
 */
ticket?: string, };

export type Relinked = { sessions: number, };

export type Remote = { name: string, 
/**
 * Without any password.
 */
url: string, };

export type RemoveWorktree = { workspace: string, worktree: string, 
/**
 * Without it, uncommitted changes that the workspace lacks, ignored files that differ from its own, unsaved text
 * and commits on no branch are `would_lose_work`. Unmerged commits on its branch, which stays, are `unmerged`.
 */
force?: boolean, };

export type RemovedWorktree = { 
/**
 * Its branch, which stays if it has commits that the workspace lacks, or was not made for the worktree.
 */
kept_branch: string | null, };

export type ReplaceSettings = { 
/**
 * With `\n` between lines.
 */
text: string, 
/**
 * The text that was edited. If the file has another by now, the call fails with `changed_on_disk`.
 */
was: string, };

/**
 * How to install, build, test and run a project.
 */
export type RepoSetup = { projects: Array<ProjectSetup>, 
/**
 * Named by an example dotenv file, and set neither in `.env` nor in the environment.
 */
missing_variables: Array<string>, 
/**
 * Where the launched app said that it listens.
 */
url: string | null, };

export type Repository = { 
/**
 * Its top folder, which is the workspace or above it.
 */
root: string, 
/**
 * Null when HEAD is detached. During a rebase, the branch that is being rebased.
 */
branch: string | null, 
/**
 * Null before the first commit.
 */
head: string | null, 
/**
 * Null if there is none, or it is gone.
 */
upstream: string | null, ahead: number, behind: number, 
/**
 * The upstream's commit was this branch's before an amend or a rebase. A pull would bring the old commits back.
 */
rewritten: boolean, operation: GitOperation | null, 
/**
 * The message that git has prepared for the commit of a merge, a cherry-pick or a revert.
 */
prepared_message: string | null, shallow: boolean, 
/**
 * `index.lock` exists, so staging and committing fail for now.
 */
locked: boolean, conflicted: Array<ConflictedFile>, staged: Array<StatusFile>, unstaged: Array<StatusFile>, untracked: Array<StatusFile>, 
/**
 * Files left out of the lists, each of which has at most 20,000.
 */
omitted: number, };

export type RepositoryState = { 
/**
 * Null outside a repository.
 */
repository: Repository | null, };

/**
 * What a page sends on the WebSocket at `/v1/socket`, whose subprotocols are `belay` and
 * `token.TOKEN`.
 */
export type RequestFrame = { id: number, method: string, parameters: unknown, };

export type ResizeTerminal = { terminal: string, columns: number, rows: number, };

export type Resolution = { path: string, choice: Choice, version?: string, };

export type ResolveConflict = { workspace: string, path: string, take: ConflictSide, };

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
stop_round?: boolean, 
/**
 * Stop the session's jobs before files are reverted.
 */
stop_jobs?: boolean, 
/**
 * For `calls.cancel` and `progress` notices.
 */
ticket?: string, };

export type ResultColumn = { name: string, 
/**
 * Empty where the database names none.
 */
type: string, kind: ValueKind, };

export type ReviewAction = "keep" | "unkeep" | "undo" | "redo";

export type ReviewState = "pending" | "kept" | "undone" | "mixed";

export type RoundKind = "prompt" | "continue" | "compact";

export type RoundStarted = { session: string, round: number, };

export type RoundSummary = { round: number, 
/**
 * Milliseconds since 1970.
 */
began: number, 
/**
 * Null while it runs.
 */
ended: number | null, model: string, stop: Stop | null, 
/**
 * So far, with its subagents.
 */
usage: Usage, 
/**
 * As the round left them.
 */
files: Array<StepFile>, 
/**
 * A restored checkpoint has taken it out of the conversation.
 */
abandoned: boolean, };

export type RowChange = { "type": "update", key: string, values: { [key in string]: CellValue | null }, } | { "type": "insert", values: { [key in string]: CellValue | null }, } | { "type": "delete", key: string, };

export type RowCount = { rows: number, };

export type RowFilter = { column: string, comparison: Comparison, value: CellValue | null, };

export type RowFormat = "csv" | "json" | "sql";

export type RowOrder = { column: string, descending: boolean, };

export type RowPage = { 
/**
 * The table's, in its order.
 */
columns: Array<ResultColumn>, rows: Array<Array<CellValue | null>>, 
/**
 * For each row, what names it in a change. Null if the table has no key.
 */
keys: Array<string> | null, 
/**
 * Null on the last page.
 */
next: string | null, milliseconds: number, };

/**
 * It names either a tool or a command.
 */
export type Rule = { tool?: string, 
/**
 * The words that a part of a command begins with, such as `git push`.
 */
command?: string, 
/**
 * The part must have no further words.
 */
exact?: boolean, permission: Permission, 
/**
 * The absolute path of the one workspace in which it holds. Leave it out for all.
 */
workspace?: string, };

export type RunSql = { workspace: string, connection: string, 
/**
 * Any word of the caller's. Runs with the same one share a session on the server, and so a transaction.
 */
console: string, 
/**
 * The whole text, as a `DELIMITER` line may stand before the part to run. At most 64 MiB.
 */
sql: string, 
/**
 * The part to run. The default is all of it.
 */
from?: number, to?: number, 
/**
 * Rows for each statement: 500 unless given, and at most 100,000. A run's rows also end at 32 MiB.
 */
limit?: number, 
/**
 * Gives each statement's plan in place of running it.
 */
explain?: boolean, 
/**
 * The user has answered the `questions` with yes.
 */
confirmed?: boolean, ticket?: string, };

export type RunTyped = { workspace: string, 
/**
 * Leave it out to start a session.
 */
session?: string, 
/**
 * It begins with `/NAME` or `!`.
 */
text: string, 
/**
 * For a command that begins a round.
 */
attachments?: Array<Attachment>, };

export type SandboxKind = "bubblewrap" | "landlock" | "seatbelt" | "none";

export type SandboxStatus = { 
/**
 * What commands run in. `none` also under the autonomy `full`.
 */
kind: SandboxKind, autonomy: Autonomy, 
/**
 * Sentences about what is in force.
 */
in_force: Array<string>, 
/**
 * Sentences about what is not, and why.
 */
gaps: Array<string>, };

export type SaveAgent = { workspace: string, 
/**
 * Letters, digits, `-` and `_`.
 */
name: string, 
/**
 * In the workspace's `.belay/agents`, and not in the user's settings.
 */
in_workspace?: boolean, 
/**
 * The whole Markdown file. Leave it out to delete the file.
 */
text?: string, };

export type SaveConnection = { workspace: string, 
/**
 * Leave it out to add one.
 */
connection?: string, settings: ConnectionSettings, 
/**
 * The password or token. Leave it out to keep the stored one, and make it empty to remove that.
 */
secret?: string, };

/**
 * What is left out stays as it is.
 */
export type SaveEditorSettings = { 
/**
 * Empty for the bundled one.
 */
font_family?: string, 
/**
 * 8 to 40.
 */
font_size?: number, 
/**
 * Of the whole window, in percent from 50 to 300.
 */
zoom?: number, word_wrap?: boolean, minimap?: boolean, vim?: boolean, auto_save?: AutoSave, format_on_save?: boolean, 
/**
 * Who last changed the cursor's line is shown at its end.
 */
inline_blame?: boolean, };

export type SaveExternalAgent = { 
/**
 * Letters, digits, `-` and `_`. A preset's name changes how that is started.
 */
name: string, 
/**
 * Leave it out to remove the agent, or to put a preset back as it was.
 */
settings?: ExternalSettings, };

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

export type SaveMcp = { 
/**
 * Up to 64 letters, digits, `-`, `_` and `.`.
 */
name: string, 
/**
 * Leave it out to remove the server, with its token and sign-in.
 */
settings?: McpSettings, 
/**
 * A bearer token, which goes to the keychain. Empty removes it.
 */
token?: string, };

/**
 * What is left out stays as it is. Empty text, or the number 0, removes a setting.
 */
export type SaveProvider = { 
/**
 * Letters, digits, `-` and `_`. A provider that has a preset's name takes its defaults.
 */
name: string, 
/**
 * For a provider of another name.
 */
preset?: string, base_url?: string, api?: Api, model?: string, 
/**
 * Goes to the keychain.
 */
api_key?: string, 
/**
 * The environment variable that holds its key.
 */
key_variable?: string, effort?: Effort, 
/**
 * The model that `context_window` and `price` are for. The default is the provider's, after this change.
 */
for_model?: string, 
/**
 * Tokens.
 */
context_window?: number, price?: Price, remove_price?: boolean, one_call_at_a_time?: boolean, vision?: boolean, 
/**
 * A URL. The default is the system's proxy.
 */
proxy?: string, 
/**
 * New sessions use it. The first provider is the default anyway.
 */
make_default?: boolean, };

/**
 * What is left out stays as it is.
 */
export type SaveReach = { 
/**
 * Brave's key, which goes to the keychain. Empty removes it.
 */
search_key?: string, browser_provider?: BrowserProvider, 
/**
 * Empty removes it.
 */
browser_executable?: string, browser_headless?: boolean, };

/**
 * Adds a server, or changes a built-in one. What is left out stays as it is.
 */
export type SaveServer = { id: string, 
/**
 * The program and its arguments, quoted as in a shell.
 */
command?: string, 
/**
 * Such as `*.rs` or `Dockerfile`.
 */
patterns?: Array<string>, root_markers?: Array<string>, 
/**
 * Drops the user's table: a built-in server is as it came, and an added one is gone.
 */
remove?: boolean, };

/**
 * What is left out stays as it is.
 */
export type SaveSettings = { base_url?: string, model?: string, 
/**
 * Goes to the keychain. Empty removes it.
 */
api_key?: string, one_call_at_a_time?: boolean, max_tool_rounds?: number, theme?: Theme, max_file_mib?: number, cover_ignored_folders?: boolean, vision?: boolean, autonomy?: Autonomy, 
/**
 * All of them.
 */
rules?: Array<Rule>, sandbox_network?: boolean, sandbox_writable?: Array<string>, 
/**
 * Empty removes it.
 */
license_fallback?: string, 
/**
 * 0 removes it.
 */
spending_limit?: number, notifications?: boolean, editor?: SaveEditorSettings, 
/**
 * All of them.
 */
keys?: { [key in string]: string }, };

export type SaveState = { workspace: string, key: string, 
/**
 * Null removes the key.
 */
value: unknown, };

export type SaveWorktreeSettings = { copy: Array<string>, };

export type Saved = { version: string, };

export type SavedConnection = { id: string, settings: ConnectionSettings, dialect: Dialect, 
/**
 * Where it leads, in a line with no secret.
 */
address: string, 
/**
 * Where its password or token is kept.
 */
secret: KeySource, };

export type Schema = { name: string, system: boolean, };

export type Schemas = { 
/**
 * The system's own come last.
 */
schemas: Array<Schema>, 
/**
 * Where a name without a schema is looked for first.
 */
current: string | null, };

/**
 * A newer search in the same workspace ends an older one, which fails with `cancelled`.
 */
export type SearchFiles = { workspace: string, 
/**
 * It matches within a line. Empty finds nothing.
 */
query: string, regex?: boolean, match_case?: boolean, whole_word?: boolean, 
/**
 * Globs or folders, with commas between them.
 */
include?: string, exclude?: string, 
/**
 * Nothing is written. With `regex`, `$1`, `${name}`, `$&`, `\n` and `\t` are filled in.
 */
replacement?: string, };

export type SearchRecord = { 
/**
 * Leave it out for every workspace.
 */
workspace?: string, 
/**
 * Literal, in any case, and up to 1,000 characters. Empty text finds nothing.
 */
text: string, 
/**
 * The default is 50, and the most 1,000. The calls of one reply are never split, so a page may have more.
 */
limit?: number, 
/**
 * The `next` of the page before.
 */
before?: number, };

export type SearchResults = { 
/**
 * By path.
 */
files: Array<FileMatches>, 
/**
 * It stopped at 10,000 matches.
 */
cut: boolean, };

export type SentMessage = { role: SentRole, text: string, calls: Array<ToolCall>, 
/**
 * The call that it answers.
 */
call: string | null, images: number, };

/**
 * Built from the record by the code that builds every request, before a protocol's own framing.
 */
export type SentRequest = { model: string, 
/**
 * Those that had passed their gates. One that is loaded on demand was only named until then.
 */
tools: Array<string>, messages: Array<SentMessage>, };

export type SentRole = "system" | "user" | "assistant" | "tool";

export type ServerAction = "start" | "stop" | "restart" | "enable" | "disable";

export type ServerFacts = { 
/**
 * Such as `PostgreSQL 15.8`.
 */
version: string, 
/**
 * Null for a file.
 */
encrypted: boolean | null, milliseconds: number, };

export type ServerFrame = { "type": "result", id: number, result: unknown, } | { "type": "error", id: number, error: WireError, } | { "type": "notice", notice: Notice, };

export type ServerLog = { 
/**
 * Its last 256 KiB.
 */
text: string, };

export type ServerState = "not_installed" | "disabled" | "untrusted" | "idle" | "stopped" | "starting" | "running" | "failed";

export type Session = { id: string, workspace: string, title: string, agent: string, mode: Mode, 
/**
 * The absolute paths of the folders that were added to it. A changed file in one of them is
 * named by its absolute path.
 */
folders: Array<string>, 
/**
 * The worktree in which it works now, and from which its calls' relative paths start.
 */
worktree: string | null, 
/**
 * Every worktree that it or its subagents have worked in. A changed file in one is named by its absolute path.
 */
worktrees: Array<string>, rounds: number, 
/**
 * Milliseconds since 1970.
 */
updated: number, running: boolean, 
/**
 * How many files have changes that are neither kept nor undone.
 */
pending_files: number, 
/**
 * Its round waits for an approval or an answer.
 */
needs_you: boolean, 
/**
 * How its latest round ended.
 */
stop?: Stop, 
/**
 * For a subagent, which is not listed and takes no prompt: the session that started it.
 */
parent: string | null, 
/**
 * Of all its rounds and subagents.
 */
usage: Usage, 
/**
 * Null for the default one.
 */
provider: string | null, 
/**
 * Null for the provider's.
 */
model: string | null, effort: Effort, 
/**
 * It is out of the usual list until its next round, and is still found by a search.
 */
archived: boolean, };

export type SessionEvents = { session: Session, events: Array<Event>, 
/**
 * `latest` left earlier rounds out. This is the `before_round` that reads them.
 */
earlier?: number, };

export type SessionFormat = "jsonl" | "markdown" | "html";

export type SetCoverage = { workspace: string, 
/**
 * Cover commands however large the folder is, or file tools alone.
 */
commands: boolean, };

export type SetSharing = { workspace: string, share: boolean, prompts: boolean, };

export type SetTrust = { workspace: string, trusted: boolean, };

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
max_file_mib: number, cover_ignored_folders: boolean, 
/**
 * The model is sent the images that it reads.
 */
vision: boolean, autonomy: Autonomy, rules: Array<Rule>, 
/**
 * Commands in the sandbox may use the network.
 */
sandbox_network: boolean, 
/**
 * More folders that they may write: absolute, or beginning with `~`.
 */
sandbox_writable: Array<string>, 
/**
 * The SPDX id for headers in a workspace that declares no licence.
 */
license_fallback: string | null, 
/**
 * US dollars that a session may spend before it stops and asks.
 */
spending_limit: number | null, 
/**
 * The system shows a notification when a session needs the user.
 */
notifications: boolean, 
/**
 * The default provider has a model, so a round can start.
 */
has_model: boolean, editor: EditorSettings, 
/**
 * The keys that the user has changed, by the command's id. An empty text takes a command's keys away.
 */
keys: { [key in string]: string }, };

/**
 * What a round runs as.
 */
export type Setup = { agent: string, mode: Mode, 
/**
 * The folders that were added to the session.
 */
folders: Array<string>, 
/**
 * The worktree in which the round begins. Relative paths in its calls start there, until one has `moved_to`.
 */
worktree?: string, 
/**
 * The tools that passed their gates.
 */
tools: Array<string>, 
/**
 * The skills that the model was told of.
 */
skills?: Array<string>, };

export type Severity = "error" | "warning" | "information" | "hint";

export type Sharing = { 
/**
 * Lineage is also written to `.orgtrack/traces/`, for the rounds so far too. Switching it off leaves the files.
 */
share: boolean, 
/**
 * With each round's prompt, its session's title, and the text of commands.
 */
prompts: boolean, };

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

export type SidecarSource = "belay" | "path";

export type SidecarStatus = { 
/**
 * `agent-browser`, `playwright-cli` or `peekaboo`.
 */
name: string, 
/**
 * The tool that needs it.
 */
tool: string, 
/**
 * The pinned version. Null for one that Belay does not download.
 */
version: string | null, 
/**
 * It exists for this system and processor.
 */
supported: boolean, 
/**
 * Null when it is not installed.
 */
program: string | null, source: SidecarSource | null, 
/**
 * A sentence on how to get it.
 */
how_to_get: string, };

export type SignIn = { 
/**
 * For the user's browser.
 */
url: string, };

export type Skill = { 
/**
 * It is typed as `/NAME`.
 */
name: string, description: string, 
/**
 * The absolute path of its `SKILL.md`.
 */
file: string, in_workspace: boolean, 
/**
 * The model is told of it. Otherwise only the user can call it.
 */
for_model: boolean, 
/**
 * Why it cannot be used: its file is wrong, or its workspace is not trusted.
 */
error: WireError | null, };

/**
 * The files as they were before Source Control changed them.
 */
export type Snapshot = { id: number, 
/**
 * `discard`, `resolve`, `apply`, `abort`, or `restore` for the taking back of another.
 */
action: string, time: number, 
/**
 * The first 20.
 */
paths: Array<string>, files: number, };

export type SplitSql = { connection: string, sql: string, };

export type SqlQuestion = { from: number, to: number, 
/**
 * What the statement would do, as a sentence.
 */
reason: string, };

export type SqlRun = { 
/**
 * If there are any, nothing ran: ask the user, and run again with `confirmed`.
 */
questions: Array<SqlQuestion>, 
/**
 * One for each statement, and more for a procedure with several results. The first error is the last of them.
 */
results: Array<StatementResult>, 
/**
 * Statements that did not run because of that error.
 */
skipped: number, transaction: TransactionState, 
/**
 * The connection had ended and was opened again, so temporary tables and settings are gone.
 */
reconnected: boolean, };

/**
 * From its first word to the end of its delimiter.
 */
export type SqlStatement = { from: number, to: number, };

export type SqlStatements = { dialect: Dialect, statements: Array<SqlStatement>, };

export type SqlText = { sql: string, };

export type StageFiles = { workspace: string, 
/**
 * Files or folders. Empty means all that are not conflicted.
 */
paths: Array<string>, 
/**
 * Ids from `git.diff`, of the one file in `paths`. A stale one is `changed_on_disk`. An id is
 * `OLD_START:OLD_END:NEW_START:NEW_END:MARK`, with lines from 0, and narrower ranges name a part of its hunk.
 */
hunks?: Array<string>, 
/**
 * Stage a conflicted file even if it still has conflict markers.
 */
force?: boolean, };

export type StartRound = { workspace: string, 
/**
 * Leave it out to start a session.
 */
session?: string, 
/**
 * `/compact`, `/continue`, `/init` and a skill's `/NAME` are carried out, and each `@PATH`,
 * `@"PATH"` or `@PATH:FIRST-LAST` that exists is attached.
 */
prompt: string, attachments?: Array<Attachment>, 
/**
 * For this round. The default is the session's own, or the one in the settings.
 */
provider?: string, 
/**
 * Another model of that provider, for this round.
 */
model?: string, 
/**
 * For this round.
 */
effort?: Effort, approvals?: Approvals, 
/**
 * The session keeps it. The default is the session's own, or `coder`.
 */
agent?: string, 
/**
 * The session keeps it. The default is the session's own, or `build`.
 */
mode?: Mode, 
/**
 * Commands run as on a system that has no sandbox.
 */
no_sandbox?: boolean, 
/**
 * Count the workspace as trusted for this round.
 */
trust?: boolean, 
/**
 * Move the session into a new worktree first.
 */
worktree?: boolean, 
/**
 * End the session's jobs before the round's last event.
 */
stop_jobs?: boolean, };

export type Stash = { id: string, message: string, time: number, };

export type StatementResult = { from: number, to: number, 
/**
 * Its first word, in capitals.
 */
verb: string, 
/**
 * Empty for a statement that returns no rows.
 */
columns: Array<ResultColumn>, rows: Array<Array<CellValue | null>>, 
/**
 * It has more rows than these.
 */
more: boolean, 
/**
 * It only reads, and calls no function that may write, so it can be run again for more rows or an export.
 */
repeatable: boolean, affected: number | null, 
/**
 * Set for a plain SELECT of one table's columns outside a transaction. With `keys`, its rows can be edited.
 */
source: TableName | null, keys: Array<string> | null, 
/**
 * The server's notices and warnings.
 */
notices: Array<string>, error: WireError | null, 
/**
 * Where in the whole text the error is, if the database says.
 */
error_at: number | null, milliseconds: number, };

export type StatusFile = { path: string, from: string | null, state: GitState, 
/**
 * A submodule or a repository within this one. It is opened as a workspace, and cannot be discarded.
 */
repository: boolean, };

export type Steer = { session: string, text: string, attachments?: Array<Attachment>, };

/**
 * What the user said while a round was running.
 */
export type Steering = { id: string, text: string, attachments: Array<Attachment>, 
/**
 * What the model is sent in place of a text that calls a skill.
 */
expansion?: string, };

export type Step = { 
/**
 * It stays the same while the step runs, and ever after.
 */
id: string, kind: StepKind, 
/**
 * The session's round, also for a subagent's step.
 */
round: number, 
/**
 * When it began, in milliseconds since 1970.
 */
time: number, 
/**
 * The sequence number of its last event so far, or of its first for a call that began a subagent. Replay goes
 * in this order, and the chat at a step is that of the events up to this number.
 */
moment: number, 
/**
 * One line: the command, the path, or the first words.
 */
subject: string, 
/**
 * For a subagent's step: the id of the call that began the subagent.
 */
parent?: string, 
/**
 * For a subagent's step: its session.
 */
subagent?: string, tool?: string, 
/**
 * The call's id in its own session.
 */
call?: string, call_kind?: CallKind, 
/**
 * A call or typed command without one is waiting or running. A halt has one too.
 */
outcome?: Outcome, 
/**
 * Without the wait for an approval. For a reply, how long the model took.
 */
duration_ms?: number, 
/**
 * A few words, such as "4 matches".
 */
summary?: string, exit_code?: number, approval?: StepApproval, 
/**
 * What it changed, commands included: the first 200.
 */
files?: Array<StepFile>, 
/**
 * How many more it changed.
 */
more_files?: number, 
/**
 * The paths that its arguments name.
 */
paths?: Array<string>, 
/**
 * Of the request whose reply begins with this step.
 */
usage?: Usage, };

export type StepApproval = { 
/**
 * Null while it waits, or if the round ended first.
 */
allowed: boolean | null, waited_ms: number, };

export type StepDetail = { step: Step, 
/**
 * Its own events, whole. For a call: the reply with this call alone, its approvals, and its output so far or its end.
 */
events: Array<Event>, };

export type StepFile = { 
/**
 * Absolute in an added folder or a worktree.
 */
path: string, 
/**
 * The old path of one that was renamed.
 */
from?: string, status: FileStatus, added: number, removed: number, };

export type StepKind = "prompt" | "message" | "reply" | "call" | "typed" | "review" | "note" | "halt";

export type Steps = { session: Session, rounds: Array<RoundSummary>, 
/**
 * In order, with a subagent's steps right after the call that began it.
 */
steps: Array<Step>, };

export type Stop = "done" | "cancelled" | "limit" | "error";

export type StoredValue = unknown;

export type Symbol = { name: string, 
/**
 * The class, type or module around it.
 */
container: string | null, kind: SymbolKind, path: string, 
/**
 * Of its name.
 */
range: TextRange, 
/**
 * Of its whole definition, from 0.
 */
first_line: number, last_line: number, signature: string, };

export type SymbolKind = "function" | "method" | "class" | "interface" | "enum" | "type" | "constant" | "module" | "macro" | "file";

/**
 * Calls run side by side, so await one before making the next for the same file.
 */
export type SyncDocument = { workspace: string, path: string, 
/**
 * The editor's own count, which rises with each call.
 */
revision: number, 
/**
 * All of it, with `\n` between lines. It opens the document.
 */
text?: string, 
/**
 * In place of `text`: what changed since `revision - 1`, applied one after another. If Belay has
 * another revision, the call fails with `changed_on_disk` and the whole text has to be sent.
 */
changes?: Array<TextChange>, };

export type Table = { name: TableName, kind: TableKind, columns: Array<TableColumn>, 
/**
 * The columns that name a row: the primary key, a unique index without NULL, or SQLite's rowid, which is not in `columns`.
 */
key: Array<string>, indexes: Array<TableIndex>, foreign_keys: Array<ForeignKey>, 
/**
 * Why its rows cannot be edited in the grid, as a sentence.
 */
read_only: string | null, };

export type TableColumn = { name: string, type: string, kind: ValueKind, nullable: boolean, 
/**
 * An SQL expression, or words such as `auto_increment`.
 */
default: string | null, 
/**
 * The database computes it, so it cannot be set.
 */
generated: boolean, };

export type TableColumnNames = { table: TableName, columns: Array<string>, };

export type TableEntry = { name: string, kind: TableKind, 
/**
 * An estimate that costs no scan, where the database has one.
 */
rows: number | null, };

export type TableIndex = { name: string, 
/**
 * Names, or the text of expressions.
 */
columns: Array<string>, unique: boolean, primary: boolean, };

export type TableKind = "table" | "view" | "materialized_view";

export type TableName = { 
/**
 * In MySQL the database, and in SQLite `main`.
 */
schema: string, name: string, };

export type TableView = { 
/**
 * A row has to pass them all.
 */
filters: Array<RowFilter>, 
/**
 * The user's own SQL for the `WHERE` clause, besides the filters.
 */
condition: string | null, order: Array<RowOrder>, };

export type TakeBack = { workspace: string, snapshot: number, };

export type Terminal = { id: string, 
/**
 * The shell's name.
 */
title: string, folder: string, pid: number, 
/**
 * Null while its shell runs.
 */
exit_code: number | null, };

/**
 * The offsets count UTF-16 code units from the start of the text.
 */
export type TextChange = { from: number, to: number, text: string, };

/**
 * A `TextEdit` of the Language Server Protocol.
 */
export type TextEdit = { range: TextRange, newText: string, };

export type TextMatch = { range: TextRange, 
/**
 * The line around it, cut where it is long.
 */
before: string, text: string, after: string, replacement: string | null, };

export type TextRange = { start: Position, end: Position, };

export type Theme = "system" | "dark" | "light";

export type Timeline = { 
/**
 * Newest first.
 */
rows: Array<TimelineRow>, next: string | null, 
/**
 * The clone is shallow, so older commits are missing.
 */
shallow: boolean, 
/**
 * Traces that could not be read, or git's failure. The rows are the rest.
 */
problems: Array<WireError>, };

export type TimelineKind = "commit" | "session";

export type TimelineRow = { kind: TimelineKind, 
/**
 * For a session, the latest commit that took in its lines.
 */
commit: string | null, session: string | null, 
/**
 * Where a session's lines are in the file now.
 */
lines: Array<LineRange>, time: number, 
/**
 * A commit's first line, or a session's title.
 */
summary: string, 
/**
 * A commit's author, or a session's agent.
 */
author: string, 
/**
 * The file's path then: for `git.diff`, or for `review.diff` of the writer's session and round.
 */
path: string, 
/**
 * Its path before a commit that renamed it.
 */
from: string | null, 
/**
 * A session row is one round. This is its last call that wrote the file.
 */
writer: LineWriter | null, work: WorkState | null, 
/**
 * `review.diff` has the round. Otherwise show `commit`, or the lines in the editor.
 */
reviewable: boolean, };

/**
 * As in `psql`. In `mysql` they are DISABLED, PREFERRED, REQUIRED, VERIFY_CA and VERIFY_IDENTITY, and there is no `allow`.
 */
export type TlsMode = "disable" | "allow" | "prefer" | "require" | "verify_ca" | "verify_full";

export type Todo = { content: string, status: TodoStatus, };

export type TodoStatus = "pending" | "in_progress" | "completed";

export type ToolCall = { 
/**
 * Unique within the session.
 */
id: string, name: string, 
/**
 * JSON, exactly as the model wrote it: it may be malformed.
 */
arguments: string, };

export type ToolStatus = { name: string, 
/**
 * The first that stops it. Null when the model has it.
 */
gate: Gate | null, reason: string | null, description: string, capability: Capability | null, 
/**
 * Such as `group:fs`.
 */
group: string | null, 
/**
 * It is not in the request until `tool_search` loads it. A call to it works all the same.
 */
on_demand: boolean, 
/**
 * The session's own policy for it.
 */
policy: Permission | null, };

export type Toolset = "standard" | "compact";

export type Tour = { workspace: string, 
/**
 * The prompt to put in the composer.
 */
prompt: string, };

export type TransactionState = "none" | "open" | "failed";

export type Trash = { workspace: string, 
/**
 * Files and folders.
 */
paths: Array<string>, 
/**
 * For `calls.cancel` and `progress` notices. What has gone to the trash by then stays there.
 */
ticket?: string, };

export type TypedCommand = { 
/**
 * With its slash. `!` stands for a shell command.
 */
name: string, 
/**
 * Its arguments, such as `PATH [containing TEXT]`.
 */
usage: string, description: string, };

export type TypedResult = { session: string, 
/**
 * Names its `typed_start` and `typed_end` events.
 */
id: string, 
/**
 * A shell command goes on as this job, and its `typed_end` comes later.
 */
job: number | null, 
/**
 * The command began this round, and has no events of its own.
 */
round: number | null, output: string, };

export type Uncovered = { path: string, reason: string, };

export type Undo = { session: string, 
/**
 * This round and the later ones. The default is the latest with something to undo.
 */
round?: number, 
/**
 * All that the session changed after this step of its trajectory, in place of `round`, `only`, `all` and `hunks`.
 */
after_step?: string, 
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
stop_round?: boolean, 
/**
 * Stop the session's jobs first. Without it they go on, and may write the files again.
 */
stop_jobs?: boolean, 
/**
 * For `calls.cancel` and `progress` notices.
 */
ticket?: string, };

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
 * The commands of the session's jobs that are still running.
 */
running_jobs: Array<string>, 
/**
 * Sentences for the user, such as that a commit remains.
 */
notes: Array<string>, };

export type UnsavedText = { text: string, 
/**
 * The version of the file that it was based on.
 */
version: string, 
/**
 * That version's text, from `files.read`, once the file is another.
 */
base?: string, };

export type UrlParts = { settings: ConnectionSettings, secret: string | null, 
/**
 * The names of the URL's parameters that Belay has no use for.
 */
ignored: Array<string>, };

export type Usage = { 
/**
 * All of them, cached ones included.
 */
input_tokens: number, 
/**
 * Reasoning included.
 */
output_tokens: number, 
/**
 * The part of the input that was read from the provider's cache.
 */
cached_tokens: number, 
/**
 * The part of the input that was written to it.
 */
cache_write_tokens: number, 
/**
 * US dollars. Null unless the provider reports it or a price is set.
 */
cost: number | null, };

/**
 * How a column's values are aligned, compared and viewed.
 */
export type ValueKind = "integer" | "number" | "text" | "bytes" | "json" | "boolean" | "other";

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

export type Withdraw = { session: string, 
/**
 * From `rounds.steer`.
 */
id: string, };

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

/**
 * What has become of the lines that a round wrote.
 */
export type WorkState = "uncommitted" | "partly_committed" | "committed" | "replaced" | "no_lines";

export type WorkspaceInfo = { 
/**
 * The canonical path, which names the workspace in every other method and notice.
 */
path: string, name: string, branch: string | null, coverage: Coverage, 
/**
 * This is the tour's sample project, in which rounds are scripted.
 */
tour: boolean, 
/**
 * Its own settings take effect.
 */
trusted: boolean, 
/**
 * It has a `.belay` folder, an `.mcp.json` or skills.
 */
has_own_settings: boolean, };

export type Worktree = { 
/**
 * The workspace's counterpart in it. Every method takes this as a `workspace`.
 */
folder: string, 
/**
 * Null when its HEAD is detached.
 */
branch: string | null, head: string, 
/**
 * The repository's first checkout, which cannot be removed.
 */
main: boolean, 
/**
 * The workspace itself.
 */
current: boolean, 
/**
 * Its folder is gone. Removing it only tidies up.
 */
missing: boolean, 
/**
 * Commits that the workspace's HEAD lacks.
 */
ahead: number, 
/**
 * Files with uncommitted changes.
 */
changes: number, 
/**
 * The sessions that are working in it.
 */
sessions: Array<string>, };

export type WorktreeSettings = { 
/**
 * Globs from the workspace for ignored files that a new worktree gets a copy of, such as `.env` or `config/*.local`.
 */
copy: Array<string>, 
/**
 * Where new ones are made.
 */
folder: string, };

export type WriteCommitMessage = { workspace: string, 
/**
 * Describe the last commit together with what is staged.
 */
amend?: boolean, ticket?: string, };

export type WriteTerminal = { terminal: string, 
/**
 * As typed: Enter is `\r`.
 */
text: string, };
