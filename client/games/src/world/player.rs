//! One seat's player, over whichever protocol gives it its rooms.

use alloy::primitives::Bytes;
use anyhow::{Context, Result};
use fogbound_circuits::witness;
use fogbound_circuits::world::Step;
use fogbound_circuits::world::tracks::OWN_INPUTS;
use fogbound_core::arena::{Played, Round};
use fogbound_core::game::{Circuit, Game, JsonCodec, Move, Player, Seat, SecretRng, Tools};
use fogbound_core::relay::Credential;

use super::draft::Draft;
use super::game::World;
use super::mode::Mode;
use super::race::Terms;
use super::view::View;

impl<M: Mode> Game for World<M> {
    const NAME: &'static str = M::NAME;
    const CIRCUITS: &'static [Circuit] = M::CIRCUITS;
    const RULES_CODE: &'static str = M::RULES_CODE;
    const SECRET_BYTES: usize = 32;
    const GATHERS: Option<fn(&Round) -> bool> = M::GATHERS;
    const JSON: Option<JsonCodec> = Some(JsonCodec::of::<Self>());

    type View = View;
    type Choice = Step;
    type Player = WorldPlayer<M>;
}

/// The world's [`Player`].
pub struct WorldPlayer<M> {
    secrets: M,
    view: View,
}

impl<M: Mode> WorldPlayer<M> {
    /// The seat's side of the protocol.
    pub fn secrets(&self) -> &M {
        &self.secrets
    }

    /// Makes a move as [`Player::make_move`] does, but does not prove it.
    pub fn draft(&self, round: &Round, step: Step, rng: &mut dyn SecretRng) -> Result<Draft> {
        self.secrets.draft(&self.view, round, self.view.allow(step)?, rng)
    }
}

impl<M: Mode> Player<World<M>> for WorldPlayer<M> {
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
