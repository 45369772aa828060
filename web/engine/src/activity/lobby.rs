//! The offers on the visitor's relays.

use std::collections::{BTreeSet, HashMap};
use std::time::Duration;

use alloy::primitives::{Address, B256};
use anyhow::Result;
use fogbound_core::friendly::NETWORK;
use fogbound_core::meeting::{AnyInvitation, Listed, Lobby, open_offers};
use fogbound_core::relay::RelayError;
use fogbound_core::{Deployment, clock};
use fogbound_net::Nostr;
use futures_util::future::join_all;

use super::orders::Orders;
use super::relays;
use crate::desk::describe_invitation;
use crate::page;
use crate::protocol::{Event, Invited, Visitor};

const LOOK_EVERY: Duration = Duration::from_secs(4);
/// The most offers of one chain that are checked and shown. Offers cost nothing, so there can be any number.
const MOST_SHOWN: usize = 50;

/// Tells the page of the friendly offers and of those on these `chains`, until it leaves.
pub async fn show(visitor: &Visitor, chains: &[u64], orders: &Orders) -> Result<()> {
    orders.unless_left(keep_looking(visitor, chains)).await.unwrap_or(Ok(()))
}

async fn keep_looking(visitor: &Visitor, chains: &[u64]) -> Result<()> {
    let relays = relays::own(visitor)?;
    let clock = clock::system();
    let connect = Nostr::connector(None, clock.clone());
    let mut checked: HashMap<B256, Option<Invited>> = HashMap::new();
    let mut told = String::new();
    let arena = Deployment::canonical_arena();
    let mut lobbies = vec![(NETWORK.chain_id, Address::ZERO)];
    lobbies.extend(chains.iter().map(|&chain_id| (chain_id, arena)));
    loop {
        let look = |&(chain_id, arena)| open_offers(&connect, &relays, chain_id, arena, &clock);
        let mut listed = Vec::new();
        let mut complaints = BTreeSet::new();
        for found in join_all(lobbies.iter().map(look)).await {
            let lobby = match found {
                Err(RelayError::NoneAnswers(complaints)) => {
                    Lobby { offers: Vec::new(), complaints }
                }
                found => found?,
            };
            listed.extend(lobby.offers.into_iter().take(MOST_SHOWN));
            complaints.extend(lobby.complaints.iter().map(ToString::to_string));
        }
        let mut earlier = std::mem::take(&mut checked);
        let mut offers = Vec::new();
        for Listed { offer, present } in listed {
            // A host can sign several offers with one id.
            let digest = alloy::primitives::keccak256(offer.bytes());
            let describe = || describe_invitation(&AnyInvitation::Offer(offer), present).ok();
            let invited = earlier.remove(&digest).unwrap_or_else(describe);
            offers.extend(invited.clone().map(|invited| Invited { present, ..invited }));
            checked.insert(digest, invited);
        }
        let complaints = complaints.into_iter().collect();
        page::tell_if_new(&Event::Lobby { offers, complaints }, &mut told);
        clock.sleep(LOOK_EVERY).await;
    }
}
