//! The world in plain text.

use fogbound_circuits::world::{Biome, Content, Direction, Position, Room, Step};

use super::chart::Chart;
use super::story::story;
use super::{Mode, View, World};
use crate::game::{Illegal, Lines, Reply};
use crate::text::quoted;

/// Reads a direction.
#[derive(Default)]
pub struct Console;

fn list(items: impl Iterator<Item = impl ToString>) -> String {
    let items: Vec<String> = items.map(|item| item.to_string()).collect();
    if items.is_empty() { "none".to_owned() } else { items.join(", ") }
}

/// Such as `a tide room with a key`.
pub fn kind(position: Position, room: Room) -> String {
    let article = if room.biome == Biome::Ember { "an" } else { "a" };
    let content = match room.content {
        _ if position.is_hall() => return "the hall".to_owned(),
        Content::Nothing => "",
        Content::Key => " with a key",
        Content::Exit => " with an exit",
    };
    format!("{article} {} room{content}", room.biome.name())
}

/// A room's six facts, in words.
pub fn describe(position: Position, room: Room) -> String {
    let doors = list(Direction::ALL.into_iter().filter(|&way| room.is_open(way)));
    format!("{position} is {}. Doors: {doors}.", kind(position, room))
}

impl<M: Mode> Lines<World<M>> for Console {
    fn story(views: &[&View], names: &[String]) -> Vec<String> {
        story(views, names)
    }

    fn picture(view: &View) -> String {
        let keys = list(Biome::ALL.into_iter().filter(|&key| view.keys.has(key)).map(Biome::name));
        let exits = list(view.exits().map(|exit| format!("({exit})")));
        format!("Keys: {keys}\nExits: {exits}\n{}", Chart::of(view).text())
    }

    fn prompt(&self, view: &View) -> String {
        let here = view.here.map(|room| describe(view.position, room)).unwrap_or_default();
        let (number, limit) = (view.progress.moves + 1, view.terms.limit);
        format!("Move {number} of {limit}. {here} Type a direction, stay or hall:")
    }

    fn read(&mut self, view: &View, line: &str) -> Result<Reply<Step>, Illegal> {
        const WORDS: [&str; 6] = ["up", "right", "down", "left", "stay", "hall"];
        let typed = line.to_lowercase();
        let number = WORDS.iter().position(|word| typed == *word || typed == word[..1]);
        let unknown = || Illegal(format!("{} is not one of {}", quoted(line), WORDS.join(", ")));
        view.allow(Step::ALL[number.ok_or_else(unknown)?]).map(Reply::Chosen)
    }
}
