//! What a game's rounds show to somebody without a seat.

use std::any::Any;
use std::sync::Arc;
use std::time::Duration;

use alloy::primitives::B256;
use anyhow::Result;

use super::epilogue::Epilogue;
use super::presenter::{CheckSecrets, check_secrets};
use super::roster::Roster;
use super::snapshot::Snapshot;
use crate::arena::{Played, Record};
use crate::clock::{self, Clock};
use crate::driver::position;
use crate::error::Error;
use crate::game::{AnyGame, Game, History, PublicBoard, ShownSecrets};
use crate::invitation::Invitation;
use crate::journal::Journal;
use crate::relay::{self, Connect};
use crate::talk::Talk;

/// How long the relays get to bring the players' names, before the first snapshot.
const INTRODUCTIONS: Duration = Duration::from_secs(1);
/// How long to wait for secrets between two snapshots.
const SECRETS_POLL: Duration = Duration::from_millis(200);

/// Tells what some rounds show to somebody who may have the match key. The names are those of the seats.
type Story = fn(&[Played], Option<B256>, &[String]) -> Result<Vec<String>>;

/// What a spectator needs of a game, with its types erased.
#[derive(Clone, Copy)]
pub struct Commentary {
    /// Gives the key that lets a spectator follow the match of the game's player, once there is one.
    pub match_key: fn(&dyn Any) -> Option<B256>,
    story: Story,
    board: fn(History<'_>, Option<B256>, &ShownSecrets) -> Result<Option<PublicBoard>>,
    check_secrets: CheckSecrets,
    game: AnyGame,
}

impl Commentary {
    /// The commentary of the game `G`. As play goes on, its `story` only adds lines.
    pub fn of<G: Game>(story: Story, match_key: fn(&dyn Any) -> Option<B256>) -> Self {
        let (board, game) = (G::public_board, AnyGame::of::<G>());
        Self { match_key, story, board, check_secrets: check_secrets::<G>, game }
    }
}

/// Turns one match's record into a spectator's snapshots.
pub struct Commentator {
    commentary: Commentary,
    key: Option<B256>,
    clock: Arc<dyn Clock>,
    talk: Option<Talk>,
    /// Whether a snapshot has been given.
    has_begun: bool,
    /// How many rounds were over when the journal was last searched for the match key.
    searched: usize,
    epilogue: Option<Epilogue>,
    /// Whether a seat without a name is "Player 1" and so on, in place of "Seat 0".
    counts_players: bool,
}

impl Commentator {
    /// A commentator who may have the match key.
    pub fn new(commentary: Commentary, key: Option<B256>) -> Self {
        let clock = clock::system();
        Self {
            commentary,
            key,
            clock,
            talk: None,
            has_begun: false,
            searched: 0,
            epilogue: None,
            counts_players: false,
        }
    }

    /// Calls the seats without a name "Player 1" and so on, for people who never see a seat's number.
    pub fn counting_players(self) -> Self {
        Self { counts_players: true, ..self }
    }

    /// Listens to the players' talk too, for their names and for the secrets that they show at the end.
    ///
    /// The match's relays must be ones that the spectator has agreed to reach.
    pub fn with_talk(
        self,
        invitation: &Invitation,
        connect: &Connect,
        clock: Arc<dyn Clock>,
    ) -> Self {
        let relays = relay::of_channel(&invitation.terms);
        let talk =
            relays.map(|relays| Talk::open(invitation, connect(&relays), clock.clone(), None));
        Self { talk, clock, ..self }
    }

    /// Takes the match key from the journal, if the spectator has none and has a seat in the match.
    pub(super) fn find_own_key(
        &mut self,
        journal: &Journal,
        invitation: &Invitation,
        record: &Record,
    ) {
        let rounds = record.accepted();
        if self.key.is_none() && std::mem::replace(&mut self.searched, rounds.len()) != rounds.len()
        {
            self.key = self.own_key(journal, invitation, rounds);
        }
    }

    /// Shows the rounds to the player of the journal's seat, until that knows the match key.
    fn own_key(
        &self,
        journal: &Journal,
        invitation: &Invitation,
        rounds: &[Played],
    ) -> Option<B256> {
        let mut entries = journal.entries().ok()?.into_iter();
        let entry = entries.find(|entry| entry.invitation.context() == invitation.context())?;
        let number = invitation.terms.seat_of(entry.player)?;
        let seat = journal.seat(&entry, number).ok()?;
        let mut player = (self.commentary.game.new_player)(seat).ok()?;
        for played in rounds {
            let own = played.moves.iter().find(|made| made.seat == number);
            let secret = match own.filter(|_| player.has_secret(&played.round)) {
                Some(own) => {
                    Some(journal.secret(entry.key, position(&played.round), &own.data).ok()??)
                }
                None => None,
            };
            player.observe(played, secret.as_deref()).ok()?;
            if let Some(key) = (self.commentary.match_key)(player.typed()) {
                return Some(key);
            }
        }
        None
    }

    /// The snapshot of a record, without what only its source knows.
    pub(super) async fn tell(
        &mut self,
        invitation: &Invitation,
        chain: &str,
        record: &Record,
        is_finished: bool,
    ) -> Result<Snapshot, Error> {
        self.listen(record).await;
        let mut roster = Roster::new(record.terms.seats(), None, "Seat", self.talk.as_ref());
        if self.counts_players {
            roster.count_players();
        }
        let Commentary { story, board, check_secrets, .. } = self.commentary;
        // A move that the Arena has not checked may be nonsense.
        let story_of = |played| story(played, self.key, &roster.names).map(|story| (played, story));
        let told = story_of(&record.played).or_else(|_| story_of(record.accepted()));
        let (played, story) = told.map_err(Error::Game)?;
        let (context, config) = (invitation.context(), &record.terms.config);
        let history = History { context, config, names: &roster.names, played };

        let now = self.clock.uptime();
        if is_finished {
            let epilogue = self.epilogue.get_or_insert_with(|| Epilogue::new(now, None));
            // True secrets could not be told from false ones without all the rounds.
            let talk = self.talk.iter().filter(|_| record.is_whole());
            talk.for_each(|talk| epilogue.hear(talk, check_secrets, history, None));
        }
        let shown = self.epilogue.as_ref().map(|it| it.shown.clone()).unwrap_or_default();
        Ok(Snapshot {
            is_staked: true,
            story,
            board: board(history, self.key, &shown).unwrap_or_default(),
            is_finished,
            aftermath: self.epilogue.as_ref().map(|it| it.aftermath(self.talk.as_ref(), now)),
            ..Snapshot::public(invitation, chain, record, &roster)
        })
    }

    /// What a spectator saw once `rounds` rounds of the `present` snapshot's record were over.
    pub(super) fn look_back(
        &self,
        (invitation, record): (&Invitation, &Record),
        present: Snapshot,
        rounds: usize,
    ) -> Result<Snapshot, Error> {
        if rounds >= record.played.len() {
            return Ok(present);
        }
        let (names, played) = (&present.names(), &record.played[..rounds]);
        let history =
            History { context: invitation.context(), config: &record.terms.config, names, played };
        let board = (self.commentary.board)(history, self.key, &ShownSecrets::new());
        Ok(Snapshot {
            story: (self.commentary.story)(played, self.key, names).map_err(Error::Game)?,
            board: board.unwrap_or_default(),
            ..present.rewound(rounds)
        })
    }

    async fn listen(&mut self, record: &Record) {
        let Some(talk) = &mut self.talk else { return };
        if !std::mem::replace(&mut self.has_begun, true) {
            talk.settle(INTRODUCTIONS).await;
        } else if self.epilogue.is_some() && talk.awaits_secrets() {
            talk.wait(SECRETS_POLL).await;
        }
        talk.tend(record, &[]);
    }
}
