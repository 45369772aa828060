//! What one seat knows, and what follows from it.

use fogbound_circuits::battleship::{
    Answer, Board, Fleet, FleetKind, SHIPS, SHOTS_EACH, Ship, Square,
};
use fogbound_core::game::{Figure, Illegal};
use schemars::JsonSchema;
use serde::Serialize;

/// What a player decides.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Choice {
    /// Where the ships lie.
    Place(Fleet),
    /// Where to fire.
    Fire(Square),
}

/// One ship of a fleet, as both players know it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ShipState {
    /// The number of squares that it covers.
    pub length: u8,
    /// Whether no shot has sunk it yet.
    pub is_afloat: bool,
}

/// A shot that has been answered.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shot {
    /// Where it fell.
    pub square: Square,
    /// What it did.
    pub answer: Answer,
}

/// The shots that have fallen on one player's grid.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ShotLog(Vec<Shot>);

/// A set of squares, with a bit for each index.
pub(super) type Squares = u128;

pub(super) fn set_of(squares: impl IntoIterator<Item = Square>) -> Squares {
    squares.into_iter().fold(0, |set, square| set | 1 << square.index())
}

impl ShotLog {
    /// The shots, in order.
    pub fn shots(&self) -> &[Shot] {
        &self.0
    }

    /// Notes the next shot.
    pub fn push(&mut self, square: Square, answer: Answer) {
        self.0.push(Shot { square, answer });
    }

    /// The first answer given for `square`.
    pub fn answer_at(&self, square: Square) -> Option<Answer> {
        self.0.iter().find(|shot| shot.square == square).map(|shot| shot.answer)
    }

    /// Whether all ships are sunk.
    pub fn is_cleared(&self) -> bool {
        self.sunk().count() == SHIPS
    }

    fn sunk(&self) -> impl Iterator<Item = u8> {
        self.0.iter().filter_map(|shot| match shot.answer {
            Answer::Sunk(length) => Some(length),
            _ => None,
        })
    }

    /// Each ship's length, and whether it is still afloat.
    pub fn ships(&self, kind: FleetKind) -> [ShipState; SHIPS] {
        let mut ships = kind.lengths().map(|length| ShipState { length, is_afloat: true });
        for length in self.sunk() {
            if let Some(ship) =
                ships.iter_mut().find(|ship| ship.is_afloat && ship.length == length)
            {
                ship.is_afloat = false;
            }
        }
        ships
    }

    /// How many of the shots have hit a ship.
    pub(super) fn hits(&self) -> usize {
        self.0.iter().filter(|shot| shot.answer != Answer::Miss).count()
    }

    /// The grid square by square, with the `fleet` on it if that is known.
    pub(super) fn marks(&self, fleet: Option<&Fleet>) -> Vec<Mark> {
        let fired = set_of(self.0.iter().map(|shot| shot.square));
        let wrecks = match fleet {
            Some(fleet) => {
                let ships = fleet.ships().iter().map(|ship| set_of(ship.squares()));
                ships.filter(|ship| ship & !fired == 0).sum()
            }
            None if self.is_cleared() => Squares::MAX,
            None => self.wreck_layouts().into_iter().reduce(|all, one| all & one).unwrap_or(0),
        };
        let mark = |square| match self.answer_at(square) {
            None if fleet.is_some_and(|fleet| fleet.ship_at(square).is_some()) => Mark::Ship,
            None => Mark::Water,
            Some(Answer::Miss) => Mark::Miss,
            Some(_) if wrecks & set_of([square]) != 0 => Mark::Wreck,
            Some(_) => Mark::Hit,
        };
        Square::all().map(mark).collect()
    }

    /// Every way in which the sunk ships could lie, as the squares that they cover together.
    /// "Sunk" tells only a length, so there are several where ships touch.
    pub(super) fn wreck_layouts(&self) -> Vec<Squares> {
        layouts(&self.possible_wrecks())
    }

    /// The sunk ships that can lie in only one way, in the order of their sinking.
    pub(super) fn certain_wrecks(&self) -> Vec<Ship> {
        let possible = self.possible_wrecks();
        let only_place = |(sinking, ships): (usize, &Vec<Ship>)| {
            let mut places = ships.iter().copied().filter(|&ship| {
                let mut assumed = possible.clone();
                assumed[sinking] = vec![ship];
                !layouts(&assumed).is_empty()
            });
            places.next().filter(|_| places.next().is_none())
        };
        possible.iter().enumerate().filter_map(only_place).collect()
    }

    /// For each sinking, every ship of that length which covers its square and nothing but hits.
    fn possible_wrecks(&self) -> Vec<Vec<Ship>> {
        let mut possible = Vec::new();
        let mut hits: Squares = 0;
        for Shot { square, answer } in self.0.iter().filter(|shot| shot.answer != Answer::Miss) {
            hits |= set_of([*square]);
            let Answer::Sunk(length) = *answer else { continue };
            let wrecks = Ship::all(length).filter(|ship| ship.covers(*square));
            possible.push(wrecks.filter(|ship| set_of(ship.squares()) & !hits == 0).collect());
        }
        possible
    }
}

/// Every way to take one ship from each list without an overlap, as the squares that they cover.
fn layouts(possible: &[Vec<Ship>]) -> Vec<Squares> {
    let mut layouts: Vec<Squares> = vec![0];
    for ships in possible {
        let wrecks = ships.iter().map(|ship| set_of(ship.squares()));
        let added = |wreck| layouts.iter().filter(move |l| *l & wreck == 0).map(move |l| l | wreck);
        layouts = wrecks.flat_map(added).collect();
        layouts.sort_unstable();
        layouts.dedup();
    }
    layouts
}

/// What is known of a square.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[schemars(rename = "SquareMark")]
pub enum Mark {
    /// No shot has fallen here, and no ship is known to be here.
    Water,
    /// An undamaged part of a ship is here. The opponent's show only after the end.
    Ship,
    /// A shot here awaits its answer.
    Pending,
    /// A shot here missed.
    Miss,
    /// A shot here hit a ship that is not known to be sunk.
    Hit,
    /// The square certainly belongs to a sunk ship.
    Wreck,
}

/// All that one seat knows.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct View {
    /// This seat's number.
    pub seat: u8,
    /// The match's fleet.
    pub kind: FleetKind,
    /// How many fleets have been committed.
    pub fleets: u8,
    /// This seat's ships with all their damage, once they are placed.
    pub board: Option<Board>,
    /// The opponent's shots.
    pub ours: ShotLog,
    /// This seat's shots.
    pub theirs: ShotLog,
    /// This seat's shot that awaits its answer.
    pub pending: Option<Square>,
    /// The opponent's ships, once they have been shown after the end.
    pub their_fleet: Option<Fleet>,
}

impl View {
    /// The view before the first round.
    pub fn new(seat: u8, kind: FleetKind) -> Self {
        Self {
            seat,
            kind,
            fleets: 0,
            board: None,
            ours: ShotLog::default(),
            theirs: ShotLog::default(),
            pending: None,
            their_fleet: None,
        }
    }

    /// Makes the choice to fire at `square`, unless that would waste the shot.
    pub fn aim(&self, square: Square) -> Result<Choice, Illegal> {
        match self.theirs.answer_at(square) {
            Some(answer) => Err(Illegal(format!("you already fired at {square} ({answer})"))),
            None => Ok(Choice::Fire(square)),
        }
    }

    /// Whether the next turn, which is that of `mover`, only answers. Seat 0 fires first, so every shot
    /// of seat 1 counts, even from a sunk fleet.
    pub(super) fn only_answers(&self, mover: u8) -> bool {
        let fired = if mover == self.seat { &self.theirs } else { &self.ours };
        let is_sunk = self.ours.is_cleared() || self.theirs.is_cleared();
        mover == 0 && (is_sunk || fired.shots().len() == SHOTS_EACH)
    }

    /// Whether this seat's fleet is gone, and it has one more shot with which to draw.
    pub fn has_last_shot(&self) -> bool {
        let is_behind = self.theirs.shots().len() < self.ours.shots().len();
        self.seat == 1 && self.ours.is_cleared() && is_behind
    }

    /// Notes this seat's turn.
    pub(super) fn note_our_turn(&mut self, shot: Square) {
        self.pending = (!self.only_answers(self.seat)).then_some(shot);
    }

    /// Notes the opponent's turn: the answer to this seat's shot, and a shot unless the game is over.
    pub(super) fn note_their_turn(&mut self, answer: Answer, shot: Square) {
        if let Some(square) = self.pending.take() {
            self.theirs.push(square, answer);
        }
        let counts = !self.only_answers(self.seat ^ 1);
        if let Some(board) = self.board.as_mut().filter(|_| counts) {
            self.ours.push(shot, board.receive(shot));
        }
    }

    /// This seat's grid, square by square.
    pub fn our_marks(&self) -> Vec<Mark> {
        self.ours.marks(self.board.as_ref().map(Board::fleet))
    }

    /// The opponent's grid, square by square.
    pub fn their_marks(&self) -> Vec<Mark> {
        let mut marks = self.theirs.marks(self.their_fleet.as_ref());
        if let Some(square) = self.pending.filter(|_| self.their_fleet.is_none()) {
            marks[usize::from(square.index())] = Mark::Pending;
        }
        marks
    }

    /// The seat's shots, hits and accuracy.
    pub(super) fn figures(&self) -> Vec<Figure> {
        let shots = self.theirs.shots().len();
        let hits = self.theirs.hits();
        let Some(accuracy) = Figure::accuracy(hits, shots) else { return Vec::new() };
        vec![Figure::new("Shots", shots), Figure::new("Hits", hits), accuracy]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn certain_bows(shots: &[(&str, Answer)]) -> Vec<String> {
        let mut log = ShotLog::default();
        for &(square, answer) in shots {
            log.push(square.parse().unwrap(), answer);
        }
        log.certain_wrecks().iter().map(|ship| ship.bow().to_string()).collect()
    }

    #[test]
    fn a_wreck_between_two_hits_is_placed_only_once_its_neighbour_sinks() {
        let shots = [
            ("A1", Answer::Hit),
            ("C1", Answer::Hit),
            ("B1", Answer::Sunk(2)),
            ("C2", Answer::Hit),
            ("C3", Answer::Sunk(3)),
        ];
        assert!(certain_bows(&shots[..4]).is_empty());
        assert_eq!(certain_bows(&shots), ["A1", "C1"]);
    }
}
