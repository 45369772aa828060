//! The world on the full screen.

use fogbound_circuits::world::{Biome, Direction, Step};
use fogbound_games::world::map::{
    Cell, EXIT, FOG, FOOTPRINTS, Feature, KEY, Map, PITCH, SOMEONE, YOU, middle, texture,
};
use fogbound_games::world::{Mode, View, World, room_name};
use ratatui::Frame;
use ratatui::crossterm::event::{Event, KeyCode};
use ratatui::layout::{Constraint, Layout, Rect};
use ratatui::style::{Color, Style, Stylize};
use ratatui::text::{Line, Span};
use ratatui::widgets::{Block, Paragraph};

use crate::cli::{outline, panel};
use crate::game::{Illegal, Screen};

const SIDEBAR: u16 = 25;

/// The world's screen: the map around the explorer, and what it carries.
#[derive(Default)]
pub struct WorldScreen {
    /// The map's row and column in the middle of the window.
    centre: Option<(i32, i32)>,
}

fn colour(biome: Biome) -> Color {
    [Color::LightGreen, Color::LightRed, Color::LightCyan][biome as usize]
}

fn seat_colour(seat: u8) -> Color {
    [Color::LightMagenta, Color::LightYellow, Color::LightBlue, Color::Cyan][usize::from(seat % 4)]
}

fn style(cell: Cell) -> Style {
    let shade = |biome: Biome| Color::Indexed([22, 52, 17][biome as usize]);
    let base = cell
        .ground
        .map_or_else(Style::new, |biome| Style::new().fg(colour(biome)).bg(shade(biome)));
    match cell.feature {
        Feature::Wall => base,
        Feature::Faint => base.dark_gray(),
        Feature::Floor => base.dim(),
        Feature::Key => base.bold(),
        Feature::Exit => base.light_yellow().bold(),
        Feature::You => base.bold().reversed(),
        Feature::Stranger => base.light_magenta().bold(),
        Feature::Seat(seat) => base.fg(seat_colour(seat)).bold(),
    }
}

impl WorldScreen {
    fn draw_map(&mut self, frame: &mut Frame<'_>, area: Rect, view: &View, border: Block<'_>) {
        let window = border.inner(area);
        let map = Map::of(view);
        let (row, column) = self.follow(view, window);
        let span = |centre: i32, size: u16| (centre - i32::from(size) / 2..).take(size.into());
        let line = |row| {
            let cells = span(column, window.width).map(|column| map.at(row, column));
            cells.map(|cell| Span::styled(cell.glyph.to_string(), style(cell))).collect()
        };
        let lines: Vec<Line<'_>> = span(row, window.height).map(line).collect();
        frame.render_widget(Paragraph::new(lines).block(border), area);
    }

    /// Finds the window's middle. The map holds still until the explorer nears the window's edge.
    fn follow(&mut self, view: &View, window: Rect) -> (i32, i32) {
        let (row, column) = middle(view.position);
        let (centre_row, centre_column) = self.centre.unwrap_or((row, column));
        let near = |centre: i32, at: i32, size: u16, margin: i32| {
            let slack = (i32::from(size) / 2 - margin).max(0);
            centre.clamp(at - slack, at + slack)
        };
        *self.centre.insert((
            near(centre_row, row, window.height, 2 * PITCH.1),
            near(centre_column, column, window.width, 3 * PITCH.0),
        ))
    }
}

fn key(view: &View, biome: Biome) -> Line<'static> {
    let floor = Cell { glyph: texture(biome), feature: Feature::Floor, ground: Some(biome) };
    let label = if view.keys.has(biome) {
        format!(" {KEY} {} key", biome.name()).fg(colour(biome)).bold()
    } else {
        format!(" - {} key", biome.name()).dark_gray()
    };
    Line::from_iter([Span::styled(format!("{0} {0}", floor.glyph), style(floor)), label])
}

fn nearest_exit(view: &View) -> Line<'static> {
    let (x, y) = view.position.coordinates();
    let offsets = view.exits().map(|exit| (exit.coordinates().0 - x, exit.coordinates().1 - y));
    let Some((across, down)) = offsets.min_by_key(|(across, down)| across.abs() + down.abs())
    else {
        return format!("{EXIT} no exit known").dark_gray().into();
    };
    let leg = |steps: i32, back: char, forth: char| match steps {
        0 => String::new(),
        _ => format!(" {}{}", steps.abs(), if steps < 0 { back } else { forth }),
    };
    let way = leg(across, '←', '→') + &leg(down, '↑', '↓');
    let way = if way.is_empty() { " here" } else { &way };
    format!("{EXIT} {} known,{way}", view.exits().count()).light_yellow().into()
}

fn rival(view: &View, seat: u8) -> Line<'static> {
    let state = if view.progress.dead.has(seat) {
        "dropped out".to_owned()
    } else if view.progress.escaped.has(seat) {
        "escaped".to_owned()
    } else if let Some(position) = view.progress.positions.get(&seat) {
        format!("at {position}")
    } else {
        "somewhere".to_owned()
    };
    Line::from_iter([seat.to_string().fg(seat_colour(seat)).bold(), format!(" {state}").into()])
}

fn sidebar<M: Mode>(view: &View) -> Vec<Line<'static>> {
    let moves = view.progress.moves;
    let terms = view.terms;
    let remark = match (terms.period, view.progress.by_name) {
        (0, None) => Span::default(),
        (0, Some(true)) => "Answers by name".yellow(),
        (0, Some(false)) => "Answers anonymous".dim(),
        (period, _) => format!("Shift in {}", period - moves % period).dim(),
    };
    let mut lines = vec![format!("{moves} of {} moves", terms.limit).into(), remark.into()];
    lines.extend(Biome::ALL.map(|biome| key(view, biome)));
    lines.extend([nearest_exit(view), Line::default()]);
    lines.push(Line::from_iter([
        YOU.bold().reversed(),
        format!(" you, at {}", view.position).into(),
    ]));
    lines.extend((0..view.seats).filter(|&seat| seat != view.seat).map(|seat| rival(view, seat)));
    let signs = if !M::FORGETS {
        Span::default()
    } else if view.company() == 0 {
        format!("{FOOTPRINTS} footprints").light_magenta()
    } else {
        format!("{SOMEONE} someone is here").light_magenta().bold()
    };
    let doubt = if M::FORGETS {
        "  ┄ faded"
    } else if view.progress.era > 0 {
        "  ┄ shifted"
    } else {
        ""
    };
    lines.extend([signs.into(), format!("{FOG} unseen{doubt}").dark_gray().into()]);
    lines
}

impl<M: Mode> Screen<World<M>> for WorldScreen {
    const HEIGHT: u16 = 15;
    const TALLEST: u16 = 31;
    const TYPES_AHEAD: bool = true;

    fn draw(&mut self, frame: &mut Frame<'_>, area: Rect, view: &View, asking: bool) {
        let [left, right] =
            Layout::horizontal([Constraint::Fill(1), Constraint::Length(SIDEBAR)]).areas(area);
        self.draw_map(frame, left, view, outline(" Map ", asking));
        frame.render_widget(Paragraph::new(sidebar::<M>(view)).block(panel(" Quest ")), right);
    }

    fn draw_small(&mut self, frame: &mut Frame<'_>, area: Rect, view: &View, name: &str) {
        let key = |biome| {
            if view.keys.has(biome) {
                format!(" {KEY}").fg(colour(biome)).bold()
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
        let here = view.here.map(|room| room_name(view.position, room)).unwrap_or_default();
        let goal = if view.keys.is_full() { "Reach an exit" } else { "Find the three keys" };
        format!("You are in {here}. {goal}.")
    }

    fn keys(&self, _: &View) -> &'static [(&'static str, &'static str)] {
        &[("arrows", "walk"), ("space", "stay"), ("h", "return to the hall")]
    }

    /// A step is checked when its turn comes, since the explorer may be in another room by then.
    fn handle(&mut self, _: &View, event: &Event) -> Result<Option<Step>, Illegal> {
        let step = match event.as_key_event().map(|key| key.code) {
            Some(KeyCode::Up) => Step::Walk(Direction::Up),
            Some(KeyCode::Right) => Step::Walk(Direction::Right),
            Some(KeyCode::Down) => Step::Walk(Direction::Down),
            Some(KeyCode::Left) => Step::Walk(Direction::Left),
            Some(KeyCode::Char(' ')) => Step::Stay,
            Some(KeyCode::Char('h' | 'H')) => Step::Hall,
            _ => return Ok(None),
        };
        Ok(Some(step))
    }
}
