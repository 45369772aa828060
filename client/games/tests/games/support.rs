//! What the tests of every game share.

use alloy::primitives::{B256, Bytes};
use fogbound_core::game::{Illegal, Programmable, Seat};
use rand::SeedableRng;
use rand_chacha::ChaCha20Rng;
use serde_json::{Value, json};

pub fn rng(seed: u64) -> ChaCha20Rng {
    ChaCha20Rng::seed_from_u64(seed)
}

pub fn seat(number: u8, config: Bytes, attachment: Bytes) -> Seat {
    Seat { number, seats: 2, context: B256::ZERO, config, attachment }
}

/// The view as a program gets it.
pub fn view_of<G: Programmable>(view: &G::View) -> Value {
    json!(G::json_view(view))
}

/// The choices as a program gets them.
pub fn choices_of<G: Programmable>(view: &G::View, rng: &mut ChaCha20Rng) -> Vec<Value> {
    G::choices(view, rng).into_iter().map(|choice| json!(choice)).collect()
}

/// Reads a program's choice, or gives the reason for refusing it.
pub fn read<G: Programmable>(view: &G::View, choice: &Value) -> Result<G::Choice, String> {
    let choice = serde_json::from_value(choice.clone()).map_err(|error| error.to_string())?;
    G::read_choice(view, choice).map_err(|Illegal(reason)| reason)
}

/// Requires that each choice is refused, for a reason that holds the text beside it.
pub fn assert_refused<G: Programmable>(view: &G::View, cases: &[(Value, &str)]) {
    for (choice, expected) in cases {
        let reason = read::<G>(view, choice).err().unwrap_or_else(|| panic!("{choice} passed"));
        assert!(reason.contains(expected), "{choice}: {reason}");
    }
}
