//! A match as the Arena's events tell it.

use alloy::primitives::{Address, B256, U256, keccak256};

use super::bindings::IArena::{Recorded, Terms};
use super::played::Played;
use super::round::{Round, Seats};
use super::storage::{ENDED, disputed_digest};

/// One stay in a channel, as far as the Arena saw it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Epoch {
    /// What its signatures name: the Arena's hash of the match when it began.
    pub id: B256,
    /// Its first round.
    pub opening: Played,
    /// The latest state that the Arena has been shown.
    pub latest: Round,
    /// The seat that took it to a dispute.
    pub disputed_by: Option<u8>,
    /// The seats that resigned in that dispute.
    pub resigning: Seats,
    /// The seats that have confirmed the latest state.
    pub confirmed: Seats,
    /// The number of the first round that was not played in it, once it is over.
    pub end: Option<u32>,
}

/// How a match ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Ending {
    /// The seats with a share of the pot. An empty set means that the stakes went back.
    pub winners: Seats,
    /// The block in which it ended.
    pub block: u64,
}

/// All that is public about one match.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Record {
    /// What the players agreed to.
    pub terms: Terms,
    /// The seats that have paid. It is empty again if the match is called off.
    pub deposited: Seats,
    /// The last moment for a deposit.
    pub due: u64,
    /// The rounds that are over. The chain alone does not know those that were played in a channel.
    pub played: Vec<Played>,
    /// The round under way.
    pub current: Option<Played>,
    /// Each stay in a channel.
    pub epochs: Vec<Epoch>,
    /// While the last epoch is in dispute, the last moment for showing a state.
    pub window: Option<u64>,
    /// The seats that resigned.
    pub resigned: Seats,
    /// The seats whose clock ran out, or that lost a challenge.
    pub slashed: Seats,
    /// The seat whose move was challenged, if one was.
    pub challenged: Option<u8>,
    /// How the match ended, once it has.
    pub ending: Option<Ending>,
    /// The seconds that the disputes which are over have taken. None counts for more than its window.
    pub time_in_disputes: u64,
    /// When the last dispute began, until its time has been counted.
    pub(super) dispute_began: Option<u64>,
    /// The number of the round whose move neither the Arena has checked nor the other seat accepted.
    pub(super) unchecked: Option<u32>,
    /// The round that a challenge has interrupted.
    pub(super) interrupted: Option<Played>,
    pub(super) payments: Vec<Payment>,
}

/// What the Arena has paid to a player, or has tried to.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Payment {
    pub player: Address,
    pub amount: U256,
    /// Whether the account did not accept it, so that it became a credit.
    pub bounced: bool,
}

impl Record {
    /// The record of a match before its first deposit.
    pub(crate) fn new(terms: Terms) -> Self {
        Self {
            due: terms.expiry.to(),
            terms,
            deposited: Seats::default(),
            played: Vec::new(),
            current: None,
            epochs: Vec::new(),
            window: None,
            resigned: Seats::default(),
            slashed: Seats::default(),
            challenged: None,
            ending: None,
            time_in_disputes: 0,
            dispute_began: None,
            unchecked: None,
            interrupted: None,
            payments: Vec::new(),
        }
    }

    /// Whether every seat has paid and play began.
    pub fn has_started(&self) -> bool {
        self.deposited.count() == self.terms.sitters.len().max(1)
    }

    /// Whether the match is in a channel now, disputed or not.
    pub fn is_in_channel(&self) -> bool {
        self.epochs.last().is_some_and(|epoch| epoch.end.is_none())
    }

    /// Whether it has every round that is over.
    pub fn is_whole(&self) -> bool {
        self.epochs
            .iter()
            .filter_map(|epoch| epoch.end)
            .all(|end| end as usize <= self.played.len())
    }

    /// The round under way, if it is being played on the chain.
    pub fn current_on_chain(&self) -> Option<&Played> {
        self.current.as_ref().filter(|_| !self.is_in_channel())
    }

    /// When the Arena's clock runs out, if one is running. That is for `seat` if it owes a move, and otherwise
    /// for the first of those that do.
    pub fn deadline(&self, seat: Option<u8>) -> Option<u64> {
        let of_round = |current: &Played| {
            let waiting_for = current.waiting_for();
            let seats = seat.filter(|&seat| waiting_for.has(seat)).map_or(waiting_for, Seats::only);
            let moments = seats.iter().map(|seat| current.round.last_moment(seat));
            moments.min().unwrap_or(current.round.deadline)
        };
        self.window.or(self.current_on_chain().map(of_round))
    }

    /// The last move with its round, while neither the Arena has checked it nor the other seat accepted it.
    /// Nothing that follows from it can be trusted before it is checked.
    pub fn unchecked_move(&self) -> Option<(&Played, &Recorded)> {
        let number = self.unchecked?;
        let played = self.played.iter().rfind(|played| played.round.number == number)?;
        Some((played, played.moves.first()?))
    }

    /// The rounds that are over, up to an [unchecked move](Self::unchecked_move).
    pub fn accepted(&self) -> &[Played] {
        let is_before = |played: &Played| self.unchecked.is_none_or(|at| played.round.number < at);
        &self.played[..self.played.partition_point(is_before)]
    }

    /// The seat of `player`, once that is paid for.
    pub fn seat_of(&self, player: Address) -> Option<u8> {
        self.terms.seat_of(player).filter(|&seat| self.deposited.has(seat))
    }

    /// All that the match has paid or credited to `player`.
    pub fn paid(&self, player: Address) -> U256 {
        self.payments_to(player).map(|payment| payment.amount).sum()
    }

    /// The part of that which the account did not accept. It may have been withdrawn since.
    pub fn bounced(&self, player: Address) -> U256 {
        let bounced = self.payments_to(player).filter(|payment| payment.bounced);
        bounced.map(|payment| payment.amount).sum()
    }

    fn payments_to(&self, player: Address) -> impl Iterator<Item = &Payment> {
        self.payments.iter().filter(move |payment| payment.player == player)
    }

    /// The hash that the Arena must hold, if this record is up to date.
    pub(crate) fn digest(&self) -> B256 {
        match (&self.ending, &self.current) {
            (Some(_), _) => ENDED,
            (None, Some(current)) => match self.window.zip(self.epochs.last()) {
                Some((window, Epoch { id, latest, resigning, confirmed, .. })) => {
                    disputed_digest(*id, window, [*resigning, *confirmed], keccak256(latest.pack()))
                }
                None => self.digest_in(&current.round),
            },
            (None, None) if self.deposited.is_empty() => B256::ZERO,
            (None, None) => U256::from(self.due << 8 | u64::from(self.deposited.0)).into(),
        }
    }

    /// The Arena's hash of the match in `round`.
    #[cfg_attr(feature = "testing", visibility::make(pub))]
    pub(crate) fn digest_in(&self, round: &Round) -> B256 {
        keccak256([&self.terms.table(), &round.header(), &round.state].map(keccak256).concat())
    }

    /// The block from which on events can be missing although the digest is right, if there is one. The
    /// moves of a round with several movers do not change it.
    pub(crate) fn unfixed_since(&self) -> Option<u64> {
        let current = self.current_on_chain()?;
        (current.round.owing.count() > 1).then_some(current.block)
    }
}
