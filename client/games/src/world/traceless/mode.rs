//! One seat's secrets in the traceless mode, and the moves that it makes with them.

use std::collections::BTreeMap;

use alloy::primitives::U256;
use alloy::sol_types::SolValue;
use anyhow::{Context, Result};
use fogbound_circuits::Arkworks;
use fogbound_circuits::gadgets::curve::SecretKey;
use fogbound_circuits::gadgets::fold::Folded;
use fogbound_circuits::world::traceless::{
    Answer, AnsweredStep, PendingStep, Stride, share_commitment,
};
use fogbound_circuits::world::{Position, Room, Step};
use fogbound_core::arena::{Played, Recorded, Round};
use fogbound_core::game::{Circuit, SecretRng};
use verifier_gen::{R1cs, evm};

use super::evidence::{self, Visit};
use super::follow;
use super::state::{Phase, State, StrideMove, read_room};
use crate::world::draft::{Draft, FOLDED_VERIFIER};
use crate::world::event::EventKind;
use crate::world::mode::Mode;
use crate::world::race::{News, decode, field, word};
use crate::world::view::{Progress, View};

/// The stride proof.
pub const STRIDE: Circuit = Circuit {
    name: "stride",
    r1cs: || R1cs::of(Arkworks(&Folded(Stride::example()))),
    verifier_code: FOLDED_VERIFIER,
};

/// The proof of an answer to one query.
pub const QUERY: Circuit = Circuit {
    name: "query",
    r1cs: || R1cs::of(Arkworks(&Folded(Answer::example()))),
    verifier_code: FOLDED_VERIFIER,
};

/// The mode in which nothing shows where anybody has been. A value holds one seat's secrets.
pub struct Traceless {
    seat: u8,
    /// Its share of the world key, from the first stride on.
    share: Option<SecretKey>,
    pending: PendingStep,
    /// Its visits, by their rounds.
    visits: BTreeMap<u32, Visit>,
}

impl Traceless {
    fn share(&self) -> Result<SecretKey> {
        self.share.context("this seat has no share yet")
    }

    fn stride(
        &self,
        view: &View,
        state: &State,
        step: Step,
        mut rng: &mut dyn SecretRng,
    ) -> Result<Draft> {
        let share = self.share.unwrap_or_else(|| SecretKey::random(&mut rng));
        let position = view.position.after(step, self.seat).context("the step leaves the world")?;
        let pending = PendingStep::fresh(position, view.keys.kept(step), &mut rng);
        let PendingStep { salt, blinding, .. } = pending;

        let query = pending.query(state.realm()).map(|point| word(point.x()));
        let news = News::of(self.pending.keys, view.here);
        let made = StrideMove { news, commitment: word(pending.commitment()), query };
        let mut words = made.abi_encode();
        if self.share.is_none() {
            words.extend(word(share_commitment(&share)).abi_encode());
        }
        let secret = [&[step.number() as u8][..], &evm::word(salt), &blinding.0, &share.0].concat();

        let known = state.explorer(self.seat)?;
        let before = AnsweredStep {
            pending: self.pending,
            commitment: field(known.commitment),
            query: known.query.map(field),
            answers: known.answers.map(|answer| answer.map(field)),
        };
        let tag = state.race.tag(self.seat);
        let seat = self.seat;
        let realm = state.realm();
        let again = state.phase == Phase::Again;
        let statement = Stride { tag, seat, share, before, again, step, realm, salt, blinding };
        Ok(Draft { words, secret, ..Draft::default() }.proving(STRIDE, statement))
    }

    fn answers(&self, state: &State) -> Result<Draft> {
        let tag = state.race.tag(self.seat);
        let share = self.share()?;
        let mut draft = Draft::default();
        for asker in state.others(self.seat) {
            let answer = Answer { tag, share, query: state.query(asker)? };
            draft.words.extend(answer.points().map(|point| word(point.x())).abi_encode());
            draft = draft.proving(QUERY, answer);
        }
        Ok(draft)
    }

    /// Goes on from this seat's own stride, and gives its step.
    fn recall(&mut self, view: &View, secret: &[u8]) -> Option<Step> {
        let (&number, rest) = secret.split_first()?;
        let (salt, rest) = rest.split_first_chunk()?;
        let (blinding, share) = rest.split_first_chunk()?;
        let step = *Step::ALL.get(usize::from(number))?;
        let position = view.position.after(step, self.seat)?;
        let salt = field(U256::from_be_bytes::<32>(*salt));
        let keys = view.keys.kept(step);
        self.share = Some(SecretKey(share.try_into().ok()?));
        self.pending = PendingStep { position, keys, salt, blinding: SecretKey(*blinding) };
        Some(step)
    }
}

impl Mode for Traceless {
    const NAME: &'static str = "world-traceless";
    const LABEL: &'static str = "traceless";
    const ABOUT: &'static str = "All move at once, and nothing shows where anybody has been";
    const CIRCUITS: &'static [Circuit] = &[STRIDE, QUERY];
    const RULES_CODE: &'static str = include_str!("TracelessRules.hex");
    const MOVE_GAS: u64 = 900_000;
    const RIVAL_GAS: u64 = 560_000;
    const TURNS: [u32; 2] = [2, 0];
    const SHIFTS: bool = true;

    fn follow(progress: &mut Progress, played: &Played) -> Result<()> {
        follow::follow(progress, played)
    }

    fn new(seat: u8) -> Self {
        Self { seat, share: None, pending: PendingStep::start(seat), visits: BTreeMap::new() }
    }

    fn has_secret(round: &Round) -> bool {
        decode(&round.state).is_ok_and(|state: State| state.phase != Phase::Answer)
    }

    fn learn(&mut self, view: &mut View, played: &Played, secret: Option<&[u8]>) -> Result<()> {
        let state: State = decode(&played.round.state)?;
        if state.phase == Phase::Answer {
            let share = self.share()?;
            let query = state.query(self.seat)?;
            let own = query.map(|point| share.times(&point));
            view.see(played, read_room(played, &state, self.seat, &self.pending, own)?);
            self.visits.insert(
                played.round.number,
                Visit { pending: self.pending, round: played.round.clone() },
            );
            return Ok(());
        }
        let step = secret.and_then(|secret| self.recall(view, secret));
        let step = step.context("the journaled step is damaged")?;
        let escapes =
            |made: &Recorded| decode(&made.data).is_ok_and(|made: StrideMove| made.news.escaped);
        // A stride that ends the game takes nobody anywhere.
        if Self::chooses(view) && !played.moves.iter().any(escapes) {
            view.take_step(step)?;
            view.note(played, EventKind::Stepped(self.seat, step, view.position));
        }
        Ok(())
    }

    fn chooses(view: &View) -> bool {
        let is_first = view.progress.moves == 0;
        (is_first || view.progress.choosing.has(view.seat)) && !view.escapes()
    }

    fn draft(
        &self,
        view: &View,
        round: &Round,
        step: Step,
        rng: &mut dyn SecretRng,
    ) -> Result<Draft> {
        let state: State = decode(&round.state)?;
        if state.phase == Phase::Answer {
            self.answers(&state)
        } else {
            self.stride(view, &state, step, rng)
        }
    }

    fn is_visit(round: &Round, seat: u8) -> bool {
        decode(&round.state).is_ok_and(|state: State| state.phase == Phase::Answer)
            && round.live.has(seat)
    }

    fn visits(&self) -> Vec<(u32, Position)> {
        self.visits.iter().map(|(&round, visit)| (round, visit.pending.position)).collect()
    }

    fn evidence(&self, round: u32, rng: &mut dyn SecretRng) -> Result<Vec<u8>> {
        let visit = self.visits.get(&round).context("this seat saw no room in that round")?;
        visit.evidence(self.seat, &self.share()?, rng)
    }

    fn examine(played: &Played, seat: u8, evidence: &[u8]) -> Option<(Position, Room)> {
        evidence::examine(played, seat, evidence)
    }
}
