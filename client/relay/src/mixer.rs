//! Collects a round's anonymous messages, and lets them go together in a random order.
//!
//! Were anyone able to fill a batch, a mover could push the honest messages out one by one and time
//! them. So each comes with a Groth16 proof of its sender's right to one place. The mixer knows no
//! game: messages are mixed with those that have the same key and the same common inputs.
//!
//! Anyone can make tickets under a key of their own, so pools are free. But a pool is never dropped while
//! a sender waits for it, each connection waits for one at most, and there is room for one per connection.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet, VecDeque};
use std::sync::Arc;
use std::time::Duration;

use alloy::primitives::{B256, Bytes};
use base64::prelude::{BASE64_STANDARD, Engine};
use fogbound_core::clock::{Clock, Sleep};
use fogbound_core::relay::nostr::PACKET_KIND;
use fogbound_core::relay::{Batch, Ticket};
use fogbound_prover::Fr;
use nostr::{Event, EventBuilder, Keys, Kind};
use rand::Rng;
use rand::rngs::OsRng;
use rand::seq::SliceRandom;
use tokio::sync::watch;

use super::admission::Origin;
use super::limits::MOST_CONNECTIONS;

/// The longest that a full batch is held back.
const LONGEST_DELAY: Duration = Duration::from_millis(250);
/// How long a batch has to fill. After that it is dropped, since part of one would be less anonymous.
const LONGEST_WAIT: Duration = Duration::from_secs(120);
const MOST_POOLS: usize = MOST_CONNECTIONS;
const MOST_SENDERS: u8 = 7;
/// The most bytes of one sender's message, so that a full batch fits one event.
const LARGEST_MESSAGE: usize = 6000;

/// A ticket whose credential holds.
pub struct VerifiedTicket {
    ticket: Ticket,
    nullifier: Fr,
}

impl VerifiedTicket {
    /// Checks a ticket's size and proof. The error is the reason that its sender is given.
    pub fn new(ticket: Ticket) -> Result<Self, &'static str> {
        if !(2..=MOST_SENDERS).contains(&ticket.senders) || ticket.message.len() > LARGEST_MESSAGE {
            return Err("blocked: a batch has 2 to 7 messages of 6,000 bytes at most");
        }
        let nullifier = ticket.credential.verify().ok_or("invalid: the proof does not hold")?;
        Ok(Self { ticket, nullifier })
    }
}

/// The messages for one batch.
///
/// It outlives its batch. Otherwise the credentials in that could be sent again with junk, and a sender
/// who tried a second time would come out alone.
struct Pool {
    /// The clock's uptime when the first message came.
    opened_at: Duration,
    opened_from: Origin,
    /// How many messages make its batch.
    senders: usize,
    /// The messages, by their senders' nullifiers.
    messages: HashMap<Fr, Bytes>,
    /// The batch as an event, once it is out.
    batch: watch::Sender<Option<Arc<Event>>>,
}

impl Pool {
    fn is_full(&self) -> bool {
        self.messages.len() == self.senders
    }

    fn is_awaited(&self) -> bool {
        self.batch.receiver_count() > 0
    }
}

/// One sender's wait for a batch.
pub struct PendingBatch {
    batch: watch::Receiver<Option<Arc<Event>>>,
    deadline: Sleep,
}

impl PendingBatch {
    /// Waits for the batch. There is none if its pool is dropped, or does not fill in time.
    pub async fn wait(&mut self) -> Option<Arc<Event>> {
        tokio::select! {
            biased;
            batch = self.batch.wait_for(Option::is_some) => batch.ok()?.clone(),
            () = &mut self.deadline => None,
        }
    }
}

/// All pools of one relay.
pub struct Mixer {
    pools: HashMap<B256, Pool>,
    /// The names of full pools that have had to make room. None may be filled again before its time is up.
    ///
    /// Each cost two proofs, so the verifier's speed bounds their number.
    spent: HashSet<B256>,
    /// Those names with the uptime at which each is forgotten, soonest first.
    spent_until: VecDeque<(B256, Duration)>,
    clock: Arc<dyn Clock>,
}

impl Mixer {
    /// A mixer whose delays and time limits follow `clock`.
    pub fn new(clock: Arc<dyn Clock>) -> Self {
        Self { pools: HashMap::new(), spent: HashSet::new(), spent_until: VecDeque::new(), clock }
    }

    /// Puts a ticket's message in its pool, unless that is full or has one from the same sender.
    ///
    /// The error is the reason that its sender is given.
    pub fn add(
        &mut self,
        verified: VerifiedTicket,
        from: Origin,
    ) -> Result<PendingBatch, &'static str> {
        let VerifiedTicket { ticket, nullifier } = verified;
        let name = ticket.pool();
        let now = self.clock.uptime();
        self.forget_old(now);
        if self.spent.contains(&name) {
            return Err("blocked: this batch has gone out");
        }
        if self.pools.len() >= MOST_POOLS && !self.pools.contains_key(&name) {
            self.make_room(now)?;
        }
        let pool = self.pools.entry(name).or_insert_with(|| Pool {
            opened_at: now,
            opened_from: from,
            senders: ticket.senders.into(),
            messages: HashMap::new(),
            batch: watch::Sender::new(None),
        });
        if !pool.is_full() {
            pool.messages.entry(nullifier).or_insert(ticket.message);
            if pool.is_full() {
                let messages = pool.messages.values().cloned().collect();
                let delay = self.clock.sleep(OsRng.gen_range(Duration::ZERO..LONGEST_DELAY));
                tokio::spawn(release(messages, delay, pool.batch.clone()));
            }
        }
        Ok(PendingBatch { batch: pool.batch.subscribe(), deadline: self.clock.sleep(LONGEST_WAIT) })
    }

    fn forget_old(&mut self, now: Duration) {
        self.pools.retain(|_, pool| now < pool.opened_at + LONGEST_WAIT);
        while let Some((name, _)) = self.spent_until.pop_front_if(|(_, until)| *until <= now) {
            self.spent.remove(&name);
        }
    }

    /// Drops a pool that nobody waits for: the oldest from the origin that has the most.
    fn make_room(&mut self, now: Duration) -> Result<(), &'static str> {
        let idle = || self.pools.iter().filter(|(_, pool)| !pool.is_awaited());
        let mut counts = HashMap::<Origin, usize>::new();
        for (_, pool) in idle() {
            *counts.entry(pool.opened_from).or_default() += 1;
        }
        let weight = |pool: &Pool| (counts.get(&pool.opened_from), Reverse(pool.opened_at));
        let chosen = idle().max_by_key(|(_, pool)| weight(pool)).map(|(name, _)| *name);
        let name = chosen.ok_or("error: the mixer is full")?;
        if self.pools.remove(&name).is_some_and(|pool| pool.is_full()) {
            self.spent.insert(name);
            self.spent_until.push_back((name, now + LONGEST_WAIT));
        }
        Ok(())
    }
}

/// Shuffles the messages, and lets them out as one event after the delay.
async fn release(mut messages: Vec<Bytes>, delay: Sleep, batch: watch::Sender<Option<Arc<Event>>>) {
    messages.shuffle(&mut OsRng);
    delay.await;
    let content = BASE64_STANDARD.encode(alloy_rlp::encode(Batch { messages }));
    let event = EventBuilder::new(Kind::Custom(PACKET_KIND), content);
    let event = event.sign_with_keys(&Keys::generate()).expect("the event is this key's own");
    batch.send_replace(Some(Arc::new(event)));
}
