//! Reads a `.zkey` piece by piece, straight into a back end's layout.
//!
//! The file is never in memory as a whole. The B points in G1 and the transcript are not read at
//! all, since no proof needs them.

use std::io::{Read, Seek, SeekFrom};
use std::sync::{Mutex, PoisonError};

use ark_bn254::{Fq, Fr, g1, g2};
use ark_ff::Field;
use rayon::prelude::*;

use super::format::*;
use crate::FormatError;
use crate::backend::{Backend, Line};
use crate::binfile::{Index, OFF_CURVE, Reader};
use crate::layout::Layout;
use crate::msm::{Bases, Group, RawBases};
use crate::query::Query;
use crate::rows::{Batch, Rows, TERMS_AT_ONCE};

/// More bytes than the header of a Groth16 key has.
const HEADER_BYTES: usize = 1024;
/// The number of bytes of points that are read at once.
const POINT_BYTES_AT_ONCE: usize = 1 << 15;

/// A file that any thread can read.
pub trait Source: Read + Seek + Send {}
impl<T: Read + Seek + Send> Source for T {}

/// An open `.zkey`, whose sections have the sizes that its header gives them.
pub struct ZkeyFile<'a> {
    sections: OpenSections<'a>,
    header: Header,
    terms: usize,
}

struct OpenSections<'a> {
    file: Mutex<&'a mut dyn Source>,
    index: Index,
}

impl OpenSections<'_> {
    /// Reads at most `length` bytes of a section, from `offset` on.
    fn read<'a>(
        &self,
        section: u32,
        offset: u64,
        length: usize,
        buffer: &'a mut Vec<u8>,
    ) -> Result<Reader<'a>, FormatError> {
        let span = self.index.span(section)?;
        let start = span.start + offset;
        buffer.resize(span.end.saturating_sub(start).min(length as u64) as usize, 0);
        let mut file = self.file.lock().unwrap_or_else(PoisonError::into_inner);
        file.seek(SeekFrom::Start(start))?;
        file.read_exact(buffer)?;
        Ok(Reader { section, rest: buffer })
    }

    fn expect_size(&self, section: u32, bytes: u64) -> Result<(), FormatError> {
        let span = self.index.span(section)?;
        (span.end - span.start == bytes).then_some(()).ok_or(FormatError::SectionSize(section))
    }
}

impl<'a> ZkeyFile<'a> {
    /// Reads the header and the verifying key, and checks the size of every section.
    pub fn open(file: &'a mut dyn Source) -> Result<Self, FormatError> {
        let index = Index::read(&mut *file, "zkey", 1)?;
        let sections = OpenSections { file: Mutex::new(file), index };
        let buffer = &mut Vec::new();
        Header::check_protocol(sections.read(PROTOCOL, 0, 4, buffer)?)?;
        let mut header = Header::read(sections.read(HEADER, 0, HEADER_BYTES, buffer)?)?;
        let public = header.inputs + 1;
        for (section, lines) in [
            (INPUT_POINTS, public as u64),
            (A_POINTS, header.variables as u64),
            (B1_POINTS, header.variables as u64),
            (B2_POINTS, 2 * header.variables as u64),
            (L_POINTS, (header.variables - public) as u64),
            (H_POINTS, header.domain as u64),
        ] {
            sections.expect_size(section, lines * size_of::<Line>() as u64)?;
        }
        let terms = sections.read(COEFFICIENTS, 0, 4, buffer)?.count()?;
        sections.expect_size(COEFFICIENTS, 4 + terms as u64 * TERM_BYTES as u64)?;
        let input_points = sections.read(INPUT_POINTS, 0, usize::MAX, buffer)?;
        header.verifying_key.gamma_abc_g1 = input_points.points(public)?;
        Ok(Self { sections, header, terms })
    }

    /// Reads the matrices and the points, and checks that each point is on its curve.
    pub fn lay_out<B: Backend>(&self, backend: B) -> Result<Layout<B>, FormatError> {
        let Header { variables, inputs, domain, ref verifying_key, .. } = self.header;
        let private = variables - inputs - 1;
        let a = || {
            self.query(backend, &[(A_POINTS, variables)], RawBases::<g1::Config>::new(variables))
        };
        let b = || {
            let mut bases = RawBases::<g2::Config>::new(variables + 1);
            bases.push_point(&verifying_key.delta_g2);
            self.query(backend, &[(B2_POINTS, variables)], bases)
        };
        let c = || {
            let sections = [(L_POINTS, private), (H_POINTS, domain)];
            self.query(backend, &sections, RawBases::new(private + domain))
        };
        let ((rows, a), (b, c)) =
            rayon::join(|| rayon::join(|| self.rows(backend), a), || rayon::join(b, c));
        Ok(Layout {
            verifying_key: verifying_key.clone(),
            variables,
            a: a?,
            b: b?,
            c: c?,
            rows: rows?,
        })
    }

    /// Adds some sections to `bases`. Each is given with its number of points.
    fn query<G: Group, B: Backend>(
        &self,
        backend: B,
        sections: &[(u32, usize)],
        mut bases: RawBases<G>,
    ) -> Result<Query<G, B>, FormatError> {
        let buffer = &mut Vec::new();
        let mut starts = Vec::new();
        for &(section, count) in sections {
            starts.push(bases.count());
            let bytes = count as u64 * (G::DEGREE * size_of::<Line>()) as u64;
            for offset in (0..bytes).step_by(POINT_BYTES_AT_ONCE) {
                let mut points =
                    self.sections.read(section, offset, POINT_BYTES_AT_ONCE, buffer)?;
                let mut lines = [Line::default(); 2];
                while !points.rest.is_empty() {
                    for line in &mut lines[..G::DEGREE] {
                        *line = Line([points.residue::<Fq>()?.0, points.residue::<Fq>()?.0]);
                    }
                    bases.push(&lines[..G::DEGREE]);
                }
            }
        }
        let bases = Bases::of(backend, bases);
        let Some(bad) = bases.first_off_curve() else { return Ok(Query::plain(bases)) };
        let (section, _) = sections[starts.partition_point(|&start| start <= bad) - 1];
        Err(FormatError::Invalid { section, what: OFF_CURVE })
    }

    fn rows<B: Backend>(&self, backend: B) -> Result<Rows<B>, FormatError> {
        let stored_one = Fr::new(Fr::ONE.0);
        let batch = |(buffer, terms): &mut (Vec<u8>, Vec<_>), first: usize| {
            let offset = 4 + first as u64 * TERM_BYTES as u64;
            let bytes = TERMS_AT_ONCE * TERM_BYTES;
            let mut records = self.sections.read(COEFFICIENTS, offset, bytes, buffer)?;
            terms.clear();
            terms.reserve(records.rest.len() / TERM_BYTES);
            while !records.rest.is_empty() {
                terms.push(self.header.term(&mut records)?);
            }
            Ok(Batch::new(backend, terms, stored_one))
        };
        let firsts = (0..self.terms).into_par_iter().step_by(TERMS_AT_ONCE);
        let batches: Result<_, FormatError> = firsts.map_init(Default::default, batch).collect();
        Ok(Rows::new(backend, batches?, self.header.domain))
    }
}
