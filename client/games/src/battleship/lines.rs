//! Battleship in plain text.

use std::fmt::Write;

use fogbound_circuits::battleship::{Answer, Direction, Fleet, SIDE, Square};
use fogbound_core::game::{Illegal, Lines, Reply};

use super::game::Battleship;
use super::view::{Choice, Mark, ShotLog, View};

/// Battleship in lines of text. It reads placements such as `A1 across` and shots such as `B7`.
#[derive(Default)]
pub struct BattleshipLines {
    /// The ships placed so far.
    draft: Option<Fleet>,
}

impl Lines<Battleship> for BattleshipLines {
    fn story(views: &[&View], names: &[String]) -> Vec<String> {
        // A seat knows what a shot at it did before it has answered, so take the fullest account.
        let by =
            |seat: u8| views.iter().map(move |v| if v.seat == seat { &v.theirs } else { &v.ours });
        let [Some(first), Some(second)] = [0, 1].map(|s| by(s).max_by_key(|w| w.shots().len()))
        else {
            return Vec::new();
        };
        let fleets = views.iter().map(|view| usize::from(view.fleets)).max().unwrap_or_default();
        let mut story: Vec<String> =
            names.iter().take(fleets).map(|name| format!("{name} hid a fleet.")).collect();
        let shooters: [(&String, &ShotLog); 2] = [(&names[0], first), (&names[1], second)];
        for number in 0..first.shots().len() {
            for (name, log) in shooters {
                let shot = log.shots().get(number);
                story.extend(shot.map(|s| shot_line(name, s.square, s.answer)));
            }
        }
        story
    }

    fn picture(view: &View) -> String {
        draw_grids(["Own fleet", "Enemy waters"], &[view.our_marks(), view.their_marks()])
    }

    fn prompt(&self, view: &View) -> String {
        if view.has_last_shot() {
            return "Your fleet is sunk. Your last shot draws if it sinks theirs:".to_owned();
        }
        if view.board.is_some() {
            return "Your shot, such as B7:".to_owned();
        }
        let placed = self.draft.as_ref().map_or(0, |fleet| fleet.ships().len());
        let length = view.kind.lengths()[placed];
        format!(
            "Place your ship of length {length}, such as A1 across or A1 down. Or type random, \
             undo, or your first shot to place the rest at random and fire it:"
        )
    }

    fn read(&mut self, view: &View, line: &str) -> Result<Reply<Choice>, Illegal> {
        if view.board.is_some() {
            return view.aim(square(line)?).map(Reply::Chosen);
        }
        let fleet = self.draft.get_or_insert_with(|| Fleet::empty(view.kind));
        let line = line.to_lowercase();
        let mut reply: fn(Choice) -> Reply<Choice> = Reply::Chosen;
        match (line.as_str(), line.rsplit_once(char::is_whitespace)) {
            ("random" | "r", _) => fleet.fill_at_random(&mut rand::rngs::OsRng),
            ("undo" | "u", _) => {
                let ship = fleet.undo().ok_or(Illegal("no ship is placed yet".into()))?;
                return Ok(Reply::Say(format!("Took back the ship at {}.", ship.bow())));
            }
            (_, Some((bow, word))) if word.starts_with(char::is_alphabetic) => {
                let placed = fleet.place(square(bow)?, direction(word)?);
                placed.map_err(|error| Illegal(error.to_string()))?;
                if fleet.next_length().is_some() {
                    return Ok(Reply::Say("Placed.".to_owned()));
                }
            }
            _ => {
                square(&line)?;
                fleet.fill_at_random(&mut rand::rngs::OsRng);
                reply = Reply::ChosenImplicitly;
            }
        }
        Ok(reply(Choice::Place(self.draft.take().unwrap_or_default())))
    }
}

/// Draws two grids side by side, each under its title.
pub(super) fn draw_grids([left, right]: [&str; 2], grids: &[Vec<Mark>; 2]) -> String {
    let letters = "   A B C D E F G H I J";
    let mut text = format!("   {left:23}   {right}\n{letters}    {letters}\n");
    for row in 0..usize::from(SIDE) {
        for (grid, end) in grids.iter().zip(["    ", "\n"]) {
            let marks = grid[row * 10..][..10].iter().map(|mark| format!(" {}", symbol(*mark)));
            _ = write!(text, "{:2}{}{end}", row + 1, marks.collect::<String>());
        }
    }
    text + "S ship, o miss, x hit, # sunk"
}

pub(super) fn shot_line(shooter: &str, square: Square, answer: Answer) -> String {
    format!("{shooter} fired at {square}: {answer}.")
}

fn square(text: &str) -> Result<Square, Illegal> {
    text.parse::<Square>().map_err(|error| Illegal(error.to_string()))
}

fn direction(word: &str) -> Result<Direction, Illegal> {
    match word {
        "across" | "a" | "right" | "horizontal" | "h" => Ok(Direction::Across),
        "down" | "d" | "vertical" | "v" => Ok(Direction::Down),
        _ => Err(Illegal("a ship lies across or down".into())),
    }
}

fn symbol(mark: Mark) -> char {
    match mark {
        Mark::Water => '.',
        Mark::Ship => 'S',
        Mark::Pending => '?',
        Mark::Miss => 'o',
        Mark::Hit => 'x',
        Mark::Wreck => '#',
    }
}
