//! `fog guard`: does for every open match whatever needs no decision.

use std::collections::BTreeMap;
use std::thread;
use std::time::{Duration, Instant};

use alloy::primitives::B256;
use anyhow::Result;
use clap::Args;

use super::account::{Account, AccountOptions};
use super::home::Home;
use super::listing::Unattended;
use super::matches::{entries, short_id};
use super::units::{amount, span};
use super::venue::Venue;
use super::{gas, note, report};
use crate::chain::ChainError;
use crate::text::FOG;
use crate::{Entry, Step};

/// Trouble that lasts this long needs a person, since a move may be owed unseen.
const BRIEF_TROUBLE: Duration = Duration::from_secs(15);

#[derive(Args)]
#[group(id = "guard")]
pub struct Options {
    /// Stop once no match is under way
    #[arg(long)]
    until_done: bool,
    #[command(flatten)]
    account: AccountOptions,
}

#[derive(Default)]
struct Ward {
    /// None until its keys and contracts have been loaded.
    seat: Option<Box<dyn Unattended>>,
    /// What was last said, so that it is not said again.
    told: String,
    failing_since: Option<Instant>,
    done: bool,
}

pub fn run(home: &Home, options: &Options) -> Result<()> {
    let account = options.account.open(home)?;
    let (node, player) = (&account.node, account.wallet.address());
    note(format!(
        "Guarding the matches of {player} on {}. Moves are still yours to make.",
        node.profile.name
    ));
    let mut open = entries(home, node, Some(player))?;
    let mut wards: BTreeMap<B256, Ward> = BTreeMap::new();
    let mut next_poll = Instant::now();
    loop {
        // Between polls a relay has woken this thread, and that is no reason to ask the node anything.
        let is_poll = Instant::now() >= next_poll;
        if is_poll {
            // Other processes add matches to the journal.
            open = entries(home, node, Some(player)).unwrap_or(open);
            open.retain(|entry| !entry.closed);
            wards.retain(|known, _| open.iter().any(|entry| entry.invitation.context() == *known));
        }
        for entry in &open {
            let ward = wards.entry(entry.invitation.context()).or_default();
            let is_listening = !ward.done && ward.failing_since.is_none();
            if is_poll || (is_listening && entry.invitation.terms.has_channel()) {
                ward.tend(&account, entry);
            }
        }
        if is_poll {
            next_poll = Instant::now() + node.profile.poll();
        }
        if options.until_done && wards.values().all(|ward| ward.done) {
            return Ok(());
        }
        thread::park_timeout(next_poll.saturating_duration_since(Instant::now()));
    }
}

impl Ward {
    /// One match's trouble must not stop the care of the others, and nor must a closed output.
    fn tend(&mut self, account: &Account, entry: &Entry) {
        let outcome = self.step(account, entry);
        self.failing_since.take_if(|_| outcome.is_ok());
        let (news, detail) = outcome.unwrap_or_else(|error| {
            let lasting =
                self.failing_since.get_or_insert_with(Instant::now).elapsed() > BRIEF_TROUBLE;
            if let Some(ChainError::OverBudget(shortfall)) = error.downcast_ref() {
                let id = short_id(&entry.invitation.terms);
                let advice = format!(": {FOG} resume {id} --max-gas {}", amount(shortfall.enough));
                return ("\x07gas costs more than the budget allows".to_owned(), advice);
            }
            let news = if lasting {
                "\x07this match needs you, because it cannot be guarded"
            } else {
                "trying again"
            };
            (news.to_owned(), format!(": {error:#}"))
        });
        if news != self.told {
            _ = super::say(format!("{}: {news}{detail}", short_id(&entry.invitation.terms)));
            self.told = news;
        }
    }

    /// What has happened, and a detail whose change is no news.
    fn step(&mut self, account: &Account, entry: &Entry) -> Result<(String, String)> {
        let seat = match &mut self.seat {
            Some(seat) => seat,
            None => {
                let game = account.home.matches(&entry.invitation.game)?;
                let seat = (game.seat)(account, entry.invitation.clone())?;
                gas::show(seat.budget(), None);
                self.seat.insert(seat)
            }
        };
        let step = seat.step()?;
        self.done = step == Step::Finished;
        let (record, time, profile) = (seat.record(), seat.time(), &account.node.profile);
        Ok(match (step, &record.current, profile.lag(time)) {
            (Step::Sent(sent), ..) => {
                (format!("you {}", report::receipt(&sent, profile)), String::new())
            }
            (.., Some(lag)) if !self.done => (
                "\x07the node is behind: use another".to_owned(),
                format!(" (by {})", span(lag.as_secs())),
            ),
            (Step::Asking, Some(current), _) => {
                let left = seat.deadline().unwrap_or(time).saturating_sub(time);
                let hurry = if 4 * left < record.terms.clock.into() { "HURRY: " } else { "" };
                let (round, id) = (current.round.number, short_id(&record.terms));
                (
                    format!("\x07{hurry}you owe a move in round {round}"),
                    format!(", within {}: {FOG} resume {id}", span(left)),
                )
            }
            _ if let Some(venue) = seat.venue().filter(Venue::is_on_hold) => {
                (venue.sentence().to_lowercase(), String::new())
            }
            (_, Some(current), _) if record.deadline().is_none_or(|deadline| time <= deadline) => {
                (format!("waiting in round {}", current.round.number), String::new())
            }
            _ => (report::status(record, entry.player, time), String::new()),
        })
    }
}
