//! What stops `fog host` and `fog join` before any money moves.

use std::fs;

use alloy::primitives::{Address, Bytes, U256};
use fogbound::Invitation;
use serde_json::json;

use crate::support::{Anvil, Friends, Person, SEPOLIA};

fn assert_sent_nothing(anvil: &Anvil, person: &Person) {
    assert_eq!(anvil.sent_by(person.address()), 0);
    assert_eq!(person.json("matches --json"), json!([]));
}

#[test]
fn altered_code_another_chain_or_too_little_money_stops_a_join() {
    let Friends { anvil, alice, bob } = Friends::new();
    let text = alice.start("host battleship --yes").invitation();
    let invitation: Invitation = text.parse().unwrap();
    let join = format!("join {text} --yes");

    let [setup, turn] = invitation.verifiers[..] else { panic!() };
    let code = |address| anvil.code(address).to_vec();
    let mut altered_rules = code(invitation.terms.rules);
    altered_rules[500] ^= 1;
    for (address, swapped, cause) in [
        (turn, code(setup), "not this release's turn verifier with your keys"),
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

    let forged = |change: fn(&mut Invitation)| {
        let mut forged = invitation.clone();
        change(&mut forged);
        format!("join {forged} --yes")
    };
    bob.refused(&forged(|forged| forged.terms.clock = 119), "too short for Sepolia");
    bob.refused(&forged(|forged| forged.terms.sitters.truncate(1)), "2 to 8 seats");
    bob.refused(&forged(|forged| forged.terms.clock = 601), "not on offer");
    bob.refused(&forged(|forged| forged.arena = Address::repeat_byte(1)), "constructor");
    bob.refused(
        &forged(|forged| forged.keys = fogbound::KeyOrigin::Ceremony([7; 32].into())),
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
    mallory.refused("host battleship --yes", "run `fog deploy`");
    mallory.ok("deploy");
    let join = format!("join {} --yes", mallory.start("host battleship --yes").invitation());
    bob.refused(&join, "you do not have the keys");
    bob.refused(&format!("{join} --keys fogbound-keys"), "ask for the newest folder");
    mallory.send("theirs", &bob);
    let refusal =
        bob.refused(&format!("{join} --keys theirs"), "you did not contribute to these keys");
    bob.refused("host battleship --yes --keys theirs", "you did not contribute");

    // Nor does trust come along with a journal.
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
    alice.refused("host battleship --yes --clock 90s", "must be 120 s or more");
    alice.refused("host battleship --yes --clock 8days", "7 days");
    alice.refused("host battleship --yes --confirmations 1", "2 or more confirmations");
    alice.refused("host battleship --yes --stake 9999ether", "too little money");
    alice.refused(&format!("host battleship --yes --against {}", alice.address()), "your own");
    let mistyped = bob.address().to_string().replace('C', "c").replacen('c', "C", 1);
    alice.refused(&format!("host battleship --yes --against {mistyped}"), "checksum");

    alice.ok("deploy -o deployment.json");
    let file = fs::read_to_string(alice.path("deployment.json")).unwrap();
    fs::write(alice.path("elsewhere.json"), file.replace(SEPOLIA, "11155420")).unwrap();
    alice.refused(
        "host battleship --yes --deployment elsewhere.json",
        "the deployment is on OP Sepolia",
    );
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
