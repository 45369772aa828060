//! Playing without a person.

use fogbound::game::Bot;
use rand::seq::IteratorRandom;
use rand_chacha::ChaCha20Rng;

use crate::Liars;
use crate::view::{Bid, View};

/// A bot that makes any bid that it expects to hold, and calls when there is none.
pub struct LiarsBot(ChaCha20Rng);

impl Bot<Liars> for LiarsBot {
    fn new(rng: ChaCha20Rng) -> Self {
        Self(rng)
    }

    fn choose(&mut self, view: &View) -> Option<Bid> {
        let unseen = view.held.iter().sum::<u8>() - view.dice.len() as u8;
        let is_likely = |&(count, face): &Bid| count <= view.own(face) + (unseen + 2) / 6;
        view.raises().filter(is_likely).choose(&mut self.0)
    }
}
