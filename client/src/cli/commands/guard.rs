//! `fog guard`: does for every open match whatever needs no decision, rings when a person is needed, and
//! plays the bot's move when none comes.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use std::time::Duration;

use alloy::primitives::{Address, B256};
use anyhow::{Result, anyhow};
use clap::Args;
use fogbound_core::chain::Wallet;
use fogbound_core::session::{Guard, GuardHost, GuardNews, Presenter};
use fogbound_core::{AnyDriver, Entry, Error, Keys, SeatKey, clock};
use futures_util::future::{join_all, try_join_all};
use pollster::FutureExt;

use crate::cli::account::{Account, AccountOptions};
use crate::cli::arena_game::{ArenaGame, ArenaGames};
use crate::cli::home::Home;
use crate::cli::node::{Node, persist_for};
use crate::cli::routes::{Route, routes};
use crate::cli::wallet::WalletOptions;
use crate::cli::{earlier, elsewhere, gas};
use crate::terminal::{detach_output, note};
use crate::words::explain;
use crate::words::guard_log::GuardLog;

#[derive(Args)]
#[group(id = "guard")]
pub struct Options {
    /// Stop once no match is under way
    #[arg(long)]
    until_done: bool,
    #[command(flatten)]
    account: AccountOptions,
}

/// The unlocked wallets, each with the flags that name it.
type Wallets = BTreeMap<Address, (WalletOptions, Wallet)>;

/// Games and their keys, by the keys' digest and the game's name.
type Loaded = BTreeMap<(BTreeSet<(bool, B256)>, String), (ArenaGame, Arc<Keys>)>;

pub fn run(home: &Home, games: &ArenaGames, options: &Options) -> Result<()> {
    let journal = home.journal()?;
    earlier::warn_of_open(&journal);
    elsewhere::warn_of_open(home, "guard")?;
    let entries = journal.entries()?;
    let seen = &RefCell::new(entries.iter().map(|entry| entry.key).collect());
    let is_wanted = |entry: &Entry| !entry.closed && home.plays(entry);
    let routes = routes(home, &options.account.node, &entries, is_wanted)?;
    let wallets = unlock(home, &options.account.wallet, &routes)?;
    detach_output();
    for damage in journal.damaged().unwrap_or_default() {
        note(format!("Warning: {damage}."));
    }
    let guard_route = async |route: &Route| {
        let urls = route.nodes.urls()?;
        let connect = async || Node::connect(&urls, &route.chain_ids()).await;
        let node = persist_for(Duration::MAX, Duration::from_secs(1), connect).await?;
        let mut hosts = Vec::new();
        for (flags, wallet) in wallets.values() {
            let account = Account::new(home, node.clone(), flags.clone(), wallet.clone())?;
            hosts.push(Host::new(account, games, route, seen));
        }
        join_all(hosts.iter().map(|host| host.guard(options.until_done))).await;
        anyhow::Ok(())
    };
    try_join_all(routes.iter().map(guard_route)).block_on().map(drop)
}

/// Unlocks the wallet that is named, or else each that a match remembers, and the usual one.
fn unlock(home: &Home, named: &WalletOptions, routes: &[Route]) -> Result<Wallets> {
    let mut wallets = Wallets::new();
    let mut failures = BTreeMap::new();
    let entries = routes.iter().flat_map(|route| &route.entries).filter(|_| !named.is_named());
    for entry in entries.rev() {
        if !wallets.contains_key(&entry.player) && !failures.contains_key(&entry.player) {
            match named.unlock_for(entry, home.access()?.recall(entry)) {
                Ok(unlocked) => _ = wallets.insert(entry.player, unlocked),
                Err(error) => _ = failures.insert(entry.player, error),
            }
        }
    }
    // The usual wallet may start a match later.
    let usual = named.keystore()?;
    let is_unlocked = wallets.values().any(|(flags, _)| flags.is_same_keystore(named));
    if wallets.is_empty() || (!is_unlocked && usual.is_some_and(|path| path.is_file())) {
        match named.unlock() {
            Ok(wallet) => _ = wallets.entry(wallet.address()).or_insert((named.clone(), wallet)),
            Err(error) if wallets.is_empty() => {
                return Err(failures.into_values().next().unwrap_or(error));
            }
            Err(error) => note(format!("Warning: {}", explain(&error))),
        }
    }
    failures.retain(|player, _| !wallets.contains_key(player));
    for (player, error) in failures {
        note(format!("Warning: the matches of {player} are not guarded: {}", explain(&error)));
    }
    Ok(wallets)
}

/// The front end of one account's guard on one chain.
struct Host<'a> {
    account: Account,
    games: &'a ArenaGames,
    route: &'a Route,
    /// The matches that need no further warning if this command lacks their game.
    seen: &'a RefCell<BTreeSet<SeatKey>>,
    /// A node that fails does not make the keys load again.
    loaded: RefCell<Loaded>,
    log: RefCell<GuardLog>,
    /// The matches whose results are in the player's record.
    recorded: RefCell<BTreeSet<SeatKey>>,
}

impl<'a> Host<'a> {
    fn new(
        account: Account,
        games: &'a ArenaGames,
        route: &'a Route,
        seen: &'a RefCell<BTreeSet<SeatKey>>,
    ) -> Self {
        let log = GuardLog::new(account.node.profile.clone()).into();
        Self {
            account,
            games,
            route,
            seen,
            loaded: RefCell::default(),
            log,
            recorded: RefCell::default(),
        }
    }

    async fn guard(&self, until_done: bool) {
        let Account { node, journal, wallet, .. } = &self.account;
        note(format!(
            "Guarding the matches of {} on {}. Once half of your reserve is gone, the bot plays for you.",
            wallet.address(),
            node.profile.name
        ));
        let guard = Guard {
            chain: node.chain.clone(),
            journal: journal.clone(),
            wallet: wallet.clone(),
            clock: clock::system(),
            until_done,
        };
        guard.run(self).await;
    }

    async fn resume(
        &self,
        Entry { invitation, player, .. }: &Entry,
    ) -> Result<(AnyDriver, Presenter)> {
        let seats = invitation.terms.sitters.iter().map(|seat| (seat.player == *player, seat.keys));
        let name = (seats.collect(), invitation.game.clone());
        if !self.loaded.borrow().contains_key(&name) {
            let game = self.games.find(&self.account.home, &invitation.game)?;
            self.loaded
                .borrow_mut()
                .insert(name.clone(), (game, self.account.keys_of(invitation)?));
        }
        let (game, keys) = self.loaded.borrow()[&name].clone();
        let driver = (game.resume)(&self.account, invitation, keys).await?;
        gas::show(&driver, None);
        Ok((driver, game.presenter()))
    }
}

impl GuardHost for Host<'_> {
    fn is_own(&self, entry: &Entry) -> bool {
        let home = &self.account.home;
        // A command that shares the data folder may start a match at any time.
        if !home.plays(entry) && self.seen.borrow_mut().insert(entry.key) {
            elsewhere::warn_of(home, entry, "guard");
        }
        home.plays(entry) && self.route.serves(entry)
    }

    async fn open(&self, entry: &Entry) -> Result<(AnyDriver, Presenter), Error> {
        self.resume(entry).await.map_err(|error| Error::FrontEnd(anyhow!(explain(&error))))
    }

    fn is_attended(&self, entry: &Entry) -> bool {
        self.account.home.access().is_ok_and(|folder| folder.is_attended(entry))
    }

    fn report(&self, news: GuardNews<'_>) {
        if let GuardNews::Snapshot(entry, snapshot) = news
            && let Some(result) = snapshot.result()
            && self.recorded.borrow_mut().insert(entry.key)
        {
            self.account.home.note_results(Some(result));
        }
        self.log.borrow_mut().tell(news);
    }
}
