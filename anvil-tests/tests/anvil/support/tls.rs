//! TLS in front of a server on loopback, with a certificate from an authority that the test makes.

use std::fs;
use std::path::PathBuf;
use std::sync::Arc;

use fogbound::chain::Url;
use rcgen::{BasicConstraints, CertificateParams, CertifiedIssuer, DnType, IsCa, KeyPair};
use tempfile::TempDir;
use tokio::net::{TcpListener, TcpStream};
use tokio::runtime::{Builder, Runtime};
use tokio_rustls::TlsAcceptor;
use tokio_rustls::rustls::ServerConfig;
use tokio_rustls::rustls::crypto::ring;
use tokio_rustls::rustls::pki_types::PrivateKeyDer;

/// A new certificate authority, and the proxies that have a certificate from it. They stop when this is dropped.
pub struct Authority {
    acceptor: TlsAcceptor,
    folder: TempDir,
    runtime: Runtime,
}

impl Authority {
    pub fn new() -> Self {
        let mut root = CertificateParams::default();
        root.distinguished_name.push(DnType::CommonName, format!("Test {}", rand::random::<u64>()));
        root.is_ca = IsCa::Ca(BasicConstraints::Unconstrained);
        let root = CertifiedIssuer::self_signed(root, KeyPair::generate().unwrap()).unwrap();
        let folder = TempDir::new().unwrap();
        fs::write(folder.path().join("root.pem"), root.pem()).unwrap();

        let key = KeyPair::generate().unwrap();
        let leaf = CertificateParams::new(["127.0.0.1".to_owned()]).unwrap();
        let chain = vec![leaf.signed_by(&key, &root).unwrap().der().clone()];
        #[allow(
            deprecated,
            reason = "ring has no post-quantum key exchange, which a test does not need"
        )]
        let config = ServerConfig::builder_with_provider(Arc::new(ring::default_provider()))
            .with_safe_default_protocol_versions()
            .unwrap()
            .with_no_client_auth()
            .with_single_cert(chain, PrivateKeyDer::Pkcs8(key.serialize_der().into()))
            .unwrap();
        let runtime = Builder::new_multi_thread().worker_threads(1).enable_all().build().unwrap();
        Self { acceptor: Arc::new(config).into(), folder, runtime }
    }

    /// The file with its certificate, for `SSL_CERT_FILE`.
    pub fn certificate(&self) -> PathBuf {
        self.folder.path().join("root.pem")
    }

    /// Starts a proxy for TLS in front of a server, and gives its address under this scheme.
    pub fn front(&self, scheme: &str, server: &Url) -> Url {
        let listener = self.runtime.block_on(TcpListener::bind("127.0.0.1:0")).unwrap();
        let url = format!("{scheme}://{}", listener.local_addr().unwrap()).parse().unwrap();
        let acceptor = self.acceptor.clone();
        let server = server.authority().to_owned();
        self.runtime.spawn(async move {
            while let Ok((client, _)) = listener.accept().await {
                tokio::spawn(pass_on(client, acceptor.clone(), server.clone()));
            }
        });
        url
    }
}

async fn pass_on(client: TcpStream, acceptor: TlsAcceptor, server: String) -> std::io::Result<()> {
    client.set_nodelay(true)?;
    let mut client = acceptor.accept(client).await?;
    let mut server = TcpStream::connect(server).await?;
    server.set_nodelay(true)?;
    tokio::io::copy_bidirectional(&mut client, &mut server).await.map(drop)
}
