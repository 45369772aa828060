//! The jobs that list, publish, claim and take back laser bounties.
//!
//! A play account sends every transaction, and is the author of what it publishes. Bounties are paid straight
//! to the wallet. The chain alone says whose a bounty is, so a job that is cut off leaves nothing to repair.

mod claiming;
mod errand;
mod keys;
mod listing;
mod own;
mod protocol;
mod publishing;

use anyhow::Result;

use self::errand::Errand;
pub use self::protocol::{BountyErrand, BountyNews};
use super::job::Job;

/// Runs one errand to its end.
pub async fn run(job: &Job, errand: BountyErrand) -> Result<()> {
    let on = async |chain_id| Errand::on(job, chain_id).await;
    match errand {
        BountyErrand::List { chain_id, before } => on(chain_id).await?.list(before).await,
        BountyErrand::Show { chain_id, number } => on(chain_id).await?.show(number).await,
        BountyErrand::FetchKey { chain_id, number } => on(chain_id).await?.fetch_key(number).await,
        BountyErrand::Claim { payer, number, pieces } => {
            on(payer.chain_id).await?.claim(&payer, number, &pieces).await
        }
        BountyErrand::Publish { payer, offer } => {
            on(payer.chain_id).await?.publish(&payer, &offer).await
        }
        BountyErrand::ListOwn { chain_id } => on(chain_id).await?.list_own().await,
        BountyErrand::FindOwn { payer } => {
            job.sign_in(&payer).await?;
            on(payer.chain_id).await?.list_own().await
        }
        BountyErrand::Reclaim { payer, number } => {
            on(payer.chain_id).await?.reclaim(&payer, number).await
        }
        BountyErrand::Share { chain_id, number } => on(chain_id).await?.share(number).await,
    }
}
