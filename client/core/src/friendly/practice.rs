//! A friendly match with all its seats in this process.

use std::sync::Arc;

use verifier_gen::progress::Report;

use super::game::{FriendlyGame, FriendlyTerms};
use super::gear::Gear;
use super::key_exchange::fresh_signer;
use super::seat::FriendlySeat;
use crate::chain::Wallet;
use crate::clock::Clock;
use crate::error::Error;
use crate::journal::Journal;
use crate::keyring::{Keyring, MemoryKeyFiles};
use crate::keys::{KeyOrigin, Keys};
use crate::relay::MemoryRelay;

/// Starts a match on a relay and a journal in memory, and gives its seats in order.
///
/// On Groth16 one set of personal keys is made and checked, and serves as every seat's.
pub fn practice(
    game: FriendlyGame,
    terms: &FriendlyTerms,
    clock: Arc<dyn Clock>,
    report: Report<'_>,
) -> Result<Vec<FriendlySeat>, Error> {
    let journal = Arc::new(Journal::in_memory()?);
    let keyring = Keyring::new(Arc::new(MemoryKeyFiles::default()), journal.clone());
    let gear = Gear { journal, keyring, connect: MemoryRelay::default().connector(), clock };
    let now = gear.clock.now().as_secs();
    let mut invitation = game.draft(terms, &[MemoryRelay::address()], (now, 0))?;

    let mut shared = None;
    if invitation.keys == KeyOrigin::Personal {
        let made = gear.keyring.own(&game.blueprint, report)?;
        let bytes = made.bytes().clone();
        let checked = gear.keyring.admit(&game.blueprint, made.commitment(), bytes, report)?;
        shared = Some(Arc::new(Keys::for_proving(checked)));
    }
    let signers: Vec<Wallet> = (0..terms.seats).map(|_| fresh_signer()).collect();
    for (sitter, signer) in invitation.terms.sitters.iter_mut().zip(&signers) {
        (sitter.player, sitter.signer) = (signer.address(), signer.address());
        sitter.keys = shared.as_ref().map_or(sitter.keys, |keys| keys.own().commitment());
    }
    let enter = |signer: &Wallet| {
        let by_seat = (0..terms.seats).filter_map(|seat| Some((seat, shared.clone()?))).collect();
        FriendlySeat::enter((game, &gear), &invitation, &terms.attachment, signer, (None, by_seat))
    };
    signers.iter().map(enter).collect()
}
