//! One seat's moves. The kit's `Drawer` keeps its only secret, and makes those of the draws.

use anyhow::Result;
use fogbound::arena::{Played, Round};
use fogbound::game::{Drawer, Move, Player, Seat, Tools};

use crate::Liars;
use crate::circuit::{COUNT, Count, DICE};
use crate::view::{Bid, View};

/// The game's [`Player`].
pub struct LiarsPlayer {
    drawer: Drawer,
    view: View,
}

impl Player<Liars> for LiarsPlayer {
    fn new(seat: Seat) -> Result<Self> {
        Ok(Self { drawer: Drawer::new(seat.number), view: View::new(seat.seats.into()) })
    }

    fn has_secret(&self, round: &Round) -> bool {
        self.drawer.has_secret(round)
    }

    fn observe(&mut self, played: &Played, secret: Option<&[u8]>) -> Result<()> {
        if let Some(roll) = self.drawer.observe(played, secret)? {
            let held = self.view.held[usize::from(self.drawer.seat())].into();
            self.view.dice = DICE.faces(&roll).iter().take(held).map(|face| face + 1).collect();
            self.view.dice.sort();
        }
        self.view.observe(played)
    }

    fn view(&self) -> &View {
        &self.view
    }

    fn forced_choice(&self) -> Option<Option<Bid>> {
        (!self.view.is_bidding).then_some(None)
    }

    fn make_move(&self, round: &Round, bid: Option<Bid>, tools: &mut Tools<'_>) -> Result<Move> {
        if let Some(made) = self.drawer.make_move(round, tools)? {
            return Ok(made);
        }
        let data = if let (false, Some((_, face))) = (self.view.is_bidding, self.view.bid) {
            let count = Count { roll: self.drawer.roll()?, held: self.view.dice.len(), face };
            let proof = tools.prove(&COUNT, &fogbound_circuits::witness(&count)?)?;
            [&[self.view.own(face)], proof.as_flattened()].concat()
        } else {
            vec![bid.map_or(0, |(count, face)| 6 * (count - 1) + face)]
        };
        Ok(Move { data: data.into(), secret: Vec::new() })
    }
}
