//! From a seat's deposit until its match starts or is called off.

use std::task::{Context, Poll};
use std::time::Duration;

use super::observer::{News, Observer, Troubles};
use crate::client::Seating;
use crate::driver::{Driver, StepResult};
use crate::error::Error;
use crate::game::Game;
use crate::staking::Parting;
use crate::wake::wait_for_news;

/// How often a wait asks whether the player wants to leave.
pub const TICK: Duration = Duration::from_millis(100);

/// What a player keeps up on the relays while the deposits come in.
pub trait Contact {
    /// Does what is due. It fails if the match will not start.
    fn tend(&mut self) -> Result<(), Parting>;

    /// Polls for news, after which the chain is worth a look.
    fn poll_news(&mut self, context: &mut Context<'_>) -> Poll<()>;
}

/// Players whose invitation carries whole terms have no contact.
impl<T: Contact> Contact for Option<T> {
    fn tend(&mut self) -> Result<(), Parting> {
        self.as_mut().map_or(Ok(()), T::tend)
    }

    fn poll_news(&mut self, context: &mut Context<'_>) -> Poll<()> {
        self.as_mut().map_or(Poll::Pending, |contact| contact.poll_news(context))
    }
}

/// What has come of a deposit.
pub enum Start<G> {
    /// The match has started.
    Playing(Box<Driver<G>>),
    /// The match is off for this reason, and the deposit is back.
    Off(Parting),
    /// The player has left, and the deposit is back.
    Left,
}

/// Sends the deposit, and waits for the others. It calls the match off if `contact` fails or the player leaves.
///
/// It fails only if no deposit was sent. After that it outlasts any error, since money is at stake.
pub async fn start<G: Game>(
    seating: Seating<G>,
    contact: &mut dyn Contact,
    observer: &dyn Observer,
) -> Result<Start<G>, Error> {
    observer.tell(News::Depositing(seating.entry(), seating.keys()));
    let mut driver = seating.deposit().await?;
    let clock = driver.resources.clock.clone();
    let pause = driver.resources.chain.profile().poll();
    let mut troubles = Troubles::default();
    let mut told = 0;
    let mut step_at = Duration::ZERO;
    let mut stepped_at = Duration::ZERO;
    let mut calling_off = None;
    loop {
        if calling_off.is_none() {
            calling_off = match contact.tend() {
                _ if observer.wants_to_leave() => Some(Start::Left),
                tended => tended.err().map(Start::Off),
            };
            if let Some(outcome) = &calling_off {
                let reason = if let Start::Off(parting) = outcome { Some(parting) } else { None };
                observer.tell(News::CallingOff(reason));
                driver.cancel();
                step_at = Duration::ZERO;
            }
        }
        if clock.uptime() >= step_at {
            let step = step_until_start(&mut driver).await;
            for sent in &driver.sent()[told..] {
                observer.tell(News::Sent(driver.entry(), *sent));
            }
            told = driver.sent().len();
            troubles.note(step.as_ref().err(), observer);
            if driver.record().has_started() {
                return Ok(Start::Playing(driver.into()));
            }
            if matches!(step, Ok(StepResult::Finished)) {
                let is_overdue = driver.time() > driver.record().due;
                let parting = if is_overdue { Parting::Overdue } else { Parting::Cancelled };
                return Ok(calling_off.unwrap_or(Start::Off(parting)));
            }
            stepped_at = clock.uptime();
            step_at = stepped_at + pause;
        }
        let wait = TICK.min(step_at.saturating_sub(clock.uptime()));
        wait_for_news(&*clock, wait, |context| {
            let news = contact.poll_news(context);
            if news.is_ready() {
                // Anybody can make news, so it must not drive the node much harder.
                step_at = step_at.min(stepped_at + pause / 4);
            }
            news
        })
        .await;
    }
}

/// Takes a step, unless the match has started. From there on the steps are the session's.
async fn step_until_start<G: Game>(driver: &mut Driver<G>) -> Result<StepResult, Error> {
    driver.refresh_record().await?;
    if driver.record().has_started() {
        Ok(StepResult::Waiting)
    } else {
        driver.step(|_| None).await
    }
}
