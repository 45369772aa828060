//! The two rows above the game: the match with its clock, and the seats.

use fogbound_core::session::{SeatSummary, Snapshot, Timer};
use fogbound_core::talk::Presence;
use ratatui::Frame;
use ratatui::layout::Rect;
use ratatui::style::Stylize;
use ratatui::text::{Line, Span};

use crate::words::report;

/// Draws the game's name, what it is played for, and the clock. A challenge has a `title` of its own.
pub(super) fn draw_header(frame: &mut Frame<'_>, area: Rect, now: &Snapshot, title: Option<&str>) {
    let name = format!(" Fogbound {}", now.game).bold();
    let setting = title.map_or_else(|| report::setting(now), str::to_owned);
    frame.render_widget(Line::from_iter([name, format!("  {setting}").dim()]), area);
    let Some(countdown) = now.countdown else { return };
    let left = report::time_left(now);
    let clock = match countdown.timer {
        Timer::Dispute => format!(" dispute {left} ").yellow().bold(),
        Timer::Yours => format!(" your clock {left} ").green().bold(),
        Timer::Theirs => format!(" their clock {left} ").dim(),
    };
    frame.render_widget(Line::from(clock).right_aligned(), area);
}

/// Draws each seat. If `with_remark`, the last thing that happened at the table follows where it fits.
pub(super) fn draw_seats(frame: &mut Frame<'_>, area: Rect, now: &Snapshot, with_remark: bool) {
    let seats: Line<'_> = now.seats.iter().flat_map(seat).collect();
    let room = usize::from(area.width).saturating_sub(seats.width());
    frame.render_widget(seats, area);
    let remark = now.remarks.last().filter(|_| with_remark);
    let remark = remark.map(|remark| format!("{} ", remark.line(now.name(remark.seat))).cyan());
    if let Some(remark) = remark.filter(|remark| remark.width() <= room) {
        frame.render_widget(Line::from(remark).right_aligned(), area);
    }
}

/// A seat's name, with an arrow while it is to move, and whether its player is there.
fn seat(seat: &SeatSummary) -> [Span<'static>; 3] {
    let name = match seat.owes_move {
        true => format!(" ▶ {}", seat.name).green().bold(),
        false => format!("   {}", seat.name).into(),
    };
    let state = match seat.presence {
        _ if seat.resigned || seat.slashed => " (out)".dim(),
        Some(Presence::Here) => " ●".green(),
        Some(Presence::Away) => " (away)".yellow(),
        None => "".into(),
    };
    [name, state, "  ".into()]
}
