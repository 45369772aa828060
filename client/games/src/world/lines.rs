//! The world in plain text.

use fogbound_circuits::world::{Biome, Content, Direction, Door, Position, Room, Step};
use fogbound_core::game::{Illegal, Lines, Reply};
use fogbound_core::text::{capitalised, quoted};

use super::bot::distance;
use super::choice::Choice;
use super::event::{Event, EventKind};
use super::game::{SEATS, World};
use super::map::Map;
use super::mode::Mode;
use super::routes::Routes;
use super::view::{View, shrines};

/// The first line of every story.
const OPENING: &str = "This is a race: the first to stand on an exit with all three keys wins.";
/// How many of the nearest unseen shrines a picture lists.
const SHRINES_LISTED: usize = 2;

/// The world in lines of text. It reads a direction, `stay`, `hall`, or `go` with a room or `exit`.
#[derive(Default)]
pub struct WorldLines;

fn list(items: impl Iterator<Item = impl ToString>) -> String {
    let items: Vec<String> = items.map(|item| item.to_string()).collect();
    if items.is_empty() { "none".to_owned() } else { items.join(", ") }
}

/// Names a room by what it holds, such as `a tide shrine with a key`.
pub fn room_name(position: Position, room: Room) -> String {
    if position.is_hall() {
        return "the hall".to_owned();
    }
    let article = if room.biome == Biome::Ember { "an" } else { "a" };
    let biome = room.biome.name();
    match room.content {
        Content::Nothing if position.is_shrine() => format!("an empty {biome} shrine"),
        Content::Nothing => format!("{article} {biome} room"),
        Content::Key => format!("{article} {biome} shrine with a key"),
        Content::Exit => format!("{article} {biome} shrine with an exit"),
    }
}

/// Puts a room's six facts into words.
pub(super) fn describe_room(position: Position, room: Room) -> String {
    let doors = Direction::ALL.into_iter().filter_map(|way| match room.door(way) {
        Door::Wall => None,
        Door::Open => Some(way.to_string()),
        Door::Locked => Some(format!("{way} ({} lock)", position.lock(way).name())),
    });
    format!("{position} is {}. Doors: {}.", room_name(position, room), list(doors))
}

/// Tells an explorer in one sentence what it needs next.
pub fn advice(view: &View) -> String {
    let lacked: Vec<&str> =
        Biome::ALL.into_iter().filter(|&key| !view.keys.has(key)).map(Biome::name).collect();
    let knows_exit = view.keys.is_full() && view.route_to_exit().is_ok();
    if !knows_exit && !Routes::known(view).any(|route| view.is_worth_a_visit(route.to)) {
        return "You have tried every door that your keys open.".to_owned();
    }
    match lacked[..] {
        [] if knows_exit => "Run for an exit!".to_owned(),
        [] => "Find an exit!".to_owned(),
        [last] => format!("Find the {last} key."),
        [one, other] => format!("Find the {one} and {other} keys."),
        _ => "Find the three keys.".to_owned(),
    }
}

/// Reads a room's place as the map gives it, such as `15,16`.
pub(super) fn parse_room(text: &str) -> Result<Position, Illegal> {
    let parts = text.split(|c: char| c.is_whitespace() || "(,)".contains(c));
    let numbers: Result<Vec<i32>, _> =
        parts.filter(|part| !part.is_empty()).map(str::parse).collect();
    let position = match numbers.as_deref() {
        Ok(&[x, y]) => Position::new(x, y),
        _ => None,
    };
    position.ok_or_else(|| {
        let text = quoted(text);
        Illegal(format!("{text} is no room: give its column and row, from 0 to 31, as in 15,16"))
    })
}

/// Reads a choice, whether or not it can be made.
fn parse_choice(line: &str) -> Result<Choice, Illegal> {
    let typed = line.to_lowercase();
    let step = match &*typed {
        "up" | "u" => Step::Walk(Direction::Up),
        "right" | "r" => Step::Walk(Direction::Right),
        "down" | "d" => Step::Walk(Direction::Down),
        "left" | "l" => Step::Walk(Direction::Left),
        "stay" | "s" => Step::Stay,
        "hall" => Step::Hall,
        "h" => return Err(Illegal("h could mean left or hall, so type the whole word".into())),
        _ => {
            return match typed.strip_prefix("go ").map(str::trim) {
                Some("exit") => Ok(Choice::TravelToExit),
                Some(room) => parse_room(room).map(Choice::Travel),
                None => Err(Illegal(format!(
                    "{} is not one of up, right, down, left, stay, hall, go X,Y or go exit",
                    quoted(line)
                ))),
            };
        }
    };
    Ok(step.into())
}

impl<M: Mode> Lines<World<M>> for WorldLines {
    fn story(views: &[&View], names: &[String]) -> Vec<String> {
        story(views, names)
    }

    fn picture(view: &View) -> String {
        let mut unseen: Vec<Position> =
            shrines().filter(|&shrine| view.certain(shrine).is_none()).collect();
        unseen.sort_by_key(|&shrine| distance(view.position, shrine));
        let unseen =
            unseen.into_iter().take(SHRINES_LISTED).map(|shrine| match view.biome_at(shrine) {
                Some(biome) => format!("({shrine} {})", biome.name()),
                None => format!("({shrine})"),
            });
        let mut lines = vec![
            format!("Keys: {}", list(view.keys().map(Biome::name))),
            format!("Exits: {}", list(view.exits().map(|exit| format!("({exit})")))),
            format!("Shrines to see: {}", list(unseen)),
            Map::of(view).text(),
        ];
        for (&seat, path) in &view.progress.paths {
            lines.push(format!("The path of seat {seat}:"));
            lines.push(Map::of_rival(view, seat, path).text());
        }
        lines.join("\n")
    }

    fn prompt(&self, view: &View) -> String {
        let here = view.here.map(|room| describe_room(view.position, room)).unwrap_or_default();
        let number = view.progress.moves + 1;
        let limit = view.terms.limit;
        let ask = if number == 1 {
            "Keys and exits lie in shrines, whose column and row are multiples of 3. \
             Type a direction, go X,Y, go exit, stay, or hall, which costs your keys:"
        } else {
            "Type a direction, go, stay or hall:"
        };
        format!("Move {number} of {limit}. {here} {} {ask}", advice(view))
    }

    /// A way that is shut costs nothing, so it gets a plain note.
    fn read(&mut self, view: &View, line: &str) -> Result<Reply<Choice>, Illegal> {
        let choice = parse_choice(line)?;
        Ok(match choice.step(view) {
            Ok(_) => Reply::Chosen(choice),
            Err(Illegal(reason)) => Reply::Say(format!("{}.", capitalised(&reason))),
        })
    }
}

/// Tells all that these views know, in order. A run of turns with answers by name is told once.
fn story(views: &[&View], names: &[String]) -> Vec<String> {
    let public = views.iter().map(|view| &view.progress.events).max_by_key(|events| events.len());
    let is_own = |seat| views.iter().any(|view| view.seat == seat);
    // Whether each explorer's answers went by name in its last turn, and in this one.
    let mut by_name = [[false; 2]; *SEATS.end() as usize];
    let is_news = |event: &&Event| match event.kind {
        EventKind::Moved(seat) => {
            let turns = &mut by_name[usize::from(seat)];
            *turns = [turns[1], false];
            !is_own(seat)
        }
        EventKind::ByName(seat) => {
            let turns = &mut by_name[usize::from(seat)];
            turns[1] = true;
            !turns[0]
        }
        EventKind::FoundLastKey(seat) => !is_own(seat),
        kind => !matches!(kind, EventKind::AllMoved(_)),
    };
    let public = public.into_iter().flatten().filter(is_news);
    let mut events: Vec<&Event> =
        views.iter().flat_map(|view| &view.events).chain(public).collect();
    events.sort_by_key(|event| event.round);
    let told = events.into_iter().map(|event| event.tell(names));
    [OPENING.to_owned()].into_iter().chain(told).collect()
}
