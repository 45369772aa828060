//! One game, from the deployment to the check of each account.

use std::cell::OnceCell;
use std::rc::Rc;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use alloy::primitives::{Address, U256};
use fogbound::arena::{Record, Terms};
use fogbound::battleship::Battleship;
use fogbound::chain::development_wallet;
use fogbound::game::Game as _;
use fogbound::{Deployment, Follower, Invitation, Keys};
use pollster::FutureExt;
use serde_json::json;

use super::chain::TrueChain;
use super::executor::run_until_idle;
use super::log::{Fault, Log, START};
use super::machine::World;
use super::schedule::{Challenge, Schedule};
use super::seat::Crew;
use super::setting::Setting;
use crate::support::{Anvil, Policy, PublicRelay, STAKE};

/// After so many clocks no more faults begin, since each makes the game longer and so invites the next.
const CLOCKS_OF_FAULTS: u64 = 5;
const MOST_CLOCKS: u64 = 30;
/// The contract to which an account delegates (EIP-7702) while it refuses payments.
const REFUSER: Address = Address::repeat_byte(0xfd);

/// Plays a game, and fails if anybody is slashed, resigns, or ends with the wrong amount.
pub fn play(setting: &Setting, keys: &Arc<Keys>, log: &Arc<Log>) {
    let mut game = Game::new(setting, keys, log);
    let players = [0, 1].map(|seat| development_wallet(seat).address());
    let funds = game.wealth(players[0]);
    let bouncing = setting.seed.is_multiple_of(5).then_some((setting.seed % 2) as usize);
    if let Some(seat) = bouncing {
        game.set_code(REFUSER, "0x5f5ffd");
        game.set_code(players[seat], &format!("0xef0100{REFUSER:x}"));
    }

    game.run_until(Game::is_over);
    if let Some(seat) = bouncing {
        assert!(!game.record().bounced(players[seat]).is_zero());
        log.strike(format!("seat {seat}"), Fault::PayoutBounces);
        game.run_until(|game| game.schedule.seats[seat].may_restart(log.now()));
        game.set_code(players[seat], "0x");
        game.schedule.seats[seat].restart(Crew::Guard, log.now());
        game.run_until(Game::is_over);
    }
    // Transactions that were delayed get time to land.
    let end = log.now() + setting.pace.margin;
    game.run_until(|_| log.now() >= end);

    let record = game.record();
    let winners = record.ending.unwrap().winners;
    for (seat, player) in (0..).zip(players) {
        let stake = U256::from(if winners.count() == 1 { STAKE } else { 0 });
        let due = if winners.has(seat) { funds + stake } else { funds - stake };
        assert_eq!(game.wealth(player), due, "the wealth of seat {seat}");
    }
    for &Challenge { epoch, round } in &game.schedule.challenges {
        let end = record.epochs[epoch].end.unwrap() as usize;
        assert!(end >= round, "a dispute took the game back from round {round} to {end}");
    }
    game.count_outcomes();
}

/// A match that each journal has from long ago.
fn old_match(world: &World) -> Invitation {
    let terms = Terms {
        rules: world.deployment.rules,
        config: [0].into(),
        stake: Default::default(),
        bond: Default::default(),
        clock: 600,
        expiry: Default::default(),
        confirmations: 2,
        reserve: 0,
        sitters: [0, 1]
            .map(|seat| {
                fogbound::arena::Sitter::named(
                    Address::repeat_byte(seat),
                    world.keys.own().commitment(),
                )
            })
            .into(),
        patience: 0,
        relays: String::new(),
    };
    Invitation::new(Battleship::NAME, world.keys.origin(), world.deployment.clone(), terms, 0)
}

struct Game {
    schedule: Schedule,
    world: Rc<World>,
    /// The match on the anvil itself, once there is an invitation.
    truth: Option<Follower>,
    /// Whether the match has ended, if only in a block that was replaced.
    has_ended: bool,
    anvil: Anvil,
}

impl Game {
    fn new(setting: &Setting, keys: &Arc<Keys>, log: &Arc<Log>) -> Self {
        let chain_id = setting.pace.chain_id.to_string();
        let genesis = (START - 1000).to_string();
        let anvil = Anvil::with(&[
            "--chain-id",
            &chain_id,
            "--timestamp",
            &genesis,
            "--prune-history",
            "128",
        ]);
        let deployer = development_wallet(9);
        let deployment =
            Deployment::deploy(&*anvil.chain, &deployer, keys.game(), None).block_on().unwrap();
        // Clients measure the pace of the blocks that they find.
        for earlier in (1..32).rev() {
            let time = START - earlier * setting.pace.block_time.unwrap_or(12_000) / 1000;
            anvil.ask("evm_mine", json!([time]));
        }
        let relay_count = if setting.has_channel { 1 + setting.seed % 2 } else { 0 };
        let relay = |_| PublicRelay::start(Policy::default(), log.clock.clone());
        let world = Rc::new(World {
            setting: *setting,
            log: log.clone(),
            chain: Arc::new(Mutex::new(TrueChain::at(&anvil.url, setting.pace, log.clone()))),
            relays: (0..relay_count).map(relay).collect(),
            keys: keys.clone(),
            deployment,
            invitation: OnceCell::new(),
        });
        let schedule = Schedule::new(world.clone());
        let old_match = old_match(&world);
        for seat in &schedule.seats {
            seat.machine.disk.open().enter(&old_match, seat.machine.wallet.address(), &[]).unwrap();
        }
        Self { schedule, world, truth: None, has_ended: false, anvil }
    }

    fn record(&self) -> &Record {
        self.truth.as_ref().unwrap().record()
    }

    fn wealth(&self, account: Address) -> U256 {
        self.world.chain.lock().unwrap().wealth(account)
    }

    fn set_code(&self, account: Address, code: &str) {
        self.world.chain.lock().unwrap().must("anvil_setCode", json!([account, code]));
    }

    /// Whether the match has ended for good, and both machines know it.
    fn is_over(&self) -> bool {
        self.has_ended
            && self.record().ending.is_some()
            && self.world.chain.lock().unwrap().is_final()
            && self.schedule.seats.iter().all(|seat| seat.machine.is_finished.get())
    }

    fn run_until(&mut self, is_done: impl Fn(&Self) -> bool) {
        while !is_done(self) {
            self.tick();
        }
    }

    /// Lets a little time pass, and the processes do all that they can in it.
    fn tick(&mut self) {
        let world = self.world.clone();
        let World { log, chain, relays, setting, .. } = &*world;
        let clocks = log.age() / setting.pace.clock;
        assert!(clocks < MOST_CLOCKS, "the game does not end");
        log.clock.advance(Duration::from_secs(setting.pace.tick));
        chain.lock().unwrap().catch_up();
        self.check();
        if clocks < CLOCKS_OF_FAULTS && !self.has_ended {
            self.schedule.strike(self.truth.as_ref(), &self.anvil.chain);
        }
        self.schedule.mend();
        let processes = self.schedule.seats.iter_mut().flat_map(|seat| &mut seat.processes);
        run_until_idle(&mut processes.collect::<Vec<_>>(), relays);
    }

    /// Reads the match from the anvil, and fails if a seat has come to harm.
    fn check(&mut self) {
        let Some(invitation) = self.world.invitation.get() else { return };
        let truth = self.truth.get_or_insert_with(|| Follower::of(invitation));
        truth.sync(&*self.anvil.chain).block_on().unwrap();
        let record = truth.record();
        assert!(record.slashed.is_empty(), "slashed: {:?}", record.slashed.first());
        assert!(record.resigned.is_empty(), "resigned: {:?}", record.resigned.first());
        self.has_ended |= record.ending.is_some();
        for machine in self.schedule.seats.iter().map(|seat| &seat.machine) {
            let has_left_early = machine.has_given_up_watch.get() && !self.has_ended;
            assert!(!has_left_early, "{} takes a running match to be over", machine.name());
        }
    }

    fn count_outcomes(&self) {
        let World { log, relays, .. } = &*self.world;
        let epochs = &self.record().epochs;
        log.add("games played out", 1);
        log.add("disputes", epochs.iter().filter(|epoch| epoch.disputed_by.is_some()).count());
        log.add("returns to a channel", epochs.len().saturating_sub(1));
        log.add("simulated seconds", log.age() as usize);
        for counts in relays.iter().map(PublicRelay::counts) {
            log.add("events refused by a relay", counts.refused);
            log.add("bans that a client brought on itself", counts.bans);
        }
    }
}

impl Drop for Game {
    /// Ends the requests that hang, and the relays' links that wait to close.
    fn drop(&mut self) {
        self.schedule.seats.iter_mut().for_each(|seat| seat.processes.clear());
        self.world.log.clock.advance(Duration::from_secs(60));
    }
}
