use belay_protocol::{Error, ErrorCode};

/// Each command's name, its arguments and what it does.
pub const COMMANDS: [(&str, &str, &str); 28] = [
    ("/show_file", "PATH [FIRST[-LAST]] [signatures | map]", "Show a file, or its outline"),
    (
        "/create_file",
        "PATH [--parents] [--no-overwrite] [--mode=OCTAL] [containing TEXT]",
        "Create or overwrite a file",
    ),
    ("/modify_file", "PATH [--all] (replace OLD | lines FIRST[-LAST]) with NEW", "Change a part of a file"),
    ("/move_file", "FROM TO [--parents] [--overwrite]", "Move or rename a file"),
    ("/delete_file", "PATH", "Delete a file"),
    ("/create_directory", "PATH [--parents] [--mode=OCTAL]", "Create a folder"),
    ("/move_directory", "FROM TO [--parents]", "Move or rename a folder"),
    ("/delete_directory", "PATH", "Delete an empty folder"),
    ("/undo", "", "Undo the latest round that has pending changes"),
    ("/redo", "", "Bring back what the latest undo took"),
    ("/mode", "[build | plan | ask | debug | review]", "Show or set the session's mode"),
    ("/model", "[[PROVIDER] MODEL]", "Show or switch the session's model"),
    (
        "/effort",
        "[default | none | minimal | low | medium | high | xhigh | max]",
        "Show or set how long the model reasons",
    ),
    ("/compact", "[FOCUS]", "Summarise the conversation to free the model's context"),
    ("/continue", "", "Let the model go on from where it stopped"),
    ("/new", "", "Start a new session"),
    ("/init", "", "Have the agent write an AGENTS.md for this project"),
    ("/skills", "", "List the skills, each of which is a command too"),
    ("/mcp", "[refresh]", "Show the MCP servers, or connect to them again"),
    ("/license", "[SPDX [HOLDER] | auto | none]", "Show or set the licence of the headers in new files"),
    ("/diff", "[BRANCH]", "Show the uncommitted changes, or all since a branch"),
    ("/log", "[N]", "Show the latest commits"),
    ("/commit", "[MESSAGE]", "Commit what is staged; without a message the model writes one"),
    ("/review", "[FOCUS]", "Have the agent review this branch's work, changing nothing"),
    ("/create_patch", "[REMARKS]", "Have the agent resolve the open conflicts, or fix its last review's findings"),
    ("/build", "", "Run the project's build"),
    ("!", "COMMAND", "Run a shell command as yourself"),
    ("/help", "", "List these commands"),
];

pub fn help() -> String {
    let rows = COMMANDS.map(|(name, usage, description)| {
        format!("{}\n    {description}\n", format!("{name}{}{usage}", if name == "!" { "" } else { " " }).trim_end())
    });
    format!(
        "{}\nQuote a path that has spaces. File commands stage their change in git, unless you add --no-git.",
        rows.concat()
    )
}

pub fn misused(name: &str, problem: &str) -> Error {
    let usage = COMMANDS.iter().find(|(known, ..)| *known == name).map_or("", |(_, usage, _)| usage);
    Error::new(
        ErrorCode::BadRequest,
        format!("{name} {problem}."),
        format!("It is typed as {}.", format!("{name} {usage}").trim_end()),
    )
}
