//! A match at one moment, with all that a front end shows of it.

use alloy::primitives::{Address, B256};
use schemars::JsonSchema;
use serde::Serialize;

use super::aftermath::{Aftermath, RematchStatus};
use super::channel_status::ChannelStatus;
use super::command::Choice;
use super::roster::Roster;
use super::seat_status::{Risk, SeatStatus};
use super::stand_in::StandInStatus;
use super::trouble::Trouble;
use super::view::View;
use crate::arena::Record;
use crate::driver::{Action, Sent};
use crate::game::{Level, PublicBoard};
use crate::invitation::Invitation;
use crate::talk::{Presence, Remark};
use crate::units::Wei;

/// A match at one moment, as one seat or a spectator may see it.
#[derive(Default, Serialize, JsonSchema)]
pub struct Snapshot {
    /// The game's name.
    pub game: String,
    /// The chain, in words.
    pub chain: String,
    /// The Arena that holds the match.
    #[schemars(with = "String")]
    pub arena: Address,
    /// The match's id.
    #[schemars(with = "String")]
    pub id: B256,
    /// Whether the match goes on without this session, so that leaving is not resigning.
    pub is_staked: bool,
    /// Whether the match has no chain and no stake.
    pub is_friendly: bool,
    /// The proof system: Groth16 or Bulletproofs.
    pub proof_system: String,
    /// Each seat's part of the pot.
    pub stake: Wei,
    /// What a seat also loses if its clock runs out.
    pub bond: Wei,
    /// The free seconds for each move.
    pub clock: u32,
    /// Whether anybody can run out of time. A practice match has no clock unless it was given one.
    pub has_clock: bool,
    /// The seconds that each seat has for the whole match, from which a slower move takes the excess.
    pub reserve: u32,
    /// The seconds that were left of the player's reserve when the present move began.
    pub reserve_left: Option<u64>,
    /// The seat whose last move has been called false. That seat is slashed unless it shows the move to be
    /// valid, and the other seat is if it does.
    pub challenged: Option<u8>,
    /// Whether the terms have a channel.
    pub has_channel: bool,

    /// Every seat, taken or not.
    pub seats: Vec<SeatSummary>,
    /// The player's own seat, while they have one.
    pub seat: Option<u8>,
    /// Whether every seat was taken, and play began.
    pub has_started: bool,
    /// The number of rounds that are over. It falls if the chain takes some back.
    pub round: usize,
    /// The moves of those rounds, in order.
    pub moves: Vec<MoveMade>,
    /// What has happened, in sentences. As play goes on, lines are only added, but the names in them follow
    /// those of the seats.
    pub story: Vec<String>,
    /// What the player's seat knows, once the match has started.
    pub view: Option<View>,
    /// What the other seats know, if bots play them all for somebody who watches.
    pub other_views: Vec<View>,
    /// The position for a spectator, if the game has one to show.
    pub board: Option<PublicBoard>,
    /// How well the bots play, in a practice match.
    pub level: Option<Level>,
    /// Whether the players can hear each other, which takes a relay.
    pub has_talk: bool,
    /// What has happened at the table: who has come and gone, and what they have said. Lines are only added.
    pub remarks: Vec<Remark>,
    /// The choice that the player owes, if they owe one.
    pub question: Option<Question>,
    /// How many choices wait for their questions.
    pub queued: usize,
    /// What the bot does in the player's place.
    pub stand_in: StandInStatus,
    /// Why the last choice was refused. Only one snapshot says so.
    pub refusal: Option<String>,

    /// The chain's time, in Unix seconds.
    pub time: u64,
    /// The clock that is running, if one is.
    pub countdown: Option<Countdown>,
    /// Where the match is being played, while it runs.
    pub channel: Option<ChannelStatus>,
    /// Where the match stands for the player. A spectator has no status.
    pub status: Option<SeatStatus>,
    /// What the player risks by leaving now.
    pub risk: Option<Risk>,
    /// Whether resigning now can cost the bond too.
    pub risks_bond: bool,
    /// Whether the match goes on, and the player has no more part in it.
    pub is_out: bool,

    /// The transactions and relayed moves of this session.
    pub sent: Vec<SentBy>,
    /// What is going wrong, while the session tries again.
    pub trouble: Option<Trouble>,
    /// The age in seconds of the node's newest block, if that is suspiciously great.
    pub node_lag: Option<u64>,
    /// Whether the nodes contradict each other, and nothing shows which is right.
    pub nodes_disagree: bool,
    /// The relays that refuse the match or cannot be reached, each with its reason.
    pub relay_complaints: Vec<String>,
    /// A round of the channel that a spectator cannot get from any relay.
    pub missing_round: Option<usize>,
    /// The seats with a share of the pot, once the match has ended. If there are none, the stakes went back.
    pub winners: Option<Vec<u8>>,
    /// What the Arena holds for the player, because their account does not accept it.
    pub unpaid: Wei,
    /// Whether nothing is left to do: the match is over or never started, and the money is collected.
    pub is_finished: bool,
    /// What is left once the match is finished: figures, secrets and a rematch.
    pub aftermath: Option<Aftermath>,
    /// How many commands the session has taken. A question from before the last command is outdated.
    pub commands_taken: u64,
}

/// One seat of a match.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
pub struct SeatSummary {
    /// What the story calls it.
    pub name: String,
    /// Whether that is a name which its player has given.
    pub has_own_name: bool,
    /// Whether another seat's player is at the table, if anything has come from them.
    pub presence: Option<Presence>,
    /// The account that has taken it.
    #[schemars(with = "Option<String>")]
    pub player: Option<Address>,
    /// Whether the round waits for its move.
    pub owes_move: bool,
    /// Whether it gave up.
    pub resigned: bool,
    /// Whether its clock ran out, or it lost a challenge.
    pub slashed: bool,
    /// Whether it was dropped from a friendly match for an invalid move, or for two moves in one round.
    pub cheated: bool,
    /// What the match has paid it.
    pub paid: Wei,
    /// The part of that which its account did not accept, and which had to be withdrawn.
    pub bounced: Wei,
}

/// One move that counts. What it did is in the view and the story, as far as the seat may know.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
pub struct MoveMade {
    /// The round's number, from 0.
    pub round: u32,
    /// The seat that made it.
    pub seat: u8,
}

/// A choice that is owed.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
pub struct Question {
    /// Every legal choice or, where there are too many, a random sample.
    #[schemars(with = "Vec<Choice>")]
    pub choices: Vec<serde_json::Value>,
}

/// A clock that is running.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
pub struct Countdown {
    /// Whose time it is.
    pub timer: Timer,
    /// When it runs out, in milliseconds since 1970 by this machine's clock.
    pub ends_at: u64,
    /// The seconds that are left, by the chain's clock.
    pub seconds_left: u64,
}

/// Whose time is running.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Timer {
    /// The player owes a move.
    Yours,
    /// Only others owe a move.
    Theirs,
    /// A dispute takes states.
    Dispute,
}

/// A transaction that was mined, or a move that was relayed.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, JsonSchema)]
pub struct SentBy {
    /// The seat that sent it.
    pub seat: u8,
    /// What it was for.
    pub action: Action,
    /// The transaction's hash. It is zero on the embedded chain, and for what went over the relays.
    #[schemars(with = "String")]
    pub hash: B256,
    /// The gas of the whole transaction.
    pub gas: u64,
    /// How many proofs were made for it.
    pub proofs: usize,
    /// The milliseconds from the choice to the finished proofs.
    pub proving_ms: f64,
    /// The size of those proofs in bytes.
    pub proof_bytes: usize,
}

impl SentBy {
    pub(super) fn new(seat: u8, sent: &Sent) -> Self {
        Self {
            seat,
            action: sent.action,
            hash: sent.receipt.hash,
            gas: sent.receipt.gas,
            proofs: sent.proofs,
            proving_ms: sent.proving.as_micros() as f64 / 1e3,
            proof_bytes: sent.proof_bytes,
        }
    }
}

impl Snapshot {
    /// The part of a snapshot that anybody can see.
    pub(super) fn public(
        invitation: &Invitation,
        chain: &str,
        record: &Record,
        roster: &Roster<'_>,
    ) -> Self {
        let terms = &record.terms;
        let waiting_for =
            record.current.as_ref().map(|current| current.waiting_for()).unwrap_or_default();
        let summary = |(seat, name): (u8, &String)| {
            let player = terms.sitters[usize::from(seat)].player;
            let has_paid = record.deposited.has(seat) || !record.paid(player).is_zero();
            let player = has_paid.then_some(player);
            SeatSummary {
                name: name.clone(),
                has_own_name: roster.own_names.has(seat),
                presence: roster.presence(seat),
                player,
                owes_move: waiting_for.has(seat),
                resigned: record.resigned.has(seat),
                slashed: record.slashed.has(seat),
                cheated: false,
                paid: Wei(player.map(|player| record.paid(player)).unwrap_or_default()),
                bounced: Wei(player.map(|player| record.bounced(player)).unwrap_or_default()),
            }
        };
        let moves = record.played.iter().flat_map(|played| {
            played.moves.iter().map(|made| MoveMade { round: played.round.number, seat: made.seat })
        });
        Self {
            game: invitation.game.clone(),
            chain: chain.to_owned(),
            arena: invitation.arena,
            id: terms.id(),
            is_friendly: invitation.is_friendly(),
            proof_system: invitation.keys.proof_system().to_owned(),
            stake: Wei(terms.stake.to()),
            bond: Wei(terms.bond.to()),
            clock: terms.clock,
            has_clock: true,
            reserve: terms.reserve,
            challenged: record.challenged,
            has_channel: terms.has_channel(),
            seats: (0..=u8::MAX).zip(&roster.names).map(summary).collect(),
            has_talk: roster.talk.is_some(),
            remarks: roster.talk.map(|talk| talk.remarks().to_vec()).unwrap_or_default(),
            has_started: record.has_started(),
            round: record.played.len(),
            moves: moves.collect(),
            winners: record.ending.map(|ending| ending.winners.iter().collect()),
            ..Self::default()
        }
    }

    /// What each seat pays in: the stake and the bond.
    pub fn deposit(&self) -> Wei {
        Wei(self.stake.0 + self.bond.0)
    }

    /// The name of a seat.
    pub fn name(&self, seat: u8) -> &str {
        &self.seats[usize::from(seat)].name
    }

    /// The name of each seat.
    pub fn names(&self) -> Vec<String> {
        self.seats.iter().map(|seat| seat.name.clone()).collect()
    }

    /// Where the wish for a rematch stands.
    pub fn rematch(&self) -> RematchStatus {
        self.aftermath.as_ref().map(|aftermath| aftermath.rematch).unwrap_or_default()
    }

    /// Whether the player can still choose to show their secrets.
    pub fn can_show(&self) -> bool {
        self.aftermath.as_ref().is_some_and(|aftermath| aftermath.can_show)
    }

    /// Whether the match is finished, and no secrets are about to come.
    pub fn is_all_told(&self) -> bool {
        self.is_finished && self.aftermath.as_ref().is_none_or(|it| !it.awaits_secrets)
    }
}

/// Names as a sentence lists them, such as `You, Bot 1 and Bot 2`.
pub fn list_names<'a>(names: impl IntoIterator<Item = &'a str>) -> String {
    match &names.into_iter().collect::<Vec<_>>()[..] {
        [most @ .., last] if !most.is_empty() => format!("{} and {last}", most.join(", ")),
        few => few.concat(),
    }
}
