//! Hangman on the full screen. Every mark has a shape of its own, so colour is only a help.

use fogbound_circuits::hangman::{Guess, LIVES, LONGEST};
use fogbound_games::hangman::{Choice, Hangman, View, gallows, standing};
use ratatui::Frame;
use ratatui::crossterm::event::{Event, KeyCode, MouseButton, MouseEventKind};
use ratatui::layout::{Constraint, Layout, Position, Rect};
use ratatui::style::Stylize;
use ratatui::text::{Line, Span};
use ratatui::widgets::{Padding, Paragraph};

use crate::cli::outline;
use crate::game::{Illegal, Screen};

/// The width of a letter in the alphabet.
const CELL: u16 = 4;
/// The number of letters in each of its two rows.
const ROW: u16 = 13;

/// Hangman's screen: the gallows, the word and the alphabet.
#[derive(Default)]
pub struct HangmanScreen {
    typed: String,
    /// Where the alphabet was last drawn.
    alphabet: Rect,
}

impl HangmanScreen {
    fn word(&self, view: &View) -> Line<'static> {
        let known =
            view.progress.leg.shown.or(view.word).map(|word| word.to_string()).unwrap_or_default();
        let letter = |(at, found): (usize, Option<char>)| match (found, known.chars().nth(at)) {
            (Some(found), _) => format!("{found} ").green().bold(),
            (None, Some(known)) if view.progress.leg.shown.is_some() => {
                format!("{} ", known.to_ascii_lowercase()).red()
            }
            (None, Some(known)) => format!("{} ", known.to_ascii_lowercase()).dim(),
            (None, None) => "_ ".into(),
        };
        match view.progress.leg.set {
            Some(_) => view.progress.leg.found().into_iter().enumerate().map(letter).collect(),
            None if view.is_setter => "Choose a word for the other player to find.".dim().into(),
            None => "The word is being chosen.".dim().into(),
        }
    }
}

fn key(view: &View, letter: u8) -> Span<'static> {
    let guess = Guess::Letter(letter);
    match view.progress.leg.answers.iter().find(|answer| answer.0 == guess) {
        Some((_, 0)) => " ·  ".red(),
        Some(_) => format!("[{guess}] ").green(),
        None if view.progress.leg.pending == Some(guess) => format!(" {guess}? ").yellow(),
        None => format!(" {guess}  ").into(),
    }
}

impl Screen<Hangman> for HangmanScreen {
    const HEIGHT: u16 = 11;
    const TAKES_ALL_LETTERS: bool = true;

    fn draw(&mut self, frame: &mut Frame<'_>, area: Rect, view: &View, asking: bool) {
        let [left, right] =
            Layout::horizontal([Constraint::Length(19), Constraint::Fill(1)]).areas(area);
        let leg = &view.progress.leg;
        let lives = leg.lives();
        let hearts = Line::from_iter([
            "♥ ".repeat(lives).red(),
            "· ".repeat(usize::from(LIVES) - lives).dim(),
        ]);
        let drawing: Vec<Line<'_>> =
            gallows(lives).map(Line::from).into_iter().chain([Line::default(), hearts]).collect();
        let gallows = outline(" Gallows ", false).padding(Padding::new(3, 0, 1, 0));
        frame.render_widget(Paragraph::new(drawing).block(gallows), left);

        let misses: Vec<String> = leg.misses().map(|guess| guess.to_string()).collect();
        let letters = |first: u8| {
            (first..first + ROW as u8).map(|letter| key(view, letter)).collect::<Line<'_>>()
        };
        let entry = if asking { format!("> {}▏", self.typed) } else { String::new() };
        let lines = vec![
            self.word(view),
            Line::default(),
            letters(1),
            letters(14),
            Line::default(),
            Line::from_iter([
                if misses.is_empty() { "" } else { "Wrong: " }.dim(),
                misses.join(" ").red(),
            ]),
            Line::default(),
            entry.bold().into(),
        ];
        let panel = outline(if view.is_setter { " Your word " } else { " The word " }, asking)
            .title_bottom(
                standing(&view.progress).map(|line| format!(" {line} ")).unwrap_or_default(),
            )
            .padding(Padding::new(3, 0, 1, 0));
        let inner = panel.inner(right);
        self.alphabet = Rect::new(inner.x, inner.y + 2, CELL * ROW, 2);
        frame.render_widget(Paragraph::new(lines).block(panel), right);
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
                KeyCode::Char(letter)
                    if letter.is_ascii_alphabetic() && self.typed.len() < LONGEST =>
                {
                    self.typed.push(letter.to_ascii_uppercase());
                }
                _ => {}
            },
            Event::Mouse(mouse)
                if mouse.kind == MouseEventKind::Down(MouseButton::Left)
                    && !view.is_setter
                    && self.alphabet.contains(Position::new(mouse.column, mouse.row)) =>
            {
                let letter = (mouse.row - self.alphabet.y) * ROW
                    + (mouse.column - self.alphabet.x) / CELL
                    + 1;
                return view.allow(Choice::Guess(Guess::Letter(letter as u8))).map(Some);
            }
            _ => {}
        }
        Ok(None)
    }
}
