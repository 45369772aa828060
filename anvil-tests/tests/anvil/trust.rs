//! Nothing is staked on code or keys that the client has not checked.

use std::sync::Arc;

use alloy::primitives::{Address, Bytes};
use fogbound::battleship::Battleship;
use fogbound::chain::development_wallet;
use fogbound::staking::StakeError;
use fogbound::{Client, Deployment, DeploymentError, Error, Journal, KeyError, Stakes};
use pollster::FutureExt;
use serde_json::json;

use crate::support::{Anvil, BattleshipMatch, HighCard, keys, stakes};

fn refusal(anvil: &Anvil, deployment: Deployment) -> DeploymentError {
    let journal = Arc::new(Journal::in_memory().unwrap());
    let wallet = development_wallet(0);
    let client =
        Client::<Battleship>::new(anvil.chain.clone(), deployment, keys(), journal, wallet)
            .block_on();
    deployment_error(client.err())
}

#[track_caller]
fn deployment_error(refusal: Option<Error>) -> DeploymentError {
    let Some(Error::Deployment(error)) = refusal else { panic!("{refusal:?}") };
    error
}

#[track_caller]
fn stake_error(refusal: Option<Error>) -> StakeError {
    let Some(Error::Stake(error)) = refusal else { panic!("{refusal:?}") };
    error
}

#[test]
fn development_keys_are_refused_on_another_chain_before_any_transaction() {
    let anvil = Anvil::with(&["--chain-id", "11155111"]);
    let deploying = fogbound::session::Sandbox::on(anvil.chain.clone(), keys()).block_on().err();
    let somebody_elses = Deployment::canonical(11155111, keys().game()).unwrap();
    let journal = Arc::new(Journal::in_memory().unwrap());
    let wallet = development_wallet(0);
    let joining =
        Client::<Battleship>::new(anvil.chain.clone(), somebody_elses, keys(), journal, wallet);
    for error in [deploying.unwrap(), joining.block_on().err().unwrap()] {
        assert!(matches!(error, Error::Keys(KeyError::PublicChain(11155111))), "{error}");
    }
    assert_eq!(anvil.head().number, 0);
}

#[test]
fn one_changed_byte_in_any_contract_is_refused() {
    let anvil = Anvil::start();
    let known = BattleshipMatch::start(anvil.chain.clone()).deployment;
    for (address, name) in [
        (known.arena, "Arena"),
        (known.rules, "Rules"),
        (known.verifiers[0], "setup verifier"),
        (known.verifiers[1], "turn verifier"),
    ] {
        let code = anvil.code(address);
        let mut altered = code.to_vec();
        altered[code.len() / 2] ^= 1;
        anvil.ask("anvil_setCode", json!([address, Bytes::from(altered)]));
        let error = refusal(&anvil, known.clone());
        let DeploymentError::OtherCode(contract, at) = error else { panic!("{name}: {error}") };
        assert!(contract.contains(name) && at == address, "{name}: {contract} at {at}");
        anvil.ask("anvil_setCode", json!([address, code]));
    }
}

#[test]
fn rules_that_point_at_other_verifiers_are_refused() {
    let anvil = Anvil::start();
    let [ours, theirs] = [(); 2].map(|()| BattleshipMatch::start(anvil.chain.clone()).deployment);
    let error = refusal(&anvil, Deployment { rules: theirs.rules, ..ours.clone() });
    assert!(
        matches!(&error, DeploymentError::OtherCode(name, _) if name.contains("Rules")),
        "{error}"
    );
    let error = refusal(&anvil, Deployment { chain_id: 1, ..ours });
    assert!(matches!(error, DeploymentError::OtherChain { deployed: 1, .. }), "{error}");
}

#[test]
fn an_offer_on_unknown_rules_or_terms_is_not_joined() {
    let anvil = Anvil::start();
    let game = BattleshipMatch::start(anvil.chain.clone());
    let guests = vec![development_wallet(3).address()];
    let offer = game.host(2, Stakes { guests, ..stakes() }).unwrap().invitation().clone();
    let head = anvil.head();

    let mut own_rules = offer.clone();
    let mut odd_fleet = offer.clone();
    let mut too_dear = offer;
    own_rules.terms.rules = Address::repeat_byte(7);
    odd_fleet.terms.config = Bytes::from([9]);
    too_dear.terms.stake *= alloy::primitives::aliases::U96::from(20_000);
    let refusal = |invitation| stake_error(game.join(3, invitation).err());
    assert!(matches!(refusal(&own_rules), StakeError::OtherContracts(_)));
    assert!(matches!(refusal(&odd_fleet), StakeError::Unplayable(..)));
    let error = refusal(&too_dear);
    assert!(matches!(error, StakeError::CannotDeposit { .. }), "{error}");
    assert!(error.to_string().contains("20000.1 ETH"), "{error}");
    assert_eq!(anvil.head(), head);
}

#[test]
fn on_a_public_chain_an_arena_with_the_right_code_but_another_origin_is_refused() {
    let anvil = Anvil::with(&["--chain-id", "11155111"]);
    let known = HighCard::deploy(&anvil);
    let height = anvil.head();
    assert_eq!((HighCard::deploy(&anvil), anvil.head()), (known.clone(), height));
    assert!(HighCard::client(&anvil, &known, 0).is_ok());

    let twin = Deployment { arena: Address::repeat_byte(7), ..known.clone() };
    anvil.ask("anvil_setCode", json!([twin.arena, anvil.code(known.arena)]));
    let error = deployment_error(HighCard::client(&anvil, &twin, 0).err());
    assert!(matches!(error, DeploymentError::ForeignArena(_)), "{error}");

    let movable = Deployment { rules: Address::repeat_byte(8), ..known.clone() };
    anvil.ask("anvil_setCode", json!([movable.rules, anvil.code(known.rules)]));
    let error = deployment_error(HighCard::client(&anvil, &movable, 0).err());
    assert!(matches!(error, DeploymentError::NotCanonical), "{error}");
}

#[test]
fn on_a_public_chain_terms_that_would_trap_a_player_are_refused() {
    let anvil = Anvil::with(&["--chain-id", "11155111"]);
    let deployment = HighCard::deploy(&anvil);
    let client = |seat| HighCard::client(&anvil, &deployment, seat).unwrap();
    let fair = Stakes { confirmations: 2, ..stakes() };
    let offer = client(0).host(fair, 2, Bytes::new()).block_on().unwrap().invitation().clone();

    let mut hurried = offer.clone();
    let mut unconfirmed = offer.clone();
    hurried.terms.clock = 1;
    unconfirmed.terms.confirmations = 1;
    let refusal = |invitation| stake_error(client(1).join(invitation).block_on().err());
    assert!(matches!(refusal(hurried), StakeError::ClockTooShort { .. }));
    assert!(matches!(refusal(unconfirmed), StakeError::TooFewConfirmations { .. }));
    assert!(client(1).join(offer).block_on().is_ok());
}
