//! What all seats have said, as one listener has heard it.

use std::time::Duration;

use alloy::primitives::{Address, B256, Bytes};

use super::card::{Card, card_topic, secrets_topic};
use super::neighbour::{AWAY_AFTER, Neighbour, Presence, Remark, RemarkKind};
use crate::clock::Clock;
use crate::meeting::Signed;

/// The most remarks of one seat that are kept. That is far more than an honest client sends.
const MOST_REMARKS: usize = 200;

/// The seats of one match, and what has happened at their table.
pub(super) struct Listener {
    context: B256,
    signers: Vec<Address>,
    /// The listener's own seat. A spectator has none.
    own: Option<u8>,
    pub seats: Vec<Neighbour>,
    pub remarks: Vec<Remark>,
}

impl Listener {
    pub fn new(context: B256, signers: Vec<Address>, own: Option<u8>) -> Self {
        let seats = signers.iter().map(|_| Neighbour::default()).collect();
        Self { context, signers, own, seats, remarks: Vec::new() }
    }

    /// The topics of the cards, and of the secrets that have yet to come.
    pub fn topics(&self) -> Vec<B256> {
        let lacking = self.others().filter(|(_, seat)| seat.lacks_pieces());
        let secrets = lacking.map(|(_, seat)| secrets_topic(seat.shown_pieces()));
        [card_topic(self.context)].into_iter().chain(secrets).collect()
    }

    /// Every seat but the listener's own, with its number.
    pub fn others(&self) -> impl Iterator<Item = (u8, &Neighbour)> {
        (0..=u8::MAX).zip(&self.seats).filter(|(seat, _)| Some(*seat) != self.own)
    }

    /// Takes in packets that anybody may have made.
    pub fn receive(&mut self, packets: &[Bytes], clock: &dyn Clock) {
        let mut cards = Vec::new();
        for packet in packets {
            self.seats.iter_mut().for_each(|seat| seat.offer_piece(packet));
            let card = Signed::open_if(packet, |card: &Card| self.seat_for(card).is_some());
            cards.extend(card.map(|card| Card::clone(&card)));
        }
        // What a relay has stored comes in any order, and only a seat's latest card counts.
        cards.sort_by_key(|card| std::cmp::Reverse(card.time));
        for card in cards {
            if let Some(seat) = self.seat_for(&card) {
                self.take_card(seat, card, clock);
            }
        }
        self.announce(clock.uptime());
    }

    /// The seat that a card claims to be from, if the card is newer than that seat's last.
    fn seat_for(&self, card: &Card) -> Option<u8> {
        let seat = self.signers.iter().position(|&signer| signer == card.signer)?;
        let is_newer = self.seats[seat].card.as_ref().is_none_or(|known| known.time < card.time);
        (card.context == self.context && is_newer).then_some(seat as u8)
    }

    fn take_card(&mut self, seat: u8, card: Card, clock: &dyn Clock) {
        let neighbour = &mut self.seats[usize::from(seat)];
        // A first card may have lain on a relay for long. Later ones count even if the two clocks differ.
        let age = clock.now().saturating_sub(Duration::from_millis(card.time));
        let is_fresh = neighbour.card.is_some() || age < AWAY_AFTER;
        if is_fresh {
            neighbour.heard_at = card.is_here.then(|| clock.uptime());
        }
        let news = neighbour.replace_card(card);
        if is_fresh && Some(seat) != self.own {
            self.announce(clock.uptime());
            news.into_iter().for_each(|kind| self.remark(seat, kind));
        }
    }

    /// Notes that a seat has moved. One that has said goodbye stays away, since its guard may have moved.
    pub fn note_move(&mut self, seat: u8, uptime: Duration) {
        let neighbour = &mut self.seats[usize::from(seat)];
        if neighbour.card.as_ref().is_some_and(|card| card.is_here) {
            neighbour.heard_at = Some(uptime);
        }
    }

    /// Notes who has come or gone.
    fn announce(&mut self, uptime: Duration) {
        for seat in self.others().map(|(seat, _)| seat).collect::<Vec<_>>() {
            let neighbour = &mut self.seats[usize::from(seat)];
            let is_here = neighbour.presence(uptime) == Some(Presence::Here);
            if std::mem::replace(&mut neighbour.is_announced, is_here) != is_here {
                self.remark(seat, if is_here { RemarkKind::Joined } else { RemarkKind::Left });
            }
        }
    }

    /// Adds a remark, unless its seat has had its share.
    pub fn remark(&mut self, seat: u8, kind: RemarkKind) {
        if self.remarks.iter().filter(|remark| remark.seat == seat).count() < MOST_REMARKS {
            self.remarks.push(Remark { seat, kind });
        }
    }
}
