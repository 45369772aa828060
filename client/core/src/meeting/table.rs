//! Gathers the named guests of three or more seats, so that nobody pays before all are there.

use std::collections::BTreeMap;
use std::time::Duration;

use alloy::primitives::Address;

use super::applications::Applications;
use crate::arena::{Sitter, Terms};
use crate::staking::near_expiry;

/// How long a guest counts as present after an application. Guests repeat theirs three times as often.
const PRESENCE: Duration = Duration::from_secs(60);

/// The seats of an offer, as its guests fill them.
pub struct Table {
    draft: Terms,
    /// The clock's uptime when each guest last applied.
    heard_at: BTreeMap<Address, Duration>,
    present: u8,
    terms: Option<Terms>,
}

impl Table {
    /// A table at which only the host sits.
    pub fn new(draft: Terms, applications: &mut Applications) -> Self {
        applications.expect(draft.sitters.iter().skip(1).map(|guest| guest.player));
        Self { draft, heard_at: BTreeMap::new(), present: 1, terms: None }
    }

    /// The seats whose players are there.
    pub fn present(&self) -> u8 {
        self.present
    }

    /// The terms to pay for, while all guests are there.
    pub fn terms(&self) -> Option<&Terms> {
        self.terms.as_ref()
    }

    /// Takes in the applications at the clock's uptime `now`, and draws up terms by the chain's `time`.
    pub fn update(&mut self, applications: &mut Applications, now: Duration, time: u64) {
        self.heard_at.extend(applications.listen().into_iter().map(|guest| (guest, now)));
        self.heard_at.retain(|_, heard_at| now < *heard_at + PRESENCE);
        let seated = |drafted: &Sitter| {
            self.heard_at.get(&drafted.player)?;
            Some(Sitter { keys: drafted.keys, ..applications.of(drafted.player)?.sitter.clone() })
        };
        let guests = self.draft.sitters[1..].iter().filter_map(seated);
        let sitters: Vec<Sitter> = self.draft.sitters[..1].iter().cloned().chain(guests).collect();
        self.present = sitters.len() as u8;
        self.terms.take_if(|terms| terms.sitters != sitters);
        if self.terms.is_none() && sitters.len() == self.draft.sitters.len() {
            let expiry = near_expiry(&self.draft, time);
            self.terms = Some(Terms { sitters, expiry, ..self.draft.clone() });
        }
    }

    /// Sends everybody away, since the terms can no longer start a match. Guests must apply anew.
    pub fn clear(&mut self) {
        self.heard_at.clear();
        self.terms = None;
    }
}
