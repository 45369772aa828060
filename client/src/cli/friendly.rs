//! What the commands share for friendly matches: their flags, the player's seats, and sitting at one.

use std::cell::Cell;
use std::thread;

use anyhow::{Result, bail};
use clap::{Args, ValueEnum};
use fogbound_core::friendly::{FriendlySeat, FriendlyTerms, Gear, NETWORK, Proofs, USUAL_CLOCK};
use fogbound_core::meeting::{News, Observer};
use fogbound_core::session::{Rematch, Session};
use fogbound_core::staking::USUAL_RESERVE;
use fogbound_core::{Entry, Invitation, clock, relay};
use verifier_gen::progress::{Progress, Report, with_bar};

use super::arena_game::{ArenaGame, ArenaGames};
use super::attend::{Interface, SeatOptions};
use super::home::Home;
use super::terms::{GameTerms, TermOptions};
use crate::files::Access;
use crate::terminal::{FOG, interrupt, note};
use crate::words::report::{self, short_id};

/// Keys of fewer bytes than this travel too quickly for their progress to be worth telling.
const SLOW_PARCEL: usize = 2_000_000;

/// The flags that ask for a friendly match.
#[derive(Args)]
#[command(next_help_heading = "Friendly matches")]
pub(super) struct FriendlyOptions {
    /// Play for nothing, with no chain, wallet or set-up
    #[arg(long, conflicts_with_all = ["stake", "bond"])]
    pub friendly: bool,
    /// Bulletproofs need no keys, and Groth16 proves far faster [default: bulletproofs, or groth16 for a game with large circuits]
    #[arg(long, value_name = "SYSTEM", requires = "friendly")]
    proofs: Option<ProofSystem>,
}

#[derive(Clone, Copy, ValueEnum)]
enum ProofSystem {
    Bulletproofs,
    Groth16,
}

impl FriendlyOptions {
    /// The match that the flags ask for.
    pub fn terms(&self, options: &TermOptions, game: GameTerms) -> FriendlyTerms {
        let GameTerms { seats, config, attachment } = game;
        let proofs = self.proofs.map(|system| match system {
            ProofSystem::Bulletproofs => Proofs::Bulletproofs,
            ProofSystem::Groth16 => Proofs::Groth16,
        });
        let clock = options.clock.unwrap_or(USUAL_CLOCK);
        let reserve = options.reserve.unwrap_or(USUAL_RESERVE);
        FriendlyTerms { seats, config, attachment, clock, reserve, proofs }
    }
}

/// The player's journal, keys and way to the relays.
pub(super) fn gear(home: &Home) -> Result<Gear> {
    let (journal, keyring) = (home.journal()?, home.keyring()?);
    Ok(Gear { journal, keyring, connect: home.relays(), clock: clock::system() })
}

/// The flags with which somebody else agrees to those of a match's relays that are not public.
pub(super) fn consent_flags(invitation: &Invitation) -> String {
    let relays = relay::parse_addresses(&invitation.terms.relays).unwrap_or_default();
    let private = relays.iter().filter(|relay| !relay::is_safe_to_reach(relay, NETWORK));
    // A host may have written the address, and it goes into a command.
    let quote = |relay: &str| {
        let is_plain = relay.chars().all(|c| c.is_ascii_alphanumeric() || ":/.-_".contains(c));
        if is_plain { relay.to_owned() } else { format!("'{}'", relay.replace('\'', "%27")) }
    };
    private.map(|relay| format!(" --relay {}", quote(relay.as_str()))).collect()
}

/// Picks one of these seats. Where the player has several in one match, it is one at which nobody sits.
pub(super) fn pick(home: &Home, mut entries: Vec<Entry>) -> Result<Option<Entry>> {
    let mut ids: Vec<String> =
        entries.iter().map(|entry| short_id(entry.invitation.terms.id())).collect();
    ids.sort();
    ids.dedup();
    if ids.len() > 1 {
        bail!("name one of these matches: {}", ids.join(", "));
    }
    let folder = home.access()?;
    entries.sort_by_key(|entry| (entry.closed, folder.is_attended(entry)));
    Ok(entries.into_iter().next())
}

/// Takes up a seat that the journal knows, and gives it with its game.
pub(super) fn open(
    home: &Home,
    games: &ArenaGames,
    entry: Entry,
) -> Result<(ArenaGame, FriendlySeat)> {
    let game = games.find(home, &entry.invitation.game)?;
    Ok((game, FriendlySeat::open(game.friendly, &gear(home)?, entry)?))
}

/// Goes on with a seat that the journal knows.
pub(super) fn resume(
    home: &Home,
    games: &ArenaGames,
    entry: Entry,
    options: &SeatOptions,
) -> Result<()> {
    let (game, mut seat) = open(home, games, entry)?;
    pollster::block_on(seat.load_keys(&Narrator::default()))?;
    attend(home, game.interface, seat, options)
}

/// Plays a seat, and then each rematch that all agree to. It says how to go on with a match, or how to save it.
pub(super) fn attend(
    home: &Home,
    interface: Interface,
    mut seat: FriendlySeat,
    options: &SeatOptions,
) -> Result<()> {
    interrupt::catch();
    loop {
        thread::spawn(seat.preparation());
        // The file holds nothing. Its lock shows which seat is free, where one player has both.
        let nothing = Access { nodes: Vec::new(), keystore: None, password_file: None };
        let folder =
            home.access().ok().filter(|folder| folder.remember(seat.entry(), &nothing).is_ok());
        let _presence = folder.and_then(|folder| folder.attend(seat.entry()));

        let session = Session::friendly(seat, interface.presenter, options.control());
        let mut session = options.sit(home, session, &[]);
        let outcome = interface.play(&mut session, &options.front_end, options.bot);
        let id = short_id(session.now.id);
        note(match session.now.is_finished {
            true => {
                format!("Save the match for anybody to check: {FOG} watch {id} --save {id}.fog")
            }
            false => report::friendly_risk(&session.now),
        });
        let sequel = session.close();
        outcome?;
        let Some(Rematch::Friendly(next)) = sequel? else { return Ok(()) };
        seat = *next;
    }
}

/// The terminal's side of a friendly meeting.
#[derive(Default)]
pub(super) struct Narrator {
    /// The last step of travelling keys that was told, and how many quarters of it were done.
    told: Cell<Option<(&'static str, usize)>>,
}

impl Observer for Narrator {
    fn tell(&self, news: News<'_>) {
        match news {
            News::Present { present, seats } => {
                note(format!("{present} of {seats} players are here."))
            }
            News::Travelling(Progress { step, done, total }) => {
                let quarters = if total < SLOW_PARCEL { 0 } else { 4 * done / total };
                if self.told.replace(Some((step, quarters))) != Some((step, quarters)) {
                    note(format!("keys: {step}, {}%", 25 * quarters));
                }
            }
            News::TurnedAway(reason) => note(format!("A guest was turned away: {reason}.")),
            News::Trouble(reason) => note(format!("Trying again: {reason}")),
            _ => {}
        }
    }

    fn show_work(&self, work: &mut dyn FnMut(Report<'_>)) {
        with_bar("keys", work);
    }

    fn wants_to_leave(&self) -> bool {
        interrupt::is_caught()
    }
}
