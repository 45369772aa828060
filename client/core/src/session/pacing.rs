//! When the bots of a practice match move, so that a person can follow them.

use std::time::Duration;

/// Who has chosen when. Times are a clock's uptime.
pub(super) struct Pacing {
    pace: Duration,
    /// For each place, from when its bot may answer the person's last choice, until it has.
    answers_from: Vec<Option<Duration>>,
    /// The round and the time of the last choice of any bot.
    last: Option<(u32, Duration)>,
}

impl Pacing {
    pub fn new(pace: Duration, places: usize) -> Self {
        Self { pace, answers_from: vec![None; places], last: None }
    }

    /// Notes a choice of the person's. One who has more choices lined up is in a hurry, and gets no pause.
    pub fn note_person(&mut self, now: Duration, is_in_a_hurry: bool) {
        let pause = if is_in_a_hurry { Duration::ZERO } else { self.pace / 3 };
        self.answers_from.fill(Some(now + pause));
    }

    /// Says whether the bot in `place` makes its choice for `round` now. Bots that move at once share a pause.
    pub fn lets_choose(&mut self, place: usize, round: u32, now: Duration) -> bool {
        let after_bots = self.last.filter(|&(last, _)| last != round).map(|(_, at)| at + self.pace);
        let is_due = self.answers_from[place].or(after_bots).is_none_or(|due| now >= due);
        if is_due {
            self.answers_from[place] = None;
            self.last = Some((round, now));
        }
        is_due
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The first millisecond from `start` on at which the bot in `place` chooses.
    fn chooses_at(pacing: &mut Pacing, place: usize, round: u32, start: u64) -> u64 {
        (start..).find(|&now| pacing.lets_choose(place, round, Duration::from_millis(now))).unwrap()
    }

    #[test]
    fn a_bot_answers_a_person_quickly_and_follows_a_bot_slowly() {
        let pacing = &mut Pacing::new(Duration::from_millis(900), 3);
        assert_eq!(chooses_at(pacing, 1, 0, 0), 0);
        assert_eq!(chooses_at(pacing, 2, 0, 0), 0);
        assert_eq!(chooses_at(pacing, 1, 1, 0), 900);

        pacing.note_person(Duration::from_millis(1000), false);
        assert_eq!(chooses_at(pacing, 1, 3, 1000), 1300);
        assert_eq!(chooses_at(pacing, 2, 4, 1300), 1300);
        assert_eq!(chooses_at(pacing, 1, 5, 1300), 2200);

        pacing.note_person(Duration::from_millis(2300), true);
        assert_eq!(chooses_at(pacing, 1, 7, 2300), 2300);
    }
}
