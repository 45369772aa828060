//! A puzzle on the full screen.

use anyhow::Result;
use fogbound_circuits::lasers::{Colour, Flaw, Grid, Kind, Light, Piece, Square};
use fogbound_games::lasers::drawing::{self, Feature, MARGIN, PITCH};
use fogbound_games::lasers::{Attempt, Level, notation};
use ratatui::Frame;
use ratatui::crossterm::event::{
    self, Event, KeyCode, KeyModifiers, MouseButton, MouseEvent, MouseEventKind,
};
use ratatui::layout::{Constraint, Layout, Position, Rect};
use ratatui::style::{Color, Style, Stylize};
use ratatui::text::{Line, Span};
use ratatui::widgets::{Padding, Paragraph, Wrap};

use crate::cli::{FullScreen, key_line, panel};

const WIDTH: u16 = 80;
const SIDEBAR: u16 = 26;
/// The fewest rows that leave room for the longest inventory.
const HEIGHT: u16 = 20;

/// Proves a solution and claims its bounty, and says how that went.
pub type Claim<'a> = &'a mut dyn FnMut(&Level, &Grid) -> Result<String>;

/// A puzzle's screen: the board, with a cursor and a chosen piece.
pub struct LasersScreen {
    /// The puzzle as it stands.
    pub attempt: Attempt,
    cursor: Square,
    /// The chosen piece's place among the puzzle's pieces.
    chosen: usize,
    /// Whether beams name their colour.
    pub letters: bool,
    notice: Option<String>,
    /// Where the board was last drawn.
    board: Rect,
    /// Where the list of pieces was last drawn.
    pieces: Rect,
    /// How many rows of the board are scrolled out of sight.
    scroll: u16,
}

/// Plays from the puzzle at `first`. With no `claim`, it ends when that is solved and gives the solution.
pub fn run(levels: &[Level], first: usize, mut claim: Option<Claim<'_>>) -> Result<Option<Grid>> {
    let letters = std::env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty());
    let mut screens: Vec<LasersScreen> =
        levels.iter().map(|level| LasersScreen::new(level.clone(), letters)).collect();
    let mut results = vec![None::<String>; levels.len()];
    let mut at = first;
    let mut terminal = FullScreen::enter()?;
    loop {
        let screen = &mut screens[at];
        let result = &mut results[at];
        let place = (levels.len() > 1).then(|| format!("{} of {}", at + 1, levels.len()));
        if let Some(solution) = screen.attempt.solution().filter(|_| result.is_none()) {
            let Some(claim) = &mut claim else { return Ok(Some(solution)) };
            terminal
                .0
                .draw(|frame| screen.draw(frame, place.as_deref(), Some("Solved. Proving it…")))?;
            *result = Some(claim(&levels[at], &solution)?);
        }
        terminal.0.draw(|frame| screen.draw(frame, place.as_deref(), result.as_deref()))?;
        let event = event::read()?;
        match event
            .as_key_press_event()
            .map(|key| (key.code, key.modifiers.contains(KeyModifiers::CONTROL)))
        {
            Some((KeyCode::Esc | KeyCode::Char('q'), _) | (KeyCode::Char('c'), true)) => {
                return Ok(None);
            }
            Some((KeyCode::Char('n'), _)) => at = (at + 1) % levels.len(),
            Some((KeyCode::Char('p'), _)) => at = (at + levels.len() - 1) % levels.len(),
            _ => screen.handle(&event),
        }
    }
}

impl LasersScreen {
    /// Opens a puzzle. With `letters`, beams name their colour from the start.
    pub fn new(level: Level, letters: bool) -> Self {
        Self {
            attempt: Attempt::new(level),
            cursor: Square::default(),
            chosen: 0,
            letters,
            notice: None,
            board: Rect::default(),
            pieces: Rect::default(),
            scroll: 0,
        }
    }

    fn stock(&self) -> Vec<Piece> {
        self.attempt.level.puzzle.inventory.pieces().collect()
    }

    /// Takes a key press or a mouse event.
    pub fn handle(&mut self, event: &Event) {
        let outcome = match event {
            Event::Mouse(mouse) => self.mouse(*mouse),
            _ => event.as_key_press_event().and_then(|key| self.key(key.code)),
        };
        if let Some(outcome) = outcome {
            self.notice = outcome.err();
        }
    }

    /// Does what a key asks. It gives nothing if the key means nothing.
    fn key(&mut self, code: KeyCode) -> Option<Result<(), String>> {
        let (column, row) = (self.cursor.column(), self.cursor.row());
        let kinds = self.stock().len().max(1);
        match code {
            KeyCode::Enter | KeyCode::Char(' ') => return Some(self.place_or_turn()),
            KeyCode::Char('t') => return Some(self.attempt.turn(self.cursor, 1)),
            KeyCode::Char('T') => return Some(self.attempt.turn(self.cursor, 7)),
            KeyCode::Backspace | KeyCode::Delete | KeyCode::Char('x') => {
                return Some(self.attempt.remove(self.cursor));
            }
            KeyCode::Tab => self.chosen = (self.chosen + 1) % kinds,
            KeyCode::BackTab => self.chosen = (self.chosen + kinds - 1) % kinds,
            KeyCode::Char(digit @ '1'..='9') => {
                self.chosen = (digit as usize - '1' as usize).min(kinds - 1)
            }
            KeyCode::Char('c') => self.letters ^= true,
            KeyCode::Left => self.go_to(column.checked_sub(1)?, row)?,
            KeyCode::Right => self.go_to(column + 1, row)?,
            KeyCode::Up => self.go_to(column, row.checked_sub(1)?)?,
            KeyCode::Down => self.go_to(column, row + 1)?,
            _ => return None,
        }
        Some(Ok(()))
    }

    fn mouse(&mut self, event: MouseEvent) -> Option<Result<(), String>> {
        let point = Position::new(event.column, event.row);
        if self.pieces.contains(point) && event.kind == MouseEventKind::Down(MouseButton::Left) {
            self.chosen = usize::from(point.y - self.pieces.y);
            return Some(Ok(()));
        }
        if !self.board.contains(point) {
            return None;
        }
        let column = usize::from(point.x - self.board.x).checked_sub(MARGIN)? / PITCH.0;
        let row = usize::from(point.y - self.board.y + self.scroll).checked_sub(1)? / PITCH.1;
        self.go_to(column.try_into().ok()?, row.try_into().ok()?)?;
        Some(match event.kind {
            MouseEventKind::Down(MouseButton::Left) => self.place_or_turn(),
            MouseEventKind::Down(MouseButton::Right) => self.attempt.remove(self.cursor),
            MouseEventKind::ScrollDown => self.attempt.turn(self.cursor, 1),
            MouseEventKind::ScrollUp => self.attempt.turn(self.cursor, 7),
            _ => return None,
        })
    }

    fn go_to(&mut self, column: u8, row: u8) -> Option<()> {
        let (width, height) = self.attempt.size();
        self.cursor = Square::new(column, row).filter(|_| column < width && row < height)?;
        Some(())
    }

    /// Turns the piece at the cursor, or places the chosen one there. Once that has run out, the next
    /// that is left is chosen.
    fn place_or_turn(&mut self) -> Result<(), String> {
        if self.attempt.is_placed(self.cursor) {
            return self.attempt.turn(self.cursor, 1);
        }
        let stock = self.stock();
        self.attempt
            .place(self.cursor, *stock.get(self.chosen).ok_or("this puzzle has no pieces")?)?;
        let mut in_turn = (0..stock.len()).map(|step| (self.chosen + step) % stock.len());
        self.chosen =
            in_turn.find(|&at| self.attempt.spare().count(stock[at]) > 0).unwrap_or(self.chosen);
        Ok(())
    }

    /// Draws the whole screen. `place` says which of several puzzles this is, and `result` what became
    /// of its bounty.
    pub fn draw(&mut self, frame: &mut Frame<'_>, place: Option<&str>, result: Option<&str>) {
        let whole = frame.area();
        if whole.width < WIDTH || whole.height < HEIGHT {
            let advice = format!("Enlarge the terminal to {WIDTH}x{HEIGHT}, or run with --lines.");
            return frame.render_widget(Paragraph::new(advice).wrap(Wrap::default()), whole);
        }
        let middle =
            (2 * u16::from(self.attempt.size().1) + 2).max(HEIGHT - 4).min(whole.height - 4);
        let rows = Layout::vertical([1, middle, 2, 1].map(Constraint::Length));
        let [header, middle, prompt, keys] =
            rows.areas(whole.centered_horizontally(Constraint::Length(WIDTH)));
        let [board, sidebar] =
            Layout::horizontal([Constraint::Fill(1), Constraint::Length(SIDEBAR)]).areas(middle);

        let title =
            Line::from_iter([" Fogbound lasers  ".bold(), self.attempt.level.title.clone().into()]);
        frame.render_widget(title, header);
        frame.render_widget(
            Line::from(format!("{} ", place.unwrap_or_default())).dim().right_aligned(),
            header,
        );
        self.draw_board(frame, board);
        self.draw_sidebar(frame, sidebar);
        let text = match (&self.notice, result) {
            (Some(notice), _) => format!("Illegal move: {notice}.").red().bold(),
            (None, Some(result)) => result.to_owned().green().bold(),
            (None, None) => self.tally().into(),
        };
        let padded = ratatui::widgets::Block::new().padding(Padding::horizontal(1));
        frame.render_widget(Paragraph::new(text).wrap(Wrap::default()).block(padded), prompt);
        let own = [("enter", "place, turn"), ("x", "remove"), ("tab", "piece"), ("c", "colours")];
        let browse = place.map(|_| ("n p", "puzzle"));
        frame.render_widget(key_line(own.into_iter().chain(browse).chain([("q", "quit")])), keys);
    }

    fn tally(&self) -> String {
        let grid = self.attempt.grid();
        let flaws: Vec<Flaw> = Light::on(grid).flaws(grid).collect();
        let bombs = flaws.iter().filter(|flaw| matches!(flaw, Flaw::Bomb(_))).count();
        let targets = Square::all().filter(|&square| grid[square].kind == Kind::Target).count();
        let alarm = if bombs > 0 { " A bomb is lit." } else { "" };
        format!("Targets with their colour: {} of {targets}.{alarm}", targets + bombs - flaws.len())
    }

    fn draw_board(&mut self, frame: &mut Frame<'_>, area: Rect) {
        let panel = panel(" Board ").padding(Padding::ZERO);
        let rows = drawing::draw(&self.attempt, self.letters);
        let (x, y) = drawing::position(self.cursor);
        let size = [rows[0].len(), rows.len()].map(|cells| Constraint::Length(cells as u16));
        self.board = panel.inner(area).centered(size[0], size[1]);
        // It scrolls only when the cursor would be out of sight.
        self.scroll =
            self.scroll.clamp((y as u16 + 1).saturating_sub(self.board.height), y as u16 - 1);
        let line = |(row, cells): (usize, drawing::Row)| -> Line<'static> {
            let cell = |(column, (symbol, feature))| {
                let under_cursor = row == y && (x..x + 3).contains(&column);
                Span::styled(
                    String::from(symbol),
                    if under_cursor { style(feature).not_dim().reversed() } else { style(feature) },
                )
            };
            cells.into_iter().enumerate().map(cell).collect()
        };
        let lines: Vec<Line<'_>> = rows.into_iter().enumerate().map(line).collect();
        frame.render_widget(panel, area);
        frame.render_widget(Paragraph::new(lines).scroll((self.scroll, 0)), self.board);
    }

    fn draw_sidebar(&mut self, frame: &mut Frame<'_>, area: Rect) {
        let stock = self.stock();
        let spare = self.attempt.spare();
        let panel = panel(" Pieces ");
        let entry = |(at, &piece): (usize, &Piece)| {
            let marker = if at == self.chosen { '>' } else { ' ' };
            let left = spare.count(piece);
            let text =
                format!("{marker}{left:2} {:2} {}", drawing::symbol(piece), notation::name(piece));
            Line::styled(
                text,
                style(if left == 0 { Feature::Faint } else { Feature::Piece(piece.colour) }),
            )
        };
        let mut lines: Vec<Line<'_>> = stock.iter().enumerate().map(entry).collect();
        let here = self.attempt.grid()[self.cursor];
        let here = if here.kind == Kind::Empty {
            self.cursor.to_string()
        } else {
            notation::placement(self.cursor, here)
        };
        lines.extend([
            Line::default(),
            here.into(),
            Line::default(),
            self.attempt.level.hint.clone().dim().into(),
        ]);
        self.pieces = Rect { height: stock.len() as u16, ..panel.inner(area) };
        frame.render_widget(Paragraph::new(lines).wrap(Wrap { trim: false }).block(panel), area);
    }
}

/// Styles a character. White light and plain pieces take the terminal's own colour, which shows on any
/// background.
fn style(feature: Feature) -> Style {
    use Color::*;
    let hue = |colour: Colour| {
        Style::new().fg([
            Reset,
            LightRed,
            LightGreen,
            Yellow,
            LightBlue,
            LightMagenta,
            LightCyan,
            Reset,
        ][usize::from(colour.bits())])
    };
    match feature {
        Feature::Faint => Style::new().dim(),
        Feature::Beam(colour) => hue(colour),
        Feature::Piece(colour) => hue(colour).bold(),
        Feature::Lit(colour) => hue(colour).bold().underlined(),
        Feature::Alarm => Style::new().white().on_red().bold(),
    }
}
