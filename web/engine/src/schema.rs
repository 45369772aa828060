//! The JSON Schemas from which the page's types are made.

use fogbound_core::session::Command;
use schemars::generate::SchemaSettings;
use schemars::{Schema, SchemaGenerator};
use serde_json::{Map, Value, json};

use crate::desk::Desk;
use crate::protocol::{Activity, Event, Order, Visitor};
use crate::stakes::protocol::{StakesNews, StakesOrder, StakesSite};

/// Describes what the engine takes and what it gives.
///
/// The two are kept apart, since a field that may be left out of the one is always there in the other.
pub fn schemas(desk: &Desk) -> Value {
    let mut taken = SchemaSettings::draft07().for_deserialize().into_generator();
    let mut given = SchemaSettings::draft07().for_serialize().into_generator();
    taken.subschema_for::<(Activity, Visitor, Order, Command, StakesSite, StakesOrder)>();
    given.subschema_for::<(Event, StakesNews<'_>)>();
    for describe in &desk.types {
        describe(&mut given);
    }
    let (mut questions, mut answers) = (Map::new(), Map::new());
    for (&name, question) in &desk.questions {
        questions.insert(name.to_owned(), in_draft((question.asked)(&mut taken), &mut taken));
        answers.insert(name.to_owned(), in_draft((question.answered)(&mut given), &mut given));
    }
    json!({
        "questions": questions,
        "answers": answers,
        "taken": taken.take_definitions(true),
        "given": given.take_definitions(true),
    })
}

/// Puts a schema that is no definition into the generator's draft of JSON Schema.
fn in_draft(mut schema: Schema, generator: &mut SchemaGenerator) -> Value {
    generator.transforms_mut().for_each(|transform| transform.transform(&mut schema));
    schema.into()
}
