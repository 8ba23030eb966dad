use belay_process::Masks;
use belay_protocol::{Event, EventBody, StepKind};

use crate::masking::masked;
use crate::outline::Placed;
use crate::store::{Record, Result};

impl Record {
    /// Whole and masked. A reply keeps only the part that is this step.
    pub fn events_of_step(&self, placed: &Placed, masks: &Masks) -> Result<Vec<Event>> {
        let mut events = Vec::new();
        for sequence in &placed.events {
            let Some(mut event) = self.event(&placed.session, *sequence)? else { continue };
            if let EventBody::Reply { text, reasoning, calls, native, .. } = &mut event.body {
                calls.retain(|call| placed.step.call.as_ref() == Some(&call.id));
                *native = Default::default();
                if placed.step.kind == StepKind::Call {
                    (*text, *reasoning) = Default::default();
                }
            }
            events.push(masked(event, masks));
        }
        Ok(events)
    }
}
