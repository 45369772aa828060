//! How a session ends: the player leaves, or all go on to a rematch.

use std::sync::Arc;
use std::time::Duration;

use alloy::primitives::{Address, Bytes};
use url::Url;

use super::aftermath::RematchStatus;
use super::seat_driver::SeatDriver;
use super::state::{OWN, Session};
use crate::chain::Network;
use crate::clock::Clock;
use crate::error::Error;
use crate::friendly::FriendlySeat;
use crate::invitation::Invitation;
use crate::meeting::{AnyInvitation, Observer, TICK};
use crate::relay;
use crate::staking::{ChannelTerms, Proposal, StakeError, Stakes};
use crate::talk::Talk;

/// How long the relays get to take a goodbye.
const GOODBYE_TIME: Duration = Duration::from_secs(1);
/// How long they get to take what the others are waiting for, such as secrets.
const DELIVERY_TIME: Duration = Duration::from_secs(3);
/// The seconds in which a rematch for stakes must be offered, and for which its offer then stands.
const OFFER_SECONDS: u32 = 600;
/// The seat that hosts the rematch. Everybody moves one seat down, so with two the roles are swapped.
const NEXT_HOST: u8 = 1;

/// The match that all have agreed to play next.
pub enum Rematch {
    /// The front end starts another practice match, with the player in this seat.
    Practice(u8),
    /// The player's seat in a friendly match, which has started.
    Friendly(Box<FriendlySeat>),
    /// Nothing is staked yet. The players go through the usual offer, review and deposit.
    Staked(Box<StakedRematch>),
}

impl Session {
    /// Ends the session. If all have agreed to a rematch it gives that, and otherwise it says goodbye.
    pub async fn close(mut self) -> Result<Option<Rematch>, Error> {
        let is_agreed = self.rematch_status() == RematchStatus::Agreed;
        let seats = self.seats[OWN].driver.invitation().terms.seats();
        let Some(mut talk) = self.talk else {
            let keeps_seat = self.epilogue.is_some_and(|epilogue| epilogue.keeps_seat);
            let step = if keeps_seat { 0 } else { seats - NEXT_HOST };
            return Ok(
                is_agreed.then(|| Rematch::Practice((self.seats[OWN].number + step) % seats))
            );
        };
        let patience = if self.epilogue.is_some() { DELIVERY_TIME } else { GOODBYE_TIME };
        let Some(signer) = self.epilogue.and_then(|it| it.rematch).filter(|_| is_agreed) else {
            talk.leave(patience).await;
            return Ok(None);
        };
        let own = self.seats.swap_remove(OWN);
        let signer_of = |seat| talk.rematch_signer(seat).filter(|_| seat != own.number);
        let signers: Vec<Address> =
            (0..seats).map(|seat| signer_of(seat).unwrap_or(signer.address())).collect();
        talk.settle(DELIVERY_TIME).await;
        Ok(Some(match own.driver {
            SeatDriver::Friendly(seat) => {
                Rematch::Friendly(Box::new(seat.rematch(&signers, &signer).await?))
            }
            SeatDriver::Arena(driver) => Rematch::Staked(Box::new(StakedRematch {
                attachment: driver.resources.journal.seat(driver.entry(), own.number)?.attachment,
                last: driver.invitation().clone(),
                seat: own.number,
                clock: self.clock,
                talk,
            })),
        }))
    }
}

/// A rematch for stakes that all want, before it is offered.
pub struct StakedRematch {
    /// The match that has just ended.
    pub last: Invitation,
    /// Its attachment.
    pub attachment: Bytes,
    seat: u8,
    clock: Arc<dyn Clock>,
    talk: Talk,
}

impl StakedRematch {
    /// Whether this player is the one to offer it. The others wait for the invitation.
    pub fn is_host(&self) -> bool {
        self.seat == NEXT_HOST
    }

    /// Puts one of the host's `own` relays ahead of those that another player chose. A host keeps its backup
    /// with the first relays of its offer.
    pub fn relays(own: &[Url], theirs: &[Url], network: Network) -> Vec<Url> {
        let known =
            |own: &Url| theirs.iter().find(|relay| relay::unmarked(relay) == relay::unmarked(own));
        let public = || own.iter().find(|own| relay::is_safe_to_reach(own, network));
        let first = own.iter().find_map(known).or_else(public).filter(|_| !theirs.is_empty());
        let others = theirs.iter().filter(|&relay| Some(relay) != first);
        first.into_iter().chain(others).take(relay::MOST_RELAYS).cloned().collect()
    }

    /// The last match's terms, for its other players alone. Its [relays](Self::relays) start with one of the
    /// host's `own`.
    pub fn proposal(&self, own: &[Url], network: Network) -> Proposal {
        let terms = &self.last.terms;
        let channel = relay::of_channel(terms).map(|theirs| ChannelTerms {
            patience: terms.patience,
            relays: Self::relays(own, &theirs, network),
        });
        let mut guests = terms.players();
        guests.rotate_left(NEXT_HOST.into());
        guests.remove(0);
        let stakes = Stakes {
            stake: terms.stake,
            bond: terms.bond,
            clock: terms.clock,
            reserve: terms.reserve,
            open_for: OFFER_SECONDS,
            confirmations: terms.confirmations,
            guests,
            channel,
        };
        Proposal { stakes, seats: terms.seats(), config: terms.config.clone() }
    }

    /// Hands the host's invitation to the others.
    pub async fn invite(&mut self, invitation: &AnyInvitation) {
        self.talk.invite(invitation.to_string());
        self.talk.settle(DELIVERY_TIME).await;
    }

    /// Waits for the host's invitation. There is none if the host or this player has thought better of it.
    ///
    /// It fails if the offer is for another game, other money or other times than the last match.
    pub async fn invitation(
        &mut self,
        observer: &dyn Observer,
    ) -> Result<Option<AnyInvitation>, Error> {
        let deadline = self.clock.uptime() + Duration::from_secs(OFFER_SECONDS.into());
        loop {
            if let Some(text) = self.talk.invitation(NEXT_HOST) {
                let invitation = text.parse().ok().filter(|offered| self.is_the_same(offered));
                return Ok(Some(invitation.ok_or(StakeError::NoRematch)?));
            }
            let is_off = self.talk.has_left(NEXT_HOST) || self.clock.uptime() > deadline;
            if is_off || observer.wants_to_leave() {
                return Ok(None);
            }
            self.talk.wait(TICK).await;
        }
    }

    fn is_the_same(&self, offered: &AnyInvitation) -> bool {
        let essence = |Invitation { game, keys, terms, .. }: &Invitation| {
            let money = (terms.stake, terms.bond, terms.seats());
            let times = (terms.clock, terms.reserve, terms.patience, terms.confirmations);
            (game.clone(), *keys, terms.config.clone(), money, times)
        };
        let draft = offered.draft();
        essence(draft) == essence(&self.last)
            && draft.deployment() == self.last.deployment()
            && draft.terms.host() == self.last.terms.sitters[usize::from(NEXT_HOST)].player
    }

    /// Leaves the last match's table, so that nobody waits there for this player.
    pub async fn leave(self) {
        self.talk.leave(GOODBYE_TIME).await;
    }
}
