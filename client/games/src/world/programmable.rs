//! Fills in the [JSON forms](super::json) from a view, and reads a program's choices.

use fogbound_circuits::world::{
    Biome, Content, Direction, Door, Keyring, Position, Room, SIDE, Step,
};
use fogbound_core::game::{Illegal, Programmable};
use rand::RngCore;

use super::choice::Choice;
use super::game::World;
use super::json::{
    BiomeName, Coordinates, Destination, ExplorerPath, ExplorerStatus, KnownRoom, Lock,
    PublicExplorer, PublicWorld, RoomContent, ShrineHint, Way, WorldChoice, WorldPlan, WorldView,
};
use super::lines::{advice, room_name};
use super::mode::Mode;
use super::race::Terms;
use super::routes::Routes;
use super::view::{Progress, View, shrines};

impl<M: Mode> Programmable for World<M> {
    type JsonView = WorldView;
    type JsonChoice = WorldChoice;

    fn json_view(view: &View) -> WorldView {
        let destinations = Routes::known(view).map(|route| Destination {
            position: route.to.into(),
            moves: route.moves,
            before: route.before.into(),
            is_worth_a_visit: view.is_worth_a_visit(route.to),
        });
        WorldView {
            mode: M::LABEL,
            seat: view.seat,
            moves: view.progress.moves,
            move_limit: view.terms.limit,
            shift_every: Some(view.terms.period).filter(|&period| period != 0),
            moves_to_shift: view.moves_to_shift(),
            shifts: view.progress.era,
            position: view.position.into(),
            here: view.here.and_then(|_| known_room(view, view.position)),
            last_step: view.last_step().map(WorldChoice::from),
            advice: advice(view),
            keys: view.keys().map(BiomeName::from).collect(),
            rooms: view.rooms.keys().filter_map(|&position| known_room(view, position)).collect(),
            exits: view.exits().map(Coordinates::from).collect(),
            shrine_hints: shrines().filter_map(|shrine| shrine_hint(view, shrine)).collect(),
            destinations: destinations.collect(),
            company: view.company(),
            answers_by_name: view.progress.by_name,
            explorers: public_explorers(&view.progress, view.seats),
            shown_paths: shown_paths(&view.progress),
        }
    }

    fn choices(view: &View, _: &mut dyn RngCore) -> Vec<WorldChoice> {
        let legal = Step::ALL.into_iter().filter(|&step| view.allow(step).is_ok());
        legal.map(WorldChoice::from).collect()
    }

    fn read_choice(view: &View, choice: WorldChoice) -> Result<Choice, Illegal> {
        let choice = Choice::try_from(choice)?;
        choice.step(view).map(|_| choice)
    }
}

impl PublicWorld {
    pub(super) fn of<M: Mode>(progress: &Progress, terms: Terms, seats: u8) -> Self {
        Self {
            mode: M::LABEL,
            moves: progress.moves,
            move_limit: terms.limit,
            shifts: progress.era,
            explorers: public_explorers(progress, seats),
            shown_paths: shown_paths(progress),
        }
    }
}

impl WorldPlan {
    /// The plan that every world follows.
    pub fn of_every_world() -> Self {
        let hall_room = |seat| KnownRoom {
            is_certain: true,
            ..room_for(Keyring::default(), Position::start(seat), Room::HALL)
        };
        Self {
            side: SIDE,
            hall: (0..4).map(hall_room).collect(),
            shrines: shrines().map(Coordinates::from).collect(),
        }
    }
}

fn shrine_hint(view: &View, shrine: Position) -> Option<ShrineHint> {
    let biome = view.biome_at(shrine).filter(|_| view.certain(shrine).is_none())?;
    Some(ShrineHint { position: shrine.into(), biome: biome.into() })
}

fn known_room(view: &View, position: Position) -> Option<KnownRoom> {
    let certain = view.certain(position);
    let room = certain.or(view.rooms.get(&position).map(|seen| seen.room))?;
    let traces = view.traces.get(&position).copied().unwrap_or_default();
    Some(KnownRoom {
        is_certain: certain.is_some(),
        footprints: traces.footprints(),
        footprints_next_door: traces.next_door().map(Way::from).collect(),
        footprints_in_block: traces.in_block(),
        ..room_for(view.keys, position, room)
    })
}

/// The facts of a room, for an explorer with these keys.
fn room_for(keys: Keyring, position: Position, room: Room) -> KnownRoom {
    let ways = Direction::ALL.into_iter();
    let doors = ways.clone().filter(|&way| keys.passes(room.door(way), position.lock(way)));
    let locks = ways.filter(|&way| room.door(way) == Door::Locked);
    KnownRoom {
        position: position.into(),
        name: room_name(position, room),
        doors: doors.map(Way::from).collect(),
        locks: locks.map(|way| Lock { way: way.into(), key: position.lock(way).into() }).collect(),
        biome: (!position.is_hall()).then(|| room.biome.into()),
        content: room.content.into(),
        is_hall: position.is_hall(),
        is_shrine: position.is_shrine(),
        is_certain: false,
        footprints: 0,
        footprints_next_door: Vec::new(),
        footprints_in_block: 0,
    }
}

fn shown_paths(progress: &Progress) -> Vec<ExplorerPath> {
    let room = |(&position, &room)| room_for(Keyring::default(), position, room);
    let paths = progress.paths.iter().map(|(&seat, path)| ExplorerPath {
        seat,
        steps: path.steps.iter().copied().map(Coordinates::from).collect(),
        rooms: path.rooms.iter().map(room).collect(),
    });
    paths.collect()
}

fn public_explorers(progress: &Progress, seats: u8) -> Vec<PublicExplorer> {
    (0..seats).map(|seat| public_explorer(progress, seat)).collect()
}

fn public_explorer(progress: &Progress, seat: u8) -> PublicExplorer {
    let status = if progress.dead.has(seat) {
        ExplorerStatus::DroppedOut
    } else if progress.escaped.has(seat) {
        ExplorerStatus::Escaped
    } else {
        ExplorerStatus::Exploring
    };
    let trail = progress.trails.iter().filter(|&&(_, walker)| walker == seat);
    PublicExplorer {
        seat,
        status,
        has_found_last_key: progress.found_last_key.has(seat),
        position: progress.positions.get(&seat).copied().map(Coordinates::from),
        trail: trail.map(|&(position, _)| position.into()).collect(),
    }
}

impl From<Position> for Coordinates {
    fn from(position: Position) -> Self {
        let (x, y) = position.coordinates();
        Self { x, y }
    }
}

impl From<Direction> for Way {
    fn from(way: Direction) -> Self {
        [Self::Up, Self::Right, Self::Down, Self::Left][way as usize]
    }
}

impl From<Biome> for BiomeName {
    fn from(biome: Biome) -> Self {
        match biome {
            Biome::Moss => Self::Moss,
            Biome::Ember => Self::Ember,
            Biome::Tide => Self::Tide,
        }
    }
}

impl From<Content> for RoomContent {
    fn from(content: Content) -> Self {
        match content {
            Content::Nothing => Self::Nothing,
            Content::Key => Self::Key,
            Content::Exit => Self::Exit,
        }
    }
}

impl From<Step> for WorldChoice {
    fn from(step: Step) -> Self {
        match step {
            Step::Walk(Direction::Up) => Self::Up,
            Step::Walk(Direction::Right) => Self::Right,
            Step::Walk(Direction::Down) => Self::Down,
            Step::Walk(Direction::Left) => Self::Left,
            Step::Stay => Self::Stay,
            Step::Hall => Self::Hall,
        }
    }
}

impl TryFrom<WorldChoice> for Choice {
    type Error = Illegal;

    fn try_from(choice: WorldChoice) -> Result<Self, Illegal> {
        let step = match choice {
            WorldChoice::Up => Step::Walk(Direction::Up),
            WorldChoice::Right => Step::Walk(Direction::Right),
            WorldChoice::Down => Step::Walk(Direction::Down),
            WorldChoice::Left => Step::Walk(Direction::Left),
            WorldChoice::Stay => Step::Stay,
            WorldChoice::Hall => Step::Hall,
            WorldChoice::Travel(Coordinates { x, y }) => {
                let outside = || Illegal(format!("{x},{y} is outside the world"));
                return Position::new(x, y).map(Self::Travel).ok_or_else(outside);
            }
        };
        Ok(step.into())
    }
}
