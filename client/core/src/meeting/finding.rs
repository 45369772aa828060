//! Finds the match that came of an offer, for a spectator.

use super::arrivals::{Arrival, Arrivals};
use super::observer::{News, Observer};
use super::offer::Offer;
use crate::chain::{Chain, ChainError};
use crate::clock::Clock;
use crate::error::Error;
use crate::invitation::Invitation;
use crate::retry::persist;
use crate::staking::StakeError;
use crate::text::with_causes;

/// The match for which the offer's host has paid. It waits for one while the offer stands.
pub async fn find_match(
    chain: &dyn Chain,
    clock: &dyn Clock,
    offer: &Offer,
    observer: &dyn Observer,
) -> Result<Invitation, Error> {
    let draft = &offer.draft;
    draft.deployment().check_arena_address(chain.network())?;
    let profile = chain.profile();
    let mut arrivals = Arrivals::new(draft.arena, offer.id(), draft.first_block);
    let mut has_told = false;
    loop {
        let report = |error: &ChainError| observer.tell(News::Trouble(&with_causes(error)));
        let look = async || arrivals.look(chain).await;
        let block = persist(clock, profile.poll(), report, look).await?;
        let has_started = |arrival: &&Arrival| {
            arrival.paid.len() == arrival.terms.sitters.len()
                && offer.check_filled(&arrival.terms).is_ok()
        };
        if let Some(Arrival { terms, block, .. }) = arrivals.matches().iter().find(has_started) {
            let first_block = block.saturating_sub(profile.reorg_depth());
            return Ok(Invitation { terms: terms.clone(), first_block, ..draft.clone() });
        }
        if block.timestamp > draft.terms.expiry.to() {
            return Err(StakeError::NeverTaken.into());
        }
        if arrivals.is_current() {
            if !std::mem::replace(&mut has_told, true) {
                observer.tell(News::Present { present: 1, seats: draft.terms.seats() });
            }
            clock.sleep(profile.poll()).await;
        }
    }
}
