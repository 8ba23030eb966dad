//! A Jupyter notebook's cells and their outputs as text. Embedded data is named, and never shown.

use std::sync::LazyLock;

use belay_history::text::decode;
use belay_process::{clean_output, cut_middle};
use regex::Regex;
use serde_json::Value;

const LONGEST_OUTPUT: usize = 4000;

static EMBEDDED: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(data:[A-Za-z0-9/.+-]+);base64,[A-Za-z0-9+/=]+").expect("the pattern is valid"));

/// The error completes "The file is".
pub fn render(bytes: &[u8]) -> Result<String, String> {
    let text = decode(bytes).ok_or("not a notebook: it is not text")?.text;
    let notebook: Value = serde_json::from_str(&text).map_err(|error| format!("not a valid notebook: {error}"))?;
    // Format 3 keeps its cells in a worksheet.
    let cells = notebook["cells"].as_array().or(notebook["worksheets"][0]["cells"].as_array());
    let mut rendered = String::new();
    for (index, cell) in cells.ok_or("not a valid notebook: it has no list of cells")?.iter().enumerate() {
        let kind = cell["cell_type"].as_str().unwrap_or("unknown");
        let source = joined(cell.get("source").unwrap_or(&cell["input"]));
        rendered += &format!("--- cell {} ({kind}) ---\n{}\n", index + 1, source.trim_end());
        for output in cell["outputs"].as_array().into_iter().flatten() {
            rendered += &format!(
                "--- output ---\n{}\n",
                cut_middle(clean_output(&output_text(output)).trim_end(), LONGEST_OUTPUT)
            );
        }
    }
    Ok(rendered)
}

/// A text is stored whole, or as a list of its lines.
fn joined(value: &Value) -> String {
    let parts = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
    EMBEDDED.replace_all(&parts.iter().filter_map(Value::as_str).collect::<String>(), "$1 (left out)").into_owned()
}

fn output_text(output: &Value) -> String {
    if let Some(name) = output["ename"].as_str() {
        let traceback = output["traceback"].as_array().into_iter().flatten().filter_map(Value::as_str);
        return traceback
            .map(|line| format!("{line}\n"))
            .chain([format!("{name}: {}", joined(&output["evalue"]))])
            .collect();
    }
    let Some(data) = output["data"].as_object() else { return joined(&output["text"]) };
    let shown = ["text/markdown", "text/plain"].into_iter().find(|kind| data.contains_key(*kind));
    let others = data
        .keys()
        .filter(|kind| !kind.starts_with("text/") || shown.is_none())
        .map(|kind| format!("[{kind}, left out]"));
    shown.map(|kind| joined(&data[kind])).into_iter().chain(others).collect::<Vec<_>>().join("\n")
}
