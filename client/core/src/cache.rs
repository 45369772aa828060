//! A place for what is slow to make, and can be made again.

/// Named bytes that may be lost or damaged at any time. Whoever reads them checks them.
pub trait Cache: Send + Sync {
    /// The bytes under a name, if they are there and can be read.
    fn get(&self, name: &str) -> Option<Vec<u8>>;

    /// Keeps bytes under a name. A failure is not reported, since it only costs time later.
    fn put(&self, name: &str, bytes: &[u8]);

    /// A short value that changes whenever the bytes under a name do, or this program does. It is
    /// quicker to get than the bytes.
    fn stamp(&self, name: &str) -> Option<Vec<u8>>;
}
