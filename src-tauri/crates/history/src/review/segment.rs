//! The unit of review: an unbroken run of one round's changes to one path.
//!
//! A run breaks where someone else changed the file in between. That is what keeps their edit out
//! of the agent's diff, and out of its Undo.

use std::sync::OnceLock;

use belay_protocol::{Author, ReviewState};
use foldhash::HashMap;
use rusqlite::Connection;

use crate::Result;
use crate::error::HistoryError;
use crate::path::TreePath;
use crate::state::State;
use crate::store::log::{self, LoggedChange};
use crate::store::marks::{Mark, Marking, Review};
use crate::store::objects::Objects;
use crate::text::{Span, Text, apply_spans, diff_lines};

#[derive(Clone, Debug)]
pub struct Segment {
    pub changes: Vec<i64>,
    pub first_step: i64,
    pub round: u32,
    pub path: TreePath,
    pub author: Author,
    pub command: Option<String>,
    pub before: State,
    pub after: State,
    /// After its first change and before its last: a rename is recognised by these, even when the
    /// file was edited as well.
    pub first_written: State,
    pub last_replaced: State,
    pub review: Review,
    reviewed: bool,
    /// Set once a diff of it has run out of time.
    coarse: OnceLock<()>,
}

/// Further places at which runs that are not reviewed yet are broken.
#[derive(Clone, Copy, Default)]
pub struct Cut {
    pub at_step: Option<i64>,
    pub between_authors: bool,
    /// Before this change. A run that is reviewed is broken there too, unless a part of it is undone.
    pub at_change: Option<i64>,
}

/// Which parts of a file's segments its diff is made of.
#[derive(Clone, Copy, PartialEq)]
pub enum Shown {
    /// All, undone ones too.
    Everything,
    Standing,
    Pending,
}

impl Shown {
    pub fn includes(self, mark: Mark) -> bool {
        match self {
            Self::Everything => true,
            Self::Standing => mark != Mark::Undone,
            Self::Pending => mark == Mark::Pending,
        }
    }

    /// Whether a part is in the diff's new side, as a change or as context.
    pub fn applies(self, mark: Mark) -> bool {
        self == Self::Everything || mark != Mark::Undone
    }
}

/// Oldest first, without those that came to nothing.
pub fn segments_of(connection: &Connection, session: &str, cut: Cut) -> Result<Vec<Segment>> {
    let mut segments: Vec<Segment> = Vec::new();
    let mut latest: HashMap<TreePath, usize> = HashMap::default();
    let mut changes = log::changes_of(connection, session)?;
    cut.at_change.into_iter().for_each(|first| split_reviews(&mut changes, first));
    for logged in changes {
        match latest.get(&logged.change.path).map(|index| &mut segments[*index]) {
            Some(segment) if segment.continues_with(&logged, cut) => segment.extend(logged),
            _ => {
                latest.insert(logged.change.path.clone(), segments.len());
                segments.push(Segment::new(logged));
            }
        }
    }
    segments.retain(|segment| segment.before != segment.after);
    Ok(segments)
}

/// Marks on hunks do not fit the two halves, so those are kept only if all was.
fn split_reviews(changes: &mut [LoggedChange], first_after: i64) {
    let (before, after) = changes.split_at_mut(changes.partition_point(|logged| logged.id < first_after));
    let mut later: HashMap<i64, Vec<&mut LoggedChange>> = HashMap::default();
    for logged in after {
        if let Some(segment) = logged.segment.filter(|segment| *segment < first_after) {
            later.entry(segment).or_default().push(logged);
        }
    }
    for head in before {
        let Some(review) = head.review.as_ref().filter(|review| !review.has(Mark::Undone)) else { continue };
        let Some(mut tail) = later.remove(&head.id) else { continue };
        head.review = Some(Review::Whole(if review.is_all(Mark::Kept) { Mark::Kept } else { Mark::Pending }));
        tail[0].review.clone_from(&head.review);
        let id = tail[0].id;
        tail.iter_mut().for_each(|logged| logged.segment = Some(id));
    }
}

fn command_of(logged: &LoggedChange) -> Option<String> {
    let remark = if logged.interrupted { " (interrupted)" } else { "" };
    (logged.author != Author::Tool).then(|| format!("{}{remark}", logged.label))
}

impl Segment {
    fn new(logged: LoggedChange) -> Self {
        Self {
            changes: vec![logged.id],
            first_step: logged.step,
            round: logged.round,
            author: logged.author,
            command: command_of(&logged),
            before: logged.change.before,
            after: logged.change.after,
            first_written: logged.change.after,
            last_replaced: logged.change.before,
            path: logged.change.path,
            reviewed: logged.segment.is_some(),
            coarse: OnceLock::new(),
            review: logged.review.unwrap_or(Review::Whole(Mark::Pending)),
        }
    }

    fn continues_with(&self, next: &LoggedChange, cut: Cut) -> bool {
        if self.reviewed || next.segment.is_some() {
            return next.segment == Some(self.id());
        }
        let apart = cut.between_authors || self.author == Author::Background || next.author == Author::Background;
        self.round == next.round
            && self.after == next.change.before
            && (self.author == next.author || !apart)
            && cut.at_step.is_none_or(|step| (self.first_step < step) == (next.step < step))
            && cut.at_change.is_none_or(|first| (self.id() < first) == (next.id < first))
    }

    fn extend(&mut self, logged: LoggedChange) {
        if let Some(command) = command_of(&logged) {
            (self.author, self.command) = (logged.author, Some(command));
        }
        self.changes.push(logged.id);
        (self.last_replaced, self.after) = (logged.change.before, logged.change.after);
    }

    pub fn id(&self) -> i64 {
        self.changes[0]
    }

    /// It concerns a folder alone, and is never listed.
    pub fn is_folder(&self) -> bool {
        self.before.object().is_none() && self.after.object().is_none()
    }

    pub fn marking(&self, review: Review) -> Marking {
        Marking { changes: self.changes.clone(), review }
    }

    /// None unless it is an edit of a text file, which can be reviewed in parts.
    pub fn hunks(&self, objects: &Objects<'_>) -> Result<Option<Vec<(Span, Mark)>>> {
        let mark = match &self.review {
            Review::Hunks(hunks) => return Ok(Some(hunks.clone())),
            Review::Whole(_) if !self.before.is_file() || !self.after.is_file() => return Ok(None),
            Review::Whole(mark) => *mark,
        };
        let (before, after) = (objects.content(self.before)?, objects.content(self.after)?);
        let texts = Text::new(&before).zip(Text::new(&after)).filter(|(before, after)| before.is_like(after));
        let Some(diff) = texts.map(|(before, after)| diff_lines(&before.lines(), &after.lines())) else {
            return Ok(None);
        };
        if diff.coarse {
            self.coarse.get_or_init(|| ());
        }
        Ok(Some(diff.spans.into_iter().map(|span| (span, mark)).collect()))
    }

    pub fn was_coarse(&self) -> bool {
        self.coarse.get().is_some()
    }

    /// Its review after `change` is applied to the marks of the `chosen` hunks, or of all.
    pub fn remark(
        &self,
        objects: &Objects<'_>,
        chosen: Option<&[Span]>,
        change: impl Fn(Mark) -> Mark,
    ) -> Result<Review> {
        let mut hunks = match (&self.review, chosen) {
            (Review::Whole(mark), None) => return Ok(Review::Whole(change(*mark))),
            _ => self.hunks(objects)?.ok_or(HistoryError::StaleHunk)?,
        };
        let mut wanted: Option<foldhash::HashSet<&Span>> = chosen.map(|spans| spans.iter().collect());
        for (span, mark) in &mut hunks {
            if wanted.as_mut().is_none_or(|wanted| wanted.remove(span)) {
                *mark = change(*mark);
            }
        }
        if wanted.is_some_and(|unmatched| !unmatched.is_empty()) {
            return Err(HistoryError::StaleHunk);
        }
        Ok(Review::Hunks(hunks))
    }

    /// The path with just the parts whose marks are `applied`. A change of mode goes with the last.
    pub fn state_with(&self, objects: &Objects<'_>, review: &Review, applied: impl Fn(Mark) -> bool) -> Result<State> {
        let marks = review.marks();
        let Review::Hunks(hunks) = review else {
            return Ok(if applied(marks[0]) { self.after } else { self.before });
        };
        match marks.iter().filter(|mark| applied(**mark)).count() {
            0 => return Ok(self.before),
            count if count == marks.len() => return Ok(self.after),
            _ => {}
        }
        let (before, after) = (objects.content(self.before)?, objects.content(self.after)?);
        let spans = hunks.iter().filter(|(_, mark)| applied(*mark)).map(|(span, _)| span);
        let bytes = (Text::new(&before).zip(Text::new(&after)))
            .and_then(|(before, after)| before.to_file(apply_spans(&before.lines(), &after.lines(), spans)));
        Ok(self.after.with_object(objects.add(bytes.ok_or(HistoryError::StaleHunk)?)))
    }

    /// The path as this segment and its undos left it.
    pub fn standing(&self, objects: &Objects<'_>) -> Result<State> {
        self.state_with(objects, &self.review, |mark| mark != Mark::Undone)
    }
}

pub fn combined_state(marks: impl IntoIterator<Item = Mark>) -> ReviewState {
    let states = marks.into_iter().map(|mark| match mark {
        Mark::Pending => ReviewState::Pending,
        Mark::Kept => ReviewState::Kept,
        Mark::Undone => ReviewState::Undone,
    });
    states.reduce(|one, other| if one == other { one } else { ReviewState::Mixed }).unwrap_or(ReviewState::Pending)
}

pub fn state_of<'segment>(segments: impl IntoIterator<Item = &'segment Segment>) -> ReviewState {
    combined_state(segments.into_iter().flat_map(|segment| segment.review.marks()))
}
