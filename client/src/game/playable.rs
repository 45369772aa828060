//! What the command needs of a game, beyond what a driver does.

use alloy::primitives::{B256, Bytes};
use anyhow::Result;
use fogbound_core::arena::Played;
use fogbound_core::game::{Bot, Game, Lines};
use fogbound_core::session::Presenter;

use super::screen::Screen;

/// A game that can be listed in the `fog` command.
pub trait Playable: Game {
    /// One line about it.
    const ABOUT: &'static str;
    /// The most gas that one seat can need, from its deposit to its payout, on the usual terms.
    const MOST_GAS: u64;
    /// Whether the demo shows every seat's position side by side, in place of each move's cost.
    const SIDE_BY_SIDE: bool = false;

    /// The flags for the terms that only this game has.
    type Options: clap::Args;
    /// The flags that say where the attachment comes from. A guest passes them too.
    type Materials: clap::Args;
    /// Chooses without a person.
    type Bot: Bot<Self> + Send;
    /// Plays in lines of text.
    type Lines: Lines<Self>;
    /// Plays on the full screen. [`LineScreen`](super::LineScreen) makes one of any [`Lines`].
    type Screen: Screen<Self>;

    /// The attachment that these flags name. [`Game::check_attachment`] says what that is.
    fn attachment(_materials: &Self::Materials) -> Result<Bytes> {
        Ok(Bytes::new())
    }

    /// Changes the game's flags for `fog host`, as where a match for stakes has other defaults.
    fn flags_for_stakes(command: clap::Command) -> clap::Command {
        command
    }

    /// Adds flags that only `fog play` has.
    fn flags_for_practice(command: clap::Command) -> clap::Command {
        command
    }

    /// The challenge that the flags of `fog play` ask for, if they ask for one.
    fn challenge(_flags: &clap::ArgMatches) -> Result<Option<Challenge<Self>>> {
        Ok(None)
    }

    /// The number of seats, and the config for the Rules contract.
    fn terms(options: &Self::Options, attachment: &Bytes) -> Result<(u8, Bytes)>;

    /// The game and its own terms in a few words, for a config that its Rules accept.
    fn describe(_config: &[u8]) -> String {
        Self::NAME.into()
    }

    /// The most gas that one seat can need on these terms, which its Rules accept.
    fn most_gas(_seats: u8, _config: &[u8]) -> u64 {
        Self::MOST_GAS
    }

    /// The most rounds in which one seat can owe a move on these terms. From it follows how long a match
    /// can last.
    fn most_turns(_seats: u8, _config: &[u8]) -> Option<u32> {
        None
    }

    /// The key that lets a spectator follow the player's match, once there is one.
    fn match_key(_player: &Self::Player) -> Option<B256> {
        None
    }

    /// What these rounds show to somebody without a seat, who may have the match key. As play goes
    /// on, lines are only added. `names` has a name for each seat.
    fn commentary(played: &[Played], key: Option<B256>, names: &[String]) -> Result<Vec<String>>;

    /// The game's bot, story and JSON forms, as a session takes them.
    fn presenter() -> Presenter {
        Presenter::of::<Self, Self::Bot, Self::Lines>()
    }
}

/// A practice match that is the same for everybody, as the daily word is.
pub struct Challenge<G: Game> {
    /// What it is called, such as "Daily word 2027-01-04".
    pub title: String,
    /// The first choice of the bot in seat 1.
    pub opening: G::Choice,
    /// Makes the text with which a player shares a result, from the title and the last view.
    pub result: fn(&str, &G::View) -> String,
}

/// A game in which a player can show a friend chosen parts of what they know, as the hidden world's rooms.
/// `fog share --room` makes such an excerpt, and `fog watch --rooms` checks it.
pub trait Excerpts: Game {
    /// A text that shows the parts which the player has named, and nothing else.
    fn show(player: &Self::Player, parts: &[String]) -> Result<String>;

    /// What a text from [`Self::show`] shows. It fails unless these rounds bear that out.
    fn check(played: &[Played], text: &str) -> Result<String>;
}

/// The [`Playable::Materials`] of a game whose terms all fit on the chain, or the
/// [`Playable::Options`] of one that has no terms of its own.
#[derive(Clone, Copy, Debug, clap::Args)]
#[group(skip)]
pub struct NoMaterials {}
