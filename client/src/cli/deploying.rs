//! Offers to deploy the contracts that a command finds missing.

use alloy::primitives::U256;
use anyhow::Result;
use fogbound_core::game::Blueprint;
use fogbound_core::staking::deployment_in_words;
use fogbound_core::{Deployment, DeploymentError, Error};

use super::account::Account;
use super::gas::GasOptions;
use crate::terminal::{confirm, note};

/// Runs a review. If it finds only the game's contracts missing, this offers to deploy them, and runs it again.
pub(super) fn with_contracts<T>(
    account: &Account,
    game: &Blueprint,
    gas: &GasOptions,
    yes: bool,
    mut review: impl AsyncFnMut() -> Result<T, Error>,
) -> Result<T> {
    match account.node.persist(&mut review) {
        Err(Error::Deployment(DeploymentError::NotDeployed(..))) => {
            offer_deployment(account, &[*game], gas, yes)?;
            Ok(account.node.persist(review)?)
        }
        reviewed => Ok(reviewed?),
    }
}

/// Shows what the chain lacks of these games' contracts and what that costs, asks, and deploys it.
pub fn offer_deployment(
    account: &Account,
    games: &[Blueprint],
    gas: &GasOptions,
    yes: bool,
) -> Result<()> {
    let Account { node, wallet, .. } = account;
    let chain = &*node.chain;
    let payer = wallet.address();
    let (missing, cost) = node.persist(async || Deployment::price(chain, payer, games).await)?;
    if missing == 0 {
        return Ok(());
    }
    note(format!("Deploy   {}", deployment_in_words(missing, &node.profile.name)));
    let budget = gas.budget(node, payer, cost, U256::ZERO)?;
    confirm("Deploy them?", yes)?;
    for game in games {
        note(format!("Deploying {}…", game.name));
        node.persist(async || Deployment::deploy(chain, wallet, game, Some(budget.clone())).await)?;
    }
    Ok(())
}
