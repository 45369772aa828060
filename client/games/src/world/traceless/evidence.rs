//! What shows one room to a friend: the position and blinding of a query, and the explorer's own
//! answer to it. The others' answers are in the record.

use alloy::sol_types::SolValue;
use anyhow::{Context, Result};
use fogbound_circuits::gadgets::curve::{SecretKey, SubgroupPoint};
use fogbound_circuits::world::traceless::{PendingStep, Points, SameShare};
use fogbound_circuits::world::{Position, Room};
use fogbound_core::arena::{Played, Round};
use fogbound_core::game::SecretRng;

use super::state::{Phase, State, read_room};
use crate::world::race::{decode, field, points, word};

alloy::sol! {
    struct Evidence {
        int32 x;
        int32 y;
        bytes31 blinding;
        uint256[6] answer;
        uint256 challenge;
        uint256 response;
    }
}

/// A step, and the round in which its query was answered.
pub struct Visit {
    pub pending: PendingStep,
    pub round: Round,
}

/// The pairs that one share must have multiplied. The first was proved to the Rules.
fn pairs(anchor: [SubgroupPoint; 2], query: Points, answer: Points) -> Vec<[SubgroupPoint; 2]> {
    [anchor].into_iter().chain(query.into_iter().zip(answer).map(Into::into)).collect()
}

impl Visit {
    pub fn evidence(
        &self,
        seat: u8,
        share: &SecretKey,
        mut rng: &mut dyn SecretRng,
    ) -> Result<Vec<u8>> {
        let state: State = decode(&self.round.state)?;
        let other = state.others(seat).next().context("nobody else was alive")?;
        let [base, ..] = state.query(other)?;
        let query = state.query(seat)?;
        let answer = query.map(|point| share.times(&point));
        let proof =
            SameShare::prove(share, &pairs([base, share.times(&base)], query, answer), &mut rng);
        let (x, y) = self.pending.position.coordinates();
        let evidence = Evidence {
            x,
            y,
            blinding: self.pending.blinding.0.into(),
            answer: answer.map(|point| word(point.x())),
            challenge: word(proof.challenge),
            response: word(proof.response),
        };
        Ok(evidence.abi_encode())
    }
}

pub fn examine(played: &Played, seat: u8, evidence: &[u8]) -> Option<(Position, Room)> {
    let state =
        decode(&played.round.state).ok().filter(|state: &State| state.phase == Phase::Answer)?;
    let Evidence { x, y, blinding, answer, challenge, response } = decode(evidence).ok()?;
    let position = Position::new(x, y)?;
    let blinding = SecretKey(blinding.0);
    let pending = PendingStep { position, blinding, ..PendingStep::start(seat) };
    let query = state.query(seat).ok()?;
    let answer = points(answer).ok()?;

    let other = state.others(seat).next()?;
    let anchor = [state.query(other).ok()?[0], state.answer(played, seat, other).ok()?[0]];
    let proof = SameShare { challenge: field(challenge), response: field(response) };
    // An explorer may ask for a point or for its negative, and gets the same fact.
    let [asked, claimed] =
        [query, pending.query(state.realm())].map(|it| it.map(|point| point.y()));
    let is_true = asked == claimed && proof.holds(&pairs(anchor, query, answer));
    Some((position, read_room(played, &state, seat, &pending, answer).ok().filter(|_| is_true)?))
}
