//! A match's events up to one block, as the journal keeps them.

use alloy::primitives::{B256, Bytes, LogData};
use alloy_rlp::{RlpDecodable, RlpEncodable};

use crate::chain::{Block, Log};

#[derive(RlpEncodable, RlpDecodable)]
struct Checkpoint {
    head: Block,
    events: Vec<Event>,
}

#[derive(RlpEncodable, RlpDecodable)]
struct Event {
    block: u64,
    topics: Vec<B256>,
    data: Bytes,
}

/// The checkpoint of these events, which are all that there were at `head`.
pub(super) fn encode(head: Block, logs: &[Log]) -> Vec<u8> {
    let event = |Log { block, data }: &Log| Event {
        block: *block,
        topics: data.topics().to_vec(),
        data: data.data.clone(),
    };
    alloy_rlp::encode(Checkpoint { head, events: logs.iter().map(event).collect() })
}

/// The block and the events of a checkpoint, unless it is malformed.
pub(super) fn decode(checkpoint: &[u8]) -> Option<(Block, Vec<Log>)> {
    let Checkpoint { head, events } = alloy_rlp::decode_exact(checkpoint).ok()?;
    let log =
        |Event { block, topics, data }| Log { block, data: LogData::new_unchecked(topics, data) };
    Some((head, events.into_iter().map(log).collect()))
}
