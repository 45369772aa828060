//! Keys, chains, terms and other values that several tests start from.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, OnceLock};

use alloy::primitives::aliases::{U40, U96};
use alloy::primitives::{Address, B256, Bytes, keccak256};
use fogbound::arena::{Sitter, Terms};
use fogbound::chain::{Embedded, development_wallet};
use fogbound::clock::Clock;
use fogbound::game::{Blueprint, Game};
use fogbound::{Deployment, Invitation, KeyOrigin, Keys, Stakes};
use rand::SeedableRng;
use rand_chacha::ChaCha20Rng;

pub const STAKE: u64 = 1200;
pub const BOND: u64 = 120;
pub const CLOCK: u32 = 600;

pub fn rng(seed: u64) -> ChaCha20Rng {
    ChaCha20Rng::seed_from_u64(seed)
}

/// A game's development keys, which are made once for all tests.
pub fn keys<G: Game>() -> Arc<Keys> {
    type Slot = Arc<OnceLock<Arc<Keys>>>;
    static SLOTS: Mutex<BTreeMap<&str, Slot>> = Mutex::new(BTreeMap::new());
    let slot = SLOTS.lock().unwrap().entry(G::NAME).or_default().clone();
    let make = || Arc::new(Keys::development(&Blueprint::of::<G>(), None, &|_| ()).unwrap());
    slot.get_or_init(make).clone()
}

/// An embedded chain on which the first four development accounts have money.
pub fn funded_chain(clock: Arc<dyn Clock>) -> Arc<Embedded> {
    let chain = Embedded::with_clock(clock);
    for index in 0..4 {
        chain.fund(development_wallet(index).address());
    }
    Arc::new(chain)
}

/// The development accounts after the first, for a match of so many seats.
pub fn guests(seats: u8) -> Vec<Address> {
    (1..seats).map(|seat| development_wallet(seat).address()).collect()
}

/// The terms of a match of two on the chain, with [`STAKE`], [`BOND`] and [`CLOCK`].
pub fn stakes() -> Stakes {
    Stakes {
        stake: U96::from(STAKE),
        bond: U96::from(BOND),
        clock: CLOCK,
        open_for: CLOCK,
        confirmations: 1,
        reserve: 0,
        guests: guests(2),
        channel: None,
    }
}

/// The verdict of a contract that refuses a call with the error of this name.
pub fn error(name: &str) -> Result<(), Bytes> {
    Err(Bytes::copy_from_slice(&keccak256(format!("{name}()"))[..4]))
}

/// An invitation in which no field is empty.
pub fn invitation() -> Invitation {
    let sitter = |byte| Sitter {
        player: Address::repeat_byte(byte),
        signer: Address::repeat_byte(byte + 1),
        nonce: B256::repeat_byte(3),
        keys: B256::repeat_byte(2),
    };
    let terms = Terms {
        rules: Address::repeat_byte(4),
        config: Bytes::from([1]),
        stake: U96::MAX,
        bond: U96::from(5),
        clock: 600,
        expiry: U40::from(7),
        confirmations: 3,
        reserve: 900,
        sitters: [1, 8].map(sitter).into(),
        patience: 60,
        relays: "wss://relay.example".to_owned(),
    };
    let arena = Address::repeat_byte(9);
    let rules = terms.rules;
    let verifiers = vec![Address::repeat_byte(6)];
    let deployment = Deployment { chain_id: u64::MAX, arena, rules, verifiers };
    Invitation::new("game", KeyOrigin::Ceremony(B256::repeat_byte(5)), deployment, terms, 10)
}
