//! The host's side of a friendly meeting. It seats the first applicants, and starts once all are ready.

use std::sync::Arc;
use std::task::{Context, Poll};
use std::time::Duration;

use alloy::primitives::{Address, Bytes};
use url::Url;

use super::applicants::Applicants;
use super::game::{FriendlyGame, FriendlyTerms};
use super::gear::Gear;
use super::kept_offer::KeptOffer;
use super::key_exchange::{Gathered, Newcomer, gather_keys};
use super::seat::FriendlySeat;
use crate::arena::Terms;
use crate::clock::Clock;
use crate::error::Error;
use crate::invitation::Invitation;
use crate::keys::KeyError;
use crate::meeting::{
    Announcer, AnyInvitation, Contact, News, Observer, Offer, Signed, Supply, TICK, Troubles,
    check_name, offer_id,
};
use crate::relay;
use crate::staking::{Parting, StakeError};
use crate::text::with_causes;
use crate::wake::wait_for_news;

/// How long the guests have to say that they are ready, if they need no keys.
const READYING_TIME: Duration = Duration::from_secs(20);
/// How long they have for each other seat's personal keys.
const CHECKING_TIME: Duration = Duration::from_secs(180);

/// Where and how a friendly offer is put out.
#[derive(Clone, Debug)]
pub struct Listing {
    /// The relays on which the players meet and play.
    pub relays: Vec<Url>,
    /// What the host calls itself. It may be empty.
    pub name: String,
    /// Whether the offer stays out of the lobby, so that only its invitation leads to it.
    pub is_private: bool,
    /// The seconds for which the offer stands.
    pub open_for: u32,
}

/// A friendly offer that stands. Nothing of it is in the journal, so it ends with its process unless a front
/// end keeps it.
pub struct FriendlyOffer {
    game: FriendlyGame,
    gear: Gear,
    kept: KeptOffer,
    attachment: Bytes,
    stand: Stand,
}

/// All that the host keeps up on the relays.
struct Stand {
    announcer: Announcer,
    applicants: Applicants,
    supply: Option<Supply>,
    clock: Arc<dyn Clock>,
    /// The terms that the guests were last given.
    table: Option<Terms>,
}

impl Contact for Stand {
    fn tend(&mut self) -> Result<(), Parting> {
        self.applicants.listen(self.clock.uptime());
        let table = self.applicants.table();
        self.announcer.set_table(self.applicants.seated().len() as u8, table.as_ref());
        if self.announcer.tend() {
            self.supply.iter_mut().for_each(Supply::replenish);
        }
        let before = std::mem::replace(&mut self.table, table);
        if before == self.table { Ok(()) } else { Err(Parting::TableChanged) }
    }

    fn poll_news(&mut self, context: &mut Context<'_>) -> Poll<()> {
        self.supply.iter_mut().for_each(|supply| supply.poll(context));
        if self.announcer.poll_news(context).is_ready() {
            return Poll::Ready(());
        }
        self.applicants.poll_news(context)
    }
}

impl FriendlyOffer {
    /// Checks the terms and the relays, and puts the offer out. On Groth16 the host's keys are made and sent.
    pub async fn open(
        game: FriendlyGame,
        gear: &Gear,
        terms: FriendlyTerms,
        listing: Listing,
        observer: &dyn Observer,
    ) -> Result<Self, Error> {
        let Listing { relays, name, is_private, open_for } = listing;
        check_name(&name)?;
        let clock = gear.clock.clone();
        let mut draft = game.draft(&terms, &relays, (clock.now().as_secs(), open_for))?;
        // One relay that answers is enough, and a host with none should hear so before inviting anybody.
        relay::query(&gear.connect, &relays, &[draft.context()], &clock).await?;
        let Newcomer { signer, sitter, supply } =
            Newcomer::new(game, gear, &draft, observer).await?;
        draft.terms.sitters[0] = sitter;

        let offer = Offer { draft, name, guests: Vec::new(), venue: String::new(), keys: None };
        let offer = Signed::new(offer, &signer);
        Self::put_out(game, gear, KeptOffer { offer, signer, is_private }, terms.attachment, supply)
    }

    /// Puts out an offer again that an earlier process has [kept](Self::kept), so that its invitation still
    /// leads to it. It fails if the journal has a match that came of it, since no offer may start two.
    pub async fn reopen(
        game: FriendlyGame,
        gear: &Gear,
        kept: KeptOffer,
        attachment: Bytes,
        observer: &dyn Observer,
    ) -> Result<Self, Error> {
        let draft = &kept.offer.draft;
        game.check_draft(draft, &attachment)?;
        let entries = gear.journal.friendly_entries()?;
        if entries.iter().any(|entry| offer_id(&entry.invitation.terms) == kept.offer.id()) {
            return Err(Parting::Taken.into());
        }
        let Newcomer { sitter, supply, .. } = Newcomer::new(game, gear, draft, observer).await?;
        let offered = draft.terms.sitters[0].keys;
        if sitter.keys != offered {
            return Err(KeyError::Lost(offered).into());
        }
        Self::put_out(game, gear, kept, attachment, supply)
    }

    fn put_out(
        game: FriendlyGame,
        gear: &Gear,
        kept: KeptOffer,
        attachment: Bytes,
        supply: Option<Supply>,
    ) -> Result<Self, Error> {
        let KeptOffer { offer, signer, is_private } = kept.clone();
        let relays = relay::parse_addresses(offer.relays())?;
        let keys = supply.is_none().then_some(offer.draft.terms.sitters[0].keys);
        let (connect, clock) = (&gear.connect, gear.clock.clone());
        let announcer = Announcer::new(connect(&relays), offer.clone(), signer, clock.clone());
        let announcer = if is_private { announcer.unlisted() } else { announcer };
        let applicants = Applicants::new(connect(&relays), &offer, keys);
        let mut stand = Stand { announcer, applicants, supply, clock, table: None };
        _ = stand.tend();
        Ok(Self { game, gear: gear.clone(), kept, attachment, stand })
    }

    /// What a front end stores if the offer is to outlive its process.
    pub fn kept(&self) -> &KeptOffer {
        &self.kept
    }

    /// What a guest needs in order to join, and a spectator in order to watch.
    pub fn invitation(&self) -> AnyInvitation {
        AnyInvitation::Offer(self.kept.offer.clone())
    }

    /// Waits for guests, and gives the seat once a match has started. There is none if the host has left.
    pub async fn wait(mut self, observer: &dyn Observer) -> Result<Option<FriendlySeat>, Error> {
        let outcome = self.receive_guests(observer).await;
        let seat = outcome.as_ref().ok().and_then(Option::as_ref);
        self.stand.announcer.close(seat.map(|seat| &seat.invitation().terms)).await;
        outcome
    }

    async fn receive_guests(
        &mut self,
        observer: &dyn Observer,
    ) -> Result<Option<FriendlySeat>, Error> {
        let draft = self.kept.offer.draft.terms.clone();
        let mut troubles = Troubles::default();
        let mut told = 1;
        while !observer.wants_to_leave() {
            if self.gear.clock.now().as_secs() > draft.expiry.to() {
                return Err(StakeError::NeverTaken.into());
            }
            _ = self.stand.tend();
            troubles.note(self.stand.announcer.outage().as_ref(), observer);
            let present = self.stand.applicants.seated().len() as u8;
            if std::mem::replace(&mut told, present) != present {
                observer.tell(News::Present { present, seats: draft.seats() });
            }
            match self.stand.table.clone() {
                None => self.pause().await,
                Some(terms) => {
                    if let Some(seat) = self.start(terms, observer).await? {
                        return Ok(Some(seat));
                    }
                }
            }
        }
        Ok(None)
    }

    /// Gets the guests' keys, and waits until they are ready. It gives no seat if the table breaks up.
    async fn start(
        &mut self,
        terms: Terms,
        observer: &dyn Observer,
    ) -> Result<Option<FriendlySeat>, Error> {
        let invitation = Invitation { terms, ..self.kept.offer.draft.clone() };
        let terms = &invitation.terms;
        let player = (self.game, &self.gear);
        let keys = match gather_keys(player, &invitation, 0, &mut self.stand, observer).await {
            Gathered::All(keys) => keys,
            Gathered::Failed(seat, error) => {
                self.turn_away(
                    terms.sitters[usize::from(seat)].player,
                    &with_causes(&error),
                    observer,
                );
                return Ok(None);
            }
            Gathered::Interrupted => return Ok(None),
        };
        let deadline = self.gear.clock.uptime() + READYING_TIME + CHECKING_TIME * keys.len() as u32;
        while self.stand.tend().is_ok() && !observer.wants_to_leave() {
            let unready = self.stand.applicants.unready(terms);
            if unready.is_empty() {
                let own_keys = self.stand.supply.as_ref().map(|supply| supply.own.verifying());
                let player = (self.game, &self.gear);
                let (attachment, signer) = (&self.attachment, &self.kept.signer);
                let seat =
                    FriendlySeat::enter(player, &invitation, attachment, signer, (own_keys, keys));
                return seat.map(Some);
            }
            if self.gear.clock.uptime() > deadline {
                for guest in unready {
                    self.turn_away(guest, "the guest did not get ready in time", observer);
                }
            }
            self.pause().await;
        }
        Ok(None)
    }

    fn turn_away(&mut self, guest: Address, reason: &str, observer: &dyn Observer) {
        observer.tell(News::TurnedAway(reason));
        self.stand.applicants.bar(guest);
        self.stand.announcer.refuse(guest.into_word(), reason);
    }

    async fn pause(&mut self) {
        wait_for_news(&*self.gear.clock, TICK, |context| self.stand.poll_news(context)).await;
    }
}
