//! `verifier-gen ceremony list`, which reads a key's history and nothing else.

use std::fs::File;
use std::io::{Seek, SeekFrom, Write};

use ark_bn254::G1Affine;
use ark_ec::AffineRepr;
use verifier_gen::ceremony::{Beacon, apply_beacon};

use crate::command::Folder;
use crate::{ceremony_key, verified_key};

fn list(key: Vec<u8>) -> Result<String, String> {
    let folder = Folder::new();
    folder.write("key.zkey", key);
    folder.verifier_gen("ceremony list key.zkey")
}

#[test]
fn a_cheaters_key_is_listed_like_the_honest_one_and_never_called_valid() {
    let mut key = ceremony_key(&["Ada", "Bo"]);
    let honest = list(key.to_zkey()).unwrap();
    key.points.delta_g1 = G1Affine::generator();
    assert_eq!(list(key.to_zkey()).unwrap(), honest);
    assert!(honest.contains("Contribution 2, \"Bo\": "), "{honest}");
    assert!(honest.contains("Nothing was verified") && !honest.contains("valid"), "{honest}");
}

#[test]
fn a_name_cannot_add_a_line_or_steer_the_terminal() {
    let output = list(ceremony_key(&["\x1b[2J\u{202e}\r\nThe key is valid."]).to_zkey()).unwrap();
    assert!(output.contains(r#"1, "\u{1b}[2J\u{202e}\r\nThe key is valid.": "#), "{output:?}");
    assert_eq!(output.lines().count(), 3);
}

#[test]
fn a_key_without_a_secret_is_called_forgeable() {
    let mut key = verified_key(&[]);
    assert!(list(key.key().to_zkey()).unwrap().contains("no contribution. Anyone can forge"));
    apply_beacon(&mut key, "end", Beacon { value: vec![1, 2], power: 10 }, &|_| ()).unwrap();
    let output = list(key.key().to_zkey()).unwrap();
    assert!(output.contains("Contribution 1, \"end\" (beacon 0102, 2^10 hashes): "), "{output}");
    assert!(output.contains("only beacons. Anyone can forge"), "{output}");
}

#[test]
fn a_file_that_is_no_whole_groth16_key_is_refused() {
    const PROTOCOL_AT: usize = 24;
    let key = ceremony_key(&["Ada"]).to_zkey();
    let mut plonk = key.clone();
    plonk[PROTOCOL_AT] = 2;
    for (file, cause) in [
        (plonk, "not Groth16"),
        (key[..key.len() - 1].to_vec(), "cut short"),
        (Vec::new(), "not a .zkey file"),
    ] {
        let message = list(file).unwrap_err();
        assert!(message.contains("key.zkey") && message.contains(cause), "{message}");
    }
}

#[test]
fn a_terabyte_before_the_history_is_skipped() {
    const GAP: u64 = 1 << 40;
    let key = ceremony_key(&["Ada"]).to_zkey();
    let (header, sections) = key.split_at(12);
    let mut header = header.to_vec();
    header[8] += 1;
    header.extend([&99u32.to_le_bytes()[..], &GAP.to_le_bytes()].concat());

    let folder = Folder::new();
    let mut file = File::create(folder.path("huge.zkey")).unwrap();
    file.write_all(&header).unwrap();
    // The gap takes no room on the disk.
    file.seek(SeekFrom::Current(GAP as i64)).unwrap();
    file.write_all(sections).unwrap();
    assert_eq!(folder.verifier_gen("ceremony list huge.zkey").unwrap(), list(key).unwrap());
}
