//! A Nostr relay on loopback that behaves as public ones do, by a policy that a test can change at any time.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, mpsc};
use std::time::Duration;

use fogbound::chain::Url;
use fogbound::clock::Clock;
use futures_util::{SinkExt, StreamExt};
use nostr_relay_builder::prelude::{Event, Kind, PublicKey};
use serde_json::{Value, json};
use tokio::net::{TcpListener, TcpStream};
use tokio::runtime::{Builder, Runtime};
use tokio::sync::mpsc::{UnboundedSender, unbounded_channel};
use tokio_tungstenite::tungstenite::Message;

const MINUTE: Duration = Duration::from_secs(60);
/// A sender is banned at this many events over the limit in [`MEMORY`].
const MOST_VIOLATIONS: usize = 5;
const MEMORY: Duration = Duration::from_secs(600);
const BAN: Duration = Duration::from_secs(3600);
/// The most real time that clients get to answer a ping.
const PONG_TIME: Duration = Duration::from_secs(2);

/// How a [`PublicRelay`] treats its clients. By default it takes everything.
#[derive(Clone, Copy, Debug, Default)]
pub struct Policy {
    /// It refuses every event, since it knows no key.
    pub refuses_unknown_keys: bool,
    /// The most events in any minute, counting the refused. The fifth excess in ten minutes brings an hour's ban.
    pub events_a_minute: Option<usize>,
    /// That limit is for all keys together, as for players behind one address. Otherwise each key has its own.
    pub shares_limit: bool,
    /// It serves only connections that have passed NIP-42.
    pub demands_auth: bool,
    /// It ends every subscription with `CLOSED`, and refuses new ones.
    pub closes_subscriptions: bool,
    /// It does not pass an event back to the connection that brought it.
    pub never_echoes: bool,
    /// It closes nothing and answers nothing, not even a ping. A connection that meets this stays dead.
    pub is_silent: bool,
}

/// What a [`PublicRelay`] has been sent, and what came of it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Counts {
    pub connections: usize,
    /// All events but those of NIP-42, with the refused and the repeated.
    pub events: usize,
    pub refused: usize,
    /// The events that it held already.
    pub repeated: usize,
    pub requests: usize,
    pub bans: usize,
}

/// A relay with a [`Policy`], which stops when this is dropped. Its limits follow the clock that it is given.
pub struct PublicRelay {
    state: Arc<Mutex<State>>,
    _runtime: Runtime,
}

struct State {
    url: Url,
    clock: Arc<dyn Clock>,
    policy: Policy,
    counts: Counts,
    events: Vec<Event>,
    /// The connections that are alive, by their numbers.
    clients: HashMap<usize, Client>,
    senders: HashMap<Option<PublicKey>, Sender>,
}

struct Client {
    orders: UnboundedSender<Order>,
    /// The topics of each subscription.
    subscriptions: HashMap<String, Vec<String>>,
    is_authenticated: bool,
}

/// What a connection's task is told to do.
enum Order {
    Send(Value),
    /// It pings the client, and drops this when the answer has come.
    Ping(mpsc::Sender<()>),
    HangUp,
}

/// When somebody's events came, and when those over the limit did.
#[derive(Default)]
struct Sender {
    events: Vec<Duration>,
    violations: Vec<Duration>,
    banned_until: Duration,
}

impl PublicRelay {
    pub fn start(policy: Policy, clock: Arc<dyn Clock>) -> Self {
        let runtime = Builder::new_multi_thread().worker_threads(1).enable_all().build().unwrap();
        let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
        listener.set_nonblocking(true).unwrap();
        let state = Arc::new(Mutex::new(State {
            url: format!("ws://{}", listener.local_addr().unwrap()).parse().unwrap(),
            clock,
            policy,
            counts: Counts::default(),
            events: Vec::new(),
            clients: HashMap::new(),
            senders: HashMap::new(),
        }));
        let shared = state.clone();
        runtime.spawn(async move {
            let listener = TcpListener::from_std(listener).unwrap();
            while let Ok((stream, _)) = listener.accept().await {
                tokio::spawn(serve(stream, shared.clone()));
            }
        });
        Self { state, _runtime: runtime }
    }

    pub fn url(&self) -> Url {
        self.state().url.clone()
    }

    pub fn counts(&self) -> Counts {
        self.state().counts
    }

    /// Changes the policy, also for the connections that are open.
    pub fn set(&self, policy: Policy) {
        let mut state = self.state();
        state.policy = policy;
        if policy.is_silent {
            state.clients.clear();
        }
        if policy.closes_subscriptions {
            for client in state.clients.values_mut() {
                for id in std::mem::take(&mut client.subscriptions).keys() {
                    client.send(json!(["CLOSED", id, "error: shutting down idle subscription"]));
                }
            }
        }
    }

    /// Loses every stored event, and tells nobody.
    pub fn forget(&self) {
        self.state().events.clear();
    }

    /// Bans all who share the limit, as if somebody else behind their address had gone over it too often.
    pub fn ban_address(&self) {
        let mut state = self.state();
        state.senders.entry(None).or_default().banned_until = state.clock.uptime() + BAN;
    }

    /// Closes the connections that are open.
    pub fn hang_up(&self) {
        for (_, client) in self.state().clients.drain() {
            _ = client.orders.send(Order::HangUp);
        }
    }

    /// Lets the connections that are open die without a sign, as a router that forgets them does. New ones work.
    pub fn abandon_connections(&self) {
        self.state().clients.clear();
    }

    /// Waits until each live connection has carried all that was sent on it, in both directions.
    pub fn flush(&self) {
        let (pending, all_answered) = mpsc::channel();
        for client in self.state().clients.values() {
            _ = client.orders.send(Order::Ping(pending.clone()));
        }
        drop(pending);
        _ = all_answered.recv_timeout(PONG_TIME);
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap()
    }
}

async fn serve(stream: TcpStream, state: Arc<Mutex<State>>) {
    stream.set_nodelay(true).unwrap();
    let (orders, mut queue) = unbounded_channel();
    let Some(number) = state.lock().unwrap().admit(orders) else {
        return std::future::pending().await;
    };
    if let Ok(mut socket) = tokio_tungstenite::accept_async(stream).await {
        let mut pings = Vec::new();
        loop {
            tokio::select! {
                biased;
                order = queue.recv() => match order {
                    Some(Order::Send(reply)) => _ = socket.send(reply.to_string().into()).await,
                    Some(Order::Ping(pending)) => {
                        pings.push(pending);
                        _ = socket.send(Message::Ping(Default::default())).await;
                    }
                    Some(Order::HangUp) => break,
                    // The socket stays open, and nothing reads it.
                    None => std::future::pending().await,
                },
                message = socket.next() => match message {
                    Some(Ok(Message::Text(text))) => {
                        state.lock().unwrap().answer(number, &serde_json::from_str(&text).unwrap());
                    }
                    Some(Ok(Message::Pong(_))) => pings.clear(),
                    Some(Ok(_)) => {}
                    Some(Err(_)) | None => break,
                },
            }
        }
    }
    state.lock().unwrap().clients.remove(&number);
}

impl Client {
    fn send(&self, message: Value) {
        _ = self.orders.send(Order::Send(message));
    }
}

impl State {
    /// Gives a new connection its number, unless the relay is silent.
    fn admit(&mut self, orders: UnboundedSender<Order>) -> Option<usize> {
        self.counts.connections += 1;
        if self.policy.is_silent {
            return None;
        }
        let client = Client { orders, subscriptions: HashMap::new(), is_authenticated: false };
        self.clients.insert(self.counts.connections, client);
        Some(self.counts.connections)
    }

    fn answer(&mut self, number: usize, message: &Value) {
        let Some(client) = self.clients.get_mut(&number) else { return };
        let event = || {
            let event: Event = serde_json::from_value(message[1].clone()).unwrap();
            event.verify().unwrap();
            event
        };
        let id = message[1].as_str().unwrap_or_default();
        match message[0].as_str().unwrap() {
            "EVENT" => self.publish(number, event()),
            "AUTH" => self.authenticate(number, &event()),
            "REQ" => self.subscribe(number, id, &message[2]),
            "CLOSE" => _ = client.subscriptions.remove(id),
            other => panic!("a client sent {other}"),
        }
    }

    /// Sends a challenge and gives the reason to refuse, if the connection has yet to authenticate.
    fn require_auth(&self, number: usize) -> Result<(), &'static str> {
        let client = &self.clients[&number];
        if !self.policy.demands_auth || client.is_authenticated {
            return Ok(());
        }
        client.send(json!(["AUTH", challenge(number)]));
        Err("auth-required: say who you are")
    }

    fn authenticate(&mut self, number: usize, event: &Event) {
        let tag = |name: &str| {
            let tag = event.tags.iter().find(|tag| tag.as_slice()[0] == name);
            tag.and_then(|tag| tag.content()).unwrap_or_default()
        };
        let is_valid = event.kind == Kind::Authentication
            && tag("challenge") == challenge(number)
            && tag("relay").parse().as_ref() == Ok(&self.url);
        let client = self.clients.get_mut(&number).unwrap();
        client.is_authenticated = is_valid;
        client.send(json!(["OK", event.id, is_valid, if is_valid { "" } else { "invalid: no" }]));
    }

    fn publish(&mut self, number: usize, event: Event) {
        self.counts.events += 1;
        if let Err(reason) = self.judge(number, event.pubkey) {
            self.counts.refused += 1;
            return self.clients[&number].send(json!(["OK", event.id, false, reason]));
        }
        if self.events.contains(&event) {
            self.counts.repeated += 1;
            return self.clients[&number].send(json!(["OK", event.id, true, "duplicate: known"]));
        }
        self.clients[&number].send(json!(["OK", event.id, true, ""]));
        for (&reader, client) in &self.clients {
            let is_left_out = self.policy.never_echoes && reader == number;
            for (id, topics) in &client.subscriptions {
                if !is_left_out && is_under(&event, topics) {
                    client.send(json!(["EVENT", id, event]));
                }
            }
        }
        self.events.push(event);
    }

    /// The reason to refuse an event by this key, if there is one.
    fn judge(&mut self, number: usize, key: PublicKey) -> Result<(), &'static str> {
        self.limit_rate(key)?;
        self.require_auth(number)?;
        if self.policy.refuses_unknown_keys { Err("blocked: unknown key") } else { Ok(()) }
    }

    fn limit_rate(&mut self, key: PublicKey) -> Result<(), &'static str> {
        let Some(limit) = self.policy.events_a_minute else { return Ok(()) };
        let now = self.clock.uptime();
        let sender = self.senders.entry((!self.policy.shares_limit).then_some(key)).or_default();
        if now < sender.banned_until {
            return Err("banned: over the rate limit too often");
        }
        sender.events.retain(|&at| now < at + MINUTE);
        sender.events.push(now);
        if sender.events.len() <= limit {
            return Ok(());
        }
        sender.violations.retain(|&at| now < at + MEMORY);
        sender.violations.push(now);
        if sender.violations.len() >= MOST_VIOLATIONS {
            sender.banned_until = now + BAN;
            self.counts.bans += 1;
        }
        Err("rate-limited: too many events")
    }

    fn subscribe(&mut self, number: usize, id: &str, filter: &Value) {
        self.counts.requests += 1;
        let closing = self.policy.closes_subscriptions.then_some("error: too busy");
        let refusal = self.require_auth(number).err().or(closing);
        let client = self.clients.get_mut(&number).unwrap();
        if let Some(reason) = refusal {
            client.subscriptions.remove(id);
            return client.send(json!(["CLOSED", id, reason]));
        }
        let topics: Vec<String> = serde_json::from_value(filter["#t"].clone()).unwrap_or_default();
        for event in self.events.iter().rev().filter(|event| is_under(event, &topics)) {
            client.send(json!(["EVENT", id, event]));
        }
        client.send(json!(["EOSE", id]));
        client.subscriptions.insert(id.to_owned(), topics);
    }
}

fn challenge(connection: usize) -> String {
    format!("challenge {connection}")
}

fn is_under(event: &Event, topics: &[String]) -> bool {
    event.tags.hashtags().any(|tag| topics.iter().any(|topic| topic == tag))
}
