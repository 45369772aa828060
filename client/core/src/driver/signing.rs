//! How a seat takes in a channel's messages and adds its own, with the journal between the two.

use std::time::Duration;

use super::off_chain::OffChain;
use super::outcome::ChannelState;
use super::state::AnyDriver;
use crate::journal::JournalError;

impl AnyDriver {
    /// Takes in the chain's, the journal's and the relays' news. Another process may be writing the
    /// journal for this seat too, and what it wrote first is what counts.
    pub(super) fn receive(&mut self) -> Result<(), JournalError> {
        let Some(OffChain { channel, last_row, .. }) = &mut self.off_chain else { return Ok(()) };
        if channel.follow(&self.tracker.follower) {
            *last_row = 0;
        }
        if !channel.recall(self.resources.journal.messages(self.tracker.entry.key, last_row)?) {
            self.reload_channel()?;
        }
        let own = self.seat();
        let channel = &mut self.off_chain().channel;
        channel.receive();
        // A signed resignation cannot be taken back, so the seat must not play on after a restart.
        let has_resigned = channel.transcript().is_some_and(|transcript| {
            transcript.surrenders().any(|message| Some(message.seat) == own)
        });
        self.resigning |= has_resigned;
        Ok(())
    }

    /// Forgets the channel's messages, and takes the journal's in their place.
    fn reload_channel(&mut self) -> Result<(), JournalError> {
        let Some(OffChain { channel, last_row, .. }) = &mut self.off_chain else { return Ok(()) };
        *last_row = 0;
        channel.forget();
        channel.follow(&self.tracker.follower);
        channel.recall(self.resources.journal.messages(self.tracker.entry.key, last_row)?);
        Ok(())
    }

    /// The state that keeps the seat from signing or publishing anything now, if there is one.
    pub(super) fn pause(&self) -> Option<ChannelState> {
        let follower = &self.tracker.follower;
        let record = follower.record();
        let clock = Duration::from_secs(record.terms.clock.into());
        if record.window.is_some() {
            Some(ChannelState::Dispute)
        } else if !follower.is_confirmed(record.epochs.last()?.opening.block) {
            Some(ChannelState::Opening)
        } else {
            // A dispute that began unseen must leave time to answer it with what is signed now.
            (self.age_of_view() > clock / 3).then_some(ChannelState::Stale)
        }
    }

    /// Signs what is due, journals it and publishes it, in that order.
    pub(super) fn sign_and_publish(&mut self, seat: u8) -> Result<(), JournalError> {
        if self.pause().is_none() {
            let game = self.resources.game;
            let resigning = self.resigning;
            let now = self.now();
            self.off_chain().sign_all_due(&game, seat, resigning, now);
        }
        let unsaved = self.off_chain().channel.unsaved();
        if !unsaved.is_empty() {
            let kept = self.resources.journal.keep(self.tracker.entry.key, &unsaved);
            // A signature that is not in the journal must not reach the Arena either.
            if !matches!(kept, Ok(true)) {
                return self.reload_channel().and(kept.map(drop));
            }
        }
        self.off_chain().channel.mark_saved();
        if self.pause().is_none() {
            self.off_chain().publish(seat);
        }
        Ok(())
    }
}
