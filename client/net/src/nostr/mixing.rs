//! Takes one ticket to a mixer, under a key and over a connection that serve nothing else. The batch
//! comes back the same way, so nobody but the mixer can put another in its place.

use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use fogbound_core::chain::Url;
use fogbound_core::clock::Clock;
use fogbound_core::relay::nostr::{MIXING, TICKET_KIND};
use fogbound_core::relay::{Batch, mark_as_mixer, mixer_of};
use fogbound_core::wake::within;
use futures_util::StreamExt;
use futures_util::stream::FuturesOrdered;
use nostr::{ClientMessage, JsonUtil, Keys, RelayMessage};

use super::answer::Answer;
use super::event;
use crate::runtime;
use crate::socket::{self, Incoming, Purpose, Reader};

/// The time limit on reaching a mixer. Tor takes some seconds to build a circuit.
const CONNECTING_TIME: Duration = Duration::from_secs(10);
const TRIES: usize = 5;
const PAUSE: Duration = Duration::from_secs(2);

/// Asks the relays whether they are mixers, and marks the first that is. If one is marked already, it asks none.
///
/// In WebAssembly no relay can be asked through a `proxy`, so with one, none is marked.
pub async fn with_mixer(
    mut relays: Vec<Url>,
    proxy: Option<SocketAddr>,
    clock: Arc<dyn Clock>,
) -> Vec<Url> {
    if mixer_of(&relays).is_none()
        && let Some(first) = runtime::enter(find_mixer(&relays, proxy, &*clock)).await
    {
        mark_as_mixer(&mut relays[first]);
    }
    relays
}

/// The index of the first relay that is a mixer. A mixer takes an empty ticket as that question.
async fn find_mixer(relays: &[Url], proxy: Option<SocketAddr>, clock: &dyn Clock) -> Option<usize> {
    let questions = relays.iter().map(|relay| hand_in(relay, proxy, &[], clock));
    let mut answers = questions.collect::<FuturesOrdered<_>>().enumerate();
    while let Some((index, answer)) = answers.next().await {
        if answer.is_some() {
            return Some(index);
        }
    }
    None
}

/// Hands in an encoded ticket, and waits for its batch. It gives up after a few tries.
pub async fn exchange(
    mixer: &Url,
    proxy: Option<SocketAddr>,
    ticket: &[u8],
    clock: &dyn Clock,
) -> Option<Batch> {
    for _ in 0..TRIES {
        if let Some(mut reader) = hand_in(mixer, proxy, ticket, clock).await
            && let Some(batch) = receive_batch(&mut reader).await
        {
            return Some(batch);
        }
        clock.sleep(PAUSE).await;
    }
    None
}

/// Sends a ticket over a new connection, and returns that if the relay says in time that it is mixing.
async fn hand_in(
    relay: &Url,
    proxy: Option<SocketAddr>,
    ticket: &[u8],
    clock: &dyn Clock,
) -> Option<Reader> {
    let attempt = async {
        let socket = socket::connect(relay, proxy, Purpose::Ticket, clock).await;
        let (mut writer, mut reader) = socket.ok()?;
        let event = event::sign(TICKET_KIND, None, ticket, &Keys::generate(), clock);
        writer.send(ClientMessage::event(event).as_json()).await.ok()?;
        let answer = RelayMessage::from_json(receive_text(&mut reader).await?).ok()?;
        let is_mixing =
            matches!(answer, RelayMessage::Ok { status: true, message, .. } if message == MIXING);
        is_mixing.then_some(reader)
    };
    within(clock, CONNECTING_TIME, attempt).await?
}

async fn receive_batch(reader: &mut Reader) -> Option<Batch> {
    let Answer::Event { content, .. } = Answer::parse(&receive_text(reader).await?)? else {
        return None;
    };
    alloy_rlp::decode_exact(content).ok()
}

async fn receive_text(reader: &mut Reader) -> Option<String> {
    loop {
        if let Incoming::Text(text) = reader.receive().await.ok()? {
            return Some(text);
        }
    }
}
