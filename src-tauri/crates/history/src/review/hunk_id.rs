//! A hunk's id spells out the hunks of segments that it stands for, and the diff that it was seen
//! in. An id from a diff that is out of date then matches nothing, and never the wrong lines.

use foldhash::HashMap;

use super::composition::Group;
use super::segment::Segment;
use crate::Result;
use crate::error::HistoryError;
use crate::text::Span;

/// The scope of a diff.
#[derive(Clone, Copy, PartialEq)]
pub struct View {
    pub round: Option<u32>,
    pub pending_only: bool,
}

pub fn of_group(view: View, group: &Group<'_>) -> String {
    let members = group.members.iter().map(|member| {
        let (segment, Span { old, new }) = (member.segment, &member.span);
        format!("{}-{}-{}-{}-{}-{}", segment.id(), segment.changes.len(), old.start, old.end, new.start, new.end)
    });
    format!(
        "{}{}:{}",
        if view.pending_only { "p" } else { "" },
        view.round.unwrap_or(0),
        Vec::from_iter(members).join("+")
    )
}

pub fn view_of(id: &str) -> Result<View> {
    let scope = id.split(':').next().unwrap_or_default();
    let round: u32 = scope.trim_start_matches('p').parse().map_err(|_| HistoryError::StaleHunk)?;
    Ok(View { round: Some(round).filter(|round| *round > 0), pending_only: scope.starts_with('p') })
}

pub fn first_segment(id: &str) -> Option<i64> {
    id.split([':', '-']).nth(1)?.parse().ok()
}

/// The chosen hunks of each segment, by its id.
pub fn parse(ids: &[String], segments: &[Segment]) -> Result<HashMap<i64, Vec<Span>>> {
    let lengths: HashMap<i64, usize> = segments.iter().map(|segment| (segment.id(), segment.changes.len())).collect();
    let mut chosen: HashMap<i64, Vec<Span>> = HashMap::default();
    for member in ids.iter().flat_map(|id| id.split_once(':').map_or("", |(_, members)| members).split('+')) {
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
