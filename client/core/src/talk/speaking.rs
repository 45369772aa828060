//! A seat's own card, and when it is sent.

use std::time::Duration;

use alloy::primitives::{B256, keccak256};

use super::card::{Card, PHRASES_KEPT, PIECE_BYTES, Said, card_topic, secrets_topic};
use super::phrase::Phrase;
use crate::chain::Wallet;
use crate::clock::Clock;
use crate::meeting::{Signed, time_after};
use crate::relay::Relays;

/// How long a seat may be silent before it says that it is still there. It is also what each card costs of
/// the allowance, so talk takes two events a minute in the long run.
const HEARTBEAT: Duration = Duration::from_secs(30);
/// How many cards may go in quick succession.
const BURST: u32 = 4;
/// How long a relay keeps a card that says nothing of lasting use.
const LIFETIME: Duration = Duration::from_secs(300);

/// Who speaks for a seat.
pub(crate) struct Voice {
    pub seat: u8,
    /// The key of the seat's signer.
    pub signer: Wallet,
    pub name: String,
    /// Whether the seat shows its secrets unasked, once the match is over.
    pub will_show: bool,
}

/// A seat's side of the talk. Times are a clock's uptime.
pub(super) struct Speaker {
    pub seat: u8,
    signer: Wallet,
    pub card: Card,
    /// The card as it was last sent.
    sent: Option<Card>,
    /// When the others last had a sign of life, which a move is too.
    pub active_at: Duration,
    /// When the cards so far will have been paid for, at one for each [`HEARTBEAT`].
    paid_at: Duration,
}

impl Speaker {
    pub fn new(context: B256, voice: Voice) -> Self {
        let Voice { seat, signer, name, will_show } = voice;
        let card = Card {
            context,
            signer: signer.address(),
            name,
            is_here: true,
            will_show,
            ..Card::default()
        };
        Self { seat, signer, card, sent: None, active_at: Duration::ZERO, paid_at: Duration::ZERO }
    }

    /// Adds a phrase to the card. It says false if the card is full of phrases that are still unsent.
    pub fn say(&mut self, phrase: Phrase, clock: &dyn Clock) -> bool {
        let phrases = &mut self.card.phrases;
        if phrases.len() == PHRASES_KEPT {
            if self.sent.as_ref().is_none_or(|sent| !sent.phrases.contains(&phrases[0])) {
                return false;
            }
            phrases.remove(0);
        }
        let time = time_after(phrases.last().map_or(0, |last| last.time), clock.now());
        phrases.push(Said { time, phrase: phrase as u8 });
        true
    }

    /// Sends the seat's secrets in pieces, and names those in the card.
    pub fn show(&mut self, secrets: &[u8], relays: &mut dyn Relays) {
        self.card.will_show = false;
        self.card.secrets = secrets.chunks(PIECE_BYTES).map(keccak256).collect();
        let topic = secrets_topic(&self.card.secrets);
        for piece in secrets.chunks(PIECE_BYTES) {
            relays.publish(topic, piece.to_vec().into());
        }
    }

    /// Whether the card has changed since it was last sent.
    pub fn has_news(&self) -> bool {
        self.sent.as_ref() != Some(&self.card)
    }

    /// Whether there is news or a long silence, and the allowance has room for a card.
    pub fn is_due(&self, uptime: Duration) -> bool {
        let has_room = self.paid_at < uptime + HEARTBEAT * (BURST - 1) + Duration::from_secs(1);
        has_room && (self.has_news() || uptime >= self.active_at + HEARTBEAT)
    }

    /// Sends the card. The relays keep the first, and the first with secrets, for whoever comes later.
    pub fn send(&mut self, relays: &mut dyn Relays, clock: &dyn Clock) {
        self.card.time = time_after(self.card.time, clock.now());
        let topic = card_topic(self.card.context);
        let packet = Signed::new(self.card.clone(), &self.signer).bytes().clone();
        match self.sent.replace(self.card.clone()) {
            Some(before) if before.secrets == self.card.secrets => {
                relays.post(topic, packet, LIFETIME);
            }
            _ => relays.publish(topic, packet),
        }
        self.active_at = clock.uptime();
        self.paid_at = self.paid_at.max(self.active_at) + HEARTBEAT;
    }

    /// Makes the next card newer than one of this seat's from an earlier run, whatever the clock says.
    pub fn follow_on(&mut self, earlier: &Card) {
        self.card.time = self.card.time.max(earlier.time);
        if let Some(sent) = &mut self.sent {
            sent.time = self.card.time;
        }
    }
}
