//! Macros that fix the shape of the compiled code, whatever the level of optimisation.
//!
//! A kernel must have no loop, not even the one that `[value; 9]` compiles to. Across one, LLVM loses
//! sight of a widening product, and multiplies in 64 bits.

/// Repeats a block for each number of a list.
macro_rules! unrolled {
    ($at:ident in [$($number:literal)*] $block:block) => {$({
        let $at: usize = $number;
        $block
    })*};
}

/// Makes nine limbs from an expression of their position.
macro_rules! each_limb {
    (|$at:ident| $limb:expr) => {
        array!($at in [0 1 2 3 4 5 6 7 8] $limb)
    };
}

/// Makes an array from an expression of each number of a list.
macro_rules! array {
    ($at:ident in [$($number:literal)*] $item:expr) => {
        [$({
            let $at: usize = $number;
            $item
        }),*]
    };
}

/// Evaluates an expression of one or two variables in a function of its own, given any register.
///
/// A browser first runs WebAssembly unoptimised, and swaps in better code only when a function is
/// next called. Small functions that all callers share are ready within milliseconds.
macro_rules! kernel {
    ($register:expr, |$a:ident| $work:expr) => {
        $register.call(
            $a,
            (),
            #[inline(always)]
            |$a, ()| $work,
        )
    };
    ($register:expr, |$a:ident, $b:ident| $work:expr) => {
        $register.call(
            $a,
            $b,
            #[inline(always)]
            |$a, $b| $work,
        )
    };
}
