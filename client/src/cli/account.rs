//! A player on a real chain.

use std::sync::Arc;

use anyhow::Result;
use clap::Args;
use fogbound_core::chain::Wallet;
use fogbound_core::game::{Blueprint, Game};
use fogbound_core::{Client, Deployment, Driver, Error, Invitation, Journal, Keys};

use super::home::Home;
use super::node::{Node, NodeOptions};
use super::sandbox::{development_keys, prepare};
use super::wallet::WalletOptions;
use crate::game::Playable;
use crate::terminal::{FOG, note};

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
}

impl AccountOptions {
    /// Connects to the node, and unlocks the wallet.
    pub fn open(&self, home: &Home) -> Result<Account> {
        self.open_on(home, self.node.connect()?)
    }

    /// Unlocks the wallet, for use with a node that is connected already.
    pub(super) fn open_on(&self, home: &Home, node: Node) -> Result<Account> {
        // The journal is opened before the home is copied, so that both share it.
        let journal = home.journal()?;
        Ok(Account { home: home.clone(), journal, node, wallet: self.wallet.unlock()? })
    }
}

impl Account {
    /// A client on contracts whose code it has checked.
    pub(super) async fn client<G: Game>(
        &self,
        deployment: Deployment,
        keys: Arc<Keys>,
    ) -> Result<Client<G>, Error> {
        let client = Client::new(
            self.node.chain.clone(),
            deployment,
            keys,
            self.journal.clone(),
            self.wallet.clone(),
        );
        Ok(client.await?.with_relays(self.home.relays()))
    }

    /// The keys of a match that the journal knows. They were checked when the stake was paid, and their
    /// digest shows that these are they.
    pub(super) fn keys_of(&self, invitation: &Invitation) -> Result<Arc<Keys>> {
        let game = &self.home.game(&invitation.game)?.blueprint;
        if invitation.keys.is_zero() {
            return development_keys(&self.home, game);
        }
        Ok(prepare(Keys::of(&self.home.vault()?.get(invitation.keys)?, game)?))
    }

    /// The driver of a match that the journal knows.
    pub(super) async fn resume<G: Playable>(
        &self,
        invitation: &Invitation,
        keys: Arc<Keys>,
    ) -> Result<Driver<G>, Error> {
        let mut client = self.client::<G>(invitation.deployment(), keys).await?;
        let most_gas = G::most_gas(invitation.terms.seats, &invitation.terms.config);
        if let Some(plan) = client.missing_plan(invitation, most_gas).await? {
            self.warn_of_unverified_keys(invitation, &Blueprint::of::<G>())
                .map_err(Error::FrontEnd)?;
            client = client.with_gas_plan(plan);
        }
        client.resume(invitation.clone())
    }

    /// Warns of the keys of a match from the first release, whose checks let forgeable keys pass.
    fn warn_of_unverified_keys(&self, invitation: &Invitation, game: &Blueprint) -> Result<()> {
        let vault = self.home.vault()?;
        if !invitation.keys.is_zero() && !vault.has_verified(&vault.get(invitation.keys)?, game)? {
            note(format!(
                "This match's keys have not passed this release's checks, and may be forgeable. Run \
                 `{FOG} keys verify {:?}`, and if that fails, `{FOG} cancel` any offer on them.",
                self.home.key_folders()?.path(invitation.keys)
            ));
        }
        Ok(())
    }
}
