//! A game of two fits a public relay, and a guest's own relay can carry it.

use std::time::Duration;

use alloy::primitives::Bytes;
use fogbound::battleship::DensityBot;
use fogbound::chain::{Chain, Embedded, development_wallet};
use fogbound::game::Bot;
use fogbound::{Action, ChannelTerms, Client, Deployment, Journal, Stakes, StepResult, clock};
use pollster::FutureExt;
use rand::SeedableRng;
use rand_chacha::ChaCha20Rng;
use std::sync::Arc;
use testkit::ManualClock;

use super::faulty_relay::FaultyRelay;
use crate::support::{self, Friends, Policy, PublicRelay, keys, stakes};

#[test]
fn a_turn_of_eight_seconds_takes_one_packet_and_a_long_one_two() {
    for (seconds, packets_a_turn) in [(8, 1), (30, 2)] {
        let clock = ManualClock::at(1_000_000);
        let chain = Arc::new(Embedded::with_clock(clock.clone()));
        (0..2).for_each(|seat| chain.fund(development_wallet(seat).address()));
        let at = Deployment::create(&chain, &development_wallet(0), keys().game()).unwrap();
        let relay = FaultyRelay::new(0);
        let client = |seat| {
            let journal = Arc::new(Journal::in_memory().unwrap());
            let chain: Arc<dyn Chain> = chain.clone();
            let client = Client::<fogbound::battleship::Battleship>::new(
                chain,
                at.clone(),
                keys(),
                journal,
                development_wallet(seat),
            );
            client.block_on().unwrap().with_relays(relay.connector(seat)).with_clock(clock.clone())
        };
        let relays = vec!["ws://127.0.0.1:1".parse().unwrap()];
        let terms = Stakes { channel: Some(ChannelTerms { patience: 600, relays }), ..stakes() };
        let host = client(0).host(terms, 2, Bytes::from([0])).block_on().unwrap();
        let guest = client(1).join(host.invitation().clone()).block_on().unwrap();
        let mut drivers = [host, guest];
        let mut bot = DensityBot::new(ChaCha20Rng::seed_from_u64(0));

        const TURNS: usize = 20;
        for turn in 0..TURNS {
            for _ in 0..seconds {
                clock.advance(Duration::from_secs(1));
                for driver in &mut drivers {
                    driver.step(|_| None).block_on().unwrap();
                }
            }
            let mover = &mut drivers[turn % 2];
            let step = mover.step(|view| Some(bot.choose(view))).block_on().unwrap();
            assert!(matches!(step, StepResult::Sent(sent) if sent.action == Action::Relay));
            // The mover sees its move at once, although the other's signature waits.
            assert_eq!(mover.record().played.len(), turn + 1);
        }
        // The guest's first signature goes by itself, as that of any new run does.
        let packets = relay.state().distinct_packets();
        assert!(packets.abs_diff(TURNS * packets_a_turn) <= 1, "{packets} at {seconds} s a turn");
    }
}

#[test]
fn relays_that_refuse_are_named_with_their_reasons_and_nothing_is_staked() {
    let Friends { alice, bob, anvil } = &Friends::new();
    let refusing = Policy { refuses_unknown_keys: true, ..Policy::default() };
    let relay = PublicRelay::start(refusing, clock::system());
    let host = format!("host battleship --yes --relay {}", relay.url());
    alice.refused(&host, "blocked: unknown key");
    relay.set(Policy::default());
    let mut host = alice.start(&host);
    let invitation = host.invitation();
    relay.set(refusing);
    bob.refused(&format!("join {invitation} --yes"), "blocked: unknown key");
    assert_eq!([alice, bob].map(|person| anvil.sent_by(person.address())), [0, 0]);
}

#[test]
fn the_guests_relay_carries_the_game_when_the_hosts_turns_against_it() {
    let friends = Friends::new();
    let Friends { alice, bob, .. } = &friends;
    let hosts = PublicRelay::start(Policy::default(), clock::system());
    let guests = support::relay();
    let mut host = alice.start(&format!("host battleship --yes --relay {}", hosts.url()));
    let join = format!("join {} --yes --bot --relay {}", host.invitation(), guests.url());
    let mut guest = bob.start(&join);
    guest.expect("You add the relay");
    host.types("A1");
    host.expect("Opponent fired");

    // Both remember the added relay through a restart.
    hosts.set(Policy { refuses_unknown_keys: true, ..Policy::default() });
    drop((host, guest));
    let mut host = alice.start("resume");
    let guest = bob.start("resume --bot");
    host.types("B2");
    assert!(host.expect("Relay ").ends_with("blocked: unknown key"));
    host.types("C3\nresign");
    let printed = host.succeed() + &guest.succeed();
    assert!(printed.contains("fired at C3") && !printed.contains("dispute"), "{printed}");
}
