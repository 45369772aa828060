//! The mode in which positions are public and rooms are private.
//!
//! The journal keeps the secret key (31 bytes) and the start of the hash chain (32) for the
//! enrolment, and the salt of the sealed keys (32) for each settling.

mod atlas;
mod follow;
mod moves;
mod state;

use std::collections::BTreeMap;

use alloy::primitives::{B256, U256};
use alloy::sol_types::SolValue;
use anyhow::{Context, Result};
use fogbound_circuits::gadgets::curve::SecretKey;
use fogbound_circuits::world::open::{Enrol, Letter, Origin, SOURCES, Sealed, Settle, Tell, Walk};
use fogbound_circuits::world::{Position, Room, Step};
use fogbound_circuits::{Arkworks, Fr};
pub use state::{EnrolMove, Leaf, LetterMove, Phase, SettleMove, State, WalkMove};
use verifier_gen::R1cs;

use self::atlas::Atlas;
use super::race::{decode, field, move_of, word};
use super::{Draft, Mode, Progress, Race, View};
use crate::arena::{Played, Round};
use crate::game::{Circuit, SecretRng};

/// The enrolment proof.
pub const ENROL: Circuit = Circuit {
    name: "enrol",
    r1cs: || R1cs::of(Arkworks(&Enrol::example())),
    verifier_code: include_str!("EnrolVerifier.hex"),
};

/// The walk proof.
pub const WALK: Circuit = Circuit {
    name: "walk",
    r1cs: || R1cs::of(Arkworks(&Walk::example())),
    verifier_code: include_str!("WalkVerifier.hex"),
};

/// The telling proof.
pub const TELL: Circuit = Circuit {
    name: "tell",
    r1cs: || R1cs::of(Arkworks(&Tell::example())),
    verifier_code: include_str!("TellVerifier.hex"),
};

/// The settling proof.
pub const SETTLE: Circuit = Circuit {
    name: "settle",
    r1cs: || R1cs::of(Arkworks(&Settle::example())),
    verifier_code: include_str!("SettleVerifier.hex"),
};

/// One seat's secrets, and its copy of the atlas.
pub struct Open {
    seat: u8,
    secret: Option<SecretKey>,
    /// Its hash chain, from the end that it published.
    links: Vec<B256>,
    atlas: Atlas,
    /// Each record that it can open, by its public value.
    records: BTreeMap<Fr, Sealed>,
    /// The round in which it settled each room, and the room's seed.
    visits: BTreeMap<Position, (u32, Fr)>,
    keys: Sealed,
    /// What it was told of each source, on its way into a room.
    letters: [Option<Letter>; SOURCES],
}

/// A link for every entry that the match can have, after the one to publish.
fn chain(start: B256, seat: u8, race: &Race) -> Vec<B256> {
    let next = |&link: &B256| Some(atlas::hash(link, B256::with_last_byte(seat + 1)));
    let entries = usize::from(race.limit) * usize::from(race.seats);
    let mut links: Vec<B256> = std::iter::successors(Some(start), next).take(entries + 1).collect();
    links.reverse();
    links
}

fn room_at(position: Position, record: Sealed) -> Option<Room> {
    Some(Room::from_code(record.byte)?.at(position))
}

impl Open {
    fn secret(&self) -> Result<SecretKey> {
        self.secret.context("this seat has not enrolled")
    }

    /// The opening of a record that this seat knows, or of zero.
    fn record(&self, value: U256) -> Result<Sealed> {
        let known = self.records.get(&field(value)).copied();
        known.or(value.is_zero().then(Sealed::default)).context("this seat cannot open a record")
    }

    /// Where the room that this seat is settling comes from, and its record.
    fn entered(&self, state: &State) -> Result<(Origin, Sealed)> {
        const UNREADABLE: &str = "a letter cannot be read";
        let (entry, secret, mut origin) = (&state.entry, self.secret()?, Origin::default());
        if !entry.isNew {
            let seed = self.letters[0].and_then(|letter| letter.seed(&secret));
            let room = seed.and_then(|seed| Sealed::open(field(entry.target.room.record), seed));
            return Ok((origin, room.context(UNREADABLE)?));
        }
        origin.random = field(entry.random);
        for (source, &value) in entry.sources.iter().enumerate() {
            origin.sources[source] = match self.letters[source] {
                Some(letter) => letter.part(&secret, source).context(UNREADABLE)?,
                None => self.record(value)?,
            };
        }
        Ok((origin, origin.make(&secret)))
    }

    fn learn_settling(
        &mut self,
        view: &mut View,
        played: &Played,
        state: &State,
        salt: Option<&[u8]>,
    ) -> Result<()> {
        let (position, entry) = (state.position()?, &state.entry);
        let SettleMove { record, .. } = decode(move_of(played, state.mover)?)?;
        let knowers = if entry.isNew { 0 } else { entry.target.room.knowers } | 1 << state.mover;
        self.atlas.set(position, Leaf { record, knowers });
        if state.mover != self.seat {
            return Ok(());
        }
        let (_, room) = self.entered(state)?;
        view.see(played, room_at(position, room).context("a record holds no room")?);
        let salt = decode(salt.unwrap_or_default()).context("the journaled salt is damaged")?;
        self.keys = Sealed::new(field(salt), view.keys.code());
        self.records.insert(room.value, room);
        self.visits.insert(position, (played.round.number, room.key));
        Ok(())
    }
}

impl Mode for Open {
    const NAME: &'static str = "world-open";
    const CIRCUITS: &'static [Circuit] = &[ENROL, WALK, TELL, SETTLE];
    const RULES_CODE: &'static str = include_str!("OpenRules.hex");
    const MOVE_GAS: u64 = 880_000;
    const RIVAL_GAS: u64 = 580_000;
    const SHIFTS: bool = false;

    fn follow(progress: &mut Progress, played: &Played) -> Result<()> {
        follow::follow(progress, played)
    }

    fn new(seat: u8) -> Self {
        Self {
            seat,
            secret: None,
            links: Vec::new(),
            atlas: Atlas::new(),
            records: BTreeMap::new(),
            visits: BTreeMap::new(),
            keys: Sealed::default(),
            letters: Default::default(),
        }
    }

    fn has_secret(round: &Round) -> bool {
        decode(&round.state)
            .is_ok_and(|state: State| matches!(state.phase, Phase::Enrol | Phase::Settle))
    }

    fn learn(&mut self, view: &mut View, played: &Played, secret: Option<&[u8]>) -> Result<()> {
        let state: State = decode(&played.round.state)?;
        match state.phase {
            Phase::Enrol => {
                let parts = secret.and_then(<[u8]>::split_first_chunk);
                let parts = parts.and_then(|(key, start)| Some((*key, start.try_into().ok()?)));
                let (key, start) = parts.context("the journaled key is damaged")?;
                (self.secret, self.links) =
                    (Some(SecretKey(key)), chain(start, self.seat, &state.race));
            }
            Phase::Walk if state.mover == self.seat => {
                (_, view.position) = state.step(played)?;
                view.here = view.rooms.get(&view.position).map(|seen| seen.room);
            }
            Phase::Tell if state.mover == self.seat => {
                for source in 0..SOURCES {
                    self.letters[source] = state.letter(played, source)?;
                }
            }
            Phase::Settle => self.learn_settling(view, played, &state, secret)?,
            _ => {}
        }
        Ok(())
    }

    fn chooses(view: &View) -> bool {
        view.progress.choosing.has(view.seat)
    }

    fn draft(
        &self,
        view: &View,
        round: &Round,
        step: Step,
        rng: &mut dyn SecretRng,
    ) -> Result<Draft> {
        let state: State = decode(&round.state)?;
        match state.phase {
            Phase::Enrol => Ok(self.enrol(&state, rng)),
            Phase::Walk => self.walk(view, &state, step),
            Phase::Tell => self.tell(&state, rng),
            _ => self.settle(view, &state, rng),
        }
    }

    fn evidence(&self, position: Position, _: &mut dyn SecretRng) -> Result<(u32, Vec<u8>)> {
        let &(round, seed) =
            self.visits.get(&position).context("this seat has not seen the room")?;
        Ok((round, word(seed).abi_encode()))
    }

    fn examine(played: &Played, seat: u8, seed: &[u8]) -> Option<(Position, Room)> {
        let state = decode(&played.round.state)
            .ok()
            .filter(|state: &State| state.phase == Phase::Settle)?;
        let SettleMove { record, .. } = decode(move_of(played, seat).ok()?).ok()?;
        let (position, record) =
            (state.position().ok()?, Sealed::open(field(record), field(decode(seed).ok()?))?);
        Some((position, room_at(position, record)?))
    }
}
