//! What is known of a world.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Context, Result};
use fogbound_circuits::world::{
    Biome, Content, Direction, Door, FACTS, Keyring, Position, Room, SIDE, Step,
};
use fogbound_core::arena::{Played, Seats};
use fogbound_core::game::{Figure, Illegal};

use super::event::{Event, EventKind};
use super::path::ShownPath;
use super::race::{Race, Terms};

/// The mark of a key.
pub const KEY: char = '♦';

/// The places of all shrines.
pub(super) fn shrines() -> impl Iterator<Item = Position> {
    let row = |y| (0..SIDE.into()).filter_map(move |x| Position::new(x, y));
    (0..SIDE.into()).flat_map(row).filter(|position| position.is_shrine())
}

/// All that is public.
#[derive(Clone, Debug, Default)]
pub struct Progress {
    /// The moves that every explorer has made.
    pub moves: u16,
    /// How often the dungeon has shifted.
    pub era: u16,
    /// The explorers who resigned or were slashed.
    pub dead: Seats,
    /// The explorers who have shown that they stand on an exit with three keys.
    pub escaped: Seats,
    /// The explorers who have shown that they found their last key, and are not known to have given
    /// the keys up.
    pub found_last_key: Seats,
    /// The explorers who are to choose a step next.
    pub choosing: Seats,
    /// Where each living explorer is, if the mode shows it.
    pub positions: BTreeMap<u8, Position>,
    /// Where each living explorer has been, if the mode shows it.
    pub trails: BTreeSet<(Position, u8)>,
    /// The paths that explorers have shown after the end.
    pub paths: BTreeMap<u8, ShownPath>,
    /// Whether the last answers went by name, in a mode in which they can be anonymous.
    pub by_name: Option<bool>,
    /// What has happened.
    pub events: Vec<Event>,
}

impl Progress {
    /// Notes the explorers who dropped out in a finished round.
    pub(super) fn note_deaths(&mut self, played: &Played) {
        for seat in played.dropped.iter() {
            self.dead.0 |= 1 << seat;
            self.positions.remove(&seat);
            self.trails.retain(|&(_, walker)| walker != seat);
            self.note(played, EventKind::Died(seat));
        }
    }

    pub(super) fn note(&mut self, played: &Played, kind: EventKind) {
        self.events.push(Event { round: played.round.number, kind });
    }

    /// Ends the turn of `mover`, in a mode in which explorers take turns.
    pub(super) fn end_turn(&mut self, played: &Played, race: &Race, mover: u8, escaped: bool) {
        if escaped {
            self.note_escape(played, mover);
        }
        let living = Seats(race.live).without(played.dropped);
        let later = living.iter().find(|&seat| seat > mover);
        self.choosing = later.or(living.iter().next()).into_iter().collect();
        self.moves += u16::from(later.is_none());
        if self.moves == race.limit && living.count() > 1 && self.escaped.0 & living.0 == 0 {
            self.note(played, EventKind::TimeRanOut);
        }
    }

    /// Takes in that `seat` has shown that it found its last key, or else that it gave up its keys.
    pub fn note_keys(&mut self, played: &Played, seat: u8, found_last_key: bool) {
        if found_last_key {
            self.found_last_key.0 |= 1 << seat;
            self.note(played, EventKind::FoundLastKey(seat));
        } else {
            self.found_last_key = self.found_last_key.without(Seats::only(seat));
        }
    }

    /// Says in a few words what everybody knows of the explorer in `seat`.
    pub fn standing(&self, seat: u8) -> String {
        let place = self.positions.get(&seat).map(|position| format!("at {position}"));
        if self.dead.has(seat) {
            "dropped out".to_owned()
        } else if self.escaped.has(seat) {
            "escaped".to_owned()
        } else if self.found_last_key.has(seat) {
            place.map_or("found 3 keys".to_owned(), |place| format!("{place} {KEY}{KEY}{KEY}"))
        } else {
            place.unwrap_or("unseen".to_owned())
        }
    }

    pub(super) fn note_escape(&mut self, played: &Played, seat: u8) {
        self.escaped.0 |= 1 << seat;
        self.note(played, EventKind::Escaped(seat));
    }
}

/// A room, as it was when the explorer last stood in it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SeenRoom {
    /// The room's facts.
    pub room: Room,
    /// The era in which they were seen. They hold until the dungeon shifts.
    pub era: u16,
}

/// What the others' answers said of a room, when the explorer last entered it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Traces {
    /// How many others remembered each of its facts.
    pub remembered_by: [u8; FACTS],
    /// How many others remembered each of its facts but not its content, and so had been near it.
    pub nearby: [u8; FACTS],
    /// How many stood in it.
    pub present: u8,
}

impl Traces {
    /// How many others had stood in it. Only they can know its content.
    pub fn footprints(&self) -> u8 {
        let [.., content, _] = self.remembered_by;
        content
    }

    /// The ways behind which others had stood. A wall is a fact too, and so hides nothing.
    pub fn next_door(self) -> impl Iterator<Item = Direction> {
        Direction::ALL.into_iter().filter(move |&way| self.nearby[way as usize] > 0)
    }

    /// How many others had stood in its block, and not in it.
    pub fn in_block(&self) -> u8 {
        let [.., biome] = self.nearby;
        biome
    }
}

/// All that one seat knows.
#[derive(Clone, Debug)]
pub struct View {
    /// The seat's number.
    pub seat: u8,
    /// How many explorers set out.
    pub seats: u8,
    /// The move limit, and how often the dungeon shifts.
    pub terms: Terms,
    /// Where the explorer stands.
    pub position: Position,
    /// The room in which it stands, once it has been seen. It holds for the next step, even across a shift.
    pub here: Option<Room>,
    /// The keys that it holds.
    pub keys: Keyring,
    /// The hall, and every room in which it has stood.
    pub rooms: BTreeMap<Position, SeenRoom>,
    /// The rooms that have left its memory, in a mode that forgets. They may have been drawn anew.
    pub faded: BTreeSet<Position>,
    /// What others had left in each room, in a mode with footprints.
    pub traces: BTreeMap<Position, Traces>,
    /// What only it knows has happened.
    pub events: Vec<Event>,
    /// What everybody knows.
    pub progress: Progress,
}

impl View {
    /// The view from the hall, before the first round.
    pub fn new(seat: u8, seats: u8, terms: Terms) -> Self {
        let hall =
            (0..4).map(|room| (Position::start(room), SeenRoom { room: Room::HALL, era: 0 }));
        Self {
            seat,
            seats,
            terms,
            position: Position::start(seat),
            here: Some(Room::HALL),
            keys: Keyring::default(),
            rooms: hall.collect(),
            faded: BTreeSet::new(),
            traces: BTreeMap::new(),
            events: Vec::new(),
            progress: Progress::default(),
        }
    }

    /// The room at `position`, if its facts are known to hold for the next step.
    pub fn certain(&self, position: Position) -> Option<Room> {
        let holds = |seen: &&SeenRoom| {
            (seen.era == self.progress.era && !self.faded.contains(&position)) || position.is_hall()
        };
        let remembered = self.rooms.get(&position).filter(holds).map(|seen| seen.room);
        self.here.filter(|_| position == self.position).or(remembered)
    }

    /// The exits that it has seen since the last shift.
    pub fn exits(&self) -> impl Iterator<Item = Position> {
        let is_exit = |room: Room| room.content == Content::Exit;
        self.rooms
            .keys()
            .copied()
            .filter(move |&position| self.certain(position).is_some_and(is_exit))
    }

    /// The last step that it made.
    pub fn last_step(&self) -> Option<Step> {
        // A mode tells of its steps either in public or in private, and never in both.
        let mut events = self.events.iter().chain(&self.progress.events).rev();
        events.find_map(|event| match event.kind {
            EventKind::Stepped(seat, step, _) if seat == self.seat => Some(step),
            _ => None,
        })
    }

    /// The moves until the dungeon next shifts, if the terms set a period.
    pub fn moves_to_shift(&self) -> Option<u16> {
        let period = self.terms.period;
        Some(period - self.progress.moves.checked_rem(period)?)
    }

    /// Whether it stands on an exit with three keys.
    pub fn escapes(&self) -> bool {
        self.here.is_some_and(|room| self.keys.escapes(room))
    }

    /// Whether a living rival has found its last key.
    pub fn is_threatened(&self) -> bool {
        let rivals = self.progress.found_last_key.without(Seats::only(self.seat));
        !rivals.without(self.progress.dead).is_empty()
    }

    /// The keys that it holds.
    pub fn keys(&self) -> impl Iterator<Item = Biome> {
        Biome::ALL.into_iter().filter(|&key| self.keys.has(key))
    }

    /// The biome at `position`, if a room of its block is certain.
    pub fn biome_at(&self, position: Position) -> Option<Biome> {
        let mates = Direction::ALL.into_iter().filter_map(|way| position.beside(way));
        let mates = mates.chain([position, position.diagonal()]);
        let mut mates = mates.filter(|mate| mate.block() == position.block() && !mate.is_hall());
        Some(mates.find_map(|mate| self.certain(mate))?.biome)
    }

    /// Whether the room at `position` is unseen, or holds a key that the explorer lacks.
    pub fn is_worth_a_visit(&self, position: Position) -> bool {
        self.certain(position).is_none_or(|room| self.keys.after(room) != self.keys)
    }

    /// Refuses a step through a wall, or through a lock whose key the explorer lacks.
    pub fn allow(&self, step: Step) -> Result<Step, Illegal> {
        let Step::Walk(way) = step else { return Ok(step) };
        let lock = self.position.lock(way);
        match self.here.map_or(Door::Wall, |room| room.door(way)) {
            door if self.keys.passes(door, lock) => Ok(step),
            Door::Locked => {
                Err(Illegal(format!("the way {way} is locked, and needs the {} key", lock.name())))
            }
            _ => Err(Illegal(format!("a wall blocks the way {way}"))),
        }
    }

    /// A few figures about its own race.
    pub(super) fn figures(&self) -> Vec<Figure> {
        let outside = self.rooms.keys().filter(|position| !position.is_hall());
        vec![
            Figure::new("Moves", self.progress.moves),
            Figure::new("Rooms", outside.clone().count()),
            Figure::new("Shrines", outside.filter(|position| position.is_shrine()).count()),
            Figure::new("Keys", format!("{} of 3", self.keys().count())),
        ]
    }

    /// Moves the explorer by a legal step, into a room that it has yet to [see](Self::see).
    pub fn take_step(&mut self, step: Step) -> Result<()> {
        self.position =
            self.position.after(step, self.seat).context("the step leaves the world")?;
        self.here = None;
        self.keys = self.keys.kept(step);
        Ok(())
    }

    /// Notes the room in which the explorer stands, and takes any key in it.
    pub fn see(&mut self, played: &Played, room: Room) {
        let seat = self.seat;
        let seen = SeenRoom { room, era: self.progress.era };
        let is_news = self.rooms.insert(self.position, seen) != Some(seen);
        let keys = self.keys.after(room);
        if keys != self.keys {
            self.note(played, EventKind::FoundKey(seat, room.biome));
        } else if is_news && room.content == Content::Exit {
            self.note(played, EventKind::FoundExit(seat));
        }
        self.here = Some(room);
        self.keys = keys;
    }

    /// How many others it found in the room in which it stands.
    pub fn company(&self) -> u8 {
        self.here.and(self.traces.get(&self.position)).map_or(0, |traces| traces.present)
    }

    /// Notes the signs of others in the room in which the explorer stands.
    pub(super) fn read_traces(&mut self, played: &Played, traces: Traces) {
        let before = self.traces.insert(self.position, traces).unwrap_or_default();
        for way in traces.next_door().filter(|&way| before.nearby[way as usize] == 0) {
            self.note(played, EventKind::FoundFootprintsNextDoor(self.seat, way));
        }
        if traces.present > 0 {
            self.note(played, EventKind::Met(self.seat, traces.present));
        } else if traces.footprints() > 0 {
            self.note(played, EventKind::FoundFootprints(self.seat, traces.footprints()));
        }
    }

    pub(super) fn note(&mut self, played: &Played, kind: EventKind) {
        self.events.push(Event { round: played.round.number, kind });
    }
}
