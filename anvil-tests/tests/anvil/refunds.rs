//! A play account's money on its way back to the wallet.

use alloy::primitives::{Address, U256};
use fogbound::chain::{Chain, ChainError};
use fogbound::play_account::{PlayAccount, Refund};
use pollster::FutureExt;
use serde_json::json;

use crate::support::Anvil;

const GWEI: u64 = 1_000_000_000;
const MILLIETHER: u64 = 1_000_000 * GWEI;
const WALLET: Address = Address::repeat_byte(0x77);

/// Gives a new play account so many wei, and sends its refund if it has one. It gives what is left.
fn refund(anvil: &Anvil, wei: u64) -> Result<U256, ChainError> {
    let account = PlayAccount::random(WALLET, anvil.chain.network().chain_id);
    anvil.ask("anvil_setBalance", json!([account.address(), U256::from(wei)]));
    let price = |balance| Refund::of(&account, balance, &*anvil.chain).block_on();
    if let Some(Refund(transaction)) = price(U256::from(wei))? {
        assert!(anvil.chain.send(&account.key, transaction).block_on()?.success);
    }
    let left = anvil.balance(account.address());
    assert!(price(left)?.is_none(), "a second refund would only pay for gas");
    Ok(left)
}

#[test]
fn a_refund_leaves_a_little_and_reaches_a_contract_too() {
    let anvil = Anvil::start();
    // The second wallet writes to its storage when ether comes, which takes more than a plain transfer's gas.
    for code in ["0x", "0x3460005500"] {
        anvil.ask("anvil_setCode", json!([WALLET, code]));
        let before = anvil.balance(WALLET);
        let left = refund(&anvil, 100 * MILLIETHER).unwrap();
        assert!(!left.is_zero() && left < U256::from(MILLIETHER / 5), "{left}");
        assert!(anvil.balance(WALLET) - before > U256::from(99 * MILLIETHER));
    }
}

#[test]
fn no_refund_is_sent_at_any_price_or_to_a_wallet_that_refuses_it() {
    let anvil = Anvil::start();
    for (gwei, wei) in [(100, 10 * MILLIETHER), (1000, 10_000 * MILLIETHER)] {
        anvil.set_base_fee(gwei * GWEI);
        assert_eq!(refund(&anvil, wei).unwrap(), U256::from(wei), "at {gwei} gwei");
    }
    anvil.ask("anvil_setCode", json!([WALLET, "0x60006000fd"]));
    assert!(matches!(refund(&anvil, 10_000 * MILLIETHER), Err(ChainError::Reverted(_))));
    assert_eq!(anvil.balance(WALLET), U256::ZERO);
}
