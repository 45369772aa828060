//! The world on the full screen.

use fogbound_circuits::world::{Biome, Position, SIDE};
use fogbound_core::units::counted;
use fogbound_games::world::map::{EXIT, KEY, Map, PITCH, SHRINE, middle, room_at};
use fogbound_games::world::{Choice, Mode, Routes, View, World, advice, room_name};
use ratatui::Frame;
use ratatui::crossterm::event::{Event, MouseButton, MouseEventKind};
use ratatui::layout::{Constraint, Layout, Rect};
use ratatui::style::Stylize;
use ratatui::text::{Line, Span};
use ratatui::widgets::{Block, Paragraph};

use super::controls::Controls;
use super::palette::{biome_colour, style};
use super::sidebar;
use crate::cli::{outline, panel};
use crate::game::{Illegal, Screen};

/// The rows and the columns of a map of the whole world.
const WORLD: (i32, i32) = (SIDE as i32 * PITCH.1 + 1, SIDE as i32 * PITCH.0 + 1);

/// The world's screen: the map around the explorer, and what it carries.
#[derive(Default)]
pub struct WorldScreen {
    controls: Controls,
    /// Where the map was last drawn.
    window: Rect,
    /// The map's row and column in the window's top left corner.
    corner: Option<(i32, i32)>,
}

impl WorldScreen {
    fn draw_map(&mut self, frame: &mut Frame<'_>, area: Rect, view: &View, border: Block<'_>) {
        let map = match self.controls.shown_seat(view) {
            Some(seat) => Map::of_rival(view, seat, &view.progress.paths[&seat]),
            None => Map::of(view),
        };
        let (top, left) = self.follow(self.controls.focus(view), border.inner(area));
        let cursor = self.controls.cursor;
        let route = cursor.filter(|_| view.progress.paths.is_empty());
        let route = route.and_then(|goal| Routes::known(view).rooms_to(goal)).unwrap_or_default();
        let route: Vec<(i32, i32)> = route.into_iter().map(middle).collect();
        let span = |row: i32, column: i32| {
            let cell = map.at(row, column);
            if cursor.map(middle) == Some((row, column + 1)) {
                "[".bold().reversed()
            } else if cursor.map(middle) == Some((row, column - 1)) {
                "]".bold().reversed()
            } else if cell.glyph == ' ' && route.contains(&(row, column)) {
                Span::styled("*", style(cell)).white().not_dim().bold()
            } else {
                Span::styled(cell.glyph.to_string(), style(cell))
            }
        };
        let line =
            |row| (left..).take(self.window.width.into()).map(|column| span(row, column)).collect();
        let lines: Vec<Line<'_>> = (top..).take(self.window.height.into()).map(line).collect();
        frame.render_widget(Paragraph::new(lines).block(border), area);
    }

    /// Finds the window's corner. The map holds still until `focus` nears the window's edge.
    fn follow(&mut self, focus: Position, window: Rect) -> (i32, i32) {
        if std::mem::replace(&mut self.window, window).as_size() != window.as_size() {
            self.corner = None;
        }
        let (row, column) = middle(focus);
        let start = |last: Option<i32>, at: i32, size: u16, margin: i32| {
            let centred = at - i32::from(size) / 2;
            let slack = (i32::from(size) / 2 - margin).max(0);
            last.unwrap_or(centred).clamp(centred - slack, centred + slack)
        };
        let (top, left) = self.corner.unzip();
        *self.corner.insert((
            start(top, row, window.height, 3 * PITCH.1),
            start(left, column, window.width, 4 * PITCH.0),
        ))
    }

    /// The room that is drawn in this column and row of the terminal.
    fn room_under(&self, column: u16, row: u16) -> Option<Position> {
        let (top, left) = self.corner.filter(|_| self.window.contains((column, row).into()))?;
        room_at((top + i32::from(row - self.window.y), left + i32::from(column - self.window.x)))
    }

    /// The map's border, which says whose map it is and where the cursor leads.
    fn border(&self, view: &View, asking: bool) -> Block<'static> {
        let title = match self.controls.shown_seat(view) {
            Some(seat) => format!(" The path of rival {seat} "),
            None => " Map ".to_owned(),
        };
        let note = match self.controls.cursor {
            _ if !view.progress.paths.is_empty() => {
                " arrows scroll, p turns to the next map ".into()
            }
            None => String::new(),
            Some(goal) if goal == view.position => " Pick a room to go to ".to_owned(),
            Some(goal) => match view.route_to(goal) {
                Ok(route) => {
                    format!(" {goal} is {} away ", counted(usize::from(route.moves), "move"))
                }
                Err(_) => format!(" No known way leads to {goal} "),
            },
        };
        outline(&title, asking).title_bottom(note.reset())
    }
}

impl<M: Mode> Screen<World<M>> for WorldScreen {
    const HEIGHT: u16 = 15;
    const TALLEST: u16 = WORLD.0 as u16 + 2;
    const WIDEST: u16 = WORLD.1 as u16 + 2 + sidebar::WIDTH;
    const TYPES_AHEAD: bool = true;
    const MORE_KEYS: &'static [(&'static str, &'static str)] = &[
        ("h j k l", "walk left, down, up and right"),
        ("click", "go to that room"),
        ("tab", "pick the next unseen room, exit or key"),
        ("space", "stay"),
    ];

    fn draw(&mut self, frame: &mut Frame<'_>, area: Rect, view: &View, asking: bool) {
        let columns = [Constraint::Fill(1), Constraint::Length(sidebar::WIDTH)];
        let [left, right] = Layout::horizontal(columns).areas(area);
        self.draw_map(frame, left, view, self.border(view, asking));
        frame
            .render_widget(Paragraph::new(sidebar::lines::<M>(view)).block(panel(" Race ")), right);
    }

    fn draw_small(&mut self, frame: &mut Frame<'_>, area: Rect, view: &View, name: &str) {
        let key = |biome| {
            if view.keys.has(biome) {
                format!(" {KEY}").fg(biome_colour(biome)).bold()
            } else {
                " -".dark_gray()
            }
        };
        let exits = format!("  {EXIT} {} ", view.exits().count()).light_yellow();
        let found: Line<'_> = Biome::ALL.map(key).into_iter().chain([exits]).collect();
        let title = format!(" {name} ");
        self.draw_map(frame, area, view, outline(&title, view.escapes()).title_bottom(found));
    }

    fn prompt(&self, view: &View) -> String {
        if view.is_threatened() {
            return format!("A rival has found all three keys! {}", advice(view));
        }
        if view.progress.moves == 0 {
            return format!(
                "A race! Search the shrines {SHRINE} for three keys {KEY}, and be first to an exit {EXIT}."
            );
        }
        let here = view.here.map(|room| room_name(view.position, room)).unwrap_or_default();
        format!("In {here}. {}", advice(view))
    }

    fn keys(&self, _: &View) -> &'static [(&'static str, &'static str)] {
        if self.controls.cursor.is_some() {
            &[("arrows", "pick"), ("tab", "next"), ("enter", "go there"), ("g", "cancel")]
        } else {
            &[("arrows", "walk"), ("g", "go to"), ("e", "go to exit"), ("b", "back to hall")]
        }
    }

    fn handle(&mut self, view: &View, event: &Event) -> Result<Option<Choice>, Illegal> {
        match event {
            Event::Key(key) => self.controls.press(view, key.code),
            Event::Mouse(mouse) if mouse.kind == MouseEventKind::Down(MouseButton::Left) => {
                let room = self.room_under(mouse.column, mouse.row);
                Ok(room.and_then(|room| self.controls.click(view, room)))
            }
            _ => Ok(None),
        }
    }
}
