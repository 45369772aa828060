//! What a seat learns from each round of the open mode, and which move it owes.

use std::collections::BTreeMap;

use alloy::sol_types::SolValue;
use anyhow::{Context, Result};
use fogbound_circuits::gadgets::curve::SecretKey;
use fogbound_circuits::world::open::{SOURCES, Sealed};
use fogbound_circuits::world::{Position, Room, Step};
use fogbound_core::arena::{Played, Round};
use fogbound_core::game::{Circuit, SecretRng};

use super::atlas::Atlas;
use super::follow;
use super::moves::{ENROL, SETTLE, TELL, WALK};
use super::secrets::{Open, chain, room_at};
use super::state::{Leaf, Phase, SettleMove, State};
use crate::world::draft::Draft;
use crate::world::mode::Mode;
use crate::world::race::{decode, field, move_of, word};
use crate::world::view::{Progress, View};

impl Open {
    /// Seals the keys that the explorer holds, as its move with this journaled salt has done.
    fn reseal(&mut self, view: &View, salt: Option<&[u8]>) -> Result<()> {
        let salt = decode(salt.unwrap_or_default()).context("the journaled salt is damaged")?;
        self.keys = Sealed::new(field(salt), view.keys.code().into());
        Ok(())
    }

    fn learn_settling(
        &mut self,
        view: &mut View,
        played: &Played,
        state: &State,
        salt: Option<&[u8]>,
    ) -> Result<()> {
        let position = state.position()?;
        let entry = &state.entry;
        let SettleMove { record, .. } = decode(move_of(played, state.mover)?)?;
        let knowers = if entry.isNew { 0 } else { entry.target.room.knowers } | 1 << state.mover;
        self.atlas.set(position, Leaf { record, knowers });
        if state.mover != self.seat {
            return Ok(());
        }
        let (_, room) = self.entered(state)?;
        view.see(played, room_at(position, room).context("a record holds no room")?);
        self.reseal(view, salt)?;
        self.records.insert(room.value, room);
        self.visits.insert(position, (played.round.number, room.key));
        Ok(())
    }
}

impl Mode for Open {
    const NAME: &'static str = "world-open";
    const LABEL: &'static str = "open";
    const ABOUT: &'static str =
        "Explorers take turns and see each other, but not each other's rooms";
    const CIRCUITS: &'static [Circuit] = &[ENROL, WALK, TELL, SETTLE];
    const RULES_CODE: &'static str = include_str!("OpenRules.hex");
    const MOVE_GAS: u64 = 1_150_000;
    const RIVAL_GAS: u64 = 800_000;
    const TURNS: [u32; 2] = [2, 1];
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
        decode(&round.state).is_ok_and(|state: State| state.phase != Phase::Tell)
    }

    fn learn(&mut self, view: &mut View, played: &Played, secret: Option<&[u8]>) -> Result<()> {
        let state: State = decode(&played.round.state)?;
        match state.phase {
            Phase::Enrol => {
                let parts = secret.and_then(<[u8]>::split_first_chunk);
                let parts = parts.and_then(|(key, start)| Some((*key, start.try_into().ok()?)));
                let (key, start) = parts.context("the journaled key is damaged")?;
                self.secret = Some(SecretKey(key));
                self.links = chain(start, self.seat, &state.race);
            }
            Phase::Walk if state.mover == self.seat => {
                let (step, position) = state.step(played)?;
                view.take_step(step)?;
                if let Some(seen) = view.rooms.get(&position) {
                    view.see(played, seen.room);
                }
                match step {
                    Step::Walk(_) => self.reseal(view, secret)?,
                    Step::Hall => self.keys = Sealed::default(),
                    Step::Stay => {}
                }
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
            Phase::Walk => self.walk(view, &state, step, rng),
            Phase::Tell => self.tell(&state, rng),
            _ => self.settle(view, &state, rng),
        }
    }

    fn is_visit(round: &Round, seat: u8) -> bool {
        decode(&round.state)
            .is_ok_and(|state: State| state.phase == Phase::Settle && state.mover == seat)
    }

    fn visits(&self) -> Vec<(u32, Position)> {
        let visits = self.visits.iter().map(|(&position, &(round, _))| (round, position));
        BTreeMap::from_iter(visits).into_iter().collect()
    }

    fn evidence(&self, round: u32, _: &mut dyn SecretRng) -> Result<Vec<u8>> {
        let visit = self.visits.values().find(|&&(settled, _)| settled == round);
        let &(_, seed) = visit.context("this seat saw no room in that round")?;
        Ok(word(seed).abi_encode())
    }

    fn examine(played: &Played, seat: u8, seed: &[u8]) -> Option<(Position, Room)> {
        let state = decode(&played.round.state)
            .ok()
            .filter(|state: &State| state.phase == Phase::Settle)?;
        let SettleMove { record, .. } = decode(move_of(played, seat).ok()?).ok()?;
        let position = state.position().ok()?;
        let record = Sealed::open(field(record), field(decode(seed).ok()?))?;
        Some((position, room_at(position, record)?))
    }
}
