//! What an invitation says, before any relay is reached.

use anyhow::Result;
use fogbound_core::meeting::{AnyInvitation, check_name};
use fogbound_core::relay;
use fogbound_core::talk::Phrase;
use fogbound_core::text::printable;
use fogbound_core::units::Wei;

use super::question::Desk;
use crate::games::Table;
use crate::protocol::{Invited, InvitedStakes};
use crate::stakes::check_stakeable;

pub fn add_to(desk: &mut Desk) {
    desk.add("read_invitation", |text: String| describe_invitation(&text.parse()?, 1));
    desk.add("check_name", |name: String| Ok(check_name(&name)?));
    desk.add("check_relay", |text: String| Ok(relay::parse_address(text.trim())?.to_string()));
    desk.add("phrases", |()| Ok(Phrase::ALL.map(|phrase| (phrase, phrase.text())).to_vec()));
}

/// Describes an invitation at whose table so many are `present`. It fails unless this page can play it.
pub fn describe_invitation(given: &AnyInvitation, present: u8) -> Result<Invited> {
    let draft = given.draft();
    let (table, terms) = (Table::named(&draft.game)?, &draft.terms);
    let stakes = (!draft.is_friendly()).then(|| InvitedStakes {
        chain_id: draft.chain_id,
        stake: Wei(terms.stake.to()),
        bond: Wei(terms.bond.to()),
        host: terms.host().to_string(),
        guests: given.offer().iter().flat_map(|it| &it.guests).map(ToString::to_string).collect(),
    });
    if stakes.is_some() {
        check_stakeable(draft)?;
    } else {
        table.friendly.check_draft(draft, &(table.attachment)())?;
    }
    let addresses = given.offer().map_or(&*terms.relays, |offer| offer.relays());
    let relays = relay::distinct(&relay::parse_addresses(addresses)?);
    Ok(Invited {
        invitation: given.to_string(),
        id: given.id().to_string(),
        game: table.info(terms.seats(), &terms.config),
        is_offer: given.offer().is_some(),
        host: given.offer().map(|offer| printable(&offer.name)).unwrap_or_default(),
        present,
        clock: terms.clock,
        reserve: terms.reserve,
        relays: relays.iter().map(ToString::to_string).collect(),
        stakes,
    })
}
