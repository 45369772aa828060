use std::array;
use std::collections::BTreeSet;
use std::sync::LazyLock;

use ark_ff::{AdditiveGroup, Field, UniformRand};
use fogbound_circuits::gadgets::curve::SecretKey;
use fogbound_circuits::gadgets::fold::Folded;
use fogbound_circuits::world::tracks::{
    Answer, Arrive, Blinding, Echo, Fact, HiddenState, MEMORY, Member, PendingStep, StepProof,
    key_commitment,
};
use fogbound_circuits::world::{Biome, Content, Direction, Door, Position, Room, Step};
use fogbound_circuits::{Fr, Statement, trace, witness};
use rand::Rng;
use rand::seq::SliceRandom;
use rand_chacha::ChaCha20Rng;
use verifier_gen::checks::unconstrained_variables;

use super::{
    COLOUR, EMPTY, FITS, FULL, PASSES, RETURN, SHRINE, bits, claim, is_legal, keyring, news,
};
use crate::{Checker, INVERSE_HINT, rng};

const EXACT: &str = "the tags are exactly the memory and the presence";
const COMMITTED: &str = "the explorer is the one committed to";

static STEP: LazyLock<Checker> = LazyLock::new(|| Checker::of(&StepProof::example()));
static ANSWER: LazyLock<Checker> = LazyLock::new(|| Checker::of(&Answer::example()));
static ARRIVE: LazyLock<Checker> = LazyLock::new(|| Checker::of(&Arrive::example()));

pub fn at(x: i32, y: i32) -> Position {
    Position::new(x, y).unwrap()
}

fn salts(rng: &mut ChaCha20Rng) -> [Fr; 2] {
    array::from_fn(|_| Fr::rand(rng))
}

pub fn pending_step(from: &HiddenState, to: Position, rng: &mut ChaCha20Rng) -> PendingStep {
    PendingStep {
        memory: from.memory.clone(),
        keys: from.keys,
        position: to,
        blinding: Blinding::random(rng),
    }
}

/// An explorer that has stood in these rooms, and met nobody.
pub fn explorer_after(
    path: impl IntoIterator<Item = Position>,
    rng: &mut ChaCha20Rng,
) -> HiddenState {
    path.into_iter().fold(HiddenState::start(0), |hidden, to| {
        pending_step(&hidden, to, rng).arrive(Fr::rand(rng), Fr::ONE, &[], salts(rng))
    })
}

/// A path of so many rooms along row 9, which ends at 20,9.
fn row(rooms: i32) -> impl Iterator<Item = Position> {
    (21 - rooms..=20).map(|x| at(x, 9))
}

pub fn answer(hidden: HiddenState, asker: &PendingStep, rng: &mut ChaCha20Rng) -> Answer {
    let key = Fr::rand(rng);
    let fresh = SecretKey::random(rng);
    let query = asker.query();
    let commitment = if hidden == HiddenState::start(0) { Fr::ZERO } else { hidden.commitment() };
    let mut group = array::from_fn(|_| Member { key: Fr::rand(rng), commitment: Fr::rand(rng) });
    let member = rng.gen_range(0..3);
    group[member] = Member { key: key_commitment(key), commitment };
    let echo = Echo::new(&hidden.memory, &fresh, &query);
    Answer { tag: rng.r#gen(), turn: Fr::rand(rng), query, group, member, key, hidden, fresh, echo }
}

/// A mover that steps to where the first of three answerers stands.
fn meeting(seed: u64, own_rooms: i32) -> (Arrive, HiddenState) {
    let rng = &mut rng(seed);
    let other = explorer_after(row(3), rng);
    let own = explorer_after((0..own_rooms).map(|x| at(x, 2)), rng);
    let pending = pending_step(&own, other.position, rng);
    let echoes = [&other, &HiddenState::start(0), &explorer_after([at(3, 3)], rng)]
        .map(|hidden| Echo::new(&hidden.memory, &SecretKey::random(rng), &pending.query()));
    let key = Fr::rand(rng);
    let random = Fr::rand(rng);
    let salts = salts(rng);
    (Arrive { tag: rng.r#gen(), key, pending, random, echoes, salts }, other)
}

pub fn arrived(arrive: &Arrive) -> HiddenState {
    let decoded = arrive.echoes.each_ref().map(|echo| arrive.pending.read(echo));
    arrive.pending.arrive(arrive.key, arrive.random, &decoded, arrive.salts)
}

fn step_proof(from: HiddenState, seat: u8, step: Step, rng: &mut ChaCha20Rng) -> StepProof {
    let commitment = if from == HiddenState::start(seat) { Fr::ZERO } else { from.commitment() };
    let tag = rng.r#gen();
    let blinding = Blinding::random(rng);
    StepProof { tag, seat, from, commitment, step, blinding }
}

/// Returns the inputs that can change alone. Panics if a private variable can, other than a zero
/// test's helper.
fn free_inputs(checker: &Checker, statement: &dyn Statement) -> Vec<usize> {
    let mut free = checker.unconstrained(statement);
    free.retain(|name| !["a public input", INVERSE_HINT].contains(name));
    assert!(free.is_empty(), "{free:?}");
    let mut free = unconstrained_variables(&checker.0, &witness(statement).unwrap());
    free.retain(|&at| at <= checker.0.inputs);
    free
}

#[test]
fn the_circuits_are_pinned() {
    let examples: [&dyn Statement; 3] =
        [&Folded(StepProof::example()), &Answer::example(), &Folded(Arrive::example())];
    let pins = examples.map(Checker::of).map(|checker| {
        format!("{} {} {}", checker.0.constraints(), checker.0.inputs, checker.digest())
    });
    assert_eq!(
        pins,
        ["4895 3 0477aa1ea9081c09", "34183 5 f48584642cad1d47", "42736 3 114988f63d6a87e3"]
    );
}

#[test]
fn no_variable_is_free_but_the_hints() {
    let rng = &mut rng(0);
    let (arrive, other) = meeting(0, 5);
    assert_eq!(free_inputs(&STEP, &step_proof(other.clone(), 1, Step::Hall, rng)), [0; 0]);
    assert_eq!(free_inputs(&ARRIVE, &arrive), [0; 0]);
    assert_eq!(free_inputs(&ANSWER, &answer(other, &arrive.pending, rng)), [0; 0]);
}

#[test]
fn a_step_is_proved_exactly_if_it_is_legal() {
    let rng = &mut rng(1);
    let places = [at(0, 0), at(31, 31), at(15, 16), at(16, 16), at(5, 9), at(6, 9)];
    let states = places.map(|place| {
        let keys = keyring(rng.gen_range(0..8));
        (2, HiddenState { keys, room: super::random_room(rng), ..explorer_after([place], rng) })
    });
    for (seat, from) in (0..4).map(|seat| (seat, HiddenState::start(seat))).chain(states) {
        for step in Step::ALL {
            let is_legal = is_legal(step, from.position, from.room, from.keys);
            let statement = step_proof(from.clone(), seat, step, rng);
            let proved = STEP.witness(&statement).map(|witness| witness[2..8].to_vec());
            let expected = from.position.after(step, seat).filter(|_| is_legal).map(|to| {
                let keys = from.keys.kept(step);
                let pending = PendingStep {
                    memory: from.memory.clone(),
                    keys,
                    position: to,
                    blinding: statement.blinding,
                };
                let query = pending.query().map(|point| point.x());
                [&[pending.commitment()][..], &query, &[claim(statement.tag, seat)]].concat()
            });
            assert_eq!(proved, expected, "{step:?} from {}", from.position);
        }
    }
}

#[test]
fn nobody_walks_through_a_wall_starts_elsewhere_or_asks_about_another_room() {
    let rng = &mut rng(2);
    let mut from = explorer_after([at(5, 9)], rng);
    from.room.doors = [Door::Wall; 4];
    let walled = step_proof(from.clone(), 0, Step::Walk(Direction::Up), rng);
    assert_eq!(STEP.broken_rule(&walled, &[]), PASSES);
    assert_eq!(STEP.broken_rule(&walled, &[(PASSES, 1, Fr::ZERO)]), PASSES);
    let mut opened = walled.clone();
    opened.from.room.doors[0] = Door::Open;
    assert_eq!(STEP.broken_rule(&opened, &[]), COMMITTED);
    assert_eq!(STEP.broken_rule(&StepProof { commitment: Fr::ZERO, ..opened }, &[]), COMMITTED);
    let with_keys = HiddenState { keys: keyring(7), ..HiddenState::start(0) };
    assert_eq!(
        STEP.broken_rule(&StepProof { from: with_keys, ..StepProof::example() }, &[]),
        COMMITTED
    );
    assert_eq!(STEP.broken_rule(&StepProof { seat: 1, ..StepProof::example() }, &[]), COMMITTED);

    const NEXT_DOOR: &str = "a step ends next door, in the world";
    let staying = step_proof(from.clone(), 0, Step::Stay, rng);
    assert_eq!(STEP.broken_rule(&staying, &bits(NEXT_DOOR, 0, 7, 5)), NEXT_DOOR);
    let elsewhere =
        PendingStep { blinding: staying.blinding, ..pending_step(&from, at(7, 11), rng) };
    for (part, point) in elsewhere.query().iter().enumerate() {
        let mut forged = witness(&staying).unwrap();
        forged[3 + part] = point.x();
        assert!(STEP.first_broken(&forged).is_some());
    }
    // The first part of column 5 is 2.
    const PARTS: &str = "a query has the room's parts";
    assert_eq!(STEP.broken_rule(&staying, &bits(PARTS, 0, 3, 2)), PARTS);
}

#[test]
fn a_lock_takes_the_key_of_its_colour_and_a_return_costs_every_key() {
    let rng = &mut rng(8);
    let mut from = explorer_after([at(5, 9)], rng);
    from.room.doors = [Door::Locked; 4];
    for way in Direction::ALL {
        let lock = from.position.lock(way);
        let [holder, locked_out] = [1 << lock as u8, 7 ^ 1 << lock as u8].map(|keys| {
            step_proof(HiddenState { keys: keyring(keys), ..from.clone() }, 0, Step::Walk(way), rng)
        });
        witness(&holder).unwrap();
        assert_eq!(STEP.broken_rule(&locked_out, &[]), PASSES);
        assert_eq!(STEP.broken_rule(&locked_out, &[(FITS, lock as usize, Fr::ONE)]), FITS);
        assert_eq!(STEP.broken_rule(&locked_out, &bits("the keys held", 0, 7, 3)), COMMITTED);
        let other = (lock as u64 + 1) % 3;
        assert_eq!(STEP.broken_rule(&locked_out, &bits(COLOUR, 0, other, 2)), COLOUR);
    }
    let returns = step_proof(HiddenState { keys: keyring(7), ..from }, 0, Step::Hall, rng);
    assert_eq!(STEP.broken_rule(&returns, &[(RETURN, 0, Fr::from(7))]), RETURN);
}

#[test]
fn an_answer_is_proved_however_full_the_memory_is() {
    let rng = &mut rng(3);
    let asker = pending_step(&HiddenState::start(1), at(20, 9), rng);
    for rooms in [0, 1, 20] {
        let hidden = explorer_after(row(rooms), rng);
        assert_eq!(hidden.memory.facts().len(), [0, 6, MEMORY][rooms.min(2) as usize]);
        let statement = answer(hidden.clone(), &asker, rng);
        witness(&statement).unwrap();
        let decoded = asker.read(&statement.echo);
        assert_eq!(decoded.is_here, rooms > 0);
        assert_eq!(
            decoded.values,
            hidden.room.values().map(|value| Some(value).filter(|_| rooms > 0))
        );
    }
}

#[test]
fn an_answer_cannot_omit_add_or_alter_a_fact_or_hide_its_presence() {
    let rng = &mut rng(4);
    let asker = pending_step(&HiddenState::start(1), at(20, 9), rng);
    let honest = answer(explorer_after(row(3), rng), &asker, rng);
    let memory = &honest.hidden.memory;
    let decoded = asker.read(&honest.echo);
    let place_of = |changes: &dyn Fn(&Echo) -> bool| {
        let without = |&at: &usize| {
            let mut echo = honest.echo.clone();
            echo.tags[at] = Fr::ZERO;
            changes(&echo)
        };
        (0..=MEMORY).find(without).unwrap()
    };
    let door = place_of(&|echo| asker.read(echo).values[0].is_none());
    let presence = place_of(&|echo| !asker.read(echo).is_here);
    let flipped =
        honest.echo.tags[door] + if decoded.values[0] == Some(0) { Fr::ONE } else { -Fr::ONE };
    let unused = place_of(&|echo| asker.read(echo) == decoded);
    for (at, tag) in
        [(door, Fr::rand(rng)), (door, flipped), (unused, flipped), (presence, Fr::rand(rng))]
    {
        let mut lie = honest.clone();
        lie.echo.tags[at] = tag;
        assert_eq!(ANSWER.broken_rule(&lie, &[]), EXACT);
    }

    // A false memory gives tags that fit it, and no commitment.
    let room: [Fact; 6] = memory.facts()[..6].try_into().unwrap();
    let altered = memory.after(room.map(|fact| Fact { value: fact.value ^ 1, ..fact }));
    let moved_on = memory.after(memory.facts()[6..12].try_into().unwrap());
    for memory in [altered, moved_on, Default::default()] {
        let echo = Echo::new(&memory, &honest.fresh, &honest.query);
        let lie = Answer {
            hidden: HiddenState { memory, ..honest.hidden.clone() },
            echo,
            ..honest.clone()
        };
        assert_eq!(ANSWER.broken_rule(&lie, &[]), COMMITTED);
    }
    const PADDED: &str = "only an empty slot is padded";
    assert_eq!(ANSWER.broken_rule(&honest, &[(PADDED, 0, Fr::ONE)]), PADDED);
    assert_eq!(ANSWER.broken_rule(&honest, &[(PADDED, MEMORY - 1, Fr::ZERO)]), PADDED);
}

#[test]
fn an_answer_has_one_nullifier_one_key_and_a_member_behind_it() {
    let rng = &mut rng(5);
    let asker = pending_step(&HiddenState::start(1), at(20, 9), rng);
    let honest = answer(explorer_after(row(1), rng), &asker, rng);
    const KEY: &str = "the key is the one committed to";
    assert_eq!(ANSWER.broken_rule(&Answer { key: Fr::rand(rng), ..honest.clone() }, &[]), KEY);
    assert_eq!(
        ANSWER.broken_rule(&Answer { member: (honest.member + 1) % 3, ..honest.clone() }, &[]),
        KEY
    );
    const MEMBER: &str = "the answerer is one of the group";
    assert_eq!(ANSWER.broken_rule(&honest, &bits(MEMBER, 0, 0, 3)), MEMBER);

    // Tags under another key or for another query, which the mover could not read.
    let other_query = pending_step(&HiddenState::start(1), at(20, 9), rng).query();
    for (key, query) in [(SecretKey([2; 31]), honest.query), (honest.fresh, other_query)] {
        let mut unreadable = honest.clone();
        unreadable.echo.tags = Echo::new(&honest.hidden.memory, &key, &query).tags;
        assert_eq!(ANSWER.broken_rule(&unreadable, &[]), EXACT);
    }
    // Another nullifier, digest, Keccak hash, value or question.
    for input in 1..=5 {
        let mut forged = witness(&honest).unwrap();
        forged[input] += Fr::ONE;
        assert!(ANSWER.first_broken(&forged).is_some());
    }
}

/// A cheater would pick its tags to fit the challenge, which is the second input. So everything that
/// goes into either list of tags must change it.
#[test]
fn an_answers_challenge_depends_on_both_lists_of_tags_and_on_every_word() {
    let rng = &mut rng(10);
    let asker = pending_step(&HiddenState::start(1), at(20, 9), rng);
    let honest = answer(explorer_after(row(3), rng), &asker, rng);
    let inputs = |answer: &Answer| trace(answer, &mut |_, _, value| value).inputs().to_vec();
    let truth = inputs(&honest);
    let words = [honest.words(), honest.question()].concat();
    let value = words.iter().fold(Fr::ZERO, |sum, word| sum * (truth[1] + truth[2]) + word);
    assert_eq!([truth[0], truth[3], truth[4]], [words[0], value, words[67]]);

    let changes: [fn(&mut Answer); 8] = [
        |answer| answer.echo.tags[63] += Fr::ONE,
        |answer| answer.fresh.0[0] ^= 1,
        |answer| answer.member = (answer.member + 1) % 3,
        |answer| answer.key += Fr::ONE,
        |answer| answer.query.swap(0, 3),
        |answer| answer.group[(answer.member + 1) % 3].key += Fr::ONE,
        |answer| answer.turn += Fr::ONE,
        |answer| answer.tag ^= 1,
    ];
    for (number, change) in changes.into_iter().enumerate() {
        let mut changed = honest.clone();
        change(&mut changed);
        let changed = inputs(&changed);
        assert_ne!(changed[1], truth[1], "{number}");
        // A mixer tells questions apart by the last input, which must not show the answerer.
        assert_eq!(changed[4] == truth[4], number < 4, "{number}");
    }
}

#[test]
fn an_arrival_agrees_with_the_plain_rules_on_random_walks() {
    let rng = &mut rng(6);
    let mut hidden = explorer_after(row(12), rng);
    let key = Fr::rand(rng);
    let mut flags = BTreeSet::new();
    for number in 0..30 {
        // It jumps about near the hall, so that its memory overflows and is often refreshed.
        let to =
            at(*[12, 15, 16, 18, 21].choose(rng).unwrap(), *[12, 15, 16, 18].choose(rng).unwrap());
        let content = *[Content::Key, Content::Exit].choose(rng).unwrap();
        let told = Room { content, ..super::random_room(rng) };
        let keys = keyring(7 ^ u8::from(rng.gen_bool(0.5)) << told.biome as u8);
        hidden.keys = keys;
        let pending = pending_step(&hidden, to, rng);
        let facts = to.fact_names().map(|name| hidden.memory.recall(name));
        let room = array::from_fn(|at| Fact {
            name: to.fact_names()[at],
            value: facts[at].unwrap_or(told.values()[at]),
        });
        let memories = [Default::default(), HiddenState::start(0).memory.after(room)];
        let echoes = array::from_fn(|at| {
            let memory = &memories[usize::from(at == number % 4)];
            Echo::new(memory, &SecretKey::random(rng), &pending.query())
        });
        let arrive =
            Arrive { tag: 9, key, pending, random: Fr::rand(rng), echoes, salts: salts(rng) };
        hidden = arrived(&arrive);
        let news = news(keys, hidden.room.at(to));
        assert_eq!(witness(&arrive).unwrap()[10..12], [hidden.commitment(), claim(9, news)]);
        flags.insert(news);
    }
    assert_eq!((flags.len(), hidden.memory.facts().len()), (3, MEMORY));
}

/// A mover with the keys of moss and ember, whose three answerers remember these rooms at `to`.
fn told(to: Position, rooms: [Room; 3]) -> Arrive {
    let rng = &mut rng(9);
    let pending = pending_step(&HiddenState { keys: keyring(3), ..HiddenState::start(0) }, to, rng);
    let echoes = rooms.map(|room| {
        let facts =
            array::from_fn(|at| Fact { name: to.fact_names()[at], value: room.values()[at] });
        Echo::new(&pending.memory.after(facts), &SecretKey::random(rng), &pending.query())
    });
    Arrive { tag: 9, key: Fr::ONE, pending, random: Fr::ONE, echoes, salts: salts(rng) }
}

#[test]
fn answers_that_disagree_give_one_room_in_whatever_order_they_come() {
    let mut rooms =
        [[0, 1, 2, 0, 1, 0], [1, 0, 0, 0, 2, 1], [0, 0, 1, 0, 0, 2]].map(Room::from_values);
    for swapped in [0, 1, 0, 1, 0, 1] {
        rooms.swap(swapped, swapped + 1);
        let arrive = told(at(3, 9), rooms);
        let hidden = arrived(&arrive);
        assert_eq!(hidden.room.values(), [1, 1, 2, 0, 2, 2]);
        assert_eq!(witness(&arrive).unwrap()[10], hidden.commitment());
    }
}

#[test]
fn a_mover_takes_a_key_only_in_a_shrine_and_cannot_hide_its_last() {
    let rooms = [Room { content: Content::Key, biome: Biome::Tide, ..Room::HALL }; 3];
    let [in_shrine, outside] = [at(3, 9), at(4, 9)].map(|to| told(to, rooms));
    let claims = [&in_shrine, &outside].map(|arrive| witness(arrive).unwrap()[11]);
    assert_eq!(claims, [claim(9, 0b10), claim(9, 0)]);
    assert_eq!(ARRIVE.broken_rule(&in_shrine, &[(FULL, 3, Fr::ZERO)]), FULL);
    assert_eq!(ARRIVE.broken_rule(&outside, &bits(SHRINE, 0, 0, 2)), SHRINE);
    assert_eq!(ARRIVE.broken_rule(&outside, &[(EMPTY, 0, Fr::ONE)]), EMPTY);
}

#[test]
fn a_mover_cannot_ignore_a_match_or_its_own_memory_in_order_to_draw_again() {
    const FOUND: &str = "a tag is found if it is there";
    let (arrive, other) = meeting(7, 3);
    assert_eq!(arrived(&arrive).room, other.room);
    let door = usize::from(other.room.values()[0]);
    assert_eq!(ARRIVE.broken_rule(&arrive, &[(FOUND, door, Fr::ZERO)]), FOUND);
    assert_eq!(ARRIVE.broken_rule(&arrive, &[(FOUND, (door + 1) % 3, Fr::ONE)]), FOUND);

    // Any other tags, key, blinding or memory give inputs that the Rules do not have.
    let honest = ARRIVE.force(&arrive, &[]);
    let mut other_tags = arrive.clone();
    other_tags.echoes[0].tags = arrive.echoes[1].tags;
    let mut reblinded = arrive.clone();
    let mut without_memory = arrive.clone();
    reblinded.pending.blinding.0[3] = SecretKey([3; 31]);
    without_memory.pending.memory = Default::default();
    for (cheat, input) in [
        (other_tags, 3),
        (Arrive { key: Fr::ONE, ..arrive.clone() }, 0),
        (reblinded, 1),
        (without_memory, 1),
    ] {
        assert_ne!(ARRIVE.force(&cheat, &[]).inputs()[input], honest.inputs()[input]);
    }

    const RECALLED: &str = "a remembered name is found";
    let again =
        Arrive { pending: pending_step(&arrived(&arrive), other.position, &mut rng(0)), ..arrive };
    assert_eq!(ARRIVE.broken_rule(&again, &[(RECALLED, 0, Fr::ZERO)]), RECALLED);
}
