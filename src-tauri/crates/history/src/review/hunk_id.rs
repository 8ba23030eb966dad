//! A hunk on screen stands for hunks of one or more segments. Its id spells them out, so an id
//! from a diff that is out of date matches nothing instead of matching the wrong lines.

use foldhash::HashMap;

use super::segment::Segment;
use crate::Result;
use crate::error::HistoryError;
use crate::text::Span;

pub fn member(segment: &Segment, span: &Span) -> String {
    let Span { old, new } = span;
    format!("{}-{}-{}-{}-{}-{}", segment.id(), segment.changes.len(), old.start, old.end, new.start, new.end)
}

pub fn join(members: &[String]) -> String {
    members.join("+")
}

/// The chosen hunks of each segment, by its id.
pub fn parse(ids: &[String], segments: &[Segment]) -> Result<HashMap<i64, Vec<Span>>> {
    let lengths: HashMap<i64, usize> = segments.iter().map(|segment| (segment.id(), segment.changes.len())).collect();
    let mut chosen: HashMap<i64, Vec<Span>> = HashMap::default();
    for member in ids.iter().flat_map(|id| id.split('+')) {
        let numbers: Option<Vec<usize>> = member.split('-').map(|number| number.parse().ok()).collect();
        match numbers.as_deref() {
            Some(&[segment, length, old_start, old_end, new_start, new_end])
                if lengths.get(&(segment as i64)) == Some(&length) =>
            {
                chosen
                    .entry(segment as i64)
                    .or_default()
                    .push(Span { old: old_start..old_end, new: new_start..new_end });
            }
            _ => return Err(HistoryError::StaleHunk),
        }
    }
    Ok(chosen)
}
