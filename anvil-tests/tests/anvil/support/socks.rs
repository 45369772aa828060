//! A SOCKS5 proxy (RFC 1928 and 1929) that takes every caller to one relay.

use std::io::{self, Read, Write};
use std::net::{SocketAddr, TcpListener, TcpStream};
use std::sync::{Arc, Mutex};
use std::thread;

use fogbound::chain::Url;

use super::relay::dead_relay;

/// The type of an address that is a host name.
const NAME: u8 = 3;
/// The type of an IPv4 address.
const IPV4: u8 = 1;
/// The method of logging in with a name and a password.
const PASSWORD: u8 = 2;

/// A running proxy on loopback.
pub struct Socks {
    pub address: SocketAddr,
    /// A relay's address that leads somewhere only through the proxy.
    pub hidden_relay: Url,
    calls: Arc<Mutex<Vec<Call>>>,
}

/// What one connection asked of the proxy.
#[derive(Clone, Debug, PartialEq)]
pub struct Call {
    pub host: String,
    pub password: Vec<u8>,
}

impl Socks {
    pub fn to(relay: &Url) -> Self {
        let target = relay.socket_addrs(|| None).unwrap()[0];
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let mut hidden_relay = dead_relay();
        hidden_relay.set_host(Some("localhost")).unwrap();
        let proxy =
            Self { address: listener.local_addr().unwrap(), hidden_relay, calls: Arc::default() };
        let calls = proxy.calls.clone();
        thread::spawn(move || {
            for client in listener.incoming().flatten() {
                let calls = calls.clone();
                thread::spawn(move || serve(client, target, &calls));
            }
        });
        proxy
    }

    /// The flag with which `fog` uses this proxy.
    pub fn flag(&self) -> String {
        format!("--proxy socks5h://{}", self.address)
    }

    /// The connections so far.
    pub fn calls(&self) -> Vec<Call> {
        self.calls.lock().unwrap().clone()
    }
}

fn serve(mut client: TcpStream, target: SocketAddr, calls: &Mutex<Vec<Call>>) -> io::Result<u64> {
    let mut password = Vec::new();
    if read_string(&mut client, 1)?.contains(&PASSWORD) {
        client.write_all(&[5, PASSWORD])?;
        let _user = read_string(&mut client, 1)?;
        password = read_string(&mut client, 0)?;
        client.write_all(&[1, 0])?;
    } else {
        client.write_all(&[5, 0])?;
    }
    let host = match read(&mut client, 4)?[3] {
        NAME => String::from_utf8(read_string(&mut client, 0)?).unwrap(),
        IPV4 => format!("{:?}", read(&mut client, 4)?),
        _ => format!("{:?}", read(&mut client, 16)?),
    };
    let _port = read(&mut client, 2)?;
    calls.lock().unwrap().push(Call { host, password });
    client.write_all(&[5, 0, 0, IPV4, 0, 0, 0, 0, 0, 0])?;

    let mut server = TcpStream::connect(target)?;
    let mut from = server.try_clone()?;
    let mut to = client.try_clone()?;
    thread::spawn(move || io::copy(&mut from, &mut to));
    io::copy(&mut client, &mut server)
}

fn read(stream: &mut TcpStream, length: usize) -> io::Result<Vec<u8>> {
    let mut bytes = vec![0; length];
    stream.read_exact(&mut bytes).map(|()| bytes)
}

/// Skips some bytes, and reads a string that starts with its length.
fn read_string(stream: &mut TcpStream, skipped: usize) -> io::Result<Vec<u8>> {
    let length = read(stream, skipped + 1)?[skipped];
    read(stream, length.into())
}
