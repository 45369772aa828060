//! The table of a match for stakes, where nothing is shown or staked unasked.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use alloy::primitives::Bytes;
use alloy::primitives::aliases::U96;
use fogbound::battleship::{self, Battleship};
use fogbound::chain::{Network, Url};
use fogbound::game::Playable;
use fogbound::meeting::AnyInvitation;
use fogbound::relay::{Connect, MemoryRelay};
use fogbound::session::{
    Command, Commentary, Commentator, Control, Rematch, Sandbox, Session, StakedRematch,
};
use fogbound::staking::Proposal;
use fogbound::{Invitation, Journal, clock};
use fogbound_circuits::battleship::FleetKind;
use pollster::FutureExt;

use super::harness::{Side, settle};
use crate::support::{invitation, keys, stakes};

const PUBLIC: Network = Network { chain_id: 1, local: false };

/// A match on the chain that its host has resigned, whose players talk where they met.
fn resigned() -> [Side; 2] {
    let sandbox = Sandbox::embedded(keys::<Battleship>(), 2).block_on().unwrap();
    let proposal =
        Proposal { stakes: stakes(), seats: 2, config: battleship::config(FleetKind::Classic) };
    let (journal, relays) =
        (Arc::new(Journal::in_memory().unwrap()), MemoryRelay::default().connector());
    let drivers = sandbox.start::<Battleship>(proposal, Bytes::new(), journal, relays).block_on();
    let mut sides = <[_; 2]>::try_from(drivers.unwrap()).ok().unwrap().map(|driver| {
        let session = Session::staked(driver, Battleship::presenter(), Control::Person);
        Side::new(session.with_talk("", &[MemoryRelay::address()]))
    });
    settle(&mut sides);
    sides[0].send(Command::Resign);
    settle(&mut sides);
    sides
}

#[test]
fn secrets_stay_hidden_until_their_player_shows_them() {
    let mut sides = resigned();
    assert!(
        sides
            .iter()
            .all(|side| side.now.is_all_told() && side.now.aftermath.as_ref().unwrap().can_show)
    );
    assert_eq!(sides.each_ref().map(Side::ships_seen), [0, 0]);
    sides[1].send(Command::ShowSecrets);
    settle(&mut sides);
    assert_eq!(sides.each_ref().map(Side::ships_seen), [17, 0]);
}

/// The last match's guest, who hosts the rematch, and its host, who waits for the invitation.
fn agreed() -> (StakedRematch, StakedRematch) {
    let mut sides = resigned();
    sides.iter().for_each(|side| side.send(Command::Rematch));
    settle(&mut sides);
    let [guest, host] = sides.map(|side| match side.session.close().block_on().unwrap() {
        Some(Rematch::Staked(rematch)) => *rematch,
        _ => panic!("no rematch"),
    });
    assert!(host.is_host() && !guest.is_host());
    (host, guest)
}

#[test]
fn a_rematch_is_for_the_last_opponent_alone_and_one_on_other_terms_is_refused() {
    let changes: [fn(&mut Invitation); 6] = [
        |_| (),
        |offer| offer.terms.stake *= U96::from(10),
        |offer| offer.terms.bond += U96::ONE,
        |offer| offer.terms.clock = 5,
        |offer| offer.terms.config = battleship::config(FleetKind::Ladder),
        |offer| offer.terms.sitters.rotate_left(1),
    ];
    for (number, change) in changes.into_iter().enumerate() {
        let (mut host, mut guest) = agreed();
        assert_eq!(host.proposal(&[], PUBLIC).stakes.guests, [host.last.terms.host()]);
        let mut offer = host.last.clone();
        offer.terms.sitters.rotate_left(1);
        change(&mut offer);
        host.invite(&AnyInvitation::Match(offer)).block_on();
        host.leave().block_on();
        match guest.invitation(&()).block_on() {
            Ok(invitation) => assert!(number == 0 && invitation.is_some()),
            Err(error) => assert!(number > 0 && error.to_string().contains("other terms")),
        }
    }
}

#[test]
fn nobody_waits_for_a_host_who_has_thought_better_of_it() {
    let (host, mut guest) = agreed();
    host.leave().block_on();
    assert!(guest.invitation(&()).block_on().unwrap().is_none());
}

#[test]
fn the_host_of_a_rematch_leads_with_a_relay_of_its_own() {
    let urls =
        |text: &str| text.split_whitespace().map(|url| url.parse().unwrap()).collect::<Vec<Url>>();
    let theirs = urls("wss://a.example wss://b.example/#mixer");
    for (own, expected) in [
        ("ws://10.0.0.1 wss://c.example", "wss://c.example wss://a.example wss://b.example/#mixer"),
        ("wss://c.example wss://b.example", "wss://b.example/#mixer wss://a.example"),
    ] {
        assert_eq!(StakedRematch::relays(&urls(own), &theirs, PUBLIC), urls(expected));
    }
}

#[test]
fn relays_that_a_host_has_put_in_terms_without_a_channel_are_never_reached() {
    let mut invitation = invitation();
    invitation.terms.relays = "ws://192.168.1.1".into();
    for patience in [0, 60] {
        invitation.terms.patience = patience;
        let is_reached = Arc::new(AtomicBool::new(false));
        let (flag, relay) = (is_reached.clone(), MemoryRelay::default().connector());
        let connect: Connect = Arc::new(move |addresses| {
            flag.store(true, Ordering::Relaxed);
            relay(addresses)
        });
        let commentary = Commentary::of::<Battleship>(Battleship::commentary, |_| None);
        Commentator::new(commentary, None).with_talk(&invitation, &connect, clock::system());
        assert_eq!(is_reached.load(Ordering::Relaxed), patience > 0);
    }
}
