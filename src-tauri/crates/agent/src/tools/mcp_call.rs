//! Every tool of an MCP server.

use std::time::Duration;

use belay_protocol::{Capability, Error, ErrorCode, Outcome};
use serde_json::{Map, Value};

use crate::blocking::blocking;
use crate::call::{Call, Effect, Halt, Watch};
use crate::mcp::read_result;
use crate::ports::CallResult;
use crate::tool::{Declaration, Entry, Offer};
use crate::wording::{bad_request, count_of};

const MOST_CHARACTERS: usize = 20_000;
/// How long after a crash what changes may still be the call's work.
const WATCHED: Duration = Duration::from_secs(120);

/// Its name, description and schema are each tool's own.
pub static MCP_CALL: Entry = Entry {
    declaration: Declaration {
        capability: Some(Capability::Data),
        effect: Effect::Unknown,
        standard: Offer::OnDemand,
        compact: Offer::AtFirst,
        ..Declaration::FREE
    },
    parameters: Value::default,
    run: |arguments, call| Box::pin(run(arguments, call)),
};

async fn run(arguments: &str, call: &Call<'_>) -> Result<CallResult, Halt> {
    let (context, name) = (call.context, call.tool());
    let tool = context.mcp.tools().into_iter().find(|tool| tool.name == name);
    let found = tool.and_then(|tool| Some((context.mcp.named(&tool.server)?, tool)));
    let (server, tool) =
        found.ok_or_else(|| Error::new(ErrorCode::NotFound, format!("{name} is gone."), "Search for another."))?;
    let arguments: Map<String, Value> =
        serde_json::from_str(if arguments.trim().is_empty() { "{}" } else { arguments }).map_err(|error| {
            bad_request(
                format!("The arguments of {name} are not a JSON object: {error}."),
                "Nothing ran. Call it again.",
            )
        })?;
    let title = format!("Let the agent use {} of {}?", tool.own_name, tool.server);
    call.ask_unless_allowed(
        title,
        "An MCP server runs outside the sandbox, and Undo covers only what it changes in the workspace.",
    )
    .await?;
    call.begin().await?;
    let steps = call.watch(name, Watch::Call(WATCHED)).await?;
    let answer = context.stop.run_until_cancelled(server.call(&tool.own_name, &arguments)).await;
    call.close(steps).await?;
    let (answer, context) = (answer.ok_or_else(Halt::stopped)??, context.clone());
    Ok(blocking(move || {
        let content = read_result(&answer);
        let summary = if content.image.is_some() {
            "image".to_owned()
        } else {
            count_of(content.text.lines().count(), "line", "lines")
        };
        let mut result = context.cut_to_characters(CallResult::done(content.text, summary), MOST_CHARACTERS)?;
        if content.failed {
            (result.outcome, result.detail.summary) = (Outcome::Failed, None);
        }
        Ok(context.with_image(result, content.image))
    })
    .await?)
}
