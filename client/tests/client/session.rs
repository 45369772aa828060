//! The session through the library, as a front end that speaks JSON uses it.

use std::sync::Arc;
use std::time::{Duration, Instant};

use alloy::primitives::Bytes;
use anyhow::Result;
use fogbound::arena::{Played, Round};
use fogbound::battleship::{self, Battleship, BattleshipLines, BattleshipPlayer, DensityBot};
use fogbound::game::{
    Bot, Circuit, Game, Illegal, Lines, Move, Playable, Player, Reply, Seat, Tools,
};
use fogbound::hangman::{self, Hangman, Legs, Role, WordList};
use fogbound::relay::MemoryRelay;
use fogbound::session::{
    Command, Control, Outcome, Presenter, Rematch, Sandbox, Session, Snapshot,
};
use fogbound::staking::{Proposal, USUAL_STAKE};
use fogbound::world::{Open, Tracks, World};
use fogbound::{Action, AnyDriver, ChannelTerms, Journal, Stakes};
use fogbound_circuits::battleship::FleetKind;
use pollster::FutureExt;
use rand_chacha::ChaCha20Rng;
use serde_json::{Value, json};

use crate::support::{CLOCK, keys, stakes};
use crate::world::harness::terms;

const WORDS: [&str; 3] = ["juxtapose", "quizzical", "xylophone"];

/// A practice match, and every snapshot of it so far in JSON.
struct Practice {
    session: Session,
    snapshots: Vec<Value>,
}

fn drivers<G: Game>(proposal: Proposal, attachment: Bytes) -> Vec<AnyDriver> {
    let sandbox = Sandbox::embedded(keys::<G>(), proposal.seats).block_on().unwrap();
    let journal = Arc::new(Journal::in_memory().unwrap());
    let relays = MemoryRelay::default().connector();
    sandbox.start::<G>(proposal, attachment, journal, relays).block_on().unwrap()
}

impl Practice {
    fn new(drivers: Vec<AnyDriver>, presenter: Presenter, control: Control, seed: u64) -> Self {
        let session = Session::practice(drivers, presenter, control, Some(seed), "a test's chain");
        Self { session, snapshots: Vec::new() }
    }

    fn battleship<G: Game>(presenter: Presenter, seed: u64) -> Self {
        let config = battleship::config(FleetKind::Classic);
        let proposal = Proposal { stakes: stakes(), seats: 2, config };
        Self::new(drivers::<G>(proposal, Bytes::new()), presenter, Control::Person, seed)
    }

    fn hangman_as_guesser() -> Self {
        let words = WordList::parse(WORDS.join("\n").as_bytes()).unwrap().attachment();
        let options = hangman::Options { role: Role::Guesser, legs: Legs::One };
        let (seats, config) = Hangman::terms(&options, &words).unwrap();
        let drivers = drivers::<Hangman>(Proposal { stakes: stakes(), seats, config }, words);
        Self::new(drivers, Hangman::presenter(), Control::Person, 0)
    }

    fn until(&mut self, stop: impl Fn(&Snapshot) -> bool) -> Snapshot {
        let deadline = Instant::now() + Duration::from_secs(300);
        loop {
            let snapshot = self.session.next().block_on().unwrap();
            self.snapshots.push(json!(snapshot));
            if stop(&snapshot) {
                return snapshot;
            }
            assert!(Instant::now() < deadline, "stuck at {}", json!(snapshot));
        }
    }

    /// Plays until a choice is owed or the match is over.
    fn question(&mut self) -> Snapshot {
        self.until(|snapshot| snapshot.question.is_some() || snapshot.is_finished)
    }

    /// Sends a choice as a JSON command, and plays on to the next question.
    fn choose(&mut self, round: usize, choice: Value) -> Snapshot {
        let command = json!({"command": "choose", "round": round, "choice": choice});
        self.session.commands().send(serde_json::from_value(command).unwrap());
        self.question()
    }
}

#[test]
fn a_choice_for_a_round_that_is_over_or_yet_to_come_is_dropped() {
    let mut game = Practice::hangman_as_guesser();
    let first = game.question().round;
    let second = game.choose(first, json!({"guess": "b"})).round;
    assert!(second > first);

    for (round, taken) in [(first, 2), (second + 2, 3)] {
        let after = game.choose(round, json!({"guess": "d"}));
        assert_eq!(after.commands_taken, taken);
        assert_eq!(after.round, second);
        assert_eq!(after.refusal, None);
    }
    let third = game.choose(second, json!({"guess": "f"}));
    assert_eq!(third.round, second + 2);
    assert_eq!(json!(third.view)["misses"], json!(["b", "f"]));
}

#[test]
fn early_choices_are_played_in_order_until_one_is_illegal_or_they_are_taken_back() {
    let mut game = Practice::hangman_as_guesser();
    let send = |game: &Practice, command: Value| {
        game.session.commands().send(serde_json::from_value(command).unwrap());
    };
    let queue = |guess: &str| json!({"command": "queue", "choice": {"guess": guess}});
    for guess in ["b", "d", "d", "f"] {
        send(&game, queue(guess));
    }
    let stopped = game.question();
    assert_eq!(json!(stopped.view)["misses"], json!(["b", "d"]));
    assert!(stopped.refusal.is_some() && stopped.queued == 0);

    send(&game, queue("f"));
    send(&game, json!({"command": "clear_queue"}));
    assert_eq!(game.question().round, stopped.round);
}

#[test]
fn an_early_choice_replaces_the_last_and_a_key_that_is_pressed_twice_answers_once() {
    let mut game = Practice::hangman_as_guesser();
    let early = |game: &Practice, round: usize, guess: &str| {
        let command =
            json!({"command": "choose_early", "round": round, "choice": {"guess": guess}});
        game.session.commands().send(serde_json::from_value(command).unwrap());
    };
    early(&game, 0, "b");
    early(&game, 0, "d");
    assert_eq!(game.until(|_| true).queued, 1);
    assert_eq!(json!(game.question().view)["misses"], json!(["d"]));

    // The player was still looking at the round in which that choice was played.
    early(&game, 1, "f");
    let after = game.question();
    assert_eq!((json!(after.view)["misses"].clone(), after.queued), (json!(["d"]), 0));
}

#[test]
fn three_bots_with_footprints_get_their_answers_from_the_mixer_in_memory() {
    let (seats, config) = World::<Tracks>::terms(&terms(3, 1), &Bytes::new()).unwrap();
    let channel = Some(ChannelTerms { patience: CLOCK, relays: vec![MemoryRelay::address()] });
    let proposal = Proposal { stakes: Stakes { channel, ..stakes() }, seats, config };
    let drivers = drivers::<World<Tracks>>(proposal, Bytes::new());
    let mut game = Practice::new(drivers, World::<Tracks>::presenter(), Control::Bot, 0);
    let end = game.until(|snapshot| snapshot.is_finished);

    let mixed = end.sent.iter().filter(|sent| sent.action == Action::Mix);
    let mut senders: Vec<u8> = mixed.map(|sent| sent.seat).collect();
    senders.sort();
    assert_eq!(senders, [0, 0, 1, 1, 2, 2]);
    assert_eq!(json!(end.view)["answers_by_name"], false);
    assert!(!end.story.concat().contains("by name"), "{:?}", end.story);
    assert_eq!(end.sent.iter().filter(|sent| sent.action.is_transaction()).count(), 4);
    assert_eq!(end.winners, Some(vec![0, 1, 2]));
}

#[test]
fn no_snapshot_holds_the_bots_word_before_the_last_answer() {
    let mut game = Practice::hangman_as_guesser();
    let mut now = game.question();
    for miss in ["b", "d", "f", "g", "k", "m"] {
        now = game.choose(now.round, json!({"guess": miss}));
    }
    assert!(now.is_finished);
    let word = json!(now.view)["word"].as_str().unwrap().to_owned();
    assert!(WORDS.contains(&&*word));

    game.snapshots.retain(|snapshot| snapshot["round"] != now.round);
    assert!(game.snapshots.len() > 6);
    for snapshot in &mut game.snapshots {
        assert_hides_word(snapshot, &word);
    }
}

/// Fails if a snapshot names the word anywhere but in its question, which must list every word alike.
fn assert_hides_word(snapshot: &mut Value, word: &str) {
    let question = snapshot["question"].take().to_string();
    assert!(WORDS.iter().all(|other| question.contains(other) == question.contains(word)));
    assert!(!snapshot.to_string().to_lowercase().contains(word), "{snapshot}");
    assert_eq!(snapshot["other_views"], json!([]));
}

#[test]
fn snapshots_before_the_first_shot_are_the_same_whatever_the_bots_fleet() {
    let ships = [1, 2, 3, 4, 5].map(|row| json!({"bow": format!("A{row}"), "direction": "across"}));
    let [one, other] = [1, 2].map(|seed| {
        let mut game = Practice::battleship::<Battleship>(Battleship::presenter(), seed);
        game.question();
        let mut now = game.choose(0, json!({"place": ships}));
        let mut before = game.snapshots.clone();
        for snapshot in &mut before {
            // These follow from the match's salt and the time.
            for field in ["id", "time", "countdown"] {
                snapshot[field].take();
            }
            snapshot["risk"]["back_by"].take();
            for sent in snapshot["sent"].as_array_mut().unwrap() {
                sent["gas"].take();
                sent["proving_ms"].take();
            }
            // A question before the fleet is placed lists random ones.
            if snapshot["round"] == 0 {
                snapshot["question"].take();
            }
        }
        for square in ["C3", "D4", "E5", "F6", "G7", "H8", "C8", "D7", "E6", "F5", "G4", "H3"] {
            now = game.choose(now.round, json!({"fire": square}));
        }
        (before, json!(now.view)["enemy"]["shots"].take())
    });
    assert_eq!(one.0, other.0);
    assert_ne!(one.1, other.1, "the bots must have hidden different fleets");
}

#[test]
fn practice_has_no_clock_ends_with_figures_and_the_bots_fleet_and_goes_on_in_either_seat() {
    for (command, next_seat) in [(Command::Rematch, 0), (Command::PlayAgain, 1)] {
        let config = battleship::config(FleetKind::Classic);
        let proposal = Proposal { stakes: Stakes::for_practice(USUAL_STAKE), seats: 2, config };
        let mut drivers = drivers::<Battleship>(proposal, Bytes::new());
        drivers.rotate_left(1);
        let mut game = Practice::new(drivers, Battleship::presenter(), Control::Person, 0);
        let first = game.question();
        assert_eq!((first.seat, first.names()), (Some(1), vec!["Bot".into(), "You".into()]));
        assert!(!first.has_clock && first.countdown.is_none());
        let placed = game.choose(first.round, first.question.unwrap().choices[0].clone());
        game.choose(placed.round, json!({"fire": "A1"}));
        assert!(game.snapshots.iter().all(|it| !it["view"]["enemy"].to_string().contains("ship")));

        game.session.commands().send(Command::Resign);
        let end = game.until(|snapshot| snapshot.is_finished);
        let shots = json!(end.view)["enemy"]["shots"].take();
        let hits = usize::from(shots[0]["answer"] != "miss");
        let ships = json!(end.view)["enemy"]["rows"].to_string().matches("ship").count();
        assert_eq!(ships + hits, 17);
        assert_eq!(end.result().unwrap().outcome, Outcome::Lost);
        let figures = end.aftermath.unwrap().figures.into_iter().map(|figure| figure.value);
        let expected = ["1".to_owned(), hits.to_string(), format!("{}%", 100 * hits)];
        assert_eq!(figures.collect::<Vec<_>>(), expected);

        game.session.commands().send(command);
        game.session.linger().block_on();
        let next = game.session.close().block_on().unwrap();
        assert!(matches!(next, Some(Rematch::Practice(seat)) if seat == next_seat));
    }
}

#[test]
fn whoever_resigns_from_a_table_of_bots_waits_for_neither_a_dispute_nor_their_race() {
    let (seats, config) = World::<Open>::terms(&terms(3, 1000), &Bytes::new()).unwrap();
    let channel = Some(ChannelTerms { patience: CLOCK, relays: vec![MemoryRelay::address()] });
    let proposal = Proposal { stakes: Stakes { channel, ..stakes() }, seats, config };
    let drivers = drivers::<World<Open>>(proposal, Bytes::new());
    let mut game = Practice::new(drivers, World::<Open>::presenter(), Control::Person, 0);
    let asked = game.question().round;
    game.session.commands().send(Command::Resign);
    let before = game.snapshots.len();
    let end = game.until(|snapshot| snapshot.is_finished);
    assert!(end.is_out && end.round <= asked + 1 && game.snapshots.len() < before + 5);
}

/// Battleship as a game that has no JSON forms. Its player, bot and lines are battleship's own.
struct TextGame;

#[derive(Default)]
struct Borrowed<T>(T);

impl Game for TextGame {
    const NAME: &'static str = Battleship::NAME;
    const CIRCUITS: &'static [Circuit] = Battleship::CIRCUITS;
    const RULES_CODE: &'static str = Battleship::RULES_CODE;

    type View = battleship::View;
    type Choice = battleship::Choice;
    type Player = Borrowed<BattleshipPlayer>;
}

impl Player<TextGame> for Borrowed<BattleshipPlayer> {
    fn new(seat: Seat) -> Result<Self> {
        Player::new(seat).map(Self)
    }

    fn has_secret(&self, round: &Round) -> bool {
        self.0.has_secret(round)
    }

    fn observe(&mut self, played: &Played, secret: Option<&[u8]>) -> Result<()> {
        self.0.observe(played, secret)
    }

    fn view(&self) -> &battleship::View {
        self.0.view()
    }

    fn forced_choice(&self) -> Option<battleship::Choice> {
        self.0.forced_choice()
    }

    fn make_move(
        &self,
        round: &Round,
        choice: battleship::Choice,
        tools: &mut Tools<'_>,
    ) -> Result<Move> {
        self.0.make_move(round, choice, tools)
    }
}

impl Bot<TextGame> for Borrowed<DensityBot> {
    fn new(rng: ChaCha20Rng) -> Self {
        Self(Bot::new(rng))
    }

    fn choose(&mut self, view: &battleship::View) -> battleship::Choice {
        self.0.choose(view)
    }
}

impl Lines<TextGame> for Borrowed<BattleshipLines> {
    fn story(views: &[&battleship::View], names: &[String]) -> Vec<String> {
        BattleshipLines::story(views, names)
    }

    fn picture(view: &battleship::View) -> String {
        BattleshipLines::picture(view)
    }

    fn prompt(&self, view: &battleship::View) -> String {
        self.0.prompt(view)
    }

    fn read(
        &mut self,
        view: &battleship::View,
        line: &str,
    ) -> Result<Reply<battleship::Choice>, Illegal> {
        self.0.read(view, line)
    }
}

#[test]
fn a_game_with_no_json_forms_is_played_by_its_lines_of_text() {
    let presenter = Presenter::of::<TextGame, Borrowed<DensityBot>, Borrowed<BattleshipLines>>();
    let mut game = Practice::battleship::<TextGame>(presenter, 0);
    let first = game.question();
    let view = first.view.as_ref().unwrap();
    let picture = BattleshipLines::picture(view.of::<TextGame>());
    let prompt = BattleshipLines::default().prompt(view.of::<TextGame>());
    assert_eq!(json!(view), json!({"picture": picture, "prompt": prompt}));
    assert!(first.question.unwrap().choices.is_empty());

    for (choice, reason) in [
        (json!("A1 across"), "do not make a whole choice"),
        (json!("A1 sideways"), "across or down"),
        (json!({"fire": "A1"}), "expected a string"),
    ] {
        let refusal = game.choose(0, choice).refusal.unwrap();
        assert!(refusal.contains(reason), "{refusal}");
    }
    let placed = game.choose(0, json!("A1 across\r\n\nrandom"));
    let fired = game.choose(placed.round, json!("b7"));
    assert!(
        fired.story.iter().any(|line| line.starts_with("You fired at B7")),
        "{:?}",
        fired.story
    );
}
