//! The flags that name a match's relays, and the player's own list of them.

use std::io::ErrorKind;
use std::path::Path;

use alloy::primitives::{B256, b256, keccak256};
use anyhow::{Context, Result, ensure};
use clap::Args;
use fogbound_core::arena::Terms;
use fogbound_core::chain::{Network, Url};
use fogbound_core::game::Game;
use fogbound_core::relay::{distinct, parse_address, parse_addresses};
use fogbound_core::text::quoted;
use fogbound_core::units::parse_clock;
use fogbound_core::{ChannelTerms, clock};
use fogbound_net::with_mixer;
use pollster::FutureExt;
use verifier_gen::files;

use super::home::Home;
use super::node::Node;

const SHIPPED: &str = include_str!("relays.txt");
/// The Keccak-256 of each list that an earlier release wrote to the data folder.
const EARLIER_LISTS: [B256; 1] =
    [b256!("0x776c77d652e8803ee72b3bcbf81a53b58fa7b166cc6039dc5849881a442e3ea7")];
const LIST_FILE: &str = "relays.txt";
const LARGEST_LIST: u64 = 64 << 10;

#[derive(Args)]
#[command(next_help_heading = "Channel")]
pub struct ChannelOptions {
    /// Meet and play over this Nostr relay. Repeat it for more [default: those in the data folder's relays.txt]
    #[arg(long, value_name = "URL", value_parser = parse_typed)]
    relay: Vec<Url>,
    /// The free time for each move in the channel [default: the clock]
    #[arg(long, value_name = "TIME", value_parser = parse_clock)]
    patience: Option<u32>,
    /// Make every move a transaction. With --against and --keys, the players need no relay even to meet
    #[arg(long, conflicts_with = "patience")]
    on_chain: bool,
}

#[derive(Args)]
pub struct Consent {
    /// Connect to this relay, even if it is not a public wss:// one. A guest adds the first that the match lacks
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
        if self.relay.is_empty() && node.chain.network().is_development() {
            ensure!(self.patience.is_none(), "on a local anvil, --patience needs a --relay");
            return Ok(None);
        }
        let mut relays = self.relays(home, node)?;
        if G::GATHERS.is_some() {
            relays = with_mixer(relays, home.proxy, clock::system()).block_on();
        }
        Ok(Some(ChannelTerms { patience: self.patience.unwrap_or(clock), relays }))
    }

    /// The relays that were named.
    pub fn named(&self) -> &[Url] {
        &self.relay
    }

    /// The relays that these flags choose for a friendly match.
    pub fn friendly_relays(&self, home: &Home) -> Result<Vec<Url>> {
        relays_without_node(home, &self.relay)
    }

    /// The relays that these flags choose.
    pub fn relays(&self, home: &Home, node: &Node) -> Result<Vec<Url>> {
        chosen_relays(home, node, &self.relay)
    }
}

/// The relays that were `named`, or else the player's list. On a development chain the shipped list does not count.
pub fn chosen_relays(home: &Home, node: &Node, named: &[Url]) -> Result<Vec<Url>> {
    let is_development = node.chain.network().is_development();
    if named.is_empty() && is_development && !RelayList::read(&home.shared()?)?.is_edited {
        return Ok(Vec::new());
    }
    relays_without_node(home, named)
}

/// The relays that were `named`, or else the player's list.
pub fn relays_without_node(home: &Home, named: &[Url]) -> Result<Vec<Url>> {
    if named.is_empty() { listed(home) } else { Ok(named.to_vec()) }
}

impl Consent {
    /// This consent, extended to one more relay if there is one.
    pub fn and(&self, other: Option<Url>) -> Self {
        Self { relay: self.relay.iter().cloned().chain(other).collect() }
    }

    /// The relays that somebody else's friendly match may have although they are not public.
    pub fn allowed(&self, home: &Home) -> Result<Vec<Url>> {
        Ok([self.relay.clone(), RelayList::read(&home.shared()?)?.relays].concat())
    }
}

/// Reads an address that a person wrote. A URL may hold the marks that separate a list, but no relay's does.
pub fn parse_typed(text: &str) -> Result<Url> {
    ensure!(
        !text.contains([',', ';', '"', '\'']),
        "{} has a comma, a semicolon or a quote in it: write each relay's address by itself",
        quoted(text)
    );
    Ok(parse_address(text)?)
}

/// The relays of a guest's own choice: those of `--relay`, and then those of the player's list.
///
/// With a node on loopback, a list that the player has not written brings no relay that the terms lack.
pub fn own_relays(
    home: &Home,
    network: Network,
    consent: &Consent,
    terms: &Terms,
) -> Result<Vec<Url>> {
    let RelayList { mut relays, is_edited } = RelayList::read(&home.shared()?)?;
    if network.local && !is_edited {
        let known = distinct(&parse_addresses(&terms.relays).unwrap_or_default());
        relays.retain(|relay| known.contains(relay));
    }
    Ok([consent.relay.clone(), relays].concat())
}

/// The relays in the data folder's `relays.txt`.
struct RelayList {
    relays: Vec<Url>,
    /// Whether the player wrote the file. Otherwise it is missing, or as some release shipped it.
    is_edited: bool,
}

impl RelayList {
    /// Reads the list. Unless the player has edited it, it is this release's.
    fn read(folder: &Path) -> Result<Self> {
        let path = folder.join(LIST_FILE);
        let read = || {
            let bytes = match files::read_at_most(&path, LARGEST_LIST) {
                Err(error) if error.kind() == ErrorKind::NotFound => SHIPPED.into(),
                bytes => bytes?,
            };
            let text = encoding_rs::UTF_8.decode(&bytes).0.replace("\r\n", "\n");
            let is_edited = !was_shipped(&text);
            let relays = parse_list(if is_edited { &text } else { SHIPPED })?;
            anyhow::Ok(Self { relays, is_edited })
        };
        read().with_context(|| format!("cannot use the list of relays {path:?}"))
    }
}

/// The player's own list. Unless they have edited it, the file is brought up to date for them to edit.
fn listed(home: &Home) -> Result<Vec<Url>> {
    let folder = home.shared()?;
    let list = RelayList::read(&folder)?;
    if !list.is_edited {
        // The shipped list serves even where it cannot be saved.
        _ = files::replace(folder.join(LIST_FILE), SHIPPED.as_bytes());
    }
    Ok(list.relays)
}

/// Whether this or an earlier release wrote the text.
fn was_shipped(text: &str) -> bool {
    text == SHIPPED || EARLIER_LISTS.contains(&keccak256(text))
}

/// Reads the addresses of a list, in which `#` starts a comment.
fn parse_list(text: &str) -> Result<Vec<Url>> {
    let mut addresses = Vec::new();
    for (number, line) in (1..).zip(text.split(['\r', '\n'])) {
        for address in line.split('#').next().unwrap_or_default().split_whitespace() {
            parse_typed(address).with_context(|| format!("line {number}"))?;
            addresses.push(address);
        }
    }
    Ok(parse_addresses(&addresses.join(" "))?)
}

#[cfg(test)]
mod tests {
    use std::fs;

    use alloy::primitives::{Address, Bytes, Uint};
    use clap::Command;
    use tempfile::TempDir;

    use super::*;

    const FIRST_RELEASES_LIST: &str = "\
# The Nostr relays that `fog host` names, one on each line and eight at most. Any relay will do, and
# none is trusted. Delete this file to get the shipped list back.
wss://relay.damus.io
wss://nos.lol
wss://relay.primal.net
wss://offchain.pub
";

    /// A data folder with this list, if any.
    fn home_with(list: Option<&str>) -> (TempDir, Home) {
        let folder = TempDir::new().unwrap();
        if let Some(list) = list {
            fs::write(folder.path().join(LIST_FILE), list).unwrap();
        }
        let arguments = ["fog", "--data-dir", folder.path().to_str().unwrap()];
        let flags = Command::new("fog").args(Home::flags()).get_matches_from(arguments);
        let home = Home::new(&flags, Vec::new());
        (folder, home)
    }

    #[test]
    fn a_missing_or_earlier_releases_list_is_replaced_unless_it_was_edited() {
        let edited = FIRST_RELEASES_LIST.replace("wss://nos.lol\n", "");
        for (before, after) in
            [(None, SHIPPED), (Some(FIRST_RELEASES_LIST), SHIPPED), (Some(&edited), &edited)]
        {
            let (folder, home) = home_with(before);
            assert_eq!(listed(&home).unwrap(), parse_list(after).unwrap());
            assert_eq!(fs::read_to_string(folder.path().join(LIST_FILE)).unwrap(), after);
        }
    }

    #[test]
    fn a_guests_flags_come_before_its_list_and_no_shipped_relay_is_added_on_loopback() {
        let terms = Terms {
            rules: Address::ZERO,
            config: Bytes::new(),
            stake: Uint::ZERO,
            bond: Uint::ZERO,
            clock: 60,
            expiry: Uint::ZERO,
            confirmations: 1,
            reserve: 0,
            sitters: Vec::new(),
            patience: 60,
            relays: "wss://a.example/#mixer wss://nostr.mom".into(),
        };
        let choose = |list, flags: &str, local| {
            let (_folder, home) = home_with(list);
            let relay = flags.split_whitespace().map(|flag| flag.parse().unwrap()).collect();
            let network = Network { chain_id: 11_155_111, local };
            let chosen = own_relays(&home, network, &Consent { relay }, &terms).unwrap();
            chosen.iter().map(|relay| relay.host_str().unwrap().to_owned()).collect::<Vec<_>>()
        };
        let written = Some("wss://a.example\nwss://b.example");
        assert_eq!(
            choose(written, "wss://c.example", true),
            ["c.example", "a.example", "b.example"]
        );
        for unedited in [None, Some(SHIPPED), Some(FIRST_RELEASES_LIST)] {
            assert_eq!(choose(unedited, "", false)[0], "nos.lol");
            assert_eq!(choose(unedited, "", true), ["nostr.mom"]);
        }
    }
}
