//! Counts connections, in all and by where they come from.

use std::collections::HashMap;
use std::net::{IpAddr, Ipv6Addr};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::limits::{MOST_CONNECTIONS, MOST_FROM_ONE_ADDRESS};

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

/// The connections of one relay. Its clones count together.
#[derive(Clone, Default)]
pub struct Admissions(Arc<Mutex<Counts>>);

#[derive(Default)]
struct Counts {
    all: usize,
    by_origin: HashMap<Origin, usize>,
}

/// One connection's place, which is given up when this is dropped.
pub struct Place {
    admissions: Admissions,
    origin: Option<Origin>,
}

impl Admissions {
    /// A place for one more connection from anywhere, if there is one.
    pub fn admit(&self) -> Option<Place> {
        let mut counts = self.counts();
        (counts.all < MOST_CONNECTIONS).then(|| {
            counts.all += 1;
            Place { admissions: self.clone(), origin: None }
        })
    }

    fn counts(&self) -> MutexGuard<'_, Counts> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Place {
    /// Counts the connection against its origin, unless it does already. Returns whether that has room.
    ///
    /// Loopback always has, since a proxy that names no addresses brings everyone from there.
    pub fn settle(&mut self, origin: Origin) -> bool {
        if self.origin.is_none() {
            let mut counts = self.admissions.counts();
            let count = counts.by_origin.entry(origin).or_default();
            if origin.0.is_loopback() || *count < MOST_FROM_ONE_ADDRESS {
                *count += 1;
                self.origin = Some(origin);
            }
        }
        self.origin.is_some()
    }
}

impl Drop for Place {
    fn drop(&mut self) {
        let mut counts = self.admissions.counts();
        counts.all -= 1;
        let Some(origin) = self.origin else { return };
        counts.by_origin.entry(origin).and_modify(|count| *count -= 1);
        counts.by_origin.retain(|_, count| *count > 0);
    }
}
