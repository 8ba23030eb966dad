use belay_protocol::ApprovalRequest;
use belay_workspace::dotenv::{is_key, merge, quote};
use belay_workspace::{Access, Editor, WorkspaceError};
use schemars::JsonSchema;
use serde::Deserialize;

use super::written::written;
use crate::call::{Call, Halt};
use crate::ports::CallResult;
use crate::tool::{Declaration, Offer, Tool};
use crate::wording::{bad_request, count_of};

const MOST_KEYS: usize = 50;

#[derive(Deserialize, JsonSchema)]
pub struct WriteEnvFile {
    /// Such as ".env".
    path: String,
    /// The names of the variables.
    keys: Vec<String>,
}

impl Tool for WriteEnvFile {
    const DECLARATION: Declaration = Declaration {
        name: "write_env_file",
        description: "Have the user type secrets, such as API keys, straight into a dotenv file. You never see the values.",
        standard: Offer::OnDemand,
        ..Declaration::FILE_WRITER
    };

    async fn run(mut self, call: &Call<'_>) -> Result<CallResult, Halt> {
        let mut named = std::collections::HashSet::new();
        self.keys.retain(|key| named.insert(key.clone()));
        if self.keys.is_empty() || self.keys.len() > MOST_KEYS || !self.keys.iter().all(|key| is_key(key)) {
            let message = format!("keys has to be 1 to {MOST_KEYS} names of letters, digits and `_`, without values.");
            return Err(bad_request(message, "Nothing was asked. Call it again.").into());
        }
        let file = call.context.roots.locate(&self.path, Access::Write)?;
        if file.location().exists() && !file.location().is_file() {
            return Err(WorkspaceError::NotText { path: file.name, what: "not a regular file".to_owned() }.into());
        }
        let exposure = match (belay_git::is_tracked(&file.location()), belay_git::could_be_added(&file.location())) {
            (true, _) => format!(" Warning: git tracks {}, so the values could be committed.", file.name),
            (_, true) => format!(" git does not ignore {}: add it to .gitignore.", file.name),
            _ => String::new(),
        };
        let values = call
            .ask(ApprovalRequest {
                title: format!("Enter {} for this file?", if self.keys.len() == 1 { "a value" } else { "values" }),
                subject: file.name.clone(),
                reason: format!(
                    "What you type goes to the file alone, and is masked wherever it shows afterwards.{exposure}"
                ),
                keys: self.keys.clone(),
                ..ApprovalRequest::default()
            })
            .await?;
        let given = |key: &String| values.iter().find(|(name, value)| name == key && !value.is_empty()).cloned();
        let values: Vec<_> = self.keys.iter().filter_map(given).collect();
        if values.is_empty() {
            return Err(Halt::denied("The user typed no value, so nothing changed."));
        }
        values.iter().try_for_each(|(key, value)| call.context.host.keep_secret(key, value))?;
        for (key, _) in
            values.iter().filter(|(_, value)| quote(value).starts_with('"') && value.contains(['$', '"', '\\']))
        {
            call.warn(format!(
                "The value of {key} is written with backslashes, which some loaders, such as Node's, leave in."
            ))?;
        }
        let names: Vec<_> = values.iter().map(|(key, _)| key.clone()).collect();
        let ((), finished) = call.write(Some(false), move |editor| set(editor, &self.path, &values)).await?;
        if exposure.contains("Warning") {
            call.warn(format!("git tracks {}, which now holds secrets.", file.name))?;
        }
        let mut result = CallResult::done(
            format!("Set {} in {}.{exposure}", names.join(", "), file.name),
            count_of(names.len(), "value", "values"),
        );
        // No diff is kept, as it would show the file's other values.
        result.detail.seen_files = written(call.context, &finished, &[]).detail.seen_files;
        Ok(result)
    }
}

fn set(editor: &mut Editor<'_>, path: &str, values: &[(String, String)]) -> Result<(), WorkspaceError> {
    let file = editor.locate_file(path)?;
    match editor.read(&file)? {
        Some(_) => editor.edit(&file, |text| Ok((merge(text, values), ())))?,
        None => editor.put(&file, &merge("", values)).map(drop)?,
    }
    editor.set_mode(&file, 0o600)
}
