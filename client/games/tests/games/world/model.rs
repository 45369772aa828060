//! A dungeon that behaves as those of the three modes do, but keeps no secrets and so costs no time.

use std::collections::BTreeMap;

use fogbound_circuits::world::tracks::MEMORY;
use fogbound_circuits::world::{Room, Step};
use fogbound_core::arena::Played;
use fogbound_games::world::{Terms, USUAL_MOVES, View};
use rand::Rng;
use rand_chacha::ChaCha20Rng;

use crate::support::rng;

/// How long a fact holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Facts {
    /// For good, as in the open mode, and in the traceless one on its usual terms.
    Lasting,
    /// While somebody remembers it, as in the tracks mode.
    Fading,
    /// For so many moves, as in the traceless mode with shifts.
    Shifting(u16),
}

pub struct Model {
    pub views: Vec<View>,
    facts: Facts,
    values: BTreeMap<u64, u8>,
    /// The names that each explorer remembers, newest first.
    memories: Vec<Vec<u64>>,
    rng: ChaCha20Rng,
}

impl Model {
    pub fn new(facts: Facts, seats: u8, seed: u64) -> Self {
        let period = if let Facts::Shifting(period) = facts { period } else { 0 };
        let terms = Terms { limit: USUAL_MOVES, period };
        let views = (0..seats).map(|seat| View::new(seat, seats, terms)).collect();
        let memories = vec![Vec::new(); seats.into()];
        Self { views, facts, values: BTreeMap::new(), memories, rng: rng(seed) }
    }

    pub fn is_over(&self) -> bool {
        self.views.iter().any(|view| view.escapes() || view.progress.moves == view.terms.limit)
    }

    /// Lets every explorer make one move, which must be legal.
    pub fn lap(&mut self, mut choose: impl FnMut(&View) -> Step) {
        for seat in 0..self.views.len() {
            let step = choose(&self.views[seat]);
            self.step(seat, step);
        }
        let moves = self.views[0].progress.moves + 1;
        let shifts = matches!(self.facts, Facts::Shifting(period) if moves.is_multiple_of(period));
        if shifts {
            self.values.clear();
        }
        for view in &mut self.views {
            view.progress.moves = moves;
            view.progress.era += u16::from(shifts);
        }
    }

    fn step(&mut self, seat: usize, step: Step) {
        let view = &mut self.views[seat];
        view.take_step(view.allow(step).unwrap()).unwrap();
        let names = view.position.fact_names();
        let mut values = Room::drawn(self.rng.r#gen()).values();
        for (name, value) in names.into_iter().zip(&mut values) {
            *value = *self.values.entry(name).or_insert(*value);
        }
        view.see(&Played::default(), Room::from_values(values).at(view.position));
        if self.facts != Facts::Fading {
            return;
        }

        let memory = &mut self.memories[seat];
        memory.retain(|name| !names.contains(name));
        memory.splice(..0, names);
        memory.truncate(MEMORY);
        let rooms = view.rooms.keys().copied().filter(|room| !room.is_hall());
        let faded =
            rooms.filter(|room| room.fact_names().iter().any(|name| !memory.contains(name)));
        view.faded = faded.collect();
        self.values.retain(|name, _| self.memories.iter().any(|memory| memory.contains(name)));
    }
}
