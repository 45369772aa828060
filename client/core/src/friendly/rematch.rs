//! The next match of the same players, which needs no meeting.

use alloy::primitives::{Address, Uint};

use super::key_exchange::KeysBySeat;
use super::seat::FriendlySeat;
use crate::chain::Wallet;
use crate::error::Error;
use crate::keys::KeyOrigin;

impl FriendlySeat {
    /// Takes this player's seat in a match on the same terms and keys, in which everybody sits one seat lower
    /// and seat 0 takes the last. `signers` has the new signer of each present seat, and `own` is this one's.
    ///
    /// Every seat works out the same terms from the same signers.
    pub(crate) async fn rematch(self, signers: &[Address], own: &Wallet) -> Result<Self, Error> {
        let mut invitation = self.entry.invitation.clone();
        let terms = &mut invitation.terms;
        let commitment = terms.sitters[usize::from(self.number)].keys;
        for (sitter, &signer) in terms.sitters.iter_mut().zip(signers) {
            (sitter.player, sitter.signer) = (signer, signer);
        }
        terms.sitters.rotate_left(1);
        // Whatever signers the others name, the id is new.
        terms.expiry = terms.expiry.saturating_add(Uint::ONE);
        let seats = terms.seats();
        self.game.check_match(&invitation)?;

        let lower = |(seat, keys): (u8, _)| ((seat + seats - 1) % seats, keys);
        let keys: KeysBySeat = self.keys.into_iter().map(lower).collect();
        let lacks_keys = invitation.keys == KeyOrigin::Personal && keys.len() + 1 < seats.into();
        let own_keys = match invitation.keys {
            KeyOrigin::Personal => self.gear.keyring.verifying(&self.game.blueprint, commitment)?,
            _ => None,
        };
        let attachment = self.gear.journal.seat(&self.entry, self.number)?.attachment;
        let player = (self.game, &self.gear);
        let mut seat =
            Self::enter(player, &invitation, &attachment, own, (own_keys.as_ref(), keys))?;
        if lacks_keys {
            seat.load_keys(&()).await?;
        }
        Ok(seat)
    }
}
