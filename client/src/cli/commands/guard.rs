//! `fog guard`: does for every open match whatever needs no decision, and rings when a person is needed.

use std::cell::RefCell;
use std::collections::BTreeMap;

use anyhow::{Result, anyhow};
use clap::Args;
use fogbound_core::chain::Profile;
use fogbound_core::session::{Guard, SeatStatus, Snapshot, Trouble};
use fogbound_core::units::span;
use fogbound_core::{Entry, Error, SeatKey, clock};
use pollster::FutureExt;

use crate::cli::account::AccountOptions;
use crate::cli::arena_game::ArenaGames;
use crate::cli::gas;
use crate::cli::home::Home;
use crate::terminal::{FOG, note, say};
use crate::words::report::{self, short_id};
use crate::words::{amount, explain};

const BELL: char = '\x07';

#[derive(Args)]
#[group(id = "guard")]
pub struct Options {
    /// Stop once no match is under way
    #[arg(long)]
    until_done: bool,
    #[command(flatten)]
    account: AccountOptions,
}

pub fn run(home: &Home, games: &ArenaGames, options: &Options) -> Result<()> {
    let account = options.account.open(home)?;
    let node = &account.node;
    let player = account.wallet.address();
    note(format!(
        "Guarding the matches of {player} on {}. Moves are still yours to make.",
        node.profile.name
    ));

    // Matches on the same keys share them, and a node that fails does not make them load again.
    let loaded = RefCell::new(BTreeMap::new());
    let load = |Entry { invitation, .. }: &Entry| {
        let name = (invitation.keys, invitation.game.clone());
        if !loaded.borrow().contains_key(&name) {
            let game = games.find(home, &invitation.game)?;
            loaded.borrow_mut().insert(name.clone(), (game, account.keys_of(invitation)?));
        }
        anyhow::Ok(loaded.borrow()[&name].clone())
    };
    let resume = async |entry: &Entry| {
        let (game, keys) = load(entry)?;
        let driver = (game.resume)(&account, &entry.invitation, keys).await?;
        gas::show(&driver, None);
        anyhow::Ok((driver, game.presenter()))
    };
    let open = async |entry: &Entry| {
        resume(entry).await.map_err(|error| Error::FrontEnd(anyhow!(explain(&error))))
    };

    let logs: RefCell<BTreeMap<SeatKey, MatchLog>> = RefCell::default();
    let guard = Guard {
        chain: node.chain.clone(),
        journal: account.journal.clone(),
        player,
        clock: clock::system(),
        until_done: options.until_done,
    };
    let guarding = guard.run(open, |entry, news| {
        let id = short_id(entry.invitation.terms.id());
        logs.borrow_mut().entry(entry.key).or_default().tell(&id, news, &node.profile);
    });
    Ok(guarding.block_on()?)
}

/// What has been said of one match, so that it is not said again.
#[derive(Default)]
struct MatchLog {
    headline: String,
    sent: usize,
}

/// What has happened, and a detail whose change is no news.
struct News {
    headline: String,
    detail: String,
}

impl MatchLog {
    fn tell(&mut self, id: &str, news: Result<&Snapshot, &Trouble>, profile: &Profile) {
        let News { headline, detail } = match news {
            Err(trouble) | Ok(Snapshot { trouble: Some(trouble), .. }) => {
                describe_trouble(id, trouble)
            }
            Ok(snapshot) => match snapshot.sent[self.sent..].last() {
                Some(sent) => plain(format!("you {}", report::receipt(sent, profile))),
                None => describe(id, snapshot),
            },
        };
        self.sent = news.map_or(0, |snapshot| snapshot.sent.len());
        if headline != self.headline {
            // A closed output must not stop the guarding.
            _ = say(format!("{id}: {headline}{detail}"));
            self.headline = headline;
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
    if let Some(lag) = snapshot.node_lag.filter(|_| !snapshot.is_finished) {
        return News {
            headline: format!("{BELL}the node is behind: use another"),
            detail: format!(" (by {})", span(lag)),
        };
    }
    if snapshot.question.is_some() {
        let left = snapshot.countdown.map_or(0, |countdown| countdown.seconds_left);
        let hurry = if 4 * left < snapshot.clock.into() { "HURRY: " } else { "" };
        return News {
            headline: format!("{BELL}{hurry}you owe a move in round {round}"),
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
