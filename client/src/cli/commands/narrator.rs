//! Tells a player what happens between the question and the start of a match.

use std::thread;

use anyhow::Result;
use fogbound_core::arena::Sitter;
use fogbound_core::chain::Url;
use fogbound_core::meeting::{News, Observer};
use fogbound_core::session::StakedRematch;
use fogbound_core::{Action, Driver};
use verifier_gen::progress::{Report, with_bar};

use crate::cli::account::Account;
use crate::cli::attend::{Interface, SeatOptions};
use crate::game::Playable;
use crate::terminal::{FOG, detach_output, interrupt, note};
use crate::words::report::short_id;

/// The terminal's side of a meeting.
pub struct Narrator<'a>(pub &'a Account);

impl Narrator<'_> {
    /// Plays a match that has just started, and gives the rematch that all want, if they want one.
    pub fn play<G: Playable>(
        &self,
        driver: Driver<G>,
        seat: &SeatOptions,
        venue: &[Url],
    ) -> Result<Option<StakedRematch>> {
        note(format!("You have a seat in match {}.", short_id(driver.invitation().terms.id())));
        Interface::of::<G>().attend(self.0, driver.into(), seat, venue)
    }
}

impl Observer for Narrator<'_> {
    fn tell(&self, news: News<'_>) {
        let account = self.0;
        note(match news {
            News::Present { present, seats } => format!("{present} of {seats} players are here."),
            News::GuestsPaid(guests) => format!("Paid in: {}.", players(guests)),
            News::GuestsRefused(guests, reason) => {
                format!("No match with {}: {reason}. The offer still stands.", players(guests))
            }
            News::Depositing(entry, keys) => {
                interrupt::catch();
                detach_output();
                thread::spawn(keys.preparation());
                account.remember(entry);
                format!("Sending the deposit. If this is cut off, see `{FOG} matches`.")
            }
            News::Sent(entry, sent) => {
                let id = short_id(entry.invitation.terms.id());
                let link = account.node.profile.link("tx", sent.receipt.hash);
                match sent.action {
                    _ if !sent.receipt.success => {
                        format!("Match {id} changed before your transaction was mined: {link}")
                    }
                    Action::Offer => format!("You have paid for match {id}: {link}"),
                    Action::Join => format!(
                        "You have paid for match {id}: {link}\nWaiting for the host to pay too. Ctrl-C takes your deposit back."
                    ),
                    _ => format!("You called off match {id}: {link}"),
                }
            }
            News::CallingOff(Some(reason)) => format!("Taking the deposit back: {reason}."),
            News::CallingOff(None) => {
                format!("Taking the deposit back. If you stop again, run `{FOG} cancel` soon.")
            }
            News::Trouble(reason) => format!("Trying again: {reason}"),
            News::Travelling(_) | News::TurnedAway(_) => return,
        });
    }

    fn show_work(&self, work: &mut dyn FnMut(Report<'_>)) {
        with_bar("keys", work);
    }

    fn wants_to_leave(&self) -> bool {
        interrupt::is_caught()
    }
}

fn players(sitters: &[Sitter]) -> String {
    sitters.iter().map(|sitter| sitter.player.to_string()).collect::<Vec<_>>().join(", ")
}
