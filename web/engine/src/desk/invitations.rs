//! What an invitation says, before any relay is reached.

use anyhow::{Result, ensure};
use fogbound_core::meeting::{AnyInvitation, check_name};
use fogbound_core::relay;
use fogbound_core::talk::Phrase;
use fogbound_core::text::printable;

use super::question::Desk;
use crate::games::Table;
use crate::protocol::Invited;

pub fn add_to(desk: &mut Desk) {
    desk.add("read_invitation", |text: String| describe_invitation(&text.parse()?, 1));
    desk.add("check_name", |name: String| Ok(check_name(&name)?));
    desk.add("check_relay", |text: String| Ok(relay::parse_address(text.trim())?.to_string()));
    desk.add("phrases", |()| Ok(Phrase::ALL.map(|phrase| (phrase, phrase.text())).to_vec()));
}

/// Describes an invitation at whose table so many are `present`. It fails unless this page can play it.
pub fn describe_invitation(given: &AnyInvitation, present: u8) -> Result<Invited> {
    let draft = given.draft();
    ensure!(draft.is_friendly(), "this match is for a stake, so it is joined with `fog join`");
    let table = Table::named(&draft.game)?;
    table.friendly.check_draft(draft, &(table.attachment)())?;
    let terms = &draft.terms;
    let relays = relay::distinct(&relay::parse_addresses(&terms.relays)?);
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
    })
}
