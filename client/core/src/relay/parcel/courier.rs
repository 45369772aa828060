//! The way in for whoever sends or fetches a parcel.

use std::sync::Arc;
use std::time::Duration;

use alloy::primitives::{B256, Bytes};
use futures_util::StreamExt;
use futures_util::stream::FuturesUnordered;
use url::Url;

use super::error::ParcelError;
use super::fetching::Fetching;
use super::packing::{Index, PIECE_SIZE, Parcel};
use super::progress::Progress;
use super::sending::Sending;
use crate::clock::Clock;
use crate::relay::address::distinct;
use crate::relay::interface::Connect;
use crate::relay::line::Line;

/// Takes parcels to some relays, and fetches them from there.
///
/// Each errand has its own connection to each relay. So a slow relay holds up no other, and a match's
/// packets never wait behind pieces.
#[derive(Clone)]
pub struct Courier {
    connect: Connect,
    relays: Vec<Url>,
    clock: Arc<dyn Clock>,
    patience: Duration,
}

impl Courier {
    /// How long a fetch waits for its next piece by default. Tor can take half of that to build a circuit.
    pub const PATIENCE: Duration = Duration::from_secs(45);

    /// A courier for these relays, which must be safe to reach. It connects to none yet.
    pub fn new(connect: Connect, relays: &[Url], clock: Arc<dyn Clock>) -> Self {
        Self { connect, relays: distinct(relays), clock, patience: Self::PATIENCE }
    }

    /// Sets how long a fetch waits for its next piece.
    pub fn with_patience(self, patience: Duration) -> Self {
        Self { patience, ..self }
    }

    /// Starts to send each relay the pieces that it does not show. Sending again replaces any that it has lost.
    pub fn send(&self, parcel: &Parcel) -> Sending {
        Sending::new(self.lines(), parcel)
    }

    /// Fetches the parcel with this digest, unless it has more than `most` bytes.
    ///
    /// Pieces may come from different relays, and may still be on their way there. It fails once none
    /// has come for the courier's patience, or all relays have been failing for some seconds.
    pub async fn fetch(
        &self,
        digest: B256,
        most: usize,
        mut report: impl FnMut(Progress),
    ) -> Result<Bytes, ParcelError> {
        let mut fetching = Fetching::new(self.lines(), self.clock.clone(), self.patience);
        fetching.want(&[digest]);
        let (_, index) = fetching.next().await.map_err(ParcelError::NotFound)?;
        let index = Index::read(&index, most)?;

        let total = index.size();
        let pieces = index.topics.len();
        let mut bytes = vec![0; total];
        let mut missing = pieces;
        let mut done = 0;
        report(Progress { done, total });
        fetching.want(&index.topics);
        while missing > 0 {
            let incomplete = |complaints| ParcelError::Incomplete { missing, pieces, complaints };
            let (topic, piece) = fetching.next().await.map_err(incomplete)?;
            // Equal pieces have one topic, and come once.
            let places = bytes.chunks_mut(PIECE_SIZE).zip(&index.topics);
            for (place, _) in places.filter(|(_, listed)| **listed == topic) {
                if place.len() != piece.len() {
                    return Err(ParcelError::Malformed);
                }
                place.copy_from_slice(&piece);
                missing -= 1;
                done += piece.len();
            }
            report(Progress { done, total });
        }
        Ok(bytes.into())
    }

    /// Finds a parcel's label: the first packet under `topic` that `read` makes something of. It waits for
    /// each relay's answer, since only one may have it.
    pub(crate) async fn find_label<T>(
        &self,
        topic: B256,
        read: impl Fn(&[u8]) -> Option<T>,
    ) -> Result<T, ParcelError> {
        let deadline = self.clock.uptime() + self.patience;
        let ask = async |mut line: Line| {
            line.relays.follow(&[topic]);
            let answered = line.settle(deadline).await;
            line.relays.take().iter().find_map(|packet| read(packet)).ok_or(answered.err())
        };
        let mut answers: FuturesUnordered<_> = self.lines().into_iter().map(ask).collect();
        let mut complaints = Vec::new();
        while let Some(answer) = answers.next().await {
            match answer {
                Ok(label) => return Ok(label),
                Err(complaint) => complaints.extend(complaint),
            }
        }
        Err(ParcelError::NotFound(complaints))
    }

    fn lines(&self) -> Vec<Line> {
        self.relays.iter().map(|relay| Line::open(&self.connect, relay, &self.clock)).collect()
    }
}
