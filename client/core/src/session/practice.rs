//! Matches for play money, with all their seats in this process.

use std::sync::Arc;

use alloy::primitives::Bytes;

use crate::chain::{Chain, Embedded, Wallet, development_wallet};
use crate::client::Client;
use crate::clock::{self, Clock};
use crate::deployment::Deployment;
use crate::driver::AnyDriver;
use crate::error::Error;
use crate::game::Game;
use crate::invitation::Invitation;
use crate::journal::Journal;
use crate::keys::Keys;
use crate::relay::Connect;
use crate::staking::{Proposal, Stakes};

/// A game's contracts, newly deployed on a chain with play money, and its development keys.
pub struct Sandbox {
    /// The embedded chain, or a development node.
    pub chain: Arc<dyn Chain>,
    /// Where the contracts are.
    pub deployment: Deployment,
    /// The keys under which all seats prove.
    pub keys: Arc<Keys>,
    /// The time by which its players go.
    pub clock: Arc<dyn Clock>,
}

impl Sandbox {
    /// Deploys on a new embedded chain, on which the first `accounts` development accounts are funded.
    pub async fn embedded(keys: Arc<Keys>, accounts: u8) -> Result<Self, Error> {
        let chain = Embedded::default();
        for index in 0..accounts {
            chain.fund(development_wallet(index).address());
        }
        Self::on(Arc::new(chain), keys).await
    }

    /// Deploys on a development chain, from its first account.
    pub async fn on(chain: Arc<dyn Chain>, keys: Arc<Keys>) -> Result<Self, Error> {
        keys.permit(chain.network())?;
        let deployment =
            Deployment::deploy_fresh(&*chain, &development_wallet(0), keys.game()).await?;
        Ok(Self { chain, deployment, keys, clock: clock::system() })
    }

    /// Offers a match from the first development account, and fills its other seats with the next ones.
    /// It gives each seat's driver, for [`Session::practice`](super::Session::practice).
    pub async fn start<G: Game>(
        &self,
        proposal: Proposal,
        attachment: Bytes,
        journal: Arc<Journal>,
        connect: Connect,
    ) -> Result<Vec<AnyDriver>, Error> {
        let Proposal { stakes, seats, config } = proposal;
        let wallets: Vec<Wallet> = (0..seats).map(development_wallet).collect();
        let stakes =
            Stakes { guests: wallets.iter().skip(1).map(Wallet::address).collect(), ..stakes };
        let mut drivers: Vec<AnyDriver> = Vec::new();
        for wallet in wallets {
            let client = self.client::<G>(journal.clone(), wallet).await?;
            let client = client.with_attachment(attachment.clone()).with_relays(connect.clone());
            let driver = match drivers.first() {
                None => client.host(stakes.clone(), seats, config.clone()).await?,
                Some(host) => client.join(host.invitation().clone()).await?,
            };
            if driver.sent().is_empty() {
                return Err(Error::DepositNotMined);
            }
            drivers.push(driver.into());
        }
        Ok(drivers)
    }

    /// Gives each seat's driver for a match on the chain that [`Self::start`] has started with this journal.
    pub async fn resume<G: Game>(
        &self,
        invitation: &Invitation,
        journal: Arc<Journal>,
    ) -> Result<Vec<AnyDriver>, Error> {
        let mut drivers = Vec::new();
        for wallet in (0..invitation.terms.seats()).map(development_wallet) {
            let client = self.client::<G>(journal.clone(), wallet).await?;
            drivers.push(client.resume(invitation.clone())?.into());
        }
        Ok(drivers)
    }

    async fn client<G: Game>(
        &self,
        journal: Arc<Journal>,
        wallet: Wallet,
    ) -> Result<Client<G>, Error> {
        let Self { chain, deployment, keys, clock } = self;
        let client = Client::new(chain.clone(), deployment.clone(), keys.clone(), journal, wallet);
        Ok(client.await?.with_clock(clock.clone()))
    }
}
