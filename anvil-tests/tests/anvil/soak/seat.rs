//! What runs on a machine, and what ails it for now.

use std::rc::Rc;
use std::sync::atomic::Ordering;

use rand::Rng;
use rand::seq::SliceRandom;

use super::disk::Obstacle;
use super::executor::Process;
use super::log::Fault;
use super::machine::Machine;
use super::processes;

/// The programs that look after a seat.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Crew {
    Session,
    SessionAndGuard,
    Guard,
}

impl Crew {
    pub fn any(dice: &mut impl Rng) -> Self {
        *[Self::Session, Self::Session, Self::SessionAndGuard, Self::Guard].choose(dice).unwrap()
    }
}

pub struct Seat {
    pub machine: Rc<Machine>,
    pub processes: Vec<Process>,
    /// What is started next, and when.
    pub next_crew: Option<(Crew, u64)>,
    /// What keeps the journal from being written, and until when.
    pub obstacle: Option<(Obstacle, u64)>,
    /// Until when a move may be in memory alone.
    pub fragile_until: u64,
    pub mute_until: u64,
    /// The place of the one node that may fail for long.
    pub bad_node: usize,
}

impl Seat {
    /// A machine that is about to host or join.
    pub fn new(machine: Rc<Machine>, bad_node: usize) -> Self {
        Self {
            processes: vec![processes::stake(machine.clone())],
            machine,
            next_crew: None,
            obstacle: None,
            fragile_until: 0,
            mute_until: 0,
            bad_node,
        }
    }

    /// Ends the faults whose time is up.
    pub fn mend(&mut self, now: u64) {
        self.obstacle.take_if(|(_, until)| *until <= now);
        self.machine.is_mute.store(now < self.mute_until, Ordering::SeqCst);
        if let Some((crew, _)) = self.next_crew.take_if(|(_, at)| *at <= now) {
            self.start(crew);
        }
    }

    /// Kills the seat's processes, and starts others at the time `at`.
    pub fn restart(&mut self, crew: Crew, at: u64) {
        self.processes.clear();
        self.machine.is_finished.set(false);
        self.next_crew = Some((crew, at));
    }

    /// Whether its processes may be killed.
    pub fn may_restart(&self, now: u64) -> bool {
        self.next_crew.is_none() && self.fragile_until <= now
    }

    fn start(&mut self, crew: Crew) {
        let machine = &self.machine;
        machine.world.log.tell(format_args!("{}: starts {crew:?}", machine.name()));
        if crew != Crew::Guard {
            self.processes.push(processes::resume(machine.clone()));
        }
        if crew != Crew::Session {
            self.processes.push(processes::guard(machine.clone(), crew != Crew::Guard));
        }
        if crew == Crew::Guard {
            machine.world.log.count(Fault::GuardIsAlone);
        }
    }
}
