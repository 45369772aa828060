//! Requests to a node over HTTP or a WebSocket: time limits, back-off, reconnection, and errors that
//! are safe to print.

use std::error::Error;
use std::net::IpAddr;
use std::sync::{Mutex, PoisonError};
use std::time::Duration;
use std::{iter, thread};

use alloy::primitives::Bytes;
use alloy::providers::{RootProvider, WsConnect};
use alloy::rpc::client::{ClientBuilder, RpcClient};
use alloy::rpc::json_rpc::ErrorPayload;
use alloy::transports::{TransportError, TransportErrorKind, TransportResult};
use reqwest::Url;
use tokio::runtime::Runtime;

use super::ChainError;

const REQUEST_TIMEOUT: Duration = Duration::from_secs(10);
/// The pauses after a node has asked us to slow down, in milliseconds.
const BACK_OFF: [u64; 5] = [250, 500, 1000, 2000, 4000];
/// A shorter part of a URL, such as `v2`, is no credential.
const SHORTEST_SECRET: usize = 6;

/// Whether `url` names this machine by a loopback address or as `localhost`.
pub fn is_loopback(url: &Url) -> bool {
    let host = url.host_str().unwrap_or_default().trim_matches(['[', ']']);
    host == "localhost" || host.parse().is_ok_and(|address: IpAddr| address.is_loopback())
}

pub struct Connection {
    url: Url,
    /// None until the next request connects.
    provider: Mutex<Option<RootProvider>>,
    runtime: Runtime,
}

impl Connection {
    pub fn new(url: Url) -> Result<Self, ChainError> {
        if !["http", "https", "ws", "wss"].contains(&url.scheme()) {
            return Err(ChainError::Node(
                "an RPC address starts with https, http, wss or ws".into(),
            ));
        }
        // A thread of its own answers a WebSocket's pings while a player thinks.
        let runtime =
            tokio::runtime::Builder::new_multi_thread().worker_threads(1).enable_all().build();
        let runtime = runtime.map_err(|error| ChainError::Node(error.to_string()))?;
        Ok(Self { url, provider: Mutex::default(), runtime })
    }

    pub fn ask<T>(
        &self,
        request: impl AsyncFn(RootProvider) -> TransportResult<T>,
    ) -> Result<T, ChainError> {
        self.ask_raw(request).map_err(|error| self.translate(&error))
    }

    pub fn ask_raw<T>(
        &self,
        request: impl AsyncFn(RootProvider) -> TransportResult<T>,
    ) -> TransportResult<T> {
        let mut pauses = BACK_OFF.into_iter();
        loop {
            let attempt = async { request(self.provider().await?).await };
            let answer = self
                .runtime
                .block_on(async { tokio::time::timeout(REQUEST_TIMEOUT, attempt).await });
            let error = match answer {
                Ok(Ok(answer)) => return Ok(answer),
                Ok(Err(error)) => error,
                Err(_) => TransportErrorKind::custom_str("it did not answer in time"),
            };
            match pauses.next().filter(|_| is_rate_limit(&error)) {
                Some(pause) => thread::sleep(Duration::from_millis(pause)),
                None => {
                    self.slot().take_if(|_| status(&error).is_none());
                    return Err(error);
                }
            }
        }
    }

    fn slot(&self) -> std::sync::MutexGuard<'_, Option<RootProvider>> {
        self.provider.lock().unwrap_or_else(PoisonError::into_inner)
    }

    async fn provider(&self) -> TransportResult<RootProvider> {
        if let Some(provider) = self.slot().clone() {
            return Ok(provider);
        }
        let client = if self.url.scheme().starts_with("ws") {
            let socket = WsConnect::new(self.url.as_str()).with_max_retries(1);
            ClientBuilder::default().ws(socket).await?
        } else {
            // A redirect or a proxy could take a loopback address off this machine.
            let mut http = reqwest::Client::builder().redirect(reqwest::redirect::Policy::none());
            if is_loopback(&self.url) {
                http = http.no_proxy();
            }
            if self.url.scheme() == "http" {
                http = http.tls_certs_only([]);
            }
            let http = http.build().map_err(TransportErrorKind::custom)?;
            RpcClient::new_http_with_client(http, self.url.clone())
        };
        Ok(self.slot().insert(RootProvider::new(client)).clone())
    }

    /// The message leaves out whatever in the URL could be a credential, even if the node echoes
    /// it, and anything that a terminal might act on.
    pub fn translate(&self, error: &TransportError) -> ChainError {
        if let Some(data) = error.as_error_resp().and_then(revert_data) {
            return ChainError::Reverted(data);
        }
        let causes = iter::successors(Some(error as &dyn Error), |&error| error.source());
        let cause = causes.last().map(ToString::to_string).unwrap_or_default();
        let (url, origin) = (&self.url, self.url.origin().ascii_serialization());
        let parts = [url.path(), url.query().unwrap_or_default(), url.username()];
        let parts = parts.into_iter().flat_map(|part| part.split(['/', '&', '=']));
        let secrets = parts.filter(|part| part.len() >= SHORTEST_SECRET).chain(url.password());
        let cause = secrets
            .fold(cause.replace(url.as_str(), &origin), |text, secret| text.replace(secret, "***"))
            .replace(|c: char| !c.is_ascii_graphic(), " ");
        ChainError::Node(format!("the node at {origin} failed: {cause:.300}"))
    }
}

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
fn status(error: &TransportError) -> Option<i64> {
    let http = error.as_transport_err().and_then(|kind| kind.as_http_error());
    http.map(|http| http.status.into()).or(error.as_error_resp().map(|response| response.code))
}

/// EIP-1474's code for "limit exceeded" also stands for too many logs, so the words decide.
fn is_rate_limit(error: &TransportError) -> bool {
    let message = error.as_error_resp().map(|response| response.message.to_lowercase());
    let signs = ["rate limit", "rate exceeded", "too many requests", "per second", "/second"];
    status(error) == Some(429)
        || message.is_some_and(|text| signs.iter().any(|sign| text.contains(sign)))
}

/// Whether the node answered with a no, and not just to slow us down.
pub fn is_refusal(error: &TransportError) -> bool {
    status(error).is_some() && !is_rate_limit(error)
}
