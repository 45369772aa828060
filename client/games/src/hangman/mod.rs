//! Hangman: its player, bot, word lists and two user interfaces.

mod bot;
mod lines;
mod list;
mod moves;
mod player;
#[path = "../../../src/games/hangman/screen.rs"]
mod screen;
mod view;

use std::path::PathBuf;

use alloy::primitives::{B256, Bytes};
use anyhow::{Context, Result, ensure};
pub use bot::FrequencyBot;
use fogbound_circuits::Arkworks;
use fogbound_circuits::hangman::{Answer, Guess, Word, WordProof};
pub use list::WordList;
pub use moves::{AnswerMove, WordMove, guess_move};
pub use player::Hand;
use verifier_gen::R1cs;
use verifier_gen::evm::word;
pub use view::{Progress, View};

use crate::arena::Played;
use crate::cli::note;
use crate::game::{Circuit, Game, Playable};

/// The word proof.
pub const WORD: Circuit = Circuit {
    name: "word",
    r1cs: || R1cs::of(Arkworks(&WordProof::example())),
    verifier_code: include_str!("WordVerifier.hex"),
};

/// The answer proof.
pub const ANSWER: Circuit = Circuit {
    name: "answer",
    r1cs: || R1cs::of(Arkworks(&Answer::example())),
    verifier_code: include_str!("AnswerVerifier.hex"),
};

/// The game. A match's attachment is its [`WordList`].
pub struct Hangman;

/// What a player decides.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Choice {
    /// The word to hide.
    Set(Word),
    /// What to try next.
    Guess(Guess),
    /// To answer a guess, which leaves nothing to decide.
    Answer,
}

/// A side of the game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Role {
    /// Hides the word
    Setter,
    /// Has six lives to find it
    Guesser,
}

/// Hangman's own terms.
#[derive(Clone, Debug, clap::Args)]
#[group(id = "hangman")]
pub struct Options {
    /// Your side
    #[arg(long, default_value = "guesser", help_heading = "Terms")]
    pub role: Role,
}

/// Where the word list comes from.
#[derive(Clone, Debug, Default, clap::Args)]
pub struct Words {
    /// For hangman, a list with a word on each line. Both players need it [default: English]
    #[arg(long, value_name = "FILE", help_heading = "Terms")]
    pub words: Option<PathBuf>,
}

impl Game for Hangman {
    const NAME: &'static str = "hangman";
    const CIRCUITS: &'static [Circuit] = &[WORD, ANSWER];
    const RULES_CODE: &'static str = include_str!("HangmanRules.hex");

    type View = View;
    type Choice = Choice;
    type Player = Hand;

    /// The root alone could stand for any nonsense.
    fn check_attachment(config: &[u8], attachment: &Bytes) -> Result<()> {
        let root = word(list::root(attachment)?);
        ensure!(
            config.starts_with(&root),
            "the match uses another word list: get the host's, and pass it to --words"
        );
        Ok(())
    }
}

impl Playable for Hangman {
    const ABOUT: &'static str = "Find a hidden word, which is proved to be in the dictionary";
    /// The longest game has 21 answers, and a million covers the rest.
    const MOST_GAS: u64 = 21 * 260_000 + 1_000_000;

    type Options = Options;
    type Materials = Words;
    type Bot = FrequencyBot;
    type Lines = lines::Console;
    type Screen = screen::Gallows;

    fn attachment(materials: &Words) -> Result<Bytes> {
        let Some(path) = &materials.words else { return Ok(WordList::english().attachment()) };
        let list = WordList::read(path).with_context(|| format!("cannot use {path:?}"))?;
        note(format!("{path:?}: {}", list.report()));
        Ok(list.attachment())
    }

    fn terms(options: &Options, attachment: &Bytes) -> Result<(u8, Bytes)> {
        let root = word(list::root(attachment)?);
        Ok((2, [&root[..], &[u8::from(options.role == Role::Guesser)]].concat().into()))
    }

    fn describe(config: &[u8]) -> String {
        let role = if config.last() == Some(&0) { "sets" } else { "guesses" };
        format!("hangman in which the host {role} the word,")
    }

    fn commentary(played: &[Played], _: Option<B256>, names: &[String]) -> Result<Vec<String>> {
        let mut progress = Progress::default();
        played.iter().try_for_each(|round| progress.observe(round))?;
        Ok(lines::story(&progress, names))
    }
}
