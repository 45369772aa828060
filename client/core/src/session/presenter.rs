//! A game's bot, story and JSON forms, with their types erased.

use std::any::Any;

use rand_chacha::ChaCha20Rng;

use super::view::View;
use crate::game::{AnyChoice, Bot, Game, JsonCodec, Lines, typed_view};

/// The bot of some game.
pub(super) type AnyBot = Box<dyn FnMut(&dyn Any) -> AnyChoice + Send>;

/// The [`Sequel`](crate::game::Sequel) of some game.
pub(super) type AnySequel = Box<dyn FnOnce(&dyn Any) -> Option<AnyChoice> + Send>;

/// What a session needs of a game, beyond what its drivers know.
#[derive(Clone, Copy)]
pub struct Presenter {
    /// How programs see the game.
    pub json: JsonCodec,
    pub(super) new_bot: fn(ChaCha20Rng) -> AnyBot,
    pub(super) story: fn(&[&dyn Any], &[String]) -> Vec<String>,
    pub(super) sequel: fn(&dyn Any, &AnyChoice) -> Option<AnySequel>,
    copy_view: fn(&dyn Any) -> Box<dyn Any + Send>,
}

impl Presenter {
    /// The presenter of the game `G`, with the bot `B` and the story of `L`.
    pub fn of<G: Game, B: Bot<G> + Send + 'static, L: Lines<G>>() -> Self {
        Self {
            json: G::JSON.unwrap_or(JsonCodec::of_lines::<G, L>()),
            new_bot: |rng| {
                let mut bot = B::new(rng);
                Box::new(move |view| Box::new(bot.choose(typed_view::<G>(view))))
            },
            story: |views, names| {
                let views: Vec<&G::View> =
                    views.iter().map(|&view| typed_view::<G>(view)).collect();
                L::story(&views, names)
            },
            sequel: |view, choice| {
                let sequel = G::sequel(typed_view::<G>(view), choice.downcast_ref()?)?;
                Some(Box::new(|view| Some(Box::new(sequel(typed_view::<G>(view))?))))
            },
            copy_view: |view| Box::new(typed_view::<G>(view).clone()),
        }
    }

    /// A copy of a player's view, for a snapshot.
    pub(super) fn view(&self, view: &dyn Any) -> View {
        View { typed: (self.copy_view)(view), to_json: self.json.view }
    }
}
