//! Finds or makes a wallet's play account.

use std::rc::Rc;

use alloy::primitives::{Address, hex};
use anyhow::{Context, Result};
use fogbound_core::chain::Chain;
use fogbound_core::play_account::{KeyRequest, PlayAccount};
use fogbound_core::units::Wei;

use super::job::Job;
use super::keeper;
use super::protocol::{Answer, Ask, Payer};
use super::purse::Purse;
use crate::page;
use crate::protocol::Event;
use crate::storage::{AccountNotes, Source};

/// The wallets whose own keys sign by RFC 6979, and so always alike. One signature cannot show that of any other.
const STEADY_WALLETS: [&str; 1] = ["io.metamask"];

/// What has come of asking for a signature.
pub enum Signing {
    /// It gives this account.
    Derived(PlayAccount),
    /// It is not one of the wallet's own key, so it gives no account.
    Unusable,
    /// The visitor would rather save the account.
    Declined,
}

impl Job {
    /// The wallet's play account. If this browser has none, the wallet is asked to sign.
    pub async fn sign_in(&self, payer: &Payer) -> Result<Rc<Purse>> {
        let chain = &*self.worker.chains.get(payer.chain_id).await?;
        if let Some(purse) = self.purse_of(payer) {
            return Ok(purse);
        }
        let random = || (PlayAccount::random(payer.wallet, payer.chain_id), Source::Chance);
        let (account, source) = match self.sign(payer, false).await? {
            Signing::Derived(account) => {
                let is_steady = STEADY_WALLETS.contains(&&*payer.brand);
                if is_steady || self.was_used(chain, &account).await? {
                    return self.adopt(chain, account, Source::Signature).await;
                }
                match self.sign(payer, true).await? {
                    Signing::Derived(again) if again == account => (account, Source::Signature),
                    Signing::Declined => (account, Source::Chance),
                    _ => random(),
                }
            }
            _ => random(),
        };
        if source == Source::Chance {
            let (name, bytes) = file_of(&account);
            let ask = || Ask::Save { name: name.clone(), bytes: bytes.clone() };
            while !matches!(self.ask(ask()).await?, Answer::Yes) {}
        }
        self.adopt(chain, account, source).await
    }

    /// The account from which this wallet's new matches are played, if this browser has it.
    ///
    /// One from a file never is, since somebody else could have made that file.
    pub fn purse_of(&self, payer: &Payer) -> Option<Rc<Purse>> {
        self.worker.purses().into_iter().find(|purse| {
            let PlayAccount { wallet, chain_id, .. } = purse.account;
            (wallet, chain_id) == (payer.wallet, payer.chain_id)
                && purse.notes().source != Source::File
        })
    }

    /// Asks the wallet for the signature from which its account derives.
    pub async fn sign(&self, payer: &Payer, is_repeat: bool) -> Result<Signing> {
        let Payer { wallet, chain_id, .. } = *payer;
        let request = KeyRequest { site: &self.worker.origin, wallet, chain_id };
        loop {
            match self.ask(Ask::Sign { wallet, message: request.message(), is_repeat }).await? {
                Answer::Signed { signature } => {
                    let signature = hex::decode(signature).ok();
                    let signature = signature.context("the wallet's signature is not hex")?;
                    return Ok(request
                        .derive(&signature)
                        .map_or(Signing::Unusable, Signing::Derived));
                }
                Answer::SaveInstead if is_repeat => return Ok(Signing::Declined),
                _ => {}
            }
        }
    }

    /// Whether an account has ever been topped up. A refund always leaves a little.
    pub async fn was_used(&self, chain: &dyn Chain, account: &PlayAccount) -> Result<bool> {
        let balance = self.persist(chain, async || chain.balance(account.address()).await).await?;
        Ok(!balance.is_zero())
    }

    /// Stores an account unless this browser has it, and has it looked after.
    pub async fn adopt(
        &self,
        chain: &dyn Chain,
        account: PlayAccount,
        source: Source,
    ) -> Result<Rc<Purse>> {
        let was_used = self.was_used(chain, &account).await?;
        let now = self.persist(chain, async || chain.head().await).await?.timestamp;
        if let Ok(purse) = self.worker.purse(account.address()) {
            // A signature shows that an account from a file is the wallet's own.
            purse.note(|notes| notes.source = notes.source.min(source))?;
            return Ok(purse);
        }
        let notes = AccountNotes {
            source,
            is_due: false,
            expects_until: 0,
            searched_to: if was_used { 0 } else { now },
            kept_back: Wei::default(),
            sent_back: None,
            puzzles: Default::default(),
        };
        let purse = self.worker.add_purse(account, notes)?;
        keeper::start(&self.worker, purse.clone());
        Ok(purse)
    }

    /// Gives the page an account's file.
    pub fn export(&self, account: Address) -> Result<()> {
        let (name, bytes) = file_of(&self.worker.purse(account)?.account);
        page::tell(&Event::File { name, bytes });
        Ok(())
    }
}

/// The name of an account's file, and its bytes in hex.
fn file_of(account: &PlayAccount) -> (String, String) {
    let name = format!("fogbound-play-account-{}.json", hex::encode(&account.address()[..4]));
    (name, hex::encode(account.to_file()))
}
