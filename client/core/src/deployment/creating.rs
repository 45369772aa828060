//! Puts a game's contracts on a chain, and tells beforehand what that costs.

use std::collections::BTreeMap;
use std::sync::Arc;

use alloy::primitives::{Address, B256, Bytes};
use futures_util::FutureExt;

use super::addresses::Deployment;
use super::code::{self, FACTORY, canonical_address};
use super::error::DeploymentError;
use crate::chain::{Budget, Chain, Cost, Embedded, Transaction, Wallet};
use crate::keys::Keys;

impl Deployment {
    /// Deploys the Arena and the game of `keys` on an embedded chain.
    pub fn create(chain: &Embedded, wallet: &Wallet, keys: &Keys) -> Result<Self, DeploymentError> {
        let deploying = Self::deploy(chain, wallet, keys, None);
        deploying.now_or_never().expect("an embedded chain never makes a caller wait")
    }

    /// Deploys the Arena and the game of `keys` on any chain, and pays for it from `budget`.
    ///
    /// Development keys on a development chain get fresh contracts. Otherwise each contract is at
    /// an address that its code fixes, and is deployed only if it is not there yet.
    pub async fn deploy(
        chain: &dyn Chain,
        wallet: &Wallet,
        keys: &Keys,
        budget: Option<Arc<Budget>>,
    ) -> Result<Self, DeploymentError> {
        let network = chain.network();
        keys.permit(network)?;
        let deployer = Deployer { chain, wallet, budget };
        let place = async |code: Bytes| {
            if network.is_development() && keys.digest().is_zero() {
                deployer.create_fresh(code).await
            } else {
                deployer.create_once(code).await
            }
        };

        let arena = place(code::arena()).await?;
        let mut verifiers = Vec::new();
        for code in code::verifiers(keys)? {
            verifiers.push(place(code).await?);
        }
        let rules = place(code::rules(keys.game(), &verifiers)?).await?;
        Ok(Self { chain_id: network.chain_id, arena, rules, verifiers })
    }

    /// How many contracts of these keys the chain lacks, and what the node says that creating them costs.
    pub async fn price(
        chain: &dyn Chain,
        payer: Address,
        all_keys: &[Keys],
    ) -> Result<(usize, Cost), DeploymentError> {
        let mut codes = vec![code::arena()];
        for keys in all_keys {
            let verifiers = Self::canonical(chain.network().chain_id, keys)?.verifiers;
            codes.extend(code::verifiers(keys)?);
            codes.push(code::rules(keys.game(), &verifiers)?);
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
            let cost = cost.map_err(DeploymentError::NoEstimate)?;
            missing += 1;
            total = Cost {
                gas: total.gas.saturating_add(cost.gas),
                price: total.price.max(cost.price),
                rollup_fees: total.rollup_fees.saturating_add(cost.rollup_fees),
            };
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
