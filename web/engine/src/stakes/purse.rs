//! One play account while the worker runs, with the claims on its money.

use std::cell::{Cell, RefCell};
use std::future::poll_fn;
use std::rc::Rc;

use alloy::primitives::{Address, U256};
use anyhow::Result;
use fogbound_core::Entry;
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
    /// What is held during a top-up, so that the wallet is never asked twice for the same money.
    pub topping_up: Mutex<()>,
    /// What it held when a node last said.
    pub balance: Cell<Option<U256>>,
    /// Whether that was worth sending back.
    pub has_money: Cell<bool>,
    store: Rc<StakesStore>,
    notes: RefCell<AccountNotes>,
    /// How many [`Hold`]s there are.
    holds: Cell<usize>,
    /// What they come to.
    held: Cell<U256>,
    /// For each chore, why it fails, while it does.
    troubles: RefCell<[Option<String>; 2]>,
    /// For each chore, whether it has been woken.
    changes: [Signal; 2],
}

/// What is done for an account now and then.
#[derive(Clone, Copy)]
pub enum Chore {
    Matches,
    Money,
}

/// A job's claim on some of a play account's money. Nothing is sent back while there is one.
pub struct Hold {
    purse: Rc<Purse>,
    amount: Cell<U256>,
}

impl Purse {
    pub fn new(store: Rc<StakesStore>, account: PlayAccount, notes: AccountNotes) -> Rc<Self> {
        Rc::new(Self {
            account,
            step_lock: StepLock::default(),
            refunding: Mutex::new(()),
            topping_up: Mutex::new(()),
            balance: Cell::default(),
            has_money: Cell::default(),
            store,
            notes: RefCell::new(notes),
            holds: Cell::default(),
            held: Cell::default(),
            troubles: RefCell::default(),
            changes: Default::default(),
        })
    }

    pub fn address(&self) -> Address {
        self.account.address()
    }

    /// The account's matches in the journal, oldest first.
    pub fn entries(&self) -> Result<Vec<Entry>> {
        Ok(self.store.gear.journal.entries_on(self.account.chain_id, Some(self.address()))?)
    }

    pub fn notes(&self) -> AccountNotes {
        self.notes.borrow().clone()
    }

    /// Changes the account's notes, and stores them. If that fails, they last as long as the worker.
    pub fn note(&self, change: impl FnOnce(&mut AccountNotes)) -> Result<()> {
        let mut notes = self.notes();
        change(&mut notes);
        if self.notes.replace(notes.clone()) == notes {
            return Ok(());
        }
        self.store.keep(&self.account, &notes)
    }

    /// Claims so many wei, which the account may not hold yet.
    pub fn hold(self: &Rc<Self>, amount: U256) -> Hold {
        self.holds.update(|count| count + 1);
        let hold = Hold { purse: self.clone(), amount: Cell::default() };
        hold.set(amount);
        hold
    }

    /// What the account should hold: the jobs' claims, and the gas for its open matches and its bounties.
    pub fn claimed(&self, ledger: &Ledger) -> U256 {
        self.held.get() + ledger.gas_left(self.address(), true) + self.notes().kept_back.0
    }

    /// Whether a job or a match of this browser's needs the account.
    pub fn is_busy(&self, ledger: &Ledger) -> bool {
        self.holds.get() > 0 || ledger.has_unfinished(self.address())
    }

    /// Whether its spare money is to go back. Otherwise another browser may be using it.
    pub fn is_due(&self) -> bool {
        let notes = self.notes();
        notes.is_due || self.store.gear.clock.now().as_secs() < notes.expects_until
    }

    /// Has the account looked at soon.
    pub fn wake(&self) {
        self.changes.iter().for_each(Signal::raise);
    }

    /// Waits for the next [`Self::wake`].
    pub async fn change(&self, chore: Chore) {
        poll_fn(|context| self.changes[chore as usize].poll(context)).await;
    }

    /// Notes why a chore fails, or that it does not.
    pub fn set_trouble(&self, chore: Chore, reason: Option<String>) {
        self.troubles.borrow_mut()[chore as usize] = reason;
    }

    /// How the account stands, for the page.
    pub fn row(&self, ledger: &Ledger) -> AccountRow {
        let (notes, balance) = (self.notes(), self.balance.get());
        let gas_left = ledger.gas_left(self.address(), false);
        // A budget is twice what the longest game takes.
        let too_little = balance.filter(|&balance| balance < gas_left / U256::from(2));
        // Whoever made a file has its key, and could ask for money in this way.
        let too_little = too_little.filter(|_| notes.source != Source::File);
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
            trouble: self.troubles.borrow().iter().flatten().next().cloned(),
        }
    }
}

impl Hold {
    /// Claims this amount in place of the last.
    pub fn set(&self, amount: U256) {
        self.purse.held.update(|held| held - self.amount.replace(amount) + amount);
    }
}

impl Drop for Hold {
    fn drop(&mut self) {
        self.set(U256::ZERO);
        self.purse.holds.update(|count| count - 1);
        self.purse.wake();
    }
}
