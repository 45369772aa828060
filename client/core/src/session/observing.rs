//! How a session takes a snapshot.

use std::any::Any;
use std::time::Duration;

use rand::rngs::OsRng;

use super::channel_status::ChannelStatus;
use super::seat_driver::SeatDriver;
use super::seat_status::{Risk, SeatStatus};
use super::snapshot::{Countdown, Question, Snapshot, Timer, list_names};
use super::state::{Control, LocalSeat, OWN, Session};
use crate::arena::Seats;
use crate::driver::{AnyDriver, Pressure, StepResult};
use crate::staking::NO_CLOCK;
use crate::units::Wei;

impl Session {
    /// The match as of the last step.
    pub fn snapshot(&mut self) -> Snapshot {
        let question = self.question();
        let countdown = self.countdown();
        let refusal = self.choices.refusal.take().map(|reason| reason.to_string());
        let driver = &self.seats[OWN].driver;
        let record = driver.record();
        let seat = if self.is_staked { driver.seat() } else { Some(self.seats[OWN].number) };
        let roster = self.roster();
        let has_clock = self.is_staked || record.terms.clock != NO_CLOCK;
        let players = self.shown_seats().iter().filter_map(|seat| seat.driver.any_player());
        let views: Vec<&dyn Any> = players.map(|player| player.view()).collect();
        let mut copies = views.iter().map(|&view| self.presenter.view(view));
        let uncovered = self.epilogue.as_ref().and_then(|epilogue| epilogue.view.as_ref());
        let own_view = copies.next();
        let snapshot = Snapshot {
            is_staked: self.is_staked,
            seat,
            story: (self.presenter.story)(&views, &roster.names),
            view: uncovered.map(|view| self.presenter.view(&*view.typed)).or(own_view),
            other_views: copies.collect(),
            question,
            queued: self.choices.queued(),
            refusal,
            has_clock,
            countdown: countdown.filter(|_| has_clock),
            level: (!self.is_staked).then_some(self.level),
            aftermath: self.aftermath(),
            reserve_left: driver.reserve_left().map(|left| left.as_secs()),
            is_out: driver.is_out(),
            sent: self.sent.clone(),
            trouble: self.seats.iter().find_map(|seat| seat.failures.trouble()).cloned(),
            relay_complaints: driver.complaints().iter().map(ToString::to_string).collect(),
            is_finished: self.is_finished(),
            commands_taken: self.commands_taken,
            ..Snapshot::public(driver.invitation(), &self.chain, record, &roster)
        };
        match driver {
            SeatDriver::Arena(driver) => self.complete(driver, snapshot),
            SeatDriver::Friendly(seat) => seat.complete(snapshot),
        }
    }

    /// Adds to a snapshot what only a seat in the Arena has.
    fn complete(&self, driver: &AnyDriver, snapshot: Snapshot) -> Snapshot {
        let (record, time) = (driver.record(), driver.time());
        let within_sentence = |seat: u8| match &snapshot.seats[usize::from(seat)] {
            named if named.has_own_name => named.name.clone(),
            unnamed => unnamed.name.to_lowercase(),
        };
        let list = |seats: Seats| {
            let names: Vec<String> = seats.iter().map(within_sentence).collect();
            list_names(names.iter().map(String::as_str))
        };
        let status = match (SeatStatus::of(record, driver.address(), time), snapshot.countdown) {
            (SeatStatus::InChannel, Some(Countdown { timer, seconds_left, .. })) => {
                SeatStatus::in_channel(timer == Timer::Yours, seconds_left)
            }
            (status, _) => status,
        };
        let is_ringing =
            self.is_staked && snapshot.question.is_some() && driver.pressure() > Pressure::Calm;
        let until_due = driver.time_until_due().filter(|_| is_ringing);
        let moves_at = until_due.map(|time| (self.clock.now() + time).as_millis() as u64);
        Snapshot {
            stand_in: self.choices.stand_in.status(moves_at),
            time,
            channel: ChannelStatus::of(driver, list),
            status: Some(status),
            risk: Risk::of(record, driver.address(), time),
            risks_bond: driver.risks_bond(),
            node_lag: driver.node_lag().map(|lag| lag.as_secs()),
            nodes_disagree: driver.nodes_disagree(),
            unpaid: Wei(driver.unpaid()),
            ..snapshot
        }
    }

    /// The question that the last step left open.
    fn question(&mut self) -> Option<Question> {
        let LocalSeat { driver, control, result, .. } = &self.seats[OWN];
        if *result != StepResult::Asking || *control == Control::Bot {
            self.question = None;
            return None;
        }
        let view = driver.any_player()?.view();
        let round = driver.record().played.len();
        self.question.take_if(|(asked_in, _)| *asked_in != round);
        let ask = || (round, Question { choices: (self.presenter.json.choices)(view, &mut OsRng) });
        Some(self.question.get_or_insert_with(ask).1.clone())
    }

    /// The clock that is running. The chain's time moves a block at a time, and lags if the node does, so
    /// the earliest reading of a deadline stands.
    fn countdown(&mut self) -> Option<Countdown> {
        let driver = &self.seats[OWN].driver;
        let record = driver.record();
        let (deadline, owes, time) = match driver {
            SeatDriver::Arena(driver) => {
                let round = record.current.as_ref().zip(driver.seat());
                let owes = round.is_some_and(|(round, seat)| round.waiting_for().has(seat));
                (driver.deadline()?, owes, driver.latest_time())
            }
            SeatDriver::Friendly(seat) => {
                let (deadline, owes) = seat.deadline()?;
                (deadline, owes, self.clock.now().as_secs())
            }
        };
        let seconds_left = deadline.saturating_sub(time);
        let reading = self.clock.now() + Duration::from_secs(seconds_left);
        let earlier = self.deadline.filter(|&(known, _)| known == deadline);
        let ends_at = earlier.map_or(reading, |(_, earlier)| earlier.min(reading));
        self.deadline = Some((deadline, ends_at));

        let timer = if record.window.is_some() {
            Timer::Dispute
        } else if owes {
            Timer::Yours
        } else {
            Timer::Theirs
        };
        Some(Countdown { timer, ends_at: ends_at.as_millis() as u64, seconds_left })
    }
}
