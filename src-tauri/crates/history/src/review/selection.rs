//! Which segments a request means: by path, with renames whole and folders following their files.

use std::collections::{BTreeMap, BTreeSet};

use foldhash::{HashMap, HashSet};

use super::segment::{Segment, state_of};
use crate::Result;
use crate::error::HistoryError;
use crate::path::TreePath;
use crate::state::ObjectId;
use crate::store::marks::Mark;

pub type ByPath<'segment> = BTreeMap<&'segment TreePath, Vec<&'segment Segment>>;

pub fn files_by_path<'segment>(segments: impl IntoIterator<Item = &'segment Segment>) -> ByPath<'segment> {
    let mut by_path = ByPath::new();
    for segment in segments.into_iter().filter(|segment| !segment.is_folder()) {
        by_path.entry(&segment.path).or_default().push(segment);
    }
    by_path
}

/// For each renamed file's new path, its old one: bytes that left one path and arrived at another.
pub fn renames<'segment>(by_path: &ByPath<'segment>) -> HashMap<&'segment TreePath, &'segment TreePath> {
    let empty = ObjectId::of(&[]);
    let mut departed: HashMap<ObjectId, Vec<&TreePath>> = HashMap::default();
    let mut arrived = Vec::new();
    for (path, segments) in by_path {
        let (first, last) = (segments[0], segments[segments.len() - 1]);
        match (first.before.object(), last.after.object(), last.last_replaced.object()) {
            (Some(_), None, Some(object)) if object != empty && last.after.is_covered() => {
                departed.entry(object).or_default().push(path);
            }
            (None, Some(_), _) => arrived.extend(first.first_written.object().map(|object| (*path, object))),
            _ => {}
        }
    }
    let state = |path: &TreePath| state_of(by_path[path].iter().copied());
    let pair = |(path, object): (&'segment TreePath, ObjectId)| {
        let candidates = departed.get_mut(&object)?;
        // Among copies, the one with the same name is the likely source.
        let position = candidates.iter().take(64).position(|from| from.name() == path.name()).unwrap_or(0);
        (state(candidates.get(position)?) == state(path)).then(|| (path, candidates.swap_remove(position)))
    };
    arrived.into_iter().filter_map(pair).collect()
}

/// The paths that a request names, or all.
pub struct PathFilter(Option<BTreeSet<TreePath>>);

impl PathFilter {
    /// A name stands for a file, or for all that is in a folder. Both ends of a rename go together.
    pub fn new(names: &[String], segments: &[&Segment]) -> Result<Self> {
        if names.is_empty() {
            return Ok(Self(None));
        }
        let wanted: HashSet<&str> = names.iter().map(|name| name.trim_end_matches('/')).collect();
        let (mut paths, mut matched) = (BTreeSet::new(), HashSet::default());
        for segment in segments {
            let own = segment.path.ancestors().chain([segment.path.clone(), TreePath::default()]);
            for name in own.filter_map(|path| wanted.get(path.to_string().as_str()).copied()) {
                matched.insert(name);
                paths.insert(segment.path.clone());
            }
        }
        if let Some(unknown) = wanted.difference(&matched).next() {
            return Err(HistoryError::NotChanged((*unknown).to_owned()));
        }
        for (to, from) in renames(&files_by_path(segments.iter().copied())) {
            if paths.contains(to) || paths.contains(from) {
                paths.extend([to.clone(), from.clone()]);
            }
        }
        Ok(Self(Some(paths)))
    }

    pub fn admits(&self, path: &TreePath) -> bool {
        self.0.as_ref().is_none_or(|paths| paths.contains(path))
    }
}

/// Folders that a round made or removed along with files in them. Such a folder is not reviewed by
/// itself: it goes where its files go.
pub struct Followers(HashSet<(u32, TreePath)>);

impl Followers {
    pub fn among(segments: &[Segment]) -> Self {
        let files = segments.iter().filter(|segment| !segment.is_folder());
        Self(files.flat_map(|segment| segment.path.ancestors().map(|folder| (segment.round, folder))).collect())
    }

    pub fn includes(&self, segment: &Segment) -> bool {
        segment.is_folder() && self.0.contains(&(segment.round, segment.path.clone()))
    }

    pub fn awaits_review(&self, segment: &Segment) -> bool {
        segment.review.has(Mark::Pending) && !self.includes(segment)
    }
}
