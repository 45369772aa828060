//! A game's time, its story, and the counts of what has happened in it.

use std::collections::BTreeMap;
use std::fmt::{self, Display};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use fogbound::clock::Clock;
use testkit::ManualClock;

/// When each game begins, in Unix seconds.
pub const START: u64 = 1_800_000_000;

macro_rules! faults {
    ($($name:ident,)*) => {
        /// A kind of thing that goes wrong.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        pub enum Fault { $($name,)* }

        const FAULTS: &[Fault] = &[$(Fault::$name,)*];
    };
}

faults! {
    PersonWalksAway,
    PersonComesBack,
    PersonChoosesEarly,
    GuardIsAlone,
    Restart,
    ClockIsFast,
    DiskIsFull,
    ReaderHoldsJournal,
    CommitIsStopped,
    BitFlipsInOldMatch,
    BitFlipsInSignature,
    ImportDiffers,
    Reorg,
    FeeSpike,
    LookThroughFork,
    PayoutBounces,
    TransactionIsDropped,
    TransactionIsDelayed,
    RequestFails,
    BadGateway,
    BadGatewayAtStart,
    BadGatewayAtDeposit,
    LogRangeIsCapped,
    BlockIsCrowded,
    BackEndLags,
    OnlyNodeIsDown,
    OnlyNodeLags,
    OneNodeRefuses,
    OneNodeHangs,
    OneNodeLags,
    NodeHidesEvents,
    NodeInventsEnding,
    NodeInventsEvents,
    NodeInventsReceipts,
    NodeLiesAboutTime,
    NodeLiesAboutGas,
    NodeLiesAboutNonce,
    RelayRefusesKeys,
    RelayLimitsRate,
    RelayBans,
    RelayDemandsAuth,
    RelayClosesSubscriptions,
    RelayDiesSilently,
    RelayForgets,
    OpponentStopsSigning,
    OpponentShowsOldState,
}

/// How often each fault has happened, and what came of it all.
#[derive(Default)]
pub struct Tally {
    faults: BTreeMap<Fault, usize>,
    outcomes: BTreeMap<&'static str, usize>,
}

impl Tally {
    /// The sum of some games' counts so far.
    pub fn of(logs: &[Arc<Log>]) -> Self {
        let mut total = Self::default();
        for log in logs {
            let Self { faults, outcomes } = &log.notes().tally;
            for (&fault, count) in faults {
                *total.faults.entry(fault).or_default() += count;
            }
            for (&outcome, count) in outcomes {
                *total.outcomes.entry(outcome).or_default() += count;
            }
        }
        total
    }

    /// The faults that have not happened.
    pub fn missing(&self) -> Vec<Fault> {
        FAULTS.iter().copied().filter(|fault| !self.faults.contains_key(fault)).collect()
    }
}

impl Display for Tally {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        for fault in FAULTS {
            writeln!(out, "{:>8} {fault:?}", self.faults.get(fault).unwrap_or(&0))?;
        }
        self.outcomes.iter().try_for_each(|(outcome, count)| writeln!(out, "{count:>8} {outcome}"))
    }
}

/// What all parts of one game share.
pub struct Log {
    /// The true time.
    pub clock: Arc<ManualClock>,
    notes: Mutex<Notes>,
}

#[derive(Default)]
struct Notes {
    story: Vec<String>,
    tally: Tally,
}

impl Log {
    pub fn new() -> Arc<Self> {
        Arc::new(Self { clock: ManualClock::at(START), notes: Mutex::default() })
    }

    /// The true time, in Unix seconds.
    pub fn now(&self) -> u64 {
        self.clock.now().as_secs()
    }

    /// The seconds since the game began.
    pub fn age(&self) -> u64 {
        self.now() - START
    }

    /// Adds a line to the story.
    pub fn tell(&self, line: impl Display) {
        self.notes().story.push(format!("{:>6} s  {line}", self.age()));
    }

    /// Counts a fault that is too frequent for the story.
    pub fn count(&self, fault: Fault) {
        *self.notes().tally.faults.entry(fault).or_default() += 1;
    }

    /// Counts a fault, and tells whom it has struck.
    pub fn strike(&self, victim: impl Display, fault: Fault) {
        self.count(fault);
        self.tell(format_args!("{victim}: {fault:?}"));
    }

    /// Counts something that is no fault.
    pub fn add(&self, outcome: &'static str, count: usize) {
        *self.notes().tally.outcomes.entry(outcome).or_default() += count;
    }

    pub fn story(&self) -> String {
        self.notes().story.join("\n")
    }

    fn notes(&self) -> MutexGuard<'_, Notes> {
        self.notes.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
