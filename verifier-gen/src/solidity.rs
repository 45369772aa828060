//! Solidity verifiers, with snarkjs's `verifyProof` signature.

use ark_bn254::Fr;
use fogbound_prover::{Proof, VerifyingKey};

use crate::UnsoundKey;
use crate::evm::{Word, argument_words, key_words};

/// The most public inputs that a verifier may have. With more, a verifier built without the
/// optimiser nears the 24,576 bytes that Ethereum allows.
pub const MAX_INPUTS: usize = 200;

const VERIFIER: &str = include_str!("../templates/Verifier.sol");
const ANY_KEY_VERIFIER: &str = include_str!("../templates/AnyKeyVerifier.sol");
const TEST: &str = include_str!("../templates/Verifier.t.sol");

/// Why nothing was emitted.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs, reason = "each message documents its variant")]
pub enum EmitError {
    #[error("{0:?} cannot name a contract: use a capital letter, then letters, digits or _")]
    Name(String),
    #[error(
        "a contract holds at most {MAX_INPUTS} public inputs, not {0}: hash them in the circuit"
    )]
    TooManyInputs(usize),
    #[error(transparent)]
    Key(#[from] UnsoundKey),
}

/// Writes the source of a verifier that holds `key` as constants.
pub fn verifier(name: &str, key: &VerifyingKey) -> Result<String, EmitError> {
    let words = key_words(key)?;
    let inputs = key.gamma_abc_g1.len() - 1;
    let constant = |(name, word): (String, Word)| {
        format!("    uint256 private constant {name} = {};", const_hex::encode_prefixed(word))
    };
    let constants: Vec<String> = key_names(inputs).into_iter().zip(words).map(constant).collect();
    let accumulate = |n: usize| {
        let term = format!("INPUT{n}_X, INPUT{n}_Y, input[{}]", n - 1);
        format!("        if (!_accumulate(pairs, {term})) return false;\n")
    };
    Ok(fill(VERIFIER, name, inputs)?
        .replace("{{key}}", &constants.join("\n"))
        .replace("{{accumulate}}", &(1..=inputs).map(accumulate).collect::<String>()))
}

/// Writes the source of a verifier whose `verifyProof` takes [`key_words`] as its first argument.
///
/// One deployed contract then serves every key of the circuit.
pub fn verifier_for_any_key(name: &str, inputs: usize) -> Result<String, EmitError> {
    fill(ANY_KEY_VERIFIER, name, inputs)
}

/// Writes the source of a forge test, which needs no library, for the verifier in the file
/// `import`.
pub fn forge_test(
    name: &str,
    import: &str,
    proof: &Proof,
    inputs: &[Fr],
) -> Result<String, EmitError> {
    check_name(name)?;
    let literal = |word| format!("        uint256({})", const_hex::encode_prefixed(word));
    let words: Vec<String> = argument_words(proof, inputs).into_iter().map(literal).collect();
    let escape = |byte: u8| match byte {
        b' ' | b'-'..=b'9' | b'A'..=b'Z' | b'_' | b'a'..=b'z' => char::from(byte).to_string(),
        _ => format!("\\x{byte:02x}"),
    };
    Ok(TEST
        .replace("{{count}}", &words.len().to_string())
        .replace("{{words}}", &words.join(",\n"))
        .replace("{{name}}", name)
        .replace("{{import}}", &import.bytes().map(escape).collect::<String>()))
}

/// Fills in a verifier's name and its number of inputs. What the template has between `{{if inputs}}`
/// and `{{end}}` is left out when there are no inputs.
fn fill(template: &str, name: &str, inputs: usize) -> Result<String, EmitError> {
    check_name(name)?;
    if inputs > MAX_INPUTS {
        return Err(EmitError::TooManyInputs(inputs));
    }
    let sections = template.split("{{if inputs}}").flat_map(|part| part.split("{{end}}"));
    let kept = sections.enumerate().filter(|(at, _)| inputs > 0 || at % 2 == 0);
    Ok(kept
        .map(|(_, section)| section)
        .collect::<String>()
        .replace("{{inputs}}", &inputs.to_string())
        .replace("{{name}}", name))
}

/// Refuses a name that is not an identifier with a capital first. No keyword starts with a capital.
fn check_name(name: &str) -> Result<(), EmitError> {
    let is_word = name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
    let fits = is_word && name.starts_with(|c: char| c.is_ascii_uppercase());
    fits.then_some(()).ok_or_else(|| EmitError::Name(name.to_owned()))
}

/// The names of the key's words, in the order of [`key_words`].
fn key_names(inputs: usize) -> Vec<String> {
    let g1 = |point: &str| ["X", "Y"].map(|part| format!("{point}_{part}"));
    let g2 = |point: &str| ["X1", "X0", "Y1", "Y0"].map(|part| format!("NEG_{point}_{part}"));
    let mut names = g1("ALPHA").to_vec();
    names.extend(["BETA", "GAMMA", "DELTA"].into_iter().flat_map(g2));
    names.extend((0..=inputs).flat_map(|n| g1(&format!("INPUT{n}"))));
    names
}
