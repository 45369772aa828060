//! How an author's personal key gets to a puzzle's solvers: over relays, or as a file.

use std::path::PathBuf;

use alloy::primitives::{B256, Bytes};
use anyhow::{Context, Result, ensure};
use clap::Args;
use fogbound_core::relay::{Courier, Parcel, as_step, is_safe_to_reach};
use fogbound_games::lasers::{LASERS, PuzzleKey};
use pollster::FutureExt;
use verifier_gen::files;
use verifier_gen::progress::with_bar;

use crate::chain::Url;
use crate::cli::{FOG, Home, Node, chosen_relays, note, parse_relay};
use crate::{Keys, OwnKeys, clock, personal_keys_size};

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

/// An author's key, ready to go to solvers.
pub struct Shipment {
    keys: OwnKeys,
    parcel: Parcel,
    relays: Vec<Url>,
    file: Option<PathBuf>,
}

impl RouteOptions {
    /// Packs the author's key for the relays or the file that these flags choose.
    pub fn pack(&self, home: &Home, node: &Node, keys: OwnKeys) -> Result<Shipment> {
        let file = self.key_file.clone();
        let relays =
            if file.is_some() { Vec::new() } else { chosen_relays(home, node, &self.relay)? };
        ensure!(
            file.is_some() || !relays.is_empty(),
            "solvers need your key: pass --relay or --key-file"
        );
        Ok(Shipment { parcel: Parcel::new(keys.bytes().clone())?, keys, relays, file })
    }

    /// Gets the personal key that a puzzle names, and checks that a proof under it shows nothing of a solution.
    pub fn fetch(&self, home: &Home, node: &Node, key: &PuzzleKey, parcel: B256) -> Result<Keys> {
        let keyring = home.keyring()?;
        let commitment = key.commitment();
        let checked = match with_bar("keys", |report| keyring.checked(&LASERS, commitment, report))?
        {
            Some(checked) => checked,
            None => {
                let bytes = self.read(home, node, key, parcel)?;
                with_bar("keys", |report| keyring.admit(&LASERS, commitment, bytes, report))?
            }
        };
        Ok(Keys::for_proving(checked))
    }

    fn read(&self, home: &Home, node: &Node, key: &PuzzleKey, parcel: B256) -> Result<Bytes> {
        let size = personal_keys_size(&LASERS)?;
        if let Some(file) = &self.key_file {
            let bytes = files::read_at_most(file, size as u64);
            return Ok(bytes.with_context(|| format!("cannot use the key {file:?}"))?.into());
        }
        let relays = [safe_relays(key, node), chosen_relays(home, node, &self.relay)?].concat();
        let courier = Courier::new(home.relays(), &relays, clock::system());
        let fetched = with_bar("keys", |report| {
            courier.fetch(parcel, size, as_step("fetching the author's key", report)).block_on()
        });
        fetched.with_context(|| {
            format!("ask the author to run `{FOG} lasers share`, or for a file to pass to --key-file: the key did not come")
        })
    }
}

impl Shipment {
    /// What a puzzle says of it.
    pub fn key(&self) -> PuzzleKey {
        PuzzleKey::personal(&self.keys, &self.parcel, &self.relays)
    }

    /// Sends it to the relays that a published puzzle names too, unless it goes to a file.
    pub fn add_relays_of(&mut self, key: &PuzzleKey, node: &Node) {
        self.relays.extend(safe_relays(key, node));
    }

    /// The flag with which a solver finds it, if that needs one.
    pub fn solvers_flag(&self, node: &Node) -> String {
        match self.relays.first() {
            None => " --key-file FILE".to_owned(),
            Some(relay) if safe_relays(&self.key(), node).is_empty() => format!(" --relay {relay}"),
            Some(_) => String::new(),
        }
    }

    /// Writes the file, or sends the key until each relay has it or has failed. Only the relays that have it are
    /// named from then on. It fails if there is none.
    pub fn send(&mut self, home: &Home) -> Result<()> {
        if let Some(file) = &self.file {
            let is_same = |bytes: Vec<u8>| bytes == **self.keys.bytes();
            let old = files::read_at_most(file, self.keys.bytes().len() as u64);
            ensure!(
                !file.exists() || old.is_ok_and(is_same),
                "{file:?} holds something else: name a new file"
            );
            return files::replace(file, self.keys.bytes());
        }
        let mut sending =
            Courier::new(home.relays(), &self.relays, clock::system()).send(&self.parcel);
        let sent = with_bar("keys", |report| {
            sending.reach_all(as_step("sending your key", report)).block_on()
        });
        for complaint in
            sent.context("your key cannot be sent, so pass another --relay, or --key-file")?
        {
            note(format!("Relay {complaint}"));
            self.relays.retain(|relay| !complaint.is_about(relay));
        }
        Ok(())
    }
}

/// Those of a puzzle's relays that may be reached without the player's consent.
fn safe_relays(key: &PuzzleKey, node: &Node) -> Vec<Url> {
    let safe = key.relays().iter().filter(|relay| is_safe_to_reach(relay, node.chain.network()));
    safe.cloned().collect()
}
