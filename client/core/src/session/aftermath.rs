//! What a snapshot says once its match is finished.

use schemars::JsonSchema;
use serde::Serialize;

use crate::game::Figure;

/// What is left once a match is finished.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, JsonSchema)]
pub struct Aftermath {
    /// A few figures about the player's own play.
    pub figures: Vec<Figure>,
    /// The secrets that other seats have shown, in the order in which they came. The view has the true ones.
    pub revelations: Vec<Revelation>,
    /// Whether more are about to come. A front end that does not stay should wait until this is false.
    pub awaits_secrets: bool,
    /// Whether the player has secrets that they can still choose to show.
    pub can_show: bool,
    /// Whether the same players may play again.
    pub rematch: RematchStatus,
}

/// What one seat has shown after the end.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
pub struct Revelation {
    /// The seat.
    pub seat: u8,
    /// Whether it agrees with that seat's commitments. The result stands either way, since each move was proved.
    pub holds: bool,
    /// What it was or, if it does not hold, that it is false, in a sentence.
    pub text: String,
}

/// Where the wish for a rematch stands.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum RematchStatus {
    /// Not all players are at the table.
    #[default]
    Impossible,
    /// Nobody has asked for one.
    Possible,
    /// Another player has asked for one.
    Offered,
    /// The player has asked for one, and waits for the others.
    Asked,
    /// All have asked for one, and the session can be turned into it.
    Agreed,
}
