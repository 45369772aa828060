//! How much of a move's time is left when the client steps in.

use std::time::Duration;

use crate::chain::Profile;

const LONGEST_COUNTDOWN: Duration = Duration::from_secs(30);
/// A seat that cannot move waits until no more than this is left.
pub(super) const TIME_TO_RESIGN: Duration = Duration::from_secs(180);
/// The blocks that a transaction is given at the least.
const BLOCKS_TO_BE_MINED: u32 = 3;

/// How pressing a move is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Pressure {
    /// There is time to think.
    Calm,
    /// The person's time is nearly up, and a countdown runs.
    Ringing,
    /// The move must be made now.
    Due,
}

/// The time that is left when each [`Pressure`] begins.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Margins {
    ringing: Duration,
    pub due: Duration,
    /// A seat that still cannot make its move then resigns, which at least saves the bond.
    pub hopeless: Duration,
}

impl Margins {
    /// The margins of a move over relays, for which there is this much time.
    pub fn in_channel(time: Duration) -> Self {
        Self::leaving(time, Duration::ZERO)
    }

    /// The margins of a move on the chain. On a short clock they come earlier, to leave it some blocks.
    pub fn on_chain(time: Duration, profile: &Profile) -> Self {
        let blocks = if profile.mines_on_demand { 0 } else { BLOCKS_TO_BE_MINED };
        Self::leaving(time, profile.block_time.saturating_mul(blocks).min(time / 3))
    }

    fn leaving(time: Duration, delivery: Duration) -> Self {
        let countdown = LONGEST_COUNTDOWN.min(time / 16);
        let due = (time / 4 - countdown).max(delivery);
        let hopeless = TIME_TO_RESIGN.min(time / 8).max(delivery * 2 / 3);
        Self { ringing: due + countdown, due, hopeless }
    }

    /// The margins for a seat that has `left` of a `whole` reserve. A person gets the first half of it. The
    /// second is kept for a lost connection, so a move is then due within its free time.
    pub fn with_reserve(self, whole: Duration, left: Duration) -> Self {
        let kept = left.min(whole / 2);
        let spare = left - kept;
        let due = (kept + self.due.saturating_sub(spare)).max(self.due);
        Self { ringing: due + (self.ringing - self.due), due, ..self }
    }

    /// The pressure when this much time is left.
    pub fn pressure(&self, left: Duration) -> Pressure {
        if left <= self.due {
            Pressure::Due
        } else if left <= self.ringing {
            Pressure::Ringing
        } else {
            Pressure::Calm
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chain::Network;

    #[test]
    fn the_client_rings_at_three_quarters_unless_a_transaction_needs_longer() {
        for (chain_id, clock, seconds) in [
            (11_155_111, 600, [150, 120, 75]),
            (11_155_111, 120, [43, 36, 24]),
            (11_155_111, 86_400, [21_600, 21_570, 180]),
            (84_532, 60, [15, 11, 7]),
        ] {
            let profile = Profile::of(Network { chain_id, local: false });
            let Margins { ringing, due, hopeless } =
                Margins::on_chain(Duration::from_secs(clock), &profile);
            assert_eq!([ringing, due, hopeless].map(|left| left.as_secs()), seconds, "{clock}");
        }
    }

    #[test]
    fn the_bot_moves_once_half_of_the_reserve_is_used() {
        let seconds = Duration::from_secs;
        let free = Margins::in_channel(seconds(640));
        assert_eq!(free.due, seconds(130));
        // The columns are the whole reserve, what is left of it, and the seconds that the person gets.
        for (whole, left, thinking) in [
            (900, 900, 640 + 450),
            (900, 600, 640 + 150),
            (900, 450, 510),
            (900, 100, 510),
            (0, 0, 510),
        ] {
            let margins = free.with_reserve(seconds(whole), seconds(left));
            assert_eq!(seconds(640 + left) - margins.due, seconds(thinking), "{left} of {whole}");
            assert_eq!(margins.ringing - margins.due, LONGEST_COUNTDOWN);
        }
    }
}
