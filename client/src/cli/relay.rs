//! `fog relay`, and which relays a match may use.

use std::io::ErrorKind;
use std::net::{SocketAddr, ToSocketAddrs};

use anyhow::{Context, Result, ensure};
use clap::Args;
use verifier_gen::files;

use super::account::Node;
use super::home::Home;
use super::units::parse_clock;
use super::{note, say};
use crate::ChannelTerms;
use crate::arena::Terms;
use crate::chain::{Chain, Url, is_loopback};
use crate::game::Game;
use crate::relay::{Server, parse_address, parse_addresses, unmarked, with_mixer};
use crate::text::{FOG, quoted};

const SHIPPED: &str = include_str!("relays.txt");
const LARGEST_LIST: u64 = 64 << 10;

#[derive(Args)]
#[group(id = "relay-server")]
pub struct Options {
    /// The address and port. 0.0.0.0 lets in other machines, and port 0 picks a free one
    #[arg(long, value_name = "ADDRESS:PORT", default_value = "127.0.0.1:4617")]
    listen: SocketAddr,
    /// The megabytes of messages to keep. The oldest make way
    #[arg(long, value_name = "MB", default_value_t = (Server::DEFAULT_CAPACITY >> 20) as u16,
        value_parser = clap::value_parser!(u16).range(1..))]
    memory: u16,
}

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
    relay: Vec<Url>,
}

pub fn run(options: &Options) -> Result<()> {
    let server = Server::start(options.listen, usize::from(options.memory) << 20)?;
    say(server.url())?;
    note(format!(
        "The relay and its mixer are up. Name them with `{FOG} host --relay`, and stop them with Ctrl-C."
    ));
    loop {
        std::thread::park();
    }
}

/// Names are always resolved by the proxy, so `socks5://` means the same as `socks5h://`.
pub fn parse_proxy(text: &str) -> Result<SocketAddr> {
    let address = text.trim().trim_start_matches("socks5h://").trim_start_matches("socks5://");
    let found = address.trim_end_matches('/').to_socket_addrs().ok();
    let first = found.and_then(|found| found.min_by_key(SocketAddr::is_ipv6));
    first.context("a proxy is a SOCKS5 server's address and port, such as 127.0.0.1:9050")
}

impl ChannelOptions {
    /// A development chain uses no public relay unless it is told to.
    pub fn terms<G: Game>(
        &self,
        home: &Home,
        node: &Node,
        clock: u32,
    ) -> Result<Option<ChannelTerms>> {
        let relays = match &self.relay[..] {
            _ if self.on_chain => return Ok(None),
            [] if node.chain.network().is_development() => {
                ensure!(self.patience.is_none(), "on a local anvil, --patience needs a --relay");
                return Ok(None);
            }
            [] => listed(home)?,
            named => named.to_vec(),
        };
        let relays = if G::GATHERS.is_some() { with_mixer(relays, home.proxy) } else { relays };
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
    parse_address(text)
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
        parse_addresses(&addresses.join(" "))
    };
    read().with_context(|| format!("cannot use the list of relays {path:?}"))
}

impl Consent {
    /// The host picks the relays, and must not be able to aim a guest at the guest's own network.
    /// Behind a certificate for a name, only that name's owner hears anything.
    pub fn relays_of(&self, terms: &Terms, node: &Node) -> Result<Vec<Url>> {
        let relays = if terms.has_channel() { parse_addresses(&terms.relays)? } else { Vec::new() };
        for relay in &relays {
            let is_public = relay.scheme() == "wss" && relay.domain().is_some();
            let is_usual = if is_loopback(relay) { node.chain.network().local } else { is_public };
            ensure!(
                is_usual || self.relay.iter().any(|named| unmarked(named) == unmarked(relay)),
                "the match's relay {relay} is not a public wss:// one: if you expect it, pass it to --relay"
            );
        }
        Ok(relays)
    }
}
