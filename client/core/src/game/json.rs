//! A game's view and choices in JSON, with their types erased.

use std::any::Any;

use rand::RngCore;
use schemars::{Schema, SchemaGenerator};
use serde_json::Value;

use super::moves::Illegal;

/// The choice of some game.
pub(crate) type AnyChoice = Box<dyn Any + Send>;

/// Turns a game's view into JSON, and JSON into its choices. [`JsonCodec::of`] makes one.
#[derive(Clone, Copy)]
pub struct JsonCodec {
    pub(crate) view: fn(&dyn Any) -> Value,
    pub(crate) choices: fn(&dyn Any, &mut dyn RngCore) -> Vec<Value>,
    pub(crate) read_choice: fn(&dyn Any, Value) -> Result<AnyChoice, Illegal>,
    /// Gives the schema of the view.
    pub view_schema: fn(&mut SchemaGenerator) -> Schema,
    /// Gives the schema of a choice.
    pub choice_schema: fn(&mut SchemaGenerator) -> Schema,
}
