//! The agent's own undo and redo. To the user each is one more change of the running round: it is
//! listed, it can be undone, and it alters no mark of theirs.

use std::collections::{BTreeMap, BTreeSet};

use belay_protocol::{Author, Conflict, OnConflict, ReviewState};
use foldhash::HashMap;

use super::plan::{Item, Planner};
use super::reversal::Reversal;
use super::segment::{Cut, Segment, segments_of, state_of};
use crate::Result;
use crate::history::{Buffers, History};
use crate::path::TreePath;
use crate::store::journal::{Plan, Rewinding};
use crate::store::log::{self, LoggedChange, Origin, StepKind};
use crate::store::marks::Mark;
use crate::store::objects::Objects;
use crate::write::Writing;

/// One step of a session that changed files.
pub struct StepSummary {
    pub step: i64,
    pub round: u32,
    pub label: String,
    pub paths: Vec<String>,
    pub state: ReviewState,
    /// A rewind that has not been redone took it back, or it is such a rewind.
    pub rewound: bool,
}

#[derive(Default)]
pub struct Rewound {
    pub paths: Vec<String>,
    /// With any of these, nothing changed.
    pub conflicts: Vec<Conflict>,
}

impl History {
    /// Oldest first.
    pub fn steps(&self, session: &str) -> Result<Vec<StepSummary>> {
        let segments = self.segments(session, Cut::default())?;
        let holder: HashMap<i64, &Segment> =
            segments.iter().flat_map(|segment| segment.changes.iter().map(move |id| (*id, segment))).collect();
        let (mut changes, rewinds) = self
            .store
            .read(|connection| Ok((log::changes_of(connection, session)?, log::rewinds(connection, session)?)))?;
        changes.retain(|logged| logged.change.before.object().or(logged.change.after.object()).is_some());
        changes.sort_by_key(|logged| logged.step);
        let summary = |changes: &[LoggedChange]| StepSummary {
            step: changes[0].step,
            round: changes[0].round,
            label: changes[0].label.clone(),
            paths: Vec::from_iter(changes.iter().map(|logged| logged.change.path.to_string()).collect::<BTreeSet<_>>()),
            state: state_of(changes.iter().filter_map(|logged| holder.get(&logged.id).copied())),
            rewound: rewinds.iter().any(|steps| steps.contains(&changes[0].step)),
        };
        Ok(changes.chunk_by(|one, next| one.step == next.step).map(summary).collect())
    }

    /// Takes back what is pending of `step` and of the session's later steps.
    pub fn rewind(&self, origin: Origin, step: i64, buffers: &dyn Buffers) -> Result<Rewound> {
        let (writing, objects) = (self.begin_writing()?, Objects::new(&self.store));
        let cut = Cut { at_step: Some(step), ..Cut::default() };
        let segments = self.store.read(|connection| segments_of(connection, &origin.session, cut))?;
        let is_own = |segment: &&Segment| {
            segment.first_step >= step && segment.author != Author::Background && segment.review.has(Mark::Pending)
        };
        let mut objections = self.branch_objections(&origin.session);
        let mut items: BTreeMap<TreePath, Item> = BTreeMap::new();
        for segment in segments.iter().rev().filter(is_own) {
            let target = segment.state_with(&objects, &segment.review, |mark| mark == Mark::Kept)?;
            let item = items.entry(segment.path.clone()).or_default();
            item.reversals.push(Reversal { base: segment.standing(&objects)?, target });
            item.objection = item.objection.take().or(objections(segment.round)?);
        }
        let rewound = self.write_as_tool(&writing, &items, (origin.clone(), Rewinding::To(step)), buffers, &objects)?;
        let whole = segments
            .iter()
            .filter(is_own)
            .filter(|segment| rewound.conflicts.is_empty() && segment.review.is_all(Mark::Pending));
        // If git refuses, the user sees what is staged in its status.
        self.restage(&origin.session, whole.flat_map(|segment| segment.changes.clone()).collect(), false)?;
        Ok(rewound)
    }

    /// Reverses the session's latest rewind. What the user undid is the user's to redo.
    pub fn redo_rewind(&self, origin: Origin, buffers: &dyn Buffers) -> Result<Rewound> {
        let writing = self.begin_writing()?;
        let (changes, rewinds) = self.store.read(|connection| {
            Ok((log::changes_of(connection, &origin.session)?, log::rewinds(connection, &origin.session)?))
        })?;
        let Some(&step) = rewinds.last().map(|steps| steps.end()) else { return Ok(Rewound::default()) };
        let reverse = |LoggedChange { change, .. }| {
            (
                change.path,
                Item { reversals: vec![Reversal { base: change.after, target: change.before }], objection: None },
            )
        };
        let items = changes.into_iter().filter(|logged| logged.step == step).map(reverse).collect();
        self.write_as_tool(&writing, &items, (origin, Rewinding::Redoes(step)), buffers, &Objects::new(&self.store))
    }

    fn write_as_tool(
        &self,
        writing: &Writing,
        items: &BTreeMap<TreePath, Item>,
        (origin, rewinding): (Origin, Rewinding),
        buffers: &dyn Buffers,
        objects: &Objects<'_>,
    ) -> Result<Rewound> {
        let planner = Planner {
            history: self,
            objects,
            buffers,
            on_conflict: OnConflict::Abort,
            resolutions: &[],
            goes_by_scan: false,
        };
        let planned = planner.plan(items)?;
        if planned.blocked {
            return Ok(Rewound { paths: Vec::new(), conflicts: planned.conflicts });
        }
        let plan = Plan { rewinding: Some(rewinding), ..Plan::new(StepKind::Tool, origin, planned.writes()) };
        self.apply(writing, &plan, objects)?;
        // Unsaved text that could not be updated is behind the disk, which the editor tells the user.
        planner.update_buffers(&planned, &mut Vec::new())?;
        let files = plan.writes.iter().filter(|write| write.before.object().or(write.after.object()).is_some());
        Ok(Rewound { paths: files.map(|write| write.path.to_string()).collect(), conflicts: Vec::new() })
    }
}
