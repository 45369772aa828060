use alloy::primitives::Address;
use alloy::sol_types::SolEventInterface;

use super::IArena::{IArenaEvents, digestsCall};
use super::{Record, Terms};
use crate::chain::{self, Block, Chain, ChainError};

/// Keeps the [`Record`] of one match up to date, through reorgs and nodes that miss events.
pub struct Follower {
    arena: Address,
    first_block: u64,
    record: Record,
    /// The newest block that the record covers. None makes the next sync start over.
    cursor: Option<Block>,
    restarts: u64,
}

impl Follower {
    /// Follows the match on `terms`, whose offer is in `first_block` or later.
    pub fn new(arena: Address, terms: Terms, first_block: u64) -> Self {
        Self { arena, first_block, record: Record::new(terms), cursor: None, restarts: 0 }
    }

    /// The record, as of the last successful sync.
    pub fn record(&self) -> &Record {
        &self.record
    }

    /// Changes whenever the record was rebuilt, and so may no longer extend the earlier one.
    pub fn restarts(&self) -> u64 {
        self.restarts
    }

    /// Whether what happened in `block` has the confirmations that the terms ask for.
    pub fn is_confirmed(&self, block: u64) -> bool {
        let needed = block + u64::from(self.record.terms.confirmations);
        self.cursor.is_some_and(|head| head.number + 1 >= needed)
    }

    /// Makes the next sync read the whole match again.
    pub fn distrust(&mut self) {
        self.cursor = None;
    }

    /// Reads new events. On an error the record stays as it was.
    pub fn sync(&mut self, chain: &dyn Chain) -> Result<(), ChainError> {
        let head = chain.head()?;
        if self.cursor == Some(head) {
            return Ok(());
        }
        let stands = |block: Block| Ok::<_, ChainError>(chain.block(block.number)? == Some(block));
        if let Some(cursor) = self.cursor
            && (cursor.number > head.number || !stands(cursor)?)
        {
            self.distrust();
        }

        let id = self.record.terms.id();
        let first = self.cursor.map_or(self.first_block, |cursor| cursor.number + 1);
        let logs = chain.logs(self.arena, id, first..=head.number)?;
        let digest = chain::read(chain, self.arena, &digestsCall { id })?;
        let still = chain.head()? == head;

        let mut record = match self.cursor {
            Some(_) => self.record.clone(),
            None => Record::new(self.record.terms.clone()),
        };
        let whole = logs.iter().all(|log| {
            let event = IArenaEvents::decode_raw_log(log.data.topics(), &log.data.data);
            event.ok().and_then(|event| record.apply(event, log.block)).is_some()
        });
        // Once newer blocks have come, the digest may be ahead of the events, and proves nothing.
        let agrees = if still { digest == record.digest() } else { stands(head)? };
        if !whole || !agrees {
            self.distrust();
            return Err(ChainError::Node("the node's events do not add up to its state".into()));
        }
        self.restarts += u64::from(self.cursor.is_none());
        (self.record, self.cursor) = (record, Some(head));
        Ok(())
    }
}
