//! The turn proof.
//!
//! *I opened my board's commitment and the opponent's last message. My next commitment hides the
//! same board after that message's shot. My ciphertext holds the true answer and a shot on the
//! board, under the same key and with that commitment as its nonce. My fleet is gone, or is not.*
//!
//! A public input costs 6,350 gas, so these six values travel in three:
//!
//! 1. A challenge, which the Rules contract hashes from the match, round and seat and from the
//!    move's commitment, ciphertext and bit.
//! 2. The old commitment plus the ciphertext received.
//! 3. `commitment + challenge * ciphertext + challenge^2 * defeated`.
//!
//! In the circuit, every term of either sum but the bit is a hash, at most plus a 10-bit message.
//! A prover controls two independent hashes in each: board and pad in the first, and salt and
//! challenge in the second. So a second opening takes a birthday search, of 2^122 hashes or more.

use ark_bn254::Fr;
use ark_ff::AdditiveGroup;

use super::board::{Answer, Board, BoardWires, Salt};
use super::seal::{MatchKey, Message, Sealed, message, private_message, seal};
use super::setup::Setup;
use super::square::{SIDE, Square};
use crate::builder::{Builder, Statement};
use crate::gadgets::bits::{enforce_at_most, is_zero};
use crate::wire::Wire;

/// The number of shots by each player after which the game is a draw.
pub const SHOTS_EACH: usize = 100;

/// The statement of the turn proof: one turn, with its secrets.
#[derive(Clone)]
pub struct Turn {
    /// The hash that binds the proof to its place and to its [`Self::public`] values, which do not
    /// depend on it.
    pub challenge: Fr,
    /// The match key.
    pub key: MatchKey,
    /// The opponent's last message.
    pub received: Message,
    /// The nonce under which the opponent's last message was sealed.
    pub received_nonce: Fr,
    /// The board before the opponent's last shot.
    pub board: Board,
    /// The salt of the board's last commitment.
    pub salt: Salt,
    /// The salt of the board's next commitment.
    pub next_salt: Salt,
    /// The shot to fire. In a game's last turn it counts for nothing.
    pub shot: Square,
}

/// The public values of a [`Turn`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TurnPublic {
    /// The commitment to the board after the shot. Its salt is fresh, so it also serves as the
    /// nonce.
    pub commitment: Fr,
    /// The sealed answer and shot.
    pub ciphertext: Fr,
    /// Whether the fleet is gone.
    pub defeated: bool,
}

impl TurnPublic {
    /// The message, for the opponent to open.
    pub fn sealed(&self) -> Sealed {
        Sealed { nonce: self.commitment, ciphertext: self.ciphertext }
    }

    /// Folds the commitment, the ciphertext and the bit into one public input.
    pub fn folded(&self, challenge: Fr) -> Fr {
        self.commitment + challenge * (self.ciphertext + challenge * Fr::from(self.defeated))
    }
}

impl Turn {
    /// Returns a true statement from which to take the circuit's shape.
    pub fn example() -> Self {
        Self {
            challenge: Fr::ZERO,
            key: MatchKey::default(),
            received: Message::GREETING,
            received_nonce: Fr::ZERO,
            board: Setup::example().board,
            salt: Salt::default(),
            next_salt: Salt::default(),
            shot: Square::default(),
        }
    }

    /// Returns the board after the shot received, and the message to send.
    pub fn outcome(&self) -> (Board, Message) {
        let mut board = self.board.clone();
        let answer = self.received.shot.map_or(Answer::Miss, |shot| board.receive(shot));
        (board, Message { answer, shot: Some(self.shot) })
    }

    /// Computes the public values by the plain rules.
    pub fn public(&self) -> TurnPublic {
        let (board, message) = self.outcome();
        let commitment = board.commitment(self.next_salt);
        let ciphertext = self.key.seal(commitment, message).ciphertext;
        TurnPublic { commitment, ciphertext, defeated: board.is_defeated() }
    }

    /// Computes the public inputs by the plain rules, in the verifier's order.
    pub fn inputs(&self) -> [Fr; 3] {
        let received = self.key.seal(self.received_nonce, self.received).ciphertext;
        let opened = self.board.commitment(self.salt) + received;
        [self.challenge, opened, self.public().folded(self.challenge)]
    }
}

impl Statement for Turn {
    fn build(&self, cs: &mut Builder<'_>) {
        let challenge = cs.input(self.challenge);
        let key = cs.private("the match key", self.key.0);

        let mut board = BoardWires::private(cs, &self.board);
        let (received, target) = private_message(cs, self.received);
        let received_nonce = cs.private("the nonce received", self.received_nonce);
        let opened = board.commitment(cs, self.salt) + seal(cs, &key, &received_nonce, &received);
        cs.output("the board and the message are the ones on record", &opened);

        let answer = receive(cs, &mut board, &target);
        let intact: Wire = board.ships.iter().map(|ship| ship.intact()).sum();
        let defeated = is_zero(cs, "the fleet is gone when no square is intact", &intact);
        let commitment = board.commitment(cs, self.next_salt);

        let shot = cs.private("the shot", self.shot.index().into());
        enforce_at_most(cs, "the shot is on the board", &shot, u64::from(SIDE * SIDE - 1));
        let ciphertext = seal(cs, &key, &commitment, &message(&answer, &shot));

        const SHOWN: &str = "the move shows this commitment, ciphertext and fate";
        let folded = cs.product(SHOWN, &challenge, &defeated) + ciphertext;
        let folded = cs.product(SHOWN, &challenge, &folded) + commitment;
        cs.output(SHOWN, &folded);
    }
}

/// Computes [`Board::receive`] in a circuit. The set-up proved that ships do not overlap, so at
/// most one square is struck.
fn receive(cs: &mut Builder<'_>, board: &mut BoardWires, target: &Wire) -> Wire {
    let mut answer = Wire::default();
    for ship in &mut board.ships {
        let mut fresh_damage = Wire::default();
        for part in &mut ship.parts {
            // An unused slot moves out of the reach of any 7-bit target.
            let distance = &part.square + part.exists.not() * 1000 - target;
            let struck = is_zero(cs, "a square is struck when it is the target", &distance);
            let fresh = cs.product("a square is damaged only once", &struck, &part.damaged.not());
            part.damaged = &part.damaged + &fresh;
            fresh_damage = fresh_damage + fresh;
            answer = answer + struck;
        }
        let sunk = is_zero(cs, "a ship is sunk when no square is intact", &ship.intact());
        let sunk_now = cs.product("only the sinking shot is told so", &sunk, &fresh_damage);
        answer = answer + cs.product("a sunk ship's length is told", &sunk_now, &ship.length());
    }
    answer
}
