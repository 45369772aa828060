//! A game outside the Arena, listed by another crate: guess the number that a contract gives.

use std::process::ExitCode;
use std::sync::Mutex;

use anyhow::{Result, ensure};
use clap::{ArgMatches, Args, FromArgMatches};
use fogbound::cli::{self, Handler, Home, Listing};
use fogbound::game::Blueprint;
use fogbound::hangman::ANSWER;
use pollster::FutureExt;

alloy::sol! { function number() returns (uint8); }

/// The contract returns 42 to any call. It borrows a small circuit, so that there is a verifier to deploy.
const RIDDLE: Blueprint = Blueprint {
    name: "riddle",
    circuits: &[ANSWER],
    rules_code: "69602a60005260206000f3600052600a6016f3",
};

/// What the handlers have done, in order.
static LOG: Mutex<Vec<String>> = Mutex::new(Vec::new());

#[derive(Args)]
struct PlayOptions {
    #[arg(long)]
    guess: u8,
}

/// Deploys the game in a sandbox, checks the deployment, and asks the contract for its number.
fn deployed_number(home: &Home) -> Result<u8> {
    let sandbox = cli::open_sandbox(home, &RIDDLE, None, 1)?;
    sandbox.deployment.verify(&*sandbox.chain, &RIDDLE).block_on()?;
    assert_eq!(sandbox.deployment.verifiers.len(), 1);
    Ok(sandbox.chain.read(sandbox.deployment.rules, &numberCall {}).block_on()?)
}

fn log(entry: String) -> Result<()> {
    LOG.lock().unwrap().push(entry);
    Ok(())
}

fn play(home: &Home, flags: &ArgMatches) -> Result<()> {
    let PlayOptions { guess } = PlayOptions::from_arg_matches(flags)?;
    log(format!("guessed {guess}"))?;
    ensure!(guess == deployed_number(home)?, "the riddle's number is not {guess}");
    Ok(())
}

fn listing() -> Listing {
    let play = Handler { flags: PlayOptions::augment_args, run: play };
    let demo = Handler {
        flags: |command| command,
        run: |home, _| log(format!("showed {}", deployed_number(home)?)),
    };
    let own = Handler { flags: |command| command, run: |_, _| log("gave a hint".into()) };
    Listing::custom(RIDDLE, "Guess a number", 100_000, play, demo).with_command(own)
}

#[test]
fn a_game_outside_the_arena_gets_its_commands_and_deploys_in_a_sandbox() {
    let folder = tempfile::tempdir().unwrap();
    let run = |arguments: &str| {
        let start = ["riddles", "--data-dir", folder.path().to_str().unwrap()];
        cli::run_with(&[listing()], start.into_iter().chain(arguments.split(' ')))
    };
    assert_eq!(run("play riddle --guess 42"), ExitCode::SUCCESS);
    assert_eq!(run("play riddle --guess 7"), ExitCode::FAILURE);
    assert_eq!(run("demo riddle"), ExitCode::SUCCESS);
    assert_eq!(run("riddle"), ExitCode::SUCCESS);
    assert_eq!(*LOG.lock().unwrap(), ["guessed 42", "guessed 7", "showed 42", "gave a hint"]);
    assert!(folder.path().join("development-keys/riddle-answer.zkey").exists());
}
