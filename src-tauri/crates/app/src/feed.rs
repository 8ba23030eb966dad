//! Events are stored first and then published, in order, whichever process stored them.

use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Weak};

use belay_protocol::{Error, ErrorCode, Event, EventBody, Notice, Stop};
use belay_storage::{StorageError, now_milliseconds, read_document, write_document};
use belay_trajectory::Record;
use belay_workspace::WorkspaceError;
use notify::{Config, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher};
use parking_lot::Mutex;
use tokio::sync::broadcast::{self, error::RecvError};

use crate::Result;
use crate::folders::Folders;
use crate::logbook::Logbook;

const QUEUE: usize = 1024;
const PAGE: u32 = 256;
const NOTICE_FORMAT: u32 = 1;

type Observer = Box<dyn Fn(&Event) + Send + Sync>;

pub struct Feed {
    pub record: Record,
    pub logbook: Logbook,
    notices: broadcast::Sender<Arc<Notice>>,
    /// Sees every event at once, and cannot fall behind as a subscriber can.
    observer: Observer,
    published: Mutex<u64>,
    /// Touched after each event, which wakes the other processes.
    signal: PathBuf,
    watcher: Mutex<Option<RecommendedWatcher>>,
    /// Problems that arose before anyone listened.
    waiting: Mutex<Vec<Error>>,
    silent_listeners: AtomicUsize,
}

/// A subscription.
pub struct Notices {
    receiver: broadcast::Receiver<Arc<Notice>>,
    waiting: Vec<Error>,
}

impl Notices {
    /// None once the app is gone.
    pub async fn next(&mut self) -> Option<Arc<Notice>> {
        if let Some(error) = self.waiting.pop() {
            return Some(Arc::new(Notice::Problem { error }));
        }
        match self.receiver.recv().await {
            Ok(notice) => Some(notice),
            Err(RecvError::Lagged(_)) => Some(Arc::new(Notice::Lagged)),
            Err(RecvError::Closed) => None,
        }
    }
}

impl Feed {
    pub fn open(folders: &Folders, observer: Observer) -> Result<Arc<Self>> {
        let (record, set_aside) = Record::open(&folders.data.join("record.db"))?;
        let feed = Self {
            published: Mutex::new(record.last_sequence()?),
            record,
            logbook: Logbook::of(folders),
            notices: broadcast::Sender::new(QUEUE),
            observer,
            signal: folders.data.join("signal/record"),
            watcher: Mutex::new(None),
            waiting: Mutex::default(),
            silent_listeners: AtomicUsize::default(),
        };
        if let Some(place) = set_aside {
            feed.report_set_aside("The record of sessions", &place);
        }
        Ok(Arc::new(feed))
    }

    pub fn subscribe(&self) -> Notices {
        Notices { receiver: self.notices.subscribe(), waiting: self.take_problems() }
    }

    /// It does not count as someone who has been told of a problem.
    pub fn listen(&self) -> Notices {
        self.silent_listeners.fetch_add(1, Relaxed);
        Notices { receiver: self.notices.subscribe(), waiting: Vec::new() }
    }

    pub fn take_problems(&self) -> Vec<Error> {
        std::mem::take(&mut self.waiting.lock())
    }

    pub fn send(&self, notice: Notice) {
        // With nobody listening there is nobody to tell.
        let _ = self.notices.send(Arc::new(notice));
    }

    /// For news that no event carries, as its session is gone or has moved. The other processes hear it too.
    pub fn announce(&self, notice: Notice) {
        let is_stale = |file: &PathBuf| {
            file.metadata()
                .and_then(|file| file.modified())
                .is_ok_and(|time| time.elapsed().is_ok_and(|age| age.as_secs() > 60))
        };
        let earlier =
            std::fs::read_dir(self.signal.with_file_name("")).into_iter().flatten().flatten().map(|entry| entry.path());
        earlier
            .filter(|file| announcer(file).is_some() && is_stale(file))
            .for_each(|file| drop(std::fs::remove_file(file)));
        let file = self.signal.with_file_name(format!("{}.{}.notice", std::process::id(), now_milliseconds()));
        if let Err(error) = write_document(&file, NOTICE_FORMAT, &notice) {
            self.report(error.into());
        }
        self.send(notice);
    }

    pub fn report(&self, error: Error) {
        self.logbook.note_error("problem", &error);
        match self.notices.receiver_count().saturating_sub(self.silent_listeners.load(Relaxed)) {
            0 => self.waiting.lock().push(error),
            _ => self.send(Notice::Problem { error }),
        }
    }

    pub fn report_set_aside(&self, what: &str, place: &Path) {
        let message = format!("{what} was damaged, and has been set aside as {}.", place.display());
        self.report(Error::new(
            ErrorCode::Damaged,
            message,
            "Belay began a new one. What was in it is no longer at hand.",
        ));
    }

    /// The one event that is published without being stored: whoever waits for a round must learn
    /// that it is over, also when the disk is too full to say so.
    pub fn report_lost_end(&self, workspace: &str, session: &str, round: u32, error: Error) {
        let body = EventBody::RoundEnd {
            stop: Stop::Error,
            error: Some(error),
            files: Vec::new(),
            uncovered: Vec::new(),
            limit: None,
            usage: None,
        };
        let event = Event {
            sequence: *self.published.lock() + 1,
            session: session.to_owned(),
            round,
            time: now_milliseconds(),
            abridged: false,
            body,
        };
        self.send(Notice::Event { workspace: workspace.to_owned(), event: Box::new(event) });
    }

    pub fn append(&self, session: &str, body: EventBody) -> Result<Event> {
        let event = self.record.append(session, body)?;
        if let EventBody::RoundEnd { error: Some(error), .. } = &event.body {
            self.logbook.note_error(&format!("round {} of {session}", event.round), error);
        }
        // The others are woken first, because this process may exit the moment that it hears of a
        // round's end. The file is not truncated, which some file systems answer with a flush.
        let signal = File::options().create(true).truncate(false).write(true).open(&self.signal);
        if let Err(error) = signal.and_then(|mut file| file.write_all(b".")) {
            self.report(StorageError::at(&self.signal)(error).into());
        }
        self.publish()?;
        Ok(event)
    }

    fn publish(&self) -> Result<()> {
        let mut published = self.published.lock();
        loop {
            let page = self.record.events_after(*published, PAGE)?;
            let is_last = page.len() < PAGE as usize;
            for (workspace, event) in page {
                *published = event.sequence;
                (self.observer)(&event);
                self.send(Notice::Event { workspace, event: Box::new(event) });
            }
            if is_last {
                return Ok(());
            }
        }
    }

    /// From now on, what other processes record is published here too.
    pub fn follow_others(self: &Arc<Self>) {
        let mut slot = self.watcher.lock();
        if slot.is_some() {
            return;
        }
        let feed = Arc::downgrade(self);
        let config = Config::default().with_event_kinds(EventKindMask::CORE);
        let watching = RecommendedWatcher::new(move |change| hear(&feed, change), config).and_then(|mut watcher| {
            watcher.watch(self.signal.parent().unwrap_or(&self.signal), RecursiveMode::NonRecursive).map(|()| watcher)
        });
        match watching {
            Ok(watcher) => *slot = Some(watcher),
            Err(error) => self.report(WorkspaceError::from(error).into()),
        }
        catch_up(&Arc::downgrade(self));
    }
}

fn announcer(file: &Path) -> Option<u32> {
    file.file_name()?.to_str()?.strip_suffix(".notice")?.split('.').next()?.parse().ok()
}

fn hear(feed: &Weak<Feed>, change: notify::Result<notify::Event>) {
    catch_up(feed);
    let files = change.into_iter().flat_map(|change| change.paths);
    for file in files.filter(|file| announcer(file).is_some_and(|process| process != std::process::id())) {
        if let (Some(feed), Ok(Some(notice))) = (feed.upgrade(), read_document(&file, NOTICE_FORMAT)) {
            feed.send(notice);
        }
    }
}

fn catch_up(feed: &Weak<Feed>) {
    if let Some(feed) = feed.upgrade()
        && let Err(error) = feed.publish()
    {
        feed.report(error);
    }
}
