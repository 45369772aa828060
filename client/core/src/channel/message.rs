//! What seats tell each other, and the EIP-712 signatures that vouch for it.

use alloy::primitives::{Address, B256, Bytes, Signature, U256, keccak256};
use alloy::signers::SignerSync;
use alloy::sol_types::{Eip712Domain, SolStruct, SolValue, eip712_domain};
use alloy_rlp::{RlpDecodable, RlpEncodable};

use crate::arena::Resignation;
use crate::chain::Wallet;
use crate::invitation::Invitation;

/// The rounds that one topic covers. They are few, because a relay gives out a topic's events in one go.
pub(crate) const ROUNDS_PER_TOPIC: u32 = 8;
const FORMAT_VERSION: u8 = 1;
/// The most messages in one packet, which is enough for a move and the signatures before and after it.
pub(crate) const MOST_IN_A_PACKET: usize = 3;

alloy::sol! {
    struct Move {
        bytes32 epoch;
        uint32 round;
        bytes data;
    }

    struct Aside {
        bytes32 epoch;
        uint32 round;
        uint8 kind;
        bytes data;
    }

    struct State {
        bytes32 epoch;
        uint32 round;
        bytes32 hash;
    }
}

/// What a message says of its round.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Kind {
    /// The content is the seat's move, as a [`SealedMove`](crate::SealedMove).
    Move = 0,
    /// The content is the hash of the packed round that follows.
    State = 1,
    /// The content is the seat that gives up, and 1 if it forfeits its bond or else 0.
    Resignation = 2,
    /// The content is the side messages that the mover needs. It binds nobody, and is not journaled.
    Batch = 3,
    /// The seat has begun on its side message. The content is its clock's milliseconds since 1970.
    Ready = 4,
    /// The content is the address of a relay that the seat adds to those of the terms.
    Relay = 5,
    /// The seat signs nothing more in this epoch. It has no content, names round 0, and goes only to the
    /// seat's own journal.
    Stop = 6,
    /// In a friendly match, the content is a vote to drop another seat.
    Drop = 7,
    /// In a friendly match, the content is the verifying keys of the seat that it names as its round.
    Keys = 8,
}

/// One signed claim.
#[derive(Clone, Debug, PartialEq, Eq, RlpEncodable, RlpDecodable)]
pub struct Message {
    /// The Arena's hash of the match when the channel opened.
    pub epoch: B256,
    /// The round that it is about.
    pub round: u32,
    /// A [`Kind`], as a number.
    pub kind: u8,
    /// Whose it claims to be.
    pub seat: u8,
    /// What it says. Its [`Kind`] gives the form.
    pub content: Bytes,
    /// The signature by that seat's session key: r, s and v.
    pub signature: [u8; 65],
}

#[derive(RlpEncodable, RlpDecodable)]
struct Packet {
    version: u8,
    messages: Vec<Message>,
}

impl Message {
    /// The message's kind, unless its number stands for none.
    pub fn kind(&self) -> Option<Kind> {
        use Kind::*;
        let kinds = [Move, State, Resignation, Batch, Ready, Relay, Stop, Drop, Keys];
        kinds.get(usize::from(self.kind)).copied()
    }

    /// Where relays file it.
    pub fn topic(&self) -> B256 {
        topic(self.epoch, self.round)
    }

    /// Some of a seat's messages, for a relay.
    pub fn pack(messages: &[Self]) -> Bytes {
        alloy_rlp::encode(Packet { version: FORMAT_VERSION, messages: messages.to_vec() }).into()
    }

    /// The messages in a packet. Anyone can send one, so a malformed one is simply empty.
    pub fn unpack(packet: &[u8]) -> Vec<Self> {
        match alloy_rlp::decode_exact(packet) {
            Ok(Packet { version: FORMAT_VERSION, messages })
                if messages.len() <= MOST_IN_A_PACKET =>
            {
                messages
            }
            _ => Vec::new(),
        }
    }

    /// What the Arena takes, if this is a resignation.
    pub fn resignation(&self) -> Option<Resignation> {
        let [seat, forfeits @ (0 | 1)] = self.content[..] else { return None };
        Some(Resignation {
            epoch: self.epoch,
            round: self.round,
            seat,
            forfeitsBond: forfeits == 1,
        })
    }

    fn hash(&self, domain: &Domain) -> Option<B256> {
        let Self { epoch, round, .. } = *self;
        let domain = &domain.0;
        Some(match self.kind()? {
            Kind::Move => {
                Move { epoch, round, data: self.content.clone() }.eip712_signing_hash(domain)
            }
            Kind::Batch | Kind::Ready | Kind::Relay | Kind::Stop | Kind::Drop | Kind::Keys => {
                Aside { epoch, round, kind: self.kind, data: self.content.clone() }
                    .eip712_signing_hash(domain)
            }
            Kind::State => {
                let hash = self.content[..].try_into().ok()?;
                State { epoch, round: round.checked_add(1)?, hash }.eip712_signing_hash(domain)
            }
            Kind::Resignation => self.resignation()?.eip712_signing_hash(domain),
        })
    }

    /// Whether the Arena would take the signature as its seat's. The library alone would also take
    /// other values of v, with which a cheater could leave the others a state that they cannot show.
    pub(crate) fn is_authentic(&self, domain: &Domain, signers: &[Address]) -> bool {
        let signer = || {
            let signature = Signature::from_raw_array(&self.signature).ok()?;
            signature.recover_address_from_prehash(&self.hash(domain)?).ok()
        };
        matches!(self.signature[64], 27 | 28)
            && signers.get(usize::from(self.seat)).is_some_and(|&known| signer() == Some(known))
    }
}

pub(crate) fn topic(epoch: B256, round: u32) -> B256 {
    keccak256([&epoch[..], &(round / ROUNDS_PER_TOPIC).to_be_bytes()].concat())
}

/// Binds a signature to one Arena on one chain.
#[derive(Clone)]
pub(crate) struct Domain(Eip712Domain);

impl Domain {
    pub fn of(invitation: &Invitation) -> Self {
        let unbound = eip712_domain! { name: "Fogbound", version: "2", };
        Self(Eip712Domain {
            chain_id: Some(U256::from(invitation.chain_id)),
            verifying_contract: Some(invitation.arena),
            ..unbound
        })
    }
}

/// The key with which one account signs in one match. It derives from the account's own, so it
/// cannot be lost apart from that.
#[derive(Clone)]
pub struct SessionKey {
    key: Wallet,
    domain: Domain,
}

impl SessionKey {
    /// The key of `wallet` in this match. If the terms name the account as its own signer, it is the account's.
    pub fn new(wallet: &Wallet, invitation: &Invitation) -> Self {
        let Invitation { chain_id, arena, terms, .. } = invitation;
        let own = terms.sitters.iter().find(|sitter| sitter.player == wallet.address());
        let key = match own.filter(|own| own.signer != own.player) {
            Some(own) => derive(wallet, *chain_id, *arena, own.nonce),
            None => wallet.clone(),
        };
        Self { key, domain: Domain::of(invitation) }
    }

    /// The signer that `wallet` has with this nonce, in a match of this Arena.
    pub fn signer(wallet: &Wallet, chain_id: u64, arena: Address, nonce: B256) -> Address {
        derive(wallet, chain_id, arena, nonce).address()
    }

    /// What the Arena knows it by.
    pub fn address(&self) -> Address {
        self.key.address()
    }

    /// The key itself, for what is signed outside a channel.
    pub(crate) fn wallet(&self) -> &Wallet {
        &self.key
    }

    /// Signs a message of `seat`.
    ///
    /// # Panics
    ///
    /// If `content` does not have the form that `kind` asks for.
    pub fn sign(&self, epoch: B256, round: u32, kind: Kind, seat: u8, content: Bytes) -> Message {
        let unsigned =
            Message { epoch, round, kind: kind as u8, seat, content, signature: [0; 65] };
        let hash = unsigned.hash(&self.domain).expect("the content fits its kind");
        let signature = self.key.sign_hash_sync(&hash).expect("a local key signs any hash");
        Message { signature: signature.as_bytes(), ..unsigned }
    }
}

fn derive(wallet: &Wallet, chain_id: u64, arena: Address, nonce: B256) -> Wallet {
    let place = (chain_id, arena, nonce).abi_encode();
    let seed = [b"Fogbound session key", &wallet.to_bytes()[..], &place[..]];
    Wallet::from_bytes(&keccak256(seed.concat())).expect("all but one hash in 2^128 is a key")
}
