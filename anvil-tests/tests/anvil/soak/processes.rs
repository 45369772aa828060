//! What `fog host`, `fog join`, `fog resume` and `fog guard` do, on a simulated machine.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;
use std::time::Duration;

use alloy::primitives::Bytes;
use fogbound::battleship::{Battleship, BattleshipLines, MOST_GAS};
use fogbound::chain::{Chain, ChainError};
use fogbound::clock::Clock;
use fogbound::relay::Nostr;
use fogbound::retry::{Retry, Retryable, persist_for};
use fogbound::session::{Control, Guard, GuardHost, GuardNews, Presenter, Session, Snapshot};
use fogbound::staking::{GasRequest, Proposal, StakeError};
use fogbound::{AnyDriver, ChannelTerms, Client, Entry, Error, Journal, Stakes};
use rand::Rng;

use super::executor::Process;
use super::log::Fault;
use super::machine::{Machine, World};
use super::node::LONG_BURST;
use super::person::{AimingBot, Person};
use super::{metering, relays};
use crate::support::{PublicRelay, stakes};

const PAUSE: Duration = Duration::from_secs(1);

/// Hosts or joins the match, and plays it.
pub fn stake(machine: Rc<Machine>) -> Process {
    Box::pin(async move {
        let program = Program::start(machine, "session").await;
        let driver = loop {
            match program.try_staking().await {
                Ok(Some(driver)) => break driver,
                Ok(None) => {}
                Err(error) => {
                    assert!(may_pass(&error), "{error:?}");
                    program.tell(format_args!("cannot stake yet: {error}"));
                }
            }
            program.machine.clock.sleep(12 * PAUSE).await;
        };
        program.attend(driver).await;
    })
}

/// Goes on with the match.
pub fn resume(machine: Rc<Machine>) -> Process {
    Box::pin(async move {
        let program = Program::start(machine, "session").await;
        let driver = program.persist(async || program.driver().await).await;
        program.attend(driver).await;
    })
}

/// Guards the match until it is done, and then against a reorg that goes deeper than its confirmations.
pub fn guard(machine: Rc<Machine>, is_beside_session: bool) -> Process {
    Box::pin(async move {
        let program = Program { is_beside_session, ..Program::start(machine, "guard").await };
        let mut guard = Guard {
            chain: program.chain.clone(),
            journal: program.journal.clone(),
            wallet: program.machine.wallet.clone(),
            clock: program.machine.clock.clone(),
            until_done: true,
        };
        guard.run(&program).await;
        program.tell("done");
        program.machine.has_given_up_watch.set(true);
        program.machine.is_finished.set(true);
        guard.until_done = false;
        guard.run(&program).await;
    })
}

/// Whether the faults explain why nothing was staked, so that a person would try again.
fn may_pass(error: &Error) -> bool {
    use StakeError::{GasTooDear, NodeBehind, NotOnOffer, Unreadable};
    error.retry() == Retry::Soon
        || matches!(
            error,
            Error::Relay(_)
                | Error::Chain(ChainError::Reverted(_))
                | Error::Stake(Unreadable(_) | NotOnOffer | GasTooDear { .. } | NodeBehind { .. })
        )
}

fn presenter() -> Presenter {
    Presenter::of::<Battleship, AimingBot, BattleshipLines>()
}

/// Has a machine's first node answer with 502s, which now and then outlast the retries of one request.
fn fail_gateway(machine: &Machine, fault: Fault) {
    let mut dice = machine.dice();
    let count = if dice.gen_ratio(1, 4) { LONG_BURST } else { dice.gen_range(0..3) };
    machine.nodes[0].fail_next(count, fault);
}

/// One run of `fog`, with its own connections and its own handle of the journal.
struct Program {
    machine: Rc<Machine>,
    name: &'static str,
    chain: Arc<dyn Chain>,
    journal: Arc<Journal>,
    is_beside_session: bool,
    last_shown: RefCell<Shown>,
}

/// What the story has been told of a process's snapshots.
#[derive(Default)]
struct Shown {
    state: String,
    sent: usize,
    bots_choices: usize,
}

impl Program {
    async fn start(machine: Rc<Machine>, name: &'static str) -> Self {
        fail_gateway(&machine, Fault::BadGatewayAtStart);
        let connect = async || metering::connect(&machine.nodes, machine.clock.clone()).await;
        let chain = persist_for(Duration::MAX, &*machine.clock, PAUSE, |_| (), connect).await;
        Self {
            chain: chain.unwrap(),
            journal: machine.disk.open(),
            machine,
            name,
            is_beside_session: false,
            last_shown: RefCell::default(),
        }
    }

    fn world(&self) -> &World {
        &self.machine.world
    }

    fn tell(&self, line: impl std::fmt::Display) {
        self.world().log.tell(format_args!("{}, {}: {line}", self.machine.name(), self.name));
    }

    async fn persist<T>(&self, work: impl AsyncFnMut() -> Result<T, Error>) -> T {
        let report = |error: &Error| self.tell(error);
        persist_for(Duration::MAX, &*self.machine.clock, PAUSE, report, work).await.unwrap()
    }

    async fn client(&self) -> Result<Client<Battleship>, Error> {
        let Machine { wallet, clock, is_mute, .. } = &*self.machine;
        let client = Client::for_resuming(
            self.chain.clone(),
            self.world().deployment.clone(),
            self.world().keys.clone(),
            self.journal.clone(),
            wallet.clone(),
        );
        let connect = relays::with_mute(Nostr::connector(None, clock.clone()), is_mute.clone());
        Ok(client.await?.with_clock(clock.clone()).with_relays(connect))
    }

    async fn driver(&self) -> Result<AnyDriver, Error> {
        let invitation = self.world().invitation.get().unwrap().clone();
        Ok(self.client().await?.resume(invitation)?.into())
    }

    /// Sends the deposit, unless the guest has no invitation yet.
    async fn try_staking(&self) -> Result<Option<AnyDriver>, Error> {
        let World { setting, relays, invitation, .. } = self.world();
        let relays: Vec<_> = relays.iter().map(PublicRelay::url).collect();
        let gas = GasRequest { most_gas: |_, _| MOST_GAS, limit: None };
        let mut client = self.client().await?;
        let review = if self.machine.seat == 0 {
            let patience = setting.pace.patience as u32;
            let stakes = Stakes {
                clock: setting.pace.clock as u32,
                reserve: setting.pace.reserve as u32,
                confirmations: self.chain.profile().confirmations(),
                channel: setting.has_channel.then_some(ChannelTerms { patience, relays }),
                ..stakes()
            };
            client
                .review_offer(&Proposal { stakes, seats: 2, config: Bytes::from([0]) }, gas)
                .await?
        } else {
            let Some(invitation) = invitation.get() else { return Ok(None) };
            client.review_invitation(invitation, &relays, gas).await?
        };
        let seating = client.prepare(review, |error| self.tell(error)).await?;
        fail_gateway(&self.machine, Fault::BadGatewayAtDeposit);
        let driver = seating.deposit().await;
        assert!(!driver.as_ref().is_err_and(|error| error.retry() == Retry::Soon));
        let driver = driver?;
        invitation.get_or_init(|| driver.invitation().clone());
        Ok(Some(driver.into()))
    }

    /// Runs a session for a person who is not always there.
    async fn attend(&self, driver: AnyDriver) {
        let log = &self.world().log;
        let mut session = Session::staked(driver, presenter(), Control::Person);
        let mut person = Person::new(self.machine.dice());
        loop {
            let snapshot = session.next().await.expect("a staked session rides out every error");
            self.show(&snapshot);
            if snapshot.is_finished {
                self.machine.has_given_up_watch.set(true);
            }
            if self.machine.away_until.get() <= log.now()
                && let Some(command) = person.react(&snapshot, log)
            {
                session.commands().send(command);
            }
        }
    }

    /// Notes what is new in a snapshot.
    fn show(&self, snapshot: &Snapshot) {
        self.machine.round.set(snapshot.round);
        self.machine.is_finished.set(snapshot.is_finished);
        let shown = Shown {
            state: format!(
                "round {}, {}{}{}",
                snapshot.round,
                snapshot.channel.as_ref().map_or("not under way.".into(), |at| at.sentence()),
                if snapshot.nodes_disagree { " The nodes disagree." } else { "" },
                snapshot.trouble.as_ref().map_or(String::new(), |it| format!(" ({})", it.reason)),
            ),
            sent: snapshot.sent.len(),
            bots_choices: snapshot.stand_in.choices,
        };
        let mut last = self.last_shown.borrow_mut();
        for sent in snapshot.sent.iter().skip(last.sent) {
            self.tell(format_args!("sent {:?}", sent.action));
        }
        if shown.state != last.state {
            self.tell(&shown.state);
        }
        let new_choices = shown.bots_choices.saturating_sub(last.bots_choices);
        self.world().log.add("moves by the bot", new_choices);
        *last = shown;
    }
}

impl GuardHost for Program {
    fn is_own(&self, entry: &Entry) -> bool {
        entry.invitation.terms == self.world().invitation.get().unwrap().terms
    }

    async fn open(&self, _: &Entry) -> Result<(AnyDriver, Presenter), Error> {
        Ok((self.driver().await?, presenter()))
    }

    fn is_attended(&self, _: &Entry) -> bool {
        self.is_beside_session
    }

    fn report(&self, news: GuardNews<'_>) {
        match news {
            GuardNews::Snapshot(_, snapshot) => self.show(snapshot),
            GuardNews::Unopened(_, trouble) | GuardNews::Trouble(trouble) => {
                self.tell(&trouble.reason)
            }
            GuardNews::Collected(_) => self.tell("collected a payout"),
            GuardNews::Refused(_) => self.tell("the account refuses a payout"),
        }
    }
}
