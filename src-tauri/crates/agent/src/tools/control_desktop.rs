use std::time::Duration;

use belay_protocol::{Capability, Error, ErrorCode, Outcome};
use belay_storage::StorageError;
use belay_workspace::Access;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::blocking::blocking;
use crate::call::{Call, Halt, Watch};
use crate::ports::CallResult;
use crate::sidecars::Backing;
use crate::sidecars::running::{admit_file, screenshot};
use crate::sidecars::{operate_desktop, peekaboo_arguments, system_desktop};
use crate::tool::{Declaration, Offer, Tool};

const MOST_CHARACTERS: usize = 40_000;
const WATCHED: Duration = Duration::from_secs(120);

#[derive(Deserialize, JsonSchema)]
pub struct ControlDesktop {
    /// One subcommand with its words. There is no shell.
    command: String,
}

impl Tool for ControlDesktop {
    const DECLARATION: Declaration = Declaration {
        name: "control_desktop_with_peekaboo",
        description: "Drive the macOS desktop: see --app NAME (elements with ids), click --on ID, type \"text\", hotkey cmd,t, \
                      press return, scroll --direction down, image --mode screen, list apps, app launch NAME.",
        capability: Some(Capability::Desktop),
        group: None,
        backing: Some(Backing::Peekaboo),
        standard: Offer::OnDemand,
        ..Declaration::RUNNER
    };

    async fn run(self, call: &Call<'_>) -> Result<CallResult, Halt> {
        let context = call.context.clone();
        let (desktop, program) = system_desktop()
            .zip(context.reach.peekaboo.clone().ok())
            .ok_or_else(|| Error::internal("there is no desktop"))?;
        let spare = tempfile::tempdir().map_err(StorageError::at(&std::env::temp_dir()))?;
        let (arguments, picture) = peekaboo_arguments(&self.command, |given| match given {
            Some(given) => admit_file(&context.roots, &call.policy.hidden, given, Access::Write),
            None => Ok(spare.path().join("screen.png").to_string_lossy().into_owned()),
        })?;
        let reason = "It sees the screen and acts in other apps, which Undo cannot take back. Escape aborts it.";
        call.ask_unless_allowed("Let the agent drive the desktop?".to_owned(), reason).await?;
        call.begin().await?;
        // The user may press it while the model thinks about its next click.
        let stop = context.stop.clone();
        call.hold_until_next_call(desktop.watch_keys(Box::new(move |key| {
            if key.is_real_escape() {
                stop.cancel()
            }
        })));
        let steps = call.watch(&self.command, Watch::Call(WATCHED)).await?;
        let outcome = blocking(move || {
            let (hide_window, is_stopped) = (|hides| context.host.hide_window(hides), || context.stop.is_cancelled());
            let result = match operate_desktop(&*desktop, (&program, &arguments), &hide_window, &is_stopped) {
                Ok(Ok(text)) => context.cut_to_characters(CallResult::new(Outcome::Done, text), MOST_CHARACTERS)?,
                Ok(Err(said)) => return Ok(CallResult::new(Outcome::Failed, said)),
                Err(error) if error.code == ErrorCode::Cancelled => {
                    // Someone who takes the desktop back does not want the next call to seize it again.
                    context.stop.cancel();
                    return Ok(CallResult::new(Outcome::Interrupted, error.to_string()));
                }
                Err(error) => return Err(error),
            };
            Ok(context.with_image(result, picture.as_deref().and_then(screenshot).map(|(image, _)| image)))
        })
        .await;
        call.close(steps).await?;
        Ok(outcome?)
    }
}
