//! How programs and pages see a game.

use rand::RngCore;
use schemars::{JsonSchema, SchemaGenerator};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::erased::typed_view;
use super::json::{AnyChoice, JsonCodec};
use super::lines::{Lines, Reply};
use super::moves::Illegal;
use super::traits::Game;
use crate::text::printable;

/// A game with JSON forms of its view and its choices. It names them in [`Game::JSON`].
pub trait Programmable: Game {
    /// What the seat knows. Programs rely on its names.
    type JsonView: Serialize + JsonSchema;
    /// One choice. Programs rely on its names.
    type JsonChoice: Serialize + DeserializeOwned + JsonSchema;

    /// The view as a program gets it.
    fn json_view(view: &Self::View) -> Self::JsonView;

    /// Every legal choice or, where there are too many, a random sample. It is asked only when the
    /// seat owes a choice.
    fn choices(view: &Self::View, rng: &mut dyn RngCore) -> Vec<Self::JsonChoice>;

    /// The choice that a program means. The player checks it again when it makes the move.
    fn read_choice(view: &Self::View, choice: Self::JsonChoice) -> Result<Self::Choice, Illegal>;
}

/// The view of a game that has only lines of text.
#[derive(Serialize, JsonSchema)]
struct TextView {
    /// The position, drawn in text.
    picture: String,
    /// What a person would be asked to type.
    prompt: String,
}

impl JsonCodec {
    /// The codec of a game with JSON forms of its own.
    pub const fn of<G: Programmable>() -> Self {
        Self {
            view: |view| to_json(G::json_view(typed_view::<G>(view))),
            choices: |view, rng| {
                G::choices(typed_view::<G>(view), rng).into_iter().map(to_json).collect()
            },
            read_choice: |view, json| {
                Ok(Box::new(G::read_choice(typed_view::<G>(view), choice_from_json(json)?)?))
            },
            view_schema: SchemaGenerator::subschema_for::<G::JsonView>,
            choice_schema: SchemaGenerator::subschema_for::<G::JsonChoice>,
        }
    }

    /// The codec of a game that has only lines. A choice is the text that a person would type, and no
    /// choices are listed.
    pub(crate) const fn of_lines<G: Game, L: Lines<G>>() -> Self {
        Self {
            view: |view| {
                let view = typed_view::<G>(view);
                to_json(TextView { picture: L::picture(view), prompt: L::default().prompt(view) })
            },
            choices: |_, _| Vec::new(),
            read_choice: |view, json| {
                read_lines::<G, L>(typed_view::<G>(view), &choice_from_json::<String>(json)?)
            },
            view_schema: SchemaGenerator::subschema_for::<TextView>,
            choice_schema: SchemaGenerator::subschema_for::<String>,
        }
    }
}

/// The first choice that the lines of `text` make.
fn read_lines<G: Game, L: Lines<G>>(view: &G::View, text: &str) -> Result<AnyChoice, Illegal> {
    let mut reader = L::default();
    for line in text.lines().map(str::trim).filter(|line| !line.is_empty()) {
        if let Reply::Chosen(choice) | Reply::ChosenImplicitly(choice) = reader.read(view, line)? {
            return Ok(Box::new(choice));
        }
    }
    Err(Illegal("these lines do not make a whole choice".into()))
}

fn to_json(value: impl Serialize) -> Value {
    serde_json::to_value(value).expect("a game's JSON forms have only strings as keys")
}

/// Reads the JSON form of a choice. The reason for a refusal is short, and safe to print.
pub fn choice_from_json<T: DeserializeOwned>(json: Value) -> Result<T, Illegal> {
    serde_json::from_value(json).map_err(|error| {
        Illegal(format!("that is no choice of this game: {:.200}", printable(&error.to_string())))
    })
}
