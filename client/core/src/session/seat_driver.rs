//! What plays a seat of a session: a driver in the Arena, or the seat of a friendly match.

use std::sync::Arc;
use std::task::{Context, Poll};
use std::time::Duration;

use crate::arena::{Played, Record};
use crate::chain::Wallet;
use crate::channel::SessionKey;
use crate::clock::Clock;
use crate::driver::{AnyDriver, Chooser, Sent, StepResult};
use crate::error::Error;
use crate::friendly::FriendlySeat;
use crate::game::AnyPlayer;
use crate::invitation::Invitation;
use crate::journal::Entry;
use crate::relay::{Complaint, Connect};

pub(super) enum SeatDriver {
    Arena(Box<AnyDriver>),
    Friendly(Box<FriendlySeat>),
}

/// Gives each of these methods, which both kinds have, to a [`SeatDriver`].
macro_rules! of_either {
    ($($method:ident -> $result:ty;)*) => {$(
        pub fn $method(&self) -> $result {
            match self {
                Self::Arena(driver) => driver.$method(),
                Self::Friendly(seat) => seat.$method(),
            }
        }
    )*};
}

impl SeatDriver {
    of_either! {
        invitation -> &Invitation;
        entry -> &Entry;
        record -> &Record;
        any_player -> Option<&dyn AnyPlayer>;
        sent -> &[Sent];
        complaints -> Vec<Complaint>;
        is_out -> bool;
        warm_up_slice -> bool;
    }

    pub fn in_arena(&mut self) -> Option<&mut AnyDriver> {
        if let Self::Arena(driver) = self { Some(driver) } else { None }
    }

    pub fn clock(&self) -> Arc<dyn Clock> {
        match self {
            Self::Arena(driver) => driver.resources.clock.clone(),
            Self::Friendly(seat) => seat.clock().clone(),
        }
    }

    /// The way to relays, if the seat has one.
    pub fn connect(&self) -> Option<&Connect> {
        match self {
            Self::Arena(driver) => driver.resources.connect.as_ref(),
            Self::Friendly(seat) => Some(&seat.gear.connect),
        }
    }

    /// The key of the seat's signer in the terms.
    pub fn signer(&self) -> Wallet {
        match self {
            Self::Arena(driver) => {
                SessionKey::new(&driver.resources.wallet, driver.invitation()).wallet().clone()
            }
            Self::Friendly(seat) => seat.signer.wallet().clone(),
        }
    }

    /// The player's seat, while they have one.
    pub fn seat(&self) -> Option<u8> {
        match self {
            Self::Arena(driver) => driver.seat(),
            Self::Friendly(seat) => Some(seat.number()),
        }
    }

    /// What was left of the seat's reserve when its present move began.
    pub fn reserve_left(&self) -> Option<Duration> {
        match self {
            Self::Arena(driver) => driver.reserve_left(),
            Self::Friendly(seat) => Some(seat.reserve_left()),
        }
    }

    /// A player for this seat, which has seen no round.
    pub fn new_player(&self, seat: u8) -> Result<Box<dyn AnyPlayer>, Error> {
        match self {
            Self::Arena(driver) => driver.new_player(seat),
            Self::Friendly(seat) => seat.new_player(),
        }
    }

    /// The secret of the move that this seat made in a round, if it made one.
    pub fn secret_of(&self, played: &Played, seat: u8) -> Result<Option<Vec<u8>>, Error> {
        match self {
            Self::Arena(driver) => Ok(driver.secret_of(played, seat)?),
            Self::Friendly(seat) => seat.secret_of(played),
        }
    }

    pub fn resign(&mut self) {
        match self {
            Self::Arena(driver) => driver.resign(),
            Self::Friendly(seat) => seat.resign(),
        }
    }

    pub fn poll_news(&mut self, context: &mut Context<'_>) -> Poll<()> {
        match self {
            Self::Arena(driver) => driver.poll_news(context),
            Self::Friendly(seat) => seat.poll_news(context),
        }
    }

    pub async fn refresh(&mut self) -> Result<(), Error> {
        match self {
            Self::Arena(driver) => driver.refresh().await,
            Self::Friendly(seat) => seat.refresh(),
        }
    }

    pub async fn step_with(&mut self, choose: Chooser<'_>) -> Result<StepResult, Error> {
        match self {
            Self::Arena(driver) => driver.step_with(choose).await,
            Self::Friendly(seat) => seat.step_with(choose),
        }
    }
}
