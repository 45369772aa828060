//! How an author's personal key gets to a puzzle's solvers: over relays, or as a file.

use std::path::PathBuf;

use alloy::primitives::Bytes;
use anyhow::{Context, Result, ensure};
use clap::Args;
use fogbound_games::lasers::{LASERS, PuzzleKey, Shipment};
use pollster::FutureExt;
use verifier_gen::files;
use verifier_gen::progress::{Report, with_bar};

use crate::chain::Url;
use crate::cli::{FOG, Home, Node, chosen_relays, note, parse_relay};
use crate::{Keys, OwnKeys, personal_keys_size};

/// The flags that say how the author's key travels.
#[derive(Args)]
pub struct RouteOptions {
    /// The relay that carries the author's key. Repeat it for more [default: those in the data folder's relays.txt]
    #[arg(long, value_name = "URL", value_parser = parse_relay)]
    relay: Vec<Url>,
    /// The file that carries the author's key, in place of relays
    #[arg(long, value_name = "FILE", conflicts_with = "relay")]
    key_file: Option<PathBuf>,
}

/// An author's key, ready to go to its relays or into a file.
pub struct Delivery {
    shipment: Shipment,
    file: Option<PathBuf>,
}

impl RouteOptions {
    /// Packs the author's key for the relays or the file that these flags choose.
    pub fn pack(&self, home: &Home, node: &Node, keys: OwnKeys) -> Result<Delivery> {
        let file = self.key_file.clone();
        let relays =
            if file.is_some() { Vec::new() } else { chosen_relays(home, node, &self.relay)? };
        ensure!(
            file.is_some() || !relays.is_empty(),
            "solvers need your key: pass --relay or --key-file"
        );
        Ok(Delivery { shipment: Shipment::new(keys, relays)?, file })
    }

    /// Gets the personal key that a puzzle names, and checks that a proof under it shows nothing of a solution.
    pub fn fetch(&self, home: &Home, node: &Node, key: &PuzzleKey) -> Result<Keys> {
        let keyring = home.keyring()?;
        with_bar("keys", |report| {
            let read = async || self.read(home, node, key, report).await;
            key.admit(&keyring, report, read).block_on()
        })
    }

    async fn read(
        &self,
        home: &Home,
        node: &Node,
        key: &PuzzleKey,
        report: Report<'_>,
    ) -> Result<Bytes> {
        if let Some(file) = &self.key_file {
            let bytes = files::read_at_most(file, personal_keys_size(&LASERS)? as u64);
            return Ok(bytes.with_context(|| format!("cannot use the key {file:?}"))?.into());
        }
        let named = key.safe_relays(node.chain.network());
        let relays = [named, chosen_relays(home, node, &self.relay)?].concat();
        let fetched = key.fetch(home.relays(), &relays, report).await;
        fetched.with_context(|| {
            format!("ask the author to run `{FOG} lasers share`, or for a file to pass to --key-file: the key did not come")
        })
    }
}

impl Delivery {
    /// What a puzzle says of it.
    pub fn key(&self) -> PuzzleKey {
        self.shipment.key()
    }

    /// Sends it to the relays that a published puzzle names too, unless it goes to a file.
    pub fn add_relays_of(&mut self, key: &PuzzleKey, node: &Node) {
        self.shipment.relays.extend(key.safe_relays(node.chain.network()));
    }

    /// The flag with which a solver finds it, if that needs one.
    pub fn solvers_flag(&self, node: &Node) -> String {
        let is_found = !self.key().safe_relays(node.chain.network()).is_empty();
        match self.shipment.relays.first() {
            None => " --key-file FILE".to_owned(),
            Some(relay) if !is_found => format!(" --relay {relay}"),
            Some(_) => String::new(),
        }
    }

    /// Writes the file, or sends the key until each relay has it or has failed. Only the relays that have it are
    /// named from then on. It fails if there is none.
    pub fn send(&mut self, home: &Home) -> Result<()> {
        if let Some(file) = &self.file {
            let is_same = |bytes: Vec<u8>| bytes == **self.shipment.keys.bytes();
            let old = files::read_at_most(file, self.shipment.keys.bytes().len() as u64);
            ensure!(
                !file.exists() || old.is_ok_and(is_same),
                "{file:?} holds something else: name a new file"
            );
            return files::replace(file, self.shipment.keys.bytes());
        }
        let sent = with_bar("keys", |report| self.shipment.send(home.relays(), report).block_on());
        for complaint in
            sent.context("your key cannot be sent, so pass another --relay, or --key-file")?
        {
            note(format!("Relay {complaint}"));
        }
        Ok(())
    }
}
