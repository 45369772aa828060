//! An offer: a match's terms, but for what only its guests can say.

use std::fmt;
use std::str::FromStr;

use alloy::primitives::{Address, B256, keccak256};
use alloy_rlp::{RlpDecodable, RlpEncodable};

use super::signed::{Signed, Statement};
use crate::arena::{Sitter, Terms};
use crate::invitation::{self, Invitation, InvitationError};
use crate::keys::KeyOrigin;
use crate::staking::StakeError;
use crate::text::printable;

/// What follows `fog2` in an offer's text. Base58 has no capital O, so no other invitation starts so.
const MARK: &str = "Offer";
/// The most characters of a host's name.
const LONGEST_NAME: usize = 32;

/// A player's personal keys, as others find them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, RlpEncodable, RlpDecodable)]
pub struct PublishedKeys {
    /// What terms say of them.
    pub commitment: B256,
    /// The digest of the parcel that holds them.
    pub parcel: B256,
}

/// What a host offers. It holds no secret.
#[derive(Clone, Debug, PartialEq, Eq, RlpEncodable, RlpDecodable)]
#[rlp(trailing)]
pub struct Offer {
    /// The match, with the latest expiry that it may have. The guests' signers and nonces are yet to come.
    /// So are the player of a second seat that is open, and the personal keys under which the host proves.
    pub draft: Invitation,
    /// What the host calls itself, which may be any text.
    pub name: String,
    /// The only accounts that may join. If it is empty, anybody may.
    pub guests: Vec<Address>,
    /// The relays on which the players meet, unless the terms have a channel and so name them.
    pub venue: String,
    /// The host's personal keys, under which the guest is to prove.
    pub keys: Option<PublishedKeys>,
}

impl Statement for Offer {
    const HEADING: &str = "Fogbound offer";

    fn author(&self) -> Option<Address> {
        self.is_coherent().then(|| self.host())
    }
}

/// The id of the offer from which these terms came. Only the host's account can sign an offer with that id.
pub fn offer_id(terms: &Terms) -> B256 {
    let host = terms.sitters.first();
    host.map(|host| keccak256([&host.player[..], &host.nonce[..]].concat())).unwrap_or_default()
}

/// Fails unless a host may go by this name.
pub fn check_name(name: &str) -> Result<(), StakeError> {
    let fits = name.chars().count() <= LONGEST_NAME && printable(name) == name;
    if fits { Ok(()) } else { Err(StakeError::BadName(LONGEST_NAME)) }
}

impl Offer {
    /// Its id, which each match that comes of it [gives too](offer_id).
    pub fn id(&self) -> B256 {
        offer_id(&self.draft.terms)
    }

    /// The account that hosts.
    pub fn host(&self) -> Address {
        self.draft.terms.host()
    }

    /// The addresses of the relays on which the players meet, with spaces between them.
    pub fn relays(&self) -> &str {
        let terms = &self.draft.terms;
        if terms.has_channel() { &terms.relays } else { &self.venue }
    }

    /// Whether this account may be a guest.
    pub fn admits(&self, player: Address) -> bool {
        self.guests.is_empty() || self.guests.contains(&player)
    }

    /// Whether its parts agree: personal keys come with a parcel, and three or more seats are all named.
    fn is_coherent(&self) -> bool {
        let Invitation { keys: origin, terms, .. } = &self.draft;
        let [_, guests @ ..] = &terms.sitters[..] else { return false };
        // A friendly match is open to anybody, and each of its seats names its own keys.
        if self.draft.is_friendly() {
            let has_name = self.name.chars().count() <= LONGEST_NAME;
            return has_name && !guests.is_empty() && self.guests.is_empty() && self.keys.is_none();
        }
        let players = guests.iter().map(|guest| guest.player);
        let has_its_keys = match (origin, self.keys, guests) {
            (KeyOrigin::Personal, Some(keys), [guest]) => guest.keys == keys.commitment,
            (KeyOrigin::Personal, ..) => false,
            (_, keys, _) => keys.is_none(),
        };
        has_its_keys
            && (guests.len() == 1 || (guests.len() > 1 && players.eq(self.guests.iter().copied())))
            && self.name.chars().count() <= LONGEST_NAME
    }

    /// Fails unless these terms are the offer's, with only its gaps filled and with an expiry that is no later.
    pub fn check_filled(&self, terms: &Terms) -> Result<(), StakeError> {
        let draft = &self.draft.terms;
        let Terms {
            rules,
            config,
            stake,
            bond,
            clock,
            reserve,
            expiry,
            confirmations,
            patience,
            relays,
            sitters,
        } = terms;
        let seats = || (0..).zip(sitters.iter().zip(&draft.sitters));
        let is_in_place = |(seat, (filled, drafted)): (u8, (&Sitter, &Sitter))| match seat {
            0 => *filled == Sitter { keys: filled.keys, ..drafted.clone() },
            _ if sitters.len() == 2 => self.admits(filled.player),
            _ => filled.player == drafted.player,
        };
        let has_its_keys = |(seat, (filled, drafted)): (u8, (&Sitter, &Sitter))| {
            filled.keys == drafted.keys || (seat == 0 && self.keys.is_some())
        };
        let parts = [
            ("game", *rules == draft.rules && *config == draft.config),
            ("stake", *stake == draft.stake),
            ("bond", *bond == draft.bond),
            ("clock", *clock == draft.clock),
            ("reserve", *reserve == draft.reserve),
            ("expiry", *expiry <= draft.expiry),
            ("confirmations", *confirmations == draft.confirmations),
            ("patience", *patience == draft.patience),
            ("relays", *relays == draft.relays),
            ("seats", sitters.len() == draft.sitters.len() && seats().all(is_in_place)),
            ("keys", seats().all(has_its_keys)),
        ];
        match parts.into_iter().find(|(_, is_kept)| !is_kept) {
            Some((part, _)) => Err(StakeError::NotAsOffered(part)),
            None => Ok(()),
        }
    }
}

/// What a host hands out, and a guest or a spectator takes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum AnyInvitation {
    /// An offer, whose players meet on the relays.
    Offer(Signed<Offer>),
    /// A match with whole terms.
    Match(Invitation),
}

impl AnyInvitation {
    /// The match, or as much of it as the offer knows.
    pub fn draft(&self) -> &Invitation {
        match self {
            Self::Offer(offer) => &offer.draft,
            Self::Match(invitation) => invitation,
        }
    }

    /// The offer, if it is one.
    pub fn offer(&self) -> Option<&Signed<Offer>> {
        if let Self::Offer(offer) = self { Some(offer) } else { None }
    }

    /// The id of the offer or of the match.
    pub fn id(&self) -> B256 {
        self.offer().map_or_else(|| self.draft().terms.id(), |offer| offer.id())
    }

    /// Whether `other` is this match, or one that came of this offer.
    pub fn leads_to(&self, other: &Invitation) -> bool {
        let draft = self.draft();
        let id = if self.offer().is_some() { offer_id(&other.terms) } else { other.terms.id() };
        (draft.chain_id, draft.arena, self.id()) == (other.chain_id, other.arena, id)
    }
}

impl fmt::Display for AnyInvitation {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Offer(offer) => invitation::write_text(out, MARK, offer.bytes()),
            Self::Match(invitation) => invitation.fmt(out),
        }
    }
}

impl FromStr for AnyInvitation {
    type Err = InvitationError;

    fn from_str(text: &str) -> Result<Self, InvitationError> {
        match invitation::read_text(text, MARK) {
            Ok(bytes) => Signed::open(&bytes).map(Self::Offer).ok_or(InvitationError::Forged),
            Err(_) => text.parse().map(Self::Match),
        }
    }
}
