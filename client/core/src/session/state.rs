//! What a session holds, and how one is started.

use std::sync::Arc;
use std::time::Duration;

use rand::SeedableRng;
use rand_chacha::ChaCha20Rng;
use tokio::sync::Mutex;

use super::choices::Choices;
use super::command::Commands;
use super::friendly;
use super::presenter::{AnyBot, Presenter};
use super::seat_driver::SeatDriver;
use super::snapshot::{Question, SentBy};
use super::trouble::{Failures, Persistence};
use crate::clock::Clock;
use crate::driver::{AnyDriver, StepResult};
use crate::friendly::FriendlySeat;

/// How often a match for play money looks at its chain while nothing happens.
const PRACTICE_POLL: Duration = Duration::from_millis(100);
/// The place of the player's own seat among those of a session.
pub(super) const OWN: usize = 0;

/// Who makes a seat's choices.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Control {
    /// The front end makes the choices, with [`Command::Choose`](super::Command::Choose). In a staked match the
    /// bot stands in before a move would be late.
    Person,
    /// The game's bot makes the choices.
    Bot,
    /// Nobody makes choices. The session does only what needs no decision, such as resigning, and gives up on a
    /// node that has failed for five minutes.
    Nobody,
}

/// The seats of one match that this process plays: one of a staked match, or all of a practice match.
///
/// A front end calls [`Self::next`] in a loop, shows each snapshot, and sends [commands](Self::commands). The
/// [crate's documentation](crate) has an example.
pub struct Session {
    pub(super) seats: Vec<LocalSeat>,
    pub(super) presenter: Presenter,
    pub(super) clock: Arc<dyn Clock>,
    /// The chain, in words.
    pub(super) chain: String,
    pub(super) is_staked: bool,
    /// How long to wait for news before looking at the chain again.
    pub(super) poll: Duration,
    pub(super) commands: Commands,
    pub(super) commands_taken: u64,
    /// What the person in the player's seat has chosen, and the bot that stands in for them.
    pub(super) choices: Choices,
    /// The last question, and its round. A sample of choices stays the same while it is open.
    pub(super) question: Option<(usize, Question)>,
    /// The last deadline by the chain's clock, and the earliest reading of it by this machine's.
    pub(super) deadline: Option<(u64, Duration)>,
    /// What the seats have sent, in order, each with the place of its seat.
    pub(super) sent: Vec<SentBy>,
    /// The place of the seat that takes the next step.
    pub(super) turn: usize,
    /// The clock's uptime at the end of the last step.
    pub(super) stepped_at: Duration,
    /// The lock that is held during a step. The sessions of a guard share one.
    pub(super) step_lock: Arc<Mutex<()>>,
    /// How much had been sent when the seats last began to take their turns. It is None before they have.
    pub(super) sent_before_turns: Option<usize>,
}

/// One seat that this process plays.
pub(super) struct LocalSeat {
    pub(super) driver: SeatDriver,
    pub(super) control: Control,
    pub(super) bot: AnyBot,
    /// The result of its last step.
    pub(super) result: StepResult,
    pub(super) failures: Failures,
}

impl Session {
    /// A session for one seat of a match that goes on without it.
    pub fn staked(driver: AnyDriver, presenter: Presenter, control: Control) -> Self {
        let profile = driver.resources.chain.profile();
        let driver = SeatDriver::Arena(Box::new(driver));
        Self::of_one(driver, presenter, control, &profile.name, profile.poll())
    }

    /// A session for one seat of a friendly match. No bot stands in for a person there.
    pub fn friendly(seat: FriendlySeat, presenter: Presenter, control: Control) -> Self {
        let driver = SeatDriver::Friendly(Box::new(seat));
        Self::of_one(driver, presenter, control, friendly::NO_CHAIN, friendly::POLL)
    }

    fn of_one(
        driver: SeatDriver,
        presenter: Presenter,
        control: Control,
        chain: &str,
        poll: Duration,
    ) -> Self {
        let persistence =
            if control == Control::Nobody { Persistence::Errand } else { Persistence::Staked };
        let mut session = Self::of_all(vec![driver], presenter, control, None, chain);
        session.seats[OWN].failures = Failures::new(persistence);
        Self { is_staked: true, poll, ..session }
    }

    /// Does what [`Self::practice`] does for the seats that [`practice`](crate::friendly::practice) gives.
    pub fn friendly_practice(
        seats: Vec<FriendlySeat>,
        presenter: Presenter,
        control: Control,
        seed: Option<u64>,
    ) -> Self {
        let drivers = seats.into_iter().map(Box::new).map(SeatDriver::Friendly).collect();
        Self::of_all(drivers, presenter, control, seed, friendly::NO_CHAIN)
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
        let drivers = drivers.into_iter().map(Box::new).map(SeatDriver::Arena).collect();
        Self::of_all(drivers, presenter, control, seed, chain)
    }

    fn of_all(
        drivers: Vec<SeatDriver>,
        presenter: Presenter,
        control: Control,
        seed: Option<u64>,
        chain: &str,
    ) -> Self {
        let clock = drivers[OWN].clock();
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
            choices: Choices::default(),
            question: None,
            deadline: None,
            sent,
            turn: OWN,
            stepped_at: Duration::ZERO,
            step_lock: Arc::default(),
            sent_before_turns: None,
        }
    }

    /// The way to send commands to this session.
    pub fn commands(&self) -> Commands {
        self.commands.clone()
    }

    /// Whether bots play every seat, for somebody who watches.
    pub(super) fn is_demo(&self) -> bool {
        !self.is_staked && self.seats[OWN].control == Control::Bot
    }

    /// The seats whose knowledge snapshots show.
    pub(super) fn shown_seats(&self) -> &[LocalSeat] {
        if self.is_demo() { &self.seats } else { &self.seats[..=OWN] }
    }

    /// Whether nothing is left to do for the seats that are shown.
    pub(super) fn is_finished(&self) -> bool {
        self.shown_seats().iter().all(|seat| seat.result == StepResult::Finished)
    }
}
