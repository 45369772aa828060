//! The turn proof.
//!
//! *I opened my board's commitment and the opponent's last message. My next commitment hides the
//! same board after that message's shot, or is zero if my fleet is now gone. My ciphertext holds
//! the true answer and a shot on the board, under the same key.*
//!
//! The old commitment and the opponent's ciphertext enter as their sum, which saves a public
//! input. Both are hashes in different domains, one of them plus a 10-bit message, so a second
//! opening of the sum takes a birthday search of about 2^122 hashes.

use ark_bn254::Fr;
use ark_ff::AdditiveGroup;

use super::board::BoardWires;
use super::seal::{message, private_message, seal};
use super::{Answer, Board, MatchKey, Message, SIDE, Salt, Setup, Square};
use crate::gadgets::bits::{enforce_at_most, is_zero};
use crate::{Builder, Statement, Wire};

/// After this many shots by each player, the game is a draw.
pub const SHOTS_EACH: usize = 100;

/// One turn, with its secrets.
#[derive(Clone)]
pub struct Turn {
    /// The nonce of this turn's message, which binds the proof to its match, round and seat.
    pub nonce: Fr,
    /// The match key.
    pub key: MatchKey,
    /// The opponent's last message.
    pub received: Message,
    /// The nonce under which that was sealed.
    pub received_nonce: Fr,
    /// The board before that message's shot.
    pub board: Board,
    /// The salt of the board's last commitment.
    pub salt: Salt,
    /// The salt of its next commitment.
    pub next_salt: Salt,
    /// The shot to fire. In a game's last turn it counts for nothing.
    pub shot: Square,
}

/// What a [`Turn`] shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TurnPublic {
    /// Hides the board after the shot. Zero says that the fleet is gone.
    pub commitment: Fr,
    /// The sealed answer and shot.
    pub ciphertext: Fr,
}

impl Turn {
    /// Some true statement, from which to take the circuit's shape.
    pub fn example() -> Self {
        Self {
            nonce: Fr::ZERO,
            key: MatchKey::default(),
            received: Message::GREETING,
            received_nonce: Fr::ZERO,
            board: Setup::example().board,
            salt: Salt::default(),
            next_salt: Salt::default(),
            shot: Square::default(),
        }
    }

    /// The board after the shot received, and the message to send.
    pub fn outcome(&self) -> (Board, Message) {
        let mut board = self.board.clone();
        let answer = self.received.shot.map_or(Answer::Miss, |shot| board.receive(shot));
        (board, Message { answer, shot: Some(self.shot) })
    }

    /// The public values, by the plain rules.
    pub fn public(&self) -> TurnPublic {
        let (board, message) = self.outcome();
        TurnPublic {
            commitment: if board.is_defeated() {
                Fr::ZERO
            } else {
                board.commitment(self.next_salt)
            },
            ciphertext: self.key.seal(self.nonce, message).ciphertext,
        }
    }

    /// The public inputs, by the plain rules and in the verifier's order.
    pub fn inputs(&self) -> [Fr; 4] {
        let received = self.key.seal(self.received_nonce, self.received).ciphertext;
        let TurnPublic { commitment, ciphertext } = self.public();
        [self.nonce, self.board.commitment(self.salt) + received, commitment, ciphertext]
    }
}

impl Statement for Turn {
    fn build(&self, cs: &mut Builder<'_>) {
        let nonce = cs.input(self.nonce);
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
        let commitment =
            cs.product("only a fleet that is gone shows zero", &commitment, &defeated.not());
        cs.output("the next commitment hides the damaged board", &commitment);

        let shot = cs.private("the shot", self.shot.index().into());
        enforce_at_most(cs, "the shot is on the board", &shot, u64::from(SIDE * SIDE - 1));
        let ciphertext = seal(cs, &key, &nonce, &message(&answer, &shot));
        cs.output("the ciphertext holds the answer and the shot", &ciphertext);
    }
}

/// [`Board::receive`] in a circuit. The set-up proved that ships do not overlap, so at most one
/// square is struck.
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
