//! A short look into a match's channel, which the chain alone says nothing about.

use std::time::Duration;

use super::seat_status::SeatStatus;
use crate::chain::Chain;
use crate::channel::Channel;
use crate::clock::Clock;
use crate::error::Error;
use crate::journal::Journal;
use crate::relay::{self, Connect};
use crate::tracker::Tracker;
use crate::wake::wait_for_news;

/// The longest that the relays are listened to.
const LONGEST_LOOK: Duration = Duration::from_secs(3);
/// How long a relay must have been connected and quiet before it is taken to have nothing more.
const QUIET_TIME: Duration = Duration::from_millis(400);

/// Where a tracked match stands for its player at the chain's `time`. It needs no wallet and no keys.
///
/// In a channel it goes by the journal and by what the relays bring within moments. The time that is left
/// counts from the last wait that the journal has noted, so the others may allow more.
pub async fn glance(
    tracker: &Tracker,
    time: u64,
    chain: &dyn Chain,
    journal: &Journal,
    connect: &Connect,
    clock: &dyn Clock,
) -> Result<SeatStatus, Error> {
    let Tracker { entry, follower, .. } = tracker;
    let on_chain = SeatStatus::of(follower.record(), entry.player, time);
    if on_chain != SeatStatus::InChannel {
        return Ok(on_chain);
    }
    let terms = &entry.invitation.terms;
    let seat = follower.record().seat_of(entry.player);
    let addresses = relay::parse_addresses(&terms.relays)?;
    let mut channel = Channel::spectate(chain, &entry.invitation, || connect(&addresses)).await?;
    channel.sit(seat);
    channel.follow(follower);
    channel.recall(journal.messages(entry.key, &mut 0)?);
    listen(&mut channel, relay::distinct(&addresses).len(), clock).await;

    let transcript = channel.transcript().expect("a match in a channel has an epoch");
    let waited = match journal.wait(entry.key)? {
        Some((_, since)) => clock.now().as_secs().saturating_sub(since.cast_unsigned()),
        None => {
            let opening = chain.block(transcript.current.block).await?;
            time.saturating_sub(opening.map_or(time, |block| block.timestamp))
        }
    };
    let used = journal.tally(entry.key)?;
    let used = transcript.awaited().iter().filter_map(|seat| used.get(usize::from(seat))).max();
    let reserve = u64::from(terms.reserve).saturating_sub(used.map_or(0, |used| used / 1000));
    let seconds_left = (u64::from(terms.patience) + reserve).saturating_sub(waited);
    let owes = seat.is_some_and(|seat| transcript.awaited().has(seat));
    Ok(if transcript.is_final() { on_chain } else { SeatStatus::in_channel(owes, seconds_left) })
}

/// Takes in what `count` relays have stored.
async fn listen(channel: &mut Channel, count: usize, clock: &dyn Clock) {
    let end = clock.uptime() + LONGEST_LOOK;
    loop {
        channel.receive();
        let before = clock.uptime();
        if before >= end || channel.relays.complaints().len() >= count {
            return;
        }
        wait_for_news(clock, QUIET_TIME, |context| channel.relays.poll_news(context)).await;
        if clock.uptime() >= before + QUIET_TIME && channel.relays.reachable() > 0 {
            return;
        }
    }
}
