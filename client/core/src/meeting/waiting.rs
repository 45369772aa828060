//! The host's side of a meeting, while its offer stands.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::task::Poll;
use std::time::Duration;

use alloy::primitives::{B256, Bytes};
use url::Url;
use verifier_gen::progress::Report;

use super::admissions::Admissions;
use super::announcer::Announcer;
use super::applications::Applications;
use super::arrivals::Arrivals;
use super::exchange::Supply;
use super::observer::{News, Observer, Troubles, with_progress};
use super::offer::{AnyInvitation, offer_id};
use super::stand::Stand;
use super::starting::{Contact, Start, TICK, start};
use super::table::Table;
use crate::arena::Terms;
use crate::client::Client;
use crate::driver::Driver;
use crate::error::Error;
use crate::game::{Blueprint, Game};
use crate::invitation::Invitation;
use crate::keyring::Keyring;
use crate::keys::{CheckedKeys, Keys};
use crate::retry::persist;
use crate::staking::{Parting, Review, StakeError};
use crate::text::with_causes;
use crate::wake::wait_for_news;

/// How often a host tries to pay for a match that is then called off, which can cost it gas each time.
const MOST_FALSE_STARTS: usize = 3;

/// An offer that stands. Nothing of it is on the chain or in the journal, so it ends with its process.
///
/// That is why it starts one match at most: a host pays for one guest at a time, turns to the next only
/// once that match is off for good, and never takes up an offer again after a restart.
pub struct OpenOffer<G> {
    client: Client<G>,
    keyring: Keyring,
    review: Review,
    invitation: AnyInvitation,
    arrivals: Arrivals,
    /// The matches that have been taken up, whatever came of them.
    handled: BTreeSet<B256>,
    /// How many matches have been called off after the host set out to pay.
    false_starts: usize,
    admissions: Admissions,
    /// The guests of three or more seats.
    table: Option<Table>,
    /// What goes on at the relays, unless the invitation carries whole terms.
    stand: Option<Stand>,
}

/// What the host has of the keys under which it would prove against some guests.
enum GuestsKeys {
    Shared(Arc<Keys>),
    /// Personal keys that passed the check for an earlier match.
    Checked(CheckedKeys),
    Fetched(Result<Bytes, StakeError>),
}

impl<G: Game> OpenOffer<G> {
    pub(super) fn new(
        client: Client<G>,
        keyring: Keyring,
        review: Review,
        invitation: AnyInvitation,
        relays: &[Url],
        supply: Option<Supply>,
    ) -> Result<Self, Error> {
        let draft = invitation.draft();
        let id = offer_id(&draft.terms);
        let mut table = None;
        let mut stand = None;
        if let Some(offer) = invitation.offer() {
            let connect = client.connector()?;
            let wallet = client.wallet.clone();
            let clock = client.clock.clone();
            let announcer = Announcer::new(connect(relays), offer.clone(), wallet, clock);
            let mut applications = Applications::new(connect(relays), id);
            if draft.terms.seats() > 2 {
                table = Some(Table::new(draft.terms.clone(), &mut applications));
            }
            stand = Some(Stand { announcer, applications, supply });
        }
        _ = stand.tend();
        // The first block allows for a reorg of the deposits, and none has been made yet.
        let depth = client.chain.profile().reorg_depth();
        let start = if draft.first_block == 0 { 0 } else { draft.first_block + depth };
        Ok(Self {
            arrivals: Arrivals::new(draft.arena, id, start),
            handled: BTreeSet::new(),
            false_starts: 0,
            admissions: Admissions::new(client.clock.clone()),
            client,
            keyring,
            review,
            invitation,
            table,
            stand,
        })
    }

    /// What a guest needs in order to join, and a spectator in order to watch.
    pub fn invitation(&self) -> &AnyInvitation {
        &self.invitation
    }

    /// Waits for guests, and gives the seat once a match has started. There is none if the host has left.
    pub async fn wait(mut self, observer: &dyn Observer) -> Result<Option<Driver<G>>, Error> {
        let outcome = self.receive_guests(observer).await;
        if let Some(Stand { announcer, .. }) = &mut self.stand {
            let driver = outcome.as_ref().ok().and_then(Option::as_ref);
            announcer.close(driver.map(|driver| &driver.record().terms)).await;
        }
        outcome
    }

    async fn receive_guests(
        &mut self,
        observer: &dyn Observer,
    ) -> Result<Option<Driver<G>>, Error> {
        let clock = self.client.clock.clone();
        let pause = self.client.chain.profile().poll();
        let mut troubles = Troubles::default();
        let mut look_at = Duration::ZERO;
        // The chain's time, while the node works.
        let mut time = None;
        while !observer.wants_to_leave() {
            if clock.uptime() >= look_at {
                let looked = self.look().await;
                look_at = clock.uptime() + pause;
                time = looked.as_ref().ok().copied();
                troubles.note(looked.err().or_else(|| self.outage()).as_ref(), observer);
            }
            // A host who cannot see deposits must not invite any, so it falls silent.
            if let Some(time) = time {
                if time > self.invitation.draft().terms.expiry.to() {
                    return Err(StakeError::NeverTaken.into());
                }
                self.set_table(time, observer);
                _ = self.stand.tend();
                if let Some(driver) = self.serve_guests(observer).await? {
                    return Ok(Some(driver));
                }
            }
            let wait = TICK.min(look_at.saturating_sub(clock.uptime()));
            wait_for_news(&*clock, wait, |context| match time {
                None => Poll::Pending,
                Some(_) if self.admissions.poll_news(context).is_ready() => Poll::Ready(()),
                Some(_) => self.stand.poll_news(context),
            })
            .await;
        }
        Ok(None)
    }

    /// Reads new deposits, and gives the chain's time.
    async fn look(&mut self) -> Result<u64, Error> {
        let chain = &*self.client.chain;
        let block = self.arrivals.look(chain).await?;
        Ok(if chain.profile().mines_on_demand { chain.now().await? } else { block.timestamp })
    }

    fn outage(&self) -> Option<Error> {
        self.stand.as_ref()?.announcer.outage()
    }

    /// Tells the guests of three or more seats who is there, and the terms once all are.
    fn set_table(&mut self, time: u64, observer: &dyn Observer) {
        let (Some(table), Some(stand)) = (&mut self.table, &mut self.stand) else { return };
        let is_off = |terms: &Terms| {
            let mut matches = self.arrivals.matches().iter();
            time > terms.expiry.to() || matches.any(|it| it.has_ended && it.terms == *terms)
        };
        if table.terms().is_some_and(is_off) {
            table.clear();
        }
        let before = table.present();
        table.update(&mut stand.applications, self.client.clock.uptime(), time);
        stand.announcer.set_table(table.present(), table.terms());
        if table.present() != before {
            let seats = self.invitation.draft().terms.seats();
            observer.tell(News::Present { present: table.present(), seats });
        }
    }

    /// Takes up the matches that lack only the host's deposit, and starts the first whose keys are in order.
    async fn serve_guests(&mut self, observer: &dyn Observer) -> Result<Option<Driver<G>>, Error> {
        let mut ready: Vec<(Terms, GuestsKeys)> = Vec::new();
        for arrival in self.arrivals.matches() {
            if arrival.has_ended {
                self.admissions.remove(arrival.id);
            }
            // Keys are large and slow to load, and one guest can pay into any number of matches.
            if !ready.is_empty() || !arrival.awaits_host() || !self.handled.insert(arrival.id) {
                continue;
            }
            let terms = arrival.terms.clone();
            let Ok(()) = self.check_terms(&terms) else { continue };
            observer.tell(News::GuestsPaid(&terms.sitters[1..]));
            let known = |report: Report<'_>| {
                let checked =
                    self.keyring.checked(&Blueprint::of::<G>(), terms.sitters[0].keys, report);
                checked.ok().flatten().map(GuestsKeys::Checked)
            };
            let shared = self.client.keys.clone().map(GuestsKeys::Shared);
            match shared.or_else(|| with_progress(observer, known)) {
                Some(keys) => ready.push((terms, keys)),
                None => self.admissions.add(terms),
            }
        }
        if let Some(Stand { applications, supply: Some(supply), .. }) = &mut self.stand {
            let fetched = self.admissions.next(applications, supply);
            ready.extend(fetched.map(|(terms, keys)| (terms, GuestsKeys::Fetched(keys))));
        }
        for (terms, keys) in ready {
            if observer.wants_to_leave() {
                break;
            }
            match self.start_match(&terms, keys, observer).await? {
                Ok(driver) => return Ok(Some(driver)),
                Err(reason) => self.refuse(&terms, &reason, observer),
            }
            if self.false_starts >= MOST_FALSE_STARTS && !observer.wants_to_leave() {
                return Err(StakeError::FalseStarts(self.false_starts).into());
            }
        }
        Ok(None)
    }

    /// Fails unless these are terms that the host has put forward. Anybody can pay into others.
    fn check_terms(&self, terms: &Terms) -> Result<(), StakeError> {
        let drawn_up = match (&self.invitation, &self.table) {
            (AnyInvitation::Offer(offer), None) => return offer.check_filled(terms),
            (AnyInvitation::Offer(_), Some(table)) => table.terms(),
            (AnyInvitation::Match(invitation), _) => Some(&invitation.terms),
        };
        if drawn_up == Some(terms) { Ok(()) } else { Err(StakeError::NotAsOffered("seats")) }
    }

    /// Checks the guest's keys, and pays. The inner error is the guests' fault, and the outer one the host's.
    async fn start_match(
        &mut self,
        terms: &Terms,
        found: GuestsKeys,
        observer: &dyn Observer,
    ) -> Result<Result<Driver<G>, String>, Error> {
        let keys = match self.keys_for(terms, found, observer) {
            Ok(keys) => keys,
            Err(error) => return Ok(Err(with_causes(&error))),
        };
        let clock = self.client.clock.clone();
        let profile = self.client.chain.profile();
        let arrival = self.arrivals.matches().iter().find(|arrival| arrival.terms == *terms);
        let first_block = arrival.map_or(0, |it| it.block.saturating_sub(profile.reorg_depth()));
        let invitation =
            Invitation { terms: terms.clone(), first_block, ..self.invitation.draft().clone() };
        let report = |error: &Error| observer.tell(News::Trouble(&with_causes(error)));
        let seat = async || self.client.seat(&invitation, &keys, &self.review).await;
        let seating = match persist(&*clock, profile.poll(), report, seat).await {
            Err(Error::Stake(error)) if error.is_guests_fault() => {
                return Ok(Err(error.to_string()));
            }
            seating => seating?,
        };
        self.false_starts += 1;
        match start(seating, &mut self.stand, observer).await {
            Ok(Start::Playing(driver)) => Ok(Ok(*driver)),
            Ok(Start::Off(parting)) => Ok(Err(parting.to_string())),
            Ok(Start::Left) => Ok(Err(Parting::Withdrawn.to_string())),
            Err(error) => {
                // Another guest gets a turn only if this match can no longer start.
                let follower = self.client.read_match(&invitation).await?;
                let is_off = follower.record().ending.is_some() && !follower.record().has_started();
                if is_off { Ok(Err(Parting::Cancelled.to_string())) } else { Err(error) }
            }
        }
    }

    /// The keys for these terms. A guest's personal keys are checked first, if they have just been fetched.
    fn keys_for(
        &self,
        terms: &Terms,
        found: GuestsKeys,
        observer: &dyn Observer,
    ) -> Result<Arc<Keys>, Error> {
        let checked = match found {
            GuestsKeys::Shared(keys) => return Ok(keys),
            GuestsKeys::Checked(checked) => checked,
            GuestsKeys::Fetched(fetched) => {
                let bytes = fetched?;
                let game = Blueprint::of::<G>();
                let commitment = terms.sitters[0].keys;
                with_progress(observer, |report| {
                    self.keyring.admit(&game, commitment, bytes, report)
                })?
            }
        };
        let supply = self.stand.as_ref().and_then(|stand| stand.supply.as_ref());
        let own = &supply.expect("a host with personal keys supplies them").own;
        Ok(Arc::new(Keys::personal(own, checked)?))
    }

    fn refuse(&mut self, terms: &Terms, reason: &str, observer: &dyn Observer) {
        observer.tell(News::GuestsRefused(&terms.sitters[1..], reason));
        if let Some(stand) = &mut self.stand {
            stand.announcer.refuse(terms.id(), reason);
        }
        self.table.iter_mut().for_each(Table::clear);
    }
}
