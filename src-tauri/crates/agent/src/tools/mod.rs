//! A file for each tool, or for tools that are faces of one job. The doc comment of an argument is
//! its description for the model.

mod agent;
mod apply_patch;
mod as_user;
mod ask_user_questions;
mod await_output;
mod code_map;
mod code_search;
mod control_browser;
mod control_desktop;
mod edit_file;
mod expand_context;
mod file_operations;
mod inspect_terminals;
mod listing;
mod manage_file_history;
mod manage_lsp;
mod manage_todo;
mod manage_workspace;
mod mcp_call;
mod query_lsp;
mod reading;
mod run_shell;
mod setup_repo;
mod skill;
mod tool_search;
mod web_fetch;
mod web_search;
mod worktree;
mod write_env_file;
mod written;

pub use as_user::{OPERATIONS, Operated, operate_as_user};
use belay_workspace::operations::*;
pub use expand_context::read_original;
pub(crate) use mcp_call::MCP_CALL;
pub(crate) use web_fetch::failed as fetch_failed;

use crate::tool::Entry;

/// In the order in which they are sent.
pub static CATALOGUE: &[Entry] = &[
    Entry::of::<reading::ReadFile>(),
    Entry::of::<reading::ShowFile>(),
    Entry::of::<edit_file::EditFile>(),
    Entry::of::<CreateFile>(),
    Entry::of::<ModifyFile>(),
    Entry::of::<apply_patch::ApplyPatch>(),
    Entry::of::<MoveFile>(),
    Entry::of::<DeleteFile>(),
    Entry::of::<CreateDirectory>(),
    Entry::of::<MoveDirectory>(),
    Entry::of::<DeleteDirectory>(),
    Entry::of::<listing::ListDir>(),
    Entry::of::<listing::ListDirectory>(),
    Entry::of::<code_search::CodeSearch>(),
    Entry::of::<write_env_file::WriteEnvFile>(),
    Entry::of::<manage_file_history::ManageFileHistory>(),
    Entry::of::<run_shell::RunShell>(),
    Entry::of::<run_shell::RunShellCommand>(),
    Entry::of::<await_output::AwaitOutput>(),
    Entry::of::<inspect_terminals::InspectTerminals>(),
    Entry::of::<setup_repo::SetupRepo>(),
    Entry::of::<manage_workspace::ManageWorkspace>(),
    Entry::of::<worktree::Worktree>(),
    Entry::of::<manage_lsp::ManageLsp>(),
    Entry::of::<query_lsp::QueryLsp>(),
    Entry::of::<code_map::UseCodeMap>(),
    Entry::of::<code_map::ManageCodeMap>(),
    Entry::of::<web_fetch::WebFetch>(),
    Entry::of::<web_fetch::FetchUrl>(),
    Entry::of::<web_search::WebSearch>(),
    Entry::of::<control_browser::WithAgentBrowser>(),
    Entry::of::<control_browser::WithPlaywright>(),
    Entry::of::<control_desktop::ControlDesktop>(),
    Entry::of::<agent::Agent>(),
    Entry::of::<manage_todo::ManageTodo>(),
    Entry::of::<ask_user_questions::AskUserQuestions>(),
    Entry::of::<skill::Skill>(),
    Entry::of::<tool_search::ToolSearch>(),
    Entry::of::<expand_context::ExpandContext>(),
];

pub fn is_tool(name: &str) -> bool {
    CATALOGUE.iter().any(|tool| tool.declaration.name == name)
}

/// Whether a search asks for nothing but built-in tools by name, and so need not wait for a server.
pub(crate) fn names_own_tools(arguments: &str) -> bool {
    let arguments: serde_json::Value = serde_json::from_str(arguments).unwrap_or_default();
    arguments["query"].as_str().unwrap_or_default().split([' ', ',']).filter(|word| !word.is_empty()).all(is_tool)
}
