use std::io::{BufRead, BufReader, Read, Seek, SeekFrom};
use std::sync::{Mutex, PoisonError};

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

/// The bytes of a `.ptau` file, on a disk or in memory.
trait Source: Read + Seek + Send {}
impl<T: Read + Seek + Send> Source for T {}

/// A prepared `.ptau` file that is trusted. Only the parts that a circuit needs are loaded.
pub struct Powers {
    file: Mutex<Box<dyn Source>>,
    index: Index,
    power: u32,
    digest: Hash,
}

impl Powers {
    /// Opens a published Hermez file, or one whose digest is among `trusted`.
    #[cfg(feature = "cli")]
    pub fn open(
        path: &std::path::Path,
        trusted: &[Hash],
        report: Report<'_>,
    ) -> Result<Self, CeremonyError> {
        let file = std::fs::File::open(path).map_err(FormatError::from)?;
        Self::from_reader(file, trusted, report)
    }

    /// Takes a published Hermez file, or one whose digest is among `trusted`, from any reader. For
    /// bytes in memory, pass a [`std::io::Cursor`].
    pub fn from_reader(
        mut file: impl Read + Seek + Send + 'static,
        trusted: &[Hash],
        report: Report<'_>,
    ) -> Result<Self, CeremonyError> {
        let index = Index::read(&mut file, "ptau", 1)?;
        let header = read_at(&mut file, index.span(HEADER)?.start, HEADER_BYTES)?;
        let mut header = Reader { section: HEADER, rest: &header };
        header.modulus::<Fq>()?;
        let power = header.u32()?;
        index.span(BASES_G1).map_err(|_| CeremonyError::Unprepared)?;
        let digest = digest(&mut file, report)?;
        if !hermez::is_published(digest) && !trusted.contains(&digest) {
            return Err(CeremonyError::UntrustedPowers(digest));
        }
        Ok(Self { file: Mutex::new(Box::new(file)), index, power, digest })
    }

    /// The file's power: it serves circuits of up to two to this power rows.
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
        let span = self.index.span(section)?;
        let size = 2 * C::BaseField::BYTES;
        if ((first + count) * size) as u64 > span.end - span.start {
            return Err(FormatError::SectionSize(section));
        }
        let rest = &self.bytes_at(span.start + (first * size) as u64, count * size)?;
        Reader { section, rest }.points(count)
    }

    /// The bytes that lie where one more power in G1 would be, if the file has just `count` of
    /// them.
    pub(super) fn bytes_after(&self, count: usize) -> Result<Option<Vec<u8>>, FormatError> {
        let span = self.index.span(TAU_G1)?;
        let size = 2 * Fq::BYTES;
        let is_last = span.end - span.start == (count * size) as u64;
        is_last.then(|| self.bytes_at(span.end, size)).transpose()
    }

    fn bytes_at(&self, start: u64, length: usize) -> Result<Vec<u8>, FormatError> {
        // Every read seeks first, so one that panicked has spoilt nothing.
        let mut file = self.file.lock().unwrap_or_else(PoisonError::into_inner);
        read_at(&mut *file, start, length)
    }
}

fn read_at(file: &mut impl Source, start: u64, length: usize) -> Result<Vec<u8>, FormatError> {
    let mut bytes = vec![0; length];
    file.seek(SeekFrom::Start(start))?;
    file.read_exact(&mut bytes)?;
    Ok(bytes)
}

fn digest(file: &mut impl Source, report: Report<'_>) -> Result<Hash, FormatError> {
    let size = file.seek(SeekFrom::End(0))?;
    let count = progress::counter(report, "hashing the powers of tau", size as usize);
    file.rewind()?;
    let mut file = BufReader::with_capacity(1 << 20, file);
    let mut hasher = Blake2b512::new();
    while let chunk @ [_, ..] = file.fill_buf()? {
        hasher.update(chunk);
        let length = chunk.len();
        file.consume(length);
        count(length);
    }
    Ok(Hash(hasher.finalize().into()))
}
