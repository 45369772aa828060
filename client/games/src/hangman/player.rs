//! One seat's secret, and the statements that it proves with it.
//!
//! The journal keeps, for the setter's first move, the word's code (16 bytes) and the salt (32).

use anyhow::{Context, Result};
use ark_ff::{PrimeField, UniformRand};
use fogbound_circuits::hangman::{Answer, Secret, TAG_BITS, Word, WordProof};
use fogbound_circuits::{Fr, witness};
use verifier_gen::evm;

use super::{
    ANSWER, AnswerMove, Choice, Hangman, Progress, View, WORD, WordMove, guess_move, list,
};
use crate::arena::{Played, Round};
use crate::game::{Move, Place, Player, Seat, Tools};

/// Hangman's [`Player`].
pub struct Hand {
    seat: Seat,
    view: View,
    secret: Option<Secret>,
}

impl Hand {
    /// Where this seat's move in `round` belongs.
    pub fn place(&self, round: &Round) -> Place {
        self.seat.place(round)
    }

    /// What to prove in order to answer the waiting guess.
    pub fn answer(&self, round: &Round) -> Result<Answer> {
        let (secret, guess) =
            self.secret.zip(self.view.progress.pending).context("no guess awaits an answer")?;
        let mut after = self.view.progress.clone();
        after.answers.push((guess, secret.word.answer(guess)));
        Ok(Answer { tag: self.place(round).tag(TAG_BITS), secret, guess, is_last: after.is_over() })
    }
}

impl Player<Hangman> for Hand {
    fn new(seat: Seat) -> Result<Self> {
        let (is_setter, dictionary) =
            (seat.config.last() == Some(&seat.number), list::dictionary(&seat.attachment)?);
        Ok(Self {
            view: View { is_setter, word: None, progress: Progress::default(), dictionary },
            seat,
            secret: None,
        })
    }

    fn has_secret(&self, round: &Round) -> bool {
        round.number == 0
    }

    fn observe(&mut self, played: &Played, secret: Option<&[u8]>) -> Result<()> {
        if let Some((code, salt)) = secret.and_then(<[u8]>::split_first_chunk) {
            let word = Word::from_code(u128::from_be_bytes(*code))
                .context("the journaled word is damaged")?;
            (self.secret, self.view.word) =
                (Some(Secret { word, salt: Fr::from_be_bytes_mod_order(salt) }), Some(word));
        }
        self.view.progress.observe(played)
    }

    fn view(&self) -> &View {
        &self.view
    }

    fn forced_choice(&self) -> Option<Choice> {
        self.secret.map(|_| Choice::Answer)
    }

    fn make_move(&self, round: &Round, choice: Choice, tools: &mut Tools<'_>) -> Result<Move> {
        match self.view.allow(choice)? {
            Choice::Set(word) => {
                let opening = self
                    .view
                    .dictionary
                    .opening(word)
                    .context("the word is not in the dictionary")?;
                let secret = Secret { word, salt: Fr::rand(tools.rng) };
                let statement = WordProof {
                    challenge: self.place(round).digest(&[]),
                    salt: secret.salt,
                    opening,
                };
                let proof = tools.prove(&WORD, &witness(&statement)?)?;
                let data = WordMove {
                    proof,
                    commitment: secret.commitment(),
                    length: word.length() as u8,
                }
                .encode();
                Ok(Move {
                    data,
                    secret: [&word.code().to_be_bytes()[..], &evm::word(secret.salt)].concat(),
                })
            }
            Choice::Guess(guess) => Ok(Move { data: guess_move(guess.code()), secret: Vec::new() }),
            Choice::Answer => {
                let answer = self.answer(round)?;
                let (proof, word) = (tools.prove(&ANSWER, &witness(&answer)?)?, answer.secret.word);
                let shown = if answer.is_last { word.code() } else { 0 };
                Ok(Move {
                    data: AnswerMove { proof, positions: word.answer(answer.guess), shown }
                        .encode(),
                    secret: Vec::new(),
                })
            }
        }
    }
}
