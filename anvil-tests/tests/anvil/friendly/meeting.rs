//! Hosts and guests who do not keep to the meeting's rules.

use std::time::Duration;

use alloy::primitives::{Address, B256, Bytes};
use fogbound::arena::{Sitter, Terms};
use fogbound::chain::{Wallet, development_wallet};
use fogbound::clock::Clock;
use fogbound::friendly::{
    FriendlyGame, FriendlyOffer, FriendlyTerms, Listing, Proofs, find_match, join,
};
use fogbound::meeting::wire::{
    Application, Phase, Status, application_topic, knock_topic, pass, status_topic,
};
use fogbound::meeting::{Offer, Signed, open_offers};
use fogbound::{Error, KeyOrigin};
use futures_util::future::{Either, join as both, select};

use super::network::SPECTATOR;
use super::table::{World, listing, relays, terms};
use crate::support::HighCard;

fn game() -> FriendlyGame {
    FriendlyGame::of::<HighCard>()
}

fn open(world: &World, listing: Listing) -> (FriendlyOffer, Signed<Offer>) {
    let terms = FriendlyTerms { proofs: Some(Proofs::Bulletproofs), ..terms(2, Bytes::new()) };
    let offer =
        world.run(FriendlyOffer::open(game(), &world.gear(0), terms, listing, &())).unwrap();
    let signed = offer.invitation().offer().unwrap().clone();
    (offer, signed)
}

fn lobby(world: &World) -> Vec<B256> {
    let (connect, relays) = (world.network.connector(SPECTATOR), relays());
    let clock: std::sync::Arc<dyn Clock> = world.clock.clone();
    let lobby = world.run(open_offers(&connect, &relays, 0, Address::ZERO, &clock)).unwrap();
    lobby.offers.iter().map(|listed| listed.offer.id()).collect()
}

#[test]
fn a_private_offer_is_nowhere_on_the_relays() {
    let world = World::new();
    let (_public, public) = open(&world, listing());
    let (host, private) = open(&world, Listing { is_private: true, ..listing() });
    assert_eq!(lobby(&world), [public.id()]);

    let gear = world.gear(1);
    let (host, guest) =
        world.run(both(host.wait(&()), join(game(), &gear, &private, Bytes::new(), &[], &())));
    let invitation = host.unwrap().unwrap().invitation().clone();
    assert_eq!(*guest.unwrap().unwrap().invitation(), invitation);
    let text = &private.bytes()[..];
    let holds_it = |bytes: &Bytes| bytes.windows(text.len()).any(|part| part == text);
    assert!(!world.network.get().packets.iter().any(|packet| holds_it(&packet.bytes)));

    let found = world.run(find_match(game(), &private, (&gear.connect, &[]), &*gear.clock, &()));
    assert_eq!(found.unwrap(), invitation);
    let late = world.run(join(game(), &world.gear(2), &private, Bytes::new(), &[], &()));
    assert!(late.err().unwrap().to_string().contains("the offer is taken"));
}

/// Has somebody apply for a seat, and name `id` as the offer or the terms.
fn apply(world: &World, offer: &Signed<Offer>, wallet: &Wallet, id: B256, pass: Option<B256>) {
    let sitter = Sitter::named(wallet.address(), offer.draft.terms.sitters[0].keys);
    let application = Application { offer: id, time: 1, sitter, keys: None, pass };
    world.network.connector(SPECTATOR)(&relays()).publish(
        application_topic(offer.id(), Address::ZERO),
        Signed::new(application, wallet).bytes().clone(),
    );
}

#[test]
fn an_applicant_who_never_gets_ready_gives_way_to_the_next() {
    let world = World::new();
    let (host, offer) = open(&world, listing());
    for idler in [1, 2].map(development_wallet) {
        apply(&world, &offer, &idler, offer.id(), Some(pass(&offer, idler.address())));
    }
    let (gear, start) = (world.gear(1), world.clock.now());
    let (host, guest) =
        world.run(both(host.wait(&()), join(game(), &gear, &offer, Bytes::new(), &[], &())));
    assert_eq!(host.unwrap().unwrap().invitation(), guest.unwrap().unwrap().invitation());
    assert!(world.clock.now() > start + Duration::from_secs(40));
}

#[test]
fn a_relay_cannot_take_a_private_seat_with_all_that_it_sees() {
    let world = World::new();
    let (host, offer) = open(&world, Listing { is_private: true, ..listing() });
    let anothers_pass = pass(&offer, development_wallet(3).address());
    for (intruder, pass) in [1, 2].map(development_wallet).iter().zip([None, Some(anothers_pass)]) {
        let mut terms = offer.draft.terms.clone();
        terms.sitters[1] = Sitter::named(intruder.address(), terms.sitters[0].keys);
        apply(&world, &offer, intruder, terms.id(), pass);
    }
    let gear = world.gear(1);
    let (host, guest) =
        world.run(both(host.wait(&()), join(game(), &gear, &offer, Bytes::new(), &[], &())));
    assert_eq!(host.unwrap().unwrap().invitation(), guest.unwrap().unwrap().invitation());
}

/// Has a guest join a host who signs an offer that `spoil` has changed, and then draws up terms with `draw_up`.
fn refusal(spoil: fn(&mut Offer), draw_up: fn(&mut Terms)) -> Error {
    let world = World::new();
    let wallet: Wallet = development_wallet(0);
    let mut offer = Offer::clone(&open(&world, listing()).1);
    let host = &mut offer.draft.terms.sitters[0];
    (host.player, host.signer) = (wallet.address(), wallet.address());
    spoil(&mut offer);
    let offer = Signed::new(offer, &wallet);

    let mut relay = world.network.connector(0)(&relays());
    relay.follow(&[knock_topic(offer.id()), application_topic(offer.id(), Address::ZERO)]);
    let host = async {
        for time in 1.. {
            for packet in relay.take() {
                let terms = Signed::<Application>::open(&packet).map(|application| {
                    let mut terms = offer.draft.terms.clone();
                    terms.sitters[1] = application.sitter.clone();
                    draw_up(&mut terms);
                    terms
                });
                let knocks = packet[..].try_into().into_iter().collect();
                let (host, offered) = (wallet.address(), offer.bytes().clone());
                let (phase, refusals) = (Phase::Open, Vec::new());
                let status = Status {
                    host,
                    offer: offered,
                    time,
                    phase,
                    present: 2,
                    knocks,
                    refusals,
                    terms,
                };
                relay.publish(
                    status_topic(offer.id()),
                    Signed::new(status, &wallet).bytes().clone(),
                );
            }
            world.clock.sleep(Duration::from_millis(100)).await;
        }
    };
    let gear = world.gear(1);
    let guest = join(game(), &gear, &offer, Bytes::new(), &[], &());
    let Either::Left((joined, _)) = world.run(select(Box::pin(guest), Box::pin(host))) else {
        unreachable!()
    };
    assert!(gear.journal.friendly_entries().unwrap().is_empty());
    joined.err().expect("the guest has taken a seat")
}

#[test]
fn a_guest_refuses_an_offer_that_could_be_cheated_or_is_not_friendly() {
    type Spoil = fn(&mut Offer);
    let cases: [(Spoil, &str); 7] = [
        (|offer| offer.draft.keys = KeyOrigin::Development, "wrong kind of keys"),
        (|offer| offer.draft.terms.rules[0] ^= 1, "other rules or circuits"),
        (|offer| offer.draft.terms.sitters[1].keys[0] ^= 1, "other rules or circuits"),
        (|offer| offer.draft.terms.stake = 1.try_into().unwrap(), "wrong stake"),
        (|offer| offer.draft.terms.patience = 1, "wrong patience"),
        (|offer| offer.draft.terms.clock = 1, "clock is from 10 seconds"),
        (|offer| offer.draft.terms.relays = "ws://192.168.0.1".into(), "not a public wss:// one"),
    ];
    for (spoil, cause) in cases {
        let error = refusal(spoil, |_| ()).to_string();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn a_guest_refuses_terms_that_are_not_the_offers() {
    type DrawUp = fn(&mut Terms);
    let cases: [DrawUp; 4] = [
        |terms| terms.reserve = 0,
        |terms| terms.config = Bytes::from([1]),
        |terms| terms.sitters.reverse(),
        |terms| terms.sitters.push(terms.sitters[0].clone()),
    ];
    for draw_up in cases {
        let error = refusal(|_| (), draw_up).to_string();
        assert!(error.contains("other terms than it offered"), "{error}");
    }
}
