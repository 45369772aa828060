//! How much of its reserve each seat has used in the channel. Every seat counts this for all of them.
//!
//! A seat gets the patience for each *turn*, which is its move together with its signatures just before and
//! after. What a turn takes beyond that comes out of its reserve, which no epoch or restart refills.

use std::time::Duration;

use alloy::primitives::B256;

use crate::arena::{MOST_SEATS, Seats, Terms};

/// The epoch, and the round of the move that a turn is about.
pub(crate) type Turn = (B256, u32);

#[derive(Clone, Copy, Default)]
struct Account {
    turn: Turn,
    /// For how long the seat has held up the earlier stages of this turn.
    held: Duration,
    /// What its earlier turns have taken from the reserve.
    used: Duration,
    /// The stage that waits for it, and when that wait began by the machine's clock.
    wait: Option<(B256, Duration)>,
}

/// The count of one match.
pub(crate) struct Tally {
    patience: Duration,
    reserve: Duration,
    accounts: [Account; MOST_SEATS],
}

impl Tally {
    pub fn new(terms: &Terms) -> Self {
        let [patience, reserve] =
            [terms.patience, terms.reserve].map(|seconds| Duration::from_secs(seconds.into()));
        Self { patience, reserve, accounts: Default::default() }
    }

    /// What each seat's finished turns have taken from its reserve, in milliseconds.
    pub fn used(&self) -> Vec<u64> {
        self.accounts.iter().map(|account| account.used.as_millis() as u64).collect()
    }

    /// Takes in what another run has counted, in the form of [`Self::used`].
    pub fn recall(&mut self, used: &[u64]) {
        for (account, &milliseconds) in self.accounts.iter_mut().zip(used) {
            account.used = account.used.max(Duration::from_millis(milliseconds));
        }
    }

    /// Notes that `stage` waits for `awaited`. `place` gives a seat's turn, and when the wait for it began.
    pub fn note(
        &mut self,
        stage: B256,
        awaited: Seats,
        now: Duration,
        place: impl Fn(u8) -> (Turn, Duration),
    ) {
        for (seat, account) in (0..).zip(&mut self.accounts) {
            let (turn, since) = place(seat);
            let wait = awaited.has(seat).then_some((stage, since));
            if let Some((old_stage, old_since)) = account.wait
                && wait.is_none_or(|_| old_stage != stage)
            {
                account.held += now.saturating_sub(old_since);
            }
            account.wait = wait;
            if account.turn != turn {
                account.used += account.held.saturating_sub(self.patience);
                account.held = Duration::ZERO;
                account.turn = turn;
            }
        }
    }

    /// What was left of the seat's reserve when its turn began.
    pub fn reserve_of(&self, seat: u8) -> Duration {
        self.reserve.saturating_sub(self.accounts[usize::from(seat)].used)
    }

    /// For how long the seat may hold up the present stage.
    pub fn allowance(&self, seat: u8) -> Duration {
        (self.patience + self.reserve_of(seat))
            .saturating_sub(self.accounts[usize::from(seat)].held)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Lets seat 1 hold up stages, each given as the round of its turn and its seconds. With a patience of 60
    /// seconds and a reserve of 100, it gives the allowance for a last stage in round `last`.
    fn allowance_after(stages: &[(u32, u64)], last: u32) -> u64 {
        let [patience, reserve] = [60, 100].map(Duration::from_secs);
        let mut tally = Tally { patience, reserve, accounts: Default::default() };
        let mut now = Duration::ZERO;
        for (number, &(round, seconds)) in (0..).zip(stages.iter().chain(&[(last, 0)])) {
            for elapsed in [0, seconds / 2] {
                let at = now + Duration::from_secs(elapsed);
                tally.note(B256::with_last_byte(number), Seats(0b10), at, |_| {
                    ((B256::ZERO, round), now)
                });
            }
            now += Duration::from_secs(seconds);
        }
        assert_eq!(tally.allowance(0), patience + reserve);
        tally.allowance(1).as_secs()
    }

    #[test]
    fn each_turn_gets_the_patience_once_and_all_turns_share_the_reserve() {
        #[rustfmt::skip]
        let table: [(&str, &[_], u32, u64); 6] = [
            ("a first move", &[], 1, 160),
            ("quick moves save nothing up", &[(1, 5), (3, 60)], 5, 160),
            ("slow moves add up", &[(1, 90), (3, 70)], 5, 120),
            ("a slow signature shortens the move after it", &[(1, 50)], 1, 110),
            ("signatures and the move share one patience", &[(1, 50), (1, 50), (1, 50)], 3, 70),
            ("the patience outlasts the reserve", &[(1, 500)], 3, 60),
        ];
        for (situation, stages, last, seconds) in table {
            assert_eq!(allowance_after(stages, last), seconds, "{situation}");
        }
    }
}
