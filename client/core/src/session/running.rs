//! The session itself: it steps its seats, waits for news, and takes snapshots.

use std::any::Any;
use std::sync::Arc;
use std::task::Poll;
use std::time::Duration;

use rand::SeedableRng;
use rand::rngs::OsRng;
use rand_chacha::ChaCha20Rng;

use super::channel_status::ChannelStatus;
use super::command::{Choice, Command, Commands, Form};
use super::presenter::{AnyBot, Presenter};
use super::seat_status::{Risk, SeatStatus};
use super::snapshot::{
    Countdown, Question, SentBy, Snapshot, Timer, list_names, numbered_names, seat_names,
};
use super::trouble::{Failures, Persistence};
use crate::arena::Seats;
use crate::clock::Clock;
use crate::driver::{AnyDriver, StepResult};
use crate::error::Error;
use crate::wake::wait_for_news;

/// How often a match for play money looks at its chain while nothing happens.
const PRACTICE_POLL: Duration = Duration::from_millis(100);
/// The place of the player's own seat among those of a session.
const OWN: usize = 0;

/// Who makes a seat's choices.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Control {
    /// The front end makes them, with [`Command::Choose`].
    Person,
    /// The game's bot makes them.
    Bot,
    /// Nobody does. The session does only what needs no decision, such as resigning, and gives up on a
    /// node that has failed for five minutes.
    Nobody,
}

/// The seats of one match that this process plays: one of a staked match, or all of a practice match.
///
/// A front end calls [`Self::next`] in a loop, shows each [`Snapshot`], and sends [`Command`]s. The
/// [crate's documentation](crate) has an example.
pub struct Session {
    seats: Vec<LocalSeat>,
    presenter: Presenter,
    clock: Arc<dyn Clock>,
    /// The chain, in words.
    chain: String,
    is_staked: bool,
    /// How long to wait for news before looking at the chain again.
    poll: Duration,
    commands: Commands,
    commands_taken: u64,
    /// The player's choice, and the round that it is meant for.
    choice: Option<(usize, Choice)>,
    /// The last question, and its round. A sample of choices stays the same while it is open.
    question: Option<(usize, Question)>,
    /// The last deadline by the chain's clock, and the earliest reading of it by this machine's.
    deadline: Option<(u64, Duration)>,
    /// What the seats have sent, in order, each with the place of its seat.
    sent: Vec<SentBy>,
    /// The place of the seat that takes the next step.
    turn: usize,
    /// How much had been sent when the seats last began to take their turns. It is None before they have.
    sent_before_turns: Option<usize>,
}

struct LocalSeat {
    driver: AnyDriver,
    control: Control,
    bot: AnyBot,
    /// The result of its last step.
    result: StepResult,
    failures: Failures,
}

impl Session {
    /// A session for one seat of a match that goes on without it.
    pub fn staked(driver: AnyDriver, presenter: Presenter, control: Control) -> Self {
        let profile = driver.resources.chain.profile();
        let persistence =
            if control == Control::Nobody { Persistence::Errand } else { Persistence::Staked };
        let session = Self::practice(vec![driver], presenter, control, None, &profile.name);
        Self { is_staked: true, poll: profile.poll(), ..session }.with_persistence(persistence)
    }

    /// A session for all seats of a match for play money, on the chain that is called `chain`.
    ///
    /// `control` is for the first seat, and bots play the others. If a bot plays the first too, snapshots
    /// show what every seat knows. `seed` fixes the bots' choices.
    pub fn practice(
        drivers: Vec<AnyDriver>,
        presenter: Presenter,
        control: Control,
        seed: Option<u64>,
        chain: &str,
    ) -> Self {
        let clock = drivers[OWN].resources.clock.clone();
        let mut sent = Vec::new();
        let mut seats = Vec::new();
        for (place, driver) in drivers.into_iter().enumerate() {
            let mut rng = seed.map_or_else(ChaCha20Rng::from_entropy, ChaCha20Rng::seed_from_u64);
            rng.set_stream(place as u64);
            sent.extend(driver.sent().iter().map(|sent| SentBy::new(place as u8, sent)));
            seats.push(LocalSeat {
                driver,
                control: if place == OWN { control } else { Control::Bot },
                bot: (presenter.new_bot)(rng),
                result: StepResult::Waiting,
                failures: Failures::new(Persistence::Practice),
            });
        }
        Self {
            seats,
            presenter,
            clock,
            chain: chain.to_owned(),
            is_staked: false,
            poll: PRACTICE_POLL,
            commands: Commands::default(),
            commands_taken: 0,
            choice: None,
            question: None,
            deadline: None,
            sent,
            turn: OWN,
            sent_before_turns: None,
        }
    }

    pub(super) fn with_persistence(mut self, persistence: Persistence) -> Self {
        self.seats[OWN].failures = Failures::new(persistence);
        self
    }

    /// The way to send commands to this session.
    pub fn commands(&self) -> Commands {
        self.commands.clone()
    }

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

    /// Whether bots play every seat, for somebody who watches.
    fn is_demo(&self) -> bool {
        !self.is_staked && self.seats[OWN].control == Control::Bot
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

    /// The seats whose knowledge snapshots show.
    fn shown_seats(&self) -> &[LocalSeat] {
        if self.is_demo() { &self.seats } else { &self.seats[..=OWN] }
    }

    fn is_finished(&self) -> bool {
        self.shown_seats().iter().all(|seat| seat.result == StepResult::Finished)
    }

    /// The match as of the last step.
    pub fn snapshot(&mut self) -> Snapshot {
        let question = self.question();
        let countdown = self.countdown();
        let LocalSeat { driver, result, .. } = &self.seats[OWN];
        let record = driver.record();
        let time = driver.time();
        let seat = if self.is_staked { driver.seat() } else { Some(OWN as u8) };
        let names = if self.is_demo() {
            numbered_names(record.terms.seats)
        } else {
            seat_names(record.terms.seats, seat, if self.is_staked { "Opponent" } else { "Bot" })
        };
        let players = self.shown_seats().iter().filter_map(|seat| seat.driver.any_player());
        let views: Vec<&dyn Any> = players.map(|player| player.view()).collect();
        let mut copies = views.iter().map(|&view| self.presenter.view(view));
        let list = |seats: Seats| list_names(seats.iter().map(|seat| &*names[usize::from(seat)]));
        let own_seat = seat.filter(|_| self.is_staked);
        let lag = driver.resources.chain.profile().lag(time, self.clock.now());
        Snapshot {
            is_staked: self.is_staked,
            seat,
            story: (self.presenter.story)(&views, &names),
            view: copies.next(),
            other_views: copies.collect(),
            question,
            refusal: if let StepResult::Refused(reason) = result {
                Some(reason.to_string())
            } else {
                None
            },
            time,
            countdown,
            channel: ChannelStatus::of(driver, list),
            status: Some(SeatStatus::of(record, driver.address(), time)),
            risk: Risk::of(record, driver.address(), time),
            risks_bond: driver.risks_bond(),
            is_out: driver.is_out(),
            sent: self
                .sent
                .iter()
                .map(|&sent| SentBy { seat: own_seat.unwrap_or(sent.seat), ..sent })
                .collect(),
            trouble: self.seats.iter().find_map(|seat| seat.failures.trouble()).cloned(),
            node_lag: lag.filter(|_| time > 0).map(|lag| lag.as_secs()),
            is_finished: self.is_finished(),
            commands_taken: self.commands_taken,
            ..Snapshot::public(driver.invitation(), &self.chain, record, &names)
        }
    }

    /// The question that the last step left open.
    fn question(&mut self) -> Option<Question> {
        let LocalSeat { driver, result, .. } = &self.seats[OWN];
        if !matches!(result, StepResult::Asking | StepResult::Refused(_)) {
            self.question = None;
            return None;
        }
        let view = driver.any_player()?.view();
        let round = driver.record().played.len();
        self.question.take_if(|(asked_in, _)| *asked_in != round);
        let ask = || (round, Question { choices: (self.presenter.json.choices)(view, &mut OsRng) });
        Some(self.question.get_or_insert_with(ask).1.clone())
    }

    /// The clock that is running. The chain's time moves a block at a time, and lags if the node does, so
    /// the earliest reading of a deadline stands.
    fn countdown(&mut self) -> Option<Countdown> {
        let driver = &self.seats[OWN].driver;
        let deadline = driver.deadline()?;
        let seconds_left = deadline.saturating_sub(driver.time());
        let reading = self.clock.now() + Duration::from_secs(seconds_left);
        let earlier = self.deadline.filter(|&(known, _)| known == deadline);
        let ends_at = earlier.map_or(reading, |(_, earlier)| earlier.min(reading));
        self.deadline = Some((deadline, ends_at));

        let record = driver.record();
        let owes = record
            .current
            .as_ref()
            .zip(driver.seat())
            .is_some_and(|(round, seat)| round.waiting_for().has(seat));
        let timer = if record.window.is_some() {
            Timer::Dispute
        } else if owes {
            Timer::Yours
        } else {
            Timer::Theirs
        };
        Some(Countdown { timer, ends_at: ends_at.as_millis() as u64, seconds_left })
    }
}
