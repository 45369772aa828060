//! What one seat has seen. It follows the Rules, round by round.

use anyhow::{Context, Result};
use fogbound::arena::Played;
use fogbound::game::drawn_in;

/// The claim that at least `.0` of all the dice show the face `.1`. A higher bid compares as greater.
pub type Bid = (u8, u8);

/// All that one seat knows.
#[derive(Clone, Default)]
pub struct View {
    /// Whether bids are being made, so that a move needs a decision.
    pub is_bidding: bool,
    /// The seat's own dice in this hand, from 1 to 6.
    pub dice: Vec<u8>,
    /// How many dice each seat holds.
    pub held: Vec<u8>,
    /// The last bid of this hand.
    pub bid: Option<Bid>,
    /// What has happened. Each sentence lacks its subject, which is the seat beside it.
    pub events: Vec<(u8, String)>,
    /// Who made the last bid.
    bidder: u8,
    /// Who has called it, until the counts are in.
    caller: Option<u8>,
}

impl View {
    /// The view before the first round.
    pub fn new(seats: usize) -> Self {
        Self { held: vec![5; seats], ..Self::default() }
    }

    /// How many of the seat's own dice show `face`.
    pub fn own(&self, face: u8) -> u8 {
        self.dice.iter().filter(|&&die| die == face).count() as u8
    }

    /// The bids that beat the last one, and that the dice in play could meet.
    pub fn raises(&self) -> impl Iterator<Item = Bid> {
        let bids = (1..=self.held.iter().sum()).flat_map(|count| [count; 6].into_iter().zip(1..));
        bids.filter(|&bid| Some(bid) > self.bid)
    }

    /// Takes in the public part of a round.
    pub fn observe(&mut self, played: &Played) -> Result<()> {
        if !played.dropped.is_empty() {
            played.dropped.iter().for_each(|seat| self.held[usize::from(seat)] = 0);
            (self.is_bidding, self.caller) = (false, None);
        } else if let Some(seed) = drawn_in(played)? {
            self.events.push((seed.public_seat(0), "drew the first bid of a new hand".into()));
            (self.is_bidding, self.bid) = (true, None);
        } else if let (true, [made]) = (self.is_bidding, &played.moves[..]) {
            if let Some(rank) = made.data.first().context("a bid is empty")?.checked_sub(1) {
                let (count, face) = (rank / 6 + 1, rank % 6 + 1);
                self.events.push((made.seat, format!("bid {count} × {face}")));
                (self.bidder, self.bid) = (made.seat, Some((count, face)));
            } else {
                self.events.push((made.seat, "called that a lie".into()));
                (self.is_bidding, self.caller) = (false, Some(made.seat));
            }
        } else if let (Some(caller), Some((count, face))) = (self.caller.take(), self.bid) {
            let counts = played.moves.iter().filter_map(|made| made.data.first());
            let found = counts.copied().fold(0, u8::saturating_add);
            let loser = if found >= count { caller } else { self.bidder };
            self.events.push((loser, format!("lost a die: the table had {found} × {face}")));
            self.held[usize::from(loser)] = self.held[usize::from(loser)].saturating_sub(1);
        }
        Ok(())
    }
}
