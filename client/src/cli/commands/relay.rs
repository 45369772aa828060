//! `fog relay`: runs a relay and its mixer.

use std::net::SocketAddr;

use anyhow::Result;
use clap::Args;
use fogbound_relay::Server;

use crate::terminal::{FOG, note, say};

#[derive(Args)]
#[group(id = "relay-server")]
pub struct Options {
    /// The address and port. 0.0.0.0 lets in other machines, and port 0 picks a free one
    #[arg(long, value_name = "ADDRESS:PORT", default_value = "127.0.0.1:4617")]
    listen: SocketAddr,
    /// The megabytes of messages to keep. The oldest make way
    #[arg(long, value_name = "MB", default_value_t = (Server::DEFAULT_CAPACITY >> 20) as u16,
        value_parser = clap::value_parser!(u16).range(1..))]
    memory: u16,
}

pub fn run(options: &Options) -> Result<()> {
    let server = Server::start(options.listen, usize::from(options.memory) << 20)?;
    say(server.url())?;
    note(format!(
        "The relay and its mixer are up. Name them with `{FOG} host --relay`, and stop them with Ctrl-C."
    ));
    loop {
        std::thread::park();
    }
}
