//! A review in words, which every front end shows before money moves.

use alloy::primitives::Address;
use schemars::JsonSchema;
use serde::Serialize;

use super::review::Review;
use crate::relay;
use crate::text::quoted;
use crate::units::{counted, date, ether, gwei, round_up, span};

/// What a player is asked to agree to.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, JsonSchema)]
pub struct Summary {
    /// The terms, each with a label of one word.
    pub rows: Vec<(&'static str, String)>,
    /// What else the player should know, in sentences. They may quote a relay.
    pub remarks: Vec<String>,
    /// The question that the player answers.
    pub question: String,
}

/// What a summary says, and a review does not know.
pub struct Wording<'a> {
    /// The game and its own terms.
    pub game: &'a str,
    /// The chain's name.
    pub chain: &'a str,
    /// The name that the host goes by, which may be empty or any text.
    pub hosts_name: &'a str,
    /// The keys and their makers, if they are a ceremony's.
    pub ceremony: Option<String>,
}

/// Says what deploying so many `missing` contracts on a chain comes to.
pub fn deployment_in_words(missing: usize, chain: &str) -> String {
    format!("{} on {chain}, once and for all players", counted(missing, "missing contract"))
}

impl Review {
    /// Puts the review into words.
    pub fn summary(&self, Wording { game, chain, hosts_name, ceremony }: Wording<'_>) -> Summary {
        let terms = &self.terms;
        let [clock, reserve] = [terms.clock, terms.reserve].map(|time| span(time.into()));
        let confirmations = counted(terms.confirmations.into(), "confirmation");
        let personal =
            "personal: your opponent proves under yours, and you check theirs before you pay";
        let rows = vec![
            ("Game", format!("{game} on {chain}")),
            ("Against", self.opponents_in_words(hosts_name)),
            ("Stake", format!("{}, which the winner takes", ether(terms.stake.to()))),
            ("Bond", format!("{}, lost as well if your time runs out", ether(terms.bond.to()))),
            ("Clock", format!("{clock} for each move, answered after {confirmations}")),
            (
                "Reserve",
                format!("{reserve} for the whole match, from which a slower move takes the excess"),
            ),
            ("Longest", self.longest_in_words()),
            ("Away", "once half of your reserve is gone, a bot plays until you are back".into()),
            ("Moves", self.where_moves_go()),
            ("Gas", self.gas_in_words()),
            ("Keys", ceremony.unwrap_or_else(|| personal.into())),
            ("Code", "the contracts are this version's".into()),
        ];
        let deposit = ether(terms.deposit());
        let question = if self.is_hosts() {
            format!("Offer this match, and pay in {deposit} once it is taken?")
        } else {
            format!("Pay in {deposit}?")
        };
        Summary { rows, remarks: self.remarks_on_relays(), question }
    }

    fn is_hosts(&self) -> bool {
        self.terms.host() == self.player
    }

    fn opponents_in_words(&self, hosts_name: &str) -> String {
        let mut others: Vec<String> = self.opponents().iter().map(Address::to_string).collect();
        if !self.is_hosts() && !hosts_name.is_empty() {
            others[0] += &format!(", who goes by {}", quoted(hosts_name));
        }
        match (&others[..], self.terms.seats()) {
            ([], _) => "whoever pays first".to_owned(),
            (_, 2) => others.join(" or "),
            (_, seats) => format!("{}, at a table of {seats}", others.join(", ")),
        }
    }

    fn longest_in_words(&self) -> String {
        let Some((longest, end)) = self.longest() else {
            return "this game sets no limit on its turns".to_owned();
        };
        format!(
            "an opponent can stall for {} at most, and the match is over by {} at the latest",
            span(longest.stall),
            date(end)
        )
    }

    fn where_moves_go(&self) -> String {
        let Some(relays) = relay::of_channel(&self.terms) else {
            return "on the chain, each a transaction".to_owned();
        };
        format!(
            "in a channel, with {} for each, and else on the chain; relays: {}",
            span(self.terms.patience.into()),
            relay::joined_addresses(&relays)
        )
    }

    fn gas_in_words(&self) -> String {
        format!(
            "at most {}; the longest game would cost {} at the present {}",
            ether(self.plan().limit),
            ether(round_up(self.longest_game.total())),
            gwei(self.longest_game.price)
        )
    }

    fn remarks_on_relays(&self) -> Vec<String> {
        let mut remarks: Vec<String> =
            self.complaints.iter().map(|complaint| format!("Relay {complaint}")).collect();
        if let Some(relay) = &self.added_relay {
            remarks
                .push(format!("You add the relay {relay}, and the other players are told of it."));
        } else if self.terms.has_channel() && self.is_hosts() {
            remarks.push("A guest may add a public relay, which you then use too.".to_owned());
        }
        remarks
    }
}
