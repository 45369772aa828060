//! A game and its player, which is all that a driver needs.

use alloy::primitives::{B256, Bytes};
use anyhow::Result;

use super::json::JsonCodec;
use super::moves::Move;
use super::place::Seat;
use super::showing::{Figure, History, PublicBoard, ShownSecrets};
use super::tools::{SecretRng, Tools};
use crate::arena::{Played, Round};
use crate::keys::{Blueprint, Circuit};
use crate::relay::Credential;

/// Answers the next question from the view that comes with it, or gives `None` to let the player decide.
pub type Sequel<G> = Box<dyn FnOnce(&<G as Game>::View) -> Option<<G as Game>::Choice> + Send>;

/// One game, as far as the driver needs it.
pub trait Game: Sized + 'static {
    /// Its name on the command line.
    const NAME: &'static str;
    /// Its circuits, in the order in which its Rules contract takes their verifiers.
    const CIRCUITS: &'static [Circuit];
    /// The Rules contract's creation code in hex. The constructor takes the verifiers' addresses.
    const RULES_CODE: &'static str;
    /// Tells, in a game with side messages, whether the one seat that owes a move in a round gathers an
    /// anonymous message from each of the others. Its move is then all of those joined in any order,
    /// which the driver makes, or else nothing, which [`Player::make_move`] must give.
    const GATHERS: Option<fn(&Round) -> bool> = None;
    /// The most bytes of a move's secret. A secret travels with its move, sealed and padded to a multiple of
    /// this. So neither a length beyond it, nor whether the secret is empty, may depend on the choice.
    const SECRET_BYTES: usize = 80;
    /// How programs see the game: `Some(JsonCodec::of::<Self>())`, for a game that is
    /// [`Programmable`](super::Programmable). Without it they get its lines of text.
    const JSON: Option<JsonCodec> = None;
    /// The rules for a newcomer, in a few short paragraphs with one line each.
    const HOW_TO_PLAY: &'static str = "";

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

    /// Fails, with the cause, if `config` favours one seat too much for a stake. It is asked before
    /// staking, and not for a practice match.
    fn check_fairness(_config: &[u8]) -> Result<()> {
        Ok(())
    }

    /// What follows a choice that takes several moves, such as a journey. `view` is the one in which
    /// the choice is made.
    fn sequel(_view: &Self::View, _choice: &Self::Choice) -> Option<Sequel<Self>> {
        None
    }

    /// A few figures about the seat's own play, for the end of a match.
    fn figures(_view: &Self::View) -> Vec<Figure> {
        Vec::new()
    }

    /// Checks what `seat` says that [`Player::reveal`] gave it, against that seat's commitments. The bytes
    /// may be anything.
    ///
    /// If they hold, it adds them to another seat's `view`, and gives a sentence that says what they were.
    fn check_secrets(
        _history: History<'_>,
        _seat: u8,
        _secrets: &[u8],
        _view: Option<&mut Self::View>,
    ) -> Result<String> {
        anyhow::bail!("{} has no secrets to show", Self::NAME)
    }

    /// The position for somebody without a seat, who may have the match key. There is none while such a
    /// person has nothing to see.
    fn public_board(
        _history: History<'_>,
        _key: Option<B256>,
        _shown: &ShownSecrets,
    ) -> Result<Option<PublicBoard>> {
        Ok(None)
    }
}

impl Blueprint {
    /// The blueprint of `G`.
    pub const fn of<G: Game>() -> Self {
        Self { name: G::NAME, circuits: G::CIRCUITS, rules_code: G::RULES_CODE }
    }
}

/// One seat's knowledge. It is rebuilt from the record after a restart or a reorg, so it must
/// depend on nothing but what [`Self::observe`] is told.
pub trait Player<G: Game>: Sized {
    /// A player before the first round.
    fn new(seat: Seat) -> Result<Self>;

    /// Whether its move in `round` has a secret, without which the seat could not go on. It is asked
    /// just before that round is observed.
    fn has_secret(&self, _round: &Round) -> bool {
        true
    }

    /// Takes in a finished round, with the secret of this seat's move if it made one that has one.
    fn observe(&mut self, played: &Played, secret: Option<&[u8]>) -> Result<()>;

    /// What the seat knows.
    fn view(&self) -> &G::View;

    /// The choice to make when a move is owed but nothing is left to decide.
    fn forced_choice(&self) -> Option<G::Choice>;

    /// Builds and proves the move for `choice`. An [`Illegal`](super::Illegal) error asks for another choice.
    fn make_move(&self, round: &Round, choice: G::Choice, tools: &mut Tools<'_>) -> Result<Move>;

    /// The seat's message in a round in which another [gathers](Game::GATHERS). It comes with a
    /// credential from [`Tools::vouch`].
    fn side_message(&self, _round: &Round, _tools: &mut Tools<'_>) -> Result<(Bytes, Credential)> {
        anyhow::bail!("{} has no side messages", G::NAME)
    }

    /// What the seat has kept hidden, with what [`Game::check_secrets`] needs. It is asked once the match is
    /// over, and is empty if there is nothing to show.
    ///
    /// Anybody may come to read it, so it holds no key that protects anything else. It has at most
    /// [`LARGEST_SECRETS`](super::LARGEST_SECRETS) bytes.
    fn reveal(&self, _rng: &mut dyn SecretRng) -> Result<Vec<u8>> {
        Ok(Vec::new())
    }
}
