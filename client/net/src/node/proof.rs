//! Merkle proofs of a contract's storage (EIP-1186).

use alloy::primitives::{Address, B256, U256, keccak256};
use alloy::providers::Provider;
use alloy::rpc::types::EIP1186AccountProofResponse as Proof;
use alloy::trie::proof::verify_proof;
use alloy::trie::{Nibbles, TrieAccount};
use fogbound_core::chain::{ChainError, Proved};

use super::connection::Connection;

/// Asks for the state root of the block at this height, and for a proof of some slots under it.
pub async fn prove(
    node: &Connection,
    contract: Address,
    slots: &[U256],
    height: u64,
) -> Result<Proved, ChainError> {
    let block = node.ask(async |node| node.get_block_by_number(height.into()).await).await?;
    let block = block.ok_or_else(ChainError::lacking_block)?;
    let state_root = block.header.state_root;
    let keys: Vec<B256> = slots.iter().map(|&slot| slot.into()).collect();
    let proof = node.ask(async |node| node.get_proof(contract, keys.clone()).number(height).await);
    let values = proof.await.ok().and_then(|proof| verify(&proof, state_root, contract, &keys));
    Ok(Proved { state_root, values })
}

/// The values of the slots with these keys, if the proof holds.
fn verify(proof: &Proof, state_root: B256, contract: Address, keys: &[B256]) -> Option<Vec<U256>> {
    let account = TrieAccount {
        nonce: proof.nonce,
        balance: proof.balance,
        storage_root: proof.storage_hash,
        code_hash: proof.code_hash,
    };
    let path = Nibbles::unpack(keccak256(contract));
    verify_proof(state_root, path, Some(alloy_rlp::encode(account)), &proof.account_proof).ok()?;
    let value = |(place, key): (usize, &B256)| {
        let slot = proof.storage_proof.get(place)?;
        // A slot that holds zero is not in the trie.
        let leaf = (!slot.value.is_zero()).then(|| alloy_rlp::encode(slot.value));
        verify_proof(proof.storage_hash, Nibbles::unpack(keccak256(key)), leaf, &slot.proof)
            .ok()?;
        Some(slot.value)
    };
    keys.iter().enumerate().map(value).collect()
}
