//! The world in plain text.

use fogbound_circuits::world::{Biome, Content, Direction, Position, Room, Step};
use fogbound_core::game::{Illegal, Lines, Reply};
use fogbound_core::text::quoted;

use super::event::{Event, EventKind};
use super::game::World;
use super::map::Map;
use super::mode::Mode;
use super::view::View;

/// The world in lines of text. It reads a direction, `stay` or `hall`.
#[derive(Default)]
pub struct WorldLines;

fn list(items: impl Iterator<Item = impl ToString>) -> String {
    let items: Vec<String> = items.map(|item| item.to_string()).collect();
    if items.is_empty() { "none".to_owned() } else { items.join(", ") }
}

/// Names a room by what it holds, such as `a tide room with a key`.
pub fn room_name(position: Position, room: Room) -> String {
    if position.is_hall() {
        return "the hall".to_owned();
    }
    let article = if room.biome == Biome::Ember { "an" } else { "a" };
    let content = match room.content {
        Content::Nothing => "",
        Content::Key => " with a key",
        Content::Exit => " with an exit",
    };
    format!("{article} {} room{content}", room.biome.name())
}

/// Puts a room's six facts into words.
pub(super) fn describe_room(position: Position, room: Room) -> String {
    let doors = list(
        Direction::ALL
            .into_iter()
            .filter(|&way| room.door(way) != fogbound_circuits::world::Door::Wall),
    );
    format!("{position} is {}. Doors: {doors}.", room_name(position, room))
}

impl<M: Mode> Lines<World<M>> for WorldLines {
    fn story(views: &[&View], names: &[String]) -> Vec<String> {
        story(views, names)
    }

    fn picture(view: &View) -> String {
        let keys = list(Biome::ALL.into_iter().filter(|&key| view.keys.has(key)).map(Biome::name));
        let exits = list(view.exits().map(|exit| format!("({exit})")));
        format!("Keys: {keys}\nExits: {exits}\n{}", Map::of(view).text())
    }

    fn prompt(&self, view: &View) -> String {
        let here = view.here.map(|room| describe_room(view.position, room)).unwrap_or_default();
        let number = view.progress.moves + 1;
        let limit = view.terms.limit;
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

/// Tells all that these views know, in order.
fn story(views: &[&View], names: &[String]) -> Vec<String> {
    let public = views.iter().map(|view| &view.progress.events).max_by_key(|events| events.len());
    let is_news = |event: &&Event| match event.kind {
        EventKind::Moved(seat) => views.iter().all(|view| view.seat != seat),
        kind => !matches!(kind, EventKind::AllMoved(_)),
    };
    let public = public.into_iter().flatten().filter(is_news);
    let mut events: Vec<&Event> =
        views.iter().flat_map(|view| &view.events).chain(public).collect();
    events.sort_by_key(|event| event.round);
    events.into_iter().map(|event| event.tell(names)).collect()
}
