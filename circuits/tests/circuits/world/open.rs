use std::array;
use std::collections::BTreeSet;

use ark_ff::{AdditiveGroup, Field, UniformRand};
use fogbound_circuits::gadgets::curve::{SecretKey, SubgroupPoint};
use fogbound_circuits::world::open::{Enrol, Origin, SOURCES, Sealed, Settle, Tell, Walk};
use fogbound_circuits::world::{Content, Direction, Room};
use fogbound_circuits::{Fr, Statement, witness};
use rand::Rng;

use super::{bits, claim, keyring, random_room};
use crate::{Checker, INVERSE_HINT, rng};

const HELD: &str = "what a seal holds";
const OPENS: &str = "a seal opens to what it holds";
const NOTHING: &str = "only zero stands for nothing";

fn record(room: Room, rng: &mut impl Rng) -> Sealed {
    Sealed::new(Fr::rand(rng), room.code())
}

/// A room for each source whose bit is set.
fn sources(present: u8, rng: &mut impl Rng) -> [Sealed; SOURCES] {
    array::from_fn(|at| {
        if present >> at & 1 == 1 { record(random_room(rng), rng) } else { Sealed::default() }
    })
}

fn tell(present: u8, seed: u64) -> (Tell, SecretKey) {
    let rng = &mut rng(seed);
    let [reader, ephemeral] = [(); 2].map(|()| SecretKey::random(rng));
    let rooms = sources(present, rng);
    (
        Tell {
            tag: 5,
            reader: reader.times(&SubgroupPoint::GENERATOR),
            ephemeral,
            rooms,
            whole: false,
        },
        reader,
    )
}

fn settle(present: u8, keys: u8, seed: u64) -> Settle {
    let rng = &mut rng(seed);
    let secret = SecretKey::random(rng);
    let origin = Origin { random: Fr::rand(rng), sources: sources(present, rng) };
    let keys = Sealed::new(Fr::rand(rng), keys);
    Settle { tag: 5, secret, origin, room: origin.make(&secret), keys, salt: Fr::rand(rng) }
}

#[test]
fn no_variable_is_free_but_the_hints() {
    let rng = &mut rng(0);
    let [from, to, keys] = [Room::HALL.code(), 0, 7].map(|byte| Sealed::new(Fr::rand(rng), byte));
    let walk = Walk { from, to, keys, ..Walk::example() };
    for statement in [&Enrol::example() as &dyn Statement, &walk, &tell(31, 0).0, &settle(31, 0, 0)]
    {
        assert_eq!(Checker::of(statement).unconstrained(statement), BTreeSet::new());
    }
    let lone = settle(0, 0, 0);
    assert_eq!(Checker::of(&lone).unconstrained(&lone), BTreeSet::from([INVERSE_HINT]));
}

#[test]
fn a_walk_agrees_with_the_plain_rules() {
    let rng = &mut rng(0);
    let checker = Checker::of(&Walk::example());
    for _ in 0..300 {
        let [from, to] = [(); 2].map(|()| random_room(rng));
        let held = rng.gen_range(0..16).min(7);
        let direction = Direction::ALL[rng.gen_range(0..4)];
        let keys = Sealed::new(Fr::rand(rng), held);
        let walk = Walk { tag: 5, direction, from: record(from, rng), to: record(to, rng), keys };
        let flags = u8::from(keyring(held).escapes(to)) | (direction as u8) << 1;
        let inputs = [walk.from.value, walk.to.value, keys.value, claim(5, flags)];
        let proved = checker.witness(&walk).map(|witness| witness[1..5].to_vec());
        assert_eq!(proved, from.is_open(direction).then(|| inputs.to_vec()));
    }
}

#[test]
fn nobody_walks_through_a_wall_or_escapes_where_nothing_is_known() {
    let checker = Checker::of(&Walk::example());
    let shut = Room { doors: [false, true, true, true], ..Room::HALL };
    let walk = Walk { from: record(shut, &mut rng(0)), ..Walk::example() };
    assert_eq!(checker.broken_rule(&walk, &[]), "a walk goes through an open door");
    assert_eq!(checker.broken_rule(&walk, &[(HELD, 0, Fr::ONE)]), OPENS);
    assert_eq!(checker.broken_rule(&walk, &[(HELD, 0, Fr::from(2)), (HELD, 1, Fr::ZERO)]), HELD);
    assert_eq!(
        checker.broken_rule(&walk, &[(NOTHING, 0, Fr::ONE), (INVERSE_HINT, 0, Fr::ZERO)]),
        NOTHING
    );
    // An exit in a room that has no record, and keys under a seal that is not there.
    assert_eq!(checker.broken_rule(&Walk::example(), &[(HELD, 8 + 5, Fr::ONE)]), OPENS);
    assert_eq!(checker.broken_rule(&Walk::example(), &bits(HELD, 16, 7, 3)), OPENS);
}

#[test]
fn a_letter_tells_its_reader_what_is_owed_and_no_more() {
    for present in 0..32 {
        let (tell, reader) = tell(present, present.into());
        let letter = tell.letter();
        let records = tell.rooms.map(|room| room.value);
        let inputs =
            [&[tell.reader.x()][..], &records, &[letter.ephemeral], &letter.parts, &[claim(5, 0)]];
        assert_eq!(witness(&tell).unwrap()[1..14], inputs.concat());
        for (source, owed) in [0b0100, 0b1000, 0b0001, 0b0010, 0b1100_0000].into_iter().enumerate()
        {
            let told = (present >> source & 1 == 1).then_some(tell.rooms[source].byte & owed);
            assert_eq!(letter.part(&reader, source).map(|part| part.byte), told);
            assert!(letter.part(&tell.ephemeral, source).is_none());
        }
    }
    let (tell, reader) = tell(1, 0);
    let whole = Tell { whole: true, ..tell };
    assert_eq!(
        witness(&whole).unwrap()[8..14],
        [&whole.letter().parts[..], &[claim(5, 1)]].concat()
    );
    assert_eq!(whole.letter().seed(&reader), Some(whole.rooms[0].key));
}

#[test]
fn a_letter_can_be_neither_false_nor_unreadable() {
    const TOLD: &str = "the letter tells what is owed";
    let checker = Checker::of(&Tell::example());
    let (honest, _) = tell(31, 0);
    for (source, bit) in [2, 3, 0, 1, 6].into_iter().enumerate() {
        let lie = Fr::from(honest.rooms[source].byte >> bit & 1 ^ 1);
        assert_eq!(checker.broken_rule(&honest, &[(HELD, 8 * source + bit, lie)]), OPENS);
        assert_eq!(checker.broken_rule(&honest, &[(TOLD, source + 1, Fr::ZERO)]), TOLD);
    }
    let false_seed = [("a seal's key", 0, Fr::ONE)];
    assert_eq!(checker.broken_rule(&Tell { whole: true, ..honest.clone() }, &false_seed), OPENS);
    // A letter to somebody else, or under another key than the one that it names.
    let other = witness(&Tell {
        reader: SubgroupPoint::GENERATOR,
        ephemeral: SecretKey([2; 31]),
        ..honest.clone()
    });
    for input in [1, 7] {
        let mut cheat = witness(&honest).unwrap();
        cheat[input] = other.as_ref().unwrap()[input];
        assert!(checker.first_broken(&cheat).is_some());
    }
}

#[test]
fn a_new_room_inherits_what_exists_and_its_maker_takes_what_is_there() {
    let mut found = BTreeSet::new();
    for seed in 0..128 {
        let present = seed % 32;
        let held = if seed % 2 == 0 { 7 } else { seed / 2 % 8 };
        let settle = settle(present, held, seed.into());
        let room = Room::from_code(settle.room.byte).unwrap();
        let sources = settle.origin.sources.map(|source| Room::from_code(source.byte).unwrap());
        for way in Direction::ALL.into_iter().filter(|&way| present >> way as u8 & 1 == 1) {
            assert_eq!(room.is_open(way), sources[way as usize].is_open(way.opposite()));
        }
        assert!(present < 16 || room.biome == sources[4].biome);

        let after = keyring(held).after(room);
        let escaped = keyring(held).escapes(room);
        let outputs = [Sealed::new(settle.salt, after.code()).value, claim(5, escaped.into())];
        assert_eq!(witness(&settle).unwrap()[10..12], outputs);
        assert_eq!(
            witness(&Settle { origin: Origin::default(), ..settle }).unwrap()[10..12],
            outputs
        );
        found.insert((after != keyring(held), escaped));
    }
    assert_eq!(found.len(), 3);
}

#[test]
fn the_maker_of_a_room_chooses_neither_its_seed_nor_its_facts() {
    const FACTS: &str = "a new room's facts are not chosen";
    const OLD: &str = "only an old room has no random number";
    let checker = Checker::of(&Settle::example());
    let honest = settle(0b10101, 7, 1);
    assert_eq!(Room::from_code(honest.room.byte).unwrap().content, Content::Nothing);
    let with = |room| Settle { room, ..honest.clone() };
    for bit in 0..8 {
        assert_eq!(
            checker
                .broken_rule(&with(Sealed::new(honest.room.key, honest.room.byte ^ 1 << bit)), &[]),
            FACTS
        );
    }
    let own_seed = with(Origin { random: Fr::ONE, ..honest.origin }.make(&honest.secret));
    assert_eq!(checker.broken_rule(&own_seed, &[]), "a new room's seed is not chosen");
    assert_eq!(
        checker.broken_rule(&own_seed, &[(OLD, 0, Fr::ONE), (INVERSE_HINT, 6, Fr::ZERO)]),
        OLD
    );
    assert_eq!(
        checker.broken_rule(&honest, &[(NOTHING, 0, Fr::ONE), (INVERSE_HINT, 0, Fr::ZERO)]),
        NOTHING
    );
    assert_eq!(checker.broken_rule(&with(Sealed::default()), &[]), "a room has a record");

    // Another key gives another seed, but it shows in the first input.
    let secret = SecretKey([2; 31]);
    let other_key = Settle { secret, room: honest.origin.make(&secret), ..honest.clone() };
    assert_eq!(witness(&other_key).unwrap()[1], secret.times(&SubgroupPoint::GENERATOR).x());
    for name in ["a key is taken only where it lies", "an escape takes an exit and three keys"] {
        assert_eq!(checker.broken_rule(&honest, &[(name, 2, Fr::ONE)]), name);
    }
}
