//! One seat's secret, what it has seen, and its moves.

use anyhow::{Context, Result};
use ark_ff::{PrimeField, UniformRand};
use fogbound::arena::{Played, Round};
use fogbound::game::{Move, Player, Seat, Tools};
use fogbound_circuits::{Fr, witness};
use verifier_gen::evm::word;

use crate::circuit::{Code, Score, commitment, score};
use crate::{Bulls, SCORE};

/// All that one seat knows.
#[derive(Clone, Default)]
pub struct View {
    /// Its seat.
    pub seat: usize,
    /// Its code, once that is hidden.
    pub code: Option<Code>,
    /// Each seat's guesses, with their scores once those are in.
    pub guesses: [Vec<(Code, Option<[u8; 2]>)>; 2],
}

impl View {
    /// Takes in the public part of a round. One that ended in a forfeit does not count.
    pub fn observe(&mut self, played: &Played) -> Result<()> {
        for made in
            played.moves.iter().filter(|_| played.round.number > 0 && played.dropped.is_empty())
        {
            let (seat, data) = (usize::from(made.seat), &made.data[..]);
            if played.round.number % 2 == 1 {
                self.guesses[seat].push((data.try_into()?, None));
            } else {
                let guess = self.guesses[1 - seat].last_mut().context("nothing was guessed")?;
                // The last byte of each of the two words that follow the proof.
                guess.1 = Some([data[287], data[319]]);
            }
        }
        Ok(())
    }

    fn awaiting_score(&self) -> Option<Code> {
        self.guesses[1 - self.seat].last().filter(|guess| guess.1.is_none()).map(|guess| guess.0)
    }
}

/// The game's [`Player`].
pub struct Hand {
    seat: Seat,
    view: View,
    salt: Fr,
}

impl Player<Bulls> for Hand {
    fn new(seat: Seat) -> Result<Self> {
        let view = View { seat: seat.number.into(), ..View::default() };
        Ok(Self { seat, view, salt: Fr::default() })
    }

    fn has_secret(&self, round: &Round) -> bool {
        round.number == 0
    }

    fn observe(&mut self, played: &Played, secret: Option<&[u8]>) -> Result<()> {
        if let Some((code, salt)) = secret.and_then(<[u8]>::split_first_chunk) {
            (self.view.code, self.salt) = (Some(*code), Fr::from_be_bytes_mod_order(salt));
        }
        self.view.observe(played)
    }

    fn view(&self) -> &View {
        &self.view
    }

    fn forced_choice(&self) -> Option<Code> {
        self.view.awaiting_score()
    }

    fn make_move(&self, round: &Round, choice: Code, tools: &mut Tools<'_>) -> Result<Move> {
        let Some(code) = self.view.code else {
            let salt = Fr::rand(tools.rng);
            let secret = [&choice[..], &word(salt)].concat();
            return Ok(Move { data: word(commitment(choice, salt)).into(), secret });
        };
        let Some(guess) = self.view.awaiting_score() else {
            return Ok(Move { data: choice.into(), secret: Vec::new() });
        };
        let place = self.seat.place(round).digest(&[]);
        let proof =
            tools.prove(&SCORE, &witness(&Score { place, code, salt: self.salt, guess })?)?;
        let score = score(code, guess).map(|count| word(Fr::from(count)));
        Ok(Move { data: [&proof[..], &score].concat().concat().into(), secret: Vec::new() })
    }
}
