//! A host's way from a proposal for stakes to the end of its match.

use anyhow::Result;
use fogbound_core::chain::Url;
use fogbound_core::game::Blueprint;
use fogbound_core::meeting::{Hosting, OpenOffer, Venue};
use fogbound_core::session::StakedRematch;
use fogbound_core::staking::{GasRequest, Proposal};
use fogbound_core::{Client, KeySet};
use pollster::FutureExt;
use verifier_gen::progress::with_bar;

use super::narrator::Narrator;
use super::summary::{StakingOptions, agree};
use crate::cli::account::Account;
use crate::cli::attend::SeatOptions;
use crate::cli::deploying::with_contracts;
use crate::game::Playable;
use crate::terminal::{interrupt, note};

/// Checks a proposal, asks the player, and puts the offer out. `set` has the keys of a ceremony, if it rests on one.
pub fn open_offer<G: Playable>(
    account: &Account,
    staking: &StakingOptions,
    set: Option<&KeySet>,
    client: Client<G>,
    venue: Venue,
    proposal: &Proposal,
) -> Result<OpenOffer<G>> {
    let mut hosting = Hosting::new(client, account.home.keyring()?, venue);
    let gas = GasRequest { most_gas: G::most_gas, limit: staking.gas.limit() };
    note("Checking the match.");
    let review =
        with_contracts(account, &Blueprint::of::<G>(), &staking.gas, staking.yes, async || {
            hosting.review(proposal, gas).await
        })?;
    agree::<G>(account, &review, "", set, staking)?;
    let offer = with_bar("keys", |report| hosting.open(review, report).block_on())?;
    interrupt::catch();
    Ok(offer)
}

/// Waits until an offer is taken, and plays its match. It gives the rematch that all want, if they want one.
pub fn await_guests<G: Playable>(
    account: &Account,
    offer: OpenOffer<G>,
    seat: &SeatOptions,
    venue: &[Url],
) -> Result<Option<StakedRematch>> {
    note("Waiting for an opponent. Stay near: your clock starts when they join.");
    let narrator = Narrator(account);
    let Some(driver) = offer.wait(&narrator).block_on()? else {
        note("The offer is withdrawn, and nothing of yours is at stake.");
        return Ok(None);
    };
    narrator.play(driver, seat, venue)
}
