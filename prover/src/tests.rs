//! Lists the library's unit tests, most of which run once on each back end.
//!
//! The standard harness cannot skip a test at run time, so on a CPU without AVX-512 IFMA it would
//! report that back end's tests as passed. This one reports them as ignored.

#[path = "../tests/prover/circuit.rs"]
pub mod circuit;

use std::fs;
use std::io::Cursor;
use std::path::Path;
use std::process::ExitCode;

use ark_bn254::{Fr, g1, g2};
use ark_ec::AffineRepr;
use libtest_mimic::{Arguments, Completion, Trial};

use crate::backend::{self, Backend, Portable, Software};
use crate::layout::{Layout, Maker};
use crate::pipeline::{AnyPipeline, Pipeline};
use crate::tables::Tabled;
use crate::zkey::ZkeyFile;
use crate::{Prover, ProvingKey, bulletproof, msm, quotient, roots};

/// A test's name, and the function that runs it on a back end.
type Test<B> = (String, fn(B));

/// Runs the tests that the command line selects.
pub fn run() -> ExitCode {
    let plain = |name: &str, test: fn()| {
        Trial::test(name, move || {
            test();
            Ok(())
        })
    };
    let mut trials = vec![
        plain("digits_add_up_to_their_scalar", msm::tests::digits_add_up_to_their_scalar),
        plain("no_source_file_uses_the_test_attribute", no_source_file_uses_the_test_attribute),
        plain("shapes_hold_their_gates", bulletproof::tests::shapes_hold_their_gates),
        plain("no_use_of_a_variable_is_untied", bulletproof::tests::no_use_of_a_variable_is_untied),
        plain("wires_that_break_a_tie_are_refused", bulletproof::tests::broken_ties_are_refused),
        plain(
            "every_item_moves_the_challenges",
            bulletproof::tests::every_item_moves_the_challenges,
        ),
        plain("padding_opens_no_hole", bulletproof::tests::padding_opens_no_hole),
        plain(
            "every_wire_is_masked_and_every_commitment_blinded",
            bulletproof::tests::every_wire_is_masked_and_every_commitment_blinded,
        ),
        plain(
            "the_last_challenge_joins_the_two_checks",
            bulletproof::tests::the_last_challenge_joins_the_two_checks,
        ),
    ];
    trials.extend(trials_on("portable", Some(Portable)));
    trials.extend(trials_on("software", Some(Software)));
    cfg_select! {
        target_arch = "x86_64" => {
            trials.extend(trials_on("avx2", backend::Avx2::detect()));
            trials.extend(trials_on("ifma", backend::Ifma::detect()));
        }
        _ => {}
    }
    libtest_mimic::run(&Arguments::from_args(), trials).exit_code()
}

/// Makes a trial of each test on one back end. Without the back end, each is reported as ignored.
fn trials_on<B: Backend>(name: &'static str, backend: Option<B>) -> impl Iterator<Item = Trial> {
    back_end_tests::<B>().into_iter().map(move |(test_name, test)| {
        Trial::ignorable_test(format!("{name}::{test_name}"), move || {
            let Some(backend) = backend else {
                return Ok(Completion::ignored_with("this CPU lacks the instructions"));
            };
            test(backend);
            Ok(Completion::Completed)
        })
    })
}

fn back_end_tests<B: Backend>() -> Vec<Test<B>> {
    let mut tests: Vec<Test<B>> = vec![
        ("arithmetic_agrees_with_arkworks".into(), backend::tests::arithmetic_agrees_with_arkworks),
        ("quotients_agree_with_arkworks".into(), quotient::tests::quotients_agree_with_arkworks),
        ("proofs_verify_with_and_without_tables".into(), proofs_verify_with_and_without_tables),
        ("masks_hide_colliding_bases".into(), masks_hide_colliding_bases),
        ("every_square_gets_its_root".into(), roots::tests::every_square_gets_its_root),
        ("bulletproofs_are_the_same".into(), bulletproof::tests::proofs_are_the_same_everywhere),
    ];
    tests.extend(group_tests::<g1::Config, B>("g1"));
    tests.extend(group_tests::<g2::Config, B>("g2"));
    tests
}

fn group_tests<G: msm::Group, B: Backend>(group: &str) -> [Test<B>; 6] {
    use msm::tests::*;
    let test = |name: &str, test: fn(B)| (format!("{group}::{name}"), test);
    [
        test("sums_are_right_at_every_short_length", sums_are_right_at_every_short_length::<G>),
        test("bases_may_be_equal_opposite_or_zero", bases_may_be_equal_opposite_or_zero::<G>),
        test("sums_are_right_over_several_blocks", sums_are_right_over_several_blocks::<G>),
        test("the_first_base_off_its_curve_is_found", the_first_base_off_its_curve_is_found::<G>),
        test("sparse_columns_have_the_right_sums", sparse_columns_have_the_right_sums::<G>),
        test(
            "multiples_of_the_generator_agree_with_arkworks",
            multiples_of_the_generator_agree_with_arkworks::<G>,
        ),
    ]
}

fn pipeline_of<B: Backend>(backend: B, key: &ProvingKey, maker: Maker) -> Pipeline<B> {
    Pipeline::new(backend, Layout::of(backend, key, maker))
}

/// The sizes lie on both sides of the smallest domain whose quotient is computed in lanes.
fn proofs_verify_with_and_without_tables<B: Backend>(backend: B) {
    for (constraints, seed) in [0, 1, 7, 8, 9, 28, 29, 30, 60, 61, 200, 515].into_iter().zip(0..) {
        let (key, witness) = circuit::circuit(constraints, seed as usize % 4, seed);
        // verifier-gen links the library as it is built without tests, whose types are distinct.
        let mut file = Cursor::new(key.to_zkey());
        let key = ProvingKey::from_zkey(file.get_ref()).unwrap();
        let streamed = ZkeyFile::open(&mut file).unwrap().lay_out(backend).unwrap();
        let streamed = Pipeline::new(backend, streamed);
        let inputs = &witness[1..=key.inputs()];
        let pipeline = pipeline_of(backend, &key, Maker::Trusted);
        let masked = pipeline_of(backend, &key, Maker::Opponent);
        let prove = || pipeline.prove(&witness, Fr::from(3), Fr::from(5));

        let proof = prove();
        assert!(Prover::new(key).verify(&proof, inputs), "{constraints} constraints");
        assert_eq!(masked.prove(&witness, Fr::from(3), Fr::from(5)), proof, "with masks");
        assert_eq!(streamed.prove(&witness, Fr::from(3), Fr::from(5)), proof, "from the file");
        while pipeline.grow_tables(99, 300) {
            assert_eq!(prove(), proof, "{constraints} constraints, with some tables");
        }
        assert_eq!(prove(), proof, "{constraints} constraints, with tables");
    }
}

/// In each query in turn, all bases are equal or opposite.
fn masks_hide_colliding_bases<B: Backend>(backend: B) {
    fn collide<P: AffineRepr>(bases: &mut [P]) {
        for (at, base) in bases.iter_mut().enumerate() {
            *base = if at % 3 == 0 { -P::generator() } else { P::generator() };
        }
    }
    let crafts: [fn(&mut ProvingKey); 4] = [
        |key| collide(&mut key.points.a_query),
        |key| collide(&mut key.points.b_g2_query),
        |key| collide(&mut key.points.l_query),
        |key| collide(&mut key.points.h_query),
    ];
    let (honest, witness) = circuit::circuit(60, 2, 0);
    for craft in crafts {
        let mut key = ProvingKey::from_zkey(&honest.to_zkey()).unwrap();
        craft(&mut key);
        let prove = |pipeline: &Pipeline<B>| {
            msm::tests::count_slow_sums(|| pipeline.prove(&witness, Fr::from(3), Fr::from(5)))
        };
        let (proof, slow_sums) = prove(&pipeline_of(backend, &key, Maker::Trusted));
        assert!(slow_sums > 0);

        let masked = pipeline_of(backend, &key, Maker::Opponent);
        assert_eq!(prove(&masked), (proof.clone(), 0));
        while masked.grow_tables(99, usize::MAX) {}
        assert_eq!(prove(&masked), (proof, 0), "with tables");
    }
}

/// Without the standard harness, the compiler silently drops a function that has that attribute.
fn no_source_file_uses_the_test_attribute() {
    let mut paths = vec![Path::new(env!("CARGO_MANIFEST_DIR")).join("src")];
    while let Some(path) = paths.pop() {
        if path.is_dir() {
            paths.extend(path.read_dir().unwrap().map(|entry| entry.unwrap().path()));
        } else if path.extension().is_some_and(|extension| extension == "rs") {
            let source = fs::read_to_string(&path).unwrap();
            let has_attribute = source.lines().any(|line| line.trim() == "#[test]");
            assert!(!has_attribute, "list the tests of {path:?} in src/tests.rs instead");
        }
    }
}
