//! A cheater builds its own witnesses and transactions. Each cheat reverts or is challenged, and the
//! honest player ends with the cheater's stake and bond.

use alloy::primitives::{Bytes, U256, keccak256};
use ark_bn254::Fq;
use ark_ff::{Field, PrimeField};
use fogbound::arena::{Evidence, IArena};
use fogbound::battleship::{Place, SETUP, SetupMove, TURN, TurnMove, setup_nonce, turn_challenge};
use fogbound::chain::{Chain, ChainError, Transaction, development_wallet};
use fogbound::game::{Circuit, Tools};
use fogbound::{Action, StepResult};
use fogbound_circuits::battleship::*;
use fogbound_circuits::{Fr, Statement, trace};
use pollster::FutureExt;
use rand::rngs::OsRng;
use serde_json::json;
use verifier_gen::evm::{Word, word};

use crate::support::{Anvil, BOND, BattleshipMatch, CLOCK, STAKE, keys, stakes};

const HONEST: usize = 0;
const CHEATER: usize = 1;
const INVALID_PROOF: &str = "InvalidProof()";
const STRUCK: &str = "a square is struck when it is the target";

/// A match in which the honest player has just hit A1.
fn hit() -> (Anvil, BattleshipMatch) {
    let anvil = Anvil::start();
    let mut game = BattleshipMatch::start(anvil.chain.clone()).set_up();
    game.fire(HONEST, "A1");
    (anvil, game)
}

fn assert_reverts(game: &BattleshipMatch, sender: u8, transaction: Transaction, error: &str) {
    let wallet = development_wallet(sender);
    let selector = Bytes::copy_from_slice(&keccak256(error)[..4]);
    assert_eq!(
        game.chain.send(&wallet, transaction.clone()).block_on(),
        Err(ChainError::Reverted(selector))
    );
    let forced = Transaction { gas: Some(1_000_000), ..transaction };
    assert!(!game.chain.send(&wallet, forced).block_on().unwrap().success);
}

/// Sends a false move of seat `mover`, which goes through unchecked. The other seat must challenge it unseen,
/// and win when it cannot be justified. The chain then goes back to before the move.
fn assert_caught(anvil: &Anvil, game: &mut BattleshipMatch, mover: usize, data: Bytes) {
    let victim = 1 - mover;
    let before = anvil.ask("evm_snapshot", json!([]));
    let state = game.round(victim).state;
    let shots_seen =
        |game: &BattleshipMatch| game.drivers[victim].view().unwrap().ours.shots().len();
    let seen = shots_seen(game);
    let transaction = game.raw_move(mover, data.clone());
    assert!(
        game.chain.send(&development_wallet(mover as u8), transaction).block_on().unwrap().success
    );
    assert!(
        matches!(game.step(victim), StepResult::Sent(sent) if sent.action == Action::Challenge)
    );

    let evidence = Evidence { state, r#move: data, keys: keys().own().0.clone() };
    let table = game.record(victim).terms.table();
    let call = IArena::justifyCall { table, round: game.round(victim).pack(), evidence };
    assert_reverts(
        game,
        mover as u8,
        Transaction::call(game.deployment.arena, &call),
        INVALID_PROOF,
    );
    anvil.wait(CLOCK + 1);
    assert!(matches!(game.step(victim), StepResult::Sent(sent) if sent.action == Action::Slash));
    let winner = game.drivers[victim].address();
    assert_eq!(game.record(victim).paid(winner), U256::from(2 * (STAKE + BOND)));
    assert_eq!(shots_seen(game), seen);

    anvil.ask("evm_revert", json!([before]));
    game.forget_the_chain();
}

/// Lets the cheater's clock run out, and checks that the honest player collects.
fn assert_honest_player_is_paid(anvil: &Anvil, mut game: BattleshipMatch) {
    anvil.wait(CLOCK / 2);
    assert_eq!(game.step(HONEST), StepResult::Waiting);
    anvil.wait(CLOCK);
    assert!(matches!(game.step(HONEST), StepResult::Sent(sent) if sent.action == Action::Slash));
    assert_eq!(game.step(HONEST), StepResult::Finished);
    assert_eq!(game.gain(HONEST), i128::from(STAKE + BOND));
    assert!(game.gain(CHEATER) <= -i128::from(STAKE + BOND));
}

fn prove(circuit: &Circuit, witness: &[Fr]) -> [Word; 8] {
    Tools::new(&keys(), &mut OsRng).prove(circuit, witness).unwrap()
}

/// The witness of `statement`, with every variable called `name` forced to `value`.
fn forced(statement: &dyn Statement, name: &str, value: Fr) -> Vec<Fr> {
    trace(statement, &mut |_, this, honest| if this == name { value } else { honest }).witness
}

/// The turn that the cheater owes.
fn true_turn(game: &mut BattleshipMatch) -> (Turn, TurnPublic, Place) {
    let round = game.round(CHEATER);
    let player = game.drivers[CHEATER].player().unwrap();
    let (turn, public) = player.turn(&round, Square::default(), &mut OsRng).unwrap();
    (turn, public, player.place(&round))
}

/// A move that claims `public`, from a witness that follows the claim as far as it can.
fn claim(turn: &Turn, place: Place, public: TurnPublic, lie: Option<&str>) -> Bytes {
    let turn = Turn { challenge: turn_challenge(place, &public), ..turn.clone() };
    let mut witness = forced(&turn, lie.unwrap_or_default(), Fr::from(0));
    witness[3] = public.folded(turn.challenge);
    TurnMove { proof: prove(&TURN, &witness), public }.encode()
}

fn rerandomised(data: &[u8]) -> Bytes {
    let mut words: Vec<Word> = data.as_chunks().0.to_vec();
    for height in [1, 4, 5] {
        words[height] = word(-Fq::from_be_bytes_mod_order(&words[height]));
    }
    words.concat().into()
}

#[test]
fn the_cheaters_tools_can_also_tell_the_truth() {
    let (_anvil, mut game) = hit();
    let (turn, public, place) = true_turn(&mut game);
    let transaction = game.raw_move(CHEATER, rerandomised(&claim(&turn, place, public, None)));
    assert!(game.chain.send(&development_wallet(1), transaction).block_on().unwrap().success);
    game.fire(HONEST, "B1");
    assert_eq!(game.drivers[HONEST].view().unwrap().theirs.shots()[0].answer, Answer::Hit);
}

#[test]
fn a_false_answer_is_caught() {
    let (anvil, mut game) = hit();
    let (turn, _, place) = true_turn(&mut game);
    let as_if_missed = Turn { received: Message::GREETING, ..turn.clone() }.public();
    assert_eq!(turn.key.open(as_if_missed.sealed()).unwrap().answer, Answer::Miss);
    assert_caught(&anvil, &mut game, CHEATER, claim(&turn, place, as_if_missed, Some(STRUCK)));
    assert_caught(&anvil, &mut game, CHEATER, claim(&turn, place, as_if_missed, None));
}

#[test]
fn a_proof_about_a_moved_ship_is_caught() {
    let (anvil, mut game) = hit();
    let (turn, _, place) = true_turn(&mut game);
    let mut fleet = Fleet::empty(FleetKind::Classic);
    for bow in ["A10", "A2", "A3", "A4", "A5"] {
        fleet.place(bow.parse().unwrap(), Direction::Across).unwrap();
    }
    // This is a true statement, with a valid proof, about a board that is not on record.
    let moved = Turn { board: Board::new(fleet).unwrap(), ..turn };
    assert_caught(&anvil, &mut game, CHEATER, claim(&moved, place, moved.public(), None));
}

#[test]
fn an_illegal_fleet_is_caught() {
    let anvil = Anvil::start();
    let mut game = BattleshipMatch::start(anvil.chain.clone());
    game.place(HONEST);
    // All ships on one row, and all ships below the board.
    for row in [0, 10] {
        let round = game.round(CHEATER);
        let player = game.drivers[CHEATER].player().unwrap();
        let mut setup = player.setup(&round, Setup::example().board, &mut OsRng);
        let commitment = forced(&setup, "a ship's row", row.into())[5];
        setup.nonce = setup_nonce(player.place(&round), commitment);
        let witness = forced(&setup, "a ship's row", row.into());
        let public = SetupPublic { commitment, ..setup.public() };
        let data = SetupMove { proof: prove(&SETUP, &witness), public }.encode();
        assert_caught(&anvil, &mut game, CHEATER, data);
    }
}

#[test]
fn a_junk_ciphertext_or_an_off_board_shot_is_caught() {
    let (anvil, mut game) = hit();
    let (turn, public, place) = true_turn(&mut game);
    // The true shot is A1, so adding 100 aims just past J10.
    for change in [Fr::from(100), Fr::from(3).pow([150])] {
        let junk = TurnPublic { ciphertext: public.ciphertext + change, ..public };
        assert_caught(&anvil, &mut game, CHEATER, claim(&turn, place, junk, None));
    }
}

#[test]
fn a_junk_key_agreement_is_caught() {
    let anvil = Anvil::start();
    let mut game = BattleshipMatch::start(anvil.chain.clone());
    game.place(HONEST);
    let round = game.round(CHEATER);
    let setup =
        game.drivers[CHEATER].player().unwrap().setup(&round, Setup::example().board, &mut OsRng);
    let witness = fogbound_circuits::witness(&setup).unwrap();
    let public = setup.public();
    let identity = SetupPublic { key: [Fr::from(0), Fr::from(1)], ..public };
    for public in [identity, SetupPublic { ciphertext: Fr::from(7), ..public }] {
        let mut witness = witness.clone();
        witness[6..9].copy_from_slice(&[public.key[0], public.key[1], public.ciphertext]);
        let data = SetupMove { proof: prove(&SETUP, &witness), public }.encode();
        assert_caught(&anvil, &mut game, CHEATER, data);
    }
}

#[test]
fn a_replayed_or_copied_proof_is_caught() {
    let (anvil, mut game) = hit();
    game.fire(CHEATER, "J10");
    game.fire(HONEST, "B1");
    let played = game.record(CHEATER).played.clone();
    for earlier in &played[3..5] {
        let data = &earlier.moves[0].data;
        assert_caught(&anvil, &mut game, CHEATER, data.clone());
        assert_caught(&anvil, &mut game, CHEATER, rerandomised(data));
    }
}

#[test]
fn a_fleet_copied_from_the_opponent_is_caught() {
    let anvil = Anvil::start();
    let mut game = BattleshipMatch::start(anvil.chain.clone());
    game.place(HONEST);
    let data = game.record(CHEATER).played[0].moves[0].data.clone();
    assert_caught(&anvil, &mut game, CHEATER, rerandomised(&data));
}

/// The first move of a match depends on no earlier one, so only the context protects it.
#[test]
fn a_proof_from_another_match_or_arena_is_caught() {
    let anvil = Anvil::start();
    let mut first = BattleshipMatch::start(anvil.chain.clone());
    first.place(0);
    let data = first.record(0).played[0].moves[0].data.clone();
    let same_arena = BattleshipMatch::at(anvil.chain.clone(), first.deployment.clone(), stakes());
    for mut other in [same_arena, BattleshipMatch::start(anvil.chain.clone())] {
        assert_caught(&anvil, &mut other, 0, data.clone());
    }
}

#[test]
fn a_move_out_of_turn_or_by_a_stranger_is_refused() {
    let anvil = Anvil::start();
    let mut game = BattleshipMatch::start(anvil.chain.clone()).set_up();
    let (turn, public, place) = true_turn(&mut game);
    let transaction = game.raw_move(CHEATER, claim(&turn, place, public, None));
    assert_reverts(&game, 1, transaction, "NotYourMove()");

    game.fire(HONEST, "A1");
    let (turn, public, place) = true_turn(&mut game);
    let transaction = game.raw_move(CHEATER, claim(&turn, place, public, None));
    assert_reverts(&game, 5, transaction, "NotSeated()");
    assert_honest_player_is_paid(&anvil, game);
}

#[test]
fn silence_in_the_set_up_or_in_play_is_slashed() {
    let anvil = Anvil::start();
    let mut game = BattleshipMatch::start(anvil.chain.clone());
    game.place(HONEST);
    assert_honest_player_is_paid(&anvil, game);

    let (anvil, game) = hit();
    assert_honest_player_is_paid(&anvil, game);
}

#[test]
fn a_loser_who_hides_its_defeat_or_never_admits_it_is_slashed() {
    let (anvil, mut game) = hit();
    let fleet = Setup::example().board.fleet().clone();
    let targets = fleet.ships().iter().flat_map(|ship| ship.squares()).skip(1);
    for (target, water) in targets.zip(Square::all().rev()) {
        game.fire(CHEATER, &water.to_string());
        game.fire(HONEST, &target.to_string());
    }
    let (turn, public, place) = true_turn(&mut game);
    assert!(public.defeated);
    let afloat = TurnPublic { defeated: false, ..public };
    let lie = "the fleet is gone when no square is intact";
    assert_caught(&anvil, &mut game, CHEATER, claim(&turn, place, afloat, Some(lie)));
}

#[test]
fn hitting_one_square_seventeen_times_sinks_no_fleet() {
    let anvil = Anvil::start();
    let mut game = BattleshipMatch::start(anvil.chain.clone()).set_up();
    // The driver refuses to repeat a shot, so the cheater keeps its own salts.
    let mut committed = None;
    for water in Square::all().rev().take(18) {
        game.fire(HONEST, &water.to_string());
        let record = game.record(HONEST).clone();
        let sealed =
            TurnMove::decode(&record.played.last().unwrap().moves[0].data).unwrap().public.sealed();
        let (previous, place) = committed.take().unwrap_or_else(|| {
            let (turn, _, place) = true_turn(&mut game);
            (Turn { next_salt: turn.salt, ..turn }, place)
        });
        let turn = Turn {
            received: previous.key.open(sealed).unwrap(),
            received_nonce: sealed.nonce,
            salt: previous.next_salt,
            next_salt: Salt::random(&mut OsRng),
            ..previous
        };
        let round = record.current.as_ref().unwrap().round.number;
        let data = claim(&turn, Place { round, ..place }, turn.public(), None);
        let transaction = game.raw_move(HONEST, data);
        assert!(anvil.chain.send(&development_wallet(1), transaction).block_on().unwrap().success);
        committed = Some((turn, place));
    }
    assert_eq!(game.record(HONEST).ending, None);
    let shots = game.drivers[HONEST].view().unwrap().ours.shots();
    assert_eq!(
        shots,
        [fogbound::battleship::Shot { square: Square::default(), answer: Answer::Hit }; 18]
    );
}

#[test]
fn a_true_move_is_justified_with_its_proof_for_a_challenge_or_a_resignation() {
    for is_challenged in [true, false] {
        let (anvil, mut game) = hit();
        if is_challenged {
            let round = game.round(CHEATER);
            let table = game.record(CHEATER).terms.table();
            let call = IArena::challengeCall {
                table,
                header: round.header(),
                stateHash: keccak256(&round.state),
            };
            let challenge = Transaction::call(game.deployment.arena, &call);
            assert!(
                anvil.chain.send(&development_wallet(1), challenge).block_on().unwrap().success
            );
        } else {
            game.drivers[HONEST].resign();
        }
        let StepResult::Sent(sent) = game.step(HONEST) else { panic!("nothing was sent") };
        println!("{:?} with a check: {} gas", sent.action, sent.receipt.gas);
        let expected = if is_challenged { i128::from(STAKE + BOND) } else { -i128::from(STAKE) };
        assert_eq!(game.gain(HONEST), expected);
    }
}
