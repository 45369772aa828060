//! A rematch for stakes. It is a new offer, which each player reviews and agrees to like any other.

use anyhow::Result;
use fogbound_core::KeySet;
use fogbound_core::chain::Url;
use fogbound_core::game::Blueprint;
use fogbound_core::meeting::{OpenOffer, Venue};
use fogbound_core::session::StakedRematch;
use pollster::FutureExt;

use super::narrator::Narrator;
use super::offering::{await_guests, open_offer};
use super::seating::{join_for_stakes, venue_of};
use super::summary::StakingOptions;
use crate::cli::account::Account;
use crate::cli::attend::SeatOptions;
use crate::cli::gas::GasOptions;
use crate::cli::relays::{Consent, own_relays};
use crate::game::Playable;
use crate::terminal::note;

/// The relays that a command knows besides those of a match.
#[derive(Default)]
pub struct OwnRelays {
    /// Those of `--relay`.
    pub named: Vec<Url>,
    /// Those on which the players of a match on the chain have met.
    pub venue: Vec<Url>,
}

/// Plays one rematch after another, for as long as all want one.
pub fn play_on<G: Playable>(
    account: &Account,
    mut next: Option<StakedRematch>,
    first: &StakingOptions,
    own: &OwnRelays,
) -> Result<()> {
    while let Some(mut rematch) = next {
        let staking = first.for_rematch()?;
        let find = |digest| staking.keys.find(&account.home, &[Blueprint::of::<G>()], Some(digest));
        let set = rematch.last.keys.ceremony().map(find).transpose()?;
        let set = set.as_ref();
        if rematch.is_host() {
            let offer = offer::<G>(account, &staking, set, &mut rematch, own);
            rematch.leave().block_on();
            let offer = offer?;
            let venue = venue_of(offer.invitation());
            next = await_guests(account, offer, &staking.seat, &venue)?;
            continue;
        }
        note("Waiting for the offer of the rematch. Nothing is staked until you agree to it.");
        let Some(invitation) = rematch.invitation(&Narrator(account)).block_on()? else {
            note("The rematch is off.");
            return Ok(());
        };
        let consent = Consent { relay: own.named.clone() };
        next =
            join_for_stakes::<G>(account, &staking, set, invitation, rematch.attachment, &consent)?;
    }
    Ok(())
}

/// Does what [`play_on`] does after a match that was resumed with these options.
pub fn after_resuming<G: Playable>(
    account: &Account,
    rematch: StakedRematch,
    gas: &GasOptions,
    seat: &SeatOptions,
) -> Result<()> {
    let staking = StakingOptions::after_resuming(gas, seat)?;
    play_on::<G>(account, Some(rematch), &staking, &OwnRelays::default())
}

/// Offers the rematch, and hands its invitation to the others.
fn offer<G: Playable>(
    account: &Account,
    staking: &StakingOptions,
    set: Option<&KeySet>,
    rematch: &mut StakedRematch,
    own: &OwnRelays,
) -> Result<OpenOffer<G>> {
    let Account { home, node, .. } = account;
    let consent = Consent { relay: own.named.clone() };
    let network = node.chain.network();
    let own_relays = own_relays(home, network, &consent, &rematch.last.terms)?;
    let proposal = rematch.proposal(&own_relays, network);
    let client = staking.client::<G>(account, rematch.last.deployment(), set)?;
    let client = client.with_attachment(rematch.attachment.clone());
    let relays = StakedRematch::relays(&own_relays, &own.venue, network);
    let venue = Venue { name: staking.seat.name(home)?, relays };
    let offer = open_offer(account, staking, set, client, venue, &proposal)?;
    rematch.invite(offer.invitation()).block_on();
    Ok(offer)
}
