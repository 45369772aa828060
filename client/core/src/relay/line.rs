//! A connection to one relay, for an errand that ends.

use std::sync::Arc;
use std::task::{Context, Poll};
use std::time::Duration;

use url::Url;

use super::complaint::Complaint;
use super::interface::{Connect, Relays};
use crate::clock::Clock;
use crate::wake::wait_for_news;

/// How long a relay may fail before it is given up. A connection or an event is tried once more in this time.
const GRACE: Duration = Duration::from_secs(6);
/// How often a wait looks at the time.
pub const TICK: Duration = Duration::from_secs(1);

/// One relay, and for how long it has been failing.
pub struct Line {
    pub relays: Box<dyn Relays>,
    address: Url,
    clock: Arc<dyn Clock>,
    failing_since: Option<Duration>,
}

impl Line {
    /// Starts to connect.
    pub fn open(connect: &Connect, address: &Url, clock: &Arc<dyn Clock>) -> Self {
        let relays = connect(std::slice::from_ref(address));
        Self { relays, address: address.clone(), clock: clock.clone(), failing_since: None }
    }

    /// The clock's uptime.
    pub fn now(&self) -> Duration {
        self.clock.uptime()
    }

    /// Why the relay is of no use, once that has lasted. A rate limit passes, so it does not count.
    pub fn failure(&mut self) -> Option<Complaint> {
        let now = self.now();
        let complaint = self.relays.complaints().pop().filter(|complaint| !complaint.is_rate_limit);
        self.failing_since = complaint.as_ref().map(|_| self.failing_since.unwrap_or(now));
        complaint.filter(|_| self.failing_since.is_some_and(|since| now >= since + GRACE))
    }

    /// Why the relay has not answered.
    pub fn complaint(&self) -> Complaint {
        let silence = || Complaint::new(&self.address, "it did not answer in time");
        self.relays.complaints().pop().unwrap_or_else(silence)
    }

    /// Whether the relay has answered the last request and taken every packet.
    pub fn is_settled(&mut self) -> bool {
        self.relays.poll_settled(&mut Context::from_waker(std::task::Waker::noop())).is_ready()
    }

    /// Waits until the relay is settled. Fails if the relay does, or at the uptime `deadline`.
    pub async fn settle(&mut self, deadline: Duration) -> Result<(), Complaint> {
        while !self.is_settled() {
            if let Some(complaint) = self.failure() {
                return Err(complaint);
            }
            if self.now() >= deadline {
                return Err(self.complaint());
            }
            let relays = &mut self.relays;
            wait_for_news(&*self.clock, TICK, |context| match relays.poll_settled(context) {
                Poll::Pending => relays.poll_news(context),
                ready => ready,
            })
            .await;
        }
        Ok(())
    }
}
