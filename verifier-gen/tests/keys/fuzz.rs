//! Damaged files never make a reader panic, and a damaged key never verifies.

use std::fs;
use std::path::Path;

use ark_serialize::CanonicalSerialize;
use fogbound_prover::{Prover, ProvingKey, json, wtns};
use testkit::fuzz;
use verifier_gen::{R1cs, ceremony, check_key, checks, files};

use crate::{CUBE, ceremony_key, powers, rng, witness};

#[test]
fn damaged_files_never_panic_a_reader_or_verify() {
    fuzz_every_reader(300);
}

#[test]
#[ignore = "long"]
fn thousands_of_damaged_files_never_panic_a_reader_or_verify() {
    fuzz_every_reader(20_000);
}

fn fuzz_every_reader(cases: u64) {
    let key = ceremony_key(&["Ada"]);
    let circuit = R1cs::of(CUBE).unwrap();
    let powers = powers(4, 0);
    fuzz::run(".zkey", cases, &[key.to_zkey()], |file| {
        let Ok(read) = ProvingKey::from_zkey(file) else { return false };
        if ceremony::verify(read.clone(), &circuit, &powers, &|_| ()).is_ok() {
            assert!(read.points == key.points && read.a == key.a && read.b == key.b);
        }
        // `fog-prove` takes a key that nobody has verified.
        let prover = Prover::new(read);
        if let Ok(proof) = prover.prove(&witness(), &mut rng()) {
            assert!(prover.verify(&proof, &witness()[1..=circuit.inputs]));
        }
        true
    });
    fuzz::run(".wtns", cases, &[wtns::write(&witness())], |file| {
        let read = wtns::read(file);
        read.inspect(|read| assert_eq!(wtns::read(&wtns::write(read)).unwrap(), *read)).is_ok()
    });

    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("file");
    let on_disk = |name, samples: &[Vec<u8>], read: &dyn Fn(&Path) -> anyhow::Result<()>| {
        fuzz::run(name, cases, samples, |file| {
            fs::write(&path, file).unwrap();
            read(&path).inspect_err(|error| assert!(error.to_string().contains("file"))).is_ok()
        });
    };
    files::write_r1cs(&path, &circuit).unwrap();
    on_disk(".r1cs", &[fs::read(&path).unwrap()], &|path| {
        let read = files::read_r1cs(path)?;
        if read.variables == circuit.variables {
            checks::audit_witness(&read, &witness());
        }
        Ok(())
    });

    let verifying = &key.points.vk;
    let prover = Prover::new(ceremony_key(&["Ada"]));
    let proof = prover.prove(&witness(), &mut rng()).unwrap();
    on_disk("verifying keys", &forms(verifying, &json::verifying_key(verifying)), &|path| {
        files::read_verifying_key(path).map(|read| check_key(&read).unwrap())
    });
    on_disk("proofs", &forms(&proof, &json::proof(&proof)), &|path| {
        let read = files::read_proof(path)?;
        assert_eq!(prover.verify(&read, &witness()[1..=circuit.inputs]), read == proof);
        Ok(())
    });
    let inputs = json::public_inputs(&witness()).to_string();
    on_disk("public inputs", &[inputs.into()], &|path| files::read_inputs(path).map(drop));
}

/// Serialises a value as snarkjs writes it, and in arkworks' two forms.
fn forms(value: &impl CanonicalSerialize, json: &serde_json::Value) -> [Vec<u8>; 3] {
    let [mut short, mut long] = [Vec::new(), Vec::new()];
    value.serialize_compressed(&mut short).unwrap();
    value.serialize_uncompressed(&mut long).unwrap();
    [json.to_string().into(), short, long]
}
