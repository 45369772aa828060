//! Keeps one relay connected, and carries messages between it and a match's mailbox.

use std::net::SocketAddr;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use fogbound_core::chain::Url;
use fogbound_core::clock::Clock;
use rand::Rng;
use tokio::sync::broadcast::error::RecvError;
use tokio::sync::{broadcast, mpsc, oneshot};

use super::event;
use super::mailbox::{LONGEST_INBOX, Mailbox};
use crate::runtime;
use crate::socket::{self, Disconnected, Incoming, Purpose, Reader, Writer};
use crate::timeout::within;

const CONNECTING_TIME: Duration = Duration::from_secs(60);
const WRITING_TIME: Duration = Duration::from_secs(10);
/// The time between pings. Fogbound's own relay drops a client after three minutes of silence.
const PING_INTERVAL: Duration = Duration::from_secs(55);
const FIRST_RETRY: Duration = Duration::from_secs(2);
const LONGEST_RETRY: Duration = Duration::from_secs(60);
/// The most messages of one relay that are decoded in [`BURST_TIME`], which leaves the player time to play.
const BURST: usize = 100;
const BURST_TIME: Duration = Duration::from_millis(100);

/// One of a match's relays, and the way to it.
pub struct Link {
    pub address: Url,
    pub proxy: Option<SocketAddr>,
    pub clock: Arc<dyn Clock>,
    pub mailbox: Arc<Mailbox>,
    /// The relay's index in the mailbox.
    pub index: usize,
}

/// Lets a link connect again and again, until it is dropped.
pub struct LinkGuard {
    _alive: oneshot::Receiver<()>,
}

impl Link {
    /// Starts the tasks that serve the relay. They end once the guard is dropped and the mailbox closed.
    pub fn start(self) -> LinkGuard {
        let (guard, alive) = oneshot::channel();
        // When a relay floods, this queue drops its oldest texts, so that the newest are not late.
        let (texts, backlog) = broadcast::channel(LONGEST_INBOX);
        let link = Arc::new(self);
        runtime::spawn(link.clone().decode(backlog));
        runtime::spawn(async move { link.stay_connected(guard, texts).await });
        LinkGuard { _alive: alive }
    }

    async fn stay_connected(
        &self,
        mut guard: oneshot::Sender<()>,
        texts: broadcast::Sender<String>,
    ) {
        let mut failures = 0;
        loop {
            let socket = tokio::select! {
                biased;
                () = guard.closed() => return,
                socket = self.connect() => socket,
            };
            if let Ok((writer, reader)) = socket {
                failures = 0;
                self.serve(writer, reader, &texts).await;
            } else {
                failures += 1;
                self.mailbox.close_outbox(self.index);
            }
            if within(&*self.clock, retry_pause(failures), guard.closed()).await.is_some() {
                return;
            }
        }
    }

    async fn connect(&self) -> Result<(Writer, Reader), Disconnected> {
        let socket = socket::connect(&self.address, self.proxy, Purpose::Packets, &*self.clock);
        within(&*self.clock, CONNECTING_TIME, socket).await.ok_or(Disconnected)?
    }

    /// Carries messages both ways until the connection or the mailbox closes.
    async fn serve(&self, writer: Writer, reader: Reader, texts: &broadcast::Sender<String>) {
        let outbox = self.mailbox.open_outbox(self.index);
        let has_answered = AtomicBool::new(true);
        // Writing comes first, so that a flood cannot hold it up.
        tokio::select! {
            biased;
            _ = self.write(writer, outbox, &has_answered) => {}
            () = read(reader, texts, &has_answered) => {}
        }
        self.mailbox.close_outbox(self.index);
    }

    /// Sends the outbox and the pings. Fails if the relay is silent from one ping to the next.
    async fn write(
        &self,
        mut writer: Writer,
        mut outbox: mpsc::Receiver<String>,
        has_answered: &AtomicBool,
    ) -> Result<(), Disconnected> {
        let clock = &*self.clock;
        let mut next_ping = clock.sleep(PING_INTERVAL);
        loop {
            let written = tokio::select! {
                biased;
                () = &mut next_ping => {
                    if !has_answered.swap(false, Ordering::Relaxed) {
                        return Err(Disconnected);
                    }
                    next_ping = clock.sleep(PING_INTERVAL);
                    within(clock, WRITING_TIME, writer.ping()).await
                }
                message = outbox.recv() => match message {
                    Some(message) => within(clock, WRITING_TIME, writer.send(message)).await,
                    None => break,
                },
            };
            written.ok_or(Disconnected)??;
        }
        within(clock, WRITING_TIME, writer.close()).await;
        // The relay gets time to hang up first. Otherwise TCP could be reset before it has read everything.
        clock.sleep(WRITING_TIME).await;
        Ok(())
    }

    /// Turns the relay's texts into packets, at a limited rate.
    async fn decode(self: Arc<Self>, mut backlog: broadcast::Receiver<String>) {
        loop {
            let burst_end = self.clock.uptime() + BURST_TIME;
            for _ in 0..BURST {
                let packet = match backlog.recv().await {
                    Ok(text) => event::decode(&text),
                    Err(RecvError::Lagged(_)) => None,
                    Err(RecvError::Closed) => return,
                };
                if let Some(packet) = packet {
                    self.mailbox.deliver(self.index, packet.into());
                }
            }
            self.clock.sleep(burst_end.saturating_sub(self.clock.uptime())).await;
        }
    }
}

/// Passes on the relay's texts until the connection ends.
async fn read(mut reader: Reader, texts: &broadcast::Sender<String>, has_answered: &AtomicBool) {
    while let Ok(message) = reader.receive().await {
        has_answered.store(true, Ordering::Relaxed);
        if let Incoming::Text(text) = message {
            _ = texts.send(text);
        }
    }
}

/// The pause after this many failures in a row. It varies, so that a relay's clients do not return at once.
fn retry_pause(failures: u32) -> Duration {
    let pause = FIRST_RETRY.saturating_mul(1 + failures / 2).min(LONGEST_RETRY);
    pause.mul_f64(rand::thread_rng().gen_range(0.75..1.25))
}
