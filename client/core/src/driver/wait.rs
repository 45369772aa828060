//! How long a channel has stood still. Every seat counts this for itself, and a restart does not reset it.

use std::time::Duration;

use alloy::primitives::B256;

use crate::journal::{Journal, SeatKey};

/// How long a seat waits before it publishes its messages again. Each further wait is twice as long.
const FIRST_RESEND: Duration = Duration::from_secs(1);
/// How long a run listens to the relays before it holds the waiting of earlier runs against anybody.
const CATCHING_UP: Duration = Duration::from_secs(10);

/// One stretch of waiting, by the machine's clock.
#[derive(Default)]
pub(crate) struct Wait {
    /// The hash of the stage, which is what the journal notes.
    stage: Option<B256>,
    /// When this run came to the stage.
    seen_at: Duration,
    /// When the first run did.
    since: Duration,
    is_noted: bool,
    resend_after: Duration,
}

impl Wait {
    /// Notes the stage that things are at. `earlier` gives the time since which an earlier run waited there.
    pub fn reach(
        &mut self,
        stage: B256,
        now: Duration,
        earlier: impl FnOnce() -> Option<Duration>,
    ) {
        if !self.is_at(stage) || now < self.seen_at {
            let earlier = earlier().filter(|&since| since <= now);
            *self = Self {
                stage: Some(stage),
                seen_at: now,
                since: earlier.unwrap_or(now),
                is_noted: false,
                resend_after: FIRST_RESEND,
            };
        }
    }

    /// Whether the wait is at this stage.
    pub fn is_at(&self, stage: B256) -> bool {
        self.stage == Some(stage)
    }

    /// Leaves some time out of the wait.
    pub fn postpone(&mut self, time: Duration) {
        self.since += time;
        self.seen_at += time;
    }

    /// Forgets the wait, so that it begins anew.
    pub fn reset(&mut self) {
        *self = Self::default();
    }

    /// How long the wait has lasted, once it has begun.
    pub fn length(&self, now: Duration) -> Option<Duration> {
        self.stage.map(|_| now.saturating_sub(self.since))
    }

    /// How long the others have kept this seat waiting. What was missed while no run was listening may be
    /// on its way, so at first only this run counts.
    pub fn overdue(&self, now: Duration) -> Duration {
        let listened = now.saturating_sub(self.seen_at);
        if listened < CATCHING_UP { listened } else { now.saturating_sub(self.since) }
    }

    /// Whether it is time to publish again. It then is not for as long again as the wait has lasted.
    pub fn take_resend(&mut self, now: Duration) -> bool {
        let listened = now.saturating_sub(self.seen_at);
        let is_due = listened >= self.resend_after;
        if is_due {
            self.resend_after = 2 * listened;
        }
        is_due
    }

    /// The stage and the second at which the wait began, as the journal takes them.
    pub fn as_noted(&self) -> Option<(B256, i64)> {
        Some((self.stage?, self.since.as_secs().cast_signed()))
    }

    /// Has the journal keep the wait, once. If that fails, a later run counts from its own start.
    pub fn note(&mut self, journal: &Journal, seat: SeatKey) {
        if let Some((stage, since)) = self.as_noted().filter(|_| !self.is_noted) {
            self.is_noted = true;
            _ = journal.waiting_since(seat, stage, since);
        }
    }
}

/// Since when some run has waited at `stage`, if the journal knows.
pub(crate) fn noted_wait(journal: &Journal, seat: SeatKey, stage: B256) -> Option<Duration> {
    let (noted, since) = journal.wait(seat).ok()??;
    (noted == stage).then(|| Duration::from_secs(since.try_into().unwrap_or_default()))
}
