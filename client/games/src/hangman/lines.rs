//! Hangman in plain text.

use anyhow::Result;
use fogbound_circuits::hangman::{Guess, LIVES};
use fogbound_core::arena::Played;
use fogbound_core::game::{Illegal, Lines, Reply};

use super::game::Hangman;
use super::view::{Choice, Progress, View};

/// Hangman in lines of text. It reads a letter or a word.
#[derive(Default)]
pub struct HangmanLines;

/// Tells a spectator what these rounds show. `names` has a name for each seat.
pub fn commentary(played: &[Played], names: &[String]) -> Result<Vec<String>> {
    let mut progress = Progress::default();
    for round in played {
        progress.observe(round)?;
    }
    Ok(story(&progress, names))
}

/// Tells each move in a line.
fn story(progress: &Progress, names: &[String]) -> Vec<String> {
    let Some((setter, length)) = progress.set else { return Vec::new() };
    let name = |seat: u8| names.get(usize::from(seat)).map_or("", String::as_str);
    let guessed = |guess: Guess| format!("{} guessed {guess}.", name(setter ^ 1));
    let mut story = vec![format!("{} hid a word of {length} letters.", name(setter))];
    let mut so_far = Progress { set: progress.set, ..Progress::default() };
    for &(guess, positions) in &progress.answers {
        so_far.answers.push((guess, positions));
        let answer = match (progress.shown.filter(|_| so_far.is_over()), positions, so_far.lives())
        {
            (Some(word), 0, _) => format!("Hanged. The word was {word}."),
            (Some(word), ..) => format!("Yes. The word was {word}."),
            (None, 0, 1) => "No. One life is left.".to_owned(),
            (None, 0, lives) => format!("No. {lives} lives are left."),
            (None, ..) => format!("Yes: {}", so_far.pattern()),
        };
        story.extend([guessed(guess), answer]);
    }
    story.extend(progress.pending.map(guessed));
    story
}

/// Draws the rows of the gallows, with a limb for each life lost.
pub fn gallows(lives: usize) -> [String; 6] {
    let limb =
        |nth: usize, shape: char| if usize::from(LIVES) - lives >= nth { shape } else { ' ' };
    [
        "+-----+  ".to_owned(),
        "|     |  ".to_owned(),
        format!("|     {}  ", limb(1, 'O')),
        format!("|    {}{}{} ", limb(3, '/'), limb(2, '|'), limb(4, '\\')),
        format!("|    {} {} ", limb(5, '/'), limb(6, '\\')),
        "+========".to_owned(),
    ]
}

impl Lines<Hangman> for HangmanLines {
    fn story(views: &[&View], names: &[String]) -> Vec<String> {
        views
            .iter()
            .map(|view| story(&view.progress, names))
            .max_by_key(Vec::len)
            .unwrap_or_default()
    }

    fn picture(view: &View) -> String {
        let progress = &view.progress;
        let word = progress.shown.map_or_else(|| progress.pattern(), |word| word.to_string());
        let misses: Vec<String> = progress.misses().map(|guess| guess.to_string()).collect();
        let drawing = gallows(progress.lives()).map(|row| row.trim_end().to_owned()).join("\n");
        format!("{drawing}\nWord: {word}\nWrong: {}\nLives: {}", misses.join(" "), progress.lives())
    }

    fn prompt(&self, view: &View) -> String {
        if view.is_setter {
            "Your word, of 3 to 16 letters:".to_owned()
        } else {
            format!("Guess a letter of {}, or the whole word:", view.progress.pattern())
        }
    }

    fn read(&mut self, view: &View, line: &str) -> Result<Reply<Choice>, Illegal> {
        view.read(line).map(Reply::Chosen)
    }

    fn could_be_a_move(view: &View, word: &str) -> bool {
        view.read(word).is_ok()
    }
}
