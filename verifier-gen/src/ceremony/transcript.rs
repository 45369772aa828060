//! Section 10 of a `.zkey`: the hash of the first key, and a chain of proofs of knowledge.

use std::fmt;
use std::io::{Cursor, Read, Seek, SeekFrom};

use ark_bn254::{Bn254, Fr, G1Affine, G2Affine};
use ark_ec::pairing::Pairing;
use ark_ec::{AffineRepr, CurveGroup};
use ark_ff::Zero;
use blake2::{Blake2b512, Digest};
use fogbound_prover::binfile::{Index, Reader, Writer};
use fogbound_prover::{FormatError, ProvingKey};
use rayon::prelude::*;
use sha2::Sha256;

use super::sampling::Sampler;
use super::{CeremonyError, Hash};
use crate::evm::{g1, g2};
use crate::progress::{self, Report};

/// The most hashes that the beacons of one key may take, so that no key can hang its verifier.
pub const MAX_BEACON_ITERATIONS: u64 = 1 << 30;

const PROTOCOL_SECTION: u32 = 1;
const GROTH16: u32 = 1;
const SECTION: u32 = 10;
const NAME: u8 = 1;
const BEACON_POWER: u8 = 2;
const BEACON_VALUE: u8 = 3;

/// Public randomness, such as the hash of a block that was announced beforehand.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Beacon {
    /// The random value, of 1 to 255 bytes.
    pub value: Vec<u8>,
    /// The base-2 logarithm of the number of times that the value is hashed: 10 or more.
    pub power: u8,
}

impl Beacon {
    fn iterations(&self) -> u64 {
        2u64.saturating_pow(self.power.into())
    }

    /// Derives the beacon's factor of delta, and the point that proves knowledge of it.
    pub(super) fn draw(&self, report: Report<'_>) -> (Fr, G1Affine) {
        let count = progress::counter(report, "hashing a beacon", self.iterations() as usize);
        let mut hash = Sha256::digest(&self.value);
        for done in 1..self.iterations() {
            hash = Sha256::digest(hash);
            if done % (1 << 20) == 0 {
                count(1 << 20);
            }
        }
        let mut sampler = Sampler::new(&hash);
        (sampler.element(), sampler.point())
    }
}

/// One step of a ceremony, which multiplied delta by a secret x.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Contribution {
    /// The name that the file gives this contribution. No hash covers this, so anyone can change
    /// it.
    pub name: String,
    /// The beacon that x came from, if x is no secret.
    pub beacon: Option<Beacon>,
    pub(super) delta_after: G1Affine,
    /// A point, and x times that point.
    pub(super) witness: [G1Affine; 2],
    /// The hash of all that came before, and of `witness`.
    pub(super) challenge: Hash,
    /// The point of G2 that `challenge` gives, times x.
    pub(super) response: G2Affine,
}

impl Contribution {
    /// The hash that the contributor was shown. It covers the circuit and all earlier
    /// contributions.
    pub fn hash(&self) -> Hash {
        Hash(Blake2b512::digest(self.hashed_bytes()).into())
    }

    fn hashed_bytes(&self) -> Vec<u8> {
        let points = [self.delta_after, self.witness[0], self.witness[1]].map(g1).concat();
        [points.as_flattened(), g2(self.response).as_flattened(), &self.challenge.0].concat()
    }

    fn check(&self, delta_before: G1Affine, report: Report<'_>) -> Result<(), &'static str> {
        let Self { delta_after, witness, response, .. } = *self;
        let degenerate = delta_after.is_zero() || witness[0].is_zero() || response.is_zero();
        if degenerate || !response.is_in_correct_subgroup_assuming_on_curve() {
            return Err("a point is the identity, or outside its subgroup");
        }
        let ratio = [Sampler::new(&self.challenge.0).point(), response];
        if !same_ratio(witness, ratio) || !same_ratio([delta_before, delta_after], ratio) {
            return Err("it does not prove knowledge of its secret");
        }
        match self.beacon.as_ref().map(|beacon| beacon.draw(report)) {
            Some((x, point)) if witness != [point, (point * x).into_affine()] => {
                Err("it does not follow from its beacon")
            }
            _ => Ok(()),
        }
    }

    fn read(reader: &mut Reader<'_>) -> Result<Self, FormatError> {
        let delta_after = reader.point()?;
        let witness = [reader.point()?, reader.point()?];
        let response = reader.point()?;
        let challenge = Hash(reader.array()?);
        let kind = reader.u32()?;
        let length = reader.count()?;
        let mut notes = Reader { section: SECTION, rest: reader.take(length)? };
        let mut note = |tag: u8, counted: bool| -> Result<Option<&[u8]>, FormatError> {
            let Some(rest) = notes.rest.strip_prefix(&[tag]) else { return Ok(None) };
            notes.rest = rest;
            let [length] = if counted { notes.array()? } else { [1] };
            notes.take(length.into()).map(Some)
        };
        let name = String::from_utf8_lossy(note(NAME, true)?.unwrap_or_default()).into_owned();
        let beacon = match (kind, note(BEACON_POWER, false)?, note(BEACON_VALUE, true)?) {
            (0, None, None) => None,
            (1, Some(&[power]), Some(value)) => Some(Beacon { value: value.to_vec(), power }),
            _ => return Err(reader.invalid("a contribution of an unknown kind")),
        };
        notes.expect_records(0, 0)?;
        Ok(Self { name, beacon, delta_after, witness, challenge, response })
    }

    /// Adds this to the transcript in `section`, which has `earlier` contributions.
    pub(super) fn append_to(&self, section: &mut Vec<u8>, earlier: usize) {
        let mut notes = Vec::new();
        if !self.name.is_empty() {
            notes.extend([&[NAME, self.name.len() as u8], self.name.as_bytes()].concat());
        }
        if let Some(Beacon { value, power }) = &self.beacon {
            notes.extend(
                [&[BEACON_POWER, *power, BEACON_VALUE, value.len() as u8], &value[..]].concat(),
            );
        }
        let mut out = Writer::default();
        out.bytes(&section[..64]);
        out.count(earlier + 1);
        out.bytes(&section[68..]);
        out.points(&[self.delta_after, self.witness[0], self.witness[1]]);
        out.points(&[self.response]);
        out.bytes(&self.challenge.0);
        out.u32(self.beacon.is_some().into());
        out.count(notes.len());
        out.bytes(&notes);
        *section = out.finish();
    }
}

/// Shows the name in quotes, with anything escaped that a terminal might act on.
impl fmt::Display for Contribution {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{:?}", self.name)?;
        if let Some(Beacon { value, power }) = &self.beacon {
            write!(out, " (beacon {}, 2^{power} hashes)", const_hex::encode(value))?;
        }
        Ok(())
    }
}

/// The history of a key.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Transcript {
    /// The hash of the first key, which stands for the circuit and the powers of tau.
    pub circuit_hash: Hash,
    /// The contributions, oldest first.
    pub contributions: Vec<Contribution>,
}

impl Transcript {
    /// Reads what `key` says of itself. [`super::verify`] finds out if that is true.
    pub fn of(key: &ProvingKey) -> Result<Self, FormatError> {
        Self::read(Reader { section: SECTION, rest: &key.transcript })
    }

    /// Reads the transcript from a `.zkey` file, without reading the key's points.
    pub fn of_zkey(file: &[u8]) -> Result<Self, FormatError> {
        Self::from_reader(Cursor::new(file))
    }

    /// Reads the transcript from a `.zkey` file of any size, and seeks past its matrices and points.
    pub fn from_reader(mut file: impl Read + Seek) -> Result<Self, FormatError> {
        let index = Index::read(&mut file, "zkey", 1)?;
        let mut load = |section| -> Result<Vec<u8>, FormatError> {
            let span = index.span(section)?;
            let mut bytes = Vec::new();
            file.seek(SeekFrom::Start(span.start))?;
            file.by_ref().take(span.end - span.start).read_to_end(&mut bytes)?;
            Ok(bytes)
        };
        // Keys for other protocols have the same magic, and something else in this section.
        if load(PROTOCOL_SECTION)? != GROTH16.to_le_bytes() {
            return Err(FormatError::NotGroth16);
        }
        Self::read(Reader { section: SECTION, rest: &load(SECTION)? })
    }

    fn read(mut reader: Reader<'_>) -> Result<Self, FormatError> {
        let circuit_hash = Hash(reader.array()?);
        let contributions = (0..reader.u32()?).map(|_| Contribution::read(&mut reader));
        let contributions = contributions.collect::<Result<_, _>>()?;
        reader.expect_records(0, 0)?;
        Ok(Self { circuit_hash, contributions })
    }

    /// Whether there are contributions, and everybody can work out the secret of each.
    pub fn has_only_beacons(&self) -> bool {
        !self.contributions.is_empty() && self.contributions.iter().all(|c| c.beacon.is_some())
    }

    /// Refuses beacons, with `next` among them, that would take too long to check.
    pub(super) fn check_beacon_time(&self, next: Option<&Beacon>) -> Result<(), CeremonyError> {
        let beacons = self.contributions.iter().filter_map(|c| c.beacon.as_ref()).chain(next);
        let total = beacons.map(Beacon::iterations).fold(0, u64::saturating_add);
        (total <= MAX_BEACON_ITERATIONS).then_some(()).ok_or(CeremonyError::SlowBeacons)
    }

    /// The hash from which the next contribution goes on.
    pub(super) fn history(&self) -> Blake2b512 {
        let mut history = Blake2b512::new_with_prefix(self.circuit_hash.0);
        for contribution in &self.contributions {
            history.update(contribution.hashed_bytes());
        }
        history
    }

    /// Checks the chain of proofs up to the delta of `key`.
    pub(super) fn check(&self, key: &ProvingKey, report: Report<'_>) -> Result<(), CeremonyError> {
        self.check_beacon_time(None)?;
        let mut history = Blake2b512::new_with_prefix(self.circuit_hash.0);
        let mut deltas = vec![G1Affine::generator()];
        for (number, contribution) in (1..).zip(&self.contributions) {
            if contribution.challenge != challenge(&history, contribution.witness) {
                let cause = "it was made for another circuit, or after other contributions";
                return Err(CeremonyError::Contribution(number, cause));
            }
            history.update(contribution.hashed_bytes());
            deltas.push(contribution.delta_after);
        }
        let invalid =
            self.contributions.par_iter().enumerate().find_map_first(|(at, contribution)| {
                Some(CeremonyError::Contribution(
                    at + 1,
                    contribution.check(deltas[at], report).err()?,
                ))
            });
        if let Some(error) = invalid {
            return Err(error);
        }

        let in_g1 = key.points.delta_g1;
        let in_g2 = key.points.vk.delta_g2;
        let follows = deltas.last() == Some(&in_g1)
            && in_g2.is_in_correct_subgroup_assuming_on_curve()
            && same_ratio([G1Affine::generator(), in_g1], [G2Affine::generator(), in_g2]);
        follows.then_some(()).ok_or(CeremonyError::Delta)
    }
}

/// The transcript section of a key that has no contribution yet.
pub fn empty(circuit_hash: Hash) -> Vec<u8> {
    [&circuit_hash.0[..], &[0; 4]].concat()
}

pub fn challenge(history: &Blake2b512, witness: [G1Affine; 2]) -> Hash {
    Hash(history.clone().chain_update(witness.map(g1).concat().as_flattened()).finalize().into())
}

/// Whether the second of each pair is the same multiple of the first.
pub fn same_ratio([a, b]: [G1Affine; 2], [c, d]: [G2Affine; 2]) -> bool {
    Bn254::multi_pairing([a, -b], [d, c]).is_zero()
}
