//! Matches against bots, in the Arena of a chain that the browser runs and stores.

use std::sync::Arc;
use std::time::Duration;

use alloy::primitives::hex;
use anyhow::{Context, Result, bail};
use fogbound_core::chain::{Embedded, development_wallet};
use fogbound_core::clock::{self, Clock, Sleep};
use fogbound_core::game::Level;
use fogbound_core::session::{Bots, Choice, Control, Rematch, Sandbox, Session, Snapshot};
use fogbound_core::staking::{Proposal, USUAL_STAKE};
use fogbound_core::{AnyDriver, Keys, Stakes};
use fogbound_games::hangman::{self, Hangman};
use rand::Rng;
use rand::rngs::OsRng;

use super::orders::Orders;
use super::seat::Seat;
use crate::games::{GameTerms, Opening, Setup};
use crate::page;
use crate::protocol::{Event, Visitor};
use crate::storage::{PracticeFacts, PracticeStore, Shelf, Storage};

/// The bytes that must be free before a match starts. The longest game takes less.
const ROOM_FOR_A_MATCH: u32 = 8 << 20;

/// The time between two guesses of a bot's.
const WATCHED_PACE: Duration = Duration::from_millis(700);

/// A worker that plays practice matches of one game.
pub struct Practice<'a> {
    storage: &'a Storage,
    orders: &'a Orders,
    pub shelf: Arc<Shelf>,
    /// The game's development keys, which a rematch uses again with their tables.
    keys: Option<Arc<Keys>>,
}

/// A clock whose date stands still, so that no time runs out however long a match is left.
struct StoppedClock(Duration);

impl Clock for StoppedClock {
    fn now(&self) -> Duration {
        self.0
    }

    fn uptime(&self) -> Duration {
        clock::system().uptime()
    }

    fn sleep(&self, time: Duration) -> Sleep {
        clock::system().sleep(time)
    }
}

impl<'a> Practice<'a> {
    pub async fn open(storage: &'a Storage, visitor: &Visitor, orders: &'a Orders) -> Result<Self> {
        let shelf = Arc::new(Shelf::open(storage, &visitor.build).await?);
        Ok(Self { storage, orders, shelf, keys: None })
    }

    /// Plays a new match, and then each rematch.
    pub async fn play_new(mut self, setup: Setup, level: Level) -> Result<()> {
        // A daily word that is resumed on a later day must still be the same word.
        let setup =
            setup.day()?.map_or(setup, |day| Setup::DailyWord { day: Some(day.to_string()) });
        let facts = PracticeFacts { setup, level, seat: 0, time: clock::system().now().as_secs() };
        let (id, seat) = self.start(&facts).await?;
        self.play_on(id, facts, seat).await
    }

    /// Goes on with a stored match, and then plays each rematch.
    pub async fn resume(mut self, id: String) -> Result<()> {
        let (facts, seat) = self.reopen(&id).await?;
        self.play_on(id, facts, seat).await
    }

    /// Steps through a stored match that is over.
    pub async fn replay(mut self, id: &str) -> Result<()> {
        let (_, seat) = self.reopen(id).await?;
        seat.replay(self.orders, |_| bail!("only a friendly match can be saved as a file")).await
    }

    async fn play_on(
        mut self,
        mut id: String,
        mut facts: PracticeFacts,
        mut seat: Seat,
    ) -> Result<()> {
        loop {
            // The note only decides for how long the match is kept.
            let mut is_noted = false;
            let watch = |snapshot: &Snapshot| {
                if snapshot.is_finished && !std::mem::replace(&mut is_noted, true) {
                    _ = self.shelf.note(&id, true);
                }
            };
            let Some(Rematch::Practice(next)) = seat.play(self.orders, watch).await? else {
                return Ok(());
            };
            if let Setup::DailyWord { .. } = facts.setup {
                facts.setup = Setup::Hangman { sets_first: false, has_two_legs: false };
            }
            facts.seat = next;
            (id, seat) = self.start(&facts).await?;
        }
    }

    /// Deploys the contracts on a new chain, and fills the seats. It gives the match's id too.
    async fn start(&mut self, facts: &PracticeFacts) -> Result<(String, Seat)> {
        let terms = facts.setup.terms()?;
        self.shelf.tidy(self.storage).await?;
        self.storage.check_room(ROOM_FOR_A_MATCH)?;
        if let Some(Opening { view, choices }) =
            (terms.table.opening)(facts.seat, terms.seats, &terms.config)
        {
            page::tell(&Event::Preview {
                game: terms.table.info(terms.seats, &terms.config),
                view,
                choices,
            });
        }
        let id = hex::encode(OsRng.r#gen::<[u8; 8]>());
        self.shelf.note(&id, false)?;
        let store = PracticeStore::open(self.storage, &id).await?;
        let keys = self.keys(&terms)?;

        page::begin("setting the table");
        let (chain, clock) = chain(&store, facts, terms.seats)?;
        let sandbox = Sandbox { clock, ..Sandbox::on(chain, keys).await? };
        let GameTerms { table, seats, config } = &terms;
        let stakes = Stakes::for_practice(USUAL_STAKE);
        let proposal = Proposal { stakes, seats: *seats, config: config.clone() };
        let drivers =
            (table.start)(&sandbox, proposal, (table.attachment)(), store.journal.clone()).await?;
        store.set_facts(facts)?;
        Ok((id.clone(), seat(drivers, &terms, facts, id)?))
    }

    async fn reopen(&mut self, id: &str) -> Result<(PracticeFacts, Seat)> {
        let store = PracticeStore::open(self.storage, id).await?;
        let facts = store.facts()?;
        let terms = facts.setup.terms()?;
        let keys = self.keys(&terms)?;

        page::begin("reading the match");
        let entry = store.journal.entries()?.pop().context("the stored match is damaged")?;
        let (chain, clock) = chain(&store, &facts, terms.seats)?;
        let sandbox = Sandbox { chain, deployment: entry.invitation.deployment(), keys, clock };
        let drivers =
            (terms.table.resume)(&sandbox, &entry.invitation, store.journal.clone()).await;
        let drivers =
            drivers.context("this match is kept, but this release cannot go on with it")?;
        let seat = seat(drivers, &terms, &facts, id.to_owned())?;
        Ok((facts, seat))
    }

    fn keys(&mut self, terms: &GameTerms) -> Result<Arc<Keys>> {
        if let Some(keys) = &self.keys {
            return Ok(keys.clone());
        }
        page::begin("getting ready");
        let keys =
            Keys::development(&terms.table.blueprint, Some(self.shelf.clone()), &page::report)?;
        Ok(self.keys.insert(Arc::new(keys)).clone())
    }
}

/// A match's chain with all its stored blocks, and its clock.
fn chain(
    store: &PracticeStore,
    facts: &PracticeFacts,
    seats: u8,
) -> Result<(Arc<Embedded>, Arc<dyn Clock>)> {
    let clock = Arc::new(StoppedClock(Duration::from_secs(facts.time)));
    let chain = Embedded::with_clock(clock.clone());
    (0..seats).for_each(|seat| chain.fund(development_wallet(seat).address()));
    Ok((Arc::new(store.keep(chain)?), clock))
}

/// The visitor's seat, with bots in all others.
fn seat(
    mut drivers: Vec<AnyDriver>,
    terms: &GameTerms,
    facts: &PracticeFacts,
    id: String,
) -> Result<Seat> {
    drivers.rotate_left(facts.seat.into());
    let day = facts.setup.day()?;
    let opening =
        day.map(|day| Choice::of::<Hangman>(hangman::Choice::Set(hangman::daily_word(day))));
    // A bot that guesses a word is watched, and one that answers a move is waited for.
    let is_watched = matches!(facts.setup, Setup::Hangman { .. });
    let pace = if is_watched { WATCHED_PACE } else { Duration::ZERO };
    let bots = Bots { level: facts.level, pace, opening };
    let presenter = terms.table.presenter;
    let session =
        Session::practice(drivers, presenter, Control::Person, None, "the embedded chain");
    Ok(Seat::new(session.with_bots(bots), terms.table, id, day.map(hangman::daily_title)))
}
