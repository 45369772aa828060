//! Powers of tau for a test.

use std::fs;
use std::path::Path;

use tempfile::NamedTempFile;
use verifier_gen::ceremony::{CeremonyError, Hash, Powers};

/// A `.ptau` from a public seed, in place of a published one.
pub struct TestPowers {
    pub digest: Hash,
    file: NamedTempFile,
}

impl TestPowers {
    pub fn new(power: u32) -> Self {
        let file = NamedTempFile::new_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
        fs::write(&file, testkit::powers::ptau(power, 0)).unwrap();
        match Powers::open(file.path(), &[], &|_| ()) {
            Err(CeremonyError::UntrustedPowers(digest)) => Self { digest, file },
            other => panic!("{:?}", other.err()),
        }
    }

    pub fn path(&self) -> &Path {
        self.file.path()
    }

    pub fn open(&self) -> Powers {
        Powers::open(self.path(), &[self.digest], &|_| ()).unwrap()
    }
}
