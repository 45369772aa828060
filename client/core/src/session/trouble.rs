//! Errors that a session rides out, and for how long it does.

use std::time::Duration;

use schemars::JsonSchema;
use serde::Serialize;

use crate::chain::{ChainError, Shortfall};
use crate::error::Error;
use crate::retry::{COMMAND_RETRY_TIME, Retry, Retryable};
use crate::text::with_causes;
use crate::units::{Wei, round_up};

/// How long a match for play money goes on trying. Nothing is lost if a node that stays down ends it.
const PRACTICE_RETRY_TIME: Duration = Duration::from_secs(15);
/// A node that fails for this long needs a person, since a move may be owed unseen.
const BRIEF_NODE_TROUBLE: Duration = Duration::from_secs(15);
/// Any other trouble, such as a full disk, is less likely to pass by itself.
const BRIEF_TROUBLE: Duration = Duration::from_secs(2);

/// Something that is going wrong, while the session tries again.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
pub struct Trouble {
    /// The error, in words.
    pub reason: String,
    /// Whether it has gone on for so long that a person should look.
    pub is_lasting: bool,
    /// What the waiting transaction needs, if its budget is what holds it up.
    pub gas_needed: Option<GasNeeded>,
    /// Whether the account holds too little ether for the waiting transaction's gas.
    pub is_unfunded: bool,
}

/// What it takes to send a transaction that is over budget, in round figures.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
pub struct GasNeeded {
    /// What it would cost now.
    pub cost: Wei,
    /// A budget for the match that covers that.
    pub limit: Wei,
}

/// How long to go on after errors.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Persistence {
    /// Only play money is at stake.
    Practice,
    /// A person waits for a single command to end.
    Errand,
    /// A stake rides on the match. Whatever fails, the seat may still have to dispute, slash or resign.
    Staked,
}

impl Persistence {
    /// Whether to try again after an error, when errors have gone on for the time `failing`.
    fn goes_on(self, retry: Retry, failing: Duration) -> bool {
        match self {
            Self::Practice => retry != Retry::Never && failing < PRACTICE_RETRY_TIME,
            Self::Errand => retry == Retry::Soon && failing < COMMAND_RETRY_TIME,
            Self::Staked => true,
        }
    }
}

/// The errors that have followed each other with no success between them.
pub(super) struct Failures {
    persistence: Persistence,
    /// The last error, and the clock's uptime at the first.
    ongoing: Option<(Trouble, Duration)>,
}

impl Failures {
    pub fn new(persistence: Persistence) -> Self {
        Self { persistence, ongoing: None }
    }

    /// Notes an error at the clock's `uptime`. It gives the error back if it is time to give up.
    pub fn note(&mut self, error: Error, uptime: Duration) -> Result<(), Error> {
        // The match has moved on, and the next step will see how.
        let is_outdated = matches!(error, Error::Chain(ChainError::Reverted(_)));
        let retry = if is_outdated { Retry::Soon } else { error.retry() };
        let since = self.ongoing.as_ref().map_or(uptime, |&(_, since)| since);
        let failing = uptime.saturating_sub(since);
        if !self.persistence.goes_on(retry, failing) {
            return Err(error);
        }
        let gas_needed = match error {
            Error::Chain(ChainError::OverBudget(Shortfall { cost, enough })) => {
                Some(GasNeeded { cost: Wei(round_up(cost)), limit: Wei(round_up(enough)) })
            }
            _ => None,
        };
        let brief =
            if matches!(error, Error::Chain(_)) { BRIEF_NODE_TROUBLE } else { BRIEF_TROUBLE };
        let trouble = Trouble {
            reason: with_causes(&error),
            is_lasting: failing > brief,
            gas_needed,
            is_unfunded: matches!(error, Error::Chain(ChainError::Unfunded(_))),
        };
        self.ongoing = Some((trouble, since));
        Ok(())
    }

    /// Notes a success.
    pub fn clear(&mut self) {
        self.ongoing = None;
    }

    pub fn trouble(&self) -> Option<&Trouble> {
        self.ongoing.as_ref().map(|(trouble, _)| trouble)
    }
}

#[cfg(test)]
mod tests {
    use alloy::primitives::Address;

    use super::Persistence::*;
    use super::*;
    use crate::journal::JournalError;

    /// Whether a session goes on when the same error is still there after so many seconds.
    fn goes_on(persistence: Persistence, error: fn() -> Error, seconds: u64) -> bool {
        let mut failures = Failures::new(persistence);
        [0, seconds]
            .into_iter()
            .all(|time| failures.note(error(), Duration::from_secs(time)).is_ok())
    }

    #[test]
    fn each_kind_of_session_gives_up_when_it_should() {
        let node_down: fn() -> Error = || ChainError::Node("down".into()).into();
        let unfunded: fn() -> Error = || ChainError::Unfunded(Address::ZERO).into();
        let lacks_round: fn() -> Error = || JournalError::LacksRound(3).into();
        let lacks_secret: fn() -> Error = || JournalError::LacksSecret(3).into();
        let locked: fn() -> Error = || JournalError::Write(rusqlite::Error::InvalidQuery).into();
        for (row, (persistence, error, seconds, expected)) in [
            (Practice, node_down, 14, true),
            (Practice, node_down, 15, false),
            (Errand, node_down, 299, true),
            (Errand, node_down, 300, false),
            (Errand, unfunded, 0, false),
            (Staked, node_down, 1_000_000, true),
            (Staked, unfunded, 1_000_000, true),
            (Staked, lacks_round, 1_000_000, true),
            (Staked, lacks_secret, 1_000_000, true),
            (Errand, lacks_secret, 0, false),
            (Errand, locked, 299, true),
        ]
        .into_iter()
        .enumerate()
        {
            assert_eq!(goes_on(persistence, error, seconds), expected, "row {row}");
        }
    }
}
