//! A round, and sets of seats.

use alloy::primitives::{B256, Bytes};
use alloy::sol_types::SolValue;

use super::terms::MOST_SEATS;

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

    /// The members of either set.
    pub fn with(self, others: Self) -> Self {
        Self(self.0 | others.0)
    }

    /// The members that are among `others` too.
    pub fn among(self, others: Self) -> Self {
        Self(self.0 & others.0)
    }

    /// Whether all of `others` are members.
    pub fn includes(self, others: Self) -> bool {
        others.without(self).is_empty()
    }

    /// Whether any of `others` is a member.
    pub fn overlaps(self, others: Self) -> bool {
        self.0 & others.0 != 0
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
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Round {
    /// Counts from zero. A drop starts a new round too.
    pub number: u32,
    /// The seats that have not been dropped.
    pub live: Seats,
    /// The seats that owe a move.
    pub owing: Seats,
    /// The seats that lose their bond if they resign now.
    pub flagged: Seats,
    /// When the free time for moving ends, in Unix seconds. It is zero in a channel.
    pub deadline: u64,
    /// Whether the round waits for the last move to be justified. Its state is then empty.
    pub is_challenged: bool,
    /// The seconds that are left of each seat's reserve on the chain.
    pub reserves: [u32; MOST_SEATS],
    /// What the Arena keeps of the move that led here, if that went unchecked. Otherwise it is zero.
    pub doubt: B256,
    /// The Rules contract's state.
    pub state: Bytes,
}

impl Round {
    /// The round as the Arena takes it.
    pub fn pack(&self) -> Bytes {
        [&self.header()[..], &self.state].concat().into()
    }

    /// The packed round without its state.
    pub fn header(&self) -> Bytes {
        let seats = [self.live.0, self.owing.0, self.flagged.0];
        let deadline = self.deadline.to_be_bytes();
        let reserves = self.reserves.map(u32::to_be_bytes);
        let parts = [
            &self.number.to_be_bytes()[..],
            &seats,
            &deadline[3..],
            &[self.is_challenged.into()],
            reserves.as_flattened(),
            &self.doubt[..],
        ];
        parts.concat().into()
    }

    /// The last moment for the move of `seat` on the chain.
    pub fn last_moment(&self, seat: u8) -> u64 {
        self.deadline + u64::from(self.reserves[usize::from(seat)])
    }

    /// The round as it would open a channel.
    pub fn in_channel(&self) -> Self {
        Self { deadline: 0, doubt: B256::ZERO, ..self.clone() }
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
        let (deadline, rest) = rest.split_first_chunk::<5>()?;
        let (is_challenged, rest) = rest.split_first()?;
        let (reserves, rest) = rest.split_first_chunk::<32>()?;
        let (doubt, state) = rest.split_first_chunk::<32>()?;
        let [live, owing, flagged] = seats.map(Seats);
        Some(Self {
            number: u32::from_be_bytes(*number),
            live,
            owing,
            flagged,
            deadline: deadline.iter().fold(0, |high, &byte| high << 8 | u64::from(byte)),
            is_challenged: *is_challenged != 0,
            reserves: std::array::from_fn(|seat| u32::from_be_bytes(reserves.as_chunks().0[seat])),
            doubt: doubt.into(),
            state: Bytes::copy_from_slice(state),
        })
    }
}
