//! Development keys: their cache, and the chains that they serve.

use std::fs;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use fogbound::battleship::{Battleship, TURN};
use fogbound::chain::{Network, is_loopback};
use fogbound::files::FolderCache;
use fogbound::game::Blueprint;
use fogbound::{KeyError, Keys};

/// Loads battleship's keys, and counts those that had to be made.
fn load(folder: &Path) -> (Keys, usize) {
    let made = AtomicUsize::new(0);
    let cache = Arc::new(FolderCache(folder.to_owned()));
    let keys = Keys::development(&Blueprint::of::<Battleship>(), Some(cache), &|progress| {
        assert!(progress.done <= progress.total);
        made.fetch_add((progress.done == progress.total).into(), Ordering::Relaxed);
    });
    (keys.unwrap(), made.into_inner())
}

#[test]
fn keys_are_made_once_and_again_only_if_the_cache_is_damaged() {
    let folder = tempfile::tempdir().unwrap();
    let (first, made) = load(folder.path());
    assert_eq!(made, 2);
    let (second, made) = load(folder.path());
    assert_eq!(made, 0);
    let [first, second] = [&first, &second].map(|keys| keys.prover(&TURN).unwrap().verifying_key());
    assert_eq!(first, second);

    let path = folder.path().join("battleship-turn.zkey");
    let whole = fs::read(&path).unwrap();
    let mut zeroed = whole.clone();
    zeroed[whole.len() - 68 - 12 - 64..][..64].fill(0);
    let of_another_circuit = fs::read(folder.path().join("battleship-setup.zkey")).unwrap();
    for damaged in [&whole[..1000], &zeroed, &of_another_circuit] {
        fs::write(&path, damaged).unwrap();
        assert_eq!(load(folder.path()).1, 1);
        assert!(fs::read(&path).unwrap() == whole);
    }
}

#[test]
fn development_keys_serve_only_a_local_development_chain_and_need_no_cache() {
    let not_a_folder = tempfile::NamedTempFile::new().unwrap();
    let (keys, _) = load(not_a_folder.path());
    assert!(keys.permit(Network { chain_id: 31337, local: true }).is_ok());
    for (chain_id, local) in [(31337, false), (1, true), (1337, true), (11155111, false)] {
        let refusal = keys.permit(Network { chain_id, local }).unwrap_err();
        match refusal {
            KeyError::RemoteNode => assert!(!local),
            KeyError::PublicChain(named) => assert!(named == chain_id && named != 31337),
            _ => panic!("{refusal}"),
        }
        assert!(refusal.to_string().contains("development keys"));
    }
}

#[test]
fn only_a_node_on_loopback_counts_as_local() {
    for (url, local) in [
        ("http://127.0.0.1:8545", true),
        ("http://127.8.0.1", true),
        ("http://[::1]:8545", true),
        ("http://LOCALHOST:8545/path", true),
        ("http://localhost.invalid", false),
        ("http://127.0.0.1.invalid", false),
        ("http://127.0.0.1@node.invalid", false),
        ("http://node.invalid/localhost", false),
        ("http://192.0.2.1:8545", false),
    ] {
        assert_eq!(is_loopback(&url.parse().unwrap()), local, "{url}");
    }
}
