use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use ark_bn254::{Bn254, Fr};
use ark_groth16::Groth16;
use ark_serialize::{CanonicalSerialize, Compress};
use fogbound_prover::{Prover, json};
use serde_json::json;
use tempfile::TempDir;
use verifier_gen::ceremony::{Beacon, apply_beacon};
use verifier_gen::{R1cs, evm, files};

use crate::{CUBE, ceremony_key, digest_of, rng, verified_key, witness};

/// A folder with `cube.r1cs` and `cube.wtns`, in which to run commands.
pub struct Folder(TempDir);

impl Folder {
    pub fn new() -> Self {
        let folder = Self(TempDir::new().unwrap());
        files::write_r1cs(folder.path("cube.r1cs"), &R1cs::of(CUBE).unwrap()).unwrap();
        files::write_witness(folder.path("cube.wtns"), &witness()).unwrap();
        folder
    }

    fn with_proof() -> Self {
        let folder = Self::new();
        let key = ceremony_key(&[""]);
        folder.write("key.zkey", key.to_zkey());
        let proof = Prover::new(key).prove(&witness(), &mut rng()).unwrap();
        folder.write("proof.json", json::proof(&proof).to_string());
        folder.write("public.json", r#"["27", "8"]"#);
        folder
    }

    /// Writes `cube.ptau`, and gives the flags with which a contribution names its sources.
    pub fn add_powers(&self, power: u32) -> String {
        self.write("cube.ptau", testkit::powers::ptau(power, 0));
        self.source_flags()
    }

    pub fn source_flags(&self) -> String {
        format!("--r1cs {}", self.sources().replace("cube.ptau", "--ptau cube.ptau"))
    }

    /// The arguments with which `start` and `verify` name their sources.
    pub fn sources(&self) -> String {
        format!("cube.r1cs cube.ptau --trust-ptau {}", digest_of(&self.path("cube.ptau")))
    }

    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::write(self.path(name), contents).unwrap();
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    /// Runs a command in the folder, and returns what it printed, on success and on failure.
    pub fn run(&self, mut command: Command, arguments: &str) -> Result<String, String> {
        let output = command.args(arguments.split(' ')).current_dir(&self.0).output().unwrap();
        let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        if output.status.success() { Ok(text) } else { Err(text) }
    }

    pub fn verifier_gen(&self, arguments: &str) -> Result<String, String> {
        self.run(Command::new(env!("CARGO_BIN_EXE_verifier-gen")), arguments)
    }

    #[track_caller]
    pub fn refuses(&self, arguments: &str, cause: &str) {
        let message = self.verifier_gen(arguments).unwrap_err();
        assert!(message.starts_with("error: ") && message.contains(cause), "{message}");
    }
}

fn serialised(value: &impl CanonicalSerialize, compress: Compress) -> Vec<u8> {
    let mut bytes = Vec::new();
    value.serialize_with_mode(&mut bytes, compress).unwrap();
    bytes
}

#[test]
fn every_form_of_a_key_gives_the_same_contract() {
    let folder = Folder::with_proof();
    let key = ceremony_key(&[""]).points;
    folder.verifier_gen("solidity key.zkey -o expected.sol").unwrap();
    folder.verifier_gen("export-key key.zkey -o key.json").unwrap();
    let text = String::from_utf8(folder.read("key.json")).unwrap();
    let windows = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let mut forms = vec![windows.encode_utf16().flat_map(u16::to_le_bytes).collect()];
    forms.extend([text, windows].map(String::into_bytes));
    for compress in [Compress::Yes, Compress::No] {
        forms.extend([serialised(&key.vk, compress), serialised(&key, compress)]);
    }
    for form in forms {
        folder.write("key", form);
        folder.verifier_gen("solidity key -o found.sol").unwrap();
        assert!(folder.read("found.sol") == folder.read("expected.sol"));
        folder.verifier_gen("verify key proof.json public.json").unwrap();
    }
}

#[test]
fn a_key_and_a_proof_from_stock_arkworks_verify() {
    let folder = Folder::with_proof();
    let rng = &mut rng();
    let key = Groth16::<Bn254>::generate_random_parameters_with_reduction(CUBE, rng).unwrap();
    let proof = Groth16::<Bn254>::create_random_proof_with_reduction(CUBE, &key, rng).unwrap();
    folder.write("key.bin", serialised(&key.vk, Compress::Yes));
    folder.write("proof.bin", serialised(&proof, Compress::Yes));
    folder.verifier_gen("verify key.bin proof.bin public.json").unwrap();
    folder.refuses("verify key.zkey proof.bin public.json", "invalid");
}

#[test]
fn a_forgeable_or_malformed_key_writes_nothing() {
    let folder = Folder::new();
    let honest = ceremony_key(&[""]);
    let mut only_beacon = verified_key(&[]);
    apply_beacon(&mut only_beacon, "", Beacon { value: vec![1], power: 10 }, &|_| ()).unwrap();
    let edited = |pointer: &str, value| {
        let mut key = json::verifying_key(&honest.points.vk);
        *key.pointer_mut(pointer).unwrap() = value;
        key.to_string().into_bytes()
    };
    let mut endless = serialised(&honest.points.vk, Compress::Yes);
    endless[224..232].copy_from_slice(&(1u64 << 40).to_le_bytes());
    for (key, cause) in [
        (ceremony_key(&[]).to_zkey(), "delta is ±gamma"),
        (only_beacon.key().to_zkey(), "only beacons"),
        (crate::key().to_zkey(), "development key"),
        (honest.to_zkey()[..900].to_vec(), "cut short"),
        (edited("/vk_alpha_1/0", json!("5")), "\"vk_alpha_1\": the point is not on the curve"),
        (edited("/vk_alpha_1/2", json!("0")), "alpha is the identity"),
        (edited("/IC/1/0", json!("1; selfdestruct")), "point 1 of \"IC\": expected a whole number"),
        (edited("/nPublic", json!(3)), "nPublic"),
        (edited("/curve", json!("bls12381")), "not BN254"),
        (edited("/protocol", json!("plonk")), "not Groth16"),
        (endless, "damaged"),
        ("[".repeat(100_000).into_bytes(), "recursion limit"),
        (Vec::new(), "damaged"),
    ] {
        folder.write("key", key);
        folder.refuses("solidity key -o Verifier.sol", cause);
        assert!(!folder.path("Verifier.sol").exists());
    }
}

#[test]
fn verify_names_what_is_wrong_with_the_inputs() {
    let folder = Folder::with_proof();
    let alias = "21888242871839275222246405745257275088548364400416034343698204186575808495625";
    folder.write("public.json", r#"[27, "0x08"]"#);
    folder.verifier_gen("verify key.zkey proof.json public.json").unwrap();
    folder.refuses("verify key.zkey public.json proof.json", "the proof comes first");
    for (inputs, cause) in [
        (json!(["27", "9"]), "invalid"),
        (json!(["27"]), "takes 2 public inputs, not 1"),
        (json!(["27", alias]), "input 1: the number is not below"),
        (json!(["27", ""]), "input 1: expected a whole number"),
    ] {
        folder.write("public.json", inputs.to_string());
        folder.refuses("verify key.zkey proof.json public.json", cause);
    }
    let with_test = "solidity key.zkey -o A.sol --test A.t.sol --proof proof.json";
    folder.refuses(with_test, "needs a valid proof");
    assert!(!folder.path("A.sol").exists());
}

#[test]
fn a_proof_is_read_as_other_provers_write_it() {
    let folder = Folder::with_proof();
    let proof = files::read_proof(folder.path("proof.json")).unwrap();
    let mut words = evm::proof_words(&proof).map(const_hex::encode_prefixed);
    folder.write("packed.json", json!(words).to_string());
    assert_eq!(files::read_proof(folder.path("packed.json")).unwrap(), proof);
    words.swap(2, 3);
    folder.write("packed.json", json!(words).to_string());
    folder.refuses("verify key.zkey packed.json public.json", "eight numbers are no proof");

    for name in ["proof.json", "public.json"] {
        folder.write(name, [folder.read(name), vec![0; 90]].concat());
    }
    folder.verifier_gen("verify key.zkey proof.json public.json").unwrap();
    folder.write("none.json", "null\0\0\0\0");
    assert_eq!(files::read_inputs(folder.path("none.json")).unwrap(), []);

    folder.write("gnark.json", r#"{"G1": {"Alpha": {"X": 1, "Y": 2}, "K": []}, "G2": {}}"#);
    folder.refuses("solidity gnark.json -o A.sol", "a key in gnark's JSON");
    folder.write("gnark.json", r#"{"Ar": {"X": 1, "Y": 2}, "Krs": {}, "Bs": {}}"#);
    folder.refuses("verify key.zkey gnark.json public.json", "a proof in gnark's JSON");
}

#[test]
fn a_proof_under_a_weak_key_is_judged_with_a_warning() {
    let folder = Folder::with_proof();
    folder.write("false.json", r#"["28", "8"]"#);
    assert!(
        !folder.verifier_gen("verify key.zkey proof.json public.json").unwrap().contains("warning")
    );
    for (key, weakness) in [(ceremony_key(&[]), "±gamma"), (crate::key(), "development key")] {
        folder.write("key.zkey", key.to_zkey());
        let proof = Prover::new(key).prove(&witness(), &mut rng()).unwrap();
        folder.write("proof.json", json::proof(&proof).to_string());
        let valid = folder.verifier_gen("verify key.zkey proof.json public.json").unwrap();
        let invalid = folder.verifier_gen("verify key.zkey proof.json false.json").unwrap_err();
        assert!(valid.contains("The proof is valid") && invalid.contains("is invalid"));
        for text in [valid, invalid] {
            assert!(
                text.contains("warning: anyone can forge") && text.contains(weakness),
                "{text}"
            );
        }
    }
}

#[test]
fn a_huge_file_is_refused_without_being_read() {
    let folder = Folder::with_proof();
    // No machine could hold this, and it takes no room on the disk.
    fs::File::create(folder.path("junk")).unwrap().set_len(1 << 40).unwrap();
    for (command, cause) in [
        ("solidity junk -o A.sol", "malformed"),
        ("verify key.zkey junk public.json", "over 16 MiB"),
        ("verify key.zkey proof.json junk", "over 16 MiB"),
        ("check junk cube.wtns", "not a .r1cs file"),
        ("check cube.r1cs junk", "not a .wtns file"),
        ("check cube.r1cs cube.wtns --sym junk", "over 16 MiB, so it is not from the compilation"),
        ("check cube.r1cs cube.wtns --allow junk", "over 64 MiB"),
        ("ceremony list junk", "not a .zkey file"),
        ("ceremony verify cube.r1cs junk junk", "not a .zkey file"),
        ("ceremony verify cube.r1cs junk key.zkey", "not a .ptau file"),
    ] {
        folder.refuses(command, cause);
    }
}

#[test]
fn no_mistake_in_the_arguments_overwrites_a_key() {
    let folder = Folder::with_proof();
    let sources = folder.add_powers(3);
    folder.write("other.zkey", "somebody's work");
    let key = folder.read("key.zkey");
    folder.refuses("solidity key.zkey -o ./key.zkey", "overwritten");
    folder.refuses("export-key key.zkey -o other.zkey", "a name for a key");
    folder.refuses("ceremony start cube.r1cs cube.ptau -o key.zkey", "exists");
    folder.refuses(&format!("ceremony contribute key.zkey -o other.zkey {sources}"), "exists");
    folder.refuses(&format!("ceremony beacon key.zkey 0xzz {sources}"), "not hex");
    folder.refuses("ceremony contribute key.zkey", "--r1cs <FILE>");
    assert!(folder.read("key.zkey") == key && folder.read("other.zkey") == b"somebody's work");
}

/// The limit on file size kills the process in the middle of its write.
#[cfg(unix)]
#[test]
fn an_interrupted_step_leaves_the_last_key() {
    let folder = Folder::with_proof();
    let key = folder.read("key.zkey");
    let mut limited = Command::new("sh");
    limited.args(["-c", "ulimit -f 1; exec \"$0\" \"$@\"", env!("CARGO_BIN_EXE_verifier-gen")]);
    let contribute = format!("ceremony contribute key.zkey {}", folder.add_powers(4));
    assert!(folder.run(limited, &contribute).is_err());
    assert!(folder.read("key.zkey") == key);
    assert!(folder.verifier_gen(&contribute).unwrap().contains("Contribution 2"));
}

#[test]
fn unknown_powers_of_tau_must_be_trusted_by_their_digest() {
    let folder = Folder::new();
    folder.write("cube.ptau", testkit::powers::ptau(3, 0));
    let start = "ceremony start cube.r1cs cube.ptau -o key.zkey";
    let digest = digest_of(&folder.path("cube.ptau"));
    folder.refuses(start, &digest.to_string());
    folder.refuses(&format!("{start} --trust-ptau {}", "0".repeat(128)), "hez_final_08.ptau");
    folder.verifier_gen(&format!("{start} --trust-ptau {digest}")).unwrap();
}

#[test]
fn check_names_the_broken_constraint() {
    let folder = Folder::new();
    let mut witness = witness();
    folder.verifier_gen("check cube.r1cs cube.wtns").unwrap();
    witness[2] += Fr::from(1);
    files::write_witness(folder.path("cube.wtns"), &witness).unwrap();
    folder.refuses("check cube.r1cs cube.wtns", "constraint 3 does not hold");
    files::write_witness(folder.path("cube.wtns"), &witness[..2]).unwrap();
    folder.refuses("check cube.r1cs cube.wtns", "has 2 values");
}
