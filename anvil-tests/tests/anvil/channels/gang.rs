//! All seats that are not honest, acting as one. They hear all that is sent, and sign what they like.

use alloy::primitives::{B256, Bytes, keccak256};
use alloy::sol_types::SolCall;
use fogbound::arena::{IArena, IRules, Record, Resignation, Round, Seats};
use fogbound::chain::{self, Chain, Transaction};
use fogbound::channel::{Kind, Message, SessionKey};

use super::ring::{Ring, wallet};

/// A state, with what the gang can pass off as its signatures.
#[derive(Clone)]
pub struct Signed {
    pub epoch: B256,
    pub state: Round,
    pub signatures: Bytes,
}

pub struct Gang {
    pub seats: Seats,
    /// Every state that all have signed, of any epoch, oldest first. Each epoch starts with its opening.
    pub states: Vec<Signed>,
    /// The moves that it has shown, in any round.
    moves: Vec<Message>,
    keys: Vec<SessionKey>,
}

impl Gang {
    pub fn of(ring: &mut Ring) -> Self {
        let all: Seats = (0..ring.invitation.terms.seats).collect();
        let keys =
            all.iter().map(|seat| SessionKey::new(&wallet(seat), &ring.invitation)).collect();
        let mut gang =
            Self { seats: all.without(ring.honest), states: vec![], moves: vec![], keys };
        gang.catch_up(ring);
        gang
    }

    pub fn tip(&self) -> Signed {
        self.states.last().unwrap().clone()
    }

    /// Its members among `seats`.
    pub fn among(&self, seats: Seats) -> Vec<u8> {
        seats.iter().filter(|&seat| self.seats.has(seat)).collect()
    }

    pub fn sign(&self, epoch: B256, round: u32, kind: Kind, seat: u8, content: Bytes) -> Message {
        self.keys[usize::from(seat)].sign(epoch, round, kind, seat, content)
    }

    pub fn vouch(&self, epoch: B256, state: &Round, seat: u8) -> Message {
        let round = state.number.saturating_sub(1);
        self.sign(epoch, round, Kind::State, seat, keccak256(state.pack()).into())
    }

    /// A move in the newest state that the gang holds.
    pub fn card(&mut self, seat: u8, card: &[u8]) -> Message {
        let Signed { epoch, state, .. } = self.tip();
        let message = self.sign(epoch, state.number, Kind::Move, seat, card.to_vec().into());
        self.moves.push(message.clone());
        message
    }

    /// Each live seat's signature of what `message` makes for it. For an honest seat that is one that
    /// was overheard, or else a forgery. It also says whether none is forged.
    fn collect(&self, ring: &Ring, live: Seats, message: impl Fn(u8) -> Message) -> (Bytes, bool) {
        let (air, mut genuine) = (ring.air.state(), true);
        let signatures = live.iter().flat_map(|seat| {
            let wanted = message(seat);
            if self.seats.has(seat) || air.overheard.contains(&wanted) {
                return wanted.signature;
            }
            genuine = false;
            let other = air.overheard.iter().rfind(|heard| heard.seat == seat);
            other.map_or([27; 65], |heard| heard.signature)
        });
        (signatures.collect(), genuine)
    }

    pub fn signed(&self, ring: &Ring, epoch: B256, state: Round) -> (Signed, bool) {
        let (signatures, genuine) =
            self.collect(ring, state.live, |seat| self.vouch(epoch, &state, seat));
        (Signed { epoch, state, signatures }, genuine)
    }

    /// The states that can follow the tip, from the moves that anyone has shown.
    pub fn successors(&self, ring: &Ring) -> Vec<Round> {
        let Signed { epoch, state, .. } = self.tip();
        let heard = [ring.air.state().overheard.clone(), self.moves.clone()].concat();
        let mut lines: Vec<Vec<Bytes>> = vec![Vec::new(); usize::from(!state.owing.is_empty())];
        for seat in state.owing.iter() {
            let place = (epoch, state.number, Some(Kind::Move), seat);
            let own = heard
                .iter()
                .filter(|said| (said.epoch, said.round, said.kind(), said.seat) == place);
            let mut cards: Vec<Bytes> = own.map(|said| said.content.clone()).collect();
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
            let step = chain::read(&ring.node.chain, ring.invitation.terms.rules, &call).ok()?;
            let (owing, flagged) = (Seats(step.owing), Seats(step.flagged));
            Some(Round { number: state.number + 1, owing, flagged, state: step.state, ..state })
        };
        lines.into_iter().filter_map(advance).collect()
    }

    /// Notes a new epoch, and a new state that the honest seats have signed.
    pub fn catch_up(&mut self, ring: &mut Ring) {
        let newest = ring.on_chain().epochs.pop().unwrap();
        if self.states.last().is_none_or(|tip| tip.epoch != newest.id) {
            let (epoch, state) = (newest.id, newest.opening.round);
            self.states.push(Signed { epoch, state, signatures: Bytes::new() });
        }
        let mut signed =
            self.successors(ring).into_iter().map(|next| self.signed(ring, newest.id, next));
        let genuine = signed.find(|(_, genuine)| *genuine);
        drop(signed);
        self.states.extend(genuine.map(|(signed, _)| signed));
    }

    /// Sends its moves for the tip, lets the honest seats answer, and keeps its own signatures back.
    pub fn move_and_withhold(&mut self, ring: &mut Ring) {
        for seat in self.among(self.tip().state.owing) {
            ring.air.send(&self.card(seat, &[seat]));
        }
        ring.settle();
        self.catch_up(ring);
    }

    pub fn release(&self, ring: &Ring) {
        let Signed { epoch, state, .. } = self.tip();
        self.among(state.live)
            .iter()
            .for_each(|&seat| ring.air.send(&self.vouch(epoch, &state, seat)));
    }

    /// Plays so many rounds as an honest seat would, with low cards.
    pub fn play(&mut self, ring: &mut Ring, rounds: usize) {
        for _ in 0..rounds {
            self.move_and_withhold(ring);
            self.release(ring);
        }
        ring.settle();
    }

    /// Sends a call on the Arena's table and round, and says whether the Arena took it.
    pub fn send<C: SolCall>(
        ring: &mut Ring,
        seat: u8,
        call: impl FnOnce(Bytes, Bytes, &Record) -> C,
    ) -> bool {
        let record = ring.on_chain();
        let Some(current) = &record.current else { return false };
        let call = call(record.table(), current.round.pack(), &record);
        ring.node.chain.send(&wallet(seat), Transaction::call(ring.invitation.arena, &call)).is_ok()
    }

    fn leader(&self, ring: &mut Ring) -> u8 {
        let live = ring.on_chain().current.map_or(self.seats, |current| current.round.live);
        *self.among(live).first().unwrap_or(&self.among(self.seats)[0])
    }

    /// Disputes with a state, or settles with it if it is final.
    pub fn show(&self, ring: &mut Ring, signed: &Signed) -> bool {
        let (leader, signatures) = (self.leader(ring), signed.signatures.clone());
        let state = if signatures.is_empty() { Bytes::new() } else { signed.state.pack() };
        if signed.state.owing.is_empty() {
            return Self::send(ring, leader, |table, round, _| IArena::settleCall {
                table,
                round,
                last: state,
                signatures,
            });
        }
        Self::send(ring, leader, |table, round, _| IArena::disputeCall {
            table,
            round,
            latest: state,
            signatures,
        })
    }

    pub fn resignation(&self, by: u8, of: u8, forfeits: bool) -> Message {
        let Signed { epoch, state, .. } = self.tip();
        self.sign(epoch, state.number, Kind::Resignation, by, [of, forfeits.into()].into())
    }

    /// Tells the Arena that `seat` has resigned, with whatever signatures can be found.
    pub fn concede(&self, ring: &mut Ring, seat: u8) -> bool {
        let (signatures, _) =
            self.collect(ring, self.tip().state.live, |by| self.resignation(by, seat, false));
        let resignation: Resignation = self.resignation(seat, seat, false).resignation().unwrap();
        let leader = self.leader(ring);
        Self::send(ring, leader, |table, round, _| IArena::concedeCall {
            table,
            round,
            resignation,
            signatures,
        })
    }

    pub fn resign(ring: &mut Ring, seat: u8) -> bool {
        Self::send(ring, seat, |table, round, _| IArena::resignCall { table, round })
    }

    pub fn move_on_chain(ring: &mut Ring, seat: u8, card: u8) -> bool {
        Self::send(ring, seat, |table, round, _| IArena::moveCall {
            table,
            round,
            data: [card].into(),
        })
    }

    /// Closes, advances, slashes and withdraws, wherever the Arena lets it.
    pub fn hurry(&self, ring: &mut Ring) {
        let seat = self.leader(ring);
        Self::send(ring, seat, |table, round, record| IArena::closeCall {
            table,
            round,
            latest: record.epochs.last().unwrap().latest.pack(),
        });
        Self::send(ring, seat, |table, round, record| IArena::advanceCall {
            table,
            round,
            moves: record.current.clone().unwrap().moves,
        });
        Self::send(ring, seat, |table, round, _| IArena::slashCall { table, round });
    }

    /// The round on the chain as the opening of an epoch.
    fn opening(ring: &mut Ring) -> Option<(B256, Round)> {
        let record = ring.on_chain();
        let opening = Round { deadline: 0, ..record.current.clone()?.round };
        Some((record.digest_in(&opening), opening))
    }

    pub fn offer_return(&self, ring: &mut Ring) {
        let Some((epoch, opening)) = Self::opening(ring) else { return };
        self.among(opening.live)
            .iter()
            .for_each(|&seat| ring.air.send(&self.vouch(epoch, &opening, seat)));
    }

    pub fn reopen(&self, ring: &mut Ring) -> bool {
        let Some((epoch, opening)) = Self::opening(ring) else { return false };
        let (signatures, leader) =
            (self.signed(ring, epoch, opening).0.signatures, self.leader(ring));
        Self::send(ring, leader, |table, round, _| IArena::reopenCall { table, round, signatures })
    }
}
