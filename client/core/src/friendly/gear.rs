//! What a front end hands to a friendly match.

use std::sync::Arc;

use crate::clock::Clock;
use crate::journal::Journal;
use crate::keyring::Keyring;
use crate::relay::Connect;

/// All that a friendly match needs of its front end.
#[derive(Clone)]
pub struct Gear {
    /// Where moves and their secrets are kept.
    pub journal: Arc<Journal>,
    /// The player's personal keys. A match on Bulletproofs leaves it alone.
    pub keyring: Keyring,
    /// The way to relays.
    pub connect: Connect,
    /// The machine's time.
    pub clock: Arc<dyn Clock>,
}
