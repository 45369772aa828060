//! Fetches the personal keys of the guests who have paid, several at a time, so that a slow one holds up no other.

use std::sync::Arc;
use std::task::{Context, Poll};
use std::time::Duration;

use alloy::primitives::{B256, Bytes};
use futures_util::FutureExt;
use futures_util::future::{LocalBoxFuture, MaybeDone, maybe_done};

use super::applications::Applications;
use super::exchange::Supply;
use crate::arena::Terms;
use crate::clock::Clock;
use crate::relay::ParcelError;
use crate::staking::StakeError;

/// The most guests whose applications are awaited at once. Any others wait for their turn.
const MOST_AWAITED: usize = 32;
const MOST_FETCHES: usize = 6;
/// How long a guest has for its application, and for each piece of its keys.
const PATIENCE: Duration = Duration::from_secs(30);
/// How long a guest has for all of its keys.
const FETCHING_TIME: Duration = Duration::from_secs(180);

type Fetch = MaybeDone<LocalBoxFuture<'static, Result<Bytes, ParcelError>>>;

struct Guest {
    id: B256,
    terms: Terms,
    /// The clock's uptime at which its present step has taken too long.
    deadline: Option<Duration>,
    fetch: Option<Fetch>,
}

/// The guests who have paid, and whose keys the host lacks, in the order of their deposits.
pub struct Admissions {
    guests: Vec<Guest>,
    clock: Arc<dyn Clock>,
}

impl Admissions {
    /// Has no guest yet.
    pub fn new(clock: Arc<dyn Clock>) -> Self {
        Self { guests: Vec::new(), clock }
    }

    /// Adds the guest of these terms for two seats. An account has one place, which goes to its newest match.
    pub fn add(&mut self, terms: Terms) {
        self.guests.retain(|guest| guest.terms.sitters[1].player != terms.sitters[1].player);
        self.guests.push(Guest { id: terms.id(), terms, deadline: None, fetch: None });
    }

    /// Forgets the guest of a match that has been called off.
    pub fn remove(&mut self, id: B256) {
        self.guests.retain(|guest| guest.id != id);
    }

    /// Starts the fetches that can start, and gives a guest whose keys have come or will not.
    pub fn next(
        &mut self,
        applications: &mut Applications,
        supply: &Supply,
    ) -> Option<(Terms, Result<Bytes, StakeError>)> {
        let now = self.clock.uptime();
        let player = |guest: &Guest| guest.terms.sitters[1].player;
        applications.expect(self.guests.iter().take(MOST_AWAITED).map(player));
        applications.listen();

        let mut fetches = self.guests.iter().filter(|guest| guest.fetch.is_some()).count();
        for (place, guest) in self.guests.iter_mut().take(MOST_AWAITED).enumerate() {
            let is_late = now >= *guest.deadline.get_or_insert(now + PATIENCE);
            let keys = applications.of(player(guest)).and_then(|application| application.keys);
            let keys = keys.filter(|keys| keys.commitment == guest.terms.sitters[0].keys);
            let outcome = match (&mut guest.fetch, keys) {
                (Some(fetch), _) => match std::pin::Pin::new(fetch).take_output() {
                    Some(fetched) => fetched.map_err(StakeError::TheirKeysMissing),
                    None if is_late => Err(StakeError::TheirKeysTooSlow),
                    None => continue,
                },
                (None, Some(keys)) if fetches < MOST_FETCHES => {
                    let courier = supply.courier.clone().with_patience(PATIENCE);
                    let size = supply.size;
                    let fetch = async move { courier.fetch(keys.parcel, size, drop).await };
                    guest.fetch = Some(maybe_done(fetch.boxed_local()));
                    guest.deadline = Some(now + FETCHING_TIME);
                    fetches += 1;
                    continue;
                }
                (None, None) if is_late => Err(StakeError::TheirKeysUnnamed),
                (None, _) => continue,
            };
            return Some((self.guests.remove(place).terms, outcome));
        }
        None
    }

    /// Moves the fetches on. It is ready while one has ended.
    pub fn poll_news(&mut self, context: &mut Context<'_>) -> Poll<()> {
        let fetches = self.guests.iter_mut().filter_map(|guest| guest.fetch.as_mut());
        let ended = fetches.map(|fetch| fetch.poll_unpin(context)).filter(Poll::is_ready).count();
        if ended > 0 { Poll::Ready(()) } else { Poll::Pending }
    }
}
