//! The `fog` binary alone: in an empty folder, with an empty environment.

use std::process::Command;

use fogbound_circuits::battleship::Square;
use serde_json::Value;

use crate::support::{assert_in_order, fog, invitation};

#[test]
fn a_seed_fixes_the_bots_choices_but_no_salt() {
    let runs = [(); 2]
        .map(|()| fog("demo battleship --seed 5 --json --fleet ladder --stake 1ether", None));
    let reports = runs.each_ref().map(|run| serde_json::from_str::<Value>(&run.out).unwrap());
    let shots = runs.each_ref().map(|run| {
        let shots = run.err.lines().filter(|line| line.contains(" fired at "));
        shots.map(|line| line.split('.').next().unwrap()).collect::<Vec<_>>()
    });
    assert_eq!(shots[0], shots[1]);
    assert_ne!(reports[0]["match"], reports[1]["match"]);

    let report = &reports[0];
    assert_eq!(report["game"], "battleship");
    // Two fleets, every shot, and the last answer.
    assert_eq!([&report["moves"], &report["proofs"]], [shots[0].len() + 3; 2]);
    assert_eq!(report["transactions"], shots[0].len() + 5);
    let winner = report["winners"][0].as_u64().unwrap() as usize;
    assert_eq!(report["payouts"][winner], "2100000000000000000");
    assert!(
        runs[0].err.contains("sunk, length 1")
            && runs[0].err.contains("Making the development keys")
    );
}

#[test]
fn a_script_of_bare_shots_plays_a_whole_game() {
    let script: String = Square::all().map(|square| format!("{square}\n")).collect();
    let run = fog("play battleship --seed 1", Some(script.as_bytes()));
    assert_eq!(run.code, Some(0), "{}", run.err);
    // The person's fleet is random, so now and then both are sunk in one round.
    let [ending, payout] = match run.out.contains("A draw") {
        true => ["share the pot.\n", "got 0.011 ETH"],
        false => [" won.\n", "got 0.021 ETH"],
    };
    let parts = ["You fired at A1: ", "Bot fired at ", "You fired at B1: ", ending, payout];
    assert_in_order(&run.out, &parts);
    assert!(!run.out.contains("Illegal") && !run.out.contains('\u{1b}'));
}

#[test]
fn every_illegal_line_gets_a_reason_and_another_try() {
    let script = [
        &b"\xef\xbb\xbfA1 across\r\n\r\nH2 across\nc1 DOWN\nA2 sideways\nundo\nJ1 down\nrandom\n"[..],
        b"K1\nA11\n\x1b[2J\n\xff\xfe\n",
        &[b'A'; 100_000],
        b"\n b 7 \nB7\nboard\nclock\nC7",
    ];
    let run = fog("play battleship", Some(&script.concat()));
    assert_eq!(run.code, Some(0), "{}", run.err);
    assert_in_order(
        &run.out,
        &[
            "Placed.",
            "would run off the board",
            "another ship already lies on C1",
            "across or down",
            "Took back the ship at A1",
            "You hid a fleet",
            "columns run from A to J",
            "rows run from 1 to 10",
            "such as B7. Try again",
            "such as B7. Try again",
            "over 1000 bytes",
            "You fired at B7",
            "you already fired at B7",
            "Enemy waters",
            "This match has no clock.",
            "You fired at C7",
            "The input has ended",
            "Bot won. You resigned.",
            "You put in 0.011 ETH and got 0.001 ETH (-0.01 ETH)",
        ],
    );
    assert!(!run.out.contains('\u{1b}'));
}

#[test]
fn a_player_who_thinks_too_long_is_slashed() {
    let run = fog("play battleship --clock 1s --stake 5gwei --bond 1gwei", None);
    assert_in_order(
        &run.out,
        &["Bot won. You ran out of time.", "Bot put in 0.000000006 ETH and got 0.000000012 ETH"],
    );
}

#[test]
fn bad_flags_are_refused_with_their_cause() {
    for (arguments, cause) in [
        ("play chess", "chess"),
        ("demo battleship --fleet armada", "classic, ladder"),
        ("demo battleship --stake 0.5", "add a unit"),
        ("play battleship --clock 0s", "at least 1s"),
        ("demo battleship --stake 20000ether", "has 10000 ETH"),
        ("demo battleship --rpc-url http://[", "not a URL"),
    ] {
        let run = fog(arguments, None);
        assert!(run.code != Some(0) && run.err.contains(cause), "{arguments}: {}", run.err);
    }
}

#[test]
fn a_shell_completes_commands_games_and_flags() {
    for shell in ["zsh", "fish", "powershell", "elvish"] {
        assert!(fog(&format!("completions {shell}"), None).out.contains("battleship"), "{shell}");
    }
    let script = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&script, fog("completions bash", None).out).unwrap();
    for (words, completion) in
        [("resi", "resign"), ("play ha", "hangman"), ("demo battleship --fl", "--fleet")]
    {
        let ask = format!(
            "source \"$0\"; COMP_WORDS=(fog {words}); COMP_CWORD=$((${{#COMP_WORDS[@]}} - 1))
             _fog fog \"${{COMP_WORDS[COMP_CWORD]}}\" \"${{COMP_WORDS[COMP_CWORD - 1]}}\"; echo ${{COMPREPLY[*]}}"
        );
        let answer = Command::new("bash").args(["-c", &ask]).arg(script.path()).output().unwrap();
        assert_eq!(String::from_utf8_lossy(&answer.stdout).trim(), completion);
    }
}

#[test]
fn the_command_advises_an_upgrade_for_a_newer_invitation_or_journal() {
    let newer = invitation().to_string().replacen("fog2", "fog3", 1);
    let run = fog(&format!("join {newer}"), None);
    assert_eq!(run.code, Some(1));
    assert_in_order(&run.err, &["the invitation is in a newer format: upgrade fog"]);

    let folder = tempfile::tempdir().unwrap();
    let journal = folder.path().join("journal-2.sqlite");
    fogbound::files::open_journal(&journal).unwrap();
    rusqlite::Connection::open(&journal).unwrap().pragma_update(None, "user_version", 99).unwrap();
    let run = fog(&format!("--data-dir {} journal export out", folder.path().display()), None);
    assert_eq!(run.code, Some(1));
    assert_in_order(&run.err, &["its format is version 99: upgrade fog to open it"]);
}
