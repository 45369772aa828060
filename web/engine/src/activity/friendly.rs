//! Friendly matches: hosting, joining, playing and replaying.

use anyhow::{Context, Result, ensure};
use fogbound_core::friendly::{
    self, Audience, FriendlyOffer, FriendlySeat, FriendlyTerms, Listing, Proofs, USUAL_CLOCK,
};
use fogbound_core::meeting::{AnyInvitation, Offer, Signed};
use fogbound_core::session::{Control, Rematch, Session};
use fogbound_core::staking::{Parting, StakeError, USUAL_RESERVE};
use fogbound_core::{Entry, Error, Invitation, KeyOrigin};

use super::orders::Orders;
use super::relays;
use super::seat::Seat;
use super::watching::file_of;
use crate::games::{GameTerms, Setup, Table};
use crate::page;
use crate::protocol::{Event, MatchInfo, Visitor};
use crate::storage::{FriendlyStore, Storage};

/// The seconds for which a link can be used.
const OPEN_FOR: u32 = 3600;

/// A worker that plays against people.
pub struct Friendly<'a> {
    storage: &'a Storage,
    store: FriendlyStore,
    visitor: &'a Visitor,
    orders: &'a Orders,
}

impl<'a> Friendly<'a> {
    pub async fn open(
        storage: &'a Storage,
        visitor: &'a Visitor,
        orders: &'a Orders,
    ) -> Result<Self> {
        Ok(Self { storage, store: FriendlyStore::open(storage).await?, visitor, orders })
    }

    /// The visitor's seat in the newest match that `is_wanted`.
    pub fn entry(&self, is_wanted: impl Fn(&Invitation) -> bool) -> Result<Option<Entry>> {
        let entries = self.store.gear.journal.friendly_entries()?;
        Ok(entries.into_iter().rfind(|entry| is_wanted(&entry.invitation)))
    }

    /// Offers a match, and plays it.
    pub async fn host(&self, setup: &Setup, is_private: bool) -> Result<()> {
        ensure!(setup.day()?.is_none(), "the daily word is played against a bot");
        page::begin("making the invitation");
        let GameTerms { table, seats, config } = setup.terms()?;
        let has_keys = table.friendly.usual_proofs()? == Proofs::Groth16;
        self.storage.check_room_for_match(&table.blueprint, seats, has_keys)?;
        let attachment = (table.attachment)();
        let terms = FriendlyTerms {
            seats,
            config,
            attachment,
            clock: USUAL_CLOCK,
            reserve: USUAL_RESERVE,
            proofs: None,
        };
        let (relays, name) = (relays::own(self.visitor)?, self.visitor.name.clone());
        let listing = Listing { relays, name, is_private, open_for: OPEN_FOR };
        let opening =
            FriendlyOffer::open(table.friendly, &self.store.gear, terms, listing, self.orders);
        let Some(offer) = self.orders.unless_left(opening).await.transpose()? else {
            return Ok(());
        };
        self.store.keep_offer(offer.kept())?;
        self.await_guests(table, offer).await
    }

    /// Takes a seat. If the invitation leads to the visitor's own match or offer, it goes on with that.
    pub async fn join(&self, given: &AnyInvitation) -> Result<()> {
        ensure!(given.draft().is_friendly(), "this match is for a stake, which takes a wallet");
        if let Some(entry) = self.entry(|invitation| given.leads_to(invitation))? {
            return self.resume(entry).await;
        }
        let offer = given.offer().ok_or(Error::from(Parting::Taken))?;
        let table = Table::named(&offer.draft.game)?;
        let Some(kept) = self.store.offer(offer.id())? else {
            return self.visit(table, offer).await;
        };
        page::begin("opening your invitation");
        let opening = FriendlyOffer::reopen(
            table.friendly,
            &self.store.gear,
            kept,
            (table.attachment)(),
            self.orders,
        );
        let Some(offer) = self.orders.unless_left(opening).await.transpose()? else {
            return Ok(());
        };
        self.await_guests(table, offer).await
    }

    /// Goes on with a match of the journal's.
    pub async fn resume(&self, entry: Entry) -> Result<()> {
        let (table, mut seat) = self.open_seat(entry)?;
        let Some(loaded) = self.orders.unless_left(seat.load_keys(self.orders)).await else {
            return Ok(());
        };
        loaded?;
        self.play(table, seat).await
    }

    /// Steps through a match of the journal's that is over.
    pub async fn replay(&self, entry: Entry, names: Vec<String>) -> Result<()> {
        let (table, seat) = self.open_seat(entry.clone())?;
        ensure!(seat.record().ending.is_some() || seat.is_out(), "this match is not over yet");
        let save = |info: &MatchInfo| {
            let key = info.key.as_deref().map(str::parse).transpose()?;
            let seat = FriendlySeat::open(table.friendly, &self.store.gear, entry.clone())?;
            Ok(file_of(&Audience::after(seat)?, key))
        };
        let session = Session::friendly(seat, table.presenter, Control::Person).with_names(names);
        let id = entry.invitation.terms.id().to_string();
        Seat::new(session, table, id, None).replay(self.orders, save).await
    }

    fn open_seat(&self, entry: Entry) -> Result<(Table, FriendlySeat)> {
        page::begin("reading the match");
        let table = Table::named(&entry.invitation.game)?;
        let seat = FriendlySeat::open(table.friendly, &self.store.gear, entry);
        Ok((table, seat.context("this match is kept, but it cannot be opened")?))
    }

    async fn await_guests(&self, table: Table, offer: FriendlyOffer) -> Result<()> {
        let kept = offer.kept().clone();
        let terms = &kept.offer.draft.terms;
        page::tell(&Event::Offer {
            game: table.info(terms.seats(), &terms.config),
            invitation: offer.invitation().to_string(),
            is_private: kept.is_private,
        });
        let seat = offer.wait(self.orders).await;
        // The relays have been told that the offer is taken or withdrawn. The journal has any match of it.
        _ = self.store.forget_offer(kept.offer.id());
        match seat? {
            Some(seat) => self.play(table, seat).await,
            None => Ok(()),
        }
    }

    /// Joins somebody else's offer. A phone freezes the host's page while its owner sends the link, so a
    /// host who does not answer is waited for.
    async fn visit(&self, table: Table, offer: &Signed<Offer>) -> Result<()> {
        let (gear, terms) = (&self.store.gear, &offer.draft.terms);
        let allowed = relays::agreed(self.visitor, &terms.relays)?;
        let has_keys = offer.draft.keys == KeyOrigin::Personal;
        self.storage.check_room_for_match(&table.blueprint, terms.seats(), has_keys)?;
        while gear.clock.now().as_secs() <= terms.expiry.to() {
            page::begin("looking for the host");
            let joining = friendly::join(
                table.friendly,
                gear,
                offer,
                (table.attachment)(),
                &allowed,
                self.orders,
            );
            match self.orders.unless_left(joining).await {
                None | Some(Ok(None)) => return Ok(()),
                Some(Ok(Some(seat))) => return self.play(table, seat).await,
                Some(Err(Error::Stake(StakeError::Parted(Parting::HostGone)))) => {
                    page::notify(
                        "The host is away. The match starts once their page is open again.".into(),
                    );
                }
                Some(Err(error)) => return Err(error.into()),
            }
        }
        Err(Error::from(StakeError::NeverTaken).into())
    }

    /// Plays a seat, and then each rematch that all agree to.
    async fn play(&self, table: Table, mut seat: FriendlySeat) -> Result<()> {
        loop {
            let id = seat.invitation().terms.id().to_string();
            let session = Session::friendly(seat, table.presenter, Control::Person);
            let name = self.orders.new_name().unwrap_or_else(|| self.visitor.name.clone());
            let session = session.with_talk(&name, &[]);
            let sequel = Seat::new(session, table, id, None).play(self.orders, |_| ()).await?;
            let Some(Rematch::Friendly(next)) = sequel else { return Ok(()) };
            seat = *next;
        }
    }
}
