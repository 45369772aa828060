//! One seat's or one spectator's connection to the talk of a match.

use std::sync::Arc;
use std::task::{Context, Poll};
use std::time::Duration;

use alloy::primitives::{Address, B256, Bytes};

use super::listening::Listener;
use super::neighbour::{Presence, Remark, RemarkKind};
use super::phrase::Phrase;
use super::speaking::{Speaker, Voice};
use crate::arena::Record;
use crate::clock::Clock;
use crate::invitation::Invitation;
use crate::relay::{Complaint, Relays};
use crate::wake::{wait_for_news, within};

/// How long a seat keeps quiet after a relay has asked it to slow down, so that its moves get through.
const HUSH: Duration = Duration::from_secs(120);

/// The talk of one match. No call fails, and only those that are async wait.
pub(crate) struct Talk {
    relays: Box<dyn Relays>,
    clock: Arc<dyn Clock>,
    listener: Listener,
    /// The seat's own side. A spectator only listens.
    speaker: Option<Speaker>,
    topics: Vec<B256>,
    /// How many rounds were over at the last look.
    rounds: Option<usize>,
    /// The clock's uptime until which the seat keeps quiet.
    hushed_until: Duration,
}

impl Talk {
    pub fn open(
        invitation: &Invitation,
        relays: Box<dyn Relays>,
        clock: Arc<dyn Clock>,
        voice: Option<Voice>,
    ) -> Self {
        let context = invitation.context();
        let own = voice.as_ref().map(|voice| voice.seat);
        let mut talk = Self {
            relays,
            clock,
            listener: Listener::new(context, invitation.terms.signers(), own),
            speaker: voice.map(|voice| Speaker::new(context, voice)),
            topics: Vec::new(),
            rounds: None,
            hushed_until: Duration::ZERO,
        };
        talk.listen();
        talk
    }

    /// Listens, and speaks if that is due. `complaints` are those about the relays that carry the moves.
    pub fn tend(&mut self, record: &Record, complaints: &[Complaint]) {
        let now = self.clock.uptime();
        self.note_moves(record, now);
        self.listen();
        if complaints.iter().chain(&self.relays.complaints()).any(|it| it.is_rate_limit) {
            self.hushed_until = now + HUSH;
        }
        let Some(speaker) = &mut self.speaker else { return };
        let is_over = record.ending.is_some();
        if (is_over && speaker.has_news()) || (speaker.is_due(now) && now >= self.hushed_until) {
            speaker.send(&mut *self.relays, &*self.clock);
        }
    }

    /// Takes each new move as a sign of life from its seat.
    fn note_moves(&mut self, record: &Record, now: Duration) {
        let known = self.rounds.replace(record.played.len());
        // Several rounds at once are those that this client has missed, which may be old.
        let is_live = known.is_some_and(|known| record.played.len().saturating_sub(known) <= 2);
        let new = record.played.iter().skip(known.unwrap_or_default()).filter(|_| is_live);
        for made in new.flat_map(|played| &played.moves) {
            match &mut self.speaker {
                Some(speaker) if speaker.seat == made.seat => speaker.active_at = now,
                _ => self.listener.note_move(made.seat, now),
            }
        }
    }

    /// Takes in what the relays have brought.
    pub fn listen(&mut self) {
        self.listener.receive(&self.relays.take(), &*self.clock);
        if let Some(speaker) = &mut self.speaker
            && let Some(earlier) = &self.listener.seats[usize::from(speaker.seat)].card
        {
            speaker.follow_on(earlier);
        }
        let topics = self.listener.topics();
        if topics != self.topics {
            self.relays.follow(&topics);
            self.topics = topics;
        }
    }

    /// Polls for packets.
    pub fn poll_news(&mut self, context: &mut Context<'_>) -> Poll<()> {
        self.relays.poll_news(context)
    }

    /// Waits for packets, for `longest` at most, and takes them in.
    pub async fn wait(&mut self, longest: Duration) {
        wait_for_news(&*self.clock, longest, |context| self.relays.poll_news(context)).await;
        self.listen();
    }

    /// Sends what is unsent, and waits up to `longest` for the relays to take it and to give what they hold.
    pub async fn settle(&mut self, longest: Duration) {
        if let Some(speaker) = self.speaker.as_mut().filter(|speaker| speaker.has_news()) {
            speaker.send(&mut *self.relays, &*self.clock);
        }
        let relays = &mut self.relays;
        let settled = std::future::poll_fn(|context| {
            // Each change in a connection is news, which makes this look again.
            while relays.poll_news(context).is_ready() {}
            let is_hopeless = relays.reachable() == 0 && !relays.complaints().is_empty();
            if is_hopeless { Poll::Ready(()) } else { relays.poll_settled(context) }
        });
        within(&*self.clock, longest, settled).await;
        self.listen();
    }

    /// Tells the others that the player has left, and takes back any wish for a rematch.
    pub async fn leave(mut self, longest: Duration) {
        if let Some(Speaker { card, .. }) = &mut self.speaker {
            (card.is_here, card.will_show, card.rematch) = (false, false, Address::ZERO);
            self.settle(longest).await;
        }
    }

    /// Says a phrase. It is dropped if several others still wait to be sent.
    pub fn say(&mut self, phrase: Phrase) {
        if let Some(speaker) = &mut self.speaker
            && speaker.say(phrase, &*self.clock)
        {
            self.listener.remark(speaker.seat, RemarkKind::Said(phrase));
        }
    }

    /// Says that the seat will show its secrets as soon as the match is over, unless it has shown them.
    pub fn promise_to_show(&mut self) {
        if let Some(Speaker { card, .. }) = &mut self.speaker {
            card.will_show = card.secrets.is_empty();
        }
    }

    /// Shows the seat's secrets to everybody. If they are empty, it says that there are none to wait for.
    pub fn show(&mut self, secrets: &[u8]) {
        if let Some(speaker) = &mut self.speaker {
            speaker.show(secrets, &mut *self.relays);
        }
    }

    /// Asks for a rematch in which the seat has this signer.
    pub fn ask_for_rematch(&mut self, signer: Address) {
        if let Some(speaker) = &mut self.speaker {
            speaker.card.rematch = signer;
            self.listener.remark(speaker.seat, RemarkKind::Rematch);
        }
    }

    /// Hands the others the invitation to a rematch for stakes.
    pub fn invite(&mut self, invitation: String) {
        if let Some(speaker) = &mut self.speaker {
            speaker.card.invitation = invitation;
        }
    }

    /// What has happened at the table, in order.
    pub fn remarks(&self) -> &[Remark] {
        &self.listener.remarks
    }

    /// What the player in a seat goes by. It is plain and short, and may be empty.
    pub fn name(&self, seat: u8) -> String {
        self.listener.seats[usize::from(seat)].name()
    }

    /// Whether the player in another seat is at the table, if anything has come from them.
    pub fn presence(&self, seat: u8) -> Option<Presence> {
        self.listener.seats[usize::from(seat)].presence(self.clock.uptime())
    }

    /// Whether the player in a seat has said that they are leaving.
    pub fn has_left(&self, seat: u8) -> bool {
        self.listener.seats[usize::from(seat)].card.as_ref().is_some_and(|card| !card.is_here)
    }

    /// The signer with which another seat wants a rematch, if it wants one.
    pub fn rematch_signer(&self, seat: u8) -> Option<Address> {
        let card = self.listener.seats[usize::from(seat)].card.as_ref()?;
        Some(card.rematch).filter(|signer| !signer.is_zero())
    }

    /// The text that a seat has handed out as the invitation to a rematch, if it has.
    pub fn invitation(&self, seat: u8) -> Option<&str> {
        let card = self.listener.seats[usize::from(seat)].card.as_ref()?;
        Some(&*card.invitation).filter(|text| !text.is_empty())
    }

    /// What another seat says that its secrets were. Nothing about them has been checked.
    pub fn secrets(&self, seat: u8) -> Option<Bytes> {
        self.listener.seats[usize::from(seat)].secrets()
    }

    /// Whether secrets are on their way, or another seat that is here is about to show its own.
    pub fn awaits_secrets(&self) -> bool {
        self.listener.others().any(|(seat, neighbour)| {
            let will_show = neighbour.card.as_ref().is_some_and(|card| card.will_show);
            neighbour.lacks_pieces() || (will_show && self.presence(seat) == Some(Presence::Here))
        })
    }
}
