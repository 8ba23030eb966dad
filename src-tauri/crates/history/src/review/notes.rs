//! What an undo does not do, in sentences for the user.

use std::collections::BTreeSet;

use belay_git::HeadMove;
use belay_protocol::{Author, Undo};

use super::segment::Segment;
use crate::Result;
use crate::history::History;
use crate::state::{Change, State};
use crate::store::log;
use crate::store::marks::Mark;

const MOST_NAMED: usize = 5;

impl History {
    /// `rounds` are those that the undo reaches.
    pub(super) fn undo_notes(
        &self,
        request: &Undo,
        segments: &[Segment],
        rounds: &[u32],
        writes: &[Change],
    ) -> Result<Vec<String>> {
        let mut notes = Vec::from_iter(self.commit_note(&request.session, rounds, writes)?);
        let whole = request.paths.is_empty() && request.hunks.is_empty();
        // A round that changed only what is not covered has nothing to undo, and most to say.
        let first = request.round.or(rounds.first().copied()).filter(|_| !request.all).unwrap_or(1);
        let meant = first..=if request.only && !request.all { first } else { u32::MAX };
        let is_left = |segment: &Segment| {
            segment.author == Author::Background
                && segment.review.has(Mark::Pending)
                && !segment.is_folder()
                && meant.contains(&segment.round)
        };
        if !request.include_background && (whole || rounds.is_empty()) && segments.iter().any(is_left) {
            notes.push(
                "What changed while other work was running stays, unless you include background changes.".to_owned(),
            );
        }
        let uncovered = self.store.read(|connection| log::uncovered_of(connection, &request.session, meant))?;
        if whole && !uncovered.is_empty() {
            let (named, rest) = uncovered.split_at(uncovered.len().min(MOST_NAMED));
            let named: BTreeSet<_> = named.iter().map(|(path, _)| format!("{} ({})", path.path, path.reason)).collect();
            let more = if rest.is_empty() { String::new() } else { format!(" and {} more", rest.len()) };
            notes.push(format!("Not covered, so not taken back: {}{more}.", Vec::from_iter(named).join(", ")));
            if uncovered.iter().any(|(_, removed)| *removed)
                && writes.iter().any(|write| write.before.is_file() && write.after == State::Absent)
            {
                notes.push(
                    "If a file that Undo deletes was made from what was removed, Redo brings it back.".to_owned(),
                );
            }
        }
        Ok(notes)
    }

    fn commit_note(&self, session: &str, rounds: &[u32], writes: &[Change]) -> Result<Option<String>> {
        let Some(first) = rounds.first() else { return Ok(None) };
        let Some(place) = self.store.read(|connection| log::round_place(connection, session, *first))? else {
            return Ok(None);
        };
        let paths: Vec<_> = writes.iter().map(|write| write.path.under(&self.root)).collect();
        let was = place.first_commit.as_deref();
        Ok(belay_git::head_move(&self.root, was, &paths).map(|moved| match moved {
            HeadMove::Committed(head) => {
                format!("These files have been committed since. The commit remains: HEAD is still {}.", &head[..7])
            }
            HeadMove::Elsewhere(head) => {
                format!(
                    "HEAD has moved from {:.7} to {head:.7} since. Undo restores files, and leaves git as it is.",
                    was.unwrap_or_default()
                )
            }
        }))
    }
}
