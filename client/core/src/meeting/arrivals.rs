//! Reads an Arena's events for the matches that guests have paid into.
//!
//! A host learns of its guests here and not on the relays, since only a deposit cannot be faked for free.

use alloy::primitives::{Address, B256};
use alloy::sol_types::SolEvent;

use super::offer::offer_id;
use crate::arena::IArena::{Deposited, Ended, Offered};
use crate::arena::Terms;
use crate::chain::{Block, Chain, ChainError, Log, Selection};

/// The most blocks that one look reads.
const STRIDE: u64 = 2048;
/// How many blocks are read again at least, since a short reorg may have put a deposit into them.
const LEAST_OVERLAP: u64 = 2;
/// The bytes of the largest event that is read at all.
const LARGEST_EVENT: usize = 8192;

/// A match whose terms name the host's seat of one offer.
#[derive(Clone, Debug)]
pub struct Arrival {
    pub id: B256,
    pub terms: Terms,
    /// The block of its first event, which a reorg may yet change.
    pub block: u64,
    /// The players who have paid.
    pub paid: Vec<Address>,
    /// Whether it has been called off, or played to its end.
    pub has_ended: bool,
}

impl Arrival {
    /// Whether it waits for the host's deposit alone.
    pub fn awaits_host(&self) -> bool {
        let mut guests = self.terms.sitters.iter().skip(1);
        !self.has_ended && guests.all(|guest| self.paid.contains(&guest.player))
    }
}

/// The matches of one offer, as far as the chain has been read. Each took somebody a transaction.
pub struct Arrivals {
    arena: Address,
    offer: B256,
    /// The first block that has not been read.
    next: u64,
    /// The newest block, once all up to it have been read.
    head: Option<Block>,
    matches: Vec<Arrival>,
}

impl Arrivals {
    /// Starts at this block.
    pub fn new(arena: Address, offer: B256, first_block: u64) -> Self {
        Self { arena, offer, next: first_block, head: None, matches: Vec::new() }
    }

    /// The matches, oldest first.
    pub fn matches(&self) -> &[Arrival] {
        &self.matches
    }

    /// Whether the last look reached the newest block.
    pub fn is_current(&self) -> bool {
        self.head.is_some()
    }

    /// Reads on, and gives the last block that it has read.
    pub async fn look(&mut self, chain: &dyn Chain) -> Result<Block, ChainError> {
        let head = chain.head().await?;
        if self.head == Some(head) {
            return Ok(head);
        }
        let overlap = chain.profile().lag_depth().max(LEAST_OVERLAP);
        let first = self.next.min(head.number).saturating_sub(overlap);
        let last = match self.next.saturating_add(STRIDE) {
            end if end >= head.number => head,
            end => chain.block(end).await?.ok_or_else(ChainError::lacking_block)?,
        };
        let events = [Offered::SIGNATURE_HASH, Deposited::SIGNATURE_HASH, Ended::SIGNATURE_HASH];
        for log in chain.logs(self.arena, Selection::Events(&events), first..=last.number).await? {
            self.read(&log);
        }
        self.next = last.number + 1;
        self.head = (last == head).then_some(head);
        Ok(last)
    }

    /// Takes in one event, which may have been read before.
    fn read(&mut self, Log { block, data }: &Log) {
        let Some(&id) = data.topics().get(1).filter(|_| data.data.len() <= LARGEST_EVENT) else {
            return;
        };
        let Some(known) = self.matches.iter_mut().find(|known| known.id == id) else {
            if let Ok(Offered { terms, .. }) = Offered::decode_log_data(data)
                && offer_id(&terms) == self.offer
                && terms.id() == id
            {
                self.matches.push(Arrival {
                    id,
                    terms,
                    block: *block,
                    paid: Vec::new(),
                    has_ended: false,
                });
            }
            return;
        };
        known.has_ended |= Ended::decode_log_data(data).is_ok();
        if let Ok(Deposited { player, .. }) = Deposited::decode_log_data(data)
            && !known.paid.contains(&player)
        {
            known.paid.push(player);
        }
    }
}
