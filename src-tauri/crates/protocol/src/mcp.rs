//! MCP servers, whose tools join the agent's.

use std::collections::BTreeMap;

use crate::*;

parameters! {
    pub struct ListMcp {
        pub workspace: String,
        /// Return once no server is still starting.
        #[serde(default)]
        #[ts(as = "Option<_>")]
        pub wait: bool,
        /// Count the workspace as trusted for this call.
        #[serde(default)]
        #[ts(as = "Option<_>")]
        pub trust: bool,
    }

    pub struct RefreshMcp {
        pub workspace: String,
        /// Leave it out for all.
        pub name: Option<String>,
    }

    pub struct AtMcp {
        pub workspace: String,
        pub name: String,
    }

    pub struct SaveMcp {
        /// Up to 64 letters, digits, `-`, `_` and `.`.
        pub name: String,
        /// Leave it out to remove the server, with its token and sign-in.
        pub settings: Option<McpSettings>,
        /// A bearer token, which goes to the keychain. Empty removes it.
        pub token: Option<String>,
    }
}

words! {
    pub enum McpState {
        /// `enabled` is false.
        Off,
        /// It is in the `.mcp.json` of a workspace that is not trusted.
        Untrusted,
        Starting,
        Ready,
        NeedsSignIn,
        Failed,
    }
}

records! {
    /// `[mcp.NAME]` in `config.toml`. It has a `url` or a `command`. `${NAME}` and `${NAME:-default}` in a value stand for
    /// a variable of the user's environment.
    #[derive(Default)]
    #[serde(default, deny_unknown_fields)]
    #[ts(optional_fields)]
    pub struct McpSettings {
        #[serde(skip_serializing_if = "Option::is_none")]
        pub url: Option<String>,
        #[serde(skip_serializing_if = "BTreeMap::is_empty")]
        #[ts(as = "Option<_>")]
        pub headers: BTreeMap<String, String>,
        /// For OAuth with a server that does not register clients by itself.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub client_id: Option<String>,
        #[serde(skip_serializing_if = "Option::is_none")]
        pub client_secret: Option<String>,
        /// The default is what the server asks for.
        #[serde(skip_serializing_if = "Vec::is_empty")]
        #[ts(as = "Option<_>")]
        pub scopes: Vec<String>,
        /// A program, which is started in the workspace without a shell.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub command: Option<String>,
        #[serde(skip_serializing_if = "Vec::is_empty")]
        #[ts(as = "Option<_>")]
        pub args: Vec<String>,
        #[serde(skip_serializing_if = "BTreeMap::is_empty")]
        #[ts(as = "Option<_>")]
        pub env: BTreeMap<String, String>,
        /// Where the program starts, from the workspace.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub cwd: Option<String>,
        /// Seconds for a call. The default is 120.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub timeout: Option<u32>,
        /// Seconds to start and list its tools. The default is 60.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub start_timeout: Option<u32>,
        #[serde(skip_serializing_if = "Option::is_none")]
        pub enabled: Option<bool>,
    }

    pub struct McpServers {
        /// By name.
        pub servers: Vec<McpServer>,
        /// Why the workspace's `.mcp.json` cannot be read.
        pub error: Option<Error>,
    }

    pub struct McpServer {
        pub name: String,
        /// It comes from the workspace's `.mcp.json`, where it is edited.
        pub in_workspace: bool,
        /// As written, with its variables not filled in.
        pub settings: McpSettings,
        pub state: McpState,
        pub error: Option<Error>,
        /// The revision of the protocol that it speaks.
        pub revision: Option<String>,
        pub has_token: bool,
        pub signed_in: bool,
        pub tools: Vec<McpTool>,
    }

    pub struct McpTool {
        /// `mcp__SERVER__TOOL`, made valid and unique.
        pub name: String,
        /// As its server names it.
        pub own_name: String,
        pub description: String,
        pub read_only: bool,
        /// Why the model is not given it.
        pub set_aside: Option<String>,
    }

    pub struct SignIn {
        /// For the user's browser.
        pub url: String,
    }
}
