//! What the menu offers.

use anyhow::Result;
use fogbound_core::game::Level;
use fogbound_core::meeting::{AnyInvitation, Listed};
use fogbound_core::text::printable;
use fogbound_core::units::ether;
use fogbound_core::{Entry, Invitation};

use crate::cli::arena_game::ArenaGames;
use crate::cli::catalog::GameInfo;
use crate::cli::commands::lobby;
use crate::cli::home::Home;
use crate::words::report::short_id;

/// The most matches that the first page lists. `fog matches` lists them all.
const MATCHES_LISTED: usize = 5;

/// A command that the player has picked.
#[derive(Clone)]
pub struct Picked {
    pub arguments: Vec<String>,
    /// Whether it ends on a screen of its own, so that nothing is left to read after it.
    pub has_screen: bool,
}

/// What picking an entry does.
#[derive(Clone)]
pub(super) enum Action {
    Run(Picked),
    Open(Page),
}

/// One list of the menu.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Page {
    #[default]
    Main,
    /// The games that can be offered to a friend.
    Invite,
    Lobby,
}

/// One line of a page.
pub(super) struct MenuEntry {
    /// The heading that it stands under.
    pub section: &'static str,
    pub label: String,
    pub about: String,
    pub action: Action,
}

impl MenuEntry {
    fn new(section: &'static str, label: &str, about: &str, action: Action) -> Self {
        Self { section, label: label.to_owned(), about: about.to_owned(), action }
    }
}

fn run(command: &str, has_screen: bool) -> Action {
    Action::Run(Picked { arguments: command.split(' ').map(str::to_owned).collect(), has_screen })
}

/// The entries of the first page, which needs no network. Practice is against bots of this `level`.
pub(super) fn main_page(home: &Home, level: Level) -> Vec<MenuEntry> {
    // A journal that cannot be opened stops no practice, and `fog matches` says what is wrong with it.
    let seats = home.journal().ok().and_then(|journal| journal.all_entries().ok());
    let open = seats.iter().flatten().rev().filter(|entry| !entry.closed).take(MATCHES_LISTED);
    let mut entries: Vec<MenuEntry> = open.map(waiting_match).collect();
    for game in &home.games {
        let level =
            if game.has_matches { format!(" --level {}", level.name()) } else { String::new() };
        let play = run(&format!("play {}{level}", game.arguments()), true);
        entries.push(MenuEntry::new("On your own", &label(game), about(home, game), play));
        entries.extend(game.shortcuts.iter().map(|shortcut| {
            MenuEntry::new(
                "On your own",
                shortcut.label,
                shortcut.about,
                run(shortcut.arguments, false),
            )
        }));
    }
    let others = [
        (
            "With others",
            "invite a friend",
            "Play for nothing, with no wallet",
            Action::Open(Page::Invite),
        ),
        ("With others", "lobby", "Take somebody's open offer", Action::Open(Page::Lobby)),
        ("You", "matches", "What each of your matches needs", run("matches", false)),
        ("You", "stats", "Your wins and losses", run("stats", false)),
    ];
    entries.extend(
        others.map(|(section, label, about, action)| MenuEntry::new(section, label, about, action)),
    );
    entries
}

fn label(game: &GameInfo) -> String {
    let mode = game.variant.map(|variant| format!(", {}", variant.mode));
    game.command_name().to_owned() + &mode.unwrap_or_default()
}

/// A line about a game. Its first mode tells of the game, and each other of itself.
fn about(home: &Home, game: &GameInfo) -> &'static str {
    let first = home.games.iter().find(|other| other.command_name() == game.command_name());
    let is_first = first.is_some_and(|first| first.blueprint.name == game.blueprint.name);
    game.variant.filter(|_| !is_first).map_or(game.about, |variant| variant.about)
}

fn waiting_match(Entry { invitation, .. }: &Entry) -> MenuEntry {
    let id = short_id(invitation.terms.id());
    let about = format!("Go on with {id}, {}", played_for(invitation));
    MenuEntry::new(
        "Matches that wait",
        &printable(&invitation.game),
        &about,
        run(&format!("resume {id}"), false),
    )
}

fn played_for(invitation: &Invitation) -> String {
    match invitation.is_friendly() {
        true => "friendly".to_owned(),
        false => format!("for {}", ether(invitation.terms.stake.to())),
    }
}

/// The games that can be played with a friend.
pub(super) fn invite_page(home: &Home) -> Vec<MenuEntry> {
    let entry = |game: &GameInfo| {
        let host = run(&format!("host {} --friendly --private", game.arguments()), false);
        MenuEntry::new("Invite a friend", &label(game), about(home, game), host)
    };
    home.games.iter().filter(|game| game.has_matches).map(entry).collect()
}

/// The offers on the player's relays.
pub(super) fn lobby_page(home: &Home, games: &ArenaGames) -> Result<Vec<MenuEntry>> {
    let entry = |(description, Listed { offer, .. }): (String, Listed)| {
        let host =
            if offer.name.is_empty() { short_id(offer.id()) } else { printable(&offer.name) };
        let about = format!("{}: {description}", played_for(&offer.draft));
        let join = run(&format!("join {}", AnyInvitation::Offer(offer)), false);
        MenuEntry::new("Open offers", &host, &about, join)
    };
    Ok(lobby::usual_offers(home, games)?.into_iter().map(entry).collect())
}
