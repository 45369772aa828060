//! What follows from a match's terms, and the form in which they are stored.

use alloy::primitives::aliases::{U40, U96};
use alloy::primitives::{Address, B256, Bytes, U256, keccak256};
use alloy::sol_types::SolValue;
use alloy_rlp::{BufMut, Decodable, Encodable, RlpDecodable, RlpEncodable};

use super::bindings::IArena::Terms;

/// The seconds for which an offer may stand. The lobby looks no further back.
pub const LONGEST_OFFER: u32 = 24 * 3600;

impl Terms {
    /// The id of the match on these terms.
    pub fn id(&self) -> B256 {
        keccak256(self.abi_encode())
    }

    /// Whether the match starts in a channel.
    pub fn has_channel(&self) -> bool {
        self.patience != 0
    }

    /// What each seat pays in: the stake and the bond.
    pub fn deposit(&self) -> U256 {
        U256::from(self.stake) + U256::from(self.bond)
    }

    /// The pot and one bond: what a seat loses, at most, by not playing on. It is a match's usual gas budget.
    #[cfg_attr(feature = "testing", visibility::make(pub))]
    pub(crate) fn at_risk(&self) -> U256 {
        U256::from(self.stake) * U256::from(self.seats) + U256::from(self.bond)
    }
}

/// The value that binds a match's proofs to its chain, Arena and id.
pub fn context(chain_id: u64, arena: Address, id: B256) -> B256 {
    keccak256((chain_id, arena, id).abi_encode())
}

/// Gives [`Terms`] the RLP form with these fields in this order.
///
/// Invitations and journals hold that form, so it must not follow the contract's struct by itself. If
/// the struct changes, this stops compiling.
macro_rules! stored_as {
    ($($field:ident: $kind:ty,)*) => {
        #[derive(RlpEncodable, RlpDecodable)]
        struct StoredTerms {
            $($field: $kind,)*
        }

        impl Encodable for Terms {
            fn encode(&self, out: &mut dyn BufMut) {
                let Self { $($field,)* } = self.clone();
                StoredTerms { $($field,)* }.encode(out);
            }
        }

        impl Decodable for Terms {
            fn decode(bytes: &mut &[u8]) -> alloy_rlp::Result<Self> {
                let StoredTerms { $($field,)* } = StoredTerms::decode(bytes)?;
                Ok(Self { $($field,)* })
            }
        }
    };
}

stored_as! {
    host: Address,
    salt: B256,
    rules: Address,
    config: Bytes,
    seats: u8,
    stake: U96,
    bond: U96,
    clock: u32,
    expiry: U40,
    confirmations: u8,
    guests: Vec<Address>,
    patience: u32,
    relays: String,
}
