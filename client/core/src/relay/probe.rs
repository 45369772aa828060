//! Tries a match's relays before anything is staked.

use std::time::Duration;

use alloy::primitives::{B256, Bytes};
use rand::rngs::OsRng;
use rand::{Rng, RngCore};
use url::Url;

use super::address::{RelayError, distinct};
use super::complaint::{Complaint, name_of};
use super::interface::Relays;
use crate::clock::Clock;
use crate::wake::wait_for_news;

/// The bytes of the test packet, which is about a proved move with its signatures.
const PACKET_SIZE: usize = 1500;
/// How long the relays have. Tor can take half of that to build a circuit.
const TIME_LIMIT: Duration = Duration::from_secs(45);
/// How long every relay must have had a complaint. A connection that failed is tried once more in this time.
const GRACE: Duration = Duration::from_secs(3);
/// The pause before the packet and the request are repeated.
const PAUSE: Duration = Duration::from_secs(1);

/// Sends a packet under a random topic, and succeeds as soon as one relay gives it back.
///
/// `relays` must be connected to `addresses`, and follows nothing afterwards. Success comes with the
/// complaints that are known by then. It fails once all have refused for three seconds, or after 45.
pub async fn probe(
    relays: &mut dyn Relays,
    addresses: &[Url],
    clock: &dyn Clock,
) -> Result<Vec<Complaint>, RelayError> {
    let addresses = distinct(addresses);
    let is_carried = carries_packet(relays, addresses.len(), clock).await;
    let mut complaints = relays.complaints();
    relays.follow(&[]);
    if is_carried {
        return Ok(complaints);
    }
    for address in &addresses {
        if !complaints.iter().any(|complaint| complaint.relay == name_of(address)) {
            complaints.push(Complaint::new(address, "it did not pass on a test message in time"));
        }
    }
    Err(RelayError::NoneCarries(complaints))
}

/// Whether one of `count` relays gives a random packet back.
async fn carries_packet(relays: &mut dyn Relays, count: usize, clock: &dyn Clock) -> bool {
    let topic = B256::new(OsRng.r#gen());
    let mut packet = vec![0; PACKET_SIZE];
    OsRng.fill_bytes(&mut packet);
    let packet = Bytes::from(packet);

    let start = clock.uptime();
    let mut repeat_at = start;
    let mut refused_since = None;
    loop {
        let now = clock.uptime();
        if now >= repeat_at {
            relays.follow(&[topic]);
            relays.publish(topic, packet.clone());
            repeat_at = now + PAUSE;
        }
        if relays.take().contains(&packet) {
            return true;
        }
        let all_refuse = relays.complaints().len() >= count;
        refused_since = all_refuse.then(|| refused_since.unwrap_or(now));
        if refused_since.is_some_and(|since| now >= since + GRACE) || now >= start + TIME_LIMIT {
            return false;
        }
        wait_for_news(clock, repeat_at - now, |context| relays.poll_news(context)).await;
    }
}
