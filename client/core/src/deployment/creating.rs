//! Puts a game's contracts on a chain, and tells beforehand what that costs.

use std::collections::BTreeMap;
use std::sync::Arc;

use alloy::primitives::{Address, B256, Bytes};
use futures_util::FutureExt;

use super::addresses::Deployment;
use super::code::{self, FACTORY, canonical_address};
use super::error::DeploymentError;
use crate::chain::{Budget, Chain, Cost, Embedded, Transaction, Wallet};
use crate::keys::Blueprint;

impl Deployment {
    /// Deploys the Arena and a game on an embedded chain.
    pub fn create(
        chain: &Embedded,
        wallet: &Wallet,
        game: &Blueprint,
    ) -> Result<Self, DeploymentError> {
        let deploying = Self::deploy_fresh(chain, wallet, game);
        deploying.now_or_never().expect("an embedded chain never makes a caller wait")
    }

    /// Deploys the Arena and a game at new addresses. Clients take those only on a development chain.
    pub async fn deploy_fresh(
        chain: &dyn Chain,
        wallet: &Wallet,
        game: &Blueprint,
    ) -> Result<Self, DeploymentError> {
        let deployer = Deployer { chain, wallet, budget: None };
        Self::place(chain, game, async |code| deployer.create_fresh(code).await).await
    }

    /// Deploys those of the Arena and a game's contracts that are missing, each at the address that its code
    /// fixes, and pays for it from `budget`.
    pub async fn deploy(
        chain: &dyn Chain,
        wallet: &Wallet,
        game: &Blueprint,
        budget: Option<Arc<Budget>>,
    ) -> Result<Self, DeploymentError> {
        let deployer = Deployer { chain, wallet, budget };
        Self::place(chain, game, async |code| deployer.create_once(code).await).await
    }

    /// Gives each contract's creation code to `create`, which tells its address.
    async fn place(
        chain: &dyn Chain,
        game: &Blueprint,
        create: impl AsyncFn(Bytes) -> Result<Address, DeploymentError>,
    ) -> Result<Self, DeploymentError> {
        let arena = create(code::arena()).await?;
        let mut verifiers = Vec::new();
        for code in code::verifiers(game)? {
            verifiers.push(create(code).await?);
        }
        let rules = create(code::rules(game, &verifiers)?).await?;
        Ok(Self { chain_id: chain.network().chain_id, arena, rules, verifiers })
    }

    /// How many contracts of these games the chain lacks, and what the node says that creating them costs.
    pub async fn price(
        chain: &dyn Chain,
        payer: Address,
        games: &[Blueprint],
    ) -> Result<(usize, Cost), DeploymentError> {
        let mut codes = vec![code::arena()];
        for game in games {
            let verifiers = Self::canonical(chain.network().chain_id, game)?.verifiers;
            codes.extend(code::verifiers(game)?);
            codes.push(code::rules(game, &verifiers)?);
        }
        let by_address: BTreeMap<Address, Bytes> =
            codes.into_iter().map(|code| (canonical_address(&code), code)).collect();

        let mut missing = 0;
        let mut total = Cost::default();
        for (address, code) in by_address {
            let Some(creation) = creation(chain, &code).await? else { continue };
            let cost = chain.estimate(payer, &creation).await;
            // An interrupted run's creation, or somebody else's, can be mined at any moment.
            if cost.is_err() && !chain.code(address).await?.is_empty() {
                continue;
            }
            total = total.and(cost.map_err(DeploymentError::NoEstimate)?);
            missing += 1;
        }
        Ok((missing, total))
    }
}

struct Deployer<'a> {
    chain: &'a dyn Chain,
    wallet: &'a Wallet,
    budget: Option<Arc<Budget>>,
}

impl Deployer<'_> {
    /// Creates a contract at a new address.
    async fn create_fresh(&self, code: Bytes) -> Result<Address, DeploymentError> {
        let creation = Transaction { budget: self.budget.clone(), ..Transaction::create(code) };
        let receipt = self.chain.send(self.wallet, creation).await?;
        receipt
            .created
            .filter(|_| receipt.success)
            .ok_or(DeploymentError::CreationFailed(receipt.hash))
    }

    /// Creates a contract at the address that its code fixes, unless it is there.
    async fn create_once(&self, code: Bytes) -> Result<Address, DeploymentError> {
        let address = canonical_address(&code);
        let Some(creation) = creation(self.chain, &code).await? else { return Ok(address) };
        let creation = Transaction { budget: self.budget.clone(), ..creation };
        let sent = self.chain.send(self.wallet, creation).await;
        // A creation also fails when somebody else was first, which is as good.
        let is_created = sent.as_ref().is_ok_and(|receipt| receipt.success);
        if !is_created && self.chain.code(address).await?.is_empty() {
            return Err(DeploymentError::CreationFailed(sent?.hash));
        }
        Ok(address)
    }
}

/// The transaction that puts `code` at its canonical address, unless it is there.
async fn creation(chain: &dyn Chain, code: &Bytes) -> Result<Option<Transaction>, DeploymentError> {
    if !chain.code(canonical_address(code)).await?.is_empty() {
        return Ok(None);
    }
    if chain.code(FACTORY).await?.is_empty() {
        return Err(DeploymentError::NoFactory(FACTORY));
    }
    let data = [&B256::ZERO[..], code].concat().into();
    Ok(Some(Transaction { to: Some(FACTORY), data, ..Transaction::default() }))
}
