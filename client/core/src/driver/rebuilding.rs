//! How a seat provides for being rebuilt, and what it may do once it has been.

use super::state::AnyDriver;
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
    pub(super) fn tend_backup(&mut self) {
        let is_rebuilt = self.is_rebuilt();
        match (&mut self.keeper, &mut self.off_chain) {
            (Some(keeper), Some(off_chain)) if is_rebuilt => {
                keeper.read_back(&mut off_chain.channel)
            }
            (Some(keeper), _) => keeper.tend(&self.resources.journal, self.tracker.entry.key),
            (None, _) => {}
        }
    }
}
