use fogbound_prover::{FormatError, ProvingKey};

use crate::key;

#[test]
fn a_key_is_read_back_as_it_was_written() {
    assert_eq!(ProvingKey::from_zkey(&key().to_zkey()), Ok(key()));
}

#[test]
fn every_truncation_of_a_zkey_is_an_error() {
    let file = key().to_zkey();
    assert_eq!(ProvingKey::from_zkey(b"wtns"), Err(FormatError::WrongKind("zkey")));
    for length in 4..file.len() {
        assert_eq!(ProvingKey::from_zkey(&file[..length]), Err(FormatError::Truncated));
    }
}

#[test]
fn damage_to_the_header_is_named() {
    let invalid = |what| FormatError::Invalid { section: 2, what };
    for (at, bytes, error) in [
        (4, 9, FormatError::Version(9)),
        (20, u32::MAX, FormatError::Truncated),
        (24, 2, FormatError::NotGroth16),
        (28, 1, FormatError::RepeatedSection(1)),
        (44, 0, FormatError::WrongCurve),
        (112, u32::MAX, FormatError::SectionSize(5)),
        (116, u32::MAX, invalid("more public inputs than variables")),
        (120, 1 << 27, FormatError::SectionSize(9)),
        (120, 12, invalid("an impossible domain size")),
        (124, 0, invalid("a point that is not on the curve")),
        (152, u32::MAX, invalid("a number outside its field")),
    ] {
        let mut file = key().to_zkey();
        file[at..at + 4].copy_from_slice(&bytes.to_le_bytes());
        assert_eq!(ProvingKey::from_zkey(&file), Err(error), "at {at}");
    }
}
