mod anvil;
mod duel;
mod proxy;

pub use anvil::Anvil;
pub use duel::{BOND, CLOCK, Duel, STAKE, keys, stakes};
pub use proxy::{Proxy, Verdict};
