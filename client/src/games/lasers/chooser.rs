//! The list of puzzles on the full screen.

use fogbound_games::Day;
use fogbound_games::lasers::{Listed, Progress, PuzzleName};
use ratatui::Frame;
use ratatui::crossterm::event::{Event, KeyCode, MouseButton, MouseEventKind};
use ratatui::layout::{Constraint, Layout, Position, Rect};
use ratatui::style::{Style, Stylize};
use ratatui::text::Line;
use ratatui::widgets::{List, ListState};

use super::screen::{USUAL_HEIGHT, WIDTH, draw_header, pressed};
use crate::cli::{key_line, panel};

/// The puzzles on offer, one of which is selected.
pub struct Chooser {
    puzzles: Vec<Listed>,
    summary: String,
    state: ListState,
    /// Where the rows were last drawn.
    rows: Rect,
}

impl Chooser {
    /// Lists the puzzles, with the open one selected if it is among them.
    pub fn new(progress: &Progress, open: &PuzzleName, today: Day) -> Self {
        let puzzles = progress.list(today);
        let selected = puzzles.iter().position(|listed| listed.name == *open).unwrap_or(0);
        Self {
            puzzles,
            summary: progress.summary(today).to_string(),
            state: ListState::default().with_selected(Some(selected)),
            rows: Rect::default(),
        }
    }

    /// Takes a key press or a mouse event, and gives the puzzle that it opens.
    pub fn handle(&mut self, event: &Event) -> Option<PuzzleName> {
        let count = self.puzzles.len();
        let selected = self.state.selected().unwrap_or(0);
        let mouse = event.as_mouse_event();
        let opened = |at: usize| self.puzzles.get(at).map(|listed| listed.name.clone());
        let next = match (pressed(event), mouse.map(|mouse| mouse.kind)) {
            (Some(KeyCode::Enter | KeyCode::Char(' ')), _) => return opened(selected),
            (_, Some(MouseEventKind::Down(MouseButton::Left))) => {
                let point = mouse.map(|mouse| Position::new(mouse.column, mouse.row));
                let point = point.filter(|&point| self.rows.contains(point))?;
                return opened(self.state.offset() + usize::from(point.y - self.rows.y));
            }
            (Some(KeyCode::Down), _) | (_, Some(MouseEventKind::ScrollDown)) => selected + 1,
            (Some(KeyCode::Up), _) | (_, Some(MouseEventKind::ScrollUp)) => selected + count - 1,
            (Some(KeyCode::Home | KeyCode::PageUp), _) => 0,
            (Some(KeyCode::End | KeyCode::PageDown), _) => count - 1,
            _ => selected,
        };
        self.state.select(Some(next % count));
        None
    }

    /// Draws the whole screen.
    pub fn draw(&mut self, frame: &mut Frame<'_>) {
        let area =
            frame.area().centered(Constraint::Length(WIDTH), Constraint::Length(USUAL_HEIGHT));
        let rows = [Constraint::Length(1), Constraint::Fill(1), Constraint::Length(1)];
        let [header, middle, keys] = Layout::vertical(rows).areas(area);
        draw_header(frame, header, "", &self.summary);

        let mut panel = panel(" Puzzles ");
        self.rows = panel.inner(middle);
        if usize::from(self.rows.height) < self.puzzles.len() {
            panel =
                panel.title_bottom(Line::from(" ▲▼ the list scrolls ".yellow()).right_aligned());
        }
        let row = |listed: &Listed| match listed.best {
            Some(_) => listed.to_string().green(),
            None => listed.to_string().into(),
        };
        let list = List::new(self.puzzles.iter().map(row))
            .highlight_symbol("> ")
            .highlight_style(Style::new().reversed());
        frame.render_stateful_widget(list.block(panel), middle, &mut self.state);
        let listed = [("↑ ↓", "choose"), ("enter", "play"), ("esc", "back"), ("q", "quit")];
        frame.render_widget(key_line(listed.into_iter()), keys);
    }
}
