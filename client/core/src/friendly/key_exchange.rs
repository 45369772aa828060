//! Personal keys on their way between the seats of a friendly match.
//!
//! A seat's terms name the keys that its player has made: `keys` is their commitment, and `nonce` the digest
//! of the parcel that holds them.

use std::collections::BTreeMap;
use std::pin::pin;
use std::sync::Arc;
use std::task::Poll;

use alloy::primitives::B256;
use rand::Rng;
use rand::rngs::OsRng;
use verifier_gen::progress::Progress;

use super::game::FriendlyGame;
use super::gear::Gear;
use crate::arena::{Sitter, Terms};
use crate::chain::Wallet;
use crate::error::{Error, FriendlyError};
use crate::invitation::Invitation;
use crate::keys::{KeyOrigin, Keys, personal_keys_size};
use crate::meeting::{Contact, News, Observer, Supply, TICK, with_progress};
use crate::relay::{self, Courier};
use crate::staking::StakeError;
use crate::wake::wait_for_news;

/// The keys under which a seat proves to each other seat. There are none on Bulletproofs.
pub(super) type KeysBySeat = BTreeMap<u8, Arc<Keys>>;

/// Somebody who is about to take a seat.
pub(super) struct Newcomer {
    /// A key that serves this match alone.
    pub signer: Wallet,
    pub sitter: Sitter,
    /// The player's personal keys, if the match is on Groth16.
    pub supply: Option<Supply>,
}

impl Newcomer {
    /// Draws a key to sign with. On Groth16 it also makes the player's keys, unless they exist, and sends them.
    pub async fn new(
        game: FriendlyGame,
        gear: &Gear,
        draft: &Invitation,
        observer: &dyn Observer,
    ) -> Result<Self, Error> {
        let signer = fresh_signer();
        let mut sitter = Sitter::named(signer.address(), draft.terms.sitters[0].keys);
        sitter.nonce = B256::new(OsRng.r#gen());
        if draft.keys == KeyOrigin::Bulletproofs {
            return Ok(Self { signer, sitter, supply: None });
        }
        let courier = courier(gear, &draft.terms)?;
        let mut supply = with_progress(observer, |report| {
            Supply::start(&gear.keyring, &game.blueprint, courier, gear.clock.clone(), report)
        })?;
        let report = |progress: Progress| observer.tell(News::Travelling(progress));
        supply.deliver(&report).await.map_err(|error| match error {
            StakeError::OwnKeysNotSent(cause) => FriendlyError::KeysNotSent(cause).into(),
            error => Error::from(error),
        })?;
        (sitter.keys, sitter.nonce) = (supply.keys.commitment, supply.keys.parcel);
        Ok(Self { signer, sitter, supply: Some(supply) })
    }
}

/// A key that nobody has used.
pub(crate) fn fresh_signer() -> Wallet {
    Wallet::from_bytes(&B256::new(OsRng.r#gen())).expect("all but one number in 2^128 is a key")
}

/// The keys that the player in `seat` has made. They are fetched and checked, unless that was done before.
pub(super) async fn keys_of(
    game: FriendlyGame,
    gear: &Gear,
    terms: &Terms,
    seat: u8,
    observer: &dyn Observer,
) -> Result<Arc<Keys>, Error> {
    let Sitter { keys: commitment, nonce: parcel, .. } = terms.sitters[usize::from(seat)];
    let game = &game.blueprint;
    let known = with_progress(observer, |report| gear.keyring.checked(game, commitment, report))?;
    let checked = match known {
        Some(checked) => checked,
        None => {
            let report = |progress: Progress| observer.tell(News::Travelling(progress));
            let progress = relay::as_step("fetching their keys", &report);
            let courier = courier(gear, terms)?;
            let fetched = courier.fetch(parcel, personal_keys_size(game)?, progress).await;
            let bytes = fetched.map_err(StakeError::TheirKeysMissing)?;
            with_progress(observer, |report| gear.keyring.admit(game, commitment, bytes, report))?
        }
    };
    Ok(Arc::new(Keys::for_proving(checked)))
}

/// What has come of getting the other seats' keys.
pub(super) enum Gathered {
    All(KeysBySeat),
    /// The keys of this seat did not come, or are not safe to prove under.
    Failed(u8, Error),
    /// The table has broken up meanwhile, or the player wants to leave.
    Interrupted,
}

/// Gets the keys of all seats but `own`, and keeps up `contact` meanwhile.
pub(super) async fn gather_keys(
    (game, gear): (FriendlyGame, &Gear),
    invitation: &Invitation,
    own: u8,
    contact: &mut dyn Contact,
    observer: &dyn Observer,
) -> Gathered {
    let mut all = KeysBySeat::new();
    let seats = if invitation.keys == KeyOrigin::Personal { invitation.terms.seats() } else { 0 };
    for seat in (0..seats).filter(|&seat| seat != own) {
        let mut work = pin!(keys_of(game, gear, &invitation.terms, seat, observer));
        let mut outcome = None;
        while outcome.is_none() {
            if observer.wants_to_leave() || contact.tend().is_err() {
                return Gathered::Interrupted;
            }
            wait_for_news(&*gear.clock, TICK, |context| {
                let Poll::Ready(keys) = work.as_mut().poll(context) else {
                    return contact.poll_news(context);
                };
                outcome = Some(keys);
                Poll::Ready(())
            })
            .await;
        }
        match outcome.expect("the loop has ended") {
            Ok(keys) => all.insert(seat, keys),
            Err(error) => return Gathered::Failed(seat, error),
        };
    }
    Gathered::All(all)
}

fn courier(gear: &Gear, terms: &Terms) -> Result<Courier, Error> {
    let relays = relay::parse_addresses(&terms.relays)?;
    Ok(Courier::new(gear.connect.clone(), &relays, gear.clock.clone()))
}
