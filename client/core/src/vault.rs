//! One player's verified keys from ceremonies, and why that player may trust them.

use std::sync::Arc;

use alloy::primitives::{B256, keccak256};
use rand::rngs::OsRng;
use verifier_gen::ceremony::{self, Contribution, Hash, Powers, Tolerance, VerifiedKey};
use verifier_gen::check_key;
use verifier_gen::progress::Report;

use crate::error::Error;
use crate::journal::{Fact, Journal};
use crate::keys::{Blueprint, Circuit, KeyError, KeySet, Keys, Outline, key_file_name};

type Result<T, E = Error> = std::result::Result<T, E>;

/// Where a front end keeps its copies of key sets. Running matches need them, so it must not lose one.
pub trait KeyStore {
    /// The set that was saved under this digest, if there is one. The vault checks the digest.
    fn load(&self, digest: B256) -> Result<Option<KeySet>, KeyError>;

    /// One file of the set that was saved under this digest, whatever has become of the others.
    fn load_file(&self, digest: B256, name: &str) -> Result<Vec<u8>, KeyError>;

    /// Saves a set under its digest.
    fn save(&self, set: &KeySet) -> Result<(), KeyError>;
}

/// Why a player may believe that nobody can forge proofs with a set of keys.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Standing {
    /// Every key holds a contribution that this player made.
    Contributed,
    /// The player has pinned the digest.
    Pinned,
    /// The player has no reason to trust them.
    Foreign,
}

/// A player's key sets. It alone gives out ceremony keys with which a client will stake.
pub struct Vault {
    store: Box<dyn KeyStore>,
    journal: Arc<Journal>,
}

impl Vault {
    /// A vault whose sets are in `store`, and whose reasons for trust are in `journal`.
    pub fn new(store: impl KeyStore + 'static, journal: Arc<Journal>) -> Self {
        Self { store: Box::new(store), journal }
    }

    /// The digests of the powers of tau that the player has pinned.
    pub fn pinned_powers(&self) -> Result<Vec<Hash>> {
        let pinned = self.journal.facts(Fact::PinnedPowers)?;
        Ok(pinned.into_iter().filter_map(|hash| hash.try_into().ok()).map(Hash).collect())
    }

    /// Trusts the makers of these powers of tau.
    pub fn pin_powers(&self, digest: Hash) -> Result<()> {
        Ok(self.journal.note(Fact::PinnedPowers, &digest.0)?)
    }

    /// Trusts the contributors to these keys. They must still verify.
    pub fn pin_keys(&self, digest: B256) -> Result<()> {
        Ok(self.journal.note(Fact::PinnedKeys, &digest[..])?)
    }

    /// Verifies `set` against this program's circuits, unless that was done before, and keeps a copy.
    /// `powers` is called only if something is left to verify.
    pub fn admit<E: From<Error>>(
        &self,
        set: &KeySet,
        powers: impl FnOnce() -> Result<Powers, E>,
        report: Report<'_>,
    ) -> Result<(), E> {
        let mut unverified: Vec<&Blueprint> = Vec::new();
        for game in set.games() {
            if !self.has_verified(set, game)? {
                unverified.push(game);
            }
        }
        if !unverified.is_empty() {
            let powers = powers()?;
            for game in unverified {
                self.verify_game(set, game, &powers, report)?;
            }
        }
        Ok(self.keep(set)?)
    }

    /// Verifies the keys of one game, and notes that in the journal.
    fn verify_game(
        &self,
        set: &KeySet,
        game: &Blueprint,
        powers: &Powers,
        report: Report<'_>,
    ) -> Result<()> {
        for circuit in game.circuits {
            // A player's own contribution was made for this program's circuit, whatever the
            // key's circuit hash says. Anybody else's needs that hash to show it.
            let any_circuit_hash = self.has_contributed(set, game, circuit)?;
            let tolerance = Tolerance { any_circuit_hash, ..Tolerance::default() };
            verify(tolerance, set, game, circuit, powers, report)?;
        }
        Ok(self.journal.note(Fact::Verified, &stamp(set, game)?[..])?)
    }

    /// Keeps a copy of a set that is verified, and lists it.
    fn keep(&self, set: &KeySet) -> Result<()> {
        self.store(set)?;
        Ok(self.journal.note(Fact::Admitted, &set.digest()[..])?)
    }

    /// Whether `set` has been verified against this program's circuits for `game`.
    pub fn has_verified(&self, set: &KeySet, game: &Blueprint) -> Result<bool> {
        Ok(self.journal.knows(Fact::Verified, &stamp(set, game)?[..])?)
    }

    /// Keeps a copy of `set`, which makes it no more trusted.
    pub fn store(&self, set: &KeySet) -> Result<()> {
        if self.get(set.digest()).is_ok() { Ok(()) } else { Ok(self.store.save(set)?) }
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
        verified: impl Fn(&Blueprint, &Circuit) -> Result<VerifiedKey, KeyError>,
    ) -> Result<KeySet> {
        let set = KeySet::new(games.to_vec(), |game, circuit| -> Result<Vec<u8>> {
            let mut key = verified(game, circuit)?;
            let contribution =
                ceremony::contribute(&mut key, name, &mut OsRng, report).map_err(KeyError::from)?;
            check_key(&key.key().points.vk).map_err(KeyError::from)?;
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

    /// The copy with this digest.
    pub fn get(&self, digest: B256) -> Result<KeySet> {
        let set = self.store.load(digest)?.ok_or(KeyError::Missing(digest))?;
        if set.digest() != digest {
            return Err(KeyError::Damaged(digest).into());
        }
        Ok(set)
    }

    /// A game's keys, to go on with a match that the journal knows. Only that game's files are needed.
    ///
    /// If the set is not whole, its digest vouches for nothing, so each key is checked against its circuit.
    /// A [`Client`](crate::Client) then compares the verifying keys with those of the match's terms.
    pub fn keys_of_match(&self, digest: B256, game: &Blueprint) -> Result<Keys> {
        if let Ok(set) = self.get(digest) {
            return Ok(Keys::of(&set, game)?);
        }
        let part = KeySet::new(vec![*game], |game, circuit| {
            self.store.load_file(digest, &key_file_name(game, circuit))
        })?;
        Ok(Keys::of_part(&part, digest, game)?)
    }

    /// The newest admitted set that serves all of `games`. One that the player may stake on comes first.
    pub fn newest(&self, games: &[Blueprint]) -> Result<Option<KeySet>> {
        let mut foreign = None;
        for digest in self.digests()? {
            let Ok(set) = self.get(digest) else { continue };
            if games.iter().all(|game| Blueprint::find(set.games(), game.name).is_ok()) {
                if self.standing(&set, &set.games()[0])? != Standing::Foreign {
                    return Ok(Some(set));
                }
                foreign.get_or_insert(set);
            }
        }
        Ok(foreign)
    }

    /// The contributions to each key of a game, and whether each is this player's.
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
        if !self.has_verified(set, game)? {
            return Err(KeyError::Unverified(set.digest(), game.name).into());
        }
        if self.standing(set, game)? == Standing::Foreign {
            return Err(KeyError::Foreign(set.digest()).into());
        }
        Ok(Keys::of(set, game)?.trusted())
    }
}

fn verify(
    tolerance: Tolerance,
    set: &KeySet,
    game: &Blueprint,
    circuit: &Circuit,
    powers: &Powers,
    report: Report<'_>,
) -> Result<VerifiedKey, KeyError> {
    let key = set.key(game, circuit)?;
    ceremony::verify_with(tolerance, key, &(circuit.r1cs)()?, powers, report)
        .map_err(|cause| KeyError::Invalid(key_file_name(game, circuit), cause))
}

/// What the journal notes of verified keys. It covers the circuits too, so that a release
/// with other circuits verifies again.
fn stamp(set: &KeySet, game: &Blueprint) -> Result<B256, KeyError> {
    let mut parts = vec![set.digest().0, keccak256(game.name).0];
    for circuit in game.circuits {
        parts.push(Outline::of(circuit)?.digest);
    }
    Ok(keccak256(parts.as_flattened()))
}
