//! Finds an account's matches on the chain, for a player who has lost the journal.

use std::ops::RangeInclusive;

use alloy::primitives::{Address, B256};
use alloy::sol_types::SolEvent;
use url::Url;
use verifier_gen::progress::{Progress, Report};

use crate::arena::IArena::{self, Deposited, Offered};
use crate::arena::{ENDED, Terms};
use crate::chain::{Block, Chain, ChainError, Network, Selection, Transaction, is_loopback};
use crate::deployment::Deployment;
use crate::error::Error;
use crate::invitation::Invitation;
use crate::keys::{Blueprint, KeyOrigin};
use crate::relay;

/// The blocks that are searched between two looks at the time.
const STRIDE: u64 = 4096;

/// A match that is not over, and holds a deposit of the account's.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LostSeat {
    /// Its terms, whose hash is the id under which the Arena holds it.
    pub terms: Terms,
    /// A block at or before its first deposit.
    pub first_block: u64,
    /// Whether all deposits are in.
    pub has_started: bool,
}

impl LostSeat {
    /// The match, if it is one of `game` on this release's contracts. Its keys are taken to be personal ones.
    pub fn invitation(&self, game: &Blueprint, chain_id: u64) -> Result<Option<Invitation>, Error> {
        let deployment = Deployment::canonical(chain_id, game)?;
        let Self { terms, first_block, .. } = self.clone();
        let is_of_game = deployment.rules == terms.rules;
        Ok(is_of_game.then(|| {
            Invitation::new(game.name, KeyOrigin::Personal, deployment, terms, first_block)
        }))
    }

    /// The relays that may keep the backup of `player`, whose `own` come first. Asking one that only the opponent
    /// has chosen would show it where to aim junk. This fails if the match has a relay that must not be reached.
    pub fn backup_relays(
        &self,
        player: Address,
        own: &[Url],
        network: Network,
    ) -> Result<Vec<Url>, Error> {
        let mut of_match = relay::relays_of(&self.terms, network, own)?;
        of_match.retain(|relay| self.terms.host() == player || is_loopback(relay));
        Ok(relay::distinct(&[own, &of_match].concat()))
    }

    /// The transaction that calls the match off, if it has not started.
    pub fn cancellation(&self, arena: Address) -> Transaction {
        Transaction::call(arena, &IArena::cancelCall { terms: self.terms.clone() })
    }
}

/// A search for one account's seats, from the newest block backwards. An error loses none of its work.
pub struct Search {
    arena: Address,
    player: Address,
    head: Block,
    /// The time of the oldest deposit that is looked for.
    since: u64,
    /// The oldest block that has been searched, once one has.
    reached: Option<Block>,
    found: Vec<LostSeat>,
}

impl Search {
    /// A search among the deposits of the `seconds` before the block `head`.
    pub fn new(arena: Address, player: Address, head: Block, seconds: u64) -> Self {
        let since = head.timestamp.saturating_sub(seconds);
        Self { arena, player, head, since, reached: None, found: Vec::new() }
    }

    /// Searches on, and gives the seats, newest first.
    pub async fn run(
        &mut self,
        chain: &dyn Chain,
        report: Report<'_>,
    ) -> Result<Vec<LostSeat>, ChainError> {
        while let Some(blocks) = self.next_blocks() {
            let oldest =
                chain.block(*blocks.start()).await?.ok_or_else(ChainError::lacking_block)?;
            let mut found = Vec::new();
            for log in chain.logs(self.arena, Selection::Account(self.player), blocks).await? {
                if let Ok(Deposited { id, .. }) = Deposited::decode_log_data(&log.data) {
                    found.extend(self.seat_in(chain, id, log.block).await?);
                }
            }
            self.found.extend(found.into_iter().rev());
            self.reached = Some(oldest);
            let age = |time: u64| self.head.timestamp.saturating_sub(time.max(self.since)) as usize;
            report(Progress {
                step: "reading deposits",
                done: age(oldest.timestamp),
                total: age(0),
            });
        }
        Ok(self.found.clone())
    }

    fn next_blocks(&self) -> Option<RangeInclusive<u64>> {
        match self.reached {
            None => Some(stride_to(self.head.number)),
            Some(reached) if reached.timestamp < self.since => None,
            Some(reached) => reached.number.checked_sub(1).map(stride_to),
        }
    }

    /// The seat in the match `id`, for which the account paid in `block`, unless that match is over.
    async fn seat_in(
        &self,
        chain: &dyn Chain,
        id: B256,
        block: u64,
    ) -> Result<Option<LostSeat>, ChainError> {
        let digest = chain.read(self.arena, &IArena::digestsCall { id }).await?;
        if digest == ENDED || digest.is_zero() {
            return Ok(None);
        }
        // All deposits come within ten minutes, and no chain makes as many blocks as a stride has in that time.
        let logs = chain.logs(self.arena, Selection::Subject(id), stride_to(block)).await?;
        let offer = logs.iter().find_map(|log| {
            let Offered { terms, .. } = Offered::decode_log_data(&log.data).ok()?;
            (terms.id() == id).then_some((terms, log.block))
        });
        let (terms, offered_in) =
            offer.ok_or(ChainError::Node("the node lacks the terms of a match".into()))?;
        Ok(Some(LostSeat {
            terms,
            first_block: offered_in.saturating_sub(chain.profile().reorg_depth()),
            // Until then the Arena keeps a deadline and some seats, which fill only the last six bytes.
            has_started: digest[..26] != [0; 26],
        }))
    }
}

fn stride_to(last: u64) -> RangeInclusive<u64> {
    last.saturating_sub(STRIDE - 1)..=last
}
