//! Snapshots of a friendly match, for a seat and for a spectator.

use std::time::Duration;

use super::channel_status::ChannelStatus;
use super::commentator::Commentator;
use super::seat_status::SeatStatus;
use super::snapshot::Snapshot;
use crate::arena::Seats;
use crate::error::Error;
use crate::friendly::{Audience, FriendlySeat};

/// What a friendly match has in the place of a chain's name.
pub(super) const NO_CHAIN: &str = "no chain";
/// How long a friendly seat waits for news before it looks at the clocks.
pub(super) const POLL: Duration = Duration::from_millis(500);

impl FriendlySeat {
    /// Where the match stands for this seat.
    pub fn status(&self) -> SeatStatus {
        let now = self.clock().now().as_secs();
        match self.deadline() {
            Some((deadline, is_own)) => {
                SeatStatus::in_channel(is_own, deadline.saturating_sub(now))
            }
            None if self.is_out() => SeatStatus::Out,
            None if self.record().ending.is_none() => SeatStatus::InChannel,
            None => SeatStatus::of(self.record(), self.entry().player, now),
        }
    }

    /// Adds to a snapshot what only the seat knows.
    pub(super) fn complete(&self, snapshot: Snapshot) -> Snapshot {
        let status = |state| ChannelStatus::of_friendly(state, &self.complaints());
        let mut snapshot = Snapshot {
            time: self.clock().now().as_secs(),
            channel: self.channel_state().map(status),
            status: Some(self.status()),
            ..with_cheaters(snapshot, self.cheaters())
        };
        // The seat does not stay for the others' votes.
        if let Some(was_late) = self.gave_up_late().filter(|_| self.is_out()) {
            let own = &mut snapshot.seats[usize::from(self.number())];
            (own.resigned, own.slashed) = (!was_late, was_late);
        }
        snapshot
    }
}

impl Audience {
    /// Waits for news, unless the match is over, and gives the next snapshot.
    pub async fn next(&mut self, commentator: &mut Commentator) -> Result<Snapshot, Error> {
        self.look().await?;
        let record = self.record();
        let (relays, complaints) = self.relays();
        let is_finished = record.ending.is_some();
        let told = commentator.tell(self.invitation(), NO_CHAIN, record, is_finished).await?;
        Ok(Snapshot {
            channel: ChannelStatus::of_record(record, true, relays),
            relay_complaints: complaints.iter().map(ToString::to_string).collect(),
            ..with_cheaters(told, self.cheaters())
        })
    }

    /// The match once `rounds` of its rounds were over. After all of them, that is the next snapshot.
    pub async fn look_back(
        &mut self,
        commentator: &mut Commentator,
        rounds: usize,
    ) -> Result<Snapshot, Error> {
        let present = self.next(commentator).await?;
        commentator.look_back((self.invitation(), self.record()), present, rounds)
    }
}

fn with_cheaters(mut snapshot: Snapshot, cheaters: Seats) -> Snapshot {
    cheaters.iter().for_each(|seat| snapshot.seats[usize::from(seat)].cheated = true);
    snapshot
}
