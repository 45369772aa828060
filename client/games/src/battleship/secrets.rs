//! A fleet with the salt of its first commitment, as the journal keeps it and as it is shown after the end.
//!
//! The form is each ship's bow and direction, a byte each, and then the salt in 32 bytes.

use anyhow::{Context, Result, ensure};
use ark_ff::PrimeField;
use fogbound_circuits::Fr;
use fogbound_circuits::battleship::{Board, Direction, Fleet, FleetKind, SHIPS, Salt, Square};
use fogbound_core::game::History;
use verifier_gen::evm::word;

use super::moves::{SETUP_ROUNDS, SetupMove};

/// The bytes that open the commitment to an undamaged board.
pub(super) fn opening(board: &Board, salt: Salt) -> Vec<u8> {
    let ships = board.fleet().ships().iter();
    let ships = ships.flat_map(|ship| [ship.bow().index(), ship.direction() as u8]);
    ships.chain(word(salt.0)).collect()
}

/// Reads an [`opening`], and gives the bytes that follow it too.
pub(super) fn read_opening(kind: FleetKind, bytes: &[u8]) -> Option<(Board, Salt, &[u8])> {
    let (ships, rest) = bytes.split_at_checked(2 * SHIPS)?;
    let (salt, rest) = rest.split_first_chunk::<32>()?;
    let mut fleet = Fleet::empty(kind);
    for &[bow, down] in ships.as_chunks().0 {
        let direction = *[Direction::Across, Direction::Down].get(usize::from(down))?;
        fleet.place(Square::from_index(bow)?, direction).ok()?;
    }
    Some((Board::new(fleet)?, Salt(Fr::from_be_bytes_mod_order(salt)), rest))
}

/// The kind of fleet of a match with this config.
pub(super) fn kind_of(config: &[u8]) -> Result<FleetKind> {
    let kind = config.first().copied().and_then(FleetKind::from_code);
    kind.context("the terms name no known fleet")
}

/// The fleet that `seat` has shown. It fails unless that is the one to which the seat committed.
pub(super) fn shown_fleet(history: History<'_>, seat: u8, secrets: &[u8]) -> Result<Fleet> {
    let Some((board, salt, [])) = read_opening(kind_of(history.config)?, secrets) else {
        anyhow::bail!("that is no fleet")
    };
    let setups = history.played.iter().filter(|played| played.round.number < SETUP_ROUNDS);
    let setup = setups.flat_map(|played| &played.moves).find(|made| made.seat == seat);
    let setup = SetupMove::decode(&setup.context("that seat placed no fleet")?.data)?;
    ensure!(board.commitment(salt) == setup.public.commitment, "that is another fleet");
    Ok(board.fleet().clone())
}
