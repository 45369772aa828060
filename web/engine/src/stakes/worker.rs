//! What all jobs of the worker for stakes share.

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

use alloy::primitives::Address;
use anyhow::{Context, Result};
use fogbound_core::friendly::Gear;
use fogbound_core::play_account::PlayAccount;
use url::Url;

use super::chains::Chains;
use super::ledger::Ledger;
use super::protocol::{StakesNews, StakesSite};
use super::purse::Purse;
use crate::activity::Orders;
use crate::page;
use crate::protocol::{Order, Visitor};
use crate::storage::{AccountNotes, StakesStore, Storage};

/// The worker's storage, chains, accounts, matches and jobs.
pub struct Worker {
    /// The page's origin.
    pub origin: Url,
    /// The visitor, as they were when the worker started.
    pub visitor: Visitor,
    pub storage: Storage,
    pub chains: Chains,
    pub ledger: Ledger,
    /// The orders of each job that runs, by its name.
    pub jobs: RefCell<HashMap<String, Orders>>,
    store: Rc<StakesStore>,
    purses: RefCell<Vec<Rc<Purse>>>,
    /// The last overview, as JSON.
    told: RefCell<String>,
}

impl Worker {
    /// Takes the stored accounts and matches. It fails if another tab has them.
    pub async fn open(StakesSite { origin, chains, visitor }: StakesSite) -> Result<Rc<Self>> {
        let storage = Storage::for_stakes().await?;
        let store = Rc::new(StakesStore::open(&storage).await?);
        let purse = |(account, notes)| Purse::new(store.clone(), account, notes);
        let purses = store.accounts()?.into_iter().map(purse).collect();
        Ok(Rc::new(Self {
            origin: origin.parse().context("the page has no origin")?,
            visitor,
            storage,
            chains: Chains::new(chains),
            ledger: Ledger::new(store.gear.journal.clone())?,
            jobs: RefCell::default(),
            store,
            purses: RefCell::new(purses),
            told: RefCell::default(),
        }))
    }

    /// The journal, the personal keys, the way to relays and the clock.
    pub fn gear(&self) -> &Gear {
        &self.store.gear
    }

    /// All play accounts, oldest first.
    pub fn purses(&self) -> Vec<Rc<Purse>> {
        self.purses.borrow().clone()
    }

    /// The play account with this address.
    pub fn purse(&self, account: Address) -> Result<Rc<Purse>> {
        let purse = self.purses().into_iter().find(|purse| purse.address() == account);
        purse.context("this browser holds no such play account")
    }

    /// Stores a play account that is new to this browser.
    pub fn add_purse(&self, account: PlayAccount, notes: AccountNotes) -> Result<Rc<Purse>> {
        self.store.keep(&account, &notes)?;
        let purse = Purse::new(self.store.clone(), account, notes);
        self.purses.borrow_mut().push(purse.clone());
        self.tell_overview();
        Ok(purse)
    }

    /// Gives a job an order, if it still runs.
    pub fn order(&self, job: &str, order: Order) {
        if let Some(orders) = self.jobs.borrow().get(job) {
            orders.take(order);
        }
    }

    /// Tells the page how all accounts and matches stand, unless it knows.
    pub fn tell_overview(&self) {
        let accounts = self.purses().iter().map(|purse| purse.row(&self.ledger)).collect();
        let overview = StakesNews::Overview { accounts, matches: self.ledger.rows() };
        page::post_if_new(&overview, &mut self.told.borrow_mut());
    }
}
