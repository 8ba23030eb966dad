//! A session's steps joined with its history: what each changed, and the files as they then were.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::Arc;

use belay_history::text::{decode, summarize, summarize_as};
use belay_history::{History, PastChange, PastState, TreePath};
use belay_process::cut_middle;
use belay_protocol::*;
use belay_trajectory::{Outline, Placed, step_of_key};
use belay_workspace::secret_files::{hide_values, is_secret};

use crate::Result;

const MOST_FILES_OF_A_STEP: usize = 200;
const MOST_FILES: usize = 2000;
const LONGEST_PATCH: usize = 1 << 20;

/// One of the session's own changes.
struct Own {
    folder: usize,
    change: PastChange,
}

/// A path's first and last state over some changes.
struct Net<'a> {
    folder: usize,
    path: &'a TreePath,
    before: PastState,
    after: PastState,
    renamed_from: Option<String>,
}

impl Net<'_> {
    fn status(&self) -> FileStatus {
        if self.renamed_from.is_some() { FileStatus::Renamed } else { self.after.status_since(self.before) }
    }
}

/// A file that is gone and one that is new with the same content become one.
fn join_renames(nets: &mut BTreeMap<String, Net<'_>>) {
    let gone = nets
        .iter()
        .filter(|(_, net)| !net.after.exists())
        .filter_map(|(name, net)| Some((net.before.content()?, name.clone())));
    let mut gone: HashMap<_, _> = gone.collect();
    let mut moved = Vec::new();
    for net in nets.values_mut().filter(|net| !net.before.exists()) {
        if let Some(old) = net.after.content().and_then(|content| gone.remove(&content)) {
            (net.before, net.renamed_from) = (net.after, Some(old.clone()));
            moved.push(old);
        }
    }
    moved.iter().for_each(|old| drop(nets.remove(old)));
}

pub struct Replay {
    pub outline: Outline,
    session: String,
    /// Each with what its paths begin with.
    folders: Vec<(String, Arc<History>)>,
    places: HashMap<String, usize>,
    own: Vec<Own>,
    /// The places in `own` of each step's changes.
    by_step: HashMap<String, Vec<usize>>,
}

impl Replay {
    pub fn new(
        session: &Session,
        outline: Outline,
        folders: Vec<(String, Arc<History>)>,
        from_round: u32,
    ) -> Result<Self> {
        let places = outline.steps.iter().enumerate().map(|(place, placed)| (placed.step.id.clone(), place)).collect();
        let mut replay =
            Replay { outline, session: session.id.clone(), folders, places, own: Vec::new(), by_step: HashMap::new() };
        let authors: Vec<String> =
            replay.outline.origins.iter().map(|(origin, _)| origin).chain([&session.id]).cloned().collect();
        for folder in 0..replay.folders.len() {
            for author in &authors {
                for change in replay.folders[folder].1.changes_by(author, from_round)? {
                    let step = replay.step_of(&change).map(|placed| placed.step.id.clone());
                    if step.is_some() || change.session == session.id {
                        step.into_iter()
                            .for_each(|step| replay.by_step.entry(step).or_default().push(replay.own.len()));
                        replay.own.push(Own { folder, change });
                    }
                }
            }
        }
        Ok(replay)
    }

    pub fn step(&self, id: &str) -> Result<&Placed> {
        self.places.get(id).map(|place| &self.outline.steps[*place]).ok_or_else(|| {
            let message = format!("Session {} has no step {id:?}.", self.session);
            Error::new(
                ErrorCode::NotFound,
                message,
                "The method `trajectory.steps` lists them, and a hit of `belay search --json` has one.",
            )
        })
    }

    /// The session that a step ran in: in a fork, the one that it was copied from.
    fn ran_in(&self, placed: &Placed) -> &str {
        let origin = self.outline.origins.iter().find(|(_, forked)| placed.order.0 < *forked);
        origin.map_or(&self.session, |(origin, _)| origin)
    }

    /// The call that made a change. One that does not name its call is known by its time.
    fn step_of(&self, change: &PastChange) -> Option<&Placed> {
        let was_running = |placed: &&Placed| {
            placed.step.kind == StepKind::Call
                && placed.step.round == change.round
                && (placed.step.time..=placed.ended).contains(&change.time)
        };
        let found = match &change.call {
            Some(call) => self.step(&step_of_key(call)).ok(),
            None if change.session.is_empty() => None,
            None => self.outline.steps.iter().find(was_running),
        };
        found.filter(|placed| self.ran_in(placed) == change.session)
    }

    fn had_happened(&self, change: &PastChange, at: &Placed) -> bool {
        match self.step_of(change).filter(|_| !change.by_job) {
            Some(maker) => maker.order <= at.order,
            None => change.time <= at.ended,
        }
    }

    fn name(&self, folder: usize, path: &TreePath) -> String {
        format!("{}{path}", self.folders[folder].0)
    }

    /// By name.
    fn nets<'a>(&self, changes: impl Iterator<Item = &'a Own>) -> BTreeMap<String, Net<'a>> {
        let mut nets = BTreeMap::new();
        for Own { folder, change } in changes.filter(|own| own.change.concerns_a_file()) {
            let first = Net {
                folder: *folder,
                path: &change.path,
                before: change.before,
                after: change.after,
                renamed_from: None,
            };
            nets.entry(self.name(*folder, &change.path)).or_insert(first).after = change.after;
        }
        nets
    }

    fn nets_of(&self, placed: &Placed) -> BTreeMap<String, Net<'_>> {
        let mut nets =
            self.nets(self.by_step.get(&placed.step.id).into_iter().flatten().map(|place| &self.own[*place]));
        nets.retain(|_, net| net.before != net.after);
        join_renames(&mut nets);
        nets
    }

    fn counted(&self, path: String, net: &Net<'_>) -> Result<StepFile> {
        let counts = self.folders[net.folder].1.past_counts(net.before, net.after)?;
        Ok(StepFile {
            path,
            from: net.renamed_from.clone(),
            status: net.status(),
            added: counts.added,
            removed: counts.removed,
        })
    }

    /// With the files that it changed.
    pub fn completed(&self, placed: &Placed) -> Result<Step> {
        let recorded = |edit: &EditDetail| StepFile {
            path: edit.path.clone(),
            from: None,
            status: edit.status,
            added: edit.added,
            removed: edit.removed,
        };
        let nets = self.nets_of(placed);
        let more_files = Some(nets.len().saturating_sub(MOST_FILES_OF_A_STEP) as u32).filter(|more| *more > 0);
        let files = match nets.is_empty() {
            true => placed.edits.iter().take(MOST_FILES_OF_A_STEP).map(recorded).collect(),
            false => (nets.into_iter().take(MOST_FILES_OF_A_STEP))
                // A file tool has counted already, which saves a diff for each of a long session's edits.
                .map(|(path, net)| {
                    placed
                        .edits
                        .iter()
                        .find(|edit| edit.path == path && net.renamed_from.is_none())
                        .map(recorded)
                        .map_or_else(|| self.counted(path, &net), Ok)
                })
                .collect::<Result<_>>()?,
        };
        Ok(Step { files, more_files, ..placed.step.clone() })
    }

    /// For an export, so the values in a file of secrets are hidden. None if the history has nothing of the step.
    pub fn patches(&self, placed: &Placed) -> Result<Option<Vec<EditDetail>>> {
        let patch = |(path, net): (String, Net<'_>)| {
            let history = &self.folders[net.folder].1;
            let (before, after) = (history.past_bytes(net.before)?, history.past_bytes(net.after)?);
            let holds_secrets =
                [&before, &after].iter().any(|bytes| decode(bytes).is_some_and(|file| is_secret(&path, &file.text)));
            let summary =
                if holds_secrets { summarize_as(&before, &after, hide_values) } else { summarize(&before, &after) };
            let renaming = net.renamed_from.as_ref().map(|old| format!("rename from {old}\nrename to {path}\n"));
            let (status, patch) = (net.status(), renaming.unwrap_or_else(|| cut_middle(&summary.hunks, LONGEST_PATCH)));
            Ok(EditDetail { path, status, added: summary.counts.added, removed: summary.counts.removed, patch })
        };
        let patches = self.nets_of(placed).into_iter().map(patch).collect::<Result<Vec<_>>>()?;
        Ok(Some(patches).filter(|patches| !patches.is_empty()))
    }

    /// Of a path's changes: what it held at a step, and whether that is in doubt. An edit outside Belay shows only as a
    /// gap between two changes, and is taken to have come just before the round of the second.
    fn state_at(&self, changes: &[PastChange], at: &Placed) -> Option<(PastState, bool)> {
        let passed = changes.iter().rposition(|change| self.had_happened(change, at)).map_or(0, |last| last + 1);
        let (last, next) = match (changes[..passed].last(), changes.get(passed)) {
            (Some(last), Some(next)) if last.after != next.before => (last, next),
            (last, next) => return Some((last.map(|last| last.after).or(next.map(|next| next.before))?, false)),
        };
        let maker = |change| self.step_of(change).map(|placed| &placed.step);
        let round_began =
            self.outline.rounds.iter().find(|round| round.round == at.step.round).map_or(0, |round| round.began);
        let is_older_than_the_session = self.outline.steps.first().is_some_and(|first| last.time < first.step.time);
        let next_is_in_this_round = maker(next).is_some_and(|step| step.round == at.step.round);
        let had_been_edited = last.time < round_began && (next_is_in_this_round || is_older_than_the_session);
        Some((
            if had_been_edited { next.before } else { last.after },
            maker(last).is_none_or(|step| step.id != at.step.id),
        ))
    }

    fn pruned_rounds(&self, at: &Placed) -> Vec<u32> {
        let stored: BTreeSet<u32> = self.own.iter().map(|own| own.change.round).collect();
        let listed = self.outline.rounds.iter().filter(|round| !round.files.is_empty()).map(|round| round.round);
        let edited =
            self.outline.steps.iter().filter(|placed| !placed.edits.is_empty()).map(|placed| placed.step.round);
        let pruned: BTreeSet<u32> =
            listed.chain(edited).filter(|round| *round <= at.step.round && !stored.contains(round)).collect();
        pruned.into_iter().collect()
    }

    pub fn files(&self, at: &Placed) -> Result<FilesAtStep> {
        let nets = self.nets(self.own.iter().filter(|own| self.had_happened(&own.change, at)));
        let (more_files, mut files) = (nets.len().saturating_sub(MOST_FILES) as u32, Vec::new());
        for (path, mut net) in nets.into_iter().take(MOST_FILES) {
            let changes = self.folders[net.folder].1.changes_to(net.path)?;
            net.after = self.state_at(&changes, at).map_or(net.after, |(state, _)| state);
            if net.before.exists() || net.after.exists() {
                files.push(self.counted(path, &net)?);
            }
        }
        Ok(FilesAtStep { files, more_files, pruned_rounds: self.pruned_rounds(at) })
    }

    pub fn file(&self, at: &Placed, path: &str, since_start: bool) -> Result<FileAtStep> {
        let unknown = || {
            let message = format!("The history has no version of {path} at this step.");
            Error::new(
                ErrorCode::NotFound,
                message,
                "Only files that the session changed are kept, until `belay gc` drops their rounds.",
            )
        };
        let Own { folder, change: first } = (self.own.iter())
            .find(|own| own.change.concerns_a_file() && self.name(own.folder, &own.change.path) == path)
            .filter(|own| self.had_happened(&own.change, at) || !self.pruned_rounds(at).contains(&at.step.round))
            .ok_or_else(unknown)?;
        let history = &self.folders[*folder].1;
        let changes = history.changes_to(&first.path)?;
        let (new, uncertain) = self.state_at(&changes, at).ok_or_else(unknown)?;
        let previous =
            self.outline.steps.iter().filter(|placed| placed.order < at.order).max_by_key(|placed| placed.order);
        let fresh = changes.iter().filter(|change| {
            self.had_happened(change, at) && previous.is_some_and(|before| !self.had_happened(change, before))
        });
        let own = fresh.clone().find(|change| {
            self.step_of(change)
                .map_or(at.step.kind == StepKind::Review && change.session == self.ran_in(at), |maker| {
                    maker.step.id == at.step.id
                })
        });
        let old = match since_start && self.had_happened(first, at) {
            true => first.before,
            false if self.nets_of(at).get(path).is_some_and(|net| net.renamed_from.is_some()) => new,
            false => own.or(fresh.clone().next()).map_or(new, |change| change.before),
        };
        Ok(FileAtStep { diff: history.past_diff(old, new)?, uncertain })
    }

    /// For each folder: the session's first change after a step.
    pub fn changes_after(&self, at: &Placed) -> Vec<i64> {
        let first_after = |folder| {
            let own = self
                .own
                .iter()
                .filter(|own| own.folder == folder && own.change.session == self.session)
                .map(|own| &own.change);
            let past_the_last = own.clone().map(|change| change.id + 1).max().unwrap_or(0);
            own.filter(|change| !self.had_happened(change, at)).map(|change| change.id).min().unwrap_or(past_the_last)
        };
        (0..self.folders.len()).map(first_after).collect()
    }
}
