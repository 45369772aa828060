//! A match as the Arena's events tell it.

use alloy::primitives::{Address, B256, Bytes, U256, keccak256};
use alloy::sol_types::SolValue;

use super::bindings::IArena::{IArenaEvents as Event, Recorded, Sitter, Terms};
use super::round::{Round, Seats};
use super::storage::{ENDED, disputed_digest};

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
    pub(crate) fn new(round: Round, block: u64) -> Self {
        Self { round, block, moves: Vec::new(), dropped: Seats::default() }
    }

    /// The seats that still owe a move.
    pub fn waiting_for(&self) -> Seats {
        self.round.owing.without(self.moves.iter().map(|recorded| recorded.seat).collect())
    }
}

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
    /// The players, by seat.
    pub players: Vec<Address>,
    /// The players' session keys, by seat.
    pub signers: Vec<Address>,
    /// The block in which a seat was last taken or left.
    pub seated_in: u64,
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
    /// The seats whose clock ran out.
    pub slashed: Seats,
    /// How the match ended, once it has.
    pub ending: Option<Ending>,
    payments: Vec<Payment>,
}

/// What the Arena has paid to a player, or has tried to.
#[derive(Clone, Debug, PartialEq, Eq)]
struct Payment {
    player: Address,
    amount: U256,
    /// Whether the account did not accept it, so that it became a credit.
    bounced: bool,
}

impl Record {
    /// The record of a match before its offer.
    pub(crate) fn new(terms: Terms) -> Self {
        Self {
            terms,
            players: Vec::new(),
            signers: Vec::new(),
            seated_in: 0,
            played: Vec::new(),
            current: None,
            epochs: Vec::new(),
            window: None,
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

    /// When the Arena's clock runs out, if one is running.
    pub fn deadline(&self) -> Option<u64> {
        let on_chain = self.current.as_ref().filter(|_| !self.is_in_channel());
        self.window.or(on_chain.map(|current| current.round.deadline))
    }

    /// The seats that are taken, as the Arena takes them.
    #[cfg_attr(feature = "testing", visibility::make(pub))]
    pub(crate) fn sitters(&self) -> Vec<Sitter> {
        let both = self.players.iter().zip(&self.signers);
        both.map(|(&player, &signer)| Sitter { player, signer }).collect()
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

    /// What stays the same throughout the running match, as the Arena takes it.
    pub fn table(&self) -> Bytes {
        let Terms { rules, stake, bond, clock, .. } = self.terms;
        let [stake, bond] = [stake, bond].map(|amount| amount.to_be_bytes::<12>());
        let fixed =
            [&self.terms.id()[..], &rules[..], &stake, &bond, &clock.to_be_bytes()].concat();
        let sitters = self.sitters().into_iter().flat_map(|sitter| [sitter.player, sitter.signer]);
        fixed.into_iter().chain(sitters.flat_map(|address| address.0)).collect()
    }

    /// The hash that the Arena must hold, if this record is up to date.
    pub(crate) fn digest(&self) -> B256 {
        match (&self.ending, &self.current) {
            (Some(_), _) => ENDED,
            (None, Some(current)) => match self.window.zip(self.epochs.last()) {
                Some((window, Epoch { id, latest, resigning, .. })) => {
                    disputed_digest(*id, window, resigning.0, keccak256(latest.pack()))
                }
                None => self.digest_in(&current.round),
            },
            (None, None) if self.players.is_empty() => B256::ZERO,
            (None, None) => keccak256((self.terms.id(), self.sitters()).abi_encode_params()),
        }
    }

    /// The Arena's hash of the match in `round`.
    #[cfg_attr(feature = "testing", visibility::make(pub))]
    pub(crate) fn digest_in(&self, round: &Round) -> B256 {
        keccak256([keccak256(self.table()), keccak256(round.pack())].concat())
    }

    /// The block from which on events can be missing although the digest is right, if there is one. The
    /// moves of a round with several movers do not change it, and a seat can be taken and left again.
    pub(crate) fn unfixed_since(&self) -> Option<u64> {
        if let Some(current) = &self.current {
            let is_fixed = current.round.owing.count() == 1 || self.is_in_channel();
            return (!is_fixed).then_some(current.block);
        }
        let is_fixed = self.ending.is_some() || self.players.is_empty() || self.terms.seats == 2;
        (!is_fixed).then_some(self.seated_in)
    }

    /// Takes in the next event. `None` means that an event before it is missing.
    pub(crate) fn apply(&mut self, event: Event, block: u64) -> Option<()> {
        match event {
            Event::Offered(_) | Event::Withdrawn(_) => {}
            Event::Seated(seated) => {
                let sitters = seated.sitters.iter().map(|sitter| (sitter.player, sitter.signer));
                (self.players, self.signers) = sitters.unzip();
                self.seated_in = block;
            }
            Event::RoundOpened(opened) => self.open_round(Round::unpack(&opened.round)?, block)?,
            Event::Disputed(disputed) => {
                self.open_epoch()?.disputed_by = Some(disputed.seat);
                self.window = Some(disputed.deadline.to());
            }
            Event::Shown(shown) => {
                let latest = Round::unpack(&shown.round)?;
                let end = latest.owing.is_empty().then_some(latest.number);
                self.open_epoch()?.latest = latest;
                if let Some(end) = end {
                    self.end_epoch(end)?;
                }
            }
            Event::Resigning(resigning) => self.open_epoch()?.resigning.insert(resigning.seat),
            Event::Closed(_) => {
                let latest = self.open_epoch()?.latest.clone();
                self.end_epoch(latest.number)?;
                self.current = Some(Played::new(latest, block));
            }
            Event::Conceded(conceded) => self.end_epoch(conceded.round)?,
            Event::Moved(moved) => {
                let current = self.current.as_mut()?;
                current.waiting_for().has(moved.seat).then_some(())?;
                current.moves.push(Recorded { seat: moved.seat, data: moved.data });
            }
            Event::Resigned(resigned) => {
                self.resigned.insert(resigned.seat);
                if let Some(current) = &mut self.current {
                    current.dropped.insert(resigned.seat);
                }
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
                if let Some(abandoned) = self.open_epoch().map(|epoch| epoch.latest.number) {
                    self.end_epoch(abandoned)?;
                }
                self.ending = Some(Ending { winners: Seats(ended.winners), block });
            }
            Event::Paid(paid) => self.payments.push(Payment {
                player: paid.player,
                amount: paid.amount,
                bounced: paid.credited,
            }),
        }
        Some(())
    }

    /// Starts a round. A round opens a second time when it passes from a channel to the chain, or back.
    fn open_round(&mut self, round: Round, block: u64) -> Option<()> {
        (!self.is_in_channel()).then_some(())?;
        let last = self.current.as_ref().map(|current| current.round.number);
        if last != Some(round.number) {
            (last.map_or(Some(0), |last| last.checked_add(1))? == round.number).then_some(())?;
            self.close_round()?;
        }
        let opening = Played::new(round, block);
        if opening.round.deadline == 0 {
            self.epochs.push(Epoch {
                id: self.digest_in(&opening.round),
                latest: opening.round.clone(),
                opening: opening.clone(),
                disputed_by: None,
                resigning: Seats::default(),
                end: None,
            });
        }
        self.current = Some(opening);
        Some(())
    }

    fn open_epoch(&mut self) -> Option<&mut Epoch> {
        self.epochs.last_mut().filter(|epoch| epoch.end.is_none())
    }

    fn end_epoch(&mut self, end: u32) -> Option<()> {
        self.open_epoch()?.end = Some(end);
        self.current = None;
        self.window = None;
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
