//! Follows one match on the chain.

use std::ops::Range;

use alloy::primitives::{Address, B256, Bytes, LogData};
use alloy::sol_types::{SolCall, SolEventInterface};
use alloy_rlp::{RlpDecodable, RlpEncodable};

use crate::arena::IArena::{IArenaEvents, digestsCall};
use crate::arena::Record;
use crate::chain::{Block, Chain, ChainError, Log, Selection};
use crate::invitation::Invitation;

/// The blocks read first. Each further read is twice as long, up to a limit.
const FIRST_STRIDE: u64 = 256;
const LONGEST_STRIDE: u64 = 4096;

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

/// Keeps the [`Record`] of one match up to date, through reorgs and nodes that miss events.
pub struct Follower {
    arena: Address,
    first_block: u64,
    logs: Vec<Log>,
    record: Record,
    /// The newest block that the record covers.
    head: Option<Block>,
    /// The block from which on the events are in doubt, if they are.
    reread_from: Option<u64>,
    /// What a sync that failed had read of blocks too old for a reorg, and the events up to there.
    partial: Option<(Range<u64>, Vec<Log>)>,
    /// How many blocks a reorg is expected to reach. Before the first sync, that is any number.
    reorg_depth: u64,
    rewinds: u64,
    revision: u64,
}

impl Follower {
    /// Follows a match from its offer.
    pub fn of(invitation: &Invitation) -> Self {
        Self {
            arena: invitation.arena,
            first_block: invitation.first_block,
            logs: Vec::new(),
            record: Record::new(invitation.terms.clone()),
            head: None,
            reread_from: None,
            partial: None,
            reorg_depth: u64::MAX,
            rewinds: 0,
            revision: 0,
        }
    }

    /// What has been read, for [`Self::restore`]. It is empty before the first sync.
    pub(crate) fn checkpoint(&self) -> Vec<u8> {
        let event = |Log { block, data }: &Log| Event {
            block: *block,
            topics: data.topics().to_vec(),
            data: data.data.clone(),
        };
        let events = self.logs.iter().map(event).collect();
        self.head.map(|head| alloy_rlp::encode(Checkpoint { head, events })).unwrap_or_default()
    }

    /// Goes on from a checkpoint. A damaged one is ignored, since the chain has it all.
    pub(crate) fn restore(&mut self, checkpoint: &[u8]) {
        let Ok(Checkpoint { head, events }) = alloy_rlp::decode_exact(checkpoint) else { return };
        let log = |Event { block, topics, data }| Log {
            block,
            data: LogData::new_unchecked(topics, data),
        };
        let logs: Vec<Log> = events.into_iter().map(log).collect();
        if let Some(record) = self.replay(&logs) {
            self.logs = logs;
            self.record = record;
            self.head = Some(head);
        }
    }

    /// The record, as of the last successful sync.
    pub fn record(&self) -> &Record {
        &self.record
    }

    /// A number that changes whenever the record does not simply extend the one before.
    pub(crate) fn rewinds(&self) -> u64 {
        self.rewinds
    }

    /// A number that changes whenever the record does.
    pub(crate) fn revision(&self) -> u64 {
        self.revision
    }

    /// The number of the newest block that the record covers.
    pub fn height(&self) -> u64 {
        self.head.map_or(0, |head| head.number)
    }

    /// How many blocks a reorg is expected to reach on the chain of the last sync.
    pub(crate) fn reorg_depth(&self) -> u64 {
        self.reorg_depth
    }

    /// The timestamp of the newest block that the record covers.
    pub fn time(&self) -> u64 {
        self.head.map_or(0, |head| head.timestamp)
    }

    /// Whether what happened in `block` has the confirmations that the terms ask for.
    #[cfg_attr(feature = "testing", visibility::make(pub))]
    pub(crate) fn is_confirmed(&self, block: u64) -> bool {
        let needed = block + u64::from(self.record.terms.confirmations);
        self.head.is_some_and(|head| head.number + 1 >= needed)
    }

    /// Whether a seat that `player` does not hold can no longer become theirs. A deposit that is
    /// late, or that a reorg has undone, may still be mined.
    pub(crate) fn is_shut_out(&self, player: Address) -> bool {
        let record = &self.record;
        let decided = record.has_started() || !record.paid(player).is_zero();
        let long_expired = record.terms.expiry.to::<u64>() + u64::from(record.terms.clock);
        record.seat_of(player).is_none()
            && ((decided && self.is_confirmed(record.seated_in)) || self.time() > long_expired)
    }

    /// Whether the match is over for `player`, so long ago that no reorg will bring it back.
    pub(crate) fn is_closed_to(&self, player: Address) -> bool {
        let is_old = |block: u64| self.height().saturating_sub(block) >= self.reorg_depth;
        self.record.ending.is_some_and(|ending| is_old(ending.block))
            || (self.is_shut_out(player) && is_old(self.record.seated_in))
    }

    /// The latest block that is surely at or before the offer.
    pub fn first_block(&self) -> u64 {
        let offer =
            self.logs.first().map_or(0, |offer| offer.block.saturating_sub(self.reorg_depth));
        offer.max(self.first_block)
    }

    /// Makes the next sync read the whole match again.
    pub(crate) fn distrust(&mut self) {
        self.reread_from = Some(self.first_block());
        self.partial = None;
    }

    /// Reads new events. On an error the record stays as it was.
    pub async fn sync(&mut self, chain: &dyn Chain) -> Result<(), ChainError> {
        let head = chain.head().await?;
        self.reorg_depth = chain.profile().reorg_depth();
        let first = match (self.reread_from, self.head) {
            (Some(first), _) => first,
            (None, None) => self.first_block,
            (None, Some(known)) if known == head => return Ok(()),
            (None, Some(known))
                if known.number < head.number
                    && chain.block(known.number).await? == Some(known) =>
            {
                known.number + 1
            }
            (None, Some(known)) => {
                known.number.min(head.number).saturating_sub(self.reorg_depth).max(self.first_block)
            }
        };
        let id = self.record.terms.id();
        let (mut next, mut logs) =
            match self.partial.clone().filter(|(read, _)| read.start == first) {
                Some((read, logs)) => (read.end, logs),
                None => {
                    (first, self.logs.iter().filter(|log| log.block < first).cloned().collect())
                }
            };
        let digest =
            chain.call(self.arena, digestsCall { id }.abi_encode().into(), Some(head)).await?;

        // Reading stops once the events explain the digest, so idle blocks cost nothing.
        let mut stride = FIRST_STRIDE;
        let record = loop {
            let is_last = next > head.number;
            match self.replay(&logs).filter(|record| record.digest()[..] == digest[..]) {
                Some(record) if is_last || record.is_fixed_by_digest() => break record,
                None if is_last => {
                    self.distrust();
                    return Err(ChainError::Node(
                        "the node's events do not add up to its state".into(),
                    ));
                }
                _ => {}
            }
            let last = head.number.min(next.saturating_add(stride));
            logs.extend(chain.logs(self.arena, Selection::Subject(id), next..=last).await?);
            next = last + 1;
            stride = LONGEST_STRIDE.min(2 * stride);
            if next + self.reorg_depth <= head.number {
                self.partial = Some((first..next, logs.clone()));
            }
        };
        self.partial = None;
        self.rewinds += u64::from(!logs.starts_with(&self.logs));
        self.revision += u64::from(logs != self.logs);
        self.logs = logs;
        self.record = record;
        self.head = Some(head);
        self.reread_from = None;
        Ok(())
    }

    fn replay(&self, logs: &[Log]) -> Option<Record> {
        let mut record = Record::new(self.record.terms.clone());
        for Log { block, data } in logs {
            record.apply(IArenaEvents::decode_raw_log(data.topics(), &data.data).ok()?, *block)?;
        }
        Some(record)
    }
}
