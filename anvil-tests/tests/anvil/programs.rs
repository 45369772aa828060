//! Programs that play and watch staked matches through `--json`.

use std::cmp::Ordering;
use std::thread;

use alloy::primitives::U256;
use serde_json::{Value, json};

use crate::support::{Friends, Person, Program, relay};

const GWEI: u64 = 1_000_000_000;
/// The seat that guesses in the first leg.
const GUESSER: usize = 0;
/// The seat that sets the first word.
const SETTER: usize = 1;

/// The events with this name.
fn named<'a>(events: &'a [Value], name: &str) -> Vec<&'a Value> {
    events.iter().filter(|event| event["event"] == name).collect()
}

/// The last event, which must be the only one with this name.
#[track_caller]
fn last<'a>(events: &'a [Value], name: &str) -> &'a Value {
    assert_eq!(named(events, name), [events.last().unwrap()], "{events:#?}");
    events.last().unwrap()
}

/// Takes the first choice of each question until the match is over, and gives all events.
fn play_out(mut program: Program) -> Vec<Value> {
    // A seat sets one word, and makes fewer guesses than there are letters.
    for _ in 0..=27 {
        let event = program.expect(&["ask", "end"]);
        if event["event"] == "end" {
            return program.finish(0);
        }
        program.choose_first(&event);
    }
    panic!("the questions do not end: {:#?}", program.events);
}

/// Makes one guess, is killed at the next question, and plays on with `resume`. It gives the new
/// process's events.
fn play_with_a_kill(person: &Person, mut first: Program) -> Vec<Value> {
    let ask = first.expect(&["ask"]);
    first.choose_first(&ask);
    let unanswered = first.expect(&["ask"]);
    let earlier = first.events.clone();
    drop(first);

    let events = play_out(person.program("resume"));
    let repeated = named(&events, "ask")[0];
    for field in ["round", "view"] {
        assert_eq!(repeated[field], unanswered[field]);
    }
    assert_eq!(named(&events, "start"), named(&earlier, "start"));
    assert!(named(&events, "move").starts_with(&named(&earlier, "move")), "{events:#?}");
    events
}

/// Plays hangman from the offer to the payout, and has a stranger watch it. It gives each seat's events.
fn play_hangman(friends: &Friends, place: &str) -> [Vec<Value>; 2] {
    let Friends { alice, bob, anvil } = friends;
    let mut host = alice.program(&format!("host hangman --role guesser --yes {place}"));
    let offer = host.expect(&["invitation"]);
    let invitation = offer["invitation"].as_str().unwrap();
    let guest = bob.program(&format!("join {invitation} --yes"));
    let seats = thread::scope(|scope| {
        let setter = scope.spawn(|| play_out(guest));
        [play_with_a_kill(alice, host), setter.join().unwrap()]
    });

    let view = &last(&seats[GUESSER], "end")["view"];
    let [first, second] = [&view["first_leg"], view].map(|leg| leg["misses"].as_array().unwrap());
    let [won, drew, lost] = ["21000000000000000", "11000000000000000", "1000000000000000"];
    let (winners, payouts, winnings) = match first.len().cmp(&second.len()) {
        Ordering::Less => (vec![GUESSER], [won, lost], 10),
        Ordering::Equal => (vec![GUESSER, SETTER], [drew, drew], 0),
        Ordering::Greater => (vec![SETTER], [lost, won], -10),
    };
    assert_eq!(friends.winnings(), winnings);
    let moves = named(&seats[GUESSER], "move");
    // The word, and at least two guesses with their answers.
    assert!(moves.len() >= 5, "{moves:?}");

    let spectator = Person::new(5).on(&anvil.url).program(&format!("watch {invitation}")).finish(0);
    for (events, seat) in
        [(&seats[GUESSER], Some(GUESSER)), (&seats[SETTER], Some(SETTER)), (&spectator, None)]
    {
        let [start] = named(events, "start")[..] else { panic!("{events:#?}") };
        assert_eq!(start["match"], named(&seats[SETTER], "start")[0]["match"]);
        assert_eq!(start["players"], json!([alice.address(), bob.address()]));
        assert_eq!(named(events, "move"), moves);
        assert!(named(events, "refused").is_empty(), "{events:#?}");
        let end = last(events, "end");
        assert_eq!([&start["seat"], &end["seat"]], [&json!(seat); 2]);
        assert_eq!(end["winners"], json!(winners));
        assert_eq!(end["payouts"], json!(payouts));
        assert_eq!([&end["resigned"], &end["slashed"]], [&json!([]); 2]);
    }
    seats
}

#[test]
fn two_programs_play_on_the_chain_to_the_payout_although_one_is_killed() {
    let friends = Friends::with_hangman();
    let seats = play_hangman(&friends, "--on-chain");
    assert!(seats.iter().all(|events| named(events, "channel").is_empty()));

    let own_moves = named(&seats[SETTER], "move").into_iter().filter(|made| made["seat"] == SETTER);
    let mut actions = vec!["join"];
    actions.extend(own_moves.map(|_| "move"));
    let sent = named(&seats[SETTER], "sent");
    assert_eq!(sent.iter().map(|sent| &sent["action"]).collect::<Vec<_>>(), actions);
    for sent in sent {
        let receipt = friends.anvil.ask("eth_getTransactionReceipt", json!([sent["hash"]]));
        assert_eq!(receipt["gasUsed"], format!("{:#x}", sent["gas"].as_u64().unwrap()));
    }
}

#[test]
fn two_programs_play_in_a_channel_to_the_payout_although_one_is_killed() {
    let friends = Friends::with_hangman();
    let relay = relay();
    for events in play_hangman(&friends, &format!("--relay {}", relay.url())) {
        let states = named(&events, "channel");
        let is_open = |state: &&Value| state["state"] == "channel" && state["relays"] == 1;
        assert!(states.iter().any(is_open), "{states:?}");
        assert!(states.iter().all(|state| state["state"] != "dispute"), "{states:?}");
        let sent = named(&events, "sent");
        assert!(sent.iter().any(|sent| sent["action"] == "relay"), "{sent:?}");
        assert!(sent.iter().all(|sent| sent["action"] != "move"), "{sent:?}");
    }
}

#[test]
fn a_program_is_told_what_an_over_budget_move_needs_and_sends_it_with_max_gas() {
    let friends = Friends::at_base_fee(0);
    friends.start_match();
    let Friends { alice, anvil, .. } = &friends;
    let wei = |amount: &Value| amount.as_str().unwrap().parse::<U256>().unwrap();
    let budget = || wei(&alice.json("matches --json")[0]["gas_budget"]);
    let usual_budget = budget();
    anvil.set_base_fee(250 * GWEI);

    let mut program = alice.program("resume");
    let ask = program.expect(&["ask"]);
    program.choose_first(&ask);
    let needed = &program.expect(&["trouble"])["gas_needed"];
    assert!(wei(&needed["limit"]) > usual_budget, "{needed}");
    assert_eq!(anvil.sent_by(alice.address()), 1);
    assert_eq!(budget(), usual_budget);

    // Too little is asked for again, and lowers nothing. A choice that comes early does not hide the answer.
    program.choose_first(&ask);
    program.answer(json!({"max_gas": "0"}));
    assert!(program.expect(&["trouble"])["gas_needed"].is_object());
    assert_eq!(budget(), usual_budget);

    let fees_before = anvil.fees(alice.address());
    program.answer(json!({"max_gas": needed["limit"]}));
    assert_eq!(program.expect(&["sent"])["action"], "move");
    assert_eq!(anvil.sent_by(alice.address()), 2);
    assert_eq!(budget(), wei(&needed["limit"]));
    assert!(anvil.fees(alice.address()) - fees_before <= wei(&needed["cost"]));
    assert_eq!(named(&program.events, "ask").len(), 1);
}

#[test]
fn a_match_resumes_after_a_reorg_deeper_than_the_usual_while_its_player_was_away() {
    let friends = Friends::new();
    friends.start_match();
    let Friends { alice, anvil, .. } = &friends;
    let status = || alice.json("matches --json")[0]["status"].as_str().unwrap().to_owned();
    let before = anvil.ask("evm_snapshot", json!([]));
    let mut program = alice.program("resume");
    let ask = program.expect(&["ask"]);
    program.choose_first(&ask);
    program.expect(&["move"]);
    drop(program);
    anvil.mine(100);
    assert!(status().starts_with("their move"));

    anvil.ask("evm_revert", json!([before]));
    anvil.mine(150);
    assert!(status().starts_with("your move"));
    assert_eq!(alice.program("resume").expect(&["sent", "ask"])["action"], "move");
}

#[test]
fn a_command_that_fails_ends_its_events_with_an_error() {
    let friends = Friends::new();
    let Friends { alice, bob, anvil } = &friends;
    let assert_fails = |program: Program, cause: &str| {
        let events = program.finish(1);
        assert!(last(&events, "error")["reason"].as_str().unwrap().contains(cause), "{events:#?}");
        events
    };
    let mut host = alice.program("host battleship --yes");
    let offer = host.expect(&["invitation"]);
    let invitation = offer["invitation"].as_str().unwrap();
    for (command, cause) in [
        ("host battleship --yes --stake 9999ether".to_owned(), "too little money"),
        (format!("join {invitation}"), "pass --yes"),
        ("resume".to_owned(), "no open match"),
        (format!("watch {}", &invitation[..100]), "cut short"),
    ] {
        assert_eq!(assert_fails(bob.program(&command), cause).len(), 1);
    }
    assert_eq!(anvil.sent_by(bob.address()), 0);

    // A program whose output ends has not resigned.
    bob.program(&format!("join {invitation} --yes")).expect(&["start"]);
    drop(host);
    let resume = format!("resume {}", offer["match"].as_str().unwrap());
    let events = assert_fails(alice.program(&resume), "the input ended");
    assert_eq!(named(&events, "ask").len(), 1);
    assert_eq!(anvil.sent_by(alice.address()), 1);
}
