//! Whole matches, with real proofs. Each reports its last snapshot.

use std::sync::Arc;

use alloy::primitives::Bytes;
use anyhow::{Result, ensure};
use fogbound_circuits::battleship::FleetKind;
use fogbound_core::chain::Url;
use fogbound_core::game::{Blueprint, Game};
use fogbound_core::relay::{Connect, MemoryRelay};
use fogbound_core::session::{Control, Presenter, Sandbox, Session};
use fogbound_core::staking::{Proposal, USUAL_STAKE, usual_bond};
use fogbound_core::{ChannelTerms, Journal, Keys, Stakes, clock};
use fogbound_games::battleship::{self, Battleship, BattleshipLines, DensityBot};
use fogbound_games::hangman::{self, FrequencyBot, Hangman, HangmanLines, Legs, Role, WordList};
use fogbound_net::{Nostr, Rpc};
use serde_json::{Value, json};

/// The seconds for a round, and of patience. No busy machine takes that long.
const CLOCK: u32 = 3600;
const SEED: u64 = 1;
const WORDS: &[u8] = b"anchor\nbeacon\ncompass\nharbour\nlantern\nmooring\nrudder\nsextant\n";

/// Plays battleship on the embedded chain, with the first seat driven through JSON and a bot in the other.
pub async fn battleship_from_a_page() -> Result<Value> {
    let sandbox = Sandbox::embedded(keys::<Battleship>()?, battleship::SEATS).await?;
    let config = battleship::config(FleetKind::Classic);
    let proposal = Proposal { stakes: stakes(None), seats: battleship::SEATS, config };
    let journal = Arc::new(Journal::in_memory()?);
    let relays = MemoryRelay::default().connector();
    let drivers = sandbox.start::<Battleship>(proposal, Bytes::new(), journal, relays).await?;
    let presenter = Presenter::of::<Battleship, DensityBot, BattleshipLines>();
    play(Session::practice(drivers, presenter, Control::Person, Some(SEED), "the embedded chain"))
        .await
}

/// Has two bots play hangman in a channel, with the chain and the relay in memory.
pub async fn hangman_in_memory() -> Result<Value> {
    let sandbox = Sandbox::embedded(keys::<Hangman>()?, hangman::SEATS).await?;
    hangman_in_channel(&sandbox, MemoryRelay::address(), MemoryRelay::default().connector()).await
}

/// Has two bots play hangman in a channel, over a development node and a Nostr relay.
pub async fn hangman_online(node: Url, relay: Url) -> Result<Value> {
    let keys = keys::<Hangman>()?;
    let sandbox = Sandbox::on(Arc::new(Rpc::connect(node, clock::system()).await?), keys).await?;
    hangman_in_channel(&sandbox, relay, Nostr::connector(None, clock::system())).await
}

async fn hangman_in_channel(sandbox: &Sandbox, relay: Url, relays: Connect) -> Result<Value> {
    let words = WordList::parse(WORDS)?.attachment();
    let proposal = Proposal {
        stakes: stakes(Some(ChannelTerms { patience: CLOCK, relays: vec![relay] })),
        seats: hangman::SEATS,
        config: hangman::config(Role::Setter, Legs::One, &words)?,
    };
    let journal = Arc::new(Journal::in_memory()?);
    let drivers = sandbox.start::<Hangman>(proposal, words, journal, relays).await?;
    let presenter = Presenter::of::<Hangman, FrequencyBot, HangmanLines>();
    play(Session::practice(drivers, presenter, Control::Bot, Some(SEED), "a test chain")).await
}

fn keys<G: Game>() -> Result<Arc<Keys>> {
    Ok(Arc::new(Keys::development(&Blueprint::of::<G>(), None, &|_| {})?))
}

fn stakes(channel: Option<ChannelTerms>) -> Stakes {
    Stakes {
        stake: USUAL_STAKE,
        bond: usual_bond(USUAL_STAKE, 2),
        clock: CLOCK,
        reserve: 0,
        open_for: CLOCK,
        confirmations: 1,
        guests: Vec::new(),
        channel,
    }
}

/// Plays to the end as a page would: it sees only the text of each snapshot, and sends only text. It
/// answers each question with the first choice.
async fn play(mut session: Session) -> Result<Value> {
    loop {
        let text = serde_json::to_string(&session.next().await?)?;
        let snapshot: Value = serde_json::from_str(&text)?;
        ensure!(snapshot["refusal"].is_null(), "a choice was refused: {}", snapshot["refusal"]);
        if snapshot["is_finished"] == true {
            return Ok(snapshot);
        }
        if let Some(choice) = snapshot["question"]["choices"].get(0) {
            let command =
                json!({"command": "choose", "round": snapshot["round"], "choice": choice});
            session.commands().send(serde_json::from_str(&command.to_string())?);
        }
    }
}
