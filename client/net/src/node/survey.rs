//! Finds out which chain some nodes serve, and how that chain makes its blocks.

use std::cmp::Reverse;
use std::sync::Arc;
use std::time::Duration;

use alloy::eips::BlockNumberOrTag;
use alloy::providers::Provider;
use fogbound_core::chain::{Block, ChainError, GRACE, Network, Profile, successes};
use fogbound_core::wake::gather;

use super::connection::Connection;

/// The blocks in each of the two stretches over which the chain's pace is measured.
const STRETCH: u64 = 500;
/// The fewest blocks, and the fewest seconds, of a stretch that says enough. Timestamps are whole seconds.
const SHORTEST_STRETCH: u64 = 4;

/// The greatest height or time of a block that is believed. The Arena's deadlines have 40 bits too.
const GREATEST_NUMBER: u64 = 1 << 40;

/// What one node says of its chain.
struct Finding {
    chain_id: u64,
    block_time: Option<Duration>,
    mines_on_demand: bool,
}

/// The chain that some nodes serve.
pub struct Survey {
    pub network: Network,
    pub profile: Profile,
    /// The places of the nodes that have said that they serve it.
    pub confirmed: Vec<usize>,
}

/// Asks all nodes, of which one must answer. If they name different chains, one with an `expected` id
/// stands, and then the one that most of them name.
pub async fn survey(
    nodes: &[Arc<Connection>],
    local: bool,
    expected: &[u64],
) -> Result<Survey, ChainError> {
    let requests = nodes.iter().map(|node| Some(ask(node, local)));
    let is_expected =
        |finding: &Finding| expected.is_empty() || expected.contains(&finding.chain_id);
    let answers = gather(nodes[0].clock(), GRACE, requests, is_expected).await;
    // The node that has failed may be the one that is on the right chain.
    let failure = answers.iter().flatten().find_map(|answer| answer.as_ref().err().cloned());
    let mut findings = successes(answers)?;
    if let Some(failure) = failure.filter(|_| !findings.iter().any(|(_, found)| is_expected(found)))
    {
        return Err(failure);
    }
    let mut ids: Vec<u64> = findings.iter().map(|(_, finding)| finding.chain_id).collect();
    let votes = ids.clone();
    let rank = |id: u64| (expected.contains(&id), votes.iter().filter(|&&vote| vote == id).count());
    ids.sort_by_key(|&id| (Reverse(rank(id)), id));
    ids.dedup();
    if let [one, other, ..] = ids[..]
        && rank(one) == rank(other)
    {
        return Err(ChainError::SeveralChains(one, other));
    }
    findings.retain(|(_, finding)| finding.chain_id == ids[0]);

    // A node that lies can only make the waits more careful.
    let network = Network { chain_id: ids[0], local };
    let mut profile = Profile::of(network);
    profile.mines_on_demand = findings.iter().all(|(_, finding)| finding.mines_on_demand);
    if let Some(time) = findings.iter().filter_map(|(_, finding)| finding.block_time).min() {
        profile = profile.with_block_time(time);
    }
    Ok(Survey { network, profile, confirmed: findings.iter().map(|(place, _)| *place).collect() })
}

async fn ask(node: &Connection, local: bool) -> Result<Finding, ChainError> {
    let chain_id = chain_id(node).await?;
    // A development node has no pace.
    if (Network { chain_id, local }).is_development() {
        return Ok(Finding { chain_id, block_time: None, mines_on_demand: true });
    }
    // Anvil and Hardhat know this method. Any other node refuses it.
    let automine =
        node.ask(async |node| node.raw_request("hardhat_getAutomine".into(), [(); 0]).await);
    let (automine, block_time) = tokio::join!(automine, measure_block_time(node));
    Ok(Finding { chain_id, block_time: block_time?, mines_on_demand: automine == Ok(true) })
}

pub async fn chain_id(node: &Connection) -> Result<u64, ChainError> {
    node.ask(async |node| node.get_chain_id().await).await
}

/// Asks for a block's number, hash and time.
pub async fn header(
    node: &Connection,
    block: BlockNumberOrTag,
) -> Result<Option<Block>, ChainError> {
    let header =
        node.ask(async |node| node.get_block_by_number(block).await).await?.map(|b| b.header);
    let block = header.map(|h| Block { number: h.number, hash: h.hash, timestamp: h.timestamp });
    if block.is_some_and(|block| block.number.max(block.timestamp) > GREATEST_NUMBER) {
        return Err(ChainError::Node("the node gave a block that cannot exist".into()));
    }
    Ok(block)
}

/// The time between blocks in the faster of two recent stretches, so that one outage does not count. It
/// is None for a chain that is too young to tell.
async fn measure_block_time(node: &Connection) -> Result<Option<Duration>, ChainError> {
    let Some(mut later) = header(node, BlockNumberOrTag::Latest).await? else { return Ok(None) };
    // The genesis block's time can lie long before the chain's start.
    let blocks = STRETCH.min(later.number.saturating_sub(1) / 2);
    if blocks < SHORTEST_STRETCH {
        return Ok(None);
    }
    let mut seconds = u64::MAX;
    for _ in 0..2 {
        let Some(earlier) = header(node, (later.number.saturating_sub(blocks)).into()).await?
        else {
            return Ok(None);
        };
        seconds = seconds.min(later.timestamp.saturating_sub(earlier.timestamp));
        later = earlier;
    }
    Ok((seconds >= SHORTEST_STRETCH).then(|| Duration::from_secs(seconds) / blocks as u32))
}
