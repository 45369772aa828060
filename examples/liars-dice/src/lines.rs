//! The game in lines of text.

use fogbound::game::{Illegal, Lines, Reply};

use crate::Liars;
use crate::view::{Bid, View};

/// Tells the game in text, and reads a bid or a call.
#[derive(Default)]
pub struct LiarsLines;

impl Lines<Liars> for LiarsLines {
    fn story(views: &[&View], names: &[String]) -> Vec<String> {
        let events = views.iter().map(|view| &view.events).max_by_key(|events| events.len());
        let tell = |(seat, deed): &(u8, String)| format!("{} {deed}.", names[usize::from(*seat)]);
        events.into_iter().flatten().map(tell).collect()
    }

    fn picture(view: &View) -> String {
        let bid = view.bid.map_or("none".into(), |(count, face)| format!("{count} × {face}"));
        format!("Your dice: {:?}\nDice of each seat: {:?}\nLast bid: {bid}", view.dice, view.held)
    }

    fn prompt(&self, view: &View) -> String {
        let call = if view.bid.is_some() { ", or type liar" } else { "" };
        format!("You have {:?}. Bid a count and a face, such as 2 5{call}:", view.dice)
    }

    fn read(&mut self, view: &View, line: &str) -> Result<Reply<Option<Bid>>, Illegal> {
        if line == "liar" && view.bid.is_some() {
            return Ok(Reply::Chosen(None));
        }
        let bid = view.raises().find(|(count, face)| line == format!("{count} {face}"));
        let refusal =
            "bid more dice or a higher face than before, and no more dice than are in play";
        bid.map(|bid| Reply::Chosen(Some(bid))).ok_or(Illegal(refusal.into()))
    }
}
