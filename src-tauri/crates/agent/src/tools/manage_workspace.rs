use belay_protocol::{ApprovalRequest, Capability};
use belay_workspace::{Access, WorkspaceError};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::call::{Call, Halt};
use crate::ports::CallResult;
use crate::tool::{Declaration, Offer, Tool};
use crate::wording::{bad_request, count_of};

#[derive(Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Kind {
    List,
    Add,
    Remove,
}

#[derive(Deserialize, JsonSchema)]
pub struct ManageWorkspace {
    action: Kind,
    /// A folder on this machine.
    path: Option<String>,
}

impl Tool for ManageWorkspace {
    const DECLARATION: Declaration = Declaration {
        name: "manage_workspace",
        description: "List the repositories in Belay's workspace switcher, or add or remove one with the user's approval. It never clones or deletes.",
        capability: Some(Capability::Management),
        writing_actions: &["add", "remove"],
        standard: Offer::OnDemand,
        ..Declaration::FREE
    };

    async fn run(self, call: &Call<'_>) -> Result<CallResult, Halt> {
        let known = call.context.host.workspaces()?;
        if self.action == Kind::List {
            call.begin().await?;
            let text = if known.is_empty() { "No workspace is registered.".to_owned() } else { known.join("\n") };
            return Ok(CallResult::done(text, count_of(known.len(), "workspace", "workspaces")));
        }
        let given = self
            .path
            .filter(|path| !path.is_empty())
            .ok_or_else(|| bad_request("add and remove need path.", "Name the folder."))?;
        let folder = call.context.roots.main().paths.follow(&given, Access::Read)?;
        let (path, adds) = (folder.to_string_lossy().into_owned(), self.action == Kind::Add);
        if adds && !folder.is_dir() {
            return Err(WorkspaceError::NoSuchFolder(given).into());
        } else if !adds && !known.contains(&path) {
            return Err(bad_request(format!("{path} is not registered."), "List the workspaces first.").into());
        }
        let (title, reason, summary) = match adds {
            true => (
                "Add this folder to your workspaces?",
                "It is only listed. This session gets no access to it.",
                "added",
            ),
            false => ("Remove this folder from your workspaces?", "Its files and its sessions stay.", "removed"),
        };
        call.ask(ApprovalRequest {
            title: title.to_owned(),
            subject: path.clone(),
            reason: reason.to_owned(),
            ..ApprovalRequest::default()
        })
        .await?;
        call.inspect(move |context| {
            context.host.register_workspace(&path, adds)?;
            Ok(CallResult::done(format!("{path} is {summary}. {reason}"), summary.to_owned()))
        })
        .await
    }
}
