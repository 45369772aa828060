//! A round, and sets of seats.

use alloy::primitives::Bytes;
use alloy::sol_types::SolValue;

/// A set of seats, as the Arena's bit mask.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Seats(pub u8);

impl Seats {
    /// The set of one seat.
    pub fn only(seat: u8) -> Self {
        Self(1u8.unbounded_shl(seat.into()))
    }

    /// Whether `seat` is a member.
    pub fn has(self, seat: u8) -> bool {
        self.iter().any(|member| member == seat)
    }

    /// The members, in order.
    pub fn iter(self) -> impl Iterator<Item = u8> {
        (0..8).filter(move |seat| self.0 >> seat & 1 == 1)
    }

    /// Whether it has no member.
    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// The member with the lowest number.
    pub fn first(self) -> Option<u8> {
        self.iter().next()
    }

    /// How many members it has.
    pub fn count(self) -> usize {
        self.0.count_ones() as usize
    }

    /// The members that are not among `others`.
    pub fn without(self, others: Self) -> Self {
        Self(self.0 & !others.0)
    }

    pub(crate) fn insert(&mut self, seat: u8) {
        self.0 |= Self::only(seat).0;
    }
}

impl FromIterator<u8> for Seats {
    fn from_iter<I: IntoIterator<Item = u8>>(seats: I) -> Self {
        Self(seats.into_iter().fold(0, |set, seat| set | Self::only(seat).0))
    }
}

/// What stays the same throughout a round.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Round {
    /// Counts from zero. A drop starts a new round too.
    pub number: u32,
    /// The seats that have not been dropped.
    pub live: Seats,
    /// The seats that owe a move.
    pub owing: Seats,
    /// The seats that lose their bond if they resign now.
    pub flagged: Seats,
    /// The last moment for moving, in Unix seconds. It is zero in a channel.
    pub deadline: u64,
    /// The Rules contract's state.
    pub state: Bytes,
}

impl Round {
    /// The round as the Arena takes it.
    pub fn pack(&self) -> Bytes {
        let seats = [self.live.0, self.owing.0, self.flagged.0];
        let deadline = self.deadline.to_be_bytes();
        [&self.number.to_be_bytes()[..], &seats, &deadline[3..], &self.state].concat().into()
    }

    /// The seats with a share, if this is the final state of a match of so many `seats`.
    pub(crate) fn winners(&self, seats: usize) -> Option<Seats> {
        let shares = Vec::<u32>::abi_decode_validate(&self.state).ok();
        let shares = (0..).zip(shares.filter(|shares| shares.len() == seats)?);
        Some(shares.filter(|&(_, share)| share != 0).map(|(seat, _)| seat).collect())
    }

    pub(super) fn unpack(packed: &[u8]) -> Option<Self> {
        let (number, rest) = packed.split_first_chunk()?;
        let (seats, rest) = rest.split_first_chunk::<3>()?;
        let (deadline, state) = rest.split_first_chunk::<5>()?;
        let [live, owing, flagged] = seats.map(Seats);
        let deadline = deadline.iter().fold(0, |high, &byte| high << 8 | u64::from(byte));
        let state = Bytes::copy_from_slice(state);
        Some(Self { number: u32::from_be_bytes(*number), live, owing, flagged, deadline, state })
    }
}
