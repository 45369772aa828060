//! A bounty on a lasers puzzle, with ceremony keys.

use std::fs;

use crate::support::{Anvil, Friends, Person, TestPowers};

#[test]
fn a_bounty_is_published_listed_won_and_reclaimed_with_ceremony_keys() {
    let anvil = Anvil::testnet();
    let powers = TestPowers::new(15);
    let [alice, bob] = [0, 1].map(|who| Person::new(who).on(&anvil.url));
    let ptau = format!("--ptau {}", powers.path().display());
    for person in [&alice, &bob] {
        person.ok(&format!("keys trust {}", powers.digest));
    }
    alice.ok(&format!("setup --games lasers {ptau}"));
    alice.send("fogbound-keys", &bob);
    bob.refused("lasers list --keys fogbound-keys", "fog keys fetch --games lasers");
    bob.ok(&format!("keys fetch --games lasers {ptau}"));
    assert!(bob.ok("keys verify").contains("you cannot stake"));

    // The example on the docs page.
    let page = fs::read_to_string(testkit::root().join("docs/lasers.md")).unwrap();
    let puzzle = page.split("```text\n").nth(1).unwrap().split("```").next().unwrap();
    for person in [&alice, &bob] {
        fs::write(person.path("puzzle"), puzzle).unwrap();
    }
    alice.refused("lasers publish puzzle --yes", "run `fog deploy`");
    alice.ok("deploy");
    bob.refused("lasers publish puzzle --yes", "you did not contribute");
    alice.refused("lasers publish puzzle", "pass --yes");
    assert!(alice.ok("lasers publish puzzle --yes --bounty 0.003ether").contains("puzzle 1"));
    assert!(alice.ok("lasers publish puzzle --yes --open-for 1h").contains("puzzle 2"));
    alice.refused("lasers reclaim 2", "0.01 ETH until");

    bob.refused("lasers solve 3 --bot", "no puzzle 3");
    bob.refused("lasers solve 1", "not solved");
    assert!(bob.ok("lasers solve 1 --bot").contains("You won the bounty of 0.003 ETH"));
    bob.refused("lasers solve 1 --bot", "already solved");
    anvil.wait(3700);
    let mut late = bob.start("lasers solve 2");
    late.types(puzzle.lines().find_map(|line| line.strip_prefix("solution: ")).unwrap());
    assert!(late.succeed().contains("listed as a solver"));
    bob.refused("lasers reclaim 2", "not the puzzle's author");
    assert!(alice.ok("lasers reclaim 2").contains("0.01 ETH came back"));

    let list = bob.ok("lasers list");
    assert!(list.contains("0.01 ETH, reclaimed") && list.contains("0.003 ETH, won"), "{list}");
    assert_eq!(
        bob.json("lasers list --json --before 2")[0]["solvers"][0],
        serde_json::json!(bob.address())
    );
    assert_eq!(Friends { anvil, alice, bob }.winnings(), -3);
}
