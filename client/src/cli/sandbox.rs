//! Contracts for play money, on the embedded chain or a local anvil.

use std::sync::{Arc, Once};
use std::thread;

use anyhow::{Context, Result, ensure};
use fogbound_core::cache::Cache;
use fogbound_core::chain::{
    Chain, DEVELOPMENT_CHAIN_ID, Network, Url, development_wallet, is_loopback,
};
use fogbound_core::game::Blueprint;
use fogbound_core::session::Sandbox;
use fogbound_core::{Keys, clock};
use fogbound_net::Rpc;
use pollster::FutureExt;
use verifier_gen::progress::with_bar;

use super::home::Home;
use super::node::parse_url;
use crate::files::FolderCache;
use crate::terminal::note;

/// Deploys a game with development keys on the anvil at `url`, or else on the embedded chain. The first
/// `accounts` development accounts are funded.
pub fn open_sandbox(
    home: &Home,
    game: &Blueprint,
    url: Option<&str>,
    accounts: u8,
) -> Result<Sandbox> {
    let url = url.map(parse_url).transpose()?;
    let keys = development_keys(home, game)?;
    Ok(match url {
        Some(url) => Sandbox::on(Arc::new(connect(url, &keys, accounts)?), keys).block_on()?,
        None => Sandbox::embedded(keys, accounts).block_on()?,
    })
}

fn connect(url: Url, keys: &Keys, accounts: u8) -> Result<Rpc> {
    // A remote node is refused whatever its chain id, so it is not even asked.
    keys.permit(Network { chain_id: DEVELOPMENT_CHAIN_ID, local: is_loopback(&url) })?;
    let chain = Rpc::connect(url, clock::system())
        .block_on()
        .context("cannot reach anvil; is it running?")?;
    keys.permit(chain.network())?;
    for address in (0..accounts).map(|index| development_wallet(index).address()) {
        let is_funded = !chain.balance(address).block_on()?.is_zero();
        ensure!(is_funded, "{address} has no ether: start anvil with its default accounts");
    }
    Ok(chain)
}

/// A game's development keys, from the cache. If they have to be made, that is shown.
pub(super) fn development_keys(home: &Home, game: &Blueprint) -> Result<Arc<Keys>> {
    let folder = home.cache().ok().map(|cache| cache.join("development-keys"));
    let cache = folder.map(|folder| Arc::new(FolderCache(folder)) as Arc<dyn Cache>);
    let first_run = Once::new();
    let keys = with_bar(game.name, |report| {
        Keys::development(game, cache, &|progress| {
            first_run.call_once(|| note(format!("Making the development keys for {}", game.name)));
            report(progress);
        })
    });
    Ok(prepare(keys?))
}

/// Sets up the provers on a thread of their own, while the match starts.
pub(super) fn prepare(keys: Keys) -> Arc<Keys> {
    thread::spawn(keys.preparation());
    Arc::new(keys)
}
