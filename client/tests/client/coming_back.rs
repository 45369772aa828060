//! What a front end needs in order to outlive its process: a kept chain, a kept offer, and a look back.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use alloy::primitives::Bytes;
use fogbound::battleship::{self, Battleship, BattleshipPlayer};
use fogbound::chain::{Chain, ChainError, Embedded, Transaction, development_wallet};
use fogbound::clock::{Clock, Sleep};
use fogbound::friendly::{
    self, Audience, FriendlyGame, FriendlyOffer, FriendlyTerms, Gear, KeptOffer, Listing,
};
use fogbound::game::Playable;
use fogbound::relay::MemoryRelay;
use fogbound::session::{Command, Commentary, Commentator, Control, Sandbox, Session, Snapshot};
use fogbound::staking::Proposal;
use fogbound::{Journal, Keyring, MemoryKeyFiles, clock};
use fogbound_circuits::battleship::FleetKind;
use futures_util::future::try_join;
use pollster::FutureExt;
use serde_json::{Value, json};

use crate::support::{keys, stakes};

type Blocks = Arc<Mutex<Vec<Vec<u8>>>>;

/// A clock whose date never changes, and whose timers run.
struct CoarseClock(Duration);

impl Clock for CoarseClock {
    fn now(&self) -> Duration {
        self.0
    }

    fn uptime(&self) -> Duration {
        clock::system().uptime()
    }

    fn sleep(&self, time: Duration) -> Sleep {
        clock::system().sleep(time)
    }
}

fn funded() -> Embedded {
    let chain = Embedded::default();
    (0..2).for_each(|seat| chain.fund(development_wallet(seat).address()));
    chain
}

/// A chain that goes on from these blocks, and adds its own to them.
fn kept_chain(blocks: &Blocks) -> Arc<Embedded> {
    let (known, store) = (blocks.lock().unwrap().clone(), blocks.clone());
    let keep = move |block: &[u8]| {
        store.lock().unwrap().push(block.to_vec());
        Ok(())
    };
    Arc::new(funded().kept(&known, Box::new(keep)).unwrap())
}

fn next_question(session: &mut Session) -> Snapshot {
    loop {
        let snapshot = session.next().block_on().unwrap();
        if snapshot.question.is_some() || snapshot.is_finished {
            return snapshot;
        }
    }
}

/// Takes the first choice so many times, and gives the snapshot before each and the one after all.
fn play(session: &mut Session, turns: usize) -> Vec<Snapshot> {
    let mut seen = vec![next_question(session)];
    while let Some(last) = seen.last().filter(|last| seen.len() <= turns && !last.is_finished) {
        let choice = last.question.as_ref().unwrap().choices[0].clone().into();
        session.commands().send(Command::Choose { round: last.round, choice });
        seen.push(next_question(session));
    }
    seen
}

fn shown(snapshot: &Snapshot) -> Value {
    json!([snapshot.round, snapshot.view, snapshot.story, snapshot.moves])
}

fn friendly_terms() -> FriendlyTerms {
    let config = battleship::config(FleetKind::Classic);
    FriendlyTerms {
        seats: 2,
        config,
        attachment: Bytes::new(),
        clock: 600,
        reserve: 0,
        proofs: None,
    }
}

#[test]
fn a_practice_match_goes_on_from_its_kept_blocks_and_is_paid_out() {
    let (blocks, journal) = (Blocks::default(), Arc::new(Journal::in_memory().unwrap()));
    let sit = |drivers| {
        Session::practice(drivers, Battleship::presenter(), Control::Person, Some(1), "a chain")
    };
    let sandbox = Sandbox::on(kept_chain(&blocks), keys::<Battleship>()).block_on().unwrap();
    let proposal =
        Proposal { stakes: stakes(), seats: 2, config: battleship::config(FleetKind::Classic) };
    let relays = MemoryRelay::default().connector();
    let mut first = sit(sandbox
        .start::<Battleship>(proposal, Bytes::new(), journal.clone(), relays)
        .block_on()
        .unwrap());
    let before = play(&mut first, 4);

    let sandbox = Sandbox { chain: kept_chain(&blocks), ..sandbox };
    let mut second =
        sit(sandbox.resume::<Battleship>(first.invitation(), journal).block_on().unwrap());
    while second.warm_up_slice() {}
    let after = play(&mut second, 101);
    assert_eq!(shown(&after[0]), shown(&before[4]));
    let last = after.last().unwrap();
    assert!(last.is_finished && last.seats.iter().any(|seat| !seat.paid.0.is_zero()));

    for then in before.iter().chain(&after[..after.len() - 1]) {
        let again = second.look_back(then.round).unwrap();
        assert_eq!(shown(&again), shown(then));
        assert!(again.winners.is_none() && !again.is_finished);
    }
    assert_eq!(shown(&second.look_back(usize::MAX).unwrap()), shown(last));
}

#[test]
fn a_block_that_cannot_be_kept_does_not_count_and_a_damaged_one_is_refused() {
    let full = Box::new(|_: &[u8]| Err(ChainError::Node("the disk is full".into())));
    let chain = funded().kept(&[], full).unwrap();
    let sent = chain.send(&development_wallet(0), Transaction::create([0])).block_on();
    assert!(sent.unwrap_err().to_string().contains("the disk is full"));
    assert_eq!(chain.head().block_on().unwrap().number, 0);

    let damaged = funded().kept(&[vec![1, 2, 3]], Box::new(|_| Ok(())));
    assert!(damaged.err().unwrap().to_string().contains("damaged"));
}

#[test]
fn a_kept_offer_seats_a_guest_with_the_first_invitation_and_never_starts_a_second_match() {
    let relay = MemoryRelay::default();
    // A browser's clock can be so coarse that a whole meeting falls into one of its ticks.
    let stopped: Arc<dyn Clock> = Arc::new(CoarseClock(clock::system().now()));
    let gear = || {
        let journal = Arc::new(Journal::in_memory().unwrap());
        let keyring = Keyring::new(Arc::new(MemoryKeyFiles::default()), journal.clone());
        Gear { journal, keyring, connect: relay.clone().connector(), clock: stopped.clone() }
    };
    let (game, host, guest) = (FriendlyGame::of::<Battleship>(), gear(), gear());
    let relays = vec![MemoryRelay::address()];
    let listing =
        Listing { relays: relays.clone(), name: "Ada".into(), is_private: true, open_for: 600 };
    let first =
        FriendlyOffer::open(game, &host, friendly_terms(), listing, &()).block_on().unwrap();
    let (invitation, bytes) = (first.invitation(), first.kept().to_bytes());
    drop(first);

    let reopen = || {
        let kept = KeptOffer::from_bytes(&bytes).unwrap();
        FriendlyOffer::reopen(game, &host, kept, Bytes::new(), &()).block_on()
    };
    let joining =
        friendly::join(game, &guest, invitation.offer().unwrap(), Bytes::new(), &relays, &());
    let (hosted, joined) = try_join(reopen().unwrap().wait(&()), joining).block_on().unwrap();
    let (hosted, joined) = (hosted.unwrap(), joined.unwrap());
    assert_eq!(hosted.invitation(), joined.invitation());
    assert!(invitation.leads_to(hosted.invitation()));
    assert!(reopen().err().unwrap().to_string().contains("the offer is taken"));

    let mut with_another_key = bytes.clone();
    *with_another_key.last_mut().unwrap() ^= 1;
    assert!(KeptOffer::from_bytes(&with_another_key).is_none());
}

#[test]
fn a_seat_and_a_spectator_look_back_at_a_friendly_match() {
    let game = FriendlyGame::of::<Battleship>();
    let seats = friendly::practice(game, &friendly_terms(), clock::system(), &|_| ()).unwrap();
    let (gear, entry) = (seats[0].gear().clone(), seats[0].entry().clone());
    let mut session =
        Session::friendly_practice(seats, Battleship::presenter(), Control::Person, Some(1));
    let seen = play(&mut session, 3);
    session.commands().send(Command::Resign);
    assert!(next_question(&mut session).is_finished);
    for then in &seen[..3] {
        assert_eq!(shown(&session.look_back(then.round).unwrap()), shown(then));
    }

    let mut session = session.with_names(vec!["You".into(), "Ben".into()]);
    assert_eq!(session.look_back(2).unwrap().story, ["You hid a fleet.", "Ben hid a fleet."]);

    let player: &BattleshipPlayer = session.erased_player().unwrap().downcast_ref().unwrap();
    let commentary = Commentary::of::<Battleship>(Battleship::commentary, |_| None);
    let mut commentator = Commentator::new(commentary, player.spectator_key()).counting_players();
    let mut audience =
        Audience::after(friendly::FriendlySeat::open(game, &gear, entry).unwrap()).unwrap();
    let [early, last] = [4, usize::MAX]
        .map(|rounds| audience.look_back(&mut commentator, rounds).block_on().unwrap());
    assert_eq!(last.names(), ["Player 1", "Player 2"]);
    assert!(last.is_finished && !early.is_finished && !early.seats[0].resigned);
    assert!(early.story.len() < last.story.len() && last.story.starts_with(&early.story));
    assert_ne!(early.board.unwrap(), last.board.unwrap());
}
