//! `fog` and another crate's command on one machine.

use std::fs;
use std::os::unix::process::CommandExt;
use std::process::Command;

use fogbound::Vault;
use fogbound::files::{JOURNAL_FILE, KeyFolders, open_journal};
use serde_json::Value;
use verifier_gen::ceremony::Hash;

use crate::support::{Anvil, Person, Process};

const FOG: &str = "fog";
const BULLS: &str = "bulls";
const FOGS_FOLDER: &str = ".local/share/fogbound";

/// One of the two commands, with its default folders.
fn command(person: &Person, name: &str, arguments: &str) -> Command {
    let usual = person.command(arguments);
    let bulls = env!("CARGO_BIN_EXE_bulls-under-test").as_ref();
    let mut command = Command::new(if name == BULLS { bulls } else { usual.get_program() });
    let variables = usual.get_envs().filter_map(|(name, value)| Some((name, value?)));
    command.arg0(name).args(usual.get_args()).current_dir(person.path(""));
    command.env_clear().envs(variables).env_remove("FOG_DATA_DIR");
    command
}

fn start(person: &Person, name: &str, arguments: &str) -> Process {
    Process::start(command(person, name, arguments))
}

/// Starts a match for stakes and leaves it unattended. The host's command gets these further flags.
fn start_match([host, guest]: [&Person; 2], name: &str, game: &str, flags: &str) {
    let mut hosting = start(host, name, &format!("host {game} --yes --clock 1h{flags}"));
    let joining = hosting.expect(" join fog2").replace(&format!("{name} join"), "join") + " --yes";
    start(guest, name, &joining).expect("You have a seat");
    hosting.expect("You have a seat");
}

fn listed(person: &Person, name: &str) -> Vec<Value> {
    let output = command(person, name, "matches --json").output().unwrap();
    serde_json::from_slice(&output.stdout).unwrap()
}

fn short_id(listed: &Value) -> &str {
    &listed["match"].as_str().unwrap()[2..14]
}

#[track_caller]
fn assert_has(text: &str, part: &str) {
    assert!(text.contains(part), "no {part:?} in:\n{text}");
}

#[test]
fn each_command_has_its_own_matches_shares_the_setup_and_names_the_other() {
    let anvil = Anvil::start();
    let [alice, bob] = [0, 1].map(|who| Person::new(who).on(&anvil.url));
    start(&alice, FOG, "setup --name Alice").succeed();
    // From here on, only what `fog setup` has remembered names her node.
    let alice = alice.on("");
    start_match([&alice, &bob], BULLS, "bulls", "");

    assert_eq!(listed(&alice, FOG).len(), 0);
    let [open] = &listed(&alice, BULLS)[..] else { panic!("bulls has one match") };
    let id = short_id(open);
    for (verb, flags) in [("guard", " --until-done"), ("matches", "")] {
        let text = start(&alice, FOG, &format!("{verb}{flags}")).succeed();
        assert_has(
            &text,
            &format!("{id} of \"bulls\", which this command lacks: run `bulls {verb}`"),
        );
    }
    for verb in ["resume", "resign", "cancel", "share"] {
        for arguments in [verb.to_owned(), format!("{verb} {id}")] {
            let (success, text) = start(&alice, FOG, &arguments).finish();
            assert!(!success);
            assert_has(&text, &format!("run `bulls {verb} {id}`"));
        }
    }

    assert_has(&start(&alice, FOG, "rebuild").finish().1, "no open match that this journal lacks");
    assert_has(&start(&alice, FOG, &format!("rebuild {id}")).finish().1, "run `bulls rebuild");

    // Both commands send from one wallet, so they take turns by one lock.
    let lock = format!("journal-2.{:x}.lock", alice.address());
    let [fogs, own] = ["", "/commands/bulls"].map(|own| alice.path(&format!("{FOGS_FOLDER}{own}")));
    assert!(fogs.join(&lock).exists() && !own.join(&lock).exists());
    assert!(own.join("personal-keys").exists() && !fogs.join("personal-keys").exists());
}

#[test]
fn a_match_of_another_game_in_fogs_folder_stops_no_other_and_stays_in_sight() {
    let anvil = Anvil::start();
    let [alice, bob] = [0, 1].map(|who| Person::new(who).on(&anvil.url));
    start_match([&alice, &bob], FOG, "hangman", "");
    let mut guard = start(&alice, FOG, "guard --until-done");
    guard.expect("Guarding");
    start_match([&alice, &bob], BULLS, "bulls", &format!(" --data-dir {FOGS_FOLDER}"));

    let flag = format!("--data-dir {:?}", alice.path(FOGS_FOLDER));
    guard.expect(&format!("which this command lacks: run `bulls guard {flag}`"));
    let text = start(&alice, BULLS, "guard --until-done").succeed();
    assert_has(&text, &format!("of \"bulls\", in another data folder: run `bulls guard {flag}`"));
    assert_has(&text, "of \"hangman\", which this command lacks: run `fog guard`");

    // With no id, the match is meant that this command can play.
    assert_has(&start(&alice, FOG, "resign --yes").succeed(), "run `bulls resign");
    guard.succeed();
    let under_way: Vec<Value> =
        listed(&alice, FOG).into_iter().filter(|it| it["under_way"] == true).collect();
    let [left] = &under_way[..] else { panic!("{under_way:?}") };
    assert_eq!(left["game"], "bulls");
    start(&alice, BULLS, &format!("resign --yes --data-dir {FOGS_FOLDER}")).succeed();
}

#[test]
fn what_the_first_release_left_in_fogs_folder_is_seen_by_another_command() {
    let alice = Person::new(0);
    fs::create_dir_all(alice.path(FOGS_FOLDER)).unwrap();
    let journal =
        rusqlite::Connection::open(alice.path(FOGS_FOLDER).join("journal.sqlite")).unwrap();
    journal
        .execute_batch(include_str!("../../../client/tests/client/released/journal.sql"))
        .unwrap();
    journal.execute_batch("INSERT INTO facts VALUES (3, zeroblob(64))").unwrap();

    let matches = listed(&alice, BULLS);
    assert_eq!(matches.iter().map(short_id).collect::<Vec<_>>(), ["40e95e429b5a", "e581c9d351d0"]);
    assert_has(&start(&alice, BULLS, "guard").finish().1, "Its stake may be at risk");

    // The row that was added is trust in some powers of tau.
    let own = alice.path(FOGS_FOLDER).join("commands/bulls").join(JOURNAL_FILE);
    let no_keys = KeyFolders { root: alice.path("none"), games: Vec::new() };
    let vault = Vault::new(no_keys, open_journal(&own).unwrap().into());
    assert_eq!(vault.pinned_powers().unwrap(), [Hash([0; 64])]);
}

#[test]
fn no_deployment_drops_a_game_from_a_file() {
    let anvil = Anvil::start();
    let alice = Person::new(0).on(&anvil.url);
    let read = |file: &str| fs::read_to_string(alice.path(file)).unwrap();
    start(&alice, FOG, "deploy hangman").succeed();
    let fogs = read("fogbound-31337.json");
    start(&alice, BULLS, "deploy").succeed();
    assert_eq!(read("fogbound-31337.json"), fogs);
    assert_has(&read("fogbound-bulls-31337.json"), "\"bulls\"");

    start(&alice, BULLS, "deploy -o fogbound-31337.json").succeed();
    for game in ["\"bulls\"", "\"hangman\""] {
        assert_has(&read("fogbound-31337.json"), game);
    }

    let arena = serde_json::from_str::<Value>(&fogs).unwrap()["arena"].as_str().unwrap().to_owned();
    for other in
        [fogs.replace(&arena, &alice.address().to_string()), fogs.replace(": 31337", ": 5")]
    {
        fs::write(alice.path("other.json"), &other).unwrap();
        let (success, text) = start(&alice, BULLS, "deploy -o other.json").finish();
        assert!(!success && text.contains("would lose \"hangman\""), "{text}");
        assert_eq!(read("other.json"), other);
        start(&alice, FOG, "deploy hangman -o other.json").succeed();
        assert_eq!(read("other.json"), fogs);
    }
}
