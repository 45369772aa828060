//! A game's bot, story and JSON forms, with their types erased.

use std::any::Any;

use rand_chacha::ChaCha20Rng;

use super::view::View;
use crate::game::{AnyChoice, Bot, Figure, Game, History, JsonCodec, Level, Lines, typed_view};

/// The bot of some game.
pub(super) type AnyBot = Box<dyn FnMut(&dyn Any) -> AnyChoice + Send>;

/// The [`Sequel`](crate::game::Sequel) of some game.
pub(super) type AnySequel = Box<dyn FnOnce(&dyn Any) -> Option<AnyChoice> + Send>;

/// The [`Game::check_secrets`] of some game.
pub(super) type CheckSecrets =
    fn(History<'_>, u8, &[u8], Option<&mut View>) -> anyhow::Result<String>;

/// Does what [`Game::check_secrets`] does, with the view of a snapshot.
pub(super) fn check_secrets<G: Game>(
    history: History<'_>,
    seat: u8,
    secrets: &[u8],
    view: Option<&mut View>,
) -> anyhow::Result<String> {
    G::check_secrets(history, seat, secrets, view.and_then(|view| view.typed.downcast_mut()))
}

/// What a session needs of a game, beyond what its drivers know.
#[derive(Clone, Copy)]
pub struct Presenter {
    /// How programs see the game.
    pub json: JsonCodec,
    pub(super) new_bot: fn(ChaCha20Rng, Level) -> AnyBot,
    pub(super) story: fn(&[&dyn Any], &[String]) -> Vec<String>,
    pub(super) sequel: fn(&dyn Any, &AnyChoice) -> Option<AnySequel>,

    pub(super) figures: fn(&dyn Any) -> Vec<Figure>,
    pub(super) check_secrets: CheckSecrets,
    copy_view: fn(&dyn Any) -> Box<dyn Any + Send>,
}

impl Presenter {
    /// The presenter of the game `G`, with the bot `B` and the story of `L`.
    pub fn of<G: Game, B: Bot<G> + Send + 'static, L: Lines<G>>() -> Self {
        Self {
            json: G::JSON.unwrap_or(JsonCodec::of_lines::<G, L>()),
            new_bot: |rng, level| {
                let mut bot = B::at_level(rng, level);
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

            figures: |view| G::figures(typed_view::<G>(view)),
            check_secrets: check_secrets::<G>,
            copy_view: |view| Box::new(typed_view::<G>(view).clone()),
        }
    }

    /// A copy of a player's view, for a snapshot.
    pub(super) fn view(&self, view: &dyn Any) -> View {
        View { typed: (self.copy_view)(view), to_json: self.json.view }
    }
}
