//! How a seat takes in a channel's messages and adds its own, with the journal between the two.

use std::time::Duration;

use super::off_chain::OffChain;
use super::outcome::ChannelState;
use super::state::AnyDriver;
use crate::journal::JournalError;

/// The longest that a signature waits for the seat's move. Until the other seat has it, a dispute would
/// make that seat send its last move again.
const LONGEST_KEEPING: Duration = Duration::from_secs(20);

impl AnyDriver {
    /// Takes in the chain's, the journal's and the relays' news. Another process may be writing the
    /// journal for this seat too, and what it wrote first is what counts.
    ///
    /// If the journal cannot be read, the rest is taken in all the same.
    pub(super) fn receive(&mut self) -> Result<(), JournalError> {
        let own = self.tracker.follower.record().seat_of(self.address());
        self.watch_own_moves();
        let Some(OffChain { channel, last_row, .. }) = &mut self.off_chain else {
            self.tend_backup(false);
            return Ok(());
        };
        channel.sit(own);
        if channel.follow(&self.tracker.follower) {
            *last_row = 0;
        }
        let noted = self.succession.exchange_notes(&self.resources.journal, self.tracker.entry.key);
        self.tend_backup(false);
        let recalled = self.recall().and(noted);
        self.off_chain().channel.receive();
        if self.is_rebuilt() {
            // The rounds that have just come in make others needed.
            self.tend_backup(false);
        }
        let network = self.resources.chain.network();
        let off_chain = self.off_chain();
        off_chain.reach_added_relays(own, network);
        // A signed resignation cannot be taken back, so the seat must not play on after a restart.
        let has_resigned = off_chain.channel.transcript().is_some_and(|transcript| {
            transcript.surrenders().any(|message| Some(message.seat) == own)
        });
        self.resigning |= has_resigned;
        recalled
    }

    /// Takes in the journal's new messages.
    fn recall(&mut self) -> Result<(), JournalError> {
        let Some(off_chain) = &mut self.off_chain else { return Ok(()) };
        let OffChain { channel, last_row, needs_reload, .. } = off_chain;
        let key = self.tracker.entry.key;
        if *needs_reload || !channel.recall(self.resources.journal.messages(key, last_row)?) {
            self.reload_channel()?;
        }
        Ok(())
    }

    /// Forgets the channel's messages, and takes the journal's in their place. Those of other seats that it
    /// lacks are then taken in again. If the journal cannot be read, nothing is forgotten.
    fn reload_channel(&mut self) -> Result<(), JournalError> {
        let own = self.seat();
        let Some(off_chain) = &mut self.off_chain else { return Ok(()) };
        let OffChain { channel, last_row, needs_reload, .. } = off_chain;
        *needs_reload = true;
        *last_row = 0;
        let messages = self.resources.journal.messages(self.tracker.entry.key, last_row)?;
        *needs_reload = false;
        let unsaved = channel.unsaved();
        channel.forget();
        channel.follow(&self.tracker.follower);
        channel.recall(messages);
        channel.take_in(unsaved.into_iter().filter(|message| Some(message.seat) != own));
        Ok(())
    }

    /// The state that keeps the seat from signing or publishing anything now, if there is one.
    pub(super) fn pause(&self) -> Option<ChannelState> {
        let record = self.tracker.follower.record();
        let transcript =
            self.off_chain.as_ref().and_then(|off_chain| off_chain.channel.transcript());
        let has_stopped = transcript.is_some_and(|transcript| transcript.has_stopped);
        if record.window.is_some() || has_stopped || !self.may_sign() {
            Some(ChannelState::Dispute)
        } else if !self.is_confirmed(record.epochs.last()?.opening.block) {
            Some(ChannelState::Opening)
        } else {
            // A dispute that began unseen must leave time to answer it with what is signed now.
            self.may_be_disputed().then_some(ChannelState::Stale)
        }
    }

    /// Signs what is due, journals it and publishes it, in that order.
    pub(super) fn sign_and_publish(&mut self, seat: u8) -> Result<(), JournalError> {
        // Until the dispute closes, a rebuilt seat cannot tell which of the relays' messages it once accepted.
        if self.is_rebuilt() {
            return Ok(());
        }
        // A signature that cannot be written is taken back by replaying the epoch, so a small write goes first.
        if self.off_chain().has_failed_write {
            self.resources.journal.check_writable()?;
            self.off_chain().has_failed_write = false;
        }
        if self.pause().is_none() {
            let game = self.resources.game;
            let resigning = self.resigning;
            let now = self.now();
            self.off_chain().sign_all_due(&game, seat, resigning, now);
        }
        let unsaved = self.off_chain().channel.unsaved();
        if !unsaved.is_empty() {
            let is_resigning = self.resigning;
            let stage = self.off_chain().transcript().stage(is_resigning);
            self.waited_at(stage);
            let wait = self.off_chain().wait.as_noted();
            let kept = self.resources.journal.keep(self.tracker.entry.key, &unsaved, wait);
            self.off_chain().has_failed_write = kept.is_err();
            // A signature that is not in the journal must not reach the Arena either.
            if !matches!(kept, Ok(true)) {
                return self.reload_channel().and(kept.map(drop));
            }
        }
        self.off_chain().channel.mark_saved();
        if self.pause().is_none() && !self.keeps_signature(seat) && self.off_chain().publish(seat) {
            self.tend_backup(true);
        }
        Ok(())
    }

    /// Whether the seat has nothing to publish but a signature that can go with its move. So a turn in a
    /// game of two takes one event, which public relays are thrifty with.
    fn keeps_signature(&mut self, seat: u8) -> bool {
        let longest = LONGEST_KEEPING.min(Duration::from_secs(self.terms().patience.into()) / 4);
        let now = self.now();
        let game = self.resources.game;
        let is_resigning = self.resigning;
        let off_chain = self.off_chain();
        !is_resigning
            && !game.gathers(&off_chain.transcript().current.round)
            && off_chain.keeps_signature(seat, longest, now)
    }
}
