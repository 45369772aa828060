use alloy::hex;
use alloy::primitives::{Address, B256, Bytes, address};
use anyhow::{Context, Result, ensure};
use verifier_gen::evm::key_words;

use crate::chain::{Chain, Embedded, Transaction, Wallet};
use crate::game::{Circuit, Game};
use crate::{Keys, arena};

/// The CREATE2 factory that anvil and nearly every public chain have. It takes a salt and then
/// creation code.
const FACTORY: Address = address!("0x4e59b44847b379578588920cA78FbF26c0B4956C");

/// Where the Arena and one game's contracts are.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Deployment {
    /// The chain that they are on.
    pub chain_id: u64,
    /// The Arena.
    pub arena: Address,
    /// The game's Rules.
    pub rules: Address,
    /// A verifier for each of the game's circuits.
    pub verifiers: Vec<Address>,
}

impl Deployment {
    /// Deploys the Arena and a game.
    pub fn create<G: Game>(chain: &dyn Chain, wallet: &Wallet, keys: &Keys) -> Result<Self> {
        keys.permit(chain.network())?;
        let deploy = |code: Bytes| deploy(chain, wallet, code);
        let arena = deploy(arena_code()?)?;
        let verifiers = G::CIRCUITS.iter().map(|circuit| deploy(verifier_code(circuit, keys)?));
        let verifiers = verifiers.collect::<Result<Vec<_>>>()?;
        let rules = deploy(rules_code::<G>(&verifiers)?)?;
        Ok(Self { chain_id: chain.network().chain_id, arena, rules, verifiers })
    }

    /// Checks that every address holds this release's code with these keys. It builds the same
    /// contracts in an embedded chain to compare with, and returns that copy.
    pub(crate) fn verify<G: Game>(&self, chain: &dyn Chain, keys: &Keys) -> Result<Embedded> {
        keys.permit(chain.network())?;
        let (expected, found) = (self.chain_id, chain.network().chain_id);
        ensure!(expected == found, "the deployment is on chain {expected}, the node on {found}");
        ensure!(self.verifiers.len() == G::CIRCUITS.len(), "the deployment is of another game");

        // The right code is not enough: its creator could have written credits into its storage.
        // A CREATE2 address also vouches for the constructor.
        ensure!(
            chain.network().is_development() || self.arena == canonical_address(&arena_code()?),
            "the Arena at {} was not made by this release's constructor",
            self.arena
        );

        let copy = Embedded::default();
        let compare = |what: &str, address: Address, creation_code: Bytes| -> Result<()> {
            let same = copy.install(address, creation_code)? == chain.code(address)?;
            ensure!(same, "the code at {address} is not this release's {what}");
            Ok(())
        };
        compare("Arena", self.arena, arena_code()?)?;
        for (circuit, &address) in G::CIRCUITS.iter().zip(&self.verifiers) {
            let what = format!("{} verifier with your keys", circuit.name);
            compare(&what, address, verifier_code(circuit, keys)?)?;
        }
        compare("Rules with these verifiers", self.rules, rules_code::<G>(&self.verifiers)?)?;
        Ok(copy)
    }
}

fn canonical_address(creation_code: &[u8]) -> Address {
    FACTORY.create2_from_code(B256::ZERO, creation_code)
}

/// A development chain gets a fresh contract. Any other has each contract once, at an address
/// that its code fixes.
fn deploy(chain: &dyn Chain, wallet: &Wallet, code: Bytes) -> Result<Address> {
    const FAILED: &str = "a contract's creation failed";
    if chain.network().is_development() {
        let receipt = chain.send(wallet, Transaction::create(code))?;
        return receipt.created.filter(|_| receipt.success).context(FAILED);
    }
    let address = canonical_address(&code);
    if chain.code(address)?.is_empty() {
        ensure!(!chain.code(FACTORY)?.is_empty(), "this chain has no CREATE2 factory at {FACTORY}");
        let data = [&B256::ZERO[..], &code].concat().into();
        let creation = Transaction { to: Some(FACTORY), data, ..Transaction::default() };
        ensure!(chain.send(wallet, creation)?.success, FAILED);
    }
    Ok(address)
}

fn arena_code() -> Result<Bytes> {
    with_arguments(arena::CREATION_CODE, [])
}

fn verifier_code(circuit: &Circuit, keys: &Keys) -> Result<Bytes> {
    with_arguments(circuit.verifier_code, key_words(keys.prover(circuit)?.verifying_key())?)
}

fn rules_code<G: Game>(verifiers: &[Address]) -> Result<Bytes> {
    with_arguments(G::RULES_CODE, verifiers.iter().map(|address| address.into_word().0))
}

fn with_arguments(code: &str, words: impl IntoIterator<Item = [u8; 32]>) -> Result<Bytes> {
    let mut code = hex::decode(code.trim()).context("a contract's bytecode is not hex")?;
    code.extend(words.into_iter().flatten());
    Ok(code.into())
}
