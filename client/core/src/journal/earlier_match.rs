//! A match of the first Arena, as far as naming it takes. Only the release that began it can play it.

use alloy::primitives::{Address, B256, U256, keccak256};
use alloy::sol;
use alloy::sol_types::SolValue;
use alloy_rlp::RlpDecodable;

use crate::arena;
use crate::invitation::{EARLIER_PREFIX, decode_body};

/// A match in a journal of format 1.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct EarlierMatch {
    /// Its id.
    pub id: B256,
    /// The game's name.
    pub game: String,
    /// The chain that it is on.
    pub chain_id: u64,
    /// The first Arena, which holds it.
    pub arena: Address,
    /// Each seat's stake in wei.
    pub stake: U256,
    /// The digest of its folder of keys, unless it has development keys.
    pub keys: Option<B256>,
    /// Its invitation, which starts with `fog1`.
    pub invitation: String,
    /// The account that plays it.
    pub player: Address,
    /// Whether the earlier release has seen that it is over.
    pub closed: bool,
}

/// The fields of an invitation that starts with `fog1`.
#[derive(RlpDecodable)]
struct Fields {
    _release: String,
    game: String,
    keys: B256,
    chain_id: u64,
    arena: Address,
    _verifiers: Vec<Address>,
    terms: Terms,
    _first_block: u64,
}

sol! {
    /// The first Arena's terms, whose hash is the match's id.
    #[derive(RlpDecodable)]
    struct Terms {
        address host;
        bytes32 salt;
        address rules;
        bytes config;
        uint8 seats;
        uint96 stake;
        uint96 bond;
        uint32 clock;
        uint40 expiry;
        uint8 confirmations;
        address[] guests;
        uint32 patience;
        string relays;
    }
}

impl EarlierMatch {
    /// Reads an invitation of the first Arena. The match counts as open.
    pub(super) fn new(invitation: &str, player: Address) -> Option<Self> {
        let Fields { game, keys, chain_id, arena, terms, .. } =
            alloy_rlp::decode_exact(decode_body(invitation.strip_prefix(EARLIER_PREFIX)?)?).ok()?;
        Some(Self {
            id: keccak256(terms.abi_encode()),
            game,
            chain_id,
            arena,
            stake: terms.stake.to(),
            keys: Some(keys).filter(|keys| !keys.is_zero()),
            invitation: invitation.to_owned(),
            player,
            closed: false,
        })
    }

    /// The value under which a journal keeps it.
    pub(super) fn context(&self) -> B256 {
        arena::context(self.chain_id, self.arena, self.id)
    }
}
