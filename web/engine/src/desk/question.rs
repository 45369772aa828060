//! How a function of the engine becomes a question that the page can ask, with types on both sides.

use std::collections::BTreeMap;

use anyhow::{Context, Result};
use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::Serialize;
use serde::de::DeserializeOwned;

/// Gives the schema of one type, and leaves those of its parts with the generator.
pub type Describe = fn(&mut SchemaGenerator) -> Schema;

/// Turns a question into its answer. Both are JSON.
type Answer = Box<dyn Fn(&str) -> Result<String>>;

/// The questions, by name.
#[derive(Default)]
pub struct Desk {
    pub questions: BTreeMap<&'static str, Question>,
    /// Other types that the page needs, such as a game's view.
    pub types: Vec<Describe>,
}

pub struct Question {
    answer: Answer,
    pub asked: Describe,
    pub answered: Describe,
}

impl Desk {
    /// Lets the page call `answer` as `ask(name, question)`.
    pub fn add<Q, A>(&mut self, name: &'static str, answer: fn(Q) -> Result<A>)
    where
        Q: DeserializeOwned + JsonSchema + 'static,
        A: Serialize + JsonSchema + 'static,
    {
        let answer =
            move |text: &str| Ok(serde_json::to_string(&answer(serde_json::from_str(text)?)?)?);
        let (asked, answered) =
            (SchemaGenerator::subschema_for::<Q>, SchemaGenerator::subschema_for::<A>);
        self.questions.insert(name, Question { answer: Box::new(answer), asked, answered });
    }

    /// Gives the page a type that the engine sends it outside any answer.
    pub fn add_type<T: JsonSchema>(&mut self) {
        self.types.push(SchemaGenerator::subschema_for::<T>);
    }

    /// Answers a question. Both are JSON.
    pub fn answer(&self, name: &str, question: &str) -> Result<String> {
        (self.questions.get(name).context("the engine knows no such question")?.answer)(question)
    }
}
