//! Solidity verifiers, with snarkjs's `verifyProof` signature.

use crate::R1cs;

const TEMPLATE: &str = include_str!("../templates/Verifier.sol");

/// Why no verifier was emitted.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs, reason = "each message documents its variant")]
pub enum EmitError {
    #[error("{0:?} cannot name a contract: use a capital letter, then letters, digits or _")]
    Name(String),
    #[error("the circuit has no public input, so nothing would bind its proofs to a purpose")]
    NoInputs,
}

/// The source of a verifier for `circuit` whose key is its constructor's argument.
///
/// One compiled contract then serves any ceremony's key: append [`crate::evm::key_words`] to its
/// creation code.
pub fn verifier(name: &str, circuit: &R1cs) -> Result<String, EmitError> {
    let is_word = name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
    if !is_word || !name.starts_with(|c: char| c.is_ascii_uppercase()) {
        return Err(EmitError::Name(name.to_owned()));
    }
    if circuit.inputs == 0 {
        return Err(EmitError::NoInputs);
    }
    let accumulate: Vec<String> = (1..=circuit.inputs)
        .map(|n| {
            let term = format!("INPUT{n}_X, INPUT{n}_Y, input[{}]", n - 1);
            format!("        if (!_accumulate(sum, {term})) return false;")
        })
        .collect();
    Ok(TEMPLATE
        .replace("{{inputs}}", &circuit.inputs.to_string())
        .replace("{{key}}", &key_as_immutables(&key_names(circuit.inputs)))
        .replace("{{accumulate}}", &accumulate.join("\n"))
        .replace("{{name}}", name))
}

/// The names of the key's words, in the order of [`crate::evm::key_words`].
fn key_names(inputs: usize) -> Vec<String> {
    let g1 = |point: &str| ["X", "Y"].map(|part| format!("{point}_{part}"));
    let g2 = |point: &str| ["X1", "X0", "Y1", "Y0"].map(|part| format!("NEG_{point}_{part}"));
    let mut names = g1("ALPHA").to_vec();
    names.extend(["BETA", "GAMMA", "DELTA"].into_iter().flat_map(g2));
    names.extend((0..=inputs).flat_map(|n| g1(&format!("INPUT{n}"))));
    names
}

fn key_as_immutables(names: &[String]) -> String {
    let mut lines: Vec<String> =
        names.iter().map(|name| format!("    uint256 private immutable {name};")).collect();
    lines.push(format!("\n    constructor(uint256[{}] memory key) {{", names.len()));
    lines.extend(names.iter().enumerate().map(|(at, name)| format!("        {name} = key[{at}];")));
    lines.push("    }".to_owned());
    lines.join("\n")
}
