//! What a game shows besides a seat's view: figures, secrets after the end, and a spectator's board.

use std::collections::BTreeMap;

use alloy::primitives::{B256, Bytes};
use schemars::JsonSchema;
use serde::Serialize;
use serde_json::Value;

use crate::arena::Played;

/// The most bytes of the secrets that one seat shows.
pub const LARGEST_SECRETS: usize = 960_000;

/// One figure about a seat's own play, such as its accuracy.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
pub struct Figure {
    /// What is counted, such as "Shots".
    pub name: String,
    /// The count, as a person reads it.
    pub value: String,
}

impl Figure {
    /// A figure with this name and value.
    pub fn new(name: &str, value: impl ToString) -> Self {
        Self { name: name.to_owned(), value: value.to_string() }
    }

    /// The share of some tries that were right, to the nearest percent. There is none without a try.
    pub fn accuracy(right: usize, tries: usize) -> Option<Self> {
        let percent = (100 * right + tries / 2).checked_div(tries)?;
        Some(Self::new("Accuracy", format!("{percent}%")))
    }
}

/// All that anybody can know of a match.
#[derive(Clone, Copy)]
pub struct History<'a> {
    /// What the Rules contract was started with.
    pub context: B256,
    /// The terms that only this game has.
    pub config: &'a [u8],
    /// A name for each seat.
    pub names: &'a [String],
    /// The rounds that are over.
    pub played: &'a [Played],
}

/// The secrets that seats have shown, by seat. All of them have passed their check.
pub type ShownSecrets = BTreeMap<u8, Bytes>;

/// A position as somebody without a seat sees it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
pub struct PublicBoard {
    /// The position, drawn in text of at most 80 columns.
    pub picture: String,
    /// The position, in a form that is the game's own.
    pub position: Value,
}
