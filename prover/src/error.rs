use std::io;

/// Why a file could not be read.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs, reason = "each message documents its variant")]
pub enum FormatError {
    #[error("this is not a .{0} file")]
    WrongKind(&'static str),
    #[error("format version {0} is not supported")]
    Version(u32),
    #[error("the file is cut short, or a length in it is wrong")]
    Truncated,
    #[error("{0}")]
    Io(io::ErrorKind),
    #[error("section {0} is missing")]
    MissingSection(u32),
    #[error("section {0} appears twice")]
    RepeatedSection(u32),
    #[error("section {0} does not have the size that the header gives it")]
    SectionSize(u32),
    #[error("the key is for PLONK or FFLONK, not Groth16")]
    NotGroth16,
    #[error("the file is not for the BN254 curve")]
    WrongCurve,
    #[error("section {section} holds {what}")]
    Invalid { section: u32, what: &'static str },
}

impl From<io::Error> for FormatError {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::UnexpectedEof => Self::Truncated,
            kind => Self::Io(kind),
        }
    }
}

/// Why no proof was made.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs, reason = "each message documents its variant")]
pub enum ProveError {
    #[error("the witness has {found} values, but the circuit has {expected}")]
    WitnessLength { expected: usize, found: usize },
    #[error("the witness does not satisfy the circuit, or its key is damaged")]
    Unsatisfied,
}
