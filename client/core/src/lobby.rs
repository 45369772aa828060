//! The open offers of an Arena. A cached index makes every look after the first a short one.

use std::collections::HashMap;
use std::ops::RangeInclusive;

use alloy::primitives::{Address, B256};
use alloy::sol_types::SolEvent;
use alloy_rlp::{RlpDecodable, RlpEncodable};
use verifier_gen::progress::{Progress, Report};

use crate::arena::IArena::{Offered, Seated};
use crate::arena::{LONGEST_OFFER, Terms};
use crate::cache::Cache;
use crate::chain::{Block, Chain, ChainError, Log, Selection};

/// The blocks that are read between two writes of the index.
const STRIDE: u64 = 2048;
/// The bytes of the largest event that is read at all.
const LARGEST_EVENT: usize = 4096;

/// A match with a free seat.
#[derive(Clone, Debug, PartialEq, Eq, RlpEncodable, RlpDecodable)]
pub struct Offer {
    /// The hash of the terms.
    pub id: B256,
    /// What the host asks for.
    pub terms: Terms,
    /// The block of the offer, which a reorg may yet change.
    pub block: u64,
    /// The seats that are taken.
    pub taken: u8,
}

/// The offers that stood after one block, which is too deep for a reorg.
#[derive(RlpEncodable, RlpDecodable)]
struct Index {
    block: Block,
    offers: Vec<Offer>,
}

/// The offers that can be joined now, newest first.
pub async fn open_offers(
    chain: &dyn Chain,
    arena: Address,
    cache: &dyn Cache,
    report: Report<'_>,
) -> Result<Vec<Offer>, ChainError> {
    let name = format!("lobby-1-{}-{arena:x}", chain.network().chain_id);
    let head = chain.head().await?;
    let horizon = head.timestamp.saturating_sub(LONGEST_OFFER.into());
    let index = cache.get(&name).and_then(|file| alloy_rlp::decode_exact::<Index>(file).ok());
    let (mut next, offers) = match index.filter(|index| index.block.timestamp >= horizon) {
        Some(Index { block, offers }) if chain.block(block.number).await? == Some(block) => {
            (block.number + 1, offers)
        }
        _ => (block_before(chain, head, horizon).await?, Vec::new()),
    };
    let mut offers: HashMap<B256, Offer> =
        offers.into_iter().map(|offer| (offer.id, offer)).collect();

    let first = next;
    let settled = head.number.saturating_sub(chain.profile().reorg_depth());
    while next <= settled {
        let [done, total] = [next, settled].map(|block| (block - first) as usize);
        report(Progress { step: "reading offers", done, total });
        let last = settled.min(next + STRIDE);
        let block = chain.block(last).await?.ok_or_else(ChainError::lacking_block)?;
        read(chain, arena, next..=last, &mut offers).await?;
        offers.retain(|_, offer| offer.terms.expiry.to::<u64>() >= block.timestamp);
        let index = Index { block, offers: offers.values().cloned().collect() };
        cache.put(&name, &alloy_rlp::encode(index));
        next = last + 1;
    }
    read(chain, arena, next..=head.number, &mut offers).await?;
    let mut offers: Vec<Offer> = offers.into_values().collect();
    offers.retain(|offer| offer.terms.expiry.to::<u64>() > head.timestamp);
    offers.sort_by_key(|offer| std::cmp::Reverse((offer.block, offer.id)));
    Ok(offers)
}

/// A block from before `time`, and at most twice as far back as it needs to be.
async fn block_before(chain: &dyn Chain, head: Block, time: u64) -> Result<u64, ChainError> {
    let mut depth = 1024;
    while let Some(number) = head.number.checked_sub(depth) {
        if chain.block(number).await?.is_none_or(|block| block.timestamp < time) {
            return Ok(number);
        }
        depth = depth.saturating_mul(2);
    }
    Ok(0)
}

/// Brings `offers` up to date with the events of these blocks.
async fn read(
    chain: &dyn Chain,
    arena: Address,
    blocks: RangeInclusive<u64>,
    offers: &mut HashMap<B256, Offer>,
) -> Result<(), ChainError> {
    let events = Selection::Events(&[Offered::SIGNATURE_HASH, Seated::SIGNATURE_HASH]);
    for Log { block, data } in chain.logs(arena, events, blocks).await? {
        if data.data.len() > LARGEST_EVENT {
            continue;
        }
        if let Ok(Offered { terms, .. }) = Offered::decode_log_data(&data) {
            let id = terms.id();
            offers.insert(id, Offer { id, terms, block, taken: 0 });
        } else if let Ok(Seated { id, sitters }) = Seated::decode_log_data(&data)
            && let Some(offer) = offers.get_mut(&id)
        {
            offer.taken = sitters.len() as u8;
            if offer.taken == 0 || offer.taken >= offer.terms.seats {
                offers.remove(&id);
            }
        }
    }
    Ok(())
}
