//! What a front end tells a session.

use std::any::Any;
use std::borrow::Cow;
use std::sync::{Arc, Mutex, PoisonError};
use std::task::{Context, Poll};

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::Deserialize;
use serde_json::Value;

use crate::game::{AnyChoice, Game, Illegal, JsonCodec};
use crate::talk::Phrase;
use crate::units::Wei;
use crate::wake::Signal;

/// One decision of the player's.
#[derive(Deserialize, JsonSchema)]
#[serde(tag = "command", rename_all = "snake_case", deny_unknown_fields)]
pub enum Command {
    /// Answers a question. The choice is dropped if play has moved on meanwhile.
    Choose {
        /// The round of the snapshot that asked.
        round: usize,
        /// What to play.
        choice: Choice,
    },
    /// Answers the next question before it is asked, in place of any queued choices. It is dropped if the
    /// player has made another choice since, or in, the round that they were looking at.
    ChooseEarly {
        /// The round of the snapshot that the player saw.
        round: usize,
        /// What to play.
        choice: Choice,
    },
    /// Answers a question that is still to come, after any that are queued already. If a choice turns out
    /// to be illegal, or the chain takes back a round, the queue is emptied.
    Queue {
        /// What to play.
        choice: Choice,
    },
    /// Takes back all queued choices.
    ClearQueue,
    /// Says that the player is there, so that the bot stops standing in for them. Every command says so too.
    TakeOver,
    /// Gives up the match, or leaves it if it has not started.
    Resign,
    /// Leaves the match, but only while it has not started.
    Cancel,
    /// Says a phrase to the other players.
    Say {
        /// What to say.
        phrase: Phrase,
    },
    /// Shows the seat's secrets to anybody who watches, as soon as the match is over. A friendly seat does so
    /// unasked.
    ShowSecrets,
    /// Asks for a rematch with the roles swapped, or agrees to one. It does nothing before the match is over.
    Rematch,
    /// Asks for another practice match in the same seat. It does nothing before the match is over.
    PlayAgain,
    /// Pays for the transaction that waits for gas, within a higher budget. It does nothing if none waits, or
    /// if the limit is below the present budget.
    AllowGas {
        /// The most for the whole match, counting what is spent.
        limit: Wei,
    },
}

/// A choice in whichever game. It is deserialised from the game's JSON form.
#[derive(Deserialize)]
#[serde(from = "Value")]
pub struct Choice(Form);

enum Form {
    Json(Value),
    Typed(AnyChoice),
}

impl Choice {
    /// The game's own form of it, for a seat with this view.
    pub(super) fn read(self, json: &JsonCodec, view: &dyn Any) -> Result<AnyChoice, Illegal> {
        match self.0 {
            Form::Typed(choice) => Ok(choice),
            Form::Json(value) => (json.read_choice)(view, value),
        }
    }

    /// The game's own choice, from a front end in Rust.
    pub fn of<G: Game>(choice: G::Choice) -> Self {
        Self(Form::Typed(Box::new(choice)))
    }
}

impl From<Value> for Choice {
    fn from(json: Value) -> Self {
        Self(Form::Json(json))
    }
}

impl JsonSchema for Choice {
    fn schema_name() -> Cow<'static, str> {
        "GameChoice".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({"description": "One choice. Each game has a form of its own."})
    }
}

/// The way into a session. It can be cloned, and used from any thread while the session waits.
#[derive(Clone, Default)]
pub struct Commands(Arc<Queue>);

#[derive(Default)]
struct Queue {
    commands: Mutex<Vec<Command>>,
    news: Signal,
}

impl Commands {
    /// Queues a command, and wakes the session.
    pub fn send(&self, command: Command) {
        self.0.commands.lock().unwrap_or_else(PoisonError::into_inner).push(command);
        self.0.news.raise();
    }

    /// Makes a session that waits give its next snapshot now.
    pub fn wake(&self) {
        self.0.news.raise();
    }

    pub(super) fn take(&self) -> Vec<Command> {
        std::mem::take(&mut self.0.commands.lock().unwrap_or_else(PoisonError::into_inner))
    }

    pub(super) fn poll_news(&self, context: &mut Context<'_>) -> Poll<()> {
        self.0.news.poll(context)
    }
}
