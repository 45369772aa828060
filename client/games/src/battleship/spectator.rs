//! A match as somebody without a seat sees it.

use alloy::primitives::B256;
use anyhow::{Context, Result};
use ark_ff::PrimeField;
use fogbound_circuits::Fr;
use fogbound_circuits::battleship::MatchKey;
use fogbound_core::arena::Played;

use super::lines::shot_line;
use super::moves::{SETUP_ROUNDS, TurnMove};

/// Tells a spectator what these rounds show. Without the match key, that is only that each turn
/// happened. With it, it is each shot that has its answer. `names` has a name for each seat.
pub fn commentary(played: &[Played], key: Option<B256>, names: &[String]) -> Result<Vec<String>> {
    let key = key.map(|key| MatchKey(Fr::from_be_bytes_mod_order(&key.0)));
    let mut story = Vec::new();
    let mut pending = None;
    for round in played {
        let [made] = &round.moves[..] else { continue };
        let name = names.get(usize::from(made.seat)).context("a move came from no seat")?;
        if round.round.number < SETUP_ROUNDS {
            story.push(format!("{name} hid a fleet."));
        } else if let Some(key) = key {
            let sealed = TurnMove::decode(&made.data)?.public.sealed();
            let message = key.open(sealed).context("that is not this match's key")?;
            story.extend(
                pending.map(|(shooter, square)| shot_line(shooter, square, message.answer)),
            );
            pending = message.shot.map(|square| (name.as_str(), square));
        } else {
            story.push(format!("{name} sent a sealed answer and shot, and proved them."));
        }
    }
    Ok(story)
}
