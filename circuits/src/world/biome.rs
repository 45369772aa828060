//! The three colours of the world, which blocks, keys and locks have.

/// The look of a block, and the one key that its rooms can hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "they differ only in their look")]
pub enum Biome {
    Moss,
    Ember,
    Tide,
}

impl Biome {
    /// Every biome, in the order of their numbers.
    pub const ALL: [Self; 3] = [Self::Moss, Self::Ember, Self::Tide];

    /// The name of the biome, and of its key.
    pub fn name(self) -> &'static str {
        ["moss", "ember", "tide"][self as usize]
    }
}
