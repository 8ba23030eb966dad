//! The one path by which Belay itself changes a workspace.

mod journal;
mod transition;

use std::collections::BTreeMap;

pub(crate) use journal::Writing;

use crate::Result;
use crate::error::HistoryError;
use crate::history::{History, MAX_FILE_BYTES};
use crate::path::TreePath;
use crate::platform;
use crate::state::{Change, HardLinked, Reason, State};
use crate::store::journal::Plan;
use crate::store::log::{self, Origin, RoundPlace, StepKind};
use crate::store::objects::Objects;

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
        Ok(WriteStep { history: self, writing, objects, kind, origin, changes: BTreeMap::new() })
    }

    /// Notes the branch that a round ended on, if it had any step.
    pub fn end_round(&self, session: &str, round: u32) -> Result<()> {
        if self.store.read(|connection| log::round_place(connection, session, round))?.is_none() {
            return Ok(());
        }
        let (origin, place) =
            (Origin { session: session.to_owned(), round, label: String::new() }, RoundPlace::now(&self.root));
        self.store.write(|connection| log::note_round(connection, &origin, &place))
    }

    /// A new folder as `mkdir` would make it, with the group bit that its parent hands down.
    pub(crate) fn new_folder(&self, parent: State) -> State {
        let inherited = if let State::Folder { mode } = parent { mode & 0o2000 } else { 0 };
        State::Folder { mode: platform::allowed_permissions(&self.folder) | inherited }
    }
}

impl WriteStep<'_> {
    /// The file's bytes, or a link's target, with this step's changes. None if the path is absent.
    pub fn read(&mut self, path: &TreePath) -> Result<Option<Vec<u8>>> {
        let state = self.file_state(path)?;
        state.object().map(|object| Ok(self.objects.get(object)?.to_vec())).transpose()
    }

    /// Creates the file with its parents, or replaces its bytes and keeps all else about it.
    pub fn write(&mut self, path: &TreePath, bytes: Vec<u8>) -> Result<()> {
        if bytes.len() as u64 > MAX_FILE_BYTES {
            return Err(HistoryError::NotCovered { path: path.clone(), reason: Reason::TooLarge.words() });
        }
        let mut parent = self.state(&TreePath::default())?;
        for folder in path.ancestors() {
            parent = match self.state(&folder)? {
                State::Absent => self.set(&folder, self.history.new_folder(parent)),
                found @ State::Folder { .. } => found,
                _ => return Err(HistoryError::NotFolder { path: folder }),
            };
        }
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

    /// Removes a file or a link.
    pub fn remove(&mut self, path: &TreePath) -> Result<()> {
        self.file_state(path)?;
        self.set(path, State::Absent);
        Ok(())
    }

    pub fn commit(self) -> Result<()> {
        let writes: Vec<_> = self.changes.into_values().filter(|change| change.before != change.after).collect();
        if writes.is_empty() {
            return Ok(());
        }
        self.history.apply(&self.writing, &Plan::new(self.kind, self.origin, writes), &self.objects)
    }

    fn state(&mut self, path: &TreePath) -> Result<State> {
        if let Some(change) = self.changes.get(path) {
            return Ok(change.after);
        }
        let (state, bytes) = self.history.disk().read(path);
        if let Some(bytes) = bytes {
            self.objects.add(bytes);
        }
        self.changes.insert(path.clone(), Change { path: path.clone(), before: state, after: state });
        Ok(state)
    }

    fn file_state(&mut self, path: &TreePath) -> Result<State> {
        match self.state(path)? {
            State::Folder { .. } => Err(HistoryError::IsFolder { path: path.clone() }),
            State::NotCovered(reason) => Err(HistoryError::NotCovered { path: path.clone(), reason: reason.words() }),
            state => Ok(state),
        }
    }

    fn set(&mut self, path: &TreePath, after: State) -> State {
        self.changes.entry(path.clone()).and_modify(|change| change.after = after);
        after
    }
}
