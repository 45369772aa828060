//! A driver that knows its game's types.

use std::any::Any;
use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};

use super::outcome::StepResult;
use super::state::AnyDriver;
use crate::error::Error;
use crate::game::{Game, Player, typed_view};

/// One seat of one match of the game `G`. All that needs no game's types is in [`AnyDriver`].
pub struct Driver<G> {
    erased: AnyDriver,
    game: PhantomData<fn() -> G>,
}

impl<G: Game> Driver<G> {
    /// Gives a driver of `G` its types back.
    pub(crate) fn new(erased: AnyDriver) -> Self {
        Self { erased, game: PhantomData }
    }

    /// The keeper of the seat's secrets, once the match has started.
    pub fn player(&self) -> Option<&G::Player> {
        self.player_of::<G>()
    }

    /// What the seat knows, once the match has started.
    pub fn view(&self) -> Option<&G::View> {
        self.player().map(Player::view)
    }

    /// Does the next thing that the seat should, and sends at most one transaction. `choose` is called if
    /// a choice is owed.
    ///
    /// An error loses nothing. It [says](crate::retry::Retryable) whether another step can do better.
    pub async fn step(
        &mut self,
        choose: impl FnOnce(&G::View) -> Option<G::Choice>,
    ) -> Result<StepResult, Error> {
        let mut choose = Some(choose);
        self.step_with(&mut |view, _| Some(Box::new(choose.take()?(typed_view::<G>(view))?))).await
    }
}

impl AnyDriver {
    /// The keeper of the seat's secrets, once the match has started, if it is a match of `G`.
    pub fn player_of<G: Game>(&self) -> Option<&G::Player> {
        self.erased_player()?.downcast_ref()
    }

    /// The game's own player, once the match has started.
    pub fn erased_player(&self) -> Option<&dyn Any> {
        Some(self.any_player()?.typed())
    }
}

impl<G> From<Driver<G>> for AnyDriver {
    fn from(driver: Driver<G>) -> Self {
        driver.erased
    }
}

impl<G> Deref for Driver<G> {
    type Target = AnyDriver;

    fn deref(&self) -> &AnyDriver {
        &self.erased
    }
}

impl<G> DerefMut for Driver<G> {
    fn deref_mut(&mut self) -> &mut AnyDriver {
        &mut self.erased
    }
}
