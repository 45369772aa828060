//! Why a relay is of no use at the moment.

use std::fmt;

use url::Url;

use crate::text::printable;

/// The most characters of a reason.
const LONGEST_REASON: usize = 160;

/// A relay that is refusing us or cannot be reached, and the cause.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Complaint {
    /// The relay's host, with its port unless that is the usual one. It holds no path and no credentials.
    pub relay: String,
    /// The cause, which may be the relay's own words. It is printable and short.
    pub reason: String,
    /// Whether the relay only wants us to wait.
    pub is_rate_limit: bool,
}

impl Complaint {
    /// A complaint about the relay at this address. The reason may be any text.
    pub fn new(relay: &Url, reason: &str) -> Self {
        let start: String = reason.chars().take(LONGEST_REASON).collect();
        let ending = if start.len() < reason.len() { "..." } else { "" };
        let reason = format!("{}{ending}", printable(&start).trim());
        Self { relay: name_of(relay), reason, is_rate_limit: false }
    }

    /// Whether it is about the relay at this address.
    pub fn is_about(&self, relay: &Url) -> bool {
        self.relay == name_of(relay)
    }
}

impl fmt::Display for Complaint {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}: {}", self.relay, self.reason)
    }
}

/// The complaints as one line.
pub(crate) fn joined(complaints: &[Complaint]) -> String {
    complaints.iter().map(Complaint::to_string).collect::<Vec<_>>().join("; ")
}

/// What a complaint calls the relay at this address.
pub(super) fn name_of(relay: &Url) -> String {
    let host = relay.host_str().unwrap_or_default();
    match relay.port() {
        Some(port) => format!("{host}:{port}"),
        None => host.to_owned(),
    }
}
