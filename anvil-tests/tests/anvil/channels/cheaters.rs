//! All seats that are not honest, acting as one. They hear all that is sent, and sign what they like.

use alloy::primitives::{B256, Bytes, keccak256};
use alloy::sol_types::SolCall;
use fogbound::SealedMove;
use fogbound::arena::{Evidence, IArena, IRules, Record, Resignation, Round, Seats};
use fogbound::chain::{self, Chain, Transaction};
use fogbound::channel::{Kind, Message, SessionKey};
use pollster::FutureExt;

use super::channel_match::{ChannelMatch, wallet};

/// A state, with what the cheaters can pass off as its signatures.
#[derive(Clone)]
pub struct Signed {
    pub epoch: B256,
    pub state: Round,
    pub signatures: Bytes,
}

/// The dishonest seats of one match, with their keys.
pub struct Cheaters {
    pub seats: Seats,
    /// Every state that all have signed, of any epoch, oldest first. Each epoch starts with its opening.
    pub states: Vec<Signed>,
    /// The moves that they have shown, in any round.
    moves: Vec<Message>,
    keys: Vec<SessionKey>,
}

impl Cheaters {
    pub fn of(game: &mut ChannelMatch) -> Self {
        let all: Seats = (0..game.invitation.terms.seats()).collect();
        let keys =
            all.iter().map(|seat| SessionKey::new(&wallet(seat), &game.invitation)).collect();
        let mut cheaters =
            Self { seats: all.without(game.honest), states: vec![], moves: vec![], keys };
        cheaters.catch_up(game);
        cheaters
    }

    pub fn newest(&self) -> Signed {
        self.states.last().unwrap().clone()
    }

    /// The cheaters among `seats`.
    pub fn among(&self, seats: Seats) -> Vec<u8> {
        seats.iter().filter(|&seat| self.seats.has(seat)).collect()
    }

    pub fn sign(&self, epoch: B256, round: u32, kind: Kind, seat: u8, content: Bytes) -> Message {
        self.keys[usize::from(seat)].sign(epoch, round, kind, seat, content)
    }

    pub fn sign_state(&self, epoch: B256, state: &Round, seat: u8) -> Message {
        let round = state.number.saturating_sub(1);
        self.sign(epoch, round, Kind::State, seat, keccak256(state.pack()).into())
    }

    /// Signs a move in the newest state that the cheaters hold.
    pub fn sign_move(&mut self, seat: u8, card: &[u8]) -> Message {
        let Signed { epoch, state, .. } = self.newest();
        let made = SealedMove { data: card.to_vec().into(), seal: Bytes::new() };
        let message = self.sign(epoch, state.number, Kind::Move, seat, made.to_content());
        self.moves.push(message.clone());
        message
    }

    /// Each live seat's signature of what `message` makes for it. For an honest seat that is one that
    /// was published, or else a forgery. It also says whether none is forged.
    fn collect(
        &self,
        game: &ChannelMatch,
        live: Seats,
        message: impl Fn(u8) -> Message,
    ) -> (Bytes, bool) {
        let relay = game.relay.state();
        let mut genuine = true;
        let signatures = live.iter().flat_map(|seat| {
            let wanted = message(seat);
            if self.seats.has(seat) || relay.published.contains(&wanted) {
                return wanted.signature;
            }
            genuine = false;
            let other = relay.published.iter().rfind(|heard| heard.seat == seat);
            other.map_or([27; 65], |heard| heard.signature)
        });
        (signatures.collect(), genuine)
    }

    pub fn signed(&self, game: &ChannelMatch, epoch: B256, state: Round) -> (Signed, bool) {
        let (signatures, genuine) =
            self.collect(game, state.live, |seat| self.sign_state(epoch, &state, seat));
        (Signed { epoch, state, signatures }, genuine)
    }

    /// The states that can follow the newest, from the moves that anyone has shown.
    pub fn successors(&self, game: &ChannelMatch) -> Vec<Round> {
        let Signed { epoch, state, .. } = self.newest();
        let heard = [game.relay.state().published.clone(), self.moves.clone()].concat();
        let mut lines: Vec<Vec<Bytes>> = vec![Vec::new(); usize::from(!state.owing.is_empty())];
        for seat in state.owing.iter() {
            let place = (epoch, state.number, Some(Kind::Move), seat);
            let own = heard
                .iter()
                .filter(|said| (said.epoch, said.round, said.kind(), said.seat) == place);
            let mut cards: Vec<Bytes> =
                own.map(|said| SealedMove::from_content(&said.content).unwrap().data).collect();
            cards.sort();
            cards.dedup();
            let longer = |line: &Vec<Bytes>| {
                cards
                    .iter()
                    .map(|card| [&line[..], std::slice::from_ref(card)].concat())
                    .collect::<Vec<_>>()
            };
            lines = lines.iter().flat_map(longer).collect();
        }
        let advance = |moves| {
            let call = IRules::advanceCall { state: state.state.clone(), moves };
            let step = chain::read(&game.node.chain, game.invitation.terms.rules, &call).ok()?;
            let owing = Seats(step.owing);
            let flagged = Seats(step.flagged);
            Some(Round {
                number: state.number + 1,
                owing,
                flagged,
                state: step.state,
                ..state.clone()
            })
        };
        lines.into_iter().filter_map(advance).collect()
    }

    /// Notes a new epoch, and a new state that the honest seats have signed.
    pub fn catch_up(&mut self, game: &mut ChannelMatch) {
        let current = game.on_chain().epochs.pop().unwrap();
        if self.states.last().is_none_or(|newest| newest.epoch != current.id) {
            let epoch = current.id;
            let state = current.opening.round;
            self.states.push(Signed { epoch, state, signatures: Bytes::new() });
        }
        let mut signed =
            self.successors(game).into_iter().map(|next| self.signed(game, current.id, next));
        let genuine = signed.find(|(_, genuine)| *genuine);
        drop(signed);
        self.states.extend(genuine.map(|(signed, _)| signed));
    }

    /// Sends their moves for the newest state, lets the honest seats answer, and keeps their own
    /// signatures back.
    pub fn move_and_withhold(&mut self, game: &mut ChannelMatch) {
        for seat in self.among(self.newest().state.owing) {
            game.relay.send(&self.sign_move(seat, &[seat]));
        }
        game.run_until_idle();
        self.catch_up(game);
    }

    /// Sends their signatures of the newest state.
    pub fn release(&self, game: &ChannelMatch) {
        let Signed { epoch, state, .. } = self.newest();
        for seat in self.among(state.live) {
            game.relay.send(&self.sign_state(epoch, &state, seat));
        }
    }

    /// Plays so many rounds as an honest seat would, with low cards.
    pub fn play(&mut self, game: &mut ChannelMatch, rounds: usize) {
        for _ in 0..rounds {
            self.move_and_withhold(game);
            self.release(game);
        }
        game.run_until_idle();
    }

    /// Sends a call on the Arena's table and round, and says whether the Arena took it.
    pub fn send<C: SolCall>(
        game: &mut ChannelMatch,
        seat: u8,
        call: impl FnOnce(Bytes, Bytes, &Record) -> C,
    ) -> bool {
        let record = game.on_chain();
        let Some(current) = &record.current else { return false };
        let call = call(record.terms.table(), current.round.pack(), &record);
        let transaction = Transaction::call(game.invitation.arena, &call);
        game.node.chain.send(&wallet(seat), transaction).block_on().is_ok()
    }

    fn leader(&self, game: &mut ChannelMatch) -> u8 {
        let live = game.on_chain().current.map_or(self.seats, |current| current.round.live);
        *self.among(live).first().unwrap_or(&self.among(self.seats)[0])
    }

    /// Disputes with a state, or settles with it if it is final.
    pub fn show(&self, game: &mut ChannelMatch, signed: &Signed) -> bool {
        let leader = self.leader(game);
        let signatures = signed.signatures.clone();
        let state = if signatures.is_empty() { Bytes::new() } else { signed.state.pack() };
        if signed.state.owing.is_empty() {
            return Self::send(game, leader, |table, round, _| IArena::settleCall {
                table,
                round,
                last: state,
                signatures,
            });
        }
        Self::send(game, leader, |table, round, _| IArena::disputeCall {
            table,
            round,
            latest: state,
            signatures,
        })
    }

    pub fn resignation(&self, by: u8, of: u8, forfeits: bool) -> Message {
        let Signed { epoch, state, .. } = self.newest();
        self.sign(epoch, state.number, Kind::Resignation, by, [of, forfeits.into()].into())
    }

    /// Tells the Arena that `seat` has resigned, with whatever signatures can be found.
    pub fn concede(&self, game: &mut ChannelMatch, seat: u8) -> bool {
        let (signatures, _) =
            self.collect(game, self.newest().state.live, |by| self.resignation(by, seat, false));
        let resignation: Resignation = self.resignation(seat, seat, false).resignation().unwrap();
        let leader = self.leader(game);
        Self::send(game, leader, |table, round, _| IArena::concedeCall {
            table,
            round,
            resignation,
            signatures,
        })
    }

    pub fn resign(game: &mut ChannelMatch, seat: u8) -> bool {
        Self::send(game, seat, |table, round, _| IArena::resignCall { table, round })
    }

    pub fn move_on_chain(game: &mut ChannelMatch, seat: u8, card: u8) -> bool {
        Self::send_move(game, seat, &[card])
    }

    pub fn send_move(game: &mut ChannelMatch, seat: u8, data: &[u8]) -> bool {
        Self::send(game, seat, |table, round, _| IArena::moveCall {
            table,
            round,
            data: data.to_vec().into(),
            seal: Bytes::new(),
            keys: Vec::new(),
        })
    }

    /// Confirms the state that the dispute has.
    pub fn confirm(game: &mut ChannelMatch, seat: u8) -> bool {
        Self::send(game, seat, |table, round, record| IArena::confirmCall {
            table,
            round,
            latest: record.epochs.last().unwrap().latest.pack(),
        })
    }

    pub fn challenge(game: &mut ChannelMatch, seat: u8) -> bool {
        Self::send(game, seat, |table, _, record| {
            let round = &record.current.as_ref().unwrap().round;
            IArena::challengeCall {
                table,
                header: round.header(),
                stateHash: keccak256(&round.state),
            }
        })
    }

    pub fn justify(game: &mut ChannelMatch, seat: u8) -> bool {
        Self::send(game, seat, |table, round, record| IArena::justifyCall {
            table,
            round,
            evidence: evidence(record),
        })
    }

    pub fn justify_and_resign(game: &mut ChannelMatch, seat: u8) -> bool {
        Self::send(game, seat, |table, round, record| IArena::justifyAndResignCall {
            table,
            round,
            evidence: evidence(record),
        })
    }

    /// Closes, advances, slashes and withdraws, wherever the Arena lets it.
    pub fn enforce_deadlines(&self, game: &mut ChannelMatch) {
        let seat = self.leader(game);
        Self::send(game, seat, |table, round, record| IArena::closeCall {
            table,
            round,
            latest: record.epochs.last().unwrap().latest.pack(),
        });
        Self::send(game, seat, |table, round, record| IArena::advanceCall {
            table,
            round,
            moves: record.current.clone().unwrap().moves,
        });
        Self::send(game, seat, |table, round, _| IArena::slashCall { table, round });
    }

    /// The epoch that a return would open, and what is signed for it.
    fn opening(game: &mut ChannelMatch) -> Option<(B256, Round)> {
        let record = game.on_chain();
        let round = &record.current.as_ref()?.round;
        let state = [&round.state[..], &round.doubt[..]].concat().into();
        Some((record.digest_in(&round.in_channel()), Round { state, ..round.in_channel() }))
    }

    pub fn offer_return(&self, game: &mut ChannelMatch) {
        let Some((epoch, opening)) = Self::opening(game) else { return };
        for seat in self.among(opening.live) {
            game.relay.send(&self.sign_state(epoch, &opening, seat));
        }
    }

    pub fn reopen(&self, game: &mut ChannelMatch) -> bool {
        let Some((epoch, opening)) = Self::opening(game) else { return false };
        let signatures = self.signed(game, epoch, opening).0.signatures;
        let leader = self.leader(game);
        Self::send(game, leader, |table, round, _| IArena::reopenCall { table, round, signatures })
    }
}

/// The unchecked move, or else nothing.
fn evidence(record: &Record) -> Evidence {
    let unchecked = record
        .unchecked_move()
        .map(|(played, made)| (played.round.state.clone(), made.data.clone()));
    let (state, data) = unchecked.unwrap_or_default();
    Evidence { state, r#move: data, keys: Vec::new() }
}
