use std::sync::{Arc, LazyLock, Mutex, MutexGuard, PoisonError};

/// The most points that a table has for each base, which is what digits of 3 bits need.
const MAX_TABLE_ROWS: usize = 85;

/// Memory for tables, shared among the provers that hold a clone of it.
#[derive(Clone, Debug)]
pub struct TableBudget(Arc<Mutex<usize>>);

impl Default for TableBudget {
    /// Returns the budget of 512 MB that the whole process shares.
    fn default() -> Self {
        static SHARED: LazyLock<TableBudget> = LazyLock::new(|| TableBudget::new(512_000_000));
        SHARED.clone()
    }
}

impl TableBudget {
    /// Makes a separate budget of so many bytes. With zero bytes, no table is ever built.
    pub fn new(bytes: usize) -> Self {
        Self(Arc::new(Mutex::new(bytes)))
    }

    /// The bytes that no table holds.
    pub fn available(&self) -> usize {
        *self.free()
    }

    /// Leaves at most so many bytes for the tables that are yet to be built.
    pub fn shrink_to(&self, bytes: usize) {
        let mut free = self.free();
        *free = bytes.min(*free);
    }

    fn free(&self) -> MutexGuard<'_, usize> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Reserves the bytes of the largest table that fits, and returns its number of points for each
    /// base. `bytes` gives the size of a table from that number.
    pub(crate) fn lease_table(&self, bytes: impl Fn(usize) -> usize) -> Option<(usize, Lease)> {
        self.lease((2..=MAX_TABLE_ROWS).rev().map(|rows| (rows, bytes(rows))))
    }

    /// Reserves the bytes of the first of the `choices` that fits. A sixteenth of what is free
    /// stays so, since small keys gain as much from tables as a large one.
    fn lease<T>(&self, mut choices: impl Iterator<Item = (T, usize)>) -> Option<(T, Lease)> {
        let mut free = self.free();
        let (choice, bytes) = choices.find(|(_, bytes)| *bytes <= *free - *free / 16)?;
        *free -= bytes;
        Some((choice, Lease { budget: self.clone(), bytes }))
    }
}

/// Bytes that go back to their budget when this is dropped.
pub(crate) struct Lease {
    budget: TableBudget,
    pub bytes: usize,
}

impl Drop for Lease {
    fn drop(&mut self) {
        *self.budget.free() += self.bytes;
    }
}
