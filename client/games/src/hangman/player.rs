//! One seat's secret, and the statements that it proves with it.
//!
//! The journal keeps, for a setter's first move, the word's code (16 bytes) and the salt (32).

use alloy::primitives::Bytes;
use anyhow::{Context, Result, ensure};
use ark_ff::{PrimeField, UniformRand};
use fogbound_circuits::hangman::{Answer, Secret, TAG_BITS, Word, WordProof};
use fogbound_circuits::{Fr, witness};
use fogbound_core::arena::{Played, Round};
use fogbound_core::game::{Circuit, Game, JsonCodec, Move, Place, Player, Seat, Tools};
use verifier_gen::evm;

use super::game::{ANSWER, Hangman, Legs, OneLeg, OtherWordList, WORD, first_setter};
use super::list;
use super::moves::{AnswerMove, WordMove, guess_move};
use super::progress::Progress;
use super::view::{Choice, View};

impl Game for Hangman {
    const NAME: &'static str = "hangman";
    const CIRCUITS: &'static [Circuit] = &[WORD, ANSWER];
    const RULES_CODE: &'static str = include_str!("HangmanRules.hex");
    const SECRET_BYTES: usize = 48;
    const JSON: Option<JsonCodec> = Some(JsonCodec::of::<Self>());

    type View = View;
    type Choice = Choice;
    type Player = HangmanPlayer;

    /// Checks the word list against the root in the terms, which alone could stand for any nonsense.
    fn check_attachment(config: &[u8], attachment: &Bytes) -> Result<()> {
        let root = evm::word(list::root(attachment)?);
        ensure!(config.starts_with(&root), OtherWordList);
        Ok(())
    }

    fn check_fairness(config: &[u8]) -> Result<()> {
        ensure!(Legs::of(config) == Legs::Two, OneLeg);
        Ok(())
    }
}

/// Hangman's [`Player`].
pub struct HangmanPlayer {
    seat: Seat,
    view: View,
    secret: Option<Secret>,
}

impl HangmanPlayer {
    /// Where this seat's move in `round` belongs.
    pub fn place(&self, round: &Round) -> Place {
        self.seat.place(round)
    }

    /// Makes the statement that answers the waiting guess.
    pub fn answer(&self, round: &Round) -> Result<Answer> {
        let leg = &self.view.progress.leg;
        let (secret, guess) = self.secret.zip(leg.pending).context("no guess awaits an answer")?;
        let mut after = leg.clone();
        after.answers.push((guess, secret.word.answer(guess)));
        Ok(Answer { tag: self.place(round).tag(TAG_BITS), secret, guess, is_last: after.is_over() })
    }

    fn word_move(&self, round: &Round, word: Word, tools: &mut Tools<'_>) -> Result<Move> {
        let opening =
            self.view.dictionary.opening(word).context("the word is not in the dictionary")?;
        let salt = Fr::rand(tools.rng);
        let statement = WordProof { challenge: self.place(round).digest(&[]), salt, opening };
        let proof = tools.prove(&WORD, &witness(&statement)?)?;
        let commitment = Secret { word, salt }.commitment();
        let data = WordMove { proof, commitment, length: word.length() as u8 }.encode();
        Ok(Move { data, secret: [&word.code().to_be_bytes()[..], &evm::word(salt)].concat() })
    }

    fn answer_move(&self, round: &Round, tools: &mut Tools<'_>) -> Result<Move> {
        let answer = self.answer(round)?;
        let proof = tools.prove(&ANSWER, &witness(&answer)?)?;
        let word = answer.secret.word;
        let shown = if answer.is_last { word.code() } else { 0 };
        let data = AnswerMove { proof, positions: word.answer(answer.guess), shown }.encode();
        Ok(Move { data, secret: Vec::new() })
    }
}

impl Player<Hangman> for HangmanPlayer {
    fn new(seat: Seat) -> Result<Self> {
        let is_setter = first_setter(&seat.config) == seat.number;
        let progress = Progress::new(Legs::of(&seat.config));
        let dictionary = list::dictionary(&seat.attachment)?;
        Ok(Self { view: View { is_setter, word: None, progress, dictionary }, seat, secret: None })
    }

    fn has_secret(&self, _: &Round) -> bool {
        self.view.progress.leg.set.is_none()
    }

    fn observe(&mut self, played: &Played, secret: Option<&[u8]>) -> Result<()> {
        if let Some((code, salt)) = secret.and_then(<[u8]>::split_first_chunk) {
            let word = Word::from_code(u128::from_be_bytes(*code))
                .context("the journaled word is damaged")?;
            self.secret = Some(Secret { word, salt: Fr::from_be_bytes_mod_order(salt) });
            self.view.word = Some(word);
        }
        let leg = self.view.progress.number();
        self.view.progress.observe(played)?;
        if self.view.progress.number() != leg {
            self.view.is_setter = !self.view.is_setter;
            self.view.word = None;
            self.secret = None;
        }
        Ok(())
    }

    fn view(&self) -> &View {
        &self.view
    }

    fn forced_choice(&self) -> Option<Choice> {
        self.secret.map(|_| Choice::Answer)
    }

    fn make_move(&self, round: &Round, choice: Choice, tools: &mut Tools<'_>) -> Result<Move> {
        match self.view.allow(choice)? {
            Choice::Set(word) => self.word_move(round, word, tools),
            Choice::Guess(guess) => Ok(Move { data: guess_move(guess.code()), secret: Vec::new() }),
            Choice::Answer => self.answer_move(round, tools),
        }
    }
}
