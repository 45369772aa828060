//! What a channel needs of its transport.

use std::sync::Arc;
use std::task::{Context, Poll};
use std::time::Duration;

use alloy::primitives::{B256, Bytes};
use url::Url;

use super::complaint::Complaint;
use super::ticket::{Batch, Ticket};

/// Starts to connect to the relays at these addresses, and does not wait for it.
pub type Connect = Arc<dyn Fn(&[Url]) -> Box<dyn Relays> + Send + Sync>;

/// The relays of one match. Any packet may be lost, repeated, late or forged. No call blocks.
pub trait Relays: Send {
    /// Uses this relay too from now on. It gets the request for the topics, and the recent packets.
    ///
    /// A relay that is known is ignored, and so is any beyond the sixteenth.
    fn add(&mut self, relay: &Url);

    /// Asks for the stored and future packets under these topics, in place of any others.
    ///
    /// Asking for the same topics again may take effect only after a while. To get the stored packets
    /// again at once, first follow no topics.
    fn follow(&mut self, topics: &[B256]);

    /// Sends a packet to every relay. Repeating it costs nothing at a relay that is known to hold it.
    fn publish(&mut self, topic: B256, packet: Bytes);

    /// Publishes a notice: a packet that relays forget after `lifetime`, which is ten minutes at most.
    ///
    /// Repeating it does not lengthen its life. A notice is renewed by posting a different one.
    fn post(&mut self, topic: B256, packet: Bytes, lifetime: Duration);

    /// Sends a ticket to the match's mixer, in a way that nothing links to the other calls.
    fn mix(&mut self, ticket: &Ticket);

    /// What the mixer gave back for the last ticket, once.
    fn batch(&mut self) -> Option<Batch>;

    /// The packets that have arrived since the last call.
    fn take(&mut self) -> Vec<Bytes>;

    /// How many relays are connected and are not refusing us.
    fn reachable(&self) -> usize;

    /// One complaint for each relay that is refusing us or cannot be reached.
    fn complaints(&self) -> Vec<Complaint>;

    /// Polls for news. It is ready once after a packet or a batch arrives, or a relay connects, fails or
    /// refuses. Until then it is pending, and the task is woken when that happens.
    fn poll_news(&mut self, context: &mut Context<'_>) -> Poll<()>;

    /// Is ready while every relay has given its stored packets, and has taken all that waited for it.
    ///
    /// Otherwise the task is woken when that may have changed.
    fn poll_settled(&mut self, context: &mut Context<'_>) -> Poll<()>;
}
