//! Brings a parcel to relays.
//!
//! A relay is first asked for the pieces, and is sent those that it does not show. No cheaper sign would
//! do: anybody could plant that sign without the pieces, and a relay drops old pieces without a word.

use std::future::poll_fn;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::task::{Context, Poll};
use std::time::Duration;

use alloy::primitives::{B256, Bytes};
use futures_util::future::BoxFuture;
use futures_util::stream::FuturesUnordered;
use futures_util::{FutureExt, StreamExt};

use super::error::ParcelError;
use super::packing::{Parcel, WINDOW};
use super::progress::Progress;
use crate::relay::complaint::Complaint;
use crate::relay::line::Line;

/// How long a relay has to answer a request.
const ANSWER_TIME: Duration = Duration::from_secs(45);
/// How long a relay has to take the pieces of one request. That is enough at eight events a minute.
const TAKING_TIME: Duration = Duration::from_secs(150);

/// A parcel on its way to some relays. It moves on only while it is awaited or polled.
pub struct Sending {
    uploads: FuturesUnordered<BoxFuture<'static, Result<(), Complaint>>>,
    /// The bytes at the relay that is furthest.
    furthest: Arc<AtomicUsize>,
    total: usize,
    holders: usize,
    complaints: Vec<Complaint>,
}

impl Sending {
    pub(super) fn new(lines: Vec<Line>, parcel: &Parcel) -> Self {
        let furthest = Arc::<AtomicUsize>::default();
        let start = |line| upload(line, parcel.clone(), furthest.clone()).boxed();
        let uploads = lines.into_iter().map(start).collect();
        let total = size_of(parcel.packets());
        Self { uploads, furthest, total, holders: 0, complaints: Vec::new() }
    }

    /// Waits until one relay holds the whole parcel. Fails once every relay has failed.
    pub async fn reach_one(&mut self, report: impl FnMut(Progress)) -> Result<(), ParcelError> {
        self.wait(report, |sending| sending.holders > 0).await
    }

    /// Waits until each relay holds the parcel or has failed, and gives the failures. Fails if all have.
    pub async fn reach_all(
        &mut self,
        report: impl FnMut(Progress),
    ) -> Result<Vec<Complaint>, ParcelError> {
        self.wait(report, |_| false).await?;
        Ok(self.complaints.clone())
    }

    /// Moves the parcel on. It is ready once each relay holds the parcel or has failed, and stays so.
    pub fn poll(&mut self, context: &mut Context<'_>) -> Poll<Result<(), ParcelError>> {
        while let Some(outcome) = std::task::ready!(self.uploads.poll_next_unpin(context)) {
            match outcome {
                Ok(()) => self.holders += 1,
                Err(complaint) => self.complaints.push(complaint),
            }
        }
        Poll::Ready(match self.holders {
            0 => Err(ParcelError::NoneTakes(self.complaints.clone())),
            _ => Ok(()),
        })
    }

    /// How many relays are known to hold the whole parcel.
    pub fn holders(&self) -> usize {
        self.holders
    }

    /// How much the furthest relay holds.
    pub fn progress(&self) -> Progress {
        Progress { done: self.furthest.load(Ordering::Relaxed), total: self.total }
    }

    async fn wait(
        &mut self,
        mut report: impl FnMut(Progress),
        is_enough: impl Fn(&Self) -> bool,
    ) -> Result<(), ParcelError> {
        let mut reported = None;
        poll_fn(|context| {
            let outcome = self.poll(context);
            if reported.replace(self.progress()) != Some(self.progress()) {
                report(self.progress());
            }
            if is_enough(self) { Poll::Ready(Ok(())) } else { outcome }
        })
        .await
    }
}

fn size_of(packets: &[(B256, Bytes)]) -> usize {
    packets.iter().map(|(_, packet)| packet.len()).sum()
}

/// Brings all of a parcel to one relay.
async fn upload(
    mut line: Line,
    parcel: Parcel,
    furthest: Arc<AtomicUsize>,
) -> Result<(), Complaint> {
    let mut done = 0;
    for window in parcel.packets().chunks(WINDOW) {
        let lacking = lacking(&mut line, window).await?;
        let deadline = line.now() + TAKING_TIME;
        // A relay that rests or reconnects lets waiting packets go. Repeating the others costs nothing.
        loop {
            for (topic, packet) in &lacking {
                line.relays.publish(*topic, packet.clone());
            }
            if line.is_settled() {
                break;
            }
            line.settle(deadline).await?;
        }
        done += size_of(window);
        furthest.fetch_max(done, Ordering::Relaxed);
    }
    Ok(())
}

/// Those of some packets that the relay does not show.
async fn lacking(
    line: &mut Line,
    packets: &[(B256, Bytes)],
) -> Result<Vec<(B256, Bytes)>, Complaint> {
    let topics: Vec<B256> = packets.iter().map(|(topic, _)| *topic).collect();
    line.relays.follow(&topics);
    line.settle(line.now() + ANSWER_TIME).await?;
    let shown = line.relays.take();
    // Otherwise the relay would send each piece back.
    line.relays.follow(&[]);
    Ok(packets.iter().filter(|(_, packet)| !shown.contains(packet)).cloned().collect())
}
