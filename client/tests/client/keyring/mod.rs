//! Personal keys for whole games: making, admitting and keeping them, and matches under them.

mod keeping;
mod matches;

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use alloy::primitives::{B256, Bytes};
use fogbound::files::{PersonalKeyFolder, open_journal};
use fogbound::game::Blueprint;
use fogbound::{CheckedKeys, Journal, Keyring, OwnKeys, VerifyingKeys};
use fogbound_prover::Fr;
use tempfile::TempDir;
use testkit::maker::Maker;
use verifier_gen::personal::Layout;
use verifier_gen::progress::Report;

/// Somebody with a data folder, laid out as `fog` does it.
struct Person {
    folder: TempDir,
    journal: Arc<Journal>,
    keyring: Keyring,
}

impl Person {
    fn new() -> Self {
        let folder = TempDir::new().unwrap();
        let (journal, keyring) = Self::open(&folder);
        Self { folder, journal, keyring }
    }

    /// Opens the folder as another process would.
    fn open(folder: &TempDir) -> (Arc<Journal>, Keyring) {
        let journal = Arc::new(open_journal(&folder.path().join("journal-2.sqlite")).unwrap());
        let store = PersonalKeyFolder(folder.path().join("personal-keys"));
        (journal.clone(), Keyring::new(Arc::new(store), journal))
    }

    fn file(&self, kind: &str, game: &Blueprint, commitment: B256) -> PathBuf {
        self.folder.path().join(format!("personal-keys/{kind}-{}-{commitment:x}.keys1", game.name))
    }

    fn own(&self, game: &Blueprint) -> OwnKeys {
        self.keyring.own(game, &|_| ()).unwrap()
    }

    fn admit(&self, game: &Blueprint, keys: &OwnKeys) -> CheckedKeys {
        self.keyring.admit(game, keys.commitment(), keys.bytes().clone(), &|_| ()).unwrap()
    }
}

/// Runs `work`, and tells whether it reported any making or checking.
fn with_effort<T>(work: impl FnOnce(Report<'_>) -> T) -> (T, bool) {
    let has_reported = AtomicBool::new(false);
    let result = work(&|_| has_reported.store(true, Ordering::Relaxed));
    (result, has_reported.into_inner())
}

/// Makes a game's keys as a cheater would, who changes each circuit's honest key with `craft`.
fn crafted(game: &Blueprint, craft: impl Fn(usize, Maker) -> Maker) -> (B256, Bytes) {
    let mut bytes = Vec::new();
    let mut verifying_keys = Vec::new();
    for (at, circuit) in game.circuits.iter().enumerate() {
        let r1cs = (circuit.r1cs)().unwrap();
        let honest = Maker::honest([&r1cs.a, &r1cs.b, &r1cs.c], r1cs.inputs, r1cs.variables, 0);
        let key = craft(at, honest).bytes();
        verifying_keys.push(Layout::of(&r1cs).verifying_key(&key).unwrap());
        bytes.extend(key);
    }
    (VerifyingKeys::new(&verifying_keys).unwrap().commitment(), bytes.into())
}

/// Spoils one point of a key, and leaves its verifying key as it is.
fn spoiled(mut maker: Maker) -> Maker {
    maker.l[0] += Fr::from(1);
    maker
}
