//! A match as a seat saw it after any of its rounds, for a replay.

use super::snapshot::Snapshot;
use super::state::{OWN, Session};
use super::view::View;
use crate::error::Error;

impl Session {
    /// Calls the seats by the names that an earlier snapshot gave them, since no journal keeps those.
    pub fn with_names(mut self, names: Vec<String>) -> Self {
        self.kept_names = names;
        self
    }

    /// The match as the player saw it once `rounds` rounds were over. After all of them, that is the present
    /// snapshot.
    pub fn look_back(&mut self, rounds: usize) -> Result<Snapshot, Error> {
        let present = self.snapshot();
        if rounds >= present.round {
            return Ok(present);
        }
        if self.past.len() != present.round {
            self.past = self.views_before_each_round()?;
        }
        let view = &*self.past[rounds].typed;
        Ok(Snapshot {
            story: (self.presenter.story)(&[view], &present.names()),
            view: Some(self.presenter.view(view)),
            ..present.rewound(rounds)
        })
    }

    /// Shows the rounds to a new player of the same seat, and copies its view before each.
    fn views_before_each_round(&self) -> Result<Vec<View>, Error> {
        let own = &self.seats[OWN];
        let mut player = own.driver.new_player(own.number)?;
        let mut views = Vec::new();
        for played in &own.driver.record().played {
            views.push(self.presenter.view(player.view()));
            let has_secret = player.has_secret(&played.round);
            let secret = if has_secret { own.driver.secret_of(played, own.number)? } else { None };
            player.observe(played, secret.as_deref()).map_err(Error::Game)?;
        }
        Ok(views)
    }
}

impl Snapshot {
    /// Takes out all that shows what happened after the first `rounds` rounds, but for the game's own parts.
    pub(super) fn rewound(mut self, rounds: usize) -> Self {
        self.moves.retain(|made| (made.round as usize) < rounds);
        for seat in &mut self.seats {
            (seat.resigned, seat.slashed, seat.cheated) = (false, false, false);
        }
        Self {
            round: rounds,
            question: None,
            countdown: None,
            status: None,
            winners: None,
            is_out: false,
            is_finished: false,
            aftermath: None,
            ..self
        }
    }
}
