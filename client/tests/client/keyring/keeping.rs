//! What a keyring makes, admits and keeps, for a game of two tiny circuits.

use std::sync::{Arc, Barrier};
use std::{fs, thread};

use alloy::primitives::{Address, B256, Bytes};
use fogbound::game::{Blueprint, Circuit};
use fogbound::{
    Error, Journal, KeyError, KeyFileStore, Keyring, Keys, MemoryKeyFiles, personal_keys_size,
};
use fogbound_prover::Fr;
use verifier_gen::R1cs;
use verifier_gen::personal::BadKey;

use super::{Person, crafted, spoiled, with_effort};
use crate::support::invitation;

/// A circuit for "I know a number whose square is `factor` times the public input."
fn square(factor: u64) -> R1cs {
    let root = vec![vec![(Fr::from(1), 2)]];
    R1cs { inputs: 1, variables: 3, a: root.clone(), b: root, c: vec![vec![(factor.into(), 1)]] }
}

const FIRST: Circuit = Circuit { name: "first", r1cs: || Ok(square(1)), verifier_code: "" };
const SECOND: Circuit = Circuit { name: "second", r1cs: || Ok(square(2)), verifier_code: "" };
const GAME: Blueprint = Blueprint { name: "tiny-game", circuits: &[FIRST, SECOND], rules_code: "" };
/// The same game in a release that has changed one coefficient.
const CHANGED: Blueprint =
    Blueprint { circuits: &[FIRST, Circuit { r1cs: || Ok(square(3)), ..SECOND }], ..GAME };

fn holds(keyring: &Keyring, game: &Blueprint, commitment: B256) -> bool {
    keyring.checked(game, commitment, &|_| ()).unwrap().is_some()
}

#[test]
fn own_keys_are_made_once_and_anew_only_if_damaged_or_for_other_circuits() {
    let alice = Person::new();
    let own = |game| with_effort(|report| Person::open(&alice.folder).1.own(game, report).unwrap());
    let (first, was_made) = own(&GAME);
    assert!(was_made);
    assert_eq!(first.bytes().len(), personal_keys_size(&GAME).unwrap());
    let (again, was_made) = own(&GAME);
    assert!(!was_made);
    assert_eq!((again.bytes(), again.verifying()), (first.bytes(), first.verifying()));

    let (changed, was_made) = own(&CHANGED);
    assert!(was_made && changed.commitment() != first.commitment());
    assert_eq!(own(&GAME).0.commitment(), first.commitment());

    let mut flipped = first.bytes().to_vec();
    flipped[first.bytes().len() - 100] ^= 1;
    fs::write(alice.file("made", &GAME, first.commitment()), flipped).unwrap();
    let (second, was_made) = own(&GAME);
    assert!(was_made && second.commitment() != first.commitment());
    assert!(alice.keyring.made(&GAME, first.commitment()).unwrap().is_none());
    assert!(alice.keyring.made(&GAME, second.commitment()).unwrap().is_some());
    assert_eq!(alice.keyring.list_made().unwrap().len(), 3);
}

#[test]
fn processes_that_make_keys_at_once_all_get_good_ones_and_then_agree() {
    let alice = Person::new();
    let all_are_making = Barrier::new(3);
    let make = || {
        let began = std::sync::Once::new();
        let wait = |_| began.call_once(|| _ = all_are_making.wait());
        Person::open(&alice.folder).1.own(&GAME, &wait).unwrap().commitment()
    };
    let made =
        thread::scope(|scope| [(); 3].map(|()| scope.spawn(make)).map(|it| it.join().unwrap()));
    for commitment in made {
        Person::new().admit(&GAME, &alice.keyring.made(&GAME, commitment).unwrap().unwrap());
    }
    let settled = alice.own(&GAME).commitment();
    assert!(made.contains(&settled));
    assert_eq!(alice.own(&GAME).commitment(), settled);
}

#[test]
fn nothing_that_an_opponent_supplies_counts_as_made_by_the_player() {
    let [alice, mallory] = [(); 2].map(|()| Person::new());
    let theirs = mallory.own(&GAME);
    alice.admit(&GAME, &theirs);
    alice.keyring.keep_verifying(theirs.verifying()).unwrap();
    fs::write(alice.file("made", &GAME, theirs.commitment()), theirs.bytes()).unwrap();
    let journal = mallory.folder.path().join("journal-2.sqlite");
    fogbound::files::import_journal(&alice.journal, &journal).unwrap();

    assert!(alice.keyring.made(&GAME, theirs.commitment()).unwrap().is_none());
    assert_eq!(alice.keyring.list_made().unwrap(), []);
    assert_ne!(alice.own(&GAME).commitment(), theirs.commitment());
}

#[test]
fn hostile_keys_are_refused_and_nothing_is_kept() {
    let alice = Person::new();
    let (commitment, honest) = crafted(&GAME, |_, maker| maker);
    let refusal = |bytes: &[u8]| match alice.keyring.admit(
        &GAME,
        commitment,
        Bytes::copy_from_slice(bytes),
        &|_| (),
    ) {
        Err(Error::Keys(error)) => error,
        _ => panic!("the keys were not refused"),
    };
    let half = honest.len() / 2;
    let wrong_sizes =
        [&honest[..honest.len() - 1], &honest[..half + 9], &[&honest[..], &[0]].concat()];
    for bytes in wrong_sizes {
        assert!(matches!(refusal(bytes), KeyError::Refused("second", BadKey::Size { .. })));
    }
    assert!(matches!(refusal(&[]), KeyError::Refused("first", BadKey::WrongKind)));
    assert!(matches!(refusal(&honest[..half]), KeyError::Refused("second", BadKey::WrongKind)));

    let swapped = [&honest[half..], &honest[..half]].concat();
    for bytes in [&swapped[..], Person::new().own(&GAME).bytes()] {
        assert!(matches!(refusal(bytes), KeyError::OtherCommitment(named) if named == commitment));
    }
    for (victim, circuit) in GAME.circuits.iter().enumerate() {
        let craft = |at, maker| if at == victim { spoiled(maker) } else { maker };
        let error = refusal(&crafted(&GAME, craft).1);
        assert!(
            matches!(error, KeyError::Refused(name, BadKey::Incomplete) if name == circuit.name)
        );
    }
    assert_eq!(alice.keyring.list_checked().unwrap(), []);

    // A refusal under the same commitment leaves good keys as they are.
    alice.keyring.admit(&GAME, commitment, honest.clone(), &|_| ()).unwrap();
    refusal(&crafted(&GAME, |_, maker| spoiled(maker)).1);
    assert_eq!(
        alice.keyring.checked(&GAME, commitment, &|_| ()).unwrap().unwrap().bytes(),
        &honest
    );
}

#[test]
fn admitted_keys_are_checked_again_only_if_their_file_or_the_circuits_change() {
    let alice = Person::new();
    let (commitment, honest) = crafted(&GAME, |_, maker| maker);
    assert!(!holds(&alice.keyring, &GAME, commitment));
    let (_, was_checked) = with_effort(|report| {
        alice.keyring.admit(&GAME, commitment, honest.clone(), report).unwrap()
    });
    assert!(was_checked);
    let find = |game| {
        with_effort(|report| alice.keyring.checked(game, commitment, report).unwrap().is_some())
    };
    assert_eq!(find(&GAME), (true, false));
    assert_eq!(find(&CHANGED), (false, true));

    let path = alice.file("checked", &GAME, commitment);
    let whole = fs::read(&path).unwrap();
    let receipts = &whole[..whole.len() - honest.len()];
    fs::write(&path, [receipts, &crafted(&GAME, |_, maker| spoiled(maker)).1].concat()).unwrap();
    assert_eq!(find(&GAME), (false, true));

    let mut wrong_receipt = whole.clone();
    wrong_receipt[20] ^= 1;
    fs::write(&path, wrong_receipt).unwrap();
    assert_eq!(find(&GAME), (true, true));

    for length in [0, 1, 70, whole.len() - 1] {
        fs::write(&path, &whole[..length]).unwrap();
        assert!(!holds(&alice.keyring, &GAME, commitment));
    }
    alice.keyring.admit(&GAME, commitment, honest.clone(), &|_| ()).unwrap();
    assert_eq!(find(&GAME), (true, false));
}

#[test]
fn the_keys_of_one_game_do_not_replace_or_serve_those_of_another() {
    let other = Blueprint { name: "other", ..CHANGED };
    let craft = |_, maker: testkit::maker::Maker| maker.degenerate(|_| Fr::from(1));
    let [(commitment, ours), (same, theirs)] = [GAME, other].map(|game| crafted(&game, craft));
    assert_eq!(commitment, same);

    let alice = Person::new();
    alice.keyring.admit(&GAME, commitment, ours, &|_| ()).unwrap();
    let checked = alice.keyring.admit(&other, commitment, theirs, &|_| ()).unwrap();
    assert_eq!(alice.keyring.list_checked().unwrap().len(), 2);
    assert!(matches!(Keys::personal(&alice.own(&GAME), checked), Err(KeyError::OtherGame(_))));
}

#[test]
fn only_the_spare_keys_that_were_used_longest_ago_are_dropped() {
    let store = Arc::new(MemoryKeyFiles::default());
    let journal = Arc::new(Journal::in_memory().unwrap());
    let keyring = Keyring::new(store.clone(), journal.clone());
    let own = keyring.own(&GAME, &|_| ()).unwrap();
    let admit = |keyring: &Keyring| {
        let keys = Person::new().own(&GAME);
        keyring.admit(&GAME, keys.commitment(), keys.bytes().clone(), &|_| ()).unwrap().commitment()
    };
    let [open, closed, used, unused] = [(); 4].map(|()| admit(&keyring));
    for (commitment, is_closed) in [(open, false), (closed, true)] {
        let mut invitation = invitation();
        invitation.terms.sitters[0].keys = commitment;
        let entry = journal.enter(&invitation, Address::repeat_byte(1), &[]).unwrap();
        journal.save_checkpoint(entry.key, is_closed, &[]).unwrap();
    }
    store.write("checked-by-a-later-release.keys2", &[0; 10_000]).unwrap();
    assert!(holds(&keyring, &GAME, used));

    let kept = || keyring.list_checked().unwrap().into_iter().map(|file| file.commitment);
    let size = keyring.list_checked().unwrap()[0].size;
    let newer = admit(&keyring.clone().with_spare_bytes(2 * size));
    assert_eq!(kept().collect::<Vec<_>>(), [newer, used, unused, open]);
    let newest = admit(&keyring.clone().with_spare_bytes(0));
    assert_eq!(kept().collect::<Vec<_>>(), [newest, open]);
    assert!(keyring.made(&GAME, own.commitment()).unwrap().is_some());
    assert_eq!(store.list().unwrap().len(), 4);
}

#[test]
fn a_folder_lists_first_the_keys_that_were_last_used() {
    let alice = Person::new();
    let admit = |_| alice.admit(&GAME, &Person::new().own(&GAME)).commitment();
    for commitment in [(); 3].map(admit) {
        assert!(holds(&alice.keyring, &GAME, commitment));
        assert_eq!(alice.keyring.list_checked().unwrap()[0].commitment, commitment);
    }
}
