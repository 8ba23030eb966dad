//! The files that some segments changed, each from its first state to its last.

use belay_protocol::{Author, ChangedFile, Changes, FileStatus, ListChanges};
use foldhash::{HashMap, HashSet};
use rayon::prelude::*;

use super::composition::compose;
use super::reversal::Reversal;
use super::segment::{Cut, Segment, Shown, segments_of, state_of};
use super::selection::{Followers, files_by_path, renames};
use crate::Result;
use crate::error::HistoryError;
use crate::history::History;
use crate::path::TreePath;
use crate::state::State;
use crate::store::log;
use crate::store::marks::{self, Mark};
use crate::store::objects::Objects;
use crate::text::{LineCounts, Text, diff_lines};

const REMEMBERED_COUNTS: usize = 20_000;

pub struct NetChange<'segment> {
    pub path: &'segment TreePath,
    pub from: Option<&'segment TreePath>,
    pub old: State,
    pub new: State,
    pub shown: Shown,
    pub segments: Vec<&'segment Segment>,
}

impl<'segment> NetChange<'segment> {
    /// The old side is found by taking the segments back out of the new, so that what others
    /// changed between them is on both sides.
    fn new(segments: Vec<&'segment Segment>, pending_only: bool, objects: &Objects<'_>) -> Result<Self> {
        let all_undone = segments.iter().all(|segment| segment.review.is_all(Mark::Undone));
        let shown = match (pending_only, segments.len() == 1 || all_undone) {
            (true, _) => Shown::Pending,
            (false, true) => Shown::Everything,
            (false, false) => Shown::Standing,
        };
        let path = &segments[0].path;
        let mut net = Self { path, from: None, old: State::Absent, new: State::Absent, shown, segments };
        let (mut sides, mut overwritten) = (None, false);
        for segment in net.shown_segments().rev() {
            let base = segment.state_with(objects, &segment.review, |mark| shown.applies(mark))?;
            let target =
                segment.state_with(objects, &segment.review, |mark| shown.applies(mark) && !shown.includes(mark))?;
            let (old, _) = sides.get_or_insert((base, base));
            let merged = if *old == base { Ok(target) } else { Reversal { base, target }.onto(*old, objects)? };
            overwritten |= merged.is_err();
            *old = merged.unwrap_or(target);
        }
        if overwritten && let Some(composition) = compose(&Vec::from_iter(net.shown_segments()), shown, objects)? {
            sides = Some((composition.old, composition.new));
        }
        let as_file = |state: State| if state.is_folder() { State::Absent } else { state };
        (net.old, net.new) = sides.map_or((State::Absent, State::Absent), |(old, new)| (as_file(old), as_file(new)));
        Ok(net)
    }

    pub fn shown_segments(&self) -> impl DoubleEndedIterator<Item = &'segment Segment> {
        let shows = |segment: &&Segment| segment.review.marks().into_iter().any(|mark| self.shown.includes(mark));
        self.segments.iter().copied().filter(shows)
    }

    fn author(&self) -> Author {
        let pending = self.segments.iter().filter(|segment| segment.review.has(Mark::Pending));
        let mut authors: Vec<Author> = pending.map(|segment| segment.author).collect();
        if authors.is_empty() {
            authors.extend(self.segments.iter().map(|segment| segment.author));
        }
        [Author::Command, Author::Tool]
            .into_iter()
            .find(|author| authors.contains(author))
            .unwrap_or(Author::Background)
    }
}

/// Sorted by path.
pub fn net_changes<'segment>(
    segments: impl IntoIterator<Item = &'segment Segment>,
    pending_only: bool,
    objects: &Objects<'_>,
) -> Result<Vec<NetChange<'segment>>> {
    let by_path = files_by_path(segments);
    let renamed = renames(&by_path);
    let sources: HashSet<&TreePath> = renamed.values().copied().collect();
    let mut changes = Vec::new();
    for (path, segments) in by_path.iter().filter(|(path, _)| !sources.contains(**path)) {
        let mut net = NetChange::new(segments.clone(), pending_only, objects)?;
        if let Some(from) = renamed.get(path) {
            let source = NetChange::new(by_path[from].clone(), pending_only, objects)?;
            if source.old != State::Absent && net.new != State::Absent {
                (net.from, net.old) = (Some(source.path), source.old);
                net.segments.extend(source.segments);
            } else {
                changes.push(source);
            }
        }
        changes.push(net);
    }
    changes.retain(|net| net.old != net.new || net.from.is_some());
    changes.sort_by_key(|net| net.path);
    Ok(changes)
}

impl History {
    pub(super) fn segments(&self, session: &str, cut: Cut) -> Result<Vec<Segment>> {
        self.close_abandoned_steps()?;
        self.store.read(|connection| segments_of(connection, session, cut))
    }

    pub fn changes(&self, scope: &ListChanges) -> Result<Changes> {
        self.catch_up_with_jobs(&scope.session)?;
        let all = self.segments(&scope.session, Cut::default())?;
        let rounds = scope.round.map_or(1..=u32::MAX, |round| round..=round);
        let in_scope = |round| scope.round.is_none_or(|wanted| wanted == round);
        let objects = Objects::new(&self.store);
        let nets = net_changes(all.iter().filter(|segment| in_scope(segment.round)), scope.pending_only, &objects)?;
        let latest = latest_standing(&all);
        let files =
            nets.par_iter().map(|net| self.describe_with_disk(net, None, &latest, &objects)).collect::<Result<_>>()?;
        let followers = Followers::among(&all);
        self.store.read(|connection| {
            let redoable = marks::redoable(connection, &scope.session)?;
            Ok(Changes {
                files,
                uncovered: log::uncovered_of(connection, &scope.session, rounds)?
                    .into_iter()
                    .map(|(path, _)| path)
                    .collect(),
                can_undo: all.iter().any(|segment| in_scope(segment.round) && followers.awaits_review(segment)),
                can_redo: redoable.iter().flat_map(|entry| &entry.undone.taken).any(|taken| in_scope(taken.round)),
            })
        })
    }

    /// How many files have changes that are neither kept nor undone.
    pub fn pending_files(&self, session: &str) -> Result<u32> {
        let segments = self.store.read(|connection| segments_of(connection, session, Cut::default()))?;
        let by_path = files_by_path(segments.iter().filter(|segment| segment.review.has(Mark::Pending)));
        Ok((by_path.len() - renames(&by_path).len()) as u32)
    }

    /// `counts` saves a second diff where the caller has made one.
    pub(super) fn describe(
        &self,
        net: &NetChange<'_>,
        counts: Option<LineCounts>,
        objects: &Objects<'_>,
    ) -> Result<ChangedFile> {
        let counts = match counts.map_or_else(|| self.count_lines(net.old, net.new, objects), Ok) {
            // The list must still open, so that the other files can be undone. This one's diff tells.
            Err(HistoryError::DamagedObject(_)) => LineCounts::default(),
            other => other?,
        };
        Ok(ChangedFile {
            path: net.path.to_string(),
            status: match (net.from, net.old, net.new) {
                (Some(_), ..) => FileStatus::Renamed,
                (_, State::Absent, _) => FileStatus::Added,
                (.., State::Absent) => FileStatus::Deleted,
                _ => FileStatus::Modified,
            },
            from: net.from.map(TreePath::to_string),
            added: counts.added,
            removed: counts.removed,
            by: net.author(),
            command: net.segments.iter().rev().find_map(|segment| segment.command.clone()),
            state: state_of(net.segments.iter().copied()),
            pending: net.segments.iter().any(|segment| segment.review.has(Mark::Pending)),
            binary: counts.binary,
            edited_since: false,
        })
    }

    pub(super) fn describe_with_disk(
        &self,
        net: &NetChange<'_>,
        counts: Option<LineCounts>,
        latest: &HashMap<&TreePath, &Segment>,
        objects: &Objects<'_>,
    ) -> Result<ChangedFile> {
        let mut file = self.describe(net, counts, objects)?;
        if let Some(latest) = latest.get(net.path).filter(|_| file.pending) {
            let in_between = |pair: &[&Segment]| {
                pair[0].path == pair[1].path && pair[0].review.is_all(Mark::Pending) && pair[0].after != pair[1].before
            };
            file.edited_since =
                net.segments.windows(2).any(in_between) || self.disk().read(net.path).0 != latest.standing(objects)?;
        }
        Ok(file)
    }

    pub(crate) fn count_lines(&self, old: State, new: State, objects: &Objects<'_>) -> Result<LineCounts> {
        let key = [old.object(), new.object()];
        if let Some(counts) = self.line_counts.lock().get(&key) {
            return Ok(*counts);
        }
        if !new.is_covered() {
            return Ok(LineCounts::default());
        }
        let (old, new) = (objects.content(old)?, objects.content(new)?);
        let counts = match Text::new(&old).zip(Text::new(&new)) {
            Some((old, new)) => diff_lines(&old.lines(), &new.lines()).counts(),
            None => LineCounts { binary: true, ..LineCounts::default() },
        };
        let mut remembered = self.line_counts.lock();
        if remembered.len() >= REMEMBERED_COUNTS {
            remembered.clear();
        }
        remembered.insert(key, counts);
        Ok(counts)
    }
}

/// For each path, the session's latest segment that is not wholly undone.
pub fn latest_standing(segments: &[Segment]) -> HashMap<&TreePath, &Segment> {
    segments
        .iter()
        .filter(|segment| !segment.review.is_all(Mark::Undone))
        .map(|segment| (&segment.path, segment))
        .collect()
}
