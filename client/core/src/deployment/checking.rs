//! Checks that a chain holds the contracts that a deployment claims.

use alloy::primitives::{Address, Bytes};

use super::addresses::Deployment;
use super::code;
use super::error::DeploymentError;
use crate::chain::{Chain, Embedded, Network};
use crate::keys::Blueprint;

impl Deployment {
    /// Checks that every address holds this release's code for `game`. It builds the same
    /// contracts in an embedded chain to compare with, and returns that copy.
    pub async fn verify(
        &self,
        chain: &dyn Chain,
        game: &Blueprint,
    ) -> Result<Embedded, DeploymentError> {
        let network = chain.network();
        self.check_claims(network, game)?;
        let copy = Embedded::default();
        for (name, address, creation_code) in self.contracts(game)? {
            let code = chain.code(address).await?;
            if code.is_empty() {
                return Err(DeploymentError::NotDeployed(name, address));
            }
            if copy.install(address, creation_code)? != code {
                return Err(DeploymentError::OtherCode(name, address));
            }
        }
        self.check_addresses(network, game)?;
        Ok(copy)
    }

    /// Builds the copy that [`Self::verify`] gives, and asks no node. On a public chain, whatever is at these
    /// addresses has this code.
    pub(crate) fn rebuild(
        &self,
        network: Network,
        game: &Blueprint,
    ) -> Result<Embedded, DeploymentError> {
        self.check_claims(network, game)?;
        self.check_addresses(network, game)?;
        self.embed(game)
    }

    /// Puts the game's contracts at these addresses on a new embedded chain.
    pub(crate) fn embed(&self, game: &Blueprint) -> Result<Embedded, DeploymentError> {
        let copy = Embedded::default();
        // A friendly match has no Arena, and the zero address in its place.
        for (_, address, creation_code) in
            self.contracts(game)?.into_iter().filter(|it| !it.1.is_zero())
        {
            copy.install(address, creation_code)?;
        }
        Ok(copy)
    }

    /// Fails unless this could be a deployment of this game on this network.
    fn check_claims(&self, network: Network, game: &Blueprint) -> Result<(), DeploymentError> {
        if self.chain_id != network.chain_id {
            return Err(DeploymentError::OtherChain {
                deployed: self.chain_id,
                node: network.chain_id,
            });
        }
        if self.verifiers.len() != game.circuits.len() {
            return Err(DeploymentError::OtherGame);
        }
        self.check_arena_address(network)
    }

    /// Fails unless each contract is where its code puts it. At any other address, a reorg could put other code.
    fn check_addresses(&self, network: Network, game: &Blueprint) -> Result<(), DeploymentError> {
        if !network.is_development() && *self != Self::canonical(self.chain_id, game)? {
            return Err(DeploymentError::NotCanonical);
        }
        Ok(())
    }

    /// The name, the address and the creation code of each contract.
    fn contracts(
        &self,
        game: &Blueprint,
    ) -> Result<Vec<(String, Address, Bytes)>, DeploymentError> {
        let mut contracts = vec![("Arena".to_owned(), self.arena, code::arena())];
        let verifiers = self.verifiers.iter().zip(code::verifiers(game)?);
        for (circuit, (&address, code)) in game.circuits.iter().zip(verifiers) {
            contracts.push((format!("{} verifier", circuit.name), address, code));
        }
        let rules = code::rules(game, &self.verifiers)?;
        contracts.push(("Rules with these verifiers".to_owned(), self.rules, rules));
        Ok(contracts)
    }

    /// Fails unless the Arena is at the address that its code fixes, or holds only play money.
    ///
    /// The right code is not enough: its creator could have written credits into its storage. A CREATE2
    /// address also vouches for the constructor.
    pub(crate) fn check_arena_address(&self, network: Network) -> Result<(), DeploymentError> {
        if network.is_development() || self.arena == Self::canonical_arena() {
            Ok(())
        } else {
            Err(DeploymentError::ForeignArena(self.arena))
        }
    }
}
