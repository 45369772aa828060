//! The checks before staking, as a front end other than `fog` meets them: through the library alone.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use alloy::primitives::{Bytes, U256};
use fogbound::chain::{Url, development_wallet};
use fogbound::relay::{MemoryRelay, RelayError};
use fogbound::staking::{GasRequest, Proposal, StakeError, USUAL_GAS};
use fogbound::{ChannelTerms, Client, Deployment, Error, Invitation, Journal, Stakes};
use pollster::FutureExt;
use serde_json::json;
use testkit::ManualClock;

use crate::support::{Anvil, BOND, HighCard, SEPOLIA, STAKE, dead_relay, nostr, stakes};

const GWEI: u64 = 1_000_000_000;
const HOST: u8 = 0;
/// The account whose client is under test.
const PLAYER: u8 = 1;
const GAS: GasRequest = GasRequest { most_gas: |_, _| USUAL_GAS, limit: None };

/// A chain with Sepolia's id, and a player who has sent nothing on it.
struct Testnet {
    anvil: Anvil,
    deployment: Deployment,
    /// The player's clock, which starts at the chain's time.
    clock: Arc<ManualClock>,
    journal: Arc<Journal>,
    /// How often the player's clients have asked to be connected to relays.
    connections: Arc<AtomicUsize>,
}

impl Testnet {
    fn start() -> Self {
        let anvil = Anvil::with(&["--chain-id", SEPOLIA]);
        Self {
            deployment: HighCard::deploy(&anvil),
            clock: ManualClock::at(anvil.head().timestamp),
            journal: Arc::new(Journal::in_memory().unwrap()),
            connections: Arc::default(),
            anvil,
        }
    }

    /// Has another account offer a match. Its relays are in memory, whatever their addresses.
    fn offer(&self, stakes: Stakes) -> Invitation {
        let client = HighCard::client(&self.anvil, &self.deployment, HOST).unwrap();
        let client = client.with_relays(MemoryRelay::default().connector());
        client.host(stakes, 2, Bytes::new()).block_on().unwrap().invitation().clone()
    }

    /// A new client of the player. Its relays are in memory, whatever their addresses.
    fn client(&self) -> Client<HighCard> {
        let connections = self.connections.clone();
        let connect = MemoryRelay::default().connector();
        let client = Client::new(
            self.anvil.chain.clone(),
            self.deployment.clone(),
            HighCard::keys(),
            self.journal.clone(),
            development_wallet(PLAYER),
        )
        .block_on();
        client.unwrap().with_clock(self.clock.clone()).with_relays(Arc::new(move |relays| {
            connections.fetch_add(1, Ordering::Relaxed);
            connect(relays)
        }))
    }

    fn review_and_host(&self, gas: GasRequest) -> Result<(), Error> {
        let mut client = self.client();
        let proposal = Proposal { stakes: own_stakes(), seats: 2, config: Bytes::new() };
        let review = client.review_offer(&proposal, gas).block_on()?;
        client.stake(review).block_on().map(drop)
    }

    fn review_and_join(
        &self,
        offer: &Invitation,
        allowed: &[Url],
        gas: GasRequest,
    ) -> Result<(), Error> {
        let client = self.client();
        let review = client.review_invitation(offer, allowed, gas).block_on()?;
        client.stake(review).block_on().map(drop)
    }

    /// Tries all four ways to stake, and checks that each is refused for the expected reason.
    #[track_caller]
    fn assert_refuses(&self, offer: &Invitation, is_expected: impl Fn(&StakeError) -> bool) {
        for (way, outcome) in [
            ("review_offer", self.review_and_host(GAS)),
            ("review_invitation", self.review_and_join(offer, &[], GAS)),
            ("host", self.client().host(own_stakes(), 2, Bytes::new()).block_on().map(drop)),
            ("join", self.client().join(offer.clone()).block_on().map(drop)),
        ] {
            let is_refused = matches!(&outcome, Err(Error::Stake(error)) if is_expected(error));
            assert!(is_refused, "{way}: {outcome:?}");
        }
        self.assert_nothing_was_sent();
    }

    #[track_caller]
    fn assert_nothing_was_sent(&self) {
        assert_eq!(self.sent(), 0);
        assert!(self.journal.entries().unwrap().is_empty());
    }

    fn sent(&self) -> u64 {
        self.anvil.sent_by(development_wallet(PLAYER).address())
    }
}

/// The terms that the player offers.
fn own_stakes() -> Stakes {
    Stakes { guests: vec![development_wallet(HOST).address()], ..fair_stakes() }
}

fn fair_stakes() -> Stakes {
    Stakes { confirmations: 2, ..stakes() }
}

#[test]
fn a_client_stakes_nothing_behind_a_node_that_lags() {
    let testnet = Testnet::start();
    let offer = testnet.offer(fair_stakes());
    testnet.clock.advance(Duration::from_secs(600));
    testnet.assert_refuses(&offer, |error| {
        matches!(error, StakeError::NodeBehind { seconds: 480..=600 })
    });

    testnet.anvil.wait(600);
    testnet.anvil.mine(1);
    let offer = testnet.offer(fair_stakes());
    testnet.review_and_join(&offer, &[], GAS).unwrap();
    assert_eq!(testnet.sent(), 1);
}

#[test]
fn a_client_stakes_nothing_when_gas_is_too_dear_for_the_budget() {
    let testnet = Testnet::start();
    let offer = testnet.offer(fair_stakes());
    // The longest game costs 1.2 ETH, which fits the budget of 2.1 ETH once but not twice.
    testnet.anvil.set_base_fee(40 * GWEI);
    let at_risk = U256::from(2 * STAKE + BOND);
    testnet.assert_refuses(
        &offer,
        |error| matches!(error, StakeError::GasTooDear { budget, .. } if *budget == at_risk),
    );

    let refusal = testnet.review_and_host(GAS);
    let Err(Error::Stake(StakeError::GasTooDear { least_budget, .. })) = refusal else {
        panic!("{refusal:?}")
    };
    let join_with =
        |limit| testnet.review_and_join(&offer, &[], GasRequest { limit: Some(limit), ..GAS });
    let refusal = join_with(least_budget - U256::ONE);
    assert!(matches!(refusal, Err(Error::Stake(StakeError::GasTooDear { .. }))), "{refusal:?}");
    testnet.assert_nothing_was_sent();
    join_with(least_budget).unwrap();
    assert_eq!(testnet.sent(), 1);
}

#[test]
fn a_client_stakes_nothing_from_a_wallet_that_cannot_pay_for_the_longest_game() {
    let testnet = Testnet::start();
    let offer = testnet.offer(fair_stakes());
    testnet.anvil.set_base_fee(GWEI);
    let set_balance = |wei: U256| {
        testnet.anvil.ask("anvil_setBalance", json!([development_wallet(PLAYER).address(), wei]));
    };
    // This pays for the deposit and the longest game, but not if the price doubles.
    let funds = offer.terms.deposit() + U256::from(USUAL_GAS * GWEI * 3 / 2);
    set_balance(funds);
    testnet.assert_refuses(
        &offer,
        |error| matches!(error, StakeError::CannotPlayOut { balance, .. } if *balance == funds),
    );

    let refusal = testnet.review_and_host(GAS);
    let Err(Error::Stake(StakeError::CannotPlayOut { needed, .. })) = refusal else {
        panic!("{refusal:?}")
    };
    set_balance(needed);
    testnet.review_and_host(GAS).unwrap();
    assert_eq!(testnet.sent(), 1);
}

#[test]
fn a_guests_client_refuses_a_relay_on_a_private_address_unless_the_player_allows_it() {
    let testnet = Testnet::start();
    let offers = ["ws://192.168.0.1", "wss://10.0.0.1", "wss://[fd00::1]"].map(|address| {
        let relay: Url = address.parse().unwrap();
        let channel = Some(ChannelTerms { patience: 60, relays: vec![relay.clone()] });
        (relay, testnet.offer(Stakes { channel, ..fair_stakes() }))
    });
    for (relay, offer) in &offers {
        let expected = RelayError::NotPublic(relay.to_string());
        for outcome in [
            testnet.review_and_join(offer, &[], GAS),
            testnet.client().join(offer.clone()).block_on().map(drop),
        ] {
            assert!(
                matches!(&outcome, Err(Error::Relay(error)) if *error == expected),
                "{outcome:?}"
            );
        }
    }
    testnet.assert_nothing_was_sent();
    assert_eq!(testnet.connections.load(Ordering::Relaxed), 0);

    let [(relay, offer), ..] = offers;
    testnet.review_and_join(&offer, &[relay], GAS).unwrap();
    assert_eq!(testnet.sent(), 1);
    // One connection tries the relay, and the other plays.
    assert_eq!(testnet.connections.load(Ordering::Relaxed), 2);
}

#[test]
fn a_guests_client_refuses_the_hosts_relay_alone_and_adds_one_of_the_players() {
    let testnet = Testnet::start();
    let [hosts, own] = ["wss://hosts.example", "wss://own.example"].map(|url| url.parse().unwrap());
    let channel = Some(ChannelTerms { patience: 60, relays: vec![hosts] });
    let offer = testnet.offer(Stakes { channel, ..fair_stakes() });
    let refusal = testnet.review_and_join(&offer, &[], GAS);
    assert!(matches!(refusal, Err(Error::Relay(RelayError::HostsAlone))), "{refusal:?}");

    let own: [Url; 1] = [own];
    let review = testnet.client().review_invitation(&offer, &own, GAS).block_on().unwrap();
    assert_eq!(review.added_relay(), Some(&own[0]));

    // Here the player's relay leads to a port that hangs up.
    let working = MemoryRelay::default().connector();
    let client = testnet.client().with_clock(fogbound::clock::system()).with_relays(Arc::new(
        move |relays| {
            if relays[0].domain() == Some("own.example") {
                nostr()(&[dead_relay()])
            } else {
                working(relays)
            }
        },
    ));
    let refusal = client.review_invitation(&offer, &own, GAS).block_on().err();
    assert!(matches!(refusal, Some(Error::Relay(RelayError::OwnFail(_)))), "{refusal:?}");
    testnet.assert_nothing_was_sent();
}

#[test]
fn a_review_that_counts_on_a_top_up_stakes_nothing_without_one() {
    let testnet = Testnet::start();
    let offer = testnet.offer(fair_stakes());
    testnet.anvil.set_base_fee(GWEI);
    // The account could pay the deposit, and then no move.
    let funds = offer.terms.deposit() + U256::from(1_000_000 * GWEI);
    for balance in [U256::ZERO, funds] {
        let player = development_wallet(PLAYER).address();
        testnet.anvil.ask("anvil_setBalance", json!([player, balance]));
        let client = testnet.client().with_later_funding();
        let review = client.review_invitation(&offer, &[], GAS).block_on().unwrap();
        review.check().unwrap();
        let refusal = client.stake(review).block_on().map(drop);
        assert!(
            matches!(refusal, Err(Error::Stake(StakeError::CannotPlayOut { .. }))),
            "{refusal:?}"
        );
    }
    testnet.assert_nothing_was_sent();
}
