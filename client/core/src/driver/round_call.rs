//! What a seat owes the Arena in a round on the chain, as a pure function of what it knows.

use crate::arena::Played;

/// What a seat does next on the chain.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum RoundCall {
    /// Nothing is up to this seat.
    Wait,
    /// All moves are in, and anybody may open the next round.
    Advance,
    /// The clock has run out, and anybody may slash the late.
    Slash,
    /// The other seat's move is false.
    Challenge,
    /// The other seat has called this seat's move false.
    Justify,
    /// The seat gives up.
    Resign,
    /// The seat offers to return to the channel, or else moves if it owes a move.
    Play,
    /// The seat moves now, because half of its time is gone.
    Move,
}

/// What one seat knows from the record and the time.
#[derive(Clone, Copy, Debug)]
pub(super) struct RoundFacts<'a> {
    pub seat: u8,
    pub current: &'a Played,
    /// A time that the chain has surely reached.
    pub now: u64,
    /// The latest that the chain's time may be.
    pub latest: u64,
    /// The free seconds that each round has.
    pub clock: u32,
    /// Whether the round's opening has the confirmations that the terms ask for.
    pub is_confirmed: bool,
    /// Whether the last move went unchecked, and the Rules refuse it at home.
    pub is_last_move_false: bool,
    /// Whether this seat wants to give up.
    pub is_resigning: bool,
}

/// What the round needs from this seat now.
pub(super) fn round_call(facts: RoundFacts<'_>) -> RoundCall {
    let round = &facts.current.round;
    let waiting_for = facts.current.waiting_for();
    let owes = waiting_for.has(facts.seat);
    if !round.live.has(facts.seat) {
        return RoundCall::Wait;
    }
    if waiting_for.is_empty() {
        return RoundCall::Advance;
    }
    let late = facts.current.late_at(facts.now);
    if !late.is_empty() {
        // A late seat gains by slashing only if all are late, and the stakes go back.
        let would_lose = late.has(facts.seat) && late != round.live;
        return if would_lose { RoundCall::Wait } else { RoundCall::Slash };
    }
    // Either call wins the match, and names the move, so that it needs no confirmations.
    if round.is_challenged {
        return if owes { RoundCall::Justify } else { RoundCall::Wait };
    }
    if facts.is_last_move_false {
        return RoundCall::Challenge;
    }
    if facts.is_resigning {
        return RoundCall::Resign;
    }
    // Answering a move that a reorg can still take back would give its sender a free probe.
    // Being slashed is worse, so confirmations get only the first half of the clock.
    if round.deadline.saturating_sub(facts.latest) < u64::from(facts.clock / 2) {
        return if owes { RoundCall::Move } else { RoundCall::Wait };
    }
    if facts.is_confirmed { RoundCall::Play } else { RoundCall::Wait }
}

#[cfg(test)]
mod tests {
    use super::RoundCall::*;
    use super::*;
    use crate::arena::{Recorded, Round, Seats};

    /// A round of 100 seconds that ends at 1000, in which the seats in `moved` have made their moves.
    fn round(live: u8, owing: u8, moved: u8) -> Played {
        let round = Round {
            number: 1,
            live: Seats(live),
            owing: Seats(owing),
            deadline: 1000,
            ..Round::default()
        };
        let moves = Seats(moved).iter().map(|seat| Recorded { seat, data: Default::default() });
        Played { moves: moves.collect(), ..Played::new(round, 0) }
    }

    #[test]
    fn each_situation_of_seat_0_gets_its_call() {
        let own_turn = round(0b11, 0b01, 0);
        let their_turn = round(0b11, 0b10, 0);
        #[rustfmt::skip]
        let table = [
            // The columns are the round, the time, whether it is confirmed, and whether the seat resigns.
            ("a move is owed", &own_turn, 900, true, false, Play),
            ("the round lacks confirmations", &own_turn, 950, false, false, Wait),
            ("half of the clock is gone", &own_turn, 951, false, false, Move),
            ("the last second", &own_turn, 1000, true, false, Move),
            ("this seat is late", &own_turn, 1001, true, false, Wait),
            ("a late seat cannot resign", &own_turn, 1001, true, true, Wait),
            ("resigning needs no confirmations", &own_turn, 900, false, true, Resign),
            ("the others may return to the channel", &their_turn, 900, true, false, Play),
            ("the opponent's last second", &their_turn, 1000, true, false, Wait),
            ("the opponent is late", &their_turn, 1001, true, false, Slash),
            ("slashing beats resigning", &their_turn, 1001, true, true, Slash),
            ("all are late", &round(0b11, 0b11, 0), 1001, true, false, Slash),
            ("only the other mover is late", &round(0b11, 0b11, 0b01), 1001, true, false, Slash),
            ("all moves are in", &round(0b11, 0b11, 0b11), 1001, false, true, Advance),
            ("this seat is out", &round(0b110, 0b110, 0b010), 1001, true, true, Wait),
        ];
        for (situation, current, now, is_confirmed, is_resigning, call) in table {
            let facts = RoundFacts {
                seat: 0,
                current,
                now,
                latest: now,
                clock: 100,
                is_confirmed,
                is_last_move_false: false,
                is_resigning,
            };
            assert_eq!(round_call(facts), call, "{situation}");
        }
    }

    #[test]
    fn reserves_and_challenges_change_the_call_of_seat_0() {
        let with = |owing, reserves: [u32; 2], is_challenged| {
            let mut current = round(0b11, owing, 0);
            current.round.reserves[..2].copy_from_slice(&reserves);
            current.round.is_challenged = is_challenged;
            current
        };
        #[rustfmt::skip]
        let table = [
            // The columns are the round, the time, whether the last move is false, and whether the seat resigns.
            ("the reserve's last second", with(0b01, [50, 0], false), 1050, false, false, Move),
            ("the reserve is gone", with(0b01, [50, 99], false), 1051, false, false, Wait),
            ("the opponent has a reserve", with(0b10, [0, 50], false), 1050, false, false, Wait),
            ("the opponent's is gone", with(0b10, [99, 50], false), 1051, false, false, Slash),
            ("the other mover is late first", with(0b11, [99, 50], false), 1051, false, true, Slash),
            ("this mover is late first", with(0b11, [50, 99], false), 1051, false, false, Wait),
            ("a false move", with(0b01, [50, 50], false), 900, true, false, Challenge),
            ("a challenge beats resigning", with(0b01, [50, 50], false), 1050, true, true, Challenge),
            ("it is too late to challenge", with(0b01, [50, 50], false), 1051, true, false, Wait),
            ("a false challenge", with(0b01, [50, 50], true), 900, false, true, Justify),
            ("the challenged seat has time", with(0b10, [0, 50], true), 1050, true, true, Wait),
            ("it has none left", with(0b10, [0, 50], true), 1051, true, false, Slash),
        ];
        for (situation, current, now, is_last_move_false, is_resigning, call) in table {
            let facts = RoundFacts {
                seat: 0,
                current: &current,
                now,
                latest: now,
                clock: 100,
                is_confirmed: false,
                is_last_move_false,
                is_resigning,
            };
            assert_eq!(round_call(facts), call, "{situation}");
        }
    }

    #[test]
    fn a_time_that_is_not_sure_hurries_a_move_and_slashes_nobody() {
        for (current, call) in [(round(0b11, 0b01, 0), Move), (round(0b11, 0b10, 0), Wait)] {
            let facts = RoundFacts {
                seat: 0,
                current: &current,
                now: 900,
                latest: 1100,
                clock: 100,
                is_confirmed: false,
                is_last_move_false: false,
                is_resigning: false,
            };
            assert_eq!(round_call(facts), call);
        }
    }
}
