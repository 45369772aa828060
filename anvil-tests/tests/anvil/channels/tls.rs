//! `fog` with its node and its relay behind TLS.

use fogbound::clock;
use fogbound::relay::{Nostr, Relays};

use crate::support::{self, Anvil, Authority, Friends, Person, Process, wait_until};

/// Starts a command that trusts the authority.
fn start_trusting(authority: &Authority, person: &Person, arguments: &str) -> Process {
    let mut command = person.command(arguments);
    command.env("SSL_CERT_FILE", authority.certificate());
    Process::start(command)
}

#[test]
fn a_whole_game_goes_through_tls_under_a_private_authority() {
    let mut friends = Friends::with_hangman();
    let authority = Authority::new();
    let relay = support::relay();
    let relay = authority.front("wss", &relay.url());
    friends.alice.node = authority.front("https", &friends.anvil.url).into();
    friends.bob.node = authority.front("wss", &friends.anvil.url).into();

    let hosting = format!("host hangman --yes --bot --costs --clock 1h --relay {relay}");
    let mut host = start_trusting(&authority, &friends.alice, &hosting);
    let joining = format!("join {} --yes --bot", host.invitation());
    let guest = start_trusting(&authority, &friends.bob, &joining);
    let printed = host.succeed() + &guest.succeed();
    assert!(printed.contains("by relay") && !printed.contains("dispute"), "{printed}");
    assert_eq!(friends.winnings().abs(), if printed.contains("A draw") { 0 } else { 10 });
}

#[test]
fn a_certificate_from_an_unknown_authority_is_refused_with_that_reason() {
    let authority = Authority::new();
    let relay = support::relay();
    let client = Nostr::connect(&[authority.front("wss", &relay.url())], None, clock::system());
    wait_until("the complaint", || !client.complaints().is_empty());
    assert_eq!(client.complaints()[0].reason, "invalid peer certificate: UnknownIssuer");

    let anvil = Anvil::start();
    let other = Authority::new();
    for scheme in ["https", "wss"] {
        let person = Person::new(0).on(authority.front(scheme, &anvil.url));
        start_trusting(&other, &person, "lobby").expect("invalid peer certificate: UnknownIssuer");
    }
}
