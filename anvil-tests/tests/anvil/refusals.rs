//! What stops `fog host` and `fog join` before any money moves.

use std::fs;

use alloy::primitives::aliases::{U40, U96};
use alloy::primitives::{Address, Bytes, U256};
use fogbound::arena::Terms;
use fogbound::meeting::{AnyInvitation, Offer, Signed};
use fogbound::{Invitation, KeyOrigin};
use serde_json::json;

use crate::support::{Anvil, Friends, Person, SEPOLIA, relay};

type Change = fn(&mut Terms);

fn assert_sent_nothing(anvil: &Anvil, person: &Person) {
    assert_eq!(anvil.sent_by(person.address()), 0);
    assert_eq!(person.json("matches --json"), json!([]));
}

/// The command that joins an offer which its host has changed and signed anew.
fn join_changed(text: &str, host: &Person, change: impl Fn(&mut Invitation)) -> String {
    let honest: AnyInvitation = text.parse().unwrap();
    let mut offer = Offer::clone(honest.offer().unwrap());
    change(&mut offer.draft);
    format!("join {} --yes", AnyInvitation::Offer(Signed::new(offer, &host.wallet)))
}

#[test]
fn a_guest_refuses_hostile_terms_and_a_host_cannot_offer_them() {
    let Friends { anvil, alice, bob } = Friends::new();
    let relay = relay();
    let host = format!("host battleship --yes --relay {}", relay.url());
    let text = alice.start(&host).invitation();
    let hostile: [(&str, Change, &str); 11] = [
        (
            "--bond 1ether --max-deposit 2ether",
            |terms| terms.bond *= U96::from(50),
            "more than the stake",
        ),
        ("--bond 0", |terms| terms.bond = U96::ZERO, "walk away almost for free"),
        ("--stake 1ether", |terms| terms.stake *= U96::from(10), "pass --max-deposit"),
        ("--confirmations 1", |terms| terms.confirmations = 1, "2 or more confirmations"),
        (
            "--confirmations 12 --clock 6m",
            |terms| (terms.confirmations, terms.clock) = (12, 360),
            "take too much of a clock of 360 s: 8 is the most",
        ),
        ("--clock 119s", |terms| terms.clock = 119, "must be 120 s or more"),
        ("--patience 1s", |terms| terms.patience = 1, "must be 5 s or more"),
        ("--reserve 0", |terms| terms.reserve = 0, "must come to 5m or more"),
        ("--reserve 30days", |terms| terms.reserve = 30 * 86_400, "could lock the stake"),
        ("--clock 1day", |terms| terms.clock = 86_400, "could lock the stake"),
        ("--open-for 2days", |terms| terms.expiry += U40::from(86_400), "a day"),
    ];
    for (flags, change, cause) in hostile {
        alice.refused(&format!("{host} {flags}"), cause);
        bob.refused(&join_changed(&text, &alice, |draft| change(&mut draft.terms)), cause);
    }
    alice.refused(&format!("join {text} --yes"), "your own offer");
    bob.refused(
        &format!("join {text} --yes --max-deposit 0.01ether"),
        "over your limit of 0.01 ETH",
    );
    assert_sent_nothing(&anvil, &alice);
    assert_sent_nothing(&anvil, &bob);
}

#[test]
fn a_game_that_favours_one_seat_or_a_table_without_a_ceremony_is_refused() {
    let Friends { anvil, alice, bob } = Friends::with_hangman();
    let text = alice.start("host hangman --yes").invitation();
    alice.refused("host hangman --yes --legs 1", "needs two legs");
    let one_leg = |draft: &mut Invitation| {
        let mut config = draft.terms.config.to_vec();
        *config.last_mut().unwrap() &= 1;
        draft.terms.config = config.into();
    };
    bob.refused(&join_changed(&text, &alice, one_leg), "needs two legs");
    assert_sent_nothing(&anvil, &bob);

    let stranger = Person::new(3).on(&anvil.url);
    let against = format!("--against {} --against {}", alice.address(), bob.address());
    stranger.refused(&format!("host world --players 3 --yes {against}"), "need a ceremony's keys");
}

#[test]
fn altered_code_another_chain_or_too_little_money_stops_a_join() {
    let Friends { anvil, alice, bob } = Friends::new();
    let mut host = alice.start("host battleship --yes");
    let text = host.invitation();
    let invitation = text.parse::<AnyInvitation>().unwrap().draft().clone();
    let join = format!("join {text} --yes");

    let turn = invitation.verifiers[1];
    let code = |address| anvil.code(address).to_vec();
    let mut altered_rules = code(invitation.terms.rules);
    altered_rules[500] ^= 1;
    for (address, swapped, cause) in [
        (turn, code(invitation.arena), "not this release's turn verifier"),
        (invitation.terms.rules, altered_rules, "not this release's Rules"),
    ] {
        let honest = code(address);
        anvil.ask("anvil_setCode", json!([address, Bytes::from(swapped)]));
        bob.refused(&join, cause);
        anvil.ask("anvil_setCode", json!([address, Bytes::from(honest)]));
    }
    let base = Anvil::with(&["--chain-id", "84532"]);
    bob.refused(
        &format!("{join} --rpc-url {}", base.url),
        "the match is on Sepolia, but the node is on Base Sepolia",
    );
    bob.refused(&format!("join {text}"), "pass --yes");
    bob.refused(&format!("join {}", &text[..100]), "cut short");

    let forged = |change: fn(&mut Invitation)| join_changed(&text, &alice, change);
    bob.refused(&join_changed(&text, &bob, |_| ()), "changed since its host signed it");
    bob.refused(&forged(|forged| forged.terms.sitters.truncate(1)), "does not hold together");
    bob.refused(&forged(|forged| forged.arena = Address::repeat_byte(1)), "constructor");
    bob.refused(
        &forged(|forged| forged.keys = KeyOrigin::Ceremony([7; 32].into())),
        "you do not have the keys",
    );
    let text = bob.refused(
        &forged(|forged| {
            forged.game = "\u{1b}]0;x\u{7}".into();
            forged.release = "\u{9b}2J\u{202e}".into();
        }),
        "no game",
    );
    assert!(text.is_ascii() && !text.contains(|c: char| c.is_control() && c != '\n'), "{text:?}");

    let deposit = invitation.terms.deposit();
    for (balance, cause) in
        [(deposit - U256::ONE, "the stake and bond come to"), (deposit, "gas for the longest game")]
    {
        anvil.ask("anvil_setBalance", json!([bob.address(), balance]));
        assert!(bob.refused(&join, cause).contains("too little money"));
    }
    assert_sent_nothing(&anvil, &bob);
}

#[test]
fn valid_keys_that_the_opponent_made_alone_stop_a_join_until_they_are_pinned() {
    let Friends { anvil, bob, .. } = Friends::before_deploying(Anvil::testnet());
    let mallory = Person::with_powers(3).on(&anvil.url);
    mallory.ok("keys new theirs --name Bob --games battleship");
    let mut host = mallory.start("host battleship --yes --keys theirs");
    let join = format!("join {} --yes", host.invitation());
    bob.refused(&join, "you do not have the keys");
    bob.refused(&format!("{join} --keys fogbound-keys"), "ask for the newest folder");
    mallory.send("theirs", &bob);
    let refusal =
        bob.refused(&format!("{join} --keys theirs"), "you did not contribute to these keys");
    bob.refused("host battleship --yes --keys theirs", "you did not contribute");

    // Nor does trust come along with a journal.
    let accomplice = Person::with_powers(5).on(&anvil.url);
    mallory.send("data", &accomplice);
    let mut other = mallory.start("host battleship --yes --keys theirs");
    accomplice.start(&format!("join {} --yes", other.invitation())).expect("You have a seat");
    mallory.ok("journal export export");
    let victim = Person::with_powers(4).on(&anvil.url);
    victim.ok(&format!("journal import {}", mallory.path("export").display()));
    victim.refused(&join, "you did not contribute");
    assert_sent_nothing(&anvil, &bob);

    bob.ok(&refusal.rsplit('`').nth(1).unwrap().replace("fog ", ""));
    let mut joined = bob.start(&join);
    joined.expect("made by \"Bob\"");
    joined.expect("You have a seat");
}

#[test]
fn unfair_terms_too_little_money_or_another_chain_stop_a_host() {
    let Friends { anvil, alice, bob } = Friends::new();
    alice.refused("host battleship --yes --clock 8days", "7 days");
    alice.refused("host battleship --yes --stake 9999ether", "too little money");
    alice.refused(&format!("host battleship --yes --against {}", alice.address()), "your own");
    let mistyped = bob.address().to_string().replace('C', "c").replacen('c', "C", 1);
    alice.refused(&format!("host battleship --yes --against {mistyped}"), "checksum");

    alice.ok("deploy battleship -o deployment.json");
    let file = fs::read_to_string(alice.path("deployment.json")).unwrap();
    fs::write(alice.path("elsewhere.json"), file.replace(SEPOLIA, "11155420")).unwrap();
    alice.refused(
        "host battleship --yes --deployment elsewhere.json",
        "the deployment is on OP Sepolia",
    );
    let earlier =
        file.replace("\"format\": 2", &format!("\"format\": 1, \"keys\": \"0x{:064}\"", 1));
    fs::write(alice.path("earlier.json"), &earlier).unwrap();
    alice.refused("host battleship --yes --deployment earlier.json", "for the earlier Arena");
    assert!(alice.ok("deploy battleship -o earlier.json").contains("was for the earlier Arena"));
    assert_eq!(fs::read_to_string(alice.path("earlier.earlier.json")).unwrap(), earlier);
    alice.refused("deploy --keys fogbound-kyes", "fogbound-kyes");
    alice.refused("host battleship --yes --keys fogbound-kyes", "fogbound-kyes");
    alice.refused("deploy -o fogbound-keys/keys.json", "another file is in the way");
    assert_sent_nothing(&anvil, &alice);

    let host = format!(
        "host battleship --yes --deployment deployment.json --against {}",
        Address::repeat_byte(1)
    );
    bob.refused(&format!("join {} --yes", alice.start(&host).invitation()), "reserved");
    assert_sent_nothing(&anvil, &bob);
}

#[test]
fn a_node_that_is_far_behind_stops_a_stake() {
    let friends = Friends::on(Anvil::with(&["--chain-id", SEPOLIA, "--timestamp", "1700000000"]));
    friends.alice.refused("host battleship --yes", "use another node");
    assert_sent_nothing(&friends.anvil, &friends.alice);
}
