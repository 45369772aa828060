//! Two sessions of one match of battleship, on a relay in memory.

use std::sync::Arc;

use alloy::primitives::{B256, Bytes};
use fogbound::battleship::{self, Battleship};
use fogbound::chain::Wallet;
use fogbound::friendly::{self, FriendlyGame, FriendlySeat, FriendlyTerms};
use fogbound::game::Playable;
use fogbound::meeting::Signed;
use fogbound::relay::Connect;
use fogbound::session::{Command, Control, Session, Snapshot};
use fogbound::talk::wire::{Card, card_topic};
use fogbound_circuits::battleship::FleetKind;
use pollster::FutureExt;
use testkit::ManualClock;

pub const START: u64 = 1_800_000_000;

/// One player's session, and its latest snapshot.
pub struct Side {
    pub session: Session,
    pub now: Snapshot,
}

impl Side {
    pub fn new(mut session: Session) -> Self {
        Self { now: session.snapshot(), session }
    }

    pub fn friendly(seat: FriendlySeat, name: Option<&str>) -> Self {
        let session = Session::friendly(seat, Battleship::presenter(), Control::Person);
        Self::new(match name {
            Some(name) => session.with_talk(name, &[]),
            None => session,
        })
    }

    /// Takes a step without waiting for news. It places a fleet if it is asked for one.
    pub fn step(&mut self) {
        self.session.commands().wake();
        self.now = match self.now.is_finished {
            true => self.session.linger().block_on(),
            false => self.session.next().block_on().unwrap(),
        };
        if let Some(question) = self.now.question.as_ref().filter(|_| self.now.round < 2) {
            let choice = question.choices[0].clone().into();
            self.send(Command::Choose { round: self.now.round, choice });
        }
    }

    pub fn send(&self, command: Command) {
        self.session.commands().send(command);
    }

    /// What has happened at the table, in lines.
    pub fn remarks(&self) -> Vec<String> {
        self.now.remarks.iter().map(|remark| remark.line(self.now.name(remark.seat))).collect()
    }

    /// How many squares of the opponent's ships the view shows.
    pub fn ships_seen(&self) -> usize {
        let marks = self.now.view.as_ref().unwrap().of::<Battleship>().their_marks();
        marks.into_iter().filter(|&mark| mark == battleship::Mark::Ship).count()
    }
}

/// Lets both take more steps than any exchange needs.
pub fn settle(sides: &mut [Side]) {
    for _ in 0..12 {
        sides.iter_mut().for_each(Side::step);
    }
}

/// What a cheater in seat 1, or a stranger, can do on the relay.
pub struct Backstage {
    pub clock: Arc<ManualClock>,
    pub context: B256,
    /// The key of seat 1.
    pub signer: Wallet,
    pub connect: Connect,
}

impl Backstage {
    /// A card of seat 1's that says only that it is here.
    pub fn card(&self, number: u64) -> Card {
        let (context, signer) = (self.context, self.signer.address());
        Card { context, signer, time: START * 1000 + number, is_here: true, ..Card::default() }
    }

    pub fn publish(&self, topic: B256, packet: Bytes) {
        (self.connect)(&[]).publish(topic, packet);
    }

    pub fn sign_and_publish(&self, card: Card, key: &Wallet) {
        self.publish(card_topic(self.context), Signed::new(card, key).bytes().clone());
    }

    /// Every card that has been sent.
    pub fn cards(&self) -> Vec<Card> {
        let mut relay = (self.connect)(&[]);
        relay.follow(&[card_topic(self.context)]);
        relay.take().iter().map(|packet| Card::clone(&Signed::open(packet).unwrap())).collect()
    }
}

/// A friendly match with both fleets placed. A seat without a name does not talk.
pub fn friends(names: [Option<&str>; 2]) -> ([Side; 2], Backstage) {
    let (mut sides, backstage) = unstarted(names);
    settle(&mut sides);
    assert_eq!(sides[0].now.round, 2);
    (sides, backstage)
}

/// A friendly match before its first step.
pub fn unstarted(names: [Option<&str>; 2]) -> ([Side; 2], Backstage) {
    let clock = ManualClock::at(START);
    let config = battleship::config(FleetKind::Classic);
    let terms = FriendlyTerms {
        seats: 2,
        config,
        attachment: Bytes::new(),
        clock: 86_400,
        reserve: 0,
        proofs: None,
    };
    let seats =
        friendly::practice(FriendlyGame::of::<Battleship>(), &terms, clock.clone(), &|_| ());
    let [host, guest] = <[_; 2]>::try_from(seats.unwrap()).ok().unwrap();
    let signer = guest.gear().journal.friendly_signer(guest.entry()).unwrap().unwrap();
    let (context, connect) = (guest.invitation().context(), guest.gear().connect.clone());
    let sides = [Side::friendly(host, names[0]), Side::friendly(guest, names[1])];
    (sides, Backstage { clock, context, signer, connect })
}
