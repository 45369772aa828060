//! The JSON Schemas of one game's events and answers.

use fogbound_core::game::JsonCodec;
use fogbound_core::session::{Choice, View};
use schemars::generate::SchemaSettings;
use schemars::{JsonSchema, Schema, SchemaGenerator};

use super::answer::Answer;
use super::event::Event;

/// The parts of the schemas that differ from one game to the next.
#[derive(Clone, Copy)]
pub struct GameSchemas {
    view: fn(&mut SchemaGenerator) -> Schema,
    choice: fn(&mut SchemaGenerator) -> Schema,
}

impl GameSchemas {
    /// The schemas of a game with this view and these choices.
    pub const fn of<V: JsonSchema, C: JsonSchema>() -> Self {
        Self {
            view: SchemaGenerator::subschema_for::<V>,
            choice: SchemaGenerator::subschema_for::<C>,
        }
    }

    /// The schema of a line that the command prints.
    pub fn events(&self) -> Schema {
        let mut generator = SchemaSettings::draft2020_12().for_serialize().into_generator();
        define::<View>(&mut generator, self.view);
        define::<Choice>(&mut generator, self.choice);
        generator.into_root_schema_for::<Event>()
    }

    /// The schema of a line that the command reads.
    pub fn answers(&self) -> Schema {
        let mut generator = SchemaSettings::draft2020_12().into_generator();
        define::<Choice>(&mut generator, self.choice);
        generator.into_root_schema_for::<Answer>()
    }
}

impl From<JsonCodec> for GameSchemas {
    fn from(codec: JsonCodec) -> Self {
        Self { view: codec.view_schema, choice: codec.choice_schema }
    }
}

/// Puts a game's own schema in the place of `T`, which stands for the view or the choice of any game.
fn define<T: JsonSchema>(
    generator: &mut SchemaGenerator,
    schema: fn(&mut SchemaGenerator) -> Schema,
) {
    generator.subschema_for::<T>();
    let schema = schema(generator);
    generator.definitions_mut().insert(T::schema_name().into(), schema.into());
}
