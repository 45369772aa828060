//! A match as somebody without a seat sees it.

use alloy::primitives::B256;
use anyhow::{Context, Result};
use ark_ff::PrimeField;
use fogbound_circuits::Fr;
use fogbound_circuits::battleship::{Fleet, MatchKey};
use fogbound_core::arena::Played;
use fogbound_core::game::{History, PublicBoard, ShownSecrets};

use super::json::{BattleshipPosition, answered, known_ships, rows};
use super::lines::{draw_grids, shot_line};
use super::moves::{SETUP_ROUNDS, TurnMove};
use super::secrets::{kind_of, shown_fleet};
use super::view::{Shot, ShotLog};

/// Each shot that has its answer, with the seat that fired it. It takes the match key to read them.
fn answered_shots(played: &[Played], key: B256) -> Result<Vec<(u8, Shot)>> {
    let key = MatchKey(Fr::from_be_bytes_mod_order(&key.0));
    let mut shots = Vec::new();
    let mut pending = None;
    let turns = played.iter().filter(|played| played.round.number >= SETUP_ROUNDS);
    for made in turns.flat_map(|played| &played.moves) {
        let sealed = TurnMove::decode(&made.data)?.public.sealed();
        let message = key.open(sealed).context("that is not this match's key")?;
        let answer = message.answer;
        shots.extend(pending.map(|(seat, square)| (seat, Shot { square, answer })));
        pending = message.shot.map(|square| (made.seat, square));
    }
    Ok(shots)
}

/// Tells a spectator what these rounds show. Without the match key, that is only that each turn
/// happened. With it, it is each shot that has its answer. `names` has a name for each seat.
pub fn commentary(played: &[Played], key: Option<B256>, names: &[String]) -> Result<Vec<String>> {
    let name = |seat: u8| names.get(usize::from(seat)).context("a move came from no seat");
    let mut story = Vec::new();
    for round in played {
        let [made] = &round.moves[..] else { continue };
        let name = name(made.seat)?;
        if round.round.number < SETUP_ROUNDS {
            story.push(format!("{name} hid a fleet."));
        } else if key.is_none() {
            story.push(format!("{name} sent a sealed answer and shot, and proved them."));
        }
    }
    for (seat, shot) in key.map(|key| answered_shots(played, key)).transpose()?.unwrap_or_default()
    {
        story.push(shot_line(name(seat)?, shot.square, shot.answer));
    }
    Ok(story)
}

/// Both grids, with the shots that the match key opens and the fleets that have been shown.
pub(super) fn public_board(
    history: History<'_>,
    key: Option<B256>,
    shown: &ShownSecrets,
) -> Result<Option<PublicBoard>> {
    if key.is_none() && shown.is_empty() {
        return Ok(None);
    }
    let shots = key.map(|key| answered_shots(history.played, key)).transpose()?.unwrap_or_default();
    let grid = |seat: u8| -> Result<(ShotLog, Option<Fleet>)> {
        let mut log = ShotLog::default();
        for (_, shot) in shots.iter().filter(|(shooter, _)| *shooter != seat) {
            log.push(shot.square, shot.answer);
        }
        let fleet = shown.get(&seat).map(|secrets| shown_fleet(history, seat, secrets));
        Ok((log, fleet.transpose()?))
    };
    let grids = [grid(0)?, grid(1)?];
    let marks = grids.each_ref().map(|(log, fleet)| log.marks(fleet.as_ref()));
    let position = BattleshipPosition {
        lengths: kind_of(history.config)?.lengths().to_vec(),
        grids: marks.each_ref().map(|marks| rows(marks)),
        shots: grids.each_ref().map(|(log, _)| answered(log)),
        ships: grids.each_ref().map(|(log, fleet)| known_ships(log, fleet.as_ref())),
    };
    let titles = [0, 1].map(|seat| history.names[seat].as_str());
    let picture = draw_grids(titles, &marks);
    Ok(Some(PublicBoard { position: serde_json::to_value(position)?, picture }))
}
