//! A value may have become a secret after an event was stored, so events are masked again when they are shown.

use belay_process::Masks;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

/// Hides the secrets in every text of a value.
pub fn masked<T: Serialize + DeserializeOwned>(value: T, masks: &Masks) -> T {
    if masks.is_empty() {
        return value;
    }
    let hidden = serde_json::to_value(&value).ok().and_then(|mut json| hide(&mut json, masks).then_some(json));
    hidden.and_then(|json| serde_json::from_value(json).ok()).unwrap_or(value)
}

/// These hold the words and ids by which a value is read back.
const STRUCTURE: [&str; 11] =
    ["type", "kind", "mode", "outcome", "stop", "status", "state", "by", "code", "action", "role"];

fn hide(value: &mut Value, masks: &Masks) -> bool {
    hide_within(value, masks, &STRUCTURE)
}

fn hide_within(value: &mut Value, masks: &Masks, spared: &[&str]) -> bool {
    match value {
        Value::String(text) => masks.hide(text),
        Value::Array(items) => items.iter_mut().fold(false, |any, item| hide_within(item, masks, spared) | any),
        Value::Object(fields) => fields.iter_mut().fold(false, |any, (name, field)| {
            let hid = match field {
                Value::String(_) if spared.contains(&name.as_str()) => false,
                Value::String(arguments) if name == "arguments" => hide_in_arguments(arguments, masks),
                _ => hide_within(field, masks, spared),
            };
            hid | any
        }),
        _ => false,
    }
}

/// They are JSON within JSON, where a secret may be escaped.
fn hide_in_arguments(arguments: &mut String, masks: &Masks) -> bool {
    let mut parsed = serde_json::from_str(arguments).unwrap_or_default();
    let hid = hide_within(&mut parsed, masks, &[]);
    if hid {
        *arguments = parsed.to_string();
    }
    masks.hide(arguments) | hid
}
