//! The process's provider of cryptography for TLS.

/// Makes ring the provider that rustls uses, unless the process has chosen one already.
///
/// This crate calls it by itself. Call it before making an HTTP client of your own.
#[allow(deprecated, reason = "ring has no post-quantum key exchange, but aws-lc is slow to build")]
pub fn install_tls_provider() {
    _ = rustls::crypto::ring::default_provider().install_default();
}
