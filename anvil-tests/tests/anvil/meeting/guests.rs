//! Guests who cheat. None may cost the host anything, or hold up an honest guest.

use std::cell::Cell;
use std::time::Duration;

use alloy::primitives::{B256, Bytes};
use fogbound::arena::Terms;
use fogbound::battleship::Battleship;
use fogbound::game::{Blueprint, Game};
use fogbound::meeting::wire::{self, Application, LIFETIME};
use fogbound::meeting::{AnyInvitation, News, Observer, OpenOffer, PublishedKeys, Signed};
use fogbound::relay::Parcel;
use futures_util::future::join;

use super::honest::high_card;
use super::square::{Player, Square, changes, failure, filled};
use crate::support::HighCard;

/// Lets the host wait for so many seconds, and then has an honest guest join. That must be quick, and must be
/// the only match that the host pays for.
#[track_caller]
fn assert_plays_the_honest<G: Game>(
    square: &Square<G>,
    offer: OpenOffer<G>,
    host: &Player,
    after: u64,
) {
    let guest = square.player(1);
    let invitation = offer.invitation().clone();
    let joining = async {
        square.pass(after).await;
        host.assert_did_nothing();
        square.join(&guest, &invitation).await
    };
    let ((hosted, joined), taken) = square.run(join(offer.wait(host), joining));
    assert_eq!(hosted.unwrap().unwrap().record().terms, joined.unwrap().unwrap().record().terms);
    assert!(taken < Duration::from_secs(after + 2), "{taken:?}");
    assert_eq!((host.transactions.get(), host.journal.entries().unwrap().len()), (1, 1));
}

#[test]
fn a_host_pays_into_no_terms_that_differ_from_its_offer() {
    let square = high_card();
    let [host, cheater] = [0, 2].map(|account| square.player(account));
    let offer = square.offer(&host);
    for (part, change) in changes() {
        let mut terms = filled(offer.invitation(), &cheater);
        change(&mut terms);
        let refusal = offer.invitation().offer().unwrap().check_filled(&terms).unwrap_err();
        assert!(refusal.to_string().ends_with(part), "{part}: {refusal}");
        square.deposit(&cheater, &terms);
    }
    let mut twin = filled(offer.invitation(), &cheater);
    twin.sitters[1].signer = twin.sitters[0].signer;
    square.deposit(&cheater, &twin);
    let called_off = filled(offer.invitation(), &cheater);
    square.deposit(&cheater, &called_off);
    square.cancel(&cheater, &called_off);

    assert_plays_the_honest(&square, offer, &host, 5);
    assert_eq!(*host.refusals.borrow(), ["the terms give two seats the same signer"]);
}

#[test]
fn a_host_pays_for_no_guest_whom_it_has_not_named() {
    let mut square = high_card();
    let [host, guest, other, cheater] = [0, 1, 2, 3].map(|account| square.player(account));
    square.proposal.stakes.guests = vec![other.address(), guest.address()];
    let offer = square.offer(&host);
    square.deposit(&cheater, &filled(offer.invitation(), &cheater));
    assert_plays_the_honest(&square, offer, &host, 5);
}

/// A host whose guest calls each match off just ahead of the host's deposit.
struct Outrun<'a>(&'a Square<HighCard>, &'a Player, Cell<usize>);

impl Observer for Outrun<'_> {
    fn tell(&self, news: News<'_>) {
        if let News::Depositing(entry, _) = news {
            self.0.cancel(self.1, &entry.invitation.terms);
            self.2.set(self.2.get() + 1);
        }
    }

    fn wants_to_leave(&self) -> bool {
        false
    }
}

#[test]
fn a_host_whose_deposits_are_outrun_three_times_withdraws_its_offer() {
    let square = high_card();
    let [host, cheater] = [0, 2].map(|account| square.player(account));
    let offer = square.offer(&host);
    let mut terms = filled(offer.invitation(), &cheater);
    for nonce in 0..10 {
        terms.sitters[1].nonce = B256::repeat_byte(nonce);
        square.deposit(&cheater, &terms);
    }
    let outrun = Outrun(&square, &cheater, Cell::new(0));
    assert!(failure(square.run(offer.wait(&outrun)).0).contains("called off 3 matches"));
    assert_eq!(outrun.2.get(), 3);
}

#[test]
fn a_flood_of_knocks_and_applications_gets_few_answers_and_holds_up_nobody_for_long() {
    let square = high_card();
    let [host, guest, cheater] = [0, 1, 2].map(|account| square.player(account));
    let offer = square.offer(&host);
    let invitation = offer.invitation().clone();
    let id = invitation.id();
    let mut relays = square.relays();
    relays.follow(&[wire::status_topic(id)]);
    let sitter = filled(&invitation, &cheater).sitters[1].clone();
    let application = Application { offer: id, time: 1, sitter, keys: None, pass: None };
    let application = Signed::new(application, &cheater.wallet).bytes().clone();
    let flood = async {
        for second in 0..100u64 {
            for knock in second * 40..(second + 1) * 40 {
                relays.post(wire::knock_topic(id), knock.to_be_bytes().into(), LIFETIME);
            }
            // An application under somebody else's topic must not pass for theirs.
            relays.post(
                wire::application_topic(id, guest.address()),
                application.clone(),
                LIFETIME,
            );
            square.pass(1).await;
        }
    };
    let joining = async {
        square.pass(60).await;
        square.timed(square.join(&guest, &invitation)).await
    };
    let (((hosted, (joined, taken)), ()), _) =
        square.run(join(join(offer.wait(&host), joining), flood));
    assert!(hosted.unwrap().is_some() && joined.unwrap().is_some());
    assert!(taken < Duration::from_secs(13), "{taken:?}");
    let answers = relays.take().len();
    assert!(answers <= 26, "{answers}");
}

/// Pays for a seat with keys of this commitment, and says that they are in the parcel with this digest.
fn pay_with_keys(
    square: &Square<Battleship>,
    invitation: &AnyInvitation,
    account: u8,
    commitment: B256,
    parcel: Option<B256>,
) -> Terms {
    let cheater = square.player(account);
    let mut terms = filled(invitation, &cheater);
    terms.sitters[0].keys = commitment;
    square.deposit(&cheater, &terms);
    let keys = parcel.map(|parcel| PublishedKeys { commitment, parcel });
    let offer = invitation.id();
    let application =
        Application { offer, time: 1, sitter: terms.sitters[1].clone(), keys, pass: None };
    let packet = Signed::new(application, &cheater.wallet).bytes().clone();
    square.relays().post(wire::application_topic(offer, cheater.address()), packet, LIFETIME);
    terms
}

/// Has five guests pay whose keys are of no use, each in another way.
fn pay_with_bad_keys(square: &Square<Battleship>, invitation: &AnyInvitation) {
    let own = square.player(2).keyring.own(&Blueprint::of::<Battleship>(), &|_| ()).unwrap();
    let publish = |bytes: Bytes, pieces: usize| {
        let parcel = Parcel::new(bytes).unwrap();
        for (topic, packet) in parcel.packets().iter().take(pieces) {
            square.relays().publish(*topic, packet.clone());
        }
        Some(parcel.digest())
    };
    let altered = |place: usize| {
        let mut bytes = own.bytes().to_vec();
        bytes[place] ^= 1;
        Bytes::from(bytes)
    };
    let last = own.bytes().len() - 1;
    let too_long = [&own.bytes()[..], &[0]].concat().into();
    let parcels = [
        None,
        publish(altered(last), 2),
        publish(too_long, usize::MAX),
        publish(altered(last / 2), usize::MAX),
    ];
    for (account, parcel) in (2..).zip(parcels) {
        pay_with_keys(square, invitation, account, own.commitment(), parcel);
    }
    let honest_bytes = publish(own.bytes().clone(), usize::MAX);
    pay_with_keys(square, invitation, 6, B256::repeat_byte(1), honest_bytes);
}

#[test]
fn guests_with_bad_or_missing_keys_hold_up_no_other() {
    let square = Square::<Battleship>::new(None, [0]);
    let host = square.player(0);
    let offer = square.offer(&host);
    pay_with_bad_keys(&square, offer.invitation());
    assert_plays_the_honest(&square, offer, &host, 1);
    assert_eq!(host.refusals.borrow().len(), 3, "{:?}", host.refusals);
}

#[test]
fn one_account_with_many_deposits_holds_up_no_other() {
    let square = Square::<Battleship>::new(None, [0]);
    let host = square.player(0);
    let offer = square.offer(&host);
    let commitment = B256::repeat_byte(1);
    let mut terms = pay_with_keys(&square, offer.invitation(), 2, commitment, Some(commitment));
    for nonce in 2..10 {
        terms.sitters[1].nonce = B256::repeat_byte(nonce);
        square.deposit(&square.player(2), &terms);
    }
    assert_plays_the_honest(&square, offer, &host, 1);
}

/// A host who counts the guests whose keys it turns to, and leaves when it is about to pay.
#[derive(Default)]
struct Counting {
    guests: Cell<usize>,
    is_paying: Cell<bool>,
}

impl Observer for Counting {
    fn tell(&self, news: News<'_>) {
        match news {
            News::GuestsPaid(_) => self.guests.update(|count| count + 1),
            News::Depositing(..) => self.is_paying.set(true),
            _ => {}
        }
    }

    fn wants_to_leave(&self) -> bool {
        self.is_paying.get()
    }
}

#[test]
fn a_known_guest_with_many_deposits_has_its_keys_loaded_once() {
    let square = Square::<Battleship>::new(None, [0]);
    let [host, cheater] = [0, 2].map(|account| square.player(account));
    let game = Blueprint::of::<Battleship>();
    let keys = cheater.keyring.own(&game, &|_| ()).unwrap();
    host.keyring.admit(&game, keys.commitment(), keys.bytes().clone(), &|_| ()).unwrap();
    let offer = square.offer(&host);
    let mut terms = filled(offer.invitation(), &cheater);
    terms.sitters[0].keys = keys.commitment();
    for nonce in 0..10 {
        terms.sitters[1].nonce = B256::repeat_byte(nonce);
        square.deposit(&cheater, &terms);
    }
    let counting = Counting::default();
    square.run(offer.wait(&counting)).0.unwrap();
    assert_eq!((counting.guests.get(), counting.is_paying.get()), (1, true));
}

#[test]
fn guests_with_bad_or_missing_keys_are_each_told_why_within_a_minute() {
    let square = Square::<Battleship>::new(None, [0]);
    let host = square.player(0);
    let offer = square.offer(&host);
    let id = offer.invitation().id();
    pay_with_bad_keys(&square, offer.invitation());
    let leave = async {
        square.pass(60).await;
        host.leaves.set(true);
    };
    assert!(square.run(join(offer.wait(&host), leave)).0.0.unwrap().is_none());
    host.assert_did_nothing();

    let mut relays = square.relays();
    relays.follow(&[wire::status_topic(id)]);
    let status = Signed::<wire::Status>::open(&relays.take().pop().unwrap()).unwrap();
    let told: Vec<&str> = status.refusals.iter().map(|refusal| &*refusal.reason).collect();
    assert_eq!(told.len(), 5, "{told:#?}");
    for cause in ["has not said where", "no relay has 1 of its", "is the most"] {
        assert!(told.iter().any(|reason| reason.contains(cause)), "{cause}: {told:#?}");
    }
}
