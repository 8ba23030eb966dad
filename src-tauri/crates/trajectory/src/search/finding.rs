//! From the index's candidates to hits.

use std::collections::HashMap;
use std::ops::{ControlFlow, Range};

use belay_process::Masks;
use belay_protocol::{Error, HitPlace, RecordHit, RecordHits};

use super::index::{Index, tag};
use super::passages::{Passage, fold, passages};
use crate::store::{Located, Record};

const BEFORE_HIT: usize = 40;
const AFTER_HIT: usize = 120;
/// A call's end comes within so many events of the reply that asked for it.
const NEARBY: u32 = 64;

#[derive(Clone, Copy)]
pub enum Scope<'a> {
    Everywhere,
    Workspace(&'a str),
    Session(&'a str),
}

pub struct Query<'a> {
    pub text: &'a str,
    pub scope: Scope<'a>,
    pub limit: usize,
    pub before: Option<u64>,
    /// What must be neither found nor shown in a workspace.
    pub masks: &'a dyn Fn(&str) -> Result<Masks, Error>,
}

struct Finder<'a> {
    record: &'a Record,
    query: &'a Query<'a>,
    folded: String,
    masks: HashMap<String, Masks>,
    /// By session and step: its place among the hits.
    seen: HashMap<(String, String), usize>,
    found: RecordHits,
}

impl Index {
    pub fn search(&self, record: &Record, query: &Query<'_>) -> Result<RecordHits, Error> {
        let found = RecordHits { hits: Vec::new(), next: None };
        let mut finder =
            Finder { record, query, folded: fold(query.text), masks: HashMap::new(), seen: HashMap::new(), found };
        if !query.text.is_empty() {
            let _ = self.offer_candidates(&mut finder)?;
        }
        Ok(finder.found)
    }

    fn offer_candidates(&self, finder: &mut Finder<'_>) -> Result<ControlFlow<()>, Error> {
        let (record, text, before) = (finder.record, finder.folded.clone(), finder.query.before.unwrap_or(u64::MAX));
        let tags = match finder.query.scope {
            Scope::Everywhere => Vec::new(),
            Scope::Workspace(workspace) => record.names_of(workspace)?.iter().map(|name| tag(name)).collect(),
            Scope::Session(session) => vec![tag(session)],
        };
        // On a full disk the index falls behind, and the record is read in its place.
        let indexed = self.catch_up(record, || true).unwrap_or(0);
        let mut before = before.min(record.last_sequence()? + 1);
        if finder.offer((indexed + 1..before).rev())?.is_break() || indexed == 0 {
            return Ok(ControlFlow::Break(()));
        }
        before = before.min(indexed + 1);
        if text.chars().count() < 3
            && let Some(holders) = self.holders(&text)?
        {
            return finder.offer(holders.into_iter().filter(|sequence| *sequence < before));
        }
        let mut batch = 128;
        loop {
            let Some(candidates) = self.candidates(&text, &tags, before, batch)? else {
                return finder.offer((1..before).rev());
            };
            if finder.offer(candidates.iter().copied())?.is_break() || candidates.len() < batch as usize {
                return Ok(ControlFlow::Break(()));
            }
            (before, batch) = (candidates[candidates.len() - 1], (batch * 4).min(1 << 16));
        }
    }
}

impl Finder<'_> {
    /// It breaks off once the page is full.
    fn offer(&mut self, sequences: impl Iterator<Item = u64>) -> Result<ControlFlow<()>, Error> {
        for sequence in sequences {
            let Some(located) = self.locate(sequence)? else { continue };
            let (mut fresh, key) = (Vec::new(), |passage: &Passage| (located.owner.clone(), passage.step.clone()));
            for (passage, range) in self.confirm(&located)? {
                match self.seen.get(&key(&passage)).copied() {
                    // The command says more of a step than its output does.
                    Some(place) => self.found.hits[place] = self.hit(&located, passage, range)?,
                    None if self.was_on_an_earlier_page(&located, &passage)? => {}
                    None => fresh.push((passage, range)),
                }
            }
            if !fresh.is_empty()
                && !self.found.hits.is_empty()
                && self.found.hits.len() + fresh.len() > self.query.limit
            {
                self.found.next = Some(sequence + 1);
                return Ok(ControlFlow::Break(()));
            }
            for (passage, range) in fresh {
                self.seen.insert(key(&passage), self.found.hits.len());
                self.found.hits.push(self.hit(&located, passage, range)?);
            }
        }
        Ok(ControlFlow::Continue(()))
    }

    fn locate(&self, sequence: u64) -> Result<Option<Located>, Error> {
        Ok(match self.query.scope {
            Scope::Everywhere => self.record.locate(sequence, None)?,
            Scope::Workspace(workspace) => self.record.locate(sequence, Some(workspace))?,
            Scope::Session(session) => self.record.locate(sequence, None)?.filter(|located| located.owner == session),
        })
    }

    /// The passages that hold the text, masked, each with the hit's place in characters.
    fn confirm(&mut self, located: &Located) -> Result<Vec<(Passage, Range<usize>)>, Error> {
        if !self.masks.contains_key(&located.workspace) {
            self.masks.insert(located.workspace.clone(), (self.query.masks)(&located.workspace)?);
        }
        let find = |mut passage: Passage| {
            self.masks[&located.workspace].hide(&mut passage.text);
            let folded = fold(&passage.text);
            let start = folded[..memchr::memmem::find(folded.as_bytes(), self.folded.as_bytes())?].chars().count();
            Some((passage, start..start + self.folded.chars().count()))
        };
        Ok(passages(self.record, located).into_iter().filter_map(find).collect())
    }

    fn was_on_an_earlier_page(&mut self, located: &Located, passage: &Passage) -> Result<bool, Error> {
        let Some(before) = self.query.before.filter(|_| passage.place == HitPlace::Arguments) else { return Ok(false) };
        if self.found.hits.len() > NEARBY as usize {
            return Ok(false);
        }
        for event in self.record.next_events(&located.event.session, before.saturating_sub(1), NEARBY)? {
            let later = Located { event, workspace: located.workspace.clone(), owner: located.owner.clone() };
            if self.confirm(&later)?.iter().any(|(found, _)| found.step == passage.step) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn hit(
        &self,
        Located { event, workspace, owner }: &Located,
        passage: Passage,
        range: Range<usize>,
    ) -> Result<RecordHit, Error> {
        let session = self.record.session(owner)?;
        let (snippet, start, end) = snippet(&passage.text, range);
        Ok(RecordHit {
            session: owner.clone(),
            round: if event.session == *owner { event.round } else { self.record.round_at(owner, event.sequence)? },
            tool: passage.tool,
            snippet,
            start,
            end,
            step: passage.step,
            place: passage.place,
            workspace: workspace.clone(),
            archived: session.as_ref().is_some_and(|session| session.archived),
            title: session.map(|session| session.title).unwrap_or_default(),
            time: event.time,
        })
    }
}

/// The hit within its line, and where it lies there in UTF-16 code units.
fn snippet(text: &str, hit: Range<usize>) -> (String, u32, u32) {
    let offset = |characters| text.char_indices().nth(characters).map_or(text.len(), |(offset, _)| offset);
    let (start, end) = (offset(hit.start), offset(hit.end));
    let lead = text[..start].rsplit('\n').next().unwrap_or_default().trim_start();
    let lead = match lead.char_indices().nth_back(BEFORE_HIT) {
        Some((from, _)) => format!("…{}", &lead[from..]),
        None => lead.to_owned(),
    };
    let trail = text[end..].split('\n').next().unwrap_or_default().trim_end();
    let trail =
        trail.char_indices().nth(AFTER_HIT).map_or_else(|| trail.to_owned(), |(to, _)| format!("{}…", &trail[..to]));
    let units = |text: &str| text.encode_utf16().count() as u32;
    let line = format!("{lead}{}{trail}", &text[start..end]).replace(char::is_control, " ");
    (line, units(&lead), units(&lead) + units(&text[start..end]))
}
