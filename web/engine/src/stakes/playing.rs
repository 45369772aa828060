//! A seat for a stake, from its start through its rematches.

use std::cell::RefCell;
use std::rc::Rc;
use std::time::Duration;

use alloy::primitives::B256;
use anyhow::{Context, Result};
use fogbound_core::meeting::Venue;
use fogbound_core::relay::parse_addresses;
use fogbound_core::session::{Control, Rematch, SeatStatus, Session, Snapshot, StakedRematch};
use fogbound_core::staking::StakeError;
use fogbound_core::wake::Signal;
use fogbound_core::{AnyDriver, Entry, Error};
use url::Url;

use super::job::Job;
use super::meeting::{Approach, Meeting};
use super::purse::Purse;
use crate::activity::{Seat, relays};
use crate::games::Table;
use crate::page;
use crate::protocol::{Event, Order};

/// For how long a finished match waits at its table for secrets and a rematch.
const LINGERING: Duration = Duration::from_secs(15 * 60);

impl Job {
    /// Comes to a match, and plays it and its rematches.
    pub async fn meet_and_play(
        &self,
        purse: &Rc<Purse>,
        table: Table,
        first: Approach,
    ) -> Result<()> {
        self.meeting(purse, table).await?.play_on(Some(first)).await
    }

    /// Goes on with a match of the journal's, and with its rematches.
    pub async fn resume(&self, purse: &Rc<Purse>, entry: &Entry) -> Result<()> {
        let meeting = self.meeting(purse, Table::named(&entry.invitation.game)?).await?;
        let next = meeting.play(meeting.reopen(entry).await?, &[]).await?;
        meeting.play_on(next).await
    }

    /// Steps through a match that is over.
    pub async fn replay(&self, id: B256) -> Result<()> {
        let entries = self.worker.gear().journal.entries()?;
        let entry = entries.into_iter().find(|entry| entry.invitation.terms.id() == id);
        let is_over =
            |entry: &Entry| self.worker.ledger.row(entry).is_some_and(|row| row.is_finished);
        let entry = entry.filter(is_over).context("this browser holds no such finished match")?;
        let (purse, table) =
            (self.worker.purse(entry.player)?, Table::named(&entry.invitation.game)?);
        let driver = self.meeting(&purse, table).await?.reopen(&entry).await?;
        let session = Session::staked(driver, table.presenter, Control::Person);
        let save = |_: &_| Ok(Event::Notice { text: "Only a friendly match has a file.".into() });
        Seat::new(session, table, id.to_string(), None).replay(&self.orders, save).await
    }

    /// Notes that this job plays a match, which therefore needs no other.
    pub fn attend(&self, entry: &Entry) {
        // An earlier match of this job is over.
        self.worker.ledger.release(&self.name);
        self.worker.ledger.update(entry, |row| {
            row.job = Some(self.name.clone());
            row.status = Some(SeatStatus::DepositPending);
        });
        self.worker.tell_overview();
    }

    async fn meeting<'a>(&'a self, purse: &'a Rc<Purse>, table: Table) -> Result<Meeting<'a>> {
        let chain = self.worker.chains.get(purse.account.chain_id).await?;
        Ok(Meeting {
            job: self,
            purse,
            chain,
            table,
            hold: RefCell::default(),
            depositing: Signal::default(),
        })
    }
}

impl Meeting<'_> {
    async fn reopen(&self, entry: &Entry) -> Result<AnyDriver> {
        page::begin("reading the match");
        (self.table.staked.resume)(self, entry).await
    }

    /// Plays one match after another, for as long as both players want one.
    async fn play_on(&self, mut next: Option<Approach>) -> Result<()> {
        while let Some(approach) = next {
            let venue = match &approach {
                Approach::Host { venue, .. } => venue.relays.clone(),
                Approach::Guest(invitation) => {
                    let venue = invitation.offer().map(|offer| parse_addresses(&offer.venue));
                    venue.and_then(Result::ok).unwrap_or_default()
                }
            };
            let driver = (self.table.staked.meet)(self, approach).await?;
            self.hold.take();
            next = self.play(driver, &venue).await?;
        }
        Ok(())
    }

    /// Plays a seat, and gives the way to the rematch if both want one. A match on the chain talks at its `venue`.
    async fn play(&self, driver: AnyDriver, venue: &[Url]) -> Result<Option<Approach>> {
        let Self { job, purse, table, .. } = self;
        let entry = driver.entry().clone();
        let name = job.orders.new_name().unwrap_or_else(|| job.visitor.name.clone());
        let session = Session::staked(driver, table.presenter, Control::Person)
            .with_step_lock(purse.step_lock.clone())
            .with_talk(&name, venue);

        let clock = &job.worker.gear().clock;
        let mut noted = None;
        let mut finished_at = None;
        let watch = |snapshot: &Snapshot| {
            let standing = (snapshot.status, snapshot.is_finished, snapshot.sent.len());
            if noted.replace(standing) != Some(standing) {
                self.note_standing(&entry, snapshot);
            }
            if snapshot.is_finished
                && clock.uptime() > *finished_at.get_or_insert(clock.uptime()) + LINGERING
            {
                job.orders.take(Order::Leave);
            }
        };
        let seat = Seat::new(session, *table, entry.invitation.terms.id().to_string(), None);
        match seat.play(&job.orders, watch).await? {
            Some(Rematch::Staked(rematch)) => self.approach(rematch, venue).await,
            _ => Ok(None),
        }
    }

    fn note_standing(&self, entry: &Entry, snapshot: &Snapshot) {
        let worker = &self.job.worker;
        worker.ledger.update(entry, |row| {
            row.status = snapshot.status;
            row.is_finished = snapshot.is_finished;
        });
        worker.tell_overview();
        if snapshot.is_finished {
            self.purse.wake();
        }
    }

    /// The visitor's way to a rematch, unless it comes to nothing.
    async fn approach(
        &self,
        mut rematch: Box<StakedRematch>,
        venue: &[Url],
    ) -> Result<Option<Approach>> {
        let job = self.job;
        if rematch.is_host() {
            let (own, network) = (relays::own(&job.visitor)?, self.chain.network());
            let relays = StakedRematch::relays(&own, venue, network);
            let venue = Venue { name: job.visitor.name.clone(), relays };
            let proposal = rematch.proposal(&own, network);
            return Ok(Some(Approach::Host { proposal, venue, rematch: Some(rematch) }));
        }
        page::begin("waiting for the offer of the rematch");
        let invitation = rematch.invitation(self).await?;
        let Some(invitation) = invitation else {
            page::notify("The rematch is off.".into());
            return Ok(None);
        };
        // Whoever chooses a relay can learn the address of those who reach it.
        let mut visitor = job.visitor.clone();
        visitor.allowed.extend(rematch.last.terms.relays.split_whitespace().map(str::to_owned));
        visitor.allowed.extend(venue.iter().map(Url::to_string));
        relays::agreed(
            &visitor,
            invitation.offer().ok_or(Error::from(StakeError::NoRematch))?.relays(),
        )?;
        Ok(Some(Approach::Guest(invitation.into())))
    }
}
