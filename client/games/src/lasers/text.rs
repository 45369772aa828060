//! A puzzle as a short text, to paste or to put in a link. It holds no hint and no solution.
//!
//! The text is `light1`, and then these bytes in Base58Check:
//!
//! | Bytes | Hold |
//! |---|---|
//! | 1 | The number of columns in the high half, and of rows in the low |
//! | 1 for every 4 squares | Two bits a square, row by row and lowest first: empty, a wall, a bomb or another piece |
//! | 2 for each other piece | Its [code](Piece::code), high byte first |
//! | 1 | How many different pieces there are to place |
//! | 2 for each of those | Its place in [`Inventory::catalogue`], and its count |
//! | The rest | The title, in UTF-8 |

use fogbound_circuits::lasers::{Grid, Inventory, Kind, Piece, Puzzle};

use super::level::{LONGEST_TITLE, Level, missing_kind, squares_within};

/// How the text starts. Base58 has no `l`, so this occurs nowhere else in it.
const PREFIX: &str = "light";
const VERSION: char = '1';
/// The fewest letters and digits after the prefix that make something a puzzle's text, and not a file
/// such as `light1.txt`.
const SHORTEST_BODY: usize = 12;
/// The most letters and digits after the prefix. The largest puzzle has about 570.
const LONGEST_BODY: usize = 600;
/// The kinds that two bits stand for. The fourth value is for any other piece.
const PLAIN: [Kind; 3] = [Kind::Empty, Kind::Wall, Kind::Bomb];

/// Why some text gives no puzzle.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs, reason = "each message says what its variant means")]
pub enum TextError {
    #[error("a puzzle's text starts with {PREFIX}{VERSION}")]
    Missing,
    #[error("the puzzle's text is in a newer format")]
    NewerFormat,
    #[error("the puzzle's text is cut short or mistyped: copy all of it again")]
    Damaged,
    #[error("that text is whole, but what it holds is not a puzzle")]
    NotAPuzzle,
}

impl Level {
    /// Writes the board, the pieces and the title in letters and digits.
    pub fn to_text(&self) -> String {
        format!("{PREFIX}{VERSION}{}", bs58::encode(self.pack()).with_check().into_string())
    }

    /// Finds a puzzle's text in a message or a link, and reads it. Line breaks and quotes do not matter.
    pub fn from_text(message: &str) -> Result<Self, TextError> {
        let mut outcome = Err(TextError::Missing);
        // A link's host or path may hold the prefix too, and its fragment comes last.
        for (at, _) in message.rmatch_indices(PREFIX).take(8) {
            match read_after_prefix(&message[at + PREFIX.len()..]) {
                Ok(level) => return Ok(level),
                Err(error) if outcome == Err(TextError::Missing) => outcome = Err(error),
                Err(_) => {}
            }
        }
        outcome
    }

    fn pack(&self) -> Vec<u8> {
        let Puzzle { grid, inventory } = self.puzzle;
        let (width, height) = self.size();
        let mut ground = vec![0; usize::from(width * height).div_ceil(4)];
        let mut others = Vec::new();
        for (at, square) in self.squares().enumerate() {
            let plain = PLAIN.iter().position(|&kind| kind == grid[square].kind);
            ground[at / 4] |= (plain.unwrap_or(PLAIN.len()) as u8) << (at % 4 * 2);
            if plain.is_none() {
                others.extend(grid[square].code().to_be_bytes());
            }
        }
        let counts = (0..).zip(Inventory::catalogue()).map(|(at, it)| [at, inventory.count(it)]);
        let stock: Vec<[u8; 2]> = counts.filter(|&[_, count]| count > 0).collect();
        let title = &self.title[..self.title.floor_char_boundary(LONGEST_TITLE)];
        let size = [width << 4 | height];
        [&size[..], &ground, &others, &[stock.len() as u8], stock.as_flattened(), title.as_bytes()]
            .concat()
    }

    fn unpack(bytes: &[u8]) -> Option<Self> {
        let mut rest = bytes;
        let size = *rest.split_off_first()?;
        let (width, height) = (size >> 4, size & 15);
        let ground = rest.split_off(..usize::from(width * height).div_ceil(4))?;
        let mut grid = Grid::of(Kind::Wall);
        for (at, square) in squares_within(width, height).enumerate() {
            grid[square] = match PLAIN.get(usize::from(ground[at / 4] >> (at % 4 * 2) & 3)) {
                Some(&kind) => Piece::plain(kind),
                None => Piece::from_code(u16::from_be_bytes(pair(&mut rest)?))?,
            };
        }
        let mut inventory = Inventory::default();
        for _ in 0..*rest.split_off_first()? {
            let [at, count] = pair(&mut rest)?;
            let piece = Inventory::catalogue().nth(at.into())?;
            inventory = inventory.with(piece, count.try_into().ok()?)?;
        }
        let level = Self::new(str::from_utf8(rest).ok()?, Puzzle { grid, inventory });
        // Packing it again refuses a size or a title that is too large, control codes and stray bits.
        (missing_kind(&grid).is_none() && level.pack() == bytes).then_some(level)
    }
}

/// Reads the version and the body. A message may break the body anywhere and go on after it, so its
/// words are joined until the checksum holds.
fn read_after_prefix(text: &str) -> Result<Level, TextError> {
    let version = text.chars().next().filter(char::is_ascii_digit).ok_or(TextError::Missing)?;
    let words = text[1..].split(|c: char| !c.is_ascii_alphanumeric());
    let mut body = String::new();
    for word in words.filter(|word| !word.is_empty()) {
        body.extend(word.chars().take(LONGEST_BODY));
        if body.len() > LONGEST_BODY {
            break;
        }
        if let Ok(bytes) = bs58::decode(&body).with_check(None).into_vec()
            && version == VERSION
        {
            return Level::unpack(&bytes).ok_or(TextError::NotAPuzzle);
        }
    }
    Err(match version {
        _ if body.len() < SHORTEST_BODY => TextError::Missing,
        VERSION => TextError::Damaged,
        _ => TextError::NewerFormat,
    })
}

fn pair(bytes: &mut &[u8]) -> Option<[u8; 2]> {
    bytes.split_off(..2)?.try_into().ok()
}
