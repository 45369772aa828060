use std::path::PathBuf;
use std::sync::{Arc, LazyLock};

use alloy::primitives::aliases::U96;
use alloy::primitives::{Bytes, U256};
use anyhow::Result;
use fogbound::arena::{IArena, Record, Round};
use fogbound::battleship::{Battleship, Choice, DensityBot};
use fogbound::chain::{Chain, Transaction, development_wallet};
use fogbound::game::Bot;
use fogbound::{Client, Deployment, Driver, Journal, Keys, Stakes, Step};
use fogbound_circuits::battleship::Setup;
use rand::SeedableRng;
use rand_chacha::ChaCha20Rng;
use tempfile::TempDir;

pub const STAKE: u64 = 1_000_000_000_000_000_000;
pub const BOND: u64 = STAKE / 10;
pub const CLOCK: u32 = 600;

pub fn keys() -> Arc<Keys> {
    static KEYS: LazyLock<Arc<Keys>> = LazyLock::new(|| {
        Arc::new(
            Keys::development(&fogbound::game::Blueprint::of::<Battleship>(), None, &|_| ())
                .unwrap(),
        )
    });
    KEYS.clone()
}

pub fn stakes() -> Stakes {
    let (stake, bond) = (U96::from(STAKE), U96::from(BOND));
    Stakes {
        stake,
        bond,
        clock: CLOCK,
        open_for: 3600,
        confirmations: 1,
        guests: Vec::new(),
        channel: None,
    }
}

/// A battleship match between two real clients, each with a journal on disk.
pub struct Duel {
    pub chain: Arc<dyn Chain>,
    pub deployment: Deployment,
    pub drivers: Vec<Driver<Battleship>>,
    bot: DensityBot,
    folder: TempDir,
    /// What each seat had before the match.
    funds: [U256; 2],
}

impl Duel {
    pub fn start(chain: Arc<dyn Chain>) -> Self {
        Self::on_terms(chain, stakes())
    }

    pub fn on_terms(chain: Arc<dyn Chain>, stakes: Stakes) -> Self {
        let deployment = Deployment::create(&*chain, &development_wallet(9), &keys());
        Self::at(chain, deployment.unwrap(), stakes)
    }

    pub fn at(chain: Arc<dyn Chain>, deployment: Deployment, stakes: Stakes) -> Self {
        let funds = [0, 1].map(|seat| chain.balance(development_wallet(seat).address()).unwrap());
        let (bot, folder) =
            (DensityBot::new(ChaCha20Rng::seed_from_u64(0)), TempDir::new().unwrap());
        let mut duel = Self { chain, deployment, drivers: Vec::new(), bot, folder, funds };
        let host = duel.client(0).host(stakes, 2, Bytes::from([0])).unwrap();
        let guest = duel.client(1).join(host.invitation().clone()).unwrap();
        duel.drivers = vec![host, guest];
        duel
    }

    pub fn journal_path(&self, seat: usize) -> PathBuf {
        self.folder.path().join(format!("{seat}.sqlite"))
    }

    fn journal(&self, seat: usize) -> Journal {
        Journal::open(&self.journal_path(seat)).unwrap()
    }

    pub fn client(&self, seat: usize) -> Client<Battleship> {
        let (journal, wallet) = (Arc::new(self.journal(seat)), development_wallet(seat as u8));
        Client::new(self.chain.clone(), self.deployment.clone(), keys(), journal, wallet).unwrap()
    }

    /// Forgets all that is not on the chain or in the journal, as a crash would.
    pub fn restart(&mut self, seat: usize) {
        let entry = self.journal(seat).entries().unwrap().pop().unwrap();
        self.drivers[seat] = self.client(seat).resume(entry.invitation).unwrap();
    }

    pub fn try_step(&mut self, seat: usize) -> Result<Step> {
        self.drivers[seat].step(|view| Some(self.bot.choose(view)))
    }

    pub fn step(&mut self, seat: usize) -> Step {
        self.try_step(seat).unwrap()
    }

    pub fn choose(&mut self, seat: usize, choice: Choice) {
        let step = self.drivers[seat].step(|_| Some(choice)).unwrap();
        assert!(matches!(step, Step::Sent(_)), "{step:?}");
    }

    pub fn fire(&mut self, seat: usize, square: &str) {
        self.choose(seat, Choice::Fire(square.parse().unwrap()));
    }

    /// Lays a fleet across rows 1 to 5, from column A.
    pub fn place(&mut self, seat: usize) {
        self.choose(seat, Choice::Place(Setup::example().board.fleet().clone()));
    }

    pub fn set_up(mut self) -> Self {
        self.place(0);
        self.place(1);
        self
    }

    pub fn record(&mut self, seat: usize) -> &Record {
        self.drivers[seat].refresh().unwrap();
        self.drivers[seat].record()
    }

    pub fn round(&mut self, seat: usize) -> Round {
        self.record(seat).current.clone().unwrap().round
    }

    /// A transaction that plays `data` in the current round, as a client of one's own would send.
    pub fn raw_move(&mut self, seat: usize, data: Bytes) -> Transaction {
        let (table, round) = (self.record(seat).table(), self.round(seat).pack());
        Transaction::call(self.deployment.arena, &IArena::moveCall { table, round, data })
    }

    /// Lets the bots play to the end, and checks that the winner has the loser's stake.
    pub fn finish(&mut self) {
        let mut steps = 0..500;
        while [self.step(0), self.step(1)] != [Step::Finished, Step::Finished] {
            steps.next().expect("the match does not end");
        }
        let record = self.record(0).clone();
        let winner = record.ending.unwrap().winners.iter().next().unwrap() as usize;
        assert!(record.slashed.is_empty());
        assert_eq!(record.paid(record.players[winner]), U256::from(2 * STAKE + BOND));
        assert_eq!(record.paid(record.players[1 - winner]), U256::from(BOND));
        assert!(self.chain.balance(self.deployment.arena).unwrap().is_zero());
    }

    /// What a seat has gained since before the match, leaving aside its driver's fees.
    pub fn gain(&self, seat: usize) -> i128 {
        let driver = &self.drivers[seat];
        let fees: U256 = driver.sent().iter().map(|sent| sent.receipt.fee).sum();
        let balance = self.chain.balance(driver.address()).unwrap();
        (balance + fees).to::<i128>() - self.funds[seat].to::<i128>()
    }
}
