//! The flags that name a match's relays, and the player's own list of them.

use std::io::ErrorKind;

use anyhow::{Context, Result, ensure};
use clap::Args;
use fogbound_core::chain::Url;
use fogbound_core::game::Game;
use fogbound_core::relay::{parse_address, parse_addresses};
use fogbound_core::text::quoted;
use fogbound_core::units::parse_clock;
use fogbound_core::{ChannelTerms, clock};
use fogbound_net::with_mixer;
use pollster::FutureExt;
use verifier_gen::files;

use super::home::Home;
use super::node::Node;

const SHIPPED: &str = include_str!("relays.txt");
const LARGEST_LIST: u64 = 64 << 10;

#[derive(Args)]
#[command(next_help_heading = "Channel")]
pub struct ChannelOptions {
    /// Play over this Nostr relay. Repeat it for more [default: those in the data folder's relays.txt]
    #[arg(long, value_name = "URL", value_parser = parse_typed)]
    relay: Vec<Url>,
    /// Take a missing move or signature to the chain after this long [default: the clock]
    #[arg(long, value_name = "TIME", value_parser = parse_clock)]
    patience: Option<u32>,
    /// Make every move a transaction, and use no relay
    #[arg(long, conflicts_with_all = ["relay", "patience"])]
    on_chain: bool,
}

#[derive(Args)]
pub struct Consent {
    /// Connect to this relay of the match, although it is not a public wss:// one
    #[arg(long, value_name = "URL", value_parser = parse_typed)]
    pub relay: Vec<Url>,
}

impl ChannelOptions {
    /// The channel that these flags ask for. A development chain uses no public relay unless it is told to.
    pub fn terms<G: Game>(
        &self,
        home: &Home,
        node: &Node,
        clock: u32,
    ) -> Result<Option<ChannelTerms>> {
        if self.on_chain {
            return Ok(None);
        }
        let mut relays = self.relay.clone();
        if relays.is_empty() {
            if node.chain.network().is_development() {
                ensure!(self.patience.is_none(), "on a local anvil, --patience needs a --relay");
                return Ok(None);
            }
            relays = listed(home)?;
        }
        if G::GATHERS.is_some() {
            relays = with_mixer(relays, home.proxy, clock::system()).block_on();
        }
        Ok(Some(ChannelTerms { patience: self.patience.unwrap_or(clock), relays }))
    }
}

/// Reads an address that a person wrote. A URL may hold the marks that separate a list, but no relay's does.
fn parse_typed(text: &str) -> Result<Url> {
    ensure!(
        !text.contains([',', ';', '"', '\'']),
        "{} has a comma, a semicolon or a quote in it: write each relay's address by itself",
        quoted(text)
    );
    Ok(parse_address(text)?)
}

/// The player's own list, which starts as the shipped one.
fn listed(home: &Home) -> Result<Vec<Url>> {
    let path = home.data()?.join("relays.txt");
    let read = || {
        let bytes = match files::read_at_most(&path, LARGEST_LIST) {
            Err(error) if error.kind() == ErrorKind::NotFound => {
                files::replace(&path, SHIPPED.as_bytes())?;
                SHIPPED.into()
            }
            bytes => bytes?,
        };
        let text = encoding_rs::UTF_8.decode(&bytes).0.replace("\r\n", "\n");
        let mut addresses = Vec::new();
        for (number, line) in (1..).zip(text.split(['\r', '\n'])) {
            for address in line.split('#').next().unwrap_or_default().split_whitespace() {
                parse_typed(address).with_context(|| format!("line {number}"))?;
                addresses.push(address);
            }
        }
        anyhow::Ok(parse_addresses(&addresses.join(" "))?)
    };
    read().with_context(|| format!("cannot use the list of relays {path:?}"))
}
