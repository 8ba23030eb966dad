use std::collections::BTreeMap;
use std::fs;

use belay_git::{GitError, Staging};

use super::journal::Writing;
use crate::Result;
use crate::error::HistoryError;
use crate::gauge::Gauge;
use crate::history::{History, MAX_FILE_BYTES};
use crate::path::TreePath;
use crate::platform;
use crate::state::{Change, HardLinked, Reason, State};
use crate::store::journal::Plan;
use crate::store::log::{Origin, StepKind};
use crate::store::objects::Objects;

/// What a move carries is held in memory until it is stored.
const MOST_MOVED_ENTRIES: usize = 100_000;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Absent,
    File { mode: u32 },
    Link,
    Folder { mode: u32 },
}

/// Collects changes to named paths, and makes all of them or none. Other writers wait while it is
/// open, so what it reads is what it replaces. It scans nothing.
#[must_use]
pub struct WriteStep<'history> {
    history: &'history History,
    writing: Writing,
    objects: Objects<'history>,
    kind: StepKind,
    origin: Origin,
    changes: BTreeMap<TreePath, Change>,
    /// A folder comes before what it holds.
    moves: Vec<(TreePath, TreePath)>,
}

impl History {
    pub fn open_tool_step(&self, origin: Origin) -> Result<WriteStep<'_>> {
        self.open_step(StepKind::Tool, origin)
    }

    /// For what the user does through Belay, which Undo never takes back.
    pub fn open_user_step(&self, action: &str) -> Result<WriteStep<'_>> {
        self.open_step(StepKind::User, Origin { label: action.to_owned(), ..Origin::default() })
    }

    fn open_step(&self, kind: StepKind, origin: Origin) -> Result<WriteStep<'_>> {
        let (writing, objects) = (self.begin_writing()?, Objects::new(&self.store));
        Ok(WriteStep { history: self, writing, objects, kind, origin, changes: BTreeMap::new(), moves: Vec::new() })
    }

    /// A new folder as `mkdir` would make it, with the group bit that its parent hands down.
    pub(crate) fn new_folder(&self, parent: State) -> State {
        let inherited = if let State::Folder { mode } = parent { mode & 0o2000 } else { 0 };
        State::Folder { mode: platform::allowed_permissions(&self.folder) | inherited }
    }
}

impl WriteStep<'_> {
    /// With this step's changes.
    pub fn kind(&mut self, path: &TreePath) -> Result<Kind> {
        match self.state(path)? {
            State::Absent => Ok(Kind::Absent),
            State::File { mode, .. } => Ok(Kind::File { mode }),
            State::Link { .. } => Ok(Kind::Link),
            State::Folder { mode } => Ok(Kind::Folder { mode }),
            State::NotCovered(reason) => Err(HistoryError::not_covered(path, reason)),
        }
    }

    /// The file's bytes, or a link's target, with this step's changes. None if the path is absent.
    pub fn read(&mut self, path: &TreePath) -> Result<Option<Vec<u8>>> {
        let state = self.file_state(path)?;
        state.object().map(|object| Ok(self.objects.get(object)?.to_vec())).transpose()
    }

    /// Creates the file with its parents, or replaces its bytes and keeps all else about it.
    pub fn write(&mut self, path: &TreePath, bytes: Vec<u8>) -> Result<()> {
        if bytes.len() as u64 > MAX_FILE_BYTES {
            return Err(HistoryError::not_covered(path, Reason::TooLarge));
        }
        self.provide_parents(path)?;
        let object = self.objects.add(bytes);
        let after = match self.file_state(path)? {
            file @ State::File { .. } => file.with_object(object),
            _ => {
                let mode = platform::allowed_permissions(&self.history.folder) & 0o666;
                State::File { mode, object, linked: HardLinked(false) }
            }
        };
        self.set(path, after);
        Ok(())
    }

    /// Puts a symbolic link in the place of whatever file or link is there.
    pub fn link(&mut self, path: &TreePath, target: Vec<u8>) -> Result<()> {
        self.provide_parents(path)?;
        self.file_state(path)?;
        self.set(path, State::Link { object: self.objects.add(target) });
        Ok(())
    }

    /// For a file or a folder.
    pub fn set_mode(&mut self, path: &TreePath, wanted: u32) -> Result<()> {
        let mut state = self.state(path)?;
        if let State::File { mode, .. } | State::Folder { mode } = &mut state {
            *mode = platform::nearest_mode(wanted, *mode);
        }
        self.set(path, state);
        Ok(())
    }

    /// Removes a file or a link.
    pub fn remove(&mut self, path: &TreePath) -> Result<()> {
        self.file_state(path)?;
        self.set(path, State::Absent);
        Ok(())
    }

    /// With its parents. The path must be absent.
    pub fn create_folder(&mut self, path: &TreePath) -> Result<()> {
        let parent = self.provide_parents(path)?;
        if self.state(path)? == State::Absent {
            self.set(path, self.history.new_folder(parent));
        }
        Ok(())
    }

    /// Says whether it is empty with this step's changes, and so is removed.
    pub fn remove_folder(&mut self, path: &TreePath) -> Result<bool> {
        let is_folder = self.state(path)?.is_folder();
        let inside = self
            .changes
            .range(path.join(b"")..)
            .map(|(_, change)| change)
            .take_while(|change| change.path.is_within(path));
        let (leaving, staying): (Vec<_>, Vec<_>) =
            inside.filter(|change| change.path != *path).partition(|change| change.after == State::Absent);
        let is_empty = is_folder
            && staying.is_empty()
            && self.history.holds_only(path, &leaving.into_iter().map(|change| change.path.clone()).collect());
        if is_empty {
            self.set(path, State::Absent);
        }
        Ok(is_empty)
    }

    /// Moves a file, a link, or a folder with all that it holds. `to` is absent or a file.
    pub fn rename(&mut self, from: &TreePath, to: &TreePath) -> Result<()> {
        self.provide_parents(to)?;
        let (mut waiting, mut bytes) = (vec![(from.clone(), to.clone())], 0);
        while let Some((from, to)) = waiting.pop() {
            let location = from.under(&self.history.root);
            bytes += fs::symlink_metadata(&location).map_or(0, |found| found.len());
            let obstacle = match () {
                _ if from.name() == b".git" => Some(Reason::GitFolder),
                _ if self.history.rules.read().excluded.contains(&from) => Some(Reason::DataFolder),
                _ => (bytes > MAX_FILE_BYTES || self.moves.len() > MOST_MOVED_ENTRIES).then_some(Reason::TooLarge),
            };
            let state = obstacle.map_or_else(|| self.state(&from), |reason| Ok(State::NotCovered(reason)))?;
            if let State::NotCovered(reason) = state {
                return Err(HistoryError::not_covered(&from, reason));
            }
            if state.is_folder() {
                let failed = |source| HistoryError::Read { path: from.clone(), source };
                for entry in fs::read_dir(&location).map_err(failed)? {
                    let name = entry.map_err(failed)?.file_name();
                    waiting.push((from.join(name.as_encoded_bytes()), to.join(name.as_encoded_bytes())));
                }
            }
            self.file_state(&to)?;
            self.set(&to, state);
            self.set(&from, State::Absent);
            self.moves.push((from, to));
        }
        Ok(())
    }

    pub fn commit(self) -> Result<()> {
        self.commit_watched(Gauge::default())
    }

    pub fn commit_watched(self, gauge: Gauge<'_>) -> Result<()> {
        self.apply(gauge).map(drop)
    }

    /// For a step of the user's that can be taken back. None if nothing changed.
    pub fn commit_as_snapshot(self, gauge: Gauge<'_>) -> Result<Option<belay_protocol::Snapshot>> {
        Ok(self
            .apply(gauge)?
            .map(|step| self.history.snapshots(Some(step as u64), 1))
            .transpose()?
            .and_then(|mut found| found.pop()))
    }

    /// Also stages what it wrote in git, and says whether git took any of it.
    pub fn commit_staged(self, gauge: Gauge<'_>) -> Result<Result<bool, GitError>> {
        let step = self.apply(gauge)?;
        let root = &self.history.root;
        let is_file =
            |path: &TreePath| self.changes[path].before.object().or(self.changes[path].after.object()).is_some();
        let moved: foldhash::HashSet<_> = self.moves.iter().flat_map(|(from, to)| [from, to]).collect();
        let mut wanted = Vec::new();
        for (from, to) in self.moves.iter().filter(|(from, _)| is_file(from)) {
            wanted.push(Staging::Move { from: from.under(root), to: to.under(root) });
        }
        let is_written =
            |change: &&Change| change.before != change.after && is_file(&change.path) && !moved.contains(&change.path);
        wanted.extend(self.changes.values().filter(is_written).map(|change| Staging::Path(change.path.under(root))));
        self.history.stage_step(step.filter(|_| self.kind == StepKind::Tool), &wanted)
    }

    /// The step's number, unless nothing changed.
    fn apply(&self, gauge: Gauge<'_>) -> Result<Option<i64>> {
        let writes: Vec<_> = self.changes.values().filter(|change| change.before != change.after).cloned().collect();
        if writes.is_empty() {
            return Ok(None);
        }
        let plan = Plan::new(self.kind, self.origin.clone(), writes);
        self.history.apply_moving(&self.writing, &plan, &self.objects, self.moves.first(), gauge).map(Some)
    }

    /// Returns the state of the path's own folder.
    fn provide_parents(&mut self, path: &TreePath) -> Result<State> {
        let mut parent = self.state(&TreePath::default())?;
        for folder in path.ancestors() {
            parent = match self.state(&folder)? {
                State::Absent => self.set(&folder, self.history.new_folder(parent)),
                found @ State::Folder { .. } => found,
                _ => return Err(HistoryError::NotFolder { path: folder }),
            };
        }
        Ok(parent)
    }

    fn state(&mut self, path: &TreePath) -> Result<State> {
        if let Some(change) = self.changes.get(path) {
            return Ok(change.after);
        }
        let (state, bytes) = self.history.disk().read(path);
        if state == State::NotCovered(Reason::Unreadable)
            && let Err(source) = platform::open_plainly(&path.under(&self.history.root), false)
        {
            return Err(HistoryError::Read { path: path.clone(), source });
        }
        if let Some(bytes) = bytes {
            self.objects.add(bytes);
        }
        self.changes.insert(path.clone(), Change { path: path.clone(), before: state, after: state });
        Ok(state)
    }

    fn file_state(&mut self, path: &TreePath) -> Result<State> {
        match self.state(path)? {
            State::Folder { .. } => Err(HistoryError::IsFolder { path: path.clone() }),
            State::NotCovered(reason) => Err(HistoryError::not_covered(path, reason)),
            state => Ok(state),
        }
    }

    fn set(&mut self, path: &TreePath, after: State) -> State {
        self.changes.entry(path.clone()).and_modify(|change| change.after = after);
        after
    }
}
