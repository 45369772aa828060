//! Meetings in which nobody cheats, though some come late or leave.

use std::time::Duration;

use alloy::primitives::U256;
use alloy::primitives::aliases::U96;
use fogbound::battleship::Battleship;
use fogbound::meeting::{AnyInvitation, find_match, offer_id};
use fogbound::{InvitationError, KeyOrigin};
use futures_util::future::{Either, join, join3, select};
use rand::rngs::StdRng;
use rand::{Rng, SeedableRng};

use super::square::{Square, failure};
use crate::support::HighCard;

pub fn high_card() -> Square<HighCard> {
    Square::new(Some(HighCard::keys()), [0])
}

#[test]
fn strangers_start_a_match_under_each_others_keys_and_a_spectator_finds_it() {
    let square = Square::<Battleship>::new(None, [0]).in_channel();
    let [host, guest] = [0, 1].map(|account| square.player(account));
    let offer = square.offer(&host);
    host.assert_did_nothing();
    let [listed] = &square.lobby()[..] else { panic!() };
    let text = AnyInvitation::Offer(listed.offer.clone()).to_string();
    let invitation: AnyInvitation = text.parse().unwrap();
    assert_eq!((&invitation, &*listed.offer.name, listed.present), (offer.invitation(), "Host", 1));

    let watching = find_match(&*square.chain, &*square.clock, &listed.offer, &());
    let ((hosted, joined, watched), taken) =
        square.run(join3(offer.wait(&host), square.join(&guest, &invitation), watching));
    assert!(taken < Duration::from_secs(1), "{taken:?}");
    let [hosted, joined] = [hosted, joined].map(|driver| driver.unwrap().unwrap());
    let terms = &hosted.record().terms;
    assert_eq!([&joined.record().terms, &watched.unwrap().terms], [terms; 2]);
    assert_eq!((hosted.invitation().keys, offer_id(terms)), (KeyOrigin::Personal, invitation.id()));
    let game = fogbound::game::Blueprint::of::<Battleship>();
    for (seat, opponent) in terms.sitters.iter().zip([&guest, &host]) {
        assert_eq!(seat.keys, opponent.keyring.own(&game, &|_| ()).unwrap().commitment());
        assert_ne!(seat.signer, seat.player);
    }
    assert!(square.lobby().is_empty());
}

#[test]
fn of_two_guests_one_plays_and_the_other_has_its_deposit_back_at_once() {
    let square = high_card();
    let [host, first, second, late] = [0, 1, 2, 3].map(|account| square.player(account));
    let offer = square.offer(&host);
    let invitation = offer.invitation().clone();
    let guests = join(square.join(&first, &invitation), square.join(&second, &invitation));
    let ((hosted, (won, lost)), taken) = square.run(join(offer.wait(&host), guests));
    assert_eq!(hosted.unwrap().unwrap().record().terms, won.unwrap().unwrap().record().terms);
    assert_eq!(
        failure(lost),
        "the offer is taken: the host plays somebody else. Your deposit is back"
    );
    assert!(taken < Duration::from_secs(2), "{taken:?}");
    assert_eq!(square.held(), invitation.draft().terms.deposit() * U256::from(2));
    assert_eq!(host.journal.entries().unwrap().len(), 1);

    assert!(failure(square.run(square.join(&late, &invitation)).0).contains("is taken"));
    late.assert_did_nothing();
}

#[test]
fn nobody_pays_for_a_host_who_has_withdrawn_or_vanished() {
    let square = high_card();
    let [host, guest] = [0, 1].map(|account| square.player(account));
    let offer = square.offer(&host);
    let withdrawn = offer.invitation().clone();
    host.leaves.set(true);
    assert!(square.run(offer.wait(&host)).0.unwrap().is_none());
    assert!(square.lobby().is_empty());
    assert!(failure(square.run(square.join(&guest, &withdrawn)).0).contains("withdrawn"));

    let abandoned = square.offer(&host).invitation().clone();
    let (outcome, taken) = square.run(square.join(&guest, &abandoned));
    assert!(failure(outcome).contains("does not answer") && taken < Duration::from_secs(15));
    guest.assert_did_nothing();
    assert_eq!(square.lobby().len(), 1);
    square.run(square.pass(120));
    assert!(square.lobby().is_empty());
}

#[test]
fn a_guest_whose_host_crashes_after_the_deposit_takes_it_back_in_about_a_minute() {
    let square = high_card();
    let [host, guest] = [0, 1].map(|account| square.player(account));
    let offer = square.offer(&host);
    let invitation = offer.invitation().clone();
    let crash = std::future::poll_fn(|_| match guest.transactions.get() {
        0 => std::task::Poll::Pending,
        _ => std::task::Poll::Ready(()),
    });
    let hosting = async {
        let outcome = select(Box::pin(crash), Box::pin(offer.wait(&host))).await;
        assert!(matches!(outcome, Either::Left(_)));
    };
    let ((outcome, ()), taken) = square.run(join(square.join(&guest, &invitation), hosting));
    assert!(failure(outcome).ends_with("has most likely left. Your deposit is back"));
    assert!(taken < Duration::from_secs(70) && square.held().is_zero(), "{taken:?}");
    host.assert_did_nothing();
}

#[test]
fn an_offer_stays_in_the_lobby_until_it_expires() {
    let mut square = high_card();
    square.proposal.stakes.open_for = 900;
    let host = square.player(0);
    let offer = square.offer(&host);
    let invitation = offer.invitation().clone();
    let looks = async {
        for _ in 0..17 {
            square.pass(50).await;
            assert_eq!(square.lobby().len(), 1);
        }
    };
    let ((outcome, ()), _) = square.run(join(offer.wait(&host), looks));
    assert!(failure(outcome).contains("expired") && square.lobby().is_empty());
    host.assert_did_nothing();
    assert!(failure(square.run(square.join(&square.player(1), &invitation)).0).contains("expired"));
}

#[test]
fn three_seats_pay_only_once_all_are_there() {
    let mut square = high_card().in_channel();
    let [host, early, late, stranger] = [0, 1, 2, 3].map(|account| square.player(account));
    square.proposal.seats = 3;
    square.proposal.stakes.bond = square.proposal.stakes.stake;
    square.proposal.stakes.guests = vec![late.address(), early.address()];
    let offer = square.offer(&host);
    let invitation = offer.invitation().clone();
    assert!(failure(square.run(square.join(&stranger, &invitation)).0).contains("reserved"));
    let joining_late = async {
        square.pass(200).await;
        assert!(square.held().is_zero());
        assert_eq!(square.lobby()[0].present, 2);
        square.join(&late, &invitation).await
    };
    let ((hosted, first, second), _) =
        square.run(join3(offer.wait(&host), square.join(&early, &invitation), joining_late));
    let seats = [hosted, second, first].map(|driver| driver.unwrap().unwrap().seat());
    assert_eq!(seats, [Some(0), Some(1), Some(2)]);
}

#[test]
fn with_whole_terms_the_guest_pays_first_and_may_leave_until_the_host_has() {
    let mut square = high_card();
    let [host, guest] = [0, 1].map(|account| square.player(account));
    square.proposal.stakes.guests = vec![guest.address()];
    let offer = square.offer(&host);
    let invitation = offer.invitation().clone();
    assert!(invitation.offer().is_none() && square.lobby().is_empty());
    let hosting = async {
        square.pass(100).await;
        assert_eq!(square.held(), invitation.draft().terms.deposit());
        offer.wait(&host).await
    };
    let ((hosted, joined), _) = square.run(join(hosting, square.join(&guest, &invitation)));
    assert!(hosted.unwrap().is_some() && joined.unwrap().is_some());

    let held = square.held();
    let ignored = square.offer(&host).invitation().clone();
    let (outcome, taken) = square.run(square.join(&guest, &ignored));
    assert!(failure(outcome).contains("did not come in time") && taken.as_secs() <= 602);
    let left = square.offer(&host).invitation().clone();
    let leave = async {
        square.pass(5).await;
        guest.leaves.set(true);
    };
    assert!(square.run(join(square.join(&guest, &left), leave)).0.0.unwrap().is_none());
    assert_eq!(square.held(), held);
}

#[test]
fn no_change_to_an_offers_text_or_bytes_passes_for_the_hosts() {
    let mut square = high_card();
    square.proposal.stakes.stake = U96::from(10u64.pow(16) + 1);
    let invitation = square.offer(&square.player(0)).invitation().clone();
    let text = invitation.to_string();
    assert_eq!(format!("\"{}\n{}\".", &text[..70], &text[70..]).parse(), Ok(invitation.clone()));
    assert_eq!(text[..100].parse::<AnyInvitation>(), Err(InvitationError::Damaged));

    let mut dice = StdRng::seed_from_u64(17);
    for _ in 0..300 {
        let mut bytes = invitation.offer().unwrap().bytes().to_vec();
        let place = dice.gen_range(0..bytes.len());
        bytes[place] ^= dice.gen_range(1..=u8::MAX);
        let forged = format!("fog2Offer{}", bs58::encode(bytes).with_check().into_string());
        // The signature's last byte has several spellings.
        match forged.parse::<AnyInvitation>() {
            Ok(read) => assert_eq!(**read.offer().unwrap(), **invitation.offer().unwrap()),
            Err(error) => assert_eq!(error, InvitationError::Forged),
        }
    }
}
