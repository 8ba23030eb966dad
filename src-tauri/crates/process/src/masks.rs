//! Secrets that no result, log or diff shows.

use std::borrow::Cow;
use std::sync::Arc;

use memchr::memmem;
use parking_lot::Mutex;

use crate::output::clean_output;

/// Each secret with what stands in its place.
#[derive(Clone, Default)]
pub struct Masks(Vec<(String, String)>);

impl Masks {
    pub fn add(&mut self, secret: &str, stand_in: &str) {
        if !secret.is_empty() && self.0.iter().all(|(known, _)| known != secret) {
            // The longer goes first, or a secret within another would leave the other's rest in view.
            let place = self.0.partition_point(|(known, _)| known.len() >= secret.len());
            self.0.insert(place, (secret.to_owned(), stand_in.to_owned()));
        }
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Says whether anything was hidden.
    pub fn hide(&self, text: &mut String) -> bool {
        let Cow::Owned(bytes) = self.hide_bytes(text.as_bytes()) else { return false };
        *text = String::from_utf8_lossy(&bytes).into_owned();
        true
    }

    /// The reverse of [`Self::hide`], for text that a person has edited in its masked form.
    pub fn reveal(&self, text: &str) -> String {
        self.0.iter().fold(text.to_owned(), |text, (secret, stand_in)| text.replace(stand_in, secret))
    }

    pub fn hide_bytes<'text>(&self, bytes: &'text [u8]) -> Cow<'text, [u8]> {
        match self.hide_up_to(bytes, bytes.len()) {
            (None, _) => Cow::Borrowed(bytes),
            (Some(hidden), _) => Cow::Owned(hidden),
        }
    }

    /// Masks the next bytes of a stream. An end that may begin a secret waits in `held` for more.
    pub(crate) fn hide_in_stream(&self, held: &mut Vec<u8>, bytes: &[u8]) -> Vec<u8> {
        held.extend_from_slice(bytes);
        let longest = self.0.first().map_or(0, |(secret, _)| secret.len());
        let may_begin = |start: &usize| {
            let rest = &held[*start..];
            self.0.iter().any(|(secret, _)| secret.len() > rest.len() && secret.as_bytes().starts_with(rest))
        };
        let safe = (held.len().saturating_sub(longest)..held.len()).find(may_begin).unwrap_or(held.len());
        let (hidden, taken) = self.hide_up_to(held, safe);
        let rest = held.split_off(taken);
        let plain = std::mem::replace(held, rest);
        hidden.unwrap_or(plain)
    }

    /// Replaces the secrets that begin before `end`, and says how far that reached. None if there are none.
    fn hide_up_to(&self, bytes: &[u8], end: usize) -> (Option<Vec<u8>>, usize) {
        let mut found: Vec<(usize, usize)> = (self.0.iter().enumerate())
            .flat_map(|(index, (secret, _))| memmem::find_iter(bytes, secret).map(move |start| (start, index)))
            .filter(|(start, _)| *start < end)
            .collect();
        if found.is_empty() {
            return (None, end);
        }
        found.sort_unstable();
        let (mut hidden, mut position) = (Vec::new(), 0);
        for (start, index) in found {
            if start >= position {
                let (secret, stand_in) = &self.0[index];
                hidden.extend_from_slice(&bytes[position..start]);
                hidden.extend_from_slice(stand_in.as_bytes());
                position = start + secret.len();
            }
        }
        hidden.extend_from_slice(&bytes[position..end.max(position)]);
        (Some(hidden), end.max(position))
    }
}

/// Masks that grow while they are in use: a job may print a secret that was typed after its start.
#[derive(Clone, Default)]
pub struct SharedMasks(Arc<Mutex<Arc<Masks>>>);

impl SharedMasks {
    pub fn now(&self) -> Arc<Masks> {
        self.0.lock().clone()
    }

    pub fn extend(&self, more: &Masks) {
        let mut shared = self.0.lock();
        more.0.iter().for_each(|(secret, stand_in)| Arc::make_mut(&mut shared).add(secret, stand_in));
    }

    pub fn hide(&self, text: &mut String) -> bool {
        self.now().hide(text)
    }

    /// For a command's output, in which colour codes may split a secret. It then loses its colours.
    pub fn hide_in_output(&self, text: &mut String) {
        let masks = self.now();
        masks.hide(text);
        if !masks.is_empty() && text.contains('\x1b') {
            let mut plain = clean_output(text);
            if masks.hide(&mut plain) {
                *text = plain;
            }
        }
    }
}
