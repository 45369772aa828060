//! The host's side of a meeting, until its offer is out.

use url::Url;
use verifier_gen::progress::Report;

use super::exchange::Supply;
use super::offer::{AnyInvitation, Offer, check_name};
use super::signed::Signed;
use super::waiting::OpenOffer;
use crate::backup::backup_relays;
use crate::client::Client;
use crate::error::Error;
use crate::game::{Blueprint, Game};
use crate::keyring::Keyring;
use crate::relay;
use crate::retry::persist;
use crate::staking::{GasRequest, Proposal, Review, Side, StakeError};

/// Where a host waits for guests, and under which name.
#[derive(Clone, Debug, Default)]
pub struct Venue {
    /// What the lobby calls the host. It may be empty.
    pub name: String,
    /// The relays on which to meet, if the match has no channel with relays of its own.
    pub relays: Vec<Url>,
}

/// A host who has not offered anything yet.
///
/// It [reviews](Self::review) a proposal, which a front end shows. It then [opens](Self::open) the offer.
pub struct Hosting<G> {
    client: Client<G>,
    keyring: Keyring,
    venue: Venue,
}

impl<G: Game> Hosting<G> {
    /// A host with the client's keys, or with personal ones from `keyring` if the client has none.
    pub fn new(client: Client<G>, keyring: Keyring, venue: Venue) -> Self {
        Self { client, keyring, venue }
    }

    /// Whether the players of such a match meet on relays. Otherwise its invitation carries whole terms.
    pub fn needs_relays(client: &Client<G>, proposal: &Proposal) -> bool {
        proposal.stakes.channel.is_some() || client.keys.is_none() || !proposal.names_all()
    }

    /// Checks and prices the match, by the rules that its guests will apply too. It sends nothing.
    pub async fn review(&mut self, proposal: &Proposal, gas: GasRequest) -> Result<Review, Error> {
        check_name(&self.venue.name)?;
        let mut review = self.client.review_offer(proposal, gas).await?;
        if proposal.stakes.channel.is_none() && Self::needs_relays(&self.client, proposal) {
            let relays = relay::parse_addresses(&relay::joined_addresses(&self.venue.relays))?;
            review.complaints = self.client.try_relays(&relays).await?;
            review.backup_relays = backup_relays(&relays, &[], &review.complaints);
        }
        Ok(review)
    }

    /// Puts out the offer that was reviewed. It costs nothing until a guest has paid.
    ///
    /// Personal keys are made if the host has none for the game, and are sent to the relays.
    pub async fn open(self, review: Review, report: Report<'_>) -> Result<OpenOffer<G>, Error> {
        review.check()?;
        let Self { mut client, keyring, venue } = self;
        let Side::Host(proposal) = &review.side else { return Err(StakeError::NotOnOffer.into()) };
        let relays = match &proposal.stakes.channel {
            Some(channel) => channel.relays.clone(),
            None if Self::needs_relays(&client, proposal) => venue.relays,
            None => Vec::new(),
        };
        let clock = client.clock.clone();
        let mut supply = None;
        if client.keys.is_none() {
            let game = Blueprint::of::<G>();
            let courier = client.courier(&relays)?;
            let own =
                supply.insert(Supply::start(&keyring, &game, courier, clock.clone(), report)?);
            own.deliver(report).await?;
        }

        // A person may have taken long to agree, so the expiry counts from here.
        let pause = client.chain.profile().poll();
        let draw_up = async || client.draft_invitation(proposal).await;
        let mut draft = persist(&*clock, pause, |_| (), draw_up).await?;
        let keys = supply.as_ref().map(|supply| supply.keys);
        if let Some(keys) = keys {
            draft.terms.sitters[1].keys = keys.commitment;
        }
        let invitation = if relays.is_empty() {
            AnyInvitation::Match(draft)
        } else {
            let has_channel = draft.terms.has_channel();
            let offer = Offer {
                draft,
                name: venue.name,
                guests: proposal.stakes.guests.clone(),
                venue: if has_channel { String::new() } else { relay::joined_addresses(&relays) },
                keys,
            };
            AnyInvitation::Offer(Signed::new(offer, &client.wallet))
        };
        OpenOffer::new(client, keyring, review, invitation, &relays, supply)
    }
}
