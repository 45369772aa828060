//! The container of snarkjs's binary files: a magic, a version and numbered sections, all
//! little-endian. No length is believed before the bytes that it promises are seen.
#![allow(missing_docs, reason = "most methods read or write the value that they are named after")]

use std::collections::BTreeMap;
use std::io::{self, Cursor, Read, Seek, SeekFrom};
use std::ops::Range;

use ark_bn254::{Fq, Fq2};
use ark_ec::AffineRepr;
use ark_ec::short_weierstrass::{Affine, SWCurveConfig};
use ark_ff::{BigInt, BigInteger, PrimeField, Zero};
use rayon::prelude::*;

use crate::FormatError;

/// The number of bytes in a stored field element.
pub(crate) const FIELD_BYTES: usize = 32;
pub(crate) const OFF_CURVE: &str = "a point that is not on the curve";

/// Reads a whole file that starts with this magic. Any other is refused after its first four bytes,
/// however large it is.
pub fn load(mut file: impl Read, magic: &'static str) -> Result<Vec<u8>, FormatError> {
    let mut bytes = Vec::new();
    file.by_ref().take(magic.len() as u64).read_to_end(&mut bytes)?;
    if bytes != magic.as_bytes() {
        return Err(FormatError::WrongKind(magic));
    }
    file.read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// Where each section of a file is.
pub struct Index(BTreeMap<u32, Range<u64>>);

impl Index {
    /// Walks the headers of a file that may be too large to load.
    pub fn read(
        mut file: impl Read + Seek,
        magic: &'static str,
        version: u32,
    ) -> Result<Self, FormatError> {
        fn next<const N: usize>(file: &mut impl Read) -> io::Result<[u8; N]> {
            let mut bytes = [0; N];
            file.read_exact(&mut bytes).map(|()| bytes)
        }
        let size = file.seek(SeekFrom::End(0))?;
        file.rewind()?;
        if size < 4 || next::<4>(&mut file)? != magic.as_bytes() {
            return Err(FormatError::WrongKind(magic));
        }
        let found = u32::from_le_bytes(next(&mut file)?);
        if found == 0 || found > version {
            return Err(FormatError::Version(found));
        }
        let mut sections = BTreeMap::new();
        for _ in 0..u32::from_le_bytes(next(&mut file)?) {
            let id = u32::from_le_bytes(next(&mut file)?);
            let length = u64::from_le_bytes(next(&mut file)?);
            let start = file.stream_position()?;
            let end = start.checked_add(length).filter(|&end| end <= size);
            let end = file.seek(SeekFrom::Start(end.ok_or(FormatError::Truncated)?))?;
            if sections.insert(id, start..end).is_some() {
                return Err(FormatError::RepeatedSection(id));
            }
        }
        Ok(Self(sections))
    }

    /// The offsets of a section's contents.
    pub fn span(&self, section: u32) -> Result<Range<u64>, FormatError> {
        self.0.get(&section).cloned().ok_or(FormatError::MissingSection(section))
    }
}

/// The sections of a file that is in memory.
pub struct Sections<'a>(&'a [u8], Index);

impl<'a> Sections<'a> {
    /// Finds the sections of a file with this magic, and this version or an older one.
    pub fn parse(file: &'a [u8], magic: &'static str, version: u32) -> Result<Self, FormatError> {
        Ok(Self(file, Index::read(Cursor::new(file), magic, version)?))
    }

    /// Starts to read a section.
    pub fn open(&self, section: u32) -> Result<Reader<'a>, FormatError> {
        let span = self.1.span(section)?;
        Ok(Reader { section, rest: &self.0[span.start as usize..span.end as usize] })
    }
}

/// Reads values off the front of a section.
pub struct Reader<'a> {
    /// The section's number, for errors.
    pub section: u32,
    /// The bytes that have not been read yet.
    pub rest: &'a [u8],
}

impl<'a> Reader<'a> {
    pub fn take(&mut self, length: usize) -> Result<&'a [u8], FormatError> {
        self.rest.split_off(..length).ok_or(FormatError::Truncated)
    }

    #[inline]
    pub fn array<const N: usize>(&mut self) -> Result<[u8; N], FormatError> {
        let (head, rest) = self.rest.split_first_chunk().ok_or(FormatError::Truncated)?;
        self.rest = rest;
        Ok(*head)
    }

    #[inline]
    pub fn u32(&mut self) -> Result<u32, FormatError> {
        self.array().map(u32::from_le_bytes)
    }

    #[inline]
    pub fn u64(&mut self) -> Result<u64, FormatError> {
        self.array().map(u64::from_le_bytes)
    }

    pub fn count(&mut self) -> Result<usize, FormatError> {
        Ok(self.u32()? as usize)
    }

    pub fn invalid(&self, what: &'static str) -> FormatError {
        FormatError::Invalid { section: self.section, what }
    }

    /// Reads a field's description, which must be that of `F`.
    pub fn modulus<F: PrimeField>(&mut self) -> Result<(), FormatError> {
        let length = self.count()?;
        if self.take(length)? != F::MODULUS.to_bytes_le() {
            return Err(FormatError::WrongCurve);
        }
        Ok(())
    }

    /// Reads an integer below the modulus of `F`. The caller knows which form it is in.
    #[inline]
    pub fn residue<F: PrimeField<BigInt = BigInt<4>>>(&mut self) -> Result<BigInt<4>, FormatError> {
        let integer = BigInt([self.u64()?, self.u64()?, self.u64()?, self.u64()?]);
        if integer >= F::MODULUS {
            return Err(self.invalid("a number outside its field"));
        }
        Ok(integer)
    }

    pub fn point<C: Curve>(&mut self) -> Result<Affine<C>, FormatError> {
        let (x, y) = (C::BaseField::read(self)?, C::BaseField::read(self)?);
        if x.is_zero() && y.is_zero() {
            return Ok(Affine::identity());
        }
        let point = Affine::new_unchecked(x, y);
        if !point.is_on_curve() {
            return Err(self.invalid(OFF_CURVE));
        }
        Ok(point)
    }

    /// Checks that the rest of the section is exactly `count` records of `size` bytes.
    pub fn expect_records(&self, count: usize, size: usize) -> Result<(), FormatError> {
        let exact = count.checked_mul(size) == Some(self.rest.len());
        exact.then_some(()).ok_or(FormatError::SectionSize(self.section))
    }

    /// Reads the rest of the section as exactly `count` records of `size` bytes.
    pub fn records<T: Send + Default + Clone>(
        self,
        count: usize,
        size: usize,
        read: impl Fn(&mut Reader<'a>) -> Result<T, FormatError> + Sync,
    ) -> Result<Vec<T>, FormatError> {
        let section = self.section;
        self.expect_records(count, size)?;
        let mut records = vec![T::default(); count];
        (&mut records, self.rest.par_chunks_exact(size)).into_par_iter().try_for_each(
            |(record, rest)| read(&mut Reader { section, rest }).map(|value| *record = value),
        )?;
        Ok(records)
    }

    pub fn points<C: Curve>(self, count: usize) -> Result<Vec<Affine<C>>, FormatError> {
        self.records(count, 2 * C::BaseField::BYTES, Reader::point)
    }
}

/// Builds a file, or with `default` the contents of one section.
#[derive(Default)]
pub struct Writer(Vec<u8>);

impl Writer {
    pub fn new(magic: &str, version: u32, sections: u32) -> Self {
        let mut writer = Self(magic.into());
        writer.u32(version);
        writer.u32(sections);
        writer
    }

    pub fn section(&mut self, id: u32, fill: impl FnOnce(&mut Self)) {
        self.u32(id);
        self.bytes(&[0; 8]);
        let start = self.0.len();
        fill(self);
        let length = (self.0.len() - start) as u64;
        self.0[start - 8..start].copy_from_slice(&length.to_le_bytes());
    }

    pub fn finish(self) -> Vec<u8> {
        self.0
    }

    pub fn bytes(&mut self, bytes: &[u8]) {
        self.0.extend_from_slice(bytes);
    }

    pub fn u32(&mut self, value: u32) {
        self.bytes(&value.to_le_bytes());
    }

    pub fn count(&mut self, count: usize) {
        self.u32(count.try_into().expect("BN254 circuits have at most 2^28 rows"));
    }

    pub fn integer(&mut self, integer: BigInt<4>) {
        integer.0.iter().for_each(|limb| self.bytes(&limb.to_le_bytes()));
    }

    pub fn modulus<F: PrimeField<BigInt = BigInt<4>>>(&mut self) {
        self.count(FIELD_BYTES);
        self.integer(F::MODULUS);
    }

    pub fn points<C: Curve>(&mut self, points: &[Affine<C>]) {
        for (x, y) in points.iter().map(|point| point.xy().unwrap_or_default()) {
            x.write(self);
            y.write(self);
        }
    }
}

/// A curve whose points a file can hold: G1 or G2.
pub trait Curve: SWCurveConfig<BaseField: Coordinate> {}
impl<C: SWCurveConfig<BaseField: Coordinate>> Curve for C {}

/// A point's coordinate as a file stores it: in Montgomery form with R = 2^256, which is also
/// arkworks' own.
pub trait Coordinate: Sized {
    const BYTES: usize;
    fn read(reader: &mut Reader<'_>) -> Result<Self, FormatError>;
    fn write(&self, writer: &mut Writer);
}

impl Coordinate for Fq {
    const BYTES: usize = FIELD_BYTES;

    fn read(reader: &mut Reader<'_>) -> Result<Self, FormatError> {
        reader.residue::<Fq>().map(Fq::new_unchecked)
    }

    fn write(&self, writer: &mut Writer) {
        writer.integer(self.0);
    }
}

impl Coordinate for Fq2 {
    const BYTES: usize = 2 * FIELD_BYTES;

    fn read(reader: &mut Reader<'_>) -> Result<Self, FormatError> {
        Ok(Fq2::new(Fq::read(reader)?, Fq::read(reader)?))
    }

    fn write(&self, writer: &mut Writer) {
        self.c0.write(writer);
        self.c1.write(writer);
    }
}
