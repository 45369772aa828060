//! Decides when a prover's tables are built: at once, on a thread, or slice by slice.

use std::sync::{Arc, Once, OnceLock};

use crate::TableBudget;
use crate::budget::Lease;

/// The number of bases in a slice for a caller that must stay responsive.
const SMALL_SLICE: usize = 256;
/// The number of bases in a slice on the background thread, which can stop between two.
const LARGE_SLICE: usize = 4096;

/// Something whose multiplications are faster with tables.
pub trait Tabled: Send + Sync {
    /// The bytes of the best tables with at most `rows` points for each base.
    fn table_bytes(&self, rows: usize) -> usize;

    /// Adds at most `bases` bases to those tables, and tells whether any remain. A table is used as
    /// soon as it is whole. `rows` must be the same in every call.
    fn grow_tables(&self, rows: usize, bases: usize) -> bool;
}

/// The builder of one prover's tables.
pub struct Tables {
    work: Arc<Work>,
    begun: Once,
}

struct Work {
    owner: Arc<dyn Tabled>,
    budget: TableBudget,
    /// The number of points for each base, with their memory, if the budget has any.
    lease: OnceLock<Option<(usize, Lease)>>,
}

impl Work {
    fn lease(&self) -> Option<&(usize, Lease)> {
        self.lease
            .get_or_init(|| self.budget.lease_table(|rows| self.owner.table_bytes(rows)))
            .as_ref()
    }

    /// Builds a slice, and tells whether more remain.
    fn grow(&self, bases: usize) -> bool {
        self.lease().is_some_and(|(rows, _)| self.owner.grow_tables(*rows, bases))
    }
}

impl Tables {
    pub fn new(owner: Arc<dyn Tabled>, budget: TableBudget) -> Self {
        Self { work: Arc::new(Work { owner, budget, lease: OnceLock::new() }), begun: Once::new() }
    }

    /// Builds all that remains, and returns the tables' bytes.
    pub fn finish(&self) -> usize {
        self.begun.call_once(|| ());
        while self.work.grow(usize::MAX) {}
        self.work.lease().map_or(0, |(_, lease)| lease.bytes)
    }

    /// Builds a small slice, and tells whether more remain. After this no thread is started.
    pub fn build_slice(&self) -> bool {
        self.begun.call_once(|| ());
        self.work.grow(SMALL_SLICE)
    }

    /// Starts to build in a pool of its own, since a proof must not queue behind tables. Where no
    /// thread can be had, as in WebAssembly, proofs simply go on without them.
    pub fn begin_in_background(&self) {
        self.begun.call_once(|| {
            if !cfg!(target_family = "wasm")
                && self.work.budget.available() > 0
                && let Ok(pool) = rayon::ThreadPoolBuilder::new().num_threads(1).build()
            {
                let work = Arc::downgrade(&self.work);
                pool.spawn(
                    move || while work.upgrade().is_some_and(|work| work.grow(LARGE_SLICE)) {},
                );
            }
        });
    }
}
