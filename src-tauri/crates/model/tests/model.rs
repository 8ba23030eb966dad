use std::cell::RefCell;

use belay_model::{BaseUrl, EventParser, ModelError, Piece, Reply, ReplyAssembler};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use serde_json::{Value, json};

/// The reply, and the text that was shown while it streamed.
fn assemble(deltas: Vec<Value>, finish: Option<&str>) -> Result<(Reply, String), ModelError> {
    let (mut assembler, shown) = (ReplyAssembler::default(), RefCell::new(String::new()));
    let chunks = deltas.into_iter().map(|delta| json!({ "choices": [{ "delta": delta }] }));
    for chunk in chunks.chain([json!({ "choices": [{ "delta": {}, "finish_reason": finish }] })]) {
        assembler.push(&chunk.to_string(), &|piece| {
            if let Piece::Text(text) = piece {
                shown.borrow_mut().push_str(text);
            }
        })?;
    }
    Ok((assembler.finish()?, shown.take()))
}

fn calls_of(reply: &Reply) -> Vec<String> {
    reply.calls.iter().map(|call| format!("{} {}", call.name, call.arguments)).collect()
}

fn fragment(index: Option<usize>, id: Option<&str>, name: Option<&str>, arguments: Value) -> Value {
    json!({ "tool_calls": [{ "index": index, "id": id, "function": { "name": name, "arguments": arguments } }] })
}

#[test]
fn calls_stay_apart_or_together_as_they_were_meant() {
    let whole = |index, id| fragment(index, id, Some("a"), json!({}));
    for (index, id) in [(Some(0), Some("same")), (Some(0), None), (None, None), (None, Some(""))] {
        assert_eq!(
            calls_of(&assemble(vec![whole(index, id), whole(index, id)], Some("stop")).unwrap().0),
            ["a {}", "a {}"]
        );
    }
    let repeated = ["", "{\"x\"", ":1}", ""].map(|part| fragment(Some(0), Some("id"), Some("a"), part.into()));
    assert_eq!(calls_of(&assemble(repeated.to_vec(), Some("tool_calls")).unwrap().0), ["a {\"x\":1}"]);
}

#[test]
fn a_call_that_was_cut_off_keeps_its_broken_arguments() {
    let empty = || vec![fragment(Some(0), None, Some("a"), "".into())];
    assert_eq!(calls_of(&assemble(empty(), Some("length")).unwrap().0), ["a "]);
    assert_eq!(calls_of(&assemble(empty(), Some("stop")).unwrap().0), ["a {}"]);
    assert!(matches!(assemble(empty(), None), Err(ModelError::BrokeOff(_))));
}

#[test]
fn usage_and_errors_inside_a_stream_are_read() {
    let mut assembler = ReplyAssembler::default();
    let error = assembler.push(r#"{"error": {"message": "overloaded"}}"#, &|_| {}).unwrap_err();
    assert_eq!(error.to_string(), "The model reported an error: overloaded.");
    for event in [r#"{"choices": [], "usage": {"prompt_tokens": 3, "completion_tokens": 4}}"#, "[DONE]"] {
        assembler.push(event, &|_| {}).unwrap();
    }
    assert_eq!(assembler.finish().unwrap().usage.unwrap().output_tokens, 4);
}

#[test]
fn a_call_written_as_text_is_a_call_unless_it_is_quoted() {
    let by_letter =
        |text: &str| assemble(text.chars().map(|letter| json!({ "content": letter })).collect(), Some("stop")).unwrap();
    let call = r#"<tool_call>{"name": "a", "arguments": {"x": "</tool_call>"}}</tool_call>"#;
    let (reply, shown) = by_letter(&format!("1 < 2. {call}"));
    assert_eq!(
        (calls_of(&reply), reply.text.as_str(), shown.as_str()),
        (vec![r#"a {"x":"</tool_call>"}"#.to_owned()], "1 < 2.", "1 < 2. ")
    );
    for quoted in [format!("```\n{call}\n```"), format!("Write `{call}`.")] {
        assert_eq!(by_letter(&quoted).0, Reply { text: quoted, ..Reply::default() });
    }
    let broken = by_letter(r#"<tool_call>{"name": "a", "arguments": {"x": "hal"#).0;
    assert!(serde_json::from_str::<Value>(&broken.calls[0].arguments).is_err());
}

#[test]
fn a_local_server_gets_ten_minutes() {
    let minutes = |url| BaseUrl::parse(url).unwrap().patience().as_secs() / 60;
    assert_eq!([" http://localhost:8080/v1/\n", "http://[::1]/v1", "https://example.com/v1"].map(minutes), [10, 10, 5]);
    assert!(BaseUrl::parse("localhost:8080/v1").is_err());
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn events_do_not_depend_on_chunks_or_line_endings(
        events in prop::collection::vec("[a-c:日🙂][a-c: 日\n]{0,8}", 1..6),
        ending in "\n|\r\n|\r",
        size in 1..12usize,
    ) {
        let frame = |event: &String| format!(": ping\nevent: x\ndata: {}\n\n", event.replace('\n', "\ndata: "));
        let stream = events.iter().map(frame).collect::<String>().replace('\n', &ending);
        let mut parser = EventParser::default();
        let found: Vec<_> = stream.as_bytes().chunks(size).flat_map(|chunk| parser.push(chunk)).collect();
        prop_assert_eq!((found, parser.finish()), (events, None));
    }

    #[test]
    fn interleaved_fragments_make_the_calls_that_were_sent(turns in prop::collection::vec(0..3usize, 0..60)) {
        let wanted = [0, 1, 2].map(|number| format!("{{\"path\": \"file {number}\"}}"));
        let mut left = wanted.each_ref().map(|text| text.chars());
        let mut deltas: Vec<_> = (0..3).map(|index| fragment(Some(index), Some(&index.to_string()), Some("a"), "".into())).collect();
        for index in turns.into_iter().chain((0..3).cycle().take(60)) {
            deltas.extend(left[index].next().map(|letter| fragment(Some(index), None, None, letter.to_string().into())));
        }
        prop_assert_eq!(calls_of(&assemble(deltas, Some("tool_calls")).unwrap().0), wanted.map(|text| format!("a {text}")));
    }
}
