//! The state and the moves, as the Rules contract has them.

use anyhow::{Context, Result};
pub use bindings::{
    EnrolMove, Explorer, Leaf, LetterMove, Opening, Phase, SettleMove, State, WalkMove,
};
use fogbound_circuits::world::open::Letter;
use fogbound_circuits::world::{Position, SIDE, Step};
use fogbound_core::arena::{Played, Seats};

use crate::world::race::{decode, field, move_of};

#[allow(missing_docs, reason = "OpenRules.sol and Atlas.sol document these")]
mod bindings {
    use crate::world::race::{News, Race};

    alloy::sol! {
        #[derive(Debug, PartialEq, Eq)]
        enum Phase { Enrol, Walk, Tell, Settle }

        #[derive(Copy, Default)]
        struct Leaf {
            uint256 record;
            uint8 knowers;
        }

        struct Opening {
            Leaf room;
            bytes32[10] path;
        }

        struct Explorer {
            uint256 position;
            uint256 publicKey;
            uint256 keys;
            bytes32 link;
            uint16 depth;
        }

        struct Entry {
            Opening target;
            Leaf[5] around;
            bool isNew;
            uint256[5] sources;
            uint8[5] tellers;
            uint256 random;
        }

        struct State {
            Race race;
            Phase phase;
            uint8 mover;
            uint8 escaped;
            uint16 entries;
            bytes32 atlas;
            Entry entry;
            Explorer[] explorers;
        }

        struct EnrolMove {
            uint256 publicKey;
            bytes32 link;
        }

        struct WalkMove {
            uint8 step;
            News news;
            uint256 keys;
            Opening target;
            Opening[5] around;
        }

        struct LetterMove {
            uint256 ephemeral;
            uint256[5] parts;
        }

        struct SettleMove {
            News news;
            uint256 record;
            uint256 keys;
        }
    }
}

impl State {
    /// The explorer whose turn it is.
    pub(super) fn mover(&self) -> Result<&Explorer> {
        self.explorers.get(usize::from(self.mover)).context("the mover has no seat")
    }

    /// Where the mover stands.
    pub(super) fn position(&self) -> Result<Position> {
        let index = self.mover()?.position.saturating_to::<i32>();
        let side = i32::from(SIDE);
        Position::new(index % side, index / side).context("the mover is outside the world")
    }

    /// The mover's step in the completed round that has this state, and where it led.
    pub(super) fn step(&self, played: &Played) -> Result<(Step, Position)> {
        let number: u16 = decode(move_of(played, self.mover)?)?;
        let step = *Step::ALL.get(usize::from(number)).context("there is no such step")?;
        Ok((step, self.position()?.after(step, self.mover).context("the step leaves the world")?))
    }

    /// The letter that tells `source` in the completed round that has this state, if one does.
    pub(super) fn letter(&self, played: &Played, source: usize) -> Result<Option<Letter>> {
        let Some(teller) = Seats(self.entry.tellers[source]).iter().next() else { return Ok(None) };
        let words = move_of(played, teller)?.get(if self.entry.isNew { 32 } else { 0 }..);
        let LetterMove { ephemeral, parts } = decode(words.unwrap_or_default())?;
        Ok(Some(Letter { ephemeral: field(ephemeral), parts: parts.map(field) }))
    }
}
