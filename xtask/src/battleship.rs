//! One whole game with real proofs, for the forge tests. It is seeded, so that it never changes
//! unless the circuits do.

use alloy_primitives::{B256, U256, hex, keccak256};
use anyhow::{Context, Result};
use ark_ff::PrimeField;
use fogbound_circuits::battleship::{
    Board, Fleet, FleetKind, MatchKey, Message, Salt, Setup, Square, Turn, TurnPublic,
};
use fogbound_circuits::gadgets::curve::{SecretKey, SubgroupPoint};
use fogbound_circuits::{Arkworks, Fr, Statement, witness};
use fogbound_prover::Prover;
use rand::SeedableRng;
use rand_chacha::ChaCha20Rng;
use serde_json::{Value, json};
use verifier_gen::evm::{key_words, proof_words, word};
use verifier_gen::{R1cs, development};

const CONTEXT: B256 = B256::repeat_byte(0xc0);

/// Plays the game, and gives its keys and moves. Seat 0 hits with every shot and wins, while seat 1
/// sweeps the board from A1.
pub fn fixture() -> Result<Value> {
    let mut game = Recording { rng: ChaCha20Rng::seed_from_u64(1), moves: Vec::new() };
    let setup_prover = prover(&Setup::example())?;
    let turn_prover = prover(&Turn::example())?;

    let mut seats = Vec::new();
    let mut peer = SubgroupPoint::GENERATOR;
    let mut key = MatchKey::default();
    let mut received_nonce = Fr::default();
    for _ in 0..2 {
        let rng = &mut game.rng;
        let board = Board::new(Fleet::random(FleetKind::Ladder, rng)).context("a full fleet")?;
        let salt = Salt::random(rng);
        let secret = SecretKey::random(rng);
        let nonce = game.binding(&[board.commitment(salt)]);
        let setup = Setup { nonce, peer, board: board.clone(), salt, secret };
        game.record(&setup_prover, &setup, &setup.inputs()[4..])?;
        key = MatchKey::agree(&secret, &peer);
        received_nonce = nonce;
        peer = secret.times(&SubgroupPoint::GENERATOR);
        seats.push((board, salt));
    }

    let targets = seats[1].0.fleet().ships().iter().flat_map(|ship| ship.squares());
    let mut shots: Vec<Square> = targets.zip(Square::all()).flat_map(<[Square; 2]>::from).collect();
    // Seat 0's last turn only answers.
    shots.push(Square::default());
    let mut received = Message::GREETING;
    for (number, shot) in shots.into_iter().enumerate() {
        let (board, salt) = seats[number % 2].clone();
        let next_salt = Salt::random(&mut game.rng);
        let challenge = Fr::default();
        let mut turn =
            Turn { challenge, key, received, received_nonce, board, salt, next_salt, shot };
        let TurnPublic { commitment, ciphertext, defeated } = turn.public();
        let shown = [commitment, ciphertext, defeated.into()];
        turn.challenge = game.binding(&shown);
        game.record(&turn_prover, &turn, &shown)?;
        let (board, sent) = turn.outcome();
        seats[number % 2] = (board, next_salt);
        received = sent;
        received_nonce = commitment;
    }

    Ok(json!({
        "context": CONTEXT.to_string(),
        "setupKey": hex::encode_prefixed(key_words(setup_prover.verifying_key())?.concat()),
        "turnKey": hex::encode_prefixed(key_words(turn_prover.verifying_key())?.concat()),
        "moves": game.moves,
    }))
}

fn prover(example: &dyn Statement) -> Result<Prover> {
    Ok(Prover::new(development::key(&R1cs::of(Arkworks(example))?, &|_| ())))
}

struct Recording {
    rng: ChaCha20Rng,
    moves: Vec<String>,
}

impl Recording {
    /// The hash with which the Rules tie the next move's proof to its place.
    fn binding(&self, shown: &[Fr]) -> Fr {
        let [round, seat] = [self.moves.len(), self.moves.len() % 2].map(U256::from);
        let mut words = vec![CONTEXT.0, round.to_be_bytes(), seat.to_be_bytes()];
        words.extend(shown.iter().copied().map(word));
        Fr::from_be_bytes_mod_order(&keccak256(words.concat()).0)
    }

    fn record(&mut self, prover: &Prover, statement: &dyn Statement, shown: &[Fr]) -> Result<()> {
        let mut words = proof_words(&prover.prove(&witness(statement)?, &mut self.rng)?).to_vec();
        words.extend(shown.iter().copied().map(word));
        self.moves.push(hex::encode_prefixed(words.concat()));
        Ok(())
    }
}
