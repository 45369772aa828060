//! What is known of each chain. Its waits are stated as times, and become blocks by the pace that is
//! measured on the chain.
//!
//! The ids and explorers are those of `alloy-chains`. The usual block times are from eth-clients/sepolia,
//! Base's docs and the Superchain registry. None of them prescribes confirmations.
//! One slot outlasts Ethereum's usual
//! reorg, and two epochs make a block final. A rollup's block is next to final after two seconds, and
//! is on Ethereum after about two minutes.

use std::time::Duration;

use alloy_chains::NamedChain;

use super::network::Network;

const SLOT: Duration = Duration::from_secs(12);
const TWO_EPOCHS: Duration = Duration::from_secs(768);
const ROLLUP_CONFIRMATION: Duration = Duration::from_secs(2);
const ROLLUP_REORG: Duration = Duration::from_secs(120);
/// How far apart the nodes behind one balancer usually are: so long, or so many blocks if that is more.
const BALANCER_TIME: Duration = Duration::from_secs(3);
const BALANCER_BLOCKS: u64 = 4;

/// The defaults for one chain.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Profile {
    /// What people call it.
    pub name: String,
    /// The time from one block to the next.
    pub block_time: Duration,
    /// For how long blocks must be built on a move before it is answered.
    pub confirmation_time: Duration,
    /// How far back a reorg is expected to reach.
    pub reorg_time: Duration,
    /// Whether a block comes only with a transaction, so that the newest can be of any age.
    pub mines_on_demand: bool,
    /// The address of its block explorer.
    pub explorer: Option<&'static str>,
    network: Network,
    /// Whether the waits are this chain's own, and not those for an unknown chain.
    is_listed: bool,
}

impl Profile {
    /// The profile with the chain's usual block time. An unknown chain is taken to be as slow as
    /// Ethereum, and a little less final.
    pub fn of(network: Network) -> Self {
        let named = NamedChain::try_from(network.chain_id).ok();
        let unknown = Self {
            name: format!("chain {}", network.chain_id),
            block_time: SLOT,
            confirmation_time: 2 * SLOT,
            reorg_time: TWO_EPOCHS,
            mines_on_demand: network.is_development(),
            explorer: named.and_then(NamedChain::etherscan_urls).map(|(_, site)| site),
            network,
            is_listed: false,
        };
        if network.is_development() {
            return Self {
                name: "local anvil".into(),
                confirmation_time: Duration::ZERO,
                ..unknown
            };
        }
        let rollup = |name: &str, milliseconds| Self {
            name: name.into(),
            block_time: Duration::from_millis(milliseconds),
            confirmation_time: ROLLUP_CONFIRMATION,
            reorg_time: ROLLUP_REORG,
            is_listed: true,
            ..unknown
        };
        match named {
            Some(NamedChain::Sepolia) => {
                Self { name: "Sepolia".into(), confirmation_time: SLOT, is_listed: true, ..unknown }
            }
            Some(NamedChain::BaseSepolia) => rollup("Base Sepolia", 200),
            Some(NamedChain::OptimismSepolia) => rollup("OP Sepolia", 2000),
            _ => unknown,
        }
    }

    /// The profile of the chain when its blocks come at this pace.
    ///
    /// A node on this machine that outruns a listed chain is an imitation in fast motion. Its waits keep
    /// the number of blocks that they have on the real chain.
    pub fn with_block_time(self, measured: Duration) -> Self {
        // Missed slots and whole-second timestamps make a measurement a little off.
        if measured.abs_diff(self.block_time) <= self.block_time / 8 {
            return self;
        }
        let may_be_imitation = self.network.local && self.is_listed;
        let least = if may_be_imitation { self.block_time } else { Duration::from_millis(1) };
        Self { block_time: measured.max(least), ..self }
    }

    /// The blocks, its own included, that a host asks of a move before it is answered.
    pub fn confirmations(&self) -> u8 {
        self.confirmations_for(self.confirmation_time)
    }

    /// The fewest confirmations that terms may ask for. Two players never measure quite the same pace,
    /// so this is a little less than [`Self::confirmations`].
    pub(crate) fn fewest_confirmations(&self) -> u8 {
        self.confirmations_for(self.confirmation_time * 3 / 4)
    }

    /// The most confirmations that terms may ask for: a little more than [`Self::confirmations`], or else
    /// as many as `wait` brings. No reorg is expected beyond its usual depth, so more than that only delays.
    pub(crate) fn most_confirmations(&self, wait: Duration) -> u8 {
        let wait = wait.min(self.reorg_time).as_millis() / self.block_time.as_millis().max(1);
        let usual = self.confirmations_for(self.confirmation_time * 4 / 3);
        usual.max((wait + 1).try_into().unwrap_or(u8::MAX))
    }

    fn confirmations_for(&self, time: Duration) -> u8 {
        (self.blocks_in(time) + 1).try_into().unwrap_or(u8::MAX)
    }

    /// How many blocks a reorg is expected to reach. A deeper one costs a second, longer read.
    pub fn reorg_depth(&self) -> u64 {
        self.blocks_in(self.reorg_time).max(1)
    }

    /// By how many blocks one answer of a node may be behind the one before, without a reorg.
    pub(crate) fn lag_depth(&self) -> u64 {
        if self.mines_on_demand { 0 } else { self.blocks_in(BALANCER_TIME).max(BALANCER_BLOCKS) }
    }

    /// The longest time without a block that is nothing unusual.
    pub(crate) fn longest_gap(&self) -> Duration {
        self.block_time.saturating_mul(3).saturating_add(Duration::from_secs(5))
    }

    /// Whether to wait for no confirmations, since nothing would bring them. On a development chain,
    /// whoever asks for some mines them.
    pub(crate) fn is_final_at_once(&self) -> bool {
        self.mines_on_demand && !self.network.is_development()
    }

    fn blocks_in(&self, time: Duration) -> u64 {
        time.as_millis().div_ceil(self.block_time.as_millis().max(1)) as u64
    }

    /// The fewest seconds for a round: the confirmations get half, and a transaction needs time to
    /// be replaced.
    pub fn shortest_clock(&self, confirmations: u8) -> u32 {
        let blocks = 2 * u32::from(confirmations) + 6;
        let seconds = (self.block_time.saturating_mul(blocks)).as_secs();
        if self.network.is_development() { 1 } else { seconds.clamp(60, u32::MAX.into()) as u32 }
    }

    /// The clock unless a host names another. It is the shortest, but a person needs a minute on any chain.
    pub fn usual_clock(&self, confirmations: u8) -> u32 {
        self.shortest_clock(confirmations).max(60)
    }

    /// How often to ask the node for news.
    pub fn poll(&self) -> Duration {
        let remote = (self.block_time / 6).clamp(Duration::from_secs(1), Duration::from_secs(5));
        if self.network.local { Duration::from_millis(50) } else { remote }
    }

    /// How long to wait for a transaction before bidding more. Fast blocks do not make a node fast.
    pub fn receipt_timeout(&self) -> Duration {
        self.block_time.saturating_mul(3).max(Duration::from_secs(6))
    }

    /// How far a block of this time is behind `now`, the machine's time since 1970, if that is
    /// suspiciously far.
    pub fn lag(&self, timestamp: u64, now: Duration) -> Option<Duration> {
        let lag = Duration::from_secs(now.as_secs().saturating_sub(timestamp));
        (!self.network.is_development() && lag > self.longest_lag()).then_some(lag)
    }

    /// The greatest age of the newest block, by the machine's clock, that raises no suspicion.
    pub(crate) fn longest_lag(&self) -> Duration {
        self.block_time.saturating_mul(5).saturating_add(Duration::from_secs(30))
    }

    /// By how much the machine's clock may be ahead of the blocks, in a match with so many seconds for a
    /// round. The node could be that far behind instead, and must then leave time to answer a dispute.
    pub(crate) fn greatest_skew(&self, clock: u32) -> Duration {
        self.longest_lag().min(Duration::from_secs(clock.into()) * 2 / 3)
    }

    /// The explorer's page for a `tx` or an `address`, or else just the value.
    pub fn link(&self, kind: &str, value: impl std::fmt::Display) -> String {
        self.explorer.map_or_else(|| value.to_string(), |site| format!("{site}/{kind}/{value}"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn measured(chain_id: u64, milliseconds: u64) -> Profile {
        let profile = Profile::of(Network { chain_id, local: false });
        profile.with_block_time(Duration::from_millis(milliseconds))
    }

    #[test]
    fn waits_keep_their_time_at_any_pace() {
        for (chain_id, milliseconds, confirmations, reorg_depth, shortest_clock) in [
            (11_155_111, 12_000, 2, 64, 120),
            (11_155_111, 12_900, 2, 64, 120),
            (11_155_111, 6_000, 3, 128, 72),
            (84_532, 200, 11, 600, 60),
            (84_532, 2_000, 2, 60, 60),
            (11_155_420, 2_000, 2, 60, 60),
            (1, 12_000, 3, 64, 144),
            (42_161, 250, 97, 3072, 60),
            (7, 10, 255, 76_800, 60),
        ] {
            let profile = measured(chain_id, milliseconds);
            let clock = profile.shortest_clock(profile.confirmations());
            let found = (profile.confirmations(), profile.reorg_depth(), clock);
            assert_eq!(found, (confirmations, reorg_depth, shortest_clock), "{profile:?}");
        }
    }

    #[test]
    fn a_guest_who_measures_a_faster_pace_takes_the_hosts_confirmations() {
        for (chain_id, pace) in [(11_155_111, 12_000), (84_532, 200), (11_155_420, 2000), (9, 900)]
        {
            let host = measured(chain_id, pace * 11 / 10);
            let guest = measured(chain_id, pace * 9 / 10);
            assert!(host.confirmations() >= guest.fewest_confirmations(), "{host:?}");
        }
    }
}
