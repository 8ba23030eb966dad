//! The ids of steps. Any step that is neither a call nor a typed command has its event's sequence number.

use belay_protocol::call_key;

pub fn call_step(subagent: Option<&str>, call: &str) -> String {
    step_of_key(&call_key(subagent, call))
}

pub fn step_of_key(key: &str) -> String {
    format!("call:{key}")
}

pub fn typed_step(id: &str) -> String {
    format!("typed:{id}")
}
