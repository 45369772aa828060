//! A game and its player with their types erased, so that the driver is compiled only once.

use std::any::Any;

use alloy::primitives::Bytes;
use anyhow::Result;

use super::json::AnyChoice;
use super::moves::{Illegal, Move};
use super::place::Seat;
use super::tools::{SecretRng, Tools};
use super::traits::{Game, Player};
use crate::arena::{Played, Round};
use crate::relay::Credential;

/// What the driver needs of a [`Game`].
#[derive(Clone, Copy)]
pub(crate) struct AnyGame {
    pub new_player: fn(Seat) -> Result<Box<dyn AnyPlayer>>,
    pub secret_bytes: usize,
    gathers: Option<fn(&Round) -> bool>,
}

impl AnyGame {
    pub fn of<G: Game>() -> Self {
        Self {
            new_player: |seat| Ok(Box::new(Typed::<G>(G::Player::new(seat)?))),
            secret_bytes: G::SECRET_BYTES,
            gathers: G::GATHERS,
        }
    }

    /// Whether the mover of `round` gathers side messages.
    pub fn gathers(&self, round: &Round) -> bool {
        self.gathers.is_some_and(|gathers| gathers(round))
    }
}

/// The [`Player`] of some game.
pub(crate) trait AnyPlayer: Send {
    /// The game's own player.
    fn typed(&self) -> &dyn Any;
    fn has_secret(&self, round: &Round) -> bool;
    fn observe(&mut self, played: &Played, secret: Option<&[u8]>) -> Result<()>;
    fn view(&self) -> &dyn Any;
    fn forced_choice(&self) -> Option<AnyChoice>;
    fn make_move(&self, round: &Round, choice: AnyChoice, tools: &mut Tools<'_>) -> Result<Move>;
    fn side_message(&self, round: &Round, tools: &mut Tools<'_>) -> Result<(Bytes, Credential)>;
    fn reveal(&self, rng: &mut dyn SecretRng) -> Result<Vec<u8>>;
}

struct Typed<G: Game>(G::Player);

impl<G: Game> AnyPlayer for Typed<G> {
    fn typed(&self) -> &dyn Any {
        &self.0
    }

    fn has_secret(&self, round: &Round) -> bool {
        self.0.has_secret(round)
    }

    fn observe(&mut self, played: &Played, secret: Option<&[u8]>) -> Result<()> {
        self.0.observe(played, secret)
    }

    fn view(&self) -> &dyn Any {
        self.0.view()
    }

    fn forced_choice(&self) -> Option<AnyChoice> {
        Some(Box::new(self.0.forced_choice()?))
    }

    fn make_move(&self, round: &Round, choice: AnyChoice, tools: &mut Tools<'_>) -> Result<Move> {
        let choice =
            choice.downcast().map_err(|_| Illegal("that is a choice of another game".into()))?;
        self.0.make_move(round, *choice, tools)
    }

    fn side_message(&self, round: &Round, tools: &mut Tools<'_>) -> Result<(Bytes, Credential)> {
        self.0.side_message(round, tools)
    }

    fn reveal(&self, rng: &mut dyn SecretRng) -> Result<Vec<u8>> {
        self.0.reveal(rng)
    }
}

/// Gives a view of the game `G` its type back.
pub(crate) fn typed_view<G: Game>(view: &dyn Any) -> &G::View {
    view.downcast_ref().expect("a game is shown only its own views")
}
