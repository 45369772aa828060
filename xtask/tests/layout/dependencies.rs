//! What each of the client's crates links, by `cargo tree`.

use std::collections::BTreeSet;
use std::process::Command;

const CORE: &str = "fogbound-core";
const GAMES: &str = "fogbound-games";
const NET: &str = "fogbound-net";
const RELAY: &str = "fogbound-relay";
const COMMAND: &str = "fogbound";

/// The name and version of every package that `package` links, when it is built alone for this machine.
fn linked(package: &str) -> BTreeSet<(String, String)> {
    let mut tree = Command::new(env!("CARGO"));
    tree.args(["tree", "--locked", "--edges", "normal", "--prefix", "none", "--package", package]);
    let output = tree.current_dir(testkit::root()).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let read = |line: &str| {
        let mut words = line.split(' ').map(str::to_owned);
        words.next().zip(words.next()).unwrap()
    };
    String::from_utf8(output.stdout).unwrap().lines().skip(1).map(read).collect()
}

/// Those of `names` that `package` links, once for each version.
fn linked_among(package: &str, names: &[&str]) -> Vec<String> {
    let linked = linked(package).into_iter().map(|(name, _)| name);
    linked.filter(|name| names.contains(&name.as_str())).collect()
}

#[test]
fn only_the_command_links_the_crates_for_terminals_and_files() {
    let native = ["clap", "indicatif", "ratatui", "tempfile"];
    for package in [CORE, GAMES, NET] {
        assert_eq!(linked_among(package, &native), [""; 0], "{package}");
    }
    assert_eq!(linked_among(COMMAND, &native), native);
}

#[test]
fn the_clients_crates_depend_on_each_other_one_way() {
    let all = [COMMAND, CORE, GAMES, NET, RELAY];
    assert_eq!(linked_among(CORE, &all), [""; 0]);
    for package in [GAMES, NET, RELAY] {
        assert_eq!(linked_among(package, &all), [CORE], "{package}");
    }
    assert_eq!(linked_among(COMMAND, &all), [CORE, GAMES, NET, RELAY]);
}

#[test]
fn the_command_links_one_tungstenite_and_no_tls_provider_but_ring() {
    let names = ["aws-lc-rs", "aws-lc-sys", "openssl-sys", "ring", "tungstenite"];
    assert_eq!(linked_among(COMMAND, &names), ["ring", "tungstenite"]);
}
