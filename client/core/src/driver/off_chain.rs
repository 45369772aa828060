//! What a driver keeps for a match that has a channel.

use std::time::Duration;

use alloy::primitives::{B256, Bytes, keccak256};
use url::Url;

use super::tally::Tally;
use super::wait::Wait;
use crate::arena::Seats;
use crate::chain::Network;
use crate::channel::{Channel, Kind, MOST_IN_A_PACKET, Message, SessionKey, Transcript};
use crate::game::AnyGame;
use crate::relay::{is_safe_to_reach, parse_address};

/// One seat's side of a channel.
pub(super) struct OffChain {
    pub channel: Channel,
    pub key: SessionKey,
    pub has_mixer: bool,
    pub gathering: Option<Gathering>,
    /// The last row of the journal's messages that has been read.
    pub last_row: i64,
    /// Whether the transcript may hold a signature of this seat's that the journal lacks.
    pub needs_reload: bool,
    /// Whether the journal has refused the last messages that it was given.
    pub has_failed_write: bool,
    /// Messages that a rebuilt seat's backup has brought, and that the journal has yet to take.
    pub restored: Vec<Message>,
    /// The relay that this seat adds to those of the terms.
    pub own_relay: Option<Url>,
    /// The seats whose added relay has been dealt with.
    relays_added_by: Seats,
    /// The packets that the seat has published, of those that others may still need.
    published: Vec<Vec<Message>>,
    /// When this run began, by the machine's clock.
    pub started_at: Duration,
    pub wait: Wait,
    pub tally: Tally,
    /// The live seats when a chance to return went by. Until they sign for another, or one of them is
    /// dropped, no move waits for them.
    pub unwilling: Option<Seats>,
}

/// A seat's part in one round of side messages.
#[derive(Default)]
pub(super) struct Gathering {
    /// The epoch and the round.
    pub place: (B256, u32),
    /// When the mover goes without a batch, or until when another seat finds one early enough to insist
    /// on. It is by the machine's clock.
    pub deadline: Option<Duration>,
    /// Whether this seat's side message has gone to the mixer.
    pub is_sent: bool,
    /// The batch that came back, once the Rules have accepted it as a move.
    pub batch: Option<Bytes>,
    /// When the batch was last passed on to the mover.
    pub passed_on: Option<Duration>,
    /// Whether the batch came so early that this seat signs no move without it.
    pub insists: bool,
    /// The seats whose batch the mover has checked.
    pub tried: Seats,
}

impl OffChain {
    pub fn new(
        channel: Channel,
        key: SessionKey,
        tally: Tally,
        has_mixer: bool,
        now: Duration,
    ) -> Self {
        Self {
            channel,
            key,
            has_mixer,
            gathering: None,
            last_row: 0,
            needs_reload: false,
            has_failed_write: false,
            restored: Vec::new(),
            own_relay: None,
            relays_added_by: Seats::default(),
            published: Vec::new(),
            started_at: now,
            wait: Wait::default(),
            tally,
            unwilling: None,
        }
    }

    pub fn transcript(&self) -> &Transcript {
        self.channel.transcript().expect("a match in a channel has an epoch")
    }

    /// For how long the present stage may wait for all of `seats`.
    pub fn allowance(&self, seats: Seats) -> Duration {
        seats.iter().map(|seat| self.tally.allowance(seat)).min().unwrap_or_default()
    }

    /// Has the seat sign nothing more in this epoch, once that is in the journal.
    pub fn stop_signing(&mut self, seat: u8) {
        let epoch = self.transcript().epoch;
        self.channel.add_own(self.key.sign(epoch, 0, Kind::Stop, seat, Bytes::new()));
    }

    /// Whether the seat signs no move that goes without the batch of side messages.
    pub fn insists(&self) -> bool {
        self.gathering.as_ref().is_some_and(|gathering| gathering.insists)
    }

    /// Publishes the seat's packets again and asks for the others', if the wait has been long enough.
    /// A relay that has taken a packet is not sent it again.
    pub fn resend_if_due(&mut self, now: Duration) {
        if self.wait.take_resend(now) {
            for packet in &self.published {
                send(&mut self.channel, packet);
            }
            self.channel.ask_again();
        }
    }

    /// Connects to the relays that seats have added. Another seat's must be safe to reach.
    pub fn reach_added_relays(&mut self, own_seat: Option<u8>, network: Network) {
        let mut relays = Vec::new();
        for (seat, address) in self.channel.added_relays() {
            if !self.relays_added_by.has(seat) {
                self.relays_added_by.insert(seat);
                let relay = str::from_utf8(address).ok().and_then(|text| parse_address(text).ok());
                let is_own = Some(seat) == own_seat;
                relays.extend(relay.filter(|relay| is_own || is_safe_to_reach(relay, network)));
            }
        }
        relays.iter().for_each(|relay| self.channel.relays.add(relay));
    }

    /// Signs a message for the current round, and adds it to the transcript. It is not yet published.
    pub fn sign(&mut self, seat: u8, kind: Kind, content: Bytes) {
        let Transcript { epoch, current, .. } = self.transcript();
        self.channel.add_own(self.key.sign(*epoch, current.round.number, kind, seat, content));
    }

    /// Signs all that takes no decision.
    pub fn sign_all_due(&mut self, game: &AnyGame, seat: u8, resigning: bool, now: Duration) {
        let has_added = self.channel.added_relays().any(|(adder, _)| adder == seat);
        if let Some(relay) = self.own_relay.as_ref().filter(|_| !has_added) {
            self.sign(seat, Kind::Relay, Bytes::copy_from_slice(relay.as_str().as_bytes()));
        }
        while let Some((kind, content)) = self.due(game, seat, resigning, now)
            && !self.transcript().has_signed(seat, kind)
        {
            self.sign(seat, kind, content);
        }
    }

    /// What the seat should have signed in this round: a resignation, or else the next state.
    fn due(
        &self,
        game: &AnyGame,
        seat: u8,
        resigning: bool,
        now: Duration,
    ) -> Option<(Kind, Bytes)> {
        let transcript = self.transcript();
        let round = &transcript.current.round;
        if transcript.is_final() {
            return None;
        }
        if let Some(surrender) = transcript.surrenders().next() {
            return Some((Kind::Resignation, surrender.content.clone()));
        }
        if resigning {
            // With more than two seats, only the Arena can take a resignation.
            let own = Bytes::from([seat, round.flagged.has(seat).into()]);
            return (round.live.count() == 2).then_some((Kind::Resignation, own));
        }
        let next = transcript.next.as_ref()?;
        (!self.objects(game, seat, now)).then(|| (Kind::State, keccak256(next.pack()).into()))
    }

    /// Whether the seat keeps back its signature because the move goes without the side messages.
    fn objects(&self, game: &AnyGame, seat: u8, now: Duration) -> bool {
        let Transcript { epoch, current, .. } = self.transcript();
        let lacks_batch =
            current.moves.iter().any(|made| made.data.is_empty() && made.seat != seat);
        let gathering =
            self.gathering.as_ref().filter(|known| known.place == (*epoch, current.round.number));
        let is_early =
            |gathering: &Gathering| gathering.deadline.is_none_or(|deadline| now < deadline);
        self.has_mixer
            && lacks_batch
            && game.gathers(&current.round)
            && gathering.is_none_or(|gathering| gathering.insists || is_early(gathering))
    }

    /// Whether the seat's last signature waits, to go in one packet with the move that it owes.
    ///
    /// The other seat's count runs until it has the signature, and may have run for long before this run
    /// began. So a run that is new, and has sent nothing, keeps nothing back.
    pub fn keeps_signature(&self, seat: u8, longest: Duration, now: Duration) -> bool {
        let is_new = self.published.is_empty() && now < self.started_at + longest;
        let stage = self.transcript().stage(false).hash();
        let waited = self.wait.length(now).filter(|_| self.wait.is_at(stage)).unwrap_or_default();
        self.transcript().is_next_to_move(seat) && waited < longest && !is_new
    }

    /// Sends the relays what the seat has signed and has not published, in as few packets as will hold it.
    /// It tells whether there was anything.
    pub fn publish(&mut self, seat: u8) -> bool {
        let signed = self.transcript().signed_by(seat);
        self.published.retain(|packet| packet.iter().any(|message| signed.contains(message)));
        let is_unsent =
            |message: &Message| !self.published.iter().any(|sent| sent.contains(message));
        let unsent: Vec<Message> = signed.into_iter().filter(is_unsent).collect();
        for packet in unsent.chunks(MOST_IN_A_PACKET) {
            send(&mut self.channel, packet);
            self.published.push(packet.to_vec());
        }
        !unsent.is_empty()
    }
}

/// Publishes messages as one packet, under the topic of their latest round.
fn send(channel: &mut Channel, packet: &[Message]) {
    if let Some(latest) = packet.iter().max_by_key(|message| message.round) {
        channel.relays.publish(latest.topic(), Message::pack(packet));
    }
}
