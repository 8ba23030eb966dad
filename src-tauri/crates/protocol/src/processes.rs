//! Jobs and terminals. Both belong to one Belay process, and end with it.

parameters! {
    pub struct AtJob {
        pub pid: u32,
    }

    pub struct ReadJob {
        pub pid: u32,
        /// The `next` of the read before. Leave it out for all that is held.
        pub from: Option<u64>,
    }

    pub struct OpenTerminal {
        pub workspace: String,
        pub columns: Option<u16>,
        pub rows: Option<u16>,
    }

    pub struct AtTerminal {
        pub terminal: String,
    }

    pub struct ReadTerminal {
        pub terminal: String,
        /// The `next` of the read before. Leave it out for all that is held.
        pub from: Option<u64>,
    }

    pub struct WriteTerminal {
        pub terminal: String,
        /// As typed: Enter is `\r`.
        pub text: String,
    }

    pub struct ResizeTerminal {
        pub terminal: String,
        pub columns: u16,
        pub rows: u16,
    }
}

words! {
    pub enum JobStatus {
        Running,
        Exited,
        Stopped,
    }
}

records! {
    /// A command that went on after its call, or one that the user typed in the chat.
    pub struct Job {
        pub pid: u32,
        pub session: String,
        pub command: String,
        pub folder: String,
        /// The absolute path of its log.
        pub log: String,
        /// Milliseconds since 1970.
        pub started: u64,
        pub ended: Option<u64>,
        pub status: JobStatus,
        pub exit_code: Option<i32>,
        pub by_user: bool,
        pub sandboxed: bool,
    }

    pub struct Terminal {
        pub id: String,
        /// The shell's name.
        pub title: String,
        pub folder: String,
        pub pid: u32,
        /// Null while its shell runs.
        pub exit_code: Option<i32>,
    }

    /// The newest megabyte of a job's or terminal's output is held. A read gives up to 256 KiB of it.
    /// Once a read has reached the end, one `output` notice tells when there is more.
    pub struct OutputPiece {
        /// Raw bytes with their escape codes, in base64. A character may be split between pieces.
        pub data: String,
        /// Where to read from next.
        pub next: u64,
        /// Bytes between `from` and this piece that are no longer held.
        pub skipped: u64,
        /// There is more already: read again without waiting for a notice.
        pub more: bool,
    }

    /// How to install, build, test and run a project.
    pub struct RepoSetup {
        pub projects: Vec<ProjectSetup>,
        /// Named by an example dotenv file, and set neither in `.env` nor in the environment.
        pub missing_variables: Vec<String>,
        /// Where the launched app said that it listens.
        pub url: Option<String>,
    }

    pub struct ProjectSetup {
        /// `Cargo`, `npm`, `Python`, `Go` or `Make`.
        pub kind: String,
        /// The file by which it was recognised.
        pub manifest: String,
        /// The program that its commands need.
        pub program: String,
        pub installed: bool,
        pub install: Option<String>,
        pub build: Option<String>,
        pub test: Option<String>,
        pub run: Option<String>,
    }
}
