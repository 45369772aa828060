//! The life of a staked match, through the commands.

use std::collections::BTreeSet;
use std::fs;
use std::sync::mpsc;

use alloy::consensus::Transaction as _;
use alloy::hex;
use fogbound::Invitation;
use serde_json::json;

use crate::support::{
    Friends, Person, Process, Proxy, Verdict, decode_transaction, relay, shown_winnings,
};

/// Has Bob pay into a match with whole terms whose host has left. It gives his process.
fn pay_alone(Friends { alice, bob, .. }: &Friends) -> Process {
    let host = format!("host battleship --yes --on-chain --against {}", bob.address());
    let invitation = alice.start(&host).invitation();
    assert!(invitation.parse::<Invitation>().is_ok());
    let mut guest = bob.start(&format!("join {invitation} --yes"));
    guest.expect("You have paid");
    guest
}

#[test]
fn a_deposit_can_be_taken_back_until_the_host_has_paid() {
    let friends = Friends::new();
    let bob = &friends.bob;
    let interrupted = pay_alone(&friends);
    interrupted.interrupt();
    assert!(interrupted.succeed().contains("You called off match"));

    drop(pay_alone(&friends));
    let second = pay_alone(&friends);
    assert!(second.text.contains("other matches under way"));
    drop(second);
    bob.refused("cancel", "name one of these matches");
    for pending in bob.json("matches --json").as_array().unwrap() {
        if pending["status"].as_str().unwrap().contains("waiting for the other deposits") {
            let cancel = format!("cancel {}", pending["match"].as_str().unwrap());
            assert!(bob.ok(&cancel).contains("came back"));
        }
    }
    assert_eq!(friends.winnings(), 0);
}

#[test]
fn an_offer_is_found_in_the_lobby_and_its_match_cannot_be_cancelled() {
    let friends = Friends::new();
    let Friends { alice, bob, .. } = &friends;
    let relay = relay();
    let place = format!("--relay {}", relay.url());
    let mut host =
        alice.start(&format!("host battleship --yes --clock 1h --fleet ladder --on-chain {place}"));
    let invitation = host.invitation();
    let lobby = bob.ok(&format!("lobby {place}"));
    assert!(lobby.contains("stake 0.01 ETH, bond 0.001 ETH, clock 1h"), "{lobby}");
    let id = &lobby[..12];

    let mut guest = bob.start(&format!("join {id} --yes {place}"));
    guest.expect("battleship with the ladder fleet on Sepolia");
    guest.expect("You have a seat");
    host.expect("You have a seat");
    drop(host);
    assert!(bob.ok(&format!("lobby {place}")).contains("no offers"));
    friends.carol().refused(&format!("join {invitation} --yes"), "the offer is taken");
    alice.refused(&format!("cancel {id}"), "the match has started");
    assert!(alice.ok("matches").contains("your move, within "));

    alice.refused("resign", "pass --yes");
    assert!(alice.ok("resign --yes").contains("you lost, and got 0.001 ETH"));
    guest.expect("You won. Opponent resigned.");
    assert_eq!(friends.winnings(), -10);
}

#[test]
fn leaving_is_not_resigning_and_the_match_moves_to_another_machine() {
    let friends = Friends::new();
    let invitation = friends.start_match();
    let Friends { alice, bob, anvil } = &friends;
    let _bot = bob.start("resume --bot");
    let mut first = alice.start("resume");
    first.types("A1\nB2\nquit");
    let mut printed = first.succeed();
    assert!(
        printed.contains("You fired at B2") && printed.contains("You owe a move by 20"),
        "{printed}"
    );
    printed += &alice.refused(&format!("join {invitation} --yes"), "the input ended");

    let laptop = Person::new(0).on(&anvil.url);
    laptop.refused("resume", "no open match");
    alice.ok("journal export moved");
    fs::copy(alice.path("moved"), laptop.path("moved")).unwrap();
    laptop.ok("journal import moved");
    let share = laptop.ok("share");
    let watch = &share.lines().last().unwrap()["fog ".len()..];
    let stranger = Person::new(5).on(&anvil.url);
    let spectator = stranger.start(watch);

    let ending = laptop.ok("resume --bot");
    assert!(ending.contains("You fired at A1"), "{ending}");
    assert_eq!(friends.winnings(), shown_winnings(&ending));

    let shots = |text: &str, by: &str| {
        text.lines().filter_map(|line| line.strip_prefix(by)).map(str::to_owned).collect::<Vec<_>>()
    };
    let seen = spectator.succeed();
    assert_eq!(shots(&seen, "Seat 0 fired"), shots(&ending, "You fired"));
    assert_eq!(shots(&seen, "Seat 1 fired"), shots(&ending, "Opponent fired"));
    let replay = stranger.ok(&format!("watch {invitation}"));
    let has_outcome = replay.contains(" won.") || replay.contains("A draw");
    assert!(replay.contains("sealed") && has_outcome && !replay.contains("fired at"), "{replay}");
    stranger.refused(&format!("watch {invitation} --key {:064}", 1), "not this match's key");

    // Each secret ends with a salt or a key.
    printed += &[
        ending,
        alice.ok("matches --json"),
        alice.ok("deploy battleship -o deployment"),
        alice.ok("keys list"),
    ]
    .concat();
    printed += &[
        fs::read_to_string(alice.path("deployment")).unwrap(),
        hex::encode(bs58_payload(&invitation)),
    ]
    .concat();
    let journal = rusqlite::Connection::open(laptop.path("data/journal-2.sqlite")).unwrap();
    let mut secrets = journal.prepare("SELECT lower(hex(substr(secret, -16))) FROM moves").unwrap();
    let secrets: Vec<String> =
        secrets.query_map([], |row| row.get(0)).unwrap().map(Result::unwrap).collect();
    assert!(secrets.len() > 17);
    for secret in secrets.iter().chain([&hex::encode(alice.wallet.to_bytes())]) {
        assert!(!printed.to_lowercase().contains(secret));
    }
}

fn bs58_payload(invitation: &str) -> Vec<u8> {
    bs58::decode(&invitation["fog2Offer".len()..]).into_vec().unwrap()
}

#[test]
fn a_guard_rings_slashes_and_collects() {
    let friends = Friends::new();
    let Friends { alice, bob, anvil } = &friends;
    let mut early = alice.start("guard");
    early.expect("Guarding");
    friends.start_match();
    let mut guard = bob.start("guard --until-done");
    assert!(early.expect("you owe a move in round 0").contains('\u{7}'));
    guard.expect("waiting in round 0");
    anvil.wait(3601);
    early.expect("HURRY");

    drop(early);
    anvil.wait(1000);
    guard.expect("you slashed");
    assert!(guard.succeed().contains("you won, and got 0.022 ETH"));
    assert_eq!(friends.winnings(), -11);

    let mut early = bob.start("guard");
    drop(pay_alone(&friends));
    anvil.wait(700);
    early.expect("cancelled, and 0.011 ETH came back");
    assert_eq!(friends.winnings(), -11);
}

#[test]
fn one_guard_slashes_two_late_opponents_at_once_with_no_failed_transaction() {
    let friends = Friends::new();
    let Friends { bob, anvil, .. } = &friends;
    friends.start_match();
    friends.start_match();
    let proxy = Proxy::before(anvil);
    let (sender, sent) = mpsc::channel();
    proxy.set(move |method, parameters| {
        if method == "eth_sendRawTransaction" {
            let transaction = decode_transaction(parameters);
            sender.send((transaction.nonce(), transaction.input().clone())).unwrap();
        }
        Verdict::Forward
    });
    let mut guard = bob.start(&format!("guard --until-done --rpc-url {}", proxy.url));
    guard.expect("waiting in round 0");
    guard.expect("waiting in round 0");

    // Both clocks run out in one block, and the first slash is still pending when the second is due.
    anvil.ask("evm_setIntervalMining", json!([1]));
    anvil.wait(4600);
    let printed = guard.succeed();
    assert_eq!(printed.matches("you slashed").count(), 2, "{printed}");
    assert_eq!(printed.matches("you won, and got 0.022 ETH").count(), 2, "{printed}");
    assert_eq!(friends.winnings(), -22);
    assert!(!anvil.has_failed_transaction());

    // After the two deposits, each slash had a nonce to itself.
    let slashes: BTreeSet<_> = sent.try_iter().collect();
    assert_eq!(slashes.iter().map(|(nonce, _)| *nonce).collect::<Vec<_>>(), [2, 3]);
}

#[test]
fn winnings_that_bounced_are_withdrawn() {
    let friends = Friends::new();
    friends.start_match();
    let Friends { alice, bob, anvil } = &friends;
    anvil.ask("anvil_setCode", json!([alice.address(), "0xfe"]));
    bob.ok("resign --yes");
    anvil.ask("anvil_setCode", json!([alice.address(), "0x"]));
    assert!(alice.ok("withdraw").contains("Sent 0.021 ETH"));
    assert!(alice.ok("withdraw").contains("Nothing is waiting"));
    assert_eq!(friends.winnings(), 10);
}
