//! What needs a player's attention, in words.

use std::collections::BTreeSet;
use std::time::Duration;

use alloy::primitives::U256;
use fogbound_core::clock;
use fogbound_core::session::{Snapshot, Trouble};
use fogbound_core::units::{ether, span};

use super::advice::raise_budget;
use crate::terminal::FOG;

/// What makes a terminal ring.
pub const BELL: &str = "\x07";
pub const DISAGREEMENT: &str = "your nodes contradict each other: name one more with --rpc-url";
/// The most complaints that are told. A relay can word each refusal differently.
const MOST_COMPLAINTS: usize = 32;

/// What the session is trying to get past, if anything.
pub fn trouble(snapshot: &Snapshot) -> Option<String> {
    if let Some(Trouble { reason, gas_needed, .. }) = &snapshot.trouble {
        let advice = gas_needed.map(|needed| raise_budget(needed.limit.0));
        return Some(reason.clone() + &advice.unwrap_or_default());
    }
    if snapshot.nodes_disagree {
        return Some(DISAGREEMENT.to_owned());
    }
    // The lag is rounded down, so that it is not news every second.
    let lag = span(snapshot.node_lag? / 30 * 30);
    Some(format!("the node is over {lag} behind, or this machine's clock is fast"))
}

/// Whether something has gone wrong for so long that the player should be called.
pub fn is_alarming(snapshot: &Snapshot) -> bool {
    let is_lasting = snapshot.trouble.as_ref().is_some_and(|trouble| trouble.is_lasting);
    snapshot.is_staked && (is_lasting || snapshot.nodes_disagree || snapshot.node_lag.is_some())
}

/// The time until the bot moves in the player's place, while that is counted down.
pub fn time_until_bot(snapshot: &Snapshot) -> Option<Duration> {
    let moves_at = Duration::from_millis(snapshot.stand_in.moves_at?);
    let left = moves_at.saturating_sub(clock::system().now());
    Some(Duration::from_secs(left.as_millis().div_ceil(1000) as u64))
}

/// Says that the Arena holds so many wei for an account that does not accept them.
pub fn unpaid(wei: U256) -> String {
    format!("{} bounced, and waits in the Arena: `{FOG} withdraw` collects it.", ether(wei))
}

/// The relays' complaints that the player has been told of.
#[derive(Default)]
pub struct Complaints(BTreeSet<String>);

impl Complaints {
    /// A line for each complaint in the snapshot that has not been told.
    pub fn new_in(&mut self, snapshot: &Snapshot) -> impl Iterator<Item = String> {
        let complaints = snapshot.relay_complaints.iter();
        let is_new =
            |text: &&String| self.0.len() < MOST_COMPLAINTS && self.0.insert((*text).clone());
        complaints.filter(is_new).map(|complaint| format!("Relay {complaint}"))
    }
}
