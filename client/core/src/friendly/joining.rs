//! A guest's side of a friendly meeting. It applies, gets the other seats' keys, and says that it is ready.

use std::task::{Context, Poll};

use alloy::primitives::{B256, Bytes};
use url::Url;

use super::game::{FriendlyGame, NETWORK};
use super::gear::Gear;
use super::key_exchange::{Gathered, KeysBySeat, Newcomer, gather_keys};
use super::seat::FriendlySeat;
use crate::arena::{Sitter, Terms};
use crate::error::{Error, FriendlyError};
use crate::invitation::Invitation;
use crate::meeting::{
    Application, Caller, Contact, News, Observer, Offer, Signed, Supply, TICK, pass,
};
use crate::relay;
use crate::staking::Parting;
use crate::wake::wait_for_news;

/// All that a guest keeps up on the relays.
struct Visit {
    caller: Caller,
    supply: Option<Supply>,
    sitter: Sitter,
    /// The terms that give the guest a seat, as of the last look.
    table: Option<Terms>,
}

impl Contact for Visit {
    fn tend(&mut self) -> Result<(), Parting> {
        self.supply.iter_mut().for_each(Supply::replenish);
        let tended = self.caller.tend();
        let table = self.caller.status().and_then(|status| status.terms.clone());
        let table = table.filter(|terms| terms.sitters.contains(&self.sitter));
        let before = std::mem::replace(&mut self.table, table);
        tended.and(if before == self.table { Ok(()) } else { Err(Parting::TableChanged) })
    }

    fn poll_news(&mut self, context: &mut Context<'_>) -> Poll<()> {
        self.supply.iter_mut().for_each(|supply| supply.poll(context));
        self.caller.poll_news(context)
    }
}

/// Joins a friendly offer, and gives the seat once the match has started. There is none if the player has left.
///
/// The offer's relays must be public, or among those that the player has `allowed`.
pub async fn join(
    game: FriendlyGame,
    gear: &Gear,
    offer: &Signed<Offer>,
    attachment: Bytes,
    allowed: &[Url],
    observer: &dyn Observer,
) -> Result<Option<FriendlySeat>, Error> {
    game.check_draft(&offer.draft, &attachment)?;
    let relays = relay::permitted(offer.relays(), NETWORK, allowed)?;
    let mut caller = Caller::new((gear.connect)(&relays), offer.clone(), gear.clock.clone());
    caller.reach_host().await?;
    let Newcomer { signer, sitter, supply } =
        Newcomer::new(game, gear, &offer.draft, observer).await?;
    let pass = Some(pass(offer, sitter.player));
    let apply = |caller: &mut Caller, id: B256| {
        let application =
            Application { offer: id, time: 0, sitter: sitter.clone(), keys: None, pass };
        caller.apply(application, signer.clone());
    };
    caller.excuse_silence();
    apply(&mut caller, offer.id());

    let mut visit = Visit { caller, supply, sitter: sitter.clone(), table: None };
    let mut ready: Option<(Invitation, KeysBySeat)> = None;
    let mut told = None;
    let mut tended = Ok(());
    while !observer.wants_to_leave() {
        ready.take_if(|(invitation, _)| visit.table.as_ref() != Some(&invitation.terms));
        match (tended, ready.take()) {
            (Err(Parting::Taken), Some((invitation, keys))) => {
                let keys = (visit.supply.as_ref().map(|supply| supply.own.verifying()), keys);
                let seat =
                    FriendlySeat::enter((game, gear), &invitation, &attachment, &signer, keys);
                return seat.map(Some);
            }
            (Ok(()) | Err(Parting::TableChanged), still_ready) => ready = still_ready,
            (Err(parting), _) => return Err(parting.into()),
        }
        if let Some(status) = visit.caller.status() {
            let mut refusals = status.refusals.iter();
            if let Some(refusal) = refusals.find(|it| it.id == sitter.player.into_word()) {
                return Err(FriendlyError::TurnedAway(refusal.reason.clone()).into());
            }
            let seats = offer.draft.terms.seats();
            if seats > 2 && told.replace(status.present) != Some(status.present) {
                observer.tell(News::Present { present: status.present.min(seats), seats });
            }
        }
        if let Some(terms) = visit.table.clone().filter(|_| ready.is_none()) {
            let invitation = filled(game, offer, terms)?;
            let own = invitation.terms.seat_of(sitter.player).expect("the table has this guest");
            match gather_keys((game, gear), &invitation, own, &mut visit, observer).await {
                Gathered::All(keys) => {
                    visit.caller.excuse_silence();
                    apply(&mut visit.caller, invitation.terms.id());
                    ready = Some((invitation, keys));
                }
                Gathered::Failed(_, error) => return Err(error),
                Gathered::Interrupted => {}
            }
        }
        wait_for_news(&*gear.clock, TICK, |context| visit.poll_news(context)).await;
        tended = visit.tend();
    }
    Ok(None)
}

/// The match on these terms, if they are the offer's with only its guests filled in.
pub(super) fn filled(game: FriendlyGame, offer: &Offer, terms: Terms) -> Result<Invitation, Error> {
    let draft = &offer.draft.terms;
    let is_as_offered = terms.sitters.len() == draft.sitters.len()
        && terms.sitters.first() == draft.sitters.first()
        && *draft == Terms { sitters: draft.sitters.clone(), ..terms.clone() };
    if !is_as_offered {
        return Err(FriendlyError::NotAsOffered.into());
    }
    let invitation = Invitation { terms, ..offer.draft.clone() };
    game.check_match(&invitation)?;
    Ok(invitation)
}
