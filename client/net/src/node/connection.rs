//! Requests to a node over HTTP or a WebSocket: time limits, back-off and reconnection.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use alloy::providers::{RootProvider, WsConnect};
use alloy::rpc::client::{ClientBuilder, RpcClient};
use alloy::transports::layers::{RetryBackoffLayer, RetryPolicy, TimeoutLayer};
use alloy::transports::{TransportError, TransportErrorKind, TransportResult};
use fogbound_core::chain::{ChainError, Url};
use fogbound_core::clock::Clock;
use fogbound_core::wake::within;

use super::failure;
use crate::runtime;

/// The time limit of one attempt at a request, and of opening a WebSocket.
const TIMEOUT: Duration = Duration::from_secs(10);
/// The first pause after a node has asked us to slow down. Each further one is twice as long.
const FIRST_PAUSE: Duration = Duration::from_millis(250);
const MOST_RETRIES: u32 = 5;

/// The way to one node. It connects when it is first used, and again after the node has failed to answer.
pub struct Connection {
    url: Url,
    clock: Arc<dyn Clock>,
    /// The open connection, if there is one.
    provider: Mutex<Option<RootProvider>>,
}

impl Connection {
    /// Checks the address, and connects to nothing yet.
    pub fn new(url: Url, clock: Arc<dyn Clock>) -> Result<Self, ChainError> {
        if !["http", "https", "ws", "wss"].contains(&url.scheme()) {
            return Err(ChainError::UnknownScheme);
        }
        Ok(Self { url, clock, provider: Mutex::default() })
    }

    /// The clock for waits between requests.
    pub fn clock(&self) -> &dyn Clock {
        &*self.clock
    }

    /// Makes a request.
    pub async fn ask<T>(
        &self,
        request: impl AsyncFnOnce(RootProvider) -> TransportResult<T>,
    ) -> Result<T, ChainError> {
        self.ask_raw(request).await.map_err(|error| self.translate(&error))
    }

    /// Makes a request, and gives alloy's error. That may hold credentials until it is translated.
    pub async fn ask_raw<T>(
        &self,
        request: impl AsyncFnOnce(RootProvider) -> TransportResult<T>,
    ) -> TransportResult<T> {
        let answer = runtime::enter(async { request(self.provider().await?).await }).await;
        if answer.as_ref().is_err_and(|error| failure::status(error).is_none()) {
            *self.slot() = None;
        }
        answer
    }

    /// The engine's error for one of [`Self::ask_raw`].
    pub fn translate(&self, error: &TransportError) -> ChainError {
        failure::translate(&self.url, error)
    }

    fn slot(&self) -> MutexGuard<'_, Option<RootProvider>> {
        self.provider.lock().unwrap_or_else(PoisonError::into_inner)
    }

    async fn provider(&self) -> TransportResult<RootProvider> {
        if let Some(provider) = self.slot().clone() {
            return Ok(provider);
        }
        let provider = RootProvider::new(self.connect().await?);
        Ok(self.slot().insert(provider).clone())
    }

    async fn connect(&self) -> TransportResult<RpcClient> {
        #[cfg(not(target_family = "wasm"))]
        crate::tls::install_tls_provider();
        // With no limit on compute units, the policy alone sets the pauses.
        let retries = RetryBackoffLayer::new_with_policy(MOST_RETRIES, 0, u64::MAX, PassingOnly);
        let builder = ClientBuilder::default().layer(retries).layer(TimeoutLayer::new(TIMEOUT));
        if self.url.scheme().starts_with("ws") {
            let socket = WsConnect::new(self.url.as_str()).with_max_retries(1);
            let client = within(self.clock(), TIMEOUT, builder.ws(socket)).await;
            client.unwrap_or(Err(TransportErrorKind::timeout(TIMEOUT)))
        } else {
            let http = http_client(&self.url).map_err(TransportErrorKind::custom)?;
            Ok(builder.http_with_client(http, self.url.clone()))
        }
    }
}

/// An HTTP client for the node at `url`.
#[cfg(not(target_family = "wasm"))]
fn http_client(url: &Url) -> reqwest::Result<reqwest::Client> {
    // A redirect or a proxy could take a loopback address off this machine.
    let mut http = reqwest::Client::builder().redirect(reqwest::redirect::Policy::none());
    if fogbound_core::chain::is_loopback(url) {
        http = http.no_proxy();
    }
    if url.scheme() == "http" {
        http = http.tls_certs_only([]);
    }
    http.build()
}

/// An HTTP client over JavaScript's `fetch`, which decides on redirects and proxies by itself.
#[cfg(target_family = "wasm")]
fn http_client(_: &Url) -> reqwest::Result<reqwest::Client> {
    reqwest::Client::builder().build()
}

/// Repeats a request when the node has asked us to slow down, or when another back end may serve it. Any other
/// failure is for the caller to judge.
#[derive(Clone, Debug)]
struct PassingOnly;

impl RetryPolicy for PassingOnly {
    fn should_retry(&self, error: &TransportError) -> bool {
        failure::is_rate_limit(error) || failure::is_passing(error)
    }

    fn backoff_hint(&self, _: &TransportError) -> Option<Duration> {
        Some(FIRST_PAUSE)
    }

    /// The first retry has the number 1.
    fn backoff_hint_with_retry_count(
        &self,
        error: &TransportError,
        retry: u32,
    ) -> Option<Duration> {
        let first = if failure::is_rate_limit(error) { FIRST_PAUSE } else { FIRST_PAUSE / 10 };
        Some(first * 2u32.pow(retry.saturating_sub(1)))
    }
}
