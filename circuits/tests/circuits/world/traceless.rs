use std::array;
use std::sync::LazyLock;

use ark_ff::{AdditiveGroup, Field, UniformRand};
use fogbound_circuits::gadgets::curve::{SecretKey, SubgroupPoint};
use fogbound_circuits::world::traceless::{
    Answer, AnsweredStep, OTHERS, PendingStep, Stride, share_commitment,
};
use fogbound_circuits::world::{Content, Direction, Door, Position, Room, Step};
use fogbound_circuits::{Fr, witness};
use rand::Rng;
use rand::seq::SliceRandom;
use verifier_gen::checks::unconstrained_variables;

use super::{
    COLOUR, EMPTY, ESCAPE, FITS, FULL, PASSES, RETURN, SHRINE, TAKEN, bits, claim, is_legal,
    keyring, news, positions,
};
use crate::{Checker, rng};

const KEY_BITS: &str = "a secret key is made of bits";

static CHECKER: LazyLock<Checker> = LazyLock::new(|| Checker::of(&Stride::example()));

/// An explorer that stays at `position`, and the room that `others` answered it.
fn stride(position: Position, keys: u8, others: usize, seed: u64) -> (Stride, Room) {
    let rng = &mut rng(seed);
    let pending = PendingStep::fresh(position, keyring(keys), rng);
    let query = pending.query(Fr::from(seed));
    let shares: Vec<SecretKey> = (0..=others).map(|_| SecretKey::random(rng)).collect();
    let answers: Vec<_> =
        shares.iter().map(|&share| Answer { tag: 0, share, query }.points()).collect();
    let before = AnsweredStep {
        pending,
        commitment: pending.commitment(),
        query: query.map(|point| point.x()),
        answers: array::from_fn(|at| {
            answers.get(at + 1).map_or([Fr::ZERO; 6], |a| a.map(|p| p.x()))
        }),
    };
    let tag = rng.r#gen();
    let seat = rng.gen_range(0..4);
    let share = shares[0];
    let salt = Fr::rand(rng);
    let blinding = SecretKey::random(rng);
    let stride = Stride {
        tag,
        seat,
        share,
        before,
        again: false,
        step: Step::Stay,
        realm: Fr::from(7),
        salt,
        blinding,
    };
    (stride, pending.read(&answers).unwrap())
}

/// Finds an explorer that stays far from the hall, in a shrine that `fits`.
fn find(keys: u8, fits: impl Fn(Room) -> bool) -> (Stride, Room) {
    let candidates = (0..).map(|seed| stride(Position::new(3, 9).unwrap(), keys, 1, seed));
    candidates.take(200).find(|&(_, room)| fits(room)).unwrap()
}

/// The new commitment, query and claim, by the plain rules. None if the step is illegal.
fn expected(stride: &Stride, room: Room) -> Option<Vec<Fr>> {
    let Stride { step, seat, salt, blinding, before: AnsweredStep { pending: before, .. }, .. } =
        *stride;
    let keys = before.keys.after(room);
    let is_legal = is_legal(step, before.position, room, keys);
    let position = before.position.after(step, seat).filter(|_| is_legal)?;
    let after = PendingStep { position, keys: keys.kept(step), salt, blinding };
    let flags = news(before.keys, room) | u8::from(stride.again) << 2 | seat << 3;
    let query = after.query(stride.realm).map(|point| point.x());
    Some([&[after.commitment()][..], &query, &[claim(stride.tag, flags)]].concat())
}

fn outputs(stride: &Stride) -> Option<Vec<Fr>> {
    CHECKER.witness(stride).map(|witness| witness[28..36].to_vec())
}

#[test]
fn a_stride_agrees_with_the_plain_rules() {
    let rng = &mut rng(0);
    let is_near = |at: &Position| {
        [at.coordinates().0, at.coordinates().1]
            .iter()
            .all(|axis| [0, 15, 16, 17, 18, 31].contains(axis))
    };
    let places: Vec<Position> = positions().filter(is_near).collect();
    let mut illegal = 0;
    for seed in 0..50 {
        let (mut stride, room) =
            stride(*places.choose(rng).unwrap(), rng.gen_range(0..8), rng.gen_range(1..=3), seed);
        stride.step = *Step::ALL.choose(rng).unwrap();
        assert_eq!(outputs(&stride), expected(&stride, room), "{seed}");
        illegal += usize::from(expected(&stride, room).is_none());
    }
    assert!(illegal > 5);
    for (keys, content) in
        [(7, Content::Exit), (5, Content::Exit), (0, Content::Key), (7, Content::Key)]
    {
        let (stride, room) = find(keys, |room| room.content == content);
        assert_eq!(outputs(&stride), expected(&stride, room));
    }
}

#[test]
fn the_first_stride_starts_in_the_seats_own_room_with_no_key() {
    const START: &str = "an explorer starts in the hall with no key";
    for (seat, step) in (0..4).zip(Step::ALL) {
        let stride = Stride { seat, step, before: AnsweredStep::start(seat), ..Stride::example() };
        assert_eq!(outputs(&stride), expected(&stride, Room::HALL));
    }
    let stride = Stride::example();
    for pending in
        [PendingStep::start(1), PendingStep { keys: keyring(4), ..PendingStep::start(0) }]
    {
        let before = AnsweredStep { pending, ..stride.before };
        assert_eq!(CHECKER.broken_rule(&Stride { before, ..stride.clone() }, &[]), START);
    }
    const FIRST: &str = "only the first step follows no commitment";
    assert_eq!(CHECKER.broken_rule(&find(0, |_| true).0, &[(FIRST, 0, Fr::ONE)]), FIRST);
}

#[test]
fn no_variable_is_free_but_the_points_of_the_doors_not_taken() {
    let (stays, _) = stride(Position::new(3, 3).unwrap(), 1, 3, 0);
    let unread = (0..4).flat_map(|points| (1..4).map(move |door| 3 + 6 * points + door));
    assert_eq!(
        unconstrained_variables(&CHECKER.0, &witness(&stays).unwrap()),
        Vec::from_iter(unread)
    );
    assert!(Checker::of(&Answer::example()).unconstrained(&Answer::example()).is_empty());
}

#[test]
fn nobody_walks_through_a_wall_or_jumps() {
    const STEP: &str = "an explorer makes one step";
    const NEXT_DOOR: &str = "a step ends next door, in the world";
    let (stays, _) = find(0, |room| matches!(room.doors, [Door::Open, _, _, Door::Wall]));
    let walled = Stride { step: Step::Walk(Direction::Left), ..stays.clone() };
    assert_eq!(CHECKER.broken_rule(&walled, &[]), PASSES);
    // The open door's points, the hall's exemption, and a draw of its own choice.
    const READ: &str = "the door read is the one walked through";
    let other_door: Vec<_> = (10..15).map(|at| (READ, at, Fr::ZERO)).collect();
    assert_eq!(CHECKER.broken_rule(&walled, &other_door), READ);
    const HALL: &str = "the hall is where it is";
    assert_eq!(CHECKER.broken_rule(&walled, &[(HALL, 1, Fr::ONE)]), HALL);
    const DRAW: &str = "a draw is its hash's low bits";
    assert_eq!(CHECKER.broken_rule(&walled, &bits(DRAW, 0, 0, 3)), DRAW);

    assert_eq!(CHECKER.broken_rule(&stays, &[(STEP, 0, Fr::from(2)), (STEP, 4, -Fr::ONE)]), STEP);
    assert_eq!(CHECKER.broken_rule(&stays, &bits(STEP, 0, 0b000011, 6)), STEP);
    assert_eq!(CHECKER.broken_rule(&stays, &bits(NEXT_DOOR, 0, 7, 5)), NEXT_DOOR);
    let elsewhere = bits("the last step", 0, 20, 5);
    assert_eq!(CHECKER.broken_rule(&stays, &elsewhere), "the last step is the one committed to");
}

#[test]
fn nobody_asks_about_another_room_or_unblinds_with_another_key() {
    let (honest, _) = find(0, |_| true);
    let (other, _) = stride(Position::new(6, 9).unwrap(), 0, 1, 0);
    let truth = witness(&honest).unwrap();
    let Stride { salt, blinding, realm, .. } = honest;
    let next_door = PendingStep { salt, blinding, ..other.before.pending }.query(realm);
    for (fact, point) in next_door.iter().enumerate() {
        let mut cheat = truth.clone();
        cheat[29 + fact] = point.x();
        assert!(CHECKER.first_broken(&cheat).is_some(), "{fact}");
    }
    let flipped = Fr::from(honest.before.pending.blinding.0[0] & 1 ^ 1);
    assert_eq!(
        CHECKER.broken_rule(&honest, &[(KEY_BITS, 248, flipped)]),
        "the last step is the one committed to"
    );
    // Another share would give another world, but it shows in the first input.
    let run = CHECKER.force(&Stride { share: other.blinding, ..honest.clone() }, &[]);
    assert_eq!(
        [truth[1], run.inputs()[0]],
        [honest.share, other.blinding].map(|share| share_commitment(&share))
    );
}

#[test]
fn an_explorer_cannot_unblind_its_answers_to_another_point() {
    const POINT: &str = "a point is in the prime-order subgroup";
    // The query and the answers come first, each with two coordinates and three doublings.
    let first = (1 + OTHERS) * (2 + 3 * 5);
    let [x, y] = SubgroupPoint::GENERATOR.coordinates();
    assert_eq!(
        CHECKER.broken_rule(&Stride::example(), &[(POINT, first, x), (POINT, first + 1, y)]),
        "a quotient times the key is the point"
    );
}

#[test]
fn an_explorer_chooses_the_signs_of_its_query_and_gets_the_same_room_with_each() {
    let with_ordinates = |stride: &Stride, change: fn(Fr) -> Fr| {
        CHECKER.trace(stride, &mut |_, name, honest| {
            if name == "the ordinate" { change(honest) } else { honest }
        })
    };
    let draws = |stride: &Stride| {
        let mut bits = Vec::new();
        CHECKER.trace(stride, &mut |_, name, value| {
            bits.extend((name == "a draw is its hash's low bits").then_some(value));
            value
        });
        bits
    };
    let (honest, room) = find(0, |room| room.doors[1] == Door::Open);
    let off_curve = with_ordinates(&honest, |ordinate| ordinate + Fr::ONE);
    assert_eq!(off_curve.broken.unwrap().0, "the mapped point is on the curve");
    let negated = with_ordinates(&honest, |ordinate| -ordinate);
    let query = outputs(&honest).unwrap()[1..7].iter().map(|&x| -x).collect::<Vec<_>>();
    assert_eq!((negated.broken, &negated.inputs()[28..34]), (None, &query[..]));

    // The answers to a negated point are negated too.
    let honest = Stride { step: Step::Walk(Direction::Right), ..honest };
    for fact in [1, 4, 5] {
        let mut cheat = honest.clone();
        let AnsweredStep { query, answers, .. } = &mut cheat.before;
        for points in answers.iter_mut().chain([query]) {
            points[fact] = -points[fact];
        }
        assert_eq!(outputs(&cheat), Some(expected(&honest, room).unwrap()));
        assert_eq!(draws(&cheat), draws(&honest));
    }
}

#[test]
fn a_lock_takes_the_key_of_its_colour_which_may_lie_in_the_room_that_is_left() {
    let position = Position::new(3, 9).unwrap();
    for way in Direction::ALL {
        let walk = |keys, fits: &dyn Fn(Room) -> bool| {
            let (stays, room) = find(keys, |room| room.door(way) == Door::Locked && fits(room));
            (Stride { step: Step::Walk(way), ..stays }, room)
        };
        let lock = position.lock(way);
        let own = 1 << lock as u8;
        let is_empty = |room: Room| room.content == Content::Nothing;
        let has_the_key = |room: Room| room.content == Content::Key && room.biome == lock;
        for (legal, room) in [walk(own, &is_empty), walk(0, &has_the_key)] {
            assert_eq!(outputs(&legal), Some(expected(&legal, room).unwrap()));
        }

        // With both other keys: as it is, with a key that fits, and with a lock of another colour.
        let (locked_out, _) = walk(7 ^ own, &is_empty);
        assert_eq!(CHECKER.broken_rule(&locked_out, &[]), PASSES);
        for at in [lock as usize, 3] {
            assert_eq!(CHECKER.broken_rule(&locked_out, &[(FITS, at, Fr::ONE)]), FITS);
        }
        for other in (0..4).filter(|&other| other != lock as u64) {
            assert_eq!(CHECKER.broken_rule(&locked_out, &bits(COLOUR, 0, other, 2)), COLOUR);
        }
    }
}

#[test]
fn a_return_is_always_legal_and_costs_every_key_and_the_claim_does_not_show_it() {
    let (stays, room) = find(7, |room| room.content == Content::Key);
    let returns = Stride { step: Step::Hall, ..stays.clone() };
    let [stayed, returned] = [&stays, &returns].map(|stride| outputs(stride).unwrap());
    assert_eq!(Some(&returned), expected(&returns, room).as_ref());
    assert_eq!(stayed.last(), returned.last());
    for kept in [1, 7] {
        assert_eq!(CHECKER.broken_rule(&returns, &[(RETURN, 0, Fr::from(kept))]), RETURN);
    }
}

#[test]
fn the_last_key_can_be_neither_hidden_nor_feigned() {
    let (finds, room) = find(3, |room| room.content == Content::Key && room.biome as u8 == 2);
    assert_eq!(outputs(&finds).unwrap()[7], claim(finds.tag, 0b10 | finds.seat << 3), "{room:?}");
    assert_eq!(CHECKER.broken_rule(&finds, &[(FULL, 1, Fr::ONE)]), FULL);
    assert_eq!(CHECKER.broken_rule(&finds, &[(FULL, 3, Fr::ZERO)]), FULL);
    let (lacks, _) = find(3, |room| room.content == Content::Nothing);
    assert_eq!(CHECKER.broken_rule(&lacks, &[(FULL, 3, Fr::ONE)]), FULL);
}

#[test]
fn nobody_takes_what_was_drawn_for_a_room_that_is_no_shrine() {
    for (x, y, false_axis) in [(4, 9, 0), (3, 11, 6)] {
        let strides = (0..).map(|seed| stride(Position::new(x, y).unwrap(), 0, 1, seed).0);
        let key_was_drawn = |stride: &Stride| {
            let run = CHECKER.force(stride, &[(SHRINE, 12, Fr::ONE)]);
            run.inputs()[27] != outputs(stride).unwrap()[0]
        };
        let outside = strides.take(20).find(key_was_drawn).unwrap();
        assert_eq!(CHECKER.broken_rule(&outside, &[(SHRINE, 12, Fr::ONE)]), SHRINE);
        assert_eq!(CHECKER.broken_rule(&outside, &bits(SHRINE, false_axis, 0, 2)), SHRINE);
        assert_eq!(CHECKER.broken_rule(&outside, &[(EMPTY, 0, Fr::ONE)]), EMPTY);
    }
}

#[test]
fn nobody_claims_a_key_or_an_exit_that_was_not_there() {
    const BIOME: &str = "a biome is its draw's remainder";
    let (empty, _) = find(7, |room| room.content == Content::Nothing);
    for (name, at) in [(TAKEN, 0), (TAKEN, 5), (EMPTY, 0), (EMPTY, 1), (ESCAPE, 0)] {
        assert_eq!(CHECKER.broken_rule(&empty, &[(name, at, Fr::ONE)]), name);
    }
    let (short_of_a_key, _) = find(3, |room| room.content == Content::Exit);
    assert_eq!(CHECKER.broken_rule(&short_of_a_key, &[(ESCAPE, 0, Fr::ONE)]), ESCAPE);
    let extra_key = [("the last step", 12, Fr::ONE)];
    assert_eq!(
        CHECKER.broken_rule(&short_of_a_key, &extra_key),
        "the last step is the one committed to"
    );
    let (key, room) = find(0, |room| room.content == Content::Key);
    for other in (0..4).filter(|&other| other != room.biome as u64) {
        assert_eq!(CHECKER.broken_rule(&key, &bits(BIOME, 0, other, 2)), BIOME);
    }
}

#[test]
fn an_explorer_who_repeats_a_query_stays_and_finds_nothing() {
    let (exit, _) = find(7, |room| room.content == Content::Exit);
    let again = Stride { again: true, ..exit };
    assert_eq!(outputs(&again), expected(&again, Room::HALL));
    assert_eq!(
        CHECKER.broken_rule(&Stride { step: Step::Hall, ..again }, &[]),
        "one who asks again stays"
    );
}

#[test]
fn an_answer_is_the_query_times_a_committed_share_that_is_never_zero() {
    let query = PendingStep::fresh(Position::start(0), keyring(0), &mut rng(0)).query(Fr::ONE);
    let checker = Checker::of(&Answer::example());
    for share in [SecretKey([0; 31]), SecretKey([255; 31]), SecretKey::random(&mut rng(1))] {
        let answer = Answer { tag: 5, share, query };
        let [asked, answered] =
            [query, answer.points()].map(|points| points.map(|point| point.x()));
        let inputs = [&[share_commitment(&share)][..], &asked, &answered, &[claim(5, 0)]].concat();
        assert_eq!(witness(&answer).unwrap()[1..15], inputs);
        assert!(!answered.contains(&Fr::ZERO));
        // Bits that are no bits could spell the committed key and yet steer the ladder to another.
        assert_eq!(
            checker.broken_rule(&answer, &[(KEY_BITS, 0, Fr::from(2)), (KEY_BITS, 1, -Fr::ONE)]),
            KEY_BITS
        );
    }
}
