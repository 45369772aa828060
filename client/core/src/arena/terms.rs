//! What follows from a match's terms, and the form in which they are stored.

use alloy::primitives::aliases::{U40, U96};
use alloy::primitives::{Address, B256, Bytes, U256, keccak256};
use alloy::sol_types::SolValue;
use alloy_rlp::{BufMut, Decodable, Encodable, RlpDecodable, RlpEncodable};

use super::bindings::IArena::{Sitter, Terms};

/// The seconds for which an offer may stand.
pub const LONGEST_OFFER: u32 = 24 * 3600;
/// The most seats that the Arena gives a match.
pub const MOST_SEATS: usize = 8;

impl Terms {
    /// The id of the match on these terms.
    pub fn id(&self) -> B256 {
        keccak256(self.abi_encode())
    }

    /// How many seats the match has.
    pub fn seats(&self) -> u8 {
        self.sitters.len().try_into().unwrap_or(u8::MAX)
    }

    /// The player in seat 0.
    pub fn host(&self) -> Address {
        self.sitters.first().map(|host| host.player).unwrap_or_default()
    }

    /// The seat that the terms give to `player`.
    pub fn seat_of(&self, player: Address) -> Option<u8> {
        let seat = self.sitters.iter().position(|sitter| sitter.player == player)?;
        seat.try_into().ok()
    }

    /// The players, by seat.
    pub fn players(&self) -> Vec<Address> {
        self.sitters.iter().map(|sitter| sitter.player).collect()
    }

    /// The keys that sign in a channel, by seat.
    pub fn signers(&self) -> Vec<Address> {
        self.sitters.iter().map(|sitter| sitter.signer).collect()
    }

    /// Whether the match starts in a channel.
    pub fn has_channel(&self) -> bool {
        self.patience != 0
    }

    /// The seconds for which a dispute takes states, unless all seats confirm one sooner.
    pub fn window(&self) -> u64 {
        u64::from(self.clock) + u64::from(self.reserve)
    }

    /// What each seat pays in: the stake and the bond.
    pub fn deposit(&self) -> U256 {
        U256::from(self.stake) + U256::from(self.bond)
    }

    /// The pot and one bond: what a seat loses, at most, by not playing on. It is a match's usual gas budget.
    #[cfg_attr(feature = "testing", visibility::make(pub))]
    pub fn at_risk(&self) -> U256 {
        U256::from(self.stake) * U256::from(self.seats()) + U256::from(self.bond)
    }

    /// What stays the same throughout the running match, as the Arena takes it.
    pub fn table(&self) -> Bytes {
        let [stake, bond] = [self.stake, self.bond].map(|amount| amount.to_be_bytes::<12>());
        let [clock, reserve] = [self.clock, self.reserve].map(u32::to_be_bytes);
        let mut table = [&self.id()[..], &self.rules[..], &stake, &bond, &clock, &reserve].concat();
        for Sitter { player, signer, keys, .. } in &self.sitters {
            table.extend([&player[..], &signer[..], &keys[..]].concat());
        }
        table.into()
    }
}

impl Sitter {
    /// A seat for a player who was not asked for a signer, and so signs with its account's own key.
    pub fn named(player: Address, keys: B256) -> Self {
        Self { player, signer: player, nonce: B256::ZERO, keys }
    }
}

/// The value that binds a match's proofs to its chain, Arena and id.
pub fn context(chain_id: u64, arena: Address, id: B256) -> B256 {
    keccak256((chain_id, arena, id).abi_encode())
}

/// Gives one of the Arena's structs the RLP form with these fields in this order.
///
/// Invitations and journals hold that form, so it must not follow the contract's struct by itself. If
/// the struct changes, this stops compiling.
macro_rules! stored_as {
    ($name:ident as $stored:ident { $($field:ident: $kind:ty,)* }) => {
        #[derive(RlpEncodable, RlpDecodable)]
        struct $stored {
            $($field: $kind,)*
        }

        impl Encodable for $name {
            fn encode(&self, out: &mut dyn BufMut) {
                let Self { $($field,)* } = self.clone();
                $stored { $($field,)* }.encode(out);
            }
        }

        impl Decodable for $name {
            fn decode(bytes: &mut &[u8]) -> alloy_rlp::Result<Self> {
                let $stored { $($field,)* } = $stored::decode(bytes)?;
                Ok(Self { $($field,)* })
            }
        }
    };
}

stored_as! {
    Sitter as StoredSitter {
        player: Address,
        signer: Address,
        nonce: B256,
        keys: B256,
    }
}

stored_as! {
    Terms as StoredTerms {
        rules: Address,
        config: Bytes,
        stake: U96,
        bond: U96,
        clock: u32,
        reserve: u32,
        expiry: U40,
        confirmations: u8,
        patience: u32,
        relays: String,
        sitters: Vec<Sitter>,
    }
}
