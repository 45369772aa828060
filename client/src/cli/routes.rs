//! Which node serves which of the journal's matches: the one that was named, or the one that each remembers.

use anyhow::{Result, ensure};
use fogbound_core::{Entry, SeatKey};

use super::home::Home;
use super::node::{NO_NODE, NodeOptions};
use crate::terminal::note;
use crate::words::report::short_id;

/// Some nodes of one chain, and the matches that are not theirs to serve.
pub(super) struct Route {
    pub nodes: NodeOptions,
    /// The matches that it was chosen for.
    pub entries: Vec<Entry>,
    /// The matches that remember other nodes.
    others: Vec<SeatKey>,
}

impl Route {
    /// Whether a match on the nodes' chain is to be followed through them.
    pub fn serves(&self, entry: &Entry) -> bool {
        !self.others.contains(&entry.key)
    }

    /// The chains that its matches are on.
    pub fn chain_ids(&self) -> Vec<u64> {
        self.entries.iter().map(|entry| entry.invitation.chain_id).collect()
    }
}

/// The routes to those of the journal's `entries` that are `wanted`. If no node is named and none of those matches
/// remembers one, the newest match that does gives the route, or else the node that `fog setup` remembers.
pub(super) fn routes(
    home: &Home,
    named: &NodeOptions,
    entries: &[Entry],
    wanted: impl Fn(&Entry) -> bool,
) -> Result<Vec<Route>> {
    let mut newest_first = entries.iter().rev();
    let entries: Vec<Entry> = entries.iter().filter(|entry| wanted(entry)).cloned().collect();
    if named.is_named() {
        return Ok(vec![Route { nodes: named.clone(), entries, others: Vec::new() }]);
    }
    let folder = home.access()?;
    let nodes_of = |entry: &Entry| Some(NodeOptions { rpc_url: folder.recall(entry)?.nodes });
    let mut routes: Vec<Route> = Vec::new();
    let mut remembering = Vec::new();
    let mut forgetful = Vec::new();
    for entry in entries {
        let Some(nodes) = nodes_of(&entry) else {
            forgetful.push(entry);
            continue;
        };
        remembering.push(entry.key);
        match routes.iter_mut().find(|route| route.nodes == nodes) {
            Some(route) => route.entries.push(entry),
            None => routes.push(Route { nodes, entries: vec![entry], others: Vec::new() }),
        }
    }
    for route in &mut routes {
        let is_other = |key: &&SeatKey| route.entries.iter().all(|entry| entry.key != **key);
        route.others = remembering.iter().filter(is_other).copied().collect();
    }
    if routes.is_empty() {
        let newest = newest_first.find_map(|entry| Some((nodes_of(entry)?, entry.clone())));
        routes.extend(newest.map(|(nodes, entry)| Route {
            nodes,
            entries: vec![entry],
            others: Vec::new(),
        }));
    }
    if routes.is_empty() {
        let nodes = named.or_remembered(home)?;
        ensure!(nodes.is_named(), NO_NODE);
        return Ok(vec![Route { nodes, entries: forgetful, others: Vec::new() }]);
    }
    for Entry { invitation, .. } in forgetful {
        if !routes.iter().any(|route| route.chain_ids().contains(&invitation.chain_id)) {
            let id = short_id(invitation.terms.id());
            note(format!(
                "Warning: match {id} on chain {} is left out: {NO_NODE}.",
                invitation.chain_id
            ));
        }
    }
    Ok(routes)
}
