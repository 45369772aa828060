//! A node and a relay on loopback, for the module to connect to.

use std::io::{self, BufRead, BufReader};
use std::process::Stdio;
use std::thread;

use fogbound_relay::Server;

use super::module::Running;

/// An anvil, which stops when this is dropped.
pub struct Anvil {
    address: String,
    _process: Running,
}

impl Anvil {
    /// Starts one on a free port.
    pub fn start() -> Self {
        let mut command = testkit::tool("anvil");
        command.args(["--host", "127.0.0.1", "--port", "0"]).stdout(Stdio::piped());
        let process = command.spawn().unwrap_or_else(|_| panic!("{}", testkit::missing("anvil")));
        let mut process = Running(process);
        let mut output = BufReader::new(process.0.stdout.take().unwrap());
        let address = (&mut output)
            .lines()
            .find_map(|line| line.unwrap().strip_prefix("Listening on ").map(str::to_owned))
            .expect("anvil says where it listens");
        // It would stall on a full pipe.
        thread::spawn(move || io::copy(&mut output, &mut io::sink()));
        Self { address, _process: process }
    }

    /// Its address for `http` or `ws`.
    pub fn url(&self, scheme: &str) -> String {
        format!("{scheme}://{}", self.address)
    }
}

/// Starts a relay on a free port.
pub fn relay() -> Server {
    Server::start(([127, 0, 0, 1], 0).into(), Server::DEFAULT_CAPACITY).unwrap()
}
