//! One play account while the worker runs, with the claims on its money.

use std::cell::{Cell, RefCell};
use std::future::poll_fn;
use std::rc::Rc;

use alloy::primitives::{Address, U256};
use anyhow::Result;
use fogbound_core::play_account::PlayAccount;
use fogbound_core::session::StepLock;
use fogbound_core::units::Wei;
use fogbound_core::wake::Signal;
use futures_util::lock::Mutex;

use super::ledger::Ledger;
use super::protocol::AccountRow;
use crate::storage::{AccountNotes, Source, StakesStore};

/// A play account, and what the worker knows of it.
pub struct Purse {
    pub account: PlayAccount,
    /// What its sessions share.
    pub step_lock: StepLock,
    /// What is held while money is sent back, so that no top-up counts on that money.
    pub refunding: Mutex<()>,
    /// What it held when a node last said.
    pub balance: Cell<Option<U256>>,
    /// Whether that was worth sending back.
    pub has_money: Cell<bool>,
    /// Why it cannot be looked after, while that is so.
    pub trouble: RefCell<Option<String>>,
    store: Rc<StakesStore>,
    notes: Cell<AccountNotes>,
    /// The amount of each [`Hold`].
    holds: RefCell<Vec<U256>>,
    changed: Signal,
}

/// A job's claim on some of a play account's money. Nothing is sent back while there is one.
pub struct Hold {
    purse: Rc<Purse>,
    amount: U256,
}

impl Purse {
    pub fn new(store: Rc<StakesStore>, account: PlayAccount, notes: AccountNotes) -> Rc<Self> {
        Rc::new(Self {
            account,
            step_lock: StepLock::default(),
            refunding: Mutex::new(()),
            balance: Cell::default(),
            has_money: Cell::default(),
            trouble: RefCell::default(),
            store,
            notes: Cell::new(notes),
            holds: RefCell::default(),
            changed: Signal::default(),
        })
    }

    pub fn address(&self) -> Address {
        self.account.address()
    }

    pub fn notes(&self) -> AccountNotes {
        self.notes.get()
    }

    /// Changes the account's notes, and stores them. If that fails, they last as long as the worker.
    pub fn note(&self, change: impl FnOnce(&mut AccountNotes)) -> Result<()> {
        let mut notes = self.notes();
        change(&mut notes);
        if self.notes.replace(notes) == notes {
            return Ok(());
        }
        self.wake();
        self.store.keep(&self.account, &notes)
    }

    /// Claims so many wei, which the account may not hold yet.
    pub fn hold(self: &Rc<Self>, amount: U256) -> Hold {
        self.holds.borrow_mut().push(amount);
        Hold { purse: self.clone(), amount }
    }

    /// What the account should hold: the jobs' claims, and what its open matches may still spend on gas.
    pub fn claimed(&self, ledger: &Ledger) -> U256 {
        self.holds.borrow().iter().sum::<U256>() + ledger.gas_left(self.address(), true)
    }

    /// Whether a job or a match of this browser's needs the account.
    pub fn is_busy(&self, ledger: &Ledger) -> bool {
        !self.holds.borrow().is_empty() || ledger.has_unfinished(self.address())
    }

    /// Whether its spare money is to go back. Otherwise another browser may be using it.
    pub fn is_due(&self) -> bool {
        let notes = self.notes();
        notes.is_due || self.store.gear.clock.now().as_secs() < notes.expects_until
    }

    /// Has the account looked at soon.
    pub fn wake(&self) {
        self.changed.raise();
    }

    /// Waits for the next [`Self::wake`].
    pub async fn change(&self) {
        poll_fn(|context| self.changed.poll(context)).await;
    }

    /// How the account stands, for the page.
    pub fn row(&self, ledger: &Ledger) -> AccountRow {
        let (notes, balance) = (self.notes(), self.balance.get());
        let gas_left = ledger.gas_left(self.address(), false);
        // A budget is twice what the longest game takes.
        let too_little = balance.filter(|&balance| balance < gas_left / U256::from(2));
        let is_busy = self.is_busy(ledger);
        AccountRow {
            account: self.address(),
            wallet: self.account.wallet,
            chain_id: self.account.chain_id,
            is_derived: notes.source == Source::Signature,
            balance: balance.map(Wei),
            has_money: self.has_money.get(),
            lacks: too_little.map(|balance| Wei(gas_left - balance)),
            is_busy,
            needs_looking_after: is_busy || self.is_due(),
            sent_back: notes.sent_back,
            trouble: self.trouble.borrow().clone(),
        }
    }
}

impl Drop for Hold {
    fn drop(&mut self) {
        let mut holds = self.purse.holds.borrow_mut();
        let place = holds.iter().position(|&amount| amount == self.amount);
        holds.swap_remove(place.expect("each hold is listed"));
        self.purse.wake();
    }
}
