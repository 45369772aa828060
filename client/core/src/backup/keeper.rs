//! Keeps a running seat's backup up to date, and reads a rebuilt seat's messages back.

use std::sync::Arc;
use std::task::{Context, Poll, Waker};
use std::time::Duration;

use alloy::primitives::B256;
use url::Url;

use super::belongings::Belongings;
use super::lock::Lock;
use super::post::{Post, unpack};
use crate::chain::Wallet;
use crate::channel::Message;
use crate::clock::Clock;
use crate::journal::{Journal, SeatKey};
use crate::relay::{Complaint, Connect, Courier, Parcel, ParcelError, Sending};

/// How long a relay is left alone once it has limited the rate, or none has taken the belongings.
const RETRY_PAUSE: Duration = Duration::from_secs(300);

/// One seat's line to the relays that keep its backup. Times are the clock's uptime.
pub(crate) struct Keeper {
    lock: Lock,
    clock: Arc<dyn Clock>,
    addresses: Vec<Url>,
    connect: Connect,
    upload: Option<Upload>,
    /// A connection to each relay, once there are messages. It is not the channel's, which the opponent can flood.
    posts: Vec<Post>,
    /// The topics that are being read back.
    topics: Vec<B256>,
}

/// Belongings on their way.
struct Upload {
    parcel: Parcel,
    sending: Sending,
    /// When the last try failed at every relay, and why.
    failure: Option<(Duration, Vec<Complaint>)>,
}

impl Keeper {
    /// A keeper that has connected to no relay yet.
    pub fn new(
        wallet: &Wallet,
        addresses: Vec<Url>,
        connect: Connect,
        clock: Arc<dyn Clock>,
    ) -> Self {
        Self {
            lock: Lock::of(wallet),
            clock,
            addresses,
            connect,
            upload: None,
            posts: Vec::new(),
            topics: Vec::new(),
        }
    }

    /// Starts to send the seat's belongings, if it has any that fit a parcel.
    pub fn send_belongings(&mut self, belongings: &Belongings, context: B256) {
        if *belongings != Belongings::default()
            && let Ok(parcel) = belongings.pack(&self.lock, context)
        {
            self.upload =
                Some(Upload { sending: self.courier().send(&parcel), parcel, failure: None });
        }
    }

    /// Moves the belongings on.
    pub fn tend_belongings(&mut self) {
        self.poll_upload(&mut Context::from_waker(Waker::noop()));
    }

    /// Moves the journal's messages on. If the seat `has_signed` something for the others, all that it rests
    /// on is sent now: the others could show that state, and a rebuilt seat must be able to play on from it.
    ///
    /// A relay that limits the rate, here or in the channel's `complaints`, is left in peace for a while. It may
    /// ban whoever insists, and the match needs it more.
    pub fn tend_messages(
        &mut self,
        journal: &Journal,
        seat: SeatKey,
        has_signed: bool,
        complaints: &[Complaint],
    ) {
        self.connect();
        let now = self.clock.uptime();
        for (post, address) in self.posts.iter_mut().zip(self.addresses.chunks(1)) {
            post.is_due |= has_signed;
            let is_limit =
                |complaint: &Complaint| complaint.is_rate_limit && complaint.is_about(&address[0]);
            if now >= post.rests_until
                && complaints.iter().chain(&post.relays.complaints()).any(is_limit)
            {
                // A new connection has nothing to try again by itself.
                post.relays = (self.connect)(address);
                post.rests_until = now + RETRY_PAUSE;
            }
            if now >= post.rests_until {
                post.tend(&self.lock, journal, seat);
            }
        }
    }

    /// Gives the messages that have come back, and asks for those under the channel's `wanted` topics.
    pub fn read_back(&mut self, wanted: &[B256]) -> Vec<Message> {
        self.connect();
        let packets = self.posts.iter_mut().flat_map(|post| post.relays.take());
        let batches = packets.filter_map(|packet| unpack(&self.lock, &self.topics, &packet));
        let messages = batches.flatten().collect();
        let topics: Vec<B256> = wanted.iter().map(|subject| self.lock.topic(*subject)).collect();
        if topics != self.topics {
            self.posts.iter_mut().for_each(|post| post.relays.follow(&topics));
            self.topics = topics;
        }
        messages
    }

    /// Moves the belongings on. It is ready when messages may have come back.
    pub fn poll_news(&mut self, context: &mut Context<'_>) -> Poll<()> {
        self.poll_upload(context);
        let mut reading = self.posts.iter_mut().filter(|_| !self.topics.is_empty());
        if reading.any(|post| post.relays.poll_news(context).is_ready()) {
            Poll::Ready(())
        } else {
            Poll::Pending
        }
    }

    /// Why each relay lacks the backup, if all do.
    pub fn complaints(&self) -> Vec<Complaint> {
        let of_posts: Option<Vec<_>> =
            self.posts.iter().map(|post| post.relays.complaints().pop()).collect();
        let of_upload = self.upload.iter().flat_map(|upload| upload.failure.clone());
        let explain = |complaint: Complaint| Complaint {
            reason: format!("it keeps no backup of your seat: {}", complaint.reason),
            ..complaint
        };
        of_upload.map(|(_, complaints)| complaints).chain(of_posts).flatten().map(explain).collect()
    }

    fn poll_upload(&mut self, context: &mut Context<'_>) {
        let Some(mut upload) = self.upload.take() else { return };
        let now = self.clock.uptime();
        if upload.failure.take_if(|(failed_at, _)| now >= *failed_at + RETRY_PAUSE).is_some() {
            upload.sending = self.courier().send(&upload.parcel);
        }
        match upload.sending.poll(context) {
            Poll::Ready(Ok(())) => return,
            Poll::Ready(Err(ParcelError::NoneTakes(complaints))) => {
                upload.failure.get_or_insert((now, complaints));
            }
            _ => {}
        }
        self.upload = Some(upload);
    }

    fn courier(&self) -> Courier {
        Courier::new(self.connect.clone(), &self.addresses, self.clock.clone())
    }

    fn connect(&mut self) {
        if self.posts.is_empty() {
            self.posts =
                self.addresses.chunks(1).map(|one| Post::new((self.connect)(one))).collect();
        }
    }
}
