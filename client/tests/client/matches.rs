use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use alloy::primitives::aliases::U96;
use alloy::primitives::{Bytes, U256};
use fogbound::arena::Seats;
use fogbound::battleship::{Battleship, Choice};
use fogbound::chain::{Embedded, development_wallet};
use fogbound::game::Illegal;
use fogbound::{Action, Client, Deployment, Driver, Journal, Keys, Stakes, Step};
use fogbound_circuits::battleship::{Fleet, FleetKind, Setup, Square};

use crate::rng;

struct Table {
    clock: Arc<AtomicU64>,
    drivers: [Driver<Battleship>; 2],
}

fn table() -> Table {
    let clock = Arc::new(AtomicU64::new(1000));
    let time = clock.clone();
    let chain = Arc::new(Embedded::with_clock(move || time.load(Ordering::Relaxed)));
    let keys = Arc::new(
        Keys::development(&fogbound::game::Blueprint::of::<Battleship>(), None, &|_| ()).unwrap(),
    );
    let deployment = Deployment::create(&*chain, &development_wallet(0), &keys).unwrap();
    let [host, guest] = [0, 1].map(|seat| {
        let (journal, wallet) = (Arc::new(Journal::in_memory().unwrap()), development_wallet(seat));
        chain.fund(wallet.address());
        let client = Client::new(chain.clone(), deployment.clone(), keys.clone(), journal, wallet);
        client.unwrap().with_rng(rng(seat.into()))
    });
    let (stake, bond) = (U96::from(1000), U96::from(100));
    let stakes = Stakes {
        stake,
        bond,
        clock: 60,
        open_for: 60,
        confirmations: 1,
        guests: vec![],
        channel: None,
    };
    let host = host.host(stakes, 2, Bytes::from([0])).unwrap();
    let guest = guest.join(host.invitation().clone()).unwrap();
    Table { clock, drivers: [host, guest] }
}

fn placed() -> Choice {
    Choice::Place(Setup::example().board.fleet().clone())
}

impl Table {
    fn step(&mut self, seat: usize, choice: Choice) -> Step {
        self.drivers[seat].step(|_| Some(choice)).unwrap()
    }

    fn payouts(&self) -> [U256; 2] {
        let record = self.drivers[0].record();
        [0, 1].map(|seat| record.paid(record.players[seat]))
    }
}

#[test]
fn an_illegal_choice_gets_a_reason_and_costs_nothing() {
    let mut table = table();
    let refused = |reason: &str| Step::Refused(Illegal(reason.into()));
    let fire = || Choice::Fire(Square::default());
    assert_eq!(table.drivers[0].step(|_| None).unwrap(), Step::Asking);
    assert_eq!(table.step(1, placed()), Step::Waiting);
    assert_eq!(table.step(0, fire()), refused("place your fleet first"));
    let unfinished = Choice::Place(Fleet::empty(FleetKind::Classic));
    assert_eq!(table.step(0, unfinished), refused("place all five ships first"));
    let ladder = Choice::Place(Fleet::random(FleetKind::Ladder, &mut rng(0)));
    assert_eq!(table.step(0, ladder), refused("this match has another fleet"));

    for (seat, choice) in [(0, placed()), (1, placed()), (0, fire()), (1, fire())] {
        assert!(matches!(table.step(seat, choice), Step::Sent(_)));
    }
    assert_eq!(table.step(0, fire()), refused("you already fired at A1 (hit)"));
    assert_eq!(table.step(0, placed()), refused("your fleet is already placed"));
    assert_eq!(table.drivers[0].sent().len(), 3);
}

#[test]
fn the_clock_runs_out_after_its_last_second() {
    let mut table = table();
    table.clock.store(1060, Ordering::Relaxed);
    assert_eq!(table.step(1, placed()), Step::Waiting);
    assert!(matches!(table.step(0, placed()), Step::Sent(_)));

    table.clock.store(1121, Ordering::Relaxed);
    assert_eq!(table.step(1, placed()), Step::Waiting);
    assert!(matches!(table.step(0, placed()), Step::Sent(sent) if sent.action == Action::Slash));
    assert_eq!(table.step(0, placed()), Step::Finished);
    assert_eq!(table.payouts(), [2200, 0].map(U256::from));
}

#[test]
fn the_hundredth_shot_is_answered_without_asking_and_still_wins() {
    let mut table = table();
    table.step(0, placed());
    table.step(1, placed());
    // Both fleets cover A1, which both players leave for last.
    for square in Square::all().rev() {
        for seat in [0, 1] {
            let forced = (seat, square) == (1, Square::default());
            let step = table.drivers[seat].step(|_| (!forced).then_some(Choice::Fire(square)));
            assert!(matches!(step.unwrap(), Step::Sent(_)), "{square}");
        }
    }
    assert_eq!(table.step(0, placed()), Step::Finished);
    assert_eq!(table.drivers[0].record().ending.unwrap().winners, Seats(0b01));
    assert_eq!(table.drivers[0].view().unwrap().ours.shots().len(), 99);
    assert_eq!(table.payouts(), [2100, 100].map(U256::from));
}
