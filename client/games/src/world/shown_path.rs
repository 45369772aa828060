//! Showing an explorer's whole path once the match is over, and checking it.

use alloy::primitives::Bytes;
use anyhow::{Context, Result, ensure};
use fogbound_circuits::world::Position;
use fogbound_core::arena::Played;
use fogbound_core::game::SecretRng;
use fogbound_core::units::counted;

use super::event::EventKind;
use super::mode::Mode;
use super::path::ShownPath;
use super::view::Progress;

/// The first byte of a shown path. The evidence of each visit follows, as a list in RLP.
const VERSION: u8 = 1;

impl ShownPath {
    /// Gathers the evidence for every room that the seat with these secrets has seen.
    pub(super) fn reveal<M: Mode>(secrets: &M, rng: &mut dyn SecretRng) -> Result<Vec<u8>> {
        let visits = secrets.visits().into_iter();
        let evidence = visits.map(|(round, _)| secrets.evidence(round, rng).map(Bytes::from));
        let evidence = evidence.collect::<Result<Vec<_>>>()?;
        Ok([vec![VERSION], alloy_rlp::encode(evidence)].concat())
    }

    /// Reads the path of `seat`. It fails unless `shown` has every visit in these rounds, and each is true.
    ///
    /// Later visits are ignored: the seat's own record has one more if a move was under way at the end.
    pub fn check<M: Mode>(played: &[Played], seat: u8, shown: &[u8]) -> Result<Self> {
        let list = shown.strip_prefix(&[VERSION]).context("the path is in an unknown format")?;
        let evidence: Vec<Bytes> = alloy_rlp::decode_exact(list).context("the path is damaged")?;
        let is_visit = |round: &&Played| !round.moves.is_empty() && M::is_visit(&round.round, seat);
        let visits: Vec<&Played> = played.iter().filter(is_visit).collect();
        ensure!(
            evidence.len() >= visits.len(),
            "the path has {}, and the record has {}",
            counted(evidence.len(), "visit"),
            visits.len()
        );
        let examine = |(visit, evidence): (&Played, Bytes)| {
            let round = visit.round.number;
            M::examine(visit, seat, &evidence)
                .with_context(|| format!("the path is false: it does not match round {round}"))
        };
        let seen = visits.into_iter().zip(evidence).map(examine).collect::<Result<Vec<_>>>()?;

        // Where steps are public, a visit is only the first to each room.
        let events = Progress::of::<M>(played)?.events;
        let public = events.iter().filter_map(|event| match event.kind {
            EventKind::Stepped(walker, _, to) if walker == seat => Some(to),
            _ => None,
        });
        let mut steps: Vec<Position> = public.collect();
        if steps.is_empty() {
            steps.extend(seen.iter().map(|&(position, _)| position));
        }
        steps.insert(0, Position::start(seat));
        Ok(Self { steps, rooms: seen.into_iter().collect() })
    }
}
