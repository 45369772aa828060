use ark_bn254::{Bn254, Fq, Fq2, G1Affine, G2Affine};
use ark_ec::AffineRepr;
use ark_groth16::Groth16;
use fogbound_prover::VerifyingKey;
use verifier_gen::development::is_development_key;
use verifier_gen::solidity::{self, EmitError};
use verifier_gen::{UnsoundKey, check_key, evm};

use crate::{CUBE, key, rng};

#[test]
fn forgeable_and_malformed_keys_are_refused() {
    use UnsoundKey::*;
    fn outside_the_subgroup() -> G2Affine {
        (1u64..).find_map(|x| G2Affine::get_point_from_x_unchecked(Fq2::from(x), true)).unwrap()
    }
    type Damage = fn(&mut VerifyingKey);
    let cases: [(Damage, UnsoundKey); 12] = [
        (|key| key.delta_g2 = key.gamma_g2, Related("delta", "gamma")),
        (|key| key.delta_g2 = -key.gamma_g2, Related("delta", "gamma")),
        (
            |key| (key.gamma_g2, key.delta_g2) = (key.delta_g2, G2Affine::generator()),
            Related("delta", "the generator"),
        ),
        (|key| key.beta_g2 = key.delta_g2, Related("beta", "delta")),
        (|key| key.alpha_g1 = G1Affine::identity(), Identity("alpha")),
        (|key| key.beta_g2 = G2Affine::identity(), Identity("beta")),
        (|key| key.gamma_g2 = G2Affine::identity(), Identity("gamma")),
        (|key| key.delta_g2 = G2Affine::identity(), Identity("delta")),
        (|key| key.gamma_abc_g1[2] = G1Affine::identity(), UnboundInput(1)),
        (|key| key.gamma_abc_g1.clear(), Malformed),
        (|key| key.alpha_g1.y += Fq::from(1), Malformed),
        (|key| key.delta_g2 = outside_the_subgroup(), Malformed),
    ];
    assert_eq!(check_key(&key().points.vk), Ok(()));
    for (damage, refusal) in cases {
        let mut key = key().points.vk;
        damage(&mut key);
        assert_eq!(evm::key_words(&key), Err(refusal));
    }
}

#[test]
fn development_keys_are_known_by_their_fingerprint() {
    let development = key().points.vk;
    let real = Groth16::<Bn254>::generate_random_parameters_with_reduction(CUBE, &mut rng());
    let real = real.unwrap().vk;
    assert!(is_development_key(&development));
    assert!(!is_development_key(&real));
    assert!(is_development_key(&VerifyingKey { delta_g2: real.delta_g2, ..development }));
}

#[test]
fn a_name_cannot_smuggle_source_code() {
    let key = key().points.vk;
    assert!(solidity::verifier("Cube_2", &key).unwrap().contains("contract Cube_2 {"));
    for name in ["", "contract", "2Cube", "A {} contract B", "Ünicode"] {
        assert_eq!(solidity::verifier(name, &key), Err(EmitError::Name(name.into())));
    }
}

#[test]
fn a_path_cannot_smuggle_source_code() {
    let test =
        solidity::forge_test("A", "../a\";\n{{name}}é.sol", &Default::default(), &[]).unwrap();
    assert!(test.contains(r#"from "../a\x22\x3b\x0a\x7b\x7bname\x7d\x7d\xc3\xa9.sol";"#), "{test}");
}

#[test]
fn a_verifier_too_large_to_deploy_is_refused() {
    let count = solidity::MAX_INPUTS + 1;
    assert_eq!(solidity::verifier_for_any_key("A", count), Err(EmitError::TooManyInputs(count)));
}
