//! One game's keys, ready to prove with.

use std::sync::{Arc, LazyLock, Weak};

use alloy::primitives::{Address, B256, Bytes};
use fogbound_prover::{Options, Prover, ProvingKey, VerifyingKey};
use verifier_gen::check_key;
use verifier_gen::development::{self, is_development_key};
use verifier_gen::personal::CheckedKey;
use verifier_gen::progress::Report;

use super::blueprint::{Blueprint, Circuit};
use super::cache::CachedKey;
use super::error::KeyError;
use super::personal::{CheckedKeys, OwnKeys};
use super::set::{KeySet, key_file_name};
use super::verifying::{KeyOrigin, VerifyingKeys};
use crate::arena::{Sitter, Terms};
use crate::cache::Cache;
use crate::chain::Network;

/// The proving keys of one game. Each prover is set up when it is first needed.
pub struct Keys {
    game: Blueprint,
    origin: KeyOrigin,
    may_stake: bool,
    /// The keys under which the player proves, one for each circuit.
    keys: Vec<Key>,
    own: VerifyingKeys,
    others: VerifyingKeys,
    /// The player's proving keys as the opponent sent them. It is empty unless they are personal.
    pub(crate) personal_bytes: Bytes,
}

type Loaded = Result<Prover, Arc<KeyError>>;
type Load = Box<dyn FnOnce() -> Loaded + Send>;

struct Key {
    verifying: VerifyingKey,
    prover: Arc<LazyLock<Loaded, Load>>,
}

impl Key {
    fn new(key: ProvingKey) -> Self {
        Self::later(key.points.vk.clone(), || Ok(key))
    }

    fn later(
        verifying: VerifyingKey,
        load: impl FnOnce() -> Result<ProvingKey, KeyError> + Send + 'static,
    ) -> Self {
        let load: Load = Box::new(|| load().map(Prover::new).map_err(Arc::new));
        Self { verifying, prover: Arc::new(LazyLock::new(load)) }
    }

    fn personal(key: CheckedKey) -> Self {
        let verifying = key.verifying_key().clone();
        let load: Load = Box::new(|| Ok(key.into_prover(Options::default())));
        Self { verifying, prover: Arc::new(LazyLock::new(load)) }
    }

    fn development(
        circuit: Circuit,
        cached: Option<CachedKey>,
        report: Report<'_>,
    ) -> Result<Self, KeyError> {
        let Some((digest, verifying)) = cached.as_ref().and_then(CachedKey::load_summary) else {
            return development_key(circuit, cached.as_ref(), report).map(Self::new);
        };
        Ok(Self::later(verifying, move || {
            let key = cached.as_ref().and_then(|cached| cached.load(&digest));
            key.map_or_else(|| development_key(circuit, cached.as_ref(), &|_| ()), Ok)
        }))
    }
}

/// Loads a circuit's development key, or else makes it, and leaves it in the cache with its summary.
fn development_key(
    circuit: Circuit,
    cached: Option<&CachedKey>,
    report: Report<'_>,
) -> Result<ProvingKey, KeyError> {
    let r1cs = (circuit.r1cs)()?;
    let digest = r1cs.digest().to_vec();
    let key = cached.and_then(|cached| cached.load(&digest)).unwrap_or_else(|| {
        let key = development::key(&r1cs, report);
        if let Some(cached) = cached {
            cached.store(&digest, &key);
        }
        key
    });
    check_key(&key.points.vk)?;
    if let Some(cached) = cached {
        cached.store_summary(&(digest, key.points.vk.clone()));
    }
    Ok(key)
}

impl Keys {
    /// The game's development keys, with which anyone can forge a proof.
    ///
    /// They are read from `cache`, and made anew if they are missing, damaged or for another circuit.
    pub fn development(
        game: &Blueprint,
        cache: Option<Arc<dyn Cache>>,
        report: Report<'_>,
    ) -> Result<Self, KeyError> {
        let key = |circuit: &Circuit| {
            let cached = cache.clone().map(|cache| CachedKey::new(cache, game.name, circuit.name));
            Key::development(*circuit, cached, report)
        };
        let keys = game.circuits.iter().map(key).collect::<Result<_, _>>()?;
        Ok(Self::shared(game, KeyOrigin::Development, keys)?.trusted())
    }

    /// Keys to stake with in a match of two. The player proves under `checked`, and the opponent under `made`.
    pub fn personal(made: &OwnKeys, checked: CheckedKeys) -> Result<Self, KeyError> {
        if made.game.name != checked.game.name {
            return Err(KeyError::OtherGame(made.game.name));
        }
        Ok(Self::under(checked, made.verifying.clone()).trusted())
    }

    /// Keys with which to prove something to their maker outside a match, such as a puzzle's solution.
    pub fn for_proving(checked: CheckedKeys) -> Self {
        Self::under(checked, VerifyingKeys::default())
    }

    /// Personal keys that are not fit for staking, since anybody may have made `others`.
    pub(crate) fn under(checked: CheckedKeys, others: VerifyingKeys) -> Self {
        Self {
            game: checked.game,
            origin: KeyOrigin::Personal,
            may_stake: false,
            personal_bytes: checked.bytes().clone(),
            keys: checked.keys.into_iter().map(Key::personal).collect(),
            own: checked.verifying,
            others,
        }
    }

    /// Keys under which all seats prove.
    fn shared(game: &Blueprint, origin: KeyOrigin, keys: Vec<Key>) -> Result<Self, KeyError> {
        let own = VerifyingKeys::new(keys.iter().map(|key| &key.verifying))?;
        let (others, personal_bytes) = (own.clone(), Bytes::new());
        Ok(Self { game: *game, origin, may_stake: false, keys, own, others, personal_bytes })
    }

    /// A game's keys from `set`. They serve to go on with a match, but not to stake.
    pub fn of(set: &KeySet, game: &Blueprint) -> Result<Self, KeyError> {
        let keys = game.circuits.iter().map(|circuit| set.key(game, circuit).map(Key::new));
        let keys = keys.collect::<Result<_, _>>()?;
        Self::shared(game, KeyOrigin::Ceremony(set.digest()), keys)
    }

    /// A game's keys from `part`, which is what is left of the set with this digest. Reading a key checks
    /// that its points are on the curve, and its constraints are compared here.
    pub(crate) fn of_part(part: &KeySet, digest: B256, game: &Blueprint) -> Result<Self, KeyError> {
        let key = |circuit: &Circuit| {
            let key = part.key(game, circuit)?;
            let r1cs = (circuit.r1cs)()?;
            let fits = key.a.starts_with(&r1cs.a) && key.b.starts_with(&r1cs.b);
            fits.then(|| Key::new(key))
                .ok_or_else(|| KeyError::DamagedKey(key_file_name(game, circuit)))
        };
        let keys = game.circuits.iter().map(key).collect::<Result<_, _>>()?;
        Self::shared(game, KeyOrigin::Ceremony(digest), keys)
    }

    /// Marks the keys as fit for staking. Only the vault and the keyring know whether they are.
    pub(crate) fn trusted(self) -> Self {
        Self { may_stake: true, ..self }
    }

    /// The game that they serve.
    pub fn game(&self) -> &Blueprint {
        &self.game
    }

    /// Who made them.
    pub fn origin(&self) -> KeyOrigin {
        self.origin
    }

    /// The verifying keys under which the player's seat proves.
    pub fn own(&self) -> &VerifyingKeys {
        &self.own
    }

    /// The verifying keys under which every other seat proves.
    pub fn others(&self) -> &VerifyingKeys {
        &self.others
    }

    /// Each seat's verifying keys in a match of `player`. It fails unless the terms give every seat these keys.
    pub(crate) fn by_seat(
        &self,
        terms: &Terms,
        player: Address,
    ) -> Result<Vec<VerifyingKeys>, KeyError> {
        if self.origin == KeyOrigin::Personal && terms.seats() != 2 {
            return Err(KeyError::NotOneOfTwo);
        }
        let of_seat = |(seat, sitter): (u8, &Sitter)| {
            let keys = if sitter.player == player { &self.own } else { &self.others };
            (keys.commitment() == sitter.keys)
                .then(|| keys.clone())
                .ok_or(KeyError::OtherKeys(seat))
        };
        (0..=u8::MAX).zip(&terms.sitters).map(of_seat).collect()
    }

    /// Whether money may ride on proofs under them, on a chain that [permits](Self::permit) them.
    pub fn may_stake(&self) -> bool {
        self.may_stake
    }

    /// A job that sets up all provers, for a front end to run on a spare thread while a match starts.
    /// It stops early once the keys are dropped.
    pub fn preparation(&self) -> impl FnOnce() + Send + use<> {
        let provers: Vec<_> = self.keys.iter().map(|key| Arc::downgrade(&key.prover)).collect();
        move || {
            for prover in provers.iter().filter_map(Weak::upgrade) {
                LazyLock::force(&prover);
            }
        }
    }

    /// Sets up one more prover or builds a slice of tables, on the calling thread, and tells whether more
    /// remains. It is for a front end that has no spare thread.
    pub fn warm_up_slice(&self) -> bool {
        if let Some(key) = self.keys.iter().find(|key| LazyLock::get(&key.prover).is_none()) {
            LazyLock::force(&key.prover);
            return true;
        }
        // A game's first circuit tends to serve its opening alone, so its tables come last.
        self.keys
            .iter()
            .rev()
            .flat_map(|key| key.prover.as_ref().as_ref())
            .any(Prover::warm_up_slice)
    }

    fn key(&self, circuit: &Circuit) -> Result<&Key, KeyError> {
        let at = self.game.circuits.iter().position(|known| known.name == circuit.name);
        Ok(&self.keys[at.ok_or(KeyError::UnknownCircuit(circuit.name))?])
    }

    /// The prover for one of the game's circuits. It waits until that is set up.
    pub fn prover(&self, circuit: &Circuit) -> Result<&Prover, KeyError> {
        let loaded: &Loaded = &self.key(circuit)?.prover;
        loaded.as_ref().map_err(|error| KeyError::NotLoaded(error.clone()))
    }

    pub(crate) fn verifying_key(&self, circuit: &Circuit) -> Result<&VerifyingKey, KeyError> {
        Ok(&self.key(circuit)?.verifying)
    }

    /// Refuses development keys on any chain where money could be real.
    pub fn permit(&self, network: Network) -> Result<(), KeyError> {
        let is_forgeable = self.keys.iter().any(|key| is_development_key(&key.verifying));
        if !is_forgeable || network.is_development() {
            Ok(())
        } else if network.local {
            Err(KeyError::PublicChain(network.chain_id))
        } else {
            Err(KeyError::RemoteNode)
        }
    }
}
