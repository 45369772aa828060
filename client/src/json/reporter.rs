//! Turns a run of snapshots into the events that tell what has changed.

use anyhow::Result;
use fogbound_core::session::{ChannelStatus, MoveMade, SeatSummary, Snapshot, StandInStatus};

use super::event::Event;
use crate::words::retelling::{Retelling, Retold, common_start};
use crate::words::warnings;

/// What a program has been told so far.
#[derive(Default)]
pub struct Reporter {
    has_started: bool,
    moves: Vec<MoveMade>,
    story: Retelling,
    remarks: usize,
    revelations: usize,
    sent: usize,
    channel: Option<ChannelStatus>,
    trouble: Option<String>,
    complaints: Vec<String>,
    /// Whether a countdown ran, whether the bot played on, and how many choices it had made.
    stand_in: (bool, bool, usize),
    commands_taken: u64,
}

impl Reporter {
    /// Prints all that is new in a snapshot, but for its question.
    pub fn report(&mut self, snapshot: &Snapshot) -> Result<()> {
        self.events(snapshot)?.iter().try_for_each(Event::print)
    }

    fn events(&mut self, snapshot: &Snapshot) -> Result<Vec<Event>> {
        let mut events = Vec::new();
        if snapshot.has_started && !self.has_started {
            events.push(start(snapshot));
        }
        self.has_started = snapshot.has_started;

        events.extend(snapshot.sent[self.sent..].iter().copied().map(Event::Sent));
        self.sent = snapshot.sent.len();

        let moves = common_start(&self.moves, &snapshot.moves);
        let Retold { kept: story, taken_back } =
            self.story.update(snapshot.names(), &snapshot.story);
        if moves < self.moves.len() || taken_back > 0 {
            events.push(Event::Rewind { moves, story });
        }
        events.extend(snapshot.moves[moves..].iter().copied().map(Event::Move));
        events
            .extend(snapshot.story[story..].iter().map(|text| Event::Story { text: text.clone() }));
        self.moves.clone_from(&snapshot.moves);

        for &remark in &snapshot.remarks[self.remarks..] {
            events.push(Event::Talk { remark, name: snapshot.name(remark.seat).to_owned() });
        }
        self.remarks = snapshot.remarks.len();

        if snapshot.has_channel && snapshot.channel != self.channel {
            self.channel.clone_from(&snapshot.channel);
            events.extend(snapshot.channel.clone().map(Event::Channel));
        }
        if snapshot.relay_complaints != self.complaints {
            self.complaints.clone_from(&snapshot.relay_complaints);
            events.push(Event::Relays { complaints: self.complaints.clone() });
        }
        let StandInStatus { moves_at, is_playing, choices } = snapshot.stand_in;
        if self.stand_in != (moves_at.is_some(), is_playing, choices) {
            self.stand_in = (moves_at.is_some(), is_playing, choices);
            let seconds_left = warnings::time_until_bot(snapshot).map(|left| left.as_secs());
            events.push(Event::StandIn { seconds_left, is_playing, choices });
        }
        let missing = snapshot
            .missing_round
            .map(|round| format!("no relay has round {round} of the channel"));
        let trouble = warnings::trouble(snapshot).or(missing);
        let gas_needed = snapshot.trouble.as_ref().and_then(|trouble| trouble.gas_needed);
        // A program that has allowed too little gas must be told again.
        let is_still_needed =
            gas_needed.is_some() && snapshot.commands_taken != self.commands_taken;
        if trouble != self.trouble || is_still_needed {
            self.trouble.clone_from(&trouble);
            events.extend(trouble.map(|reason| Event::Trouble { reason, gas_needed }));
        }
        self.commands_taken = snapshot.commands_taken;

        events.extend(snapshot.refusal.clone().map(|reason| Event::Refused { reason }));
        if let Some(aftermath) = &snapshot.aftermath {
            events.extend(
                aftermath.revelations.iter().skip(self.revelations).cloned().map(Event::Secrets),
            );
            self.revelations = aftermath.revelations.len();
        }
        if snapshot.is_all_told() {
            events.push(end(snapshot)?);
        }
        Ok(events)
    }
}

fn start(snapshot: &Snapshot) -> Event {
    Event::Start {
        game: snapshot.game.clone(),
        id: snapshot.id,
        seat: snapshot.seat,
        friendly: snapshot.is_friendly,
        players: snapshot.seats.iter().filter_map(|seat| seat.player).collect(),
        stake: snapshot.stake,
        bond: snapshot.bond,
        clock: snapshot.clock,
    }
}

fn end(snapshot: &Snapshot) -> Result<Event> {
    let seats_that = |test: fn(&SeatSummary) -> bool| {
        (0..=u8::MAX)
            .zip(&snapshot.seats)
            .filter(|(_, seat)| test(seat))
            .map(|(number, _)| number)
            .collect()
    };
    Ok(Event::End {
        winners: snapshot.winners.clone().unwrap_or_default(),
        seat: snapshot.seat,
        payouts: snapshot.seats.iter().map(|seat| seat.paid).collect(),
        unpaid: snapshot.unpaid,
        resigned: seats_that(|seat| seat.resigned),
        slashed: seats_that(|seat| seat.slashed),
        cheated: seats_that(|seat| seat.cheated),
        view: serde_json::to_value(&snapshot.view)?,
        figures: snapshot.aftermath.iter().flat_map(|it| it.figures.clone()).collect(),
        board: snapshot.board.clone(),
    })
}
