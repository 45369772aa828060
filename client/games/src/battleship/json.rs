//! Battleship as programs see it. The doc comments here are the descriptions in its JSON Schemas.

use fogbound_circuits::battleship::{
    Answer, Board, Direction, Fleet, FleetKind, SHIPS, SHOTS_EACH, SIDE, Ship, Square,
};
use fogbound_core::game::{Illegal, Programmable};
use fogbound_core::text::quoted;
use rand::RngCore;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::game::Battleship;
use super::view::{Choice, Mark, Shot, ShotLog, View};

/// How many random fleets a question lists.
const FLEETS_LISTED: usize = 8;

/// All that one seat knows of a game of battleship. A square is a column from A to J and a row from 1
/// to 10, such as "B7". A1 is at the top left.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
pub struct BattleshipView {
    /// This seat's number, 0 or 1. Seat 0 fires first.
    pub seat: u8,
    /// The lengths of each player's ships, in the order in which they are placed.
    pub lengths: Vec<u8>,
    /// How many of the two fleets are placed.
    pub fleets_placed: u8,
    /// This seat's ships. The list is empty until they are placed.
    pub ships: Vec<KnownShip>,
    /// The opponent's sunk ships that can lie in only one way, or all five once they are shown.
    pub enemy_ships: Vec<KnownShip>,
    /// This seat's grid, at which the opponent fires.
    pub own: Grid,
    /// The opponent's grid, at which this seat fires.
    pub enemy: Grid,
    /// The square of this seat's shot that awaits its answer, if there is one.
    pub pending: Option<String>,
    /// How many more shots this seat may fire.
    pub shots_left: usize,
}

/// How a game of battleship stands for a spectator. Each pair has seat 0's grid first.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
pub struct BattleshipPosition {
    /// The lengths of each player's ships.
    pub lengths: Vec<u8>,
    /// Each grid's ten rows of ten marks.
    pub grids: [Vec<Vec<Mark>>; 2],
    /// The shots that have fallen on each grid and been answered, in order.
    pub shots: [Vec<AnsweredShot>; 2],
    /// Each grid's sunk ships that can lie in only one way, or all five once they are shown.
    pub ships: [Vec<KnownShip>; 2],
}

/// A ship whose place is known.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
pub struct KnownShip {
    /// The square of its top or left end.
    pub bow: String,
    /// The way that it runs from its bow.
    pub direction: ShipDirection,
    /// The squares that it covers, from the bow.
    pub squares: Vec<String>,
    /// Whether every one of those squares is hit.
    pub is_sunk: bool,
}

/// What this seat knows of one player's grid.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
pub struct Grid {
    /// Ten rows of ten marks. B7 is `rows[6][1]`.
    pub rows: Vec<Vec<Mark>>,
    /// The shots that have fallen on the grid and been answered, in order.
    pub shots: Vec<AnsweredShot>,
    /// The lengths of the grid's ships that are afloat.
    pub afloat: Vec<u8>,
    /// The lengths of the grid's ships that are sunk.
    pub sunk: Vec<u8>,
}

/// A shot with its answer.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
pub struct AnsweredShot {
    /// The square on which it fell.
    pub square: String,
    /// What it did.
    pub answer: ShotAnswer,
    /// The length of the ship that it sank, if it sank one.
    pub sunk_length: Option<u8>,
}

/// What a shot did.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum ShotAnswer {
    /// It fell in open water.
    Miss,
    /// It hit a ship, and did not sink it.
    Hit,
    /// It sank a ship.
    Sunk,
}

/// A choice in battleship. The first places the fleet, and each later one fires a shot.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum BattleshipChoice {
    /// Places all five ships, in the order of the view's `lengths`. They may touch, but not overlap.
    /// A question lists only a few random fleets, and any other legal one will do.
    Place(Vec<ShipPlacement>),
    /// Fires at a square such as "B7", at which this seat has not fired yet. A question lists all.
    Fire(String),
}

/// Where one ship is to lie.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ShipPlacement {
    /// The square of its top or left end, such as "A1".
    pub bow: String,
    /// The way that it runs from its bow.
    pub direction: ShipDirection,
}

/// The way that a ship runs from its bow.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum ShipDirection {
    /// It runs to the right, as from A1 to B1.
    Across,
    /// It runs down, as from A1 to A2.
    Down,
}

impl Programmable for Battleship {
    type JsonView = BattleshipView;
    type JsonChoice = BattleshipChoice;

    fn json_view(view: &View) -> BattleshipView {
        let fired = view.theirs.shots().len() + usize::from(view.pending.is_some());
        let own_fleet = view.board.as_ref().map(Board::fleet);
        BattleshipView {
            seat: view.seat,
            lengths: view.kind.lengths().to_vec(),
            fleets_placed: view.fleets,
            ships: own_fleet.map(|fleet| known_ships(&view.ours, Some(fleet))).unwrap_or_default(),
            enemy_ships: known_ships(&view.theirs, view.their_fleet.as_ref()),
            own: grid(&view.our_marks(), &view.ours, view.kind),
            enemy: grid(&view.their_marks(), &view.theirs, view.kind),
            pending: view.pending.map(|square| square.to_string()),
            shots_left: SHOTS_EACH.saturating_sub(fired),
        }
    }

    fn choices(view: &View, mut rng: &mut dyn RngCore) -> Vec<BattleshipChoice> {
        if view.board.is_some() {
            let open = Square::all().filter(|&square| view.aim(square).is_ok());
            return open.map(|square| BattleshipChoice::Fire(square.to_string())).collect();
        }
        let fleets = (0..FLEETS_LISTED).map(|_| Fleet::random(view.kind, &mut rng));
        fleets
            .map(|fleet| BattleshipChoice::Place(fleet.ships().iter().map(Into::into).collect()))
            .collect()
    }

    fn read_choice(view: &View, choice: BattleshipChoice) -> Result<Choice, Illegal> {
        match (choice, &view.board) {
            (BattleshipChoice::Place(ships), None) => {
                read_fleet(view.kind, &ships).map(Choice::Place)
            }
            (BattleshipChoice::Place(_), Some(_)) => {
                Err(Illegal("your fleet is already placed".into()))
            }
            (BattleshipChoice::Fire(_), None) => Err(Illegal("place your fleet first".into())),
            (BattleshipChoice::Fire(square), Some(_)) => view.aim(read_square(&square)?),
        }
    }
}

/// The ships of a grid: the whole `fleet` if it is known, and otherwise what the shots give away.
pub(super) fn known_ships(log: &ShotLog, fleet: Option<&Fleet>) -> Vec<KnownShip> {
    let known = |ship: Ship| KnownShip {
        bow: ship.bow().to_string(),
        direction: ship.direction().into(),
        squares: ship.squares().map(|square| square.to_string()).collect(),
        is_sunk: ship.squares().all(|square| log.answer_at(square).is_some()),
    };
    let ships = fleet.map_or_else(|| log.certain_wrecks(), |fleet| fleet.ships().to_vec());
    ships.into_iter().map(known).collect()
}

/// A grid's marks, row by row.
pub(super) fn rows(marks: &[Mark]) -> Vec<Vec<Mark>> {
    marks.chunks(SIDE.into()).map(<[Mark]>::to_vec).collect()
}

/// A grid's shots, in order.
pub(super) fn answered(log: &ShotLog) -> Vec<AnsweredShot> {
    log.shots().iter().copied().map(AnsweredShot::from).collect()
}

fn grid(marks: &[Mark], log: &ShotLog, kind: FleetKind) -> Grid {
    let lengths = |is_afloat: bool| {
        let ships = log.ships(kind).into_iter().filter(|ship| ship.is_afloat == is_afloat);
        ships.map(|ship| ship.length).collect()
    };
    Grid { rows: rows(marks), shots: answered(log), afloat: lengths(true), sunk: lengths(false) }
}

/// Reads a whole fleet, or says which ship does not fit.
pub fn read_fleet(kind: FleetKind, ships: &[ShipPlacement]) -> Result<Fleet, Illegal> {
    if ships.len() != SHIPS {
        return Err(Illegal(format!("a fleet has {SHIPS} ships, not {}", ships.len())));
    }
    let mut fleet = Fleet::empty(kind);
    for (number, ship) in (1..).zip(ships) {
        let placed = fleet.place(read_square(&ship.bow)?, ship.direction.into());
        placed.map_err(|cause| Illegal(format!("ship {number} does not fit: {cause}")))?;
    }
    Ok(fleet)
}

/// Reads a square such as "B7".
pub fn read_square(text: &str) -> Result<Square, Illegal> {
    text.parse().map_err(|cause| Illegal(format!("{} is no square: {cause}", quoted(text))))
}

impl From<&Ship> for ShipPlacement {
    fn from(ship: &Ship) -> Self {
        Self { bow: ship.bow().to_string(), direction: ship.direction().into() }
    }
}

impl From<Shot> for AnsweredShot {
    fn from(shot: Shot) -> Self {
        let (answer, sunk_length) = match shot.answer {
            Answer::Miss => (ShotAnswer::Miss, None),
            Answer::Hit => (ShotAnswer::Hit, None),
            Answer::Sunk(length) => (ShotAnswer::Sunk, Some(length)),
        };
        Self { square: shot.square.to_string(), answer, sunk_length }
    }
}

impl From<Direction> for ShipDirection {
    fn from(direction: Direction) -> Self {
        match direction {
            Direction::Across => Self::Across,
            Direction::Down => Self::Down,
        }
    }
}

impl From<ShipDirection> for Direction {
    fn from(direction: ShipDirection) -> Self {
        match direction {
            ShipDirection::Across => Self::Across,
            ShipDirection::Down => Self::Down,
        }
    }
}
