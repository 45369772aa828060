//! Which copy of its seat a driver is: one that was rebuilt from the wallet, or the original.
//!
//! A relay could show a rebuilt copy half a transcript, to get a second history signed. So that copy signs
//! nothing: it disputes, and plays on the chain. If the original still runs, it sees a dispute or a move that
//! it did not send, and stands back.

use std::collections::BTreeSet;
use std::time::Duration;

use alloy::primitives::B256;

use crate::arena::Epoch;
use crate::journal::{Journal, JournalError, Notes, SeatKey};

/// How long a rebuilt seat listens to the relays before it shows the Arena a state.
const FIRST_PAUSE: Duration = Duration::from_secs(5);
/// Each further state waits this many times as long, so a relay that drips rounds cannot burn much gas.
const PAUSE_GROWTH: u32 = 4;

/// What a driver knows of its seat's past. Times are the clock's uptime.
pub(super) struct Succession {
    pub notes: Notes,
    /// The epochs that this run has set out to dispute, whether or not the journal could note that.
    disputed: BTreeSet<B256>,
    /// The round of the seat's last move on the chain when this run first looked, once it has.
    first_seen: Option<Option<u32>>,
    /// Whether a later move of the seat's is the last, and the journal lacks it.
    is_outrun: bool,
    /// When the Arena was last shown a state, or else when this run began.
    shown_at: Duration,
    pause: Duration,
}

impl Succession {
    pub fn new(notes: Notes, now: Duration) -> Self {
        Self {
            notes,
            disputed: BTreeSet::new(),
            first_seen: None,
            is_outrun: false,
            shown_at: now,
            pause: FIRST_PAUSE,
        }
    }

    /// Whether another copy of `seat` has taken over, going by the match's epochs.
    pub fn is_displaced(&self, seat: u8, epochs: &[Epoch]) -> bool {
        let is_known = |id| self.notes.disputed.contains(id) || self.disputed.contains(id);
        let mut own = epochs.iter().filter(|epoch| epoch.disputed_by == Some(seat));
        self.is_outrun || (!self.notes.is_rebuilt && own.any(|epoch| !is_known(&epoch.id)))
    }

    /// Notes the round of the seat's last move on the chain. `is_unknown` tells whether the journal lacks that move.
    pub fn note_last_move(&mut self, round: Option<u32>, is_unknown: impl FnOnce() -> bool) {
        self.is_outrun = round > *self.first_seen.get_or_insert(round) && is_unknown();
    }

    /// Takes in what other processes have noted, and notes the disputes that the journal lacks.
    pub fn exchange_notes(&mut self, journal: &Journal, seat: SeatKey) -> Result<(), JournalError> {
        self.notes = journal.notes(seat)?;
        for &epoch in self.disputed.difference(&self.notes.disputed) {
            _ = journal.note_dispute(seat, epoch);
        }
        Ok(())
    }

    /// Notes that the seat is about to dispute an epoch. A journal that fails must not keep it from that.
    pub fn note_dispute(&mut self, epoch: B256, journal: &Journal, seat: SeatKey) {
        if self.disputed.insert(epoch) {
            _ = journal.note_dispute(seat, epoch);
        }
    }

    /// Whether to wait for more rounds before showing a state. No wait takes more than half of what was `left`
    /// of an open dispute's time.
    pub fn awaits_later_rounds(&self, now: Duration, left: Option<Duration>) -> bool {
        let pause = self.pause.min(left.unwrap_or(Duration::MAX));
        self.notes.is_rebuilt && now.saturating_sub(self.shown_at) < pause
    }

    /// Notes that the Arena has been shown a state.
    pub fn note_showing(&mut self, now: Duration) {
        self.shown_at = now;
        self.pause = self.pause.saturating_mul(PAUSE_GROWTH);
    }
}
