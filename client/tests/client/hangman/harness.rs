//! A match of hangman, whose seats the test steps itself.

use std::sync::Arc;

use alloy::primitives::Bytes;
use alloy::primitives::aliases::U96;
use alloy::sol_types::SolCall;
use fogbound::arena::{IArena, Round};
use fogbound::chain::{Chain, ChainError, Embedded, Transaction, development_wallet};
use fogbound::game::Playable;
use fogbound::hangman::{Choice, Hangman, Legs, Options, Role, WordList, guess_move};
use fogbound::{Client, Deployment, Driver, Journal, Stakes, StepResult, clock};
use fogbound_circuits::hangman::{Answer, Dictionary, Guess, Word};
use pollster::FutureExt;

use crate::support::{funded_chain, keys, stakes};
use crate::world::harness::checkCall;

pub const WORDS: &str = "banana bandit cabana fog resign uncopyrightables";
pub const SETTER: usize = 0;
pub const GUESSER: usize = 1;

pub fn list(words: &str) -> Bytes {
    WordList::parse(words.replace(' ', "\n").as_bytes()).unwrap().attachment()
}

pub fn dictionary(words: &str) -> Dictionary {
    Dictionary::new(words.split_whitespace().map(word).collect()).unwrap()
}

pub fn word(text: &str) -> Word {
    text.parse().unwrap()
}

pub struct Match {
    pub chain: Arc<Embedded>,
    pub deployment: Deployment,
    pub drivers: Vec<Driver<Hangman>>,
}

impl Match {
    pub fn offered() -> Self {
        Self::offered_with(Legs::One)
    }

    pub fn offered_with(legs: Legs) -> Self {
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

    pub fn start() -> Self {
        Self::start_with(Legs::One)
    }

    pub fn start_with(legs: Legs) -> Self {
        let mut game = Self::offered_with(legs);
        game.drivers.push(
            game.client(1, WORDS).join(game.drivers[0].invitation().clone()).block_on().unwrap(),
        );
        game
    }

    pub fn with_word(text: &str) -> Self {
        let mut game = Self::start();
        game.play(SETTER, Choice::Set(word(text)));
        game
    }

    pub fn client(&self, seat: u8, words: &str) -> Client<Hangman> {
        let journal = Arc::new(Journal::in_memory().unwrap());
        let wallet = development_wallet(seat);
        Client::new(self.chain.clone(), self.deployment.clone(), keys::<Hangman>(), journal, wallet)
            .block_on()
            .unwrap()
            .with_attachment(list(words))
    }

    pub fn play(&mut self, seat: usize, choice: Choice) {
        let step = self.drivers[seat].step(|_| Some(choice)).block_on().unwrap();
        assert!(matches!(step, StepResult::Sent(_)), "{step:?}");
    }

    pub fn ask(&mut self, guess: &str) {
        self.send(GUESSER, guess_move(guess.parse::<Guess>().unwrap().code())).unwrap();
    }

    pub fn guess(&mut self, guesses: &str) {
        for guess in guesses.split(' ') {
            self.ask(guess);
            self.play(SETTER, Choice::Answer);
        }
    }

    /// Plays one whole leg, in which `setter` hides `secret`.
    pub fn leg(&mut self, setter: usize, secret: &str, guesses: &str) {
        self.play(setter, Choice::Set(word(secret)));
        for guess in guesses.split(' ') {
            self.play(1 - setter, Choice::Guess(guess.parse().unwrap()));
            self.play(setter, Choice::Answer);
        }
    }

    pub fn round(&mut self, seat: usize) -> Round {
        self.drivers[seat].refresh().block_on().unwrap();
        self.drivers[seat].record().current.clone().unwrap().round
    }

    /// Asks the Rules. If they refuse, the error is the selector.
    pub fn ask_rules(&self, call: &impl SolCall) -> Result<(), Bytes> {
        match self.chain.call(self.deployment.rules, call.abi_encode().into(), None).block_on() {
            Err(ChainError::Reverted(error)) => Err(error),
            other => other.map(drop).map_err(|error| panic!("{error}")),
        }
    }

    /// Sends a move to the Arena, unless the Rules refuse it. The Arena would leave that to a challenge.
    pub fn send(&mut self, seat: usize, data: Bytes) -> Result<(), Bytes> {
        let keys = keys::<Hangman>().own().0.clone();
        self.drivers[seat].refresh_record().block_on().unwrap();
        let round = self.drivers[seat].record().current.clone().unwrap().round;
        let state = round.state.clone();
        self.ask_rules(&checkCall {
            state,
            seat: seat as u8,
            data: data.clone(),
            keys: keys.clone(),
        })?;
        let round = round.pack();
        let table = self.drivers[seat].record().terms.table();
        let call = Transaction::call(
            self.deployment.arena,
            &IArena::moveCall { table, round, data, seal: Bytes::new(), keys },
        );
        assert!(self.chain.send(&development_wallet(seat as u8), call).block_on().unwrap().success);
        Ok(())
    }

    pub fn honest_answer(&mut self) -> Answer {
        let round = self.round(SETTER);
        self.drivers[SETTER].player().unwrap().answer(&round).unwrap()
    }

    /// What the setter and the guesser were paid, and the word that was shown.
    pub fn ending(&mut self) -> ([u64; 2], Option<Word>) {
        let guesser = &mut self.drivers[GUESSER];
        assert_eq!(guesser.step(|_| None).block_on().unwrap(), StepResult::Finished);
        (
            [0, 1].map(|seat| guesser.record().paid(development_wallet(seat).address()).to()),
            guesser.view().unwrap().progress.leg.shown,
        )
    }
}
