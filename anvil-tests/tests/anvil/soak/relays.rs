//! The policies that a game's relays take up, and a seat that keeps its packets back.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::task::{Context, Poll};
use std::time::Duration;

use alloy::primitives::{B256, Bytes};
use fogbound::chain::Url;
use fogbound::relay::{Batch, Complaint, Connect, Relays, Ticket};
use rand::Rng;
use rand::seq::SliceRandom;

use super::log::Fault::{self, *};
use crate::support::{Policy, PublicRelay};

/// Has a relay do something that public ones do, and tells what.
pub fn spoil(relay: &PublicRelay, dice: &mut impl Rng) -> Fault {
    let faults = [
        RelayRefusesKeys,
        RelayLimitsRate,
        RelayBans,
        RelayDemandsAuth,
        RelayClosesSubscriptions,
        RelayDiesSilently,
        RelayForgets,
    ];
    let fault = *faults.choose(dice).unwrap();
    relay.set(Policy {
        refuses_unknown_keys: fault == RelayRefusesKeys,
        events_a_minute: matches!(fault, RelayLimitsRate | RelayBans).then_some(8),
        shares_limit: fault == RelayBans || dice.r#gen(),
        demands_auth: fault == RelayDemandsAuth,
        closes_subscriptions: fault == RelayClosesSubscriptions,
        never_echoes: false,
        is_silent: fault == RelayDiesSilently && dice.r#gen(),
    });
    match fault {
        RelayBans => relay.ban_address(),
        RelayDiesSilently => relay.abandon_connections(),
        RelayForgets => {
            relay.forget();
            relay.hang_up();
        }
        _ => {}
    }
    fault
}

/// Connects as `connect` does, but publishes nothing while `is_mute` is set.
pub fn with_mute(connect: Connect, is_mute: Arc<AtomicBool>) -> Connect {
    Arc::new(move |urls| Box::new(Muting { relays: connect(urls), is_mute: is_mute.clone() }))
}

struct Muting {
    relays: Box<dyn Relays>,
    is_mute: Arc<AtomicBool>,
}

impl Relays for Muting {
    fn publish(&mut self, topic: B256, packet: Bytes) {
        if !self.is_mute.load(Ordering::SeqCst) {
            self.relays.publish(topic, packet);
        }
    }

    fn add(&mut self, relay: &Url) {
        self.relays.add(relay);
    }

    fn follow(&mut self, topics: &[B256]) {
        self.relays.follow(topics);
    }

    fn post(&mut self, topic: B256, packet: Bytes, lifetime: Duration) {
        self.relays.post(topic, packet, lifetime);
    }

    fn poll_settled(&mut self, context: &mut Context<'_>) -> Poll<()> {
        self.relays.poll_settled(context)
    }

    fn mix(&mut self, ticket: &Ticket) {
        self.relays.mix(ticket);
    }

    fn batch(&mut self) -> Option<Batch> {
        self.relays.batch()
    }

    fn take(&mut self) -> Vec<Bytes> {
        self.relays.take()
    }

    fn reachable(&self) -> usize {
        self.relays.reachable()
    }

    fn complaints(&self) -> Vec<Complaint> {
        self.relays.complaints()
    }

    fn poll_news(&mut self, context: &mut Context<'_>) -> Poll<()> {
        self.relays.poll_news(context)
    }
}
