//! Moving through the menu's pages, by keys and by mouse.

use anyhow::Result;
use fogbound_core::game::Level;
use ratatui::crossterm::event::{self, Event, KeyCode, KeyModifiers, MouseButton, MouseEventKind};
use ratatui::crossterm::terminal;
use ratatui::layout::Position;

use super::entries::{Action, Page, Picked, invite_page, lobby_page, main_page};
use super::list::List;
use crate::cli::arena_game::ArenaGames;
use crate::cli::home::Home;
use crate::terminal::{FullScreen, note};
use crate::words::explain;

/// The menu, which keeps its place and its level from one game to the next.
pub struct Menu {
    page: Page,
    list: List,
    level: Level,
    /// What the top row says.
    remark: String,
}

/// What a key or a click asks for.
enum Intent {
    Pick,
    Back,
    Quit,
    /// The page's entries are out of date.
    Refill,
}

impl Default for Menu {
    fn default() -> Self {
        Self {
            page: Page::Main,
            list: List::default(),
            level: Level::Normal,
            remark: String::new(),
        }
    }
}

impl Menu {
    /// Shows the menu until the player picks a command. There is none if they quit.
    pub fn pick(&mut self, home: &Home, games: &ArenaGames) -> Result<Option<Picked>> {
        if self.page != Page::Main {
            self.turn_to(Page::Main);
        }
        self.fill(home, games);
        let mut screen = FullScreen::enter()?;
        loop {
            let keys = self.keys();
            screen.0.draw(|frame| self.list.draw(frame, &self.remark, keys))?;
            let Some(intent) = self.intent(&event::read()?) else { continue };
            let action = self.list.entries.get(self.list.chosen).map(|entry| entry.action.clone());
            match (intent, action) {
                (Intent::Pick, Some(Action::Run(picked))) => return Ok(Some(picked)),
                (Intent::Pick, Some(Action::Open(page))) => self.turn_to(page),
                (Intent::Back, _) if self.page != Page::Main => self.turn_to(Page::Main),
                (Intent::Back | Intent::Quit, _) => return Ok(None),
                (Intent::Pick | Intent::Refill, _) => {}
            }
            if self.page == Page::Lobby {
                screen.0.draw(|frame| self.list.draw(frame, "Asking the relays…", &[]))?;
            }
            self.fill(home, games);
            if self.page == Page::Lobby {
                // The search may have printed a relay's complaint.
                screen.0.clear()?;
            }
        }
    }

    fn turn_to(&mut self, page: Page) {
        (self.page, self.list) = (page, List::default());
    }

    /// Works out the page's entries. The lobby's come from the relays. The choice stays on its entry.
    fn fill(&mut self, home: &Home, games: &ArenaGames) {
        let (entries, remark) = match self.page {
            Page::Main => (
                main_page(home, self.level),
                format!("The bots play at the {} level.", self.level.name()),
            ),
            Page::Invite => (invite_page(home), "You get a command to send to your friend.".into()),
            Page::Lobby => match lobby_page(home, games) {
                Ok(entries) if entries.is_empty() => (entries, "Nobody offers a match now.".into()),
                Ok(entries) => (entries, "Nothing is staked before you are asked.".into()),
                Err(error) => (Vec::new(), explain(&error).replace(char::is_control, " ")),
            },
        };
        let before = std::mem::replace(&mut self.list.entries, entries);
        let chosen = before.get(self.list.chosen).map(|entry| (entry.section, &entry.label));
        let same = self
            .list
            .entries
            .iter()
            .position(|entry| Some((entry.section, &entry.label)) == chosen);
        (self.list.chosen, self.remark) = (same.unwrap_or_default(), remark);
    }

    fn keys(&self) -> &'static [(&'static str, &'static str)] {
        match self.page {
            Page::Main => {
                &[("↑ ↓", "choose"), ("enter", "go"), ("← →", "bots' level"), ("q", "quit")]
            }
            Page::Invite => &[("↑ ↓", "choose"), ("enter", "invite"), ("esc", "back")],
            Page::Lobby => {
                &[("↑ ↓", "choose"), ("enter", "join"), ("r", "look again"), ("esc", "back")]
            }
        }
    }

    /// Takes a key or a click. One that only moves the choice asks for nothing more.
    fn intent(&mut self, event: &Event) -> Option<Intent> {
        let List { entries, chosen, .. } = &mut self.list;
        let count = entries.len().max(1);
        if let Some(mouse) = event.as_mouse_event() {
            self.list.chosen = self.list.entry_at(Position::new(mouse.column, mouse.row))?;
            return (mouse.kind == MouseEventKind::Down(MouseButton::Left)).then_some(Intent::Pick);
        }
        let key = event.as_key_press_event()?;
        match key.code {
            KeyCode::Char('c') if key.modifiers.contains(KeyModifiers::CONTROL) => {
                return Some(Intent::Quit);
            }
            KeyCode::Esc | KeyCode::Char('q' | 'Q') => return Some(Intent::Back),
            KeyCode::Enter | KeyCode::Char(' ') => return Some(Intent::Pick),
            KeyCode::Char('r' | 'R') => return Some(Intent::Refill),
            KeyCode::Up | KeyCode::Char('k') => *chosen = (*chosen + count - 1) % count,
            KeyCode::Down | KeyCode::Char('j') => *chosen = (*chosen + 1) % count,
            KeyCode::Left | KeyCode::Right if self.page == Page::Main => {
                let step = if key.code == KeyCode::Left { Level::ALL.len() - 1 } else { 1 };
                self.level = Level::ALL[(self.level as usize + step) % Level::ALL.len()];
                return Some(Intent::Refill);
            }
            _ => {}
        }
        None
    }
}

/// Leaves a command's output in sight until a key is pressed, and says whether that key asks for the menu.
pub fn goes_back() -> Result<bool> {
    note("\nPress q to quit, or any other key for the menu.");
    terminal::enable_raw_mode()?;
    let key = std::iter::repeat_with(event::read)
        .find_map(|event| event.map(|it| it.as_key_press_event()).transpose());
    terminal::disable_raw_mode()?;
    let is_quit = |key: event::KeyEvent| {
        key.code == KeyCode::Char('q') || key.modifiers.contains(KeyModifiers::CONTROL)
    };
    Ok(!key.transpose()?.is_none_or(is_quit))
}
