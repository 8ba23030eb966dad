/// Such as "1 line" or "4 matches".
pub fn count_of(count: usize, one: &str, many: &str) -> String {
    format!("{count} {}", if count == 1 { one } else { many })
}

/// What ends a result that was cut.
pub fn cut_marker(id: &str) -> String {
    format!("[Cut. The whole is in expand_context(id=\"{id}\").]")
}

pub fn bad_request(message: impl Into<String>, hint: impl Into<String>) -> belay_protocol::Error {
    belay_protocol::Error::new(belay_protocol::ErrorCode::BadRequest, message, hint)
}
