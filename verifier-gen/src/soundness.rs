use ark_bn254::G2Affine;
use ark_ec::AffineRepr;
use ark_serialize::Valid;
use fogbound_prover::VerifyingKey;

/// Why a verifying key must not guard anything.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs, reason = "each message documents its variant")]
pub enum UnsoundKey {
    #[error("the key is malformed: a point is missing, off its curve or outside its subgroup")]
    Malformed,
    #[error("anyone can forge proofs for this key: its {0} is the identity")]
    Identity(&'static str),
    #[error(
        "anyone can forge proofs for this key: its {0} is ±{1}, as if a set-up step was skipped"
    )]
    Related(&'static str, &'static str),
    #[error("anyone can forge proofs for this key: it is a development key, from a public seed")]
    Development,
    #[error(
        "anyone can forge proofs for this key: it holds only beacons, and no secret contribution"
    )]
    OnlyBeacons,
    #[error("the key does not bind public input {0}")]
    UnboundInput(usize),
}

/// Refuses a key that is malformed or plainly forgeable. Passing does not make a set-up honest.
pub fn check_key(key: &VerifyingKey) -> Result<(), UnsoundKey> {
    if key.check().is_err() || key.gamma_abc_g1.is_empty() {
        return Err(UnsoundKey::Malformed);
    }
    if key.alpha_g1.is_zero() {
        return Err(UnsoundKey::Identity("alpha"));
    }
    let beta = ("beta", key.beta_g2);
    let gamma = ("gamma", key.gamma_g2);
    let delta = ("delta", key.delta_g2);
    if let Some((name, _)) = [beta, gamma, delta].iter().find(|(_, point)| point.is_zero()) {
        return Err(UnsoundKey::Identity(name));
    }
    // Gamma may be the generator: snarkjs always leaves it so.
    let generator = ("the generator", G2Affine::generator());
    for (left, right) in [(delta, gamma), (delta, generator), (beta, gamma), (beta, delta)] {
        if left.1 == right.1 || left.1 == -right.1 {
            return Err(UnsoundKey::Related(left.0, right.0));
        }
    }
    match key.gamma_abc_g1[1..].iter().position(AffineRepr::is_zero) {
        Some(input) => Err(UnsoundKey::UnboundInput(input)),
        None => Ok(()),
    }
}
