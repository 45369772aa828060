//! The boxes under or beside the game: the moves, the table, the costs and the result.

use fogbound_core::session::{ChannelStatus, SentBy, Snapshot};
use fogbound_core::units::thousands;
use ratatui::Frame;
use ratatui::layout::Rect;
use ratatui::style::{Color, Stylize};
use ratatui::text::{Line, Span};
use ratatui::widgets::{Block, Paragraph};

use crate::terminal::{FOG, panel, wrap};
use crate::words::{ending, report};

/// The columns that a box's border and padding take.
const MARGINS: u16 = 4;

/// A box of texts. Each is broken into as many lines as it needs.
pub(super) struct Panel {
    frame: Block<'static>,
    texts: Vec<Span<'static>>,
    /// Whether the last lines are the ones to keep if not all fit.
    is_log: bool,
}

impl Panel {
    /// What has happened in the game.
    pub fn moves(now: &Snapshot, rows: u16) -> Self {
        let recent = &now.story[now.story.len().saturating_sub(rows.into())..];
        Self {
            frame: panel(" Moves "),
            texts: recent.iter().cloned().map(Span::from).collect(),
            is_log: true,
        }
    }

    /// Who has come, gone and spoken, and what is wrong with the relays.
    pub fn table(now: &Snapshot) -> Self {
        let remarks = now.remarks.iter().map(|remark| remark.line(now.name(remark.seat)).into());
        let reason = now.channel.as_ref().and_then(|channel| channel.reason.as_ref());
        let troubles = reason.into_iter().chain(&now.relay_complaints);
        let texts = remarks.chain(troubles.map(|text| format!("({text})").yellow())).collect();
        Self { frame: panel(" Table "), texts, is_log: true }
    }

    /// Each proof's time, and its gas or size.
    pub fn costs(now: &Snapshot, rows: u16) -> Self {
        let entry = |sent: &SentBy| {
            let name = now.name(sent.seat);
            let cost = report::short_cost(sent, now);
            match sent.proofs {
                0 => format!("{name} {}: {cost}", report::action(sent.action)).into(),
                _ => format!("{name}: {cost}").into(),
            }
        };
        let (title, total) = if now.is_friendly {
            (&*now.proof_system, report::total_bytes(&now.sent))
        } else {
            let gas = thousands(report::total_gas(&now.sent));
            (now.channel.as_ref().map_or("On chain", ChannelStatus::title), format!("{gas} gas"))
        };
        let total = Line::from(format!(" {total} in all ").reset().dim()).right_aligned();
        let recent = &now.sent[now.sent.len().saturating_sub(rows.into())..];
        let frame = panel(&format!(" {title} ")).title_bottom(total);
        Self { frame, texts: recent.iter().map(entry).collect(), is_log: true }
    }

    /// The player's money and figures, and the secrets that have been shown.
    pub fn result(now: &Snapshot, colour: Color) -> Self {
        let has_stake = now.is_staked && !now.is_friendly;
        let money = now.seat.filter(|_| has_stake).and_then(|seat| ending::payout(now, seat));
        let unpaid = ending::unpaid(now);
        let mut texts: Vec<Span<'_>> = money.into_iter().chain(unpaid).map(Span::from).collect();
        texts.extend(ending::figures(now).map(Stylize::bold));
        texts.extend(ending::brief_revelations(now).into_iter().map(Span::from));
        if now.can_show() {
            texts.push("s shows your secrets to all.".dim());
        }
        Self { frame: panel(" Game over ").border_style(colour), texts, is_log: false }
    }

    /// The rows that it takes to show all of it in so many columns.
    pub fn height(&self, columns: u16) -> u16 {
        self.lines(columns).len() as u16 + 2
    }

    fn lines(&self, columns: u16) -> Vec<Line<'static>> {
        self.texts.iter().flat_map(|text| wrapped(text, columns.saturating_sub(MARGINS))).collect()
    }

    pub fn draw(self, frame: &mut Frame<'_>, area: Rect) {
        let mut lines = self.lines(area.width);
        if self.is_log {
            lines.drain(..lines.len().saturating_sub(self.frame.inner(area).height.into()));
        }
        frame.render_widget(Paragraph::new(lines).block(self.frame), area);
    }
}

/// A text in lines of so many columns, which keep its style.
pub(super) fn wrapped(text: &Span<'_>, columns: u16) -> Vec<Line<'static>> {
    let lines = wrap(&text.content, columns, &FOG.to_string()).into_iter();
    lines.map(|line| Span::styled(line, text.style).into()).collect()
}
