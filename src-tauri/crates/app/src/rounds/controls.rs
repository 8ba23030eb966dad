//! Stop, answers and messages arrive as events, so they work the same from every process.

use std::collections::{BTreeMap, HashMap, HashSet};

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use belay_agent::Decision;
use belay_protocol::{Event, EventBody, Steering};
use parking_lot::Mutex;
use tokio::sync::{Notify, oneshot, watch};
use tokio_util::sync::CancellationToken;

/// What the user has said since the round's last step.
pub type Inbox = watch::Sender<Vec<Steering>>;

struct Control {
    inbox: Inbox,
    round: u32,
    stop: CancellationToken,
    question: Option<(String, oneshot::Sender<Decision>)>,
    /// What the user typed for that question.
    values: BTreeMap<String, String>,
}

/// The rounds that run in this process, by session.
#[derive(Default)]
pub struct Controls {
    running: Mutex<HashMap<String, Control>>,
    ended: Notify,
    has_run_any: AtomicBool,
    /// Sessions whose round runs in another process, and whose end a thread here waits for.
    awaited: Mutex<HashSet<String>>,
}

impl Controls {
    pub fn register(&self, session: &str, round: u32, stop: CancellationToken, inbox: Inbox) {
        self.has_run_any.store(true, Relaxed);
        self.running
            .lock()
            .insert(session.to_owned(), Control { round, stop, inbox, question: None, values: BTreeMap::new() });
    }

    pub fn has_run_any(&self) -> bool {
        self.has_run_any.load(Relaxed)
    }

    pub fn unregister(&self, session: &str) {
        self.running.lock().remove(session);
        self.ended.notify_waiters();
    }

    /// False if the round is this process's own, or is waited for already.
    pub fn begin_awaiting(&self, session: &str) -> bool {
        !self.running.lock().contains_key(session) && self.awaited.lock().insert(session.to_owned())
    }

    pub fn end_awaiting(&self, session: &str) {
        self.awaited.lock().remove(session);
    }

    pub fn expect_decision(&self, session: &str, call: &str) -> oneshot::Receiver<Decision> {
        let (sender, receiver) = oneshot::channel();
        if let Some(control) = self.running.lock().get_mut(session) {
            control.question = Some((call.to_owned(), sender));
        }
        receiver
    }

    /// False unless that question is open in this process.
    pub fn supply(&self, session: &str, call: &str, values: BTreeMap<String, String>) -> bool {
        let mut running = self.running.lock();
        let asking = running
            .get_mut(session)
            .filter(|control| control.question.as_ref().is_some_and(|(asked, _)| asked == call));
        asking.map(|control| control.values = values).is_some()
    }

    pub fn observe(&self, event: &Event) {
        let mut running = self.running.lock();
        let Some(control) = running.get_mut(&event.session).filter(|control| control.round == event.round) else {
            return;
        };
        match &event.body {
            EventBody::StopRequested => control.stop.cancel(),
            EventBody::MessageQueued { message } => {
                control.inbox.send_modify(|messages| messages.push(message.clone()))
            }
            EventBody::MessageWithdrawn { id } => {
                control.inbox.send_modify(|messages| messages.retain(|message| message.id != *id))
            }
            EventBody::ApprovalDecided { call, allowed, note, answers } => {
                if let Some((_, sender)) = control.question.take_if(|(asked, _)| asked == call) {
                    let values = std::mem::take(&mut control.values);
                    // A round that was stopped meanwhile no longer listens.
                    let _ = sender.send(if *allowed {
                        Decision::Allow { values, answers: answers.clone() }
                    } else {
                        Decision::Deny { note: note.clone() }
                    });
                }
            }
            _ => {}
        }
    }

    pub fn stop(&self, session: &str) {
        if let Some(control) = self.running.lock().get(session) {
            control.stop.cancel();
        }
    }

    pub fn stop_all(&self) {
        self.running.lock().values().for_each(|control| control.stop.cancel());
    }

    pub async fn all_ended(&self) {
        loop {
            let ended = self.ended.notified();
            if self.running.lock().is_empty() {
                return;
            }
            ended.await;
        }
    }
}
