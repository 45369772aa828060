//! Channel matches through `fog` itself.

use std::fs;

use fogbound::meeting::{AnyInvitation, Offer, Signed};

use crate::support::{self, Anvil, CLOCK, Friends, Person, Process, Socks};

#[test]
fn a_whole_game_takes_three_transactions_and_at_most_220_000_gas() {
    for game in ["battleship", "hangman"] {
        let anvil = Anvil::start();
        let report =
            Person::new(0).json(&format!("demo {game} --channel --json --rpc-url {}", anvil.url));
        let gas = anvil.gas_of_calls();
        println!("{game}: {gas:?}");
        assert!(gas.len() == 3 && gas.iter().sum::<u64>() <= 220_000, "{gas:?}");
        assert_eq!([&report["gas"], &report["transactions"]], [gas.iter().sum::<u64>(), 3]);
        assert!(report["proofs"].as_u64() >= Some(2));
        let mut payouts = report["payouts"].as_array().unwrap().clone();
        payouts.sort_by_key(|paid| paid.as_str().unwrap().len());
        assert_eq!(payouts, ["1000000000000000", "21000000000000000"]);
    }
}

/// Has Alice host on these terms, and Bob's bot join. It gives their processes and the invitation.
fn start(friends: &Friends, terms: &str) -> (Process, Process, String) {
    let mut host = friends.alice.start(&format!("host battleship --yes {terms}"));
    let invitation = host.invitation();
    (host, friends.bob.start(&format!("join {invitation} --yes --bot")), invitation)
}

#[test]
fn the_default_is_a_channel_on_the_listed_relays_which_survives_kills_and_can_be_replayed() {
    let friends = Friends::new();
    let relay = support::relay();
    let Friends { alice, bob, anvil } = &friends;
    let list = format!("\u{feff}# Ours\r\n\r\n  {}  # at home\r\n", relay.url());
    fs::write(alice.path("data/relays.txt"), list).unwrap();
    let (mut host, mut guest, invitation) = start(&friends, "--clock 1h");
    assert_eq!(
        invitation.parse::<AnyInvitation>().unwrap().draft().terms.relays,
        relay.url().as_str()
    );
    guest.expect("in a channel, with 1h for each");
    host.expect("In a channel.");
    host.types("A1\nB2");
    host.expect("You fired at B2");
    assert!(alice.ok("matches").contains("in a channel"));

    let key = alice.ok("share").rsplit(' ').next().unwrap().trim().to_owned();
    let stranger = Person::new(5).on(&anvil.url);
    let mut spectator = stranger.start(&format!("watch {invitation} --key {key}"));
    spectator.expect("Seat 0 fired at B2");
    for _ in 0..3 {
        drop((host, guest));
        host = alice.start("resume --bot --costs");
        guest = bob.start("resume --bot");
        host.expect("by relay");
    }
    for (printed, sign) in [(host.succeed(), 1), (guest.succeed(), -1)] {
        assert!(!printed.contains("dispute"), "{printed}");
        assert_eq!(friends.winnings(), sign * crate::support::shown_winnings(&printed));
    }
    let live = spectator.succeed();

    let replay = |person: &Person| person.ok(&format!("watch {invitation} --key {key}"));
    let shots = |text: &str| text.matches(" fired at ").count();
    assert!(shots(&live) >= 33 && shots(&replay(&friends.carol())) == shots(&live), "{live}");
    drop(relay);
    assert_eq!(shots(&replay(alice)), shots(&live));
    let blind = replay(&friends.carol());
    let has_outcome = blind.contains(" won.") || blind.contains("A draw");
    assert!(blind.contains("No relay has round 0") && has_outcome, "{blind}");
}

#[test]
fn the_guard_disputes_and_slashes_an_opponent_who_has_left() {
    let friends = Friends::new();
    let relay = support::relay();
    let (mut host, guest, _) =
        start(&friends, &format!("--relay {} --patience 8s --clock 10m --reserve 0", relay.url()));
    host.types("A1");
    host.expect("Opponent fired");
    drop(guest);
    host.types("/costs\nB2\nquit");
    host.expect("by relay");
    drop(host);

    let mut guard = friends.alice.start("guard --until-done");
    guard.expect("you disputed");
    guard.expect("in dispute: no move came from opponent");
    friends.anvil.wait(CLOCK + 1);
    guard.expect("you closed the dispute");
    // The shot of round 4 goes to the chain once the close is confirmed. Only then is it the opponent's clock.
    guard.expect("you moved");
    guard.expect("waiting in round 5");
    friends.anvil.wait(CLOCK + 1);
    assert!(guard.succeed().contains("you won"));
    assert_eq!(friends.winnings(), 11);
}

#[test]
fn the_guard_answers_a_dispute_and_a_resignation_needs_no_help() {
    let friends = Friends::new();
    let relay = support::relay();
    let Friends { alice, bob, anvil } = &friends;
    let (mut host, guest, _) =
        start(&friends, &format!("--relay {} --clock 10m --reserve 0", relay.url()));
    host.types("A1");
    host.expect("Opponent fired");
    drop((host, guest, relay));

    let journal = rusqlite::Connection::open(bob.path("data/journal-2.sqlite")).unwrap();
    journal.execute_batch("DELETE FROM messages; DROP TABLE checks").unwrap();
    assert!(bob.ok("resign --yes").contains("you resigned, which counts when the dispute closes"));
    let mut guard = alice.start("guard --until-done");
    guard.expect("you showed a later state");
    guard.expect("in dispute: opponent resigned");
    anvil.wait(CLOCK + 1);
    guard.succeed();
    assert_eq!(friends.winnings(), 10);
}

#[test]
fn a_resignation_that_both_sign_pays_at_once() {
    let friends = Friends::new();
    let relay = support::relay();
    let (mut host, guest, _) = start(&friends, &format!("--relay {}", relay.url()));
    host.types("A1\nresign");
    assert!(host.succeed().contains("Opponent won. You resigned."));
    assert!(!guest.succeed().contains("dispute"));
    assert_eq!(friends.winnings(), -10);
}

#[test]
fn with_a_proxy_a_match_and_its_spectator_reach_a_relay_that_only_the_proxy_can() {
    let friends = Friends::new();
    let relay = support::relay();
    let socks = Socks::to(&relay.url());
    let proxy = socks.flag();
    let mut host = friends
        .alice
        .start(&format!("host battleship --yes --relay {} {proxy}", socks.hidden_relay));
    let invitation = host.invitation();
    let _guest = friends.bob.start(&format!("join {invitation} --yes --bot {proxy}"));
    host.types("A1\nresign");
    assert!(!host.succeed().contains("dispute"));
    let story = friends.carol().ok(&format!("watch {invitation} {proxy}"));
    assert!(story.contains("hid a fleet") && !story.contains("No relay"), "{story}");
    assert!(!friends.alice.start("resume --proxy tor").finish().0);
}

#[test]
fn a_bad_relay_is_named_and_a_host_cannot_aim_a_guest_at_its_own_network() {
    let friends = Friends::new();
    let Friends { alice, bob, .. } = &friends;
    let dead = support::dead_relay();
    let relay = support::relay();
    // Any connection to a relay would end at this proxy, whatever the relay's address.
    let socks = Socks::to(&relay.url());
    let proxy = socks.flag();
    let host = format!("host battleship --yes {proxy}");
    alice.refused(&format!("{host} --relay https://relay.example"), "starts with wss://");
    alice.refused(&format!("{host} --relay wss://me:secret@relay.example"), "password");
    alice.refused(&format!("{host}{}", format!(" --relay {dead}").repeat(9)), "8 relays");
    alice.refused(&format!("{host} --relay {dead} --patience 11m"), "longer than the clock");
    let list = format!("# Ours, at home\r\n{dead}\r\n{dead},\r\n");
    fs::write(alice.path("data/relays.txt"), list).unwrap();
    alice.refused(&host, &format!("line 3: \"{dead},\" has a comma"));
    alice.refused(&format!("{host} --relay {dead},{dead}"), "a comma");
    fs::write(alice.path("data/relays.txt"), "# none\n").unwrap();
    alice.refused(&host, "the match needs a relay");

    let text = alice.start(&format!("host battleship --yes --relay {}", relay.url())).invitation();
    let mut offer = Offer::clone(text.parse::<AnyInvitation>().unwrap().offer().unwrap());
    for (patience, address) in [(120, "ws://relay.example"), (0, "wss://192.0.2.1")] {
        offer.draft.terms.patience = patience;
        [offer.draft.terms.relays, offer.venue] = [address; 2].map(str::to_owned);
        let forged = AnyInvitation::Offer(Signed::new(offer.clone(), &alice.wallet));
        bob.refused(&format!("join {forged} {proxy}"), "not a public wss:// one");
    }
    assert_eq!(socks.calls(), []);
}
