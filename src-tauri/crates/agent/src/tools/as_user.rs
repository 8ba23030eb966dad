//! The eight file operations as the user's own: typed in the chat, or posted to a route.

use belay_history::Gauge;
use belay_protocol::{Error, ErrorCode};
use belay_workspace::operations::*;
use belay_workspace::{Editor, Roots, Writer};
use serde_json::Value;

use super::reading::ShowFile;
use crate::tool::{Tool, from_value};

pub const OPERATIONS: [&str; 8] = [
    "show_file",
    "create_file",
    "modify_file",
    "move_file",
    "delete_file",
    "create_directory",
    "move_directory",
    "delete_directory",
];

pub struct Operated {
    /// For programs.
    pub answer: Value,
    /// For the chat, without any secret.
    pub shown: String,
}

/// They are staged unless the call says otherwise, and get no licence header.
pub fn operate_as_user(roots: &Roots, operation: &str, arguments: Value, gauge: Gauge<'_>) -> Result<Operated, Error> {
    match operation {
        "show_file" => {
            let (answer, shown) = from_value::<ShowFile>(arguments)?.for_user(roots)?;
            Ok(Operated { answer, shown })
        }
        "create_file" => write::<CreateFile>(roots, arguments, gauge, "Wrote"),
        "modify_file" => write::<ModifyFile>(roots, arguments, gauge, "Modified"),
        "move_file" => write::<MoveFile>(roots, arguments, gauge, "Moved"),
        "delete_file" => write::<DeleteFile>(roots, arguments, gauge, "Deleted"),
        "create_directory" => write::<CreateDirectory>(roots, arguments, gauge, "Created the folder"),
        "move_directory" => write::<MoveDirectory>(roots, arguments, gauge, "Moved the folder"),
        "delete_directory" => write::<DeleteDirectory>(roots, arguments, gauge, "Deleted the folder"),
        _ => Err(Error::new(
            ErrorCode::NotFound,
            format!("There is no file operation {operation:?}."),
            format!("They are {}.", OPERATIONS.join(", ")),
        )),
    }
}

fn write<T: Operation + Tool>(
    roots: &Roots,
    arguments: Value,
    gauge: Gauge<'_>,
    verb: &str,
) -> Result<Operated, Error> {
    let operation: T = from_value(arguments)?;
    let mut editor = Editor::new(roots, Writer::User { action: T::DECLARATION.name });
    let answer = operation.apply(&mut editor)?;
    let finished = editor.finish_watched(operation.git() != Some(false), gauge)?;
    let names: Vec<_> = ["path", "from", "to"].iter().filter_map(|key| answer[key].as_str()).collect();
    let remarks = [
        Some(format!("{verb} {}{}.", names.join(" to "), if finished.staged { ", and staged that" } else { "" })),
        answer["remaining_matches"]
            .as_u64()
            .filter(|count| *count > 0)
            .map(|count| format!("Matches that remain: {count}.")),
        finished.git_problem.clone(),
    ];
    let shown = remarks.into_iter().flatten().collect::<Vec<_>>().join(" ");
    Ok(Operated { answer: complete(answer, &finished), shown })
}
