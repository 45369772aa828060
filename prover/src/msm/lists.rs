/// A point's index, times two, plus one if it is to be negated.
pub type Entry = u32;

/// Numbered lists of signed points, stored one after another.
pub struct Lists {
    pub entries: Vec<Entry>,
    /// Where each list starts, and where the last ends.
    bounds: Vec<u32>,
}

/// A producer of entries, which can tell twice over which of them go into which lists.
pub trait EntrySource {
    fn each(&self, put: impl FnMut(usize, Entry));
}

impl Lists {
    /// Sorts the entries of `source` into `count` lists, by a counting sort.
    #[inline(always)]
    pub fn collect(count: usize, source: &impl EntrySource) -> Self {
        let mut bounds = vec![0; count + 1];
        source.each(|list, _| bounds[list + 1] += 1);
        let mut total = 0;
        for bound in &mut bounds {
            total += std::mem::replace(bound, total);
        }
        let mut entries = vec![0; total as usize];
        source.each(|list, entry| {
            let next = &mut bounds[list + 1];
            entries[*next as usize] = entry;
            *next += 1;
        });
        Self { entries, bounds }
    }

    pub fn empty() -> Self {
        Self { entries: Vec::new(), bounds: vec![0] }
    }

    pub fn push(&mut self, list: impl Iterator<Item = Entry>) {
        self.entries.extend(list);
        self.bounds.push(self.entries.len() as u32);
    }

    pub fn len(&self) -> usize {
        self.bounds.len() - 1
    }

    /// The start and the length of each list.
    pub fn spans(&self) -> impl Iterator<Item = (u32, u32)> {
        self.bounds.windows(2).map(|bounds| (bounds[0], bounds[1] - bounds[0]))
    }
}
