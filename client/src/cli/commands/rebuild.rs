//! `fog rebuild`: takes up an account's matches again, with nothing but its wallet.

use alloy::primitives::{Bytes, U256};
use anyhow::{Context, Result, anyhow, ensure};
use clap::{ArgMatches, Args};
use fogbound_core::chain::{Transaction, Url};
use fogbound_core::game::Blueprint;
use fogbound_core::lost::{LostSeat, Search};
use fogbound_core::relay::{Courier, ParcelError, as_step};
use fogbound_core::units::{ether, parse_clock, span};
use fogbound_core::{Belongings, Deployment, Entry, Invitation, KeyOrigin, Keys, clock};
use pollster::FutureExt;
use verifier_gen::progress::with_bar;

use super::matches::go_on;
use crate::cli::account::{Account, AccountOptions};
use crate::cli::arena_game::{ArenaGame, ArenaGames};
use crate::cli::attend::SeatOptions;
use crate::cli::elsewhere;
use crate::cli::gas::GasOptions;
use crate::cli::home::Home;
use crate::cli::key_options::KeysOptions;
use crate::cli::relays::{chosen_relays, parse_typed};
use crate::cli::tracking::has_id;
use crate::terminal::{FOG, note, say};
use crate::words::explain;
use crate::words::report::short_id;

#[derive(Args)]
#[group(id = "rebuild")]
pub struct Options {
    /// The start of a match's id [default: every match that the journal lacks]
    #[arg(value_name = "MATCH")]
    id: Option<String>,
    /// Look this far back for your deposits
    #[arg(long, value_name = "TIME", default_value = "1day", value_parser = parse_clock)]
    since: u32,
    /// Ask this relay for your backup. Repeat it for more [default: those in the data folder's relays.txt]
    #[arg(long, value_name = "URL", value_parser = parse_typed)]
    relay: Vec<Url>,
    #[command(flatten)]
    keys: KeysOptions,
    #[command(flatten)]
    seat: SeatOptions,
    #[command(flatten)]
    gas: GasOptions,
    #[command(flatten)]
    account: AccountOptions,
}

pub fn run(home: &Home, games: &ArenaGames, options: &Options, flags: &ArgMatches) -> Result<()> {
    let account = &options.account.open(home)?;
    let mut rebuilt = Vec::new();
    let mut failures = Vec::new();
    for seat in find(account, options)? {
        let id = short_id(seat.terms.id());
        let outcome = if seat.has_started {
            Rebuilding { account, options, flags }.enter(games, seat).map(|it| rebuilt.push(it))
        } else {
            call_off(account, &seat, &options.gas)
        };
        failures.extend(outcome.err().map(|error| format!("match {id}: {}", explain(&error))));
    }
    if let ([entry], []) = (&rebuilt[..], &failures[..]) {
        return go_on(account, games, &entry.invitation, &options.gas, &options.seat);
    }
    if !rebuilt.is_empty() {
        note(format!(
            "Their clocks run. Play each with `{FOG} resume`, or leave them to `{FOG} guard`."
        ));
    }
    ensure!(failures.is_empty(), "cannot rebuild {}", failures.join("\nNor "));
    Ok(())
}

/// The account's seats that the flags ask for. It fails if there are none.
fn find(account: &Account, options: &Options) -> Result<Vec<LostSeat>> {
    let Account { node, journal, wallet, .. } = account;
    let player = wallet.address();
    let chain = &*node.chain;
    let head = node.persist(async || chain.head().await)?;
    let mut search = Search::new(Deployment::canonical_arena(), player, head, options.since.into());
    let mut seats =
        with_bar("matches", |report| node.persist(async || search.run(chain, report).await))?;

    // A match that another command holds is not lost.
    let home = &account.home;
    let mut known = journal.entries_on(node.chain_id(), Some(player))?;
    known.extend(
        elsewhere::matches(home)?
            .into_iter()
            .map(|found| found.entry)
            .filter(|entry| entry.player == player),
    );
    if let Some(id) = &options.id {
        elsewhere::refuse(home, |entry| {
            entry.player == player && has_id(&entry.invitation.terms, id)
        })?;
    }
    seats.retain(|seat| match &options.id {
        Some(id) => has_id(&seat.terms, id),
        None => known.iter().all(|entry| entry.invitation.terms != seat.terms),
    });
    let wanted = if options.id.is_some() { "with that id" } else { "that this journal lacks" };
    ensure!(
        !seats.is_empty(),
        "{player} has no open match {wanted} on {}, going back {}. Pass --since to look further, or see \
         `{FOG} matches`",
        node.profile.name,
        span(options.since.into())
    );
    Ok(seats)
}

/// Takes back the deposit of a match that has not started.
fn call_off(account: &Account, seat: &LostSeat, gas: &GasOptions) -> Result<()> {
    let Account { node, wallet, .. } = account;
    let cancellation = seat.cancellation(Deployment::canonical_arena());
    let cost = node.persist(async || node.chain.estimate(wallet.address(), &cancellation).await)?;
    let budget = Some(gas.budget(node, wallet.address(), cost, U256::ZERO)?);
    let receipt = node.chain.send(wallet, Transaction { budget, ..cancellation }).block_on()?;
    ensure!(receipt.success, "it has just started or been called off: run this again");
    let (id, deposit) = (short_id(seat.terms.id()), ether(seat.terms.deposit()));
    say(format!("Match {id} had not started, so it is called off, and your {deposit} are back."))
}

/// The gathering of all that a running seat needs.
struct Rebuilding<'a> {
    account: &'a Account,
    options: &'a Options,
    flags: &'a ArgMatches,
}

impl Rebuilding<'_> {
    /// Finds the seat's game, keys and attachment, and enters it in the journal.
    fn enter(&self, games: &ArenaGames, seat: LostSeat) -> Result<Entry> {
        let Account { home, node, journal, wallet, .. } = self.account;
        let (blueprint, mut invitation) = self.match_of(&seat)?;
        let game = games.find(home, blueprint.name)?;

        let own = chosen_relays(home, node, &self.options.relay)?;
        let relays = seat.backup_relays(wallet.address(), &own, node.chain.network())?;
        let courier = Courier::new(home.relays(), &relays, clock::system());
        let backup = with_bar("backup", |report| {
            let progress = as_step("fetching your backup", report);
            Belongings::fetch(&courier, wallet, invitation.context(), progress).block_on()
        });

        let entries = journal.entries_on(node.chain_id(), Some(wallet.address()))?;
        let known = entries.into_iter().find(|entry| entry.invitation.terms == invitation.terms);
        let lacking_keys = known.filter(|entry| self.account.keys_of(&entry.invitation).is_err());
        invitation.keys = self.find_keys(&blueprint, &invitation, &backup)?;
        if let Some(entry) = lacking_keys {
            note("The journal has this match, so only its keys are brought back.");
            return Ok(entry);
        }
        let attachment = self.attachment(&game, &invitation, backup.ok())?;
        let entry = journal.enter_rebuilt(&invitation, wallet.address(), &attachment, &relays)?;
        self.account.remember(&entry);
        note(format!(
            "Match {} of {} is rebuilt. The rest of it is played on the chain.",
            short_id(invitation.terms.id()),
            blueprint.name
        ));
        Ok(entry)
    }

    /// The game whose Rules the terms name, and the match.
    fn match_of(&self, seat: &LostSeat) -> Result<(Blueprint, Invitation)> {
        for game in self.account.home.blueprints() {
            if let Some(invitation) = seat.invitation(&game, self.account.node.chain_id())? {
                return Ok((game, invitation));
            }
        }
        Err(anyhow!("its Rules at {} are of no game that this program has", seat.terms.rules))
    }

    /// Makes sure that the match's keys are in the data folder, and tells which kind they are.
    fn find_keys(
        &self,
        game: &Blueprint,
        Invitation { terms, .. }: &Invitation,
        backup: &Result<Belongings, ParcelError>,
    ) -> Result<KeyOrigin> {
        let Account { home, wallet, .. } = self.account;
        let is_shared = terms.sitters.iter().all(|seat| seat.keys == terms.sitters[0].keys);
        if is_shared && !backup.as_ref().is_ok_and(Belongings::has_keys) {
            let set = self.options.keys.find(home, &[*game], None);
            let set = set.context("it is played with a ceremony's keys")?;
            ensure!(
                Keys::of(&set, game)?.own().commitment() == terms.sitters[0].keys,
                "it is played with another ceremony's keys than {:x}: pass their folder to --keys",
                set.digest()
            );
            return Ok(KeyOrigin::Ceremony(set.digest()));
        }
        let keyring = home.keyring()?;
        let player = wallet.address();
        match backup {
            Ok(backup) => {
                with_bar("keys", |report| keyring.restore(game, terms, player, backup, report))?
            }
            Err(failure) => {
                // The keys' files can outlast the journal.
                let kept =
                    with_bar("keys", |report| keyring.keys_of_match(game, terms, player, report));
                let advice = "pass the relay that you played with to --relay";
                ensure!(kept.is_ok(), "its keys are in your backup, but {failure}: {advice}");
            }
        }
        Ok(KeyOrigin::Personal)
    }

    /// The match's attachment: that of the backup, or else the one that the flags name.
    fn attachment(
        &self,
        game: &ArenaGame,
        invitation: &Invitation,
        backup: Option<Belongings>,
    ) -> Result<Bytes> {
        let kept = backup.map(|backup| backup.attachment);
        let attachment = kept.map_or_else(|| (game.attachment)(self.flags), Ok)?;
        (game.check_attachment)(&invitation.terms.config, &attachment)?;
        Ok(attachment)
    }
}
