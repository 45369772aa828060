//! What a front end hears of a meeting.

use verifier_gen::progress::{Progress, Report};

use crate::arena::Sitter;
use crate::driver::Sent;
use crate::error::Error;
use crate::journal::Entry;
use crate::keys::Keys;
use crate::staking::Parting;
use crate::text::with_causes;

/// Something that has happened while players meet.
#[derive(Clone, Copy)]
pub enum News<'a> {
    /// So many of all seats have their players.
    Present {
        /// The seats whose players are there.
        present: u8,
        /// All seats.
        seats: u8,
    },
    /// These guests have paid, and the host gets ready to.
    GuestsPaid(&'a [Sitter]),
    /// The host will not play these guests, for this reason, and waits for others.
    GuestsRefused(&'a [Sitter], &'a str),
    /// The match is in the journal, and the player's deposit is about to be sent. It is played with these keys.
    Depositing(&'a Entry, &'a Keys),
    /// A transaction of the player's has been mined.
    Sent(&'a Entry, Sent),
    /// The player's deposit is being taken back. There is no reason if the player wants to leave.
    CallingOff(Option<&'a Parting>),
    /// Personal keys are on their way to or from the relays, for a friendly match.
    Travelling(Progress),
    /// The host of a friendly match has turned a guest away for this reason, and waits for another.
    TurnedAway(&'a str),
    /// Something has failed for this reason, and is being tried again.
    Trouble(&'a str),
}

/// The front end of a player who waits for others. `()` is one that shows nothing and never leaves.
pub trait Observer {
    /// Shows some news.
    fn tell(&self, _: News<'_>) {}

    /// Runs long work once, and shows the progress that it reports.
    fn show_work(&self, work: &mut dyn FnMut(Report<'_>)) {
        work(&|_| ());
    }

    /// Whether the player wants to stop waiting. It is asked several times a second.
    fn wants_to_leave(&self) -> bool {
        false
    }
}

impl Observer for () {}

/// Runs long work, whose progress the observer shows.
pub fn with_progress<T>(observer: &dyn Observer, work: impl FnOnce(Report<'_>) -> T) -> T {
    let mut work = Some(work);
    let mut outcome = None;
    observer.show_work(&mut |report| outcome = work.take().map(|work| work(report)));
    outcome.expect("an observer runs the work once")
}

/// The last trouble that an observer was told of, which is not repeated while it lasts.
#[derive(Default)]
pub struct Troubles(Option<String>);

impl Troubles {
    /// Notes the outcome of one try.
    pub fn note(&mut self, error: Option<&Error>, observer: &dyn Observer) {
        let reason = error.map(|error| with_causes(error));
        if let Some(reason) = reason.as_ref().filter(|_| reason != self.0) {
            observer.tell(News::Trouble(reason));
        }
        self.0 = reason;
    }
}
