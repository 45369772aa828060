//! The real Rules on the embedded chain, without the Arena, and a real player in each seat.

use std::sync::LazyLock;

use alloy::primitives::{Address, B256, Bytes, keccak256};
use fogbound::arena::{IRules, Played, Recorded, Round, Seats};
use fogbound::chain::{self, ChainError, Embedded, development_wallet};
use fogbound::game::{Blueprint, Game, Move, Player, Seat, Tools};
use fogbound::{Deployment, Keys};
use fogbound_circuits::draw::{DrawKey, Draws};
use liars_dice::Liars;
use rand::SeedableRng;
use rand_chacha::ChaCha20Rng;

pub type View = <Liars as Game>::View;
pub type Choice = <Liars as Game>::Choice;

pub static KEYS: LazyLock<Keys> = LazyLock::new(development_keys);
static CONTRACTS: LazyLock<(Embedded, Address)> = LazyLock::new(|| {
    let chain = Embedded::default();
    let rules = Deployment::create(&chain, &development_wallet(0), KEYS.game()).unwrap().rules;
    (chain, rules)
});

pub fn development_keys() -> Keys {
    Keys::development(&Blueprint::of::<Liars>(), None, &|_| ()).unwrap()
}

pub fn rng(seed: u64) -> ChaCha20Rng {
    ChaCha20Rng::seed_from_u64(seed)
}

/// The result of a call that reverts with the error of this name.
pub fn error(name: &str) -> Result<(), ChainError> {
    Err(ChainError::Reverted(Bytes::copy_from_slice(&keccak256(format!("{name}()"))[..4])))
}

pub fn ask<C: alloy::sol_types::SolCall>(call: C) -> Result<C::Return, ChainError> {
    chain::read(&CONTRACTS.0, CONTRACTS.1, &call)
}

/// One match. Tables with the same seed have the same keys for their draws.
pub struct Table {
    pub round: Round,
    pub rng: ChaCha20Rng,
    /// Each seat's key, once it has committed.
    pub keys: Vec<Option<DrawKey>>,
    players: Vec<<Liars as Game>::Player>,
}

impl Table {
    pub fn new(seats: u8, seed: u64) -> Self {
        Self::in_match(B256::repeat_byte(9), seats, seed)
    }

    pub fn in_match(context: B256, seats: u8, seed: u64) -> Self {
        let config = Bytes::new();
        let step = ask(IRules::startCall { context, config: config.clone(), seats }).unwrap();
        let seat = Seat { number: 0, seats, context, config, attachment: Bytes::new() };
        let player = |number| Player::new(Seat { number, ..seat.clone() }).unwrap();
        Self {
            round: round_of(0, (0..seats).collect(), step),
            rng: rng(seed),
            keys: vec![None; seats.into()],
            players: (0..seats).map(player).collect(),
        }
    }

    /// The table after so many rounds that need no decision.
    pub fn after(mut self, rounds: usize) -> Self {
        (0..rounds).for_each(|_| self.play(None));
        self
    }

    pub fn view(&self, seat: u8) -> &View {
        self.players[usize::from(seat)].view()
    }

    pub fn key(&self, seat: u8) -> DrawKey {
        self.keys[usize::from(seat)].unwrap()
    }

    pub fn draws(&self) -> Draws {
        Draws::read(&self.round.state).unwrap()
    }

    /// The honest move of `seat`.
    pub fn honest(&mut self, seat: u8, choice: Choice) -> Move {
        let player = &self.players[usize::from(seat)];
        let made = player.make_move(&self.round, choice, &mut Tools::new(&KEYS, &mut self.rng));
        let made = made.unwrap();
        assert_eq!(made.secret.len(), if player.has_secret(&self.round) { 32 } else { 0 });
        made
    }

    /// The honest move of each seat that owes one.
    pub fn honest_moves(&mut self, choice: Choice) -> Vec<Move> {
        self.round.owing.iter().map(|seat| self.honest(seat, choice)).collect()
    }

    pub fn check(&self, seat: u8, data: &[u8]) -> Result<(), ChainError> {
        let (state, keys) = (self.round.state.clone(), KEYS.own().0.clone());
        ask(IRules::checkCall { state, seat, r#move: data.to_vec().into(), keys }).map(drop)
    }

    pub fn play(&mut self, choice: Choice) {
        let moves = self.honest_moves(choice);
        self.play_moves(&moves);
    }

    /// Plays a round, with one move for each seat that owes one. The players get them in reverse.
    pub fn play_moves(&mut self, moves: &[Move]) {
        let movers = || self.round.owing.iter().zip(moves);
        movers().for_each(|(seat, made)| self.check(seat, &made.data).unwrap());
        let data = moves.iter().map(|made| made.data.clone()).collect();
        let step = ask(IRules::advanceCall { state: self.round.state.clone(), moves: data });
        self.finish(moves, Seats::default(), step.unwrap());
    }

    /// Drops `seats` from a round in which the lowest seats have made these `moves`.
    pub fn drop_seats(&mut self, seats: Seats, moves: &[Move]) {
        let step = ask(IRules::dropCall { state: self.round.state.clone(), seats: seats.0 });
        self.finish(moves, seats, step.unwrap());
    }

    /// Drops the last of three seats from the commitments, as Rules would that play on without it.
    pub fn start_again_with_two(&mut self, moves: &[Move]) {
        let step = ask(IRules::startCall { context: B256::ZERO, config: Bytes::new(), seats: 2 });
        self.finish(moves, Seats::only(2), step.unwrap());
    }

    fn finish(&mut self, moves: &[Move], dropped: Seats, step: IRules::Step) {
        let movers: Vec<(u8, &Move)> = self.round.owing.iter().zip(moves).collect();
        let record = |&(seat, made): &(u8, &Move)| Recorded { seat, data: made.data.clone() };
        let moves = movers.iter().rev().map(record).collect();
        let played = Played { round: self.round.clone(), moves, dropped, ..Played::default() };
        for (seat, player) in (0..).zip(&mut self.players) {
            let own = movers.iter().find(|mover| mover.0 == seat);
            let secret =
                own.filter(|_| player.has_secret(&played.round)).map(|it| &it.1.secret[..]);
            if let Some(secret) = secret {
                self.keys[usize::from(seat)] = Some(DrawKey::from_bytes(secret));
            }
            player.observe(&played, secret).unwrap();
        }
        self.round = round_of(self.round.number + 1, self.round.live.without(dropped), step);
    }
}

fn round_of(number: u32, live: Seats, step: IRules::Step) -> Round {
    let (owing, flagged) = (Seats(step.owing), Seats(step.flagged));
    Round { number, live, owing, flagged, state: step.state, ..Round::default() }
}
