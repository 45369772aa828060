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
    pub tip: u128,
}

/// The limits on one transaction's price.
#[derive(Clone, Copy, Debug)]
pub struct Ceiling {
    /// No bid goes above this.
    pub most: u128,
    /// The price up to which tips may rise.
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

/// The fees for the next try, or None if no fees under the ceiling can get it mined. `urgency` counts
/// the quarters of its time that are gone.
pub fn bid(base: u128, urgency: u8, earlier: Option<Earlier>, ceiling: Ceiling) -> Option<Fees> {
    if ceiling.most < base.saturating_add(LEAST_TIP) {
        return None;
    }
    let wanted = earlier.map_or(LEAST_TIP, |Earlier { fees, fate, .. }| match fate {
        Fate::Waiting => fees.tip,
        Fate::Refused => fees.tip.saturating_mul(2),
        // A clock allows only a few tries, and a busy chain's tips go with its base fee.
        Fate::LeftOut => fees.tip.saturating_mul(4 << urgency.min(3)).max(base / 16),
    });
    let tip = wanted.min(ceiling.fair.min(ceiling.most).saturating_sub(base)).max(LEAST_TIP);
    // Room for the base fee to rise costs nothing unless it does.
    let cap = base.saturating_mul(2 + u128::from(urgency)).saturating_add(tip).min(ceiling.most);
    let Some(Earlier { fees: old, is_same, .. }) = earlier else {
        return Some(Fees { cap, tip });
    };

    let replacement = Fees { cap: cap.max(outbid(old.cap)), tip: tip.max(outbid(old.tip)) };
    let is_affordable = replacement.cap <= ceiling.most;
    let covers_base = old.cap >= base.saturating_add(old.tip.min(LEAST_TIP));
    let gains = tip >= outbid(old.tip) || !covers_base;
    if is_affordable && (gains || !is_same) {
        Some(replacement)
    } else {
        (is_same && covers_base && old.cap <= ceiling.most).then_some(old)
    }
}

/// The lowest cap with which a new try could be mined, after one with the `old` fees.
pub fn least_cap(base: u128, old: Option<Fees>) -> u128 {
    base.saturating_add(LEAST_TIP).max(old.map_or(0, |old| outbid(old.cap)))
}

/// Nodes replace a transaction only if both of its fees rise by a tenth.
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
    fn every_bid_keeps_under_its_ceiling_and_replaces_the_last() {
        let rng = &mut ChaCha20Rng::seed_from_u64(0);
        for _ in 0..2000 {
            let mut amount = || rng.r#gen::<u128>() >> rng.gen_range(60..128);
            let (base, ceiling) = (amount(), Ceiling { most: amount(), fair: amount() });
            let mut last: Option<Fees> = None;
            for _ in 0..50 {
                let fate = [Fate::Waiting, Fate::LeftOut, Fate::Refused][rng.gen_range(0..3)];
                let earlier = last.map(|fees| Earlier { fees, fate, is_same: true });
                let Some(next) = bid(base, rng.gen_range(0..4), earlier, ceiling) else {
                    assert!(ceiling.most < base + LEAST_TIP);
                    break;
                };
                assert!(base < next.cap && next.tip <= next.cap && next.cap <= ceiling.most);
                assert!(next.tip == LEAST_TIP || base + next.tip <= ceiling.fair);
                if let Some(last) = last.replace(next).filter(|&last| last != next) {
                    assert!(next.cap * 10 > last.cap * 11 && next.tip * 10 > last.tip * 11);
                }
            }
        }
    }
}
