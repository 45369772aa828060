use std::array;
use std::collections::BTreeSet;

use ark_ff::{AdditiveGroup, Field, UniformRand};
use fogbound_circuits::gadgets::curve::{SecretKey, SubgroupPoint};
use fogbound_circuits::world::open::{Enrol, Origin, SOURCES, Sealed, Settle, Tell, Walk};
use fogbound_circuits::world::{Biome, Content, Direction, Door, Room};
use fogbound_circuits::{Fr, Statement, witness};
use rand::Rng;

use super::{EMPTY, ESCAPE, FITS, FULL, PASSES, TAKEN, bits, claim, keyring, news, random_room};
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
    let origin = Origin { random: Fr::rand(rng), sources: sources(present, rng), is_shrine: true };
    let keys = Sealed::new(Fr::rand(rng), keys.into());
    Settle { tag: 5, secret, origin, room: origin.make(&secret), keys, salt: Fr::rand(rng) }
}

#[test]
fn no_variable_is_free_but_the_hints() {
    let rng = &mut rng(0);
    let [from, to, keys] = [Room::HALL.code(), 0, 7].map(|code| Sealed::new(Fr::rand(rng), code));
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
        let lock = Biome::ALL[rng.gen_range(0..3)];
        let keys = Sealed::new(Fr::rand(rng), held.into());
        let salt = Fr::rand(rng);
        let [from_record, to_record] = [from, to].map(|room| record(room, rng));
        let walk = Walk { tag: 5, direction, lock, from: from_record, to: to_record, keys, salt };

        let held = keyring(held);
        let after = Sealed::new(salt, held.after(to).code().into());
        let flags = news(held, to) | (direction as u8) << 2 | (lock as u8) << 4;
        let inputs = [walk.from.value, walk.to.value, keys.value, after.value, claim(5, flags)];
        let proved = checker.witness(&walk).map(|witness| witness[1..6].to_vec());
        assert_eq!(proved, held.passes(from.door(direction), lock).then(|| inputs.to_vec()));
    }
}

#[test]
fn nobody_passes_a_lock_without_its_key_or_hides_its_last_key() {
    let rng = &mut rng(1);
    let checker = Checker::of(&Walk::example());
    let from = record(Room { doors: [Door::Locked; 4], ..Room::HALL }, rng);
    for lock in Biome::ALL {
        // The key lies behind the door, and the walker has the other two.
        let to = record(Room { content: Content::Key, biome: lock, ..Room::HALL }, rng);
        let keys = Sealed::new(Fr::rand(rng), 7 ^ 1 << lock as u8);
        let walk = Walk { lock, from, to, keys, ..Walk::example() };
        assert_eq!(checker.broken_rule(&walk, &[]), PASSES);
        assert_eq!(checker.broken_rule(&walk, &[(FITS, lock as usize, Fr::ONE)]), FITS);
        assert_eq!(checker.broken_rule(&walk, &bits(HELD, 24, 7, 3)), OPENS);
        // After a return the Rules have no seal, so the old one cannot be opened.
        let returned = Sealed { value: Fr::ZERO, ..Sealed::new(Fr::ONE, 7) };
        assert_eq!(checker.broken_rule(&Walk { keys: returned, ..walk.clone() }, &[]), OPENS);

        let open = Walk { from: Sealed::default(), ..walk };
        assert_eq!(witness(&open).unwrap()[5], claim(0, 0b10 | (lock as u8) << 4));
        assert_eq!(checker.broken_rule(&open, &[(FULL, 3, Fr::ZERO)]), FULL);
    }
}

#[test]
fn nobody_walks_through_a_wall_or_escapes_where_nothing_is_known() {
    let checker = Checker::of(&Walk::example());
    let shut = Room { doors: [Door::Wall, Door::Open, Door::Open, Door::Open], ..Room::HALL };
    let walk = Walk { from: record(shut, &mut rng(0)), ..Walk::example() };
    assert_eq!(checker.broken_rule(&walk, &[]), PASSES);
    assert_eq!(checker.broken_rule(&walk, &[(HELD, 0, Fr::ONE)]), OPENS);
    assert_eq!(checker.broken_rule(&walk, &[(HELD, 0, Fr::from(2)), (HELD, 1, Fr::ZERO)]), HELD);
    assert_eq!(
        checker.broken_rule(&walk, &[(NOTHING, 0, Fr::ONE), (INVERSE_HINT, 0, Fr::ZERO)]),
        NOTHING
    );
    // An exit in a room that has no record, and keys under a seal that is not there.
    assert_eq!(checker.broken_rule(&Walk::example(), &[(HELD, 12 + 9, Fr::ONE)]), OPENS);
    assert_eq!(checker.broken_rule(&Walk::example(), &bits(HELD, 24, 7, 3)), OPENS);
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
        for (source, owed) in [0x030, 0x0c0, 0x003, 0x00c, 0xc00].into_iter().enumerate() {
            let told = (present >> source & 1 == 1).then_some(tell.rooms[source].code & owed);
            assert_eq!(letter.part(&reader, source).map(|part| part.code), told);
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
    for (source, bit) in [4, 7, 0, 3, 10].into_iter().enumerate() {
        let lie = Fr::from(honest.rooms[source].code >> bit & 1 ^ 1);
        assert_eq!(checker.broken_rule(&honest, &[(HELD, 12 * source + bit, lie)]), OPENS);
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
        let room = Room::from_code(settle.room.code).unwrap();
        let sources = settle.origin.sources.map(|source| Room::from_code(source.code).unwrap());
        for way in Direction::ALL.into_iter().filter(|&way| present >> way as u8 & 1 == 1) {
            assert_eq!(room.door(way), sources[way as usize].door(way.opposite()));
        }
        assert!(present < 16 || room.biome == sources[4].biome);

        let after = keyring(held).after(room);
        let news = news(keyring(held), room);
        let sealed = Sealed::new(settle.salt, after.code().into()).value;
        assert_eq!(witness(&settle).unwrap()[10..12], [sealed, claim(5, news | 0b100)]);
        assert_eq!(
            witness(&Settle { origin: Origin::default(), ..settle }).unwrap()[10..12],
            [sealed, claim(5, news)]
        );
        found.insert((after != keyring(held), news));
    }
    assert_eq!(found.len(), 4);
}

#[test]
fn the_maker_of_a_room_chooses_neither_its_seed_nor_its_facts() {
    const FACTS: &str = "a new room's facts are not chosen";
    const OLD: &str = "only an old room has no random number";
    let checker = Checker::of(&Settle::example());
    let holding = |content| {
        let holds = |settle: &Settle| Room::from_code(settle.room.code).unwrap().content == content;
        (0..).map(|seed| settle(0b10101, 7, seed)).find(holds).unwrap()
    };
    // The key that was drawn for a room that is no shrine.
    let mut misplaced = holding(Content::Key);
    misplaced.origin.is_shrine = false;
    assert_eq!(checker.broken_rule(&misplaced, &[]), FACTS);
    assert_eq!(checker.broken_rule(&misplaced, &[(EMPTY, 0, Fr::ONE)]), EMPTY);
    misplaced.room = misplaced.origin.make(&misplaced.secret);
    assert_eq!(witness(&misplaced).unwrap()[11], claim(5, 0));

    let honest = holding(Content::Nothing);
    let with = |room| Settle { room, ..honest.clone() };
    for bit in 0..12 {
        assert_eq!(
            checker
                .broken_rule(&with(Sealed::new(honest.room.key, honest.room.code ^ 1 << bit)), &[]),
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
    for name in [TAKEN, ESCAPE] {
        assert_eq!(checker.broken_rule(&honest, &[(name, 0, Fr::ONE)]), name);
    }
}
