//! What the tests share.

mod anvil;
mod battleship_match;
mod deadline;
mod friends;
mod high_card;
mod news;
mod powers;
mod process;
mod program;
mod proxy;
mod public_relay;
mod python_relay;
mod relay;
mod socks;
mod tls;

pub use anvil::{Anvil, FACTORY, SEPOLIA, ask, connect, number};
pub use battleship_match::{BOND, BattleshipMatch, CLOCK, STAKE, guests, keys, stakes};
pub use deadline::{Deadline, LONGEST_WAIT, wait_until};
pub use friends::{Friends, POWERS, Person, copy_folder, shown_limit, shown_winnings};
pub use high_card::HighCard;
pub use news::wait_for_news;
pub use powers::TestPowers;
pub use process::Process;
pub use program::Program;
pub use proxy::{Proxy, Verdict, decode_transaction};
pub use public_relay::{Policy, PublicRelay};
pub use python_relay::PythonRelay;
pub use relay::{NostrSocket, dead_relay, event, nostr, relay};
pub use socks::Socks;
pub use tls::Authority;
