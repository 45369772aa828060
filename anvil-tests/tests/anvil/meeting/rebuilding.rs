//! `fog rebuild`, for players who have lost their data folder.

use std::fs;
use std::time::Duration;

use fogbound::meeting::AnyInvitation;
use fogbound::relay::Courier;
use fogbound::{Belongings, Invitation, clock};
use pollster::FutureExt;

use super::commands::strangers;
use crate::support::{Anvil, Friends, Person, nostr, relay};

/// The same player on a new machine, whose list of relays names only this one.
fn on_a_new_machine(person: &Person, account: u8, relay: &str) -> Person {
    let heir = Person::new(account).on(&person.node);
    fs::create_dir(heir.path("data")).unwrap();
    fs::write(heir.path("data/relays.txt"), relay).unwrap();
    heir
}

#[test]
fn a_guest_gets_keys_and_fleet_back_from_its_own_relay_and_finishes_on_the_chain() {
    let anvil = Anvil::testnet();
    let [hosts, own] = [relay(), relay()];
    let [alice, bob] = strangers(&anvil, &hosts);
    fs::write(bob.path("data/relays.txt"), own.url().as_str()).unwrap();
    let mut host = alice.start("host battleship --yes --bot --clock 1h");
    let mut guest = bob.start(&format!("join {} --yes", host.invitation()));
    guest.types("A1\nB2");
    guest.expect("fired at B2");
    let invitation: Invitation =
        bob.json("matches --json")[0]["invitation"].as_str().unwrap().parse().unwrap();
    let courier = Courier::new(nostr(), &[own.url()], clock::system());
    while Belongings::fetch(&courier, &bob.wallet, invitation.context(), drop).block_on().is_err() {
        std::thread::sleep(Duration::from_millis(100));
    }

    let heir = on_a_new_machine(&bob, 1, "ws://127.0.0.1:1");
    heir.refused("resume", "fog rebuild");
    let mut rebuilt = heir.start(&format!("rebuild --bot --relay {}", own.url()));
    rebuilt.expect("is rebuilt");
    rebuilt.expect("In dispute");
    guest.expect("another copy of this seat has taken over");
    drop(guest);
    anvil.wait(3600 + 901);
    let printed = rebuilt.succeed();
    assert!(printed.contains("fired at B2") && !printed.contains("slashed"), "{printed}");
    host.succeed();
    assert!(anvil.sent_by(bob.address()) > 10);
    heir.refused("rebuild", "no open match");
}

#[test]
fn without_a_backup_the_error_names_the_cause_and_the_keys_files_will_do() {
    let anvil = Anvil::testnet();
    let relay = relay();
    let [alice, bob] = strangers(&anvil, &relay);
    let mut host = alice.start("host battleship --yes --on-chain --clock 1h");
    bob.start(&format!("join {} --yes", host.invitation())).expect("You have a seat");
    drop((host, relay));

    let heir = on_a_new_machine(&bob, 1, "ws://127.0.0.1:1");
    heir.refused("rebuild", "no relay has it");
    assert_eq!(heir.json("matches --json"), serde_json::json!([]));
    bob.send("data/personal-keys", &heir);
    heir.start("rebuild").expect("is rebuilt");
    assert!(heir.ok("resign --yes").contains("you lost"));
}

#[test]
fn a_match_on_a_ceremonys_keys_needs_their_folder_and_one_that_has_not_started_is_called_off() {
    let friends = Friends::new();
    let Friends { alice, bob, anvil } = &friends;
    friends.start_match();
    let mut host = alice.start(&format!("host battleship --yes --against {}", bob.address()));
    let invitation = host.invitation();
    assert!(matches!(invitation.parse(), Ok(AnyInvitation::Match(_))));
    drop(host);
    bob.start(&format!("join {invitation} --yes")).expect("You have paid");

    let heir = Person::with_powers(1).on(&anvil.url);
    fs::write(heir.path("data/relays.txt"), "ws://127.0.0.1:1").unwrap();
    let printed = heir.refused("rebuild", "a ceremony's keys");
    assert!(printed.contains("had not started, so it is called off"), "{printed}");
    bob.send("fogbound-keys", &heir);
    heir.start("rebuild --keys fogbound-keys").expect("is rebuilt");
    heir.ok("resign --yes");
    assert_eq!(friends.winnings(), 10);
}
