//! Every game as a friendly match, with all its seats in one process.

use serde_json::Value;

use crate::support::{assert_in_order, fog};

/// Runs a demo, and gives its proof system and the size of each move's proofs.
fn demo(arguments: &str) -> (String, Vec<u64>) {
    let run = fog(&format!("demo {arguments} --friendly --seed 1 --json"), None);
    assert_eq!(run.code, Some(0), "{}", run.err);
    let report: Value = serde_json::from_str(&run.out).unwrap();
    assert_eq!(report["transactions"], 0);
    assert!(!report["winners"].as_array().unwrap().is_empty() || arguments.starts_with("world"));
    let sizes =
        report["log"].as_array().unwrap().iter().map(|sent| sent["proof_bytes"].as_u64().unwrap());
    let sizes: Vec<u64> = sizes.filter(|&size| size > 0).collect();
    assert_eq!(
        run.err.lines().filter(|line| line.contains(" ms ") && line.ends_with(" bytes")).count(),
        sizes.len()
    );
    (report["proof_system"].as_str().unwrap().to_owned(), sizes)
}

#[test]
fn small_circuits_are_on_bulletproofs_of_under_1500_bytes() {
    for game in ["battleship", "hangman"] {
        let (system, sizes) = demo(game);
        assert_eq!(system, "Bulletproofs");
        assert!(
            sizes.len() > 4 && sizes.iter().all(|&size| (1200..1500).contains(&size)),
            "{sizes:?}"
        );
    }
}

#[test]
fn large_circuits_have_a_groth16_proof_for_each_other_seat() {
    for (game, size) in
        [("world --moves 1", 256), ("world --mode tracks --players 3 --moves 2", 512)]
    {
        let (system, sizes) = demo(game);
        assert_eq!((&*system, sizes[0]), ("Groth16", size));
    }
}

#[test]
fn the_flag_chooses_the_other_system() {
    assert_eq!(demo("battleship --proofs groth16").1[..2], [256, 256]);
    assert_eq!(demo("world --mode open --moves 1 --proofs bulletproofs").0, "Bulletproofs");
}

#[test]
fn a_person_plays_a_bot_and_hears_of_no_money() {
    let run = fog("play hangman --friendly --seed 1", Some(b"e\nresign\n"));
    let parts = [
        "a friendly match on Bulletproofs",
        "You guessed E",
        "Bot won. You resigned.",
        "bytes in all",
    ];
    assert_in_order(&run.out, &parts);
    assert!(!run.out.contains("ETH") && !run.out.contains("gas"), "{}", run.out);
}
