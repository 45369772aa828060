//! Each game, played to its end from the listed choices.

use rand::seq::SliceRandom;
use serde_json::{Value, json};

use super::process::{Fog, first_choice};
use super::schemas::Schema;
use crate::support::{fog, rng};

/// Plays a match with random choices, on the chain and then in a channel. `check` gets each `end` event.
fn play_both_ways(arguments: &str, check: impl Fn(&Fog, &Value)) {
    for flag in ["", " --channel"] {
        let mut fog = Fog::play(&format!("{arguments} --seed 1{flag}"));
        let mut rng = rng(0);
        let end = fog
            .play_out(|ask| ask["choices"].as_array().unwrap().choose(&mut rng).unwrap().clone());
        assert_is_played_out(&fog, &end);

        let is_in_channel = fog.named("channel").iter().any(|event| event["state"] == "channel");
        let is_relayed = fog.named("sent").iter().any(|event| event["action"] == "relay");
        assert_eq!([is_in_channel, is_relayed], [!flag.is_empty(); 2]);
        check(&fog, &end);
    }
}

/// Fails unless the events tell of one match that nobody left, and in which each question led to a move.
fn assert_is_played_out(fog: &Fog, end: &Value) {
    let start = &fog.events[0];
    assert_eq!(fog.named("start"), [start]);
    assert_eq!([&start["seat"], &end["seat"]], [0, 0]);
    assert_eq!([&end["resigned"], &end["slashed"]], [&json!([]); 2]);
    assert!(!end["winners"].as_array().unwrap().is_empty());
    assert!(fog.named("trouble").is_empty() && fog.named("rewind").is_empty());

    let wei = |amount: &Value| amount.as_str().unwrap().parse::<u128>().unwrap();
    let seats = start["players"].as_array().unwrap().len() as u128;
    let paid: u128 = end["payouts"].as_array().unwrap().iter().map(wei).sum();
    assert_eq!(paid, seats * (wei(&start["stake"]) + wei(&start["bond"])));

    let asks = fog.named("ask");
    assert!(asks.is_sorted_by(|one, next| one["round"].as_u64() < next["round"].as_u64()));
    for ask in asks {
        assert!(fog.events.contains(&json!({"event": "move", "round": ask["round"], "seat": 0})));
    }
}

#[test]
fn a_program_plays_battleship_on_the_chain_and_in_a_channel() {
    play_both_ways("battleship", |fog, end| {
        let asks = fog.named("ask");
        for (fired, ask) in asks[1..].iter().enumerate() {
            assert_eq!(ask["choices"].as_array().unwrap().len(), 100 - fired);
        }
        let losers_grid = if end["winners"] == json!([0]) { "enemy" } else { "own" };
        assert_eq!(end["view"][losers_grid]["afloat"], json!([]));
    });
}

#[test]
fn a_program_guesses_in_hangman_on_the_chain_and_in_a_channel() {
    play_both_ways("hangman --role guesser", |fog, end| {
        let view = &end["view"];
        assert_eq!(view["guesses"].as_array().unwrap().len(), fog.named("ask").len());
        assert_eq!(end["winners"], json!([u8::from(view["lives"] == 0)]));
        assert!(view["word"].is_string());
    });
}

#[test]
fn a_program_sets_the_word_in_hangman_on_the_chain_and_in_a_channel() {
    play_both_ways("hangman --role setter", |fog, end| {
        let [ask] = fog.named("ask")[..] else { panic!("the setter makes one choice") };
        let view = &end["view"];
        assert!(ask["choices"].as_array().unwrap().contains(&json!({"set": view["word"]})));
        assert_eq!(end["winners"], json!([u8::from(view["lives"] != 0)]));
    });
}

fn explore(mode: &str, moves: usize) {
    play_both_ways(&format!("world --mode {mode} --moves {moves}"), |fog, end| {
        let asks = fog.named("ask");
        assert_eq!(asks.len(), moves);
        for ask in asks {
            let doors = ask["view"]["here"]["doors"].as_array().unwrap();
            let (walks, others) = ask["choices"].as_array().unwrap().split_last_chunk().unwrap();
            assert!(walks.iter().all(|walk| doors.contains(walk)), "{ask}");
            assert_eq!(others, &["stay", "hall"]);
        }
        assert_eq!(end["view"]["mode"], mode);
        assert_eq!(end["view"]["moves"], moves);
    });
}

#[test]
fn a_program_explores_the_traceless_world_on_the_chain_and_in_a_channel() {
    explore("traceless", 2);
}

#[test]
fn a_program_explores_the_open_world_on_the_chain_and_in_a_channel() {
    explore("open", 4);
}

#[test]
#[ignore = "long"]
fn a_program_explores_the_world_with_footprints_on_the_chain_and_in_a_channel() {
    explore("tracks", 1);
}

#[test]
fn a_program_solves_a_laser_puzzle_by_trying_the_listed_choices() {
    let mut fog = Fog::play("lasers 1 --bounty 2ether");
    let ask = fog.expect("ask");
    let mut untried = ask["choices"].as_array().unwrap().clone().into_iter();
    fog.choose(untried.next().unwrap());
    let end = fog.play_out(|ask| {
        let last = ask["choices"].as_array().unwrap().last().unwrap();
        if last.get("remove").is_some() { last.clone() } else { untried.next().unwrap() }
    });
    assert_eq!(end["winners"], json!([0]));
    assert_eq!(end["payouts"], json!(["2000000000000000000"]));
    assert_eq!(end["view"]["is_solved"], true);
}

#[test]
fn a_match_that_cannot_start_ends_with_an_error_event() {
    let run = fog("play hangman --json --words missing.txt", None);
    let event: Value = serde_json::from_str(&run.out).unwrap();
    Schema::published("hangman", "events").assert_allows(&event);
    assert_eq!(run.code, Some(1));
    assert_eq!(event["event"], "error");
    assert!(event["reason"].as_str().unwrap().contains("missing.txt"), "{event}");
}

#[test]
fn a_program_that_does_not_answer_in_time_is_slashed() {
    let mut fog = Fog::play("hangman --role setter --clock 3s");
    let ask = fog.expect("ask");
    assert!(ask["seconds_left"].as_u64().unwrap() <= 3 && first_choice(&ask)["set"].is_string());
    let end = fog.end();
    assert_eq!(end["slashed"], json!([0]));
    assert_eq!(end["winners"], json!([1]));
}
