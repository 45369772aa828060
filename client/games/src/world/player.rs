//! One seat's player, over whichever protocol gives it its rooms.

use alloy::primitives::{B256, Bytes};
use anyhow::{Context, Result};
use fogbound_circuits::witness;
use fogbound_circuits::world::Step;
use fogbound_circuits::world::tracks::OWN_INPUTS;
use fogbound_core::arena::{Played, Round};
use fogbound_core::game::{
    Circuit, Figure, Game, History, JsonCodec, Move, Player, PublicBoard, Seat, SecretRng, Sequel,
    ShownSecrets, Tools,
};
use fogbound_core::relay::Credential;

use super::choice::Choice;
use super::draft::Draft;
use super::game::{HOW_TO_PLAY, World};
use super::mode::Mode;
use super::path::ShownPath;
use super::race::Terms;
use super::spectator;
use super::view::View;

impl<M: Mode> Game for World<M> {
    const NAME: &'static str = M::NAME;
    const CIRCUITS: &'static [Circuit] = M::CIRCUITS;
    const RULES_CODE: &'static str = M::RULES_CODE;
    const SECRET_BYTES: usize = 32;
    const GATHERS: Option<fn(&Round) -> bool> = M::GATHERS;
    const JSON: Option<JsonCodec> = Some(JsonCodec::of::<Self>());
    const HOW_TO_PLAY: &'static str = HOW_TO_PLAY;

    type View = View;
    type Choice = Choice;
    type Player = WorldPlayer<M>;

    fn sequel(view: &View, choice: &Choice) -> Option<Sequel<Self>> {
        let journey = choice.rest(view)?;
        Some(Box::new(move |view| journey.carry_on(view)))
    }

    fn figures(view: &View) -> Vec<Figure> {
        view.figures()
    }

    fn check_secrets(
        history: History<'_>,
        seat: u8,
        secrets: &[u8],
        view: Option<&mut View>,
    ) -> Result<String> {
        let name = history.names.get(usize::from(seat)).context("the match has no such seat")?;
        let path = ShownPath::check::<M>(history.played, seat, secrets)?;
        let sentence = path.tell(name);
        if let Some(view) = view.filter(|view| view.seat != seat) {
            view.progress.paths.insert(seat, path);
        }
        Ok(sentence)
    }

    fn public_board(
        history: History<'_>,
        _: Option<B256>,
        shown: &ShownSecrets,
    ) -> Result<Option<PublicBoard>> {
        spectator::board::<M>(history, shown).map(Some)
    }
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

    fn forced_choice(&self) -> Option<Choice> {
        (!M::chooses(&self.view)).then_some(Step::Stay.into())
    }

    fn make_move(&self, round: &Round, choice: Choice, tools: &mut Tools<'_>) -> Result<Move> {
        self.draft(round, choice.step(&self.view)?, tools.rng)?.prove(tools)
    }

    fn reveal(&self, rng: &mut dyn SecretRng) -> Result<Vec<u8>> {
        ShownPath::reveal(&self.secrets, rng)
    }

    fn side_message(&self, round: &Round, tools: &mut Tools<'_>) -> Result<(Bytes, Credential)> {
        let Draft { words, statements, .. } = self.draft(round, Step::Stay, tools.rng)?;
        let (circuit, statement) = statements.first().context("the round takes no side message")?;
        let witness = witness(&**statement)?;
        let (proof, credential) = tools.vouch(circuit, &witness, OWN_INPUTS)?;
        Ok(([words, Draft::proof_bytes(&witness, proof)].concat().into(), credential))
    }
}
