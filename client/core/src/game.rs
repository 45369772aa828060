//! What a game supplies. Stakes, clocks, the journal and the commands come from the library.

use alloy::primitives::{B256, Bytes};
use anyhow::{Context, Result, bail};
use fogbound_circuits::Fr;
use rand::{CryptoRng, RngCore};
use rand_chacha::ChaCha20Rng;
use ratatui::Frame;
use ratatui::crossterm::event::Event;
use ratatui::layout::Rect;
use verifier_gen::evm::{Word, proof_words};
use verifier_gen::{CircuitError, R1cs};

use crate::Keys;
use crate::arena::{Played, Round};
pub use crate::line_screen::LineScreen;
pub use crate::place::Place;
use crate::relay::Credential;
use crate::text::quoted;

/// One game, as far as the driver needs it.
pub trait Game: Sized + 'static {
    /// Its name on the command line.
    const NAME: &'static str;
    /// Its circuits, in the order in which its Rules contract takes their verifiers.
    const CIRCUITS: &'static [Circuit];
    /// The Rules contract's creation code in hex. The constructor takes the verifiers' addresses.
    const RULES_CODE: &'static str;
    /// For a game with side messages: whether the one seat that owes a move in a round gathers an
    /// anonymous message from each of the others. Its move is then all of those joined in any order,
    /// which the driver makes, or else nothing, which [`Player::make_move`] must give.
    const GATHERS: Option<fn(&Round) -> bool> = None;

    /// All that one seat knows.
    type View: Clone + Send;
    /// What a person or a bot decides.
    type Choice: Send;
    /// Keeps a seat's secrets and turns its choices into moves.
    type Player: Player<Self> + Send;

    /// Fails unless `attachment` is the one that `config` stands for. It is asked before staking.
    ///
    /// An attachment is a part of the terms that is too large for the chain, such as a word list.
    fn check_attachment(_config: &[u8], _attachment: &Bytes) -> Result<()> {
        Ok(())
    }
}

/// What a game needs besides, to be listed in the `fog` command.
pub trait Playable: Game {
    /// One line about it.
    const ABOUT: &'static str;
    /// The most gas that one seat can need, from its deposit to its payout, on the usual terms.
    const MOST_GAS: u64;
    /// Whether the demo shows every seat's position side by side, in place of each move's cost.
    const SIDE_BY_SIDE: bool = false;

    /// The flags for the terms that only this game has.
    type Options: clap::Args;
    /// The flags that say where the attachment comes from. A guest passes them too.
    type Materials: clap::Args;
    /// Chooses without a person.
    type Bot: Bot<Self> + Send;
    /// Plays in lines of text.
    type Lines: Lines<Self>;
    /// Plays on the full screen. [`LineScreen`] makes one of any [`Lines`].
    type Screen: Screen<Self>;

    /// See [`Game::check_attachment`].
    fn attachment(_materials: &Self::Materials) -> Result<Bytes> {
        Ok(Bytes::new())
    }

    /// The number of seats, and the config for the Rules contract.
    fn terms(options: &Self::Options, attachment: &Bytes) -> Result<(u8, Bytes)>;

    /// The game and its own terms in a few words, for a config that its Rules accept.
    fn describe(config: &[u8]) -> String;

    /// [`Self::MOST_GAS`] on these terms, which its Rules accept.
    fn most_gas(_seats: u8, _config: &[u8]) -> u64 {
        Self::MOST_GAS
    }

    /// The key that lets a spectator follow the player's match, once there is one.
    fn match_key(_player: &Self::Player) -> Option<B256> {
        None
    }

    /// What these rounds show to somebody without a seat, who may have the match key. As play goes
    /// on, lines are only added. `names` has a name for each seat.
    fn commentary(played: &[Played], key: Option<B256>, names: &[String]) -> Result<Vec<String>>;

    /// A text that shows a friend the rooms which the player has named, and nothing else.
    fn show_rooms(_player: &Self::Player, _rooms: &[String]) -> Result<String> {
        bail!("{} has no rooms", Self::NAME)
    }

    /// What a text from [`Self::show_rooms`] shows. It fails unless these rounds bear that out.
    fn check_rooms(_played: &[Played], _text: &str) -> Result<String> {
        bail!("{} has no rooms", Self::NAME)
    }
}

/// The [`Playable::Materials`] of a game whose terms all fit on the chain, or the
/// [`Playable::Options`] of one that has no terms of its own.
#[derive(Clone, Copy, Debug, clap::Args)]
#[group(skip)]
pub struct NoMaterials {}

/// What keys and deployments need to know of a game.
#[derive(Clone, Copy)]
pub struct Blueprint {
    /// [`Game::NAME`].
    pub name: &'static str,
    /// [`Game::CIRCUITS`].
    pub circuits: &'static [Circuit],
    /// [`Game::RULES_CODE`].
    pub rules_code: &'static str,
}

impl Blueprint {
    /// The blueprint of `G`.
    pub const fn of<G: Game>() -> Self {
        Self { name: G::NAME, circuits: G::CIRCUITS, rules_code: G::RULES_CODE }
    }

    /// The one among `games` with this name, which may be somebody else's text.
    pub fn find(games: &[Self], name: &str) -> Result<Self> {
        games.iter().copied().find(|game| game.name == name).with_context(|| {
            let known: Vec<&str> = games.iter().map(|game| game.name).collect();
            format!("this version has no game {}, only {}", quoted(name), known.join(", "))
        })
    }
}

/// One of a game's circuits.
#[derive(Clone, Copy)]
pub struct Circuit {
    /// Names its key. It is unique within the game.
    pub name: &'static str,
    /// Builds its constraints.
    pub r1cs: fn() -> Result<R1cs, CircuitError>,
    /// Its verifier's creation code in hex. The constructor takes the key.
    pub verifier_code: &'static str,
}

/// A place in a match.
#[derive(Clone, Debug)]
pub struct Seat {
    /// The seat's number, from zero.
    pub number: u8,
    /// How many seats the match has.
    pub seats: u8,
    /// What the Rules contract was started with.
    pub context: B256,
    /// The terms that only this game has.
    pub config: Bytes,
    /// See [`Game::check_attachment`].
    pub attachment: Bytes,
}

/// A move, and the secrets that were drawn for it.
#[derive(Clone, PartialEq, Eq)]
pub struct Move {
    /// What the Rules contract checks.
    pub data: Bytes,
    /// What the player needs later. It is journaled before the move is sent.
    pub secret: Vec<u8>,
}

/// A choice is against the rules. The text tells the chooser why.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Illegal(pub String);

/// One seat's knowledge. It is rebuilt from the record after a restart or a reorg, so it must
/// depend on nothing but what [`Self::observe`] is told.
pub trait Player<G: Game>: Sized {
    /// A player before the first round.
    fn new(seat: Seat) -> Result<Self>;

    /// Whether its move in `round` has a secret, without which the seat could not go on.
    fn has_secret(&self, _round: &Round) -> bool {
        true
    }

    /// Takes in a finished round, with the secret of this seat's move if it made one that has one.
    fn observe(&mut self, played: &Played, secret: Option<&[u8]>) -> Result<()>;

    /// What the seat knows.
    fn view(&self) -> &G::View;

    /// The choice to make when a move is owed but nothing is left to decide.
    fn forced_choice(&self) -> Option<G::Choice>;

    /// Builds and proves the move for `choice`. An [`Illegal`] error asks for another choice.
    fn make_move(&self, round: &Round, choice: G::Choice, tools: &mut Tools<'_>) -> Result<Move>;

    /// The seat's message in a round in which another [gathers](Game::GATHERS). It comes with a
    /// credential from [`Tools::vouch`].
    fn side_message(&self, _round: &Round, _tools: &mut Tools<'_>) -> Result<(Bytes, Credential)> {
        anyhow::bail!("{} has no side messages", G::NAME)
    }
}

/// Randomness fit for secrets.
pub trait SecretRng: RngCore + CryptoRng + Send {}
impl<R: RngCore + CryptoRng + Send> SecretRng for R {}

/// What a player makes a move with.
pub struct Tools<'a> {
    /// The source of salts, keys and nonces.
    pub rng: &'a mut dyn SecretRng,
    keys: &'a Keys,
    proofs: usize,
}

impl<'a> Tools<'a> {
    /// Tools that prove with `keys`.
    pub fn new(keys: &'a Keys, rng: &'a mut dyn SecretRng) -> Self {
        Self { rng, keys, proofs: 0 }
    }

    /// Proves a witness of `circuit`. The driver verifies the whole move before it is sent.
    pub fn prove(&mut self, circuit: &Circuit, witness: &[Fr]) -> Result<[Word; 8]> {
        self.proof(circuit, witness).map(|proof| proof_words(&proof))
    }

    /// Likewise, and gives the proof in the form that a mixer checks too. The first `own` inputs differ
    /// from one sender to the next, and the very first is the sender's nullifier.
    pub fn vouch(
        &mut self,
        circuit: &Circuit,
        witness: &[Fr],
        own: usize,
    ) -> Result<([Word; 8], Credential)> {
        let (proof, key) =
            (self.proof(circuit, witness)?, self.keys.prover(circuit)?.verifying_key());
        let inputs = &witness[1..key.gamma_abc_g1.len()];
        Ok((proof_words(&proof), Credential::new(key, &proof, inputs, own)))
    }

    fn proof(&mut self, circuit: &Circuit, witness: &[Fr]) -> Result<fogbound_prover::Proof> {
        let proof = self.keys.prover(circuit)?.prove_unchecked(witness, &mut self.rng)?;
        self.proofs += 1;
        Ok(proof)
    }

    /// How many proofs were made with these tools.
    pub fn proofs(&self) -> usize {
        self.proofs
    }
}

/// A player without a person. It sees only its seat's view.
pub trait Bot<G: Game> {
    /// A bot whose choices depend on nothing but `rng` and the views that it is shown.
    fn new(rng: ChaCha20Rng) -> Self;

    /// A legal choice. It is asked only when the seat owes one.
    fn choose(&mut self, view: &G::View) -> G::Choice;
}

/// What a line of input amounts to.
pub enum Reply<Choice> {
    /// A choice.
    Chosen(Choice),
    /// A choice, after which the same line answers the next question too.
    ChosenImplicitly(Choice),
    /// No choice yet. Show this text, and ask again.
    Say(String),
}

/// A game in plain text, for scripts, screen readers and logs.
pub trait Lines<G: Game>: Default {
    /// What has happened, as far as these views know. As play goes on, lines are only added.
    /// `names` has a name for each seat.
    fn story(views: &[&G::View], names: &[String]) -> Vec<String>;

    /// The position, drawn in text.
    fn picture(view: &G::View) -> String;

    /// What to type now.
    fn prompt(&self, view: &G::View) -> String;

    /// Takes one line, trimmed and not empty.
    fn read(&mut self, view: &G::View, line: &str) -> Result<Reply<G::Choice>, Illegal>;

    /// Whether a word that is also a command, such as `resign`, is a legal move now.
    fn could_be_a_move(_view: &G::View, _word: &str) -> bool {
        false
    }
}

/// A game's part of the full screen.
pub trait Screen<G: Game>: Default {
    /// The rows that it needs. It must fit in 80 columns.
    const HEIGHT: u16;
    /// The rows that it can put to use.
    const TALLEST: u16 = Self::HEIGHT;
    /// Whether `q` is its own, so that only Esc quits.
    const TAKES_ALL_LETTERS: bool = false;

    /// Draws the position. `asking` says whether the seat owes a choice.
    fn draw(&mut self, frame: &mut Frame<'_>, area: Rect, view: &G::View, asking: bool);

    /// Draws one seat's position in a narrow column, for [`Playable::SIDE_BY_SIDE`].
    fn draw_small(&mut self, frame: &mut Frame<'_>, area: Rect, view: &G::View, _name: &str) {
        self.draw(frame, area, view, false);
    }

    /// What to do now, when the seat owes a choice.
    fn prompt(&self, view: &G::View) -> String;

    /// The keys that work now, each with what it does.
    fn keys(&self, view: &G::View) -> &'static [(&'static str, &'static str)];

    /// Takes a key press or a mouse event. A choice is ignored unless one is owed.
    fn handle(&mut self, view: &G::View, event: &Event) -> Result<Option<G::Choice>, Illegal>;
}
