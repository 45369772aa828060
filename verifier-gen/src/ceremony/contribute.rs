use ark_bn254::{Fr, G1Affine, G2Affine};
use ark_ec::CurveGroup;
use ark_ff::{Field, UniformRand};
use fogbound_prover::columns::sum_g1;
use rand::{CryptoRng, RngCore};

use super::sampling::Sampler;
use super::transcript::challenge;
use super::{Beacon, CeremonyError, Contribution, VerifiedKey};
use crate::UnsoundKey;
use crate::progress::{self, Report};

/// Mixes a secret from `rng` into `key`. The secret is stored nowhere. On an error, `key` is as it was.
pub fn contribute(
    key: &mut VerifiedKey,
    name: &str,
    rng: &mut (impl RngCore + CryptoRng),
    report: Report<'_>,
) -> Result<Contribution, CeremonyError> {
    apply(key, name, None, (Fr::rand(rng), G1Affine::rand(rng)), report)
}

/// Mixes public randomness into `key`, so that its last contributor cannot have steered it.
pub fn apply_beacon(
    key: &mut VerifiedKey,
    name: &str,
    beacon: Beacon,
    report: Report<'_>,
) -> Result<Contribution, CeremonyError> {
    if !(1..=255).contains(&beacon.value.len()) || beacon.power < 10 {
        return Err(CeremonyError::BeaconParameters);
    }
    key.transcript.check_beacon_time(Some(&beacon))?;
    let drawn = beacon.draw(report);
    apply(key, name, Some(beacon), drawn, report)
}

fn apply(
    key: &mut VerifiedKey,
    name: &str,
    beacon: Option<Beacon>,
    (secret, point): (Fr, G1Affine),
    report: Report<'_>,
) -> Result<Contribution, CeremonyError> {
    // snarkjs cuts a longer name when it next writes the key.
    if name.encode_utf16().count() > 64 {
        return Err(CeremonyError::LongName);
    }
    let inverse = secret.inverse().ok_or(UnsoundKey::Identity("delta"))?;
    let VerifiedKey { key, transcript, .. } = key;
    let witness = [point, (point * secret).into_affine()];
    let challenge = challenge(&transcript.history(), witness);
    let challenge_point: G2Affine = Sampler::new(&challenge.0).point();
    let response = (challenge_point * secret).into_affine();

    let points = &mut key.points;
    let total = points.l_query.len() + points.h_query.len();
    let count = progress::counter(report, "contributing", total);
    for section in [&mut points.l_query, &mut points.h_query] {
        let diagonal: Vec<_> = (0..section.len()).map(|at| (inverse, at)).collect();
        let rows: Vec<_> = section.iter().copied().zip(diagonal.chunks(1)).collect();
        *section = sum_g1(&rows, rows.len(), &count);
    }
    points.delta_g1 = (points.delta_g1 * secret).into_affine();
    points.vk.delta_g2 = (points.vk.delta_g2 * secret).into_affine();

    let name = name.to_owned();
    let delta_after = points.delta_g1;
    let contribution = Contribution { name, beacon, delta_after, witness, challenge, response };
    contribution.append_to(&mut key.transcript, transcript.contributions.len());
    transcript.contributions.push(contribution.clone());
    Ok(contribution)
}
