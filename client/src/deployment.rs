use alloy::hex;
use alloy::primitives::{Address, Bytes};
use anyhow::{Context, Result, ensure};
use verifier_gen::evm::key_words;

use crate::chain::{Chain, Embedded, Transaction, Wallet};
use crate::game::{Circuit, Game};
use crate::{Keys, arena};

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
        let deploy = |code: Bytes| -> Result<Address> {
            let receipt = chain.send(wallet, Transaction::create(code))?;
            receipt.created.filter(|_| receipt.success).context("a contract's creation reverted")
        };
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
