use belay_protocol::{Error, ErrorCode, EventBody, Mode};
use belay_trajectory::Record;

#[test]
fn events_join_their_round_and_pieces_give_way_to_the_whole() {
    let scratch = tempfile::tempdir().unwrap();
    let [writer, reader] = [(); 2].map(|()| Record::open(&scratch.path().join("record.db")).unwrap().0);
    let session = writer.create_session("/project", "A title", "coder", None).unwrap();
    let [start, reply, end] = [
        r#""round_start","prompt":"Go","model":"m","scripted":false"#,
        r#""reply","text":"ab","reasoning":"","calls":[]"#,
        r#""round_end","stop":"done","files":[],"uncovered":[]"#,
    ]
    .map(|fields| serde_json::from_str::<EventBody>(&format!(r#"{{"type":{fields}}}"#)).unwrap());

    writer.append(&session, start.clone()).unwrap();
    let piece = writer.append(&session, EventBody::ReplyPiece { text: "a".into(), reasoning: String::new() }).unwrap();
    assert_eq!(reader.events(&session, 1).unwrap(), std::slice::from_ref(&piece));
    assert!(reader.session(&session).unwrap().unwrap().running);
    assert!(writer.append(&session, reply.clone()).unwrap().sequence > piece.sequence);
    writer.append(&session, end.clone()).unwrap();
    writer.append(&session, start.clone()).unwrap();

    let stored = reader.events(&session, 0).unwrap().into_iter().map(|event| (event.round, event.body));
    assert_eq!(Vec::from_iter(stored), [(1, start.clone()), (1, reply), (1, end), (2, start)]);
}

#[test]
fn a_newer_record_is_refused_and_left_as_it_is() {
    let scratch = tempfile::tempdir().unwrap();
    let file = scratch.path().join("record.db");
    rusqlite::Connection::open(&file).unwrap().pragma_update(None, "user_version", 99).unwrap();
    let before = std::fs::read(&file).unwrap();
    assert_eq!(Error::from(Record::open(&file).err().unwrap()).code, ErrorCode::NewerFormat);
    assert_eq!(std::fs::read(&file).unwrap(), before);
}

#[test]
fn a_record_of_the_first_format_opens_with_its_sessions() {
    let scratch = tempfile::tempdir().unwrap();
    let file = scratch.path().join("record.db");
    let rows = r#"INSERT INTO sessions VALUES ('old', '/project', 'A title', 'coder', 1, 5, 0);
        INSERT INTO events VALUES (1, 'old', 1, 5, 0, '{"type":"round_start","prompt":"Go","model":"m","scripted":false}');
        INSERT INTO events VALUES (2, 'old', 1, 5, 0, '{"type":"reply","text":"a","reasoning":"","calls":[],"usage":{"input_tokens":7,"output_tokens":2}}');
        PRAGMA user_version = 1"#;
    rusqlite::Connection::open(&file)
        .unwrap()
        .execute_batch(&[include_str!("../src/store/schema.sql"), rows].concat())
        .unwrap();
    let record = Record::open(&file).unwrap().0;
    let session = &record.all_sessions("/project").unwrap()[0];
    assert_eq!((session.mode, session.usage.input_tokens, session.usage.output_tokens), (Mode::Build, 7, 2));
    assert!(
        matches!(&record.events("old", 0).unwrap()[0].body, EventBody::RoundStart { prompt, .. } if prompt == "Go")
    );
}
