//! What the page hears while players meet.

use fogbound_core::meeting::{News, Observer};
use verifier_gen::progress::Report;

use super::orders::Orders;
use crate::page;
use crate::protocol::Event;

impl Observer for Orders {
    fn tell(&self, news: News<'_>) {
        match news {
            News::Present { present, seats } => page::tell(&Event::Present { present, seats }),
            News::Travelling(progress) => page::report(progress),
            News::TurnedAway(reason) => page::notify(format!("A guest was turned away: {reason}.")),
            News::Trouble(reason) => page::notify(format!("Trying again: {reason}.")),
            _ => {}
        }
    }

    fn show_work(&self, work: &mut dyn FnMut(Report<'_>)) {
        work(&page::report);
    }

    fn wants_to_leave(&self) -> bool {
        self.is_leaving()
    }
}
