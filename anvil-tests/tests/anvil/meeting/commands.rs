//! Strangers with a `fog` each, and nothing but a funded wallet.

use std::fs;
use std::time::{Duration, Instant};

use alloy::primitives::U256;
use alloy::primitives::utils::parse_ether;
use fogbound::relay::Server;
use serde_json::json;

use crate::support::{Anvil, Person, Program, SEPOLIA, relay};

/// Two people with empty data folders, whose list of relays names only this one.
pub fn strangers(anvil: &Anvil, relay: &Server) -> [Person; 2] {
    [0, 1].map(|account| {
        let person = Person::new(account).on(&anvil.url);
        fs::create_dir(person.path("data")).unwrap();
        fs::write(person.path("data/relays.txt"), relay.url().as_str()).unwrap();
        person
    })
}

/// Places a program's fleet as soon as it is asked to.
fn place_fleet(program: &mut Program) {
    let ask = program.expect(&["ask"]);
    program.choose_first(&ask);
}

/// The time from starting `fog host` until the first shot has reached the other player.
fn time_to_the_first_shot() -> Duration {
    let anvil = Anvil::with(&["--chain-id", SEPOLIA, "--block-time", "1", "--base-fee", "1000000"]);
    Person::new(2).on(&anvil.url).ok("deploy battleship");
    let relay = relay();
    let [alice, bob] = strangers(&anvil, &relay);

    let start = Instant::now();
    let mut host = alice.program("host battleship --yes");
    let invitation = host.expect(&["invitation"])["invitation"].as_str().unwrap().to_owned();
    let offered = start.elapsed();
    let mut guest = bob.program(&format!("join {invitation} --yes"));
    host.expect(&["start"]);
    let started = start.elapsed();
    place_fleet(&mut host);
    place_fleet(&mut guest);
    let ask = host.expect(&["ask"]);
    assert!(ask["choices"][0]["fire"].is_string(), "{ask}");
    host.choose_first(&ask);
    assert!(guest.expect(&["ask"])["choices"][0]["fire"].is_string());
    let shot = start.elapsed();
    println!("offer after {offered:.1?}, start after {started:.1?}, first shot after {shot:.1?}");
    shot
}

#[test]
#[ignore = "timed: needs the machine to itself"]
fn from_empty_folders_to_the_first_shot_takes_ten_seconds_at_most() {
    assert!(time_to_the_first_shot() <= Duration::from_secs(10));
}

#[test]
fn strangers_deploy_meet_in_the_lobby_and_play_to_the_payout_with_personal_keys() {
    let anvil = Anvil::testnet();
    let relay = relay();
    let [alice, bob] = strangers(&anvil, &relay);
    assert!(
        alice.refused("host battleship", "pass --yes").contains("Deploy   4 missing contracts")
    );
    let mut host = alice.start("host battleship --yes --bot --name Zoë");
    host.expect("Gas      at most");
    assert!(host.expect("Longest").contains("can stall for 4h"), "{}", host.text);
    let invitation = host.invitation();
    let deployments = anvil.sent_by(alice.address());

    let lobby = bob.ok("lobby");
    for part in
        ["battleship with the classic fleet", "\"Zoë\"", "1 of 2 seats", "clock 2m, reserve 15m"]
    {
        assert!(lobby.contains(part), "{lobby}");
    }
    let offers = bob.json("lobby --json");
    assert_eq!(
        (&offers[0]["invitation"], &offers[0]["host"]),
        (&json!(invitation), &json!(alice.address()))
    );
    let stranger = Person::new(5).on(&anvil.url);
    let spectator = stranger.start(&format!("watch {invitation}"));
    let played = bob.ok(&format!("join {} --yes --bot", &lobby[..12]));
    let printed = played + &host.succeed();
    assert!(printed.contains("who goes by \"Zoë\"") && !printed.contains("dispute"), "{printed}");
    assert!(spectator.succeed().contains(&bob.address().to_string()));

    let [funds, stake] = ["10000", "0.01"].map(|amount| parse_ether(amount).unwrap());
    let wealth = [&alice, &bob].map(|person| anvil.wealth(person.address()));
    let won = U256::from(printed.matches("You won.").count() % 2) * stake;
    assert_eq!((wealth[0] + wealth[1], wealth[0].abs_diff(funds)), (funds + funds, won));
    assert!(
        anvil.sent_by(alice.address()) <= deployments + 2 && bob.json("lobby --json") == json!([])
    );
}

#[test]
fn strangers_who_play_on_the_chain_need_the_relay_only_to_meet() {
    let anvil = Anvil::start();
    let [alice, bob] = [0, 1].map(|account| Person::new(account).on(&anvil.url));
    let relay = relay();
    let flags = format!("--yes --max-gas 1ether --relay {}", relay.url());
    let mut host = alice.start(&format!("host battleship --on-chain {flags}"));
    let mut guest = bob.start(&format!("join {} {flags}", host.invitation()));
    guest.expect("on the chain, each a transaction");
    guest.expect("You have a seat");
    drop((relay, guest));
    host.types("A1");
    host.expect("You hid a fleet");
    assert!(bob.ok("resign --yes").contains("you lost"));
}

#[test]
fn setup_remembers_the_node_and_the_name_and_starts_no_keys() {
    let anvil = Anvil::testnet();
    let relay = relay();
    let [person, _] = strangers(&anvil, &relay);
    let person = person.on("");
    assert!(person.ok("setup").contains("name a node"));
    person.refused("setup --keys fogbound-kyes", "holds no keys");
    person.refused("setup --name \u{1b}[2J", "no control codes");
    person.refused(&format!("setup --rpc-url {}", relay.url().as_str().replace("ws", "http")), "");
    assert!(!person.path("data/settings.json").exists());

    let first = person.ok(&format!("setup --name Alice --rpc-url {}", anvil.url));
    assert!(
        first.contains(&person.address().to_string()) && first.contains("10000 ETH on Sepolia")
    );
    let settings = || fs::metadata(person.path("data/settings.json")).unwrap().modified().unwrap();
    let written = settings();
    assert_eq!((person.ok("setup"), settings()), (first, written));
    assert!(person.ok("keys list").contains("no keys") && !person.path("fogbound-keys").exists());

    assert_eq!(person.json("matches --json"), json!([]));
    let mut host = person.start("host battleship --yes");
    host.invitation();
    assert_eq!(person.json("lobby --json")[0]["name"], "Alice");
    host.interrupt();
    assert!(host.succeed().contains("The offer is withdrawn"));
    assert_eq!(person.json("lobby --json"), json!([]));
}
