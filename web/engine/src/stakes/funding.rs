//! From a summary that the visitor agrees to, until the wallet has topped up the play account.

use std::rc::Rc;
use std::sync::Arc;
use std::time::Duration;

use alloy::primitives::U256;
use anyhow::Result;
use fogbound_core::Deployment;
use fogbound_core::chain::{Budget, Chain, Plan};
use fogbound_core::game::Blueprint;
use fogbound_core::staking::{Summary, deployment_in_words, usual_limit};
use fogbound_core::units::{Wei, ether};
use fogbound_core::wake::within;

use super::job::{Job, Left};
use super::protocol::{Answer, Ask, Payment};
use super::purse::{Hold, Purse};
use crate::page;
use crate::protocol::Event;

/// The gas of the wallet's own transaction.
const TRANSFER_GAS: u64 = 21_000;
/// For how many seconds a top-up can still come once the wallet has been asked, since a prompt can stay open.
const TOP_UP_SECONDS: u64 = 24 * 3600;
/// The least pause between two looks at the wallet's balance while the visitor reads.
const READING_POLL: Duration = Duration::from_secs(1);
/// The pause between two looks at the balance while an offer stands.
const WATCHING_POLL: Duration = Duration::from_secs(5);
/// One part in this many of the gas may be missing. Other matches' fees change what the account should hold.
const SLACK: u64 = 8;

/// What the visitor is asked to agree to, and to pay for.
#[derive(Clone)]
pub struct Consent {
    pub summary: Summary,
    /// The Unix time by which a match is over, if this is about one.
    pub over_by: Option<u64>,
    /// The wei that the play account will pay in.
    pub value: U256,
    /// The most wei that it will spend on gas.
    pub gas: U256,
}

impl Job {
    /// Waits until the visitor has agreed and the play account has the money. That stays while the hold does.
    pub async fn fund(&self, purse: &Rc<Purse>, consent: Consent) -> Result<Hold> {
        let hold = self.agree(purse, &consent).await?;
        self.top_up(purse, &consent, &hold).await?;
        Ok(hold)
    }

    /// Shows a summary with its payment, and waits until the visitor agrees.
    pub async fn agree(&self, purse: &Rc<Purse>, consent: &Consent) -> Result<Hold> {
        let chain = &*self.worker.chains.get(purse.account.chain_id).await?;
        let amount = consent.value + consent.gas;
        // What the account holds may be the gas of a match that another browser plays.
        let balance = self.persist(chain, async || chain.balance(purse.address()).await).await?;
        if balance > consent.gas / U256::from(SLACK) {
            self.unless_left(self.worker.search(purse, chain, &page::report)).await??;
        }

        self.orders.forget_answer();
        let clock = &*self.worker.gear().clock;
        let mut told = String::new();
        loop {
            let payment = self.payment(purse, chain, amount).await?;
            let ask =
                Ask::Agree { summary: consent.summary.clone(), over_by: consent.over_by, payment };
            page::tell_if_new(&Event::Ask { ask: Some(ask.into()) }, &mut told);
            let pause = chain.profile().poll().max(READING_POLL);
            match within(clock, pause, self.orders.next_answer()).await {
                Some(Some(Answer::Yes)) => break,
                Some(None) => return Err(Left.into()),
                _ => {}
            }
        }
        page::tell(&Event::Ask { ask: None });
        let hold = purse.hold(U256::ZERO);
        purse.note(|notes| notes.is_due = true)?;
        self.worker.tell_overview();
        Ok(hold)
    }

    /// Claims the money that was agreed to, asks the wallet for what the account lacks, and waits for that.
    pub async fn top_up(&self, purse: &Purse, consent: &Consent, hold: &Hold) -> Result<()> {
        let _only_top_up = match purse.topping_up.try_lock() {
            Some(lock) => lock,
            None => {
                page::begin("waiting for your other payment");
                self.unless_left(purse.topping_up.lock()).await?
            }
        };
        hold.set(consent.value + consent.gas);
        let chain = &*self.worker.chains.get(purse.account.chain_id).await?;
        let clock = &*self.worker.gear().clock;
        let mut told = String::new();
        loop {
            let payment = self.payment(purse, chain, U256::ZERO).await?;
            if payment.amount.0 <= consent.gas / U256::from(SLACK) {
                break;
            }
            if told.is_empty() {
                purse.note(|notes| notes.expects_until = clock.now().as_secs() + TOP_UP_SECONDS)?;
            }
            page::tell_if_new(&Event::Ask { ask: Some(Ask::Pay { payment }.into()) }, &mut told);
            self.unless_left(clock.sleep(chain.profile().poll())).await?;
        }
        if !told.is_empty() {
            page::tell(&Event::Ask { ask: None });
            purse.note(|notes| notes.expects_until = 0)?;
        }
        Ok(())
    }

    /// Tops the account up again whenever its money goes missing, as another browser of the visitor's could send it
    /// back to the wallet. It never ends.
    pub async fn keep_funded(&self, purse: &Purse, consent: &Consent, hold: &Hold) {
        loop {
            self.worker.gear().clock.sleep(WATCHING_POLL).await;
            // Whatever waits beside this notices a node that fails, and a visitor who has left.
            _ = self.top_up(purse, consent, hold).await;
        }
    }

    /// The top-up with which the account would hold all claims on it, and `more`.
    async fn payment(&self, purse: &Purse, chain: &dyn Chain, more: U256) -> Result<Payment> {
        let (from, to) = (purse.account.wallet, purse.address());
        let look = async || {
            let wallet_balance = chain.balance(from).await?;
            let fee = chain.cost(TRANSFER_GAS, 0).await?.total();
            let _no_refund = purse.refunding.lock().await;
            chain.balance(to).await.map(|balance| (wallet_balance, fee, balance))
        };
        let (wallet_balance, fee, balance) = self.persist(chain, look).await?;
        purse.balance.set(Some(balance));
        let amount = (purse.claimed(&self.worker.ledger) + more).saturating_sub(balance);
        Ok(Payment {
            chain_id: purse.account.chain_id,
            from,
            to,
            amount: Wei(amount),
            wallet_balance: Wei(wallet_balance),
            is_affordable: amount.is_zero() || wallet_balance >= amount + fee,
        })
    }

    /// Offers to deploy those of a game's contracts that the chain lacks, and does so.
    pub async fn deploy(&self, purse: &Rc<Purse>, game: &Blueprint) -> Result<()> {
        let chain = &*self.worker.chains.get(purse.account.chain_id).await?;
        let price = async || Deployment::price(chain, purse.address(), &[*game]).await;
        let (missing, cost) = self.persist(chain, price).await?;
        if missing == 0 {
            return Ok(());
        }
        let limit = usual_limit(cost);
        let summary = Summary {
            rows: vec![
                ("Deploy", deployment_in_words(missing, &chain.profile().name)),
                ("Gas", format!("{cost}, and at most {}", ether(limit))),
            ],
            remarks: Vec::new(),
            question: "Deploy them?".to_owned(),
        };
        let consent = Consent { summary, over_by: None, value: U256::ZERO, gas: limit };
        let _hold = self.fund(purse, consent).await?;

        page::begin("deploying the contracts");
        let budget = Arc::new(Budget::new(Plan { limit, gas: cost.gas }));
        let key = &purse.account.key;
        let deploy = async || Deployment::deploy(chain, key, game, Some(budget.clone())).await;
        self.persist(chain, deploy).await.map(drop)
    }
}
