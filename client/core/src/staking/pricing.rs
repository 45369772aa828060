//! What a match or a single command can cost in gas, and the budget and stake that go with that.

use alloy::primitives::aliases::U96;
use alloy::primitives::{Address, U256};

use super::error::StakeError;
use super::terms::{USUAL_STAKE, bond_divisor, usual_bond};
use crate::arena::Terms;
use crate::chain::{Chain, ChainError, Cost, Plan};
use crate::units::round_up;

/// How often a match returns to a channel at most. A dispute costs an honest seat gas too.
pub(crate) const MOST_RETURNS: usize = 3;
/// The most that a channel can add to one seat's gas: a dispute, an answer, a confirmation, a close
/// and a return in every epoch.
const DISPUTE_GAS: u64 = (MOST_RETURNS as u64 + 1) * 500_000;
/// The most that a challenge adds to one seat's gas: making it and the slash, or justifying a move.
const CHALLENGE_GAS: u64 = 500_000;
/// The gas that a match is expected to take when nobody has said: that of a hundred moves with a checked proof.
pub const USUAL_GAS: u64 = 30_000_000;
/// A cost or a stake above this many wei, which is 0.1 ETH, needs a person's word.
const MOST_UNASKED: u64 = 100_000_000_000_000_000;
/// The room for tips in the usual limit of a single command: 0.1 gwei, or a hundred times the least.
const TIP_ROOM: u64 = 100_000_000;
/// A match is taken to post one byte of data for this much gas. An unchecked move takes the least,
/// about 55 for each byte, its seal included.
const GAS_PER_BYTE: u64 = 48;

/// The transactions of a single command, as the node prices them.
#[derive(Clone, Copy, Debug)]
pub struct Quote {
    /// The account that sends them.
    pub payer: Address,
    /// What that account has.
    pub balance: U256,
    /// The wei that they carry.
    pub value: U256,
    /// What their gas costs.
    pub cost: Cost,
}

impl Quote {
    /// The command's budget: `limit`, if a person has named one, or else the usual one. It fails if the
    /// cost is more than was agreed, or than the payer has.
    pub fn plan(&self, limit: Option<U256>) -> Result<Plan, StakeError> {
        let Self { payer, balance, value, cost } = *self;
        if cost.total() > limit.unwrap_or(U256::from(MOST_UNASKED)) {
            return Err(StakeError::OverLimit { cost, enough: usual_limit(cost) });
        }
        let needed = value + cost.total();
        if balance < needed {
            return Err(StakeError::CannotPay { payer, needed, balance });
        }
        Ok(Plan { limit: limit.unwrap_or(usual_limit(cost)), gas: cost.gas })
    }
}

/// The usual budget of a single command. It leaves room for the price to double, and for a tip that has
/// had to rise.
pub fn usual_limit(cost: Cost) -> U256 {
    let roomy = Cost { price: cost.price + U256::from(TIP_ROOM / 2), ..cost };
    round_up(roomy.total().saturating_mul(U256::from(2)))
}

/// What one seat would pay now for a game of `most_gas` on the chain, with a challenge and every
/// dispute of its channel.
pub async fn longest_game(
    chain: &dyn Chain,
    most_gas: u64,
    has_channel: bool,
) -> Result<Cost, ChainError> {
    let gas = most_gas + CHALLENGE_GAS + if has_channel { DISPUTE_GAS } else { 0 };
    chain.cost(gas, gas / GAS_PER_BYTE).await
}

/// The least budget, and the least that a wallet must hold, for the longest game. A player who cannot pay
/// for a move loses the stake, so the price is allowed to double.
pub(super) fn least_budget(longest_game: Cost) -> U256 {
    round_up(longest_game.total().saturating_mul(U256::from(2)))
}

/// A budget with which a match that has none, such as a rebuilt one, can be played out.
pub(crate) fn budget_for_running_match(terms: &Terms, longest_game: Cost) -> Plan {
    let enough = least_budget(longest_game).min(U256::from(MOST_UNASKED));
    Plan { limit: terms.at_risk().max(enough), gas: longest_game.gas }
}

/// The least stake for which the pot and the bond come to `budget`. Without a `bond`, it is the usual one.
pub(super) fn least_stake(budget: U256, seats: u8, bond: Option<U96>) -> U96 {
    let stake = match bond {
        Some(bond) => budget.saturating_sub(U256::from(bond)).div_ceil(U256::from(seats)),
        None => {
            let divisor = bond_divisor(seats);
            let parts = divisor * u64::from(seats) + 1;
            budget.saturating_mul(U256::from(divisor)).div_ceil(U256::from(parts))
        }
    };
    // One more wei makes up for a bond that is rounded down.
    round_up(stake.saturating_add(U256::ONE)).saturating_to()
}

/// The stake for a host who names none: the usual one, unless gas is too dear for that. A higher one
/// leaves room for the price to rise by half before a guest joins.
///
/// Others set the price of gas, so a large stake is proposed only if a person `is_asked` about it.
pub fn proposed_stake(longest_game: Cost, seats: u8, bond: Option<U96>, is_asked: bool) -> U96 {
    let budget = least_budget(longest_game);
    if least_stake(budget, seats, bond) <= USUAL_STAKE {
        return USUAL_STAKE;
    }
    let higher = least_stake(budget.saturating_add(budget / U256::from(2)), seats, bond);
    if is_asked || higher <= U96::from(MOST_UNASKED) { higher } else { USUAL_STAKE }
}

/// What a wallet should hold for one match of two at this stake. The match needs only half of the part for gas,
/// so the price can rise before it starts.
pub fn funds_for_a_match(stake: U96, longest_game: Cost) -> U256 {
    U256::from(stake)
        + U256::from(usual_bond(stake, 2))
        + least_budget(longest_game) * U256::from(2)
}
