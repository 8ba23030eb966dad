//! What the user has chosen for one session.

use std::collections::BTreeMap;

use belay_protocol::{Mode, Permission};
use belay_workspace::LicenseChoice;
use serde::{Deserialize, Serialize};

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct SessionOptions {
    pub mode: Mode,
    /// The canonical paths of the added folders that tools may use.
    pub folders: Vec<String>,
    /// Every folder that was ever added, in order: Undo goes on covering one that was removed.
    pub covered_folders: Vec<String>,
    pub policy: BTreeMap<String, Permission>,
    pub license: LicenseChoice,
}
