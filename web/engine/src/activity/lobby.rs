//! The friendly offers on the visitor's relays.

use std::collections::HashMap;
use std::time::Duration;

use alloy::primitives::{Address, B256};
use anyhow::Result;
use fogbound_core::clock;
use fogbound_core::friendly::NETWORK;
use fogbound_core::meeting::{AnyInvitation, Listed, open_offers};
use fogbound_core::relay::RelayError;
use fogbound_net::Nostr;

use super::orders::Orders;
use super::relays;
use crate::desk::describe_invitation;
use crate::page;
use crate::protocol::{Event, Invited, Visitor};

const LOOK_EVERY: Duration = Duration::from_secs(4);
/// The most offers that are checked and shown. Offers cost nothing, so there can be any number.
const MOST_SHOWN: usize = 50;

/// Tells the page of the offers, until it leaves.
pub async fn show(visitor: &Visitor, orders: &Orders) -> Result<()> {
    orders.unless_left(keep_looking(visitor)).await.unwrap_or(Ok(()))
}

async fn keep_looking(visitor: &Visitor) -> Result<()> {
    let relays = relays::own(visitor)?;
    let clock = clock::system();
    let connect = Nostr::connector(None, clock.clone());
    let mut checked: HashMap<B256, Option<Invited>> = HashMap::new();
    let mut told = String::new();
    loop {
        let found = open_offers(&connect, &relays, NETWORK.chain_id, Address::ZERO, &clock).await;
        let (listed, complaints) = match found {
            Ok(lobby) => (lobby.offers, lobby.complaints),
            Err(RelayError::NoneAnswers(complaints)) => (Vec::new(), complaints),
            Err(error) => return Err(error.into()),
        };
        let mut earlier = std::mem::take(&mut checked);
        let mut offers = Vec::new();
        for Listed { offer, present } in listed.into_iter().take(MOST_SHOWN) {
            // A host can sign several offers with one id.
            let digest = alloy::primitives::keccak256(offer.bytes());
            let describe = || describe_invitation(&AnyInvitation::Offer(offer), present).ok();
            let invited = earlier.remove(&digest).unwrap_or_else(describe);
            offers.extend(invited.clone().map(|invited| Invited { present, ..invited }));
            checked.insert(digest, invited);
        }
        let complaints = complaints.iter().map(ToString::to_string).collect();
        page::tell_if_new(&Event::Lobby { offers, complaints }, &mut told);
        clock.sleep(LOOK_EVERY).await;
    }
}
