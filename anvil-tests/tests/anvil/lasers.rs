//! Bounties on laser puzzles, under their author's key or a ceremony's.

use std::fs;

use alloy::primitives::Bytes;
use alloy::primitives::aliases::U96;
use fogbound::Deployment;
use fogbound::chain::{Chain, development_wallet};
use fogbound::lasers::PuzzleBoard::Puzzle;
use fogbound::lasers::{Board, LASERS};
use pollster::FutureExt;
use serde_json::json;

use crate::support::{Anvil, Friends, Person, TestPowers, relay};

/// Two people who each have the example of the docs page in a file, and that example's solution.
fn author_and_solver(anvil: &Anvil) -> ([Person; 2], String) {
    let page = fs::read_to_string(testkit::root().join("docs/lasers.md")).unwrap();
    let puzzle = page.split("```text\n").nth(1).unwrap().split("```").next().unwrap();
    let people = [0, 1].map(|who| Person::new(who).on(&anvil.url));
    for person in &people {
        fs::write(person.path("puzzle"), puzzle).unwrap();
        // No relay listens there, and the list keeps the shipped relays out.
        fs::create_dir(person.path("data")).unwrap();
        fs::write(person.path("data/relays.txt"), "ws://127.0.0.1:1").unwrap();
    }
    let solution = puzzle.lines().find_map(|line| line.strip_prefix("solution: ")).unwrap();
    (people, solution.to_owned())
}

#[test]
fn a_bounty_is_published_listed_won_and_reclaimed_with_nothing_but_wallets() {
    let anvil = Anvil::testnet();
    let relay = relay();
    let ([alice, bob], solution) = author_and_solver(&anvil);
    let publish = format!("lasers publish puzzle --relay {}", relay.url());
    assert!(alice.refused(&publish, "pass --yes").contains("3 missing contracts"));
    assert!(alice.ok(&format!("{publish} --yes --bounty 0.003ether")).contains("puzzle 1"));
    assert!(alice.refused(&publish, "pass --yes").contains("Bot      cracked it in"));
    assert!(alice.ok(&format!("{publish} --yes --open-for 1h")).contains("puzzle 2"));
    alice.refused("lasers reclaim 2", "0.01 ETH until");

    bob.refused("lasers solve 3 --bot", "no puzzle 3");
    bob.refused("lasers solve 1", "not solved");
    // The key has been checked, and is kept.
    drop(relay);
    assert!(bob.ok("lasers solve 1 --bot").contains("You won the bounty of 0.003 ETH"));
    bob.refused("lasers solve 1 --bot", "already solved");
    anvil.wait(3700);
    let mut late = bob.start("lasers solve 2");
    late.types(&solution);
    assert!(late.succeed().contains("listed as a solver"));
    bob.refused("lasers reclaim 2", "not the puzzle's author");
    assert!(alice.ok("lasers reclaim 2").contains("0.01 ETH came back"));

    let list = bob.ok("lasers list");
    assert!(list.contains("0.01 ETH, reclaimed") && list.contains("0.003 ETH, won"), "{list}");
    assert_eq!(list.matches("its author's proof holds").count(), 2, "{list}");
    let first = &bob.json("lasers list --json --before 2")[0];
    assert_eq!((&first["solvers"][0], &first["solvable"]), (&json!(bob.address()), &json!(true)));

    // Somebody else publishes the puzzle again with its author's proof, and then with none.
    let deployment = Deployment::canonical(anvil.chain.network().chain_id, &LASERS).unwrap();
    let board = Board::new(anvil.chain.clone(), &deployment).block_on().unwrap();
    let (posting, copier) = (board.posting(1).block_on().unwrap(), development_wallet(2));
    let stolen = board.authors_proof(1, &posting).block_on().unwrap().unwrap();
    for (bounty, proof) in [(1, stolen), (2, Bytes::new())] {
        let terms =
            Puzzle { author: copier.address(), bounty: U96::from(bounty), ..posting.terms.clone() };
        board.publish(&copier, &terms, &proof).block_on().unwrap();
    }
    assert_eq!(bob.ok("lasers list").matches("gave no proof that holds").count(), 2);
    assert_eq!(Friends { anvil, alice, bob }.winnings(), -3);
}

#[test]
fn a_key_travels_as_a_file_and_a_crafted_one_is_refused_before_any_proof() {
    let anvil = Anvil::testnet();
    let ([alice, bob], _) = author_and_solver(&anvil);
    assert!(alice.ok("lasers publish puzzle --yes --key-file key").contains("--key-file FILE"));
    alice.refused("lasers share 1 --key-file puzzle", "holds something else");
    bob.refused("lasers share 1 --key-file key", "not made in this data folder");
    alice.ok("lasers share 1 --key-file again");
    let mut key = fs::read(alice.path("again")).unwrap();
    fs::write(bob.path("key"), &key).unwrap();

    // Two points change places, so that all are still on the curve.
    let end = key.len() - 4096;
    key[end - 64..end].rotate_left(32);
    fs::write(bob.path("crafted"), key).unwrap();
    bob.refused("lasers solve 1 --bot --key-file crafted", "not safe to prove under");
    assert_eq!(anvil.sent_by(bob.address()), 0);
    assert!(bob.ok("lasers solve 1 --bot --key-file key").contains("You won the bounty"));
}

#[test]
fn a_bounty_can_rest_on_a_ceremonys_keys() {
    let anvil = Anvil::testnet();
    let powers = TestPowers::new(15);
    let ([alice, bob], _) = author_and_solver(&anvil);
    let ptau = format!("--ptau {}", powers.path().display());
    for person in [&alice, &bob] {
        person.ok(&format!("keys trust {}", powers.digest));
    }
    alice.ok(&format!("keys new --games lasers {ptau}"));
    alice.send("fogbound-keys", &bob);
    alice.ok("lasers publish puzzle --yes --keys fogbound-keys");
    bob.refused("lasers list --keys fogbound-keys", "fog keys fetch --games lasers");
    bob.ok(&format!("keys fetch --games lasers {ptau}"));
    bob.refused("lasers publish puzzle --yes --keys fogbound-keys", "you did not contribute");
    assert!(bob.ok("lasers list --keys fogbound-keys").contains("Two of a kind"));
    assert!(bob.ok("lasers solve 1 --bot --keys fogbound-keys").contains("You won the bounty"));
}
