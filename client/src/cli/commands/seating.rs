//! A guest's way from an invitation for stakes to the end of its match.

use alloy::primitives::Bytes;
use anyhow::Result;
use clap::Args;
use fogbound_core::KeySet;
use fogbound_core::chain::Url;
use fogbound_core::game::Blueprint;
use fogbound_core::meeting::{AnyInvitation, Joining};
use fogbound_core::relay::parse_addresses;
use fogbound_core::session::StakedRematch;
use fogbound_core::staking::GasRequest;
use pollster::FutureExt;
use verifier_gen::progress::with_bar;

use super::narrator::Narrator;
use super::summary::{StakingOptions, agree};
use crate::cli::account::Account;
use crate::cli::arena_game::ArenaGame;
use crate::cli::deploying::with_contracts;
use crate::cli::relays::{Consent, own_relays};
use crate::game::Playable;
use crate::terminal::note;

/// The relays on which the players of a match on the chain meet. A guest's review refuses any that are unsafe.
/// It does not look at those of an offer with a channel, so these count for nothing.
pub fn venue_of(invitation: &AnyInvitation) -> Vec<Url> {
    let offer = invitation.offer().filter(|offer| !offer.draft.terms.has_channel());
    offer.and_then(|offer| parse_addresses(&offer.venue).ok()).unwrap_or_default()
}

/// Checks a match, asks the player, takes the seat and plays it. It gives the rematch that all want, if they
/// want one.
pub fn join_for_stakes<G: Playable>(
    account: &Account,
    staking: &StakingOptions,
    set: Option<&KeySet>,
    invitation: AnyInvitation,
    attachment: Bytes,
    consent: &Consent,
) -> Result<Option<StakedRematch>> {
    let Account { home, node, .. } = account;
    let client = staking.client::<G>(account, invitation.draft().deployment(), set)?;
    let name = invitation.offer().map(|offer| offer.name.clone()).unwrap_or_default();
    let venue = venue_of(&invitation);
    let relays = own_relays(home, node.chain.network(), consent, &invitation.draft().terms)?;
    let mut joining = Joining::new(client.with_attachment(attachment), home.keyring()?, invitation);
    let gas = GasRequest { most_gas: G::most_gas, limit: staking.gas.limit() };
    note("Checking the match.");
    let review =
        with_contracts(account, &Blueprint::of::<G>(), &staking.gas, staking.yes, async || {
            joining.review(&relays, gas).await
        });
    let review =
        review.map_err(|error| ArenaGame::name_materials(G::Materials::augment_args, error))?;
    agree::<G>(account, &review, &name, set, staking)?;

    with_bar("keys", |report| joining.exchange_keys(report).block_on())?;
    let narrator = Narrator(account);
    let Some(driver) = joining.take_seat(review, &narrator).block_on()? else {
        note("You have left, and nothing of yours is at stake.");
        return Ok(None);
    };
    narrator.play(driver, &staking.seat, &venue)
}
