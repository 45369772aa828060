//! Battleship's drivers, step by step.

use std::sync::Arc;
use std::time::Duration;

use alloy::primitives::aliases::U96;
use alloy::primitives::{Bytes, U256};
use fogbound::arena::Seats;
use fogbound::battleship::{Battleship, Choice};
use fogbound::chain::development_wallet;
use fogbound::game::{Illegal, Playable};
use fogbound::{Action, Client, Deployment, Driver, Journal, Stakes, StepResult};
use fogbound_circuits::battleship::{Fleet, FleetKind, Setup, Square};
use pollster::FutureExt;
use testkit::ManualClock;

use crate::support::{funded_chain, keys, rng, stakes};

struct Match {
    clock: Arc<ManualClock>,
    drivers: [Driver<Battleship>; 2],
}

fn placed() -> Choice {
    Choice::Place(Setup::example().board.fleet().clone())
}

impl Match {
    fn start() -> Self {
        let clock = ManualClock::at(1000);
        let chain = funded_chain(clock.clone());
        let keys = keys::<Battleship>();
        let deployment = Deployment::create(&chain, &development_wallet(0), keys.game()).unwrap();
        let [host, guest] = [0, 1].map(|seat| {
            let journal = Arc::new(Journal::in_memory().unwrap());
            let wallet = development_wallet(seat);
            let client =
                Client::new(chain.clone(), deployment.clone(), keys.clone(), journal, wallet);
            client.block_on().unwrap().with_rng(rng(seat.into()))
        });
        let stakes = Stakes { stake: U96::from(1000), bond: U96::from(100), clock: 60, ..stakes() };
        let host = host.host(stakes, 2, Bytes::from([0])).block_on().unwrap();
        let guest = guest.join(host.invitation().clone()).block_on().unwrap();
        Self { clock, drivers: [host, guest] }
    }

    fn step(&mut self, seat: usize, choice: Choice) -> StepResult {
        self.drivers[seat].step(|_| Some(choice)).block_on().unwrap()
    }

    fn payouts(&self) -> [U256; 2] {
        let record = self.drivers[0].record();
        [0, 1].map(|seat| record.paid(record.terms.players()[seat]))
    }
}

#[test]
fn an_illegal_choice_gets_a_reason_and_costs_nothing() {
    let mut game = Match::start();
    let refused = |reason: &str| StepResult::Refused(Illegal(reason.into()));
    let fire = || Choice::Fire(Square::default());
    assert_eq!(game.drivers[0].step(|_| None).block_on().unwrap(), StepResult::Asking);
    assert_eq!(game.step(1, placed()), StepResult::Waiting);
    assert_eq!(game.step(0, fire()), refused("place your fleet first"));
    let unfinished = Choice::Place(Fleet::empty(FleetKind::Classic));
    assert_eq!(game.step(0, unfinished), refused("place all five ships first"));
    let ladder = Choice::Place(Fleet::random(FleetKind::Ladder, &mut rng(0)));
    assert_eq!(game.step(0, ladder), refused("this match has another fleet"));

    for (seat, choice) in [(0, placed()), (1, placed()), (0, fire()), (1, fire())] {
        assert!(matches!(game.step(seat, choice), StepResult::Sent(_)));
    }
    assert_eq!(game.step(0, fire()), refused("you already fired at A1 (hit)"));
    assert_eq!(game.step(0, placed()), refused("your fleet is already placed"));
    assert_eq!(game.drivers[0].sent().len(), 3);
}

#[test]
fn the_clock_runs_out_after_its_last_second() {
    let mut game = Match::start();
    game.clock.advance(Duration::from_secs(60));
    assert_eq!(game.step(1, placed()), StepResult::Waiting);
    assert!(matches!(game.step(0, placed()), StepResult::Sent(_)));

    game.clock.advance(Duration::from_secs(61));
    assert_eq!(game.step(1, placed()), StepResult::Waiting);
    assert!(
        matches!(game.step(0, placed()), StepResult::Sent(sent) if sent.action == Action::Slash)
    );
    assert_eq!(game.step(0, placed()), StepResult::Finished);
    assert_eq!(game.payouts(), [2200, 0].map(U256::from));
}

/// Both fleets lie alike. Each seat fires at its own squares in order, and then seat 0 answers the last
/// shot without being asked.
fn fire_in_turn(shots: [&[Square]; 2]) -> Match {
    let mut game = Match::start();
    game.step(0, placed());
    game.step(1, placed());
    for (&first, &second) in shots[0].iter().zip(shots[1]) {
        for (seat, square) in [(0, first), (1, second)] {
            assert!(matches!(game.step(seat, Choice::Fire(square)), StepResult::Sent(_)));
        }
    }
    assert!(matches!(game.drivers[0].step(|_| None).block_on().unwrap(), StepResult::Sent(_)));
    for seat in [0, 1] {
        assert_eq!(game.step(seat, placed()), StepResult::Finished);
        let view = game.drivers[seat].view().unwrap();
        assert_eq!([view.ours.shots().len(), view.theirs.shots().len()], [shots[0].len(); 2]);
        assert!(view.pending.is_none() && !view.has_last_shot());
    }
    game
}

#[test]
fn a_sunk_seat_one_fires_its_last_shot_which_can_draw() {
    let fleet = Setup::example().board.fleet().clone();
    let hits: Vec<Square> = fleet.ships().iter().flat_map(|ship| ship.squares()).collect();
    let water = Square::all().find(|square| !hits.contains(square)).unwrap();
    let one_short = [&hits[1..], &[water]].concat();
    for (shots, paid) in [
        ([&hits, &hits], [1100, 1100]),
        ([&hits, &one_short], [2100, 100]),
        ([&one_short, &hits], [100, 2100]),
    ] {
        assert_eq!(fire_in_turn(shots.map(Vec::as_slice)).payouts(), paid.map(U256::from));
    }
}

#[test]
fn the_hundredth_shots_both_count_and_each_turn_meets_its_gas_target() {
    // Both fleets cover A1, which both players leave for last.
    let shots: Vec<Square> = Square::all().rev().collect();
    let game = fire_in_turn([&shots, &shots]);
    assert_eq!(game.drivers[0].record().ending.unwrap().winners, Seats(0b11));
    assert_eq!(game.payouts(), [1100, 1100].map(U256::from));

    let receipts = |seat: usize| game.drivers[seat].sent().iter().map(|sent| sent.receipt.gas);
    let [host, guest] = [0, 1].map(|seat| receipts(seat).collect::<Vec<_>>());
    assert_eq!(Battleship::most_turns(2, &[0]), Some(host.len() as u32 - 1));
    assert!(host.iter().sum::<u64>() < Battleship::MOST_GAS);
    // The deposits and the fleets come first, and only the last answer is verified on the chain.
    let dearest = host[2..host.len() - 1].iter().chain(&guest[2..]).max().unwrap();
    println!(
        "a turn: {dearest}; first {:?} and {:?}; last {:?}",
        &host[..2],
        &guest[..2],
        host.last()
    );
    assert!(*dearest <= 70_000);
}
