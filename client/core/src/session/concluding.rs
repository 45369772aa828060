//! A session at its table: the talk while the match runs, and the secrets and the rematch after it.

use rand::rngs::OsRng;

use super::aftermath::{Aftermath, RematchStatus};
use super::epilogue::Epilogue;
use super::roster::Roster;
use super::seat_driver::SeatDriver;
use super::state::{OWN, Session};
use crate::friendly::fresh_signer;
use crate::game::{History, LARGEST_SECRETS};
use crate::talk::Presence;

impl Session {
    /// The seats' names, as the player knows them.
    pub(super) fn roster(&self) -> Roster<'_> {
        let own = &self.seats[OWN];
        let seats = own.driver.invitation().terms.seats();
        let mut roster = match (self.is_staked, self.is_demo()) {
            (true, _) => Roster::new(seats, Some(own.number), "Opponent", self.talk.as_ref()),
            (false, false) => Roster::new(seats, Some(own.number), "Bot", None),
            (false, true) => Roster::new(seats, None, "Seat", None),
        };
        roster
            .names
            .iter_mut()
            .zip(&self.kept_names)
            .for_each(|(name, kept)| name.clone_from(kept));
        roster
    }

    pub(super) fn tend_talk(&mut self) {
        let driver = &self.seats[OWN].driver;
        if let Some(talk) = &mut self.talk {
            talk.tend(driver.record(), &driver.complaints());
        }
    }

    /// Listens and speaks. Once the match is finished, it also shows and checks secrets.
    pub(super) async fn tend_table(&mut self) {
        if !self.is_finished() {
            self.epilogue = None;
        } else if self.epilogue.is_none() {
            self.epilogue = Some(self.conclude().await);
        }
        if let Some((talk, epilogue)) = self.talk.as_mut().zip(self.epilogue.as_mut())
            && let Some(secrets) = epilogue.own_secrets.take_if(|_| self.shows_secrets)
        {
            talk.show(&secrets);
        }
        self.tend_talk();

        let names = self.roster().names;
        let own = &self.seats[OWN];
        if let Some((talk, epilogue)) = self.talk.as_ref().zip(self.epilogue.as_mut())
            && own.driver.record().ending.is_some()
            && own.driver.record().is_whole()
        {
            let history = history(&own.driver, &names);
            epilogue.hear(talk, self.presenter.check_secrets, history, Some(own.number));
        }
    }

    /// Starts the epilogue. The bots of a practice match show their secrets at once.
    async fn conclude(&mut self) -> Epilogue {
        let own = &self.seats[OWN].driver;
        let view = own.any_player().map(|player| self.presenter.view(player.view()));
        let mut epilogue = Epilogue::new(self.clock.uptime(), view);
        // A seat that is out while others play on could help one of them with its secrets.
        if self.talk.is_some() && own.record().ending.is_some() {
            epilogue.own_secrets = Some(secrets_of(own));
        }
        let names = self.roster().names;
        let shown_seats = self.shown_seats().len();
        for bot in &mut self.seats[shown_seats..] {
            let is_current = bot.driver.refresh().await.is_ok();
            let secrets = secrets_of(&bot.driver);
            if is_current && !secrets.is_empty() {
                let history = history(&bot.driver, &names);
                epilogue.examine(self.presenter.check_secrets, history, bot.number, secrets.into());
            }
        }
        epilogue
    }

    pub(super) fn ask_for_rematch(&mut self) {
        if !matches!(self.rematch_status(), RematchStatus::Possible | RematchStatus::Offered) {
            return;
        }
        let signer = fresh_signer();
        self.talk.iter_mut().for_each(|talk| talk.ask_for_rematch(signer.address()));
        if let Some(epilogue) = &mut self.epilogue {
            epilogue.rematch = Some(signer);
        }
    }

    pub(super) fn rematch_status(&self) -> RematchStatus {
        let Some(epilogue) = &self.epilogue else { return RematchStatus::Impossible };
        let has_asked = epilogue.rematch.is_some();
        if !self.is_staked {
            return if has_asked { RematchStatus::Agreed } else { RematchStatus::Possible };
        }
        let own = &self.seats[OWN];
        let record = own.driver.record();
        let was_played = record.has_started() && record.ending.is_some();
        let Some(talk) = self.talk.as_ref().filter(|_| was_played) else {
            return RematchStatus::Impossible;
        };
        let others = || (0..record.terms.seats()).filter(|&seat| seat != own.number);
        let wants = |seat| talk.rematch_signer(seat).is_some();
        if others().any(|seat| talk.presence(seat) != Some(Presence::Here)) {
            RematchStatus::Impossible
        } else if has_asked {
            if others().all(wants) { RematchStatus::Agreed } else { RematchStatus::Asked }
        } else if others().any(wants) {
            RematchStatus::Offered
        } else {
            RematchStatus::Possible
        }
    }

    /// What a snapshot says once the match is finished.
    pub(super) fn aftermath(&self) -> Option<Aftermath> {
        let epilogue = self.epilogue.as_ref()?;
        let figures = epilogue.view.iter().flat_map(|view| (self.presenter.figures)(&*view.typed));
        Some(Aftermath {
            figures: figures.collect(),
            rematch: self.rematch_status(),
            ..epilogue.aftermath(self.talk.as_ref(), self.clock.uptime())
        })
    }
}

/// What a seat has kept hidden. It is empty if there is nothing, or if the seat has lost it.
fn secrets_of(driver: &SeatDriver) -> Vec<u8> {
    let secrets = driver.any_player().and_then(|player| player.reveal(&mut OsRng).ok());
    secrets.filter(|secrets| secrets.len() <= LARGEST_SECRETS).unwrap_or_default()
}

/// The match as a seat knows it. A move that was called false is no part of that.
fn history<'a>(driver: &'a SeatDriver, names: &'a [String]) -> History<'a> {
    let record = driver.record();
    let played = if record.challenged.is_some() { record.accepted() } else { &record.played };
    History { context: driver.invitation().context(), config: &record.terms.config, names, played }
}
