//! An embedded chain and a relay in memory, on a clock that moves only while everybody waits.

use std::cell::{Cell, RefCell};
use std::pin::pin;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::task::{Context, Poll, Wake, Waker};
use std::time::Duration;

use alloy::primitives::aliases::U96;
use alloy::primitives::{Address, B256, Bytes, U256};
use alloy::sol_types::SolCall;
use fogbound::arena::{IArena, Sitter, Terms};
use fogbound::chain::{Chain, Embedded, Transaction, Wallet, development_wallet};
use fogbound::clock::Clock;
use fogbound::game::{Blueprint, Game};
use fogbound::meeting::{AnyInvitation, Hosting, Joining, News, Observer, OpenOffer, Venue};
use fogbound::relay::{Courier, MemoryRelay, Relays};
use fogbound::staking::{GasRequest, Proposal, USUAL_STAKE};
use fogbound::{
    ChannelTerms, Client, Deployment, Driver, Error, Journal, Keyring, Keys, MemoryKeyFiles, Stakes,
};
use pollster::FutureExt;
use testkit::ManualClock;

const GAS: GasRequest =
    GasRequest { most_gas: |_, _| 1_000_000, limit: Some(U256::from_limbs([1 << 60, 0, 0, 0])) };
const STEP: Duration = Duration::from_millis(50);

/// A change to terms.
pub type Change = fn(&mut Terms);

/// Where players of the game `G` meet.
pub struct Square<G> {
    pub clock: Arc<ManualClock>,
    pub chain: Arc<Embedded>,
    pub deployment: Deployment,
    relay: MemoryRelay,
    /// The keys of all players, unless they use personal ones.
    keys: Option<Arc<Keys>>,
    pub proposal: Proposal,
    game: std::marker::PhantomData<G>,
}

/// One account with its journal and keys, and all that it has been told.
pub struct Player {
    pub wallet: Wallet,
    pub journal: Arc<Journal>,
    pub keyring: Keyring,
    pub leaves: Cell<bool>,
    /// Why it has refused guests.
    pub refusals: RefCell<Vec<String>>,
    pub transactions: Cell<usize>,
}

impl Observer for Player {
    fn tell(&self, news: News<'_>) {
        match news {
            News::GuestsRefused(_, reason) => self.refusals.borrow_mut().push(reason.to_owned()),
            News::Depositing(entry, _) => assert!(self.journal.entries().unwrap().contains(entry)),
            News::Sent(..) => self.transactions.set(self.transactions.get() + 1),
            News::Trouble(reason) => panic!("{reason}"),
            _ => {}
        }
    }

    fn wants_to_leave(&self) -> bool {
        self.leaves.get()
    }
}

impl Player {
    pub fn address(&self) -> Address {
        self.wallet.address()
    }

    #[track_caller]
    pub fn assert_did_nothing(&self) {
        assert_eq!((self.transactions.get(), self.journal.entries().unwrap().len()), (0, 0));
    }
}

#[derive(Default)]
struct Woken(AtomicBool);

impl Wake for Woken {
    fn wake(self: Arc<Self>) {
        self.0.store(true, Ordering::Relaxed);
    }
}

impl<G: Game> Square<G> {
    /// A square for matches of two on the chain with this config, which are open to anybody.
    pub fn new(keys: Option<Arc<Keys>>, config: impl Into<Bytes>) -> Self {
        let clock = ManualClock::at(1_800_000_000);
        let chain = Arc::new(Embedded::with_clock(clock.clone()));
        let deployer = development_wallet(9);
        chain.fund(deployer.address());
        let deployment =
            Deployment::deploy_fresh(&*chain, &deployer, &Blueprint::of::<G>()).block_on();
        let stakes = Stakes::for_practice(USUAL_STAKE);
        Self {
            clock,
            chain,
            deployment: deployment.unwrap(),
            relay: MemoryRelay::default(),
            keys,
            proposal: Proposal { stakes, seats: 2, config: config.into() },
            game: std::marker::PhantomData,
        }
    }

    /// Makes its matches start in a channel.
    pub fn in_channel(mut self) -> Self {
        let relays = vec![MemoryRelay::address()];
        self.proposal.stakes.channel = Some(ChannelTerms { patience: 60, relays });
        self
    }

    pub fn player(&self, account: u8) -> Player {
        let wallet = development_wallet(account);
        self.chain.fund(wallet.address());
        let journal = Arc::new(Journal::in_memory().unwrap());
        Player {
            wallet,
            keyring: Keyring::new(Arc::new(MemoryKeyFiles::default()), journal.clone()),
            journal,
            leaves: Cell::new(false),
            refusals: RefCell::default(),
            transactions: Cell::new(0),
        }
    }

    /// Runs `work` to its end, and gives its outcome with the time that it took by the square's clock.
    pub fn run<T>(&self, work: impl Future<Output = T>) -> (T, Duration) {
        let start = self.clock.uptime();
        let woken = Arc::new(Woken::default());
        let waker = Waker::from(woken.clone());
        let mut work = pin!(work);
        loop {
            let taken = self.clock.uptime() - start;
            if let Poll::Ready(outcome) = work.as_mut().poll(&mut Context::from_waker(&waker)) {
                return (outcome, taken);
            }
            assert!(taken < Duration::from_secs(2000), "it does not end");
            if !woken.0.swap(false, Ordering::Relaxed) {
                self.clock.advance(STEP);
            }
        }
    }

    /// Awaits `work` beside other work, and gives its outcome with the time that it took.
    pub async fn timed<T>(&self, work: impl Future<Output = T>) -> (T, Duration) {
        let start = self.clock.uptime();
        (work.await, self.clock.uptime() - start)
    }

    pub async fn pass(&self, seconds: u64) {
        self.clock.sleep(Duration::from_secs(seconds)).await;
    }

    fn client(&self, player: &Player) -> Client<G> {
        let client = Client::for_meeting(
            self.chain.clone(),
            self.deployment.clone(),
            self.keys.clone(),
            player.journal.clone(),
            player.wallet.clone(),
        );
        client.unwrap().with_clock(self.clock.clone()).with_relays(self.relay.clone().connector())
    }

    pub fn offer(&self, host: &Player) -> OpenOffer<G> {
        let venue = Venue { name: "Host".into(), relays: vec![MemoryRelay::address()] };
        let mut hosting = Hosting::new(self.client(host), host.keyring.clone(), venue);
        let open = async {
            let review = hosting.review(&self.proposal, GAS).await?;
            hosting.open(review, &|_| ()).await
        };
        self.run(open).0.unwrap()
    }

    pub async fn join(
        &self,
        guest: &Player,
        invitation: &AnyInvitation,
    ) -> Result<Option<Driver<G>>, Error> {
        let mut joining =
            Joining::new(self.client(guest), guest.keyring.clone(), invitation.clone());
        let review = joining.review(&[], GAS).await?;
        joining.exchange_keys(&|_| ()).await?;
        joining.take_seat(review, guest).await
    }

    pub fn relays(&self) -> Box<dyn Relays> {
        self.relay.clone().connector()(&[])
    }

    pub fn courier(&self) -> Courier {
        Courier::new(self.relay.clone().connector(), &[MemoryRelay::address()], self.clock.clone())
    }

    pub fn lobby(&self) -> Vec<fogbound::meeting::Listed> {
        let Deployment { chain_id, arena, .. } = self.deployment;
        let connect = self.relay.clone().connector();
        let clock: Arc<dyn Clock> = self.clock.clone();
        let relays = [MemoryRelay::address()];
        let lobby = fogbound::meeting::open_offers(&connect, &relays, chain_id, arena, &clock);
        lobby.block_on().unwrap().offers
    }

    /// What the Arena holds.
    pub fn held(&self) -> U256 {
        self.chain.balance(self.deployment.arena).block_on().unwrap()
    }

    /// Pays for a seat on any terms, with no client.
    pub fn deposit(&self, player: &Player, terms: &Terms) {
        self.call(player, &IArena::depositCall { terms: terms.clone() }, terms.deposit());
    }

    pub fn cancel(&self, player: &Player, terms: &Terms) {
        self.call(player, &IArena::cancelCall { terms: terms.clone() }, U256::ZERO);
    }

    fn call(&self, player: &Player, call: &impl SolCall, value: U256) {
        let transaction = Transaction { value, ..Transaction::call(self.deployment.arena, call) };
        assert!(self.chain.send(&player.wallet, transaction).block_on().unwrap().success);
    }
}

/// The terms of an offer for two, with `guest` in the second seat.
pub fn filled(invitation: &AnyInvitation, guest: &Player) -> Terms {
    let mut terms = invitation.draft().terms.clone();
    let keys = terms.sitters[1].keys;
    terms.sitters[1] =
        Sitter { nonce: B256::repeat_byte(1), ..Sitter::named(guest.address(), keys) };
    terms
}

/// Each way to change terms that leaves a match which the Arena would start, and what an error calls it.
pub fn changes() -> Vec<(&'static str, Change)> {
    vec![
        ("game", |terms| terms.config = vec![0; 2].into()),
        ("stake", |terms| terms.stake += U96::ONE),
        ("bond", |terms| terms.bond -= U96::ONE),
        ("clock", |terms| terms.clock += 1),
        ("reserve", |terms| terms.reserve += 1),
        ("expiry", |terms| terms.expiry += alloy::primitives::aliases::U40::from(4000)),
        ("confirmations", |terms| terms.confirmations += 1),
        ("patience", |terms| terms.patience += 1),
        ("relays", |terms| terms.relays += " wss://theirs.example"),
        ("seats", |terms| terms.sitters[0].signer = Address::repeat_byte(7)),
        ("keys", |terms| terms.sitters[0].keys.0[0] ^= 1),
        ("keys", |terms| terms.sitters[1].keys.0[0] ^= 1),
    ]
}

/// The message of the error in an outcome, with its causes.
#[track_caller]
pub fn failure<T>(outcome: Result<T, Error>) -> String {
    fogbound::text::with_causes(&outcome.err().expect("it should have failed"))
}
