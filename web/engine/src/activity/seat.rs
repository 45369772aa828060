//! Runs a session for the page: in play, and in a replay.

use std::time::Duration;

use anyhow::{Result, ensure};
use fogbound_core::session::{Rematch, RematchStatus, Session, Snapshot};
use fogbound_core::{KeyOrigin, clock};
use fogbound_games::hangman::{self, Hangman};

use super::orders::{Orders, Request, let_messages_in};
use crate::games::Table;
use crate::page;
use crate::protocol::{Event, MatchInfo, Part};

/// For how long tables are built before the session looks for news again.
const WARMING_TIME: Duration = Duration::from_millis(15);

/// One seat, as the page is told of it.
pub struct Seat {
    session: Session,
    table: Table,
    info: MatchInfo,
    /// What the page was last told, as JSON.
    told_info: String,
    told_snapshot: String,
}

impl Seat {
    /// A seat whose match is stored under `id`. The `title` is that of a daily word.
    pub fn new(session: Session, table: Table, id: String, title: Option<String>) -> Self {
        let invitation = session.invitation();
        let part = match (invitation.is_friendly(), invitation.keys) {
            (true, _) => Part::Friendly,
            (false, KeyOrigin::Development) => Part::Practice,
            (false, _) => Part::Staked,
        };
        let info = MatchInfo { title, ..MatchInfo::of(&table, invitation, id, part) };
        Self { session, table, info, told_info: String::new(), told_snapshot: String::new() }
    }

    /// Plays until the page leaves, or until a rematch is agreed. `watch` sees every snapshot.
    pub async fn play(
        mut self,
        orders: &Orders,
        mut watch: impl FnMut(&Snapshot),
    ) -> Result<Option<Rematch>> {
        // The id comes before any move, so that a reload finds the match.
        self.tell_info();
        let_messages_in().await;
        orders.lead_to(self.session.commands());
        let mut is_finished = false;
        while !orders.is_leaving() {
            let snapshot = match is_finished {
                false => self.session.next().await?,
                true => self.session.linger().await,
            };
            is_finished |= snapshot.is_finished;
            watch(&snapshot);
            let is_agreed = snapshot.rematch() == RematchStatus::Agreed;
            let awaits_player = snapshot.question.is_some() || snapshot.is_finished;
            let has_changed = self.tell(snapshot);
            if is_agreed {
                break;
            }
            if !has_changed && !self.warm_up() && awaits_player && self.info.part == Part::Practice
            {
                // The bots have done all that they can, and nothing happens until the player acts.
                orders.news().await;
            }
            let_messages_in().await;
        }
        orders.hold();
        let rematch = self.session.close().await?;
        Ok(rematch.filter(|_| !orders.is_leaving()))
    }

    /// Shows a match that is over, and then each round that the page asks for. `save` gives its file.
    pub async fn replay(
        mut self,
        orders: &Orders,
        save: impl Fn(&MatchInfo) -> Result<Event>,
    ) -> Result<()> {
        let mut last = self.session.next().await?;
        while !last.is_finished && !orders.is_leaving() {
            ensure!(last.question.is_none(), "this match is not over yet");
            last = self.session.next().await?;
        }
        (self.info.part, self.info.rounds) = (Part::Replay, Some(last.round));
        self.tell(last);
        while let Some(request) = orders.next_request().await {
            page::tell(&match request {
                Request::Seek(round) => {
                    Event::Snapshot { snapshot: self.session.look_back(round)?.into() }
                }
                Request::Save => save(&self.info)?,
            });
        }
        Ok(())
    }

    /// Builds some of the provers' tables, and tells whether more remain.
    fn warm_up(&self) -> bool {
        let clock = clock::system();
        let until = clock.uptime() + WARMING_TIME;
        while self.session.warm_up_slice() {
            if clock.uptime() >= until {
                self.session.commands().wake();
                return true;
            }
        }
        false
    }

    /// Gives the page a snapshot unless it has the same one, and tells whether it did.
    fn tell(&mut self, snapshot: Snapshot) -> bool {
        let key = self.session.erased_player().and_then(self.table.commentary.match_key);
        self.info.key = key.filter(|_| snapshot.is_friendly).map(|key| format!("{key:x}"));
        self.info.outcome = snapshot.result().map(|result| result.outcome);
        let daily =
            self.info.title.as_ref().zip(snapshot.view.as_ref()).filter(|_| snapshot.is_finished);
        self.info.shared_result = daily
            .map(|(title, view)| hangman::shared_result(title, &view.of::<Hangman>().progress.leg));
        self.tell_info();

        page::tell_if_new(&Event::Snapshot { snapshot: snapshot.into() }, &mut self.told_snapshot)
    }

    fn tell_info(&mut self) {
        page::tell_if_new(&Event::Match { info: self.info.clone() }, &mut self.told_info);
    }
}
