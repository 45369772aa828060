use std::time::{Duration, Instant};

use fogbound_prover::{Options, Prover, ProvingKey, TableBudget};

use crate::{circuit, rng};

fn prover(key: &ProvingKey, budget: &TableBudget) -> Prover {
    Prover::with_options(key.clone(), Options { portable: false, budget: budget.clone() })
}

#[test]
fn tables_shrink_smoothly_with_the_budget() {
    let (key, _) = circuit(500, 1, 0);
    let full = prover(&key, &TableBudget::new(usize::MAX)).warm_up();
    for fifths in 1..5 {
        let budget = full * fifths / 5;
        let used = prover(&key, &TableBudget::new(budget)).warm_up();
        assert!(budget / 2 < used && used <= budget, "{used} of {budget}");
    }
    assert_eq!(prover(&key, &TableBudget::new(1000)).warm_up(), 0);
}

#[test]
fn all_keys_share_one_budget_and_give_it_back() {
    let (key, _) = circuit(500, 1, 0);
    let total = prover(&key, &TableBudget::new(usize::MAX)).warm_up() * 3 / 2;
    let budget = TableBudget::new(total);
    let provers = [(); 3].map(|()| prover(&key, &budget));
    let used = provers.each_ref().map(Prover::warm_up);
    assert!(used[0] > used[1] && used[1] > used[2], "{used:?}");
    assert_eq!(used.iter().sum::<usize>() + budget.available(), total);
    drop(provers);
    assert_eq!(budget.available(), total);
}

#[test]
fn tables_are_begun_only_after_the_first_proof_and_by_themselves() {
    let (key, witness) = circuit(500, 1, 0);
    let budget = TableBudget::new(1 << 30);
    let prover = prover(&key, &budget);
    assert_eq!(budget.available(), 1 << 30);
    let first = prover.prove(&witness, &mut rng(0)).unwrap();
    let started = Instant::now();
    while budget.available() == 1 << 30 {
        assert!(started.elapsed() < Duration::from_secs(60), "no table was begun");
        assert_eq!(prover.prove(&witness, &mut rng(0)).unwrap(), first);
    }
    assert_eq!(prover.warm_up() + budget.available(), 1 << 30);
    assert_eq!(prover.prove(&witness, &mut rng(0)).unwrap(), first);
}

#[test]
fn slices_build_the_same_tables_with_no_thread() {
    let (key, witness) = circuit(500, 1, 0);
    let whole = prover(&key, &TableBudget::new(1 << 30));
    let expected = whole.prove(&witness, &mut rng(0)).unwrap();

    let sliced = prover(&key, &TableBudget::new(1 << 30));
    let mut slices = 1;
    while sliced.warm_up_slice() {
        assert_eq!(sliced.prove(&witness, &mut rng(0)).unwrap(), expected);
        slices += 1;
    }
    // A slice has 256 bases of G1, or half as many of G2.
    assert!((6..=10).contains(&slices), "{slices} slices");
    assert!(!sliced.warm_up_slice());
    assert_eq!(sliced.warm_up(), whole.warm_up());
    assert_eq!(sliced.prove(&witness, &mut rng(0)).unwrap(), expected);
    assert!(!prover(&key, &TableBudget::new(0)).warm_up_slice());
}
