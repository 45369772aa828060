use std::collections::BTreeSet;

use ark_ff::{AdditiveGroup, Field, UniformRand};
use fogbound_circuits::battleship::*;
use fogbound_circuits::{Fr, Trace, trace};
use rand::Rng;
use rand::seq::SliceRandom;

use crate::{Checker, INVERSE_HINT, rng};

const STRUCK: &str = "a square is struck when it is the target";
const SUNK: &str = "a ship is sunk when no square is intact";
const GONE: &str = "the fleet is gone when no square is intact";

/// A turn that receives the last of `shots`, on a board that has taken the others.
fn turn_after(mut board: Board, shots: &[Square], seed: u64) -> Turn {
    let rng = &mut rng(seed);
    let (last, earlier) = shots.split_last().unwrap();
    for &shot in earlier {
        board.receive(shot);
    }
    Turn {
        challenge: Fr::rand(rng),
        key: MatchKey(Fr::rand(rng)),
        received: Message {
            answer: *[Answer::Miss, Answer::Hit, Answer::Sunk(5)].choose(rng).unwrap(),
            shot: Some(*last),
        },
        received_nonce: Fr::rand(rng),
        board,
        salt: Salt::random(rng),
        next_salt: Salt::random(rng),
        shot: Square::from_index(rng.gen_range(0..100)).unwrap(),
    }
}

/// A turn that receives the last of `shots` on the example board, whose ships lie across rows 1 to
/// 5 from column A.
pub fn example_turn(shots: &str) -> Turn {
    let shots: Vec<Square> = shots.split(' ').map(|name| name.parse().unwrap()).collect();
    turn_after(Setup::example().board, &shots, 0)
}

fn defeat() -> Turn {
    example_turn("A1 B1 C1 D1 E1 A2 B2 C2 D2 A3 B3 C3 A4 B4 C4 A5 B5")
}

/// One turn of each kind: a miss, a hit, a repeat, a sinking, a shot at a wreck, the last shot, and
/// the first turn.
fn every_kind_of_turn() -> Vec<Turn> {
    let mut turns = ["J10", "C1", "C1 C1", "A5 B5", "A5 B5 A5"].map(example_turn).to_vec();
    turns.push(defeat());
    turns.push(Turn { received: Message::GREETING, ..example_turn("A1") });
    turns
}

/// Recovers what a run shows from its folded input, by running it at three challenges.
fn shown(turn: &Turn, mut run: impl FnMut(&Turn) -> Trace) -> TurnPublic {
    let [minus, zero, plus] = [-1, 0, 1]
        .map(|challenge| run(&Turn { challenge: challenge.into(), ..turn.clone() }).inputs()[2]);
    let defeated = (plus + minus) / Fr::from(2) - zero;
    assert!(defeated == Fr::ZERO || defeated == Fr::ONE);
    TurnPublic {
        commitment: zero,
        ciphertext: plus - zero - defeated,
        defeated: defeated == Fr::ONE,
    }
}

#[test]
fn the_circuit_is_pinned() {
    let checker = Checker::of(&Turn::example());
    assert_eq!(
        (checker.0.constraints(), checker.0.inputs, checker.digest().as_str()),
        (1121, 3, "901e2e2f364c1552")
    );
    assert_eq!(checker.0, Checker::of(&defeat()).0);
}

#[test]
fn whole_games_show_what_the_plain_rules_give() {
    let checker = Checker::of(&Turn::example());
    for seed in 0..10 {
        let rng = &mut rng(seed);
        let kind = FleetKind::from_code(seed as u8 % 2).unwrap();
        let board = Board::new(Fleet::random(kind, rng)).unwrap();
        // Every square, and some of them twice.
        let mut shots: Vec<Square> = Square::all().chain(Square::all().step_by(3)).collect();
        shots.shuffle(rng);

        let mut sunk = Vec::new();
        for count in 1..=shots.len() {
            let turn = turn_after(board.clone(), &shots[..count], count as u64);
            let trace = checker.force(&turn, &[]);
            assert_eq!((trace.broken, trace.inputs()), (None, &turn.inputs()[..]));
            let message = turn.key.open(turn.public().sealed()).unwrap();
            assert_eq!(message.shot, Some(turn.shot));
            if let Answer::Sunk(length) = message.answer {
                sunk.push(length);
            }
            assert_eq!(turn.public().defeated, sunk.len() == SHIPS);
        }
        sunk.sort_by(|a, b| b.cmp(a));
        assert_eq!(sunk, kind.lengths());
    }
}

#[test]
fn only_the_zero_tests_helpers_are_free() {
    let checker = Checker::of(&Turn::example());
    assert_eq!(checker.unconstrained(&example_turn("J10")), BTreeSet::new());
    for turn in every_kind_of_turn() {
        assert!(checker.unconstrained(&turn).is_subset(&BTreeSet::from([INVERSE_HINT])));
    }
}

/// Changes each variable outside the hashes and recomputes all that follows. Whatever still
/// satisfies the circuit, and opens the record, must tell the truth.
#[test]
fn no_change_to_any_variable_yields_a_lie() {
    let checker = Checker::of(&Turn::example());
    for turn in every_kind_of_turn() {
        let mut targets = Vec::new();
        let honest = trace(&turn, &mut |at, name, value| {
            if name != "a hash is computed faithfully" {
                targets.push((at, name));
            }
            value
        });
        let (board, truth) = turn.outcome();
        for ((target, name), change) in targets.into_iter().flat_map(|t| [(t, 1), (t, -1)]) {
            let mut salt = turn.next_salt;
            let mut run = |turn: &Turn| {
                checker.trace(turn, &mut |at, _, value| {
                    let changed = value + Fr::from(if at == target { change } else { 0 });
                    if value == turn.next_salt.0 {
                        salt = Salt(changed);
                    }
                    changed
                })
            };
            let cheat = run(&turn);
            if cheat.broken.is_some() || cheat.inputs()[1] != honest.inputs()[1] {
                continue;
            }
            let shown = shown(&turn, run);
            let message = turn.key.open(shown.sealed()).expect(name);
            assert_eq!((message.answer, message.shot.is_some()), (truth.answer, true), "{name}");
            assert_eq!(shown.commitment, board.commitment(salt), "{name}");
            assert_eq!(shown.defeated, board.is_defeated(), "{name}");
        }
    }
}

#[test]
fn each_false_answer_is_refused_by_name() {
    let checker = Checker::of(&Turn::example());
    let (no, yes) = (Fr::ZERO, Fr::ONE);
    for (turn, lie) in [
        (example_turn("A1"), (STRUCK, 0, no)),
        (example_turn("J10"), (STRUCK, 0, yes)),
        (example_turn("A1"), ("a square is damaged only once", 0, no)),
        (example_turn("A1 A1"), ("a square is damaged only once", 0, yes)),
        (example_turn("A5 B5"), (SUNK, 4, no)),
        (example_turn("A5"), (SUNK, 4, yes)),
        (example_turn("A5 B5"), ("only the sinking shot is told so", 4, no)),
        (example_turn("A5 B5"), ("a sunk ship's length is told", 4, Fr::from(3))),
        (defeat(), (GONE, 0, no)),
        (example_turn("A5 B5"), (GONE, 0, yes)),
    ] {
        assert_eq!(checker.broken_rule(&turn, &[lie]), lie.0);
    }
}

#[test]
fn a_turn_can_show_only_its_true_answer_and_defeat() {
    let checker = Checker::of(&Turn::example());
    for turn in every_kind_of_turn() {
        let honest = checker.force(&turn, &[]).witness;
        let truth = turn.public();
        let answers = [Answer::Miss, Answer::Hit].into_iter().chain((1..=5).map(Answer::Sunk));
        for (answer, defeated) in answers.flat_map(|answer| [(answer, false), (answer, true)]) {
            let sealed = turn.key.seal(truth.commitment, Message { answer, shot: Some(turn.shot) });
            let claim = TurnPublic { ciphertext: sealed.ciphertext, defeated, ..truth };
            let mut witness = honest.clone();
            witness[3] = claim.folded(turn.challenge);
            assert_eq!(checker.first_broken(&witness).is_none(), claim == truth);
        }
    }
}

#[test]
fn a_shot_off_the_board_is_refused() {
    let checker = Checker::of(&Turn::example());
    let turn = example_turn("A1");
    // −128 and 128 would also change the answer that shares the message.
    for shot in [-128, -1, 100, 127, 128, 256, 1i64 << 60] {
        let forced = [("the shot", 0, Fr::from(shot))];
        assert_eq!(checker.broken_rule(&turn, &forced), "the shot is on the board");
    }
}

#[test]
fn hitting_one_square_seventeen_times_wins_nothing() {
    let turn = example_turn(&["A5"; 17].join(" "));
    let checker = Checker::of(&turn);
    let shown = shown(&turn, |turn| checker.force(turn, &[]));
    assert_eq!(turn.key.open(shown.sealed()).unwrap().answer, Answer::Hit);
    assert_eq!((shown.commitment, shown.defeated), (turn.board.commitment(turn.next_salt), false));
}

#[test]
fn a_moved_ship_healed_damage_or_other_key_does_not_open_the_record() {
    let checker = Checker::of(&Turn::example());
    let turn = example_turn("B1 A1");
    let elsewhere = Message { shot: "J10".parse().ok(), ..turn.received };
    for cheat in [
        Turn {
            board: Board::new(Fleet::random(FleetKind::Classic, &mut rng(1))).unwrap(),
            ..turn.clone()
        },
        Turn { board: Setup::example().board, ..turn.clone() },
        Turn { received: elsewhere, ..turn.clone() },
        Turn { key: MatchKey(Fr::ONE), ..turn.clone() },
    ] {
        let mut witness = checker.force(&cheat, &[]).witness;
        witness[2] = turn.inputs()[1];
        assert!(checker.first_broken(&witness).is_some());
    }
}

#[test]
fn the_board_and_the_message_cannot_be_opened_with_non_bits() {
    let checker = Checker::of(&Turn::example());
    let turn = example_turn("A1");
    // Bits 1 and 8 are the first ship's lowest bow bit and its direction: 128 − 128 = 0.
    let rule = "the board is made of bits";
    assert_eq!(checker.broken_rule(&turn, &[(rule, 1, Fr::from(128)), (rule, 8, -Fr::ONE)]), rule);
    // With another key, some "message" always makes the sum come out.
    let rule = "the message received is made of bits";
    let cheat = Turn { key: MatchKey(Fr::ONE), ..turn.clone() };
    let forced = [(rule, 0, turn.inputs()[1] - cheat.inputs()[1])];
    assert_eq!(checker.force(&cheat, &forced).inputs()[1], turn.inputs()[1]);
    assert_eq!(checker.broken_rule(&cheat, &forced), rule);
}
