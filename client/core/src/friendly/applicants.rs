//! Those who have asked a friendly host for a seat. The first to come with the offer are seated.

use std::task::{Context, Poll};
use std::time::Duration;

use alloy::primitives::{Address, B256};

use crate::arena::{Sitter, Terms};
use crate::meeting::{Application, Offer, Signed, application_topic, pass};
use crate::relay::Relays;

/// The most applicants that are known at once. Any others are heard when they apply again.
const MOST_APPLICANTS: usize = 64;
/// How long an applicant counts as present. Each applies again every 20 seconds, unless it is checking keys.
const PRESENCE: Duration = Duration::from_secs(90);

struct Applicant {
    /// The newest application. It names the offer, or else the terms that the applicant is ready to play.
    application: Application,
    /// The clock's uptime when that came.
    heard_at: Duration,
    is_barred: bool,
}

/// The applicants for one offer, in the order in which they came.
pub(super) struct Applicants {
    relays: Box<dyn Relays>,
    offer: Signed<Offer>,
    /// What a guest's seat must say of its keys, unless they are personal.
    keys: Option<B256>,
    known: Vec<Applicant>,
}

impl Applicants {
    pub fn new(mut relays: Box<dyn Relays>, offer: &Signed<Offer>, keys: Option<B256>) -> Self {
        relays.follow(&[application_topic(offer.id(), Address::ZERO)]);
        Self { relays, offer: offer.clone(), keys, known: Vec::new() }
    }

    /// Takes in the applications, and forgets those who have fallen silent by the uptime `now`.
    pub fn listen(&mut self, now: Duration) {
        for packet in self.relays.take() {
            let Some(signed) = Signed::open_if(&packet, |new| self.wants(new)) else { continue };
            let application = Application::clone(&signed);
            match self.known.iter_mut().find(|it| it.application.sitter == application.sitter) {
                Some(known) => (known.application, known.heard_at) = (application, now),
                None => self.known.push(Applicant { application, heard_at: now, is_barred: false }),
            }
        }
        self.known.retain(|known| now < known.heard_at + PRESENCE);
    }

    fn wants(&self, application: &Application) -> bool {
        let Application { sitter, time, .. } = application;
        let is_news = match self.find(sitter.player) {
            Some(known) => known.application.sitter == *sitter && known.application.time < *time,
            None => self.known.len() < MOST_APPLICANTS,
        };
        is_news
            && sitter.signer == sitter.player
            && sitter.player != self.offer.host()
            && application.pass == Some(pass(&self.offer, sitter.player))
            && self.keys.is_none_or(|keys| sitter.keys == keys)
    }

    fn find(&self, player: Address) -> Option<&Applicant> {
        self.known.iter().find(|known| known.application.sitter.player == player)
    }

    /// The host and the first guests, as far as there are seats for them.
    pub fn seated(&self) -> Vec<Sitter> {
        let guests = self.known.iter().filter(|it| !it.is_barred).map(|it| &it.application.sitter);
        let offered = &self.offer.draft.terms.sitters;
        offered[..1].iter().chain(guests).take(offered.len()).cloned().collect()
    }

    /// The terms, once every seat has a player.
    pub fn table(&self) -> Option<Terms> {
        let (sitters, draft) = (self.seated(), &self.offer.draft.terms);
        (sitters.len() == draft.sitters.len()).then(|| Terms { sitters, ..draft.clone() })
    }

    /// The guests of these terms who have not said that they are ready to play them.
    pub fn unready(&self, terms: &Terms) -> Vec<Address> {
        let id = terms.id();
        let is_ready = |guest| self.find(guest).is_some_and(|known| known.application.offer == id);
        terms.players().into_iter().skip(1).filter(|&guest| !is_ready(guest)).collect()
    }

    /// Gives this guest's seat to the next applicant.
    pub fn bar(&mut self, guest: Address) {
        for known in &mut self.known {
            known.is_barred |= known.application.sitter.player == guest;
        }
    }

    pub fn poll_news(&mut self, context: &mut Context<'_>) -> Poll<()> {
        self.relays.poll_news(context)
    }
}
