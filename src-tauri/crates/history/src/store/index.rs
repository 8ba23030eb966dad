//! The workspace as it was last seen: a listing for each folder, and pins for single paths.

use std::borrow::Cow;
use std::collections::BTreeMap;

use foldhash::HashMap;
use rusqlite::{Connection, OptionalExtension, params};
use serde::{Deserialize, Serialize};

use super::{decode, encode, execute, select};
use crate::Result;
use crate::path::TreePath;
use crate::state::{Node, Reason, State};

/// A listing is a folder's entries, sorted by name.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Entry<'name> {
    #[serde(borrow)]
    pub name: Cow<'name, [u8]>,
    pub node: Node,
}

/// Left encoded, so that the threads of a scan share the decoding.
pub type Listings = HashMap<TreePath, Vec<u8>>;

pub fn decode_listing(bytes: &[u8]) -> Result<Vec<Entry<'_>>> {
    Ok(postcard::from_bytes(bytes)?)
}

pub fn find(entries: &[Entry<'_>], name: &[u8]) -> Option<Node> {
    entries.binary_search_by(|entry| entry.name.as_ref().cmp(name)).ok().map(|index| entries[index].node)
}

pub fn listings(connection: &Connection) -> Result<Listings> {
    let read = |row: &rusqlite::Row<'_>| Ok((TreePath::from_bytes(row.get(0)?), row.get(1)?));
    select(connection, "SELECT folder, entries FROM listings", [], read)
}

/// Returns it as it is stored.
pub fn put_listing(connection: &Connection, folder: &TreePath, entries: &[Entry<'_>]) -> Result<Vec<u8>> {
    let bytes = encode(entries)?;
    execute(connection, "INSERT OR REPLACE INTO listings VALUES (?, ?)", params![folder.as_bytes(), bytes])?;
    Ok(bytes)
}

pub fn remove_listing(connection: &Connection, folder: &TreePath) -> Result<()> {
    execute(connection, "DELETE FROM listings WHERE folder = ?", [folder.as_bytes()]).map(drop)
}

pub fn pins(connection: &Connection) -> Result<BTreeMap<TreePath, Node>> {
    select(connection, "SELECT path, node FROM pins", [], |row| {
        Ok((TreePath::from_bytes(row.get(0)?), decode(row, 1)?))
    })
}

pub fn put_pin(connection: &Connection, path: &TreePath, node: Node) -> Result<()> {
    execute(connection, "INSERT OR REPLACE INTO pins VALUES (?, ?)", params![path.as_bytes(), encode(&node)?]).map(drop)
}

pub fn remove_pin(connection: &Connection, path: &TreePath) -> Result<()> {
    execute(connection, "DELETE FROM pins WHERE path = ?", [path.as_bytes()]).map(drop)
}

/// Answers for single paths, reading only the listings on the way to them.
pub struct Lookup<'connection> {
    connection: &'connection Connection,
    folders: HashMap<TreePath, Option<Vec<Entry<'static>>>>,
}

impl<'connection> Lookup<'connection> {
    pub fn new(connection: &'connection Connection) -> Self {
        Self { connection, folders: HashMap::default() }
    }

    pub fn last_seen(&mut self, path: &TreePath) -> Result<State> {
        let mut statement = self.connection.prepare_cached("SELECT node FROM pins WHERE path = ?")?;
        match statement.query_row([path.as_bytes()], |row| Ok(decode::<Node>(row, 0))).optional()? {
            Some(pin) => Ok(pin?.state),
            None => self.listed(path),
        }
    }

    /// What the listings say, pins aside.
    pub fn listed(&mut self, path: &TreePath) -> Result<State> {
        for ancestor in path.ancestors() {
            match self.entry(&ancestor)? {
                State::Folder { .. } => {}
                State::NotCovered(reason) => return Ok(State::NotCovered(reason)),
                _ => return Ok(State::Absent),
            }
        }
        self.entry(path)
    }

    fn entry(&mut self, path: &TreePath) -> Result<State> {
        let folder = path.parent();
        if !self.folders.contains_key(&folder) {
            let mut statement = self.connection.prepare_cached("SELECT entries FROM listings WHERE folder = ?")?;
            let bytes: Option<Vec<u8>> = statement.query_row([folder.as_bytes()], |row| row.get(0)).optional()?;
            let entries = bytes.as_deref().map(decode_listing).transpose()?;
            let owned = |entry: Entry<'_>| Entry { name: Cow::Owned(entry.name.into_owned()), node: entry.node };
            self.folders.insert(folder.clone(), entries.map(|entries| entries.into_iter().map(owned).collect()));
        }
        Ok(match &self.folders[&folder] {
            Some(entries) => find(entries, path.name()).map_or(State::Absent, |node| node.state),
            None => State::NotCovered(Reason::NeverSeen),
        })
    }
}
