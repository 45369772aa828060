//! snarkjs as the independent judge, in both directions.

use ark_bn254::Fr;
use fogbound_prover::{Prover, json};
use verifier_gen::ceremony::Transcript;
use verifier_gen::{R1cs, files};

use crate::command::Folder;
use crate::{CUBE, rng, witness};

impl Folder {
    fn snarkjs(&self, arguments: &str) -> Result<String, String> {
        self.run(testkit::tool("snarkjs"), arguments)
    }

    /// Derives the first key of `cube.r1cs` with both tools, and compares them. Gives the arguments
    /// that name its sources.
    fn start_with_both(&self) -> String {
        let sources = self.sources();
        self.verifier_gen(&format!("ceremony start {sources} -o 0.zkey")).unwrap();
        self.snarkjs("groth16 setup cube.r1cs cube.ptau theirs.zkey").unwrap();
        let [ours, theirs] =
            ["0.zkey", "theirs.zkey"].map(|key| files::read_zkey(self.path(key)).unwrap());
        assert!(ours.points == theirs.points && ours.a == theirs.a && ours.b == theirs.b);
        assert_eq!(Transcript::of(&ours), Transcript::of(&theirs));
        sources
    }
}

/// Checks the number, name, hash and beacon of each listed contribution against `snarkjs zkey verify`.
fn assert_listed_as_by_snarkjs(listed: &str, theirs: &str) {
    let theirs = theirs.replace(char::is_whitespace, "");
    let mut records: Vec<&str> = theirs.split("contribution#").skip(1).collect();
    records.reverse();
    let lines: Vec<&str> = listed.lines().filter(|line| line.starts_with("Contribution")).collect();
    assert_eq!(lines.len(), records.len());
    for (line, record) in lines.into_iter().zip(records) {
        let (heading, rest) = record.split_once(':').unwrap();
        let (number, name) = heading.split_at(1);
        let after = |label: &str| {
            let value = rest.split_once(label)?.1;
            value.split(|c: char| !matches!(c, '0'..='9' | 'a'..='f')).next()
        };
        let beacon = after("Beacongenerator:").zip(after("BeaconiterationsExp:"));
        let beacon = beacon.map(|(value, power)| format!(" (beacon {value}, 2^{power} hashes)"));
        let (beacon, hash) = (beacon.unwrap_or_default(), &rest[..128]);
        assert_eq!(line, format!("Contribution {number}, {name:?}{beacon}: {hash}"));
    }
}

#[test]
fn snarkjs_and_verifier_gen_take_turns_in_one_ceremony() {
    let folder = Folder::new();
    folder.snarkjs("powersoftau new bn128 4 empty.ptau").unwrap();
    folder.snarkjs("powersoftau contribute empty.ptau raw.ptau -e=entropy").unwrap();
    folder.refuses("ceremony start cube.r1cs raw.ptau -o 0.zkey", "not prepared");
    folder.snarkjs("powersoftau prepare phase2 raw.ptau cube.ptau").unwrap();
    folder.snarkjs("wtns check cube.r1cs cube.wtns").unwrap();
    let sources = folder.start_with_both();
    let step =
        |arguments: &str| folder.verifier_gen(&format!("{arguments} {}", folder.source_flags()));

    step("ceremony contribute 0.zkey -o 1.zkey --name Zoë").unwrap();
    folder.snarkjs("zkey contribute 1.zkey 2.zkey -n=Bo -e=entropy").unwrap();
    step("ceremony beacon 2.zkey 0x0102 -o 3.zkey --name ours").unwrap();
    folder.snarkjs("zkey beacon 3.zkey 4.zkey 0a0b0c 11 -n=theirs").unwrap();
    folder.snarkjs("zkey export bellman 4.zkey challenge").unwrap();
    folder.snarkjs("zkey bellman contribute bn128 challenge response -e=entropy").unwrap();
    folder.snarkjs("zkey import bellman 4.zkey response key.zkey").unwrap();
    let verify =
        |key: &str| folder.verifier_gen(&format!("ceremony verify {sources} {key}")).unwrap();
    assert!(verify("key.zkey").contains("bellman") && !verify("4.zkey").contains("bellman"));
    step("ceremony contribute key.zkey").unwrap();

    let ours = verify("key.zkey");
    let theirs = folder.snarkjs("zkey verify cube.r1cs cube.ptau key.zkey").unwrap();
    assert!(theirs.contains("ZKey Ok") && theirs.contains("Zoë") && ours.contains("\"Bo\""));
    let key = files::read_zkey(folder.path("key.zkey")).unwrap();
    let contributions = Transcript::of(&key).unwrap().contributions;
    assert_eq!(contributions.len(), 6);
    for hash in contributions.iter().map(|contribution| contribution.hash().to_string()) {
        assert!(ours.contains(&hash) && theirs.replace(char::is_whitespace, "").contains(&hash));
    }

    let listed = folder.verifier_gen("ceremony list key.zkey").unwrap();
    assert!(listed.lines().take(7).eq(ours.lines().take(7)), "{listed}");
    assert_listed_as_by_snarkjs(&listed, &theirs);

    folder.snarkjs("zkey export verificationkey key.zkey theirs.json").unwrap();
    folder.verifier_gen("export-key key.zkey -o ours.json").unwrap();
    let [ours, theirs] =
        ["ours.json", "theirs.json"].map(|name| files::read_json(folder.path(name)).unwrap());
    assert_eq!(ours, theirs);

    folder.snarkjs("groth16 prove key.zkey cube.wtns proof.json public.json").unwrap();
    folder.verifier_gen("verify theirs.json proof.json public.json").unwrap();
    let calldata = folder.snarkjs("zkey export soliditycalldata public.json proof.json");
    assert_eq!(folder.verifier_gen("calldata proof.json public.json"), calldata);

    let proof = Prover::new(key).prove(&witness(), &mut rng()).unwrap();
    folder.write("proof.json", json::proof(&proof).to_string());
    for (inputs, valid) in [([27, 8], true), ([27, 9], false)] {
        folder.write("public.json", json::public_inputs(&inputs.map(Fr::from)).to_string());
        let verdict = folder.snarkjs("groth16 verify theirs.json public.json proof.json");
        assert_eq!(verdict.is_ok(), valid, "{verdict:?}");
    }
}

fn first_keys_agree(rows: usize, power: u32) {
    let folder = Folder::new();
    let mut circuit = R1cs::of(CUBE).unwrap();
    for matrix in [&mut circuit.a, &mut circuit.b, &mut circuit.c] {
        matrix.resize(rows, Vec::new());
    }
    files::write_r1cs(folder.path("cube.r1cs"), &circuit).unwrap();
    folder.write("cube.ptau", testkit::powers::ptau(power, power.into()));
    folder.start_with_both();
}

#[test]
fn the_circuit_hash_agrees_where_snarkjs_reads_past_its_powers() {
    first_keys_agree(1 << 14, 15);
}

#[test]
#[ignore = "long"]
fn the_circuit_hash_agrees_with_snarkjs_from_8192_to_65536_rows() {
    for (rows, power) in [(1 << 13, 14), (1 << 14, 16), (1 << 15, 16), (1 << 16, 17)] {
        first_keys_agree(rows, power);
    }
}
