//! How long a match can last, if its players take all the time that they are allowed.

use super::pricing::MOST_RETURNS;
use crate::arena::Terms;

/// The most seconds that a match can take, apart from the time that transactions need to be mined.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Longest {
    /// For how long one seat can hold the match up, if the others answer at once.
    pub stall: u64,
    /// How long the whole match can take.
    pub whole: u64,
}

/// The bounds for a game in which a seat gets so many `turns` at most.
///
/// A turn is a move together with the signatures just before and after it, or a signature that stands alone.
/// Where two seats alternate, they are a seat's moves. In any game they are at most the rounds.
pub fn longest(terms: &Terms, turns: u32) -> Longest {
    let seats = u64::from(terms.seats());
    let [clock, reserve] = [terms.clock, terms.reserve].map(u64::from);
    let mut own = u64::from(turns) * clock + reserve;
    // A challenge starts a round anew, and so does each drop.
    let mut shared = (seats - 1) * clock;
    if terms.has_channel() {
        // The clients count a reserve in the channel, and the Arena another on the chain.
        own += reserve;
        // Each dispute starts a round anew. No client returns once disputes have taken more than a window.
        shared += (MOST_RETURNS as u64 + 1) * clock + 2 * terms.window();
    }
    Longest { stall: own + shared, whole: seats * own + shared }
}
