//! Explorers and their Rules without the Arena, so that a test chooses which moves to prove.

use std::time::{Duration, Instant};

use alloy::primitives::{Address, Bytes, U256, keccak256};
use alloy::sol_types::{SolCall, SolValue};
use fogbound::Deployment;
use fogbound::arena::{Played, Recorded, Round, Seats};
use fogbound::chain::{self, ChainError, Embedded, development_wallet};
use fogbound::game::{Bot, Level, Move, Playable, Player, Seat, Tools};
use fogbound::world::{Draft, Mode, Options, View, World, WorldBot, WorldPlayer};
use fogbound_circuits::world::Step;
use fogbound_circuits::{Fr, trace};
use rand::Rng;
use rand_chacha::ChaCha20Rng;
use verifier_gen::evm::word;

use crate::support::{keys, rng};

alloy::sol! {
    struct Next { uint8 owing; uint8 flagged; bytes state; }
    function start(bytes32 context, bytes config, uint8 seats) returns (Next);
    function check(bytes state, uint8 seat, bytes data, bytes[] keys);
    function advance(bytes state, bytes[] moves) returns (Next);
    function drop(bytes state, uint8 seats) returns (Next);
}

/// The length of a proof in a move, with its digest.
pub const PROOF_BYTES: usize = 32 + 256;

/// Copies a move, with the field's order added to the word that starts at this byte.
pub fn with_alias(data: &[u8], at: usize) -> Vec<u8> {
    let order = U256::from_be_bytes(word(-Fr::from(1))) + U256::ONE;
    let alias = U256::from_be_slice(&data[at..at + 32]) + order;
    [&data[..at], &alias.abi_encode(), &data[at + 32..]].concat()
}

/// The words that the draft's first statement folds, if a cheater so tampers with its witness.
pub fn folded_words(draft: &Draft, mut tamper: impl FnMut(&str, Fr) -> Fr) -> Vec<Fr> {
    let mut words = Vec::new();
    trace(&*draft.statements[0].1, &mut |_, name, value| {
        words.extend((name == "a folded input").then_some(value));
        tamper(name, value)
    });
    words
}

pub fn terms(players: u8, moves: u16) -> Options {
    Options { players, moves, shift: None }
}

/// A match in the mode `M`, whose rounds the test closes itself.
pub struct Harness<M: Mode> {
    pub chain: Embedded,
    pub rules: Address,
    pub players: Vec<WorldPlayer<M>>,
    pub round: Round,
    pub played: Vec<Played>,
    /// Each seat's part of the pot, at the end.
    pub shares: Option<Vec<u32>>,
    pub rng: ChaCha20Rng,
    /// How long each explorer took to take in the last round.
    pub learning: [Duration; 4],
    /// The bot of each seat.
    pub bots: Vec<WorldBot>,
}

impl<M: Mode> Harness<M> {
    pub fn start(options: Options, seed: u64) -> Self {
        let chain = Embedded::default();
        let wallet = development_wallet(0);
        let rules = Deployment::create(&chain, &wallet, keys::<World<M>>().game()).unwrap().rules;
        let (seats, config) = World::<M>::terms(&options, &Bytes::new()).unwrap();
        let context = keccak256(seed.to_be_bytes());
        let start = startCall { context, config: config.clone(), seats };
        let Next { owing, flagged, state } = chain::read(&chain, rules, &start).unwrap();
        let [live, owing, flagged] = [(1 << seats) - 1, owing, flagged].map(Seats);
        let seat = |number| Seat {
            number,
            seats,
            context,
            config: config.clone(),
            attachment: Bytes::new(),
        };
        Self {
            players: (0..seats).map(|number| WorldPlayer::new(seat(number)).unwrap()).collect(),
            round: Round { number: 0, live, owing, flagged, state, ..Round::default() },
            played: Vec::new(),
            shares: None,
            rng: rng(seed),
            learning: Default::default(),
            bots: (0..4).map(|seat| Bot::<World<M>>::new(rng(!(4 * seed + seat)))).collect(),
            chain,
            rules,
        }
    }

    pub fn view(&self, seat: u8) -> &View {
        self.players[usize::from(seat)].view()
    }

    pub fn living(&self) -> impl Iterator<Item = &View> {
        self.round.live.iter().map(|seat| self.view(seat))
    }

    pub fn chooses(&self, seat: u8) -> bool {
        self.players[usize::from(seat)].forced_choice().is_none()
    }

    pub fn draft(&mut self, seat: u8, step: Step) -> Draft {
        self.players[usize::from(seat)].draft(&self.round, step, &mut self.rng).unwrap()
    }

    pub fn bot_draft(&mut self, seat: u8) -> Draft {
        let explorer = &self.players[usize::from(seat)];
        let is_forced = explorer.forced_choice().is_some();
        let bot = &mut self.bots[usize::from(seat)];
        let step = if is_forced { Step::Stay } else { bot.step(explorer.view()) };
        self.draft(seat, step)
    }

    pub fn prove(&mut self, draft: Draft) -> Move {
        draft.prove(&mut Tools::new(&keys::<World<M>>(), &mut self.rng)).unwrap()
    }

    /// Proves the draft's statements as a cheater would, whether or not they hold.
    pub fn forge(&mut self, draft: &Draft, mut tamper: impl FnMut(&str, Fr) -> Fr) -> Vec<u8> {
        let keys = keys::<World<M>>();
        let mut data = draft.words.clone();
        for (circuit, statement) in &draft.statements {
            let witness = trace(&**statement, &mut |_, name, value| tamper(name, value)).witness;
            let proof = Tools::new(&keys, &mut self.rng).prove(circuit, &witness).unwrap();
            data.extend(Draft::proof_bytes(&witness, proof));
        }
        data
    }

    pub fn check_call(&self, seat: u8, data: &[u8]) -> checkCall {
        checkCall {
            state: self.round.state.clone(),
            seat,
            data: data.to_vec().into(),
            keys: keys::<World<M>>().own().0.clone(),
        }
    }

    /// Asks the Rules whether they take a move.
    pub fn verdict(&self, seat: u8, data: &[u8]) -> Result<(), Bytes> {
        match chain::read(&self.chain, self.rules, &self.check_call(seat, data)) {
            Err(ChainError::Reverted(error)) => Err(error),
            other => other.map(|_| ()).map_err(|error| panic!("{error}")),
        }
    }

    /// Plays a round, with no proofs.
    pub fn play(&mut self, mut draft: impl FnMut(&mut Self, u8) -> Draft) {
        let owing = self.round.owing;
        let unproved = |seat| {
            let Draft { words, secret, .. } = draft(self, seat);
            (seat, Move { data: words.into(), secret })
        };
        let moves = owing.iter().map(unproved).collect();
        self.advance(moves);
    }

    /// Plays a round in which the Rules check every proof.
    pub fn play_proved(&mut self, mut draft: impl FnMut(&mut Self, u8) -> Draft) {
        let mut moves = Vec::new();
        for seat in self.round.owing.iter() {
            let draft = draft(self, seat);
            let made = self.prove(draft);
            assert_eq!(self.verdict(seat, &made.data), Ok(()), "round {}", self.round.number);
            moves.push((seat, made));
        }
        self.advance(moves);
    }

    /// Lets the bots play until `stop` holds, and says whether it did before the end.
    pub fn until(&mut self, mut stop: impl FnMut(&Self) -> bool) -> bool {
        while self.shares.is_none() && !stop(self) {
            self.play(Self::bot_draft);
        }
        self.shares.is_none()
    }

    /// Finds the first seeded game that comes to such a point.
    pub fn find(options: Options, stop: impl Fn(&Self) -> bool) -> Self {
        let reach = |seed| {
            let mut game = Self::start(options.clone(), seed);
            // Easy bots stay near the hall, and so cross each other's paths more often.
            if seed % 2 == 1 {
                game.bots.fill_with(|| WorldBot::with_level(rng(game.rng.r#gen()), Level::Easy));
            }
            game.until(&stop).then_some(game)
        };
        (0..80).find_map(reach).expect("no game came to that point")
    }

    pub fn advance(&mut self, moves: Vec<(u8, Move)>) {
        let data = moves.iter().map(|(_, made)| made.data.clone()).collect();
        let call = advanceCall { state: self.round.state.clone(), moves: data };
        self.close(&call, &moves, Seats(0));
    }

    /// Drops a seat, while at least two others live.
    pub fn kill(&mut self, seat: u8) {
        self.close(
            &dropCall { state: self.round.state.clone(), seats: 1 << seat },
            &[],
            Seats(1 << seat),
        );
    }

    fn close(&mut self, call: &impl SolCall<Return = Next>, moves: &[(u8, Move)], dropped: Seats) {
        let recorded =
            moves.iter().map(|(seat, made)| Recorded { seat: *seat, data: made.data.clone() });
        let played = Played {
            round: self.round.clone(),
            moves: recorded.collect(),
            dropped,
            ..Played::default()
        };
        for (seat, explorer) in (0..).zip(&mut self.players) {
            let own =
                moves.iter().find(|made| made.0 == seat && explorer.has_secret(&played.round));
            let started = Instant::now();
            explorer.observe(&played, own.map(|(_, made)| &made.secret[..])).unwrap();
            self.learning[usize::from(seat)] = started.elapsed();
        }
        self.played.push(played);

        let Next { owing, flagged, state } = chain::read(&self.chain, self.rules, call).unwrap();
        let [live, owing, flagged] = [self.round.live.0 & !dropped.0, owing, flagged].map(Seats);
        assert_eq!(owing.0 & !live.0, 0, "a dead seat owes a move");
        self.shares = owing.is_empty().then(|| Vec::abi_decode(&state).unwrap());
        self.round = Round {
            number: self.round.number + 1,
            live,
            owing,
            flagged,
            state,
            ..Round::default()
        };
    }
}
