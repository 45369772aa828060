//! One seat's part in the fair draws of a match whose Rules use `Draws.sol`.

use anyhow::{Context, Result};
use fogbound_circuits::draw::{DrawKey, Draws, Roll, Seed, Stage};

use super::moves::Move;
use super::tools::Tools;
use crate::arena::{Played, Round};

/// The public seed that a finished round has drawn, if it was one of shares and no seat was dropped in it.
pub fn drawn_in(played: &Played) -> Result<Option<Seed>> {
    if !played.dropped.is_empty() || !played.waiting_for().is_empty() {
        return Ok(None);
    }
    let moves = played.moves.iter().map(|made| (made.seat, &made.data[..]));
    Ok(Draws::read(&played.round.state)?.outcome(moves))
}

/// Keeps a seat's key for the draws, and makes its moves in them. A [`Player`](super::Player) holds one, and
/// passes on its calls of the same names.
pub struct Drawer {
    seat: u8,
    key: Option<DrawKey>,
    roll: Option<Roll>,
}

impl Drawer {
    /// The drawer of the seat with this number, before the first round.
    pub fn new(seat: u8) -> Self {
        Self { seat, key: None, roll: None }
    }

    /// The seat's number.
    pub fn seat(&self) -> u8 {
        self.seat
    }

    /// Whether `round` is one of commitments. Such a move has a secret of 32 bytes, and a share has none.
    pub fn has_secret(&self, round: &Round) -> bool {
        Draws::read(&round.state).is_ok_and(|draws| draws.stage == Stage::Committing)
    }

    /// Takes in any finished round. If that has completed a draw in which the seat took part, it gives the
    /// seat's secret roll.
    pub fn observe(&mut self, played: &Played, secret: Option<&[u8]>) -> Result<Option<Roll>> {
        // A drop discards the commitments, and the survivors commit again to fresh keys.
        if self.has_secret(&played.round) {
            self.key = secret.map(DrawKey::from_bytes);
        }
        let Some(seed) = drawn_in(played)?.filter(|_| played.round.live.has(self.seat)) else {
            return Ok(None);
        };
        self.roll = Some(self.key()?.roll(&seed, self.seat));
        Ok(self.roll)
    }

    /// The seat's secret roll in the last draw.
    pub fn roll(&self) -> Result<Roll> {
        self.roll.context("nothing has been drawn yet")
    }

    /// The move that the seat owes in a round of a draw. In a round that is the game's own there is none.
    pub fn make_move(&self, round: &Round, tools: &mut Tools<'_>) -> Result<Option<Move>> {
        let draws = Draws::read(&round.state)?;
        let (data, secret) = match draws.stage {
            Stage::Committing => {
                let key = DrawKey::random(tools.rng);
                (key.commitment(), key.to_bytes())
            }
            Stage::Drawing => (self.key()?.share(&draws, self.seat), Vec::new()),
            Stage::Idle => return Ok(None),
        };
        Ok(Some(Move { data: data.into(), secret }))
    }

    fn key(&self) -> Result<DrawKey> {
        self.key.context("the seat's key for the draws is missing")
    }
}
