//! Hangman for a stake, with ceremony keys.

use std::fs;

use crate::support::{Anvil, Friends, Person};

#[test]
fn friends_play_on_their_own_list_which_moves_with_the_journal() {
    let anvil = Anvil::testnet();
    let [alice, bob] = [0, 1].map(|who| Person::with_powers(who).on(&anvil.url));
    alice.ok("keys new --games hangman");
    alice.send("fogbound-keys", &bob);
    bob.ok("keys contribute");
    bob.send("fogbound-keys", &alice);
    fs::write(bob.path("words"), "fog\nmist\nhaze\nmurk\n").unwrap();
    fs::write(alice.path("words"), "\u{feff}MURK\r\nHaze\r\nMist\r\nFog\r\nfog\r\n").unwrap();

    let mut host = bob.start("host hangman --role setter --words words --yes");
    let invitation = host.invitation();
    let join = format!("join {invitation} --yes --keys fogbound-keys");
    alice.refused(&join, "another word list");
    let mut guest = alice.start(&format!("{join} --words words"));
    guest.expect("two words, of which the host sets the first");
    host.types("murk");
    guest.expect("hid a word of 4 letters");
    drop((host, guest));

    // The setter's answers need no decision, and the list is in each journal.
    let guard = bob.start("guard --until-done");
    let laptop = Person::new(0).on(&anvil.url);
    alice.ok("journal export moved");
    laptop.ok(&format!("journal import {}", alice.path("moved").display()));
    let mut guesser = laptop.start("resume");
    guesser.types("m\nmist\nmurk\nfog");
    guesser.expect("You hid a word of 3 letters");
    drop(guard);
    let mut second_guesser = bob.start("resume");
    second_guesser.types("z\ny");
    assert!(guesser.succeed().contains("against 1 in the first leg.\nYou won."));
    second_guesser.succeed();
    assert!(
        Person::new(5)
            .on(&anvil.url)
            .ok(&format!("watch {invitation}"))
            .contains("Seat 1 guessed MIST.\nNo. 5 lives")
    );
    assert_eq!(Friends { anvil, alice, bob }.winnings(), 10);
}
