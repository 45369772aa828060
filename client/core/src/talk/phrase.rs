//! All that one player can say to another. Nobody can send text of their own, so nobody needs a moderator.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// A fixed phrase. It travels as its place in [`Self::ALL`], so new ones go at the end.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[allow(missing_docs, reason = "each variant is named after its text")]
pub enum Phrase {
    Hello,
    GoodLuck,
    NiceMove,
    Oops,
    OneMoment,
    GoodGame,
    Thanks,
    Bye,
}

impl Phrase {
    /// Every phrase.
    pub const ALL: [Self; 8] = [
        Self::Hello,
        Self::GoodLuck,
        Self::NiceMove,
        Self::Oops,
        Self::OneMoment,
        Self::GoodGame,
        Self::Thanks,
        Self::Bye,
    ];

    /// The phrase in English.
    pub fn text(self) -> &'static str {
        match self {
            Self::Hello => "Hello!",
            Self::GoodLuck => "Good luck!",
            Self::NiceMove => "Nice move!",
            Self::Oops => "Oops!",
            Self::OneMoment => "One moment.",
            Self::GoodGame => "Good game!",
            Self::Thanks => "Thanks!",
            Self::Bye => "Bye!",
        }
    }
}
