//! A friendly match for somebody without a seat, who checks every signature and proof.

use std::sync::Arc;
use std::time::Duration;

use alloy::primitives::B256;
use url::Url;
use verifier_gen::progress::{Progress, Report};

use super::game::{FriendlyGame, NETWORK};
use super::joining::filled;
use super::post::Post;
use super::saved::SavedMatch;
use super::seat::FriendlySeat;
use super::transcript::{Origin, Transcript};
use crate::arena::{Record, Seats};
use crate::channel::Message;
use crate::clock::Clock;
use crate::driver::Wait;
use crate::error::{Error, FriendlyError};
use crate::invitation::Invitation;
use crate::meeting::{News, Observer, Offer, Phase, Signed, Status, status_topic};
use crate::relay::{self, Complaint, Connect, RelayError};
use crate::staking::{Parting, StakeError};
use crate::wake::wait_for_news;

/// How long to wait for news before looking at the time.
const POLL: Duration = Duration::from_secs(1);
/// How long relays may all be failing before a spectator gives up on them.
const PATIENCE: Duration = Duration::from_secs(10);
const EVERYBODY: Seats = Seats(u8::MAX);

/// Follows a friendly match on its relays, or replays one that is over.
pub struct Audience {
    invitation: Invitation,
    transcript: Transcript,
    /// The relays, unless the match was over from the start.
    live: Option<Live>,
}

struct Live {
    post: Post,
    clock: Arc<dyn Clock>,
    /// How long the match has been at its position.
    wait: Wait,
    /// Whether all that had happened before the spectator came has been seen.
    has_caught_up: bool,
    /// The clock's uptime when some relay was last of use.
    served_at: Duration,
}

impl Audience {
    /// Starts to follow a match. Its relays must be public, or among those that the viewer has `allowed`.
    pub fn follow(
        game: FriendlyGame,
        invitation: Invitation,
        connect: &Connect,
        allowed: &[Url],
        clock: Arc<dyn Clock>,
    ) -> Result<Self, Error> {
        let transcript = Transcript::new(&game, &invitation, false)?;
        let relays = relay::permitted(&invitation.terms.relays, NETWORK, allowed)?;
        Ok(Self { invitation, transcript, live: None }.on(connect, &relays, clock))
    }

    /// Goes on from what a seat has seen, which is the whole match unless the seat left it early.
    pub fn after(seat: FriendlySeat) -> Result<Self, Error> {
        let FriendlySeat { game, gear, entry, transcript: seen, .. } = seat;
        let mut transcript = Transcript::new(&game, &entry.invitation, false)?;
        seen.accepted.into_iter().for_each(|message| transcript.receive(message, Origin::Own));
        transcript.progress(EVERYBODY)?;
        let relays = relay::parse_addresses(&entry.invitation.terms.relays)?;
        let audience = Self { invitation: entry.invitation, transcript, live: None };
        let is_over = audience.record().ending.is_some();
        Ok(if is_over { audience } else { audience.on(&gear.connect, &relays, gear.clock) })
    }

    /// Checks a saved match from its first message to its last.
    pub fn replay(
        game: FriendlyGame,
        saved: &SavedMatch,
        report: Report<'_>,
    ) -> Result<Self, Error> {
        let mut transcript = Transcript::new(&game, &saved.invitation, false)?;
        saved.messages.iter().for_each(|message| transcript.receive(message.clone(), Origin::File));
        while transcript.end_one_round(EVERYBODY)? {
            let (done, total) = (transcript.accepted.len(), saved.messages.len());
            report(Progress { step: "checking the moves", done, total });
        }
        if transcript.record.ending.is_none() {
            return Err(FriendlyError::Unproven(transcript.record.played.len()).into());
        }
        if transcript.accepted.len() != saved.messages.len() {
            return Err(FriendlyError::Stray.into());
        }
        Ok(Self { invitation: saved.invitation.clone(), transcript, live: None })
    }

    fn on(self, connect: &Connect, relays: &[Url], clock: Arc<dyn Clock>) -> Self {
        let mut post = Post::open(connect, relays);
        post.follow(self.transcript.topics());
        let served_at = clock.uptime();
        Self {
            live: Some(Live {
                post,
                clock,
                wait: Wait::default(),
                has_caught_up: false,
                served_at,
            }),
            ..self
        }
    }

    /// The match.
    pub fn invitation(&self) -> &Invitation {
        &self.invitation
    }

    /// The rounds so far.
    pub fn record(&self) -> &Record {
        &self.transcript.record
    }

    /// The seats that were dropped for cheating.
    pub fn cheaters(&self) -> Seats {
        self.transcript.cheaters
    }

    /// Whether all that had happened before the spectator came has been seen.
    pub fn has_caught_up(&self) -> bool {
        self.live.as_ref().is_none_or(|live| live.has_caught_up)
    }

    /// How many relays carry the match, and what is wrong with the others.
    pub fn relays(&self) -> (usize, Vec<Complaint>) {
        self.live
            .as_ref()
            .map_or((0, Vec::new()), |live| (live.post.reachable(), live.post.complaints()))
    }

    /// The match as a file holds it, once it is over. With the match `key`, the file shows what that shows.
    pub fn saved(&self, key: Option<B256>) -> Option<SavedMatch> {
        self.record().ending?;
        let messages = self.transcript.accepted.clone();
        Some(SavedMatch { invitation: self.invitation.clone(), messages, key })
    }

    /// Waits for news, unless the match is over, and takes it in.
    pub async fn look(&mut self) -> Result<(), Error> {
        let transcript = &mut self.transcript;
        let Some(live) = self.live.as_mut().filter(|_| transcript.round().is_some()) else {
            return Ok(());
        };
        wait_for_news(&*live.clock, POLL, |context| live.post.poll_news(context)).await;
        for message in live.post.take().iter().flat_map(|packet| Message::unpack(packet)) {
            transcript.receive(message, Origin::Relay);
        }
        let now = live.clock.uptime();
        if !live.post.is_hopeless() {
            live.served_at = now;
        } else if !live.has_caught_up && now >= live.served_at + PATIENCE {
            return Err(RelayError::NoneAnswers(live.post.complaints()).into());
        }
        // Half of what a relay holds could make a round look like another.
        if !live.post.is_current() {
            return Ok(());
        }
        // Nobody is late before the free time of a move is up, whatever the others say.
        let patience = Duration::from_secs(transcript.record.terms.patience.into());
        let has_waited = live.wait.length(now) >= Some(patience);
        transcript.progress(Seats::default())?;
        if !live.has_caught_up || (has_waited && live.wait.is_at(transcript.position)) {
            transcript.progress(EVERYBODY)?;
        }
        live.post.follow(transcript.topics());
        live.has_caught_up |= live.post.is_current() || transcript.round().is_none();
        live.wait.reach(transcript.position, now, || None);
        if live.wait.take_resend(now) {
            live.post.ask_again();
        }
        Ok(())
    }
}

/// The match that has come of a friendly offer. It waits for one while the offer stands.
pub async fn find_match(
    game: FriendlyGame,
    offer: &Signed<Offer>,
    (connect, allowed): (&Connect, &[Url]),
    clock: &dyn Clock,
    observer: &dyn Observer,
) -> Result<Invitation, Error> {
    let mut post = Post::open(connect, &relay::permitted(offer.relays(), NETWORK, allowed)?);
    post.follow(vec![status_topic(offer.id())]);
    let started = clock.uptime();
    let mut has_told = false;
    loop {
        wait_for_news(clock, POLL, |context| post.poll_news(context)).await;
        let is_last_word = |status: &Status| status.phase != Phase::Open && status.is_about(offer);
        if let Some(status) = post.take().iter().find_map(|it| Signed::open_if(it, is_last_word)) {
            let terms = status.terms.clone().filter(|_| status.phase == Phase::Taken);
            return filled(game, offer, terms.ok_or(Parting::Withdrawn)?);
        }
        if post.is_hopeless() && clock.uptime() >= started + PATIENCE {
            return Err(RelayError::NoneAnswers(post.complaints()).into());
        }
        if post.is_current() && clock.now().as_secs() > offer.draft.terms.expiry.to() {
            return Err(StakeError::NeverTaken.into());
        }
        if post.is_current() && !std::mem::replace(&mut has_told, true) {
            observer.tell(News::Present { present: 1, seats: offer.draft.terms.seats() });
        }
    }
}
