//! A match with all its seats in this process, on contracts deployed for it.

use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use rand::SeedableRng;
use rand_chacha::ChaCha20Rng;
use verifier_gen::progress::with_bar;

use super::options::CommonOptions;
use crate::chain::{
    Chain, ChainError, DEVELOPMENT_CHAIN_ID, Embedded, Network, Rpc, Url, Wallet,
    development_wallet, is_loopback,
};
use crate::game::{Bot, Playable};
use crate::{Client, Deployment, Driver, Journal, Keys, Sent, Step};

/// How often to look at the chain while nothing happens.
pub const POLL: Duration = Duration::from_millis(100);
/// No real money rides on a local match, so a node that stays down ends it.
const PATIENCE: Duration = Duration::from_secs(15);

pub struct LocalMatch<G: Playable> {
    pub chain: Arc<dyn Chain>,
    /// The chain, in words.
    pub place: &'static str,
    pub drivers: Vec<Driver<G>>,
    /// Every mined transaction with its seat, in order.
    pub ledger: Vec<(u8, Sent)>,
    /// What is going wrong with the node, and since when.
    pub trouble: Option<(String, Instant)>,
    bots: Vec<G::Bot>,
}

impl<G: Playable> LocalMatch<G> {
    /// Deploys, offers the match from seat 0 and fills the other seats.
    pub fn open(options: &CommonOptions, game: &G::Options) -> Result<Self> {
        let url = options.rpc_url.as_deref().map(parse_url).transpose()?;
        let keys = Arc::new(development_keys::<G>(options)?);
        let (seats, config) = G::terms(game);
        let wallets: Vec<Wallet> = (0..seats).map(development_wallet).collect();
        let (chain, journal, place): (Arc<dyn Chain>, _, _) = match url {
            Some(url) => {
                let chain = connect(url, &keys, &wallets)?;
                (Arc::new(chain), Journal::open(&options.journal()?)?, "local anvil")
            }
            None => {
                let chain = Embedded::default();
                wallets.iter().for_each(|wallet| chain.fund(wallet.address()));
                (Arc::new(chain), Journal::in_memory()?, "embedded chain")
            }
        };
        let journal = Arc::new(journal);
        let deployment = Deployment::create::<G>(&*chain, &wallets[0], &keys)?;

        let mut stakes = options.terms.local_stakes();
        stakes.guests = wallets[1..].iter().map(Wallet::address).collect();
        let mut drivers: Vec<Driver<G>> = Vec::new();
        for wallet in wallets {
            let (keys, journal) = (keys.clone(), journal.clone());
            let client = Client::new(chain.clone(), deployment.clone(), keys, journal, wallet)?;
            drivers.push(match drivers.first() {
                None => client.host(stakes.clone(), seats, config.clone())?,
                Some(host) => client.join(host.invitation().clone())?,
            });
        }
        let deposits =
            (0..).zip(&drivers).map(|(seat, driver)| Some((seat, *driver.sent().first()?)));
        let ledger =
            deposits.collect::<Option<_>>().context("the node does not mine the deposits")?;
        let bots = (0..seats).map(|seat| G::Bot::new(bot_rng(options.seed, seat))).collect();
        Ok(Self { chain, place, drivers, ledger, trouble: None, bots })
    }

    /// Takes a step for a seat that a person plays.
    pub fn step(
        &mut self,
        seat: u8,
        choose: impl FnOnce(&G::View) -> Option<G::Choice>,
    ) -> Result<Step> {
        self.supervise(seat, |driver, _| driver.step(choose))
    }

    /// Takes a step for a seat that its bot plays.
    pub fn step_bot(&mut self, seat: u8) -> Result<Step> {
        match self.supervise(seat, |driver, bot| driver.step(|view| Some(bot.choose(view))))? {
            Step::Refused(reason) => Err(reason).context("the bot made an illegal choice"),
            step => Ok(step),
        }
    }

    /// Brings every seat's view up to date.
    pub fn refresh(&mut self) -> Result<()> {
        for seat in 0..self.drivers.len() as u8 {
            self.supervise(seat, |driver, _| driver.refresh().map(|()| Step::Waiting))?;
        }
        Ok(())
    }

    /// Keeps the ledger, and rides out a failing node for a while.
    fn supervise(
        &mut self,
        seat: u8,
        action: impl FnOnce(&mut Driver<G>, &mut G::Bot) -> Result<Step>,
    ) -> Result<Step> {
        let driver = &mut self.drivers[usize::from(seat)];
        let known = driver.sent().len();
        let step = action(driver, &mut self.bots[usize::from(seat)]);
        self.ledger.extend(driver.sent()[known..].iter().map(|&sent| (seat, sent)));
        match step {
            Err(error) if error.is::<ChainError>() => {
                let since = self.trouble.take().map_or_else(Instant::now, |(_, since)| since);
                ensure!(since.elapsed() < PATIENCE, error);
                self.trouble = Some((error.to_string(), since));
                Ok(Step::Waiting)
            }
            // Another seat's quiet step does not show that the failing one has recovered.
            Ok(Step::Waiting) => Ok(Step::Waiting),
            step => {
                self.trouble = None;
                step
            }
        }
    }
}

/// The errors leave the URL out, since it may hold a credential.
fn parse_url(text: &str) -> Result<Url> {
    let text = if text.contains("://") { text.to_owned() } else { format!("http://{text}") };
    text.parse().context("--rpc-url is not a URL such as http://127.0.0.1:8545")
}

fn connect(url: Url, keys: &Keys, wallets: &[Wallet]) -> Result<Rpc> {
    // A remote node is refused whatever its chain id, so it is not even asked.
    keys.permit(Network { chain_id: DEVELOPMENT_CHAIN_ID, local: is_loopback(&url) })?;
    ensure!(url.scheme() == "http", "--rpc-url must start with http://");
    let chain = Rpc::connect(url).context("cannot reach anvil; is it running?")?;
    keys.permit(chain.network())?;
    for address in wallets.iter().map(Wallet::address) {
        let funded = !chain.balance(address)?.is_zero();
        ensure!(funded, "{address} has no ether: start anvil with its default accounts");
    }
    Ok(chain)
}

fn development_keys<G: Playable>(options: &CommonOptions) -> Result<Keys> {
    with_bar(G::NAME, |report| Keys::development::<G>(options.key_cache().as_deref(), report))
}

fn bot_rng(seed: Option<u64>, seat: u8) -> ChaCha20Rng {
    let mut rng = seed.map_or_else(ChaCha20Rng::from_entropy, ChaCha20Rng::seed_from_u64);
    rng.set_stream(seat.into());
    rng
}
