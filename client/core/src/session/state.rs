//! What a session holds, and how one is started.

use std::any::Any;
use std::sync::Arc;
use std::time::Duration;

use rand::SeedableRng;
use rand_chacha::ChaCha20Rng;
use tokio::sync::Mutex;
use url::Url;

use super::choices::Choices;
use super::command::{Choice, Commands};
use super::epilogue::Epilogue;
use super::friendly;
use super::pacing::Pacing;
use super::presenter::{AnyBot, Presenter};
use super::seat_driver::SeatDriver;
use super::snapshot::{Question, SentBy};
use super::trouble::{Failures, Persistence};
use super::view::View;
use crate::clock::Clock;
use crate::driver::{AnyDriver, StepResult};
use crate::friendly::FriendlySeat;
use crate::game::{AnyPlayer, Level};
use crate::invitation::Invitation;
use crate::relay;
use crate::talk::{Talk, Voice};

/// How often a match for play money looks at its chain while nothing happens.
const PRACTICE_POLL: Duration = Duration::from_millis(100);
/// The place of the player's own seat among those of a session.
pub(super) const OWN: usize = 0;

/// What a session holds during a step. The sessions of one account share one, since a step that waited for
/// another's transaction would send what it had decided long before.
pub type StepLock = Arc<Mutex<()>>;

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
    /// What the seats have sent, in order.
    pub(super) sent: Vec<SentBy>,
    /// The place of the seat that takes the next step.
    pub(super) turn: usize,
    /// The clock's uptime at the end of the last step.
    pub(super) stepped_at: Duration,
    pub(super) step_lock: StepLock,
    /// How much had been sent when the seats last began to take their turns. It is None before they have.
    pub(super) sent_before_turns: Option<usize>,
    /// What fixes the bots' choices, if anything does.
    seed: Option<u64>,
    /// How well the bots of a practice match play.
    pub(super) level: Level,
    pub(super) pacing: Pacing,
    /// The players' talk, if the front end has asked for it.
    pub(super) talk: Option<Talk>,
    /// Whether the seat shows its secrets once the match is over.
    pub(super) shows_secrets: bool,
    /// What has happened since the match was finished.
    pub(super) epilogue: Option<Epilogue>,
    /// The player's view before each round, once a front end has looked back.
    pub(super) past: Vec<View>,
    /// The names that a front end has kept for the seats, if it has given any.
    pub(super) kept_names: Vec<String>,
}

/// How the bots of a practice match play.
pub struct Bots {
    /// How well they play.
    pub level: Level,
    /// How long they take between two moves that no person's move parts. They answer a person in a third of it.
    pub pace: Duration,
    /// The first choice of the first bot after the player's seat, if that is fixed.
    pub opening: Option<Choice>,
}

/// One seat that this process plays.
pub(super) struct LocalSeat {
    pub(super) driver: SeatDriver,
    /// Its number in the match's terms.
    pub(super) number: u8,
    pub(super) control: Control,
    pub(super) bot: AnyBot,
    /// A choice that the bot makes before any of its own.
    pub(super) opening: Option<Choice>,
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
    /// `control` is for the first driver, whichever seat it has, and bots play the others. If a bot plays the first too, snapshots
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
            let number = driver.invitation().terms.seat_of(driver.entry().player);
            let number = number.unwrap_or(place as u8);
            sent.extend(driver.sent().iter().map(|sent| SentBy::new(number, sent)));
            seats.push(LocalSeat {
                driver,
                number,
                control: if place == OWN { control } else { Control::Bot },
                bot: (presenter.new_bot)(bot_rng(seed, place), Level::Hard),
                opening: None,
                result: StepResult::Waiting,
                failures: Failures::new(Persistence::Practice),
            });
        }
        Self {
            pacing: Pacing::new(Duration::ZERO, seats.len()),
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
            step_lock: StepLock::default(),
            sent_before_turns: None,
            seed,
            level: Level::Hard,
            talk: None,
            shows_secrets: false,
            epilogue: None,
            past: Vec::new(),
            kept_names: Vec::new(),
        }
    }

    /// Says how the bots of a practice match play. Otherwise they play as well and as fast as they can.
    pub fn with_bots(mut self, Bots { level, pace, mut opening }: Bots) -> Self {
        for (place, seat) in self.seats.iter_mut().enumerate() {
            seat.bot = (self.presenter.new_bot)(bot_rng(self.seed, place), level);
            seat.opening = opening.take_if(|_| place != OWN);
        }
        Self { level, pacing: Pacing::new(pace, self.seats.len()), ..self }
    }

    /// Lets the player talk to the others under this name, which may be empty.
    ///
    /// Talk goes over the match's relays. A match on the chain has none, and uses those of its `venue`.
    pub fn with_talk(self, name: &str, venue: &[Url]) -> Self {
        let own = &self.seats[OWN];
        let invitation = own.driver.invitation();
        let relays = relay::of_channel(&invitation.terms).unwrap_or(venue.to_vec());
        let Some(connect) = own.driver.connect().filter(|_| !relays.is_empty()) else {
            return self;
        };
        let shows_secrets = invitation.is_friendly();
        let voice = Voice {
            seat: own.number,
            signer: own.driver.signer(),
            name: name.to_owned(),
            will_show: shows_secrets,
        };
        let talk = Talk::open(invitation, connect(&relays), self.clock.clone(), Some(voice));
        Self { talk: Some(talk), shows_secrets, ..self }
    }

    /// Takes no step while another session with this lock takes one.
    pub fn with_step_lock(self, step_lock: StepLock) -> Self {
        Self { step_lock, ..self }
    }

    /// The way to send commands to this session.
    pub fn commands(&self) -> Commands {
        self.commands.clone()
    }

    /// Does a little of the work that makes later proofs quicker, and tells whether more remains. It is for a
    /// front end that has no spare thread, and that calls it while nothing happens.
    pub fn warm_up_slice(&self) -> bool {
        !self.is_finished() && self.seats[OWN].driver.warm_up_slice()
    }

    /// The match, for others to watch.
    pub fn invitation(&self) -> &Invitation {
        self.seats[OWN].driver.invitation()
    }

    /// The game's own player for the player's seat, once that has taken a step.
    pub fn erased_player(&self) -> Option<&dyn Any> {
        self.seats[OWN].driver.any_player().map(AnyPlayer::typed)
    }

    /// Whether bots play every seat, for somebody who watches.
    pub(super) fn is_demo(&self) -> bool {
        !self.is_staked && self.seats[OWN].control == Control::Bot
    }

    /// The seats whose knowledge snapshots show.
    pub(super) fn shown_seats(&self) -> &[LocalSeat] {
        if self.is_demo() { &self.seats } else { &self.seats[..=OWN] }
    }

    /// Whether nothing is left to do for the seats that are shown. A person who is out of a practice match
    /// does not wait for the bots to play it out.
    pub(super) fn is_finished(&self) -> bool {
        let own = &self.seats[OWN].driver;
        let bots_play_on = self.seats.len() > 2 && !self.is_demo() && own.is_out();
        bots_play_on || self.shown_seats().iter().all(|seat| seat.result == StepResult::Finished)
    }
}

/// The randomness of the bot in this place.
fn bot_rng(seed: Option<u64>, place: usize) -> ChaCha20Rng {
    let mut rng = seed.map_or_else(ChaCha20Rng::from_entropy, ChaCha20Rng::seed_from_u64);
    rng.set_stream(place as u64);
    rng
}
