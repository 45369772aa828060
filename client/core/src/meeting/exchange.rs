//! Personal keys on their way between two players.

use std::future::poll_fn;
use std::pin::pin;
use std::sync::Arc;
use std::task::Context;
use std::time::Duration;

use verifier_gen::progress::{Progress, Report};

use super::offer::PublishedKeys;
use crate::clock::Clock;
use crate::error::Error;
use crate::keyring::Keyring;
use crate::keys::{Blueprint, OwnKeys};
use crate::relay::{Courier, Parcel, Sending, as_step};
use crate::staking::StakeError;

/// The least time between two checks that the relays still hold the keys.
const PAUSE: Duration = Duration::from_secs(20);

/// A player's own keys, which are kept on the relays for the opponent.
pub struct Supply {
    pub own: OwnKeys,
    pub keys: PublishedKeys,
    /// The bytes of the keys. Anybody's keys for the same game have as many.
    pub size: usize,
    pub courier: Courier,
    parcel: Parcel,
    sending: Sending,
    is_sent: bool,
    clock: Arc<dyn Clock>,
    /// The clock's uptime from which they may be sent again.
    again_at: Duration,
}

impl Supply {
    /// Makes the player's keys for a game unless they exist, and starts to send them.
    pub fn start(
        keyring: &Keyring,
        game: &Blueprint,
        courier: Courier,
        clock: Arc<dyn Clock>,
        report: Report<'_>,
    ) -> Result<Self, Error> {
        let own = keyring.own(game, report)?;
        let size = own.bytes().len();
        let parcel = Parcel::new(own.bytes().clone()).map_err(StakeError::OwnKeysNotSent)?;
        Ok(Self {
            keys: PublishedKeys { commitment: own.commitment(), parcel: parcel.digest() },
            own,
            size,
            sending: courier.send(&parcel),
            is_sent: false,
            again_at: clock.uptime() + PAUSE,
            courier,
            parcel,
            clock,
        })
    }

    /// Waits until one relay holds all of the keys.
    pub async fn deliver(&mut self, report: &dyn Fn(Progress)) -> Result<(), StakeError> {
        let sent = self.sending.reach_one(as_step("sending your keys", report)).await;
        sent.map_err(StakeError::OwnKeysNotSent)
    }

    /// Has the relays' missing pieces replaced, unless that is under way or was done a moment ago.
    pub fn replenish(&mut self) {
        let now = self.clock.uptime();
        if self.is_sent && now >= self.again_at {
            self.sending = self.courier.send(&self.parcel);
            self.is_sent = false;
            self.again_at = now + PAUSE;
        }
    }

    /// Moves the keys on to the relays that lack them.
    pub fn poll(&mut self, context: &mut Context<'_>) {
        self.is_sent = self.sending.poll(context).is_ready();
    }

    /// Runs `work`, and moves the keys on meanwhile.
    pub async fn during<T>(&mut self, work: impl Future<Output = T>) -> T {
        let mut work = pin!(work);
        poll_fn(|context| {
            self.poll(context);
            work.as_mut().poll(context)
        })
        .await
    }
}
