//! One seat's player, over whichever protocol gives it its rooms.

use alloy::primitives::Bytes;
use anyhow::{Context, Result};
use fogbound_circuits::world::tracks::OWN_INPUTS;
use fogbound_circuits::world::{Position, Room, Step};
use fogbound_circuits::{Statement, witness};

use super::{Progress, Terms, View, World};
use crate::arena::{Played, Round};
use crate::game::{Circuit, Move, Player, Seat, SecretRng, Tools};
use crate::relay::Credential;

/// A way for explorers to get the facts of their rooms. A value holds one seat's secrets.
pub trait Mode: Send + 'static {
    /// See [`crate::game::Game::NAME`].
    const NAME: &'static str;
    /// See [`crate::game::Game::CIRCUITS`].
    const CIRCUITS: &'static [Circuit];
    /// See [`crate::game::Game::RULES_CODE`].
    const RULES_CODE: &'static str;
    /// The most gas that a seat needs on chain for a move of its own, under Amsterdam's rules too.
    const MOVE_GAS: u64;
    /// The most that it needs for a move of each other explorer.
    const RIVAL_GAS: u64;
    /// Whether its dungeon can shift.
    const SHIFTS: bool;
    /// Whether a fact is drawn anew once all have forgotten it.
    const FORGETS: bool = false;
    /// See [`crate::game::Game::GATHERS`]. A seat's side message is its draft in such a round.
    const GATHERS: Option<fn(&Round) -> bool> = None;

    /// Takes in what a finished round shows to everybody.
    fn follow(progress: &mut Progress, played: &Played) -> Result<()>;

    /// Before the first round.
    fn new(seat: u8) -> Self;

    /// See [`Player::has_secret`].
    fn has_secret(round: &Round) -> bool;

    /// Takes in what a completed round shows to this seat.
    fn learn(&mut self, view: &mut View, played: &Played, secret: Option<&[u8]>) -> Result<()>;

    /// Whether the next move that this seat owes is a step of its choice.
    fn chooses(view: &View) -> bool;

    /// The move that is owed in `round`. `step` is legal, and counts only if the seat chooses.
    fn draft(
        &self,
        view: &View,
        round: &Round,
        step: Step,
        rng: &mut dyn SecretRng,
    ) -> Result<Draft>;

    /// The round in which this seat last learned a room, and what opens that round's record to it.
    fn evidence(&self, position: Position, rng: &mut dyn SecretRng) -> Result<(u32, Vec<u8>)>;

    /// The room that `seat` learned in a completed round, if the evidence is true.
    fn examine(played: &Played, seat: u8, evidence: &[u8]) -> Option<(Position, Room)>;
}

/// A move that has yet to be proved.
#[derive(Default)]
pub struct Draft {
    /// The move up to its proofs, which is all that the Rules need in order to advance.
    pub words: Vec<u8>,
    /// What the proofs show, in their order.
    pub statements: Vec<(Circuit, Box<dyn Statement>)>,
    /// See [`Move::secret`].
    pub secret: Vec<u8>,
}

impl Draft {
    pub(super) fn proving(mut self, circuit: Circuit, statement: impl Statement + 'static) -> Self {
        self.statements.push((circuit, Box::new(statement)));
        self
    }

    /// The whole move.
    pub fn prove(self, tools: &mut Tools<'_>) -> Result<Move> {
        let mut data = self.words;
        for (circuit, statement) in &self.statements {
            data.extend(tools.prove(circuit, &witness(&**statement)?)?.as_flattened());
        }
        Ok(Move { data: data.into(), secret: self.secret })
    }
}

/// The world's [`Player`].
pub struct Explorer<M> {
    secrets: M,
    view: View,
}

impl<M: Mode> Explorer<M> {
    /// The seat's side of the protocol.
    pub fn secrets(&self) -> &M {
        &self.secrets
    }

    /// [`Player::make_move`] without the proving.
    pub fn draft(&self, round: &Round, step: Step, rng: &mut dyn SecretRng) -> Result<Draft> {
        self.secrets.draft(&self.view, round, self.view.allow(step)?, rng)
    }
}

impl<M: Mode> Player<World<M>> for Explorer<M> {
    fn new(seat: Seat) -> Result<Self> {
        let view = View::new(seat.number, seat.seats, Terms::decode(&seat.config));
        Ok(Self { secrets: M::new(seat.number), view })
    }

    fn has_secret(&self, round: &Round) -> bool {
        M::has_secret(round)
    }

    fn observe(&mut self, played: &Played, secret: Option<&[u8]>) -> Result<()> {
        if played.round.live.has(self.view.seat) && !played.moves.is_empty() {
            self.secrets.learn(&mut self.view, played, secret)?;
        }
        self.view.progress.observe::<M>(played)
    }

    fn view(&self) -> &View {
        &self.view
    }

    fn forced_choice(&self) -> Option<Step> {
        (!M::chooses(&self.view)).then_some(Step::Stay)
    }

    fn make_move(&self, round: &Round, step: Step, tools: &mut Tools<'_>) -> Result<Move> {
        self.draft(round, step, tools.rng)?.prove(tools)
    }

    fn side_message(&self, round: &Round, tools: &mut Tools<'_>) -> Result<(Bytes, Credential)> {
        let Draft { words, statements, .. } = self.draft(round, Step::Stay, tools.rng)?;
        let (circuit, statement) = statements.first().context("the round takes no side message")?;
        let (proof, credential) = tools.vouch(circuit, &witness(&**statement)?, OWN_INPUTS)?;
        Ok(([&words, proof.as_flattened()].concat().into(), credential))
    }
}
