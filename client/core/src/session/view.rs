//! A game's view inside a snapshot.

use std::any::Any;
use std::borrow::Cow;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Serialize, Serializer};
use serde_json::Value;

use crate::game::{Game, typed_view};

/// What one seat knows, in whichever game. It is serialised as the game's JSON view.
pub struct View {
    pub(super) typed: Box<dyn Any + Send>,
    pub(super) to_json: fn(&dyn Any) -> Value,
}

impl View {
    /// The game's own view, for a front end in Rust.
    ///
    /// # Panics
    ///
    /// If the match is not one of `G`.
    pub fn of<G: Game>(&self) -> &G::View {
        typed_view::<G>(&*self.typed)
    }
}

impl Serialize for View {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        (self.to_json)(&*self.typed).serialize(serializer)
    }
}

impl JsonSchema for View {
    fn schema_name() -> Cow<'static, str> {
        "GameView".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({"description": "What the seat knows. Each game has a form of its own."})
    }
}
