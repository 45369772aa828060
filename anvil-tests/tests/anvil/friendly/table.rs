//! The seats of one friendly match, on a network and a clock that the test controls.

use std::pin::pin;
use std::sync::Arc;
use std::task::{Context, Poll, Waker};
use std::time::Duration;

use alloy::primitives::{B256, Bytes};
use fogbound::arena::Seats;
use fogbound::chain::Url;
use fogbound::channel::{Kind, Message, SessionKey};
use fogbound::friendly::wire::{ProvenMove, Vote, position_after, topic_of};
use fogbound::friendly::{
    Audience, FriendlyGame, FriendlyOffer, FriendlySeat, FriendlyTerms, Gear, Listing, Proofs, join,
};
use fogbound::game::Game;
use fogbound::{Journal, Keyring, MemoryKeyFiles, StepResult};
use futures_util::future::{join as both, join_all};
use testkit::ManualClock;

use super::network::{Network, Packet, SPECTATOR};
use crate::support::HighCard;

/// The free seconds for each move, and each seat's reserve.
pub const CLOCK: u64 = 30;
pub const RESERVE: u64 = 20;
/// The seconds after which others give up on a seat with a whole reserve.
pub const OUT_OF_TIME: u64 = CLOCK + RESERVE + 7;

pub fn relays() -> Vec<Url> {
    vec!["wss://relay.invalid".parse().unwrap()]
}

pub fn terms(seats: u8, config: Bytes) -> FriendlyTerms {
    let (clock, reserve) = (CLOCK as u32, RESERVE as u32);
    FriendlyTerms { seats, config, attachment: Bytes::new(), clock, reserve, proofs: None }
}

pub fn listing() -> Listing {
    Listing { relays: relays(), name: String::new(), is_private: false, open_for: 3600 }
}

/// A network and a clock.
pub struct World {
    pub network: Network,
    pub clock: Arc<ManualClock>,
}

impl World {
    pub fn new() -> Self {
        Self { network: Network::default(), clock: ManualClock::at(1_000_000) }
    }

    /// A new player's journal and keys.
    pub fn gear(&self, owner: u8) -> Gear {
        let journal = Arc::new(Journal::in_memory().unwrap());
        let keyring = Keyring::new(Arc::new(MemoryKeyFiles::default()), journal.clone());
        Gear { journal, keyring, connect: self.network.connector(owner), clock: self.clock.clone() }
    }

    /// Runs `work` to its end, while the clock runs.
    pub fn run<T>(&self, work: impl Future<Output = T>) -> T {
        let mut work = pin!(work);
        for _ in 0..100_000 {
            if let Poll::Ready(output) = work.as_mut().poll(&mut Context::from_waker(Waker::noop()))
            {
                return output;
            }
            self.clock.advance(Duration::from_millis(20));
        }
        panic!("the work does not end");
    }
}

pub struct Table {
    pub world: World,
    pub game: FriendlyGame,
    pub gear: Vec<Gear>,
    pub seats: Vec<FriendlySeat>,
}

impl Table {
    /// Has a host and its guests meet.
    pub fn meet<G: Game>(terms: FriendlyTerms) -> Self {
        let (world, game) = (World::new(), FriendlyGame::of::<G>());
        let gear: Vec<Gear> = (0..terms.seats).map(|seat| world.gear(seat)).collect();
        let attachment = terms.attachment.clone();
        let offer = world.run(FriendlyOffer::open(game, &gear[0], terms, listing(), &())).unwrap();
        let invitation = offer.invitation();
        let signed = invitation.offer().unwrap();
        let guests =
            gear[1..].iter().map(|gear| join(game, gear, signed, attachment.clone(), &[], &()));
        let (host, guests) = world.run(both(offer.wait(&()), join_all(guests)));
        let seats: Vec<_> =
            [host].into_iter().chain(guests).map(|it| it.unwrap().unwrap()).collect();
        assert!((0..).zip(&seats).all(|(number, seat)| seat.number() == number));
        Self { world, game, gear, seats }
    }

    /// A match of high card, with so many turns between its first and its last round.
    pub fn high_card(seats: u8, turns: usize) -> Self {
        let proofs = Some(Proofs::Bulletproofs);
        Self::meet::<HighCard>(FriendlyTerms { proofs, ..terms(seats, vec![0; turns].into()) })
    }

    /// Has a seat of high card take a step, in which it shows `card` if it is asked.
    pub fn step(&mut self, seat: u8, card: Option<u8>) -> StepResult {
        self.seats[usize::from(seat)].step::<HighCard>(|_| card).unwrap()
    }

    /// Has these seats take a few steps, in which each shows one more than its number.
    pub fn play(&mut self, seats: &[u8], steps: usize) {
        for _ in 0..steps {
            seats.iter().for_each(|&seat| _ = self.step(seat, Some(seat + 1)));
        }
    }

    /// Lets seconds pass, in each of which these seats do all that takes no choice.
    pub fn idle(&mut self, seats: &[u8], seconds: u64) {
        for _ in 0..seconds {
            self.world.clock.advance(Duration::from_secs(1));
            seats.iter().for_each(|&seat| _ = self.step(seat, None));
        }
    }

    /// Takes up a seat from its journal, as a new process would.
    pub fn restart(&mut self, seat: u8) {
        let gear = &self.gear[usize::from(seat)];
        let entry = gear.journal.friendly_entries().unwrap().remove(0);
        let mut reopened = FriendlySeat::open(self.game, gear, entry).unwrap();
        self.world.run(reopened.load_keys(&())).unwrap();
        self.seats[usize::from(seat)] = reopened;
    }

    /// The winners, the seats that resigned, those that ran out of time and those that cheated, once the
    /// match has ended for this seat.
    pub fn ending(&self, seat: u8) -> Option<[Vec<u8>; 4]> {
        let seat = &self.seats[usize::from(seat)];
        let record = seat.record();
        let late = record.slashed.without(seat.cheaters());
        Some(
            [record.ending?.winners, record.resigned, late, seat.cheaters()]
                .map(|it| it.iter().collect()),
        )
    }

    /// The position of a seat's current round.
    pub fn position(&self, seat: u8) -> B256 {
        let seat = &self.seats[usize::from(seat)];
        seat.record().played.iter().fold(seat.invitation().context(), position_after)
    }

    /// Signs anything with a seat's key.
    pub fn sign(
        &self,
        seat: u8,
        (round, epoch): (u32, B256),
        kind: Kind,
        content: Bytes,
    ) -> Message {
        let at = usize::from(seat);
        let wallet =
            self.gear[at].journal.friendly_signer(self.seats[at].entry()).unwrap().unwrap();
        SessionKey::new(&wallet, self.seats[at].invitation())
            .sign(epoch, round, kind, seat, content)
    }

    /// The round and the position at which a seat is.
    pub fn place(&self, seat: u8) -> (u32, B256) {
        (self.seats[usize::from(seat)].record().played.len() as u32, self.position(seat))
    }

    /// A move of `seat` with no proofs, in the round in which `viewer` is.
    pub fn bare_move(&self, seat: u8, viewer: u8, data: &[u8]) -> Message {
        let made = ProvenMove { data: data.to_vec().into(), proofs: Vec::new() };
        self.sign(seat, self.place(viewer), Kind::Move, made.to_content())
    }

    /// A vote of `seat` that another is late, in the round in which that other is.
    pub fn accusation(&self, seat: u8, against: u8) -> Message {
        let (vote, (round, position)) =
            (Vote { against, for_cheating: false }, self.place(against));
        self.sign(seat, (round, vote.epoch(position)), Kind::Drop, vote.to_content())
    }

    /// A resignation of `seat` that counts from this round on.
    pub fn resignation(&self, seat: u8, round: u32) -> Message {
        self.sign(
            seat,
            (round, self.seats[0].invitation().context()),
            Kind::Resignation,
            [seat, 0].into(),
        )
    }

    /// Has the relay show a message to these seats alone.
    pub fn show(&self, message: &Message, shown_to: Seats) {
        let topic = topic_of(message, self.seats[0].invitation().context());
        let bytes = Message::pack(std::slice::from_ref(message));
        self.world.network.get().packets.push(Packet { topic, bytes, sender: SPECTATOR, shown_to });
    }

    pub fn mute(&self, seat: u8) {
        self.world.network.get().muted = Seats::only(seat);
    }

    /// A spectator who has seen all that the relay shows it.
    pub fn spectator(&self) -> Audience {
        let connect = self.world.network.connector(SPECTATOR);
        let invitation = self.seats[0].invitation().clone();
        let clock = self.world.clock.clone();
        let mut audience = Audience::follow(self.game, invitation, &connect, &[], clock).unwrap();
        while !audience.has_caught_up() {
            self.world.run(audience.look()).unwrap();
        }
        audience
    }
}

/// An ending in which these seats have won, and the others have fared as the indexes say.
pub fn ending(winners: &[u8], fate: usize, losers: &[u8]) -> Option<[Vec<u8>; 4]> {
    let mut ending: [Vec<u8>; 4] = Default::default();
    (ending[0], ending[fate]) = (winners.to_vec(), losers.to_vec());
    Some(ending)
}

pub const RESIGNED: usize = 1;
pub const LATE: usize = 2;
pub const CHEATED: usize = 3;
