//! What a path can be. These types are stored with postcard, so a field or variant is never
//! moved or removed without a migration.

use serde::{Deserialize, Serialize};

use crate::path::TreePath;
use crate::stamp::Stamp;

/// The BLAKE3 hash of an object's bytes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct ObjectId(pub [u8; 32]);

impl ObjectId {
    pub fn of(bytes: &[u8]) -> Self {
        Self(blake3::hash(bytes).into())
    }

    pub fn short(self) -> String {
        blake3::Hash::from(self.0).to_hex()[..16].to_owned()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum State {
    /// Known not to exist. Undo deletes a path only to bring it back to this state.
    Absent,
    File {
        mode: u32,
        object: ObjectId,
        linked: HardLinked,
    },
    /// A symbolic link, whose object is its target.
    Link {
        object: ObjectId,
    },
    Folder {
        mode: u32,
    },
    NotCovered(Reason),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Change {
    pub path: TreePath,
    pub before: State,
    pub after: State,
}

/// Whether a file has other names. It decides how the file is written, and is no change in itself.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct HardLinked(pub bool);

impl PartialEq for HardLinked {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl State {
    pub fn object(self) -> Option<ObjectId> {
        match self {
            Self::File { object, .. } | Self::Link { object } => Some(object),
            _ => None,
        }
    }

    pub fn with_object(mut self, new: ObjectId) -> Self {
        if let Self::File { object, .. } | Self::Link { object } = &mut self {
            *object = new;
        }
        self
    }

    pub fn is_file(self) -> bool {
        matches!(self, Self::File { .. })
    }

    pub fn is_folder(self) -> bool {
        matches!(self, Self::Folder { .. })
    }

    pub fn is_covered(self) -> bool {
        !matches!(self, Self::NotCovered(_))
    }

    pub fn is_hard_linked(self) -> bool {
        matches!(self, Self::File { linked: HardLinked(true), .. })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Reason {
    IgnoredFolder,
    GitFolder,
    DataFolder,
    TooLarge,
    Special,
    Unreadable,
    NeverSeen,
    CommandsNotCovered,
    MovedIn,
}

impl Reason {
    pub fn words(self) -> &'static str {
        match self {
            Self::IgnoredFolder => "ignored folder",
            Self::GitFolder => "git's own folder",
            Self::DataFolder => "Belay's data folder",
            Self::TooLarge => "over the size limit",
            Self::Special => "a pipe, socket or device",
            Self::Unreadable => "not readable",
            Self::MovedIn => "moved here from a place that is not covered",
            Self::NeverSeen => "not seen before the change",
            Self::CommandsNotCovered => "commands are not covered in this folder",
        }
    }

    pub fn names_a_folder(self) -> bool {
        matches!(self, Self::IgnoredFolder | Self::GitFolder | Self::DataFolder)
    }
}

/// A path as a scan saw it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Node {
    pub state: State,
    pub stamp: Stamp,
    /// False when the bytes must be hashed again even though the stamp is the same.
    pub settled: bool,
}

impl Node {
    pub const ABSENT: Self = Self::unstamped(State::Absent);

    pub const fn unstamped(state: State) -> Self {
        Self { state, stamp: Stamp { size: 0, modified: 0, changed: 0, inode: 0 }, settled: false }
    }
}
