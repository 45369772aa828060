use alloy::primitives::Address;
use alloy::sol_types::{SolCall, SolEventInterface};

use super::IArena::{IArenaEvents, digestsCall};
use super::{Record, Terms};
use crate::chain::{Block, Chain, ChainError, Log};

/// How far back a reorg is expected to reach. A deeper one costs a second, longer read.
pub(crate) const REORG_DEPTH: u64 = 64;

/// Keeps the [`Record`] of one match up to date, through reorgs and nodes that miss events.
pub struct Follower {
    arena: Address,
    first_block: u64,
    logs: Vec<Log>,
    record: Record,
    /// The newest block that the record covers.
    head: Option<Block>,
    /// Set while the events from this block on are in doubt.
    reread_from: Option<u64>,
    rewinds: u64,
}

impl Follower {
    /// Follows the match on `terms`, whose offer is in `first_block` or later.
    pub fn new(arena: Address, terms: Terms, first_block: u64) -> Self {
        let (logs, record) = (Vec::new(), Record::new(terms));
        Self { arena, first_block, logs, record, head: None, reread_from: None, rewinds: 0 }
    }

    /// The record, as of the last successful sync.
    pub fn record(&self) -> &Record {
        &self.record
    }

    /// Changes whenever the record does not simply extend the one before.
    pub fn rewinds(&self) -> u64 {
        self.rewinds
    }

    /// The timestamp of the newest block that the record covers.
    pub fn time(&self) -> u64 {
        self.head.map_or(0, |head| head.timestamp)
    }

    /// Whether what happened in `block` has the confirmations that the terms ask for.
    pub fn is_confirmed(&self, block: u64) -> bool {
        let needed = block + u64::from(self.record.terms.confirmations);
        self.head.is_some_and(|head| head.number + 1 >= needed)
    }

    /// Makes the next sync read the whole match again.
    pub fn distrust(&mut self) {
        let offer = self.logs.first().map_or(0, |offer| offer.block.saturating_sub(REORG_DEPTH));
        self.reread_from = Some(offer.max(self.first_block));
    }

    /// Reads new events. On an error the record stays as it was.
    pub fn sync(&mut self, chain: &dyn Chain) -> Result<(), ChainError> {
        let head = chain.head()?;
        let first = match (self.reread_from, self.head) {
            (Some(first), _) => first,
            (None, None) => self.first_block,
            (None, Some(known)) if known == head => return Ok(()),
            (None, Some(known))
                if known.number < head.number && chain.block(known.number)? == Some(known) =>
            {
                known.number + 1
            }
            (None, Some(known)) => {
                known.number.min(head.number).saturating_sub(REORG_DEPTH).max(self.first_block)
            }
        };
        let id = self.record.terms.id();
        let mut logs: Vec<Log> =
            self.logs.iter().filter(|log| log.block < first).cloned().collect();
        logs.extend(chain.logs(self.arena, id, first..=head.number)?);
        let digest = chain.call(self.arena, digestsCall { id }.abi_encode().into(), Some(head))?;

        let Some(record) = self.replay(&logs).filter(|record| record.digest()[..] == digest[..])
        else {
            self.distrust();
            return Err(ChainError::Node("the node's events do not add up to its state".into()));
        };
        self.rewinds += u64::from(!logs.starts_with(&self.logs));
        (self.logs, self.record, self.head, self.reread_from) = (logs, record, Some(head), None);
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
