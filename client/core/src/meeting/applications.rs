//! The applications of those guests whom the host has a reason to hear.
//!
//! Each account applies under a topic of its own. The host reads only the topics of accounts that it has
//! named or that have paid, so other applications never reach it.

use std::collections::BTreeMap;
use std::task::{Context, Poll};

use alloy::primitives::{Address, B256};

use super::messages::{Application, application_topic};
use super::signed::Signed;
use crate::relay::Relays;

/// The newest application of each guest who is expected.
pub struct Applications {
    relays: Box<dyn Relays>,
    offer: B256,
    newest: BTreeMap<Address, Option<Signed<Application>>>,
}

impl Applications {
    /// Expects nobody yet.
    pub fn new(relays: Box<dyn Relays>, offer: B256) -> Self {
        Self { relays, offer, newest: BTreeMap::new() }
    }

    /// Listens to these accounts, and to no others.
    pub fn expect(&mut self, guests: impl IntoIterator<Item = Address>) {
        let known = |guest| (guest, self.newest.get(&guest).cloned().flatten());
        let newest: BTreeMap<_, _> = guests.into_iter().map(known).collect();
        if !newest.keys().eq(self.newest.keys()) {
            let topics = newest.keys().map(|guest| application_topic(self.offer, *guest));
            self.relays.follow(&topics.collect::<Vec<_>>());
            self.newest = newest;
        }
    }

    /// Takes in what has come, and gives the guests who have applied anew.
    pub fn listen(&mut self) -> Vec<Address> {
        let mut guests = Vec::new();
        for packet in self.relays.take() {
            let is_wanted = |new: &Application| {
                let known = self.newest.get(&new.sitter.player).filter(|_| new.offer == self.offer);
                known.is_some_and(|known| known.as_ref().is_none_or(|known| known.time < new.time))
            };
            if let Some(application) = Signed::open_if(&packet, is_wanted) {
                guests.push(application.sitter.player);
                self.newest.insert(application.sitter.player, Some(application));
            }
        }
        guests
    }

    /// A guest's newest application.
    pub fn of(&self, guest: Address) -> Option<&Application> {
        self.newest.get(&guest)?.as_deref()
    }

    /// Polls for applications.
    pub fn poll_news(&mut self, context: &mut Context<'_>) -> Poll<()> {
        self.relays.poll_news(context)
    }
}
