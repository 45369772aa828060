//! The line under the game, which says what to do or to wait for, and the line of keys.

use fogbound_core::ChannelState;
use fogbound_core::session::{GasNeeded, Outcome, RematchStatus, list_names};
use fogbound_core::talk::Phrase;
use fogbound_core::text::capitalised;
use ratatui::style::{Color, Stylize};
use ratatui::text::{Line, Span};

use super::state::{Mode, Ui};
use crate::game::{Playable, Screen};
use crate::terminal::key_line;
use crate::words::{ending, report, warnings};

impl<G: Playable> Ui<'_, G> {
    pub(super) fn prompt(&self) -> Span<'static> {
        let now = &self.session.now;
        match self.mode {
            Mode::Talking => {
                let listed = (1..)
                    .zip(Phrase::ALL)
                    .map(|(key, it)| format!("{key}\u{a0}{}", it.text().replace(' ', "\u{a0}")));
                format!("Say: {}", listed.collect::<Vec<_>>().join("  ")).cyan()
            }
            _ if now.is_finished => self.verdict(),
            Mode::Quitting => {
                "l leaves for now, with the clock running. r resigns. Any other key stays."
                    .yellow()
                    .bold()
            }
            Mode::ConfirmingResignation if now.is_friendly || !now.is_staked => {
                "Resign? y/n".yellow().bold()
            }
            Mode::ConfirmingResignation => {
                let bond = if now.risks_bond { ", and your bond" } else { "" };
                format!("Resign and lose your stake of {}{bond}? y/n", now.stake).yellow().bold()
            }
            Mode::Leaving => "Resigning. Press Ctrl-C again to leave at once.".yellow(),
            Mode::Playing | Mode::Reading(_) | Mode::Left => self.state_of_play(),
        }
    }

    /// The colour of a win, a draw or a loss.
    pub(super) fn result_colour(&self) -> Color {
        match self.session.now.result().map(|result| result.outcome) {
            Some(Outcome::Won) => Color::Green,
            Some(Outcome::Lost) => Color::Red,
            Some(Outcome::Drew) | None => Color::Yellow,
        }
    }

    /// Who has won, and where the wish for a rematch stands.
    fn verdict(&self) -> Span<'static> {
        let rematch = match self.session.now.rematch() {
            RematchStatus::Offered => " A rematch is on offer: press r.",
            RematchStatus::Asked => " Waiting for an answer to your rematch…",
            _ => "",
        };
        (ending::outcome(&self.session.now).remove(0) + rematch).fg(self.result_colour()).bold()
    }

    /// What the player should do or wait for. The most pressing thing is told.
    fn state_of_play(&self) -> Span<'static> {
        let now = &self.session.now;
        if let Some(GasNeeded { cost, limit }) = self.session.gas_needed() {
            return format!("Gas is dear. Wait, or press + to pay {cost}, of {limit} in all.")
                .yellow()
                .bold();
        }
        if let Some(left) = warnings::time_until_bot(now) {
            return format!("Move now! The bot moves for you in {} s.", left.as_secs())
                .red()
                .bold();
        }
        if let Some(trouble) = warnings::trouble(now) {
            return format!("Trying again: {trouble}").red();
        }
        if now.stand_in.is_playing {
            return "The bot is playing for you. Press any key to take over.".yellow().bold();
        }
        if now.stand_in.choices > self.bot_choices {
            return "Your time was running out, so the bot has moved for you.".yellow().bold();
        }
        if let Some(channel) = now.channel.as_ref().filter(|it| it.state == ChannelState::Dispute) {
            return report::hold_up(channel, now).yellow();
        }
        if let Some(notice) = &self.notice {
            return format!("{}.", capitalised(notice)).yellow().bold();
        }
        match now.queued {
            0 => {}
            1 => return "Your move is queued for your turn. Backspace takes it back.".cyan(),
            count => return format!("{count} moves are queued. Backspace takes them back.").cyan(),
        }
        if let Some(view) = now.view.as_ref().filter(|_| self.session.is_asking()) {
            return self.game.prompt(view.of::<G>()).bold();
        }
        if let Some(channel) = now.channel.as_ref().filter(|channel| channel.is_on_hold()) {
            return channel.sentence().yellow();
        }
        let state = now.channel.as_ref().map(|channel| channel.state);
        let is_other = |(seat, _): &(u8, _)| Some(*seat) != now.seat;
        let others = (0..=u8::MAX).zip(&now.seats).filter(is_other).map(|(_, seat)| seat);
        let awaited = list_names(others.filter(|seat| seat.owes_move).map(|seat| &*seat.name));
        // A match that has ended waits only for confirmations, as an owed move may.
        let owes_move = now.seat.is_none_or(|seat| now.seats[usize::from(seat)].owes_move);
        if !owes_move && !awaited.is_empty() {
            format!("Waiting for {awaited}…").dim()
        } else if now.is_friendly && state.is_none() {
            "Telling the relays…".dim()
        } else if now.is_staked && !matches!(state, Some(ChannelState::Channel { .. })) {
            "Waiting for the chain…".dim()
        } else {
            "Proving your move…".dim()
        }
    }

    /// The keys that work now. The game's last ones give way if the line has too few `columns`.
    pub(super) fn keys(&self, columns: u16) -> Line<'static> {
        let now = &self.session.now;
        let mut own = match &now.view {
            Some(view) if !now.is_finished => self.game.keys(view.of::<G>()).to_vec(),
            _ => self.ending_keys(),
        };
        let quit = if now.is_finished || now.is_staked { "quit" } else { "resign" };
        let talk = now.has_talk.then_some(("/", "chat"));
        loop {
            let general = talk.into_iter().chain([("?", "help"), (self.quit_key(), quit)]);
            let line = key_line(own.iter().copied().chain(general));
            if line.width() <= columns.into() || own.pop().is_none() {
                return line;
            }
        }
    }

    fn ending_keys(&self) -> Vec<(&'static str, &'static str)> {
        let can_ask =
            matches!(self.session.now.rematch(), RematchStatus::Possible | RematchStatus::Offered);
        let keys = [
            (can_ask && !self.session.now.is_staked, ("a", "play again")),
            (can_ask, ("r", "rematch, roles swapped")),
            (self.session.now.can_show(), ("s", "show secrets")),
            (self.session.now.is_finished, ("$", "costs")),
        ];
        keys.into_iter().filter_map(|(works, key)| works.then_some(key)).collect()
    }
}
