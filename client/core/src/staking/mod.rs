//! The terms of a match, what it can cost, and the checks that must pass before money moves.

mod duration;
mod error;
mod fairness;
mod parting;
mod pricing;
mod review;
mod summary;
mod terms;

pub use duration::{Longest, longest};
pub use error::StakeError;
pub(crate) use fairness::{check_expiry, check_fairness, near_expiry};
pub use parting::Parting;
pub(crate) use pricing::{MOST_RETURNS, budget_for_running_match};
pub use pricing::{Quote, USUAL_GAS, funds_for_a_match, longest_game, proposed_stake, usual_limit};
pub(crate) use review::Side;
pub use review::{GasRequest, Review};
pub use summary::{Summary, Wording, deployment_in_words};
pub(crate) use terms::LONGEST_CLOCK;
pub use terms::{
    ChannelTerms, MOST_UNASKED_DEPOSIT, NO_CLOCK, Proposal, Stakes, USUAL_RESERVE, USUAL_STAKE,
    usual_bond,
};
pub(crate) use terms::{check_terms, check_vacancy};
