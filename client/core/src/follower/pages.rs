//! The stretches of blocks that have been read in search of a match's new events. They outlast a failed
//! request, so a long search gets to its end even if no attempt does.

use std::collections::BTreeMap;
use std::ops::{Range, RangeInclusive};

use crate::chain::Log;

/// The blocks read first. After each two reads the next are twice as long, up to a limit.
const FIRST_STRIDE: u64 = 64;
const MOST_DOUBLINGS: u32 = 6;

/// Stretches of blocks that do not overlap, and their events.
#[derive(Clone, Default)]
pub(super) struct Pages {
    /// Each stretch by its first block, with the block after its last.
    read: BTreeMap<u64, (u64, Vec<Log>)>,
    /// How many have been read.
    count: u32,
}

impl Pages {
    /// Notes the events of blocks that had not been read.
    pub fn insert(&mut self, blocks: RangeInclusive<u64>, logs: Vec<Log>) {
        self.read.insert(*blocks.start(), (blocks.end() + 1, logs));
        self.count = self.count.wrapping_add(1);
    }

    /// The blocks to read next, if `gaps` has any: the oldest or, every other time if `from_both_ends`, the newest.
    pub fn next(&self, gaps: &[Range<u64>], from_both_ends: bool) -> Option<RangeInclusive<u64>> {
        let stride = FIRST_STRIDE << MOST_DOUBLINGS.min(self.count / 2);
        Some(if from_both_ends && self.count % 2 == 1 {
            let gap = gaps.last()?;
            gap.end.saturating_sub(stride).max(gap.start)..=gap.end - 1
        } else {
            let gap = gaps.first()?;
            gap.start..=gap.end.min(gap.start.saturating_add(stride)) - 1
        })
    }

    /// Forgets what was read of `block` and of those after it.
    pub fn forget_from(&mut self, block: u64) {
        self.read.retain(|&start, _| start < block);
        if let Some((end, logs)) = self.read.values_mut().next_back() {
            *end = block.min(*end);
            logs.retain(|log| log.block < block);
        }
    }

    /// The stretches of `blocks` that have not been read, in order.
    pub fn gaps(&self, blocks: Range<u64>) -> Vec<Range<u64>> {
        let mut gaps = Vec::new();
        let mut next = blocks.start;
        for (&start, &(end, _)) in self.read.range(..blocks.end) {
            gaps.push(next..start);
            next = next.max(end);
        }
        gaps.push(next..blocks.end);
        gaps.retain(|gap| !gap.is_empty());
        gaps
    }

    /// The events that have been found in `blocks`, in order.
    pub fn logs(&self, blocks: Range<u64>) -> impl Iterator<Item = &Log> {
        let logs = self.read.values().flat_map(|(_, logs)| logs);
        logs.filter(move |log| blocks.contains(&log.block))
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use rand::{Rng, SeedableRng};
    use rand_chacha::ChaCha20Rng;

    use super::*;

    #[test]
    fn pages_agree_with_a_plain_set_of_blocks() {
        let rng = &mut ChaCha20Rng::seed_from_u64(0);
        let mut pages = Pages::default();
        let mut read = BTreeSet::new();
        for _ in 0..2000 {
            let wanted = rng.gen_range(0..50)..rng.gen_range(50..100);
            let gaps = pages.gaps(wanted.clone());
            let (found, missing): (Vec<u64>, Vec<u64>) =
                wanted.clone().partition(|block| read.contains(block));
            assert_eq!(gaps.iter().cloned().flatten().collect::<Vec<_>>(), missing);
            assert_eq!(pages.logs(wanted).map(|log| log.block).collect::<Vec<_>>(), found);

            if gaps.is_empty() || rng.gen_ratio(1, 8) {
                let block = rng.gen_range(0..100);
                pages.forget_from(block);
                read.retain(|&known| known < block);
            } else {
                let gap = &gaps[rng.gen_range(0..gaps.len())];
                let first = rng.gen_range(gap.clone());
                let blocks = first..=rng.gen_range(first..gap.end);
                read.extend(blocks.clone());
                let logs = blocks.clone().map(|block| Log { block, data: Default::default() });
                pages.insert(blocks, logs.collect());
            }
        }
    }
}
