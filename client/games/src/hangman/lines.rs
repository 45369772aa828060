//! Hangman in plain text.

use anyhow::Result;
use fogbound_circuits::hangman::{Guess, LIVES};
use fogbound_core::arena::Played;
use fogbound_core::game::{Illegal, Lines, Reply};

use super::game::{Hangman, Legs};
use super::progress::{Leg, Progress};
use super::view::{Choice, View};

/// Hangman in lines of text. It reads a letter or a word.
#[derive(Default)]
pub struct HangmanLines;

/// Tells a spectator what these rounds show. `names` has a name for each seat.
pub fn commentary(played: &[Played], names: &[String]) -> Result<Vec<String>> {
    // The first byte of the Rules' state names the leg, and is zero in a match that has only one.
    let leg = played.first().and_then(|first| first.round.state.first());
    let legs = if leg == Some(&0) { Legs::One } else { Legs::Two };
    Ok(story(&Progress::after(legs, played)?, names))
}

/// Tells each move in a line, and the score after each of two legs.
fn story(progress: &Progress, names: &[String]) -> Vec<String> {
    let name = |seat: u8| names.get(usize::from(seat)).map_or("", String::as_str);
    let Some(first @ Leg { set: Some((setter, _)), .. }) = &progress.first else {
        return moves(&progress.leg, &name);
    };
    let made = |seat: u8, leg: &Leg| format!("{} made {}", name(seat), wrong_guesses(leg));
    let mut story = moves(first, &name);
    story.push(format!("{}. Now the roles are swapped.", made(setter ^ 1, first)));
    story.extend(moves(&progress.leg, &name));
    if progress.leg.is_over() {
        let shown = progress.leg.shown.map(|word| word.to_string()).unwrap_or_default();
        let mark = first.misses().count();
        story.push(format!(
            "{} at {shown}, against {mark} in the first leg.",
            made(*setter, &progress.leg)
        ));
    }
    story
}

/// Tells each move of one leg in a line.
fn moves<'a>(leg: &Leg, name: &dyn Fn(u8) -> &'a str) -> Vec<String> {
    let Some((setter, length)) = leg.set else { return Vec::new() };
    let guessed = |guess: Guess| format!("{} guessed {guess}.", name(setter ^ 1));
    let mut story = vec![format!("{} hid a word of {length} letters.", name(setter))];
    let mut so_far = Leg { set: leg.set, mark: leg.mark, ..Leg::default() };
    for &(guess, positions) in &leg.answers {
        so_far.answers.push((guess, positions));
        let answer = match (leg.shown.filter(|_| so_far.is_over()), positions, so_far.lives()) {
            (Some(word), 0, _) => format!("Hanged. The word was {word}."),
            (Some(word), ..) => format!("Yes. The word was {word}."),
            (None, 0, 1) => "No. One life is left.".to_owned(),
            (None, 0, lives) => format!("No. {lives} lives are left."),
            (None, ..) => format!("Yes: {}", so_far.pattern()),
        };
        story.extend([guessed(guess), answer]);
    }
    story.extend(leg.pending.map(guessed));
    story
}

fn wrong_guesses(leg: &Leg) -> String {
    match leg.misses().count() {
        0 => "no wrong guess".to_owned(),
        1 => "1 wrong guess".to_owned(),
        count => format!("{count} wrong guesses"),
    }
}

/// Says how a match of two legs stands, in one short line.
pub fn standing(progress: &Progress) -> Option<String> {
    let Some(first) = &progress.first else {
        let rule = "Leg 1 of 2. Fewer wrong guesses win.";
        return (progress.legs == Legs::Two).then(|| rule.to_owned());
    };
    Some(format!("Leg 2 of 2. {} took {}.", first.shown?, wrong_guesses(first)))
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

/// Draws the gallows, and below it all that is public about the leg.
pub(super) fn picture(progress: &Progress) -> String {
    let leg = &progress.leg;
    let word = leg.word().map_or_else(|| leg.pattern(), |word| word.to_string());
    let misses: Vec<String> = leg.misses().map(|guess| guess.to_string()).collect();
    let mut lines = gallows(leg.lives()).map(|row| row.trim_end().to_owned()).to_vec();
    lines.push(format!("Word: {word}"));
    // Five wrong words of sixteen letters would not fit one line.
    let is_long = misses.concat().len() > 60;
    lines.push(format!("Wrong: {}", misses.join(if is_long { "\n       " } else { " " })));
    lines.push(format!("Lives: {}", leg.lives()));
    lines.extend(standing(progress));
    lines.join("\n")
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
        picture(&view.progress)
    }

    fn prompt(&self, view: &View) -> String {
        if view.is_setter {
            "Your word, of 3 to 16 letters:".to_owned()
        } else {
            format!("Guess a letter of {}, or the whole word:", view.progress.leg.pattern())
        }
    }

    fn read(&mut self, view: &View, line: &str) -> Result<Reply<Choice>, Illegal> {
        view.read(line).map(Reply::Chosen)
    }

    fn could_be_a_move(view: &View, word: &str) -> bool {
        view.read(word).is_ok()
    }
}
