//! What every call of one round shares.

use std::path::PathBuf;
use std::sync::Arc;

use belay_code::{CodeMap, Servers};
use belay_history::Origin;
use belay_protocol::{AgentDefinition, Error, Image, Mode};
use belay_storage::Originals;
use belay_workspace::{LicenseChoice, Roots};
use parking_lot::Mutex;
use tokio_util::sync::CancellationToken;

use crate::conversation::Knowledge;
use crate::definitions::Skills;
use crate::jobs::Jobs;
use crate::mcp::Mcp;
use crate::ports::{CallResult, Host};
use crate::sidecars::{Browsers, Reach};
use crate::subagents::Subagents;
use crate::terminals::Terminals;
use crate::wording::cut_marker;

/// No result is larger.
pub const LARGEST_RESULT: usize = 64 << 10;

#[derive(Clone)]
pub struct Context {
    pub roots: Roots,
    /// Whose changes and jobs its own are: for a subagent, those of its parent.
    pub session: String,
    pub round: u32,
    /// Its own session, if it is a subagent.
    pub subagent: Option<String>,
    pub stop: CancellationToken,
    pub agent_name: String,
    pub agent: AgentDefinition,
    pub mode: Mode,
    pub license: LicenseChoice,
    /// The model is sent the images that it reads.
    pub vision: bool,
    pub originals: Originals,
    /// The folder of this workspace's command logs, by its canonical path.
    pub logs: PathBuf,
    pub host: Arc<dyn Host>,
    pub jobs: Arc<Jobs>,
    pub terminals: Arc<Terminals>,
    pub servers: Arc<Servers>,
    pub map: Arc<CodeMap>,
    pub mcp: Arc<Mcp>,
    pub reach: Reach,
    pub browsers: Arc<Browsers>,
    pub subagents: Arc<Subagents>,
    pub skills: Skills,
    pub knowledge: Arc<Mutex<Knowledge>>,
}

impl Context {
    pub(crate) fn origin(&self, label: &str, call: &str) -> Origin {
        let call = (!call.is_empty()).then(|| belay_protocol::call_key(self.subagent.as_deref(), call));
        Origin { session: self.session.clone(), round: self.round, label: label.to_owned(), call }
    }

    /// Stores the whole of a result, and returns its id.
    pub(crate) fn keep_original(&self, whole: &str) -> Result<String, Error> {
        Ok(self.originals.put(&*self.host.masks().now().hide_bytes(whole.as_bytes()))?)
    }

    /// People see it whether or not the model does.
    pub(crate) fn with_image(&self, mut result: CallResult, image: Option<Image>) -> CallResult {
        result.detail.image_withheld = image.is_some() && !self.vision;
        result.text += if result.detail.image_withheld { "\nThis model is not sent images." } else { "" };
        result.detail.image = image;
        result
    }

    /// It leaves room for a remark on an image.
    pub(crate) fn cut_to_characters(&self, mut result: CallResult, limit: usize) -> Result<CallResult, Error> {
        self.host.masks().hide(&mut result.text);
        if result.text.chars().nth(limit).is_none() && result.text.len() < LARGEST_RESULT {
            return Ok(result);
        }
        let end = result.text.char_indices().nth(limit - 50).map_or(LARGEST_RESULT, |(end, _)| end);
        self.cut(result, end.min(LARGEST_RESULT - 50))
    }

    /// Cuts a result to about `limit` bytes, at a line's end where there is one.
    pub(crate) fn cut(&self, mut result: CallResult, limit: usize) -> Result<CallResult, Error> {
        // Masking comes first, or half a secret could stay at the cut.
        self.host.masks().hide(&mut result.text);
        if result.text.len() > limit {
            // What is cut a second time still leads to the whole.
            let id = result.detail.original.clone().map_or_else(|| self.keep_original(&result.text), Ok)?;
            let kept = &result.text[..result.text.floor_char_boundary(limit.saturating_sub(100))];
            let kept =
                kept.rsplit_once('\n').map(|(lines, _)| lines).filter(|lines| lines.len() > limit / 2).unwrap_or(kept);
            result.text = format!("{kept}\n{}", cut_marker(&id));
            result.detail.original = Some(id);
            result.detail.seen_files.iter_mut().for_each(|seen| seen.whole = false);
        }
        Ok(result)
    }
}
