use std::collections::BTreeSet;

use ark_ff::{Field, UniformRand};
use fogbound_circuits::Fr;
use fogbound_circuits::battleship::*;
use fogbound_circuits::gadgets::curve::{SecretKey, SubgroupPoint};
use rand::Rng;

use crate::{Checker, gadgets, rng};

const ON_BOARD: &str = "every ship lies on the board";
const APART: &str = "no two ships overlap";
const KINDS: [FleetKind; 2] = [FleetKind::Classic, FleetKind::Ladder];

pub fn random_setup(kind: FleetKind, seed: u64) -> Setup {
    let rng = &mut rng(seed);
    Setup {
        nonce: Fr::rand(rng),
        peer: SecretKey::random(rng).times(&SubgroupPoint::GENERATOR),
        board: Board::new(Fleet::random(kind, rng)).unwrap(),
        salt: Salt::random(rng),
        secret: SecretKey::random(rng),
    }
}

/// Lists the variables to force so that each ship has this column, row and direction.
fn placing(ships: &[[i64; 3]]) -> Vec<(&'static str, usize, Fr)> {
    let names = ["a ship's column", "a ship's row", "a ship lies across or down"];
    let fields = ships
        .iter()
        .enumerate()
        .flat_map(|(n, ship)| names.into_iter().zip(*ship).map(move |f| (n, f)));
    fields.map(|(n, (name, value))| (name, n, Fr::from(value))).collect()
}

#[test]
fn the_circuit_is_pinned() {
    let checker = Checker::of(&Setup::example());
    assert_eq!(
        (checker.0.constraints(), checker.0.inputs, checker.digest().as_str()),
        (3970, 8, "2156971d76c47f21")
    );
    assert_eq!(checker.0, Checker::of(&random_setup(FleetKind::Ladder, 0)).0);
}

#[test]
fn honest_set_ups_show_what_the_plain_rules_give() {
    let checker = Checker::of(&Setup::example());
    for seed in 0..12 {
        let setup = random_setup(KINDS[seed as usize % 2], seed);
        let trace = checker.force(&setup, &[]);
        assert_eq!((trace.broken, trace.inputs()), (None, &setup.inputs()[..]));
    }
}

#[test]
fn both_players_agree_on_the_match_key() {
    let first = random_setup(FleetKind::Classic, 1);
    let peer = SubgroupPoint::new(first.public().key).unwrap();
    let second = Setup { peer, ..random_setup(FleetKind::Classic, 2) };
    let key = MatchKey::agree(&first.secret, &SubgroupPoint::new(second.public().key).unwrap());
    let greeting = Sealed { nonce: second.nonce, ciphertext: second.public().ciphertext };
    assert_eq!(key.open(greeting), Some(Message::GREETING));
}

#[test]
fn no_variable_is_free() {
    let checker = Checker::of(&Setup::example());
    for kind in KINDS {
        assert_eq!(checker.unconstrained(&random_setup(kind, 3)), BTreeSet::new());
    }
}

#[test]
fn the_circuit_accepts_exactly_the_legal_fleets() {
    let checker = Checker::of(&Setup::example());
    let rng = &mut rng(4);
    let mut verdicts = [0; 2];
    for case in 0..300 {
        let setup = random_setup(KINDS[case % 2], case as u64);
        let honest = setup.board.fleet().ships().iter();
        let mut ships: Vec<[i64; 3]> = honest
            .map(|s| [s.bow().column(), s.bow().row(), s.direction() as u8].map(i64::from))
            .collect();
        ships[rng.gen_range(0..SHIPS)] =
            [rng.gen_range(-1..11), rng.gen_range(-1..11), rng.gen_range(0..2)];

        let mut fleet = Fleet::empty(KINDS[case % 2]);
        let legal = ships.iter().all(|&[column, row, down]| {
            let direction = [Direction::Across, Direction::Down][down as usize];
            Square::new(column as u8, row as u8)
                .is_some_and(|bow| fleet.place(bow, direction).is_ok())
        });
        let trace = checker.force(&setup, &placing(&ships));
        assert_eq!(trace.broken.is_none(), legal, "{ships:?}");
        if legal {
            assert_eq!(trace.inputs()[4], Board::new(fleet).unwrap().commitment(setup.salt));
        }
        verdicts[usize::from(legal)] += 1;
    }
    assert!(verdicts.iter().all(|&count| count > 75), "{verdicts:?}");
}

#[test]
fn illegal_fleets_are_refused_by_name() {
    // The example lies across rows 1 to 5, from column A.
    let setup = Setup::example();
    let checker = Checker::of(&Setup::example());
    for (first_ship, rule) in [
        ([6, 7, 0], ON_BOARD),  // wraps into the next row
        ([7, 6, 1], ON_BOARD),  // hangs off the bottom
        ([-1, 7, 0], ON_BOARD), // J7, by a negative column
        ([10, 6, 0], ON_BOARD), // A8, by a column past the edge
        ([5, -1, 1], ON_BOARD),
        ([0, 16, 0], ON_BOARD),
        ([0, 1 << 40, 0], ON_BOARD),
        ([0, 7, 2], "a ship lies across or down"),
        ([0, 1, 0], APART), // on top of the second ship
        ([1, 4, 1], APART), // its bow on the last ship's stern
    ] {
        assert_eq!(checker.broken_rule(&setup, &placing(&[first_ship])), rule, "{first_ship:?}");
    }
}

#[test]
fn a_ladder_ship_may_touch_the_edge_or_another_ship_with_its_unused_slot() {
    let ships = [[0, 0, 0], [0, 1, 0], [0, 2, 0], [9, 7, 1], [9, 9, 0]];
    let checker = Checker::of(&Setup::example());
    assert_eq!(checker.force(&random_setup(FleetKind::Ladder, 5), &placing(&ships)).broken, None);
    assert_eq!(
        checker.broken_rule(&random_setup(FleetKind::Classic, 5), &placing(&ships)),
        ON_BOARD
    );
}

#[test]
fn a_public_key_of_small_order_cannot_be_shown() {
    let setup = random_setup(FleetKind::Classic, 6);
    let checker = Checker::of(&Setup::example());
    let honest = checker.force(&setup, &[]).witness;
    let key = ark_babyjubjub::EdwardsAffine::new(honest[6], honest[7]);
    let torsion = gadgets::torsion();
    let shifted = torsion[1..].iter().map(|&small| (key + small).into());
    for point in torsion.iter().copied().chain(shifted) {
        let mut witness = honest.clone();
        (witness[6], witness[7]) = (point.x, point.y);
        assert!(checker.first_broken(&witness).is_some());
    }
}

#[test]
fn no_computed_value_can_change_even_if_later_ones_are_recomputed() {
    let chosen = [
        "a ship's column",
        "a ship's row",
        "a ship lies across or down",
        "a salt",
        "a secret key is made of bits",
    ];
    let setup = random_setup(FleetKind::Ladder, 7);
    let rng = &mut rng(7);
    let checker = Checker::of(&setup);
    let variables = checker.0.variables - 9;
    // The fleet's own logic comes first. The hashes and ladders after it repeat, so sample them.
    for target in (0..240).chain((0..160).map(|_| rng.gen_range(240..variables))) {
        let mut name = "";
        let trace = checker.trace(&setup, &mut |at, this, value| {
            if at != target {
                return value;
            }
            name = this;
            if value == Fr::ONE { value - Fr::ONE } else { value + Fr::ONE }
        });
        assert!(trace.broken.is_some() || chosen.contains(&name), "variable {target}: {name}");
    }
}

#[test]
fn there_is_no_third_kind_of_fleet() {
    let checker = Checker::of(&Setup::example());
    let mut witness = checker.force(&Setup::example(), &[]).witness;
    witness[2] = Fr::from(2);
    // The very first constraint refuses it, so no choice of ships can help.
    assert_eq!(checker.first_broken(&witness), Some(0));
}
