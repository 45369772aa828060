//! What one seat of a friendly match holds, and how it is taken or taken up again.

use std::time::Duration;

use alloy::primitives::{B256, Bytes};

use super::clocks::Clocks;
use super::game::FriendlyGame;
use super::gear::Gear;
use super::key_exchange::{KeysBySeat, keys_of};
use super::post::{Batches, Post};
use super::proofs::bulletproofs_of;
use super::transcript::{Origin, Transcript};
use crate::chain::Wallet;
use crate::channel::{Kind, Message, SessionKey};
use crate::driver::Sent;
use crate::error::{Error, FriendlyError};
use crate::game::AnyPlayer;
use crate::invitation::Invitation;
use crate::journal::Entry;
use crate::keys::{Circuit, KeyError, KeyOrigin, VerifyingKeys};
use crate::meeting::Observer;
use crate::relay;

/// One seat of one friendly match. A [`Session`](crate::session::Session) plays it.
pub struct FriendlySeat {
    pub(super) game: FriendlyGame,
    pub(crate) gear: Gear,
    pub(super) entry: Entry,
    pub(super) number: u8,
    pub(crate) signer: SessionKey,
    pub(super) keys: KeysBySeat,
    pub(super) transcript: Transcript,
    pub(super) post: Post,
    pub(super) clocks: Clocks,
    /// The game's player, and how many rounds it has seen.
    pub(super) player: Option<(Box<dyn AnyPlayer>, usize)>,
    /// The last row of the journal's messages that has been read.
    last_row: i64,
    /// How many of the transcript's accepted messages are in the journal.
    saved: usize,
    /// Those of the seat's latest messages that this run has published.
    pub(super) published: Batches,
    /// Those of the others' latest messages that this run has passed on.
    pub(super) echoed: Batches,
    pub(super) sent: Vec<Sent>,
    /// Whether the seat knows what has happened since its last run. Until then it signs nothing.
    pub(super) has_caught_up: bool,
    pub(super) resigning: bool,
    /// The clock's uptime when the seat had no more part in the match.
    pub(super) over_at: Option<Duration>,
}

impl FriendlySeat {
    /// Journals a seat of a match that has just started. `own_keys` are those that its player has made.
    pub(super) fn enter(
        (game, gear): (FriendlyGame, &Gear),
        invitation: &Invitation,
        attachment: &[u8],
        signer: &Wallet,
        (own_keys, keys): (Option<&VerifyingKeys>, KeysBySeat),
    ) -> Result<Self, Error> {
        let entry = gear.journal.enter_friendly(invitation, signer, attachment)?;
        let mut seat = Self::open(game, gear, entry)?;
        seat.has_caught_up = true;
        seat.take_keys(own_keys, keys)?;
        seat.note_stage();
        Ok(seat)
    }

    /// Takes up a seat that the journal knows, and starts to connect unless its match is closed.
    ///
    /// That is enough to look at the match or resign it. To move, it needs [`Self::load_keys`].
    pub fn open(game: FriendlyGame, gear: &Gear, entry: Entry) -> Result<Self, Error> {
        let invitation = &entry.invitation;
        let transcript = Transcript::new(&game, invitation, true)?;
        let wallet = gear.journal.friendly_signer(&entry)?.ok_or(FriendlyError::LacksSigner)?;
        let number = invitation.terms.seat_of(entry.player).ok_or(FriendlyError::LacksSigner)?;
        let relays = relay::parse_addresses(&invitation.terms.relays)?;
        let mut seat = Self {
            game,
            gear: gear.clone(),
            number,
            signer: SessionKey::new(&wallet, invitation),
            keys: KeysBySeat::new(),
            transcript,
            post: Post::open(&gear.connect, if entry.closed { &[] } else { &relays }),
            clocks: Clocks::new(
                &invitation.terms,
                number,
                &gear.journal,
                entry.key,
                gear.clock.now(),
            ),
            player: None,
            last_row: 0,
            saved: 0,
            published: Batches::default(),
            echoed: Batches::default(),
            sent: Vec::new(),
            has_caught_up: false,
            resigning: false,
            over_at: None,
            entry,
        };
        seat.read_journal()?;
        seat.saved = seat.transcript.accepted.len();
        seat.post.follow(seat.transcript.topics());
        Ok(seat)
    }

    /// Loads the other seats' personal keys, if the match is on Groth16. Any that the keyring has lost are
    /// fetched from the relays and checked again.
    pub async fn load_keys(&mut self, observer: &dyn Observer) -> Result<(), Error> {
        let Invitation { keys: origin, terms, .. } = &self.entry.invitation;
        let Some(round) = self.transcript.round().filter(|_| *origin == KeyOrigin::Personal) else {
            return Ok(());
        };
        let mut keys = KeysBySeat::new();
        for seat in round.live.iter().filter(|&seat| seat != self.number) {
            keys.insert(seat, keys_of(self.game, &self.gear, terms, seat, observer).await?);
        }
        let commitment = terms.sitters[usize::from(self.number)].keys;
        let own_keys = self.gear.keyring.verifying(&self.game.blueprint, commitment)?;
        self.take_keys(own_keys.as_ref(), keys)?;
        if self.transcript.judge.has_all_keys() {
            Ok(())
        } else {
            Err(KeyError::Lost(commitment).into())
        }
    }

    /// Keeps the keys to prove under, and puts each seat's verifying keys into the transcript.
    fn take_keys(
        &mut self,
        own_keys: Option<&VerifyingKeys>,
        keys: KeysBySeat,
    ) -> Result<(), Error> {
        let others = keys.iter().map(|(&seat, keys)| (seat, keys.own()));
        for (maker, verifying) in others.chain(own_keys.map(|keys| (self.number, keys))) {
            let content = alloy_rlp::encode(verifying).into();
            let message = self.sign((maker.into(), self.transcript.context), Kind::Keys, content);
            self.transcript.receive(message, Origin::Own);
        }
        self.keys = keys;
        self.save(&[])
    }

    /// A job that sets up all provers, for a front end to run on a spare thread while the match starts.
    pub fn preparation(&self) -> impl FnOnce() + Send + use<> {
        let circuits = self.bulletproof_circuits();
        let jobs: Vec<_> = self.keys.values().map(|keys| keys.preparation()).collect();
        move || {
            jobs.into_iter().for_each(|job| job());
            let systems: Vec<_> = circuits.iter().flat_map(bulletproofs_of).collect();
            systems.iter().for_each(|system| _ = system.warm_up());
        }
    }

    /// Does a little of what [`Self::preparation`] and the provers' own threads would, and tells whether more
    /// remains.
    pub(crate) fn warm_up_slice(&self) -> bool {
        // A game's first circuit tends to serve its opening alone, so its tables come last.
        let mut systems = self.bulletproof_circuits().iter().rev().flat_map(bulletproofs_of);
        self.keys.values().any(|keys| keys.warm_up_slice())
            || systems.any(|system| system.warm_up_slice())
    }

    /// The circuits that this match proves with Bulletproofs.
    fn bulletproof_circuits(&self) -> &'static [Circuit] {
        let is_personal = self.entry.invitation.keys == KeyOrigin::Personal;
        if is_personal { &[] } else { self.game.blueprint.circuits }
    }

    /// Signs a message about a round, with the epoch that [`super::messages`] gives it.
    pub(super) fn sign(&self, (round, epoch): (u32, B256), kind: Kind, content: Bytes) -> Message {
        self.signer.sign(epoch, round, kind, self.number, content)
    }

    /// Takes in what this or another process has written since the last look.
    pub(super) fn read_journal(&mut self) -> Result<(), Error> {
        for message in self.gear.journal.messages(self.entry.key, &mut self.last_row)? {
            self.transcript.receive(message, Origin::Own);
        }
        self.progress()
    }

    /// Takes the transcript as far as it goes. Votes drop a seat only with its own consent or this seat's.
    pub(super) fn progress(&mut self) -> Result<(), Error> {
        let others = (0..self.entry.invitation.terms.seats()).filter(|&seat| seat != self.number);
        Ok(self.transcript.progress(others.collect())?)
    }

    /// Journals the messages of the rounds that are over, and `more`, in one commit.
    pub(super) fn save(&mut self, more: &[Message]) -> Result<(), Error> {
        let messages = [&self.transcript.accepted[self.saved..], more].concat();
        if !messages.is_empty() && !self.gear.journal.keep(self.entry.key, &messages, None)? {
            return Err(FriendlyError::Contradicted.into());
        }
        self.saved = self.transcript.accepted.len();
        Ok(())
    }
}
