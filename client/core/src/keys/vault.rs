//! One player's verified keys, and why that player may trust them.

use std::collections::btree_map::{BTreeMap, Entry};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use alloy::primitives::{B256, keccak256};
use anyhow::{Context, Result, ensure};
use rand::rngs::OsRng;
use verifier_gen::ceremony::{
    self, CeremonyError, Contribution, Hash, Powers, Tolerance, VerifiedKey,
};
use verifier_gen::check_key;
use verifier_gen::progress::Report;

use super::set::file_name;
use super::{Key, KeySet, Keys};
use crate::Journal;
use crate::game::{Blueprint, Circuit};
use crate::journal::Fact;
use crate::text::FOG;

/// Why a player may believe that nobody can forge proofs with a set of keys.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Standing {
    /// Every key holds a contribution that this player made.
    Contributed,
    /// The player has pinned the digest.
    Pinned,
    /// There is no reason to.
    Foreign,
}

/// Copies of key sets, each in a folder named after its digest.
pub struct Vault {
    folder: PathBuf,
    journal: Arc<Journal>,
    games: Vec<Blueprint>,
}

impl Vault {
    /// A vault in `folder` for keys of these games.
    pub fn new(folder: PathBuf, journal: Arc<Journal>, games: Vec<Blueprint>) -> Self {
        Self { folder, journal, games }
    }

    /// Opens powers of tau that are published, or that the player has pinned.
    pub fn powers(&self, path: &Path, report: Report<'_>) -> Result<Powers> {
        let pinned = self.journal.facts(Fact::PinnedPowers)?;
        let pinned: Vec<Hash> =
            pinned.into_iter().filter_map(|hash| hash.try_into().ok()).map(Hash).collect();
        Powers::open(path, &pinned, report).map_err(|error| match error {
            CeremonyError::UntrustedPowers(_) => {
                anyhow::anyhow!(
                    "{error}\nIf you trust its makers, run `{FOG} keys trust` with that digest"
                )
            }
            error => error.into(),
        })
    }

    /// Trusts the makers of these powers of tau.
    pub fn pin_powers(&self, digest: Hash) -> Result<()> {
        self.journal.note(Fact::PinnedPowers, &digest.0)
    }

    /// Trusts the contributors to these keys. They must still verify.
    pub fn pin_keys(&self, digest: B256) -> Result<()> {
        self.journal.note(Fact::PinnedKeys, &digest[..])
    }

    /// Verifies `set` against this program's circuits, unless that was done before, and keeps a copy.
    pub fn admit(
        &self,
        set: &KeySet,
        powers: impl FnOnce() -> Result<Powers>,
        report: Report<'_>,
    ) -> Result<()> {
        let mut unverified: Vec<&Blueprint> = Vec::new();
        for game in set.games() {
            unverified.extend((!self.has_verified(set, game)?).then_some(game));
        }
        if !unverified.is_empty() {
            let powers = powers()?;
            for game in unverified {
                for circuit in game.circuits {
                    // A player's own contribution was made for this program's circuit, whatever the
                    // key's circuit hash says. Anybody else's needs that hash to show it.
                    let any_circuit_hash = self.has_contributed(set, game, circuit)?;
                    let tolerance = Tolerance { any_circuit_hash, ..Tolerance::default() };
                    verify(tolerance, set, game, circuit, &powers, report)?;
                }
                self.journal.note(Fact::Verified, &stamp(set, game)?[..])?;
            }
        }
        self.keep(set)
    }

    /// Keeps a copy of a set that is verified, and lists it.
    fn keep(&self, set: &KeySet) -> Result<()> {
        self.store(set)?;
        self.journal.note(Fact::Admitted, &set.digest()[..])
    }

    /// Whether `set` has been verified against this program's circuits for `game`.
    pub(crate) fn has_verified(&self, set: &KeySet, game: &Blueprint) -> Result<bool> {
        self.journal.knows(Fact::Verified, &stamp(set, game)?[..])
    }

    /// Keeps a copy of `set`, which makes it no more trusted.
    pub fn store(&self, set: &KeySet) -> Result<()> {
        if self.get(set.digest()).is_ok() { Ok(()) } else { set.write(&self.path(set.digest())) }
    }

    /// Starts keys for `games` with a fresh secret of this player's in each, and admits them.
    pub fn start(
        &self,
        games: &[Blueprint],
        name: &str,
        powers: &Powers,
        report: Report<'_>,
    ) -> Result<KeySet> {
        self.add_secrets(games, name, report, |_, circuit| {
            Ok(ceremony::start(&(circuit.r1cs)()?, powers, report)?)
        })
    }

    /// Verifies every key of `set`, adds a fresh secret of this player's to it, and admits the result.
    pub fn contribute(
        &self,
        set: &KeySet,
        name: &str,
        powers: &Powers,
        report: Report<'_>,
    ) -> Result<KeySet> {
        // The circuits are this program's own, and the secret that counts is about to be added.
        let tolerance =
            Tolerance { no_secret_yet: true, any_circuit_hash: true, bellman_form: false };
        self.add_secrets(set.games(), name, report, |game, circuit| {
            verify(tolerance, set, game, circuit, powers, report)
        })
    }

    /// Contributes to each key that `verified` gives. A contribution keeps a key valid, so the result
    /// is not verified again.
    fn add_secrets(
        &self,
        games: &[Blueprint],
        name: &str,
        report: Report<'_>,
        verified: impl Fn(&Blueprint, &Circuit) -> Result<VerifiedKey>,
    ) -> Result<KeySet> {
        let set = KeySet::with(games.to_vec(), |game, circuit| {
            let mut key = verified(game, circuit)?;
            let contribution = ceremony::contribute(&mut key, name, &mut OsRng, report)?;
            check_key(&key.key().points.vk)?;
            self.journal.note(Fact::Contribution, &contribution.hash().0)?;
            Ok(key.key().to_zkey())
        })?;
        for game in set.games() {
            self.journal.note(Fact::Verified, &stamp(&set, game)?[..])?;
        }
        self.keep(&set)?;
        Ok(set)
    }

    /// The digests of the admitted sets, newest first.
    pub fn digests(&self) -> Result<Vec<B256>> {
        let digests = self.journal.facts(Fact::Admitted)?.into_iter().rev();
        Ok(digests.filter_map(|digest| B256::try_from(&digest[..]).ok()).collect())
    }

    /// Where the copy with this digest is, or would be.
    pub fn path(&self, digest: B256) -> PathBuf {
        self.folder.join(format!("{digest:x}"))
    }

    /// Whether `folder` is one of the copies, which running matches need unchanged.
    pub fn holds(&self, folder: &Path) -> bool {
        let [own, folder] = [&self.folder, folder].map(|path| path.canonicalize().ok());
        own.zip(folder).is_some_and(|(own, folder)| folder.starts_with(own))
    }

    /// The copy with this digest.
    pub fn get(&self, digest: B256) -> Result<KeySet> {
        let path = self.path(digest);
        ensure!(
            KeySet::is_at(&path),
            "you do not have the keys {digest:x}: get their folder, and run `{FOG} keys verify` on it"
        );
        let set = KeySet::read(&path, &self.games)?;
        ensure!(
            set.digest() == digest,
            "{path:?} is damaged: run `{FOG} keys verify` on another copy"
        );
        Ok(set)
    }

    /// For each key of a game, its contributions and whether each is this player's.
    pub fn contributions(
        &self,
        set: &KeySet,
        game: &Blueprint,
    ) -> Result<Vec<Vec<(Contribution, bool)>>> {
        game.circuits.iter().map(|circuit| self.contributions_to(set, game, circuit)).collect()
    }

    fn contributions_to(
        &self,
        set: &KeySet,
        game: &Blueprint,
        circuit: &Circuit,
    ) -> Result<Vec<(Contribution, bool)>> {
        let own = self.journal.facts(Fact::Contribution)?;
        let mark = |contribution: Contribution| {
            let is_own = own.contains(&contribution.hash().0.to_vec());
            (contribution, is_own)
        };
        Ok(set.transcript(game, circuit)?.contributions.into_iter().map(mark).collect())
    }

    /// Whether the key of one circuit lists a contribution of this player's.
    fn has_contributed(&self, set: &KeySet, game: &Blueprint, circuit: &Circuit) -> Result<bool> {
        Ok(self.contributions_to(set, game, circuit)?.iter().any(|(_, is_own)| *is_own))
    }

    /// The standing of a game's keys, if they verify.
    pub fn standing(&self, set: &KeySet, game: &Blueprint) -> Result<Standing> {
        let mut is_in_all = true;
        for circuit in game.circuits {
            is_in_all &= self.has_contributed(set, game, circuit)?;
        }
        Ok(if is_in_all {
            Standing::Contributed
        } else if self.journal.knows(Fact::PinnedKeys, &set.digest()[..])? {
            Standing::Pinned
        } else {
            Standing::Foreign
        })
    }

    /// A game's keys, for staking. They must have been admitted, and must not be foreign.
    pub fn keys_to_stake(&self, set: &KeySet, game: &Blueprint) -> Result<Keys> {
        let digest = set.digest();
        let verified = self.has_verified(set, game)?;
        ensure!(verified, "the keys {digest:x} have not been verified for {}", game.name);
        ensure!(
            self.standing(set, game)? != Standing::Foreign,
            "you did not contribute to these keys, so those who did could forge proofs and take your stake.\n\
             Run `{FOG} keys contribute` on their folder and send it back, for a new match. Or, if you trust \
             a contributor who is not your opponent, run `{FOG} keys trust {digest:x}`"
        );
        Ok(Keys { may_stake: true, ..Keys::of(set, game)? })
    }
}

impl Keys {
    /// A game's keys from `set`. They serve to deploy and to go on with a match, but not to stake.
    pub fn of(set: &KeySet, game: &Blueprint) -> Result<Self> {
        let keys = game.circuits.iter().map(|circuit| set.key(game, circuit).map(Key::new));
        Ok(Self::loading(*game, set.digest(), false, keys.collect::<Result<_>>()?))
    }
}

fn verify(
    tolerance: Tolerance,
    set: &KeySet,
    game: &Blueprint,
    circuit: &Circuit,
    powers: &Powers,
    report: Report<'_>,
) -> Result<VerifiedKey> {
    let key = set.key(game, circuit)?;
    ceremony::verify_with(tolerance, key, &(circuit.r1cs)()?, powers, report)
        .with_context(|| format!("{} does not verify", file_name(game, circuit)))
}

/// Covers the circuits too, so that a release with other circuits verifies again.
fn stamp(set: &KeySet, game: &Blueprint) -> Result<B256> {
    let mut parts = vec![set.digest().0, keccak256(game.name).0];
    for circuit in game.circuits {
        parts.push(digest_of(circuit)?);
    }
    Ok(keccak256(parts.as_flattened()))
}

/// A large circuit takes a second to build, so each is built once in a process.
fn digest_of(circuit: &Circuit) -> Result<[u8; 32]> {
    static BY_BUILDER: Mutex<BTreeMap<usize, [u8; 32]>> = Mutex::new(BTreeMap::new());
    let mut known = BY_BUILDER.lock().unwrap_or_else(PoisonError::into_inner);
    Ok(match known.entry(circuit.r1cs as usize) {
        Entry::Occupied(entry) => *entry.get(),
        Entry::Vacant(entry) => *entry.insert((circuit.r1cs)()?.digest()),
    })
}
