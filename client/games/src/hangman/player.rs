//! One seat's secret, and the statements that it proves with it.

use alloy::primitives::{B256, Bytes};
use anyhow::{Context, Result, ensure};
use ark_ff::UniformRand;
use fogbound_circuits::hangman::{Answer, Secret, TAG_BITS, Word, WordProof};
use fogbound_circuits::{Fr, witness};
use fogbound_core::arena::{Played, Round};
use fogbound_core::game::{
    Circuit, Figure, Game, History, JsonCodec, Move, Place, Player, PublicBoard, Seat, SecretRng,
    ShownSecrets, Tools,
};
use verifier_gen::evm;

use super::game::{ANSWER, HOW_TO_PLAY, Hangman, Legs, OneLeg, OtherWordList, WORD, first_setter};
use super::json::HangmanPosition;
use super::moves::{AnswerMove, WordMove, guess_move};
use super::progress::Progress;
use super::view::{Choice, View};
use super::{lines, list, showing};

impl Game for Hangman {
    const NAME: &'static str = "hangman";
    const CIRCUITS: &'static [Circuit] = &[WORD, ANSWER];
    const RULES_CODE: &'static str = include_str!("HangmanRules.hex");
    const SECRET_BYTES: usize = 48;
    const JSON: Option<JsonCodec> = Some(JsonCodec::of::<Self>());
    const HOW_TO_PLAY: &'static str = HOW_TO_PLAY;

    type View = View;
    type Choice = Choice;
    type Player = HangmanPlayer;

    /// Checks the word list against the root in the terms, which alone could stand for any nonsense.
    fn check_attachment(config: &[u8], attachment: &Bytes) -> Result<()> {
        let root = evm::word(list::root(attachment)?);
        ensure!(config.starts_with(&root), OtherWordList);
        Ok(())
    }

    fn check_fairness(config: &[u8]) -> Result<()> {
        ensure!(Legs::of(config) == Legs::Two, OneLeg);
        Ok(())
    }

    fn figures(view: &View) -> Vec<Figure> {
        showing::figures(view)
    }

    fn check_secrets(
        history: History<'_>,
        seat: u8,
        secrets: &[u8],
        view: Option<&mut View>,
    ) -> Result<String> {
        let word = showing::check_word(history, seat, secrets)?;
        if let Some(view) = view {
            view.progress.leg.revealed = Some(word);
        }
        let name = history.names.get(usize::from(seat)).context("that seat has no name")?;
        Ok(format!("{name} hid the word {word}."))
    }

    fn public_board(
        history: History<'_>,
        _: Option<B256>,
        shown: &ShownSecrets,
    ) -> Result<Option<PublicBoard>> {
        let progress = showing::public_progress(history, shown)?;
        let position = serde_json::to_value(HangmanPosition::of(&progress))?;
        Ok(Some(PublicBoard { picture: lines::picture(&progress), position }))
    }
}

/// Hangman's [`Player`].
pub struct HangmanPlayer {
    seat: Seat,
    view: View,
    secret: Option<Secret>,
}

impl HangmanPlayer {
    /// Where this seat's move in `round` belongs.
    pub fn place(&self, round: &Round) -> Place {
        self.seat.place(round)
    }

    /// Makes the statement that answers the waiting guess.
    pub fn answer(&self, round: &Round) -> Result<Answer> {
        let leg = &self.view.progress.leg;
        let (secret, guess) = self.secret.zip(leg.pending).context("no guess awaits an answer")?;
        let mut after = leg.clone();
        after.answers.push((guess, secret.word.answer(guess)));
        Ok(Answer { tag: self.place(round).tag(TAG_BITS), secret, guess, is_last: after.is_over() })
    }

    fn word_move(&self, round: &Round, word: Word, tools: &mut Tools<'_>) -> Result<Move> {
        let opening =
            self.view.dictionary.opening(word).context("the word is not in the dictionary")?;
        let salt = Fr::rand(tools.rng);
        let statement = WordProof { challenge: self.place(round).digest(&[]), salt, opening };
        let proof = tools.prove(&WORD, &witness(&statement)?)?;
        let secret = Secret { word, salt };
        let made = WordMove { proof, commitment: secret.commitment(), length: word.length() as u8 };
        Ok(Move { data: made.encode(), secret: showing::encode_secret(secret) })
    }

    fn answer_move(&self, round: &Round, tools: &mut Tools<'_>) -> Result<Move> {
        let answer = self.answer(round)?;
        let proof = tools.prove(&ANSWER, &witness(&answer)?)?;
        let word = answer.secret.word;
        let shown = if answer.is_last { word.code() } else { 0 };
        let data = AnswerMove { proof, positions: word.answer(answer.guess), shown }.encode();
        Ok(Move { data, secret: Vec::new() })
    }
}

impl Player<Hangman> for HangmanPlayer {
    fn new(seat: Seat) -> Result<Self> {
        let is_setter = first_setter(&seat.config) == seat.number;
        let progress = Progress::new(Legs::of(&seat.config));
        let dictionary = list::dictionary(&seat.attachment)?;
        Ok(Self { view: View { is_setter, word: None, progress, dictionary }, seat, secret: None })
    }

    fn has_secret(&self, _: &Round) -> bool {
        self.view.progress.leg.set.is_none()
    }

    fn observe(&mut self, played: &Played, secret: Option<&[u8]>) -> Result<()> {
        if let Some(bytes) = secret.filter(|bytes| !bytes.is_empty()) {
            let secret = showing::decode_secret(bytes).context("the journaled word is damaged")?;
            self.secret = Some(secret);
            self.view.word = Some(secret.word);
        }
        let leg = self.view.progress.number();
        self.view.progress.observe(played)?;
        if self.view.progress.number() != leg {
            self.view.is_setter = !self.view.is_setter;
            self.view.word = None;
            self.secret = None;
        }
        Ok(())
    }

    fn view(&self) -> &View {
        &self.view
    }

    fn forced_choice(&self) -> Option<Choice> {
        self.secret.map(|_| Choice::Answer)
    }

    fn make_move(&self, round: &Round, choice: Choice, tools: &mut Tools<'_>) -> Result<Move> {
        match self.view.allow(choice)? {
            Choice::Set(word) => self.word_move(round, word, tools),
            Choice::Guess(guess) => Ok(Move { data: guess_move(guess.code()), secret: Vec::new() }),
            Choice::Answer => self.answer_move(round, tools),
        }
    }

    fn reveal(&self, _: &mut dyn SecretRng) -> Result<Vec<u8>> {
        let hidden = self.secret.filter(|_| self.view.progress.leg.shown.is_none());
        Ok(hidden.map(showing::encode_secret).unwrap_or_default())
    }
}
