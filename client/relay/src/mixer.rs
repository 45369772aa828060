//! Collects a round's anonymous messages, and lets them go together in a random order.
//!
//! Were anyone able to fill a batch, a mover could push the honest messages out one by one and time
//! them. So each comes with a Groth16 proof of its sender's right to one place. The mixer knows no
//! game: messages are mixed with those that have the same key and the same common inputs.

use std::collections::HashMap;
use std::net::IpAddr;
use std::sync::Arc;
use std::time::{Duration, Instant};

use alloy::primitives::{B256, Bytes, keccak256};
use alloy_rlp::{RlpDecodable, RlpEncodable};
use ark_bn254::Bn254;
use ark_groth16::Groth16;
use ark_serialize::{CanonicalDeserialize, CanonicalSerialize};
use fogbound_prover::{Fr, Proof, VerifyingKey};
use nostr::{Event, Keys};
use rand::Rng;
use rand::rngs::OsRng;
use rand::seq::SliceRandom;
use tokio::sync::watch;

use super::{KIND, event};

const LONGEST_DELAY: Duration = Duration::from_millis(250);
/// A batch that is not full by then is dropped, since part of one would be less anonymous.
pub(super) const LONGEST_WAIT: Duration = Duration::from_secs(120);
const MOST_POOLS: usize = 1000;
const MOST_SENDERS: u8 = 7;
/// With these, a full batch fits one event, and a proof is quick to verify.
const LARGEST_MESSAGE: usize = 6000;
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
    /// The first `own` of the inputs differ from one member to the next.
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
    fn verify(&self) -> Option<Fr> {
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
    /// Names the round.
    pub round: B256,
    /// How many messages make a batch.
    pub senders: u8,
    /// The sender's right to one place in it.
    pub credential: Credential,
    /// What comes out.
    pub message: Bytes,
}

/// What a mixer gives back to each sender.
#[derive(Clone, Debug, PartialEq, Eq, RlpEncodable, RlpDecodable)]
pub struct Batch {
    /// One from each sender.
    pub messages: Vec<Bytes>,
}

/// A ticket whose credential holds.
pub(super) struct Admitted(Ticket, Fr);

impl Ticket {
    pub(super) fn admit(self) -> Result<Admitted, &'static str> {
        if !(2..=MOST_SENDERS).contains(&self.senders) || self.message.len() > LARGEST_MESSAGE {
            return Err("blocked: a batch has 2 to 7 messages of 6,000 bytes at most");
        }
        let nullifier = self.credential.verify().ok_or("invalid: the proof does not hold")?;
        Ok(Admitted(self, nullifier))
    }
}

/// The batch as an event, once it is out.
pub(super) type Outcome = watch::Receiver<Option<Arc<Event>>>;

/// It outlives its batch. Otherwise the credentials in that could be sent again with junk, and a sender
/// who tried a second time would come out alone.
struct Pool {
    since: Instant,
    opened_from: IpAddr,
    messages: HashMap<Fr, Bytes>,
    outcome: watch::Sender<Option<Arc<Event>>>,
}

#[derive(Default)]
pub(super) struct Mixer {
    pools: HashMap<B256, Pool>,
}

impl Mixer {
    pub fn add(&mut self, Admitted(ticket, nullifier): Admitted, from: IpAddr) -> Outcome {
        let Ticket { round, senders, credential, message } = ticket;
        let name = keccak256([&round[..], &[senders], &credential.group].concat());
        self.pools.retain(|_, pool| pool.since.elapsed() < LONGEST_WAIT);
        if self.pools.len() >= MOST_POOLS && !self.pools.contains_key(&name) {
            self.make_room();
        }
        let pool = self.pools.entry(name).or_insert_with(|| {
            let (messages, outcome) = Default::default();
            Pool { since: Instant::now(), opened_from: from, messages, outcome }
        });
        if pool.messages.len() < senders.into() {
            pool.messages.entry(nullifier).or_insert(message);
            if pool.messages.len() == usize::from(senders) {
                tokio::spawn(release(
                    pool.messages.values().cloned().collect(),
                    pool.outcome.clone(),
                ));
            }
        }
        pool.outcome.subscribe()
    }

    /// Anyone can make tickets under a key of their own, so the address with the most pools loses one.
    fn make_room(&mut self) {
        let mut counts = HashMap::<IpAddr, usize>::new();
        self.pools.values().for_each(|pool| *counts.entry(pool.opened_from).or_default() += 1);
        let weight = |pool: &Pool| (counts[&pool.opened_from], pool.since.elapsed());
        if let Some((&name, _)) = self.pools.iter().max_by_key(|(_, pool)| weight(pool)) {
            self.pools.remove(&name);
        }
    }
}

async fn release(mut messages: Vec<Bytes>, outcome: watch::Sender<Option<Arc<Event>>>) {
    messages.shuffle(&mut OsRng);
    tokio::time::sleep(OsRng.gen_range(Duration::ZERO..LONGEST_DELAY)).await;
    let batch = event(KIND, None, &alloy_rlp::encode(Batch { messages }), &Keys::generate());
    outcome.send_replace(Some(Arc::new(batch)));
}
