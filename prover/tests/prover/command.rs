use std::fs;
use std::process::Command;

use fogbound_prover::{Fr, wtns};
use tempfile::TempDir;

use crate::circuit;

const USUAL: &str = "key.zkey witness.wtns proof.json public.json";

struct Project {
    folder: TempDir,
    witness: Vec<Fr>,
}

impl Project {
    fn new() -> Self {
        let (key, witness) = circuit(100, 2, 1);
        let project = Self { folder: TempDir::new().unwrap(), witness };
        fs::write(project.path("key.zkey"), key.to_zkey()).unwrap();
        fs::write(project.path("witness.wtns"), wtns::write(&project.witness)).unwrap();
        project
    }

    fn path(&self, name: &str) -> String {
        self.folder.path().join(name).display().to_string()
    }

    /// Runs `fog-prove`, and returns what it printed, or its error.
    fn prove(&self, arguments: &str) -> Result<String, String> {
        let mut command = Command::new(env!("CARGO_BIN_EXE_fog-prove"));
        let run = command.args(arguments.split(' ')).current_dir(&self.folder).output().unwrap();
        let [out, err] = [run.stdout, run.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        assert!(!err.contains("panicked"), "{err}");
        if run.status.success() { Ok(out) } else { Err(err) }
    }

    fn snarkjs(&self, arguments: &str) {
        let word = |word: &str| if word.contains('.') { self.path(word) } else { word.to_owned() };
        let words: Vec<String> = arguments.split(' ').map(word).collect();
        testkit::run("snarkjs", &words.iter().map(String::as_str).collect::<Vec<_>>()).unwrap();
    }

    fn json(&self, name: &str) -> serde_json::Value {
        serde_json::from_slice(&fs::read(self.path(name)).unwrap()).unwrap()
    }
}

#[test]
fn snarkjs_accepts_proofs_made_with_its_key_under_each_flag() {
    let project = Project::new();
    project.snarkjs("zkey contribute key.zkey theirs.zkey -e=entropy");
    project.snarkjs("zkey export verificationkey theirs.zkey vk.json");
    project.snarkjs("groth16 prove theirs.zkey witness.wtns their-proof.json their-public.json");
    for (flags, report) in
        [("", ""), (" --portable --repeat 3", "path: portable"), (" --repeat 2", "2 proofs: best")]
    {
        let printed = project
            .prove(&format!("theirs.zkey witness.wtns proof.json public.json{flags}"))
            .unwrap();
        assert!(printed.contains(report) && printed.is_empty() == report.is_empty(), "{printed}");
        project.snarkjs("groth16 verify vk.json public.json proof.json");
        assert_eq!(project.json("public.json"), project.json("their-public.json"));
        fs::remove_file(project.path("proof.json")).unwrap();
    }
}

#[test]
fn a_bad_file_gets_its_name_and_cause_and_nothing_is_written() {
    let project = Project::new();
    let [key, witness] =
        ["key.zkey", "witness.wtns"].map(|name| fs::read(project.path(name)).unwrap());
    let changed = |file: &[u8], at: usize, bytes: &[u8]| {
        [&file[..at], bytes, &file[at + bytes.len()..]].concat()
    };
    let mut wrong = project.witness.clone();
    *wrong.last_mut().unwrap() += Fr::from(1);

    for (name, contents, cause) in [
        ("key.zkey", key[..key.len() / 2].to_vec(), "\"key.zkey\": the file is cut short"),
        ("key.zkey", witness.clone(), "not a .zkey file"),
        ("key.zkey", Vec::new(), "not a .zkey file"),
        // Lengths that promise terabytes: of a section, of the variables, and of the witness.
        ("key.zkey", changed(&key, 16, &(1u64 << 42).to_le_bytes()), "a length in it is wrong"),
        ("key.zkey", changed(&key, 112, &[0xff; 4]), "section 5 does not have the size"),
        ("witness.wtns", changed(&witness, 60, &[0xff; 4]), "section 2 does not have the size"),
        ("witness.wtns", witness[..100].to_vec(), "\"witness.wtns\": the file is cut short"),
        ("witness.wtns", changed(&witness, 28, &[0]), "not for the BN254 curve"),
        ("witness.wtns", changed(&witness, 76, &[0xff; 32]), "a number outside its field"),
        (
            "witness.wtns",
            wtns::write(&project.witness[..50]),
            "has 50 values, but the circuit has 106",
        ),
        ("witness.wtns", wtns::write(&wrong), "does not satisfy"),
    ] {
        let good = fs::read(project.path(name)).unwrap();
        fs::write(project.path(name), contents).unwrap();
        let error = project.prove(USUAL).unwrap_err();
        assert!(error.contains(cause), "{error}");
        assert_eq!(fs::read_dir(&project.folder).unwrap().count(), 2);
        fs::write(project.path(name), good).unwrap();
    }
    assert!(project.prove(&USUAL.replace("key.", "none.")).unwrap_err().contains("none.zkey"));
}

#[test]
fn an_output_never_replaces_an_input_or_the_other_output() {
    let project = Project::new();
    for outputs in ["./key.zkey public.json", "proof.json witness.wtns", "same.json same.json"] {
        assert!(
            project
                .prove(&format!("key.zkey witness.wtns {outputs}"))
                .unwrap_err()
                .contains("both")
        );
    }
    assert!(project.prove(USUAL).is_ok());
}

#[cfg(unix)]
#[test]
fn a_key_may_come_through_a_pipe() {
    let project = Project::new();
    let script = r#"cat key.zkey | "$0" /dev/stdin witness.wtns proof.json public.json"#;
    let mut shell = Command::new("sh");
    shell.args(["-c", script, env!("CARGO_BIN_EXE_fog-prove")]).current_dir(&project.folder);
    assert!(shell.status().unwrap().success());
    assert_eq!(project.json("public.json")[0], project.witness[1].to_string());
}
