use alloy::primitives::{Address, B256, Bytes, U256, keccak256};
use alloy::sol_types::SolValue;

use super::IArena::IArenaEvents as Event;
use super::{Recorded, Round, Seats, Terms};

/// A round, with what happened in it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Played {
    /// The round as it opened.
    pub round: Round,
    /// The block in which it opened.
    pub block: u64,
    /// Its moves, in the order in which they were made. A drop discards them.
    pub moves: Vec<Recorded>,
    /// The seats whose resignation or slashing ended the round.
    pub dropped: Seats,
}

impl Played {
    /// The seats that still owe a move.
    pub fn waiting_for(&self) -> Seats {
        let mut moved = Seats::default();
        self.moves.iter().for_each(|recorded| moved.insert(recorded.seat));
        Seats(self.round.owing.0 & !moved.0)
    }
}

/// How a match ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Ending {
    /// The seats with a share of the pot. None means that the stakes went back.
    pub winners: Seats,
    /// The block in which it ended.
    pub block: u64,
}

/// All that is public about one match.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Record {
    /// What the players agreed to.
    pub terms: Terms,
    /// The players, by seat.
    pub players: Vec<Address>,
    /// The block in which a seat was last taken or left.
    pub seated_in: u64,
    /// The rounds that are over.
    pub played: Vec<Played>,
    /// The round under way.
    pub current: Option<Played>,
    /// The seats that resigned.
    pub resigned: Seats,
    /// The seats whose clock ran out.
    pub slashed: Seats,
    /// How the match ended, once it has.
    pub ending: Option<Ending>,
    payments: Vec<(Address, U256)>,
}

impl Record {
    /// The record of a match before its offer.
    pub(super) fn new(terms: Terms) -> Self {
        Self {
            terms,
            players: Vec::new(),
            seated_in: 0,
            played: Vec::new(),
            current: None,
            resigned: Seats::default(),
            slashed: Seats::default(),
            ending: None,
            payments: Vec::new(),
        }
    }

    /// Whether every seat was taken and play began.
    pub fn has_started(&self) -> bool {
        self.players.len() == usize::from(self.terms.seats)
    }

    /// The seat of `player`.
    pub fn seat_of(&self, player: Address) -> Option<u8> {
        (0..=u8::MAX)
            .zip(&self.players)
            .find(|(_, seated)| **seated == player)
            .map(|(seat, _)| seat)
    }

    /// All that the match has paid or credited to `player`.
    pub fn paid(&self, player: Address) -> U256 {
        self.payments.iter().filter(|(to, _)| *to == player).map(|(_, amount)| amount).sum()
    }

    /// What stays the same throughout the running match, as the Arena takes it.
    pub fn table(&self) -> Bytes {
        let Terms { rules, stake, bond, clock, .. } = self.terms;
        let [stake, bond] = [stake, bond].map(|amount| amount.to_be_bytes::<12>());
        let fixed =
            [&self.terms.id()[..], &rules[..], &stake, &bond, &clock.to_be_bytes()].concat();
        fixed.into_iter().chain(self.players.iter().flat_map(|player| player.0)).collect()
    }

    /// The hash that the Arena must hold, if this record is up to date.
    pub(super) fn digest(&self) -> B256 {
        match (&self.ending, &self.current) {
            (Some(_), _) => B256::with_last_byte(1),
            (None, Some(current)) => {
                keccak256([keccak256(self.table()), keccak256(current.round.pack())].concat())
            }
            (None, None) if self.players.is_empty() => B256::ZERO,
            (None, None) => keccak256((self.terms.id(), self.players.clone()).abi_encode_params()),
        }
    }

    /// Whether nothing that matters can have happened while the digest stayed the same. The moves of
    /// a round with several movers do not change it, and a seat can be taken and left again.
    pub(super) fn is_fixed_by_digest(&self) -> bool {
        match &self.current {
            Some(current) => current.round.owing.iter().count() == 1,
            None => self.ending.is_some() || self.players.is_empty() || self.terms.seats == 2,
        }
    }

    /// Takes in the next event. `None` means that an event before it is missing.
    pub(super) fn apply(&mut self, event: Event, block: u64) -> Option<()> {
        match event {
            Event::Offered(_) => {}
            Event::Seated(seated) => (self.players, self.seated_in) = (seated.players, block),
            Event::RoundOpened(opened) => {
                self.close_round()?;
                let round = Round::unpack(&opened.round)?;
                (round.number as usize == self.played.len()).then_some(())?;
                let dropped = Seats::default();
                self.current = Some(Played { round, block, moves: Vec::new(), dropped });
            }
            Event::Moved(moved) => {
                let current = self.current.as_mut()?;
                current.waiting_for().has(moved.seat).then_some(())?;
                current.moves.push(Recorded { seat: moved.seat, data: moved.data });
            }
            Event::Resigned(resigned) => {
                self.resigned.insert(resigned.seat);
                self.current.as_mut()?.dropped.insert(resigned.seat);
            }
            Event::Slashed(slashed) => {
                self.slashed.0 |= slashed.seats;
                self.current.as_mut()?.dropped = Seats(slashed.seats);
            }
            Event::Ended(ended) => {
                // A refund may end a match in the middle of a round.
                if self.close_round().is_none() && ended.winners != 0 {
                    return None;
                }
                self.ending = Some(Ending { winners: Seats(ended.winners), block });
            }
            Event::Paid(paid) => self.payments.push((paid.player, paid.amount)),
        }
        Some(())
    }

    fn close_round(&mut self) -> Option<()> {
        let Some(mut round) = self.current.take() else { return Some(()) };
        if round.dropped.is_empty() {
            round.waiting_for().is_empty().then_some(())?;
        } else {
            round.moves.clear();
        }
        self.played.push(round);
        Some(())
    }
}
