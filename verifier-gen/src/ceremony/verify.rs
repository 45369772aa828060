use ark_bn254::{G1Affine, G2Affine, g1, g2};
use ark_ec::AffineRepr;
use fogbound_prover::ProvingKey;

use super::circuit_hash::circuit_hash;
use super::h_section::{self, TopComponent};
use super::powers::{ALPHA_TAU_G1, BETA_G2, BETA_TAU_G1};
use super::start::{Bases, terms};
use super::{CeremonyError, Powers, Transcript, sections};
use crate::development::is_development_key;
use crate::progress::{self, Report};
use crate::{R1cs, UnsoundKey, check_key};

/// A key of which every point follows from a circuit, powers of tau and the key's contributions. Only
/// such a key can be given a secret:
///
/// ```compile_fail,E0308
/// # use verifier_gen::{ProvingKey, ceremony};
/// fn add_to(key: &mut ProvingKey) {
///     ceremony::contribute(key, "Ada", &mut rand::rngs::OsRng, &|_| ());
/// }
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct VerifiedKey {
    pub(super) key: ProvingKey,
    pub(super) transcript: Transcript,
    pub(super) in_bellman_form: bool,
}

impl VerifiedKey {
    /// Borrows the proving key.
    pub fn key(&self) -> &ProvingKey {
        &self.key
    }

    /// Gives up the proving key, to prove with or to change.
    pub fn into_key(self) -> ProvingKey {
        self.key
    }

    /// The key's history. Whether any contributor was honest is for the caller to judge.
    pub fn transcript(&self) -> &Transcript {
        &self.transcript
    }

    /// Whether the key passed only thanks to [`Tolerance::bellman_form`].
    pub fn is_in_bellman_form(&self) -> bool {
        self.in_bellman_form
    }
}

/// What [`verify_with`] lets pass. The default is nothing, and no choice lets a chosen point in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tolerance {
    /// Lets the key hold no secret contribution, as when the caller is about to make the first.
    pub no_secret_yet: bool,
    /// Lets the one component of the H points that no proof uses be zero, as bellman's format
    /// leaves it. Such a key is safe only if an honest contributor verified the very file that they
    /// added to.
    pub bellman_form: bool,
    /// Skips the check of the circuit hash, which saves deriving the L points.
    ///
    /// That hash ties a contribution to its circuit. Without it, a cheater can have a contribution
    /// made for a circuit of their own design, and pass it off as one for the real circuit. So set
    /// this only if you built the circuit yourself, and rely on nobody's contribution but your own.
    pub any_circuit_hash: bool,
}

/// Checks that all of `key` follows from `circuit`, `powers` and its contributions, and that at
/// least one of those claims a secret.
pub fn verify(
    key: ProvingKey,
    circuit: &R1cs,
    powers: &Powers,
    report: Report<'_>,
) -> Result<VerifiedKey, CeremonyError> {
    verify_with(Tolerance::default(), key, circuit, powers, report)
}

/// Makes the checks of [`verify`], apart from those that `tolerance` waives.
pub fn verify_with(
    tolerance: Tolerance,
    key: ProvingKey,
    circuit: &R1cs,
    powers: &Powers,
    report: Report<'_>,
) -> Result<VerifiedKey, CeremonyError> {
    if is_development_key(&key.points.vk) {
        return Err(UnsoundKey::Development.into());
    }
    check_shape(&key, circuit)?;
    let transcript = Transcript::of(&key)?;
    transcript.check(&key, report)?;
    powers.check_serves(circuit)?;
    check_header(&key, powers)?;

    let count = progress::counter(report, "checking the key", sections::PARTS + 1);
    let bases = Bases::load(powers, circuit.domain_size())?;
    let (others, top) = rayon::join(
        || sections::check(&key, &circuit.c, &bases, &count),
        || h_section::check(&key, powers),
    );
    others?;
    let in_bellman_form = top? == TopComponent::Zero;
    if in_bellman_form && !tolerance.bellman_form {
        return Err(CeremonyError::BellmanForm);
    }
    count(1);

    if !tolerance.any_circuit_hash {
        let first_l = if transcript.contributions.is_empty() {
            key.points.l_query.clone()
        } else {
            derive_first_l(&key, circuit, &bases, report)
        };
        if transcript.circuit_hash != circuit_hash(&key.points, &first_l, powers)? {
            return Err(CeremonyError::OtherCircuit("circuit hashes"));
        }
    }
    if !tolerance.no_secret_yet {
        check_secret(&key, &transcript)?;
    }
    Ok(VerifiedKey { key, transcript, in_bellman_form })
}

/// Derives the L points before any contribution. They are the only ones that the circuit hash
/// covers and that a later key does not show.
fn derive_first_l(
    key: &ProvingKey,
    circuit: &R1cs,
    bases: &Bases,
    report: Report<'_>,
) -> Vec<G1Affine> {
    let matrices = [&key.a, &key.b, &circuit.c];
    let total = matrices.map(terms).iter().sum();
    let count = progress::counter(report, "checking the circuit hash", total);
    bases.mixed_points(matrices, circuit.variables, &count).split_off(circuit.inputs + 1)
}

/// Checks the matrices, and that no section has a point too many or too few.
fn check_shape(key: &ProvingKey, circuit: &R1cs) -> Result<(), CeremonyError> {
    let points = &key.points;
    let public = circuit.inputs + 1;
    if (points.vk.gamma_abc_g1.len(), key.variables()) != (public, circuit.variables) {
        return Err(CeremonyError::OtherCircuit("numbers of inputs or variables"));
    }
    if !circuit.has_key_matrices(&key.a, &key.b) {
        return Err(CeremonyError::OtherCircuit("constraints"));
    }
    let lengths = [
        ("B1 section", points.b_g1_query.len(), circuit.variables),
        ("B2 section", points.b_g2_query.len(), circuit.variables),
        ("L section", points.l_query.len(), circuit.variables - public),
        ("H section", points.h_query.len(), circuit.domain_size()),
    ];
    match lengths.into_iter().find(|(_, found, expected)| found != expected) {
        Some((section, ..)) => Err(CeremonyError::Changed(section)),
        None => Ok(()),
    }
}

/// Checks the single points that no contribution changes.
fn check_header(key: &ProvingKey, powers: &Powers) -> Result<(), CeremonyError> {
    let vk = &key.points.vk;
    let is_same = vk.alpha_g1 == powers.point::<g1::Config>(ALPHA_TAU_G1, 0)?
        && key.points.beta_g1 == powers.point::<g1::Config>(BETA_TAU_G1, 0)?
        && vk.beta_g2 == powers.point::<g2::Config>(BETA_G2, 0)?
        && vk.gamma_g2 == G2Affine::generator();
    is_same.then_some(()).ok_or(CeremonyError::OtherPowers)
}

fn check_secret(key: &ProvingKey, transcript: &Transcript) -> Result<(), CeremonyError> {
    if transcript.contributions.is_empty() {
        return Err(CeremonyError::NoContribution);
    }
    if transcript.has_only_beacons() {
        return Err(UnsoundKey::OnlyBeacons.into());
    }
    Ok(check_key(&key.points.vk)?)
}
