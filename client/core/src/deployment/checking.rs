//! Checks that a chain holds the contracts that a deployment claims.

use alloy::primitives::{Address, Bytes};

use super::addresses::Deployment;
use super::code;
use super::error::DeploymentError;
use crate::chain::{Chain, Embedded, Network};
use crate::keys::Keys;

impl Deployment {
    /// Checks that every address holds this release's code with these keys. It builds the same
    /// contracts in an embedded chain to compare with, and returns that copy.
    pub async fn verify(
        &self,
        chain: &dyn Chain,
        keys: &Keys,
    ) -> Result<Embedded, DeploymentError> {
        let network = chain.network();
        let game = keys.game();
        keys.permit(network)?;
        if self.chain_id != network.chain_id {
            return Err(DeploymentError::OtherChain {
                deployed: self.chain_id,
                node: network.chain_id,
            });
        }
        if self.verifiers.len() != game.circuits.len() {
            return Err(DeploymentError::OtherGame);
        }
        self.check_arena_address(network)?;

        let copy = Embedded::default();
        let compare = async |name: &str, address: Address, creation_code: Bytes| {
            let code = chain.code(address).await?;
            if code.is_empty() {
                return Err(DeploymentError::NotDeployed(name.to_owned(), address));
            }
            if copy.install(address, creation_code)? != code {
                return Err(DeploymentError::OtherCode(name.to_owned(), address));
            }
            Ok(())
        };
        compare("Arena", self.arena, code::arena()).await?;
        for (circuit, &address) in game.circuits.iter().zip(&self.verifiers) {
            let name = format!("{} verifier with your keys", circuit.name);
            compare(&name, address, code::verifier(circuit, keys)?).await?;
        }
        compare("Rules with these verifiers", self.rules, code::rules(game, &self.verifiers)?)
            .await?;

        // At any other address, a reorg could put other code.
        if !network.is_development() && *self != Self::canonical(self.chain_id, keys)? {
            return Err(DeploymentError::NotCanonical);
        }
        Ok(copy)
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
