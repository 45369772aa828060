//! The move of each phase, and the circuit that proves it.

use std::array;

use alloy::primitives::{B256, U256};
use alloy::sol_types::SolValue;
use anyhow::{Context, Result};
use ark_ff::UniformRand;
use fogbound_circuits::gadgets::curve::{SecretKey, SubgroupPoint};
use fogbound_circuits::gadgets::fold::Folded;
use fogbound_circuits::world::open::{Enrol, SOURCES, Sealed, Settle, Tell, Walk};
use fogbound_circuits::world::{Direction, Position, Step};
use fogbound_circuits::{Arkworks, Fr};
use fogbound_core::arena::Seats;
use fogbound_core::game::{Circuit, SecretRng};
use rand::Rng;
use verifier_gen::R1cs;

use super::secrets::{Open, chain, room_at};
use super::state::{EnrolMove, LetterMove, SettleMove, State, WalkMove};
use crate::world::draft::{Draft, FOLDED_VERIFIER};
use crate::world::race::{News, field, word};
use crate::world::view::View;

/// The enrolment proof.
pub const ENROL: Circuit = Circuit {
    name: "enrol",
    r1cs: || R1cs::of(Arkworks(&Folded(Enrol::example()))),
    verifier_code: FOLDED_VERIFIER,
};

/// The walk proof.
pub const WALK: Circuit = Circuit {
    name: "walk",
    r1cs: || R1cs::of(Arkworks(&Folded(Walk::example()))),
    verifier_code: FOLDED_VERIFIER,
};

/// The telling proof.
pub const TELL: Circuit = Circuit {
    name: "tell",
    r1cs: || R1cs::of(Arkworks(&Folded(Tell::example()))),
    verifier_code: FOLDED_VERIFIER,
};

/// The settling proof.
pub const SETTLE: Circuit = Circuit {
    name: "settle",
    r1cs: || R1cs::of(Arkworks(&Folded(Settle::example()))),
    verifier_code: FOLDED_VERIFIER,
};

impl Open {
    pub(super) fn enrol(&self, state: &State, mut rng: &mut dyn SecretRng) -> Draft {
        let secret = SecretKey::random(&mut rng);
        let start = B256::new(rng.r#gen());
        let made = EnrolMove {
            publicKey: word(secret.times(&SubgroupPoint::GENERATOR).x()),
            link: chain(start, self.seat, &state.race)[0],
        };
        Draft {
            words: made.abi_encode(),
            secret: [&secret.0[..], &start.0].concat(),
            ..Draft::default()
        }
        .proving(ENROL, Enrol { tag: state.race.tag(self.seat), secret })
    }

    pub(super) fn walk(
        &self,
        view: &View,
        state: &State,
        step: Step,
        rng: &mut dyn SecretRng,
    ) -> Result<Draft> {
        // Only a walk needs a salt, but the length of a secret must not depend on the choice.
        let salt = Fr::rand(rng);
        let secret = word(salt).abi_encode();
        let Step::Walk(direction) = step else {
            return Ok(Draft {
                words: U256::from(step.number()).abi_encode(),
                secret,
                ..Draft::default()
            });
        };
        let target = view.position.beside(direction).context("the step leaves the world")?;
        let around = array::from_fn(|at| match Direction::ALL.get(at) {
            Some(&way) => target.beside(way),
            None => Some(target.diagonal()),
        });
        let room = view.certain(target);
        let keys = room.map_or(view.keys, |room| view.keys.after(room));
        let made = WalkMove {
            step: direction as u8,
            news: News::of(view.keys, room),
            keys: word(Sealed::new(salt, keys.code().into()).value),
            target: self.atlas.opening(Some(target)),
            around: around.map(|position| self.atlas.opening(position)),
        };
        let known = |position: Position| {
            if self.visits.contains_key(&position) && !target.is_hall() {
                self.record(self.atlas.opening(Some(position)).room.record)
            } else {
                Ok(Sealed::default())
            }
        };
        let tag = state.race.tag(self.seat);
        let from = known(view.position)?;
        let to = known(target)?;
        let lock = view.position.lock(direction);
        let draft = Draft { words: made.abi_encode(), secret, ..Draft::default() };
        Ok(draft.proving(WALK, Walk { tag, direction, lock, from, to, keys: self.keys, salt }))
    }

    pub(super) fn tell(&self, state: &State, mut rng: &mut dyn SecretRng) -> Result<Draft> {
        let entry = &state.entry;
        let mut draft = Draft::default();
        if entry.isNew {
            draft
                .words
                .extend(self.links.get(usize::from(state.entries)).context("no link is left")?);
        }
        let mut rooms = [Sealed::default(); SOURCES];
        for source in (0..SOURCES).filter(|&source| Seats(entry.tellers[source]).has(self.seat)) {
            rooms[source] = self.record(entry.sources[source])?;
        }
        if rooms == [Sealed::default(); SOURCES] {
            return Ok(draft);
        }
        let reader = SubgroupPoint::from_x(field(state.mover()?.publicKey))
            .context("the mover has no key")?;
        let tag = state.race.tag(self.seat);
        let ephemeral = SecretKey::random(&mut rng);
        let statement = Tell { tag, reader, ephemeral, rooms, whole: !entry.isNew };
        let letter = statement.letter();
        let made = LetterMove { ephemeral: word(letter.ephemeral), parts: letter.parts.map(word) };
        draft.words.extend(made.abi_encode());
        Ok(draft.proving(TELL, statement))
    }

    pub(super) fn settle(
        &self,
        view: &View,
        state: &State,
        rng: &mut dyn SecretRng,
    ) -> Result<Draft> {
        let (origin, room) = self.entered(state)?;
        let salt = Fr::rand(rng);
        let facts = room_at(view.position, room).context("a record holds no room")?;
        let made = SettleMove {
            news: News::of(view.keys, Some(facts)),
            record: word(room.value),
            keys: word(Sealed::new(salt, view.keys.after(facts).code().into()).value),
        };
        let tag = state.race.tag(self.seat);
        let secret = self.secret()?;
        Ok(Draft { words: made.abi_encode(), secret: word(salt).abi_encode(), ..Draft::default() }
            .proving(SETTLE, Settle { tag, secret, origin, room, keys: self.keys, salt }))
    }
}
