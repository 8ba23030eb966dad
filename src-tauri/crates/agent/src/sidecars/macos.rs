use std::sync::mpsc::{TryRecvError, channel};
use std::time::Duration;

use core_foundation::base::TCFType;
use core_foundation::runloop::CFRunLoop;
use core_foundation::string::CFString;
use core_graphics::access::ScreenCaptureAccess;
use core_graphics::event::{
    CGEvent, CGEventTap, CGEventTapLocation, CGEventTapOptions, CGEventTapPlacement, CGEventType, CallbackResult,
    EventField, KeyCode,
};
use macos_accessibility_client::accessibility::application_is_trusted;

use super::desktop::{Desktop, KeyPress, Permissions};

const TURN: Duration = Duration::from_millis(100);

pub struct Mac;

impl Desktop for Mac {
    fn permissions(&self) -> Permissions {
        Permissions { screen_recording: ScreenCaptureAccess.preflight(), accessibility: application_is_trusted() }
    }

    fn watch_keys(&self, pressed: Box<dyn Fn(KeyPress) + Send>) -> Option<Box<dyn Send>> {
        let ((watching, dropped), (started, has_started)) = (channel::<()>(), channel());
        // A tap needs a run loop, and so a thread of its own.
        std::thread::spawn(move || {
            let tell = |_, kind, event: &CGEvent| {
                if matches!(kind, CGEventType::KeyDown) {
                    pressed(KeyPress {
                        is_escape: event.get_integer_value_field(EventField::KEYBOARD_EVENT_KEYCODE)
                            == i64::from(KeyCode::ESCAPE),
                        source_process: event.get_integer_value_field(EventField::EVENT_SOURCE_UNIX_PROCESS_ID),
                    });
                }
                CallbackResult::Keep
            };
            let listen = || {
                let (mode, is_awaited) =
                    (CFString::from_static_string("kCFRunLoopDefaultMode"), started.send(()).is_ok());
                while is_awaited && dropped.try_recv() == Err(TryRecvError::Empty) {
                    CFRunLoop::run_in_mode(mode.as_concrete_TypeRef(), TURN, false);
                }
            };
            let (place, keys) = (CGEventTapPlacement::HeadInsertEventTap, vec![CGEventType::KeyDown]);
            CGEventTap::with_enabled(
                CGEventTapLocation::Session,
                place,
                CGEventTapOptions::ListenOnly,
                keys,
                tell,
                listen,
            )
        });
        has_started.recv().ok().map(|()| Box::new(watching) as Box<dyn Send>)
    }
}
