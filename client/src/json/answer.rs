//! The lines that a program writes.

use std::sync::mpsc::Receiver;

use fogbound_core::game::Illegal;
use fogbound_core::session::Choice;
use fogbound_core::talk::Phrase;
use fogbound_core::text::printable;
use fogbound_core::units::Wei;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;

use crate::terminal::read_lines_up_to;

/// The most bytes of an answer. A fleet, the longest choice here, takes about 200.
const LONGEST_ANSWER: u64 = 64 << 10;

/// One line of standard input: an object with one of these fields.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Answer {
    /// Answers the open question with a legal choice, whether it was listed or not.
    Choice(#[schemars(with = "Choice")] Value),
    /// Gives up the match, in place of a choice.
    Resign(#[schemars(with = "bool", extend("const" = true))] True),
    /// Raises the match's gas budget, so that a waiting transaction goes out. It answers no question, and is
    /// ignored unless a `trouble` event has asked for gas.
    MaxGas(Wei),
    /// Says a phrase to the other players. It answers no question, and is read while one is open.
    Say(Phrase),
}

/// The JSON value `true`. A program that writes `false` must not lose its stake by it.
#[derive(Debug, Deserialize)]
#[serde(try_from = "bool")]
pub struct True;

impl TryFrom<bool> for True {
    type Error = &'static str;

    fn try_from(value: bool) -> Result<Self, Self::Error> {
        value.then_some(Self).ok_or("only true is allowed")
    }
}

/// The answers on standard input. A line that is no answer gives the reason.
pub fn read_answers() -> Receiver<Result<Answer, Illegal>> {
    read_lines_up_to(LONGEST_ANSWER, |line| {
        serde_json::from_str(line).map_err(|error| {
            let cause = printable(&error.to_string());
            Illegal(format!(
                "an answer is one JSON object with one field, as in {{\"choice\":…}}: {cause:.200}"
            ))
        })
    })
}
