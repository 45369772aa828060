mod anvil;
mod duel;
mod friends;
mod high_card;
mod powers;
mod proxy;

pub use anvil::{Anvil, FACTORY, number};
pub use duel::{BOND, CLOCK, Duel, STAKE, keys, stakes};
pub use friends::{Friends, POWERS, Person, Process, SEPOLIA, copy_folder, shown_limit};
pub use high_card::HighCard;
pub use powers::TestPowers;
pub use proxy::{Proxy, Verdict};

/// A relay on a free loopback port.
pub fn relay() -> fogbound::relay::Server {
    let address = (std::net::Ipv4Addr::LOCALHOST, 0).into();
    fogbound::relay::Server::start(address, fogbound::relay::Server::DEFAULT_CAPACITY).unwrap()
}
