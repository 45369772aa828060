//! The Nostr client over real sockets, against relays that behave as public ones do.

use std::pin::pin;
use std::sync::Arc;
use std::task::{Context, Poll, Waker};
use std::time::{Duration, Instant};

use alloy::primitives::{B256, Bytes};
use fogbound::chain::Url;
use fogbound::clock::{self, Clock};
use fogbound::relay::{Complaint, MemoryRelay, Nostr, RelayError, Relays, probe};
use pollster::FutureExt;
use testkit::ManualClock;

use crate::support::{Policy, PublicRelay, dead_relay, nostr, wait_until};

const TOPIC: B256 = B256::repeat_byte(7);
/// How far the clock moves each time that a test looks for something.
const TICK: Duration = Duration::from_millis(250);

/// A relay, and a clock for it and its clients.
struct Scene {
    relay: PublicRelay,
    clock: Arc<ManualClock>,
}

impl Scene {
    fn new(policy: Policy) -> Self {
        let clock = ManualClock::at(1_800_000_000);
        Self { relay: PublicRelay::start(policy, clock.clone()), clock }
    }

    /// A client that follows the topic, and whose request has reached the relay.
    fn client(&self) -> Nostr {
        let requests = self.relay.counts().requests;
        let mut client = Nostr::connect(&[self.relay.url()], None, self.clock.clone());
        client.follow(&[TOPIC]);
        wait_until("the request", || self.relay.counts().requests > requests);
        client
    }

    /// Moves the clock until a condition holds.
    #[track_caller]
    fn run_until(&self, awaited: &str, mut condition: impl FnMut() -> bool) {
        wait_until(awaited, || {
            let holds = condition();
            self.clock.advance(if holds { Duration::ZERO } else { TICK });
            holds
        });
    }

    /// Probes a client's relays while the clock moves.
    fn probe(&self, mut client: Nostr, addresses: &[Url]) -> Result<Vec<Complaint>, RelayError> {
        let mut probing = pin!(probe(&mut client, addresses, &*self.clock));
        let mut outcome = None;
        self.run_until("the probe", || {
            if let Poll::Ready(end) = probing.as_mut().poll(&mut Context::from_waker(Waker::noop()))
            {
                outcome = Some(end);
            }
            outcome.is_some()
        });
        outcome.unwrap()
    }
}

fn packet(number: u8) -> Bytes {
    [number].into()
}

fn reasons(client: &Nostr) -> Vec<String> {
    client.complaints().into_iter().map(|complaint| complaint.reason).collect()
}

#[test]
fn a_relay_that_demands_a_login_carries_packets_with_no_pause() {
    let scene = Scene::new(Policy { demands_auth: true, ..Policy::default() });
    let mut reader = scene.client();
    let mut writer = scene.client();
    writer.publish(TOPIC, packet(0));
    wait_until("the packet", || reader.take().contains(&packet(0)));
    assert_eq!((writer.reachable(), scene.relay.counts().events), (1, 1));
}

#[test]
fn repeats_and_a_second_process_cost_no_event_unless_the_relay_has_lost_it() {
    let scene = Scene::new(Policy::default());
    let mut first = scene.client();
    first.publish(TOPIC, packet(0));
    wait_until("the echo", || first.take().contains(&packet(0)));
    let mut second = scene.client();
    for _ in 0..5 {
        first.publish(TOPIC, packet(0));
        second.publish(TOPIC, packet(0));
    }
    // Events go in order, so any repeat would come before these.
    first.publish(TOPIC, packet(1));
    second.publish(TOPIC, packet(2));
    let mut seen = Vec::new();
    wait_until("both packets", || {
        seen.extend(first.take());
        seen.contains(&packet(1)) && seen.contains(&packet(2))
    });
    assert_eq!(scene.relay.counts().events, 3);

    drop(second);
    scene.relay.forget();
    scene.relay.hang_up();
    let mut reader = scene.client();
    scene.run_until("the lost packet", || reader.take().contains(&packet(0)));
}

#[test]
fn a_client_that_publishes_too_fast_is_slowed_down_and_never_banned() {
    let scene = Scene::new(Policy { events_a_minute: Some(8), ..Policy::default() });
    let mut client = scene.client();
    (0..20).for_each(|number| client.publish(TOPIC, packet(number)));
    wait_until("the limit", || reasons(&client) == ["rate-limited: too many events"]);
    assert_eq!(scene.relay.counts().events, 9);
    for number in 20..30 {
        scene.run_until("the echo", || {
            client.publish(TOPIC, packet(number));
            scene.clock.advance(TICK);
            client.take().contains(&packet(number))
        });
    }
    assert_eq!(scene.relay.counts().bans, 0);
}

#[test]
fn a_subscription_that_the_relay_closes_is_reported_and_made_again() {
    let scene = Scene::new(Policy::default());
    let mut reader = scene.client();
    scene.relay.set(Policy { closes_subscriptions: true, ..Policy::default() });
    wait_until("the complaint", || reasons(&reader) == ["error: shutting down idle subscription"]);
    assert_eq!(reader.reachable(), 0);

    scene.relay.set(Policy::default());
    let mut writer = scene.client();
    writer.publish(TOPIC, packet(0));
    scene.run_until("the packet", || reader.take().contains(&packet(0)));
    scene.run_until("the complaint to end", || reader.reachable() == 1);
}

#[test]
fn a_relay_that_falls_silent_is_reported_and_gets_what_it_missed_when_it_returns() {
    let scene = Scene::new(Policy::default());
    let mut client = scene.client();
    scene.relay.set(Policy { is_silent: true, ..Policy::default() });
    client.publish(TOPIC, packet(0));
    scene.run_until("the complaint", || reasons(&client) == ["it stopped answering"]);
    scene.relay.set(Policy::default());
    scene.run_until("the echo", || client.take().contains(&packet(0)));
}

#[test]
fn a_relay_that_is_added_gets_the_request_and_the_recent_packets() {
    let scene = Scene::new(Policy::default());
    let mut reader = scene.client();
    let mut writer = Nostr::connect(&[dead_relay()], None, scene.clock.clone());
    writer.follow(&[TOPIC]);
    writer.publish(TOPIC, packet(0));
    writer.add(&scene.relay.url());
    writer.add(&scene.relay.url());
    wait_until("the packet", || reader.take().contains(&packet(0)));
    reader.publish(TOPIC, packet(1));
    wait_until("the answer", || writer.take().contains(&packet(1)));
    assert_eq!(scene.relay.counts().connections, 2);

    for path in 0..30 {
        writer.add(&scene.relay.url().join(&path.to_string()).unwrap());
    }
    wait_until("sixteen relays", || (writer.reachable(), reasons(&writer).len()) == (15, 1));
    assert_eq!(scene.relay.counts().connections, 16);
}

#[test]
fn a_probe_passes_if_one_relay_gives_its_packet_back() {
    let scene = Scene::new(Policy { never_echoes: true, demands_auth: true, ..Policy::default() });
    let addresses = [dead_relay(), scene.relay.url()];
    probe(&mut *nostr()(&addresses), &addresses, &*clock::system()).block_on().unwrap();

    let addresses = [MemoryRelay::address()];
    let mut in_memory = MemoryRelay::default().connector()(&addresses);
    assert_eq!(probe(&mut *in_memory, &addresses, &*scene.clock).block_on(), Ok(Vec::new()));
}

#[test]
fn a_probe_that_fails_gives_each_relays_reason() {
    let scene = Scene::new(Policy { refuses_unknown_keys: true, ..Policy::default() });
    let addresses = [scene.relay.url(), dead_relay()];
    let connect = |addresses| Nostr::connect(addresses, None, scene.clock.clone());
    // Both refusals come while the clock stands still, so that a slow machine cannot turn them into silences.
    let mut client = connect(&addresses);
    client.publish(TOPIC, packet(0));
    wait_until("the complaints", || client.complaints().len() == 2);
    let start = scene.clock.uptime();
    let expected = format!(
        "no relay will carry the match ({}: blocked: unknown key; {}: it hung up)",
        addresses[0].authority(),
        addresses[1].authority()
    );
    assert_eq!(scene.probe(client, &addresses).unwrap_err().to_string(), expected);
    assert!(scene.clock.uptime() - start < Duration::from_secs(5));

    scene.relay.set(Policy { is_silent: true, ..Policy::default() });
    let error = scene.probe(connect(&addresses[..1]), &addresses[..1]).unwrap_err().to_string();
    assert!(error.contains(addresses[0].authority()) && error.contains("in time"), "{error}");
}

/// Prints how long a packet is held up by a connection that dies just after its last sign of life.
#[test]
#[ignore = "long"]
fn a_connection_that_dies_silently_is_replaced_in_real_time() {
    for _ in 0..3 {
        let relay = PublicRelay::start(Policy::default(), clock::system());
        let mut client = Nostr::connect(&[relay.url()], None, clock::system());
        client.follow(&[TOPIC]);
        client.publish(TOPIC, packet(0));
        wait_until("the echo", || client.take().contains(&packet(0)));
        relay.abandon_connections();
        let died = Instant::now();
        client.publish(TOPIC, packet(1));
        wait_until("the next echo", || client.take().contains(&packet(1)));
        println!("the packet arrived after {:.2?}", died.elapsed());
        assert_eq!(relay.counts().connections, 2);
    }
}
