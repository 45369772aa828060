use std::sync::Arc;

use alloy::hex;
use alloy::primitives::{Address, B256, Bytes, address};
use anyhow::{Context, Result, bail, ensure};
use verifier_gen::evm::key_words;

use crate::chain::{Budget, Chain, Embedded, Transaction, Wallet};
use crate::game::{Blueprint, Circuit};
use crate::text::FOG;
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
    /// Deploys the Arena and the game of `keys`.
    ///
    /// Development keys on a development chain get fresh contracts. Otherwise each contract is at
    /// an address that its code fixes, and is deployed only if it is not there yet.
    pub fn create(chain: &dyn Chain, wallet: &Wallet, keys: &Keys) -> Result<Self> {
        Self::create_within(None, chain, wallet, keys)
    }

    /// Does what [`Self::create`] does, and pays for it from `budget`.
    pub fn create_within(
        budget: Option<&Arc<Budget>>,
        chain: &dyn Chain,
        wallet: &Wallet,
        keys: &Keys,
    ) -> Result<Self> {
        let network = chain.network();
        keys.permit(network)?;
        let deploy = if network.is_development() && keys.digest.is_zero() {
            deploy_fresh
        } else {
            deploy_once
        };
        Self::place(network.chain_id, keys, |code| deploy(budget.cloned(), chain, wallet, code))
    }

    /// The transactions that would create those contracts of `keys` that the chain lacks, each with its
    /// contract's address.
    pub fn missing(chain: &dyn Chain, keys: &Keys) -> Result<Vec<(Address, Transaction)>> {
        let mut missing = Vec::new();
        Self::place(chain.network().chain_id, keys, |code| {
            let address = canonical_address(&code);
            missing.extend(creation(chain, &code)?.map(|transaction| (address, transaction)));
            Ok(address)
        })?;
        Ok(missing)
    }

    /// Where ceremony keys put their contracts, on any chain and whoever deploys them.
    pub fn canonical(chain_id: u64, keys: &Keys) -> Result<Self> {
        Self::place(chain_id, keys, |code| Ok(canonical_address(&code)))
    }

    /// Where this release's Arena is on every public chain.
    pub fn canonical_arena() -> Result<Address> {
        Ok(canonical_address(&arena_code()?))
    }

    fn place(
        chain_id: u64,
        keys: &Keys,
        mut place: impl FnMut(Bytes) -> Result<Address>,
    ) -> Result<Self> {
        let arena = place(arena_code()?)?;
        let verifiers =
            keys.game.circuits.iter().map(|circuit| place(verifier_code(circuit, keys)?));
        let verifiers = verifiers.collect::<Result<Vec<_>>>()?;
        Ok(Self { chain_id, arena, rules: place(rules_code(&keys.game, &verifiers)?)?, verifiers })
    }

    /// Checks that every address holds this release's code with these keys. It builds the same
    /// contracts in an embedded chain to compare with, and returns that copy.
    pub(crate) fn verify(&self, chain: &dyn Chain, keys: &Keys) -> Result<Embedded> {
        keys.permit(chain.network())?;
        let (expected, found) = (self.chain_id, chain.network().chain_id);
        ensure!(expected == found, "the deployment is on chain {expected}, the node on {found}");
        ensure!(
            self.verifiers.len() == keys.game.circuits.len(),
            "the deployment is of another game"
        );

        // The right code is not enough: its creator could have written credits into its storage.
        // A CREATE2 address also vouches for the constructor.
        ensure!(
            chain.network().is_development() || self.arena == Self::canonical_arena()?,
            "the Arena at {} was not made by this release's constructor",
            self.arena
        );

        let copy = Embedded::default();
        let compare = |what: &str, address: Address, creation_code: Bytes| -> Result<()> {
            let code = chain.code(address)?;
            ensure!(
                !code.is_empty(),
                "the {what} is not deployed at {address}: run `{FOG} deploy`"
            );
            let same = copy.install(address, creation_code)? == code;
            ensure!(same, "the code at {address} is not this release's {what}");
            Ok(())
        };
        compare("Arena", self.arena, arena_code()?)?;
        for (circuit, &address) in keys.game.circuits.iter().zip(&self.verifiers) {
            let what = format!("{} verifier with your keys", circuit.name);
            compare(&what, address, verifier_code(circuit, keys)?)?;
        }
        compare(
            "Rules with these verifiers",
            self.rules,
            rules_code(&keys.game, &self.verifiers)?,
        )?;
        // At any other address, a reorg could put other code.
        ensure!(
            chain.network().is_development() || *self == Self::canonical(found, keys)?,
            "the contracts are not at the addresses that their code fixes: deploy them with `{FOG} deploy`"
        );
        Ok(copy)
    }
}

fn canonical_address(creation_code: &[u8]) -> Address {
    FACTORY.create2_from_code(B256::ZERO, creation_code)
}

fn deploy_fresh(
    budget: Option<Arc<Budget>>,
    chain: &dyn Chain,
    wallet: &Wallet,
    code: Bytes,
) -> Result<Address> {
    let receipt = chain.send(wallet, Transaction { budget, ..Transaction::create(code) })?;
    receipt.created.filter(|_| receipt.success).context("a contract's creation failed")
}

fn deploy_once(
    budget: Option<Arc<Budget>>,
    chain: &dyn Chain,
    wallet: &Wallet,
    code: Bytes,
) -> Result<Address> {
    let address = canonical_address(&code);
    let Some(creation) = creation(chain, &code)? else { return Ok(address) };
    let sent = chain.send(wallet, Transaction { budget, ..creation });
    // A creation also fails when somebody else was first, which is as good.
    if !sent.as_ref().is_ok_and(|receipt| receipt.success) && chain.code(address)?.is_empty() {
        bail!("the creation of {address} was mined and failed, in transaction {}", sent?.hash);
    }
    Ok(address)
}

/// The transaction that puts `code` at its canonical address, unless it is there.
fn creation(chain: &dyn Chain, code: &[u8]) -> Result<Option<Transaction>> {
    if !chain.code(canonical_address(code))?.is_empty() {
        return Ok(None);
    }
    ensure!(!chain.code(FACTORY)?.is_empty(), "this chain has no CREATE2 factory at {FACTORY}");
    let data = [&B256::ZERO[..], code].concat().into();
    Ok(Some(Transaction { to: Some(FACTORY), data, ..Transaction::default() }))
}

fn arena_code() -> Result<Bytes> {
    with_arguments(arena::CREATION_CODE, [])
}

fn verifier_code(circuit: &Circuit, keys: &Keys) -> Result<Bytes> {
    with_arguments(circuit.verifier_code, key_words(keys.verifying_key(circuit)?)?)
}

fn rules_code(game: &Blueprint, verifiers: &[Address]) -> Result<Bytes> {
    with_arguments(game.rules_code, verifiers.iter().map(|address| address.into_word().0))
}

fn with_arguments(code: &str, words: impl IntoIterator<Item = [u8; 32]>) -> Result<Bytes> {
    let mut code = hex::decode(code.trim()).context("a contract's bytecode is not hex")?;
    code.extend(words.into_iter().flatten());
    Ok(code.into())
}
