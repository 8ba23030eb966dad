//! The listings, kept in memory from one scan of a round to the next. One thread alone reads them from the store,
//! which in a large tree takes a good part of a scan.

use rusqlite::Connection;

use crate::Result;
use crate::store::index::{self, Listings};

pub struct KeptListings {
    pub listings: Listings,
    /// SQLite changes it when another connection commits. This one changes listings only under the scan lock.
    data_version: i64,
}

impl KeptListings {
    /// `kept`, unless another process may have changed the store since.
    pub fn current(connection: &Connection, kept: Option<Self>) -> Result<Self> {
        let data_version = connection.pragma_query_value(None, "data_version", |row| row.get(0))?;
        match kept.filter(|kept| kept.data_version == data_version) {
            Some(kept) => Ok(kept),
            None => Ok(Self { listings: index::listings(connection)?, data_version }),
        }
    }
}
