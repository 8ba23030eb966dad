//! Fills a data folder's record from JSONL on standard input, for the benchmark: `load_record DATA_FOLDER < FILE`.
//! A line of the type `session` begins a session, whose id is printed, and the other lines are its events.

use std::error::Error;
use std::path::PathBuf;

use belay_trajectory::{Index, Record};
use serde_json::Value;

fn main() -> Result<(), Box<dyn Error>> {
    let folder = PathBuf::from(std::env::args_os().nth(1).ok_or("Name the data folder.")?);
    let (record, _) = Record::open(&folder.join("record.db"))?;
    let (index, mut session) = (Index::of(&record), String::new());
    for line in std::io::stdin().lines() {
        let line: Value = serde_json::from_str(&line?)?;
        if line["type"] != "session" {
            record.append(&session, serde_json::from_value(line)?)?;
            continue;
        }
        // In use the index grows a little at a time, which leaves it in more pieces than one pass would.
        index.catch_up(&record, || true)?;
        let text = |name: &str| line[name].as_str().unwrap_or_default();
        session = record.create_session(text("workspace"), text("title"), text("agent"), None)?;
        println!("{session}");
    }
    index.catch_up(&record, || true)?;
    Ok(())
}
