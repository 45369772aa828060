//! Where each part of the full screen goes.

use ratatui::layout::{Constraint, Layout, Rect, Size};

/// The fewest columns of a terminal.
pub(super) const WIDTH: u16 = 80;
/// The rows of the header, the seats, the prompt, the smallest log and the keys.
pub(super) const FRAME_HEIGHT: u16 = 9;
/// The most rows of a log under the game.
const LONGEST_LOG: u16 = 14;
/// The fewest and the most columns of a log beside the game.
const SIDE_WIDTH: [u16; 2] = [38, 56];

/// How much room a game needs, and how much it can put to use.
#[derive(Clone, Copy)]
pub(super) struct Needs {
    pub height: u16,
    pub tallest: u16,
    pub widest: u16,
    /// Gives the rows that it takes of some room.
    pub rows_in: fn(Size) -> u16,
}

/// The parts of the screen.
pub(super) struct Places {
    pub header: Rect,
    pub seats: Rect,
    pub game: Rect,
    pub prompt: Rect,
    /// The room for the moves, the talk and the result.
    pub log: Rect,
    /// Whether that is a column beside the game, and not a row under it.
    pub is_beside: bool,
    pub keys: Rect,
}

impl Needs {
    /// Divides a terminal that is large enough. `prompt_rows` gives the rows of the prompt in so many columns.
    pub fn arrange(self, whole: Rect, prompt_rows: impl Fn(u16) -> u16) -> Places {
        let [narrowest_side, widest_side] = SIDE_WIDTH;
        let left_over = whole.width.saturating_sub(narrowest_side);
        let is_tall_enough = whole.height >= self.tallest.saturating_add(FRAME_HEIGHT);
        let is_beside = left_over >= self.widest || (left_over >= WIDTH && !is_tall_enough);
        let game_width = self.widest.min(if is_beside { left_over } else { whole.width });
        let side = if is_beside { widest_side.min(whole.width - game_width) } else { 0 };

        let prompt = prompt_rows(game_width).clamp(1, 3);
        let free = whole.height - 3 - prompt;
        let (game, under) = if is_beside {
            (free.min(self.tallest), 0)
        } else {
            let spare = whole.height - self.height - FRAME_HEIGHT;
            let offered = if is_tall_enough { self.tallest } else { self.height + spare * 2 / 3 };
            let game = (self.rows_in)(Size::new(game_width, offered.min(self.tallest)));
            (game, (free - game).min(LONGEST_LOG))
        };
        let used = whole.centered_horizontally(Constraint::Length(game_width + side));
        let body = game + prompt + under;
        let [header, seats, body, keys] =
            Layout::vertical([1, 1, body, 1].map(Constraint::Length)).areas(used);
        let [main, beside] =
            Layout::horizontal([game_width, side].map(Constraint::Length)).areas(body);
        let [game, prompt, under] =
            Layout::vertical([game, prompt, under].map(Constraint::Length)).areas(main);
        let log = if is_beside { beside } else { under };
        Places { header, seats, game, prompt, log, is_beside, keys }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn on_any_terminal_the_game_has_its_room_and_no_parts_overlap() {
        for (height, tallest, widest) in [(13, 23, 96), (11, 11, 80), (15, u16::MAX, u16::MAX)] {
            let needs = Needs { height, tallest, widest, rows_in: |room| room.height };
            for (columns, rows) in
                (WIDTH..260).step_by(7).flat_map(|x| (24..70).step_by(3).map(move |y| (x, y)))
            {
                let whole = Rect::new(0, 0, columns, rows);
                let Places { header, seats, game, prompt, log, keys, .. } =
                    needs.arrange(whole, |_| 3);
                assert!(game.width >= WIDTH && game.height >= height, "{whole}: {game}");
                assert!(log.height >= 3 && prompt.height == 3 && keys.height == 1, "{whole}");
                let parts = [header, seats, game, prompt, log, keys];
                for (place, part) in parts.iter().enumerate() {
                    assert_eq!(whole.intersection(*part), *part);
                    assert!(parts[..place].iter().all(|other| !other.intersects(*part)), "{whole}");
                }
            }
        }
    }
}
