use belay_protocol::{Error, ErrorCode, SaveReach, word_of};
use serde::Serialize;
use toml_edit::Value;

use super::saving::edit;
use crate::Result;
use crate::folders::Folders;

/// Writes `[group.name]`, or removes it. A key that stays keeps its comments.
pub fn save_table(folders: &Folders, [group, name]: [&str; 2], settings: Option<&impl Serialize>) -> Result<()> {
    edit(folders, |editing| {
        let Some(settings) = settings else {
            editing.put(&[group], name, None)?;
            return editing.drop_if_empty(&[], group);
        };
        let (wanted, earlier) =
            (toml_edit::ser::to_document(settings).map_err(Error::internal)?, editing.keys(&[group, name]));
        let is_plain = (1..=64).contains(&name.len())
            && name.chars().all(|letter| letter.is_ascii_alphanumeric() || "-_.".contains(letter));
        if !is_plain && earlier.is_empty() {
            return Err(Error::new(
                ErrorCode::BadRequest,
                format!("{name:?} cannot be a name."),
                "Use up to 64 letters, digits, - and _.",
            ));
        }
        editing.create(&[group, name])?;
        earlier
            .iter()
            .filter(|key| !wanted.contains_key(key))
            .try_for_each(|key| editing.put(&[group, name], key, None))?;
        wanted.iter().try_for_each(|(key, value)| editing.put(&[group, name], key, value.clone().into_value().ok()))
    })
    .map(drop)
}

pub fn save_browser(folders: &Folders, request: &SaveReach) -> Result<()> {
    let values = [
        ("provider", request.browser_provider.map(|provider| Some(word_of(provider).replace('_', "-").into()))),
        (
            "executable",
            request
                .browser_executable
                .as_deref()
                .map(|path| Some(path.trim()).filter(|path| !path.is_empty()).map(Value::from)),
        ),
        ("headless", request.browser_headless.map(|headless| headless.then_some(true.into()))),
    ];
    edit(folders, |editing| {
        values
            .into_iter()
            .filter_map(|(key, value)| Some((key, value?)))
            .try_for_each(|(key, value)| editing.put(&["browser"], key, value))?;
        editing.drop_if_empty(&[], "browser")
    })
    .map(drop)
}
