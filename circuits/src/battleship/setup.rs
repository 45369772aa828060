//! The fleet proof.
//!
//! *My commitment hides a legal, undamaged fleet of the match's kind. I know the secret of my
//! public key. The ciphertext is the greeting, sealed under the key that this secret agrees with
//! the peer's public key.*
//!
//! The first player has no peer yet: it is given the generator, and its greeting is ignored.

use ark_bn254::Fr;

use super::board::{Board, BoardWires, Salt, ShipWires};
use super::fleet::{Direction, Fleet, FleetKind, SHIPS, Ship};
use super::seal::{MatchKey, Message, seal};
use super::square::{SIDE, Square};
use crate::builder::{Builder, Statement};
use crate::gadgets::bits::{bit, enforce_nonzero, unpack};
use crate::gadgets::curve::{PointWires, SecretKey, SubgroupPoint};
use crate::wire::Wire;

const ON_BOARD: &str = "every ship lies on the board";
const APART: &str = "no two ships overlap";
const COORDINATE_BITS: usize = 4;

/// The statement of the fleet proof: a player's set-up, with its secrets.
#[derive(Clone)]
pub struct Setup {
    /// The greeting's nonce. The Rules contract hashes it from the match, round and seat and from
    /// the commitment, so it also binds the proof to its place.
    pub nonce: Fr,
    /// The other player's public key.
    pub peer: SubgroupPoint,
    /// The fleet, undamaged.
    pub board: Board,
    /// The salt of the board's commitment.
    pub salt: Salt,
    /// This player's half of the key agreement.
    pub secret: SecretKey,
}

/// The public values of a [`Setup`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SetupPublic {
    /// The commitment to the board.
    pub commitment: Fr,
    /// The player's public key.
    pub key: [Fr; 2],
    /// The sealed greeting.
    pub ciphertext: Fr,
}

impl Setup {
    /// Returns a true statement from which to take the circuit's shape.
    pub fn example() -> Self {
        let mut fleet = Fleet::empty(FleetKind::Classic);
        for bow in (0..SIDE).filter_map(|row| Square::new(0, row)).take(SHIPS) {
            fleet.place(bow, Direction::Across).expect("each ship has a row to itself");
        }
        Self {
            nonce: Fr::default(),
            peer: SubgroupPoint::GENERATOR,
            board: Board::new(fleet).expect("all ships were placed"),
            salt: Salt::default(),
            secret: SecretKey(Default::default()),
        }
    }

    /// Computes the public values by the plain rules.
    pub fn public(&self) -> SetupPublic {
        let greeting =
            MatchKey::agree(&self.secret, &self.peer).seal(self.nonce, Message::GREETING);
        SetupPublic {
            commitment: self.board.commitment(self.salt),
            key: self.secret.times(&SubgroupPoint::GENERATOR).coordinates(),
            ciphertext: greeting.ciphertext,
        }
    }

    /// Computes the public inputs by the plain rules, in the verifier's order.
    pub fn inputs(&self) -> [Fr; 8] {
        let SetupPublic { commitment, key: [x, y], ciphertext } = self.public();
        let kind = Fr::from(self.board.fleet().kind() as u8);
        let [peer_x, peer_y] = self.peer.coordinates();
        [self.nonce, kind, peer_x, peer_y, commitment, x, y, ciphertext]
    }
}

impl Statement for Setup {
    fn build(&self, cs: &mut Builder<'_>) {
        let fleet = self.board.fleet();
        let nonce = cs.input(self.nonce);
        let ladder = cs.input(Fr::from(fleet.kind() as u8));
        cs.enforce("the fleet is classic or ladder", &ladder, &ladder.not(), &Wire::default());
        let peer = self.peer.coordinates().map(|coordinate| cs.input(coordinate));
        let peer = PointWires::checked(cs, peer);

        let ships = fleet.ships().iter().enumerate();
        let ships = ships.map(|(number, ship)| ship_on_board(cs, number, &ladder, *ship)).collect();
        let board = BoardWires { ladder, ships };
        enforce_apart(cs, &board.ships);
        let commitment = board.commitment(cs, self.salt);
        cs.output("the commitment hides this fleet", &commitment);

        let secret = self.secret.wires(cs);
        let own = secret.times(cs, &PointWires::constant(&SubgroupPoint::GENERATOR));
        for coordinate in own.coordinates() {
            cs.output("the public key belongs to the secret key", coordinate);
        }
        let shared = secret.times(cs, &peer);
        let greeting = Wire::constant(Message::GREETING.packed());
        let ciphertext = seal(cs, shared.coordinates()[0], &nonce, &greeting);
        cs.output("the greeting is sealed under the agreed key", &ciphertext);
    }
}

/// Allocates a ship and requires it to lie on the board: the bow's coordinates are not negative,
/// and the stern's are at most 9.
fn ship_on_board(cs: &mut Builder<'_>, number: usize, ladder: &Wire, ship: Ship) -> ShipWires {
    let column = cs.private("a ship's column", ship.bow().column().into());
    let row = cs.private("a ship's row", ship.bow().row().into());
    let down = bit(cs, "a ship lies across or down", (ship.direction() as u8).into());
    let ship = ShipWires::new(number, ladder, &row * SIDE + &column, down);

    let reach = ship.length() - Wire::constant(1);
    let reach_down = cs.product(ON_BOARD, &reach, &ship.down);
    for (bow, reach) in [(column, reach - &reach_down), (row, reach_down)] {
        unpack(cs, ON_BOARD, &bow, COORDINATE_BITS);
        unpack(cs, ON_BOARD, &(Wire::constant(SIDE - 1) - bow - reach), COORDINATE_BITS);
    }
    ship
}

/// Requires that no two ships overlap: the product of the differences between their squares is not
/// zero.
fn enforce_apart(cs: &mut Builder<'_>, ships: &[ShipWires]) {
    let mut earlier: Vec<Wire> = Vec::new();
    let mut product = Wire::constant(1);
    for (ship, number) in ships.iter().zip(1u64..) {
        // An unused slot moves far off the board, by a distance of its ship's own.
        let parts = ship.parts.iter();
        let squares: Vec<Wire> =
            parts.map(|part| &part.square + part.exists.not() * (1000 * number)).collect();
        for square in &squares {
            for other in &earlier {
                product = cs.product(APART, &product, &(square - other));
            }
        }
        earlier.extend(squares);
    }
    enforce_nonzero(cs, APART, &product);
}
