//! What goes into a mixer, and what comes out.

use alloy::primitives::{B256, Bytes, keccak256};
use alloy_rlp::{RlpDecodable, RlpEncodable};
use ark_bn254::Bn254;
use ark_groth16::Groth16;
use ark_serialize::{CanonicalDeserialize, CanonicalSerialize};
use fogbound_prover::{Fr, Proof, VerifyingKey};

/// The most public inputs of a credential, so that its proof is quick to verify.
const MOST_INPUTS: usize = 64;

/// A proof that its maker is one of some group. Its first input is a nullifier: each member has one.
#[derive(Clone, Debug, PartialEq, Eq, RlpEncodable, RlpDecodable)]
pub struct Credential {
    /// The verifying key, and then the inputs that are the same for the whole group.
    group: Bytes,
    /// The proof, and then the inputs before those.
    member: Bytes,
}

impl Credential {
    /// The credential of a proof. The first `own` of the inputs differ from one member to the next.
    pub fn new(key: &VerifyingKey, proof: &Proof, inputs: &[Fr], own: usize) -> Self {
        fn bytes(value: impl CanonicalSerialize) -> Bytes {
            let mut bytes = Vec::new();
            value.serialize_uncompressed(&mut bytes).expect("a vector takes any bytes");
            bytes.into()
        }
        let (own, common) = inputs.split_at(own);
        Self { group: bytes((key.clone(), common)), member: bytes((proof.clone(), own)) }
    }

    /// The nullifier, if the proof holds.
    pub fn verify(&self) -> Option<Fr> {
        let (key, common) =
            <(VerifyingKey, Vec<Fr>)>::deserialize_uncompressed(&self.group[..]).ok()?;
        let (proof, own) = <(Proof, Vec<Fr>)>::deserialize_uncompressed(&self.member[..]).ok()?;
        let inputs = [&own[..], &common].concat();
        let fits = inputs.len() <= MOST_INPUTS && inputs.len() + 1 == key.gamma_abc_g1.len();
        let holds =
            fits && Groth16::<Bn254>::verify_proof(&key.into(), &proof, &inputs) == Ok(true);
        own.first().copied().filter(|_| holds)
    }
}

/// One message on its way to a mixer.
#[derive(Clone, Debug, PartialEq, Eq, RlpEncodable, RlpDecodable)]
pub struct Ticket {
    /// The name of the round.
    pub round: B256,
    /// How many messages make a batch.
    pub senders: u8,
    /// The sender's right to one place in it.
    pub credential: Credential,
    /// What comes out.
    pub message: Bytes,
}

impl Ticket {
    /// The name of its pool. Only tickets of one round, one size of batch and one group are mixed.
    pub fn pool(&self) -> B256 {
        keccak256([&self.round[..], &[self.senders], &self.credential.group].concat())
    }
}

/// What a mixer gives back to each sender.
#[derive(Clone, Debug, PartialEq, Eq, RlpEncodable, RlpDecodable)]
pub struct Batch {
    /// One message from each sender.
    pub messages: Vec<Bytes>,
}
