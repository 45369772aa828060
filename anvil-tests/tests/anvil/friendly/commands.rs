//! Friendly matches through the command, between people with no node, wallet or keys.

use std::fs;

use fogbound::relay::Server;
use serde_json::{Value, json};

use crate::support::{Person, Process, dead_relay, relay};

/// Somebody whose only relays are a dead one and this one.
fn friend(relay: &Server) -> Person {
    let person = Person::new(0);
    fs::create_dir(person.path("data")).unwrap();
    fs::write(person.path("data/relays.txt"), format!("{}\n{}", dead_relay(), relay.url()))
        .unwrap();
    person
}

/// Starts a command with no wallet in its environment.
fn start(person: &Person, arguments: &str) -> Process {
    let mut command = person.command(arguments);
    command.env_remove("FOG_PRIVATE_KEY");
    Process::start(command)
}

fn id_of(person: &Person) -> String {
    person.json("matches --all --json")[0]["match"].as_str().unwrap()[2..14].to_owned()
}

fn events(text: &str) -> Vec<Value> {
    text.lines().filter_map(|line| serde_json::from_str(line).ok()).collect()
}

#[test]
fn friends_play_battleship_and_a_stranger_replays_it_from_the_file_alone() {
    let relay = relay();
    let [alice, bob, carol] = [(); 3].map(|()| friend(&relay));
    let mut host = start(&alice, "host battleship --friendly --fleet ladder --name Alice --bot");
    let invitation = host.invitation();
    let spectator = start(&carol, &format!("watch {invitation} --json"));
    let lobby = bob.ok("lobby");
    assert!(
        lobby.contains("friendly from \"Alice\"") && lobby.contains("on Bulletproofs"),
        "{lobby}"
    );
    let guest = start(&bob, &format!("join {invitation} --bot --json"));
    let [host, guest, spectator] = [host, guest, spectator].map(Process::succeed);

    let end = events(&guest).pop().unwrap();
    assert_eq!(events(&spectator).pop().unwrap()["winners"], end["winners"]);
    let (for_host, for_stranger) = match &end["winners"].to_string()[..] {
        "[0]" => ("You won.", "Seat 0 won."),
        "[1]" => ("Opponent won.", "Seat 1 won."),
        _ => ("A draw between You and Opponent.", "A draw between Seat 0 and Seat 1."),
    };
    assert!(host.contains(for_host), "{host}");
    let sizes = events(&guest).into_iter().filter_map(|event| event["proof_bytes"].as_u64());
    assert!(sizes.collect::<Vec<_>>().starts_with(&[1440, 1376]));
    assert!(bob.ok("lobby").contains("no friendly offers"));
    assert!(bob.ok("matches").contains("no open matches"));

    drop(relay);
    let id = id_of(&alice);
    alice.ok(&format!("watch {id} --save match.fog"));
    alice.refused(&format!("watch {id} --save match.fog"), "exists already");
    let mut file = fs::read(alice.path("match.fog")).unwrap();
    let stranger = Person::new(1);
    fs::write(stranger.path("match.fog"), &file).unwrap();
    let replay = stranger.ok("watch match.fog");
    assert!(replay.contains(": hit.") && replay.contains(for_stranger));
    assert!(!stranger.path("data").exists());

    let middle = file.len() / 2;
    file[middle] ^= 1;
    fs::write(stranger.path("changed.fog"), &file).unwrap();
    stranger.refused("watch changed.fog", "the saved match");
    fs::write(stranger.path("short.fog"), &file[..middle]).unwrap();
    stranger.refused("watch short.fog", "cut short");
    fs::write(stranger.path("notes"), "E5").unwrap();
    stranger.refused("watch notes", "not a saved match");
    stranger.refused("watch missing.fog", "cannot replay \"missing.fog\"");
}

#[test]
fn a_private_match_is_left_listed_moved_to_another_machine_resumed_and_resigned() {
    let relay = relay();
    let [alice, bob, bobs_laptop] = [(); 3].map(|()| friend(&relay));
    let mut host =
        start(&alice, "host hangman --friendly --private --proofs groth16 --role setter --bot");
    let invitation = host.invitation();
    assert!(bob.ok("lobby").contains("no friendly offers"));
    let mut guest = start(&bob, &format!("join {invitation}"));
    guest.expect("a friendly match on Groth16");
    guest.types("e\n/quit");
    assert!(guest.succeed().contains("Go on with: fog resume"));
    assert!(bob.ok("matches").contains("hangman  friendly  your move, within"));
    bob.refused("cancel", "no deposit");
    assert!(bob.ok("share").contains("fog watch fog2"));

    bob.ok("journal export moved");
    fs::copy(bob.path("moved"), bobs_laptop.path("moved")).unwrap();
    bobs_laptop.ok("journal import moved");
    assert!(bobs_laptop.path("data/personal-keys").read_dir().unwrap().next().is_some());
    let mut resumed = start(&bobs_laptop, "resume");
    resumed.types("q\n/quit");
    assert!(resumed.succeed().contains("You guessed Q"));

    bobs_laptop.refused("resign", "pass --yes");
    assert!(bobs_laptop.ok("resign --yes").contains("you lost"));
    assert!(host.succeed().contains("You won. Opponent resigned."));
    bobs_laptop.refused("resume", "no open match");
}

#[test]
fn three_explorers_meet_through_the_lobby_and_race_on_personal_keys() {
    let relay = relay();
    let people = [(); 3].map(|()| friend(&relay));
    let mut host =
        start(&people[0], "host world --mode open --players 3 --moves 2 --friendly --bot");
    host.invitation();
    let offer = people[1].json("lobby --json")[0].clone();
    assert_eq!([&offer["friendly"], &offer["seats"]], [&json!(true), &json!(3)]);
    let consent =
        fs::read_to_string(people[0].path("data/relays.txt")).unwrap().replace('\n', " --relay ");
    let join = format!("join {} --bot --json --relay {consent}", offer["match"].as_str().unwrap());
    let guests = [1, 2].map(|who| start(&people[who], &join));
    let [one, other] = guests.map(|guest| events(&guest.succeed()).pop().unwrap());
    assert!(host.succeed().contains("a friendly match on Groth16"));
    assert_eq!(one["winners"], other["winners"]);

    people[1].ok(&format!("watch {} --save race.fog", id_of(&people[1])));
    let replay = events(&people[1].ok("watch race.fog --json")).pop().unwrap();
    assert_eq!(replay["winners"], one["winners"]);
}

#[test]
fn one_folder_can_hold_both_seats_and_a_silent_one_loses() {
    let relay = relay();
    let person = friend(&relay);
    let mut host =
        start(&person, "host hangman --friendly --role setter --clock 10s --reserve 0 --bot");
    let mut guest = start(&person, &format!("join {}", host.invitation()));
    guest.types("/quit");
    guest.succeed();
    assert!(host.succeed().contains("You won. Opponent ran out of time."));
    assert!(start(&person, "resume").succeed().contains("Opponent won. You ran out of time."));
}

#[test]
fn what_cannot_work_is_refused_with_its_cause() {
    let relay = relay();
    let [alice, bob] = [(); 2].map(|()| friend(&relay));
    for flag in ["--stake 1gwei", "--on-chain", "--keys folder", "--max-gas 1gwei"] {
        alice.refused(&format!("host battleship --friendly {flag}"), "cannot be used with");
    }
    alice.refused("host battleship --private", "--friendly");
    alice.refused("host battleship --friendly --clock 5s", "from 10 seconds");

    fs::write(alice.path("words"), "apple\nberry\n").unwrap();
    let mut host = start(&alice, "host hangman --friendly --words words");
    let command = host.invitation();
    let (invitation, _) = command.split_once(' ').unwrap();
    bob.refused(&format!("join {command}"), "pass it to --words");
    fs::write(bob.path("words"), "BERRY\r\nApple\r\n").unwrap();
    bob.refused(&format!("join {invitation} --words words"), "not a public wss:// one");
    host.interrupt();
    assert!(host.succeed().contains("withdrawn"));
    bob.refused(&format!("join {command} --words words"), "withdrawn");
}
