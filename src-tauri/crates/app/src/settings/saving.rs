//! Changing values in `config.toml`, and nothing else in it: comments, order, endings and encoding stay.

use std::path::Path;

use belay_history::text::{with_endings_of, with_line_feeds};
use belay_protocol::{Error, ErrorCode, SaveSettings};
use belay_storage::{FileLock, write_atomically};
use toml_edit::{DocumentMut, Item, Table, TableLike, Value};

use super::config::{Config, bad_settings, read_text};
use crate::Result;

pub fn save(file: &Path, lock: &Path, changes: &SaveSettings) -> Result<Config> {
    let _alone = FileLock::wait(lock)?;
    let original = read_text(file)?;
    let text = with_line_feeds(&original.text);
    let before = Config::parse(file, &text)?;
    let mut document: DocumentMut = text.parse().map_err(Error::internal)?;

    let provider = ["providers", before.provider_name()];
    let words = |value: &Option<String>| value.as_deref().map(|value| Value::from(value.trim()));
    let number = |value: Option<u32>| value.map(|value| Value::from(i64::from(value)));
    let values: [(&[&str], _, Option<Value>); 7] = [
        (&[], "theme", changes.theme.map(|theme| format!("{theme:?}").to_lowercase().into())),
        (&provider, "base_url", words(&changes.base_url)),
        (&provider, "model", words(&changes.model)),
        (&provider, "one_call_at_a_time", changes.one_call_at_a_time.map(Value::from)),
        (&["agent"], "max_tool_rounds", number(changes.max_tool_rounds)),
        (&["history"], "max_file_mib", number(changes.max_file_mib)),
        (&["history"], "cover_ignored_folders", changes.cover_ignored_folders.map(Value::from)),
    ];
    for (tables, key, value) in values {
        if let Some(value) = value {
            set(document.as_table_mut(), tables, key, value)
                .ok_or_else(|| bad_settings(file, "", "a table is not a table"))?;
        }
    }

    let edited = document.to_string();
    let config = Config::parse(file, &edited).map_err(|error| {
        let problem = error.message.rsplit_once(", key ").map_or(error.message.as_str(), |(_, problem)| problem);
        Error::new(ErrorCode::BadRequest, format!("The setting {problem}"), "Nothing was saved. Choose another value.")
    })?;
    let bytes = original.encoding.encode(&with_endings_of(&original.text, &edited));
    let bytes =
        bytes.map_err(|character| bad_settings(file, "", &format!("its encoding cannot hold {character:?}")))?;
    // The file may be a link into the user's dotfiles.
    write_atomically(&dunce::canonicalize(file).unwrap_or_else(|_| file.to_owned()), &bytes)?;
    Ok(config)
}

fn set(mut table: &mut dyn TableLike, tables: &[&str], key: &str, mut value: Value) -> Option<()> {
    for name in tables {
        let mut fresh = Table::new();
        fresh.set_implicit(true);
        if !table.contains_key(name) {
            table.insert(name, Item::Table(fresh));
        }
        table = table.get_mut(name)?.as_table_like_mut()?;
    }
    match table.get_mut(key).and_then(Item::as_value_mut) {
        Some(existing) => {
            *value.decor_mut() = existing.decor().clone();
            *existing = value;
        }
        None => drop(table.insert(key, Item::Value(value))),
    }
    Some(())
}
