use std::fs::File;
use std::io::{BufRead, BufReader, Read, Seek, SeekFrom};
use std::path::Path;

use ark_bn254::{Fq, G1Affine};
use ark_ec::short_weierstrass::Affine;
use blake2::{Blake2b512, Digest};
use fogbound_prover::FormatError;
use fogbound_prover::binfile::{Coordinate, Curve, Index, Reader};

use super::{CeremonyError, Hash, Published, hermez};
use crate::R1cs;
use crate::progress::{self, Report};

const HEADER: u32 = 1;
const HEADER_BYTES: usize = 44;
pub(super) const TAU_G1: u32 = 2;
pub(super) const TAU_G2: u32 = 3;
pub(super) const ALPHA_TAU_G1: u32 = 4;
pub(super) const BETA_TAU_G1: u32 = 5;
pub(super) const BETA_G2: u32 = 6;
// Each of these holds the Lagrange basis of every domain, the smallest first.
pub(super) const BASES_G1: u32 = 12;
pub(super) const BASES_G2: u32 = 13;
pub(super) const ALPHA_BASES: u32 = 14;
pub(super) const BETA_BASES: u32 = 15;

/// A prepared `.ptau` file that is trusted. Only the parts that a circuit needs are loaded.
pub struct Powers {
    file: File,
    index: Index,
    power: u32,
    digest: Hash,
}

impl Powers {
    /// Opens a published Hermez file, or one whose digest is among `trusted`.
    pub fn open(path: &Path, trusted: &[Hash], report: Report<'_>) -> Result<Self, CeremonyError> {
        let file = File::open(path).map_err(FormatError::from)?;
        let index = Index::read(&file, "ptau", 1)?;
        let header = read_at(&file, index.span(HEADER)?.start, HEADER_BYTES)?;
        let mut header = Reader { section: HEADER, rest: &header };
        header.modulus::<Fq>()?;
        let power = header.u32()?;
        index.span(BASES_G1).map_err(|_| CeremonyError::Unprepared)?;
        let digest = digest(&file, report)?;
        if !hermez::is_published(digest) && !trusted.contains(&digest) {
            return Err(CeremonyError::UntrustedPowers(digest));
        }
        Ok(Self { file, index, power, digest })
    }

    /// It serves circuits of up to two to this power rows.
    pub fn power(&self) -> u32 {
        self.power
    }

    /// The hash of the whole file.
    pub fn digest(&self) -> Hash {
        self.digest
    }

    /// Fails unless these powers are enough for `circuit`.
    pub(super) fn check_serves(&self, circuit: &R1cs) -> Result<(), CeremonyError> {
        if circuit.domain_size().ilog2() > self.power {
            let needed = Published::for_circuit(circuit);
            return Err(CeremonyError::TooFewPowers { found: self.power, needed });
        }
        Ok(())
    }

    /// The H points of a first key: the odd ones of the basis of a domain of twice this size.
    pub(super) fn h_points(&self, size: usize) -> Result<Vec<G1Affine>, FormatError> {
        Ok(self.basis(BASES_G1, 2 * size)?.into_iter().skip(1).step_by(2).collect())
    }

    /// The point at this place in a section.
    pub(super) fn point<C: Curve>(
        &self,
        section: u32,
        at: usize,
    ) -> Result<Affine<C>, FormatError> {
        Ok(self.points(section, at, 1)?[0])
    }

    /// The Lagrange basis of the domain of this size.
    pub(super) fn basis<C: Curve>(
        &self,
        section: u32,
        size: usize,
    ) -> Result<Vec<Affine<C>>, FormatError> {
        self.points(section, size - 1, size)
    }

    pub(super) fn points<C: Curve>(
        &self,
        section: u32,
        first: usize,
        count: usize,
    ) -> Result<Vec<Affine<C>>, FormatError> {
        let (span, size) = (self.index.span(section)?, 2 * C::BaseField::BYTES);
        if ((first + count) * size) as u64 > span.end - span.start {
            return Err(FormatError::SectionSize(section));
        }
        let rest = &read_at(&self.file, span.start + (first * size) as u64, count * size)?;
        Reader { section, rest }.points(count)
    }

    /// What lies where one more power in G1 would be, if the file has just `count` of them.
    pub(super) fn bytes_after(&self, count: usize) -> Result<Option<Vec<u8>>, FormatError> {
        let (span, size) = (self.index.span(TAU_G1)?, 2 * Fq::BYTES);
        let is_last = span.end - span.start == (count * size) as u64;
        is_last.then(|| read_at(&self.file, span.end, size)).transpose()
    }
}

fn read_at(mut file: &File, start: u64, length: usize) -> Result<Vec<u8>, FormatError> {
    let mut bytes = vec![0; length];
    file.seek(SeekFrom::Start(start))?;
    file.read_exact(&mut bytes)?;
    Ok(bytes)
}

fn digest(mut file: &File, report: Report<'_>) -> Result<Hash, FormatError> {
    let count =
        progress::counter(report, "hashing the powers of tau", file.metadata()?.len() as usize);
    file.rewind()?;
    let (mut file, mut hasher) = (BufReader::with_capacity(1 << 20, file), Blake2b512::new());
    while let chunk @ [_, ..] = file.fill_buf()? {
        hasher.update(chunk);
        let length = chunk.len();
        file.consume(length);
        count(length);
    }
    Ok(Hash(hasher.finalize().into()))
}
