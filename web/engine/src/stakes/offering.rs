//! The match that a host's choices stand for.

use alloy::primitives::aliases::U96;
use anyhow::{Context, Result, anyhow, ensure};
use fogbound_core::meeting::{AnyInvitation, Venue};
use fogbound_core::staking::{self, Proposal, USUAL_RESERVE};
use fogbound_core::units::{parse_address, parse_amount};
use fogbound_core::{ChannelTerms, Invitation, KeyOrigin, Stakes};

use super::job::Job;
use super::meeting::Approach;
use super::protocol::{Payer, StakeTerms};
use crate::activity::relays;
use crate::games::{GameTerms, Setup, Table};
use crate::page;

/// The seconds for which an offer stands.
const OPEN_FOR: u32 = 3600;
const TWO_SEATS_ONLY: &str =
    "three or more seats need a ceremony's keys for a stake, so such a match is played with `fog`";

impl Job {
    /// Offers a match, and plays it.
    pub async fn host(&self, payer: &Payer, setup: &Setup, terms: &StakeTerms) -> Result<()> {
        ensure!(setup.day()?.is_none(), "the daily word is played against a bot");
        let GameTerms { table, seats, config } = setup.terms()?;
        ensure!(seats == 2, TWO_SEATS_ONLY);
        let stake = terms.stake.as_deref().map(read_ether).transpose()?;
        let against = terms.against.as_deref().map(|text| parse_address(text.trim()));
        let against = against.transpose().map_err(|reason| anyhow!("{reason}"))?;
        let relays = relays::own(&self.visitor)?;

        page::begin("asking the chain");
        let chain = &*self.worker.chains.get(payer.chain_id).await?;
        let most_gas = (table.staked.most_gas)(seats, &config);
        let price = async || staking::longest_game(chain, most_gas, !terms.is_on_chain).await;
        let longest_game = self.persist(chain, price).await?;
        let stake = stake.unwrap_or(staking::proposed_stake(longest_game, seats, None, true));
        let confirmations = chain.profile().confirmations();
        let clock = terms.clock.unwrap_or(chain.profile().usual_clock(confirmations));
        let channel = ChannelTerms { patience: clock, relays: relays.clone() };
        let stakes = Stakes {
            stake,
            bond: staking::usual_bond(stake, seats),
            clock,
            reserve: terms.reserve.unwrap_or(USUAL_RESERVE),
            open_for: OPEN_FOR,
            confirmations,
            guests: against.into_iter().collect(),
            channel: (!terms.is_on_chain).then_some(channel),
        };
        let proposal = Proposal { stakes, seats, config };
        let venue = Venue { name: self.visitor.name.clone(), relays };
        let purse = self.sign_in(payer).await?;
        self.meet_and_play(&purse, table, Approach::Host { proposal, venue, rematch: None }).await
    }

    /// Takes a seat, and plays it.
    pub async fn join(&self, payer: &Payer, invitation: AnyInvitation) -> Result<()> {
        let draft = invitation.draft();
        let table = Table::named(&draft.game)?;
        check_stakeable(draft)?;
        ensure!(draft.chain_id == payer.chain_id, "the match is on another chain than the wallet");
        let offer = invitation.offer().context("this match is no longer on offer")?;
        relays::agreed(&self.visitor, offer.relays())?;
        page::begin("asking the chain");
        let purse = self.sign_in(payer).await?;
        self.meet_and_play(&purse, table, Approach::Guest(invitation.into())).await
    }
}

/// Fails unless this page can play such a match for a stake. A review checks its terms.
pub fn check_stakeable(draft: &Invitation) -> Result<()> {
    ensure!(draft.terms.seats() == 2, TWO_SEATS_ONLY);
    ensure!(
        draft.keys == KeyOrigin::Personal,
        "this match is not played with personal keys, so it is joined with `fog join`"
    );
    Ok(())
}

/// Reads an amount whose unit is ether, unless it names another.
fn read_ether(text: &str) -> Result<U96> {
    let text = text.trim();
    let has_unit = text.ends_with(|last: char| last.is_ascii_alphabetic());
    let amount = parse_amount(&format!("{text}{}", if has_unit { "" } else { "ether" }));
    amount.map_err(|reason| anyhow!("the stake cannot be read: {reason}"))
}
