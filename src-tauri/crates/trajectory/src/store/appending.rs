use belay_protocol::{Event, EventBody, Usage};
use belay_storage::now_milliseconds;
use rusqlite::{Connection, TransactionBehavior, params};

use super::record::{Record, Result, from_json, to_json};
use super::texts::Taken;

impl Record {
    /// The event joins the session's latest round, or begins the next if it is a round's start.
    pub fn append(&self, session: &str, mut body: EventBody) -> Result<Event> {
        let (starts, ends) = (matches!(body, EventBody::RoundStart { .. }), matches!(body, EventBody::RoundEnd { .. }));
        let is_piece = matches!(body, EventBody::ReplyPiece { .. } | EventBody::CallOutput { .. });
        let replaces_pieces =
            ends || matches!(body, EventBody::Reply { .. } | EventBody::CallEnd { .. } | EventBody::Retry { .. });
        let (time, texts) = (now_milliseconds(), Taken::out_of(&mut body));
        self.with(|connection| {
            let json = to_json(&body)?;
            let transaction = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
            if starts || ends {
                let sql = "UPDATE sessions SET rounds = rounds + ?1, running = ?1, archived = archived AND NOT ?1, updated = ?2 WHERE id = ?3";
                transaction.prepare_cached(sql)?.execute(params![starts, time as i64, session])?;
            }
            if replaces_pieces {
                let sql = "DELETE FROM events INDEXED BY pieces_by_session WHERE session = ? AND piece";
                transaction.prepare_cached(sql)?.execute([session])?;
            }
            let sql = "INSERT INTO events (session, round, time, piece, abridged, body)
                       SELECT id, max(rounds, 1), ?, ?, ?, ? FROM sessions WHERE id = ? RETURNING sequence, round";
            let (sequence, round): (i64, u32) = (transaction.prepare_cached(sql)?)
                .query_row(params![time as i64, is_piece, !texts.is_empty(), json, session], |row| Ok((row.get(0)?, row.get(1)?)))?;
            texts.store(&transaction, sequence)?;
summarise(&transaction, session, sequence, &body)?;
 transaction.commit()?;
texts.put_back(&mut body);
            Ok(Event { sequence: sequence as u64, session: session.to_owned(), round, time, abridged: false, body })
        })
    }

    /// Gives a new session another's options and these events, all or none. An abridged one shares its texts.
    /// `goes_on` is told how many are done. False if it said no.
    pub fn fill_copy(
        &self,
        copy: &str,
        original: &str,
        events: Vec<Event>,
        goes_on: impl Fn(usize) -> bool,
    ) -> Result<bool> {
        self.with(|connection| {
            let transaction = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
            let sql =
                "UPDATE sessions SET rounds = ?, options = (SELECT options FROM sessions WHERE id = ?) WHERE id = ?";
            let last = events.iter().rfind(|event| matches!(event.body, EventBody::RoundStart { .. }));
            transaction.execute(sql, params![last.map_or(0, |event| event.round), original, copy])?;
            let insert = "INSERT INTO events (session, round, time, piece, copied, abridged, body)
                          VALUES (?, ?, ?, 0, 1, ?, ?)";
            let share = "INSERT INTO event_texts SELECT ?, slot, text FROM event_texts WHERE sequence = ?";
            for (done, Event { sequence, round, time, abridged, mut body, .. }) in events.into_iter().enumerate() {
                if !goes_on(done) {
                    return Ok(false);
                }
                let texts = Taken::out_of(&mut body);
                let values = params![copy, round, time as i64, abridged || !texts.is_empty(), to_json(&body)?];
                let copied = transaction.prepare_cached(insert)?.insert(values)?;
                if abridged {
                    transaction.prepare_cached(share)?.execute([copied, sequence as i64])?;
                } else {
                    texts.store(&transaction, copied)?;
                }
            }
            transaction.commit().map(|()| true)
        })
    }
}

/// Keeps what a list of sessions shows in step with the events.
fn summarise(connection: &Connection, session: &str, sequence: i64, body: &EventBody) -> rusqlite::Result<()> {
    let set_question = |question: Option<i64>| {
        connection
            .prepare_cached("UPDATE sessions SET question = ? WHERE id = ?")?
            .execute(params![question, session])
            .map(drop)
    };
    match body {
        EventBody::ApprovalAsked { .. } => set_question(Some(sequence)),
        EventBody::ApprovalDecided { .. } => set_question(None),
        EventBody::RoundEnd { stop, .. } => connection
            .prepare_cached("UPDATE sessions SET question = NULL, stop = ? WHERE id = ?")?
            .execute([&to_json(stop)?, session])
            .map(drop),
        EventBody::Reply { usage: Some(more), .. } | EventBody::Compacted { usage: Some(more), .. } => {
            let sql = "SELECT id, usage FROM sessions WHERE id IN (?1, (SELECT parent FROM sessions WHERE id = ?1))";
            let mut statement = connection.prepare_cached(sql)?;
            let totals = statement.query_map([session], |row| Ok((row.get(0)?, from_json(row, "usage")?)))?;
            for (id, mut usage) in totals.collect::<rusqlite::Result<Vec<(String, Usage)>>>()? {
                usage += *more;
                connection
                    .prepare_cached("UPDATE sessions SET usage = ? WHERE id = ?")?
                    .execute([to_json(&usage)?, id])?;
            }
            Ok(())
        }
        _ => Ok(()),
    }
}
