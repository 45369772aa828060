//! One puzzle on the full screen: its layout, what is said below the board, and the page of help.

use anyhow::Result;
use fogbound_circuits::lasers::{Flaw, Grid, Kind, Light};
use fogbound_games::lasers::drawing::Scale;
use fogbound_games::lasers::{Attempt, Level, rules};
use ratatui::Frame;
use ratatui::crossterm::event::{self, Event, KeyCode, KeyModifiers};
use ratatui::layout::{Constraint, Layout, Rect};
use ratatui::style::Stylize;
use ratatui::text::{Line, Text};
use ratatui::widgets::{Block, Padding, Paragraph, Wrap};

use super::editor::{Edit, Editor};
use crate::cli::{FullScreen, key_line, panel};

/// The fewest columns of the screen.
pub const WIDTH: u16 = 80;
/// The fewest rows, which leave room for the longest inventory.
const HEIGHT: u16 = 20;
/// The rows that even a small board is given, if the terminal has them.
pub const USUAL_HEIGHT: u16 = 24;
const SIDEBAR: u16 = 26;
/// The rows of the title, of what is said, and of the keys.
const FRAMING: u16 = 4;

/// A key, and what it does.
pub type Key = (&'static str, &'static str);

const USUAL_KEYS: [Key; 4] =
    [("enter", "place, turn"), ("x", "remove"), ("u", "undo"), ("r", "reset")];
const ALL_KEYS: [&[Key]; 4] = [
    &[("arrows", "move"), ("tab 1-9", "choose a piece"), ("enter space", "place or turn it")],
    &[("t T", "turn either way"), ("x", "remove"), ("u", "undo"), ("r", "reset"), ("q", "quit")],
    &[("click", "place or turn"), ("right click", "remove"), ("wheel", "turn or scroll")],
    &[("c", "name the beams' colours")],
];

/// What stands around a puzzle that is one of several.
#[derive(Default)]
pub struct Surroundings {
    /// Which puzzle this is, for the top right corner.
    pub place: String,
    /// What to say in place of the count of targets. There is room for two lines.
    pub news: Option<Text<'static>>,
    /// What to say below that count.
    pub remark: Line<'static>,
    /// Further keys, for the foot of the screen.
    pub keys: &'static [Key],
    /// Further keys, for the page of help.
    pub all_keys: &'static [Key],
}

/// A puzzle's screen.
pub struct LasersScreen {
    editor: Editor,
    /// Why the last change was refused.
    refusal: Option<String>,
    shows_help: bool,
}

/// Plays one puzzle and gives its solution, unless the player leaves.
pub fn solve(level: &Level) -> Result<Option<Grid>> {
    let mut screen = LasersScreen::new(Attempt::new(level.clone()), wants_letters());
    let mut terminal = FullScreen::enter()?;
    while screen.attempt().solution().is_none() {
        terminal.0.draw(|frame| screen.draw(frame, &Surroundings::default()))?;
        let event = event::read()?;
        if is_interrupt(&event) || (!screen.handle(&event) && is_leaving(&event)) {
            break;
        }
    }
    Ok(screen.attempt().solution())
}

/// Whether beams name their colour from the start, as they must on a terminal without colours.
pub fn wants_letters() -> bool {
    std::env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty())
}

/// The key that was pressed, if that is what happened.
pub fn pressed(event: &Event) -> Option<KeyCode> {
    event.as_key_press_event().map(|key| key.code)
}

/// Whether the event is Ctrl-C.
pub fn is_interrupt(event: &Event) -> bool {
    let key = event.as_key_press_event();
    key.is_some_and(|key| key.code == KeyCode::Char('c') && key.modifiers == KeyModifiers::CONTROL)
}

/// Whether the event is `q` or Esc.
pub fn is_leaving(event: &Event) -> bool {
    matches!(pressed(event), Some(KeyCode::Esc | KeyCode::Char('q')))
}

/// Draws the top row: the game's name and a title, and on the right a few words more.
pub fn draw_header(frame: &mut Frame<'_>, area: Rect, title: &str, corner: &str) {
    frame.render_widget(Line::from(format!("{corner} ").dim()).right_aligned(), area);
    frame.render_widget(Line::from_iter([" Fogbound lasers  ".bold(), title.into()]), area);
}

impl LasersScreen {
    /// Shows an attempt. With `letters`, beams name their colour from the start.
    pub fn new(attempt: Attempt, letters: bool) -> Self {
        Self { editor: Editor::new(attempt, letters), refusal: None, shows_help: false }
    }

    /// The puzzle as it stands.
    pub fn attempt(&self) -> &Attempt {
        &self.editor.attempt
    }

    pub(super) fn attempt_mut(&mut self) -> &mut Attempt {
        &mut self.editor.attempt
    }

    /// Whether the page of help is open.
    pub(super) fn shows_help(&self) -> bool {
        self.shows_help
    }

    /// Shows another attempt.
    pub(super) fn show(&mut self, attempt: Attempt) {
        *self = Self::new(attempt, self.editor.letters);
    }

    /// Takes a key press or a mouse event, and says whether it meant anything here.
    pub fn handle(&mut self, event: &Event) -> bool {
        if self.shows_help {
            let is_click = event.as_mouse_event().is_some_and(|mouse| mouse.kind.is_down());
            self.shows_help = !is_click && pressed(event).is_none();
            return true;
        }
        if pressed(event) == Some(KeyCode::Char('?')) {
            self.shows_help = true;
            return true;
        }
        match self.editor.handle(event) {
            Edit::Ignored => return false,
            Edit::Done => self.refusal = None,
            Edit::Refused(reason) => self.refusal = Some(reason),
        }
        true
    }

    /// Draws the whole screen.
    pub fn draw(&mut self, frame: &mut Frame<'_>, around: &Surroundings) {
        let whole = frame.area();
        if whole.width < WIDTH || whole.height < HEIGHT {
            let advice = format!("Enlarge the terminal to {WIDTH}x{HEIGHT}, or run with --lines.");
            return frame.render_widget(Paragraph::new(advice).wrap(Wrap::default()), whole);
        }
        if self.shows_help {
            return draw_help(frame, around.all_keys);
        }
        let rows = [
            Constraint::Length(1),
            Constraint::Fill(1),
            Constraint::Length(2),
            Constraint::Length(1),
        ];
        let [header, middle, prompt, keys] = Layout::vertical(rows).areas(self.area_in(whole));
        let [board, sidebar] =
            Layout::horizontal([Constraint::Fill(1), Constraint::Length(SIDEBAR)]).areas(middle);

        draw_header(frame, header, &self.attempt().level.title, &around.place);
        self.editor.draw(frame, board, sidebar);
        let text = match (&self.refusal, &around.news) {
            (Some(reason), _) => format!("No: {reason}.").red().bold().into(),
            (None, Some(news)) => news.clone(),
            (None, None) => Text::from_iter([self.tally().into(), around.remark.clone()]),
        };
        let padded = Block::new().padding(Padding::horizontal(1));
        frame.render_widget(Paragraph::new(text).wrap(Wrap::default()).block(padded), prompt);
        let usual = if self.attempt().solution().is_some() { &[][..] } else { &USUAL_KEYS };
        let listed = [usual, around.keys, &[("?", "help"), ("q", "quit")]].concat();
        frame.render_widget(key_line(listed.into_iter()), keys);
    }

    /// The part of the terminal that the screen takes with the largest board that fits.
    fn area_in(&self, whole: Rect) -> Rect {
        const BORDERS: u16 = 2;
        let size = self.attempt().size();
        let columns = whole.width - SIDEBAR - BORDERS;
        let rows = whole.height - FRAMING - BORDERS;
        let (columns, rows) = Scale::fitting(size, columns.into(), rows.into()).extent(size);
        // Any room that is left gives the board a margin, up to two columns at each side and a row.
        let width = columns as u16 + SIDEBAR + BORDERS + 4;
        let height = rows as u16 + FRAMING + BORDERS + 2;
        whole.centered(
            Constraint::Length(width.max(WIDTH)),
            Constraint::Length(height.max(USUAL_HEIGHT)),
        )
    }

    fn tally(&self) -> String {
        let grid = self.attempt().grid();
        let flaws: Vec<Flaw> = Light::on(grid).flaws(grid).collect();
        let bombs = flaws.iter().filter(|flaw| matches!(flaw, Flaw::Bomb(_))).count();
        let targets = self.attempt().squares().filter(|&it| grid[it].kind == Kind::Target).count();
        let alarm = if bombs > 0 { " A bomb is lit." } else { "" };
        format!("Targets with their colour: {} of {targets}.{alarm}", targets + bombs - flaws.len())
    }
}

fn draw_help(frame: &mut Frame<'_>, more_keys: &[Key]) {
    let area = frame.area().centered(Constraint::Length(WIDTH), Constraint::Length(USUAL_HEIGHT));
    let aims = [rules::GOAL.bold(), rules::COLOURS.into(), rules::MARKS.into()].map(Line::from);
    let legend = rules::legend().into_iter().map(Line::from).collect();
    let keys = ALL_KEYS.iter().chain([&more_keys]).map(|keys| key_line(keys.iter().copied()));
    let parts: [Vec<Line<'_>>; 3] = [aims.to_vec(), legend, keys.collect()];
    let lines =
        if area.height < USUAL_HEIGHT { parts.concat() } else { parts.join(&Line::default()) };
    let page = panel(" Rules and keys ").title_bottom(" Any key goes back ".reset().dim());
    frame.render_widget(Paragraph::new(lines).block(page), area);
}
