//! Every seat's time, as one seat counts it. There is no chain to say who is late.
//!
//! A seat counts generously against others: from when it saw their turn begin, and only while it can hear
//! them. It counts strictly against itself, from when they may have begun to. Only the time in which it
//! runs and no relay serves it is left out, since the host may run the relays.

use std::time::Duration;

use alloy::primitives::B256;

use crate::arena::{Seats, Terms};
use crate::driver::{Tally, Wait, noted_wait};
use crate::journal::{Journal, SeatKey};

/// How long a wait lasts before a seat passes on what the others may have been denied.
pub(super) const ECHO_DELAY: Duration = Duration::from_secs(2);
/// How long another seat may take to learn that it is awaited, which includes that delay. Its time is counted
/// from then on, so its own clock runs out first.
const GRACE: Duration = Duration::from_secs(5);
/// After so long without a step the machine has slept, and its connections may be dead for as long again.
const SLEEP: Duration = Duration::from_secs(60);
/// How often a seat that waits has its journal note that it is still there.
const HEARTBEAT: Duration = Duration::from_secs(10);
/// A wait that is shorter than this is not worth a write to the journal.
const BRIEF: Duration = Duration::from_secs(1);

/// What a match is waiting for.
pub(super) struct Stage {
    pub hash: B256,
    pub round: u32,
    pub awaited: Seats,
    /// Whether the others can come to wait for this seat's vote, without its knowing.
    pub has_votes: bool,
}

/// One seat's count. Times are by the machine's clock.
pub(super) struct Clocks {
    seat: u8,
    key: SeatKey,
    pub wait: Wait,
    tally: Tally,
    awaited: Seats,
    /// The earliest that the present stage can have begun.
    earliest: Duration,
    /// When the seat last knew that it had missed nothing, plus the time for which it has since tried in vain.
    heard_at: Duration,
    /// The time from which a later run would count against the seat, as the journal has it.
    kept_at: Duration,
    /// How far that may fall behind.
    heartbeat: Duration,
    noted_at: Duration,
    /// Until when silence may be that of a connection which died in the machine's sleep.
    wary_until: Duration,
    is_listening: bool,
    /// The last round in which the seat's own time may have run out.
    pub overran_in: Option<u32>,
}

impl Clocks {
    /// Takes up the count where the journal has it.
    pub fn new(terms: &Terms, seat: u8, journal: &Journal, key: SeatKey, now: Duration) -> Self {
        let mut tally = Tally::new(terms);
        tally.recall(&journal.tally(key).unwrap_or_default());
        let noted = journal.checkpoint(key).ok().flatten().and_then(|bytes| bytes.try_into().ok());
        let kept_at = noted.map(|bytes| Duration::from_secs(u64::from_be_bytes(bytes)));
        let heard_at = kept_at.unwrap_or(now).min(now);
        Self {
            seat,
            key,
            wait: Wait::default(),
            tally,
            awaited: Seats::default(),
            earliest: heard_at,
            heard_at,
            kept_at: kept_at.unwrap_or_default(),
            heartbeat: HEARTBEAT.min(Duration::from_secs(terms.patience.into()) / 4),
            noted_at: now,
            wary_until: Duration::ZERO,
            is_listening: false,
            overran_in: None,
        }
    }

    /// Notes where the match stands. A seat `is_listening` if a relay has its messages and has given it theirs.
    pub fn note(&mut self, stage: &Stage, is_listening: bool, journal: &Journal, now: Duration) {
        let gap = now.saturating_sub(std::mem::replace(&mut self.noted_at, now));
        if gap > SLEEP {
            self.wary_until = now + SLEEP;
        }
        if !std::mem::replace(&mut self.is_listening, is_listening) {
            self.wait.postpone(gap);
            self.heard_at += if gap > SLEEP { Duration::ZERO } else { gap };
        }
        if !self.wait.is_at(stage.hash) {
            // What a seat has just signed, nobody can have answered before.
            let has_signed = self.awaited.has(self.seat) && !stage.awaited.has(self.seat);
            self.heard_at = if has_signed { now } else { self.heard_at };
            self.earliest = self.heard_at;
        }
        self.wait.reach(stage.hash, now, || noted_wait(journal, self.key, stage.hash));
        self.awaited = stage.awaited;

        let used = self.tally.used();
        let others_since = now.saturating_sub(self.wait.overdue(now)) + GRACE;
        self.tally.note(stage.hash, stage.awaited, now, |seat| {
            (
                (B256::ZERO, stage.round),
                if seat == self.seat { self.earliest } else { others_since },
            )
        });
        let may_be_awaited = self.is_own_turn() || stage.has_votes;
        if may_be_awaited
            && now.saturating_sub(self.counted_from()) >= self.tally.allowance(self.seat)
        {
            self.overran_in = Some(stage.round);
        }
        if is_listening && now >= self.wary_until {
            self.heard_at = now;
        }

        // If a write fails, only the count of a later run is off.
        if is_listening && self.wait.length(now) >= Some(BRIEF) {
            self.wait.note(journal, self.key);
        }
        if self.tally.used() != used {
            _ = journal.save_tally(self.key, self.tally.used());
        }
        if self.counted_from() >= self.kept_at + self.heartbeat {
            self.kept_at = self.counted_from();
            _ = journal.save_checkpoint(self.key, false, &self.kept_at.as_secs().to_be_bytes());
        }
    }

    /// The earliest time from which the others may be counting against this seat.
    fn counted_from(&self) -> Duration {
        if self.is_own_turn() { self.earliest } else { self.heard_at }
    }

    /// The other seats whose time has run out. For one that is `accused` it is enough that it may have.
    pub fn late(&self, accused: Seats, now: Duration) -> Seats {
        let is_late = |seat: &u8| {
            let allowance = self.tally.allowance(*seat);
            self.wait.overdue(now) > allowance + GRACE
                || (accused.has(*seat) && now > self.earliest + allowance + GRACE)
        };
        let can_tell = self.is_listening && now >= self.wary_until;
        let others = self.awaited.without(Seats::only(self.seat));
        others.iter().filter(|_| can_tell).filter(is_late).collect()
    }

    /// Whether the match waits for this seat.
    pub fn is_own_turn(&self) -> bool {
        self.awaited.has(self.seat)
    }

    /// When the seat's own time runs out, if it is running, and otherwise when the first of the others' does.
    pub fn deadline(&self, now: Duration) -> Option<Duration> {
        if self.is_own_turn() {
            return Some(self.earliest + self.tally.allowance(self.seat));
        }
        let allowance = self.awaited.iter().map(|seat| self.tally.allowance(seat)).min()?;
        Some((now + allowance).saturating_sub(self.wait.length(now)?))
    }

    /// What was left of the seat's own reserve when its turn began.
    pub fn reserve_left(&self) -> Duration {
        self.tally.reserve_of(self.seat)
    }
}
