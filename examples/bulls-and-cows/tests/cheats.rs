//! The circuit and the Rules against a cheater, and the screen that the game gets for free.

use alloy::primitives::{Address, B256, Bytes, keccak256};
use alloy::sol_types::SolValue;
use bulls_and_cows::circuit::{Code, Score, codes, commitment, score};
use bulls_and_cows::{Bulls, SCORE, View};
use fogbound::arena::Round;
use fogbound::chain::{self, ChainError, Embedded, development_wallet};
use fogbound::game::{self, Blueprint, Place, Playable, Player, Screen, Seat, Tools};
use fogbound::{Deployment, Keys};
use fogbound_circuits::{Fr, trace, witness};
use rand::rngs::OsRng;
use ratatui::Terminal;
use ratatui::backend::TestBackend;
use ratatui::crossterm::event::{Event, KeyCode};
use verifier_gen::evm::word;

alloy::sol! {
    struct Step { uint8 owing; uint8 flagged; bytes state; }
    function start(bytes32 context, bytes config, uint8 seats) returns (Step);
    function check(bytes state, uint8 seat, bytes data, bytes[] keys);
    function advance(bytes state, bytes[] moves) returns (Step);
}

const CODE: Code = [1, 2, 3, 4];
const SALT: Fr = ark_ff::MontFp!("7");
const CONTEXT: B256 = B256::repeat_byte(9);

/// The Rules alone, with `CODE` hidden by both seats.
struct Game {
    keys: Keys,
    chain: Embedded,
    rules: Address,
    state: Bytes,
}

impl Game {
    fn start() -> Self {
        let keys = Keys::development(&Blueprint::of::<Bulls>(), None, &|_| ()).unwrap();
        let chain = Embedded::default();
        let rules = Deployment::create(&chain, &development_wallet(0), keys.game()).unwrap().rules;
        let start = |config: &[u8], seats| {
            let call = startCall { context: CONTEXT, config: config.to_vec().into(), seats };
            chain::read(&chain, rules, &call).map(|step| step.state)
        };
        assert!(start(&[], 3).is_err() && start(&[0], 2).is_err());
        let mut game = Self { state: start(&[], 2).unwrap(), keys, chain, rules };
        game.play([&word(commitment(CODE, SALT)); 2].map(|data| &data[..]));
        game
    }

    /// The shares, if the game is over.
    fn play(&mut self, moves: [&[u8]; 2]) -> Option<Vec<u32>> {
        (0..).zip(moves).for_each(|(seat, data)| self.check(seat, data).unwrap());
        let moves = moves.map(Bytes::copy_from_slice).into();
        let call = advanceCall { state: self.state.clone(), moves };
        let step = chain::read(&self.chain, self.rules, &call).unwrap();
        self.state = step.state;
        (step.owing == 0).then(|| Vec::abi_decode(&self.state).unwrap())
    }

    fn check(&self, seat: u8, data: &[u8]) -> Result<(), ChainError> {
        let call = checkCall {
            state: self.state.clone(),
            seat,
            data: data.to_vec().into(),
            keys: self.keys.own().0.clone(),
        };
        chain::read(&self.chain, self.rules, &call).map(drop)
    }

    fn scoring(&self, round: u32, seat: u8, code: Code, guess: Code) -> Vec<u8> {
        let place = Place { context: CONTEXT, round, seat }.digest(&[]);
        let witness = witness(&Score { place, code, salt: SALT, guess }).unwrap();
        let proof = Tools::new(&self.keys, &mut OsRng).prove(&SCORE, &witness).unwrap();
        [&proof[..], &score(code, guess).map(|count| word(Fr::from(count)))].concat().concat()
    }

    fn turn(&mut self, round: u32, guesses: [Code; 2]) -> Option<Vec<u32>> {
        self.play([&guesses[0], &guesses[1]]);
        let scores = [0, 1].map(|seat| self.scoring(round, seat, CODE, guesses[1 - seat as usize]));
        self.play([&scores[0], &scores[1]])
    }
}

fn error(name: &str) -> Result<(), ChainError> {
    Err(ChainError::Reverted(Bytes::copy_from_slice(&keccak256(format!("{name}()"))[..4])))
}

#[test]
fn the_length_of_a_secret_tells_nothing_of_the_code() {
    let keys = Game::start().keys;
    let empty = Bytes::new();
    let seat =
        Seat { number: 0, seats: 2, context: CONTEXT, config: empty.clone(), attachment: empty };
    let player = <Bulls as game::Game>::Player::new(seat).unwrap();
    let round = Round::default();
    for code in codes().step_by(97) {
        let made = player.make_move(&round, code, &mut Tools::new(&keys, &mut OsRng));
        assert_eq!(made.unwrap().secret.len(), 36);
    }
}

#[test]
fn the_circuit_scores_as_the_plain_rules_do() {
    assert_eq!((codes().count(), score(CODE, [1, 3, 2, 9])), (5040, [1, 2]));
    for guess in codes().step_by(7) {
        let shown = witness(&Score { place: SALT, code: CODE, salt: SALT, guess }).unwrap();
        assert_eq!(shown[2], commitment(CODE, SALT));
        assert_eq!(shown[4..6], score(CODE, guess).map(Fr::from));
    }
}

#[test]
fn the_circuit_refuses_a_code_that_cannot_be_found_and_a_guess_that_was_not_made() {
    let broken = |code| witness(&Score { code, ..Score::default() }).unwrap_err().0;
    assert_eq!(broken([1, 2, 3, 10]), "a digit is at most 9");
    assert_eq!(broken([1, 2, 3, 1]), "the digits differ");
    for rule in ["a guess is four bytes", "equal digits count"] {
        let statement = Score { code: CODE, guess: CODE, ..Score::default() };
        let cheat = trace(&statement, &mut |_, name, it| if name == rule { 0.into() } else { it });
        assert_eq!(cheat.broken.unwrap().0, rule);
    }
}

#[test]
fn the_rules_refuse_bad_guesses_false_scores_and_proofs_from_elsewhere() {
    let mut game = Game::start();
    for guess in [&[1, 2, 3, 10][..], &[1, 2, 3, 1], &[1, 2, 3, 4, 5]] {
        assert_eq!(game.check(0, guess), error("MalformedMove"));
    }
    game.play([&CODE, &CODE]);
    let mut lie = game.scoring(2, 0, CODE, CODE);
    assert_eq!(game.check(0, &lie), Ok(()));
    lie[287] = 3;
    for cheat in [
        lie,
        game.scoring(2, 0, [5, 6, 7, 8], CODE),
        game.scoring(2, 0, CODE, [5, 6, 7, 8]),
        game.scoring(2, 1, CODE, CODE),
        game.scoring(4, 0, CODE, CODE),
    ] {
        assert_eq!(game.check(0, &cheat), error("InvalidProof"));
    }
}

#[test]
fn whoever_finds_a_code_wins_and_ten_misses_are_a_draw() {
    let miss = [4, 3, 2, 1];
    assert_eq!(Game::start().turn(2, [miss, CODE]), Some(vec![0, 1]));
    assert_eq!(Game::start().turn(2, [CODE, CODE]), Some(vec![1, 1]));
    let mut game = Game::start();
    let ending = (1..).find_map(|turn| Some((turn, game.turn(2 * turn, [miss; 2])?)));
    assert_eq!(ending, Some((10, vec![1, 1])));
}

#[test]
fn the_screen_shows_the_picture_and_takes_a_typed_line() {
    let guesses = [vec![([5, 6, 7, 8], Some([1, 2]))], Vec::new()];
    let view = View { seat: 0, code: Some(CODE), guesses };
    let mut screen = <Bulls as Playable>::Screen::default();
    let mut press = |keys: &str, last| {
        let keys = keys.chars().map(KeyCode::Char).chain([last]);
        keys.map(|key| Screen::<Bulls>::handle(&mut screen, &view, &Event::Key(key.into())))
            .last()
            .unwrap()
    };
    assert!(press("11", KeyCode::Enter).unwrap_err().0.contains("four different digits"));
    assert_eq!(press("409", KeyCode::Backspace), Ok(None));
    assert_eq!(press("71", KeyCode::Enter), Ok(Some([4, 0, 7, 1])));
    assert_eq!(press("98", KeyCode::Null), Ok(None));

    let mut terminal = Terminal::new(TestBackend::new(80, 15)).unwrap();
    let frame =
        terminal.draw(|frame| Screen::<Bulls>::draw(&mut screen, frame, frame.area(), &view, true));
    let text: String = frame.unwrap().buffer.content.iter().map(|cell| cell.symbol()).collect();
    for part in ["Your code: 1234", "5678: bulls 1, cows 2", "> 98_"] {
        assert!(text.contains(part), "{text}");
    }
}
