//! Poseidon's permutation with circomlib's parameters, on plain values or on wires.
//!
//! A partial round raises only the first lane to the fifth power. So the other lanes are kept in a
//! basis that turns with each such round, and their constants are carried forward. A round then
//! takes `2 * width` products and not `width^2`, while every power is of the same value as in the
//! textbook form.

use ark_bn254::Fr;
use ark_crypto_primitives::sponge::poseidon::find_poseidon_ark_and_mds;
use ark_ff::{AdditiveGroup, Field, PrimeField};

use crate::wire::Wire;

const FULL_ROUNDS: usize = 8;
/// The number of partial rounds for each width, from 2 to 13.
const PARTIAL_ROUNDS: [usize; 12] = [56, 57, 56, 60, 60, 63, 64, 63, 60, 66, 60, 65];

type Matrix = Vec<Vec<Fr>>;

/// One element of the permutation's state: a plain value or a wire.
pub trait Lane: Clone + Default {
    fn add_constant(&mut self, constant: Fr);
    fn add_multiple(&mut self, other: &Self, factor: Fr);
}

impl Lane for Fr {
    fn add_constant(&mut self, constant: Fr) {
        *self += constant;
    }

    fn add_multiple(&mut self, other: &Self, factor: Fr) {
        *self += *other * factor;
    }
}

impl Lane for Wire {
    fn add_constant(&mut self, constant: Fr) {
        *self = std::mem::take(self) + Wire::constant(constant);
    }

    fn add_multiple(&mut self, other: &Self, factor: Fr) {
        *self = std::mem::take(self) + other * factor;
    }
}

struct PartialRound {
    constant: Fr,
    /// The weights that give the next first lane from all lanes.
    row: Vec<Fr>,
    /// The multiple of the first lane that each other lane gains.
    column: Vec<Fr>,
}

pub struct Permutation {
    mix: Matrix,
    /// The constants of the full rounds before and after the partial ones.
    opening: Matrix,
    closing: Matrix,
    partial: Vec<PartialRound>,
    /// The matrix that takes the other lanes back from the last partial round's basis.
    basis: Matrix,
}

impl Permutation {
    /// Draws the constants from Poseidon's own generator, as circomlib did. A table of them would take a
    /// megabyte of WebAssembly.
    pub fn new(width: usize) -> Self {
        let partial_rounds = PARTIAL_ROUNDS[width - 2];
        let (mut opening, mix): (Matrix, Matrix) = find_poseidon_ark_and_mds(
            Fr::MODULUS_BIT_SIZE.into(),
            width - 1,
            FULL_ROUNDS as u64,
            partial_rounds as u64,
            0,
        );
        let mut closing = opening.split_off(FULL_ROUNDS / 2 + partial_rounds);
        let middle = opening.split_off(FULL_ROUNDS / 2);

        let turn: Matrix = mix[1..].iter().map(|row| row[1..].to_vec()).collect();
        let turn_back = inverse(turn.clone());
        let mut column: Vec<Fr> = mix[1..].iter().map(|row| row[0]).collect();
        let mut basis = identity(width - 1);
        let mut carried = vec![Fr::ZERO; width];
        let mut partial = Vec::new();
        for constants in middle {
            add_constants(&mut carried, &constants);
            let constant = std::mem::take(&mut carried[0]);
            carried = apply(&mix, &carried);
            column = apply(&turn_back, &column);
            let row = [vec![mix[0][0]], combine(&mix[0][1..], &basis)].concat();
            partial.push(PartialRound { constant, row, column: column.clone() });
            basis = turn.iter().map(|weights| combine(weights, &basis)).collect();
        }
        add_constants(&mut closing[0], &carried);
        Self { mix, opening, closing, partial, basis }
    }

    /// Permutes `state`, and returns the first lane of the result. `power` is called for each
    /// S-box, by round and then by lane.
    pub fn first_lane<T: Lane>(&self, mut state: Vec<T>, mut power: impl FnMut(&T) -> T) -> T {
        self.full_rounds(&self.opening, &mut state, &mut power);
        for PartialRound { constant, row, column } in &self.partial {
            state[0].add_constant(*constant);
            state[0] = power(&state[0]);
            let next = dot(row, &state);
            let raised = std::mem::replace(&mut state[0], next);
            for (lane, &factor) in state[1..].iter_mut().zip(column) {
                lane.add_multiple(&raised, factor);
            }
        }
        let others = apply(&self.basis, &state[1..]);
        state.splice(1.., others);
        self.full_rounds(&self.closing, &mut state, &mut power);
        state.swap_remove(0)
    }

    fn full_rounds<T: Lane>(
        &self,
        rounds: &Matrix,
        state: &mut Vec<T>,
        power: &mut impl FnMut(&T) -> T,
    ) {
        for constants in rounds {
            add_constants(state, constants);
            state.iter_mut().for_each(|lane| *lane = power(lane));
            *state = apply(&self.mix, state);
        }
    }
}

fn add_constants<T: Lane>(lanes: &mut [T], constants: &[Fr]) {
    lanes.iter_mut().zip(constants).for_each(|(lane, &constant)| lane.add_constant(constant));
}

fn dot<T: Lane>(row: &[Fr], lanes: &[T]) -> T {
    let mut sum = T::default();
    lanes.iter().zip(row).for_each(|(lane, &factor)| sum.add_multiple(lane, factor));
    sum
}

fn apply<T: Lane>(matrix: &Matrix, lanes: &[T]) -> Vec<T> {
    matrix.iter().map(|row| dot(row, lanes)).collect()
}

/// The sum of the rows, each times its weight.
fn combine(weights: &[Fr], rows: &Matrix) -> Vec<Fr> {
    let entry = |at: usize| rows.iter().zip(weights).map(|(row, weight)| row[at] * weight).sum();
    (0..rows.len()).map(entry).collect()
}

fn identity(size: usize) -> Matrix {
    (0..size).map(|row| (0..size).map(|column| Fr::from(row == column)).collect()).collect()
}

/// Inverts a square part of the MDS matrix by Gauss-Jordan elimination. Every square part of an MDS
/// matrix is invertible, so no rows need swapping.
fn inverse(matrix: Matrix) -> Matrix {
    let size = matrix.len();
    let beside = |(left, right): (Vec<Fr>, Vec<Fr>)| [left, right].concat();
    let mut rows: Matrix = matrix.into_iter().zip(identity(size)).map(beside).collect();
    for at in 0..size {
        let scale = rows[at][at].inverse().expect("the matrix is MDS");
        let pivot: Vec<Fr> = rows[at].iter().map(|entry| *entry * scale).collect();
        for row in &mut rows {
            let factor = -row[at];
            row.iter_mut().zip(&pivot).for_each(|(entry, part)| entry.add_multiple(part, factor));
        }
        rows[at] = pivot;
    }
    rows.into_iter().map(|row| row[size..].to_vec()).collect()
}
