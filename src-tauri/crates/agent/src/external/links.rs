use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use futures_util::future::join_all;
use parking_lot::Mutex;

use super::link::Link;

const KEPT_IDLE: Duration = Duration::from_secs(600);

/// The agents that wait for their session's next round, each with the round that it last ran.
#[derive(Default)]
pub struct ExternalAgents(Mutex<HashMap<String, (u32, Link)>>);

impl ExternalAgents {
    /// None if another process has run a round since, of which this one knows nothing.
    pub(super) fn take(&self, session: &str, round: u32) -> Option<Link> {
        self.0
            .lock()
            .remove(session)
            .filter(|(last, link)| last + 1 == round && link.is_running())
            .map(|(_, link)| link)
    }

    pub(super) fn keep(self: &Arc<Self>, session: &str, round: u32, link: Link) {
        self.0.lock().insert(session.to_owned(), (round, link));
        let (agents, session) = (Arc::downgrade(self), session.to_owned());
        tokio::spawn(async move {
            tokio::time::sleep(KEPT_IDLE).await;
            agents
                .upgrade()
                .inspect(|agents| agents.0.lock().retain(|known, (last, _)| (known, *last) != (&session, round)));
        });
    }

    /// Returns once they are gone.
    pub async fn stop(&self, is_meant: impl Fn(&str) -> bool) {
        let ending: Vec<_> = self.0.lock().extract_if(|session, _| is_meant(session)).collect();
        join_all(ending.iter().map(|(_, (_, link))| link.stop())).await;
    }
}
