//! Nine limbs of 29 bits, and the arithmetic on them that needs no wide products.
//!
//! Within an operation a limb is a signed 32-bit word. Between two it is in [0, 2^29).

use super::register::Register;
use crate::backend::{Line, MAX_WIDTH, Modulus};

/// The number of bits in a limb.
pub const BITS: u32 = 29;
pub const MASK: u32 = (1 << BITS) - 1;

/// The limbs of a value, the lowest first.
pub type Limbs<R> = [R; 9];

/// Cuts a 256-bit integer into limbs.
pub const fn limbs_of(integer: [u64; 4]) -> [u32; 9] {
    let mut limbs = [0; 9];
    let mut bit = 0;
    while bit < 256 {
        let value = (integer[bit / 64] >> (bit % 64)) as u32 & 1;
        limbs[bit / BITS as usize] |= value << (bit as u32 % BITS);
        bit += 1;
    }
    limbs
}

/// The limbs of a multiple of p, as signed words from −2^28 to 2^28.
const fn balanced<M: Modulus>(multiple: u64) -> [u32; 9] {
    let p = limbs_of(M::MODULUS.0);
    let mut limbs = [0; 9];
    let mut carry = 0;
    let mut at = 0;
    while at < 9 {
        let sum = multiple * p[at] as u64 + carry;
        carry = (sum + (1 << (BITS - 1))) >> BITS;
        limbs[at] = sum.wrapping_sub(carry << BITS) as u32;
        at += 1;
    }
    limbs
}

/// Loads one value of each lane's line. `half` says which.
#[inline(always)]
pub fn unpack<R: Register>(any: R, lines: &[&Line; MAX_WIDTH], half: usize) -> Limbs<R> {
    kernel!(any, |lines, half| {
        let words = any.load(lines, half);
        let mask = words[0].splat(MASK);
        let mut limbs = each_limb!(|_at| words[0].and(mask));
        unrolled!(at in [1 2 3 4 5 6 7] {
            let spare = 3 * at as u32;
            let low = words[at - 1].shift_right(32 - spare);
            limbs[at] = low.xor(words[at].shift_left(spare)).and(mask);
        });
        limbs[8] = words[7].shift_right(8);
        limbs
    })
}

/// Stores a reduced value, which fits 256 bits, as one value of each lane's line.
#[inline(always)]
pub fn pack<R: Register>(limbs: &Limbs<R>, lines: &mut [Line], half: usize) {
    let target = (lines, half);
    kernel!(limbs[0], |limbs, target| {
        let words = array!(at in [0 1 2 3 4 5 6 7] {
            let spare = 3 * at as u32;
            limbs[at].shift_right(spare).xor(limbs[at + 1].shift_left(BITS - spare))
        });
        R::store(words, target.0, target.1);
    })
}

/// Adds limb by limb, without carrying.
#[inline(always)]
pub fn plus<R: Register>(a: &Limbs<R>, b: &Limbs<R>) -> Limbs<R> {
    each_limb!(|at| a[at].add(b[at]))
}

#[inline(always)]
fn minus<R: Register>(a: &Limbs<R>, b: &Limbs<R>) -> Limbs<R> {
    each_limb!(|at| a[at].sub(b[at]))
}

/// Adds, and gives a reduced sum.
#[inline(always)]
pub fn add<R: Register, M: Modulus>(a: &Limbs<R>, b: &Limbs<R>) -> Limbs<R> {
    kernel!(a[0], |a, b| shrunk::<R, M>(plus(a, b)))
}

/// Subtracts, and gives a reduced difference.
#[inline(always)]
pub fn sub<R: Register, M: Modulus>(a: &Limbs<R>, b: &Limbs<R>) -> Limbs<R> {
    kernel!(a[0], |a, b| shrunk::<R, M>(minus(a, b)))
}

#[inline(always)]
pub fn loose_add<R: Register>(a: &Limbs<R>, b: &Limbs<R>) -> Limbs<R> {
    kernel!(a[0], |a, b| carried(plus(a, b)))
}

/// Gives `a + 3p − b`.
#[inline(always)]
pub fn loose_sub<R: Register, M: Modulus>(a: &Limbs<R>, b: &Limbs<R>) -> Limbs<R> {
    kernel!(a[0], |a, b| {
        let three_p = const { balanced::<M>(3) };
        carried(each_limb!(|at| a[at].add(a[0].splat(three_p[at])).sub(b[at])))
    })
}

/// Gives `a`, or `3p − a` where `mask` says.
#[inline(always)]
pub fn negate<R: Register, M: Modulus>(a: &Limbs<R>, mask: u32) -> Limbs<R> {
    kernel!(a[0], |a, mask| {
        let three_p = const { balanced::<M>(3) };
        let negated = a[0].spread(mask);
        // Flipping all bits gives −1 − limb.
        carried(each_limb!(|at| {
            a[at].xor(negated).add(negated.splat(three_p[at].wrapping_add(1)).and(negated))
        }))
    })
}

/// Passes carries and borrows up. The value must not be negative.
#[inline(always)]
fn carried<R: Register>(mut limbs: Limbs<R>) -> Limbs<R> {
    let mask = limbs[0].splat(MASK);
    unrolled!(at in [0 1 2 3 4 5 6 7] {
        limbs[at + 1] = limbs[at + 1].add(limbs[at].shift_signed(BITS));
        limbs[at] = limbs[at].and(mask);
    });
    limbs
}

/// Takes a value from −6p to 6p to one from 0 to 2.01p. Its limbs must be within 2^30 of zero.
///
/// The quotient by 2p is estimated from the top limb, a little too low, so that the lower limbs
/// cannot make the rest negative. It is at most 4 in size, so no limb overflows.
#[inline(always)]
fn shrunk<R: Register, M: Modulus>(limbs: Limbs<R>) -> Limbs<R> {
    let two_p = const { balanced::<M>(2) };
    let top = limbs[8];
    let divisor = two_p[8] + 1;
    let reciprocal = ((1 << 38) / u64::from(divisor)) as u32;
    let positive = top.add(top.splat(4 * divisor - 16));
    let estimate = positive.shift_right(10).times(top.splat(reciprocal)).shift_right(28);
    let quotient = estimate.sub(top.splat(4));
    carried(each_limb!(|at| limbs[at].sub(quotient.times(top.splat(two_p[at])))))
}
