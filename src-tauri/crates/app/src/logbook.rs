//! What went wrong in Belay itself, for a bug report. It holds no prompt, file content, command or key, so an error whose
//! message could quote one is noted by its code alone.

use std::path::PathBuf;

use belay_protocol::{Error, ErrorCode};

use crate::folders::Folders;

#[derive(Clone)]
pub struct Logbook {
    pub file: PathBuf,
}

impl Logbook {
    pub fn of(folders: &Folders) -> Self {
        Self { file: folders.data.join("logs").join("belay.log") }
    }

    pub fn note(&self, entry: &str) {
        let (now, version) = (jiff::Timestamp::now(), env!("CARGO_PKG_VERSION"));
        // A log that cannot be written has nowhere to say so, and the user is told of the fault itself.
        let _ =
            belay_storage::append_to_log(&self.file, &format!("{now:.3} {version} [{}] {entry}", std::process::id()));
    }

    pub fn note_error(&self, during: &str, error: &Error) {
        let words = if matches!(error.code, ErrorCode::IoError | ErrorCode::Damaged | ErrorCode::NewerFormat) {
            &error.message[..]
        } else {
            ""
        };
        self.note(format!("{during}: {:?} {words}", error.code).trim_end());
    }

    pub fn note_panics(self) {
        let usual = std::panic::take_hook();
        std::panic::set_hook(Box::new(move |panic| {
            self.note(&format!("panic at {}", panic.location().map(ToString::to_string).unwrap_or_default()));
            usual(panic);
        }));
    }
}
