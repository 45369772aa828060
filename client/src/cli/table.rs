//! The seats of one match that this process plays: all of a local one, or one of a staked one.

use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use rand::SeedableRng;
use rand_chacha::ChaCha20Rng;

use super::account::Node;
use super::units::{round_up, span};
use crate::chain::{ChainError, Profile, Shortfall};
use crate::game::{Bot, Playable};
use crate::relay::Server;
use crate::{Driver, Sent, Step};

const LOCAL_POLL: Duration = Duration::from_millis(100);
/// No real money rides on a local match, so a node that stays down ends it.
const LOCAL_PATIENCE: Duration = Duration::from_secs(15);

pub struct Table<G: Playable> {
    /// The chain, in words.
    pub place: String,
    /// The chain of a staked match. Such a match is never given up, whatever the node does.
    pub staked: Option<Profile>,
    pub drivers: Vec<Driver<G>>,
    /// Every mined transaction and relayed move, in order, with its driver's place in `drivers`.
    pub ledger: Vec<(u8, Sent)>,
    /// What is going wrong with the node, for which driver, and since when.
    failing: Option<(ChainError, u8, Instant)>,
    bots: Vec<G::Bot>,
    /// A local match's relay, which must run for as long as the match.
    _relay: Option<Server>,
}

impl<G: Playable> Table<G> {
    /// `seed` fixes the bots' choices.
    pub fn local(
        place: &str,
        drivers: Vec<Driver<G>>,
        seed: Option<u64>,
        relay: Option<Server>,
    ) -> Self {
        let bot = |seat: u64| {
            let mut rng = seed.map_or_else(ChaCha20Rng::from_entropy, ChaCha20Rng::seed_from_u64);
            rng.set_stream(seat);
            G::Bot::new(rng)
        };
        let sent = (0..)
            .zip(&drivers)
            .flat_map(|(at, driver)| driver.sent().iter().map(move |&sent| (at, sent)));
        let (ledger, bots) = (sent.collect(), (0..drivers.len() as u64).map(bot).collect());
        Self {
            place: place.to_owned(),
            staked: None,
            drivers,
            ledger,
            failing: None,
            bots,
            _relay: relay,
        }
    }

    pub fn staked(node: &Node, driver: Driver<G>) -> Self {
        Self {
            staked: Some(node.profile.clone()),
            ..Self::local(&node.profile.name, vec![driver], None, None)
        }
    }

    /// How often to look at the chain while nothing happens. A relay's news unparks the thread sooner.
    pub fn poll(&self) -> Duration {
        self.staked.as_ref().map_or(LOCAL_POLL, Profile::poll)
    }

    /// What is going wrong with the node.
    pub fn trouble(&self) -> Option<String> {
        let lag = || {
            let lag = self
                .staked
                .as_ref()?
                .lag(Some(self.drivers[0].time()).filter(|&time| time > 0)?)?;
            Some(format!(
                "the node is over {} behind: resume with another",
                span(lag.as_secs() / 30 * 30)
            ))
        };
        self.failing.as_ref().map(|(error, ..)| error.to_string()).or_else(lag)
    }

    /// What a transaction that is over budget would take, in round figures.
    pub fn shortfall(&self) -> Option<Shortfall> {
        let Some((ChainError::OverBudget(Shortfall { cost, enough }), ..)) = self.failing else {
            return None;
        };
        Some(Shortfall { cost: round_up(cost), enough: round_up(enough) })
    }

    /// Takes a step for a seat that a person plays.
    pub fn step(
        &mut self,
        at: u8,
        choose: impl FnOnce(&G::View) -> Option<G::Choice>,
    ) -> Result<Step> {
        self.supervise(at, true, |driver, _| driver.step(choose))
    }

    /// Takes a step for a seat that its bot plays.
    pub fn step_bot(&mut self, at: u8) -> Result<Step> {
        match self.supervise(at, true, |driver, bot| driver.step(|view| Some(bot.choose(view))))? {
            Step::Refused(reason) => Err(reason).context("the bot made an illegal choice"),
            step => Ok(step),
        }
    }

    /// Brings every seat's view up to date.
    pub fn refresh(&mut self) -> Result<()> {
        for at in 0..self.drivers.len() as u8 {
            self.supervise(at, false, |driver, _| driver.refresh().map(|()| Step::Waiting))?;
        }
        Ok(())
    }

    /// Keeps the ledger, and rides out a failing node. Only a whole step shows that it has recovered.
    fn supervise(
        &mut self,
        at: u8,
        is_step: bool,
        action: impl FnOnce(&mut Driver<G>, &mut G::Bot) -> Result<Step>,
    ) -> Result<Step> {
        let driver = &mut self.drivers[usize::from(at)];
        let known = driver.sent().len();
        let step = action(driver, &mut self.bots[usize::from(at)]);
        self.ledger.extend(driver.sent()[known..].iter().map(|&sent| (at, sent)));
        match step {
            Err(ref error) if let Some(cause) = error.downcast_ref::<ChainError>() => {
                let since = self.failing.take().map_or_else(Instant::now, |(.., since)| since);
                if self.staked.is_none() && since.elapsed() >= LOCAL_PATIENCE {
                    return step;
                }
                self.failing = Some((cause.clone(), at, since));
                Ok(Step::Waiting)
            }
            step => {
                self.failing.take_if(|(_, failed, _)| is_step && *failed == at);
                step
            }
        }
    }
}
