//! Tells which lines of a growing story are new to somebody who has read its earlier form.

/// The lines that have been told, and the names that the seats then had.
#[derive(Default)]
pub struct Retelling {
    names: Vec<String>,
    lines: Vec<String>,
}

/// How a story differs from what has been told.
pub struct Retold {
    /// How many of its first lines have been told.
    pub kept: usize,
    /// How many lines were told, and no longer stand.
    pub taken_back: usize,
}

impl Retelling {
    /// Takes the story's present form as told. Lines that change because a player has given a name are kept.
    pub fn update(&mut self, names: Vec<String>, lines: &[String]) -> Retold {
        let told = std::mem::replace(&mut self.lines, lines.to_vec());
        let is_renamed = std::mem::replace(&mut self.names, names) != self.names;
        let kept =
            if is_renamed { told.len().min(lines.len()) } else { common_start(&told, lines) };
        Retold { kept, taken_back: told.len() - kept }
    }
}

/// How many items two lists have in common at their start.
pub fn common_start<T: PartialEq>(one: &[T], other: &[T]) -> usize {
    one.iter().zip(other).take_while(|(one, other)| one == other).count()
}
