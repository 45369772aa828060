//! A practice match of battleship on the full screen, drawn into a buffer.

use std::sync::Arc;
use std::time::{Duration, Instant};

use fogbound_circuits::battleship::FleetKind;
use fogbound_core::game::Blueprint;
use fogbound_core::relay::MemoryRelay;
use fogbound_core::session::{ChannelStatus, Control, RematchStatus, Sandbox, Session, Snapshot};
use fogbound_core::staking::{Proposal, USUAL_STAKE};
use fogbound_core::{ChannelState, Journal, Keys, Stakes};
use fogbound_games::battleship::{self, Battleship};
use pollster::FutureExt;
use ratatui::Terminal;
use ratatui::backend::TestBackend;
use ratatui::crossterm::event::{Event, KeyCode};

use super::state::Ui;
use crate::game::Playable;
use crate::seat::remote::RemoteSession;

fn practice() -> RemoteSession {
    let keys = Keys::development(&Blueprint::of::<Battleship>(), None, &|_| ()).unwrap();
    let sandbox = Sandbox::embedded(Arc::new(keys), 2).block_on().unwrap();
    let config = battleship::config(FleetKind::Classic);
    let proposal = Proposal { stakes: Stakes::for_practice(USUAL_STAKE), seats: 2, config };
    let (journal, relays) =
        (Arc::new(Journal::in_memory().unwrap()), MemoryRelay::default().connector());
    let drivers =
        sandbox.start::<Battleship>(proposal, [].into(), journal, relays).block_on().unwrap();
    RemoteSession::start(Session::practice(
        drivers,
        Battleship::presenter(),
        Control::Person,
        Some(1),
        "a chain",
    ))
}

impl Ui<'_, Battleship> {
    fn press(&mut self, keys: &str) {
        let code = |key| if key == '\n' { KeyCode::Enter } else { KeyCode::Char(key) };
        keys.chars().for_each(|key| self.handle(&Event::Key(code(key).into())));
    }

    fn until(&mut self, is_there: impl Fn(&Snapshot) -> bool) {
        let started = Instant::now();
        while !is_there(&self.session.now) {
            assert!(started.elapsed() < Duration::from_secs(120));
            self.update(Duration::from_millis(100)).unwrap();
        }
    }

    /// Fails unless the screen has each of the `shown` texts on one of its rows, and none of the `hidden`.
    #[track_caller]
    fn expect(&mut self, (columns, rows): (u16, u16), shown: &[&str], hidden: &[&str]) {
        let mut terminal = Terminal::new(TestBackend::new(columns, rows)).unwrap();
        terminal.draw(|frame| self.draw(frame)).unwrap();
        let screen = terminal.backend().to_string();
        assert!(shown.iter().all(|text| screen.contains(text)), "{shown:?} in\n{screen}");
        assert!(hidden.iter().all(|text| !screen.contains(text)), "{hidden:?} in\n{screen}");
    }
}

#[test]
fn a_match_shows_its_rules_costs_and_ending_at_both_sizes() {
    const SMALL: (u16, u16) = (80, 24);
    const LARGE: (u16, u16) = (150, 40);
    let mut session = practice();
    let ui = &mut Ui::<Battleship>::new(&mut session);
    ui.until(|now| now.question.is_some());
    ui.press("r\n");
    ui.until(|now| now.question.is_some());
    ui.press("b7\n");
    ui.until(|now| now.question.is_some());
    ui.expect(SMALL, &["▶ You", "You fired at B7", "? help"], &["gas", "clock", "▗▄▄▖"]);
    ui.expect(LARGE, &["▗▄▄▖", "You fired at B7"], &["gas"]);
    ui.press("\n");
    ui.expect(SMALL, &["You already fired at B7"], &["Illegal"]);
    ui.press("?");
    ui.expect(SMALL, &["Sink all five to win", "$ gas and proof times"], &["Enemy waters"]);
    ui.press("\n$");
    ui.expect(SMALL, &["gas in all", "Enemy waters"], &[]);

    let reason = Some("no move came from Bot".to_owned());
    ui.session.now.channel = Some(ChannelStatus { state: ChannelState::Dispute, reason });
    ui.session.now.story.push("A rather long name fired at J10: sunk, length 3.".to_owned());
    ui.expect(SMALL, &["Nothing is lost", "at the latest", "length 3."], &[]);

    ui.press("$qy");
    ui.until(|now| now.is_finished);
    for size in [SMALL, LARGE] {
        let ending =
            ["Bot won. You resigned.", "You fired at B7", "Shots: 1.", "Bot's fleet", "r rematch"];
        ui.expect(size, &ending, &["gas"]);
    }
    ui.has_seen_ending = true;
    ui.press("r");
    ui.until(|now| now.aftermath.as_ref().is_some_and(|it| it.rematch == RematchStatus::Agreed));
}
