//! Follows one match on each of several nodes, and picks the view to act on.
//!
//! Each view adds up to its own node's hash, so only comparing them shows up a node that lies throughout.
//! It is outvoted, or refuted by a Merkle proof. If neither is possible, the seat defends itself in both
//! views and takes nothing as final.

use std::time::Duration;

use futures_util::future::join_all;

use super::verdict::{Report, Verdict, verdict};
use super::view::View;
use crate::arena::{digest_of, slots_of};
use crate::chain::{Block, ChainError, Nodes, successes};
use crate::follower::Follower;
use crate::journal::Entry;

/// The pause between two requests for proofs.
const PROOF_PAUSE: Duration = Duration::from_secs(5);
/// The pause after which a view that another node contradicts is read again.
const REREADING_PAUSE: Duration = Duration::from_secs(30);
/// For how many syncs nothing is final while some node has never answered.
const FIRST_SYNCS: u32 = 8;

/// The match as each node tells it.
pub(super) struct Views {
    views: Vec<View>,
    /// The clock's uptime from which proofs may be asked for again.
    proofs_due_at: Duration,
    /// The clock's uptime from which contested views may be read again.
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
    /// Whether a node that may be right has a dispute open.
    pub has_dispute: bool,
    /// The place of the node whose view is acted on.
    pub node: usize,
    /// Whether a node has yet to give its first answer, which may contradict the others.
    pub awaits_node: bool,
}

impl Views {
    /// Starts a view for each of `count` nodes from what `follower` knows.
    pub fn new(follower: &Follower, count: usize) -> Self {
        Self {
            views: vec![View::new(follower.clone()); count],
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
        let answered = self.read(nodes).await?;
        self.syncs = self.syncs.saturating_add(1);
        self.ask_for_proofs(nodes, entry).await;
        self.doubt_contested_views(nodes);

        let believed = self.believed(nodes);
        // A node could invent an event in a block that the others have yet to reach. So one that too few
        // nodes have is not acted on, until they get it, fall behind or contradict it.
        let answering: Vec<usize> =
            believed.iter().copied().filter(|at| answered.contains(at)).collect();
        let is_ripe = |&place: &usize| {
            let own = self.views[place].report();
            self.first_unshared_block(nodes, place, &answering, &[place]).is_none()
                || believed.iter().any(|&other| self.views[other].report().contradicts(&own))
        };
        let (ripe, early): (Vec<usize>, Vec<usize>) = believed.iter().copied().partition(is_ripe);
        let reports: Vec<Report<'_>> = ripe.iter().map(|&at| self.views[at].report()).collect();
        let refuted =
            || ChainError::Node("the only node that answers has been caught lying".into());
        let Verdict { chosen, rivals } = verdict(&reports, nodes.clock().now().as_secs())
            .filter(|_| !answering.is_empty())
            .ok_or_else(refuted)?;
        let chosen = ripe[chosen];
        let rivals: Vec<usize> = rivals.into_iter().map(|rival| ripe[rival]).collect();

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
            answering.contains(place) && self.views[*place].follower.logs() == follower.logs()
        };
        let mut senders = nodes.in_order().filter(can_send);
        let sender = senders.clone().find(|&place| Some(place) != in_vain).or(senders.next());
        nodes.prefer(sender.unwrap_or(acted_on));

        let now = nodes.clock().uptime();
        self.rivals_since = (!rivals.is_empty()).then(|| self.rivals_since.unwrap_or(now));
        let sides: Vec<usize> = rivals.iter().copied().chain([chosen]).collect();
        let is_disputed = |&side: &usize| self.views[side].follower.record().window.is_some();
        let has_unheard = self.views.iter().any(|view| !view.is_heard());
        Ok(Doubt {
            from_block: self.first_unshared_block(nodes, acted_on, &believed, &sides),
            deadlock: self.rivals_since.map(|since| now - since),
            has_dispute: sides.iter().chain(&early).any(is_disputed),
            node: acted_on,
            awaits_node: has_unheard && self.syncs < FIRST_SYNCS,
        })
    }

    /// Brings the views up to date, and gives the places of the nodes that have answered.
    async fn read(&mut self, nodes: &Nodes) -> Result<Vec<usize>, ChainError> {
        let heads = nodes.heads().await?;
        let syncs = self.views.iter_mut().enumerate().map(async |(place, view)| {
            let &(_, head) = heads.iter().find(|(own, _)| *own == place)?;
            let answer = view.sync(nodes, place, head).await;
            // A node with much to read rests only if another is there to take its place.
            let is_spare =
                |&(other, head): &(usize, Block)| other != place && nodes.is_recent(head.timestamp);
            if answer.is_none() && heads.iter().any(is_spare) {
                nodes.rest(place);
            }
            answer
        });
        Ok(successes(join_all(syncs).await)?.into_iter().map(|(place, ())| place).collect())
    }

    /// Has each view that another contradicts ask its node again, so that it does not outlast the node's lie.
    ///
    /// No new block may come that would prompt that. All endings have the same hash, so a view that ends the
    /// match reads the contested events themselves again.
    fn doubt_contested_views(&mut self, nodes: &Nodes) {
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
            let Some(block) = contested else { continue };
            let follower = &mut self.views[place].follower;
            match follower.record().ending {
                Some(_) => follower.distrust_from(block),
                None => follower.distrust(),
            }
            self.rereading_due_at = now + REREADING_PAUSE;
        }
    }

    /// The places of the nodes that have answered lately, and that no proof has refuted.
    fn believed(&self, nodes: &Nodes) -> Vec<usize> {
        let now = nodes.clock().uptime();
        (0..self.views.len()).filter(|&place| self.views[place].is_believed(now)).collect()
    }

    /// The block of the first event in one view that too few of the `voters` with recent blocks have. `sides`
    /// are the views that may be true.
    fn first_unshared_block(
        &self,
        nodes: &Nodes,
        place: usize,
        voters: &[usize],
        sides: &[usize],
    ) -> Option<u64> {
        let view = &self.views[place];
        let own = view.report();
        let clock = nodes.clock();
        let present = clock.now().as_secs().min(view.present(clock.uptime()));
        let longest_gap = nodes.members()[place].profile().longest_gap().as_secs();
        let counts = |&&other: &&usize| {
            let report = self.views[other].report();
            sides.contains(&other) || present <= report.time.saturating_add(longest_gap)
        };
        let shared = |&other: &usize| {
            own.first_lacked_by(&self.views[other].report()).unwrap_or(own.logs.len())
        };
        let mut shares: Vec<usize> = voters.iter().filter(counts).map(shared).collect();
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
        let mut answers = nodes.ask_each(requests, |_| true).await;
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
            self.views[place].judge(height, digest, now);
        }
    }
}
