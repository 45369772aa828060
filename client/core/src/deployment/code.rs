//! The creation code of each contract, and the address that it fixes.

use alloy::hex;
use alloy::primitives::{Address, B256, Bytes, address};

use super::error::DeploymentError;
use crate::arena;
use crate::keys::Blueprint;

/// The CREATE2 factory that anvil and nearly every public chain have. It takes a salt and then
/// creation code.
pub const FACTORY: Address = address!("0x4e59b44847b379578588920cA78FbF26c0B4956C");

/// Where the factory puts this code.
pub fn canonical_address(creation_code: &Bytes) -> Address {
    FACTORY.create2_from_code(B256::ZERO, creation_code)
}

pub fn arena() -> Bytes {
    with_arguments(arena::CREATION_CODE, []).expect("the Arena's bytecode is hex")
}

/// The code of each of a game's verifiers, in the order of its circuits.
pub fn verifiers(game: &Blueprint) -> Result<Vec<Bytes>, DeploymentError> {
    game.circuits.iter().map(|circuit| with_arguments(circuit.verifier_code, [])).collect()
}

pub fn rules(game: &Blueprint, verifiers: &[Address]) -> Result<Bytes, DeploymentError> {
    with_arguments(game.rules_code, verifiers.iter().map(|address| address.into_word().0))
}

fn with_arguments(
    code: &str,
    words: impl IntoIterator<Item = [u8; 32]>,
) -> Result<Bytes, DeploymentError> {
    let mut code = hex::decode(code.trim()).map_err(|_| DeploymentError::NotHex)?;
    code.extend(words.into_iter().flatten());
    Ok(code.into())
}
