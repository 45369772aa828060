//! Follows one match on each of several nodes, and picks the view to act on.
//!
//! Each view adds up to its own node's hash, so only comparing them shows up a node that lies throughout.
//! It is outvoted, or refuted by a Merkle proof. If neither is possible, the seat defends itself in both
//! views and takes nothing as final.

use std::time::Duration;

use super::verdict::{Report, Verdict, verdict};
use crate::arena::{digest_of, slots_of};
use crate::chain::{ChainError, Nodes, successes};
use crate::follower::Follower;
use crate::journal::Entry;

/// How long a view counts after its node last answered.
const MEMORY: Duration = Duration::from_secs(45);
/// How long a node is disbelieved after a proof has refuted it.
const DISGRACE: Duration = Duration::from_secs(600);
/// The pause between two requests for proofs.
const PROOF_PAUSE: Duration = Duration::from_secs(5);
/// The pause after which an ending that another node contradicts is read again.
const REREADING_PAUSE: Duration = Duration::from_secs(30);
/// For how many syncs nothing is final while some node has never answered.
const FIRST_SYNCS: u32 = 8;
/// The seconds by which a block may be ahead of the machine's clock and still vouch for its time.
const CLOCK_SLACK: u64 = 15;

/// The match as each node tells it.
pub(super) struct Views {
    views: Vec<View>,
    /// The clock's uptime from which proofs may be asked for again.
    proofs_due_at: Duration,
    /// The clock's uptime from which contested endings may be read again.
    rereading_due_at: Duration,
    /// How many syncs have had an answer.
    syncs: u32,
    /// The place of the node that was preferred when a transaction was last sent, until the next sync.
    sent_through: Option<usize>,
    /// Whether the last sync went by a rival's view.
    was_rivals_turn: bool,
    /// The clock's uptime since which there have been rivals.
    rivals_since: Option<Duration>,
}

/// What the nodes do not agree on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Doubt {
    /// The block of the first event that a node with recent blocks does not have.
    pub from_block: Option<u64>,
    /// For how long nodes have contradicted each other, while nothing shows which is right.
    pub deadlock: Option<Duration>,
    /// Whether one of those nodes has a dispute open.
    pub has_dispute: bool,
    /// Whether a node has yet to give its first answer, which may contradict the others.
    pub awaits_node: bool,
}

#[derive(Clone)]
struct View {
    follower: Follower,
    /// For each event, a time by which every node should have it.
    due: Vec<u64>,
    /// The clock's uptime when the node last answered.
    answered_at: Option<Duration>,
    /// The clock's uptime when it last had a new block.
    grew_at: Duration,
    /// The clock's uptime until which it is disbelieved.
    refuted_until: Duration,
}

impl View {
    fn report(&self) -> Report<'_> {
        Report { logs: self.follower.logs(), due: &self.due, time: self.follower.time() }
    }

    /// Reads the node's new events, and notes when they came.
    async fn sync(&mut self, nodes: &Nodes, place: usize) -> Result<(), ChainError> {
        let head = self.follower.head();
        self.follower.sync(&*nodes.members()[place]).await?;
        let clock = nodes.clock();
        // An event that replaces another is due as early, or a node could gain time by changing its story.
        let due = self.follower.time().min(clock.now().as_secs() + CLOCK_SLACK);
        self.due.resize(self.follower.logs().len(), due);
        if self.follower.head() != head || self.answered_at.is_none() {
            self.grew_at = clock.uptime();
        }
        self.answered_at = Some(clock.uptime());
        Ok(())
    }

    /// Whether the Arena's clock is running against the player in this view.
    fn is_pressing(&self, entry: &Entry) -> bool {
        let record = self.follower.record();
        let current = record.current.as_ref().zip(record.seat_of(entry.player));
        let owes = current.is_some_and(|(current, seat)| current.waiting_for().has(seat));
        let is_running = record.deadline().is_some_and(|end| self.follower.time() <= end);
        is_running && (owes || record.window.is_some())
    }
}

impl Views {
    /// Starts a view for each of `count` nodes from what `follower` knows.
    pub fn new(follower: &Follower, count: usize) -> Self {
        let view = View {
            follower: follower.clone(),
            due: Vec::new(),
            answered_at: None,
            grew_at: Duration::ZERO,
            refuted_until: Duration::ZERO,
        };
        Self {
            views: vec![view; count],
            proofs_due_at: Duration::ZERO,
            rereading_due_at: Duration::ZERO,
            syncs: 0,
            sent_through: None,
            was_rivals_turn: false,
            rivals_since: None,
        }
    }

    /// Notes that a transaction is about to be sent. If it changes nothing, the next goes through another node.
    pub fn note_sending(&mut self, nodes: &Nodes) {
        self.sent_through = Some(nodes.preferred());
    }

    /// Makes the next sync read again whatever the Arena's hash does not vouch for.
    pub fn distrust(&mut self) {
        self.views.iter_mut().for_each(|view| view.follower.distrust());
    }

    /// Reads all nodes, gives `follower` the view to act on, and prefers a node that has it.
    pub async fn sync(
        &mut self,
        nodes: &Nodes,
        entry: &Entry,
        follower: &mut Follower,
    ) -> Result<Doubt, ChainError> {
        let syncs = self.views.iter_mut().enumerate().map(|(place, view)| view.sync(nodes, place));
        let answered = successes(nodes.ask_each(syncs).await)?;
        let answered: Vec<usize> = answered.into_iter().map(|(place, ())| place).collect();
        self.syncs = self.syncs.saturating_add(1);
        self.ask_for_proofs(nodes, entry).await;
        self.doubt_contested_endings(nodes);

        let believed = self.believed(nodes);
        let reports: Vec<Report<'_>> = believed.iter().map(|&at| self.views[at].report()).collect();
        let refuted =
            || ChainError::Node("the only node that answers has been caught lying".into());
        let Verdict { chosen, rivals } = verdict(&reports, nodes.clock().now().as_secs())
            .filter(|_| believed.iter().any(|place| answered.contains(place)))
            .ok_or_else(refuted)?;
        let chosen = believed[chosen];
        let rivals: Vec<usize> = rivals.into_iter().map(|rival| believed[rival]).collect();

        // Either side may be the true one, so a clock that runs in a rival's view gets every other step.
        let pressing = rivals.iter().find(|&&rival| self.views[rival].is_pressing(entry));
        let rivals_turn = pressing.copied().filter(|_| !self.was_rivals_turn);
        self.was_rivals_turn = rivals_turn.is_some();
        let acted_on = rivals_turn.unwrap_or(chosen);
        let revision = follower.revision();
        follower.adopt(&self.views[acted_on].follower);

        let sent_through = self.sent_through.take();
        let in_vain = sent_through.filter(|_| follower.revision() == revision);
        let can_send = |place: &usize| {
            answered.contains(place)
                && believed.contains(place)
                && self.views[*place].follower.logs() == follower.logs()
        };
        let mut senders = nodes.in_order().filter(can_send);
        let sender = senders.clone().find(|&place| Some(place) != in_vain).or(senders.next());
        nodes.prefer(sender.unwrap_or(acted_on));

        let now = nodes.clock().uptime();
        self.rivals_since = (!rivals.is_empty()).then(|| self.rivals_since.unwrap_or(now));
        let sides: Vec<usize> = rivals.iter().copied().chain([chosen]).collect();
        let is_disputed = |&side: &usize| self.views[side].follower.record().window.is_some();
        let has_unheard = self.views.iter().any(|view| view.answered_at.is_none());
        Ok(Doubt {
            from_block: self.first_unshared_block(nodes, acted_on, &believed, &sides),
            deadlock: self.rivals_since.map(|since| now - since),
            has_dispute: sides.iter().any(is_disputed),
            awaits_node: has_unheard && self.syncs < FIRST_SYNCS,
        })
    }

    /// Has each view that ends the match read again what another contradicts. All endings have the same hash,
    /// so a false one would outlast its node's lie.
    fn doubt_contested_endings(&mut self, nodes: &Nodes) {
        let now = nodes.clock().uptime();
        if now < self.rereading_due_at {
            return;
        }
        let believed = self.believed(nodes);
        for &place in &believed {
            let own = self.views[place].report();
            let others = believed.iter().map(|&other| self.views[other].report());
            let others = others.filter(|other| other.contradicts(&own));
            let contested = others.filter_map(|other| own.first_differing_block(&other)).min();
            let follower = &mut self.views[place].follower;
            if let Some(block) = contested.filter(|_| follower.record().ending.is_some()) {
                follower.distrust_from(block);
                self.rereading_due_at = now + REREADING_PAUSE;
            }
        }
    }

    /// The places of the nodes that have answered lately, and that no proof has refuted.
    fn believed(&self, nodes: &Nodes) -> Vec<usize> {
        let now = nodes.clock().uptime();
        let is_believed = |&place: &usize| {
            let View { answered_at, refuted_until, .. } = self.views[place];
            refuted_until <= now && answered_at.is_some_and(|at| now <= at + MEMORY)
        };
        (0..self.views.len()).filter(is_believed).collect()
    }

    /// The block of the first event in one view that too few nodes with recent blocks have. A node could
    /// invent it in a block that the others have yet to reach. `sides` are the views that may be true.
    fn first_unshared_block(
        &self,
        nodes: &Nodes,
        place: usize,
        believed: &[usize],
        sides: &[usize],
    ) -> Option<u64> {
        let view = &self.views[place];
        let own = view.report();
        let clock = nodes.clock();
        let standstill = clock.uptime().saturating_sub(view.grew_at).as_secs();
        let present = clock.now().as_secs().min(own.time.saturating_add(standstill));
        let profile = nodes.members()[place].profile();
        // Where blocks come only on demand, an old one does not show that its node is behind.
        let longest_gap =
            if profile.mines_on_demand { u64::MAX } else { profile.longest_gap().as_secs() };
        let counts = |&&other: &&usize| {
            let report = self.views[other].report();
            sides.contains(&other) || present <= report.time.saturating_add(longest_gap)
        };
        let shared = |&other: &usize| {
            own.first_lacked_by(&self.views[other].report()).unwrap_or(own.logs.len())
        };
        let mut shares: Vec<usize> = believed.iter().filter(counts).map(shared).collect();
        shares.sort_unstable();
        // More than half of the nodes have this many of the events.
        let agreed = *shares.get(shares.len().checked_sub(1)? / 2)?;
        own.logs.get(agreed).map(|log| log.block)
    }

    /// Has two nodes that contradict each other prove the Arena's hash, and disbelieves one that is wrong.
    /// A proof counts only under a state root that both give, since then the honest one has given it.
    async fn ask_for_proofs(&mut self, nodes: &Nodes, entry: &Entry) {
        let believed = self.believed(nodes);
        let mut pairs = believed.iter().flat_map(|&one| believed.iter().map(move |&to| [one, to]));
        let Some(pair) = pairs
            .find(|&[one, other]| self.views[one].report().contradicts(&self.views[other].report()))
            .filter(|_| self.proofs_due_at <= nodes.clock().uptime())
        else {
            return;
        };
        let height = pair.map(|place| self.views[place].follower.height()).into_iter().min();
        let height = height.expect("a pair has two members");
        let slots = slots_of(entry.invitation.terms.id());
        let requests = nodes.members().iter();
        let requests = requests.map(|node| node.prove(entry.invitation.arena, &slots, height));
        let mut answers = nodes.ask_each(requests).await;
        let now = nodes.clock().uptime();
        self.proofs_due_at = now + PROOF_PAUSE;

        let [Some(Ok(one)), Some(Ok(other))] = pair.map(|place| answers[place].take()) else {
            return;
        };
        let values = one.values.or(other.values).filter(|_| one.state_root == other.state_root);
        let Some(digest) = values.and_then(|values| values.try_into().ok()).map(digest_of) else {
            return;
        };
        for place in pair {
            if self.views[place].follower.digest_at(height) != Some(digest) {
                self.views[place].refuted_until = now + DISGRACE;
            }
        }
    }
}
