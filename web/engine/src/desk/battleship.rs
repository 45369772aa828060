//! What the page asks about battleship. Each question about a fleet is answered with a legal fleet.

use anyhow::{Context, Result, bail};
use fogbound_circuits::battleship::{Direction, Fleet, FleetKind, PlacementError, Ship, Square};
use fogbound_core::game::{Game, Programmable};
use fogbound_games::battleship::Battleship;
use fogbound_games::battleship::json::{
    BattleshipPosition, ShipPlacement, read_fleet, read_square,
};
use rand::rngs::OsRng;
use schemars::JsonSchema;
use serde::Deserialize;

use super::question::Desk;

/// A fleet that is being arranged.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct DraftFleet {
    /// The ships' lengths, as the view has them.
    lengths: Vec<u8>,
    /// Where the ships lie, in the same order.
    ships: Vec<ShipPlacement>,
}

/// A change to one ship of a legal fleet.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct FleetChange {
    fleet: DraftFleet,
    /// The ship's place in the fleet's lists.
    ship: usize,
    change: ShipChange,
}

/// What is done with a ship.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
enum ShipChange {
    /// Puts its bow on this square.
    MoveTo(String),
    /// Moves it in steps of so many columns and rows, up to the first place where it fits.
    Slide { columns: i8, rows: i8 },
    /// Turns it around the square with this number, counted from 0 at the bow. If it does not fit there,
    /// it goes to the nearest place where it does.
    TurnAround(u8),
}

pub fn add_to(desk: &mut Desk) {
    desk.add_type::<<Battleship as Programmable>::JsonView>();
    desk.add_type::<<Battleship as Programmable>::JsonChoice>();
    desk.add_type::<BattleshipPosition>();
    desk.add("battleship_rules", |()| Ok(Battleship::HOW_TO_PLAY));
    desk.add("random_fleet", |lengths: Vec<u8>| {
        Ok(placements(Fleet::random(kind_with(&lengths)?, &mut OsRng).ships()))
    });
    desk.add("check_fleet", |draft: DraftFleet| Ok(placements(draft.read()?.ships())));
    desk.add("change_fleet", change_fleet);
}

impl DraftFleet {
    fn read(&self) -> Result<Fleet> {
        Ok(read_fleet(kind_with(&self.lengths)?, &self.ships)?)
    }
}

fn kind_with(lengths: &[u8]) -> Result<FleetKind> {
    let mut kinds = (0..=u8::MAX).map_while(FleetKind::from_code);
    kinds.find(|kind| kind.lengths() == lengths).context("no fleet has ships of these lengths")
}

fn placements(ships: &[Ship]) -> Vec<ShipPlacement> {
    ships.iter().map(Into::into).collect()
}

fn change_fleet(asked: FleetChange) -> Result<Vec<ShipPlacement>> {
    let fleet = asked.fleet.read()?;
    let old = *fleet.ships().get(asked.ship).context("the fleet has no such ship")?;
    let replace = |new: Ship| with_ship(&fleet, asked.ship, new);
    let changed = match asked.change {
        ShipChange::MoveTo(bow) => {
            let (bow, length) = (read_square(&bow)?, old.length());
            let new = Ship::new(bow, old.direction(), length);
            replace(new.ok_or(PlacementError::OffBoard { bow, length })?)?
        }
        ShipChange::Slide { columns: 0, rows: 0 } => bail!("a slide needs a direction"),
        ShipChange::Slide { columns, rows } => slid(old, columns, rows)
            .find_map(|new| replace(new).ok())
            .context("there is no room that way")?,
        ShipChange::TurnAround(part) => turned(old, part)?
            .into_iter()
            .find_map(|new| replace(new).ok())
            .context("there is no room to turn it")?,
    };
    Ok(placements(changed.ships()))
}

/// The fleet with `new` in place of the ship with this number.
fn with_ship(fleet: &Fleet, number: usize, new: Ship) -> Result<Fleet, PlacementError> {
    let mut changed = Fleet::empty(fleet.kind());
    for (at, &old) in fleet.ships().iter().enumerate() {
        let ship = if at == number { new } else { old };
        changed.place(ship.bow(), ship.direction())?;
    }
    Ok(changed)
}

/// Each place that a ship passes on its way to the edge of the grid.
fn slid(ship: Ship, columns: i8, rows: i8) -> impl Iterator<Item = Ship> {
    let step = move |ship: &Ship| {
        let column = ship.bow().column().checked_add_signed(columns)?;
        let row = ship.bow().row().checked_add_signed(rows)?;
        Ship::new(Square::new(column, row)?, ship.direction(), ship.length())
    };
    std::iter::successors(step(&ship), step)
}

/// Every place for a ship that runs the other way. Those that move this part least come first.
fn turned(ship: Ship, part: u8) -> Result<Vec<Ship>> {
    let square_of = |ship: Ship| ship.squares().nth(part.into());
    let pivot = square_of(ship).context("the ship is not that long")?;
    let distance = |square: Square| {
        square.column().abs_diff(pivot.column()).pow(2) + square.row().abs_diff(pivot.row()).pow(2)
    };
    let way =
        if ship.direction() == Direction::Across { Direction::Down } else { Direction::Across };
    let mut places: Vec<Ship> =
        Ship::all(ship.length()).filter(|new| new.direction() == way).collect();
    places.sort_by_key(|&new| (!new.covers(pivot), square_of(new).map(distance)));
    Ok(places)
}
