//! Nothing is staked on code or keys that the client has not checked.

use std::sync::Arc;

use alloy::primitives::{Address, Bytes};
use fogbound::battleship::Battleship;
use fogbound::chain::{Chain, development_wallet};
use fogbound::{Client, Deployment, Journal, Stakes};
use serde_json::json;

use crate::support::{Anvil, Duel, HighCard, keys, stakes};

fn refusal(anvil: &Anvil, deployment: Deployment) -> String {
    let (journal, wallet) = (Arc::new(Journal::in_memory().unwrap()), development_wallet(0));
    let client =
        Client::<Battleship>::new(anvil.chain.clone(), deployment, keys(), journal, wallet);
    client.err().expect("the client accepted it").to_string()
}

#[test]
fn development_keys_are_refused_on_another_chain_before_any_transaction() {
    let anvil = Anvil::with(&["--chain-id", "11155111"]);
    let refused = Deployment::create(&*anvil.chain, &development_wallet(0), &keys());
    assert!(refused.unwrap_err().to_string().contains("development keys"));

    let (arena, rules, verifiers) = Default::default();
    let somebody_elses = Deployment { chain_id: 11155111, arena, rules, verifiers };
    assert!(refusal(&anvil, somebody_elses).contains("development keys"));
    assert_eq!(anvil.chain.head().unwrap().number, 0);
}

#[test]
fn one_changed_byte_in_any_contract_is_refused() {
    let anvil = Anvil::start();
    let known = Duel::start(anvil.chain.clone()).deployment;
    for (address, name) in [
        (known.arena, "Arena"),
        (known.rules, "Rules"),
        (known.verifiers[0], "setup verifier"),
        (known.verifiers[1], "turn verifier"),
    ] {
        let code = anvil.chain.code(address).unwrap();
        let mut altered = code.to_vec();
        altered[code.len() / 2] ^= 1;
        anvil.ask("anvil_setCode", json!([address, Bytes::from(altered)]));
        assert!(refusal(&anvil, known.clone()).contains(name), "{name}");
        anvil.ask("anvil_setCode", json!([address, code]));
    }
}

#[test]
fn rules_that_point_at_other_verifiers_are_refused() {
    let anvil = Anvil::start();
    let [ours, theirs] = [(); 2].map(|()| Duel::start(anvil.chain.clone()).deployment);
    assert!(refusal(&anvil, Deployment { rules: theirs.rules, ..ours.clone() }).contains("Rules"));
    assert!(refusal(&anvil, Deployment { chain_id: 1, ..ours }).contains("on chain 1"));
}

#[test]
fn an_offer_on_unknown_rules_or_terms_is_not_joined() {
    let anvil = Anvil::start();
    let duel = Duel::start(anvil.chain.clone());
    let offer = duel.client(2).host(stakes(), 2, Bytes::from([0])).unwrap().invitation().clone();
    let head = anvil.chain.head().unwrap();

    let (mut own_rules, mut odd_fleet, mut too_dear) = (offer.clone(), offer.clone(), offer);
    own_rules.terms.rules = Address::repeat_byte(7);
    odd_fleet.terms.config = Bytes::from([9]);
    too_dear.terms.stake *= alloy::primitives::aliases::U96::from(20_000);
    for (invitation, cause) in
        [(own_rules, "other than"), (odd_fleet, "cannot be played"), (too_dear, "20000.1 ETH")]
    {
        let refusal = duel.client(3).join(invitation).err().unwrap().to_string();
        assert!(refusal.contains(cause), "{refusal}");
    }
    assert_eq!(anvil.chain.head().unwrap(), head);
}

#[test]
fn on_a_public_chain_an_arena_with_the_right_code_but_another_origin_is_refused() {
    let anvil = Anvil::with(&["--chain-id", "11155111"]);
    let known = HighCard::deploy(&anvil);
    let height = anvil.chain.head().unwrap();
    assert_eq!((HighCard::deploy(&anvil), anvil.chain.head().unwrap()), (known.clone(), height));
    assert!(HighCard::client(&anvil, &known, 0).is_ok());

    let twin = Deployment { arena: Address::repeat_byte(7), ..known.clone() };
    anvil.ask("anvil_setCode", json!([twin.arena, anvil.chain.code(known.arena).unwrap()]));
    assert!(HighCard::client(&anvil, &twin, 0).err().unwrap().to_string().contains("constructor"));

    let movable = Deployment { rules: Address::repeat_byte(8), ..known.clone() };
    anvil.ask("anvil_setCode", json!([movable.rules, anvil.chain.code(known.rules).unwrap()]));
    assert!(
        HighCard::client(&anvil, &movable, 0)
            .err()
            .unwrap()
            .to_string()
            .contains("addresses that their code fixes")
    );
}

#[test]
fn on_a_public_chain_terms_that_would_trap_a_player_are_refused() {
    let anvil = Anvil::with(&["--chain-id", "11155111"]);
    let deployment = HighCard::deploy(&anvil);
    let client = |seat| HighCard::client(&anvil, &deployment, seat).unwrap();
    let fair = Stakes { confirmations: 2, ..stakes() };
    let offer = client(0).host(fair, 2, Bytes::new()).unwrap().invitation().clone();

    let (mut hurried, mut unconfirmed) = (offer.clone(), offer.clone());
    (hurried.terms.clock, unconfirmed.terms.confirmations) = (1, 1);
    for (invitation, cause) in [(hurried, "too short"), (unconfirmed, "confirmations")] {
        assert!(client(1).join(invitation).err().unwrap().to_string().contains(cause));
    }
    assert!(client(1).join(offer).is_ok());
}
