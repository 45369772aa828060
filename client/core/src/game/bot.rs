//! Playing without a person.

use rand_chacha::ChaCha20Rng;

use super::traits::Game;

/// A player without a person. It sees only its seat's view.
pub trait Bot<G: Game> {
    /// A bot whose choices depend on nothing but `rng` and the views that it is shown.
    fn new(rng: ChaCha20Rng) -> Self;

    /// A legal choice. It is asked only when the seat owes one.
    fn choose(&mut self, view: &G::View) -> G::Choice;
}
