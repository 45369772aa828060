//! How each of the Arena's events changes the record of a match.

use alloy::primitives::B256;

use super::bindings::IArena::{IArenaEvents as Event, Recorded};
use super::played::Played;
use super::record::{Ending, Epoch, Payment, Record};
use super::round::{Round, Seats};

impl Record {
    /// Takes in the next event. `None` means that an event before it is missing.
    pub(crate) fn apply(&mut self, event: Event, block: u64) -> Option<()> {
        match event {
            Event::Offered(_) | Event::Withdrawn(_) => {}
            Event::Deposited(deposited) => {
                self.deposited.insert(self.terms.seat_of(deposited.player)?);
                self.due = deposited.due.to();
            }
            Event::RoundOpened(opened) => self.open_round(Round::unpack(&opened.round)?, block)?,
            Event::Disputed(disputed) => {
                self.open_epoch()?.disputed_by = Some(disputed.seat);
                let deadline: u64 = disputed.deadline.to();
                self.window = Some(deadline);
                self.dispute_began = deadline.checked_sub(self.terms.window());
            }
            Event::Shown(shown) => {
                let latest = Round::unpack(&shown.round)?;
                let end = latest.owing.is_empty().then_some(latest.number);
                let epoch = self.open_epoch()?;
                epoch.latest = latest;
                epoch.confirmed = Seats::default();
                if let Some(end) = end {
                    self.end_epoch(end)?;
                }
            }
            Event::Confirmed(confirmed) => self.open_epoch()?.confirmed.insert(confirmed.seat),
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
                current.seals.insert(moved.seat, moved.seal);
                self.unchecked = None;
            }
            Event::Challenged(_) => {
                self.challenged = Some(self.unchecked_move()?.1.seat);
                self.interrupted = Some(self.current.clone()?);
            }
            Event::Justified(_) => self.unchecked = None,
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
                self.end_challenge()?;
                if !self.has_started() {
                    self.deposited = Seats::default();
                }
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

    /// Starts a round. A round opens a second time when it passes from a channel to the chain or back,
    /// and when the move before it is challenged.
    fn open_round(&mut self, round: Round, block: u64) -> Option<()> {
        (!self.is_in_channel()).then_some(())?;
        let last = self.current.as_ref().map(|current| current.round.number);
        if last != Some(round.number) {
            (last.map_or(Some(0), |last| last.checked_add(1))? == round.number).then_some(())?;
            self.close_round()?;
        }
        self.note_doubt(&round)?;
        if let Some(began) = self.dispute_began.take() {
            let taken = round.deadline.saturating_sub(began + u64::from(self.terms.clock));
            self.time_in_disputes += taken.min(self.terms.window());
        }
        let opening = Played::new(round, block);
        if opening.round.deadline == 0 {
            self.epochs.push(Epoch {
                id: self.digest_in(&opening.round),
                latest: opening.round.clone(),
                opening: opening.clone(),
                disputed_by: None,
                resigning: Seats::default(),
                confirmed: Seats::default(),
                end: None,
            });
        }
        self.current = Some(opening);
        Some(())
    }

    /// Notes whether the move that led to `round` is unchecked.
    ///
    /// The Arena's hash vouches for the doubt, and the doubt for the move. Without this comparison a node could
    /// report other bytes for a valid move, and so have a seat challenge it.
    fn note_doubt(&mut self, round: &Round) -> Option<()> {
        self.unchecked = None;
        if round.doubt != B256::ZERO {
            let last = self.played.last()?;
            let mover = Seats::only(last.moves.first()?.seat);
            let idle = round.live.without(round.owing);
            let expected = if round.is_challenged { round.owing } else { idle };
            (last.doubt()? == round.doubt && mover == expected).then_some(())?;
            self.unchecked = Some(last.round.number);
        }
        Some(())
    }

    /// Takes out the round of a challenge, which has no state. A move that was not justified goes too.
    fn end_challenge(&mut self) -> Option<()> {
        let Some(interrupted) = self.interrupted.take() else { return Some(()) };
        let dropped = self.current.take()?.dropped;
        let last = if self.unchecked.take().is_some() { self.played.pop()? } else { interrupted };
        self.current = Some(Played { dropped, ..last });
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
