//! A player on a real chain.

use std::sync::Arc;

use anyhow::{Result, bail};
use clap::Args;
use fogbound_core::chain::Wallet;
use fogbound_core::{Client, Driver, Entry, Error, Invitation, Journal, KeyOrigin, Keys};
use verifier_gen::progress::with_bar;

use super::home::Home;
use super::node::{Node, NodeOptions};
use super::routes::routes;
use super::sandbox::{development_keys, prepare};
use super::wallet::WalletOptions;
use crate::game::Playable;
use crate::terminal::note;

/// The flags that name a node and a wallet.
#[derive(Args)]
pub struct AccountOptions {
    /// The node.
    #[command(flatten)]
    pub node: NodeOptions,
    #[command(flatten)]
    pub(super) wallet: WalletOptions,
}

/// A player's unlocked wallet, with a node and their folders.
pub struct Account {
    pub(super) home: Home,
    pub(super) journal: Arc<Journal>,
    /// The node.
    pub node: Node,
    /// The wallet.
    pub wallet: Wallet,
    /// The flags that name the wallet.
    flags: WalletOptions,
}

impl AccountOptions {
    /// Connects to the node, and unlocks the wallet.
    pub fn open(&self, home: &Home) -> Result<Account> {
        self.open_on(home, self.node.or_remembered(home)?.connect()?)
    }

    /// Does what [`Self::open`] does. If no node is named, it takes the node and the wallet of the newest match
    /// that remembers them.
    pub(super) fn open_as_last_used(&self, home: &Home) -> Result<Account> {
        if self.node.is_named() {
            return self.open(home);
        }
        let route = routes(home, &self.node, &home.journal()?.entries()?, |_| false)?.remove(0);
        if route.entries.is_empty() {
            return self.open(home);
        }
        let node = route.nodes.connect()?;
        if self.wallet.is_named() {
            return self.open_on(home, node);
        }
        Account::of_match(home, node, &self.wallet, &route.entries[0])
    }

    /// Unlocks the wallet, for use with a node that is connected already.
    pub(super) fn open_on(&self, home: &Home, node: Node) -> Result<Account> {
        // A journal that cannot be opened is reported before a password is asked for.
        home.journal()?;
        Account::new(home, node, self.wallet.clone(), self.wallet.unlock()?)
    }
}

impl Account {
    pub(super) fn new(
        home: &Home,
        node: Node,
        flags: WalletOptions,
        wallet: Wallet,
    ) -> Result<Self> {
        // The journal is opened before the home is copied, so that both share it.
        let journal = home.journal()?;
        Ok(Self { home: home.clone(), journal, node, wallet, flags })
    }

    /// The account that plays a match, when no wallet is named.
    pub(super) fn of_match(
        home: &Home,
        node: Node,
        flags: &WalletOptions,
        entry: &Entry,
    ) -> Result<Self> {
        let (flags, wallet) = flags.unlock_for(entry, home.access()?.recall(entry))?;
        Self::new(home, node, flags, wallet)
    }

    /// Has a match remember this node and this wallet. The match must go on even if that fails.
    pub(super) fn remember(&self, entry: &Entry) {
        let nodes = self.node.urls.iter().map(ToString::to_string).collect();
        let remember = || self.home.access()?.remember(entry, &self.flags.access(nodes)?);
        if let Err(error) = remember() {
            note(format!("Warning: cannot keep this match's node and wallet for later: {error:#}"));
        }
    }

    /// The keys of a match that the journal knows. They were checked when the stake was paid, and the
    /// terms show that these are they.
    pub(super) fn keys_of(&self, invitation: &Invitation) -> Result<Arc<Keys>> {
        let game = &self.home.game(&invitation.game)?.blueprint;
        match invitation.keys {
            KeyOrigin::Development => development_keys(&self.home, game),
            KeyOrigin::Bulletproofs => bail!("only a friendly match is played on Bulletproofs"),
            KeyOrigin::Personal => {
                let keyring = self.home.keyring()?;
                let keys = with_bar(game.name, |report| {
                    keyring.keys_of_match(game, &invitation.terms, self.wallet.address(), report)
                });
                Ok(prepare(keys?))
            }
            KeyOrigin::Ceremony(digest) => {
                Ok(prepare(self.home.vault()?.keys_of_match(digest, game)?))
            }
        }
    }

    /// The driver of a match that the journal knows.
    pub(super) async fn resume<G: Playable>(
        &self,
        invitation: &Invitation,
        keys: Arc<Keys>,
    ) -> Result<Driver<G>, Error> {
        let client = Client::<G>::for_resuming(
            self.node.chain.clone(),
            invitation.deployment(),
            keys,
            self.journal.clone(),
            self.wallet.clone(),
        );
        let client = client.await?.with_relays(self.home.relays());
        let most_gas = G::most_gas(invitation.terms.seats(), &invitation.terms.config);
        client.resume_with_budget(invitation.clone(), most_gas).await
    }
}
