//! `fog watch` for a friendly match: from its relays, from the journal, or from a file.

use std::path::Path;

use alloy::primitives::B256;
use anyhow::{Context, Result, ensure};
use fogbound_core::friendly::{Audience, SavedMatch, find_match};
use fogbound_core::meeting::AnyInvitation;
use fogbound_core::session::Commentator;
use fogbound_core::{InvitationError, clock};
use pollster::FutureExt;
use verifier_gen::files;
use verifier_gen::progress::with_bar;

use super::onlooker::{Onlooker, Search};
use crate::cli::arena_game::{ArenaGame, ArenaGames};
use crate::cli::friendly;
use crate::cli::home::Home;
use crate::cli::relays::Consent;
use crate::cli::tracking::{has_id, is_id};
use crate::terminal::{FOG, note};

/// A friendly match that is about to be shown.
pub struct FriendlyWatch {
    game: ArenaGame,
    audience: Audience,
    /// The match key, if the file or the player's own seat has it.
    key: Option<B256>,
}

impl FriendlyWatch {
    /// Finds the friendly match that a text names. There is none if it names a match for stakes.
    pub fn find(
        home: &Home,
        games: &ArenaGames,
        text: &str,
        consent: &Consent,
    ) -> Result<Option<Self>> {
        let given = text.parse::<AnyInvitation>();
        let is_other_text = !is_id(text) && given == Err(InvitationError::NoPrefix);
        if Path::new(text).is_file() || (is_other_text && text.contains(['.', '/', '\\'])) {
            let file = Path::new(text);
            return Self::saved(home, games, file)
                .with_context(|| format!("cannot replay {file:?}"))
                .map(Some);
        }
        let given = given.ok().filter(|given| given.draft().is_friendly());
        if given.is_none() && !is_id(text) {
            return Ok(None);
        }
        let mut own = home.journal()?.friendly_entries()?;
        own.retain(|entry| match &given {
            Some(given) => given.leads_to(&entry.invitation),
            None => has_id(&entry.invitation.terms, text),
        });
        if let Some(entry) = friendly::pick(home, own)? {
            let (game, mut seat) = friendly::open(home, games, entry)?;
            // A journal that has lost a secret still has the moves.
            _ = seat.refresh();
            let key = seat.erased_player().and_then(game.commentary.match_key);
            return Ok(Some(Self { game, audience: Audience::after(seat)?, key }));
        }
        given.map(|given| Self::on_relays(home, games, &given, consent)).transpose()
    }

    fn saved(home: &Home, games: &ArenaGames, file: &Path) -> Result<Self> {
        let saved = SavedMatch::from_bytes(&files::read_at_most(file, SavedMatch::LARGEST)?)?;
        let game = games.find(home, &saved.invitation.game)?;
        let audience = with_bar("match", |report| Audience::replay(game.friendly, &saved, report))?;
        note("Every signature and proof in this file holds.");
        Ok(Self { game, audience, key: saved.key })
    }

    fn on_relays(
        home: &Home,
        games: &ArenaGames,
        given: &AnyInvitation,
        consent: &Consent,
    ) -> Result<Self> {
        let game = games.find(home, &given.draft().game)?;
        let (connect, allowed, clock) = (home.relays(), consent.allowed(home)?, clock::system());
        let invitation = match given.offer() {
            Some(offer) => find_match(game.friendly, offer, (&connect, &allowed), &*clock, &Search)
                .block_on()?,
            None => given.draft().clone(),
        };
        let audience = Audience::follow(game.friendly, invitation, &connect, &allowed, clock)?;
        Ok(Self { game, audience, key: None })
    }

    /// Shows the match to its end and then saves it, or else checks and shows `rooms`.
    pub fn show(
        mut self,
        home: &Home,
        onlooker: &mut Onlooker,
        key: Option<B256>,
        rooms: Option<&str>,
        save: Option<&Path>,
    ) -> Result<()> {
        if let Some(rooms) = rooms {
            let check = self.game.rooms(&self.audience.invitation().game)?.check;
            while !self.audience.has_caught_up() {
                self.audience.look().block_on()?;
            }
            return onlooker.show_rooms(check(&self.audience.record().played, rooms)?);
        }
        if let Some(file) = save {
            ensure!(!file.exists(), "{file:?} exists already: name a new file");
        }
        let key = key.or(self.key);
        let mut commentator = Commentator::new(self.game.commentary, key);
        // A match that comes whole from a file or from the journal needs no relay.
        if self.audience.record().ending.is_none() {
            let invitation = self.audience.invitation();
            commentator = commentator.with_talk(invitation, &home.relays(), clock::system());
        }
        loop {
            let snapshot = self.audience.next(&mut commentator).block_on()?;
            onlooker.tell(&snapshot)?;
            if snapshot.is_all_told() {
                break;
            }
        }
        let Some((file, saved)) = save.zip(self.audience.saved(key)) else { return Ok(()) };
        files::replace(file, &saved.to_bytes())?;
        note(format!(
            "Saved. It shows the moves that you see above, and anybody can check it: {FOG} watch {file:?}"
        ));
        Ok(())
    }
}
