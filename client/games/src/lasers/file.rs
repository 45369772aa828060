//! Puzzle files. `docs/lasers.md` gives the format.

use fogbound_circuits::lasers::{Grid, Inventory, Kind, Puzzle, SIDE, Square};
use fogbound_core::text::{printable, quoted};

use super::attempt::Attempt;
use super::level::{LONGEST_TITLE, Level, missing_kind};
use super::notation::{self, read_inventory, read_token};

const FORMAT_VERSION: &str = "1";
const FIELDS: [&str; 6] = ["format", "title", "hint", "pieces", "solution", "board"];

macro_rules! levels {
    ($($name:literal),*) => { [$(include_str!(concat!("puzzles/", $name, ".txt"))),*] };
}

const BUILT_IN: [&str; 16] = levels!(
    "01", "02", "03", "04", "05", "06", "07", "08", "09", "10", "11", "12", "13", "14", "15", "16"
);

/// A mistake in a puzzle file.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: {cause}")]
pub struct LevelError {
    /// The line's number, from 1. What is missing is reported at the last line.
    pub line: usize,
    /// What is wrong there.
    pub cause: String,
}

impl Level {
    /// How many puzzles ship with the game.
    pub const CAMPAIGN: usize = BUILT_IN.len();
    /// The most bytes of a puzzle file, which is thirty times the largest puzzle.
    pub const LARGEST_FILE: u64 = 64 << 10;

    /// The puzzles that ship with the game, from the easiest.
    pub fn built_in() -> Vec<Self> {
        (1..=Self::CAMPAIGN).map(Self::of_campaign).collect()
    }

    /// The one of those with this number, from 1.
    pub(super) fn of_campaign(number: usize) -> Self {
        Self::parse(BUILT_IN[number - 1].as_bytes()).expect("a test reads them")
    }

    /// Writes the puzzle as a file, without its solution.
    pub fn to_file(&self) -> String {
        let mut lines = vec![format!("format: {FORMAT_VERSION}"), format!("title: {}", self.title)];
        lines.extend((!self.hint.is_empty()).then(|| format!("hint: {}", self.hint)));
        lines.push(format!("pieces: {}", notation::inventory(self.puzzle.inventory)));
        lines.push("board:".to_owned());
        let cell = |square| format!("{:6}", notation::token(self.puzzle.grid[square]));
        let cells: Vec<String> = self.squares().map(cell).collect();
        let rows = cells.chunks(self.size().0.into());
        lines.extend(rows.map(|row| row.concat().trim_end().to_owned()));
        lines.join("\n")
    }

    /// Reads a puzzle file, or a file into which a puzzle's text was pasted.
    pub fn read(file: &[u8]) -> Result<Self, LevelError> {
        let text = encoding_rs::UTF_8.decode(file).0;
        let has_board = text.to_lowercase().contains("board:");
        match Self::from_text(&text) {
            Ok(level) if !has_board => Ok(level),
            _ => Self::parse(file),
        }
    }

    /// Reads the contents of a puzzle file.
    pub fn parse(file: &[u8]) -> Result<Self, LevelError> {
        let text = encoding_rs::UTF_8.decode(file).0.replace("\r\n", "\n");
        let whole_lines: Vec<&str> = text.split(['\n', '\r']).collect();
        let lines = (1..).zip(whole_lines.iter().map(|line| line.trim()));
        let mut fields = [None; FIELDS.len()];
        let mut rows = Vec::new();
        let mut last = 1;
        for (line, text) in lines.filter(|(_, text)| !text.is_empty() && !text.starts_with("//")) {
            last = line;
            let Some((name, value)) = text.split_once(':') else {
                let cause = "expected a field such as `title:`, or `board:` before the rows";
                fields[5].ok_or_else(|| at(line)(cause.into()))?;
                rows.push((line, text));
                continue;
            };
            let field = FIELDS.iter().position(|field| field.eq_ignore_ascii_case(name.trim()));
            let field = field.ok_or_else(|| {
                at(line)(format!("{} is no field: use {}", quoted(name), FIELDS.join(", ")))
            })?;
            if fields[field].replace((line, value.trim())).is_some() {
                return Err(at(line)(format!("`{}:` appears twice", FIELDS[field])));
            }
            if FIELDS[field] == "format" && value.trim() != FORMAT_VERSION {
                return Err(at(line)(format!(
                    "this version of fog reads only format {FORMAT_VERSION}"
                )));
            }
        }
        let [_, title, hint, pieces, solution, board] = fields;
        let (board_line, first_row) =
            board.ok_or_else(|| at(last)("there is no `board:`".into()))?;
        rows.splice(..0, (!first_row.is_empty()).then_some((board_line, first_row)));
        check_cells(&whole_lines, board_line, &rows)?;
        let grid = read_grid(&rows)?;
        if let Some(kind) = missing_kind(&grid) {
            return Err(at(board_line)(format!("the board has no {}", notation::noun(kind))));
        }
        let (line, pieces) = pieces
            .ok_or_else(|| at(last)("there is no `pieces:`, such as `pieces: 2 mirrors`".into()))?;
        let inventory: Inventory = read_inventory(pieces).map_err(at(line))?;

        let (line, title) = title.unwrap_or((last, "Untitled"));
        if title.len() > LONGEST_TITLE || title.contains(char::REPLACEMENT_CHARACTER) {
            return Err(at(line)(format!(
                "a title is at most {LONGEST_TITLE} bytes, in a file saved as UTF-8"
            )));
        }
        let mut level = Self::new(title, Puzzle { grid, inventory });
        level.hint = printable(hint.unwrap_or_default().1);
        level.solution = solution
            .map(|(line, list)| level.check_solution(list).map_err(at(line)))
            .transpose()?;
        Ok(level)
    }

    /// Gives the grid that a list of placements makes, if it is a solution.
    pub fn check_solution(&self, placements: &str) -> Result<Grid, String> {
        let mut attempt = Attempt::new(self.clone());
        attempt.place_all(placements)?;
        attempt.solution().ok_or_else(|| format!("that is no solution: {}", attempt.status()))
    }
}

fn at(line: usize) -> impl Fn(String) -> LevelError {
    move |cause| LevelError { line, cause }
}

/// Refuses a board with an empty cell between tabs. A spreadsheet puts a tab between cells and nothing
/// in an empty one, so such a gap could be an empty square or mere alignment.
fn check_cells(
    lines: &[&str],
    board_line: usize,
    rows: &[(usize, &str)],
) -> Result<(), LevelError> {
    let cells = |line: usize| {
        let whole = lines[line - 1];
        let after_label =
            whole.split_once(':').map(|(_, row)| row.strip_prefix('\t').unwrap_or(row));
        let row = after_label.unwrap_or(whole);
        row.split('\t').map(|cell| cell.split_whitespace().count()).collect::<Vec<usize>>()
    };
    let is_from_sheet =
        |line: usize| cells(line).len() > 1 && cells(line).iter().all(|&squares| squares <= 1);
    let Some(&(last_row, _)) = rows.last() else { return Ok(()) };
    if !rows.iter().any(|&(line, _)| is_from_sheet(line)) {
        return Ok(());
    }
    let is_blank = |line: &usize| lines.get(line - 1).is_some_and(|text| text.trim().is_empty());
    let blank_rows = (board_line..=last_row + 1).filter(is_blank);
    let suspects = rows.iter().map(|&(line, _)| line).chain(blank_rows);
    match suspects.filter(|&line| is_from_sheet(line) && cells(line).contains(&0)).min() {
        Some(line) => Err(at(line)(
            "this row has an empty cell between its tabs: write . for an empty square, or remove the tab"
                .into(),
        )),
        None => Ok(()),
    }
}

fn read_grid(rows: &[(usize, &str)]) -> Result<Grid, LevelError> {
    let mut grid = Grid::of(Kind::Wall);
    let mut width = None;
    for (row, &(line, text)) in rows.iter().enumerate() {
        let mut count = 0;
        for (column, token) in text.split_whitespace().enumerate() {
            let square = Square::new(column as u8, row as u8)
                .ok_or_else(|| at(line)(format!("a board is at most {SIDE} by {SIDE}")))?;
            grid[square] =
                read_token(token).map_err(|cause| at(line)(format!("at {square}, {cause}")))?;
            count += 1;
        }
        let width = *width.get_or_insert(count);
        if count != width {
            return Err(at(line)(format!(
                "this row has {count} squares, and the first has {width}"
            )));
        }
    }
    Ok(grid)
}
