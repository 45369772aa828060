//! Nodes that are down, behind or lying.

use fogbound::arena::Record;
use rand::Rng;
use rand::seq::SliceRandom;

use super::state::Schedule;
use crate::soak::lies::{FalseHistory, Lie};
use crate::soak::log::Fault::{self, *};
use crate::soak::node::Ailment;

const FAILURES: [Fault; 3] = [OneNodeRefuses, OneNodeHangs, OneNodeLags];
const LIES_ABOUT_THE_MATCH: [Fault; 4] =
    [NodeHidesEvents, NodeInventsEnding, NodeInventsEvents, NodeLiesAboutTime];
const LIES_ABOUT_SENDING: [Fault; 3] = [NodeInventsReceipts, NodeLiesAboutGas, NodeLiesAboutNonce];

impl Schedule {
    /// `record` is the match, while it is under way.
    pub(super) fn strike_nodes(&mut self, seat: usize, record: Option<&Record>) {
        let nodes = self.seats[seat].machine.nodes.clone();
        // A chain that mines on demand is a single node, with nothing to balance.
        if self.pace.block_time.is_some() && self.once_in(2.0) {
            let until = self.within(1.0);
            nodes.choose(&mut self.dice).unwrap().balance(until);
        }
        let node = &nodes[self.seats[seat].bad_node];
        if nodes.len() > 1 {
            if self.once_in(0.1) && !node.is_ailing() {
                let until = self.within(2.0);
                let fault = *possible_faults(record).choose(&mut self.dice).unwrap();
                node.afflict(fault, self.ailment(fault, record), until);
            }
        } else if self.once_in(0.5)
            && let Some(until) = self.setback()
        {
            if self.dice.r#gen() {
                node.afflict(OnlyNodeIsDown, Ailment::Refuses, until);
            } else {
                node.afflict(OnlyNodeLags, self.standstill(), until);
            }
        }
    }

    fn standstill(&self) -> Ailment {
        Ailment::StuckAt(self.world.chain.lock().unwrap().height())
    }

    fn ailment(&mut self, fault: Fault, record: Option<&Record>) -> Ailment {
        match fault {
            OneNodeRefuses => Ailment::Refuses,
            OneNodeHangs => Ailment::Hangs,
            OneNodeLags => self.standstill(),
            _ => Ailment::Lies(self.lie(fault, record.unwrap())),
        }
    }

    fn lie(&mut self, fault: Fault, record: &Record) -> Lie {
        let sign = if self.dice.r#gen() { 1 } else { -1 };
        let arena = self.world.deployment.arena;
        let mut history =
            FalseHistory::frozen(&mut self.world.chain.lock().unwrap(), arena, record);
        history.gives_proofs = self.dice.r#gen();
        match fault {
            NodeHidesEvents => Lie::History(history),
            NodeInventsEnding => Lie::History(history.with_ending(record)),
            NodeInventsEvents => Lie::History(history.with_event(record, self.log.now())),
            NodeLiesAboutTime => Lie::Time(sign * self.dice.gen_range(1..=self.pace.clock) as i64),
            NodeInventsReceipts => Lie::Receipts,
            NodeLiesAboutNonce => Lie::Nonce(sign),
            NodeLiesAboutGas => match self.dice.gen_range(0..3) {
                0 => Lie::LowGas,
                1 => Lie::DearGas,
                _ => Lie::Reverts,
            },
            _ => unreachable!("{fault:?} is no lie"),
        }
    }
}

/// What one of several nodes may do. A lie about sending would be wasted on a quiet channel.
fn possible_faults(record: Option<&Record>) -> Vec<Fault> {
    let mut faults = FAILURES.to_vec();
    if let Some(record) = record {
        faults.extend(LIES_ABOUT_THE_MATCH);
        if record.deadline(None).is_some() {
            faults.extend(LIES_ABOUT_SENDING.repeat(2));
        }
    }
    faults
}
