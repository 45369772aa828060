//! How long races between bots take, and how much planning is worth.

use fogbound_core::game::Level::{self, Easy, Hard, Normal};
use fogbound_games::world::WorldBot;

use super::model::{Facts, Model};
use crate::support::rng;

/// What came of some seeded races.
struct Tally {
    /// The moves of each race, in rising order.
    lengths: Vec<u16>,
    /// The share of the races that somebody won.
    won: f64,
    /// The share of the races that each bot won alone.
    wins: Vec<f64>,
}

impl Tally {
    fn median(&self) -> u16 {
        self.lengths[self.lengths.len() / 2]
    }
}

/// Plays races, in which the bots take each seat in turn.
fn race(facts: Facts, levels: &[Level], races: usize) -> Tally {
    let seats = levels.len();
    let mut tally = Tally { lengths: Vec::new(), won: 0., wins: vec![0.; seats] };
    for seed in 0..races {
        let bot_in = |seat: u8| (usize::from(seat) + seed) % seats;
        let bot =
            |(at, &level): (usize, _)| WorldBot::with_level(rng(!(4 * seed + at) as u64), level);
        let mut bots: Vec<WorldBot> = levels.iter().enumerate().map(bot).collect();
        let mut model = Model::new(facts, seats as u8, seed as u64);
        while !model.is_over() {
            model.lap(|view| bots[bot_in(view.seat)].step(view));
        }
        let winners: Vec<_> = model.views.iter().filter(|view| view.escapes()).collect();
        tally.won += f64::from(!winners.is_empty()) / races as f64;
        if let [winner] = winners[..] {
            tally.wins[bot_in(winner.seat)] += 1. / races as f64;
        }
        tally.lengths.push(model.views[0].progress.moves);
    }
    tally.lengths.sort();
    let deciles = [1, 5, 9].map(|tenths| tally.lengths[races * tenths / 10]);
    let Tally { won, wins, .. } = &tally;
    println!("{facts:?} {levels:?}: moves {deciles:?}, won {won:.3}, alone {wins:.3?}");
    tally
}

fn races_reward_planning(facts: Facts, races: usize) {
    let equals = race(facts, &[Hard, Hard], races);
    assert!(equals.median() >= 50 && equals.won >= 0.95);
    assert!(race(facts, &[Hard, Easy], races).wins[0] >= 2. / 3.);
}

#[test]
fn races_are_long_and_won_and_reward_planning_where_facts_last() {
    races_reward_planning(Facts::Lasting, 150);
}

#[test]
fn races_are_long_and_won_and_reward_planning_where_facts_fade() {
    races_reward_planning(Facts::Fading, 100);
}

#[test]
fn each_level_beats_the_one_below() {
    for levels in [[Hard, Normal], [Normal, Easy]] {
        let wins = race(Facts::Lasting, &levels, 100).wins;
        assert!(wins[0] > 1.2 * wins[1]);
    }
}

#[test]
#[ignore = "long"]
fn a_thousand_races_of_each_kind_are_long_and_won_and_reward_planning() {
    for facts in [Facts::Lasting, Facts::Fading, Facts::Shifting(20)] {
        races_reward_planning(facts, 1000);
    }
    for levels in [&[Hard, Normal][..], &[Normal, Easy], &[Normal, Normal], &[Hard; 4]] {
        assert!(race(Facts::Lasting, levels, 1000).won >= 0.9);
    }
}
