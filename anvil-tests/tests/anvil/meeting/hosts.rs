//! Hosts who cheat. A guest must pay nothing, or get it back.

use std::time::Duration;

use alloy::primitives::B256;
use alloy::primitives::aliases::U96;
use fogbound::arena::{Sitter, Terms};
use fogbound::battleship::Battleship;
use fogbound::clock::Clock;
use fogbound::game::Game;
use fogbound::meeting::wire::{self, Application, LIFETIME, Phase, Refusal, Status};
use fogbound::meeting::{AnyInvitation, Offer, PublishedKeys, Signed};
use fogbound::relay::Parcel;
use fogbound::{Driver, Error, Invitation};
use futures_util::future::{Either, join, select};

use super::honest::high_card;
use super::square::{Change, Player, Square, changes, failure};

/// Has `guest` join an offer whose host answers each knock and application with what `answer` makes of an
/// honest status. It is given the guest's seat, once that has applied.
fn join_against<G: Game>(
    square: &Square<G>,
    offer: &Signed<Offer>,
    [host, guest]: [&Player; 2],
    answer: impl Fn(&mut Status, Option<&Sitter>),
) -> Result<Option<Driver<G>>, Error> {
    let mut relays = square.relays();
    let id = offer.id();
    relays.follow(&[wire::knock_topic(id), wire::application_topic(id, guest.address())]);
    let hosting = async {
        let mut knocks = Vec::new();
        let mut sitter = None;
        loop {
            for packet in relays.take() {
                knocks.extend(wire::Knock::try_from(&packet[..]));
                sitter =
                    Signed::<Application>::open(&packet).map(|it| it.sitter.clone()).or(sitter);
            }
            let mut status = Status {
                host: host.address(),
                offer: offer.bytes().clone(),
                time: wire::time_after(0, square.clock.now()),
                phase: Phase::Open,
                present: 1,
                knocks: knocks.clone(),
                refusals: Vec::new(),
                terms: None,
            };
            answer(&mut status, sitter.as_ref());
            let status = Signed::new(status, &host.wallet);
            relays.post(wire::status_topic(id), status.bytes().clone(), LIFETIME);
            square.pass(1).await;
        }
    };
    let invitation = AnyInvitation::Offer(offer.clone());
    match square.run(select(Box::pin(square.join(guest, &invitation)), Box::pin(hosting))).0 {
        Either::Left((outcome, _)) => outcome,
        Either::Right(((), _)) => unreachable!(),
    }
}

fn offer_of<G: Game>(square: &Square<G>, host: &Player) -> Signed<Offer> {
    square.offer(host).invitation().offer().unwrap().clone()
}

#[test]
fn a_guest_at_a_table_of_three_pays_only_for_the_terms_that_were_offered() {
    let mut square = high_card().in_channel();
    let [host, guest, other] = [0, 1, 2].map(|account| square.player(account));
    square.proposal.seats = 3;
    square.proposal.stakes.bond = square.proposal.stakes.stake;
    square.proposal.stakes.guests = vec![guest.address(), other.address()];
    let mut cheats = changes();
    cheats.push(("seats", |terms| terms.sitters.swap(1, 2)));
    cheats.push(("seats", |terms| terms.sitters.truncate(2)));
    cheats
        .push(("sign your stake away", |terms| terms.sitters[1].signer = terms.sitters[0].signer));
    cheats.push(("the same signer", |terms| terms.sitters[2].signer = terms.sitters[1].signer));
    for (cause, cheat) in cheats {
        let offer = offer_of(&square, &host);
        let outcome = join_against(&square, &offer, [&host, &guest], |status, sitter| {
            status.terms = sitter.map(|sitter| {
                let mut terms = offer.draft.terms.clone();
                terms.sitters[1] = sitter.clone();
                cheat(&mut terms);
                terms
            });
        });
        let failure = failure(outcome);
        assert!(failure.ends_with(cause), "{cause}: {failure}");
    }
    guest.assert_did_nothing();
}

#[test]
fn a_table_of_three_at_which_an_ally_could_drop_out_cheaply_is_refused() {
    let mut square = high_card().in_channel();
    let [host, guest, ally] = [0, 1, 2].map(|account| square.player(account));
    square.proposal.seats = 3;
    square.proposal.stakes.bond = square.proposal.stakes.stake;
    square.proposal.stakes.guests = vec![guest.address(), ally.address()];
    let mut cheap = (*offer_of(&square, &host)).clone();
    cheap.draft.terms.bond -= U96::ONE;
    let cheap = Signed::new(cheap, &host.wallet);
    let outcome = join_against(&square, &cheap, [&host, &guest], |_, _| {});
    assert!(failure(outcome).contains("drop out cheaply to help an ally"));
    guest.assert_did_nothing();
}

#[test]
fn whole_terms_with_the_hosts_signer_in_the_guests_seat_or_with_other_keys_are_refused() {
    let mut square = high_card();
    let [host, guest] = [0, 1].map(|account| square.player(account));
    square.proposal.stakes.guests = vec![guest.address()];
    let honest = square.offer(&host).invitation().draft().clone();
    let cheats: [(&str, Change); 4] = [
        ("a signer that is not yours", |terms| terms.sitters[1].signer = terms.sitters[0].signer),
        ("a signer that is not yours", |terms| terms.sitters[1].signer = terms.host()),
        ("seat 0", |terms| terms.sitters[0].keys.0[0] ^= 1),
        ("seat 1", |terms| terms.sitters[1].keys.0[0] ^= 1),
    ];
    for (cause, cheat) in cheats {
        let mut invitation = honest.clone();
        cheat(&mut invitation.terms);
        let failure = failure(square.run(square.join(&guest, &AnyInvitation::Match(invitation))).0);
        assert!(failure.contains(cause), "{cause}: {failure}");
    }
    guest.assert_did_nothing();
}

#[test]
fn a_false_first_block_hides_nothing_from_a_guest() {
    let mut square = high_card();
    let [host, guest] = [0, 1].map(|account| square.player(account));
    square.proposal.stakes.guests = vec![guest.address()];
    let honest = square.offer(&host).invitation().draft().clone();
    let forged = Invitation { first_block: honest.first_block + 1000, ..honest.clone() };
    let hosting = async {
        square.pass(5).await;
        square.deposit(&host, &honest.terms);
    };
    let forged = AnyInvitation::Match(forged);
    let (joined, ()) = square.run(join(square.join(&guest, &forged), hosting)).0;
    let driver = joined.unwrap().unwrap();
    assert!(driver.record().has_started());
    assert_eq!(driver.invitation().first_block, honest.first_block);
}

#[test]
fn old_statuses_that_a_relay_plays_back_do_not_pass_for_a_host_who_is_there() {
    let square = high_card();
    let [host, guest] = [0, 1].map(|account| square.player(account));
    let outcome = join_against(&square, &offer_of(&square, &host), [&host, &guest], |status, _| {
        status.time -= 100_000;
        status.knocks.clear();
    });
    assert!(matches!(outcome, Err(Error::Stake(_))), "{}", failure(outcome));
    guest.assert_did_nothing();
}

#[test]
fn a_guest_pays_nothing_for_a_host_whose_keys_are_crafted_or_lack_a_piece() {
    let square = Square::<Battleship>::new(None, [0]);
    let [host, guest] = [0, 1].map(|account| square.player(account));
    let honest = offer_of(&square, &host);
    let keys = honest.keys.unwrap();
    let bytes = square.run(square.courier().fetch(keys.parcel, Parcel::LARGEST, drop)).0.unwrap();
    let with_keys = |keys: PublishedKeys| {
        let mut offer = Offer { keys: Some(keys), ..Offer::clone(&honest) };
        offer.draft.terms.sitters[1].keys = keys.commitment;
        Signed::new(offer, &host.wallet)
    };
    let altered = |place: usize, pieces: usize| {
        let mut bytes = bytes.to_vec();
        bytes[place] ^= 1;
        let parcel = Parcel::new(bytes).unwrap();
        for (topic, packet) in parcel.packets().iter().take(pieces) {
            square.relays().publish(*topic, packet.clone());
        }
        with_keys(PublishedKeys { parcel: parcel.digest(), ..keys })
    };
    let misnamed = with_keys(PublishedKeys { commitment: B256::repeat_byte(1), ..keys });
    for offer in [altered(bytes.len() / 2, usize::MAX), misnamed] {
        let outcome = join_against(&square, &offer, [&host, &guest], |_, _| ());
        assert!(matches!(outcome, Err(Error::Keys(_))), "{}", failure(outcome));
    }
    let outcome = join_against(&square, &altered(bytes.len() - 1, 1), [&host, &guest], |_, _| ());
    assert!(failure(outcome).contains("cannot be fetched: no relay has 1 of its"));
    guest.assert_did_nothing();
}

#[test]
fn a_guest_takes_its_deposit_back_from_a_host_who_refuses_it_or_only_claims_to_have_paid() {
    let square = high_card();
    let [host, guest] = [0, 1].map(|account| square.player(account));
    let paid_for = || guest.journal.entries().unwrap().pop().map(|entry| entry.invitation.terms);
    let start = square.clock.uptime();
    let outcome = join_against(&square, &offer_of(&square, &host), [&host, &guest], |status, _| {
        let refusal = |terms: Terms| Refusal { id: terms.id(), reason: "no\u{1b}[2J".into() };
        status.refusals.extend(paid_for().map(refusal));
    });
    assert!(failure(outcome).ends_with("saying: no [2J. Your deposit is back"));
    assert!(square.clock.uptime() < start + Duration::from_secs(5));

    let offer = offer_of(&square, &host);
    let outcome = join_against(&square, &offer, [&host, &guest], |status, sitter| {
        if sitter.is_some() {
            (status.phase, status.terms) = (Phase::Taken, paid_for());
        }
    });
    assert!(failure(outcome).contains("did not come in time") && square.held().is_zero());
}

#[test]
fn nobody_else_can_close_an_offer_or_list_it_as_their_own() {
    let square = high_card();
    let [host, guest, forger] = [0, 1, 2].map(|account| square.player(account));
    let open = square.offer(&host);
    let invitation = open.invitation().clone();
    let offer = invitation.offer().unwrap();
    let draft = &offer.draft;
    let lobby = wire::lobby_topic(draft.chain_id, draft.arena, square.clock.now().as_secs());
    for named in [&host, &forger] {
        let status = Status {
            host: named.address(),
            offer: offer.bytes().clone(),
            time: wire::time_after(0, square.clock.now()) + 1000,
            phase: Phase::Withdrawn,
            present: 2,
            knocks: Vec::new(),
            refusals: Vec::new(),
            terms: None,
        };
        for topic in [lobby, wire::status_topic(offer.id())] {
            let forged = Signed::new(status.clone(), &forger.wallet);
            square.relays().post(topic, forged.bytes().clone(), LIFETIME);
        }
    }
    assert_eq!(square.lobby().len(), 1);
    let meeting = join(open.wait(&host), square.join(&guest, &invitation));
    assert!(square.run(meeting).0.1.unwrap().is_some());
}
