//! Finds a client's address behind the proxies that the relay's operator trusts.

use std::net::{IpAddr, SocketAddr};
use std::str::FromStr;

use ipnet::IpNet;

/// One IP address, such as `127.0.0.1`, or a range of them, such as `10.0.0.0/8`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct AddressRange(IpNet);

/// A text is no [`AddressRange`].
#[derive(Debug, thiserror::Error)]
#[error("this is neither an IP address nor a range such as 10.0.0.0/8")]
pub struct NotARange;

impl FromStr for AddressRange {
    type Err = NotARange;

    fn from_str(text: &str) -> Result<Self, NotARange> {
        let single = text.parse().map(|address: IpAddr| address.to_canonical().into());
        single.or_else(|_| text.parse()).map(Self).map_err(|_| NotARange)
    }
}

/// The header to which proxies add the address that a request came from.
///
/// Only one is read. A proxy passes on the other as the client wrote it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum ForwardingHeader {
    /// `X-Forwarded-For`.
    #[default]
    XForwardedFor,
    /// `Forwarded`, of RFC 7239.
    Forwarded,
}

impl ForwardingHeader {
    /// The header's name.
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::XForwardedFor => "x-forwarded-for",
            Self::Forwarded => "forwarded",
        }
    }

    /// The address in one of the header's entries.
    fn address_in(self, entry: &str) -> Option<IpAddr> {
        let node = match self {
            Self::XForwardedFor => entry,
            Self::Forwarded => {
                let mut pairs = entry.split(';').filter_map(|pair| pair.split_once('='));
                pairs.find(|(name, _)| name.trim().eq_ignore_ascii_case("for"))?.1
            }
        };
        let node = node.trim().trim_matches('"');
        let with_port = node.parse().map(|address: SocketAddr| address.ip());
        with_port.or_else(|_| node.trim_matches(['[', ']']).parse()).ok()
    }
}

/// The proxies whose word on a client's address counts. By default there are none.
#[derive(Clone, Debug, Default)]
pub struct TrustedProxies {
    /// The addresses from which they connect.
    pub ranges: Vec<AddressRange>,
    /// The header that they write.
    pub header: ForwardingHeader,
}

impl TrustedProxies {
    /// Whether this is the address of a trusted proxy.
    pub(crate) fn include(&self, address: IpAddr) -> bool {
        self.ranges.iter().any(|range| range.0.contains(&address.to_canonical()))
    }

    /// The address of the client behind `peer`, given the header's entries with commas between them.
    ///
    /// They are read from the right, for as long as a trusted proxy wrote them. The rest may be the client's lies.
    pub(crate) fn client_behind(&self, peer: IpAddr, entries: &str) -> IpAddr {
        let mut entries = entries.rsplit(',');
        let mut client = peer;
        while self.include(client)
            && let Some(named) = entries.next().and_then(|entry| self.header.address_in(entry))
        {
            client = named;
        }
        client
    }
}
