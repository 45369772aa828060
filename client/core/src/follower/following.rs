//! Turns one node's events into a record that the Arena's hash confirms.
//!
//! What the hash has confirmed is not read again unless a reorg reaches it. So the work of a sync depends
//! on what has happened since the last one, and not on the age of the match.

use std::collections::VecDeque;

use alloy::primitives::{Address, B256};
use alloy::sol_types::{SolCall, SolEventInterface};

use super::checkpoint;
use super::pages::Pages;
use crate::arena::IArena::{IArenaEvents, digestsCall};
use crate::arena::{ENDED, Record};
use crate::chain::{Block, Chain, ChainError, Log, Profile, Selection};
use crate::invitation::Invitation;

/// The most pages that one sync reads, which is over a million blocks. The next goes on from there.
const MOST_PAGES: usize = 256;
/// How many of the blocks that the record has reached are kept, to find where a reorg began.
const REMEMBERED_HEADS: usize = 128;
/// How often the events must fail to add up before those that were confirmed come into doubt.
const FAILURES_BEFORE_REREADING: u32 = 3;

/// Keeps the [`Record`] of one match up to date, through reorgs and nodes that lag or miss events.
#[derive(Clone)]
pub struct Follower {
    arena: Address,
    first_block: u64,
    logs: Vec<Log>,
    record: Record,
    /// The blocks at which the record was confirmed, oldest first. It covers the last.
    heads: VecDeque<Block>,
    /// What syncs have read since the last that succeeded.
    pages: Pages,
    /// Whether the Arena may have an event that the record lacks, and that its hash does not show.
    is_in_doubt: bool,
    /// The block from which on the events are read again, even if the Arena's hash has confirmed them.
    contested_from: Option<u64>,
    /// How often in a row the events have not added up, and the chain's height at the first time.
    failures: Option<(u32, u64)>,
    /// The chain of the last sync.
    profile: Option<Profile>,
    rewinds: u64,
    revision: u64,
}

impl Follower {
    /// Follows a match from its first deposit.
    pub fn of(invitation: &Invitation) -> Self {
        Self {
            arena: invitation.arena,
            first_block: invitation.first_block,
            logs: Vec::new(),
            record: Record::new(invitation.terms.clone()),
            heads: VecDeque::new(),
            pages: Pages::default(),
            is_in_doubt: false,
            contested_from: None,
            failures: None,
            profile: None,
            rewinds: 0,
            revision: 0,
        }
    }

    /// What has been read, for [`Self::restore`]. It is empty before the first sync.
    pub(crate) fn checkpoint(&self) -> Vec<u8> {
        self.head().map(|head| checkpoint::encode(head, &self.logs)).unwrap_or_default()
    }

    /// Goes on from a checkpoint. A damaged one is ignored, since the chain has it all.
    pub(crate) fn restore(&mut self, checkpoint: &[u8]) {
        if let Some((head, logs)) = checkpoint::decode(checkpoint)
            && let Some(record) = self.replay(&logs)
        {
            self.logs = logs;
            self.record = record;
            self.heads = [head].into();
        }
    }

    /// The record, as of the last successful sync.
    pub fn record(&self) -> &Record {
        &self.record
    }

    /// The events that make up the record.
    pub(crate) fn logs(&self) -> &[Log] {
        &self.logs
    }

    /// A number that changes whenever the record does not simply extend the one before.
    pub(crate) fn rewinds(&self) -> u64 {
        self.rewinds
    }

    /// A number that changes whenever the record does.
    pub(crate) fn revision(&self) -> u64 {
        self.revision
    }

    /// The newest block that the record covers.
    pub(crate) fn head(&self) -> Option<Block> {
        self.heads.back().copied()
    }

    /// The number of the newest block that the record covers.
    pub fn height(&self) -> u64 {
        self.head().map_or(0, |head| head.number)
    }

    /// The timestamp of the newest block that the record covers.
    pub fn time(&self) -> u64 {
        self.head().map_or(0, |head| head.timestamp)
    }

    /// How many blocks a reorg is expected to reach. Before the first sync, that is any number.
    pub(crate) fn reorg_depth(&self) -> u64 {
        self.profile.as_ref().map_or(u64::MAX, Profile::reorg_depth)
    }

    /// Whether what happened in `block` has the confirmations that the terms ask for.
    #[cfg_attr(feature = "testing", visibility::make(pub))]
    pub(crate) fn is_confirmed(&self, block: u64) -> bool {
        let needed = block + u64::from(self.record.terms.confirmations);
        self.profile.as_ref().is_some_and(Profile::is_final_at_once)
            || self.head().is_some_and(|head| head.number + 1 >= needed)
    }

    /// Whether a seat that `player` does not hold can no longer become theirs. A deposit that is
    /// late, or that a reorg has undone, may still be mined.
    pub(crate) fn is_shut_out(&self, player: Address) -> bool {
        let record = &self.record;
        let long_overdue = record.due + u64::from(record.terms.clock);
        record.seat_of(player).is_none() && self.time() > long_overdue
    }

    /// Whether the match is over for `player`, so long ago that no reorg will bring it back.
    pub(crate) fn is_closed_to(&self, player: Address) -> bool {
        let is_over = self.record.ending.is_some() || self.is_shut_out(player);
        is_over && self.is_old(self.logs.last().map_or(0, |log| log.block))
    }

    fn is_old(&self, block: u64) -> bool {
        self.height().saturating_sub(block) >= self.reorg_depth()
    }

    /// The latest block that is surely at or before the first deposit.
    pub fn first_block(&self) -> u64 {
        let offer =
            self.logs.first().map_or(0, |offer| offer.block.saturating_sub(self.reorg_depth()));
        offer.max(self.first_block)
    }

    /// Looks for events only as far back as a reorg reaches. It suits a match that has had none so far.
    pub(crate) fn begin_near_head(&mut self) {
        self.first_block = self.height().saturating_sub(self.reorg_depth());
    }

    /// Makes the next sync read again whatever the Arena's hash does not vouch for.
    pub(crate) fn distrust(&mut self) {
        self.is_in_doubt = true;
    }

    /// Makes the next sync read again all events from `block` on.
    pub(crate) fn distrust_from(&mut self, block: u64) {
        self.is_in_doubt = true;
        self.contested_from = Some(block);
    }

    /// The Arena's hash of the match after the block with this number, going by the record.
    pub(crate) fn digest_at(&self, number: u64) -> Option<B256> {
        let count = self.logs.partition_point(|log| log.block <= number);
        Some(self.replay(&self.logs[..count])?.digest())
    }

    /// Takes over what another follower of the match has read.
    pub(crate) fn adopt(&mut self, other: &Self) {
        self.profile.clone_from(&other.profile);
        self.heads = other.head().into_iter().collect();
        if self.logs != other.logs {
            self.replace(other.logs.clone(), other.record.clone());
        }
    }

    fn replace(&mut self, logs: Vec<Log>, record: Record) {
        self.rewinds += u64::from(!logs.starts_with(&self.logs));
        self.revision += u64::from(logs != self.logs);
        self.logs = logs;
        self.record = record;
    }

    /// Reads new events. On an error the record stays as it was.
    pub async fn sync(&mut self, chain: &dyn Chain) -> Result<(), ChainError> {
        self.sync_to(chain, chain.head().await?).await
    }

    /// Reads new events up to `head`, which `chain` has just given. What it has read is kept if it is cancelled.
    pub(crate) async fn sync_to(
        &mut self,
        chain: &dyn Chain,
        head: Block,
    ) -> Result<(), ChainError> {
        let profile = chain.profile();
        let lag = profile.lag_depth();
        // Behind a balancer, some answers come from a node that is a little behind the others.
        let is_lagging = self.profile.is_some() && (1..=lag).contains(&self.blocks_above(head));
        if is_lagging || (self.head() == Some(head) && !self.is_in_doubt) {
            self.profile = Some(profile);
            return Ok(());
        }

        let call = digestsCall { id: self.record.terms.id() }.abi_encode().into();
        let digest = B256::try_from(&chain.call(self.arena, call, Some(head)).await?[..]);
        let offered_in = self.logs.first().map(|offer| offer.block);
        let is_settled = offered_in.is_some_and(|at| self.height() >= at + profile.reorg_depth());
        // A development chain loses its matches whenever it is restarted.
        let is_lasting = !chain.network().is_development();
        if is_lasting && is_settled && digest.as_ref().ok().is_none_or(B256::is_zero) {
            return Err(ChainError::OtherFork);
        }
        let digest = digest.map_err(|_| ChainError::Node("the node lacks the Arena".into()))?;

        // Events are most likely to be missed near the head. Each failure doubles what is read again.
        let (failures, failing_since) = self.failures.unwrap_or((0, head.number));
        let unsure = (lag + 1).saturating_mul(1 << failures.min(32));
        self.pages.forget_from((head.number + 1).saturating_sub(unsure));
        let first = self.first_unconfirmed(chain, head, &profile).await?;
        let mut found = self.search(chain, first, head, digest).await?;
        if found.is_none() {
            self.is_in_doubt = true;
            self.failures = Some((failures + 1, failing_since));
            if failures >= FAILURES_BEFORE_REREADING && head.number >= failing_since + lag {
                found = self.search(chain, self.first_block, head, digest).await?;
            }
        }
        let (logs, record) =
            found.ok_or(ChainError::Node("the node's events do not add up to its state".into()))?;

        self.replace(logs, record);
        self.heads.retain(|known| known.number < first.min(head.number));
        self.heads.push_back(head);
        if self.heads.len() > REMEMBERED_HEADS {
            self.heads.pop_front();
        }
        self.pages = Pages::default();
        self.is_in_doubt = false;
        self.contested_from = None;
        self.failures = None;
        self.profile = Some(profile);
        Ok(())
    }

    fn blocks_above(&self, head: Block) -> u64 {
        self.height().saturating_sub(head.number)
    }

    /// The first block whose events must be read, on the chain that ends with `head`.
    async fn first_unconfirmed(
        &self,
        chain: &dyn Chain,
        head: Block,
        profile: &Profile,
    ) -> Result<u64, ChainError> {
        let Some(oldest) = self.heads.front() else { return Ok(self.first_block) };
        let first = match self.common_block(chain, head).await? {
            Some(common) => common + 1,
            None => oldest.number.min(head.number).saturating_sub(profile.reorg_depth()),
        };
        let first = match self.record.unfixed_since() {
            None => first,
            Some(block) if self.is_in_doubt => first.min(block),
            // A lagging node leaves out the newest events, and here the hash would not tell.
            Some(block) => first.min(block.max(first.saturating_sub(profile.lag_depth()))),
        };
        Ok(first.min(self.contested_from.unwrap_or(first)).max(self.first_block))
    }

    /// The number of a recent block that the record has reached, and that is on the chain of `head`.
    async fn common_block(
        &self,
        chain: &dyn Chain,
        head: Block,
    ) -> Result<Option<u64>, ChainError> {
        let mut count = self.heads.partition_point(|known| known.number <= head.number);
        let mut step = 1;
        let mut is_lacking = false;
        while count > 0 {
            let known = self.heads[count - 1];
            let is_head = known.number == head.number;
            let found = if is_head { Some(head) } else { chain.block(known.number).await? };
            if found == Some(known) {
                return Ok(Some(known.number));
            }
            is_lacking = found.is_none();
            // The oldest is always tried.
            count = if count == 1 { 0 } else { count.saturating_sub(step).max(1) };
            step *= 2;
        }
        if is_lacking {
            return Err(ChainError::lacking_block());
        }
        Ok(None)
    }

    /// Reads from the block `first` on, until the events explain `digest`. It gives them and their record.
    ///
    /// So idle blocks cost nothing. It reads from both ends, since after a long absence the events that set
    /// a clock running are the newest.
    async fn search(
        &mut self,
        chain: &dyn Chain,
        first: u64,
        head: Block,
        digest: B256,
    ) -> Result<Option<(Vec<Log>, Record)>, ChainError> {
        let blocks = first..head.number + 1;
        for _ in 0..MOST_PAGES {
            let known = self.logs.iter().filter(|log| log.block < first);
            let logs: Vec<Log> = known.chain(self.pages.logs(blocks.clone())).cloned().collect();
            let gaps = self.pages.gaps(blocks.clone());
            // All matches end with the same hash, so it does not show that an earlier event is missing.
            let is_holed = |record: &Record| {
                record.ending.is_some_and(|end| gaps.iter().any(|gap| gap.start <= end.block))
            };
            if let Some(record) = self.replay(&logs).filter(|record| record.digest() == digest)
                && (gaps.is_empty() || record.unfixed_since().is_none())
                && !is_holed(&record)
            {
                return Ok(Some((logs, record)));
            }

            let Some(page) = self.pages.next(&gaps, digest != ENDED) else { return Ok(None) };
            let subject = Selection::Subject(self.record.terms.id());
            let mut logs = chain.logs(self.arena, subject, page.clone()).await?;
            logs.retain(|log| page.contains(&log.block));
            self.pages.insert(page, logs);
        }
        Err(ChainError::Node("the match's events are still being read".into()))
    }

    fn replay(&self, logs: &[Log]) -> Option<Record> {
        let mut record = Record::new(self.record.terms.clone());
        for Log { block, data } in logs {
            record.apply(IArenaEvents::decode_raw_log(data.topics(), &data.data).ok()?, *block)?;
        }
        Some(record)
    }
}
