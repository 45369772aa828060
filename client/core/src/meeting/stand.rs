//! All that a host keeps up on the relays.

use std::task::{Context, Poll};

use super::announcer::Announcer;
use super::applications::Applications;
use super::exchange::Supply;
use super::starting::Contact;
use crate::staking::Parting;

/// The host's offer, its guests' applications, and its personal keys if it uses any.
pub struct Stand {
    pub announcer: Announcer,
    pub applications: Applications,
    pub supply: Option<Supply>,
}

impl Contact for Stand {
    fn tend(&mut self) -> Result<(), Parting> {
        let has_knocked = self.announcer.tend();
        if let Some(supply) = self.supply.as_mut().filter(|_| has_knocked) {
            supply.replenish();
        }
        Ok(())
    }

    fn poll_news(&mut self, context: &mut Context<'_>) -> Poll<()> {
        if let Some(supply) = &mut self.supply {
            supply.poll(context);
        }
        if self.announcer.poll_news(context).is_ready() {
            return Poll::Ready(());
        }
        self.applications.poll_news(context)
    }
}
