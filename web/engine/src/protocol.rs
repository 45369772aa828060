//! What the page and a match's worker tell each other. The page's TypeScript types are made from these.

use fogbound_core::Invitation;
use fogbound_core::game::Level;
use fogbound_core::session::{Command, Outcome, Snapshot};
use fogbound_core::units::Wei;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::games::{GameInfo, Setup, Table};
use crate::stakes::BountyNews;
use crate::stakes::protocol::{Answer, Ask};

/// What one worker does, from its start to its end.
#[derive(Deserialize, JsonSchema)]
#[serde(tag = "activity", rename_all = "snake_case", deny_unknown_fields)]
pub enum Activity {
    /// Plays a new match against bots, and then each rematch.
    Practice {
        /// The game and its terms.
        setup: Setup,
        /// How well the bots play.
        level: Level,
    },
    /// Offers a friendly match, and plays it.
    Host {
        /// The game and its terms.
        setup: Setup,
        /// Whether the offer stays out of the lobby.
        is_private: bool,
    },
    /// Takes a seat in a friendly match. If the invitation is to a match or an offer that this browser
    /// already has, it goes on with that.
    Join {
        /// The invitation's text.
        invitation: String,
    },
    /// Goes on with a stored match.
    Resume {
        /// The match's id.
        id: String,
    },
    /// Follows somebody else's friendly match. It needs no storage.
    Watch {
        /// The invitation's text.
        invitation: String,
        /// The match key in hex, with which a spectator sees battleship's shots.
        key: Option<String>,
    },
    /// Steps through a stored match that is over.
    Replay {
        /// The match's id.
        id: String,
        /// What its seats were called, if the page has kept that.
        names: Vec<String>,
    },
    /// Checks a saved friendly match, and steps through it. It needs no storage.
    ReplayFile {
        /// The file's bytes, in hex.
        file: String,
    },
    /// Lists the open offers every few seconds. It needs no storage.
    Lobby {
        /// The ids of the chains whose offers for stakes are listed beside the friendly ones.
        #[serde(default)]
        chains: Vec<u64>,
    },
}

/// What every activity knows of the visitor and the site.
#[derive(Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Visitor {
    /// What the visitor is called at the table. It may be empty.
    pub name: String,
    /// The relays on which the visitor hosts, and whose lobby is shown.
    pub relays: Vec<String>,
    /// The other relays that the visitor has seen and agreed to reach. No relay but these and the site's is
    /// reached for an invitation.
    pub allowed: Vec<String>,
    /// Whether matches are stored. Otherwise they end with the worker.
    pub keeps_matches: bool,
    /// A name for this build of the engine, which changes whenever the engine does.
    pub build: String,
}

/// What the page tells a running activity.
#[derive(Deserialize, JsonSchema)]
#[serde(tag = "order", rename_all = "snake_case", deny_unknown_fields)]
pub enum Order {
    /// Passes on a decision of the player's.
    Play {
        /// The decision.
        command: Command,
    },
    /// Changes what the visitor is called in the matches that are yet to start.
    Rename {
        /// The name, which may be empty.
        name: String,
    },
    /// Asks a replay, or a spectator's finished match, for the snapshot after this many rounds.
    Seek {
        /// The number of rounds, up to the match's `rounds`.
        round: usize,
    },
    /// Asks for the file of a friendly match that is being replayed, or was watched to its end.
    Save,
    /// Answers what a job for stakes has asked.
    Answer {
        /// The answer.
        answer: Answer,
    },
    /// Ends the activity. A match stays as it is, and an offer is withdrawn.
    Leave,
}

/// What an activity tells the page.
#[derive(Serialize, JsonSchema)]
#[serde(tag = "event", rename_all = "snake_case")]
#[schemars(rename = "EngineEvent")]
pub enum Event {
    /// Long work is under way. It is over when any other event comes.
    Progress {
        /// What is being done, in a few words.
        step: String,
        /// How much of that step is done.
        done: usize,
        /// How much there is of that step, or 0 if that is not known.
        total: usize,
    },
    /// A job for stakes needs something of the visitor.
    Ask {
        /// What it needs. It is null once that is settled.
        ask: Option<Box<Ask>>,
    },
    /// The player can make the first choice while the match is still being set up. The `queue` command
    /// takes that choice.
    Preview {
        /// The game.
        game: GameInfo,
        /// The view before the first round.
        view: Value,
        /// A sample of legal choices.
        choices: Vec<Value>,
    },
    /// The player's offer stands, and waits for guests.
    Offer {
        /// The game.
        game: GameInfo,
        /// The text with which others join or watch.
        invitation: String,
        /// Whether the offer stays out of the lobby.
        is_private: bool,
    },
    /// So many players are at a table that waits for its start.
    Present {
        /// The seats that are taken.
        present: u8,
        /// All seats.
        seats: u8,
    },
    /// Something has gone wrong, and the activity goes on. The text may quote a relay or a guest.
    Notice {
        /// What has happened.
        text: String,
    },
    /// The snapshots that follow are of this match. It comes again when it changes, and for a rematch.
    Match {
        /// The match.
        info: MatchInfo,
    },
    /// The match at one moment.
    Snapshot {
        /// All that the page shows of it.
        snapshot: Box<Snapshot>,
    },
    /// The offers that stand.
    Lobby {
        /// The offers that this page can play, newest first.
        offers: Vec<Invited>,
        /// What is wrong with the relays that did not answer.
        complaints: Vec<String>,
    },
    /// A job about laser bounties has found or done something.
    Bounty {
        /// What that is.
        news: Box<BountyNews>,
    },
    /// The file that was asked for.
    File {
        /// A name for it.
        name: String,
        /// Its bytes, in hex.
        bytes: String,
    },
    /// The activity has ended for this reason. Nothing that was stored is lost.
    Failed {
        /// The kind of failure.
        kind: FailureKind,
        /// The cause. It may quote a relay or another player.
        message: String,
    },
    /// The activity has ended, as it was told to.
    Left,
}

/// What kind of thing has gone wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum FailureKind {
    /// This browser, or this private window, lets the page store no files.
    NoStorage,
    /// There is too little room to store a match.
    StorageFull,
    /// Another tab still has the stored matches open.
    StorageBusy,
    /// This browser holds no such match.
    UnknownMatch,
    /// No relay can be reached. Trying again can help.
    NoRelay,
    /// The invitation's match has started without this visitor, who can still watch it.
    Taken,
    /// The invitation has been withdrawn or has expired, so trying again cannot help.
    Closed,
    /// The message says what.
    Other,
}

/// The match that is being shown.
#[derive(Clone, PartialEq, Serialize, JsonSchema)]
pub struct MatchInfo {
    /// The id with which it is resumed or replayed.
    pub id: String,
    /// The game.
    pub game: GameInfo,
    /// What the visitor does in it.
    pub part: Part,
    /// The challenge's name, such as "Daily word 2027-01-04", if the match is one.
    pub title: Option<String>,
    /// The text with which others watch, if the match is a friendly one.
    pub invitation: Option<String>,
    /// The match key in hex, once there is one. It is a secret between the players and their spectators.
    pub key: Option<String>,
    /// How the match has ended for the player.
    pub outcome: Option<Outcome>,
    /// A text that tells a challenge's result and spoils nothing, once there is a result.
    pub shared_result: Option<String>,
    /// The number of rounds through which `seek` can step. It is null while it cannot.
    pub rounds: Option<usize>,
}

impl MatchInfo {
    /// What is known of a match before its first snapshot.
    pub fn of(table: &Table, invitation: &Invitation, id: String, part: Part) -> Self {
        Self {
            id,
            game: table.info(invitation.terms.seats(), &invitation.terms.config),
            part,
            title: None,
            invitation: invitation.is_friendly().then(|| invitation.to_string()),
            key: None,
            outcome: None,
            shared_result: None,
            rounds: None,
        }
    }
}

/// What the visitor does in a match.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Part {
    /// The visitor plays against bots.
    Practice,
    /// The visitor plays against people.
    Friendly,
    /// The visitor plays for a stake.
    Staked,
    /// The visitor watches, or steps through a saved file. Snapshots have a `board` and no `view`.
    Spectator,
    /// The visitor steps through a match of their own. Snapshots have a `view`.
    Replay,
}

/// What an invitation says. Reading one reaches no relay.
#[derive(Clone, PartialEq, Serialize, JsonSchema)]
pub struct Invited {
    /// The invitation's text, without anything that stood around it.
    pub invitation: String,
    /// The id of the offer or of the match.
    pub id: String,
    /// The game.
    pub game: GameInfo,
    /// Whether it is an offer. Otherwise the match has started, and can only be watched or resumed.
    pub is_offer: bool,
    /// What the host calls itself, which may be empty. Anybody can choose any name.
    pub host: String,
    /// The seats whose players are there, as far as is known.
    pub present: u8,
    /// The free seconds for each move.
    pub clock: u32,
    /// The seconds that each seat has for the whole match, from which a slower move takes the excess.
    pub reserve: u32,
    /// The addresses of all relays that joining or watching reaches.
    pub relays: Vec<String>,
    /// What is played for, unless the match is a friendly one.
    pub stakes: Option<InvitedStakes>,
}

/// The money of an invitation. Its terms are checked only on joining, which takes a node.
#[derive(Clone, PartialEq, Serialize, JsonSchema)]
pub struct InvitedStakes {
    /// The chain's id.
    pub chain_id: u64,
    /// Each seat's part of the pot.
    pub stake: Wei,
    /// What a seat also loses if its time runs out.
    pub bond: Wei,
    /// The host's account.
    pub host: String,
    /// The accounts that may join. Anybody may if there are none.
    pub guests: Vec<String>,
}
