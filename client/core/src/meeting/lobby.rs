//! The offers that stand on some relays.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use alloy::primitives::{Address, B256, Bytes};
use url::Url;

use super::messages::{LIFETIME, Phase, Status, lobby_topics};
use super::offer::Offer;
use super::signed::Signed;
use crate::clock::Clock;
use crate::relay::{self, Complaint, Connect, RelayError};

/// The most offers of one account that are listed.
const MOST_OF_ONE_HOST: usize = 8;

/// An offer in the lobby.
#[derive(Clone, Debug)]
pub struct Listed {
    /// The offer. Its terms have not been checked.
    pub offer: Signed<Offer>,
    /// The seats whose players are there.
    pub present: u8,
}

/// What one look at the lobby has found.
#[derive(Clone, Debug)]
pub struct Lobby {
    /// The offers whose hosts are waiting, newest first.
    pub offers: Vec<Listed>,
    /// What is wrong with the relays that did not answer.
    pub complaints: Vec<Complaint>,
}

/// Asks each relay once for the offers on this chain and Arena. It asks no node.
pub async fn open_offers(
    connect: &Connect,
    relays: &[Url],
    chain_id: u64,
    arena: Address,
    clock: &Arc<dyn Clock>,
) -> Result<Lobby, RelayError> {
    let now = clock.now();
    let topics = lobby_topics(chain_id, arena, now.as_secs());
    let (packets, complaints) = relay::query(connect, relays, &topics, clock).await?;
    let is_fresh =
        |status: &Status| u128::from(status.time).abs_diff(now.as_millis()) <= LIFETIME.as_millis();

    let packets: HashSet<Bytes> = packets.into_iter().collect();
    let mut statuses: Vec<Signed<Status>> =
        packets.iter().filter_map(|packet| Signed::open_if(packet, is_fresh)).collect();
    statuses.sort_by_key(|status| Reverse(status.time));
    let mut seen: HashSet<B256> = HashSet::new();
    let mut counts: HashMap<Address, usize> = HashMap::new();
    let mut offers = Vec::new();
    for status in statuses {
        let is_wanted = |offer: &Offer| {
            (offer.draft.chain_id, offer.draft.arena, offer.host())
                == (chain_id, arena, status.host)
                && !seen.contains(&offer.id())
        };
        let Some(offer) = Signed::open_if(&status.offer, is_wanted) else { continue };
        // Only an offer's newest status counts.
        seen.insert(offer.id());
        let count = counts.entry(status.host).or_default();
        if status.phase == Phase::Open && *count < MOST_OF_ONE_HOST {
            *count += 1;
            let present = status.present.clamp(1, offer.draft.terms.seats());
            offers.push(Listed { offer, present });
        }
    }
    offers.sort_by_key(|listed| Reverse((listed.offer.draft.first_block, listed.offer.id())));
    Ok(Lobby { offers, complaints })
}
