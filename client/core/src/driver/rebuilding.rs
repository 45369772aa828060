//! How a seat provides for being rebuilt, and what it may do once it has been.

use super::margins::Margins;
use super::off_chain::OffChain;
use super::state::{AnyDriver, position};
use crate::arena::Round;
use crate::backup::{Belongings, Keeper};
use crate::game::Move;
use crate::seal;

impl AnyDriver {
    /// Whether the journal lacks the seat's past, so that the seat plays on the chain alone.
    pub fn is_rebuilt(&self) -> bool {
        self.succession.notes.is_rebuilt
    }

    /// Whether another copy of the seat has taken over. This one then only keeps the stake from being lost.
    pub(super) fn is_displaced(&self) -> bool {
        let epochs = &self.tracker.follower.record().epochs;
        self.seat().is_some_and(|seat| self.succession.is_displaced(seat, epochs))
    }

    /// Whether the journal holds all that the seat has signed, so that it can sign more.
    pub(super) fn may_sign(&self) -> bool {
        !self.is_rebuilt() && !self.is_displaced()
    }

    /// The move that the seat has made for this round in the channel. The others may have seen it, so a
    /// different one would tell them more.
    pub(super) fn move_in_transcript(&self, seat: u8, round: &Round) -> Option<Move> {
        let played = &self.off_chain.as_ref()?.channel.transcript()?.current;
        (played.round.number == round.number && played.round.state == round.state).then_some(())?;
        let data = played.moves.iter().find(|made| made.seat == seat)?.data.clone();
        let sealed = played.seals.get(&seat)?;
        let secret = seal::open(&self.resources.wallet, self.place(round, seat), &data, sealed)?;
        Some(Move { data, secret })
    }

    /// Connects the seat to the relays that keep its backup, if it has any.
    pub(crate) fn open_backup(&mut self) {
        let resources = &self.resources;
        let relays = self.succession.notes.backup_relays.clone();
        let Some(connect) = resources.connect.clone().filter(|_| !relays.is_empty()) else {
            return;
        };
        let mut keeper = Keeper::new(&resources.wallet, relays, connect, resources.clock.clone());
        let place = resources.journal.seat(&self.tracker.entry, 0).ok();
        if let Some(place) = place.filter(|_| !self.is_rebuilt() && !self.tracker.entry.closed) {
            keeper.send_belongings(
                &Belongings::new(&resources.keys, place.attachment),
                place.context,
            );
        }
        self.keeper = Some(keeper);
    }

    /// Brings the backup up to date, or reads it back if the seat is rebuilt.
    ///
    /// What comes back goes into the journal, whose messages count before any others. So a rival message that
    /// the opponent has planted on the match's relays cannot take the place of the true one.
    pub(super) fn tend_backup(&mut self, has_signed: bool) {
        let is_rebuilt = self.is_rebuilt();
        let (journal, key) = (&self.resources.journal, self.tracker.entry.key);
        self.keeper.iter_mut().for_each(Keeper::tend_belongings);
        let Some(OffChain { channel, restored, .. }) = &mut self.off_chain else { return };
        match &mut self.keeper {
            Some(keeper) if is_rebuilt => {
                restored.extend(keeper.read_back(&channel.wanted_topics()))
            }
            Some(keeper) => {
                keeper.tend_messages(journal, key, has_signed, &channel.relays.complaints())
            }
            None => {}
        }
        // Rounds that lead to the state on the chain are true, wherever they came from.
        if is_rebuilt && !channel.record().is_in_channel() && channel.record().is_whole() {
            restored.extend(channel.unsaved());
            channel.mark_saved();
        }
        if !restored.is_empty() && journal.restore(key, restored).is_ok() {
            restored.clear();
        }
    }

    /// Notes whether the seat's last move on the chain is one that another copy has made while this one ran.
    pub(super) fn watch_own_moves(&mut self) {
        let record = self.tracker.follower.record();
        let seat = record.seat_of(self.address());
        let last = record.played.iter().chain(&record.current).rev().find_map(|played| {
            Some((&played.round, played.moves.iter().find(|made| Some(made.seat) == seat)?))
        });
        let (journal, key) = (&self.resources.journal, self.tracker.entry.key);
        self.succession.note_last_move(last.map(|(round, _)| round.number), || {
            last.is_some_and(|(round, made)| {
                matches!(journal.secret(key, position(round), &made.data), Ok(None))
            })
        });
    }

    /// Whether the seat leaves the move to another copy. That may be gone too, so this one steps in at last,
    /// well after the other's bot would have.
    pub(super) fn leaves_move(&self) -> bool {
        let Margins { due, hopeless, .. } = self.margins();
        self.is_displaced() && self.time_left().is_none_or(|left| left > (due + hopeless) / 2)
    }
}
