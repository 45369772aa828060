//! A player who walks away, changes terminals or stops the output is not slashed.

use std::fs;
use std::io::{self, Write};
use std::os::unix::fs::PermissionsExt;
use std::process::{Command, Stdio};
use std::thread;
use std::time::Duration;

use fogbound::chain::Wallet;
use rand::rngs::OsRng;
use serde_json::json;

use crate::support::{self, Anvil, Friends, Person, Process, SEPOLIA, wait_until};

/// A little more than the clock of an hour, and then enough to end the countdown.
const UNTIL_RINGING: u32 = 3601;
const COUNTDOWN: u32 = 31;

/// Friends on a chain where time passes only as the tests say, and as it really does.
fn on_demand() -> Friends {
    Friends::on(Anvil::with(&["--chain-id", SEPOLIA, "--base-fee", "1000000"]))
}

/// A command as it runs in a new terminal, where no variable names a node or a wallet.
fn in_new_terminal(person: &Person, arguments: &str) -> Command {
    let mut command = person.command(arguments);
    command.env_remove("ETH_RPC_URL").env_remove("FOG_PRIVATE_KEY");
    command
}

#[test]
fn the_bot_stands_in_after_a_countdown_and_plays_on_until_the_player_is_back() {
    let Friends { alice, bob, anvil } = &on_demand();
    let mut host = alice.start("host battleship --yes --clock 1h");
    assert!(host.expect("Away").contains("half of your reserve"));
    let mut guest = bob.start(&format!("join {} --yes", host.invitation()));
    host.expect("Place");
    anvil.wait(UNTIL_RINGING);
    assert!(host.expect("The bot moves for you in").starts_with('\u{7}'));
    anvil.wait(COUNTDOWN);
    host.expect("The bot has moved for you. Type anything to take over.");

    // No more time passes, so the bot's shot comes at once.
    guest.types("random");
    guest.expect("Opponent fired");
    host.types("A1");
    host.expect("You have your seat back.");
    guest.types("J10");
    host.expect("Opponent fired at J10");
    host.types("resign");
    let printed = host.succeed();
    assert_eq!(printed.matches("The bot has moved").count(), 2, "{printed}");
    assert!(printed.contains("You resigned."), "{printed}");
}

#[test]
fn a_program_that_hangs_is_told_of_the_bot_and_takes_over_with_its_late_answer() {
    let friends = on_demand();
    let Friends { alice, bob, anvil } = &friends;
    friends.start_match();
    let mut program = alice.program("resume");
    let ask = program.expect(&["ask"]);
    anvil.wait(UNTIL_RINGING);
    assert!(program.expect(&["stand_in"])["seconds_left"].as_u64() <= Some(30));
    anvil.wait(COUNTDOWN);
    let playing = program.expect(&["stand_in"]);
    assert_eq!((&playing["is_playing"], &playing["choices"]), (&json!(true), &json!(1)));
    program.choose_first(&ask);
    assert_eq!(program.expect(&["stand_in"])["is_playing"], false);
    let _guest = bob.start("resume --bot");
    assert_eq!(program.expect(&["ask"])["round"], 2);
}

#[test]
fn the_guard_plays_for_an_absent_player_and_stops_when_they_resume() {
    let friends = on_demand();
    let Friends { alice, bob, anvil } = &friends;
    friends.start_match();
    let mut guard = alice.start("guard --until-done");
    guard.expect("you owe a move in round 0");
    anvil.wait(UNTIL_RINGING + COUNTDOWN);
    guard.expect("the bot moved");
    let mut guest = bob.start("resume");
    guest.types("random");
    guest.expect("Opponent fired");

    let mut player = alice.start("resume");
    player.expect("Opponent hid a fleet");
    // The guard learns of the player at its next look.
    guard.expect("you have taken over");
    guest.types("J10");
    guard.expect("you owe a move in round 4");
    player.types("resign");
    player.succeed();
    guard.succeed();
    assert_eq!(friends.winnings(), -10);
}

#[test]
fn a_player_who_answers_the_guards_bell_in_time_is_asked_for_the_next_move_too() {
    let friends = on_demand();
    let Friends { alice, bob, anvil } = &friends;
    friends.start_match();
    let mut guard = alice.start("guard");
    anvil.wait(UNTIL_RINGING);
    guard.expect("HURRY");
    let mut player = alice.start("resume");
    player.types("random");
    guard.expect("waiting in round 1");
    let _guest = bob.start("resume --bot");
    guard.expect("you owe a move in round 2");
    assert!(!guard.text.contains("the bot moved"), "{}", guard.text);
}

#[test]
fn a_guard_whose_output_is_stopped_goes_on_guarding() {
    let friends = on_demand();
    let Friends { bob, anvil, .. } = &friends;
    friends.start_match();
    // Nothing reads the pipe, and it is full before the guard starts, as after Ctrl-S.
    let (reader, writer) = io::pipe().unwrap();
    let mut filler = writer.try_clone().unwrap();
    thread::spawn(move || while filler.write_all(&[b'.'; 4096]).is_ok() {});
    thread::sleep(Duration::from_millis(100));
    let mut command = bob.command("guard");
    command.stdin(Stdio::null()).stdout(writer.try_clone().unwrap()).stderr(writer);
    let mut guard = command.spawn().unwrap();

    let sent = anvil.sent_by(bob.address());
    anvil.wait(4600);
    let slashed = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| {
        wait_until("the slash", || anvil.sent_by(bob.address()) > sent);
    }));
    guard.kill().unwrap();
    guard.wait().unwrap();
    drop(reader);
    slashed.unwrap();
    assert_eq!(friends.winnings(), -11);
}

#[test]
fn a_new_terminal_needs_no_flags_to_list_resume_and_guard_a_match() {
    let friends = on_demand();
    let Friends { alice, bob, anvil } = &friends;
    let key = alice.wallet.to_bytes();
    Wallet::encrypt_keystore(alice.path(""), &mut OsRng, key, "hunter2", Some("wallet")).unwrap();
    fs::write(alice.path("password"), "hunter2").unwrap();
    let flags = format!("--keystore wallet --password-file password --rpc-url {}", anvil.url);
    let host = in_new_terminal(alice, &format!("host battleship --yes --clock 1h {flags}"));
    let mut host = Process::start(host);
    bob.start(&format!("join {} --yes", host.invitation())).expect("You have a seat");
    drop(host);

    let remembered = fs::read_dir(alice.path("data/access")).unwrap().next().unwrap().unwrap();
    assert_eq!(remembered.metadata().unwrap().permissions().mode() & 0o077, 0);
    assert!(!fs::read_to_string(remembered.path()).unwrap().contains("hunter2"));

    let run = |person, arguments| Process::start(in_new_terminal(person, arguments));
    assert!(run(alice, "matches").succeed().contains("your move"));
    assert!(run(alice, "withdraw").succeed().contains("Nothing is waiting"));
    run(alice, "guard").expect("you owe a move in round 0");
    let mut player = run(alice, "resume");
    player.types("random");
    player.expect("You hid a fleet");
    // A bare key is never kept, so Bob is told what is missing.
    let (is_resumed, refusal) = run(bob, "resume").finish();
    assert!(!is_resumed && refusal.contains("put it in FOG_PRIVATE_KEY again"), "{refusal}");
}

#[test]
fn an_owed_move_in_a_channel_is_listed_and_its_clock_runs_on_through_a_restart() {
    let Friends { alice, bob, .. } = &on_demand();
    let relay = support::relay();
    let mut host =
        alice.start(&format!("host battleship --yes --clock 1h --relay {}", relay.url()));
    let mut guest = bob.program(&format!("join {} --yes", host.invitation()));
    host.types("random");
    assert!(guest.expect(&["ask"])["seconds_left"].as_u64() > Some(4490));
    drop(guest);
    thread::sleep(Duration::from_secs(3));

    let listed = &bob.json("matches --json")[0];
    assert!(listed["owes_move"] == true && listed["deadline"].is_u64(), "{listed}");
    assert!(bob.ok("matches").contains("your move, in a channel, within 1h 14m"));
    assert_eq!(alice.json("matches --json")[0]["owes_move"], false);
    let mut guest = bob.program("resume");
    let ask = guest.expect(&["ask"]);
    assert!((4400..=4497).contains(&ask["seconds_left"].as_u64().unwrap()), "{ask}");

    // A move that came while no client ran is only on the relay.
    drop(host);
    guest.choose_first(&ask);
    guest.expect(&["sent"]);
    wait_until("the move to be listed", || alice.json("matches --json")[0]["owes_move"] == true);
}
