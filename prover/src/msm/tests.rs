//! Multi-scalar multiplication against arkworks, on every back end and with every size of table.

use ark_bn254::Fr;
use ark_ec::short_weierstrass::{Affine, Projective};
use ark_ec::{CurveGroup, ScalarMul, VariableBaseMSM};
use ark_ff::{AdditiveGroup, Field, PrimeField, UniformRand};
use rand::seq::SliceRandom;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha20Rng;

use super::digits::{Digits, Plan, Terms};
use super::lists::EntrySource;
use super::*;
use crate::backend::Backend;
use crate::tables::Tabled;

/// Compares with arkworks for each set of scalars: without a table, and with one of each of `rows`.
fn check<G: Group>(
    backend: impl Backend,
    bases: &[Affine<G>],
    scalars: &[Vec<Fr>],
    rows: &[usize],
) {
    let with_table = |&rows: &usize| {
        let ready = Bases::new(backend, bases.iter());
        while ready.grow_tables(rows, 2 + bases.len() / 2) {}
        (rows, ready)
    };
    let mut tables: Vec<_> = rows.iter().map(with_table).collect();
    tables.push((0, Bases::new(backend, bases.iter())));
    for scalars in scalars {
        let expected = Projective::msm(bases, scalars).unwrap();
        let integers: Vec<Scalar> = scalars.iter().map(|scalar| scalar.into_bigint()).collect();
        for (rows, ready) in &tables {
            assert_eq!(ready.multiply(&integers), expected, "{} bases, {rows} rows", bases.len());
        }
    }
}

fn distinct<G: Group>(count: usize, rng: &mut ChaCha20Rng) -> Vec<Affine<G>> {
    let mut point = Projective::<G>::rand(rng);
    let step = Projective::<G>::rand(rng);
    let next = |_| {
        point = point.double() + step;
        point
    };
    Projective::normalize_batch(&(0..count).map(next).collect::<Vec<_>>())
}

/// Makes sets of scalars: random; all zero, one, maximal or otherwise equal; bits; and a mix with
/// every digit's edges.
fn scalar_sets(count: usize, rng: &mut ChaCha20Rng) -> Vec<Vec<Fr>> {
    let mut sets: Vec<_> =
        [Fr::ZERO, Fr::ONE, -Fr::ONE, Fr::rand(rng)].map(|all| vec![all; count]).into();
    sets.push((0..count).map(|_| Fr::rand(rng)).collect());
    sets.push((0..count).map(|_| Fr::from(rng.r#gen::<bool>())).collect());
    let mut edge = || {
        let power = Fr::from(2).pow([rng.gen_range(0..254)]);
        *[power, power - Fr::ONE, -power, Fr::from(u64::MAX), Fr::ZERO].choose(rng).unwrap()
    };
    sets.push((0..count).map(|_| edge()).collect());
    sets
}

pub fn sums_are_right_at_every_short_length<G: Group>(backend: impl Backend) {
    let rng = &mut ChaCha20Rng::seed_from_u64(0);
    for count in (0..=34).chain([47, 48, 49]) {
        check(backend, &distinct::<G>(count, rng), &scalar_sets(count, rng), &[2 + count % 7, 99]);
    }
}

pub fn bases_may_be_equal_opposite_or_zero<G: Group>(backend: impl Backend) {
    let rng = &mut ChaCha20Rng::seed_from_u64(1);
    let [p, q] = distinct::<G>(2, rng).try_into().unwrap();
    let none = Affine::identity();
    let twice = (p + p).into_affine();
    let sum = (p + q).into_affine();
    let pools: [&[Affine<G>]; 5] =
        [&[none], &[p], &[p, -p], &[p, twice, -twice], &[p, q, sum, -sum, none]];
    for pool in pools {
        for count in [2, 3, 16, 17, 120] {
            let in_turn: Vec<_> = pool.iter().copied().cycle().take(count).collect();
            check(backend, &in_turn, &scalar_sets(count, rng), &[99]);
            let at_random: Vec<_> = (0..count).map(|_| *pool.choose(rng).unwrap()).collect();
            check(backend, &at_random, &scalar_sets(count, rng), &[4]);
        }
    }
}

pub fn sums_are_right_over_several_blocks<G: Group>(backend: impl Backend) {
    let rng = &mut ChaCha20Rng::seed_from_u64(2);
    let mut bases = distinct::<G>(5000, rng);
    for at in (0..4900).step_by(97) {
        bases[at + 1] = [bases[at], -bases[at], Affine::identity()][at % 3];
    }
    check(backend, &bases, &scalar_sets(bases.len(), rng), &[3, 99]);
}

pub fn the_first_base_off_its_curve_is_found<G: Group>(backend: impl Backend) {
    let rng = &mut ChaCha20Rng::seed_from_u64(6);
    let mut bases = distinct::<G>(2051, rng);
    bases[3] = Affine::identity();
    assert_eq!(Bases::new(backend, bases.iter()).first_off_curve(), None);
    for at in [2050, 1025, 1024, 9, 8, 7, 4, 0] {
        bases[at].x += G::BaseField::ONE;
        assert_eq!(Bases::new(backend, bases.iter()).first_off_curve(), Some(at));
    }
}

pub fn sparse_columns_have_the_right_sums<G: Group>(backend: impl Backend) {
    let rng = &mut ChaCha20Rng::seed_from_u64(4);
    for (rows, columns) in [(0, 2), (1, 1), (9, 3), (700, 40)] {
        let weights = scalar_sets(20, rng).concat();
        let mut pool = distinct::<G>(rows / 2 + 1, rng);
        pool.extend([-pool[0], Affine::identity()]);
        let term =
            |rng: &mut ChaCha20Rng| (*weights.choose(rng).unwrap(), rng.gen_range(0..columns));
        let mut matrix: Vec<Vec<_>> =
            (0..rows).map(|row| (0..(row + 1) % 4).map(|_| term(rng)).collect()).collect();
        // Rows come again as they are, negated, and with only their first weight changed.
        for row in 0..rows.min(12) {
            let terms = matrix[row].clone();
            let negated = terms.iter().map(|&(weight, column)| (-weight, column)).collect();
            let mut similar = terms.clone();
            if let Some((weight, _)) = similar.first_mut() {
                *weight += Fr::ONE;
            }
            matrix.extend([terms, negated, similar]);
        }
        let rows: Vec<Row<'_, G>> =
            matrix.iter().map(|terms| (*pool.choose(rng).unwrap(), &terms[..])).collect();
        let mut expected = vec![Projective::ZERO; columns];
        for (point, terms) in &rows {
            terms.iter().for_each(|&(weight, column)| expected[column] += *point * weight);
        }
        assert_eq!(sum_columns(backend, &rows, columns, &|_| ()), expected);
    }
}

pub fn multiples_of_the_generator_agree_with_arkworks<G: Group>(backend: impl Backend) {
    let rng = &mut ChaCha20Rng::seed_from_u64(5);
    let table = GeneratorTable::<G, _>::new(backend);
    // This scalar's last addition is of two equal points.
    let without_chord = Fr::from(98) * Fr::from(2).pow([248]);
    let lists =
        [vec![], vec![Fr::ZERO], scalar_sets(170, rng).concat(), vec![Fr::ONE, without_chord]];
    for scalars in lists {
        let expected = Projective::from(G::GENERATOR).batch_mul(&scalars);
        assert_eq!(table.multiply(&scalars, &|_| ()), expected);
    }
}

/// Runs `work` on one thread, and returns its result with the number of sums that took the slow path.
pub fn count_slow_sums<T: Send>(work: impl FnOnce() -> T + Send) -> (T, usize) {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
    pool.install(|| (work(), block::SLOW_SUMS.get()))
}

pub fn digits_add_up_to_their_scalar() {
    let rng = &mut ChaCha20Rng::seed_from_u64(3);
    for scalar in scalar_sets(30, rng).concat() {
        for (width, sets) in (3..=20).flat_map(|width| [(width, 1), (width, 3)]) {
            let plan = Plan { width, sets };
            let mut sum = Fr::ZERO;
            let scalars = [scalar.into_bigint()];
            let terms = Terms::sort(plan, &[0], &scalars);
            Digits { terms: &terms, sets: 0..sets }.each(|bucket, entry| {
                let set = bucket / plan.buckets();
                let size = bucket % plan.buckets() + 1;
                let weight = Fr::from(2).pow([((entry as usize / 2 * sets + set) * width) as u64]);
                sum += weight * Fr::from(size as i64 * if entry & 1 == 1 { -1 } else { 1 });
            });
            assert_eq!(sum, scalar, "{plan:?}");
        }
    }
}
