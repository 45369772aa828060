//! The mode in which nothing shows where anybody is or has been.
//!
//! The journal keeps, for each stride, the step's number, the salt (16 bytes), the blinding (31) and
//! the share (31).

mod evidence;
mod state;

use std::collections::BTreeMap;

use alloy::sol_types::SolValue;
use anyhow::{Context, Result};
use fogbound_circuits::Arkworks;
use fogbound_circuits::gadgets::curve::SecretKey;
use fogbound_circuits::world::traceless::{
    Answer, Points, Sight, Stance, Stride, share_commitment,
};
use fogbound_circuits::world::{Position, Room, Step};
pub use state::{Phase, State, StrideMove};
use verifier_gen::R1cs;

use self::evidence::Visit;
use super::race::{decode, field, move_of, word};
use super::{Deed, Draft, Mode, Progress, View};
use crate::arena::{Played, Recorded, Round, Seats};
use crate::game::{Circuit, SecretRng};

/// The stride proof.
pub const STRIDE: Circuit = Circuit {
    name: "stride",
    r1cs: || R1cs::of(Arkworks(&Stride::example())),
    verifier_code: include_str!("StrideVerifier.hex"),
};

/// The proof of an answer to one query.
pub const QUERY: Circuit = Circuit {
    name: "query",
    r1cs: || R1cs::of(Arkworks(&Answer::example())),
    verifier_code: include_str!("QueryVerifier.hex"),
};

/// One seat's secrets.
pub struct Traceless {
    seat: u8,
    /// Its share of the world key, from the first stride on.
    share: Option<SecretKey>,
    stance: Stance,
    visits: BTreeMap<Position, Visit>,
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
        let stance = Stance::fresh(position, view.keys, &mut rng);
        let Stance { salt, blinding, .. } = stance;

        let query = stance.query(state.realm()).map(|point| word(point.x()));
        let made =
            StrideMove { escaped: view.escapes(), commitment: word(stance.commitment()), query };
        let mut words = made.abi_encode();
        if self.share.is_none() {
            words.extend(word(share_commitment(&share)).abi_encode());
        }
        let secret =
            [&[step.number() as u8][..], &salt.to_be_bytes(), &blinding.0, &share.0].concat();

        let known = state.explorer(self.seat)?;
        let before = Sight {
            stance: self.stance,
            commitment: field(known.commitment),
            query: known.query.map(field),
            answers: known.answers.map(|answer| answer.map(field)),
        };
        let (tag, seat, realm) = (state.race.tag(self.seat), self.seat, state.realm());
        let again = state.phase == Phase::Again;
        let statement = Stride { tag, seat, share, before, again, step, realm, salt, blinding };
        Ok(Draft { words, secret, ..Draft::default() }.proving(STRIDE, statement))
    }

    fn answers(&self, state: &State) -> Result<Draft> {
        let (tag, share, mut draft) = (state.race.tag(self.seat), self.share()?, Draft::default());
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
        let (position, salt) = (view.position.after(step, self.seat)?, u128::from_be_bytes(*salt));
        self.share = Some(SecretKey(share.try_into().ok()?));
        self.stance = Stance { position, keys: view.keys, salt, blinding: SecretKey(*blinding) };
        Some(step)
    }
}

/// The room of `stance`, from the others' answers in `played` and the explorer's `own`.
fn read(played: &Played, state: &State, seat: u8, stance: &Stance, own: Points) -> Result<Room> {
    let answers = state.others(seat).map(|other| state.answer(played, other, seat));
    let answers = answers.chain([Ok(own)]).collect::<Result<Vec<_>>>()?;
    stance.read(&answers).context("the shares of the world key cancel")
}

impl Mode for Traceless {
    const NAME: &'static str = "world-traceless";
    const CIRCUITS: &'static [Circuit] = &[STRIDE, QUERY];
    const RULES_CODE: &'static str = include_str!("TracelessRules.hex");
    const MOVE_GAS: u64 = 1_300_000;
    const RIVAL_GAS: u64 = 480_000;
    const SHIFTS: bool = true;

    fn follow(progress: &mut Progress, played: &Played) -> Result<()> {
        let State { race, period, phase, .. } = decode(&played.round.state)?;
        let (is_cut_off, living) = (played.moves.is_empty(), Seats(race.live & !played.dropped.0));
        let is_due = phase == Phase::Answer && period != 0 && race.moves % period == 0;
        if living.iter().count() > 1 && (!played.dropped.is_empty() || (is_due && !is_cut_off)) {
            progress.era += 1;
            progress.note(played, Deed::Shifted);
        }
        let strides_next = phase == if is_cut_off { Phase::Stride } else { Phase::Answer };
        progress.choosing = if strides_next && race.moves < race.limit { living } else { Seats(0) };
        if is_cut_off || phase != Phase::Stride {
            return Ok(());
        }
        for seat in living.iter() {
            if decode::<StrideMove>(move_of(played, seat)?)?.escaped {
                progress.note_escape(played, seat);
            }
        }
        if progress.escaped.is_empty() && race.moves == race.limit {
            progress.note(played, Deed::TimeRanOut);
        } else if progress.escaped.is_empty() {
            progress.moves += 1;
            progress.note(played, Deed::AllMoved(progress.moves));
        }
        Ok(())
    }

    fn new(seat: u8) -> Self {
        Self { seat, share: None, stance: Stance::start(seat), visits: BTreeMap::new() }
    }

    fn has_secret(round: &Round) -> bool {
        decode(&round.state).is_ok_and(|state: State| state.phase != Phase::Answer)
    }

    fn learn(&mut self, view: &mut View, played: &Played, secret: Option<&[u8]>) -> Result<()> {
        let state: State = decode(&played.round.state)?;
        if state.phase == Phase::Answer {
            let (share, query) = (self.share()?, state.query(self.seat)?);
            let own = query.map(|point| share.times(&point));
            view.see(played, read(played, &state, self.seat, &self.stance, own)?);
            self.visits
                .insert(view.position, Visit { stance: self.stance, round: played.round.clone() });
            return Ok(());
        }
        let step = secret.and_then(|secret| self.recall(view, secret));
        let step = step.context("the journaled step is damaged")?;
        let escapes =
            |made: &Recorded| decode(&made.data).is_ok_and(|made: StrideMove| made.escaped);
        // A stride that ends the game takes nobody anywhere.
        if Self::chooses(view) && !played.moves.iter().any(escapes) {
            (view.position, view.here) = (self.stance.position, None);
            view.note(played, Deed::Stepped(self.seat, step, view.position));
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

    fn evidence(&self, position: Position, rng: &mut dyn SecretRng) -> Result<(u32, Vec<u8>)> {
        let visit = self.visits.get(&position).context("this seat has not seen the room")?;
        Ok((visit.round.number, visit.evidence(self.seat, &self.share()?, rng)?))
    }

    fn examine(played: &Played, seat: u8, evidence: &[u8]) -> Option<(Position, Room)> {
        evidence::examine(played, seat, evidence)
    }
}
