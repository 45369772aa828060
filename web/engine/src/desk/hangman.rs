//! What the page asks about hangman. The word list is the English one, as in every match of the page.

use std::sync::{Arc, LazyLock};

use anyhow::Result;
use fogbound_circuits::hangman::{Dictionary, Guess};
use fogbound_core::game::{Game, Programmable};
use fogbound_games::hangman::json::HangmanPosition;
use fogbound_games::hangman::{Hangman, Legs, Progress, View, WordList, everyday_word, fold};
use rand::rngs::OsRng;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::question::Desk;

static ENGLISH: LazyLock<Arc<Dictionary>> =
    LazyLock::new(|| Arc::new(WordList::english().into_dictionary()));

/// What a player has typed.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct TypedWord {
    text: String,
    /// The hidden word's length, if the text is a guess. Otherwise it is a word to hide.
    length: Option<usize>,
    /// The guesses that have been made.
    tried: Vec<String>,
}

/// Whether some text can be played.
#[derive(Serialize, JsonSchema)]
struct WordVerdict {
    /// The text as it would be played: in lower case, without accents and without spaces around it.
    letters: String,
    /// Why it cannot be played. It is null if it can.
    problem: Option<String>,
}

pub fn add_to(desk: &mut Desk) {
    desk.add_type::<<Hangman as Programmable>::JsonView>();
    desk.add_type::<<Hangman as Programmable>::JsonChoice>();
    desk.add_type::<HangmanPosition>();
    desk.add("hangman_rules", |()| Ok(Hangman::HOW_TO_PLAY));
    desk.add("check_word", check_word);
    desk.add("suggest_word", |()| Ok(everyday_word(&mut OsRng).to_string().to_ascii_lowercase()));
}

/// Puts the text before a view that knows just what the question tells.
fn check_word(typed: TypedWord) -> Result<WordVerdict> {
    let mut progress = Progress::new(Legs::One);
    progress.leg.set = typed.length.map(|length| (0, length));
    for guess in &typed.tried {
        progress.leg.answers.push((guess.parse::<Guess>()?, 0));
    }
    let is_setter = typed.length.is_none();
    let view = View { is_setter, word: None, progress, dictionary: ENGLISH.clone() };
    let letters = fold(typed.text.trim()).to_ascii_lowercase();
    let problem = view.read(&letters).err().map(|illegal| illegal.to_string());
    Ok(WordVerdict { letters, problem })
}
