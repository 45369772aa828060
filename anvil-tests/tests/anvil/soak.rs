//! Whole games with ceremony keys, on a chain where everything goes wrong by a seeded schedule.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use alloy::primitives::{Bytes, U64, U256, keccak256};
use fogbound::battleship::{Battleship, Choice, View};
use fogbound::chain::{Chain, Rpc, development_wallet};
use fogbound::files::{KeyFolders, open_journal};
use fogbound::game::Blueprint;
use fogbound::staking::StakeError;
use fogbound::{
    Client, Deployment, DeploymentError, Driver, Error, Keys, Stakes, StepResult, Vault, clock,
};
use fogbound_circuits::battleship::{Setup, Square};
use pollster::FutureExt;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha20Rng;
use serde_json::{Value, json};

use crate::support::{Anvil, Friends, Proxy, SEPOLIA, STAKE, Verdict, ask, stakes};

const GWEI: u64 = 1_000_000_000;

type Tally = BTreeMap<&'static str, usize>;

/// The chain and the node. Time passes only when a block is mined.
struct FaultyChain {
    node: Arc<Rpc>,
    rng: ChaCha20Rng,
    is_calm: bool,
    time: u64,
    /// A snapshot from before each recent block.
    snapshots: Vec<Value>,
    /// Transactions, each with the time at which it reaches the pool.
    delayed: Vec<(u64, Value)>,
    /// The block at which the node is stuck, and until when.
    lag: Option<(u64, u64)>,
    spike_until: u64,
    tally: Tally,
}

impl FaultyChain {
    /// Decides whether a fault happens now, and counts it.
    fn strikes(&mut self, fault: &'static str, percent: u32) -> bool {
        let strikes = !self.is_calm && self.rng.gen_ratio(percent, 100);
        *self.tally.entry(fault).or_default() += usize::from(strikes);
        strikes
    }

    fn mine(&mut self) {
        self.snapshots.push(ask(&self.node, "evm_snapshot", json!([])));
        self.time += 12;
        let base_fee = if self.time < self.spike_until { 40 * GWEI } else { GWEI };
        ask(&self.node, "anvil_setNextBlockBaseFeePerGas", json!([U64::from(base_fee)]));
        ask(&self.node, "evm_mine", json!([self.time]));
    }

    fn tick(&mut self) {
        let time = self.time;
        for (_, transaction) in self.delayed.extract_if(.., |(due, _)| *due <= time) {
            _ = self.node.request("eth_sendRawTransaction", transaction).block_on();
        }
        self.lag.take_if(|(_, until)| *until <= time);
        if self.lag.is_none() && self.strikes("lagging node", 3) {
            self.lag = Some((
                self.node.head().block_on().unwrap().number,
                time + 12 * self.rng.gen_range(2..8),
            ));
        }
        if self.strikes("fee spike", 3) {
            self.spike_until = time + 12 * self.rng.gen_range(3..8);
        }
        // Up to a block deeper than the confirmations. Its transactions are lost.
        if self.snapshots.len() >= 3 && self.strikes("reorg", 4) {
            let depth = self.rng.gen_range(1..=3);
            let snapshot = self.snapshots.split_off(self.snapshots.len() - depth).swap_remove(0);
            assert_eq!(ask(&self.node, "evm_revert", json!([snapshot])), true);
            (0..depth).for_each(|_| self.mine());
        }
        self.mine();
    }

    fn answer(&mut self, method: &str, parameters: &Value) -> Verdict {
        if self.strikes("RPC error", 2) {
            return if self.rng.r#gen() {
                Verdict::Refuse("internal error")
            } else {
                Verdict::LoseReply
            };
        }
        match method {
            "eth_sendRawTransaction" => {
                let hash = json!(keccak256(
                    serde_json::from_value::<Bytes>(parameters[0].clone()).unwrap()
                ));
                if self.strikes("dropped transaction", 8) {
                    return Verdict::Invent(hash);
                } else if self.strikes("delayed transaction", 8) {
                    self.delayed
                        .push((self.time + 12 * self.rng.gen_range(1..6), parameters.clone()));
                    return Verdict::Invent(hash);
                }
            }
            "eth_getTransactionReceipt" if self.rng.gen_ratio(2, 3) => self.tick(),
            _ => {}
        }
        match (Verdict::capped(method, parameters), self.lag) {
            (Verdict::Forward, Some((height, _))) => as_of(height, method, parameters),
            (verdict, _) => {
                *self.tally.entry("capped log range").or_default() +=
                    usize::from(matches!(verdict, Verdict::Refuse(_)));
                verdict
            }
        }
    }
}

/// The answer of a node that has no block above `height`.
fn as_of(height: u64, method: &str, parameters: &Value) -> Verdict {
    let is_above = |block: &Value| {
        serde_json::from_value::<U64>(block.clone()).is_ok_and(|n| n.to::<u64>() > height)
    };
    let top = json!(U64::from(height));
    match method {
        "eth_blockNumber" => Verdict::Invent(top),
        "eth_getTransactionReceipt" => Verdict::Invent(Value::Null),
        "eth_getBlockByNumber" if is_above(&parameters[0]) => Verdict::Invent(Value::Null),
        "eth_getLogs" if is_above(&parameters[0]["toBlock"]) => Verdict::Invent(json!([])),
        _ => {
            let text = parameters.to_string().replace("\"pending\"", "\"latest\"");
            Verdict::Rewrite(text.replace("\"latest\"", &top.to_string()).parse().unwrap())
        }
    }
}

/// Chooses for either seat. Both use one fleet and mostly aim at it, which keeps the games short.
fn choose(view: &View, rng: &mut ChaCha20Rng) -> Choice {
    let fleet = Setup::example().board.fleet().clone();
    if view.board.is_none() {
        return Choice::Place(fleet);
    }
    let hit = rng.gen_ratio(9, 10);
    let mut targets = Square::all().filter(|&square| fleet.ship_at(square).is_some() == hit);
    targets.find_map(|square| view.aim(square).ok()).unwrap()
}

/// Whether a fault of the chain explains why a client could not start, host or join.
fn is_passing(error: &Error) -> bool {
    use StakeError::{GasTooDear, NotOnOffer, Unreadable};
    matches!(
        error,
        Error::Chain(_)
            | Error::Deployment(DeploymentError::Chain(_))
            | Error::Stake(Unreadable(_) | NotOnOffer | GasTooDear { .. })
    )
}

/// Repeats `work`, with a block between tries, until no fault stops it.
fn despite_the_node<T>(
    faulty: &Mutex<FaultyChain>,
    mut work: impl FnMut() -> Result<T, Error>,
) -> T {
    for _ in 0..100 {
        match work() {
            Ok(result) => return result,
            Err(error) => assert!(is_passing(&error), "{error:?}"),
        }
        faulty.lock().unwrap().tick();
    }
    panic!("it never worked");
}

fn play(seed: u64, keys: &Arc<Keys>) -> Tally {
    let anvil = Anvil::with(&["--chain-id", SEPOLIA]);
    let folder = tempfile::tempdir().unwrap();
    let deployment =
        Deployment::deploy(&*anvil.chain, &development_wallet(9), keys, None).block_on().unwrap();
    anvil.ask("evm_setAutomine", json!([false]));
    let faulty = Arc::new(Mutex::new(FaultyChain {
        node: anvil.chain.clone(),
        rng: ChaCha20Rng::seed_from_u64(seed),
        is_calm: false,
        time: anvil.chain.now().block_on().unwrap(),
        snapshots: Vec::new(),
        delayed: Vec::new(),
        lag: None,
        spike_until: 0,
        tally: Tally::new(),
    }));
    let proxy = Proxy::before(&anvil);
    let shared = faulty.clone();
    proxy.set(move |method, parameters| shared.lock().unwrap().answer(method, parameters));

    let wallets = [0, 1].map(development_wallet);
    let funds = anvil.balance(wallets[0].address());
    let client = |seat: usize| {
        let node = Rpc::connect(proxy.url.clone(), clock::system()).block_on()?;
        let chain = Arc::new(node.with_receipt_timeout(Duration::ZERO));
        let journal = Arc::new(open_journal(&folder.path().join(seat.to_string())).unwrap());
        Client::<Battleship>::new(
            chain,
            deployment.clone(),
            keys.clone(),
            journal,
            wallets[seat].clone(),
        )
        .block_on()
    };
    let terms = Stakes { confirmations: 2, open_for: 1200, ..stakes() };
    let mut host = despite_the_node(&faulty, || {
        client(0)?.host(terms.clone(), 2, Bytes::from([0])).block_on()
    });
    let invitation = host.invitation().clone();
    let guest = despite_the_node(&faulty, || {
        host.step(|_| None).block_on()?;
        client(1)?.join(invitation.clone()).block_on()
    });

    let mut drivers: [Driver<Battleship>; 2] = [host, guest];
    let rng = &mut ChaCha20Rng::seed_from_u64(!seed);
    let mut finished = 0;
    for round in 0.. {
        assert!(round < 2000, "game {seed} does not end");
        let steps = [0, 1].map(|seat| {
            if faulty.lock().unwrap().strikes("restart", 3) {
                drivers[seat] =
                    despite_the_node(&faulty, || client(seat)?.resume(invitation.clone()));
            }
            let step = drivers[seat].step(|view| Some(choose(view, rng))).block_on();
            step.map_err(|error| {
                assert!(matches!(error, Error::Chain(_)), "game {seed}: {error:#}")
            })
        });
        // The faults stop only when both have finished, and then late transactions get time to land.
        finished = if steps == [Ok(StepResult::Finished), Ok(StepResult::Finished)] {
            finished + 1
        } else {
            0
        };
        let mut faulty = faulty.lock().unwrap();
        faulty.is_calm |= finished > 0;
        faulty.tick();
        if finished > 10 {
            break;
        }
    }

    let record = drivers[0].record();
    assert!(record.slashed.is_empty() && record.resigned.is_empty(), "game {seed}: {record:#?}");
    let winner = record.ending.and_then(|ending| ending.winners.iter().next());
    for (seat, wallet) in (0..).zip(&wallets) {
        let stake = U256::from(STAKE);
        let due = winner
            .map_or(funds, |winner| if winner == seat { funds + stake } else { funds - stake });
        assert_eq!(anvil.wealth(wallet.address()), due, "game {seed}");
    }
    let mut tally = faulty.lock().unwrap().tally.clone();
    tally.insert("games won", winner.is_some().into());
    tally
}

/// Plays games under faults, and checks that each fault came about. A game that nobody wins is one whose
/// deposit was lost, and then forgotten in a restart.
fn soak(games: u64) {
    let alice = Friends::before_deploying(Anvil::start()).alice;
    let journal = open_journal(&alice.path("data/journal.sqlite")).unwrap();
    let game = Blueprint::of::<Battleship>();
    let folders = KeyFolders { root: alice.path("data/keys"), games: vec![game] };
    let vault = Vault::new(folders, Arc::new(journal));
    let keys = Arc::new(
        vault.keys_to_stake(&vault.get(vault.digests().unwrap()[0]).unwrap(), &game).unwrap(),
    );

    let next = Mutex::new(0..games);
    let total = Mutex::new(Tally::new());
    std::thread::scope(|scope| {
        for _ in 0..games.min(3) {
            scope.spawn(|| {
                while let Some(seed) = { next.lock().unwrap().next() } {
                    for (fault, count) in play(seed, &keys) {
                        *total.lock().unwrap().entry(fault).or_default() += count;
                    }
                    println!("game {seed} of {games} is over");
                }
            });
        }
    });
    let total = total.into_inner().unwrap();
    println!("{total:#?}");
    assert!(total.len() == 9 && total.values().all(|&count| count > 0), "{total:?}");
    assert!(total["games won"] as u64 >= games * 3 / 4, "{total:?}");
}

#[test]
fn no_stake_is_lost_in_a_few_games_under_faults() {
    soak(4);
}

#[test]
#[ignore = "long"]
fn no_stake_is_lost_in_200_games_under_faults() {
    soak(200);
}
