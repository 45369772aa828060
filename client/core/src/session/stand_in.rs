//! The bot as a stand-in for a person who has walked away from a stake.

use schemars::JsonSchema;
use serde::Serialize;

use crate::driver::{Occasion, Pressure};

/// What the bot does for a player who is about to run out of time.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, JsonSchema)]
pub struct StandInStatus {
    /// While a countdown runs, when the bot will move, in milliseconds since 1970 by this machine's clock.
    pub moves_at: Option<u64>,
    /// Whether it makes every move at once, until the player takes over.
    pub is_playing: bool,
    /// How many choices it has made in this session.
    pub choices: usize,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum State {
    #[default]
    Idle,
    /// The countdown has begun in this round. A player who has shown a sign of life since is present.
    Counting {
        round: u32,
        is_present: bool,
    },
    Playing,
}

/// Decides when the bot chooses in a person's place.
#[derive(Default)]
pub(super) struct StandIn {
    state: State,
    choices: usize,
    /// Whether the session has taken a step. Whoever has just started it is there.
    has_stepped: bool,
}

impl StandIn {
    /// Says whether the bot makes the choice that the person has not made.
    pub fn takes(&mut self, Occasion { round, pressure }: Occasion) -> bool {
        // Another process of the player's may have been the first to move for them.
        if let State::Counting { round: counted, is_present } = self.state
            && counted != round
        {
            self.state = if is_present { State::Idle } else { State::Playing };
        }
        if self.state == State::Idle && pressure > Pressure::Calm {
            self.state = State::Counting { round, is_present: !self.has_stepped };
        }
        if pressure == Pressure::Due && self.state == (State::Counting { round, is_present: false })
        {
            self.state = State::Playing;
        }
        let takes = pressure == Pressure::Due || self.state == State::Playing;
        self.choices += usize::from(takes);
        takes
    }

    /// Notes that a step has ended without an error.
    pub fn note_step(&mut self) {
        self.has_stepped = true;
    }

    /// Notes a sign of life. The bot still makes a move that would otherwise be late.
    pub fn hand_back(&mut self) {
        match &mut self.state {
            State::Counting { is_present, .. } => *is_present = true,
            state => *state = State::Idle,
        }
    }

    /// What a snapshot says, with this end of a countdown.
    pub fn status(&self, moves_at: Option<u64>) -> StandInStatus {
        StandInStatus { moves_at, is_playing: self.state == State::Playing, choices: self.choices }
    }
}

#[cfg(test)]
mod tests {
    use super::Pressure::*;
    use super::*;

    /// Runs a script, and gives the rounds in which the bot chose. `None` is a key press.
    fn bot_rounds(script: &[Option<(u32, Pressure)>]) -> Vec<u32> {
        let mut stand_in = StandIn::default();
        let mut rounds = Vec::new();
        for &line in script {
            match line {
                None => stand_in.hand_back(),
                Some((round, pressure)) => {
                    rounds.extend(stand_in.takes(Occasion { round, pressure }).then_some(round));
                    stand_in.note_step();
                }
            }
        }
        rounds
    }

    #[test]
    fn the_bot_plays_from_the_end_of_a_countdown_until_a_sign_of_life() {
        let key = None;
        let [calm, ringing, due] = [Calm, Ringing, Due].map(|pressure| Some((1, pressure)));
        let [next, after_next] = [3, 5].map(|round| Some((round, Calm)));
        #[rustfmt::skip]
        let table: [(&str, &[_], &[u32]); 7] = [
            ("the player thinks", &[calm, ringing], &[]),
            ("the player has left", &[calm, ringing, due, next, after_next], &[1, 3, 5]),
            ("the machine slept through the countdown", &[calm, due, next], &[1, 3]),
            ("the player comes back", &[calm, ringing, due, next, key, after_next], &[1, 3]),
            ("the player is there, and too slow", &[calm, ringing, key, due, next], &[1]),
            ("the player resumes at the last moment", &[due, next], &[1]),
            ("a guard has made the late move", &[calm, ringing, next], &[3]),
        ];
        for (situation, script, rounds) in table {
            assert_eq!(bot_rounds(script), rounds, "{situation}");
        }
    }
}
