//! Which node to believe, as a pure function of what each has said.
//!
//! A node that is behind says less than the others, and that is no disagreement. It *contradicts* another
//! only once its own blocks have passed the time at which the other had an event that it lacks.

use std::cmp::Reverse;

use crate::chain::{Log, remoteness};

/// What one node has said of a match.
#[derive(Clone, Copy)]
pub(super) struct Report<'a> {
    pub logs: &'a [Log],
    /// For each event, a time by which every node should have it.
    pub due: &'a [u64],
    /// The timestamp of the node's newest block.
    pub time: u64,
}

impl Report<'_> {
    /// The place of this report's first event that `other` lacks.
    pub fn first_lacked_by(&self, other: &Self) -> Option<usize> {
        (0..self.logs.len()).find(|&place| other.logs.get(place) != Some(&self.logs[place]))
    }

    /// The first block with an event that only one of the two has.
    pub fn first_differing_block(&self, other: &Self) -> Option<u64> {
        let block = |one: &Self, other: &Self| Some(one.logs[one.first_lacked_by(other)?].block);
        block(self, other).into_iter().chain(block(other, self)).min()
    }

    /// Whether the two cannot both be true.
    pub fn contradicts(&self, other: &Self) -> bool {
        let denies = |one: &Self, other: &Self| {
            let lacked = one.first_lacked_by(other);
            lacked.is_some_and(|at| at < other.logs.len() || other.time > one.due[at])
        };
        denies(self, other) || denies(other, self)
    }
}

/// What to make of some reports.
#[derive(Debug, PartialEq, Eq)]
pub(super) struct Verdict {
    /// The place of the report to go by.
    pub chosen: usize,
    /// The reports that contradict it, and that as many nodes support.
    pub rivals: Vec<usize>,
}

/// Chooses the report that most nodes support, then the one with the most events, and then the one whose
/// time is nearest to `now`.
pub(super) fn verdict(reports: &[Report<'_>], now: u64) -> Option<Verdict> {
    let support =
        |place: usize| reports.iter().filter(|other| !other.contradicts(&reports[place])).count();
    let rank = |&place: &usize| {
        let Report { logs, time, .. } = reports[place];
        (Reverse(support(place)), Reverse(logs.len()), remoteness(time, now))
    };
    // A node that is far behind contradicts nobody, so it would have the most support.
    let is_overtaken = |&place: &usize| {
        let own = &reports[place];
        reports.iter().any(|other| other.logs.len() > own.logs.len() && !other.contradicts(own))
    };
    let candidates = (0..reports.len()).filter(|place| !is_overtaken(place));
    let chosen = candidates.clone().min_by_key(rank)?;
    let is_rival = |&place: &usize| {
        reports[place].contradicts(&reports[chosen]) && support(place) >= support(chosen)
    };
    Some(Verdict { chosen, rivals: candidates.filter(is_rival).collect() })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_set_of_reports_gets_its_verdict() {
        // A node is the blocks of its events and its time. Each event is due at its block's number.
        type Node = (&'static [u64], u64);
        let honest: Node = (&[10, 90], 100);
        let behind: Node = (&[10], 80);
        let hiding: Node = (&[10], 100);
        let inventing: Node = (&[10, 90, 95], 100);
        #[rustfmt::skip]
        let table: [(&str, &[Node], usize, &[usize]); 11] = [
            ("all agree", &[honest, honest], 0, &[]),
            ("one is behind", &[behind, honest], 1, &[]),
            ("most are behind", &[behind, behind, honest], 2, &[]),
            ("one gives a false time", &[(&[10, 90], 5000), honest], 1, &[]),
            ("one is less ahead than the other is behind", &[(&[10], 130), (&[10], 40)], 1, &[]),
            ("one of two hides an event", &[hiding, honest], 1, &[0]),
            ("one of two invents an event", &[honest, inventing], 1, &[0]),
            ("one of two has other events", &[(&[10, 91], 99), honest], 1, &[0]),
            ("one of three hides an event", &[hiding, honest, honest], 1, &[]),
            ("one of three invents an event", &[inventing, honest, honest], 1, &[]),
            ("the third is too far behind to tell", &[behind, inventing, honest], 1, &[2]),
        ];
        for (situation, nodes, chosen, rivals) in table {
            let log = |&block: &u64| Log { block, data: Default::default() };
            let logs: Vec<Vec<Log>> =
                nodes.iter().map(|(blocks, _)| blocks.iter().map(log).collect()).collect();
            let reports: Vec<Report<'_>> = nodes
                .iter()
                .zip(&logs)
                .map(|(&(due, time), logs)| Report { logs, due, time })
                .collect();
            let expected = Verdict { chosen, rivals: rivals.to_vec() };
            assert_eq!(verdict(&reports, 100), Some(expected), "{situation}");
        }
    }
}
