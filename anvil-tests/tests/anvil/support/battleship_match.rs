//! A match of battleship between two real drivers, which a test steps.

use std::path::PathBuf;
use std::sync::{Arc, LazyLock};

use alloy::primitives::aliases::U96;
use alloy::primitives::{Address, Bytes, U256};
use alloy::sol_types::SolCall;
use fogbound::arena::{IArena, Record, Round};
use fogbound::battleship::{Battleship, Choice, DensityBot};
use fogbound::chain::{Chain, Transaction, development_wallet};
use fogbound::clock::{self, Clock};
use fogbound::files::open_journal;
use fogbound::game::{Blueprint, Bot};
use fogbound::{Client, Deployment, Driver, Error, Invitation, Journal, Keys, Stakes, StepResult};
use fogbound_circuits::battleship::Setup;
use pollster::FutureExt;
use rand::SeedableRng;
use rand_chacha::ChaCha20Rng;
use serde_json::json;
use tempfile::TempDir;

use super::anvil::Anvil;
use super::relay::nostr;

pub const STAKE: u64 = 1_000_000_000_000_000_000;
pub const BOND: u64 = STAKE / 10;
pub const CLOCK: u32 = 600;

pub fn keys() -> Arc<Keys> {
    static KEYS: LazyLock<Arc<Keys>> = LazyLock::new(|| {
        Arc::new(Keys::development(&Blueprint::of::<Battleship>(), None, &|_| ()).unwrap())
    });
    KEYS.clone()
}

/// The development accounts after the first, for a match of so many seats.
pub fn guests(seats: u8) -> Vec<Address> {
    (1..seats).map(|seat| development_wallet(seat).address()).collect()
}

pub fn stakes() -> Stakes {
    let stake = U96::from(STAKE);
    let bond = U96::from(BOND);
    Stakes {
        stake,
        bond,
        clock: CLOCK,
        open_for: 3600,
        confirmations: 1,
        reserve: 0,
        guests: guests(2),
        channel: None,
    }
}

/// A battleship match between two real clients, each with a journal on disk.
pub struct BattleshipMatch {
    pub chain: Arc<dyn Chain>,
    pub deployment: Deployment,
    pub drivers: Vec<Driver<Battleship>>,
    bot: DensityBot,
    /// The machine's clock of the clients that are made from now on.
    pub clock: Arc<dyn Clock>,
    folder: TempDir,
    /// What each seat had before the match.
    funds: [U256; 2],
}

impl BattleshipMatch {
    pub fn start(chain: Arc<dyn Chain>) -> Self {
        Self::on_terms(chain, stakes())
    }

    pub fn on_terms(chain: Arc<dyn Chain>, stakes: Stakes) -> Self {
        let deployment =
            Deployment::deploy_fresh(&*chain, &development_wallet(9), keys().game()).block_on();
        Self::at(chain, deployment.unwrap(), stakes)
    }

    pub fn at(chain: Arc<dyn Chain>, deployment: Deployment, stakes: Stakes) -> Self {
        let funds = [0, 1]
            .map(|seat| chain.balance(development_wallet(seat).address()).block_on().unwrap());
        let bot = DensityBot::new(ChaCha20Rng::seed_from_u64(0));
        let folder = TempDir::new().unwrap();
        let mut game = Self {
            chain,
            deployment,
            drivers: Vec::new(),
            bot,
            clock: clock::system(),
            folder,
            funds,
        };
        let host = game.host(0, stakes).unwrap();
        let guest = game.join(1, host.invitation()).unwrap();
        game.drivers = vec![host, guest];
        game
    }

    pub fn journal_path(&self, seat: usize) -> PathBuf {
        self.folder.path().join(format!("{seat}.sqlite"))
    }

    fn journal(&self, seat: usize) -> Journal {
        open_journal(&self.journal_path(seat)).unwrap()
    }

    pub fn client(&self, seat: usize) -> Client<Battleship> {
        let journal = Arc::new(self.journal(seat));
        let wallet = development_wallet(seat as u8);
        Client::new(self.chain.clone(), self.deployment.clone(), keys(), journal, wallet)
            .block_on()
            .unwrap()
            .with_relays(nostr())
            .with_clock(self.clock.clone())
    }

    /// Has an account offer the next one a match with the classic fleet, on these contracts.
    pub fn host(&self, account: usize, stakes: Stakes) -> Result<Driver<Battleship>, Error> {
        let guests = vec![development_wallet(account as u8 + 1).address()];
        self.client(account).host(Stakes { guests, ..stakes }, 2, Bytes::from([0])).block_on()
    }

    pub fn join(
        &self,
        account: usize,
        invitation: &Invitation,
    ) -> Result<Driver<Battleship>, Error> {
        self.client(account).join(invitation.clone()).block_on()
    }

    /// Forgets all that is not on the chain or in the journal, as a crash would.
    pub fn restart(&mut self, seat: usize) {
        let entry = self.journal(seat).entries().unwrap().pop().unwrap();
        self.drivers[seat] = self.client(seat).resume(entry.invitation).unwrap();
    }

    /// Has seat 0 place its fleet with a seal that opens to nothing, and lose its journal. Seat 1 then places its own.
    pub fn lose_the_secrets(&mut self, anvil: &Anvil) {
        let before = anvil.ask("evm_snapshot", json!([]));
        self.place(0);
        let data = self.record(0).played[0].moves[0].data.clone();
        anvil.ask("evm_revert", json!([before]));
        self.forget_the_chain();
        let mut call = IArena::moveCall::abi_decode(&self.raw_move(0, data).data).unwrap();
        call.seal = Bytes::from([7; 110]);
        let garbled = Transaction::call(self.deployment.arena, &call);
        assert!(self.chain.send(&development_wallet(0), garbled).block_on().unwrap().success);
        self.place(1);
        self.lose_the_journal(0);
    }

    /// Restarts a seat with an empty journal.
    pub fn lose_the_journal(&mut self, seat: usize) {
        let invitation = self.drivers[seat].invitation().clone();
        std::fs::remove_file(self.journal_path(seat)).unwrap();
        self.drivers[seat] = self.client(seat).resume(invitation).unwrap();
    }

    /// Restarts both seats without the events that they have kept, after the chain was put back.
    pub fn forget_the_chain(&mut self) {
        for seat in 0..2 {
            self.journal(seat).save_checkpoint(self.drivers[seat].entry().key, false, &[]).unwrap();
            self.restart(seat);
        }
    }

    pub fn try_step(&mut self, seat: usize) -> Result<StepResult, Error> {
        self.drivers[seat].step(|view| Some(self.bot.choose(view))).block_on()
    }

    pub fn step(&mut self, seat: usize) -> StepResult {
        self.try_step(seat).unwrap()
    }

    pub fn choose(&mut self, seat: usize, choice: Choice) {
        let step = self.drivers[seat].step(|_| Some(choice)).block_on().unwrap();
        assert!(matches!(step, StepResult::Sent(_)), "{step:?}");
    }

    pub fn fire(&mut self, seat: usize, square: &str) {
        self.choose(seat, Choice::Fire(square.parse().unwrap()));
    }

    /// Lays a fleet across rows 1 to 5, from column A.
    pub fn place(&mut self, seat: usize) {
        self.choose(seat, Choice::Place(Setup::example().board.fleet().clone()));
    }

    /// Has both seats place the same fleet.
    pub fn set_up(mut self) -> Self {
        self.place(0);
        self.place(1);
        self
    }

    pub fn record(&mut self, seat: usize) -> &Record {
        self.drivers[seat].refresh().block_on().unwrap();
        self.drivers[seat].record()
    }

    pub fn round(&mut self, seat: usize) -> Round {
        self.record(seat).current.clone().unwrap().round
    }

    /// A transaction that plays `data` in the current round, as a client of one's own would send.
    pub fn raw_move(&mut self, seat: usize, data: Bytes) -> Transaction {
        let table = self.record(seat).terms.table();
        let round = self.round(seat).pack();
        let keys = keys().own().0.clone();
        Transaction::call(
            self.deployment.arena,
            &IArena::moveCall { table, round, data, seal: Bytes::new(), keys },
        )
    }

    /// Lets the bots play to the end, and checks that the winners share the pot.
    pub fn finish(&mut self) {
        let has_ended = (0..=500)
            .any(|_| [self.step(0), self.step(1)] == [StepResult::Finished, StepResult::Finished]);
        assert!(has_ended, "the match does not end");
        let record = self.record(0).clone();
        let winners = record.ending.unwrap().winners;
        assert!(record.slashed.is_empty());
        for (seat, player) in (0..).zip(record.terms.players()) {
            let share = if winners.has(seat) { 2 * STAKE / winners.count() as u64 } else { 0 };
            assert_eq!(record.paid(player), U256::from(share + BOND));
        }
        assert!(self.chain.balance(self.deployment.arena).block_on().unwrap().is_zero());
    }

    /// What a seat has gained since before the match, leaving aside its driver's fees.
    pub fn gain(&self, seat: usize) -> i128 {
        let driver = &self.drivers[seat];
        let fees: U256 = driver.sent().iter().map(|sent| sent.receipt.fee).sum();
        let balance = self.chain.balance(driver.address()).block_on().unwrap();
        (balance + fees).to::<i128>() - self.funds[seat].to::<i128>()
    }
}
