//! Hangman on the full screen. Every mark has a shape of its own, so colour is only a help.

use fogbound_circuits::hangman::{Guess, LIVES, LONGEST};
use fogbound_games::hangman::{Choice, Hangman, View, fold, gallows, standing};
use ratatui::Frame;
use ratatui::crossterm::event::{Event, KeyCode, MouseButton, MouseEventKind};
use ratatui::layout::{Constraint, Layout, Position, Rect};
use ratatui::style::{Style, Stylize};
use ratatui::text::{Line, Span};
use ratatui::widgets::{Block, BorderType, Paragraph, Wrap};

use crate::cli::outline;
use crate::game::{Illegal, Screen};

/// The number of letters in each of the alphabet's two rows.
const ROW: u16 = 13;

/// The large gallows. A digit is the wrong guess with which a character appears.
const LARGE_GALLOWS: [(&str, &str); 11] = [
    ("  ┏━━━━━━━━━━┓   ", "                 "),
    ("  ┃ ╱        │   ", "                 "),
    ("  ┃╱        ╭┴╮  ", "            111  "),
    ("  ┃         ╰┬╯  ", "            111  "),
    ("  ┃         ╱│╲  ", "            324  "),
    ("  ┃        ╱ │ ╲ ", "           3 2 4 "),
    ("  ┃          │   ", "             2   "),
    ("  ┃         ╱ ╲  ", "            5 6  "),
    ("  ┃        ╱   ╲ ", "           5   6 "),
    ("  ┃              ", "                 "),
    ("━━┻━━━━━━━━━━━━━━", "                 "),
];

/// The measures of the screen, for one size of terminal.
#[derive(Clone, Copy)]
struct Size {
    /// The columns of the gallows' panel.
    gallows: u16,
    /// The columns and rows of a letter in the alphabet. With three rows it has a border.
    key: (u16, u16),
}

const SMALL: Size = Size { gallows: 19, key: (4, 1) };
const LARGE: Size = Size { gallows: 25, key: (5, 3) };

/// Hangman's screen: the gallows, the word and the alphabet.
#[derive(Default)]
pub struct HangmanScreen {
    typed: String,
    /// Where each letter of the alphabet was last drawn.
    keys: Vec<Rect>,
}

impl HangmanScreen {
    fn draw_word(
        &mut self,
        frame: &mut Frame<'_>,
        area: Rect,
        view: &View,
        size: Size,
        asking: bool,
    ) {
        let standing = standing(&view.progress).map(|line| format!(" {line} "));
        let panel = outline(if view.is_setter { " Your word " } else { " The word " }, asking)
            .title_bottom(standing.unwrap_or_default());
        let (width, height) = size.key;
        let rows = [2, 2 * height, 1, 2, 1];
        let inner = panel
            .inner(area)
            .centered(Constraint::Length(ROW * width), Constraint::Length(rows.iter().sum()));
        frame.render_widget(panel, area);
        let [word_row, alphabet, _, wrong, entry] =
            Layout::vertical(rows.map(Constraint::Length)).areas(inner);
        frame.render_widget(word(view, usize::from(width) - 2).centered(), word_row);

        let place = |at: u16| {
            let x = alphabet.x + at % ROW * width;
            let y = alphabet.y + at / ROW * height;
            Rect::new(x, y, width, height).intersection(alphabet)
        };
        self.keys = (0..2 * ROW).map(place).collect();
        for (letter, &place) in (1..).zip(&self.keys) {
            let key = key(view, letter);
            let border = Block::bordered().border_type(BorderType::Rounded);
            let border =
                if height > 1 { border.border_style(key.style.dim()) } else { Block::new() };
            frame.render_widget(Paragraph::new(key).block(border), place);
        }

        let misses: Vec<String> = view.progress.leg.misses().map(|it| it.to_string()).collect();
        if !misses.is_empty() {
            let line = Line::from_iter(["Wrong: ".dim(), misses.join(" ").red()]);
            frame.render_widget(Paragraph::new(line).wrap(Wrap::default()), wrong);
        }
        if asking {
            frame.render_widget(format!("> {}▏", self.typed).bold(), entry);
        }
    }
}

/// The word, with so many columns for each letter.
fn word(view: &View, pitch: usize) -> Line<'static> {
    let leg = &view.progress.leg;
    let known = leg.word().or(view.word).map(|word| word.to_string()).unwrap_or_default();
    let letter = |(at, found): (usize, Option<char>)| {
        let (letter, style) = match (found, known.chars().nth(at)) {
            (Some(found), _) => (found, Style::new().green().bold()),
            (None, Some(known)) if leg.word().is_some() => {
                (known.to_ascii_lowercase(), Style::new().red())
            }
            (None, Some(known)) => (known.to_ascii_lowercase(), Style::new().dim()),
            (None, None) => ('_', Style::new()),
        };
        Span::styled(format!("{letter:pitch$}"), style)
    };
    match leg.set {
        Some(_) => leg.found().into_iter().enumerate().map(letter).collect(),
        None if view.is_setter => "Choose a word for the other player to find.".dim().into(),
        None => "The word is being chosen.".dim().into(),
    }
}

fn key(view: &View, letter: u8) -> Span<'static> {
    let guess = Guess::Letter(letter);
    match view.progress.leg.answers.iter().find(|answer| answer.0 == guess) {
        Some((_, 0)) => " · ".red(),
        Some(_) => format!("[{guess}]").green(),
        None if view.progress.leg.pending == Some(guess) => format!(" {guess}?").yellow(),
        None => format!(" {guess} ").into(),
    }
}

fn draw_gallows(frame: &mut Frame<'_>, area: Rect, lives: usize, is_large: bool) {
    let lost = usize::from(LIVES) - lives;
    let large_row = |(shapes, guesses): (&str, &str)| -> String {
        let is_due = |guess: char| guess.to_digit(10).is_none_or(|nth| nth as usize <= lost);
        let shown = |(shape, guess)| if is_due(guess) { shape } else { ' ' };
        shapes.chars().zip(guesses.chars()).map(shown).collect()
    };
    let rows =
        if is_large { LARGE_GALLOWS.map(large_row).to_vec() } else { gallows(lives).to_vec() };
    let mut lines: Vec<Line<'_>> = rows.into_iter().map(Line::from).collect();
    lines.push(Line::default());
    lines.push(Line::from_iter([" ♥".repeat(lives).red(), " ·".repeat(lost).dim()]));

    let panel = outline(" Gallows ", false);
    let inner = panel.inner(area).centered_vertically(Constraint::Length(lines.len() as u16));
    frame.render_widget(panel, area);
    frame.render_widget(Paragraph::new(lines).centered(), inner);
}

impl Screen<Hangman> for HangmanScreen {
    const HEIGHT: u16 = 11;
    const TALLEST: u16 = 17;
    const WIDEST: u16 = 100;
    const TAKES_ALL_LETTERS: bool = true;

    fn draw(&mut self, frame: &mut Frame<'_>, area: Rect, view: &View, asking: bool) {
        // The large gallows needs two rows for its border, and two for the lives.
        let is_tall = usize::from(area.height) >= LARGE_GALLOWS.len() + 4;
        let is_wide = area.width >= LARGE.gallows + ROW * LARGE.key.0 + 2;
        let size = match (is_tall, is_wide) {
            (true, true) => LARGE,
            (true, false) => Size { gallows: LARGE.gallows - 2, ..SMALL },
            (false, _) => SMALL,
        };
        let [left, right] =
            Layout::horizontal([Constraint::Length(size.gallows), Constraint::Fill(1)]).areas(area);
        draw_gallows(frame, left, view.progress.leg.lives(), is_tall);
        self.draw_word(frame, right, view, size, asking);
    }

    fn prompt(&self, view: &View) -> String {
        let what =
            if view.is_setter { "a word of 3 to 16 letters" } else { "a letter or the whole word" };
        format!("Type {what}, and press Enter.")
    }

    fn keys(&self, view: &View) -> &'static [(&'static str, &'static str)] {
        match (view.is_setter, view.word) {
            (true, Some(_)) => &[],
            (true, None) => &[("a-z", "type"), ("enter", "hide it")],
            (false, _) => &[("a-z", "type"), ("enter", "guess"), ("click", "guess a letter")],
        }
    }

    fn handle(&mut self, view: &View, event: &Event) -> Result<Option<Choice>, Illegal> {
        match event {
            Event::Key(key) => match key.code {
                KeyCode::Enter if !self.typed.is_empty() => {
                    return view.read(&std::mem::take(&mut self.typed)).map(Some);
                }
                KeyCode::Backspace => _ = self.typed.pop(),
                KeyCode::Char(letter) => {
                    let letters = fold(&letter.to_string()).to_ascii_uppercase();
                    let fits = self.typed.len() + letters.len() <= LONGEST;
                    if fits && letters.bytes().all(|letter| letter.is_ascii_alphabetic()) {
                        self.typed.push_str(&letters);
                    }
                }
                _ => {}
            },
            Event::Mouse(mouse)
                if mouse.kind == MouseEventKind::Down(MouseButton::Left) && !view.is_setter =>
            {
                let point = Position::new(mouse.column, mouse.row);
                if let Some((letter, _)) =
                    (1..).zip(&self.keys).find(|(_, key)| key.contains(point))
                {
                    return view.allow(Choice::Guess(Guess::Letter(letter))).map(Some);
                }
            }
            _ => {}
        }
        Ok(None)
    }
}
