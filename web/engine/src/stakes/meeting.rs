//! From a proposal or an invitation, through the summary and the top-up, to a match that has started.

use std::cell::RefCell;
use std::future::{pending, poll_fn};
use std::pin::pin;
use std::rc::Rc;
use std::sync::Arc;

use alloy::primitives::{Bytes, U256};
use anyhow::{Result, anyhow, ensure};
use fogbound_core::chain::Chain;
use fogbound_core::game::Game;
use fogbound_core::meeting::{AnyInvitation, Hosting, Joining, News, Observer, Venue};
use fogbound_core::session::StakedRematch;
use fogbound_core::staking::{GasRequest, Proposal, Review, StakeError, Wording};
use fogbound_core::units::{ether, span};
use fogbound_core::wake::Signal;
use fogbound_core::{AnyDriver, Client, Deployment, DeploymentError, Entry, Error};
use futures_util::FutureExt;
use futures_util::future::{LocalBoxFuture, select};
use verifier_gen::progress::Report;

use super::funding::Consent;
use super::job::{Job, Left, show};
use super::purse::{Hold, Purse};
use super::recovery::LONGEST_MATCH;
use crate::activity::relays;
use crate::games::Table;
use crate::page;
use crate::protocol::Event;

type Seating<'a> = LocalBoxFuture<'a, Result<AnyDriver>>;

/// What a match for a stake needs of its game, with the game's types erased.
#[derive(Clone, Copy)]
pub struct StakedGame {
    /// Gives the most gas that one seat can need, for a number of seats and a config.
    pub most_gas: fn(u8, &[u8]) -> u64,
    /// Gives the most turns that one seat can get.
    pub most_turns: fn(u8, &[u8]) -> Option<u32>,
    pub check_attachment: fn(&[u8], &Bytes) -> Result<()>,
    pub(super) meet: for<'a> fn(&'a Meeting<'a>, Approach) -> Seating<'a>,
    pub(super) resume: for<'a> fn(&'a Meeting<'a>, &'a Entry) -> Seating<'a>,
}

/// How the visitor comes to a match.
pub enum Approach {
    /// The visitor offers it. The last match's players are handed the offer of a `rematch`.
    Host {
        proposal: Proposal,
        venue: Venue,
        rematch: Option<Box<StakedRematch>>,
    },
    Guest(Box<AnyInvitation>),
}

/// One job on its way to a seat.
pub struct Meeting<'a> {
    pub job: &'a Job,
    pub purse: &'a Rc<Purse>,
    pub chain: Arc<dyn Chain>,
    pub table: Table,
    /// The claim on the deposit and the gas budget, until the match has started.
    pub hold: RefCell<Option<Rc<Hold>>>,
    /// What is raised when a deposit is about to be sent.
    pub depositing: Signal,
}

impl StakedGame {
    pub fn of<G: Game>(
        most_gas: fn(u8, &[u8]) -> u64,
        most_turns: fn(u8, &[u8]) -> Option<u32>,
    ) -> Self {
        Self {
            most_gas,
            most_turns,
            check_attachment: G::check_attachment,
            meet: |meeting, approach| meeting.meet::<G>(approach).boxed_local(),
            resume: |meeting, entry| meeting.resume::<G>(entry).boxed_local(),
        }
    }
}

impl Meeting<'_> {
    async fn meet<G: Game>(&self, approach: Approach) -> Result<AnyDriver> {
        let Self { job, purse, table, .. } = self;
        let keyring = job.worker.gear().keyring.clone();
        let gas = GasRequest { most_gas: table.staked.most_gas, limit: None };
        job.worker.storage.check_room_for_match(&table.blueprint, 2, true)?;
        page::begin("checking the match");
        let driver = match approach {
            Approach::Host { proposal, venue, rematch } => {
                let deployment = Deployment::canonical(purse.account.chain_id, &table.blueprint)?;
                let mut hosting = Hosting::new(self.client::<G>(deployment)?, keyring, venue);
                let opening = async {
                    let review = self.review(async || hosting.review(&proposal, gas).await).await?;
                    let consent = self.consent(&review, "")?;
                    let hold = self.keep(job.fund(purse, consent.clone()).await?);
                    let offer = job.unless_left(hosting.open(review, &page::report)).await??;
                    anyhow::Ok((offer, consent, hold))
                };
                let opened = opening.await;
                self.announce(opened.as_ref().ok().map(|(offer, ..)| offer.invitation()), rematch)
                    .await;
                let (offer, consent, hold) = opened?;
                self.while_funded(&consent, &hold, offer.wait(self).boxed_local()).await?
            }
            Approach::Guest(invitation) => {
                let own = relays::own(&job.visitor).unwrap_or_default();
                let name = invitation.offer().map(|offer| offer.name.clone()).unwrap_or_default();
                let client = self.client::<G>(invitation.draft().deployment())?;
                let mut joining = Joining::new(client, keyring, *invitation);
                let review = self.review(async || joining.review(&own, gas).await).await?;
                let consent = self.consent(&review, &name)?;
                let hold = self.keep(job.agree(purse, &consent).await?);
                // A host whose keys are unsafe is found out before the wallet is asked.
                job.unless_left(joining.exchange_keys(&page::report)).await??;
                job.top_up(purse, &consent, &hold).await?;
                page::begin("taking the seat");
                joining.take_seat(review, self).await?
            }
        };
        Ok(driver.ok_or(Left)?.into())
    }

    fn keep(&self, hold: Hold) -> Rc<Hold> {
        self.hold.borrow_mut().insert(hold.into()).clone()
    }

    /// Waits for guests, and has the account kept funded until a deposit is sent.
    async fn while_funded<T>(
        &self,
        consent: &Consent,
        hold: &Hold,
        waiting: LocalBoxFuture<'_, T>,
    ) -> T {
        let watching = async {
            let depositing = poll_fn(|context| self.depositing.poll(context));
            select(pin!(depositing), pin!(self.job.keep_funded(self.purse, consent, hold))).await;
            show(None);
            pending().await
        };
        select(waiting, pin!(watching)).await.factor_first().0
    }

    /// Makes the driver of a match that the journal knows.
    async fn resume<G: Game>(&self, entry: &Entry) -> Result<AnyDriver> {
        let Self { job, purse, chain, table, .. } = self;
        let (gear, invitation) = (job.worker.gear(), &entry.invitation);
        let terms = &invitation.terms;
        let keys =
            gear.keyring.keys_of_match(&table.blueprint, terms, entry.player, &page::report)?;
        let client = Client::<G>::for_resuming(
            chain.clone(),
            invitation.deployment(),
            Arc::new(keys),
            gear.journal.clone(),
            purse.account.key.clone(),
        );
        let client = client.await?.with_relays(gear.connect.clone());
        let most_gas = (table.staked.most_gas)(terms.seats(), &terms.config);
        Ok(client.resume_with_budget(invitation.clone(), most_gas).await?.into())
    }

    fn client<G: Game>(&self, deployment: Deployment) -> Result<Client<G>, Error> {
        let gear = self.job.worker.gear();
        let (chain, key) = (self.chain.clone(), self.purse.account.key.clone());
        Ok(Client::for_meeting(chain, deployment, None, gear.journal.clone(), key)?
            .with_relays(gear.connect.clone())
            .with_most_turns(self.table.staked.most_turns)
            .with_attachment((self.table.attachment)())
            .with_later_funding())
    }

    /// Runs a review. If it finds only the game's contracts missing, this offers to deploy them.
    async fn review(
        &self,
        mut review: impl AsyncFnMut() -> Result<Review, Error>,
    ) -> Result<Review> {
        let first = self.job.persist(&*self.chain, &mut review).await;
        let cause = first.as_ref().err().and_then(|error| error.downcast_ref());
        if !matches!(cause, Some(Error::Deployment(DeploymentError::NotDeployed(..)))) {
            return first;
        }
        self.job.deploy(self.purse, &self.table.blueprint).await?;
        self.job.persist(&*self.chain, review).await
    }

    /// What the visitor is asked. It fails if the engine would not stake on these terms.
    fn consent(&self, review: &Review, hosts_name: &str) -> Result<Consent> {
        review.check().map_err(with_remedy)?;
        let terms = review.terms();
        let mut summary = review.summary(Wording {
            game: &(self.table.describe)(&terms.config),
            chain: &self.chain.profile().name,
            hosts_name,
            ceremony: None,
        });
        if self.job.worker.ledger.rows().iter().any(|row| !row.is_finished) {
            summary.remarks.push("You have other matches under way, which need you too.".into());
        }
        let seconds = review.longest().map_or(u64::MAX, |(longest, _)| longest.whole);
        ensure!(
            seconds <= LONGEST_MATCH,
            "with this clock the match could last for {}, and a tab is kept open for {} at most: play it with `fog`",
            span(seconds),
            span(LONGEST_MATCH)
        );
        let over_by = review.longest().map(|(_, end)| end);
        Ok(Consent { summary, over_by, value: terms.deposit(), gas: review.plan().limit })
    }

    /// Gives an offer to the page and to those who wait for a rematch, or tells those that none comes.
    async fn announce(&self, offer: Option<&AnyInvitation>, rematch: Option<Box<StakedRematch>>) {
        if let Some(offer) = offer {
            let terms = &offer.draft().terms;
            let game = self.table.info(terms.seats(), &terms.config);
            page::tell(&Event::Offer { game, invitation: offer.to_string(), is_private: false });
        }
        let Some(mut rematch) = rematch else { return };
        if let Some(offer) = offer {
            rematch.invite(offer).await;
        }
        rematch.leave().await;
    }
}

impl Observer for Meeting<'_> {
    fn tell(&self, news: News<'_>) {
        match news {
            News::GuestsPaid(_) => page::begin("checking your opponent's keys"),
            News::GuestsRefused(_, reason) => {
                // A match that was called off after the host had paid is the keeper's to close.
                self.job.worker.ledger.release(&self.job.name);
                page::notify(format!("A guest was turned away: {reason}. The offer still stands."));
            }
            News::Depositing(entry, _) => {
                self.job.attend(entry);
                self.depositing.raise();
                page::begin("paying in");
            }
            News::Sent(..) => {
                // The deposit has left, and the match's row claims its gas.
                self.hold.borrow().iter().for_each(|hold| hold.set(U256::ZERO));
                page::begin("waiting for the other deposit");
            }
            News::CallingOff(_) => page::begin("taking the deposit back"),
            other => self.job.orders.tell(other),
        }
    }

    fn show_work(&self, work: &mut dyn FnMut(Report<'_>)) {
        self.job.orders.show_work(work);
    }

    fn wants_to_leave(&self) -> bool {
        self.job.orders.is_leaving()
    }
}

/// Adds the stake that would do to the error that gas is too dear.
fn with_remedy(error: StakeError) -> anyhow::Error {
    match error {
        StakeError::GasTooDear { least_stake: Some(stake), .. } => {
            anyhow!("{error}. At the present price the stake must be {} or more", ether(stake))
        }
        other => other.into(),
    }
}
