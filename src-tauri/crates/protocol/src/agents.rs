//! Agents, modes, and the gates between a tool and the model.

parameters! {
    pub struct ListTools {
        pub workspace: String,
        /// Gives the defaults for the agent and the mode, and the session's own policy.
        pub session: Option<String>,
        pub agent: Option<String>,
        pub mode: Option<Mode>,
        /// Count the workspace as trusted for this call.
        #[serde(default)]
        #[ts(as = "Option<_>")]
        pub trust: bool,
        /// Wait for the MCP servers that are starting.
        #[serde(default)]
        #[ts(as = "Option<_>")]
        pub wait: bool,
    }

    pub struct CheckAgent {
        pub workspace: String,
        /// The whole Markdown file.
        pub text: String,
    }

    pub struct SaveAgent {
        pub workspace: String,
        /// Letters, digits, `-` and `_`.
        pub name: String,
        /// In the workspace's `.belay/agents`, and not in the user's settings.
        #[serde(default)]
        #[ts(as = "Option<_>")]
        pub in_workspace: bool,
        /// The whole Markdown file. Leave it out to delete the file.
        pub text: Option<String>,
    }
}

words! {
    #[derive(Default)]
    pub enum Mode {
        #[default]
        Build,
        Plan,
        Ask,
        Debug,
        Review,
    }

    pub enum Capability {
        Coding,
        Desktop,
        Browser,
        Data,
        Management,
        Orchestration,
    }

    pub enum Toolset {
        Standard,
        Compact,
    }

    /// In the order in which they are passed.
    pub enum Gate {
        Capability,
        Definition,
        Runtime,
        Mode,
    }

    /// A later one takes the place of an earlier one of the same name.
    pub enum AgentSource {
        BuiltIn,
        User,
        Workspace,
    }
}

impl Mode {
    pub const ALL: [Self; 5] = [Self::Build, Self::Plan, Self::Ask, Self::Debug, Self::Review];

    pub fn name(self) -> &'static str {
        match self {
            Self::Build => "build",
            Self::Plan => "plan",
            Self::Ask => "ask",
            Self::Debug => "debug",
            Self::Review => "review",
        }
    }
}

records! {
    /// An agent's file, with `coder`'s value for each key that it leaves out.
    pub struct AgentDefinition {
        pub description: String,
        /// Null for the one in the settings.
        pub model: Option<String>,
        pub capabilities: Vec<Capability>,
        /// Names of tools, and `group:` entries.
        pub deny: Vec<String>,
        pub toolset: Toolset,
        /// Seconds.
        pub shell_timeout: u32,
        pub max_tool_rounds: u32,
        pub stage_changes: bool,
        pub license_headers: bool,
        pub instructions: String,
        /// Sentences about what is allowed and probably a slip, such as denying a tool that does not exist.
        pub warnings: Vec<String>,
    }

    pub struct Agent {
        pub name: String,
        pub source: AgentSource,
        /// The absolute path of its file. Null for a built-in one.
        pub file: Option<String>,
        pub text: String,
        /// Null when there is an error.
        pub definition: Option<AgentDefinition>,
        /// Why it cannot be used: its file is wrong, or its workspace is not trusted.
        pub error: Option<crate::Error>,
    }

    pub struct AgentPreview {
        pub definition: AgentDefinition,
        /// In Build mode.
        pub tools: Vec<ToolStatus>,
    }

    pub struct ToolStatus {
        pub name: String,
        /// The first that stops it. Null when the model has it.
        pub gate: Option<Gate>,
        pub reason: Option<String>,
        pub description: String,
        pub capability: Option<Capability>,
        /// Such as `group:fs`.
        pub group: Option<String>,
        /// It is not in the request until `tool_search` loads it. A call to it works all the same.
        pub on_demand: bool,
        /// The session's own policy for it.
        pub policy: Option<crate::Permission>,
    }
}
