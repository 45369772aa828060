//! `fog keys` and `fog setup`.

use std::fs;
use std::os::unix::fs::symlink;

use alloy::primitives::keccak256;
use fogbound::battleship::Battleship;
use fogbound::files::{read_keys, write_keys};
use fogbound::game::Blueprint;
use testkit::forgery::plant;
use verifier_gen::{ceremony, files};

use crate::support::{Anvil, Friends, POWERS, Person, TestPowers};

const TURN: &str = "fogbound-keys/battleship-turn.zkey";

#[test]
fn a_newcomer_is_told_which_powers_are_needed_and_must_trust_any_others() {
    let person = Person::new(0);
    person.refused("keys new", "https://circom.info/powersOfTau28_hez_final_13.ptau");
    fs::write(person.path("own.ptau"), &POWERS.0).unwrap();
    fs::write(person.path("error.ptau"), "<Error>AccessDenied</Error>").unwrap();
    person.refused("keys new --ptau own.ptau", &POWERS.1.to_string());
    person.refused("keys fetch --ptau own.ptau", "fog keys trust");
    person.refused("keys fetch --ptau error.ptau", "not a .ptau file");
    assert_eq!(fs::read_dir(person.path("data/powers")).unwrap().count(), 0);
    assert!(!person.path("fogbound-keys").exists());

    person.ok(&format!("keys trust {}", POWERS.1));
    person.ok("keys fetch --ptau own.ptau");
    assert!(person.ok("keys new --games battleship").contains("Pass \"fogbound-keys\" on"));
    let key = fs::read(person.path(TURN)).unwrap();
    person.ok("setup --keys fogbound-keys");
    person.refused("keys new", "already holds keys");
    assert!(fs::read(person.path(TURN)).unwrap() == key);
}

#[test]
fn setup_adds_a_secret_once_to_a_folder_that_it_is_given() {
    let [starter, friend] = [0, 1].map(Person::with_powers);
    starter.ok("keys new --name Alice --games battleship");
    starter.send("fogbound-keys", &friend);
    assert!(!friend.ok("setup").contains("Keys"));
    let added = friend.ok("setup --name Bob --keys fogbound-keys");
    assert!(added.contains("made by \"Alice\", you as \"Bob\"; you can stake"), "{added}");
    let key = fs::read(friend.path(TURN)).unwrap();
    friend.ok("setup --keys fogbound-keys");
    assert!(fs::read(friend.path(TURN)).unwrap() == key);
}

#[test]
fn keys_verify_only_whole_and_unchanged() {
    let Friends { alice, anvil: _node, .. } = Friends::before_deploying(Anvil::start());
    assert!(alice.ok("keys list").contains("made by you as \"Alice\", \"Bob\"; you can stake"));
    let honest = files::read_zkey(alice.path(TURN)).unwrap();

    let mut crafted = honest.clone();
    crafted.points.l_query.swap(0, 1);
    fs::write(alice.path(TURN), crafted.to_zkey()).unwrap();
    for step in ["keys verify", "keys contribute", "setup --keys fogbound-keys"] {
        alice.refused(
            step,
            "battleship-turn.zkey does not verify: the key was changed: its L section",
        );
    }
    fs::copy(alice.path("fogbound-keys/battleship-setup.zkey"), alice.path(TURN)).unwrap();
    alice.refused("keys verify", "another circuit");
    fs::remove_file(alice.path(TURN)).unwrap();
    alice.refused("keys verify", "battleship-turn.zkey");

    fs::write(alice.path(TURN), honest.to_zkey()).unwrap();
    for (manifest, cause) in [
        (r#"{"format": 2}"#, "upgrade fog"),
        (r#"{"format": 1, "games": ["../\u001b[2J"]}"#, r#"no game "../\u{1b}[2J""#),
    ] {
        fs::write(alice.path("fogbound-keys/keys.json"), manifest).unwrap();
        alice.refused("keys verify", cause);
    }
    assert_eq!(alice.ok("keys list").matches("Keys ").count(), 2);
}

/// The starter wants the turn's last input, which holds the answer, over a friend's secret.
#[test]
fn no_secret_is_added_to_a_folder_with_a_planted_point() {
    let [starter, friend] = [0, 1].map(Person::with_powers);
    starter.ok("keys new --games battleship");
    let honest = files::read_zkey(starter.path(TURN)).unwrap();
    let answer = honest.points.vk.gamma_abc_g1[3];
    for (point, cause) in
        [(answer, "its H section does not follow"), (Default::default(), "is zero")]
    {
        let mut key = honest.clone();
        plant(&mut key, point);
        fs::write(starter.path(TURN), key.to_zkey()).unwrap();
        starter.send("fogbound-keys", &friend);
        for step in ["keys verify", "keys contribute", "setup --keys fogbound-keys"] {
            assert!(friend.refused(step, cause).contains("battleship-turn.zkey does not verify"));
        }
        assert!(fs::read(friend.path(TURN)).unwrap() == key.to_zkey());
    }
    assert!(friend.ok("keys list").contains("no keys yet"));
}

/// Makes a journal say what the first release wrote once it had verified the folder `fogbound-keys`.
fn verified_by_the_first_release(person: &Person) {
    let game = Blueprint::of::<Battleship>();
    let set = read_keys(&person.path("fogbound-keys"), &[game]).unwrap();
    write_keys(&set, &person.path(&format!("data/keys/{:x}", set.digest()))).unwrap();
    let mut parts = vec![set.digest().0, keccak256(game.name).0];
    parts.extend(game.circuits.iter().map(|circuit| (circuit.r1cs)().unwrap().digest()));
    let journal = rusqlite::Connection::open(person.path("data/journal-2.sqlite")).unwrap();
    journal.execute_batch("DELETE FROM facts WHERE kind > 3; DROP TABLE checks").unwrap();
    let facts = [keccak256(parts.as_flattened()).0, set.digest().0];
    journal.execute("INSERT INTO facts VALUES (4, ?), (5, ?)", facts).unwrap();
}

#[test]
fn keys_that_the_first_release_verified_are_verified_again_before_a_stake() {
    let Friends { alice, bob, anvil } = Friends::new();
    let mut key = files::read_zkey(bob.path(TURN)).unwrap();
    let answer = key.points.vk.gamma_abc_g1[3];
    plant(&mut key, answer);
    fs::write(bob.path(TURN), key.to_zkey()).unwrap();
    for person in [&alice, &bob] {
        verified_by_the_first_release(person);
        assert!(person.ok("keys list").contains("must pass this release's checks"));
    }
    bob.refused("host battleship --yes", "its H section");
    assert_eq!(anvil.sent_by(bob.address()), 0);

    alice.start("host battleship --yes").invitation();
    assert!(alice.ok("keys list").contains("you can stake"));
}

/// A friend's contribution counts only if the circuit hash shows that it was made for this circuit.
#[test]
fn keys_of_others_need_the_right_circuit_hash() {
    let [starter, victim, onlooker] = [0, 1, 2].map(Person::with_powers);
    starter.ok("keys new --games battleship");
    let powers = TestPowers::new(11).open();
    let circuit = (fogbound::battleship::TURN.r1cs)().unwrap();
    let mut key = ceremony::start(&circuit, &powers, &|_| ()).unwrap().into_key();
    key.transcript[0] ^= 1;
    fs::write(starter.path(TURN), key.to_zkey()).unwrap();
    starter.send("fogbound-keys", &victim);
    victim.ok("keys contribute");
    victim.send("fogbound-keys", &onlooker);
    onlooker.refused("keys verify", "circuit hashes differ");
}

#[test]
fn no_folder_steers_a_contribution_into_the_keys_of_a_running_match() {
    let Friends { alice, .. } = Friends::before_deploying(Anvil::start());
    let copy = fs::read_dir(alice.path("data/keys")).unwrap().next().unwrap().unwrap().path();
    fs::remove_file(alice.path(TURN)).unwrap();
    symlink(copy.join("battleship-turn.zkey"), alice.path(TURN)).unwrap();
    symlink(&copy, alice.path("alias")).unwrap();
    alice.refused("keys contribute", "not a plain file");
    alice.refused("keys contribute alias", "fog's own copy");
    fs::remove_file(alice.path("fogbound-keys/keys.json")).unwrap();
    alice.refused("keys new --games battleship", "is a link");
    assert!(!alice.ok("keys list").contains("damaged"));
}

/// The forger keeps the victim's contribution in one circuit, and restarts the other alone.
#[test]
fn a_contribution_to_one_circuit_vouches_for_no_other() {
    let Friends { alice, anvil: _node, .. } = Friends::before_deploying(Anvil::start());
    let forger = Person::with_powers(3);
    forger.ok("keys new --name Alice --games battleship");
    fs::copy(forger.path(TURN), alice.path(TURN)).unwrap();
    let report = alice.ok("keys verify");
    assert!(report.contains("in another circuit, by \"Alice\"; you cannot stake"), "{report}");
}

#[test]
fn foundrys_keystores_open_and_a_wrong_secret_is_not_repeated() {
    let anvil = Anvil::start();
    let person = Person::new(0);
    let person = person.on(&anvil.url);
    let folder = person.path(".foundry/keystores");
    let key = person.wallet.to_bytes().to_string();
    let folder = folder.to_str().unwrap();
    testkit::run(
        "cast",
        &[
            "wallet",
            "import",
            "mine",
            "-k",
            folder,
            "--private-key",
            &key,
            "--unsafe-password",
            "open sesame",
        ],
    )
    .unwrap();
    fs::write(person.path("right"), "\u{feff}open sesame\r\n").unwrap();
    fs::write(person.path("wrong"), "open barley").unwrap();

    let address = person.address().to_string();
    person.refused(
        "resume --account mine --password-file right",
        &format!("no open match for {address}"),
    );
    person.refused("resume --keystore .foundry/keystores/mine --password-file right", &address);
    let mut printed =
        person.refused("resume --account mine --password-file wrong", "not the password");
    printed +=
        &person.refused("resume --account mine --password-file barley", "cannot read the file");
    printed += &person.refused("resume --account mine", "--password-file");
    printed += &person.refused("resume --keystore wrong --password-file right", "not a keystore");
    printed += &person.refused(&format!("resume --account {key}"), "FOG_PRIVATE_KEY");
    let output = person.command("resume").env("FOG_PRIVATE_KEY", &key[..60]).output().unwrap();
    printed += &String::from_utf8(output.stderr).unwrap();
    assert!(
        printed.contains("not a private key")
            && !printed.contains("barley")
            && !printed.contains(&key[4..40]),
        "{printed}"
    );
}
