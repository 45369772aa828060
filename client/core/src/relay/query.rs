//! One question to several relays.

use std::sync::Arc;
use std::time::Duration;

use alloy::primitives::{B256, Bytes};
use url::Url;

use super::address::{RelayError, distinct};
use super::complaint::Complaint;
use super::interface::Connect;
use super::line::Line;
use crate::clock::Clock;
use crate::wake::gather;

/// How long the relays have. Tor can take half of that to build a circuit.
const TIME_LIMIT: Duration = Duration::from_secs(45);
/// How long the others have once one relay has answered.
const GRACE: Duration = Duration::from_secs(2);

/// The packets that the relays hold under these topics, and a complaint about each relay that did not answer.
///
/// It fails if none did.
pub async fn query(
    connect: &Connect,
    addresses: &[Url],
    topics: &[B256],
    clock: &Arc<dyn Clock>,
) -> Result<(Vec<Bytes>, Vec<Complaint>), RelayError> {
    let addresses = distinct(addresses);
    let mut lines: Vec<Line> =
        addresses.iter().map(|address| Line::open(connect, address, clock)).collect();
    let deadline = clock.uptime() + TIME_LIMIT;
    let requests = lines.iter_mut().map(|line| {
        line.relays.follow(topics);
        Some(line.settle(deadline))
    });
    let answers = gather(&**clock, GRACE, requests, |()| true).await;

    let mut packets = Vec::new();
    let mut complaints = Vec::new();
    for (line, answer) in lines.iter_mut().zip(answers) {
        packets.extend(line.relays.take());
        complaints.extend(answer.unwrap_or_else(|| Err(line.complaint())).err());
    }
    if complaints.len() == addresses.len() {
        return Err(RelayError::NoneAnswers(complaints));
    }
    Ok((packets, complaints))
}
