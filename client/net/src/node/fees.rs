//! What to bid for a unit of gas.
//!
//! Other people's tips play no part, because a stranger can set those for the price of one transfer.
//! Only the base fee does, and what became of this account's last try.

/// The lowest tip that geth mines by default: 0.001 gwei.
pub const LEAST_TIP: u128 = 1_000_000;

/// The two fees of EIP-1559, in wei for a unit of gas.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Fees {
    /// The most for the base fee and the tip together.
    pub cap: u128,
    /// The most that goes to the block's maker.
    pub tip: u128,
}

/// The limits on one transaction's price.
#[derive(Clone, Copy, Debug)]
pub struct Ceiling {
    /// The most that any bid may be.
    pub most: u128,
    /// The most that a tip may be, except to replace a transaction.
    pub fair: u128,
}

/// What became of the last try with this nonce.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fate {
    /// The node has it, and no block has been made since.
    Waiting,
    /// Blocks were made without it.
    LeftOut,
    /// The node wants more, by its own rule or to replace a transaction that it holds.
    Refused,
}

/// The last try with this nonce.
#[derive(Clone, Copy, Debug)]
pub struct Earlier {
    pub fees: Fees,
    pub fate: Fate,
    /// Whether it was the same transaction, which need not be replaced.
    pub is_same: bool,
}

/// The fees for the next try. There are none if no fees under the ceiling can get it mined. `urgency` counts
/// the quarters of its time that are gone.
pub fn bid(base: u128, urgency: u8, earlier: Option<Earlier>, ceiling: Ceiling) -> Option<Fees> {
    let room = ceiling.most.checked_sub(base).filter(|&room| room >= LEAST_TIP)?;
    let fresh = |wanted_tip: u128, most_tip: u128| {
        let tip = wanted_tip.min(most_tip).clamp(LEAST_TIP, room);
        Fees { cap: cap_for(base, tip, urgency, ceiling.most), tip }
    };
    let Some(Earlier { fees: old, fate, is_same }) = earlier else {
        return Some(fresh(LEAST_TIP, ceiling.fair));
    };
    let wanted = match fate {
        Fate::Waiting => fresh(old.tip, ceiling.fair),
        // A clock allows only a few tries, and a busy chain's tips go with its base fee.
        Fate::LeftOut => {
            fresh(old.tip.saturating_mul(4 << urgency.min(3)).max(base / 16), ceiling.fair)
        }
        // The node may hold an earlier process's bid at the fair price, whose fees are not known here.
        Fate::Refused => {
            let Fees { cap, tip } = fresh(old.tip.saturating_mul(2), outbid(outbid(ceiling.fair)));
            return Some(Fees { cap: cap.max(outbid(old.cap)).min(ceiling.most), tip });
        }
    };

    let replacement =
        Fees { cap: wanted.cap.max(outbid(old.cap)), tip: wanted.tip.max(outbid(old.tip)) };
    let can_stand = is_same && covers(old, base);
    let gains = wanted.tip >= outbid(old.tip);
    if replacement.cap <= ceiling.most && (gains || !can_stand) {
        Some(replacement)
    } else {
        can_stand.then_some(old)
    }
}

/// The fee cap for a bid with this tip.
///
/// Room for the base fee to rise costs nothing unless it does. But a cap at the ceiling could never be
/// replaced, so only what the next block may need goes beyond two thirds of it.
fn cap_for(base: u128, tip: u128, urgency: u8, most: u128) -> u128 {
    let roomy = base.saturating_mul(2 + u128::from(urgency)).saturating_add(tip);
    let for_next_block = base.saturating_add(base / 8).saturating_add(tip);
    roomy.min(for_next_block.max(most / 3 * 2)).min(most)
}

/// Whether a transaction with these fees can be mined at this base fee.
pub fn covers(fees: Fees, base: u128) -> bool {
    fees.cap >= base.saturating_add(LEAST_TIP)
}

/// The lowest cap with which a new try could be mined, after one with the `old` fees.
pub fn least_cap(base: u128, old: Option<Fees>) -> u128 {
    base.saturating_add(LEAST_TIP).max(old.map_or(0, |old| outbid(old.cap)))
}

/// A fee that is enough above `fee`. Nodes replace a transaction only if both of its fees rise by a tenth.
fn outbid(fee: u128) -> u128 {
    fee.saturating_add(fee / 8 + 1)
}

#[cfg(test)]
mod tests {
    use rand::{Rng, SeedableRng};
    use rand_chacha::ChaCha20Rng;

    use super::*;

    const GWEI: u128 = 1_000_000_000;

    #[test]
    fn a_tip_rises_only_for_a_reason() {
        let ceiling = Ceiling { most: 100 * GWEI, fair: 10 * GWEI };
        let first = bid(1000, 3, None, ceiling).unwrap();
        assert_eq!(first, Fees { cap: 5000 + LEAST_TIP, tip: LEAST_TIP });
        for (fate, is_same, urgency, tip) in [
            (Fate::Waiting, true, 3, LEAST_TIP),
            (Fate::Waiting, false, 0, 1_125_001),
            (Fate::Refused, true, 0, 2 * LEAST_TIP),
            (Fate::LeftOut, true, 0, 4 * LEAST_TIP),
            (Fate::LeftOut, true, 3, 32 * LEAST_TIP),
        ] {
            let earlier = Earlier { fees: first, fate, is_same };
            assert_eq!(bid(1000, urgency, Some(earlier), ceiling).unwrap().tip, tip, "{earlier:?}");
        }
        assert_eq!(bid(100 * GWEI, 0, None, ceiling), None);
    }

    #[test]
    fn a_tip_can_rise_when_the_base_fee_is_above_the_fair_price_or_near_the_ceiling() {
        for (base, most, fair) in
            [(3 * GWEI, 20 * GWEI, 2 * GWEI), (GWEI, 18 * GWEI / 10, 2 * GWEI)]
        {
            let ceiling = Ceiling { most, fair };
            let mut fees = bid(base, 2, None, ceiling).unwrap();
            for _ in 0..2 {
                let earlier = Earlier { fees, fate: Fate::LeftOut, is_same: true };
                fees = bid(base, 2, Some(earlier), ceiling).unwrap();
            }
            assert!(fees.tip >= GWEI / 2, "{fees:?}");
        }
    }

    #[test]
    fn refusals_climb_past_any_bid_that_an_earlier_process_could_have_made() {
        let ceiling = Ceiling { most: 30 * GWEI, fair: 2 * GWEI };
        let stuck = Fees { cap: 12 * GWEI, tip: ceiling.fair };
        let next = |&fees: &Fees| {
            let earlier = Earlier { fees, fate: Fate::Refused, is_same: true };
            bid(3 * GWEI, 0, Some(earlier), ceiling).filter(|&next| next != fees)
        };
        let bids: Vec<Fees> =
            std::iter::successors(bid(3 * GWEI, 0, None, ceiling), next).collect();
        let last = bids[bids.len() - 1];
        assert!(last.cap >= outbid(stuck.cap) && last.tip >= outbid(stuck.tip) && bids.len() < 20);
    }

    #[test]
    fn every_bid_keeps_under_its_ceiling_and_replaces_the_last() {
        let rng = &mut ChaCha20Rng::seed_from_u64(0);
        for _ in 0..2000 {
            let mut amount = || rng.r#gen::<u128>() >> rng.gen_range(60..128);
            let base = amount();
            let ceiling = Ceiling { most: amount(), fair: amount() };
            let mut last: Option<Fees> = None;
            for _ in 0..50 {
                let fate = [Fate::Waiting, Fate::LeftOut, Fate::Refused][rng.gen_range(0..3)];
                let earlier = last.map(|fees| Earlier { fees, fate, is_same: true });
                let Some(next) = bid(base, rng.gen_range(0..4), earlier, ceiling) else {
                    assert!(ceiling.most < base + LEAST_TIP);
                    break;
                };
                assert!(base < next.cap && next.tip <= next.cap && next.cap <= ceiling.most);
                assert!(next.tip <= LEAST_TIP.max(outbid(outbid(ceiling.fair))));
                // The node does not hold a bid that it refused, so that needs no replacing.
                if let Some(last) =
                    last.replace(next).filter(|&last| last != next && fate != Fate::Refused)
                {
                    assert!(next.cap * 10 > last.cap * 11 && next.tip * 10 > last.tip * 11);
                }
            }
        }
    }
}
