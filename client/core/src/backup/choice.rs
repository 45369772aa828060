//! Which relays keep a seat's backup.

use url::Url;

use crate::chain::is_loopback;
use crate::relay::{Complaint, distinct};

/// One honest relay is enough. A second allows for one that fails.
const MOST_RELAYS: usize = 2;

/// Picks the first of the player's `own` relays. Those of the match count only if they are on this machine,
/// and those with a complaint come last.
pub(crate) fn backup_relays(own: &[Url], of_match: &[Url], complaints: &[Complaint]) -> Vec<Url> {
    let local = of_match.iter().filter(|relay| is_loopback(relay));
    let mut relays = distinct(&own.iter().chain(local).cloned().collect::<Vec<_>>());
    relays.sort_by_key(|relay| complaints.iter().any(|complaint| complaint.is_about(relay)));
    relays.truncate(MOST_RELAYS);
    relays
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_relay_that_only_the_opponent_has_chosen_keeps_the_backup() {
        let [first, second, third, theirs, local] = [
            "wss://a.example",
            "wss://b.example",
            "wss://c.example",
            "wss://d.example",
            "ws://[::1]",
        ]
        .map(|address| address.parse::<Url>().unwrap());
        let of_match = [theirs, local.clone()];
        assert_eq!(backup_relays(&[], &of_match, &[]), [local]);
        let own = [first, second, third];
        assert_eq!(backup_relays(&own, &of_match, &[]), own[..2]);
        assert_eq!(backup_relays(&own, &of_match, &[Complaint::new(&own[0], "down")]), own[1..]);
    }
}
