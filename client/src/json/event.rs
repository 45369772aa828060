//! The lines that a program reads.

use alloy::primitives::{Address, B256};
use anyhow::Result;
use fogbound_core::game::{Figure, PublicBoard};
use fogbound_core::session::{
    ChannelStatus, Choice, GasNeeded, MoveMade, Revelation, SentBy, View,
};
use fogbound_core::talk::Remark;
use fogbound_core::units::Wei;
use schemars::JsonSchema;
use serde::Serialize;
use serde_json::Value;

use crate::terminal::say;

/// One line of standard output. A later release may add events and fields, so ignore those that you do not know.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[serde(tag = "event", rename_all = "snake_case")]
pub enum Event {
    /// The offer is out, and others can join. Nothing is paid until they have.
    Invitation {
        /// What to pass to `join` or `watch`.
        invitation: String,
        /// The offer's id, which commands take in place of the match's.
        #[serde(rename = "match")]
        #[schemars(with = "String")]
        id: B256,
    },
    /// Every seat is taken. When a match is resumed or watched, its moves so far follow.
    Start {
        /// The game's name.
        game: String,
        /// The match's id.
        #[serde(rename = "match")]
        #[schemars(with = "String")]
        id: B256,
        /// Your seat, from 0. A spectator has none.
        seat: Option<u8>,
        /// Whether the match has no chain and no stake.
        friendly: bool,
        /// The account in each seat. In a friendly match it is a key that serves that match alone.
        #[schemars(with = "Vec<String>")]
        players: Vec<Address>,
        /// Each seat's part of the pot.
        stake: Wei,
        /// What a seat also loses if its clock runs out.
        bond: Wei,
        /// The seconds for each move.
        clock: u32,
    },
    /// A choice is owed. Each of these takes exactly one answer.
    Ask {
        /// The round's number, from 0.
        round: usize,
        /// What your seat knows.
        #[schemars(with = "View")]
        view: Value,
        /// Every legal choice or, where there are too many, a random sample.
        #[schemars(with = "Vec<Choice>")]
        choices: Vec<Value>,
        /// The seconds that your clock has left, if one is running.
        seconds_left: Option<u64>,
    },
    /// The last answer was illegal, and cost nothing. The question comes again.
    Refused {
        /// Why the answer was illegal.
        reason: String,
    },
    /// A seat has made a move, and its round is over.
    Move(MoveMade),
    /// Something has happened in the game.
    Story {
        /// What has happened, in a sentence for people.
        text: String,
    },
    /// The chain has taken back the last rounds. Their moves and story are told anew.
    Rewind {
        /// How many moves still stand.
        moves: usize,
        /// How many lines of the story still stand.
        story: usize,
    },
    /// Something has happened at the table: a player has come, gone or spoken.
    Talk {
        /// What has happened.
        #[serde(flatten)]
        remark: Remark,
        /// What that player goes by. It is their own text, or else a word for their seat.
        name: String,
    },
    /// Another seat has shown its secrets after the end. If they hold, the view of `end` has them.
    Secrets(Revelation),
    /// A match with a channel has changed where it is played.
    Channel(ChannelStatus),
    /// The relays that refuse the match, or cannot be reached, have changed.
    Relays {
        /// Each of them, with its reason.
        complaints: Vec<String>,
    },
    /// The bot is about to choose in your place, has done so, or has stopped. An answer takes the seat back.
    StandIn {
        /// The seconds until it chooses, while they are counted down.
        seconds_left: Option<u64>,
        /// Whether it makes every choice at once.
        is_playing: bool,
        /// How many choices it has made in this process.
        choices: usize,
    },
    /// This process has had a transaction mined, or has relayed a move.
    Sent(SentBy),
    /// Something is going wrong, and is being tried again.
    Trouble {
        /// What is going wrong.
        reason: String,
        /// What the waiting transaction needs, if the gas budget is what holds it up.
        gas_needed: Option<GasNeeded>,
    },
    /// The rooms that were given to `watch --rooms` are true. Nothing follows.
    Rooms {
        /// The rooms, in words and as a map.
        text: String,
    },
    /// The match is over, and your money is collected. Nothing follows.
    End {
        /// The seats with a share of the pot. There are none if the stakes went back, if you got no seat, or if you
        /// are out of a friendly match that goes on.
        winners: Vec<u8>,
        /// Your seat, if you had one.
        seat: Option<u8>,
        /// What each seat was paid.
        payouts: Vec<Wei>,
        /// What the Arena still holds for you, because your account does not accept it.
        unpaid: Wei,
        /// The seats that gave up.
        resigned: Vec<u8>,
        /// The seats whose clock ran out, or that cheated.
        slashed: Vec<u8>,
        /// Those of them that were dropped from a friendly match for cheating.
        cheated: Vec<u8>,
        /// What your seat knew at the end, if you had one.
        #[schemars(with = "Option<View>")]
        view: Value,
        /// A few figures about your own play.
        figures: Vec<Figure>,
        /// The last position, for a spectator of a game that has one to show.
        board: Option<PublicBoard>,
    },
    /// The command has failed, and exits with 1. Nothing follows. A staked match goes on without it.
    Error {
        /// Why the command failed.
        reason: String,
    },
}

impl Event {
    /// Prints the event as one line of standard output.
    pub fn print(&self) -> Result<()> {
        say(serde_json::to_string(self)?)
    }
}
