//! Changing values in `config.toml`, and nothing else in it: comments, order, endings and encoding stay.

use belay_history::text::{with_endings_of, with_line_feeds};
use belay_protocol::{Error, ErrorCode, Rule, SaveSettings};
use belay_storage::{FileLock, write_atomically};
use toml_edit::{ArrayOfTables, DocumentMut, Item, Table, TableLike, Value};

use super::config::{Config, bad_settings, read_text};
use crate::Result;
use crate::folders::Folders;

pub fn save(folders: &Folders, changes: &SaveSettings) -> Result<Config> {
    write(folders, changes, |rules| changes.rules.iter().for_each(|wanted| rules.clone_from(wanted)))
}

pub fn change_rules(folders: &Folders, change: impl FnOnce(&mut Vec<Rule>)) -> Result<Config> {
    write(folders, &SaveSettings::default(), change)
}

fn write(folders: &Folders, changes: &SaveSettings, change_rules: impl FnOnce(&mut Vec<Rule>)) -> Result<Config> {
    let (file, _alone) = (&folders.config_file(), FileLock::wait(&folders.data.join("settings.lock"))?);
    let original = read_text(file)?;
    let text = with_line_feeds(&original.text);
    let before = Config::parse(file, &text)?;
    let mut document: DocumentMut = text.parse().map_err(Error::internal)?;

    let provider = ["providers", before.provider_name()];
    let words = |value: &Option<String>| value.as_deref().map(|value| Value::from(value.trim()));
    let number = |value: Option<u32>| value.map(|value| Value::from(i64::from(value)));
    let values: [(&[&str], _, Option<Value>); 12] = [
        (&[], "theme", changes.theme.map(|theme| format!("{theme:?}").to_lowercase().into())),
        (&provider, "base_url", words(&changes.base_url)),
        (&provider, "model", words(&changes.model)),
        (&provider, "one_call_at_a_time", changes.one_call_at_a_time.map(Value::from)),
        (&["agent"], "max_tool_rounds", number(changes.max_tool_rounds)),
        (&["history"], "max_file_mib", number(changes.max_file_mib)),
        (&["history"], "cover_ignored_folders", changes.cover_ignored_folders.map(Value::from)),
        (&provider, "vision", changes.vision.map(Value::from)),
        (&["approvals"], "autonomy", changes.autonomy.map(|level| format!("{level:?}").to_lowercase().into())),
        (&["sandbox"], "network", changes.sandbox_network.map(Value::from)),
        (&["sandbox"], "writable", changes.sandbox_writable.as_ref().map(Value::from_iter)),
        (&["license"], "fallback", words(&changes.license_fallback)),
    ];
    for (tables, key, value) in values {
        if let Some(value) = value {
            set(document.as_table_mut(), tables, key, value)
                .ok_or_else(|| bad_settings(file, "", "a table is not a table"))?;
        }
    }

    let mut rules = before.approvals.rules.clone();
    change_rules(&mut rules);
    if rules != before.approvals.rules {
        set_rules(document.as_table_mut(), &before.approvals.rules, &rules)
            .ok_or_else(|| bad_settings(file, "", "`approvals` is not a table"))?;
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

/// A rule that stays keeps its table, and with it its comments.
fn set_rules(top: &mut Table, before: &[Rule], wanted: &[Rule]) -> Option<()> {
    let is_inline = top.get("approvals").is_some_and(Item::is_inline_table);
    let approvals = enter(top, &["approvals"])?;
    let earlier = approvals.remove("rules").and_then(|rules| rules.into_array_of_tables().ok()).unwrap_or_default();
    let mut tables = ArrayOfTables::new();
    for rule in wanted {
        let kept = before.iter().position(|other| other == rule).and_then(|index| earlier.get(index)).cloned();
        tables.push(kept.or_else(|| {
            let mut fresh = Table::new();
            fresh.extend(
                toml_edit::ser::to_document(rule).ok()?.iter().map(|(key, value)| (key.to_owned(), value.clone())),
            );
            Some(fresh)
        })?);
    }
    if !tables.is_empty() {
        approvals.insert(
            "rules",
            if is_inline { Item::Value(tables.into_array().into()) } else { Item::ArrayOfTables(tables) },
        );
    }
    Some(())
}

fn enter<'document>(mut table: &'document mut dyn TableLike, tables: &[&str]) -> Option<&'document mut dyn TableLike> {
    for name in tables {
        let mut fresh = Table::new();
        fresh.set_implicit(true);
        if !table.contains_key(name) {
            table.insert(name, Item::Table(fresh));
        }
        table = table.get_mut(name)?.as_table_like_mut()?;
    }
    Some(table)
}

fn set(top: &mut Table, tables: &[&str], key: &str, mut value: Value) -> Option<()> {
    let table = enter(top, tables)?;
    match table.get_mut(key).and_then(Item::as_value_mut) {
        Some(existing) => {
            *value.decor_mut() = existing.decor().clone();
            *existing = value;
        }
        None => drop(table.insert(key, Item::Value(value))),
    }
    Some(())
}
