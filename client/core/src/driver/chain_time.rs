//! What time it is on the chain, going by blocks that may be old and a machine's clock that may be wrong.
//!
//! Each question gets the answer that is safe for it. Nobody is taken to be late until that is sure, and the
//! seat hurries as soon as it may be late itself.

use std::time::Duration;

use crate::chain::{Block, Profile};
use crate::clock::Clock;

/// By how much the machine's two clocks may drift apart between two looks before one has jumped.
const JUMP: Duration = Duration::from_secs(5);

/// The machine's two clocks, read at once.
#[derive(Clone, Copy, Default)]
pub(super) struct Moment {
    pub now: Duration,
    pub uptime: Duration,
}

impl Moment {
    pub fn of(clock: &dyn Clock) -> Self {
        Self { now: clock.now(), uptime: clock.uptime() }
    }

    /// The time that has surely passed since `earlier`.
    fn least_since(self, earlier: Self) -> Duration {
        self.uptime.saturating_sub(earlier.uptime)
    }

    /// The time that may have passed since `earlier`, with any for which the machine slept.
    fn most_since(self, earlier: Self) -> Duration {
        self.now.saturating_sub(earlier.now).max(self.least_since(earlier))
    }
}

/// What one seat has seen of the chain's time.
pub(super) struct ChainTime {
    profile: Profile,
    /// The time for each round, and for answering a dispute.
    clock: Duration,
    /// The most that the machine's clock is believed to be ahead.
    greatest_skew: Duration,
    /// The newest block, and when it was first seen.
    head: Option<(Block, Moment)>,
    read_at: Moment,
    /// What a chain that mines on demand last gave as its time.
    told: u64,
    /// When it first gave that time.
    told_at: Moment,
    /// The least age by the machine's clock that a block had when it came.
    least_age: Option<Duration>,
    /// By how much the machine's clock is surely ahead.
    proven_skew: Duration,
}

impl ChainTime {
    /// The time of a chain on which each round has `clock` seconds.
    pub fn new(profile: Profile, clock: u32) -> Self {
        Self {
            greatest_skew: profile.greatest_skew(clock),
            profile,
            clock: Duration::from_secs(clock.into()),
            head: None,
            read_at: Moment::default(),
            told: 0,
            told_at: Moment::default(),
            least_age: None,
            proven_skew: Duration::ZERO,
        }
    }

    /// Notes the newest block.
    pub fn note_head(&mut self, head: Block, at: Moment) {
        let passed = at.now.saturating_sub(self.read_at.now);
        if passed.abs_diff(at.least_since(self.read_at)) > JUMP {
            self.least_age = None;
            self.proven_skew = Duration::ZERO;
        }
        self.read_at = at;
        match self.head {
            Some((known, _)) if known == head => return,
            Some((known, _)) if known.number < head.number => {
                let age = at.now.saturating_sub(Duration::from_secs(head.timestamp));
                self.least_age = Some(self.least_age.map_or(age, |least| least.min(age)));
            }
            _ => {}
        }
        self.head = Some((head, at));
    }

    /// Notes the time that a chain which mines on demand would give its next block.
    pub fn note_told(&mut self, time: u64, at: Moment) {
        if time != self.told {
            (self.told, self.told_at) = (time, at);
        }
    }

    /// Notes that the newest block includes a transaction that was sent at `sent_at` by the machine's clock.
    /// No block is older than its transactions, so this tells a fast clock from a slow node.
    pub fn note_mined(&mut self, sent_at: Duration) {
        self.proven_skew = sent_at.saturating_sub(self.head_time());
    }

    /// Whether any block has been noted.
    pub fn has_seen_block(&self) -> bool {
        self.head.is_some()
    }

    fn head_time(&self) -> Duration {
        Duration::from_secs(self.head.map_or(0, |(head, _)| head.timestamp))
    }

    /// For how long the node has had no new block, as of the last look.
    fn standstill(&self) -> Duration {
        self.head.map_or(Duration::ZERO, |(_, seen_at)| self.read_at.least_since(seen_at))
    }

    /// Whether blocks have stopped coming for longer than confirmations take.
    pub fn has_stopped(&self) -> bool {
        !self.profile.mines_on_demand
            && self.standstill() > self.profile.longest_gap() + self.profile.confirmation_time
    }

    /// A time that a transaction sent now has surely reached.
    pub fn earliest(&self) -> u64 {
        let idle = if self.has_stopped() { self.standstill() } else { Duration::ZERO };
        (self.head_time() + idle).as_secs().max(self.told)
    }

    /// The latest that the time may be.
    pub fn latest(&self, at: Moment) -> u64 {
        // A node that is stuck goes on giving the same time.
        if self.profile.is_final_at_once() && self.told != 0 {
            return self.earliest().max(self.told + at.least_since(self.told_at).as_secs());
        }
        let Some((_, seen_at)) = self.head.filter(|_| !self.profile.mines_on_demand) else {
            return self.earliest();
        };
        let by_blocks = self.head_time() + at.least_since(seen_at);
        by_blocks.max(at.now.saturating_sub(self.proven_skew)).as_secs()
    }

    /// Whether a dispute could have begun unseen, so long ago that little time would be left to answer it.
    pub fn is_stale(&self, at: Moment) -> bool {
        // What is taken for a fast clock could be a node's steady lag, so that must leave some time too.
        let greatest_age = at.now.saturating_sub(self.head_time() + self.proven_skew);
        let may_be_late = !self.profile.mines_on_demand && greatest_age > self.clock * 2 / 3;
        may_be_late || self.age_of_view(at) > self.clock / 3
    }

    /// For how long things are likely to have happened on the chain unseen.
    ///
    /// Blocks that keep coming with the same age show a clock that is ahead, and not a node that is stuck.
    pub fn age_of_view(&self, at: Moment) -> Duration {
        let Some((_, seen_at)) = self.head else { return Duration::MAX };
        if self.profile.mines_on_demand {
            return at.most_since(self.read_at);
        }
        let likely_skew = self.least_age.filter(|&age| age <= self.greatest_skew);
        let skew = likely_skew.unwrap_or_default().max(self.proven_skew);
        at.now.saturating_sub(self.head_time() + skew).max(at.most_since(seen_at))
    }
}

#[cfg(test)]
mod tests {
    use alloy::primitives::B256;

    use super::*;
    use crate::chain::Network;

    const START: u64 = 1_000_000;

    /// A match with a clock of two minutes on Sepolia, and a machine whose clock is `ahead`.
    struct Watch {
        time: ChainTime,
        true_time: u64,
        ahead: u64,
    }

    impl Watch {
        fn new(ahead: u64) -> Self {
            let profile = Profile::of(Network { chain_id: 11_155_111, local: false });
            Self { time: ChainTime::new(profile, 120), true_time: START, ahead }
        }

        fn at(&self) -> Moment {
            let now = Duration::from_secs(self.true_time + self.ahead);
            Moment { now, uptime: Duration::from_secs(self.true_time - START) }
        }

        /// Looks each second at a node whose newest block is the last one before `reached`.
        fn run(mut self, seconds: u64, reached: impl Fn(u64) -> u64) -> Self {
            for _ in 0..seconds {
                self.true_time += 1;
                let number = reached(self.true_time) / 12;
                let head = Block { number, hash: B256::ZERO, timestamp: 12 * number };
                self.time.note_head(head, self.at());
            }
            self
        }

        fn age(&self) -> u64 {
            self.time.age_of_view(self.at()).as_secs()
        }
    }

    #[test]
    fn a_fast_clock_does_not_age_the_view_once_a_block_has_come() {
        assert!(Watch::new(60).run(1, |now| now).age() >= 60);
        for seconds in 12..40 {
            assert!(Watch::new(60).run(seconds, |now| now).age() < 12);
        }
    }

    #[test]
    fn where_blocks_come_on_demand_a_node_that_is_stuck_stops_no_clock() {
        let mut watch = Watch::new(0);
        watch.time.profile.mines_on_demand = true;
        for _ in 0..=100 {
            watch.true_time += 1;
            watch.time.note_told(START, watch.at());
        }
        assert_eq!((watch.time.earliest(), watch.time.latest(watch.at())), (START, START + 100));
    }

    #[test]
    fn a_clock_that_is_set_ahead_in_a_match_is_learned_anew() {
        let watch = Watch::new(0).run(100, |now| now);
        assert!(Watch { ahead: 60, ..watch }.run(13, |now| now).age() < 12);
    }

    #[test]
    fn a_node_that_is_stuck_or_falls_behind_ages_the_view_whatever_the_clock() {
        for ahead in [0, 60] {
            let healthy = || Watch::new(ahead).run(100, |now| now);
            assert!(healthy().run(50, |_| START + 100).age() >= 50);
            assert!(healthy().run(50, |_| START + 100).run(50, |now| now - 50).age() >= 50);
        }
        assert!(Watch::new(0).run(100, |now| now - 100).age() >= 100);
    }

    #[test]
    fn a_steady_lag_that_passes_for_a_fast_clock_still_leaves_a_third_of_the_clock() {
        let is_stale = |watch: Watch| watch.time.is_stale(watch.at());
        let lagging = || Watch::new(0).run(100, |now| now - 60);
        assert!(!is_stale(lagging()));
        assert!(is_stale(lagging().run(21, |_| START + 40)));
    }

    #[test]
    fn the_true_time_lies_between_the_earliest_and_the_latest() {
        let nodes: [fn(u64) -> u64; 3] = [|now| now, |now| now - 70, |_| START];
        for (node, ahead) in nodes.into_iter().flat_map(|node| [(node, 0), (node, 60)]) {
            for seconds in [1, 30, 500] {
                let watch = Watch::new(ahead).run(seconds, node);
                let span = watch.time.earliest()..=watch.time.latest(watch.at());
                assert!(span.contains(&watch.true_time), "{span:?} after {seconds} s");
            }
        }
    }

    #[test]
    fn time_goes_on_where_blocks_have_stopped() {
        let watch = Watch::new(0).run(500, |_| START);
        assert!(watch.time.has_stopped());
        assert!(watch.true_time - watch.time.earliest() < 12);
    }

    #[test]
    fn a_mined_transaction_shows_that_the_clock_is_fast() {
        let watch = Watch::new(600).run(30, |now| now);
        let sent_at = watch.at().now;
        let mut watch = watch.run(12, |now| now);
        watch.time.note_mined(sent_at);
        assert!(watch.time.latest(watch.at()) - watch.true_time <= 12);
        assert!(watch.age() <= 24);
    }
}
