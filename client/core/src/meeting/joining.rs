//! A guest's side of a meeting.

use std::sync::Arc;
use std::task::{Context, Poll};

use rand::Rng;
use url::Url;
use verifier_gen::progress::Report;

use super::caller::Caller;
use super::exchange::Supply;
use super::messages::Application;
use super::observer::{News, Observer};
use super::offer::{AnyInvitation, Offer};
use super::signed::Signed;
use super::starting::{Contact, Start, TICK, start};
use crate::arena::{Sitter, Terms};
use crate::backup::backup_relays;
use crate::client::Client;
use crate::driver::Driver;
use crate::error::Error;
use crate::game::{Blueprint, Game};
use crate::invitation::Invitation;
use crate::keyring::Keyring;
use crate::keys::{KeyOrigin, Keys};
use crate::relay::{self, as_step};
use crate::retry::persist;
use crate::staking::{GasRequest, Parting, Review, Side, StakeError, near_expiry};
use crate::text::with_causes;
use crate::wake::wait_for_news;

/// A guest who has not paid yet.
///
/// It [reviews](Self::review) the invitation, which a front end shows. It then [exchanges keys](Self::exchange_keys)
/// with the host, and [takes its seat](Self::take_seat).
pub struct Joining<G> {
    client: Client<G>,
    keyring: Keyring,
    invitation: AnyInvitation,
    /// The line to the host of an offer, once that is reviewed.
    visit: Option<Visit>,
}

/// All that a guest keeps up on the relays.
struct Visit {
    offer: Signed<Offer>,
    relays: Vec<Url>,
    caller: Caller,
    supply: Option<Supply>,
}

impl Contact for Visit {
    fn tend(&mut self) -> Result<(), Parting> {
        self.supply.iter_mut().for_each(Supply::replenish);
        self.caller.tend()
    }

    fn poll_news(&mut self, context: &mut Context<'_>) -> Poll<()> {
        self.supply.iter_mut().for_each(|supply| supply.poll(context));
        self.caller.poll_news(context)
    }
}

impl<G: Game> Joining<G> {
    /// A guest with the client's keys, or with personal ones from `keyring` if the client has none.
    pub fn new(client: Client<G>, keyring: Keyring, invitation: AnyInvitation) -> Self {
        Self { client, keyring, invitation, visit: None }
    }

    /// Checks and prices the match, and makes sure that the host of an offer is there. It sends nothing.
    ///
    /// `own_relays` are those that the player has chosen: see [`Client::review_invitation`].
    pub async fn review(&mut self, own_relays: &[Url], gas: GasRequest) -> Result<Review, Error> {
        let client = &mut self.client;
        let draft = self.invitation.draft();
        if client.key_origin() != draft.keys {
            return Err(StakeError::OtherKindOfKeys.into());
        }
        let Some(offer) = self.invitation.offer() else {
            // Such terms have been filled in by some other guest.
            if draft.keys == KeyOrigin::Personal {
                return Err(StakeError::NotOnOffer.into());
            }
            return client.review_invitation(draft, own_relays, gas).await;
        };

        let player = client.wallet.address();
        if player == offer.host() {
            return Err(StakeError::OwnOffer.into());
        }
        if !offer.admits(player) {
            return Err(StakeError::NotInvited(player).into());
        }
        let relays = relay::permitted(offer.relays(), client.chain.network(), own_relays)?;
        let mut seated = draft.clone();
        if let [_, guest] = &mut seated.terms.sitters[..] {
            guest.player = player;
        }
        let mut review = client.review_as_guest(seated, own_relays, gas).await?;
        review.backup_relays = backup_relays(own_relays, &relays, &review.complaints);
        let connect = client.connector()?;
        let mut caller = Caller::new(connect(&relays), offer.clone(), client.clock.clone());
        caller.reach_host().await?;
        self.visit = Some(Visit { offer: offer.clone(), relays, caller, supply: None });
        Ok(review)
    }

    /// Makes the player's personal keys if need be, and sends them. Fetches and checks the host's, unless
    /// that was done for an earlier match. With other keys it does nothing.
    pub async fn exchange_keys(&mut self, report: Report<'_>) -> Result<(), Error> {
        let Some(visit) = self.visit.as_mut().filter(|_| self.client.keys.is_none()) else {
            return Ok(());
        };
        let theirs = visit.offer.keys.ok_or(StakeError::OtherKindOfKeys)?;
        let game = Blueprint::of::<G>();
        let courier = self.client.courier(&visit.relays)?;
        let clock = self.client.clock.clone();
        let mut supply = Supply::start(&self.keyring, &game, courier.clone(), clock, report)?;
        let checked = match self.keyring.checked(&game, theirs.commitment, report)? {
            Some(checked) => checked,
            None => {
                let progress = as_step("fetching the host's keys", report);
                let fetch = courier.fetch(theirs.parcel, supply.size, progress);
                let bytes = supply.during(fetch).await.map_err(StakeError::TheirKeysMissing)?;
                self.keyring.admit(&game, theirs.commitment, bytes, report)?
            }
        };
        // A host who cannot get the keys would only turn the deposit away.
        supply.deliver(report).await?;
        let keys = Keys::personal(&supply.own, checked)?;
        self.client.keys = Some(Arc::new(keys));
        visit.supply = Some(supply);
        Ok(())
    }

    /// Deposits, and gives the seat once the match has started. There is none if the player has left.
    ///
    /// If the host does not start the match, this calls it off, and fails once the deposit is back.
    pub async fn take_seat(
        mut self,
        review: Review,
        observer: &dyn Observer,
    ) -> Result<Option<Driver<G>>, Error> {
        review.check()?;
        let Side::Guest(reviewed) = &review.side else { return Err(StakeError::NotOnOffer.into()) };
        let keys = self.client.keys.clone().ok_or(StakeError::UncheckedKeys)?;
        let clock = self.client.clock.clone();
        let pause = self.client.chain.profile().poll();
        let report = |error: &Error| observer.tell(News::Trouble(&with_causes(error)));

        let mut invitation = Invitation::clone(reviewed);
        if self.invitation.offer().is_some() {
            let chain = self.client.chain.clone();
            let look = async || Ok((self.client.first_block().await?, chain.now().await?));
            let (first_block, now) = persist(&*clock, pause, report, look).await?;
            let Some(terms) = self.come_to_terms(&keys, now, observer).await? else {
                return Ok(None);
            };
            invitation = Invitation { terms, first_block, ..invitation };
        }
        if observer.wants_to_leave() {
            return Ok(None);
        }
        let seat = async || self.client.seat(&invitation, &keys, &review).await;
        let seating = persist(&*clock, pause, report, seat).await?;
        match start(seating, &mut self.visit, observer).await? {
            Start::Playing(driver) => Ok(Some(*driver)),
            Start::Off(parting) => Err(StakeError::CalledOff(parting).into()),
            Start::Left => Ok(None),
        }
    }

    /// Applies for a seat, and gives whole terms. With two seats the guest fills them in by itself.
    async fn come_to_terms(
        &mut self,
        keys: &Keys,
        now: u64,
        observer: &dyn Observer,
    ) -> Result<Option<Terms>, Error> {
        let visit = self.visit.as_mut().ok_or(StakeError::NotOnOffer)?;
        let nonce = self.client.rng.r#gen::<[u8; 32]>().into();
        let sitter = Sitter { keys: keys.own().commitment(), ..self.client.sitter_with(nonce) };
        let published = visit.supply.as_ref().map(|supply| supply.keys);
        let application = Application {
            offer: visit.offer.id(),
            time: 0,
            sitter: sitter.clone(),
            keys: published,
            pass: None,
        };
        // A person may have taken long to agree, and a deposit for a host who has left costs gas.
        visit.caller.reach_host().await?;
        visit.caller.apply(application, self.client.wallet.clone());

        let draft = &visit.offer.draft.terms;
        let seats = draft.seats();
        let mut terms = (seats == 2).then(|| {
            let host = Sitter { keys: keys.others().commitment(), ..draft.sitters[0].clone() };
            let sitters = vec![host, sitter.clone()];
            Terms { sitters, expiry: near_expiry(draft, now), ..draft.clone() }
        });
        let mut told = None;
        let terms = loop {
            if let Some(terms) = terms {
                break terms;
            }
            if observer.wants_to_leave() {
                return Ok(None);
            }
            wait_for_news(&*self.client.clock, TICK, |context| visit.poll_news(context)).await;
            visit.tend()?;
            let Some(status) = visit.caller.status() else { continue };
            if told.replace(status.present) != Some(status.present) {
                observer.tell(News::Present { present: status.present.min(seats), seats });
            }
            // Terms without this nonce are from before the application.
            let is_answer = |terms: &Terms| terms.sitters.iter().any(|seat| seat.nonce == nonce);
            terms = status.terms.clone().filter(is_answer);
        };
        visit.offer.check_filled(&terms)?;
        visit.caller.pay_for(terms.id());
        Ok(Some(terms))
    }
}
