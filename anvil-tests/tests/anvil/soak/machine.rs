//! One player's computer: its clock, disk and nodes, and what its processes have shown.

use std::cell::{Cell, OnceCell, RefCell};
use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use fogbound::chain::{Wallet, development_wallet};
use fogbound::clock::{Clock, Sleep};
use fogbound::{Deployment, Invitation, Keys};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha20Rng;
use testkit::ManualClock;

use super::chain::SharedChain;
use super::disk::Disk;
use super::log::{Fault, Log};
use super::node::Node;
use super::setting::Setting;
use crate::support::PublicRelay;

const SKEW: Duration = Duration::from_secs(60);

/// What the two machines of a game have in common.
pub struct World {
    pub setting: Setting,
    pub log: Arc<Log>,
    pub chain: SharedChain,
    pub relays: Vec<PublicRelay>,
    pub keys: Arc<Keys>,
    pub deployment: Deployment,
    pub invitation: OnceCell<Invitation>,
}

pub struct Machine {
    pub seat: u8,
    pub world: Rc<World>,
    pub wallet: Wallet,
    pub clock: Arc<MachineClock>,
    pub disk: Disk,
    pub nodes: Vec<Arc<Node>>,
    /// Whether its signatures and moves are kept from the relays.
    pub is_mute: Arc<AtomicBool>,
    /// Until when its person is away.
    pub away_until: Cell<u64>,
    /// The number of rounds that are over, as a process last showed it.
    pub round: Cell<usize>,
    /// Whether the last snapshot said that nothing is left to do.
    pub is_finished: Cell<bool>,
    /// Whether a process has ever found that, on which a front end exits.
    pub has_given_up_watch: Cell<bool>,
    dice: RefCell<ChaCha20Rng>,
}

impl Machine {
    pub fn new(seat: u8, world: Rc<World>) -> Rc<Self> {
        let World { setting, chain, log, .. } = &*world;
        let node = |place| {
            let name = format!("seat {seat}, node {place}");
            Arc::new(Node::start(name, setting, chain.clone(), log.clone()))
        };
        Rc::new(Self {
            seat,
            wallet: development_wallet(seat),
            clock: Arc::new(MachineClock { time: log.clock.clone(), is_fast: false.into() }),
            disk: Disk::new(),
            nodes: (0..setting.nodes[usize::from(seat)]).map(node).collect(),
            is_mute: Arc::default(),
            away_until: Cell::default(),
            round: Cell::default(),
            is_finished: Cell::default(),
            has_given_up_watch: Cell::default(),
            dice: setting.dice(&format!("seat {seat}")).into(),
            world,
        })
    }

    pub fn name(&self) -> String {
        format!("seat {}", self.seat)
    }

    pub fn set_clock_ahead(&self) {
        if !self.clock.is_fast.swap(true, Ordering::SeqCst) {
            self.world.log.strike(self.name(), Fault::ClockIsFast);
        }
    }

    /// New dice, for one of its processes.
    pub fn dice(&self) -> ChaCha20Rng {
        ChaCha20Rng::from_seed(self.dice.borrow_mut().r#gen())
    }
}

/// The true time, or a minute more.
pub struct MachineClock {
    time: Arc<ManualClock>,
    is_fast: AtomicBool,
}

impl Clock for MachineClock {
    fn now(&self) -> Duration {
        self.time.now() + SKEW * self.is_fast.load(Ordering::SeqCst).into()
    }

    fn uptime(&self) -> Duration {
        self.time.uptime()
    }

    fn sleep(&self, time: Duration) -> Sleep {
        self.time.sleep(time)
    }
}
