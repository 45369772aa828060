use std::fs;

use ark_bn254::Fr;
use fogbound_prover::{Prover, json};

use crate::{key, rng, witness};

#[test]
fn snarkjs_reads_our_key_and_judges_our_proofs() {
    let folder = tempfile::tempdir().unwrap();
    let [zkey, vk, public, proof] = ["key.zkey", "vk.json", "public.json", "proof.json"]
        .map(|name| folder.path().join(name).display().to_string());
    fs::write(&zkey, key().to_zkey()).unwrap();
    xtask::run("snarkjs", &["zkey", "export", "verificationkey", &zkey, &vk]).unwrap();

    let made = Prover::new(key()).prove(&witness(), &mut rng()).unwrap();
    fs::write(&proof, json::proof(&made).to_string()).unwrap();
    for (inputs, valid) in [([27, 8], true), ([27, 9], false)] {
        fs::write(&public, json::public_inputs(&inputs.map(Fr::from)).to_string()).unwrap();
        let verdict = xtask::run("snarkjs", &["groth16", "verify", &vk, &public, &proof]);
        assert_eq!(verdict.is_ok(), valid, "{verdict:?}");
    }
}
