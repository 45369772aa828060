//! No event of a practice match tells what only the bot knows.

use serde_json::{Value, json};

use super::process::{Fog, first_choice};

#[test]
fn events_before_the_first_shot_are_the_same_whatever_the_bots_fleet() {
    let ships = [1, 2, 3, 4, 5].map(|row| json!({"bow": format!("A{row}"), "direction": "across"}));
    let [one, other] = [1, 2].map(|seed| {
        let mut fog = Fog::play(&format!("battleship --seed {seed}"));
        fog.expect("ask");
        fog.choose(json!({"place": ships}));
        let ask = fog.expect("ask");
        let before: Vec<Value> = fog.events.iter().cloned().map(without_chance).collect();

        fog.choose(first_choice(&ask));
        let mut end = fog.play_out(first_choice);
        for (fired, ask) in fog.named("ask")[1..].iter().enumerate() {
            let rows = ask["view"]["enemy"]["rows"].as_array().unwrap();
            let marks = rows.iter().flat_map(|row| row.as_array().unwrap());
            assert!(marks.skip(fired).all(|mark| mark == "water"), "{ask}");
        }
        (before, end["view"]["enemy"]["rows"].take())
    });
    assert_eq!(one.0, other.0);
    assert_ne!(one.1, other.1, "the bots must have hidden different fleets");
}

/// An event without what follows from salts, the time or a random sample of fleets.
fn without_chance(mut event: Value) -> Value {
    let fields = event.as_object_mut().unwrap();
    for field in ["match", "gas", "proving_ms", "seconds_left"] {
        fields.remove(field);
    }
    if fields.get("round") == Some(&json!(0)) {
        fields.remove("choices");
    }
    event
}

#[test]
fn no_event_names_the_bots_word_before_the_last_guess() {
    let words = ["juxtapose", "quizzical", "xylophone"];
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, words.join("\n")).unwrap();
    let mut fog = Fog::play(&format!("hangman --role guesser --words {}", file.path().display()));
    let mut misses = ["b", "d", "f", "g", "k", "m"].into_iter();
    let end = fog.play_out(|_| json!({"guess": misses.next().unwrap()}));
    let word = end["view"]["word"].as_str().unwrap();
    assert!(words.contains(&word));

    let last_ask = fog.events.iter().rposition(|event| event["event"] == "ask").unwrap();
    for event in &mut fog.events[..=last_ask] {
        let choices = event["choices"].take().to_string();
        assert!(words.iter().all(|other| choices.contains(other) == choices.contains(word)));
        assert!(!event.to_string().to_lowercase().contains(word), "{event}");
    }
}

#[test]
fn no_event_tells_where_the_bot_is_in_a_traceless_world() {
    let mut fog = Fog::play("world --moves 2 --seed 1");
    let end = fog.play_out(|_| json!("stay"));
    for event in fog.named("ask").into_iter().chain([&end]) {
        let view = &event["view"];
        assert!(view["rooms"].as_array().unwrap().iter().all(|room| room["is_hall"] == true));
        let bot = json!({
            "seat": 1, "status": "exploring", "has_found_last_key": false, "position": null, "trail": [],
        });
        assert_eq!(view["explorers"][1], bot);
    }
    let story = fog.named("story");
    assert!(!story.is_empty());
    assert!(
        story.iter().all(|event| !event["text"].as_str().unwrap().contains("Bot")),
        "{story:?}"
    );
}
