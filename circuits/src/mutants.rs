//! For `cargo xtask mutate` alone: leaves out the rule that `FOG_MUTANT` names, as `circuit: rule`.
//! With `?` it lists the rules on standard error.

use std::collections::BTreeSet;
use std::sync::{LazyLock, Mutex};

#[cfg(not(debug_assertions))]
compile_error!("the feature `mutants` removes constraints, and is only for tests");

static MUTANT: LazyLock<String> = LazyLock::new(|| std::env::var("FOG_MUTANT").unwrap_or_default());
static LISTED: Mutex<BTreeSet<(&str, &str)>> = Mutex::new(BTreeSet::new());

pub fn removes(circuit: &'static str, rule: &'static str) -> bool {
    let circuit = circuit.trim_start_matches("fogbound_circuits::");
    if *MUTANT == "?" && LISTED.lock().is_ok_and(|mut listed| listed.insert((circuit, rule))) {
        eprintln!("{circuit}: {rule}");
    }
    MUTANT.strip_suffix(rule).and_then(|rest| rest.strip_suffix(": ")) == Some(circuit)
}
