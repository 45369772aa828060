//! What is known of a chain, before any node is reached.

use fogbound_core::chain::{DEVELOPMENT_CHAIN_ID, Network, Profile};
use schemars::JsonSchema;
use serde::Serialize;

use super::question::Desk;

/// A chain, as the page names it.
#[derive(Serialize, JsonSchema)]
struct ChainFacts {
    /// What people call it.
    name: String,
    /// The address of its explorer, under which are `/tx/HASH` and `/address/ADDRESS`.
    explorer: Option<&'static str>,
}

pub fn add_to(desk: &mut Desk) {
    desk.add("describe_chain", |chain_id: u64| {
        let local = chain_id == DEVELOPMENT_CHAIN_ID;
        let Profile { name, explorer, .. } = Profile::of(Network { chain_id, local });
        Ok(ChainFacts { name, explorer })
    });
}
