//! The one loop of every front end: each seat takes a step, and the session waits for news if none had
//! anything to do.

use std::any::Any;
use std::task::Poll;

use super::command::{Command, Form};
use super::snapshot::{SentBy, Snapshot};
use super::state::{Control, LocalSeat, OWN, Session};
use crate::driver::StepResult;
use crate::error::Error;
use crate::wake::wait_for_news;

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
            }
            self.turn = (place + 1) % self.seats.len();
            self.step(place).await?;
            let is_shown = if self.is_demo() { !self.has_unsigned_move() } else { place == OWN };
            if is_shown {
                return Ok(self.snapshot());
            }
        }
    }

    /// Whether a move has been relayed, and not all have signed for it. It is not yet in any story.
    fn has_unsigned_move(&self) -> bool {
        self.seats.iter().map(|seat| seat.driver.record()).any(|record| {
            record.is_in_channel()
                && record.current.as_ref().is_some_and(|round| !round.moves.is_empty())
        })
    }

    /// Does what comes before each seat gets its next step.
    async fn begin_turns(&mut self) -> Result<(), Error> {
        let is_failing = self.seats.iter().any(|seat| seat.failures.trouble().is_some());
        match self.sent_before_turns.replace(self.sent.len()) {
            // A journal that lacks a secret is reported at once, while there is time to mend it.
            None => self.refresh().await?,
            Some(before) if is_failing || before == self.sent.len() => self.wait(is_failing).await,
            Some(_) => {}
        }
        for command in self.commands.take() {
            self.commands_taken += 1;
            let driver = &mut self.seats[OWN].driver;
            match command {
                Command::Choose { round, choice } => self.choice = Some((round, choice)),
                Command::Resign => driver.resign(),
                Command::Cancel => driver.cancel(),
                Command::AllowGas { limit } => driver.set_gas_limit(limit.0),
            }
        }
        if self.choice.is_some() {
            self.refresh().await?;
            let round = self.seats[OWN].driver.record().played.len();
            self.choice.take_if(|(meant_for, _)| *meant_for != round);
        }
        Ok(())
    }

    /// Waits until a step may find something new.
    async fn wait(&mut self, is_failing: bool) {
        // A relay can send news at will, which must not become requests to a failing node, or for a match
        // that is over.
        let heeds_relays = !is_failing && !self.is_finished();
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
        let LocalSeat { driver, control, bot, result, failures } = &mut self.seats[place];
        let already_sent = driver.sent().len();
        let mut choose = |view: &dyn Any| match control {
            Control::Person => Some(match self.choice.take()?.1.0 {
                Form::Typed(choice) => Ok(choice),
                Form::Json(json) => (self.presenter.json.read_choice)(view, json),
            }),
            Control::Bot => Some(Ok(bot(view))),
            Control::Nobody => None,
        };
        let outcome = driver.step_with(&mut choose).await;
        self.sent.extend(
            driver.sent()[already_sent..].iter().map(|sent| SentBy::new(place as u8, sent)),
        );
        *result = match outcome {
            Ok(StepResult::Refused(reason)) if *control == Control::Bot => {
                return Err(Error::IllegalBotChoice(reason));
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
