//! What each of the world's protocols supplies.

use anyhow::Result;
use fogbound_circuits::world::{Position, Room, Step};
use fogbound_core::arena::{Played, Round};
use fogbound_core::game::{Circuit, SecretRng};

use super::draft::Draft;
use super::view::{Progress, View};

/// A way for explorers to get the facts of their rooms. A value holds one seat's secrets.
pub trait Mode: Send + 'static {
    /// The name of the game in this mode, such as `world-open`.
    const NAME: &'static str;
    /// The name of the mode alone, such as `open`.
    const LABEL: &'static str;
    /// One line about the mode.
    const ABOUT: &'static str;
    /// Its circuits, in the order in which its Rules contract takes their verifiers.
    const CIRCUITS: &'static [Circuit];
    /// Its Rules contract's creation code in hex.
    const RULES_CODE: &'static str;
    /// The most gas that a seat needs on chain for a move of its own, under Amsterdam's rules too.
    const MOVE_GAS: u64;
    /// The most gas that a seat needs for a move of each other explorer.
    const RIVAL_GAS: u64;
    /// The most rounds in which a seat owes a move for a move of its own, and for one of each other explorer.
    const TURNS: [u32; 2];
    /// Whether its dungeon can shift.
    const SHIFTS: bool;
    /// Whether a fact is drawn anew once all have forgotten it.
    const FORGETS: bool = false;
    /// Tells whether a round's mover [gathers](fogbound_core::game::Game::GATHERS) side messages. A
    /// seat's side message is its draft in such a round.
    const GATHERS: Option<fn(&Round) -> bool> = None;

    /// Takes in what a finished round shows to everybody.
    fn follow(progress: &mut Progress, played: &Played) -> Result<()>;

    /// Makes the secrets of `seat` before the first round.
    fn new(seat: u8) -> Self;

    /// Whether a seat's move in `round` has a secret, without which it could not go on.
    fn has_secret(round: &Round) -> bool;

    /// Takes in what a completed round shows to this seat.
    fn learn(&mut self, view: &mut View, played: &Played, secret: Option<&[u8]>) -> Result<()>;

    /// Whether the next move that this seat owes is a step of its choice.
    fn chooses(view: &View) -> bool;

    /// Drafts the move that is owed in `round`. `step` is legal, and counts only if the seat chooses.
    fn draft(
        &self,
        view: &View,
        round: &Round,
        step: Step,
        rng: &mut dyn SecretRng,
    ) -> Result<Draft>;

    /// Whether `seat` learns a room when this round is completed.
    fn is_visit(round: &Round, seat: u8) -> bool;

    /// Lists the rounds in which this seat learned a room, from the first, each with that room's place.
    fn visits(&self) -> Vec<(u32, Position)>;

    /// Gives what opens the record of one of those rounds to its room.
    fn evidence(&self, round: u32, rng: &mut dyn SecretRng) -> Result<Vec<u8>>;

    /// Reads the room that `seat` learned in a completed round, if the evidence is true.
    fn examine(played: &Played, seat: u8, evidence: &[u8]) -> Option<(Position, Room)>;
}

impl Progress {
    /// What these rounds of a match in the mode `M` show to everybody.
    pub fn of<M: Mode>(played: &[Played]) -> Result<Self> {
        let mut progress = Self::default();
        for round in played {
            progress.observe::<M>(round)?;
        }
        Ok(progress)
    }

    /// Takes in a finished round of a match in the mode `M`.
    pub fn observe<M: Mode>(&mut self, played: &Played) -> Result<()> {
        self.note_deaths(played);
        M::follow(self, played)
    }
}
