//! What `fog guard` prints: a line whenever something changes.

use std::collections::BTreeMap;

use fogbound_core::SeatKey;
use fogbound_core::chain::Profile;
use fogbound_core::session::{GuardNews, SeatStatus, Snapshot, Trouble};
use fogbound_core::units::{ether, span};

use super::advice::amount;
use super::report::{self, short_id};
use super::warnings::{self, BELL, Complaints};
use crate::terminal::{FOG, say};

/// What has been said, so that it is not said again.
pub struct GuardLog {
    profile: Profile,
    /// What has been said of each match, and of what concerns none.
    topics: BTreeMap<Option<SeatKey>, Told>,
    complaints: Complaints,
}

#[derive(Default)]
struct Told {
    headline: String,
    sent: usize,
    was_bot_playing: bool,
}

/// What has happened, and a detail whose change is no news.
struct News {
    headline: String,
    detail: String,
}

impl GuardLog {
    pub fn new(profile: Profile) -> Self {
        Self { profile, topics: BTreeMap::new(), complaints: Complaints::default() }
    }

    /// Prints what is new. A closed output must not stop the guarding, so nothing fails.
    pub fn tell(&mut self, news: GuardNews<'_>) {
        let entry = match news {
            GuardNews::Snapshot(entry, _) | GuardNews::Unopened(entry, _) => Some(entry),
            _ => None,
        };
        let id = entry.map(|entry| short_id(entry.invitation.terms.id())).unwrap_or_default();
        let told = self.topics.entry(entry.map(|entry| entry.key)).or_default();
        let News { headline, detail } = match news {
            GuardNews::Snapshot(_, snapshot) => {
                self.complaints.new_in(snapshot).for_each(|line| _ = say(line));
                let sent = snapshot.sent.get(told.sent..).and_then(<[_]>::last);
                told.sent = snapshot.sent.len();
                let is_playing = snapshot.stand_in.is_playing;
                if std::mem::replace(&mut told.was_bot_playing, is_playing) && !is_playing {
                    _ = say(format!("{id}: you have taken over from the bot"));
                }
                match (&snapshot.trouble, sent) {
                    (Some(trouble), _) => describe_trouble(&id, trouble),
                    (None, Some(sent)) => {
                        let who = if is_playing { "the bot" } else { "you" };
                        plain(format!("{who} {}", report::receipt(sent, &self.profile)))
                    }
                    (None, None) => describe(&id, snapshot),
                }
            }
            GuardNews::Unopened(_, trouble) => describe_trouble(&id, trouble),
            GuardNews::Trouble(trouble) => {
                let bell = if trouble.is_lasting { BELL } else { "" };
                News {
                    headline: format!("{bell}Trying again"),
                    detail: format!(": {}", trouble.reason),
                }
            }
            GuardNews::Collected(credit) => plain(format!(
                "Collected {}, which your account had not accepted.",
                ether(credit.wei)
            )),
            GuardNews::Refused(credit) => plain(format!("{BELL}{}", warnings::unpaid(credit.wei))),
        };
        if headline != told.headline {
            let colon = if id.is_empty() { "" } else { ": " };
            _ = say(format!("{id}{colon}{headline}{detail}"));
            told.headline = headline;
        }
    }
}

fn plain(headline: String) -> News {
    News { headline, detail: String::new() }
}

fn describe_trouble(id: &str, trouble: &Trouble) -> News {
    if let Some(needed) = trouble.gas_needed {
        return News {
            headline: format!("{BELL}gas costs more than the budget allows"),
            detail: format!(": {FOG} resume {id} --max-gas {}", amount(needed.limit.0)),
        };
    }
    let headline = if trouble.is_lasting {
        format!("{BELL}this match needs you, because it cannot be guarded")
    } else {
        "trying again".to_owned()
    };
    News { headline, detail: format!(": {}", trouble.reason) }
}

fn describe(id: &str, snapshot: &Snapshot) -> News {
    let round = snapshot.round;
    if let Some(left) = warnings::time_until_bot(snapshot) {
        return News {
            headline: format!("{BELL}HURRY: you owe a move in round {round}"),
            detail: format!(
                ", and the bot plays it in {}: {FOG} resume {id}",
                span(left.as_secs())
            ),
        };
    }
    if snapshot.nodes_disagree {
        return plain(format!("{BELL}{}", warnings::DISAGREEMENT));
    }
    if let Some(lag) = snapshot.node_lag.filter(|_| !snapshot.is_finished) {
        return News {
            headline: format!(
                "{BELL}the node is behind, or this machine's clock is fast: check both"
            ),
            detail: format!(" (by {})", span(lag)),
        };
    }
    if snapshot.question.is_some() {
        let left = snapshot.countdown.map_or(0, |countdown| countdown.seconds_left);
        return News {
            headline: format!("{BELL}you owe a move in round {round}"),
            detail: format!(", within {}: {FOG} resume {id}", span(left)),
        };
    }
    let is_overdue =
        matches!(snapshot.status, Some(SeatStatus::YouAreLate | SeatStatus::TheyAreLate));
    plain(match &snapshot.channel {
        Some(channel) if channel.is_on_hold() => channel.sentence().to_lowercase(),
        Some(_) if !is_overdue => format!("waiting in round {round}"),
        _ => report::own_status(snapshot),
    })
}
