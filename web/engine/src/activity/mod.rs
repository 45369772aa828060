//! What a match's worker does, from its first event to its last.

mod failure;
mod friendly;
mod lobby;
mod meeting;
mod orders;
mod practice;
pub mod relays;
mod seat;
mod stored;
mod watching;

use anyhow::Result;
use fogbound_prover::TableBudget;

pub use self::failure::{failure, kind_of_failure};
use self::friendly::Friendly;
pub use self::orders::{Orders, let_messages_in};
use self::practice::Practice;
pub use self::seat::Seat;
use self::stored::Stored;
use crate::protocol::{Activity, Visitor};
use crate::storage::Storage;

/// The most memory for the tables that speed up proofs. A phone ends a page that takes much more.
const TABLE_BYTES: usize = 128_000_000;

/// Keeps this worker's tables within what a phone allows.
pub fn limit_tables() {
    TableBudget::default().shrink_to(TABLE_BYTES);
}

/// Runs an activity for a visitor, until it is told to leave. Both are JSON.
pub async fn run(activity: &str, visitor: &str, orders: Orders) -> Result<()> {
    let visitor: &Visitor = &serde_json::from_str(visitor)?;
    let orders = &orders;
    let storage = async || Storage::open(visitor.keeps_matches).await;
    limit_tables();
    match serde_json::from_str(activity)? {
        Activity::Practice { setup, level } => {
            Practice::open(&storage().await?, visitor, orders).await?.play_new(setup, level).await
        }
        Activity::Host { setup, is_private } => {
            Friendly::open(&storage().await?, visitor, orders).await?.host(&setup, is_private).await
        }
        Activity::Join { invitation } => {
            Friendly::open(&storage().await?, visitor, orders)
                .await?
                .join(&invitation.parse()?)
                .await
        }
        Activity::Resume { id } => {
            Stored::find(&storage().await?, visitor, orders, &id).await?.resume().await
        }
        Activity::Replay { id, names } => {
            Stored::find(&storage().await?, visitor, orders, &id).await?.replay(names).await
        }
        Activity::Watch { invitation, key } => {
            watching::watch(&invitation.parse()?, key, visitor, orders).await
        }
        Activity::ReplayFile { file } => watching::replay_file(&file, orders).await,
        Activity::Lobby { chains } => lobby::show(visitor, &chains, orders).await,
    }
}
