use belay_protocol::{ToolCall, Usage};
use serde::de::IgnoredAny;
use serde_json::Value;

use crate::conversation::{Piece, Reply};
use crate::endpoint::what_it_said;
use crate::error::ModelError;
use crate::text_calls;

/// Puts a reply together from the chunks of its stream.
#[derive(Default)]
pub struct ReplyAssembler {
    reply: Reply,
    /// The index that the server gave each call, if any.
    indexes: Vec<Option<u64>>,
    /// How much of the text has been passed on as pieces.
    shown: usize,
    finished: bool,
    done: bool,
}

impl ReplyAssembler {
    pub fn push(&mut self, event: &str, on_piece: &dyn Fn(Piece<'_>)) -> Result<(), ModelError> {
        self.done |= event.trim() == "[DONE]";
        if self.done || event.trim().is_empty() {
            return Ok(());
        }
        let chunk: Value =
            serde_json::from_str(event).map_err(|_| ModelError::Malformed(what_it_said(event.as_bytes())))?;
        if !chunk["error"].is_null() {
            return Err(ModelError::Reported(what_it_said(event.as_bytes())));
        }
        if let Some((input_tokens, output_tokens)) =
            chunk["usage"]["prompt_tokens"].as_u64().zip(chunk["usage"]["completion_tokens"].as_u64())
        {
            self.reply.usage = Some(Usage { input_tokens, output_tokens });
        }
        let choice = &chunk["choices"][0];
        let delta = choice.get("delta").unwrap_or(&choice["message"]);
        if let Some(reasoning) =
            delta["reasoning_content"].as_str().or(delta["reasoning"].as_str()).filter(|text| !text.is_empty())
        {
            self.reply.reasoning += reasoning;
            on_piece(Piece::Reasoning(reasoning));
        }
        if let Some(text) = delta["content"].as_str() {
            self.reply.text += text;
            self.show_text(on_piece);
        }
        delta["tool_calls"].as_array().into_iter().flatten().for_each(|fragment| self.add_fragment(fragment));
        if let Some(reason) = choice["finish_reason"].as_str().filter(|reason| !reason.is_empty()) {
            (self.finished, self.reply.cut_short) = (true, reason == "length");
        }
        Ok(())
    }

    /// Holds back what is, or may be about to be, a call written as text.
    fn show_text(&mut self, on_piece: &dyn Fn(Piece<'_>)) {
        let unshown = &self.reply.text[self.shown..];
        let may_open = |(start, _): &(usize, &str)| {
            unshown[*start..].starts_with(text_calls::OPENING) || text_calls::OPENING.starts_with(&unshown[*start..])
        };
        let length = unshown.match_indices('<').find(may_open).map_or(unshown.len(), |(start, _)| start);
        if length > 0 {
            on_piece(Piece::Text(&unshown[..length]));
            self.shown += length;
        }
    }

    /// Servers leave out, repeat and reuse both ids and indexes. A fragment begins a new call when
    /// it brings a name, and the call that it would join has another id or is complete.
    fn add_fragment(&mut self, fragment: &Value) {
        let text = |value: &Value| value.as_str().unwrap_or_default().to_owned();
        let (index, id, name) =
            (fragment["index"].as_u64(), text(&fragment["id"]), text(&fragment["function"]["name"]));
        let arguments = match &fragment["function"]["arguments"] {
            Value::Null => String::new(),
            Value::String(part) => part.clone(),
            whole => whole.to_string(),
        };
        let calls = &mut self.reply.calls;
        let same_index = |position: &usize| index.is_none() || self.indexes[*position] == index;
        let by_id =
            (0..calls.len()).rev().filter(same_index).find(|position| !id.is_empty() && calls[*position].id == id);
        let joined = by_id.or_else(|| (0..calls.len()).rev().find(same_index)).filter(|position| {
            let call = &calls[*position];
            let other_id = !id.is_empty() && !call.id.is_empty() && call.id != id;
            let is_whole = || {
                (by_id.is_none() || !arguments.is_empty())
                    && serde_json::from_str::<IgnoredAny>(&call.arguments).is_ok()
            };
            name.is_empty() || call.name.is_empty() || !(other_id || call.name != name || is_whole())
        });
        let position = joined.unwrap_or_else(|| {
            calls.push(ToolCall {
                id: String::new(),
                name: String::new(),
                arguments: String::new(),
                extra: Default::default(),
            });
            self.indexes.push(index);
            calls.len() - 1
        });
        let call = &mut calls[position];
        for (field, given) in [(&mut call.id, id), (&mut call.name, name)] {
            if field.is_empty() {
                *field = given;
            }
        }
        call.arguments += &arguments;
        let is_own = |(key, value): &(&String, &Value)| {
            !["index", "id", "type", "function"].contains(&key.as_str()) && !value.is_null()
        };
        call.extra.extend(
            fragment.as_object().into_iter().flatten().filter(is_own).map(|(key, value)| (key.clone(), value.clone())),
        );
    }

    pub fn is_done(&self) -> bool {
        self.done
    }

    pub fn has_finish_reason(&self) -> bool {
        self.finished
    }

    pub fn finish(self) -> Result<Reply, ModelError> {
        let mut reply = self.reply;
        if !self.finished && !self.done {
            return Err(ModelError::BrokeOff("the stream ended early".to_owned()));
        }
        reply.calls.retain(|call| !call.name.is_empty());
        if reply.calls.is_empty() {
            (reply.text, reply.calls) = text_calls::extract(&reply.text);
        }
        for call in reply.calls.iter_mut().filter(|call| call.arguments.trim().is_empty() && !reply.cut_short) {
            call.arguments = "{}".to_owned();
        }
        Ok(reply)
    }
}
