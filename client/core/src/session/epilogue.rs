//! What a seat or a spectator keeps from the end of a match on.

use std::time::Duration;

use alloy::primitives::Bytes;

use super::aftermath::{Aftermath, Revelation};
use super::presenter::CheckSecrets;
use super::view::View;
use crate::chain::Wallet;
use crate::game::{History, ShownSecrets};
use crate::talk::Talk;

/// How long after the end it is worth waiting for secrets that are on their way.
const SECRETS_TIME: Duration = Duration::from_secs(5);

/// All that has happened since a match was finished.
pub(super) struct Epilogue {
    /// The clock's uptime at the end.
    pub began: Duration,
    /// The seat's last view, with the others' secrets in it.
    pub view: Option<View>,
    /// The others' secrets that have passed their check.
    pub shown: ShownSecrets,
    /// The seat's own secrets, until they are shown.
    pub own_secrets: Option<Vec<u8>>,
    /// A fresh signer, once the player has asked for a rematch. Only a friendly match uses it.
    pub rematch: Option<Wallet>,
    /// Whether the player wants the same seat in the next practice match.
    pub keeps_seat: bool,
    revelations: Vec<Revelation>,
}

impl Epilogue {
    pub fn new(began: Duration, view: Option<View>) -> Self {
        Self {
            began,
            view,
            shown: ShownSecrets::new(),
            own_secrets: None,
            rematch: None,
            keeps_seat: false,
            revelations: Vec::new(),
        }
    }

    /// Checks what `seat` has shown.
    pub fn examine(&mut self, check: CheckSecrets, history: History<'_>, seat: u8, secrets: Bytes) {
        let checked = check(history, seat, &secrets, self.view.as_mut());
        let holds = checked.is_ok();
        if holds {
            self.shown.insert(seat, secrets);
        }
        let name = &history.names[usize::from(seat)];
        let text = checked.unwrap_or_else(|_| {
            format!("{name} showed secrets that do not match the commitments. The result stands.")
        });
        self.revelations.push(Revelation { seat, holds, text });
    }

    /// Checks the secrets that have come since the last look. Each seat gets one check.
    pub fn hear(
        &mut self,
        talk: &Talk,
        check: CheckSecrets,
        history: History<'_>,
        own: Option<u8>,
    ) {
        for seat in (0..history.names.len() as u8).filter(|&seat| Some(seat) != own) {
            if self.revelations.iter().all(|known| known.seat != seat)
                && let Some(secrets) = talk.secrets(seat)
            {
                self.examine(check, history, seat, secrets);
            }
        }
    }

    /// What a snapshot says of the secrets at the clock's `uptime`.
    pub fn aftermath(&self, talk: Option<&Talk>, uptime: Duration) -> Aftermath {
        let is_recent = uptime < self.began + SECRETS_TIME;
        Aftermath {
            revelations: self.revelations.clone(),
            awaits_secrets: is_recent && talk.is_some_and(Talk::awaits_secrets),
            can_show: self.own_secrets.as_ref().is_some_and(|secrets| !secrets.is_empty()),
            ..Aftermath::default()
        }
    }
}
