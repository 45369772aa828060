//! The one loop of every front end: each seat takes a step, and the session waits for news if none had
//! anything to do.

use std::any::Any;
use std::task::Poll;
use std::time::Duration;

use super::command::{Choice, Command};
use super::snapshot::{SentBy, Snapshot};
use super::state::{Control, LocalSeat, OWN, Session};
use crate::driver::{AnyDriver, Occasion, StepResult};
use crate::error::Error;
use crate::talk::Talk;
use crate::units::Wei;
use crate::wake::wait_for_news;

/// How often a finished session gives a snapshot while nothing happens.
const LINGERING_POLL: Duration = Duration::from_millis(500);

impl Session {
    /// Plays on, and gives the next snapshot.
    ///
    /// If nothing is left to do, it first waits for a command, for a relay's news, or for the time to ask
    /// the node again. It rides out errors that can pass, and reports them in [`Snapshot::trouble`].
    pub async fn next(&mut self) -> Result<Snapshot, Error> {
        loop {
            let place = self.turn;
            if place == OWN {
                self.begin_turns().await?;
                // A stream of illegal choices must neither flood the node nor keep the seat from its steps.
                if self.choices.refusal.is_some()
                    && self.clock.uptime() < self.stepped_at + self.poll
                {
                    return Ok(self.snapshot());
                }
            }
            self.turn = (place + 1) % self.seats.len();
            self.step(place).await?;
            let is_shown = if self.is_demo() { !self.has_unsigned_move() } else { place == OWN };
            if is_shown {
                self.tend_table().await;
                return Ok(self.snapshot());
            }
        }
    }

    /// Whether a move has been relayed, and not all have signed for it. It is not yet in any story.
    fn has_unsigned_move(&self) -> bool {
        self.seats.iter().any(|LocalSeat { driver, .. }| {
            let record = driver.record();
            (record.is_in_channel() || driver.invitation().is_friendly())
                && record.current.as_ref().is_some_and(|round| !round.moves.is_empty())
        })
    }

    /// Waits unless the last turns sent something, and then takes the commands that have come.
    async fn begin_turns(&mut self) -> Result<(), Error> {
        let is_failing = self.seats.iter().any(|seat| seat.failures.trouble().is_some());
        match self.sent_before_turns.replace(self.sent.len()) {
            // A journal that lacks a secret is reported at once, while there is time to mend it.
            None => self.refresh().await?,
            // Neither a relay nor a front end may turn its news into requests to a failing node.
            Some(_) if is_failing => self.clock.sleep(self.poll).await,
            Some(before) if before == self.sent.len() => self.wait().await,
            Some(_) => {}
        }
        self.take_commands();
        if self.choices.answer.is_some() {
            self.refresh().await?;
            let round = self.seats[OWN].driver.record().played.len();
            self.choices.answer.take_if(|(meant_for, _)| *meant_for != round);
        }
        Ok(())
    }

    /// Waits a moment for the others' talk or for a command, once the match is finished, and gives the next
    /// snapshot. It asks no node anything.
    pub async fn linger(&mut self) -> Snapshot {
        let Self { talk, commands, clock, .. } = self;
        wait_for_news(&**clock, LINGERING_POLL, |context| {
            let of_talk = talk.as_mut().map_or(Poll::Pending, |talk| talk.poll_news(context));
            if commands.poll_news(context).is_ready() { Poll::Ready(()) } else { of_talk }
        })
        .await;
        self.take_commands();
        self.tend_table().await;
        self.snapshot()
    }

    fn take_commands(&mut self) {
        for command in self.commands.take() {
            self.commands_taken += 1;
            self.obey(command);
        }
        // A phrase should not wait for the proof of a move.
        self.tend_talk();
    }

    fn obey(&mut self, command: Command) {
        // Whoever sends a command is there.
        self.choices.stand_in.hand_back();
        match command {
            Command::Choose { round, choice } => self.take_choice(round, choice),
            Command::ChooseEarly { round, choice } => self.choices.replace(round, choice),
            Command::Queue { choice } => self.choices.push(choice),
            Command::ClearQueue => self.choices.clear_queue(),
            Command::TakeOver => {}
            Command::Resign => self.seats[OWN].driver.resign(),
            Command::Cancel => _ = self.seats[OWN].driver.in_arena().map(AnyDriver::cancel),
            Command::Say { phrase } => self.talk.iter_mut().for_each(|talk| talk.say(phrase)),
            Command::ShowSecrets => {
                self.shows_secrets = true;
                self.talk.iter_mut().for_each(Talk::promise_to_show);
            }
            Command::PlayAgain if self.is_staked => {}
            Command::PlayAgain => {
                self.ask_for_rematch();
                self.epilogue.iter_mut().for_each(|epilogue| epilogue.keeps_seat = true);
            }
            Command::Rematch => self.ask_for_rematch(),
            Command::AllowGas { limit } => self.allow_gas(limit),
        }
    }

    /// Keeps a choice for the next step, unless its round is over or the game refuses its JSON form.
    fn take_choice(&mut self, round: usize, choice: Choice) {
        let driver = &self.seats[OWN].driver;
        let Some(player) = driver.any_player().filter(|_| round == driver.record().played.len())
        else {
            return;
        };
        match choice.read(&self.presenter.json, player.view()) {
            Ok(choice) => self.choices.answer = Some((round, choice)),
            Err(reason) => self.choices.refuse(reason),
        }
    }

    /// Lets a transaction that waits for gas go out within `limit`, unless that is below the present budget.
    fn allow_gas(&mut self, Wei(limit): Wei) {
        let LocalSeat { driver, failures, .. } = &mut self.seats[OWN];
        let Some(driver) = driver.in_arena() else { return };
        let is_needed = failures.trouble().is_some_and(|trouble| trouble.gas_needed.is_some());
        if is_needed && driver.budget().is_none_or(|sheet| limit >= sheet.plan.limit) {
            driver.set_gas_limit(limit);
        }
    }

    /// Waits until a step may find something new. Talk does not end the wait, so it cannot become requests.
    async fn wait(&mut self) {
        // A relay can send news at will, which must not become requests about a match that is over.
        let heeds_relays = !self.is_finished();
        let Self { seats, commands, clock, poll, .. } = self;
        wait_for_news(&**clock, *poll, |context| {
            let mut is_news = commands.poll_news(context).is_ready();
            for seat in seats.iter_mut().filter(|_| heeds_relays) {
                is_news |= seat.driver.poll_news(context).is_ready();
            }
            if is_news { Poll::Ready(()) } else { Poll::Pending }
        })
        .await;
    }

    /// Takes one step for the seat in this place.
    async fn step(&mut self, place: usize) -> Result<(), Error> {
        let LocalSeat { driver, number, control, bot, opening, result, failures } =
            &mut self.seats[place];
        let (json, now) = (&self.presenter.json, self.clock.uptime());
        let already_sent = driver.sent().len();
        let mut choose = |view: &dyn Any, occasion: Occasion| match control {
            Control::Person => {
                let choice = self.choices.take(occasion.round as usize, &self.presenter, view);
                if choice.is_some() {
                    self.pacing.note_person(now, self.choices.queued() > 0);
                }
                let mut is_bots = || self.is_staked && self.choices.stand_in.takes(occasion);
                choice.or_else(|| is_bots().then(|| bot(view)))
            }
            Control::Bot => self.pacing.lets_choose(place, occasion.round, now).then(|| {
                let fixed = opening.take().and_then(|choice| choice.read(json, view).ok());
                fixed.unwrap_or_else(|| bot(view))
            }),
            Control::Nobody => None,
        };
        let outcome = {
            let _only_step = self.step_lock.lock().await;
            driver.step_with(&mut choose).await
        };
        self.stepped_at = self.clock.uptime();
        self.sent
            .extend(driver.sent()[already_sent..].iter().map(|sent| SentBy::new(*number, sent)));
        let outcome = match outcome {
            Ok(StepResult::Refused(reason)) if *control == Control::Bot => {
                Err(Error::IllegalBotChoice(reason))
            }
            outcome => outcome,
        };
        if outcome.is_ok() {
            self.choices.stand_in.note_step();
        }
        *result = match outcome {
            Ok(StepResult::Refused(reason)) => {
                failures.clear();
                self.choices.refuse(reason);
                StepResult::Asking
            }
            Ok(result) => {
                failures.clear();
                result
            }
            Err(error) => {
                failures.note(error, self.clock.uptime())?;
                StepResult::Waiting
            }
        };
        let has_sent = place == OWN && matches!(result, StepResult::Sent(_));
        if has_sent || self.is_demo() {
            self.refresh().await?;
        }
        Ok(())
    }

    /// Brings the view of every seat that somebody plays up to date. A success clears no trouble, since
    /// only a whole step shows that the node has recovered.
    async fn refresh(&mut self) -> Result<(), Error> {
        for seat in self.seats.iter_mut().filter(|seat| seat.control != Control::Nobody) {
            if let Err(error) = seat.driver.refresh().await {
                seat.failures.note(error, self.clock.uptime())?;
            }
        }
        Ok(())
    }
}
