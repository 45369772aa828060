//! What a failed request means, and words for it that are safe to print.

use std::error::Error;
use std::iter;

use alloy::primitives::Bytes;
use alloy::rpc::json_rpc::ErrorPayload;
use alloy::transports::{TransportError, TransportErrorKind};
use fogbound_core::chain::{ChainError, Url};

/// The length from which a part of a URL may be a credential. A shorter one, such as `v2`, is none.
const SHORTEST_SECRET: usize = 6;

/// The engine's error for a failed request to the node at `url`.
pub fn translate(url: &Url, error: &TransportError) -> ChainError {
    let error = last_attempt(error);
    if let Some(data) = error.as_error_resp().and_then(revert_data) {
        return ChainError::Reverted(data);
    }
    let origin = url.origin().ascii_serialization();
    let cause = scrub(&root_cause(error).replace(url.as_str(), &origin), url);
    ChainError::Node(format!("the node at {origin} failed: {cause:.300}"))
}

fn root_cause(error: &TransportError) -> String {
    if error.as_transport_err().is_some_and(TransportErrorKind::is_timeout) {
        return "it did not answer in time".into();
    }
    let causes = iter::successors(Some(error as &dyn Error), |&error| error.source());
    causes.last().map(ToString::to_string).unwrap_or_default()
}

/// Removes whatever in `url` could be a credential, which a node may echo, and anything that a terminal
/// might act on.
fn scrub(text: &str, url: &Url) -> String {
    let parts = [url.path(), url.query().unwrap_or_default(), url.username()];
    let parts = parts.into_iter().flat_map(|part| part.split(['/', '&', '=']));
    let secrets = parts.filter(|part| part.len() >= SHORTEST_SECRET).chain(url.password());
    secrets
        .fold(text.to_owned(), |text, secret| text.replace(secret, "***"))
        .replace(|c: char| !c.is_ascii_graphic(), " ")
}

/// The error of a request's last attempt, which alloy wraps in one of its own when the retries run out.
fn last_attempt(error: &TransportError) -> &TransportError {
    let Some(TransportErrorKind::Custom(wrapper)) = error.as_transport_err() else { return error };
    wrapper.source().and_then(|source| source.downcast_ref()).unwrap_or(error)
}

/// The error data of a call that reverted.
///
/// Most nodes say "execution reverted". Older Nethermind says so only in a text in `data`.
fn revert_data(response: &ErrorPayload) -> Option<Bytes> {
    const VM_ERROR: i64 = -32015;
    if response.message.contains("revert") {
        return Some(response.as_revert_data().unwrap_or_default());
    }
    let text = response.try_data_as::<String>()?.ok().filter(|_| response.code == VM_ERROR)?;
    let data = text.split(' ').find(|word| word.starts_with("0x")).and_then(|hex| hex.parse().ok());
    data.or(text.to_lowercase().contains("revert").then(Bytes::new))
}

/// The HTTP status or JSON-RPC code, if the node answered at all.
pub fn status(error: &TransportError) -> Option<i64> {
    let error = last_attempt(error);
    let http = error.as_transport_err().and_then(|kind| kind.as_http_error());
    http.map(|http| http.status.into()).or(error.as_error_resp().map(|response| response.code))
}

/// Whether the node has asked us to slow down.
///
/// EIP-1474's code for "limit exceeded" also stands for too many logs, so the words decide.
pub fn is_rate_limit(error: &TransportError) -> bool {
    let signs = ["rate limit", "rate exceeded", "too many requests", "per second", "/second"];
    status(error) == Some(429) || says(error, &signs)
}

/// Whether the node answered with a no, and not just to slow us down.
pub fn is_refusal(error: &TransportError) -> bool {
    status(error).is_some() && !is_rate_limit(error)
}

/// Whether the same request is likely to work if it is simply made again: a gateway could not reach a
/// node, or a balancer picked one that has yet to get the block.
pub fn is_passing(error: &TransportError) -> bool {
    let signs = ["header not found", "hash not found", "block not found", "unknown block"];
    matches!(status(error), Some(502..=504)) || says(error, &signs)
}

/// Whether the node has refused because its answer would be too long.
pub fn is_too_large(error: &TransportError) -> bool {
    const LIMIT_EXCEEDED: i64 = -32005;
    let signs = ["more than", "too many", "too large", "too big", "exceed"];
    is_refusal(error)
        && (matches!(status(error), Some(413 | LIMIT_EXCEEDED)) || says(error, &signs))
}

/// Whether the node's message holds one of these phrases, in any case.
fn says(error: &TransportError, phrases: &[&str]) -> bool {
    let message = last_attempt(error).as_error_resp().map(|answer| answer.message.to_lowercase());
    message.is_some_and(|text| phrases.iter().any(|phrase| text.contains(phrase)))
}
