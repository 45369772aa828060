//! Hangman on the real contracts, with cheaters who send what they like.

use std::fs;
use std::sync::Arc;

use alloy::primitives::aliases::U96;
use alloy::primitives::{B256, Bytes};
use alloy::sol_types::SolCall;
use fogbound::arena::{IArena, Round};
use fogbound::chain::{Chain, ChainError, Embedded, Transaction, development_wallet};
use fogbound::game::{Bot, Playable, Screen, Tools};
use fogbound::hangman::{
    ANSWER, AnswerMove, Choice, FrequencyBot, Hangman, HangmanScreen, Leg, Legs, Options,
    OtherWordList, Progress, Role, View, WORD, WordList, WordMove, guess_move,
};
use fogbound::staking::StakeError;
use fogbound::{Client, Deployment, Driver, Error, Journal, Stakes, StepResult, clock};
use fogbound_circuits::hangman::{Answer, Dictionary, Guess, Secret, Word, WordProof};
use fogbound_circuits::{Fr, witness};
use pollster::FutureExt;
use rand::seq::SliceRandom;
use ratatui::Terminal;
use ratatui::backend::TestBackend;
use ratatui::crossterm::event::{
    Event, KeyCode, KeyModifiers, MouseButton, MouseEvent, MouseEventKind,
};
use serde_json::Value;

use crate::support::{assert_in_order, error, fog, funded_chain, keys, rng, stakes};

const WORDS: &str = "banana bandit cabana fog resign uncopyrightables";
const SETTER: usize = 0;
const GUESSER: usize = 1;

fn list(words: &str) -> Bytes {
    WordList::parse(words.replace(' ', "\n").as_bytes()).unwrap().attachment()
}

fn dictionary(words: &str) -> Dictionary {
    Dictionary::new(words.split_whitespace().map(word).collect()).unwrap()
}

fn word(text: &str) -> Word {
    text.parse().unwrap()
}

struct Match {
    chain: Arc<Embedded>,
    deployment: Deployment,
    drivers: Vec<Driver<Hangman>>,
}

impl Match {
    fn offered() -> Self {
        Self::offered_with(Legs::One)
    }

    fn offered_with(legs: Legs) -> Self {
        let chain = funded_chain(clock::system());
        let deployment =
            Deployment::create(&chain, &development_wallet(0), keys::<Hangman>().game()).unwrap();
        let mut game = Self { chain, deployment, drivers: Vec::new() };
        let (seats, config) =
            Hangman::terms(&Options { role: Role::Setter, legs }, &list(WORDS)).unwrap();
        let stakes = Stakes { stake: U96::from(100), bond: U96::from(10), ..stakes() };
        game.drivers.push(game.client(0, WORDS).host(stakes, seats, config).block_on().unwrap());
        game
    }

    fn start() -> Self {
        Self::start_with(Legs::One)
    }

    fn start_with(legs: Legs) -> Self {
        let mut game = Self::offered_with(legs);
        game.drivers.push(
            game.client(1, WORDS).join(game.drivers[0].invitation().clone()).block_on().unwrap(),
        );
        game
    }

    fn with_word(text: &str) -> Self {
        let mut game = Self::start();
        game.play(SETTER, Choice::Set(word(text)));
        game
    }

    fn client(&self, seat: u8, words: &str) -> Client<Hangman> {
        let journal = Arc::new(Journal::in_memory().unwrap());
        let wallet = development_wallet(seat);
        Client::new(self.chain.clone(), self.deployment.clone(), keys::<Hangman>(), journal, wallet)
            .block_on()
            .unwrap()
            .with_attachment(list(words))
    }

    fn play(&mut self, seat: usize, choice: Choice) {
        let step = self.drivers[seat].step(|_| Some(choice)).block_on().unwrap();
        assert!(matches!(step, StepResult::Sent(_)), "{step:?}");
    }

    fn ask(&mut self, guess: &str) {
        self.send(GUESSER, guess_move(guess.parse::<Guess>().unwrap().code())).unwrap();
    }

    fn guess(&mut self, guesses: &str) {
        for guess in guesses.split(' ') {
            self.ask(guess);
            self.play(SETTER, Choice::Answer);
        }
    }

    /// Plays one whole leg, in which `setter` hides `secret`.
    fn leg(&mut self, setter: usize, secret: &str, guesses: &str) {
        self.play(setter, Choice::Set(word(secret)));
        for guess in guesses.split(' ') {
            self.play(1 - setter, Choice::Guess(guess.parse().unwrap()));
            self.play(setter, Choice::Answer);
        }
    }

    fn round(&mut self, seat: usize) -> Round {
        self.drivers[seat].refresh().block_on().unwrap();
        self.drivers[seat].record().current.clone().unwrap().round
    }

    /// Sends a move to the Arena. If that refuses it, the error is the selector.
    fn send(&mut self, seat: usize, data: Bytes) -> Result<(), Bytes> {
        let keys = keys::<Hangman>().own().0.clone();
        let round = self.round(seat).pack();
        let table = self.drivers[seat].record().terms.table();
        let call = Transaction::call(
            self.deployment.arena,
            &IArena::moveCall { table, round, data, seal: Bytes::new(), keys },
        );
        match self.chain.send(&development_wallet(seat as u8), call).block_on() {
            Err(ChainError::Reverted(error)) => Err(error),
            other => other.unwrap().success.then_some(()).ok_or(Bytes::new()),
        }
    }

    fn honest_answer(&mut self) -> Answer {
        let round = self.round(SETTER);
        self.drivers[SETTER].player().unwrap().answer(&round).unwrap()
    }

    /// What the setter and the guesser were paid, and the word that was shown.
    fn ending(&mut self) -> ([u64; 2], Option<Word>) {
        let guesser = &mut self.drivers[GUESSER];
        assert_eq!(guesser.step(|_| None).block_on().unwrap(), StepResult::Finished);
        (
            [0, 1].map(|seat| guesser.record().paid(development_wallet(seat).address()).to()),
            guesser.view().unwrap().progress.leg.shown,
        )
    }
}

fn answer_move(answer: &Answer) -> AnswerMove {
    let proof = Tools::new(&keys::<Hangman>(), &mut rng(0))
        .prove(&ANSWER, &witness(answer).unwrap())
        .unwrap();
    let word = answer.secret.word;
    AnswerMove {
        proof,
        positions: word.answer(answer.guess),
        shown: word.code() * u128::from(answer.is_last),
    }
}

#[test]
fn hangman_ends_when_the_word_is_found_or_six_lives_are_lost() {
    for (secret, guesses, paid) in [
        ("banana", "a n b", [10, 210]),
        ("banana", "z cabana bandit y x banana", [10, 210]),
        ("banana", "a z cabana bandit y x w", [210, 10]),
        ("uncopyrightables", "z x w v q u n c o p y r i g h t a b l e s", [10, 210]),
    ] {
        let mut game = Match::with_word(secret);
        game.guess(guesses);
        assert_eq!(game.ending(), (paid, Some(word(secret))), "{guesses}");
        assert!(
            game.drivers[SETTER].sent().iter().map(|sent| sent.receipt.gas).sum::<u64>()
                < Hangman::MOST_GAS
        );
    }
}

#[test]
fn hangman_ends_after_two_legs_in_favour_of_fewer_wrong_guesses() {
    const HANGED: &str = "z y x w v u";
    let [host_wins, guest_wins, draw] = [[210, 10], [10, 210], [110, 110]];
    // The guest guesses first.
    for (first, second, paid) in [
        ("z a banana", "fog", host_wins),
        ("z a banana", "f y o g", draw),
        ("z a banana", "z f y", guest_wins),
        ("banana", "fog", draw),
        ("banana", "a", guest_wins),
        ("z y x w v banana", HANGED, guest_wins),
        (HANGED, "z y x w v fog", host_wins),
        (HANGED, HANGED, draw),
    ] {
        let mut game = Match::start_with(Legs::Two);
        game.leg(0, "banana", first);
        game.leg(1, "fog", second);
        assert_eq!(game.ending(), (paid, Some(word("fog"))), "{first}; {second}");

        let played = &game.drivers[GUESSER].record().played;
        assert!(played.iter().all(|made| u32::from(made.moves[0].seat) == made.round.number % 2));
        let story = Hangman::commentary(played, None, &["Ann".into(), "Ben".into()]).unwrap();
        assert_in_order(
            &story.join("\n"),
            &["was BANANA.\nBen made", "swapped.\nBen hid a word of 3", "was FOG.\nAnn made"],
        );
    }
}

#[test]
fn a_proof_from_the_first_leg_is_refused_in_the_second() {
    let mut game = Match::start_with(Legs::Two);
    game.play(0, Choice::Set(word("banana")));
    game.ask("banana");
    let secret = game.honest_answer().secret;
    game.play(0, Choice::Answer);
    let round = game.round(1);
    let earlier = game.drivers[1].record().played.clone();
    assert_eq!(game.send(1, earlier[0].moves[0].data.clone()), error("InvalidProof"));

    // Even with the very same commitment and guess, the first setter's answer does not serve.
    let challenge = game.drivers[1].player().unwrap().place(&round).digest(&[]);
    let opening = dictionary(WORDS).opening(secret.word).unwrap();
    let statement = WordProof { challenge, salt: secret.salt, opening };
    let proof = Tools::new(&keys::<Hangman>(), &mut rng(0))
        .prove(&WORD, &witness(&statement).unwrap())
        .unwrap();
    game.send(1, WordMove { proof, commitment: secret.commitment(), length: 6 }.encode()).unwrap();
    game.send(0, earlier[1].moves[0].data.clone()).unwrap();
    assert_eq!(game.send(1, earlier[2].moves[0].data.clone()), error("InvalidProof"));
}

#[test]
fn two_legs_are_played_in_lines_and_are_the_default_only_for_a_stake() {
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, "fog\n").unwrap();
    let play = format!("play hangman --legs 2 --words {}", file.path().display());
    assert_in_order(
        &fog(&play, Some(b"z\nfog\nboard\nfog\n")).out,
        &[
            "You made 1 wrong guess. Now the roles are swapped.",
            "Lives: 2\nLeg 2 of 2. FOG took 1 wrong guess.",
            "You hid a word",
            "Bot made no wrong guess at FOG, against 1 in the first leg.",
            "Bot won.",
        ],
    );
    assert_in_order(&fog("play hangman -h", None).out, &["--legs", "[default: 1]"]);
    assert_in_order(&fog("host hangman -h", None).out, &["--legs", "[default: 2]"]);
}

#[test]
fn a_game_of_ten_guesses_meets_its_gas_target() {
    let mut game = Match::with_word("resign");
    for letter in "eaorstiugn".chars() {
        game.play(GUESSER, Choice::Guess(letter.to_string().parse().unwrap()));
        game.play(SETTER, Choice::Answer);
    }
    assert_eq!(game.ending().0, [10, 210]);
    let gas = [SETTER, GUESSER].map(|seat| {
        game.drivers[seat].sent().iter().map(|sent| sent.receipt.gas).collect::<Vec<_>>()
    });
    println!("{} gas: {gas:?}", gas.concat().iter().sum::<u64>());
    assert!(gas.concat().iter().sum::<u64>() <= 3_500_000);
}

#[test]
fn a_guesser_stakes_only_on_the_list_that_the_root_stands_for() {
    let game = Match::offered();
    let join =
        |words: &str| game.client(1, words).join(game.drivers[0].invitation().clone()).block_on();
    let Err(Error::Stake(StakeError::OtherAttachment(cause))) = join(&format!("{WORDS} xqzzy"))
    else {
        panic!("a longer list was not refused as another attachment")
    };
    assert!(cause.is::<OtherWordList>() && cause.to_string().contains("another word list"));
    assert!(join(&format!("FOG {WORDS} it's")).is_ok());
}

#[test]
fn a_match_starts_only_with_two_seats_a_root_and_a_setter() {
    alloy::sol! { function start(bytes32 context, bytes config, uint8 seats); }
    let game = Match::offered();
    let start = |config: &[u8], seats| {
        let call = startCall { context: B256::ZERO, config: config.to_vec().into(), seats };
        match game.chain.call(game.deployment.rules, call.abi_encode().into(), None).block_on() {
            Err(ChainError::Reverted(error)) => Err(error),
            other => other.map(drop).map_err(|error| panic!("{error}")),
        }
    };
    assert_eq!(start(&[1; 33], 2), Ok(()));
    assert_eq!(start(&[1; 33], 3), error("TwoSeatsOnly"));
    for config in [&[1; 32][..], &[1; 34], &[4; 33], &[&[0xff; 32][..], &[1]].concat()] {
        assert_eq!(start(config, 2), error("BadConfig"));
    }
}

#[test]
fn a_non_word_or_a_wrong_length_is_refused() {
    let mut game = Match::start();
    let round = game.round(SETTER);
    let salt = Fr::from(5);
    let challenge = game.drivers[SETTER].player().unwrap().place(&round).digest(&[]);
    let commit = |words: &str, text: &str, challenge| {
        let statement =
            WordProof { challenge, salt, opening: dictionary(words).opening(word(text)).unwrap() };
        let proof = Tools::new(&keys::<Hangman>(), &mut rng(0))
            .prove(&WORD, &witness(&statement).unwrap())
            .unwrap();
        WordMove {
            proof,
            commitment: Secret { word: word(text), salt }.commitment(),
            length: text.len() as u8,
        }
    };
    let honest = commit(WORDS, "banana", challenge);
    let non_word = commit(&WORDS.replace("fog", "xqz"), "xqz", challenge);
    for cheat in [
        non_word,
        WordMove { commitment: non_word.commitment, length: 3, ..honest },
        WordMove { length: 7, ..honest },
        commit(WORDS, "banana", challenge + Fr::from(1)),
    ] {
        assert_eq!(game.send(SETTER, cheat.encode()), error("InvalidProof"));
    }
    for malformed in
        [WordMove { length: 0, ..honest }.encode(), [&honest.encode()[..], &[0]].concat().into()]
    {
        assert_eq!(game.send(SETTER, malformed), error("MalformedMove"));
    }
    assert_eq!(game.send(SETTER, honest.encode()), Ok(()));
}

#[test]
fn a_false_answer_is_refused() {
    let mut game = Match::with_word("banana");
    game.guess("z y x w v");
    game.ask("a");
    let answer = game.honest_answer();
    let honest = answer_move(&answer);
    for cheat in [
        AnswerMove { positions: 0b001010, ..honest },
        AnswerMove { positions: 0b101011, ..honest },
        AnswerMove { positions: 0, shown: word("banana").code(), ..honest },
        answer_move(&Answer {
            secret: Secret { word: word("resign"), ..answer.secret },
            is_last: true,
            ..answer.clone()
        }),
        answer_move(&Answer { guess: Guess::Letter(17), is_last: true, ..answer.clone() }),
        answer_move(&Answer { tag: answer.tag ^ 1, ..answer.clone() }),
    ] {
        assert_eq!(game.send(SETTER, cheat.encode()), error("InvalidProof"));
    }
    let padded = [&honest.encode()[..], &[0]].concat();
    assert_eq!(game.send(SETTER, padded.into()), error("MalformedMove"));
    game.play(SETTER, Choice::Answer);

    // The last answer must show the word, and the right one.
    game.ask("q");
    let last = game.honest_answer();
    for cheat in [
        answer_move(&Answer { is_last: false, ..last.clone() }),
        AnswerMove { shown: word("cabana").code(), ..answer_move(&last) },
    ] {
        assert_eq!(game.send(SETTER, cheat.encode()), error("InvalidProof"));
    }
}

#[test]
fn a_repeated_or_malformed_guess_is_refused() {
    let mut game = Match::with_word("banana");
    game.guess("a z cabana bandit");
    for guess in ["a", "z", "cabana", "bandit"] {
        assert_eq!(
            game.send(GUESSER, guess_move(guess.parse::<Guess>().unwrap().code())),
            error("RepeatedGuess")
        );
    }
    // None of these is a guess that the setter could answer: a blank would find the word's end.
    let banana = word("banana").code();
    for code in [
        0,
        27,
        31,
        32,
        word("fog").code(),
        word("bananas").code(),
        banana | 31,
        banana & !(31 << 5),
    ] {
        assert_eq!(game.send(GUESSER, guess_move(code)), error("MalformedMove"), "{code}");
    }
    assert_eq!(game.send(GUESSER, Bytes::from([2])), error("MalformedMove"));
    let refused =
        game.drivers[GUESSER].step(|_| Some(Choice::Guess(Guess::Letter(1)))).block_on().unwrap();
    assert!(matches!(refused, StepResult::Refused(reason) if reason.0 == "you already tried A"));
}

#[test]
fn a_word_list_reads_the_same_however_it_was_saved() {
    let clean = list("apple banana cherry");
    let untidy = "\u{feff}Cherry\r\n\r\n  APPLE\t\r\napple\rbanana\u{a0}\nno\nice cream\ncaf\u{e9}\n\u{1b}[2J\n\u{feff}banana";
    let utf16: Vec<u8> = untidy.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for file in [untidy.as_bytes(), &utf16] {
        let list = WordList::parse(file).unwrap();
        assert_eq!(list.attachment(), clean);
        let report = list.report();
        assert_in_order(
            &report,
            &[
                "3 words. Repeats: 2.",
                "played: 4.",
                "line 6, \"no\": a word has 3",
                "line 7",
                "line 8",
                "line 9, \"\\u{1b}[2J\"",
            ],
        );
    }
    assert!(WordList::parse(b"a\nb\n").err().unwrap().to_string().contains("line 2"));
    assert!(
        WordList::parse(&b"ok\nfine\n".repeat(500)).unwrap().report().ends_with("and 490 more")
    );
}

#[test]
fn the_hangman_bot_finds_most_english_words() {
    let english =
        Arc::new(dictionary(std::str::from_utf8(&WordList::english().attachment()).unwrap()));
    let mut bot = FrequencyBot::new(rng(0));
    let mut found = 0;
    for &secret in english.words().choose_multiple(&mut rng(1), 200) {
        let leg = Leg { set: Some((0, secret.length())), ..Leg::default() };
        let progress = Progress { leg, ..Progress::new(Legs::One) };
        let mut view = View { is_setter: false, word: None, progress, dictionary: english.clone() };
        while !view.progress.leg.is_over() {
            let Ok(Choice::Guess(guess)) = view.allow(bot.choose(&view)) else { panic!() };
            view.progress.leg.answers.push((guess, secret.answer(guess)));
        }
        found += usize::from(view.progress.leg.lives() > 0);
    }
    println!("{found} of 200");
    assert!(found >= 180);
}

#[test]
fn the_screen_shows_the_gallows_and_takes_keys_and_clicks() {
    let answers = ["a", "z", "cabana"]
        .map(|guess| guess.parse().unwrap())
        .map(|guess| (guess, word("banana").answer(guess)));
    let leg = Leg { set: Some((0, 6)), answers: answers.into(), ..Leg::default() };
    let progress = Progress { leg, ..Progress::new(Legs::Two) };
    let view =
        View { is_setter: false, word: None, progress, dictionary: Arc::new(dictionary(WORDS)) };
    let mut screen = HangmanScreen::default();
    let mut terminal = Terminal::new(TestBackend::new(80, 11)).unwrap();
    let frame = terminal.draw(|frame| screen.draw(frame, frame.area(), &view, true)).unwrap();
    let rows: Vec<String> = frame
        .buffer
        .content
        .chunks(80)
        .map(|row| row.iter().map(|cell| cell.symbol()).collect())
        .collect();
    assert_in_order(
        &rows.concat(),
        &["_ A _ A _ A", "|     O", "[A]  B", "|     |", "Y   ·", "Wrong: Z CABANA", "♥ ♥ ♥ ♥ · ·"],
    );
    assert!(rows[10].contains("Leg 1 of 2. Fewer wrong guesses win."), "{}", rows[10]);

    let mut press = |keys: &str| {
        keys.chars()
            .map(KeyCode::Char)
            .chain([KeyCode::Enter])
            .map(|key| screen.handle(&view, &Event::Key(key.into())))
            .last()
            .unwrap()
    };
    assert_eq!(press("q"), Ok(Some(Choice::Guess(Guess::Letter(17)))));
    assert_eq!(press("Banana"), Ok(Some(Choice::Guess(Guess::Word(word("banana"))))));
    assert_eq!(press("z").unwrap_err().0, "you already tried Z");
    let column = rows[5].chars().position(|symbol| symbol == 'P').unwrap() as u16;
    let click = MouseEvent {
        kind: MouseEventKind::Down(MouseButton::Left),
        column,
        row: 5,
        modifiers: KeyModifiers::NONE,
    };
    assert_eq!(
        screen.handle(&view, &Event::Mouse(click)),
        Ok(Some(Choice::Guess(Guess::Letter(16))))
    );
}

#[test]
fn either_role_is_played_in_lines_and_a_word_is_never_taken_for_a_command() {
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, "Resign\r\nx\r\n").unwrap();
    let words = format!("play hangman --words {}", file.path().display());
    let run = fog(&words, Some(b"e\nE\n7\nfog\nresist\nboard\nresign\n\"resign\"\n"));
    assert!(run.err.contains("line 2"), "{}", run.err);
    assert_in_order(
        &run.out,
        &[
            "6 letters",
            "Yes: _E____",
            "already tried E",
            "A to Z",
            "6 letters, not 3",
            "not in the dictionary",
            "Lives: 6",
            "in quotes",
            "The word was RESIGN.",
            "You won.",
        ],
    );
    assert!(fog(&words, Some(b"/resign\n")).out.contains("You resigned."));

    let run = fog("play hangman --role setter --seed 1", Some(b"xqzzy\njazz\n"));
    assert_in_order(
        &run.out,
        &[
            "not in the dictionary",
            "You hid a word of 4 letters",
            "Bot guessed",
            "The word was JAZZ.",
            " won.",
        ],
    );
    let report: Value =
        serde_json::from_str(&fog("demo hangman --json --seed 2", None).out).unwrap();
    assert_eq!(report["moves"].as_u64().unwrap(), 2 * report["proofs"].as_u64().unwrap() - 1);
}
