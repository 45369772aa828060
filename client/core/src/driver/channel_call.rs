//! When a seat in a channel must go to the Arena. A wrong answer here loses money, so it is a pure
//! function of what the seat knows.

use std::time::Duration;

use super::outcome::ChannelState;
use crate::arena::{Round, Seats};

/// How long a seat waits for an answer that needs no thought, if it has another way to go on.
pub(super) const BRIEF_WAIT: Duration = Duration::from_secs(5);
/// How long the others leave it to a winner to pay for settling.
pub(super) const SETTLING_TIME: Duration = Duration::from_secs(60);

/// A transaction that a channel can need.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum ChannelCall {
    /// Ends a dispute whose time is up, so that play goes on from its state.
    Close,
    /// Pays out a resignation that both seats have signed.
    Concede,
    /// Pays out a final state that all have signed.
    Settle,
    /// Shows a dispute a later state than the one that it has.
    Answer,
    /// Gives up without the others' signatures, which opens a dispute unless one is open.
    Resign,
    /// Tells a dispute that the seat has no later state, so that it can close early.
    Confirm,
    /// Opens a dispute with the latest state.
    Dispute,
}

/// A dispute that the Arena has open.
#[derive(Clone, Copy, Debug)]
pub(super) struct OpenDispute {
    /// Whether the time for showing states is up.
    pub is_over: bool,
    /// The number of the latest round that it has been shown.
    pub round: u32,
    /// The seats that have resigned in it.
    pub resigning: Seats,
    /// The seats that have confirmed its state.
    pub confirmed: Seats,
}

/// What one seat knows from the record, the transcript and the time.
#[derive(Clone, Debug)]
pub(super) struct ChannelFacts {
    pub seat: u8,
    pub seats: usize,
    /// The latest state that all have signed.
    pub latest: Round,
    /// The seat whose resignation both have signed.
    pub conceded_by: Option<u8>,
    /// Whether a message has shown that the channel cannot go on.
    pub is_faulty: bool,
    /// Whether the round waits for somebody other than this seat.
    pub is_held_up: bool,
    /// Whether this seat wants to give up.
    pub is_resigning: bool,
    /// The state that keeps this seat from signing, if there is one.
    pub pause: Option<ChannelState>,
    pub dispute: Option<OpenDispute>,
    /// How long the channel has stood still.
    pub waited: Duration,
    /// The free time that the terms give each turn.
    pub patience: Duration,
    /// How long it may stand still at this stage, with what is left of the reserves.
    pub allowance: Duration,
    /// Whether the seat has stopped signing in this epoch.
    pub has_stopped: bool,
    /// The latest round in which the seat may have moved, if it can be sure of that.
    pub reached: Option<u32>,
}

/// The transaction that the channel needs from this seat now, if it needs one.
pub(super) fn channel_call(facts: &ChannelFacts) -> Option<ChannelCall> {
    let ChannelFacts { seat, latest, dispute, waited, patience, .. } = facts;

    // The Arena takes no more states, and nothing goes on until somebody closes the dispute.
    if dispute.is_some_and(|dispute| dispute.is_over) {
        return Some(ChannelCall::Close);
    }
    // A reorg may yet undo the channel, and nobody signs before its confirmations.
    if facts.pause == Some(ChannelState::Opening) {
        return None;
    }

    // The first winner pays for the payout. The others pay only if it stays away, or if a dispute
    // could otherwise close on an earlier state.
    let should_pay = |winners: Seats| {
        winners.first() == Some(*seat)
            || dispute.is_some()
            || *waited >= SETTLING_TIME.min(*patience)
    };
    if let Some(loser) = facts.conceded_by {
        return should_pay(latest.live.without(Seats::only(loser))).then_some(ChannelCall::Concede);
    }
    if latest.owing.is_empty() {
        return should_pay(latest.winners(facts.seats).unwrap_or_default())
            .then_some(ChannelCall::Settle);
    }

    if let Some(dispute) = dispute {
        // A dispute that closed on an earlier state would take back moves that others have seen. The
        // state also decides on a resigning seat's bond, so it is shown first.
        if latest.number > dispute.round {
            return Some(ChannelCall::Answer);
        }
        // The Arena takes one resignation from each seat, and none from the last that is left.
        let is_last = latest.live.without(dispute.resigning) == Seats::only(*seat);
        let can_resign = !dispute.resigning.has(*seat) && !is_last;
        if facts.is_resigning && can_resign {
            return Some(ChannelCall::Resign);
        }
        let has_nothing_later = facts.reached.is_some_and(|reached| reached <= dispute.round);
        return (has_nothing_later && !dispute.confirmed.has(*seat))
            .then_some(ChannelCall::Confirm);
    }

    // One opponent gets a moment to sign the resignation, which saves a dispute. Several cannot.
    if facts.is_resigning {
        let is_due = latest.live.count() > 2 || *waited >= BRIEF_WAIT.min(*patience);
        return is_due.then_some(ChannelCall::Resign);
    }

    // A seat does not dispute its own thinking time. It does if it cannot sign, since its move could
    // then never go out.
    let is_overdue = match facts.pause {
        Some(_) => waited > patience,
        None => facts.is_held_up && *waited > facts.allowance,
    };
    (facts.is_faulty || facts.has_stopped || is_overdue).then_some(ChannelCall::Dispute)
}

#[cfg(test)]
mod tests {
    use alloy::sol_types::SolValue;

    use super::ChannelCall::*;
    use super::*;

    const PATIENCE: u64 = 200;

    /// Seat 0 of two waits for seat 1's move in round 5, and has only just begun to.
    fn waiting() -> ChannelFacts {
        let latest = Round { number: 5, live: Seats(0b11), owing: Seats(0b10), ..Round::default() };
        ChannelFacts {
            seat: 0,
            seats: 2,
            latest,
            conceded_by: None,
            is_faulty: false,
            is_held_up: true,
            is_resigning: false,
            pause: None,
            dispute: None,
            waited: Duration::ZERO,
            patience: Duration::from_secs(PATIENCE),
            allowance: Duration::from_secs(PATIENCE),
            has_stopped: false,
            reached: None,
        }
    }

    impl ChannelFacts {
        fn after(self, seconds: u64) -> Self {
            Self { waited: Duration::from_secs(seconds), ..self }
        }

        fn with_patience(self, seconds: u64) -> Self {
            Self { patience: Duration::from_secs(seconds), ..self }
        }

        fn own_turn(self) -> Self {
            Self { is_held_up: false, ..self }
        }

        fn faulty(self) -> Self {
            Self { is_faulty: true, ..self }
        }

        fn resigning(self) -> Self {
            Self { is_resigning: true, ..self }
        }

        fn paused(self, pause: ChannelState) -> Self {
            Self { pause: Some(pause), ..self }
        }

        fn conceded_by(self, seat: u8) -> Self {
            Self { conceded_by: Some(seat), ..self }
        }

        fn of_three(self) -> Self {
            Self { seats: 3, latest: Round { live: Seats(0b111), ..self.latest }, ..self }
        }

        fn ended(self, shares: [u32; 2]) -> Self {
            let state = shares.to_vec().abi_encode().into();
            Self { latest: Round { owing: Seats(0), state, ..self.latest }, ..self }
        }

        fn disputed(self, round: u32, resigning: u8) -> Self {
            let dispute = OpenDispute {
                is_over: false,
                round,
                resigning: Seats(resigning),
                confirmed: Seats(0),
            };
            Self { dispute: Some(dispute), ..self.paused(ChannelState::Dispute) }
        }

        fn with_reserve(self, seconds: u64) -> Self {
            Self { allowance: self.patience + Duration::from_secs(seconds), ..self }
        }

        fn sure_of(self, round: u32) -> Self {
            Self { reached: Some(round), ..self }
        }

        fn confirmed_by(self, seats: u8) -> Self {
            let confirmed = Seats(seats);
            Self { dispute: self.dispute.map(|open| OpenDispute { confirmed, ..open }), ..self }
        }

        fn too_late(self) -> Self {
            Self { dispute: self.dispute.map(|open| OpenDispute { is_over: true, ..open }), ..self }
        }
    }

    #[test]
    fn each_situation_gets_its_call() {
        use ChannelState::{Opening, Stale};
        let late = PATIENCE + 1;
        #[rustfmt::skip]
        let table = [
            ("the opponent is thinking", waiting(), None),
            ("the last second of patience", waiting().after(PATIENCE), None),
            ("the opponent is late", waiting().after(late), Some(Dispute)),
            ("this seat is the late one", waiting().own_turn().after(late), None),
            ("this seat cannot sign for a while", waiting().own_turn().paused(Stale), None),
            ("this seat cannot sign for too long", waiting().own_turn().paused(Stale).after(late), Some(Dispute)),
            ("an invalid move came", waiting().faulty(), Some(Dispute)),
            ("the channel lacks confirmations", waiting().faulty().resigning().paused(Opening).after(late), None),

            ("a dispute has the latest state", waiting().disputed(5, 0).faulty().after(late), None),
            ("a dispute has a later state", waiting().disputed(6, 0), None),
            ("a dispute has an earlier state", waiting().disputed(4, 0), Some(Answer)),
            ("a dispute is over", waiting().disputed(5, 0).too_late(), Some(Close)),
            ("it is too late to answer", waiting().disputed(4, 0).too_late(), Some(Close)),
            ("it is too late to settle", waiting().ended([1, 0]).disputed(4, 0).too_late(), Some(Close)),

            ("the opponent has a reserve", waiting().with_reserve(50).after(PATIENCE + 50), None),
            ("its reserve is gone", waiting().with_reserve(50).after(late + 50), Some(Dispute)),
            ("no reserve helps a seat that cannot sign", waiting().with_reserve(50).paused(Stale).after(late), Some(Dispute)),
            ("a reorg has undone a confirmed dispute", ChannelFacts { has_stopped: true, ..waiting().own_turn() }, Some(Dispute)),

            ("the seat has nothing later", waiting().disputed(5, 0).sure_of(5).confirmed_by(0b10), Some(Confirm)),
            ("it has said so", waiting().disputed(5, 0).sure_of(5).confirmed_by(0b01), None),
            ("it has moved in a state that it cannot show", waiting().disputed(5, 0).sure_of(6), None),
            ("showing comes before confirming", waiting().disputed(4, 0).sure_of(5), Some(Answer)),
            ("resigning comes before confirming", waiting().resigning().disputed(5, 0).sure_of(5), Some(Resign)),

            ("this seat has won", waiting().ended([1, 0]), Some(Settle)),
            ("the first seat pays for a draw", waiting().ended([1, 1]), Some(Settle)),
            ("the second does not", ChannelFacts { seat: 1, ..waiting().ended([1, 1]) }, None),
            ("the winner has time to settle", waiting().ended([0, 1]).after(59), None),
            ("the winner stays away", waiting().ended([0, 1]).after(60), Some(Settle)),
            ("a short patience shortens that", waiting().ended([0, 1]).with_patience(9).after(9), Some(Settle)),
            ("a finished game is disputed", waiting().ended([0, 1]).disputed(4, 0), Some(Settle)),
            ("a win is not resigned", waiting().ended([1, 0]).resigning().after(late), Some(Settle)),

            ("the opponent has conceded", waiting().conceded_by(1), Some(Concede)),
            ("this seat has conceded", waiting().conceded_by(0).resigning().after(59), None),
            ("the winner does not collect", waiting().conceded_by(0).resigning().after(60), Some(Concede)),
            ("a concession is disputed", waiting().conceded_by(0).disputed(4, 0), Some(Concede)),

            ("the opponent may sign a resignation", waiting().resigning().faulty().after(4), None),
            ("the opponent does not sign it", waiting().resigning().after(5), Some(Resign)),
            ("two opponents cannot sign it", waiting().of_three().resigning(), Some(Resign)),
            ("resigning in a dispute", waiting().resigning().disputed(5, 0), Some(Resign)),
            ("the latest state comes first", waiting().resigning().disputed(4, 0), Some(Answer)),
            ("the dispute has the resignation", waiting().resigning().disputed(5, 0b01), None),
            ("the last seat cannot resign", waiting().resigning().disputed(5, 0b10), None),
            ("the last but one can", waiting().of_three().resigning().disputed(5, 0b010), Some(Resign)),
        ];
        for (situation, facts, call) in table {
            assert_eq!(channel_call(&facts), call, "{situation}");
        }
    }
}
