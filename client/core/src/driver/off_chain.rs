//! What a driver keeps for a match that has a channel.

use std::time::Duration;

use alloy::primitives::{B256, Bytes, keccak256};
use alloy::sol_types::SolValue;

use crate::arena::Seats;
use crate::channel::{Channel, Kind, Message, SessionKey, Transcript};
use crate::game::AnyGame;

/// How long a seat waits before it publishes its messages again. Each further wait is twice as long.
const FIRST_RESEND: Duration = Duration::from_secs(1);

/// One seat's side of a channel.
pub(super) struct OffChain {
    pub channel: Channel,
    pub key: SessionKey,
    pub has_mixer: bool,
    pub gathering: Option<Gathering>,
    /// The last row of the journal's messages that has been read.
    pub last_row: i64,
    /// What the seat has published since the last resend, of what others may still need.
    published: Vec<Message>,
    pub wait: Wait,
    /// The live seats when a chance to return went by. Until they sign for another, or one of them is
    /// dropped, no move waits for them.
    pub unwilling: Option<Seats>,
}

/// How far a channel has come. A wait lasts for as long as this stays the same.
#[derive(Clone, Copy)]
pub(super) struct Stage {
    pub epoch: B256,
    pub round: u32,
    /// Whether all moves are in, and signatures are awaited.
    pub is_signing: bool,
    /// Whether a seat is giving up.
    pub is_ending: bool,
}

/// One stretch of waiting, by the machine's clock.
#[derive(Default)]
pub(super) struct Wait {
    /// The hash of its [`Stage`], which is what the journal notes.
    pub stage: B256,
    pub since: Duration,
    /// Whether the journal has been asked if an earlier run began it.
    pub is_noted: bool,
    resend_after: Duration,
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
    pub fn new(channel: Channel, key: SessionKey, has_mixer: bool) -> Self {
        Self {
            channel,
            key,
            has_mixer,
            gathering: None,
            last_row: 0,
            published: Vec::new(),
            wait: Wait::default(),
            unwilling: None,
        }
    }

    pub fn transcript(&self) -> &Transcript {
        self.channel.transcript().expect("a match in a channel has an epoch")
    }

    /// Whether the seat signs no move that goes without the batch of side messages.
    pub fn insists(&self) -> bool {
        self.gathering.as_ref().is_some_and(|gathering| gathering.insists)
    }

    /// How long things have stood at `stage`.
    pub fn waited(&mut self, stage: Stage, now: Duration) -> Duration {
        let stage =
            keccak256((stage.epoch, stage.round, [stage.is_signing, stage.is_ending]).abi_encode());
        if self.wait.stage != stage || now < self.wait.since {
            self.wait = Wait { stage, since: now, is_noted: false, resend_after: FIRST_RESEND };
        }
        now - self.wait.since
    }

    /// Publishes the seat's messages again and asks for the others', if it has `waited` long enough.
    pub fn resend_if_due(&mut self, waited: Duration) {
        if waited >= self.wait.resend_after {
            self.wait.resend_after = 2 * waited;
            self.published.clear();
            self.channel.ask_again();
        }
    }

    /// Signs a message for the current round, and adds it to the transcript. It is not yet published.
    pub fn sign(&mut self, seat: u8, kind: Kind, content: Bytes) {
        let Transcript { epoch, current, .. } = self.transcript();
        self.channel.add_own(self.key.sign(*epoch, current.round.number, kind, seat, content));
    }

    /// Signs all that takes no decision.
    pub fn sign_all_due(&mut self, game: &AnyGame, seat: u8, resigning: bool, now: Duration) {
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

    /// Sends the relays what the seat has signed, and has not published since the last resend.
    pub fn publish(&mut self, seat: u8) {
        let signed = self.transcript().signed_by(seat);
        let unsent: Vec<Message> =
            signed.iter().filter(|message| !self.published.contains(message)).cloned().collect();
        for packet in unsent.chunk_by(|one, other| one.round == other.round) {
            self.channel.relays.publish(packet[0].topic(), Message::pack(packet));
        }
        self.published = signed;
    }
}
