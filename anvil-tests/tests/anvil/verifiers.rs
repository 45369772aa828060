//! Standalone verifiers for circom circuits, against snarkjs's proofs and snarkjs's verifiers.

use std::fs;
use std::path::Path;
use std::process::Command;

use alloy::primitives::{Address, Bytes, U256};
use ark_bn254::{Fq, Fq2, Fr, G1Affine, G2Affine};
use ark_ff::PrimeField;
use fogbound::chain::{Chain, Transaction, development_wallet};
use pollster::FutureExt;
use rand::SeedableRng;
use rand_chacha::ChaCha20Rng;
use serde_json::{Map, Value, json};
use verifier_gen::ceremony::{contribute, start};
use verifier_gen::{Proof, evm, files, solidity};

use crate::support::{Anvil, TestPowers};

const SIZES: [usize; 4] = [0, 1, 4, 40];

/// The creation code of the one contract in each source.
fn compile(sources: &Map<String, Value>, mut settings: Value, folder: &Path) -> Value {
    settings["outputSelection"] = json!({"*": {"*": ["evm.bytecode.object"]}});
    let request = json!({"language": "Solidity", "sources": sources, "settings": settings});
    fs::write(folder.join("request"), request.to_string()).unwrap();
    let mut solc = Command::new(testkit::root().join("scripts/solc"));
    let output = solc.stdin(fs::File::open(folder.join("request")).unwrap()).output().unwrap();
    let reply: Value = serde_json::from_slice(&output.stdout).unwrap();
    assert!(reply["errors"].is_null(), "{:#}", reply["errors"]);
    reply["contracts"].clone()
}

fn deploy(anvil: &Anvil, compiled: &Value) -> Address {
    let code = compiled["Groth16Verifier"]["evm"]["bytecode"]["object"].as_str().unwrap();
    let creation = Transaction::create(code.parse::<Bytes>().unwrap());
    anvil.chain.send(&development_wallet(0), creation).block_on().unwrap().created.unwrap()
}

/// What a verifier answers to a call with this much gas, unless it reverts.
fn answer(anvil: &Anvil, verifier: Address, call: &[u8], gas: u64) -> Option<bool> {
    let call =
        json!({"to": verifier, "data": Bytes::copy_from_slice(call), "gas": U256::from(gas)});
    let word = anvil.chain.request("eth_call", json!([call, "latest"])).block_on().ok()?;
    Some(serde_json::from_value::<U256>(word).unwrap() == U256::ONE)
}

fn gas(anvil: &Anvil, verifier: Address, call: &[u8]) -> u64 {
    let data = Bytes::copy_from_slice(call);
    let call = Transaction { to: Some(verifier), data, gas: Some(3_000_000), ..Default::default() };
    anvil.chain.send(&development_wallet(0), call).block_on().unwrap().gas
}

fn tamperings(proof: &Proof, inputs: &[Fr]) -> Vec<Vec<u8>> {
    let honest = evm::calldata(proof, inputs);
    let mut calls = Vec::new();
    for word in 0..8 + inputs.len() {
        let modulus = U256::from_limbs(if word < 8 { Fq::MODULUS.0 } else { Fr::MODULUS.0 });
        for change in [U256::ONE, modulus] {
            let mut call = honest.clone();
            let bytes = &mut call[4 + 32 * word..][..32];
            bytes.copy_from_slice(&(U256::from_be_slice(bytes) + change).to_be_bytes::<32>());
            calls.push(call);
        }
    }
    let mut swapped_limbs = honest;
    swapped_limbs[68..196].chunks_mut(64).for_each(|coordinate| coordinate.rotate_left(32));
    calls.push(swapped_limbs);
    let stray = (1u64..).find_map(|x| G2Affine::get_point_from_x_unchecked(Fq2::from(x), true));
    let proofs = [
        Proof::default(),
        Proof { a: G1Affine::identity(), ..*proof },
        Proof { a: -proof.a, ..*proof },
        Proof { a: proof.c, c: proof.a, ..*proof },
        Proof { b: stray.unwrap(), ..*proof },
    ];
    calls.extend(proofs.iter().map(|proof| evm::calldata(proof, inputs)));
    calls
}

fn resists_tampering(anvil: &Anvil, verifier: Address, proof: &Proof, inputs: &[Fr]) {
    let honest = evm::calldata(proof, inputs);
    let forgeries = tamperings(proof, inputs);
    assert_eq!(answer(anvil, verifier, &honest, 1_000_000), Some(true));
    assert_eq!(
        answer(anvil, verifier, &[&honest[..], &[0xff; 64]].concat(), 1_000_000),
        Some(true)
    );
    assert_eq!(answer(anvil, verifier, &honest[..honest.len() - 1], 1_000_000), None);
    for (at, forgery) in forgeries.iter().enumerate() {
        assert_eq!(answer(anvil, verifier, forgery, 1_000_000), Some(false), "forgery {at}");
    }
    for gas in (25_000..520_000).step_by(9_001) {
        for forgery in [&forgeries[0], &forgeries[forgeries.len() - 3]] {
            assert_ne!(answer(anvil, verifier, forgery, gas), Some(true), "{gas} gas");
        }
    }
}

#[test]
fn verifiers_accept_snarkjs_proofs_reject_tampering_and_cost_no_more() {
    let anvil = Anvil::start();
    let folder = tempfile::tempdir().unwrap();
    let powers = TestPowers::new(7);
    let [zkey, theirs, proof, public] = ["key.zkey", "theirs.sol", "proof.json", "public.json"]
        .map(|name| folder.path().join(name).display().to_string());
    let mut sources = Map::new();
    let proofs = SIZES.map(|size| {
        let fixture = format!("{}/tests/anvil/circom/{size}", env!("CARGO_MANIFEST_DIR"));
        let circuit = files::read_r1cs(format!("{fixture}.r1cs")).unwrap();
        let mut key = start(&circuit, &powers.open(), &|_| ()).unwrap();
        contribute(&mut key, "", &mut ChaCha20Rng::seed_from_u64(0), &|_| ()).unwrap();
        let key = key.into_key();
        fs::write(&zkey, key.to_zkey()).unwrap();
        let witness = format!("{fixture}.wtns");
        testkit::run("snarkjs", &["groth16", "prove", &zkey, &witness, &proof, &public]).unwrap();

        let ours = solidity::verifier("Groth16Verifier", &key.points.vk).unwrap();
        sources.insert(format!("ours-{size}"), json!({"content": ours}));
        // With no inputs, snarkjs's verifier does not compile.
        if size > 0 {
            testkit::run("snarkjs", &["zkey", "export", "solidityverifier", &zkey, &theirs])
                .unwrap();
            let theirs = fs::read_to_string(&theirs).unwrap();
            sources.insert(format!("theirs-{size}"), json!({"content": theirs}));
        }
        (files::read_proof(&proof).unwrap(), files::read_inputs(&public).unwrap())
    });

    let optimised = json!({"enabled": true, "runs": 200});
    for (mode, settings) in [
        ("no optimiser", json!({})),
        ("optimiser", json!({"optimizer": optimised})),
        ("via IR", json!({"optimizer": optimised, "viaIR": true})),
    ] {
        let compiled = compile(&sources, settings, folder.path());
        for (size, (proof, inputs)) in SIZES.into_iter().zip(&proofs) {
            assert_eq!(inputs.len(), size);
            let ours = deploy(&anvil, &compiled[format!("ours-{size}")]);
            let call = evm::calldata(proof, inputs);
            resists_tampering(&anvil, ours, proof, inputs);
            let theirs = compiled.get(format!("theirs-{size}")).map(|theirs| {
                let theirs = deploy(&anvil, theirs);
                assert_eq!(answer(&anvil, theirs, &call, 1_000_000), Some(true));
                gas(&anvil, theirs, &call)
            });
            let ours = gas(&anvil, ours, &call);
            println!("{mode}, {size} inputs: {ours} gas, snarkjs {theirs:?}");
            assert!(
                theirs.is_none_or(|theirs| ours <= theirs),
                "{mode}, {size}: {ours}, {theirs:?}"
            );
        }
    }
}

#[test]
fn the_largest_verifier_deploys_without_the_optimiser() {
    let anvil = Anvil::start();
    let folder = tempfile::tempdir().unwrap();
    let mut key =
        crate::support::keys().prover(&fogbound::battleship::TURN).unwrap().verifying_key().clone();
    let rng = &mut rand::thread_rng();
    key.gamma_abc_g1.resize_with(solidity::MAX_INPUTS + 1, || ark_ff::UniformRand::rand(rng));
    let source = json!({"content": solidity::verifier("Groth16Verifier", &key).unwrap()});
    let compiled = compile(&Map::from_iter([("A".to_owned(), source)]), json!({}), folder.path());
    let size = anvil.code(deploy(&anvil, &compiled["A"])).len();
    assert!((15_000..=24_576).contains(&size), "{size}");
}
