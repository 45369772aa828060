//! One match of high card in a channel, on the real Arena. Real drivers play the honest seats, and
//! the test holds the clock, the relay and all other seats.

use std::collections::HashMap;
use std::ops::RangeInclusive;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use alloy::primitives::{Address, B256, Bytes, U256};
use alloy::sol_types::{SolCall, SolEvent};
use anyhow::{Result, ensure};
use async_trait::async_trait;
use fogbound::arena::{IArena, Record, Seats};
use fogbound::chain::{
    Block, Chain, ChainError, Cost, Embedded, Log, Network, Receipt, Selection, Transaction, Wallet,
};
use fogbound::channel::Kind;
use fogbound::relay::{Connect, MemoryRelay};
use fogbound::{
    Action, ChannelTerms, Client, Deployment, Driver, Error, Follower, Invitation, Journal,
    JournalError, Stakes, StepResult,
};
use pollster::FutureExt;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha20Rng;
use testkit::ManualClock;

use super::faulty_relay::FaultyRelay;
use crate::support::{BOND, CLOCK, Deadline, HighCard, STAKE, stakes};

pub const PATIENCE: u32 = 200;

pub fn wallet(seat: u8) -> Wallet {
    Wallet::from_bytes(&B256::repeat_byte(seat + 1)).unwrap()
}

pub fn in_a_channel(seats: u8, reserve: u32) -> Stakes {
    let relays = vec!["ws://127.0.0.1:1".parse().unwrap()];
    let channel = Some(ChannelTerms { patience: PATIENCE, relays });
    let guests = (1..seats).map(|seat| wallet(seat).address()).collect();
    Stakes { channel, guests, reserve, ..stakes() }
}

type Garble = fn(IArena::Moved) -> IArena::Moved;

/// The chain as the honest seats reach it.
pub struct Node {
    pub chain: Embedded,
    pub is_down: AtomicBool,
    /// A planted flaw: states never reach a dispute that another seat has opened.
    pub loses_answers: AtomicBool,
    /// What it makes of each move that it reports.
    pub garbles_moves: Mutex<Option<Garble>>,
    arena: Address,
    /// What it reports as the Arena's code, which a test may have changed since.
    arena_code: Bytes,
}

impl Node {
    fn up(&self) -> Result<&Embedded, ChainError> {
        let is_up = !self.is_down.load(Ordering::Relaxed);
        is_up.then_some(&self.chain).ok_or(ChainError::Node("down".into()))
    }
}

#[async_trait(?Send)]
impl Chain for Node {
    fn network(&self) -> Network {
        self.chain.network()
    }

    async fn head(&self) -> Result<Block, ChainError> {
        self.up()?.head().await
    }

    async fn block(&self, number: u64) -> Result<Option<Block>, ChainError> {
        self.up()?.block(number).await
    }

    async fn now(&self) -> Result<u64, ChainError> {
        self.up()?.now().await
    }

    async fn call(&self, to: Address, data: Bytes, at: Option<Block>) -> Result<Bytes, ChainError> {
        self.up()?.call(to, data, at).await
    }

    async fn send(&self, from: &Wallet, transaction: Transaction) -> Result<Receipt, ChainError> {
        let shows_a_state = IArena::disputeCall::abi_decode(&transaction.data)
            .is_ok_and(|call| !call.latest.is_empty());
        if shows_a_state && self.loses_answers.swap(false, Ordering::Relaxed) {
            return Err(ChainError::Node("lost".into()));
        }
        self.up()?.send(from, transaction).await
    }

    async fn logs(
        &self,
        contract: Address,
        selection: Selection<'_>,
        blocks: RangeInclusive<u64>,
    ) -> Result<Vec<Log>, ChainError> {
        let mut logs = self.up()?.logs(contract, selection, blocks).await?;
        for log in &mut logs {
            let moved = IArena::Moved::decode_log_data(&log.data).ok();
            if let Some((garble, moved)) = self.garbles_moves.lock().unwrap().zip(moved) {
                log.data = garble(moved).encode_log_data();
            }
        }
        Ok(logs)
    }

    async fn code(&self, address: Address) -> Result<Bytes, ChainError> {
        if address == self.arena {
            return Ok(self.arena_code.clone());
        }
        self.chain.code(address).await
    }

    async fn balance(&self, address: Address) -> Result<U256, ChainError> {
        self.chain.balance(address).await
    }

    async fn cost(&self, gas: u64, bytes: u64) -> Result<Cost, ChainError> {
        self.up()?.cost(gas, bytes).await
    }

    async fn estimate(&self, from: Address, transaction: &Transaction) -> Result<Cost, ChainError> {
        self.up()?.estimate(from, transaction).await
    }
}

/// A fault that a test puts in on purpose, to see whether the checks notice.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flaw {
    /// The Arena never reverts with this error.
    ArenaSkips([u8; 4]),
    ClientAnswersNoDispute,
    ClientJournalsNothing,
}

/// A match in a channel, with the drivers of its honest seats.
pub struct ChannelMatch {
    pub node: Arc<Node>,
    pub relay: FaultyRelay,
    /// The relay of the honest seats' own choice.
    pub backups: MemoryRelay,
    pub honest: Seats,
    pub invitation: Invitation,
    pub drivers: HashMap<u8, Driver<HighCard>>,
    pub rng: ChaCha20Rng,
    /// Whether the honest seats have a choice ready when they are asked.
    pub choosing: bool,
    /// Every transaction of the honest seats.
    pub actions: Vec<Action>,
    flaw: Option<Flaw>,
    clock: Arc<ManualClock>,
    journals: Vec<Arc<Journal>>,
    follower: Follower,
}

impl ChannelMatch {
    pub fn new(seats: u8, honest: Seats, turns: usize) -> Self {
        Self::with(seats, honest, turns, 0, None)
    }

    pub fn with(seats: u8, honest: Seats, turns: usize, seed: u64, flaw: Option<Flaw>) -> Self {
        Self::on_terms(in_a_channel(seats, 0), honest, turns, seed, flaw)
    }

    pub fn with_reserve(seats: u8, honest: Seats, turns: usize, reserve: u32) -> Self {
        Self::on_terms(in_a_channel(seats, reserve), honest, turns, 0, None)
    }

    /// A match whose terms have no channel.
    pub fn on_the_chain(seats: u8, honest: Seats, turns: usize, reserve: u32) -> Self {
        Self::on_terms(
            Stakes { channel: None, ..in_a_channel(seats, reserve) },
            honest,
            turns,
            0,
            None,
        )
    }

    pub fn on_terms(
        stakes: Stakes,
        honest: Seats,
        turns: usize,
        seed: u64,
        flaw: Option<Flaw>,
    ) -> Self {
        let seats = stakes.guests.len() as u8 + 1;
        let clock = ManualClock::at(1_000_000);
        let relay = FaultyRelay::new(seed);
        let chain = Embedded::with_clock(clock.clone());
        (0..seats).for_each(|seat| chain.fund(wallet(seat).address()));
        let at = Deployment::create(&chain, &wallet(0), HighCard::keys().game()).unwrap();
        let code = chain.code(at.arena).block_on().unwrap();
        if let Some(Flaw::ArenaSkips(error)) = flaw {
            chain.set_code(at.arena, without_check(&code, error));
        }
        let node = Arc::new(Node {
            chain,
            is_down: false.into(),
            loses_answers: false.into(),
            garbles_moves: None.into(),
            arena: at.arena,
            arena_code: code,
        });

        let journals: Vec<_> =
            (0..seats).map(|_| Arc::new(Journal::in_memory().unwrap())).collect();
        let backups = MemoryRelay::default();
        let client = |seat: u8| {
            let connect = connector(&relay, &backups, seat);
            client(&node, &at, &journals[usize::from(seat)], connect, &clock, seat)
        };
        let host = client(0).with_rng(ChaCha20Rng::seed_from_u64(seed));
        let host = host.host(stakes, seats, vec![0; turns].into()).block_on().unwrap();
        let invitation = host.invitation().clone();
        let guests =
            (1..seats).map(|seat| client(seat).join(invitation.clone()).block_on().unwrap());
        let mut drivers: HashMap<_, _> = (0..).zip([host].into_iter().chain(guests)).collect();
        drivers.retain(|&seat, _| honest.has(seat));
        Self {
            follower: Follower::of(&invitation),
            node,
            relay,
            backups,
            honest,
            invitation,
            drivers,
            rng: ChaCha20Rng::seed_from_u64(seed),
            choosing: true,
            actions: Vec::new(),
            flaw,
            clock,
            journals,
        }
    }

    /// The driver of another process for the seat, with the same journal.
    pub fn second_process(&self, seat: u8, relay: &FaultyRelay) -> Driver<HighCard> {
        let at = self.invitation.deployment();
        let journal = &self.journals[usize::from(seat)];
        let client = client(
            &self.node,
            &at,
            journal,
            connector(relay, &self.backups, seat),
            &self.clock,
            seat,
        );
        client.resume(self.invitation.clone()).unwrap()
    }

    /// Forgets all that is not on the chain or in the journal, as a crash would.
    pub fn restart(&mut self, seat: u8) {
        if self.flaw == Some(Flaw::ClientJournalsNothing) {
            let journal = Journal::in_memory().unwrap();
            journal.enter(&self.invitation, wallet(seat).address(), &[]).unwrap();
            self.journals[usize::from(seat)] = Arc::new(journal);
        }
        self.drivers.insert(seat, self.second_process(seat, &self.relay));
    }

    /// Goes on with an empty journal, and gives the driver that had the old one.
    pub fn rebuild(&mut self, seat: u8) -> Driver<HighCard> {
        self.journals[usize::from(seat)] = Arc::new(Journal::in_memory().unwrap());
        self.drivers.insert(seat, self.second_process(seat, &self.relay)).unwrap()
    }

    /// How many signatures of states by the `signers` an honest seat has accepted.
    pub fn signatures_of(&self, seat: u8, signers: Seats) -> usize {
        let key = self.drivers[&seat].entry().key;
        let messages = self.journals[usize::from(seat)].messages(key, &mut 0).unwrap();
        let states = messages.iter().filter(|message| message.kind() == Some(Kind::State));
        states.filter(|message| signers.has(message.seat)).count()
    }

    /// What the Arena knows.
    pub fn on_chain(&mut self) -> Record {
        self.follower.sync(&self.node.chain).block_on().unwrap();
        self.follower.record().clone()
    }

    pub fn wait(&self, seconds: u32) {
        self.clock.advance(Duration::from_secs(seconds.into()));
    }

    /// Steps an honest seat, which picks another card each time that it is asked.
    pub fn step(&mut self, seat: u8) -> StepResult {
        let is_deaf =
            self.flaw == Some(Flaw::ClientAnswersNoDispute) && self.on_chain().window.is_some();
        self.node.loses_answers.store(is_deaf, Ordering::Relaxed);
        let card = self.choosing.then(|| self.rng.gen_range(100..=255));
        match self.drivers.get_mut(&seat).unwrap().step(|_| card).block_on() {
            Ok(StepResult::Sent(sent)) => {
                self.actions.extend((sent.action != Action::Relay).then_some(sent.action));
                StepResult::Sent(sent)
            }
            Err(error) if self.flaw.is_some() || matches!(error, Error::Chain(_)) => {
                StepResult::Waiting
            }
            // A rebuilt seat's rounds take some steps to come in.
            Err(Error::Journal(JournalError::LacksRound(_)))
                if self.drivers[&seat].is_rebuilt() =>
            {
                StepResult::Waiting
            }
            step => step.unwrap(),
        }
    }

    /// Lets the honest seats do all that they can without time passing, and says whether they are done.
    pub fn run_until_idle(&mut self) -> bool {
        let deadline = Deadline::start();
        loop {
            deadline.check("the honest seats to fall idle");
            let heard = self.relay.state().published.len();
            let steps: Vec<StepResult> = self.honest.iter().map(|seat| self.step(seat)).collect();
            let is_busy = steps.iter().any(|step| matches!(step, StepResult::Sent(_)));
            if !is_busy && heard == self.relay.state().published.len() {
                return steps.iter().all(|step| *step == StepResult::Finished);
            }
        }
    }

    /// Lets time pass, with the honest seats watching.
    pub fn run_for(&mut self, seconds: u32) {
        for _ in 0..seconds.div_ceil(50) {
            self.run_until_idle();
            self.wait(50);
        }
        self.run_until_idle();
    }

    /// Runs to the end with no more help from the others, and checks that no honest seat is worse off.
    pub fn check_outcome(&mut self) -> Result<Record> {
        self.choosing = true;
        for _ in 0..1000 {
            if self.run_until_idle() {
                break;
            }
            self.wait(CLOCK / 12);
        }
        let record = self.on_chain();
        ensure!(record.ending.is_some(), "the match does not end");
        ensure!(
            self.node.balance(self.invitation.arena).block_on()?.is_zero(),
            "money is left in the Arena"
        );

        let mut said = HashMap::new();
        for message in &self.relay.state().published {
            let place = (message.epoch, message.round, message.kind, message.seat);
            ensure!(
                *said.entry(place).or_insert(&message.content) == &message.content,
                "a seat said two things"
            );
            let epoch = record.epochs.iter().find(|epoch| epoch.id == message.epoch);
            let is_undone = epoch.is_some_and(|epoch| epoch.end < Some(message.round));
            ensure!(!(is_undone && message.kind() == Some(Kind::Move)), "a move was rewound");
        }
        for seat in self.honest.iter() {
            ensure!(!record.slashed.has(seat), "an honest seat was slashed");
            let own = self.drivers[&seat].record();
            ensure!(own.is_whole(), "an honest seat lacks rounds that counted");
            let paid = record.paid(wallet(seat).address());
            let due = due(own, seat);
            ensure!(paid >= U256::from(due), "seat {seat} got {paid}, and not {due}");
        }
        Ok(record)
    }

    /// Runs to the end, and gives what each seat was paid. No honest seat may resign, or be worse off.
    #[track_caller]
    pub fn finish(&mut self) -> Vec<u64> {
        let record = self.check_outcome().unwrap();
        assert_eq!(record.resigned.without(self.honest), record.resigned);
        record.terms.players().iter().map(|&player| record.paid(player).to()).collect()
    }
}

/// Connects a seat to the match's relay, and to the one that keeps its backup.
fn connector(relay: &FaultyRelay, backups: &MemoryRelay, seat: u8) -> Connect {
    let [of_match, of_backup] = [relay.connector(seat), backups.clone().connector()];
    Arc::new(
        move |relays| {
            if relays == [MemoryRelay::address()] { of_backup(relays) } else { of_match(relays) }
        },
    )
}

fn client(
    node: &Arc<Node>,
    at: &Deployment,
    journal: &Arc<Journal>,
    connect: Connect,
    clock: &Arc<ManualClock>,
    seat: u8,
) -> Client<HighCard> {
    Client::new(node.clone(), at.clone(), HighCard::keys(), journal.clone(), wallet(seat))
        .block_on()
        .unwrap()
        .with_relays(connect)
        .with_backup_relays(vec![MemoryRelay::address()])
        .with_clock(clock.clone())
}

/// The least that high card's plain rules give a seat, from the moves that the seat itself saw.
fn due(record: &Record, seat: u8) -> u64 {
    let seats = record.terms.seats();
    let live = (0..seats).collect::<Seats>().without(record.slashed).without(record.resigned);
    let moves = || record.played.iter().flat_map(|played| &played.moves);
    let total = |of: u8| -> u32 {
        moves().filter(|made| made.seat == of).map(|made| u32::from(made.data[0])).sum()
    };
    let rounds = record.played.iter().filter(|played| played.dropped.is_empty()).count();
    let is_complete = rounds == record.terms.config.len() + 2;
    let best = live.iter().map(total).max();
    let winners: Seats = live.iter().filter(|&other| Some(total(other)) == best).collect();
    let pot = u64::from(seats) * STAKE;
    if !live.has(seat) {
        0
    } else if !is_complete {
        // An unfinished game that ends anyway must have left this seat alone.
        pot + BOND
    } else if winners.has(seat) {
        pot / winners.count() as u64 + BOND
    } else {
        BOND
    }
}

/// Takes out the conditional jumps to the block that reverts with `error`.
fn without_check(code: &[u8], error: [u8; 4]) -> Bytes {
    const JUMPDEST: u8 = 0x5b;
    // The compiler pushes a selector without its trailing zero bits, and shifts it into place.
    let selector = u32::from_be_bytes(error);
    let forms = [error, (selector >> selector.trailing_zeros()).to_be_bytes()];
    let is_revert = |&at: &usize| {
        code[at] == JUMPDEST && forms.iter().any(|form| code[at + 2..at + 6] == *form)
    };
    let mut patched = code.to_vec();
    for block in (0..code.len() - 6).filter(is_revert) {
        let [high, low] = (block as u16).to_be_bytes();
        for jump in (0..code.len() - 4).filter(|&at| code[at..at + 4] == [0x61, high, low, 0x57]) {
            patched[jump..jump + 4].copy_from_slice(&[JUMPDEST, JUMPDEST, JUMPDEST, 0x50]);
        }
    }
    assert_ne!(patched, code, "the compiler has laid this check out in another way");
    patched.into()
}
