//! A command that has passed its gates, up to its start.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use belay_process::{Confinement, Launch, Run, Spare};
use belay_protocol::Error;

use super::confinement::{Loose, confinement};
use super::judgement::Judgement;
use crate::context::Context;
use crate::policy::Policy;

/// Output goes to a pipe, where most programs drop their colours. Forcing colour would spoil what
/// a command pipes or redirects, so it is done only for a program that runs alone.
const COLOURS: [(&str, (&str, &str)); 2] = [("cargo", ("CARGO_TERM_COLOR", "always")), ("pytest", ("PY_COLORS", "1"))];

pub struct Admitted {
    pub script: String,
    pub streams_apart: bool,
    pub folder: PathBuf,
    pub judgement: Judgement,
    pub policy: Policy,
}

pub struct Started {
    pub run: Arc<Run>,
    /// The protected paths that a mount cannot hold in place.
    pub loose: BTreeMap<PathBuf, Loose>,
    pub pattern: Pattern,
}

/// How a command was confined, which the next most likely is too.
pub struct Pattern(Admitted, Option<Confinement>);

impl Pattern {
    pub fn spare(&self, context: &Context) -> Option<Spare> {
        Spare::like(&self.0.launch(context, self.1.as_ref()))
    }
}

impl Admitted {
    pub fn start(self, context: &Context, spare: Option<Spare>) -> Result<Started, Error> {
        let confinement =
            self.judgement.sandbox.map(|_| confinement(context, &self.policy, &self.judgement)).transpose()?;
        let protected = confinement.iter().flat_map(|confinement| &confinement.protected);
        let loose = protected.filter_map(|path| Some((path.clone(), Loose::of(path)?))).collect();
        let run = self.launch(context, confinement.as_ref()).start_in(spare)?;
        Ok(Started { run, loose, pattern: Pattern(self, confinement) })
    }

    fn launch<'call>(&'call self, context: &'call Context, confinement: Option<&'call Confinement>) -> Launch<'call> {
        let colour = COLOURS.iter().find(|(program, _)| self.judgement.sole_program.as_deref() == Some(program));
        Launch {
            script: &self.script,
            folder: &self.folder,
            sandbox: self.judgement.sandbox.zip(confinement),
            logs: &context.logs,
            owner: &context.session,
            masks: context.host.masks(),
            streams_apart: self.streams_apart,
            variables: colour.map(|(_, variable)| std::slice::from_ref(variable)).unwrap_or_default(),
        }
    }
}
