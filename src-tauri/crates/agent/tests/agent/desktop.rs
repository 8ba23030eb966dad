//! Desktop control, against stand-ins for macOS and for peekaboo.

use std::cell::RefCell;
use std::path::Path;
use std::sync::Arc;

use belay_agent::{Desktop, KeyPress, Permissions, operate_desktop, peekaboo_arguments};
use belay_protocol::{Error, ErrorCode};

const GRANTED: Permissions = Permissions { screen_recording: true, accessibility: true };
const ANSWER: &str = r#"echo '{"success":true,"data":{"clicked":"B1"}}'"#;

struct StandIn {
    permissions: Permissions,
    can_watch: bool,
    key: Option<KeyPress>,
    /// It has a second owner while the keys are watched.
    watch: Arc<()>,
}

impl Default for StandIn {
    fn default() -> Self {
        Self { permissions: GRANTED, can_watch: true, key: None, watch: Arc::default() }
    }
}

impl Desktop for StandIn {
    fn permissions(&self) -> Permissions {
        self.permissions
    }

    fn watch_keys(&self, pressed: Box<dyn Fn(KeyPress) + Send>) -> Option<Box<dyn Send>> {
        self.key.map(pressed);
        self.can_watch.then(|| Box::new(self.watch.clone()) as _)
    }
}

/// With each time that the window was hidden or shown.
fn operate(desktop: &StandIn, script: &str) -> (Result<Result<String, String>, Error>, Vec<bool>) {
    let hidings = RefCell::new(Vec::new());
    let program = (Path::new("/bin/sh"), &["-c".to_owned(), script.to_owned()][..]);
    let result = operate_desktop(desktop, program, &|hidden| hidings.borrow_mut().push(hidden), &|| false);
    assert_eq!(Arc::strong_count(&desktop.watch), 1, "the keys are still watched");
    (result, hidings.into_inner())
}

#[test]
fn nothing_runs_without_both_permissions_and_the_escape_key() {
    for (desktop, named) in [
        (
            StandIn { permissions: Permissions { accessibility: false, ..GRANTED }, ..StandIn::default() },
            "allowed Accessibility.",
        ),
        (
            StandIn { permissions: Permissions { screen_recording: false, ..GRANTED }, ..StandIn::default() },
            "allowed Screen Recording.",
        ),
        (StandIn { can_watch: false, ..StandIn::default() }, "Input Monitoring"),
    ] {
        let (result, hidings) = operate(&desktop, ANSWER);
        let error = result.unwrap_err();
        assert!(error.message.contains(named) && error.hint.contains("System Settings"), "{error:?}");
        assert!(hidings.is_empty());
    }
}

#[test]
fn only_the_keyboards_own_escape_aborts() {
    let pressing =
        |is_escape, source_process| StandIn { key: Some(KeyPress { is_escape, source_process }), ..StandIn::default() };
    let (result, hidings) = operate(&pressing(true, 0), "sleep 600");
    let error = result.unwrap_err();
    assert_eq!(
        (error.code, error.message.contains("Escape"), hidings),
        (ErrorCode::Cancelled, true, vec![true, false])
    );
    for desktop in [pressing(true, 4242), pressing(false, 0)] {
        assert_eq!(operate(&desktop, &format!("sleep 0.2; {ANSWER}")).0.unwrap().unwrap(), r#"{"clicked":"B1"}"#);
    }
}

#[test]
fn the_window_comes_back_however_the_program_ends() {
    for (script, said) in [
        (r#"echo '{"success":false,"error":{"message":"No such element"}}'; exit 1"#, "No such element"),
        ("echo nonsense", "did not answer with the expected JSON"),
        ("kill -9 $$", "did not answer with the expected JSON"),
        ("yes", "printed more than 16 MiB"),
    ] {
        let (result, hidings) = operate(&StandIn::default(), script);
        let message = result.map_or_else(|error| error.message, Result::unwrap_err);
        assert!(message.contains(said), "{message}");
        assert_eq!(hidings, [true, false]);
    }
}

#[test]
fn belay_supplies_the_format_the_cadence_and_the_pictures_place() {
    let words = |command| {
        peekaboo_arguments(command, |given| Ok(format!("/checked/{}", given.unwrap_or("new.png"))))
            .map(|(words, _)| words.join("|"))
    };
    assert_eq!(words("peekaboo see --app Safari").unwrap(), "see|--app|Safari|--path|/checked/new.png|--json");
    assert_eq!(words("image --path=a.png").unwrap(), "image|--path|/checked/a.png|--json");
    assert_eq!(words("type 'a; $(b) #c'").unwrap(), "type|a; $(b) #c|--profile|human|--json");
    for refused in
        ["agent do it", "type a --profile linear", "click --on --no-remote", "app launch /tmp/Other.app", "type 'a", ""]
    {
        assert_eq!(words(refused).unwrap_err().code, ErrorCode::BadRequest, "{refused}");
    }
}
