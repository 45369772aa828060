//! What hangman shows besides a seat's view: a player's figures, and a word that no answer showed.
//!
//! A setter's secret is the word's code (16 bytes) and the salt (32), in the journal and when it is shown.

use anyhow::{Context, Result, ensure};
use ark_ff::PrimeField;
use fogbound_circuits::Fr;
use fogbound_circuits::hangman::{Secret, Word};
use fogbound_core::game::{Figure, History, ShownSecrets};
use verifier_gen::evm;

use super::game::Legs;
use super::progress::{Leg, Progress};
use super::view::View;

/// Writes a setter's secret.
pub fn encode_secret(secret: Secret) -> Vec<u8> {
    [&secret.word.code().to_be_bytes()[..], &evm::word(secret.salt)].concat()
}

/// Reads what [`encode_secret`] wrote, and nothing else.
pub fn decode_secret(bytes: &[u8]) -> Option<Secret> {
    let (code, salt) = bytes.split_first_chunk()?;
    let word = Word::from_code(u128::from_be_bytes(*code))?;
    let secret = Secret { word, salt: Fr::from_be_bytes_mod_order(salt.get(..32)?) };
    (encode_secret(secret) == bytes).then_some(secret)
}

/// All that is public about a match, with any word that its setter has shown since the end.
pub fn public_progress(history: History<'_>, shown: &ShownSecrets) -> Result<Progress> {
    let mut progress = Progress::after(Legs::of(history.config), history.played)?;
    let secret = progress.leg.set.and_then(|(setter, _)| shown.get(&setter));
    progress.leg.revealed = secret.and_then(|secret| decode_secret(secret)).map(|it| it.word);
    Ok(progress)
}

/// Gives the word that `seat` shows, if it is the one to which that seat committed in the last leg.
pub fn check_word(history: History<'_>, seat: u8, secret: &[u8]) -> Result<Word> {
    let leg = Progress::after(Legs::of(history.config), history.played)?.leg;
    ensure!(leg.set.is_some_and(|(setter, _)| setter == seat), "that seat has no hidden word");
    let secret = decode_secret(secret).context("that is not a word with its salt")?;
    ensure!(leg.commitment == Some(secret.commitment()), "that is not the word that was hidden");
    Ok(secret.word)
}

/// How a seat fared as the guesser, and how its own word did.
pub fn figures(view: &View) -> Vec<Figure> {
    let Progress { leg, first, .. } = &view.progress;
    let (guessed, set) =
        if view.is_setter { (first.as_ref(), Some(leg)) } else { (Some(leg), first.as_ref()) };
    let was_played = |leg: &&Leg| !leg.answers.is_empty();
    let mut figures = Vec::new();
    if let Some(leg) = guessed.filter(was_played) {
        let all = leg.answers.len();
        let wrong = leg.misses().count();
        figures.push(Figure::new("Guesses", all));
        figures.push(Figure::new("Wrong", wrong));
        figures.extend(Figure::accuracy(all - wrong, all));
    }
    if let Some(leg) = set.filter(was_played) {
        if figures.is_empty() {
            figures.push(Figure::new("Guesses at your word", leg.answers.len()));
        }
        figures.push(Figure::new("Lives that your word took", leg.misses().count()));
    }
    figures
}
