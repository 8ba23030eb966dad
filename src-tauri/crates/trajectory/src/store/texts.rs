//! An event's large texts, which lie apart from its body.

use belay_process::cut_middle;
use belay_protocol::{Event, EventBody};
use rusqlite::types::Type;
use rusqlite::{Connection, OptionalExtension, params};

const SMALLEST: usize = 2048;
const KEPT_IN_THE_BODY: usize = 900;
const IMAGE: usize = 2;

/// A text's place in this list is stored, so the order never changes.
fn slots(body: &mut EventBody) -> Vec<Option<&mut String>> {
    match body {
        EventBody::Instructions { text, .. }
        | EventBody::TypedEnd { output: text, .. }
        | EventBody::JobEnded { output: text, .. } => vec![Some(text)],
        EventBody::CallEnd { result, detail, .. } => {
            vec![Some(result), detail.output.as_mut(), detail.image.as_mut().map(|image| &mut image.data)]
        }
        _ => Vec::new(),
    }
}

/// What was taken out of a body, by slot.
pub struct Taken(Vec<(usize, String)>);

impl Taken {
    pub fn out_of(body: &mut EventBody) -> Self {
        let take = |(slot, text): (usize, Option<&mut String>)| {
            let text = text.filter(|text| text.len() >= SMALLEST)?;
            let ends = if slot == IMAGE { String::new() } else { cut_middle(text, KEPT_IN_THE_BODY) };
            Some((slot, std::mem::replace(text, ends)))
        };
        Self(slots(body).into_iter().enumerate().filter_map(take).collect())
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn store(&self, connection: &Connection, sequence: i64) -> rusqlite::Result<()> {
        for (slot, text) in &self.0 {
            let digest = blake3::hash(text.as_bytes());
            let mut find = connection.prepare_cached("SELECT id FROM texts WHERE digest = ?")?;
            let id: i64 = match find.query_row([digest.as_bytes()], |row| row.get(0)).optional()? {
                Some(id) => id,
                None => {
                    let bytes = zstd::bulk::compress(text.as_bytes(), 1)
                        .map_err(|error| rusqlite::Error::ToSqlConversionFailure(error.into()))?;
                    let sql = "INSERT INTO texts (digest, bytes) VALUES (?, ?)";
                    connection.prepare_cached(sql)?.insert(params![digest.as_bytes(), bytes])?
                }
            };
            connection.prepare_cached("INSERT INTO event_texts VALUES (?, ?, ?)")?.execute(params![
                sequence,
                *slot as i64,
                id
            ])?;
        }
        Ok(())
    }

    pub fn put_back(self, body: &mut EventBody) {
        let mut slots = slots(body);
        for (slot, text) in self.0 {
            if let Some(Some(place)) = slots.get_mut(slot) {
                **place = text;
            }
        }
    }
}

pub fn make_whole(connection: &Connection, event: &mut Event) -> rusqlite::Result<()> {
    if !std::mem::take(&mut event.abridged) {
        return Ok(());
    }
    let sql = "SELECT slot, bytes FROM event_texts JOIN texts ON texts.id = text WHERE sequence = ?";
    let read = |row: &rusqlite::Row<'_>| {
        let text = zstd::Decoder::with_buffer(row.get_ref(1)?.as_bytes()?).and_then(std::io::read_to_string);
        let text = text.map_err(|error| rusqlite::Error::FromSqlConversionFailure(1, Type::Blob, error.into()))?;
        Ok((row.get::<_, u32>(0)? as usize, text))
    };
    let texts = connection.prepare_cached(sql)?.query_map([event.sequence as i64], read)?.collect::<Result<_, _>>()?;
    Taken(texts).put_back(&mut event.body);
    Ok(())
}
