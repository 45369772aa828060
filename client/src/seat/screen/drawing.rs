//! Puts the parts of the full screen together.

use ratatui::Frame;
use ratatui::layout::{Constraint, Layout, Margin, Rect};
use ratatui::widgets::{Paragraph, Wrap};

use super::layout::{FRAME_HEIGHT, Needs, Places, WIDTH};
use super::panels::{Panel, wrapped};
use super::state::{Mode, Ui};
use super::top::{draw_header, draw_seats};
use crate::game::{Playable, Screen};

impl<G: Playable> Ui<'_, G> {
    pub(super) fn draw(&mut self, frame: &mut Frame<'_>) {
        let whole = frame.area();
        let height = G::Screen::HEIGHT + FRAME_HEIGHT;
        if whole.width < WIDTH || whole.height < height {
            let advice = format!("Enlarge the terminal to {WIDTH}x{height}, or run with --lines.");
            return frame.render_widget(Paragraph::new(advice).wrap(Wrap::default()), whole);
        }
        let needs = Needs {
            height: G::Screen::HEIGHT,
            tallest: G::Screen::TALLEST,
            widest: G::Screen::WIDEST.max(WIDTH),
            rows_in: G::Screen::rows_in,
        };
        let prompt = self.prompt();
        let prompt_in = |columns: u16| wrapped(&prompt, columns - 2);
        let places = needs.arrange(whole, |columns| prompt_in(columns).len() as u16);

        let now = &self.session.now;
        draw_header(frame, places.header, now, self.session.title.as_deref());
        if let Mode::Reading(top) = self.mode {
            // The match goes on meanwhile, so its clock and its prompt stay in sight.
            let rows = [Constraint::Length(1), Constraint::Fill(1), Constraint::Length(1)];
            let [_, help, foot] = Layout::vertical(rows).areas(whole);
            let foot = Rect { y: foot.y, ..places.keys }.inner(Margin::new(1, 0));
            frame.render_widget(prompt, foot);
            return self.draw_help(frame, help, top);
        }
        let is_table_hidden = !places.is_beside && (now.is_finished || self.session.shows_costs);
        draw_seats(frame, places.seats, now, is_table_hidden);
        if let Some(view) = &now.view {
            self.game.draw(frame, places.game, view.of::<G>(), self.session.is_asking());
        }
        let prompt = Paragraph::new(prompt_in(places.prompt.width));
        frame.render_widget(prompt, places.prompt.inner(Margin::new(1, 0)));
        self.draw_log(frame, &places);
        frame.render_widget(self.keys(places.keys.width), places.keys);
    }

    /// Draws the moves, and as many of the other boxes as there is room for.
    fn draw_log(&self, frame: &mut Frame<'_>, &Places { log, is_beside, .. }: &Places) {
        let now = &self.session.now;
        let moves = Panel::moves(now, log.height);
        let result = now.is_finished.then(|| Panel::result(now, self.result_colour()));
        let costs = self.session.shows_costs.then(|| Panel::costs(now, log.height));
        let has_table = now.has_talk || !now.relay_complaints.is_empty();
        let table = has_table.then(|| Panel::table(now));
        if !is_beside {
            let Some(other) = costs.or(result).or(table) else { return moves.draw(frame, log) };
            // A result that does not fit its half takes some of the moves' columns.
            let is_cramped = now.is_finished && other.height(log.width / 2) > log.height;
            let share = if is_cramped && !self.session.shows_costs { 5 } else { 3 };
            let [left, right] = Layout::horizontal([3, share].map(Constraint::Fill)).areas(log);
            moves.draw(frame, left);
            return other.draw(frame, right);
        }
        let mut column = vec![(Constraint::Fill(2), moves)];
        column.extend(costs.or(table).map(|other| (Constraint::Fill(1), other)));
        column.extend(result.map(|result| (Constraint::Length(result.height(log.width)), result)));
        let areas = Layout::vertical(column.iter().map(|(rows, _)| *rows)).split(log);
        for ((_, panel), &area) in column.into_iter().zip(&*areas) {
            panel.draw(frame, area);
        }
    }
}
