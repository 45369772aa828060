//! Somebody else's friendly match: live from its relays, or from a file.

use alloy::primitives::{B256, hex};
use anyhow::{Context, Result, ensure};
use fogbound_core::clock;
use fogbound_core::friendly::{Audience, SavedMatch, find_match};
use fogbound_core::meeting::AnyInvitation;
use fogbound_core::session::Commentator;
use fogbound_net::Nostr;

use super::orders::{Orders, Request, let_messages_in};
use super::relays;
use crate::games::Table;
use crate::page;
use crate::protocol::{Event, MatchInfo, Part, Visitor};

/// Follows a match to its end, and then steps through it. An offer is waited for until its match starts.
pub async fn watch(
    given: &AnyInvitation,
    key: Option<String>,
    visitor: &Visitor,
    orders: &Orders,
) -> Result<()> {
    let key = key.map(|key| key.parse()).transpose().context("the link's match key is damaged")?;
    ensure!(
        given.draft().is_friendly(),
        "this match is for a stake, so it is followed with `fog watch`"
    );
    let table = Table::named(&given.draft().game)?;
    let allowed = relays::agreed(visitor, &given.draft().terms.relays)?;
    let clock = clock::system();
    let connect = Nostr::connector(None, clock.clone());
    page::begin("finding the match");
    let invitation = match given.offer() {
        Some(offer) => {
            let finding = find_match(table.friendly, offer, (&connect, &allowed), &*clock, orders);
            let Some(found) = orders.unless_left(finding).await else { return Ok(()) };
            found?
        }
        None => given.draft().clone(),
    };
    let audience = Audience::follow(table.friendly, invitation, &connect, &allowed, clock.clone())?;
    let commentator =
        Commentator::new(table.commentary, key).with_talk(audience.invitation(), &connect, clock);
    show(table, audience, commentator, key, orders).await
}

/// Checks every signature and proof of a saved match, which is in hex, and then steps through it.
pub async fn replay_file(file: &str, orders: &Orders) -> Result<()> {
    ensure!(
        file.len() as u64 <= 2 * SavedMatch::LARGEST,
        "the file is too large to be a saved match"
    );
    let saved = SavedMatch::from_bytes(&hex::decode(file)?)?;
    let table = Table::named(&saved.invitation.game)?;
    let audience = Audience::replay(table.friendly, &saved, &page::report)?;
    show(table, audience, Commentator::new(table.commentary, saved.key), saved.key, orders).await
}

/// The file of a match, or a notice if it is not over.
pub fn file_of(audience: &Audience, key: Option<B256>) -> Event {
    let Some(saved) = audience.saved(key) else {
        return Event::Notice { text: "The match can be saved once it is over for all.".into() };
    };
    let name = format!("{}.fog", hex::encode(&saved.invitation.terms.id()[..6]));
    Event::File { name, bytes: hex::encode(saved.to_bytes()) }
}

async fn show(
    table: Table,
    mut audience: Audience,
    commentator: Commentator,
    key: Option<B256>,
    orders: &Orders,
) -> Result<()> {
    let mut commentator = commentator.counting_players();
    let invitation = audience.invitation();
    let info =
        MatchInfo::of(&table, invitation, invitation.terms.id().to_string(), Part::Spectator);
    let info = MatchInfo { key: key.map(|key| format!("{key:x}")), ..info };
    page::tell(&Event::Match { info: info.clone() });
    page::begin("checking the moves");
    let mut told = String::new();
    loop {
        let Some(snapshot) = orders.unless_left(audience.next(&mut commentator)).await else {
            return Ok(());
        };
        let snapshot = snapshot?;
        let is_all_told = snapshot.is_all_told();
        // Until then the board would be empty, whatever has been played.
        if audience.has_caught_up() {
            page::tell_if_new(&Event::Snapshot { snapshot: snapshot.into() }, &mut told);
        }
        if is_all_told {
            break;
        }
        let_messages_in().await;
    }
    page::tell(&Event::Match {
        info: MatchInfo { rounds: Some(audience.record().played.len()), ..info },
    });
    while let Some(request) = orders.next_request().await {
        page::tell(&match request {
            Request::Seek(round) => Event::Snapshot {
                snapshot: audience.look_back(&mut commentator, round).await?.into(),
            },
            Request::Save => file_of(&audience, key),
        });
    }
    Ok(())
}
