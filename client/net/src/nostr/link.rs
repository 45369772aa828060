//! Keeps one relay connected, and carries messages between it and its mailbox.

use std::future::poll_fn;
use std::net::SocketAddr;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use fogbound_core::chain::Url;
use fogbound_core::clock::Clock;
use fogbound_core::wake::within;
use rand::Rng;
use tokio::sync::broadcast::error::RecvError;
use tokio::sync::{broadcast, oneshot};

use super::answer::Answer;
use super::conversation::Conversation;
use super::mailbox::{LONGEST_INBOX, Mailbox, lock};
use super::pulse::{Check, Pulse};
use crate::runtime;
use crate::socket::{self, Disconnected, Incoming, Purpose, Reader, Writer};

/// The time for a first attempt to connect directly. Each failure in a row adds as much.
const CONNECTING_TIME: Duration = Duration::from_secs(10);
/// The most time for an attempt. One through a proxy always has this long.
const LONGEST_CONNECTING_TIME: Duration = Duration::from_secs(60);
const CLOSING_TIME: Duration = Duration::from_secs(10);
/// How long a connection must have lasted for its end not to count as one more failure.
const STEADY_TIME: Duration = Duration::from_secs(30);
const FIRST_RETRY: Duration = Duration::from_secs(2);
const LONGEST_RETRY: Duration = Duration::from_secs(60);
/// The most messages of one relay that are decoded in [`BURST_TIME`], which leaves the player time to play.
const BURST: usize = 100;
const BURST_TIME: Duration = Duration::from_millis(100);

/// One of a match's relays, and the way to it.
pub struct Link {
    address: Url,
    proxy: Option<SocketAddr>,
    clock: Arc<dyn Clock>,
    mailbox: Arc<Mailbox>,
    pulse: Mutex<Pulse>,
}

/// Lets a link connect again and again, until it is dropped.
pub struct LinkGuard {
    _alive: oneshot::Receiver<()>,
}

/// The link's end of its [`LinkGuard`], which closes when that is dropped.
type Lease = oneshot::Sender<()>;

/// Why a connection is over.
enum End {
    /// The match needs it no more.
    Dismissed,
    /// The relay has stopped answering, and has not hung up.
    Silent,
    Broken(Disconnected),
}

impl Link {
    /// Starts the task that serves the relay. It ends once the guard is dropped and the last events are out.
    pub fn start(
        address: Url,
        proxy: Option<SocketAddr>,
        clock: Arc<dyn Clock>,
        mailbox: Arc<Mailbox>,
    ) -> LinkGuard {
        let (lease, alive) = oneshot::channel();
        let pulse = Pulse::new(proxy.is_some()).into();
        let link = Self { address, proxy, clock, mailbox, pulse };
        runtime::spawn(async move { link.stay_connected(lease).await });
        LinkGuard { _alive: alive }
    }

    async fn stay_connected(&self, mut lease: Lease) {
        let mut failures = 0;
        loop {
            let socket = tokio::select! {
                biased;
                () = lease.closed() => return,
                socket = self.connect(failures) => socket,
            };
            let opened_at = self.clock.uptime();
            let end = match socket {
                Ok((writer, reader)) => self.serve(writer, reader, &mut lease).await,
                Err(cause) => End::Broken(cause),
            };
            let was_steady = self.clock.uptime() >= opened_at + STEADY_TIME;
            failures = if was_steady { 0 } else { failures + 1 };
            let (cause, pause) = match end {
                End::Dismissed => return,
                // Finding that out took longer than any first pause.
                End::Silent => (Disconnected::new("it stopped answering"), Duration::ZERO),
                End::Broken(cause) => (cause, retry_pause(failures)),
            };
            self.mailbox.update(|conversation| conversation.disconnected(cause.reason()));
            if !pause.is_zero() && within(&*self.clock, pause, lease.closed()).await.is_some() {
                return;
            }
        }
    }

    async fn connect(&self, failures: u32) -> Result<(Writer, Reader), Disconnected> {
        let limit = match self.proxy {
            Some(_) => LONGEST_CONNECTING_TIME,
            None => CONNECTING_TIME.saturating_mul(1 + failures).min(LONGEST_CONNECTING_TIME),
        };
        let socket = socket::connect(&self.address, self.proxy, Purpose::Packets, &*self.clock);
        let socket = within(&*self.clock, limit, socket).await;
        socket.unwrap_or_else(|| Err(Disconnected::new("it did not answer in time")))
    }

    /// Carries messages both ways until the connection is over, and takes in all that came before its end.
    async fn serve(&self, writer: Writer, reader: Reader, lease: &mut Lease) -> End {
        lock(&self.pulse).connected(self.clock.uptime());
        self.mailbox.update(Conversation::connected);
        // When a relay floods, this queue drops its oldest texts, so that the newest are not late.
        let (texts, backlog) = broadcast::channel(LONGEST_INBOX);
        let carry = async {
            // Writing comes first, so that a flood cannot hold it up.
            tokio::select! {
                biased;
                written = self.write(writer, lease) => written.err().unwrap_or(End::Dismissed),
                cause = self.read(reader, texts) => End::Broken(cause),
            }
        };
        tokio::join!(carry, self.decode(backlog)).0
    }

    /// Sends the conversation's messages and the pings, each when it is due, until the link is dismissed.
    async fn write(&self, mut writer: Writer, lease: &mut Lease) -> Result<(), End> {
        while !lease.is_closed() {
            let check = lock(&self.pulse).check(self.clock.uptime());
            match check {
                Check::Nothing => {}
                Check::Ping => self.in_time(writer.ping()).await?,
                Check::Replace => return Err(End::Silent),
            }
            for message in self.mailbox.update(Conversation::speak) {
                self.in_time(writer.send(message)).await?;
            }
            let pulse_at = lock(&self.pulse).due_at();
            let due_at =
                self.mailbox.read(Conversation::due_at).map_or(pulse_at, |at| at.min(pulse_at));
            tokio::select! {
                biased;
                () = lease.closed() => {}
                () = poll_fn(|context| self.mailbox.work.poll(context)) => {}
                () = self.clock.sleep(due_at.saturating_sub(self.clock.uptime())) => {}
            }
        }
        for message in self.mailbox.update(Conversation::last_words) {
            self.in_time(writer.send(message)).await?;
        }
        within(&*self.clock, CLOSING_TIME, writer.close()).await;
        // The relay gets time to hang up first. Otherwise TCP could be reset before it has read everything.
        self.clock.sleep(CLOSING_TIME).await;
        Ok(())
    }

    /// Waits for a write, but no longer than for the answer to a ping.
    async fn in_time(
        &self,
        write: impl Future<Output = Result<(), Disconnected>>,
    ) -> Result<(), End> {
        let patience = lock(&self.pulse).patience();
        let Some(written) = within(&*self.clock, patience, write).await else {
            lock(&self.pulse).missed();
            return Err(End::Silent);
        };
        written.map_err(End::Broken)
    }

    /// Passes on the relay's texts until the connection ends, and gives the cause of that.
    async fn read(&self, mut reader: Reader, texts: broadcast::Sender<String>) -> Disconnected {
        loop {
            let message = match reader.receive().await {
                Ok(message) => message,
                Err(cause) => return cause,
            };
            if lock(&self.pulse).heard(self.clock.uptime()) {
                self.mailbox.work.raise();
            }
            if let Incoming::Text(text) = message {
                _ = texts.send(text);
            }
        }
    }

    /// Hands the relay's texts to the mailbox, at a limited rate.
    async fn decode(&self, mut backlog: broadcast::Receiver<String>) {
        loop {
            let burst_end = self.clock.uptime() + BURST_TIME;
            for _ in 0..BURST {
                let answer = match backlog.recv().await {
                    Ok(text) => Answer::parse(&text),
                    Err(RecvError::Lagged(_)) => None,
                    Err(RecvError::Closed) => return,
                };
                if let Some(answer) = answer {
                    self.mailbox.hear(answer);
                }
            }
            self.clock.sleep(burst_end.saturating_sub(self.clock.uptime())).await;
        }
    }
}

/// The pause after this many failures in a row. It varies, so that a relay's clients do not return at once.
fn retry_pause(failures: u32) -> Duration {
    let pause = FIRST_RETRY.saturating_mul(1 + failures / 2).min(LONGEST_RETRY);
    pause.mul_f64(rand::thread_rng().gen_range(0.75..1.25))
}
