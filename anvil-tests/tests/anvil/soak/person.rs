//! The person at a session, and the bot that stands in for them.

use fogbound::battleship::{self, Battleship, View};
use fogbound::game::Bot;
use fogbound::session::{Choice, Command, Snapshot};
use fogbound_circuits::battleship::{Setup, Square};
use rand::Rng;
use rand_chacha::ChaCha20Rng;

use super::log::{Fault, Log};

const LONGEST_THOUGHT: u64 = 12;

/// Both seats use one fleet and mostly aim at it, which keeps the games short.
fn choose(view: &View, dice: &mut ChaCha20Rng) -> battleship::Choice {
    let fleet = Setup::example().board.fleet().clone();
    if view.board.is_none() {
        return battleship::Choice::Place(fleet);
    }
    let hits = dice.gen_ratio(9, 10);
    let open = Square::all().filter(|&at| view.pending != Some(at) && view.aim(at).is_ok());
    battleship::Choice::Fire(open.min_by_key(|&at| fleet.ship_at(at).is_some() != hits).unwrap())
}

/// A bot that chooses as the people do.
pub struct AimingBot(ChaCha20Rng);

impl Bot<Battleship> for AimingBot {
    fn new(dice: ChaCha20Rng) -> Self {
        Self(dice)
    }

    fn choose(&mut self, view: &View) -> battleship::Choice {
        choose(view, &mut self.0)
    }
}

pub struct Person {
    dice: ChaCha20Rng,
    /// The round that they last saw, and when they will have made up their mind in it.
    thought: Option<(usize, u64)>,
}

impl Person {
    pub fn new(dice: ChaCha20Rng) -> Self {
        Self { dice, thought: None }
    }

    /// What they do on seeing a snapshot.
    pub fn react(&mut self, snapshot: &Snapshot, log: &Log) -> Option<Command> {
        if snapshot.stand_in.is_playing {
            log.count(Fault::PersonComesBack);
            return Some(Command::TakeOver);
        }
        let view =
            snapshot.view.as_ref().filter(|_| snapshot.winners.is_none())?.of::<Battleship>();
        let round = snapshot.round;
        let is_new = self.thought.is_none_or(|(seen, _)| seen != round);
        if is_new {
            self.thought = Some((round, log.now() + self.dice.gen_range(0..=LONGEST_THOUGHT)));
        }
        if snapshot.question.is_some() {
            let (_, ready_at) = self.thought.as_mut().filter(|(_, at)| *at <= log.now())?;
            // Somebody whose choice has had no effect makes it again after a while.
            *ready_at = log.now() + LONGEST_THOUGHT;
            return Some(Command::Choose { round, choice: self.choose(view) });
        }
        let is_early = is_new && self.dice.gen_ratio(1, 6);
        is_early.then(|| {
            log.count(Fault::PersonChoosesEarly);
            Command::ChooseEarly { round, choice: self.choose(view) }
        })
    }

    fn choose(&mut self, view: &View) -> Choice {
        Choice::of::<Battleship>(choose(view, &mut self.dice))
    }
}
