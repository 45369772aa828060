//! `fog relay`: runs a relay and its mixer, and serves the page.

use std::net::{Ipv4Addr, SocketAddr};
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result};
use clap::{Args, ValueEnum};
use fogbound_relay::{AddressRange, ForwardingHeader, Server, Settings, Site, TrustedProxies};

use crate::cli::home::Home;
use crate::files::create_private_folder;
use crate::terminal::{FOG, note, say};

#[derive(Args)]
#[group(id = "relay-server")]
pub struct Options {
    /// The address and port. 0.0.0.0 lets in other machines, and port 0 picks a free one
    #[arg(long, value_name = "ADDRESS:PORT", default_value = "127.0.0.1:4617")]
    listen: SocketAddr,
    /// Also serve the web app from this folder, such as web/dist. Its visitors play over this relay
    #[arg(long, value_name = "FOLDER")]
    site: Option<PathBuf>,
    /// The megabytes of messages to keep. The oldest make way
    #[arg(long, value_name = "MB", default_value_t = (Server::DEFAULT_CAPACITY >> 20) as u16,
        value_parser = clap::value_parser!(u16).range(1..))]
    memory: u16,
    /// Keep the messages in this file across restarts [default: relay.sqlite in the data folder]
    #[arg(long, value_name = "FILE")]
    database: Option<PathBuf>,
    /// Keep the messages in memory alone
    #[arg(long, conflicts_with = "database")]
    no_database: bool,
    /// Take a client's address from the reverse proxy at this address, or in this range. Repeat it for more
    #[arg(long, value_name = "ADDRESS[/BITS]")]
    trusted_proxy: Vec<AddressRange>,
    /// The header in which that proxy names the client
    #[arg(
        long,
        value_name = "HEADER",
        default_value = "x-forwarded-for",
        ignore_case = true,
        requires = "trusted_proxy"
    )]
    forwarding_header: Header,
}

#[derive(Clone, Copy, ValueEnum)]
enum Header {
    XForwardedFor,
    Forwarded,
}

pub fn run(home: &Home, options: &Options) -> Result<()> {
    let header = match options.forwarding_header {
        Header::XForwardedFor => ForwardingHeader::XForwardedFor,
        Header::Forwarded => ForwardingHeader::Forwarded,
    };
    let site = options.site.as_deref().map(Site::read).transpose()?;
    let settings = Settings {
        site: site.map(Arc::new),
        capacity: usize::from(options.memory) << 20,
        database: database(home, options),
        report: Arc::new(|news| note(news)),
        proxies: TrustedProxies { ranges: options.trusted_proxy.clone(), header },
        ..Settings::default()
    };
    let server = Server::start_with(options.listen, settings)?;
    say(server.url())?;
    note(format!(
        "The relay and its mixer are up. Name them with `{FOG} host --relay`, and stop them with Ctrl-C."
    ));
    if options.site.is_some() {
        announce_page(server.address())?;
    }
    loop {
        std::thread::park();
    }
}

/// Prints the address at which a browser on this machine opens the page.
fn announce_page(mut address: SocketAddr) -> Result<()> {
    if !address.ip().is_loopback() {
        note(
            "Browsers on other machines need HTTPS for the page, so put a proxy for TLS in front of it.",
        );
    }
    if address.ip().is_unspecified() {
        address.set_ip(Ipv4Addr::LOCALHOST.into());
    }
    note("Open the page at:");
    say(format!("http://{address}/"))
}

/// The file for the events. A relay without a data folder runs without one, and says so.
fn database(home: &Home, options: &Options) -> Option<PathBuf> {
    if options.no_database || options.database.is_some() {
        return options.database.clone();
    }
    let explain = |error: &_| note(format!("Events are kept in memory alone: {error:#}."));
    Some(create_data_folder(home).inspect_err(explain).ok()?.join("relay.sqlite"))
}

/// Makes the data folder if it is missing, for its owner alone, since a journal may follow.
fn create_data_folder(home: &Home) -> Result<PathBuf> {
    let folder = home.data()?;
    create_private_folder(&folder).with_context(|| format!("cannot create {folder:?}"))?;
    Ok(folder)
}
