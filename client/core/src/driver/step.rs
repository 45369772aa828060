//! One step of a seat, from its deposit to its payout.

use super::moving::Chooser;
use super::outcome::{Action, StepResult};
use super::state::AnyDriver;
use crate::arena::IArena;
use crate::chain::{ChainError, Transaction};
use crate::error::Error;
use crate::retry::{Retry, Retryable};

/// The most that starting a match adds to a deposit. Another deposit can be mined just ahead of it, so that it
/// turns out to be the last.
const START_GAS: u64 = 300_000;

impl AnyDriver {
    /// Brings the record and the view up to date, and sends nothing.
    pub async fn refresh(&mut self) -> Result<(), Error> {
        self.sync().await?;
        self.receive()?;
        self.update_player()
    }

    /// Brings the record up to date as far as the journal allows, and sends nothing. It suits resigning,
    /// which must work even if the journal has lost the seat's secrets.
    pub async fn refresh_record(&mut self) -> Result<(), ChainError> {
        self.sync().await?;
        _ = self.receive();
        Ok(())
    }

    /// Does the next thing that the seat should. `choose` is called if a choice is owed.
    pub(crate) async fn step_with(&mut self, choose: Chooser<'_>) -> Result<StepResult, Error> {
        self.sync().await?;
        let flushed = self.resources.journal.flush();
        let result = self.act(choose).await?;
        // A move that is only in memory stops nothing, but the player must hear of it.
        if result == StepResult::Waiting {
            flushed?;
            if self.is_displaced() && !self.resigning && self.record().ending.is_none() {
                return Err(Error::TakenOver);
            }
        }
        Ok(result)
    }

    async fn act(&mut self, choose: Chooser<'_>) -> Result<StepResult, Error> {
        let received = self.receive();
        let record = self.record();
        if let (Some(seat), Some(current)) = (self.seat(), &record.current)
            && record.is_in_channel()
            && current.round.live.has(seat)
        {
            return self.play_in_channel(seat, received, choose).await;
        }

        // Only a new move needs the secrets, and it will report their loss. All else must go on.
        _ = self.update_player();
        let follower = &self.tracker.follower;
        let record = self.record();
        Ok(match (record.ending, self.seat(), record.current.clone()) {
            (Some(ending), ..) if self.is_confirmed(ending.block) => self.collect().await?,
            (Some(_), ..) => StepResult::Waiting,
            (None, Some(seat), Some(current)) => self.play_on_chain(seat, current, choose).await?,
            (None, Some(_), None) => self.await_start().await?,
            (None, None, _) if follower.is_shut_out(self.address()) => self.collect().await?,
            (None, None, _) if self.depositing && !self.cancelling => self.deposit().await?,
            (None, None, _) => StepResult::Waiting,
        })
    }

    /// Sends the deposit. One that may still be mined is no failure, since somebody has to play the seat
    /// if it is.
    pub(crate) async fn take_seat(&mut self) -> Result<(), ChainError> {
        self.depositing = true;
        match self.deposit().await {
            Err(error) if error.retry() != Retry::Soon => Err(error),
            _ => Ok(()),
        }
    }

    /// Pays for the seat. The Arena takes one deposit for each seat, so sending it twice costs no second stake.
    async fn deposit(&mut self) -> Result<StepResult, ChainError> {
        let record = self.tracker.follower.record();
        if record.ending.is_some() || self.time() > record.due {
            return Ok(StepResult::Waiting);
        }
        let terms = record.terms.clone();
        let action = if terms.host() == self.address() { Action::Offer } else { Action::Join };
        let transaction = Transaction {
            value: terms.deposit(),
            spare_gas: START_GAS,
            ..Transaction::call(self.invitation().arena, &IArena::depositCall { terms })
        };
        self.send(action, transaction).await
    }

    /// Waits for the other deposits, and calls the match off once the player cancels or they are overdue.
    async fn await_start(&mut self) -> Result<StepResult, ChainError> {
        if !self.cancelling && self.read_chain_time().await? <= self.record().due {
            return Ok(StepResult::Waiting);
        }
        self.call(Action::Leave, &IArena::cancelCall { terms: self.terms().clone() }).await
    }

    /// Withdraws what the Arena could not pay to the account directly. If the account refuses that too, it
    /// stays there until its owner names another.
    async fn collect(&mut self) -> Result<StepResult, ChainError> {
        if !self.tracker.is_unanimous() {
            return Ok(StepResult::Waiting);
        }
        let player = self.address();
        if self.record().bounced(player).is_zero() {
            return Ok(StepResult::Finished);
        }
        let credits = IArena::creditsCall { player };
        self.unpaid = self.resources.chain.read(self.invitation().arena, &credits).await?;
        if self.unpaid.is_zero() {
            return Ok(StepResult::Finished);
        }
        match self.call(Action::Withdraw, &IArena::withdrawCall { to: player }).await {
            Err(ChainError::Reverted(_) | ChainError::Failed(_)) => Ok(StepResult::Finished),
            result => result,
        }
    }
}
