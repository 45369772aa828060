//! What players sign for each other before and beside a match, and what is kept of it.

use std::fmt::Debug;

use alloy::primitives::{Address, B256, Bytes};
use alloy_rlp::{Decodable, Encodable};
use fogbound::battleship::{self, Battleship};
use fogbound::chain::development_wallet;
use fogbound::friendly::{self, Audience, FriendlyGame, FriendlyTerms, KeptOffer, SavedMatch};
use fogbound::meeting::wire::{Application, Phase, Refusal, Status};
use fogbound::meeting::{AnyInvitation, Offer, PublishedKeys, Signed};
use fogbound::talk::wire::{Card, PHRASES_KEPT, Said};
use fogbound::{KeyOrigin, clock};
use fogbound_circuits::battleship::FleetKind;
use testkit::fuzz;

use super::messages;
use crate::support::invitation;

const KEYS: PublishedKeys =
    PublishedKeys { commitment: B256::repeat_byte(2), parcel: B256::repeat_byte(7) };

fn author() -> Address {
    development_wallet(0).address()
}

fn offer() -> Signed<Offer> {
    let mut draft = invitation();
    draft.keys = KeyOrigin::Personal;
    draft.terms.sitters[0].player = author();
    let guests = vec![Address::repeat_byte(8)];
    let venue = "wss://venue.example".to_owned();
    let offer = Offer { draft, name: "Ada".to_owned(), guests, venue, keys: Some(KEYS) };
    Signed::new(offer, &development_wallet(0))
}

/// Damages a statement on its way, and then its fields before its author signs them.
fn statements<T: Clone + Debug + Decodable + Encodable + PartialEq>(
    (name, cases): (&str, u64),
    sample: T,
    sign: impl Fn(T) -> Bytes,
    open: impl Fn(&[u8]) -> Option<T>,
    check: impl Fn(&T),
) {
    fuzz::run(name, cases, &[sign(sample.clone()).to_vec()], |bytes| {
        open(bytes).inspect(|read| assert_eq!(*read, sample)).is_some()
    });
    fuzz::run(&format!("fields of {name}"), cases, &[alloy_rlp::encode(&sample)], |fields| {
        let Ok(written) = alloy_rlp::decode_exact::<T>(fields) else { return false };
        let Some(read) = open(&sign(written.clone())) else { return false };
        assert_eq!(read, written);
        check(&read);
        true
    });
}

/// Calls [`statements`] with the signing and the opening of the sample's type, whose trait is private.
macro_rules! signed {
    ($run:expr, $kind:ty, $sample:expr, $check:expr) => {
        statements::<$kind>(
            $run,
            $sample,
            |statement| Signed::new(statement, &development_wallet(0)).bytes().clone(),
            |bytes| Signed::<$kind>::open(bytes).map(|signed| <$kind>::clone(&signed)),
            $check,
        )
    };
}

pub fn offers(cases: u64) {
    signed!(("offers", cases), Offer, Offer::clone(&offer()), |read| {
        assert!(read.host() == author() && read.name.chars().count() <= 32);
        assert!(read.draft.terms.sitters.len() >= 2);
        let mut dearer = read.draft.terms.clone();
        dearer.stake = !dearer.stake;
        assert!(read.check_filled(&dearer).is_err());
    });
    let whole = AnyInvitation::Offer(offer());
    fuzz::run("offers' texts", cases / 4, &[whole.to_string().into()], |text| {
        let read = String::from_utf8_lossy(text).parse::<AnyInvitation>();
        read.inspect(|read| assert_eq!(*read, whole)).is_ok()
    });
}

pub fn statuses(cases: u64) {
    let offer = offer();
    let status = Status {
        host: author(),
        offer: offer.bytes().clone(),
        time: 5,
        phase: Phase::Taken,
        present: 3,
        knocks: vec![[1; 8]],
        refusals: vec![Refusal { id: B256::repeat_byte(1), reason: "late".to_owned() }],
        terms: Some(invitation().terms),
    };
    signed!(("statuses", cases), Status, status, |read| {
        assert_eq!(read.host, author());
        assert_eq!(read.is_about(&offer), read.offer == *offer.bytes());
        // A guest compares the host's terms with the offer, whatever their seats are.
        let is_filled = read.terms.as_ref().is_some_and(|terms| offer.check_filled(terms).is_ok());
        assert!(!is_filled || read.terms.as_ref().unwrap().host() == author());
    });
}

pub fn applications(cases: u64) {
    let sitter = offer().draft.terms.sitters[0].clone();
    let (offer, pass) = (B256::repeat_byte(1), Some(B256::repeat_byte(4)));
    let application = Application { offer, time: 5, sitter, keys: Some(KEYS), pass };
    signed!(("applications", cases), Application, application, |read| {
        assert_eq!(read.sitter.player, author());
    });
}

pub fn cards(cases: u64) {
    let card = Card {
        signer: author(),
        name: "Ada".to_owned(),
        phrases: vec![Said { time: 4, phrase: 1 }; PHRASES_KEPT],
        secrets: vec![B256::repeat_byte(1)],
        invitation: "fog2".to_owned(),
        ..Card::default()
    };
    signed!(("cards", cases), Card, card, |read| {
        assert!(read.signer == author() && read.phrases.len() <= PHRASES_KEPT);
    });
}

pub fn kept_offers(cases: u64) {
    let offer = offer();
    let key = development_wallet(0).to_bytes();
    let mut sample = Vec::new();
    let fields: [&dyn Encodable; 4] = [&1u8, offer.bytes(), &true, &key];
    alloy_rlp::encode_list::<_, dyn Encodable>(&fields, &mut sample);
    fuzz::run("kept offers", cases, &[sample], |bytes| {
        let Some(read) = KeptOffer::from_bytes(bytes) else { return false };
        assert!(*read.offer == *offer && read.to_bytes().ends_with(&key[..]));
        true
    });
}

pub fn saved_matches(cases: u64) {
    let game = FriendlyGame::of::<Battleship>();
    let terms = FriendlyTerms {
        seats: 2,
        config: battleship::config(FleetKind::Classic),
        attachment: Bytes::new(),
        clock: 600,
        reserve: 0,
        proofs: None,
    };
    let seats = friendly::practice(game, &terms, clock::system(), &|_| ()).unwrap();
    let invitation = seats[0].invitation().clone();
    let saved = SavedMatch { invitation, messages: messages().into(), key: Some(B256::ZERO) };
    fuzz::run("saved matches", cases, &[saved.to_bytes()], |file| {
        let Ok(read) = SavedMatch::from_bytes(file) else { return false };
        assert_eq!(SavedMatch::from_bytes(&read.to_bytes()).unwrap(), read);
        // No seat of this match has signed the messages, whatever its terms have become.
        assert!(Audience::replay(game, &read, &|_| ()).is_err());
        true
    });
}
