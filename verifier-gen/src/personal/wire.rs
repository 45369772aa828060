//! A personal key as bytes: `fogk`, a version, the compressed points, and the proof of knowledge.
//!
//! The points are alpha, beta and delta, and then the sections IC, A, B, L, H and E. No length is
//! sent, since the reader's own circuit gives them all. A and B have points only for the variables
//! that their matrices use, and B only in G2.

use ark_bn254::{G1Affine, G2Affine};
use ark_ec::AffineRepr;
use ark_serialize::CanonicalSerialize;
use fogbound_prover::compressed::{G1_BYTES, G2_BYTES, read_g1, read_g2};
use fogbound_prover::{VerifyingKey, used_variables};

use super::error::BadKey;
use super::knowledge::PROOF_BYTES;
use crate::development::is_development_key;
use crate::{R1cs, UnsoundKey, check_key};

const MAGIC: &[u8] = b"fogk";
const VERSION: u8 = 1;

/// All points of a personal key.
pub(super) struct Points {
    pub verifying_key: VerifyingKey,
    /// One for each variable.
    pub a: Vec<G1Affine>,
    /// One for each variable.
    pub b: Vec<G2Affine>,
    /// One for each private variable.
    pub l: Vec<G1Affine>,
    /// One for each row of the domain.
    pub h: Vec<G1Affine>,
    /// The Lagrange basis at tau, with a point for each constraint. Only the check needs it.
    pub e: Vec<G1Affine>,
}

/// Which points a circuit's personal keys have.
#[derive(Clone, Debug)]
pub struct Layout {
    public: usize,
    in_a: Vec<bool>,
    in_b: Vec<bool>,
    domain: usize,
    constraints: usize,
}

impl Layout {
    /// Finds the layout of a circuit's keys.
    pub fn of(r1cs: &R1cs) -> Self {
        let public = r1cs.inputs + 1;
        let mut in_a = used_variables(&r1cs.a, r1cs.variables);
        // A key adds a row to A for each public variable.
        in_a[..public].fill(true);
        let in_b = used_variables(&r1cs.b, r1cs.variables);
        Self { public, in_a, in_b, domain: r1cs.domain_size(), constraints: r1cs.constraints() }
    }

    /// The exact number of bytes in a key.
    pub fn size(&self) -> usize {
        let variables = self.in_a.len();
        let in_g1 = 1 + variables + count(&self.in_a) + self.domain + self.constraints;
        let in_g2 = 2 + count(&self.in_b);
        MAGIC.len() + 1 + in_g1 * G1_BYTES + in_g2 * G2_BYTES + PROOF_BYTES
    }

    /// Reads only the verifying key, which is quick. It tells whose key this is, and nothing of
    /// whether the rest is fit to prove with.
    pub fn verifying_key(&self, key: &[u8]) -> Result<VerifyingKey, BadKey> {
        Ok(self.read_head(key)?.0)
    }

    /// Reads all points. Each is on its curve, but those of B may be outside the subgroup.
    pub(super) fn read(&self, key: &[u8], done: &dyn Fn(usize)) -> Result<Points, BadKey> {
        let (verifying_key, mut reader) = self.read_head(key)?;
        done(key.len() + PROOF_BYTES - reader.rest.len());
        reader.done = done;
        Ok(Points {
            verifying_key,
            a: spread(reader.g1("A", count(&self.in_a))?, &self.in_a),
            b: spread(reader.g2("B", count(&self.in_b))?, &self.in_b),
            l: reader.g1("L", self.in_a.len() - self.public)?,
            h: reader.g1("H", self.domain)?,
            e: reader.g1("E", self.constraints)?,
        })
    }

    /// Reads the verifying key, and refuses one that no verifier may be given.
    fn read_head<'a>(&self, key: &'a [u8]) -> Result<(VerifyingKey, Reader<'a>), BadKey> {
        let rest = match key.strip_prefix(MAGIC) {
            Some([VERSION, rest @ ..]) => rest,
            Some([version, ..]) => return Err(BadKey::Version(*version)),
            _ => return Err(BadKey::WrongKind),
        };
        if key.len() != self.size() {
            return Err(BadKey::Size { expected: self.size(), found: key.len() });
        }
        let mut reader = Reader { rest, done: &|_| () };
        let verifying_key = VerifyingKey {
            alpha_g1: reader.g1("alpha", 1)?[0],
            beta_g2: reader.g2("beta", 1)?[0],
            gamma_g2: G2Affine::generator(),
            delta_g2: reader.g2("delta", 1)?[0],
            gamma_abc_g1: reader.g1("IC", self.public)?,
        };
        check_key(&verifying_key)?;
        if is_development_key(&verifying_key) {
            return Err(UnsoundKey::Development.into());
        }
        Ok((verifying_key, reader))
    }

    /// Writes all of a key but its proof of knowledge.
    pub(super) fn write(&self, points: &Points) -> Vec<u8> {
        let verifying_key = &points.verifying_key;
        let mut key = Vec::with_capacity(self.size());
        key.extend(MAGIC);
        key.push(VERSION);
        write(&mut key, [&verifying_key.alpha_g1]);
        write(&mut key, [&verifying_key.beta_g2, &verifying_key.delta_g2]);
        write(&mut key, &verifying_key.gamma_abc_g1);
        write(&mut key, only_used(&points.a, &self.in_a));
        write(&mut key, only_used(&points.b, &self.in_b));
        write(&mut key, points.l.iter().chain(&points.h).chain(&points.e));
        key
    }
}

/// The unread part of a key of the right size. `done` is called with each number of bytes read.
struct Reader<'a> {
    rest: &'a [u8],
    done: &'a dyn Fn(usize),
}

impl Reader<'_> {
    fn g1(&mut self, section: &'static str, count: usize) -> Result<Vec<G1Affine>, BadKey> {
        self.take(count * G1_BYTES, read_g1).map_err(|cause| BadKey::Point(section, cause))
    }

    fn g2(&mut self, section: &'static str, count: usize) -> Result<Vec<G2Affine>, BadKey> {
        self.take(count * G2_BYTES, read_g2).map_err(|cause| BadKey::Point(section, cause))
    }

    fn take<T>(&mut self, length: usize, read: fn(&[u8]) -> T) -> T {
        let (section, rest) = self.rest.split_at(length);
        self.rest = rest;
        let points = read(section);
        (self.done)(length);
        points
    }
}

fn write<'a, P: CanonicalSerialize + 'a>(
    key: &mut Vec<u8>,
    points: impl IntoIterator<Item = &'a P>,
) {
    for point in points {
        point.serialize_compressed(&mut *key).expect("a vector takes any bytes");
    }
}

fn count(is_used: &[bool]) -> usize {
    is_used.iter().filter(|is_used| **is_used).count()
}

fn only_used<'a, P>(points: &'a [P], is_used: &[bool]) -> impl Iterator<Item = &'a P> {
    points.iter().zip(is_used).filter_map(|(point, is_used)| is_used.then_some(point))
}

/// Gives each used variable the next of `points`, and each other the identity.
fn spread<P: AffineRepr>(points: Vec<P>, is_used: &[bool]) -> Vec<P> {
    let mut points = points.into_iter();
    let point = |is_used: &bool| is_used.then(|| points.next()).flatten().unwrap_or_else(P::zero);
    is_used.iter().map(point).collect()
}
