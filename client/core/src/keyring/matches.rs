//! The keys of a match that is under way, and their journey to another machine.

use alloy::primitives::{Address, B256};
use verifier_gen::progress::Report;

use super::ring::Keyring;
use crate::arena::Terms;
use crate::backup::Belongings;
use crate::error::Error;
use crate::journal::{Entry, KeyFiles};
use crate::keys::{Blueprint, CheckedKeys, KeyError, Keys, VerifyingKeys};

/// In an export, the name of a seat's proving keys is this and then the game's.
const PROVING: &str = "personal-proving-keys-";
/// In an export, the name of the other seat's verifying keys.
const VERIFYING: &str = "personal-verifying-keys";

impl Keyring {
    /// The keys with which `player` goes on with a match that the journal knows. They need no network,
    /// and do not serve to stake.
    pub fn keys_of_match(
        &self,
        game: &Blueprint,
        terms: &Terms,
        player: Address,
        report: Report<'_>,
    ) -> Result<Keys, Error> {
        let (checked, others) = self.halves(game, terms, player, report)?;
        Ok(Keys::under(checked, others))
    }

    /// What an export of the journal must carry for this match.
    pub fn export(
        &self,
        game: &Blueprint,
        entry: &Entry,
        report: Report<'_>,
    ) -> Result<Vec<KeyFiles>, Error> {
        let terms = &entry.invitation.terms;
        let proving = |checked: CheckedKeys| {
            let file = (format!("{PROVING}{}", game.name), checked.bytes().to_vec());
            (checked.commitment(), vec![file])
        };
        if entry.invitation.is_friendly() {
            // Each seat's terms name the keys that it made, and the match's messages hold the verifying keys.
            let others = terms.sitters.iter().filter(|sitter| sitter.player != entry.player);
            let checked =
                |keys| Ok(self.checked(game, keys, report)?.ok_or(KeyError::Lost(keys))?);
            return others.map(|sitter| checked(sitter.keys).map(proving)).collect();
        }
        let (checked, others) = self.halves(game, terms, entry.player, report)?;
        let verifying = (VERIFYING.to_owned(), alloy_rlp::encode(&others));
        Ok(vec![proving(checked), (others.commitment(), vec![verifying])])
    }

    /// Keeps the personal keys among an export's files, and returns the other files. Proving keys are
    /// checked anew, and none come to count as made by this player.
    pub fn import(
        &self,
        games: &[Blueprint],
        (commitment, files): KeyFiles,
        report: Report<'_>,
    ) -> Result<KeyFiles, Error> {
        let mut other_files = Vec::new();
        for (name, contents) in files {
            if let Some(game) = name.strip_prefix(PROVING) {
                self.admit(&Blueprint::find(games, game)?, commitment, contents.into(), report)?;
            } else if name == VERIFYING {
                let keys = alloy_rlp::decode_exact::<VerifyingKeys>(contents).ok();
                let keys = keys.filter(|keys| keys.commitment() == commitment);
                self.keep_verifying(&keys.ok_or(KeyError::OtherCommitment(commitment))?)?;
            } else {
                other_files.push((name, contents));
            }
        }
        Ok((commitment, other_files))
    }

    /// Keeps the personal keys that a backup has brought, if they are those of these terms. The proving keys
    /// are checked anew.
    pub fn restore(
        &self,
        game: &Blueprint,
        terms: &Terms,
        player: Address,
        backup: &Belongings,
        report: Report<'_>,
    ) -> Result<(), Error> {
        let [own, other] = commitments(terms, player)?;
        if backup.others.commitment() != other {
            return Err(KeyError::OtherCommitment(other).into());
        }
        self.admit(game, own, backup.proving.clone(), report)?;
        self.keep_verifying(&backup.others)
    }

    /// Finds the keys under which `player` proves, and those that check the opponent's proofs.
    fn halves(
        &self,
        game: &Blueprint,
        terms: &Terms,
        player: Address,
        report: Report<'_>,
    ) -> Result<(CheckedKeys, VerifyingKeys), Error> {
        let [own, other] = commitments(terms, player)?;
        let others = self.verifying(game, other)?.ok_or(KeyError::Lost(other))?;
        Ok((self.checked(game, own, report)?.ok_or(KeyError::Lost(own))?, others))
    }
}

/// The commitments of the player's seat, and of the other.
fn commitments(terms: &Terms, player: Address) -> Result<[B256; 2], KeyError> {
    match &terms.sitters[..] {
        [own, other] | [other, own] if own.player == player => Ok([own.keys, other.keys]),
        _ => Err(KeyError::NotOneOfTwo),
    }
}
