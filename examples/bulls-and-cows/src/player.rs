//! One seat's secret, and its moves.

use anyhow::Result;
use ark_ff::{PrimeField, UniformRand};
use fogbound::arena::{Played, Round};
use fogbound::game::{Circuit, Game, JsonCodec, Move, Player, Seat, Tools};
use fogbound_circuits::{Fr, witness};
use verifier_gen::evm::word;

use crate::circuit::{Code, Score, commitment, score};
use crate::game::{Bulls, SCORE};
use crate::view::View;

impl Game for Bulls {
    const NAME: &'static str = "bulls";
    const CIRCUITS: &'static [Circuit] = &[SCORE];
    const RULES_CODE: &'static str = include_str!("BullsRules.hex");
    const SECRET_BYTES: usize = 36;
    const JSON: Option<JsonCodec> = Some(JsonCodec::of::<Self>());

    type View = View;
    type Choice = Code;
    type Player = BullsPlayer;
}

/// The game's [`Player`].
pub struct BullsPlayer {
    seat: Seat,
    view: View,
    salt: Fr,
}

impl Player<Bulls> for BullsPlayer {
    fn new(seat: Seat) -> Result<Self> {
        let view = View { seat: seat.number.into(), ..View::default() };
        Ok(Self { seat, view, salt: Fr::default() })
    }

    fn has_secret(&self, round: &Round) -> bool {
        round.number == 0
    }

    fn observe(&mut self, played: &Played, secret: Option<&[u8]>) -> Result<()> {
        if let Some((code, salt)) = secret.and_then(<[u8]>::split_first_chunk) {
            self.view.code = Some(*code);
            self.salt = Fr::from_be_bytes_mod_order(salt);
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
