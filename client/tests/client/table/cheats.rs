//! An opponent or a stranger who writes cards by hand.

use alloy::primitives::{Address, B256, Bytes, keccak256};
use fogbound::chain::development_wallet;
use fogbound::meeting::Signed;
use fogbound::session::{Command, Rematch};
use fogbound::talk::Presence;
use fogbound::talk::wire::{Card, MOST_PIECES, Said, card_topic, secrets_topic};
use pollster::FutureExt;
use rand::Rng;

use super::harness::{Backstage, Side, friends, settle, unstarted};
use crate::support::rng;

const HONEST_HOST: [Option<&str>; 2] = [Some("Ada"), None];

#[test]
fn a_card_counts_only_from_its_seat_for_its_match_and_once() {
    let (mut sides, cheat) = friends(HONEST_HOST);
    let named = |number, name: &str| Card { name: name.into(), ..cheat.card(number) };
    let stranger = development_wallet(5);
    cheat.sign_and_publish(named(9, "Forged"), &stranger);
    cheat.sign_and_publish(Card { signer: stranger.address(), ..named(9, "Stranger") }, &stranger);
    cheat.sign_and_publish(Card { context: B256::ZERO, ..named(9, "Elsewhere") }, &cheat.signer);
    let pieces = vec![B256::ZERO; MOST_PIECES + 1];
    cheat.sign_and_publish(Card { secrets: pieces, ..named(9, "Huge") }, &cheat.signer);
    let whole = Signed::new(named(9, "Damaged"), &cheat.signer).bytes().to_vec();
    let rng = &mut rng(0);
    for _ in 0..50 {
        let mut damaged = whole.clone();
        damaged[rng.gen_range(0..whole.len() - 1)] ^= rng.gen_range(1..=u8::MAX);
        cheat.publish(card_topic(cheat.context), damaged.into());
    }
    settle(&mut sides);
    assert_eq!((sides[0].now.name(1), sides[0].now.seats[1].presence), ("Opponent", None));

    cheat.sign_and_publish(Card { is_here: false, ..named(2, "Ben") }, &cheat.signer);
    settle(&mut sides);
    cheat.sign_and_publish(named(1, "Replayed"), &cheat.signer);
    settle(&mut sides);
    assert_eq!(
        (sides[0].now.name(1), sides[0].now.seats[1].presence),
        ("Ben", Some(Presence::Away))
    );
}

#[test]
fn a_name_stays_a_short_plain_name_and_never_passes_for_another_seat() {
    let cases = [
        ("Zoë O'Neil", "Zoë O'Neil"),
        ("\u{1b}[2J\u{202e}Eve\n", "2JEve"),
        ("Eve resigned. You won", "Eve resigned You"),
        ("you", "Opponent"),
        (" Y\u{200b}ou ", "Opponent"),
        ("You won", "Opponent"),
        ("Seat 0", "Opponent"),
        ("...", "Opponent"),
        ("Y\u{43e}u", "Y\u{43e}u (1)"),
        ("You\u{3164}", "You\u{3164} (1)"),
    ];
    for (given, shown) in cases {
        let (mut sides, cheat) = unstarted(HONEST_HOST);
        for (number, name) in [(1, given), (2, "Other text")] {
            cheat.sign_and_publish(Card { name: name.into(), ..cheat.card(number) }, &cheat.signer);
            sides[0].session.commands().send(Command::Resign);
            sides[0].step();
            assert_eq!(sides[0].now.name(1), shown);
        }
    }
}

#[test]
fn forged_cards_crowd_out_no_true_one() {
    let (mut sides, cheat) = friends(HONEST_HOST);
    for number in 100..400 {
        cheat.sign_and_publish(cheat.card(number), &development_wallet(5));
    }
    cheat.sign_and_publish(Card { name: "Ben".into(), ..cheat.card(1) }, &cheat.signer);
    sides[0].step();
    assert_eq!(sides[0].now.name(1), "Ben");
}

#[test]
fn a_flood_of_phrases_is_cut_off_and_an_unknown_one_is_dropped() {
    let (mut sides, cheat) = friends(HONEST_HOST);
    for number in 1..400 {
        let phrases = vec![Said { time: number, phrase: if number == 1 { 200 } else { 0 } }];
        cheat.sign_and_publish(Card { phrases, ..cheat.card(number) }, &cheat.signer);
        sides[0].step();
    }
    let remarks = sides[0].remarks();
    assert_eq!(remarks.len(), 200);
    assert!(remarks[1..].iter().all(|line| line == "Opponent: Hello!"));
    assert!(sides[0].now.question.is_some());
}

/// Shows some bytes as the secrets of seat 1.
fn show(cheat: &Backstage, number: u64, secrets: Bytes) {
    let pieces = vec![keccak256(&secrets)];
    cheat.publish(secrets_topic(&pieces), [0; 42].into());
    cheat.publish(secrets_topic(&pieces), secrets);
    cheat.sign_and_publish(Card { secrets: pieces, ..cheat.card(number) }, &cheat.signer);
}

/// A match that its host has won, and the true secrets that the host has shown.
fn won_by_the_host() -> ([Side; 2], Backstage, Bytes) {
    let (mut sides, cheat) = friends(HONEST_HOST);
    sides[1].send(Command::Resign);
    settle(&mut sides);
    let mut relay = (cheat.connect)(&[]);
    relay.follow(&[secrets_topic(&cheat.cards().pop().unwrap().secrets)]);
    let secrets = relay.take().remove(0);
    (sides, cheat, secrets)
}

#[test]
fn a_fleet_that_is_not_the_committed_one_is_called_false_and_not_drawn() {
    // The first is a legal fleet with a true salt, but the other seat's.
    for change in
        [|secrets| secrets, |secrets: Bytes| secrets.slice(..41), |_| Bytes::from([7; 42])]
    {
        let (mut sides, cheat, hosts_secrets) = won_by_the_host();
        show(&cheat, 1, change(hosts_secrets));
        settle(&mut sides);
        show(&cheat, 2, [1; 42].into());
        settle(&mut sides);
        let revelations = &sides[0].now.aftermath.as_ref().unwrap().revelations;
        assert!(
            matches!(&revelations[..], [only] if !only.holds && only.text.contains("do not match"))
        );
        assert_eq!((sides[0].ships_seen(), sides[0].now.winners.clone()), (0, Some(vec![0])));
    }
}

#[test]
fn nobody_is_seated_in_a_rematch_unasked_or_beside_a_copy_of_their_own_key() {
    let wish = |cheat: &Backstage, rematch: Address| {
        cheat.sign_and_publish(Card { rematch, ..cheat.card(2) }, &cheat.signer);
    };
    let ([mut ada, _], cheat, _) = won_by_the_host();
    wish(&cheat, Address::repeat_byte(1));
    ada.step();
    assert!(ada.session.close().block_on().unwrap().is_none());

    let ([mut ada, _], cheat, _) = won_by_the_host();
    cheat.sign_and_publish(cheat.card(1), &cheat.signer);
    ada.step();
    ada.send(Command::Rematch);
    ada.step();
    wish(&cheat, cheat.cards().pop().unwrap().rematch);
    ada.step();
    let closed: Result<Option<Rematch>, _> = ada.session.close().block_on();
    assert!(closed.err().unwrap().to_string().contains("seat"));
}
