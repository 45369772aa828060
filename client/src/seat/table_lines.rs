//! The table in plain lines: what the players say, and all that comes after the last move.

use std::sync::mpsc::RecvTimeoutError;
use std::time::Duration;

use anyhow::Result;
use fogbound_core::session::{Command, RematchStatus, Snapshot};
use fogbound_core::talk::Phrase;

use super::remote::RemoteSession;
use crate::game::{Lines, Playable};
use crate::terminal::{TypedLines, interrupt, say};
use crate::words::ending;

const POLL: Duration = Duration::from_millis(50);

/// How much of the table has been told.
#[derive(Default)]
pub struct TableLines {
    remarks: usize,
    revelations: usize,
}

impl TableLines {
    /// Prints who has come, gone or spoken since the last call.
    pub fn tell_remarks(&mut self, now: &Snapshot) -> Result<()> {
        let told = std::mem::replace(&mut self.remarks, now.remarks.len());
        now.remarks[told..].iter().try_for_each(|remark| say(remark.line(now.name(remark.seat))))
    }

    /// Prints the secrets that have been shown since the last call, with the position that now has them.
    fn tell_secrets<G: Playable>(&mut self, now: &Snapshot) -> Result<()> {
        let news: Vec<String> = ending::revelations(now).skip(self.revelations).collect();
        self.revelations += news.len();
        if let Some(view) = now.view.as_ref().filter(|_| !news.is_empty()) {
            say(G::Lines::picture(view.of::<G>()))?;
        }
        news.iter().try_for_each(say)
    }

    /// Tells the end of a finished match. A `person` is then offered a rematch, and to show secrets.
    pub fn conclude<G: Playable>(
        mut self,
        session: &mut RemoteSession,
        person: Option<TypedLines>,
    ) -> Result<()> {
        while !session.now.is_all_told() && !interrupt::is_caught() {
            session.update(POLL)?;
        }
        self.tell_secrets::<G>(&session.now)?;
        say(ending::summary(&session.now).join("\n"))?;
        let Some(input) = person else { return Ok(()) };
        let mut offered = None;
        while !interrupt::is_caught() && session.now.rematch() != RematchStatus::Agreed {
            while session.update(Duration::ZERO)? {}
            self.tell_remarks(&session.now)?;
            self.tell_secrets::<G>(&session.now)?;
            let Some(offer) = offer(&session.now) else { break };
            if offered.replace(offer.clone()) != Some(offer.clone()) && session.is_current() {
                say(&offer)?;
            }
            let line = match input.next(POLL) {
                Ok(line) => line.unwrap_or_default().to_lowercase(),
                Err(RecvTimeoutError::Timeout) => continue,
                Err(RecvTimeoutError::Disconnected) => break,
            };
            match line.trim_start_matches('/') {
                "again" if !session.now.is_staked => session.send(Command::PlayAgain),
                "rematch" | "again" => session.send(Command::Rematch),
                "show" => session.send(Command::ShowSecrets),
                "quit" | "q" => break,
                line if let Some(phrase) = line.strip_prefix("say") => say_phrase(session, phrase)?,
                _ => say(&offer)?,
            }
        }
        Ok(())
    }
}

/// What a person can type after the end, unless nothing is left but to leave.
fn offer(now: &Snapshot) -> Option<String> {
    let can_show = now.can_show();
    let show = if can_show { "show to let anybody who watches see your secrets, " } else { "" };
    let rematch = match now.rematch() {
        RematchStatus::Agreed => return None,
        RematchStatus::Impossible if !can_show => return None,
        RematchStatus::Impossible => "",
        RematchStatus::Asked => {
            return Some(format!("Waiting for the others. Type {show}quit to leave."));
        }
        _ if now.is_staked => "rematch to swap roles and play again, ",
        _ => "again for another game, rematch to swap roles, ",
    };
    Some(format!("Type {rematch}{show}or quit."))
}

/// Says the phrase with this number or text, or else lists the phrases.
pub fn say_phrase(session: &mut RemoteSession, wanted: &str) -> Result<()> {
    if !session.now.has_talk {
        return say("Nobody can hear you in this match.");
    }
    let bare = |text: &str| text.replace(|c: char| !c.is_alphanumeric(), "").to_lowercase();
    let phrases = || (1..).zip(Phrase::ALL);
    let is_wanted = |(number, phrase): &(u8, Phrase)| {
        [number.to_string(), bare(phrase.text())].contains(&bare(wanted))
    };
    match phrases().find(is_wanted) {
        Some((_, phrase)) => session.tell(Command::Say { phrase }),
        None => {
            let listed = phrases().map(|(number, phrase)| format!("{number} {}", phrase.text()));
            say(format!("Type /say and a number: {}", listed.collect::<Vec<_>>().join(" ")))?;
        }
    }
    Ok(())
}
