//! Reads the page's links to matches. A link is never fetched: all that it says is in its fragment.

use std::path::Path;

use anyhow::{Result, bail, ensure};
use fogbound_core::chain::Url;
use fogbound_core::relay::parse_address;

/// The schemes of a page's address, each with that of a relay on the same port.
const SCHEMES: [(&str, &str); 2] = [("http://", "ws://"), ("https://", "wss://")];
/// What a spectator's link has between its `#` and its invitation.
const WATCH_ROUTE: &str = "/watch/";

/// What somebody pasted in order to name a match.
#[derive(Debug, Default, PartialEq)]
pub(super) struct Pasted {
    /// The link's invitation, or else all that was pasted.
    pub text: String,
    /// The match key of a spectator's link.
    pub key: Option<String>,
    /// The relay at the link's own host and port. Whoever opens the link in a browser reaches it too.
    pub page_relay: Option<Url>,
}

impl Pasted {
    /// Takes a link apart, with any quotes and full stop around it. Any other text stays as it is.
    pub fn read(pasted: &str) -> Result<Self> {
        let as_it_is = Self { text: pasted.to_owned(), ..Self::default() };
        if Path::new(pasted).is_file() {
            return Ok(as_it_is);
        }
        let Some((page, fragment)) = pasted.split_once('#') else {
            let is_link = relay_beside(pasted).is_some();
            ensure!(!is_link, "this link is cut short: copy all of it, with what follows its #");
            return Ok(as_it_is);
        };
        let (invitation, key) = match fragment.strip_prefix(WATCH_ROUTE) {
            Some(rest) => rest.split_once('/').unwrap_or((rest, "")),
            None if fragment.starts_with("fog") => (fragment, ""),
            None => bail!(
                "this link holds no invitation: ask for the one that the page offers to share"
            ),
        };
        let key = key.replace(|c: char| !c.is_ascii_alphanumeric(), "");
        Ok(Self {
            text: invitation.to_owned(),
            key: Some(key).filter(|key| !key.is_empty()),
            page_relay: relay_beside(page),
        })
    }
}

/// The relay at the host and port of the first web address in a text.
fn relay_beside(text: &str) -> Option<Url> {
    let text = text.to_ascii_lowercase();
    let found = SCHEMES.iter().filter_map(|&(web, relay)| Some((text.find(web)?, web, relay)));
    let (at, web_scheme, relay_scheme) = found.min()?;
    let authority = text[at + web_scheme.len()..].split(['/', '\\', '?']).next()?;
    // This refuses a user name, with which a link could seem to lead to another host.
    parse_address(&format!("{relay_scheme}{authority}/")).ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_link_brings_the_relay_at_its_own_host_and_port_and_no_other() {
        for (link, relay) in [
            ("http://127.0.0.1:4617/#fog2x", Some("ws://127.0.0.1:4617/")),
            ("<HTTPS://Fog.example/a/index.html?b#fog2x>", Some("wss://fog.example/")),
            ("https://fog.example:443#fog2x", Some("wss://fog.example/")),
            ("https://fog.example/?to=http://127.0.0.1/#fog2x", Some("wss://fog.example/")),
            ("https://fog.example@127.0.0.1/#fog2x", None),
            ("fog.example/#fog2x", None),
            ("#fog2x http://127.0.0.1/", None),
        ] {
            let pasted = Pasted::read(link).unwrap();
            assert_eq!(pasted.page_relay.as_ref().map(Url::as_str), relay, "{link}");
            assert!(pasted.text.starts_with("fog2x"), "{link}");
        }
    }

    #[test]
    fn a_damaged_link_brings_only_its_own_text_and_a_relay_without_a_path() {
        let links = ["<https://fog.example:8/a?b#fog2x>", "http://[::1]/#/watch/fog2x/0xab"];
        testkit::fuzz::run("links", 20_000, &links.map(Vec::from), |link| {
            let link = String::from_utf8_lossy(link);
            let Ok(Pasted { text, key, page_relay }) = Pasted::read(&link) else { return false };
            assert!(link.contains(&text));
            assert!(key.is_none_or(|key| key.chars().all(|c| c.is_ascii_alphanumeric())));
            assert!(page_relay.is_none_or(|relay| relay.path() == "/" && relay.username() == ""));
            true
        });
    }

    #[test]
    fn a_spectators_link_may_bring_a_key() {
        for (fragment, key) in [
            ("/watch/fog2x", None),
            ("/watch/fog2x/\".", None),
            ("/watch/fog2x/0xab”.", Some("0xab")),
        ] {
            let pasted = Pasted::read(&format!("“https://fog.example/#{fragment}")).unwrap();
            assert_eq!((pasted.text.as_str(), pasted.key.as_deref()), ("fog2x", key));
        }
    }
}
