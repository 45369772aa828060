//! Battleship's bot.

use fogbound_circuits::battleship::{Answer, Fleet, Ship, Square};
use fogbound_core::game::{Bot, Level};
use rand::Rng;
use rand::seq::SliceRandom;
use rand_chacha::ChaCha20Rng;

use super::game::Battleship;
use super::view::{Choice, Squares, View, set_of};

/// How much likelier a placement is for each unexplained hit that it covers.
const HIT_WEIGHT: u64 = 32;
/// Each ship's weight, to be shared among its placements. Whole numbers keep ties exact.
const SHIP_WEIGHT: u64 = 1 << 20;
/// How often the easy bot follows up a hit.
const EASY_ATTENTION: f64 = 0.15;

/// A bot that places its ships at random.
///
/// The hard one fires where the ships still afloat are likeliest to be. The normal one does so only once
/// it has hit a ship, and searches at random. The easy one mostly forgets that it has hit one.
pub struct DensityBot {
    rng: ChaCha20Rng,
    level: Level,
}

impl Bot<Battleship> for DensityBot {
    fn new(rng: ChaCha20Rng) -> Self {
        Self::at_level(rng, Level::Hard)
    }

    fn at_level(rng: ChaCha20Rng, level: Level) -> Self {
        Self { rng, level }
    }

    fn choose(&mut self, view: &View) -> Choice {
        if view.board.is_none() {
            return Choice::Place(Fleet::random(view.kind, &mut self.rng));
        }
        let takes_aim = match self.level {
            Level::Easy => has_wounded_a_ship(view) && self.rng.gen_bool(EASY_ATTENTION),
            Level::Normal => has_wounded_a_ship(view),
            Level::Hard => true,
        };
        let density = if takes_aim { density(view) } else { [0; 100] };
        let mut open: Vec<Square> = Square::all().filter(|&at| view.aim(at).is_ok()).collect();
        open.shuffle(&mut self.rng);
        let best = open.into_iter().max_by_key(|square| density[usize::from(square.index())]);
        Choice::Fire(best.unwrap_or_default())
    }
}

/// Whether the seat has hit a ship that is still afloat.
fn has_wounded_a_ship(view: &View) -> bool {
    let sunk = view.theirs.ships(view.kind).into_iter().filter(|ship| !ship.is_afloat);
    view.theirs.hits() > sunk.map(|ship| usize::from(ship.length)).sum()
}

/// Weighs each square by all the placements that cover it and fit what is known.
fn density(view: &View) -> [u64; 100] {
    let shots = view.theirs.shots();
    let fired = set_of(shots.iter().map(|shot| shot.square));
    let misses = set_of(shots.iter().filter(|s| s.answer == Answer::Miss).map(|s| s.square));

    let mut density = [0; 100];
    for wrecks in view.theirs.wreck_layouts() {
        for afloat in view.theirs.ships(view.kind).into_iter().filter(|ship| ship.is_afloat) {
            // A placement that is hit all over would have been called sunk.
            let fits = |covered: Squares| covered & (misses | wrecks) == 0 && covered & !fired != 0;
            let ships: Vec<Ship> =
                Ship::all(afloat.length).filter(|s| fits(set_of(s.squares()))).collect();
            for ship in &ships {
                let hits = (set_of(ship.squares()) & fired).count_ones();
                let weight = SHIP_WEIGHT / ships.len() as u64 * HIT_WEIGHT.pow(hits);
                for square in ship.squares() {
                    density[usize::from(square.index())] += weight;
                }
            }
        }
    }
    density
}
