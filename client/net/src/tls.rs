//! The process's provider of cryptography for TLS, and the authorities that may vouch for a relay.

use std::sync::{Arc, LazyLock};

use rustls::client::Resumption;
use rustls::crypto::CryptoProvider;
use rustls::{ClientConfig, RootCertStore};

/// Makes ring the provider that rustls uses, unless the process has chosen one already.
///
/// This crate calls it by itself. Call it before making an HTTP client of your own.
#[allow(deprecated, reason = "ring has no post-quantum key exchange, but aws-lc is slow to build")]
pub fn install_tls_provider() {
    _ = rustls::crypto::ring::default_provider().install_default();
}

/// The settings for a relay's TLS. They trust Mozilla's authorities and the platform's.
///
/// `SSL_CERT_FILE` and `SSL_CERT_DIR` take the place of the platform's, which are read only once.
pub(crate) fn relay_config() -> Arc<ClientConfig> {
    static CONFIG: LazyLock<Arc<ClientConfig>> = LazyLock::new(|| {
        install_tls_provider();
        let mut roots = RootCertStore { roots: webpki_roots::TLS_SERVER_ROOTS.to_vec() };
        roots.add_parsable_certificates(rustls_native_certs::load_native_certs().certs);
        let provider = CryptoProvider::get_default().expect("one was just installed").clone();
        let builder =
            ClientConfig::builder_with_provider(provider).with_safe_default_protocol_versions();
        let builder = builder.expect("the provider has ciphers for TLS");
        let mut config = builder.with_root_certificates(roots).with_no_client_auth();
        // A resumed session would tell a mixer which of its other connections a ticket belongs to.
        config.resumption = Resumption::disabled();
        Arc::new(config)
    });
    CONFIG.clone()
}
