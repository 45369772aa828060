//! The hidden world: between bots with development keys, and between friends with ceremony keys.

use fogbound::world::{Mode, Open, Traceless, Tracks};
use serde_json::json;

use crate::support::{Anvil, Friends, Person, TestPowers, copy_folder, relay};

const DOUBT: &str = " It may have changed since.";

/// Plays two moves each. Bob's guard answers for him while he is away, and Alice shows a room to somebody
/// with no seat.
fn friends_explore(mode: &str, power: u32, is_in_channel: bool) {
    let anvil = Anvil::testnet();
    let powers = TestPowers::new(power);
    let relay = relay();
    let [alice, bob, carol] = [0, 1, 5].map(|who| Person::new(who).on(&anvil.url));
    alice.ok(&format!("keys trust {}", powers.digest));
    alice.ok(&format!("keys fetch --games world-{mode} --ptau {}", powers.path().display()));
    let advice = alice.ok(&format!("keys new --games world-{mode}"));
    assert!(advice.contains(&format!("world-{mode}: made by you")), "{advice}");
    copy_folder(&alice.path(""), &bob.path(""));

    let place = if is_in_channel { format!(" --relay {}", relay.url()) } else { String::new() };
    let mut host =
        alice.start(&format!("host world --mode {mode} --moves 2 --clock 10m --yes{place}"));
    let invitation = host.invitation();
    let mut guest = bob.start(&format!("join {invitation} --yes"));
    guest.expect(&format!("world-{mode} with 2 moves each"));
    // In the other modes the host is asked only once the guest has enrolled.
    if mode == "traceless" {
        guest.types("/costs");
        guest.types("stay");
        guest.expect("(You: proof");
    }
    host.expect("Move 1 of 2.");
    drop(guest);

    let mut guard = bob.start("guard");
    host.types("up");
    host.expect("You went up to 16,15.");
    guard.expect("you owe a move");

    alice.refused("share --room 3,3", "you have not stood in 3,3");
    alice.refused("share --room north", "is no room");
    let shared = alice.ok("share --room 16,15");
    let watch = shared.lines().find_map(|line| line.strip_prefix("fog ")).unwrap();
    let shown = carol.ok(watch);
    let facts = shown.lines().find(|line| line.starts_with("16,15 is a")).expect(&shown);
    assert_eq!(facts.ends_with(DOUBT), mode == "tracks", "{shown}");
    let (start, last) = watch.split_at(watch.len() - 1);
    carol.refused(&format!("{start}{}", if last == "0" { 1 } else { 0 }), "a room is false");

    drop(guard);
    let rival = bob.start("resume --bot");
    assert!(host.expect("Move 2 of 2.").contains(facts.trim_end_matches(DOUBT)));
    host.types("hall");
    host.expect("share the pot");
    host.succeed();
    rival.succeed();
    let story = carol.ok(&format!("watch {invitation}"));
    assert_eq!(story.contains("Seat 0 went up to 16,15."), mode == "open", "{story}");
    assert!(story.contains("The moves ran out."), "{story}");
    assert_eq!(Friends { anvil, alice, bob }.winnings(), 0);
}

#[test]
fn bots_play_the_default_world_on_anvil_with_a_proof_for_each_move() {
    let anvil = Anvil::start();
    let report = Person::new(0)
        .json(&format!("demo world --moves 2 --seed 1 --json --rpc-url {}", anvil.url));
    assert_eq!(report["game"], "world-traceless", "{report}");

    let gas = anvil.gas_of_calls();
    let log = report["log"].as_array().unwrap();
    assert_eq!(log.iter().map(|sent| sent["gas"].clone()).collect::<Vec<_>>(), gas);
    assert!(!anvil.has_failed_transaction());

    // Each seat enters the world, makes two moves, and answers the other's two.
    let moves = log.iter().filter(|sent| sent["action"] == "move");
    assert_eq!(moves.count(), 10, "{report}");
    assert_eq!([&report["moves"], &report["proofs"]], [10; 2]);

    // Nobody gets out in two moves, so both have their deposits back.
    assert_eq!(report["payouts"], json!(["11000000000000000", "11000000000000000"]));
    assert!(anvil.balance(report["arena"].as_str().unwrap().parse().unwrap()).is_zero());
}

#[test]
fn a_host_of_three_proposes_the_stake_as_the_bond_and_cannot_offer_less() {
    let anvil = Anvil::testnet();
    let powers = TestPowers::new(13);
    let [alice, bob, carol] = [0, 1, 5].map(|who| Person::new(who).on(&anvil.url));
    alice.ok(&format!("keys trust {}", powers.digest));
    alice.ok(&format!("keys fetch --games world-open --ptau {}", powers.path().display()));
    alice.ok("keys new --games world-open");
    let guests = format!("--against {} --against {}", bob.address(), carol.address());
    let terms = "--mode open --players 3 --moves 2 --stake 0.04ether";
    let hosting = format!("host world {terms} {guests} --keys fogbound-keys --on-chain --yes");

    alice.refused(&format!("{hosting} --bond 0.004ether"), "it must be the whole stake");
    let bond = alice.start(&hosting).expect("Bond");
    assert!(bond.contains(" 0.04 ETH"), "{bond}");
}

/// Plays on Hardhat, and holds the dearest seat to the mode's bounds as if it had paid for every advance.
fn gas_is_within_the_bounds<M: Mode>(players: u64, moves: u64) {
    let node = Anvil::hardhat_with(&["--chain-id", "31337"]);
    let flags = format!("--mode {} --players {players} --moves {moves}", M::LABEL);
    let report =
        Person::new(0).json(&format!("demo world {flags} --seed 1 --json --rpc-url {}", node.url));
    let gas_of = |action: &str, seat: Option<u64>| -> Vec<u64> {
        let log = report["log"].as_array().unwrap().iter();
        let sent = log.filter(|sent| sent["action"] == action);
        let sent = sent.filter(|sent| seat.is_none_or(|seat| sent["seat"] == seat));
        sent.map(|sent| sent["gas"].as_u64().unwrap()).collect()
    };
    let advances = gas_of("advance", None);
    println!("{flags}: advances {advances:?}");
    for seat in 0..players {
        let own = gas_of("move", Some(seat));
        println!("{flags}: moves of seat {seat} {own:?}");
        let paid: u64 = own.iter().chain(&advances).sum();
        let bound = (moves + 1) * (M::MOVE_GAS + (players - 1) * M::RIVAL_GAS);
        assert!(own.len() as u64 > moves && paid <= bound, "{flags}: {paid} gas");
    }
}

#[test]
#[ignore = "long"]
fn the_worlds_gas_bounds_hold_under_amsterdams_rules() {
    for players in 2..=4 {
        gas_is_within_the_bounds::<Traceless>(players, 3);
        gas_is_within_the_bounds::<Open>(players, 3);
        gas_is_within_the_bounds::<Tracks>(players, 2);
    }
}

#[test]
fn friends_explore_an_open_world_in_a_channel() {
    friends_explore("open", 13, true);
}

#[test]
#[ignore = "long"]
fn friends_explore_a_traceless_world_on_chain() {
    friends_explore("traceless", 15, false);
}

#[test]
#[ignore = "long"]
fn friends_leave_tracks_in_a_channel() {
    friends_explore("tracks", 16, true);
}
