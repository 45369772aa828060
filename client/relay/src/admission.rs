//! Counts connections, in all and by where they come from.

use std::collections::HashMap;
use std::net::{IpAddr, Ipv6Addr};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::limits::{MOST_CONNECTIONS, MOST_DOWNLOADS_FROM_ONE_ADDRESS, MOST_FROM_ONE_ADDRESS};

/// Where a client is, as far as limits go: an IPv4 address, or the /64 that one subscriber to IPv6 gets.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Origin(IpAddr);

impl Origin {
    /// The origin to which an address belongs.
    pub fn of(address: IpAddr) -> Self {
        match address.to_canonical() {
            IpAddr::V6(address) if !address.is_loopback() => {
                Self(Ipv6Addr::from_bits(address.to_bits() >> 64 << 64).into())
            }
            address => Self(address),
        }
    }
}

/// What a connection is for. An address has an allowance for each, so loading the page costs it no seat.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Purpose {
    Relay,
    Site,
}

impl Purpose {
    fn most_from_one_address(self) -> usize {
        match self {
            Self::Relay => MOST_FROM_ONE_ADDRESS,
            Self::Site => MOST_DOWNLOADS_FROM_ONE_ADDRESS,
        }
    }
}

/// The connections of one relay. Its clones count together.
#[derive(Clone, Default)]
pub struct Admissions(Arc<Mutex<Counts>>);

#[derive(Default)]
struct Counts {
    all: usize,
    by_origin: HashMap<(Origin, Purpose), usize>,
}

impl Counts {
    /// Stops counting a connection against an allowance, if it was counted against one.
    fn release(&mut self, allowance: Option<(Origin, Purpose)>) {
        let Some(allowance) = allowance else { return };
        self.by_origin.entry(allowance).and_modify(|count| *count -= 1);
        self.by_origin.retain(|_, count| *count > 0);
    }
}

/// One connection's place, which is given up when this is dropped.
pub struct Place {
    admissions: Admissions,
    /// The allowance against which it counts.
    allowance: Option<(Origin, Purpose)>,
}

impl Admissions {
    /// A place for one more connection from anywhere, if there is one.
    pub fn admit(&self) -> Option<Place> {
        let mut counts = self.counts();
        (counts.all < MOST_CONNECTIONS).then(|| {
            counts.all += 1;
            Place { admissions: self.clone(), allowance: None }
        })
    }

    fn counts(&self) -> MutexGuard<'_, Counts> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Place {
    /// Counts the connection against its origin's allowance for a purpose, in place of any other. Returns
    /// whether that has room.
    ///
    /// Loopback always has, since a proxy that names no addresses brings everyone from there.
    pub fn settle(&mut self, origin: Origin, purpose: Purpose) -> bool {
        let mut counts = self.admissions.counts();
        counts.release(self.allowance.take());
        let count = counts.by_origin.entry((origin, purpose)).or_default();
        if origin.0.is_loopback() || *count < purpose.most_from_one_address() {
            *count += 1;
            self.allowance = Some((origin, purpose));
        }
        self.allowance.is_some()
    }
}

impl Drop for Place {
    fn drop(&mut self) {
        let mut counts = self.admissions.counts();
        counts.all -= 1;
        counts.release(self.allowance);
    }
}
