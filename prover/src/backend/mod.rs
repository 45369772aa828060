//! Field arithmetic on several elements at once. Everything above this module is written once,
//! over [`Backend`].
//!
//! Values are in Montgomery form and are not fully reduced. A *reduced* value is at most 3p, or less
//! if its back end says so. A *loose* one may be larger, and is good only as a factor of a product.

#[cfg(target_arch = "x86_64")]
mod avx2;
mod choice;
#[cfg(target_arch = "x86_64")]
mod ifma;
#[cfg(any(target_arch = "x86_64", target_arch = "wasm32"))]
#[macro_use]
mod narrow;
mod portable;
#[cfg(target_arch = "wasm32")]
mod simd128;
#[cfg(test)]
mod software;
#[cfg(test)]
pub mod tests;

use ark_ff::{BigInt, BigInteger, Field, Fp256, MontBackend, MontConfig, PrimeField, Zero};
#[cfg(target_arch = "x86_64")]
pub use avx2::Avx2;
pub(crate) use choice::with_backend;
#[cfg(target_arch = "x86_64")]
pub use ifma::Ifma;
pub use portable::Portable;
use ruint::aliases::U256;
#[cfg(target_arch = "wasm32")]
pub use simd128::Simd128;
#[cfg(test)]
pub use software::Software;

/// The most lanes that any back end has.
pub const MAX_WIDTH: usize = 8;

/// One of BN254's two primes. The back ends' bounds rely on 2^253.5 < p < 2^253.6.
pub trait Modulus: MontConfig<4> {}
impl Modulus for ark_bn254::FqConfig {}
impl Modulus for ark_bn254::FrConfig {}

/// arkworks' type for the field of `M`.
pub type Element<M> = Fp256<MontBackend<M, 4>>;

/// Two reduced values in one cache line: a point of G1, or one coordinate of a point of G2.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(C, align(64))]
pub struct Line(pub [[u64; 4]; 2]);

/// An implementation of field arithmetic. Holding a value of the type shows that this CPU can run
/// it.
pub trait Backend: Copy + Send + Sync + 'static {
    /// What people call this back end.
    const NAME: &'static str;
    /// The number of lanes: a power of two.
    const WIDTH: usize;
    /// This back end's Montgomery radix, divided by arkworks' 2^256.
    const RADIX_RATIO: u64;

    /// One field element in each lane.
    type Lanes<M: Modulus>: Lanes;

    /// Runs `work` with this back end's instructions enabled. Only code that is inlined into it
    /// gains, so the closure and all that it calls on lanes must be `#[inline(always)]`.
    fn run<R>(self, work: impl FnOnce() -> R) -> R;

    /// Loads one line for each lane.
    fn gather<'a, M: Modulus>(self, line: impl Fn(usize) -> &'a Line) -> [Self::Lanes<M>; 2];

    /// Asks for a cache line to be brought near.
    #[inline(always)]
    fn prefetch<T>(self, _line: &T) {
        #[cfg(target_arch = "x86_64")]
        ifma::prefetch(_line);
    }

    /// The stored form of `element`.
    fn encode<M: Modulus>(element: Element<M>) -> [u64; 4] {
        (0..Self::RADIX_RATIO.ilog2()).fold(element, |value, _| value + value).0.0
    }

    /// The factor that takes [`as_element`] of a stored value to the element that it stands for.
    fn scale<M: Modulus>() -> Element<M> {
        // arkworks' radix is 2^256, so the digits of 2^256 / ratio stand for one over the ratio.
        match Self::RADIX_RATIO {
            1 => Element::ONE,
            ratio => Element::new_unchecked(BigInt([0, 0, 0, (1 << 63) / (ratio / 2)])),
        }
    }

    /// Fills the lanes from arkworks' elements. This is for constants: it is not fast.
    #[inline(always)]
    fn lanes<M: Modulus>(self, element: impl Fn(usize) -> Element<M>) -> Self::Lanes<M> {
        let mut lines = [Line::default(); MAX_WIDTH];
        for (lane, line) in lines[..Self::WIDTH].iter_mut().enumerate() {
            line.0[0] = Self::encode(element(lane));
        }
        self.gather::<M>(|lane| &lines[lane])[0]
    }

    /// Puts one of arkworks' elements in every lane.
    #[inline(always)]
    fn splat<M: Modulus>(self, element: Element<M>) -> Self::Lanes<M> {
        let line = Line([Self::encode(element); 2]);
        self.gather::<M>(|_| &line)[0]
    }

    /// Inverts each lane, or returns `None` if one is zero.
    #[inline(always)]
    fn invert<M: Modulus>(self, lanes: &Self::Lanes<M>) -> Option<Self::Lanes<M>> {
        let mut lines = [Line::default(); MAX_WIDTH];
        Lanes::scatter([lanes; 2], &mut lines[..Self::WIDTH]);
        invert_stored::<M>(&mut lines[..Self::WIDTH], Self::RADIX_RATIO)?;
        Some(self.gather::<M>(|lane| &lines[lane])[0])
    }

    /// Returns a mask with a bit for each lane that is zero.
    #[inline(always)]
    fn zeros<M: Modulus>(self, lanes: &Self::Lanes<M>) -> u32 {
        let mut lines = [Line::default(); MAX_WIDTH];
        Lanes::scatter([lanes; 2], &mut lines[..Self::WIDTH]);
        (0..Self::WIDTH)
            .map(|lane| u32::from(as_element::<M>(lines[lane].0[0]).is_zero()) << lane)
            .sum()
    }
}

/// Arithmetic, lane by lane. Arguments and results are reduced, unless a method says otherwise.
///
/// Arguments are references, because V8 copies a large value by calling out of WebAssembly.
pub trait Lanes: Copy + Send + Sync {
    /// Makes a copy without that call. A hot loop stores its results through this.
    #[inline(always)]
    fn copied(&self) -> Self {
        *self
    }

    /// Stores a pair as one line for each lane.
    fn scatter(pair: [&Self; 2], lines: &mut [Line]);

    /// Swaps lanes with positions, in a square block.
    fn transpose(block: &mut [Self]);

    /// Takes `other` in the lanes whose bit is set in `mask`, and `self` in the rest.
    fn select(&self, mask: u32, other: &Self) -> Self;

    /// Negates the lanes whose bit is set in `mask`.
    fn negate(&self, mask: u32) -> Self;

    fn add(&self, other: &Self) -> Self;

    fn sub(&self, other: &Self) -> Self;

    /// Multiplies a loose and a reduced factor, and subtracts up to two values. With nothing to
    /// subtract, both factors may be loose.
    fn mul_sub<const K: usize>(&self, other: &Self, minus: [&Self; K]) -> Self;

    /// Multiplies two factors, which may be loose.
    #[inline(always)]
    fn mul(&self, other: &Self) -> Self {
        self.mul_sub(other, [])
    }

    /// Squares a reduced value, and subtracts up to two values.
    #[inline(always)]
    fn square_sub<const K: usize>(&self, minus: [&Self; K]) -> Self {
        self.mul_sub(self, minus)
    }

    /// Gives `self`, negated where `mask` says, less `other`, as a loose value.
    #[inline(always)]
    fn signed_sub(&self, mask: u32, other: &Self) -> Self {
        self.negate(mask).sub(other)
    }

    /// Adds, and gives a loose sum.
    #[allow(dead_code, reason = "only vector back ends need it, and some targets have none")]
    #[inline(always)]
    fn loose_add(&self, other: &Self) -> Self {
        self.add(other)
    }

    /// Subtracts, and gives a loose difference.
    #[inline(always)]
    fn loose_sub(&self, other: &Self) -> Self {
        self.sub(other)
    }

    /// Computes [`Self::mul_sub`] for complex numbers.
    fn complex_mul_sub<const K: usize>(
        left: [&Self; 2],
        right: [&Self; 2],
        minus: [[&Self; K]; 2],
    ) -> [Self; 2];

    /// Computes [`Self::square_sub`] for a complex number.
    fn complex_square_sub<const K: usize>(value: [&Self; 2], minus: [[&Self; K]; 2]) -> [Self; 2];

    /// Adds the squares of two values, which may be loose.
    fn norm(pair: [&Self; 2]) -> Self;
}

/// Reads a stored value as the element of arkworks that has the same digits. That is `RADIX_RATIO`
/// times the element that the value stands for.
#[inline]
pub fn as_element<M: Modulus>(reduced: [u64; 4]) -> Element<M> {
    let mut integer = BigInt(reduced);
    while integer >= M::MODULUS {
        integer.sub_with_borrow(&M::MODULUS);
    }
    Element::new_unchecked(integer)
}

/// Inverts an element by Lehmer's algorithm, in ruint, which is several times faster than arkworks'
/// binary one.
pub fn inverse<M: Modulus>(element: Element<M>) -> Option<Element<M>> {
    let [integer, modulus] = [element.into_bigint(), M::MODULUS].map(|n| U256::from_limbs(n.0));
    Some(Element::new(BigInt(integer.inv_mod(modulus)?.into_limbs())))
}

/// Inverts the first value of each line, with one inversion in all.
fn invert_stored<M: Modulus>(lines: &mut [Line], radix_ratio: u64) -> Option<()> {
    let mut product = Element::<M>::ONE;
    for Line([value, before]) in lines.iter_mut() {
        *before = product.0.0;
        product *= as_element(*value);
    }
    let mut inverse = inverse(product)? * Element::<M>::from(radix_ratio * radix_ratio);
    for Line([value, before]) in lines.iter_mut().rev() {
        let own = as_element(*value);
        *value = (inverse * as_element(*before)).0.0;
        inverse *= own;
    }
    Some(())
}
