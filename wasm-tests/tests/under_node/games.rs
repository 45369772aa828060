//! Whole matches: who wins, what is paid, and how much is proved.

use serde_json::{Value, json};

use super::module::run;
use super::servers::{self, Anvil};

const SETTER: usize = 0;
const GUESSER: usize = 1;

#[test]
fn a_page_plays_battleship_against_a_bot_on_the_embedded_chain() {
    let end = run(&["battleship"]);
    let winners = end["winners"].as_array().unwrap();
    assert_eq!(winners.len(), 1, "{end}");
    assert_pot_went_to(&end, winners[0].as_u64().unwrap() as usize);

    // A fleet has 17 squares, and the loser's were all hit.
    let moves = sent(&end, "move");
    assert!(moves.len() >= 2 * 17, "{end}");
    assert_eq!(moves.len(), end["moves"].as_array().unwrap().len());
    assert!(moves.iter().all(|made| made["gas"].as_u64().unwrap() > 0));
    assert!(moves.iter().all(|made| made["proofs"] == 1), "{end}");
    // The page chose each of its moves, but for a last answer that leaves no choice.
    let own_moves = moves.iter().filter(|made| made["seat"] == 0).count() as u64;
    assert!(end["commands_taken"].as_u64().unwrap() >= own_moves - 1, "{end}");
}

#[test]
fn bots_play_hangman_in_a_channel_in_memory() {
    assert_hangman_was_won_in_the_channel(&run(&["hangman"]));
}

#[test]
fn bots_play_hangman_in_a_channel_over_a_node_and_a_relay() {
    let anvil = Anvil::start();
    let relay = servers::relay();
    let end = run(&["hangman", &anvil.url("http"), relay.url().as_str()]);
    assert_hangman_was_won_in_the_channel(&end);
    // Only a real node gives a transaction a hash.
    assert_ne!(sent(&end, "settle")[0]["hash"], format!("0x{:064}", 0));
}

/// Checks the end of a match whose word list is so short that the guesser cannot lose.
fn assert_hangman_was_won_in_the_channel(end: &Value) {
    assert_pot_went_to(end, GUESSER);
    assert_eq!(sent(end, "settle").len(), 1, "{end}");
    assert!(sent(end, "move").is_empty() && sent(end, "dispute").is_empty(), "{end}");

    // The setter proves the word, and then its answer to each guess.
    let guesses = sent(end, "relay").iter().filter(|made| made["seat"] == GUESSER).count() as u64;
    assert!(guesses > 0, "{end}");
    assert_eq!(proofs(end, SETTER), 1 + guesses, "{end}");
    assert_eq!(proofs(end, GUESSER), 0);
}

/// Checks that `winner` won both stakes, and that each seat got its bond back.
fn assert_pot_went_to(end: &Value, winner: usize) {
    let wei = |amount: &Value| amount.as_str().unwrap().parse::<u128>().unwrap();
    let stake = wei(&end["stake"]);
    let bond = wei(&end["bond"]);
    assert!(stake > 0 && bond > 0);
    assert_eq!(end["winners"], json!([winner]), "{end}");
    assert_eq!(wei(&end["seats"][winner]["paid"]), 2 * stake + bond);
    assert_eq!(wei(&end["seats"][1 - winner]["paid"]), bond);
}

/// What the seats sent for one kind of action.
fn sent<'a>(end: &'a Value, action: &str) -> Vec<&'a Value> {
    end["sent"].as_array().unwrap().iter().filter(|sent| sent["action"] == action).collect()
}

/// How many proofs a seat made.
fn proofs(end: &Value, seat: usize) -> u64 {
    let own = end["sent"].as_array().unwrap().iter().filter(|sent| sent["seat"] == seat);
    own.map(|sent| sent["proofs"].as_u64().unwrap()).sum()
}
