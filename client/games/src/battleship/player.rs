//! One seat's secrets, and the statements that it proves with them.
//!
//! The journal keeps, for the set-up, the fleet's [`opening`] and the secret key (31 bytes); and for a
//! turn, the new salt. The rest is on record.

use alloy::primitives::B256;
use anyhow::{Context, Result, bail, ensure};
use ark_ff::PrimeField;
use fogbound_circuits::battleship::{
    Board, FleetKind, MatchKey, Message, Salt, Sealed, Setup, SetupPublic, Square, Turn, TurnPublic,
};
use fogbound_circuits::gadgets::curve::{SecretKey, SubgroupPoint};
use fogbound_circuits::{Fr, witness};
use fogbound_core::arena::{Played, Round};
use fogbound_core::game::{
    Circuit, Figure, Game, History, Illegal, JsonCodec, Move, Place, Player, PublicBoard, Seat,
    SecretRng, ShownSecrets, Tools,
};
use verifier_gen::evm::word;

use super::game::{Battleship, HOW_TO_PLAY, SETUP, TURN};
use super::moves::{SETUP_ROUNDS, SetupMove, TurnMove, setup_nonce, turn_challenge};
use super::secrets::{kind_of, opening, read_opening, shown_fleet};
use super::spectator::public_board;
use super::view::{Choice, View};

impl Game for Battleship {
    const NAME: &'static str = "battleship";
    const CIRCUITS: &'static [Circuit] = &[SETUP, TURN];
    const RULES_CODE: &'static str = include_str!("BattleshipRules.hex");
    /// A turn's salt. The longer secret of the set-up has one length too.
    const SECRET_BYTES: usize = 32;
    const JSON: Option<JsonCodec> = Some(JsonCodec::of::<Self>());
    const HOW_TO_PLAY: &'static str = HOW_TO_PLAY;

    type View = View;
    type Choice = Choice;
    type Player = BattleshipPlayer;

    fn figures(view: &View) -> Vec<Figure> {
        view.figures()
    }

    fn check_secrets(
        history: History<'_>,
        seat: u8,
        secrets: &[u8],
        view: Option<&mut View>,
    ) -> Result<String> {
        let fleet = shown_fleet(history, seat, secrets)?;
        if let Some(view) = view {
            view.their_fleet = Some(fleet);
        }
        Ok(format!(
            "{}'s fleet is shown, and matches its commitment.",
            history.names[usize::from(seat)]
        ))
    }

    fn public_board(
        history: History<'_>,
        key: Option<B256>,
        shown: &ShownSecrets,
    ) -> Result<Option<PublicBoard>> {
        public_board(history, key, shown)
    }
}

/// Battleship's [`Player`].
pub struct BattleshipPlayer {
    seat: Seat,
    view: View,
    secret: Option<SecretKey>,
    /// The opponent's public key, or the generator while that is not known.
    peer: SubgroupPoint,
    key: Option<MatchKey>,
    /// The board of this seat's last commitment, which has not taken the last shot yet.
    committed: Option<(Board, Salt)>,
    last_message: Sealed,
    /// What opens the seat's first commitment. It is empty until the fleet is placed.
    opening: Vec<u8>,
}

impl BattleshipPlayer {
    /// Where this seat's move in `round` belongs.
    pub fn place(&self, round: &Round) -> Place {
        self.seat.place(round)
    }

    /// Makes the statement that places a fleet, with fresh secrets.
    pub fn setup(&self, round: &Round, board: Board, mut rng: &mut dyn SecretRng) -> Setup {
        let salt = Salt::random(&mut rng);
        let secret = SecretKey::random(&mut rng);
        let nonce = setup_nonce(self.place(round), board.commitment(salt));
        Setup { nonce, peer: self.peer, board, salt, secret }
    }

    /// Makes the statement that fires `shot`, with a fresh salt, and gives its public values too.
    pub fn turn(
        &self,
        round: &Round,
        shot: Square,
        mut rng: &mut dyn SecretRng,
    ) -> Result<(Turn, TurnPublic)> {
        let (board, salt) = self.committed.clone().context("no fleet is placed")?;
        let (key, received) = self.open_last_message()?;
        let received_nonce = self.last_message.nonce;
        let next_salt = Salt::random(&mut rng);
        let challenge = Fr::default();
        let turn = Turn { challenge, key, received, received_nonce, board, salt, next_salt, shot };
        let public = turn.public();
        Ok((Turn { challenge: turn_challenge(self.place(round), &public), ..turn }, public))
    }

    /// The key that opens this match's shots and answers, once the set-up is over.
    pub fn match_key(&self) -> Option<MatchKey> {
        self.key
    }

    /// The match key in the form that [`commentary`](super::commentary) takes.
    pub fn spectator_key(&self) -> Option<B256> {
        self.key.map(|key| word(key.0).into())
    }

    fn open_last_message(&self) -> Result<(MatchKey, Message)> {
        let key = self.key.context("the set-up is not over")?;
        Ok((key, key.open(self.last_message).context("a proved message does not decrypt")?))
    }

    fn observe_setup(&mut self, public_key: [Fr; 2], secret: Option<&[u8]>) -> Result<()> {
        if let Some(secret) = secret {
            let (board, salt, key) = read_setup_secret(self.view.kind, secret)
                .context("the journaled fleet is damaged")?;
            self.view.board = Some(board.clone());
            self.opening = opening(&board, salt);
            self.committed = Some((board, salt));
            self.secret = Some(key);
        } else {
            self.peer = SubgroupPoint::new(public_key).context("a proved public key is invalid")?;
        }
        self.view.fleets += 1;
        if u32::from(self.view.fleets) == SETUP_ROUNDS {
            self.key = self.secret.map(|secret| MatchKey::agree(&secret, &self.peer));
        }
        Ok(())
    }

    fn observe_turn(&mut self, secret: Option<&[u8]>) -> Result<()> {
        let (_, message) = self.open_last_message()?;
        let shot = message.shot.context("a proved turn has no shot")?;
        match secret {
            Some(salt) => {
                let salt = Salt(Fr::from_be_bytes_mod_order(salt));
                self.committed = self.view.board.clone().map(|board| (board, salt));
                self.view.note_our_turn(shot);
            }
            None => self.view.note_their_turn(message.answer, shot),
        }
        Ok(())
    }
}

impl Player<Battleship> for BattleshipPlayer {
    fn new(seat: Seat) -> Result<Self> {
        Ok(Self {
            view: View::new(seat.number, kind_of(&seat.config)?),
            seat,
            secret: None,
            peer: SubgroupPoint::GENERATOR,
            key: None,
            committed: None,
            last_message: Sealed::default(),
            opening: Vec::new(),
        })
    }

    fn observe(&mut self, played: &Played, secret: Option<&[u8]>) -> Result<()> {
        let [made] = &played.moves[..] else { return Ok(()) };
        if played.round.number < SETUP_ROUNDS {
            let SetupPublic { commitment, key, ciphertext } = SetupMove::decode(&made.data)?.public;
            let place = Place { seat: made.seat, ..self.place(&played.round) };
            let nonce = setup_nonce(place, commitment);
            self.last_message = Sealed { nonce, ciphertext };
            self.observe_setup(key, secret)
        } else {
            self.last_message = TurnMove::decode(&made.data)?.public.sealed();
            self.observe_turn(secret)
        }
    }

    fn view(&self) -> &View {
        &self.view
    }

    /// The last turn only answers, and its shot counts for nothing.
    fn forced_choice(&self) -> Option<Choice> {
        self.view.only_answers(self.view.seat).then(|| Choice::Fire(Square::default()))
    }

    /// The key to the shots stays hidden, and so do the salts of the later commitments.
    fn reveal(&self, _: &mut dyn SecretRng) -> Result<Vec<u8>> {
        Ok(self.opening.clone())
    }

    fn make_move(&self, round: &Round, choice: Choice, tools: &mut Tools<'_>) -> Result<Move> {
        let illegal = |reason: &str| Illegal(reason.to_owned());
        match (choice, round.number < SETUP_ROUNDS) {
            (Choice::Place(fleet), true) => {
                ensure!(fleet.kind() == self.view.kind, illegal("this match has another fleet"));
                let board = Board::new(fleet).ok_or(illegal("place all five ships first"))?;
                let setup = self.setup(round, board, tools.rng);
                let proof = tools.prove(&SETUP, &witness(&setup)?)?;
                let data = SetupMove { proof, public: setup.public() }.encode();
                Ok(Move { data, secret: setup_secret(&setup) })
            }
            (Choice::Fire(shot), false) => {
                if self.forced_choice().is_none() {
                    self.view.aim(shot)?;
                }
                let (turn, public) = self.turn(round, shot, tools.rng)?;
                let proof = tools.prove(&TURN, &witness(&turn)?)?;
                let data = TurnMove { proof, public }.encode();
                Ok(Move { data, secret: word(turn.next_salt.0).to_vec() })
            }
            (Choice::Fire(_), true) => bail!(illegal("place your fleet first")),
            (Choice::Place(_), false) => bail!(illegal("your fleet is already placed")),
        }
    }
}

fn setup_secret(setup: &Setup) -> Vec<u8> {
    [&opening(&setup.board, setup.salt)[..], &setup.secret.0].concat()
}

fn read_setup_secret(kind: FleetKind, secret: &[u8]) -> Option<(Board, Salt, SecretKey)> {
    let (board, salt, key) = read_opening(kind, secret)?;
    Some((board, salt, SecretKey(key.try_into().ok()?)))
}
