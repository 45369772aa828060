//! Development keys, their cache and the chains that they serve, and the keys of a match under way.

use std::fs;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use fogbound::battleship::{Battleship, TURN};
use fogbound::chain::{Network, is_loopback};
use fogbound::files::{FolderCache, KeyFolders};
use fogbound::game::Blueprint;
use fogbound::hangman::Hangman;
use fogbound::text::with_causes;
use fogbound::{Journal, KeyError, KeySet, Keys, Vault};
use fogbound_core::key_file_name;
use fogbound_prover::ProvingKey;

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

#[test]
fn a_match_needs_only_its_own_games_keys_and_a_damaged_one_is_named() {
    let folder = tempfile::tempdir().unwrap();
    let (development, _) = load(folder.path());
    let games = vec![Blueprint::of::<Battleship>(), Blueprint::of::<Hangman>()];
    let battleship = games[0];
    let set = KeySet::new(games.clone(), |game, circuit| match game.name {
        "battleship" => fs::read(folder.path().join(key_file_name(game, circuit))),
        _ => Ok(b"a key".to_vec()),
    });
    let set = set.unwrap();
    let store = KeyFolders { root: folder.path().join("keys"), games: games.clone() };
    let copies = store.path(set.digest());
    let vault = Vault::new(store, Arc::new(Journal::in_memory().unwrap()));
    let refusal = || with_causes(&vault.keys_of_match(set.digest(), &battleship).err().unwrap());
    assert!(refusal().contains("you do not have the keys"));
    vault.store(&set).unwrap();

    let other = copies.join(key_file_name(&games[1], &games[1].circuits[0]));
    let harms: [&dyn Fn(); 3] =
        [&|| (), &|| fs::write(&other, "junk").unwrap(), &|| fs::remove_file(&other).unwrap()];
    for harm in harms {
        harm();
        let keys = vault.keys_of_match(set.digest(), &battleship).unwrap();
        assert_eq!(keys.origin().ceremony(), Some(set.digest()));
        assert!(!keys.may_stake());
        let [found, right] = [&keys, &development].map(|keys| keys.prover(&TURN).unwrap());
        assert_eq!(found.verifying_key(), right.verifying_key());
    }

    let own = copies.join("battleship-turn.zkey");
    let whole = fs::read(&own).unwrap();
    let mut other_constraint = ProvingKey::from_zkey(&whole).unwrap();
    other_constraint.a.iter_mut().flatten().next().unwrap().1 ^= 1;
    let mut off_the_curve = whole.clone();
    off_the_curve[whole.len() - 1000] ^= 1;
    for damaged in [other_constraint.to_zkey(), off_the_curve] {
        fs::write(&own, damaged).unwrap();
        assert!(refusal().contains("battleship-turn.zkey"), "{}", refusal());
    }
    fs::remove_file(&own).unwrap();
    assert!(refusal().contains("battleship-turn.zkey"));
}
