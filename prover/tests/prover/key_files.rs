//! A key that is read piece by piece, against the same file read as a whole.

use std::io::Cursor;

use fogbound_prover::binfile::Index;
use fogbound_prover::{FormatError, Options, Prover, ProvingKey};
use rand::seq::SliceRandom;

use crate::{circuit, rng};

const TERM_BYTES: usize = 44;

fn read(file: &[u8]) -> Result<Prover, FormatError> {
    Prover::read_zkey(Cursor::new(file), Options::default())
}

fn section(file: &[u8], number: u32) -> std::ops::Range<usize> {
    let span = Index::read(Cursor::new(file), "zkey", 1).unwrap().span(number).unwrap();
    span.start as usize..span.end as usize
}

/// The key has several batches of terms, so some rows lie in two of them.
#[test]
fn terms_in_any_order_give_the_same_proof() {
    let (key, witness) = circuit(900, 2, 0);
    let mut file = key.to_zkey();
    let expected = Prover::new(key).prove(&witness, &mut rng(0)).unwrap();
    assert_eq!(read(&file).unwrap().prove(&witness, &mut rng(0)).unwrap(), expected);

    let span = section(&file, 4);
    let (terms, _) = file[span.start + 4..span.end].as_chunks_mut::<TERM_BYTES>();
    assert!(terms.len() > 10_000);
    terms.shuffle(&mut rng(1));
    assert_eq!(read(&file).unwrap().prove(&witness, &mut rng(0)).unwrap(), expected);
}

#[test]
fn damage_gets_the_same_error_from_both_readers() {
    let file = circuit(600, 2, 0).0.to_zkey();
    let error_of = |file: &[u8]| {
        let error = read(file).err();
        assert_eq!(error, ProvingKey::from_zkey(file).err());
        error.expect("the damage is found").to_string()
    };
    let changed = |at: usize, byte: u8| {
        let mut file = file.clone();
        file[at] ^= byte;
        file
    };
    for number in [3, 5, 7, 8, 9] {
        let span = section(&file, number);
        for at in [span.start, span.end - 32] {
            let off_curve = format!("section {number} holds a point that is not on the curve");
            assert_eq!(error_of(&changed(at, 1)), off_curve);
            assert!(error_of(&changed(at + 31, 0x80)).contains("outside its field"));
        }
    }
    let last_term = section(&file, 4).end - TERM_BYTES;
    for at in [0, 7, 11] {
        assert!(error_of(&changed(last_term + at, 2)).contains("a term outside the circuit"));
    }
    assert!(error_of(&changed(last_term + 43, 0x80)).contains("outside its field"));
    assert!(error_of(&changed(section(&file, 4).start, 1)).contains("section 4 does not have"));
    for length in (4..file.len()).step_by(9973) {
        assert!(error_of(&file[..length]).contains("cut short"));
    }
}

#[test]
fn no_damaged_file_panics_the_reader_or_gives_a_false_proof() {
    let (key, witness) = circuit(20, 2, 0);
    let honest = Prover::new(key.clone());
    testkit::fuzz::run(".zkey", 300, &[key.to_zkey()], |file| {
        let Ok(prover) = read(file) else { return false };
        if let Ok(proof) = prover.prove(&witness, &mut rng(0))
            && prover.verifying_key() == honest.verifying_key()
        {
            assert_eq!(proof, honest.prove(&witness, &mut rng(0)).unwrap());
        }
        true
    });
}
