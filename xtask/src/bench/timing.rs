//! The stopwatch that benchmarks share.

use std::time::Instant;

use anyhow::{Context, Result};

/// Runs `work` so many times, and returns its last result with its best time in milliseconds.
pub fn best<T>(repeat: u32, mut work: impl FnMut() -> Result<T>) -> Result<(T, f64)> {
    let mut least = f64::MAX;
    let mut last = None;
    for _ in 0..repeat {
        let started = Instant::now();
        let result = work()?;
        least = least.min(started.elapsed().as_secs_f64() * 1e3);
        last = Some(result);
    }
    Ok((last.context("nothing was timed")?, least))
}
