//! What a driver holds, and how it keeps its record and its player up to date.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::task::{Context, Poll};
use std::time::Duration;

use alloy::primitives::{Address, B256, U256, keccak256};
use alloy::sol_types::SolValue;
use url::Url;

use super::chain_time::ChainTime;
use super::off_chain::OffChain;
use super::outcome::{Sent, Work};
use super::succession::Succession;
use super::tally::Tally;
use crate::arena::{Played, Record, Round, Terms};
use crate::backup::Keeper;
use crate::chain::{Budget, Chain, Wallet};
use crate::channel::{Channel, Referee, SessionKey};
use crate::clock::Clock;
use crate::error::Error;
use crate::game::{AnyGame, AnyPlayer, Move, Place, SecretRng};
use crate::invitation::Invitation;
use crate::journal::{Entry, Journal, JournalError};
use crate::keys::{KeyOrigin, Keys};
use crate::relay::{self, Connect, RelayError};
use crate::seal;
use crate::tracker::Tracker;

/// All that a seat plays with.
pub(crate) struct Resources {
    pub game: AnyGame,
    pub chain: Arc<dyn Chain>,
    pub referee: Referee,
    pub keys: Arc<Keys>,
    pub journal: Arc<Journal>,
    pub wallet: Wallet,
    pub rng: Box<dyn SecretRng>,
    pub clock: Arc<dyn Clock>,
    pub connect: Option<Connect>,
}

/// One seat of one match, with its game's types erased. A [`Driver`](super::Driver) has them.
pub struct AnyDriver {
    pub(crate) resources: Resources,
    pub(crate) tracker: Tracker,
    /// The seat's side of the channel, if the terms have one.
    pub(super) off_chain: Option<OffChain>,
    pub(super) succession: Succession,
    /// The seat's line to the relays that keep its backup.
    pub(super) keeper: Option<Keeper>,
    knowledge: Option<Knowledge>,
    /// The seat's gas budget. Play money needs none.
    pub(super) budget: Option<Arc<Budget>>,
    /// Whether a person has agreed that the next transaction may take more than its share of the budget.
    pub(super) pays_over_share: bool,
    pub(super) sent: Vec<Sent>,
    /// The proofs, and their time, that nothing in `sent` accounts for yet.
    pub(super) unsent_work: Work,
    pub(super) resigning: bool,
    pub(super) cancelling: bool,
    /// Whether to send the deposit again if it is lost. A restart forgets it: only a person stakes.
    pub(super) depositing: bool,
    /// The last unchecked move that was checked here, and whether it is false.
    pub(super) verdict: Option<(B256, bool)>,
    /// How many transactions in a row could not be sent within the budget. Each tried another node.
    pub(super) refusals: usize,
    /// For each node, the last position that was played on its word alone, and the clock's uptime then.
    pub(super) ventures: BTreeMap<usize, (B256, Duration)>,
    /// A move that the journal has not taken, and its position.
    pub(super) unwritten: Option<(B256, Move)>,
    /// The wei that the Arena holds for the account, because it does not accept them.
    pub(super) unpaid: U256,
    pub(super) chain_time: ChainTime,
    /// When the chain was last read, by the machine's clock. It is None if a transaction has been sent since.
    pub(super) synced_at: Option<Duration>,
    /// When a transaction that has been mined since then was sent, by the machine's clock.
    pub(super) last_sent_at: Option<Duration>,
}

/// The game's player, and how much of the record it has seen.
struct Knowledge {
    player: Box<dyn AnyPlayer>,
    rounds: usize,
    rewinds: u64,
}

impl AnyDriver {
    /// A driver with no budget yet. It starts to connect to the match's relays.
    pub(crate) fn new(mut resources: Resources, tracker: Tracker) -> Result<Self, Error> {
        let invitation = &tracker.entry.invitation;
        let keys = resources.keys.by_seat(&invitation.terms, resources.wallet.address())?;
        resources.referee.keys = Some(keys);
        let mut off_chain = None;
        if invitation.terms.has_channel() {
            let addresses = relay::parse_addresses(&invitation.terms.relays)?;
            let connect = resources.connect.as_ref().ok_or(RelayError::NoTransport)?;
            let channel = Channel::new(invitation, resources.referee.clone(), connect(&addresses));
            let key = SessionKey::new(&resources.wallet, invitation);
            // A gathered message is checked under the mover's keys. Its sender made those if they are
            // personal, and could forge it.
            let has_mixer = relay::mixer_of(&addresses).is_some()
                && resources.keys.origin() != KeyOrigin::Personal;
            let mut tally = Tally::new(&invitation.terms);
            tally.recall(&resources.journal.tally(tracker.entry.key).unwrap_or_default());
            off_chain = Some(OffChain::new(channel, key, tally, has_mixer, resources.clock.now()));
        }
        let chain_time = ChainTime::new(resources.chain.profile(), invitation.terms.clock);
        let notes = resources.journal.notes(tracker.entry.key)?;
        Ok(Self {
            succession: Succession::new(notes, resources.clock.uptime()),
            keeper: None,
            resources,
            tracker,
            off_chain,
            knowledge: None,
            budget: None,
            pays_over_share: false,
            sent: Vec::new(),
            unsent_work: Default::default(),
            resigning: false,
            cancelling: false,
            depositing: false,
            verdict: None,
            refusals: 0,
            ventures: BTreeMap::new(),
            unwritten: None,
            unpaid: U256::ZERO,
            chain_time,
            synced_at: None,
            last_sent_at: None,
        })
    }

    /// What others need in order to join or watch.
    pub fn invitation(&self) -> &Invitation {
        &self.tracker.entry.invitation
    }

    /// The journal's entry for this seat.
    pub fn entry(&self) -> &Entry {
        &self.tracker.entry
    }

    pub(super) fn terms(&self) -> &Terms {
        &self.invitation().terms
    }

    /// The account that plays.
    pub fn address(&self) -> Address {
        self.resources.wallet.address()
    }

    /// The account's seat, while it has one.
    pub fn seat(&self) -> Option<u8> {
        self.record().seat_of(self.address())
    }

    /// The public record, as of the last step or refresh.
    pub fn record(&self) -> &Record {
        match &self.off_chain {
            Some(off_chain) => off_chain.channel.record(),
            None => self.tracker.follower.record(),
        }
    }

    /// The keeper of the seat's secrets, once the match has started.
    pub(crate) fn any_player(&self) -> Option<&dyn AnyPlayer> {
        self.knowledge.as_ref().map(|knowledge| &*knowledge.player)
    }

    /// The transactions mined and the moves relayed so far.
    pub fn sent(&self) -> &[Sent] {
        &self.sent
    }

    /// Makes the next steps give up the match, or leave it if it has not started.
    pub fn resign(&mut self) {
        self.resigning = true;
        self.cancelling = true;
    }

    /// Makes the next steps leave the match, but only while it has not started.
    pub fn cancel(&mut self) {
        self.cancelling = true;
    }

    /// Adds a relay of the player's own to the match's. The other seats are told of it in the channel.
    pub fn add_relay(&mut self, relay: Url) {
        if let Some(off_chain) = &mut self.off_chain {
            off_chain.channel.relays.add(&relay);
            off_chain.own_relay = Some(relay);
        }
    }

    /// Polls the match's relays for news. The seat's backup moves on meanwhile.
    pub fn poll_news(&mut self, context: &mut Context<'_>) -> Poll<()> {
        let of_backup = self.keeper.as_mut().map(|keeper| keeper.poll_news(context));
        let of_match = self.off_chain.as_mut().map(|it| it.channel.relays.poll_news(context));
        if [of_backup, of_match].contains(&Some(Poll::Ready(()))) {
            Poll::Ready(())
        } else {
            Poll::Pending
        }
    }

    pub(super) fn off_chain(&mut self) -> &mut OffChain {
        self.off_chain.as_mut().expect("the terms of a match in a channel say so")
    }

    /// Tells the game's player of the rounds that it has not seen. After a reorg it builds a new one.
    /// A false move, and all that follows it, is kept from the player.
    pub(super) fn update_player(&mut self) -> Result<(), Error> {
        let has_false_move = self.is_last_move_false()?;
        let rewinds = self.off_chain.as_ref().map_or(0, |off_chain| off_chain.channel.rewinds())
            + self.tracker.follower.rewinds();
        let known = self.knowledge.take().filter(|knowledge| knowledge.rewinds == rewinds);
        let record = self.record();
        let Some(number) = self.seat().filter(|_| record.has_started()) else {
            return Ok(());
        };
        let mut knowledge = match known {
            Some(knowledge) => knowledge,
            None => Knowledge { player: self.new_player(number)?, rounds: 0, rewinds },
        };
        let rounds = if has_false_move { record.accepted() } else { &record.played };
        for played in rounds.iter().skip(knowledge.rounds) {
            let has_secret = knowledge.player.has_secret(&played.round);
            let secret = if has_secret { self.secret_of(played, number)? } else { None };
            knowledge.player.observe(played, secret.as_deref()).map_err(Error::Game)?;
            knowledge.rounds += 1;
        }
        self.knowledge = Some(knowledge);
        Ok(())
    }

    /// A player for the seat with this number, which has seen no round.
    pub(crate) fn new_player(&self, number: u8) -> Result<Box<dyn AnyPlayer>, Error> {
        let seat = self.resources.journal.seat(&self.tracker.entry, number)?;
        (self.resources.game.new_player)(seat).map_err(Error::Game)
    }

    pub(crate) fn warm_up_slice(&self) -> bool {
        self.resources.keys.warm_up_slice()
    }

    /// Updates the player, and gives it with the seat's resources. It fails if the journal lacks a round,
    /// because the next move rests on all of them.
    pub(super) fn informed_player(&mut self) -> Result<(&dyn AnyPlayer, &mut Resources), Error> {
        self.update_player()?;
        if !self.record().is_whole() {
            return Err(JournalError::LacksRound(self.record().played.len()).into());
        }
        let knowledge = self.knowledge.as_ref().expect("only a seat in a running match moves");
        Ok((&*knowledge.player, &mut self.resources))
    }

    /// The secret of the move that `seat` made in a round, if it made one. What the journal lacks comes
    /// from the move's seal.
    pub(crate) fn secret_of(
        &self,
        played: &Played,
        seat: u8,
    ) -> Result<Option<Vec<u8>>, JournalError> {
        let Some(own) = played.moves.iter().find(|own| own.seat == seat) else { return Ok(None) };
        let round = &played.round;
        let kept =
            self.resources.journal.secret(self.tracker.entry.key, position(round), &own.data);
        let kept = kept.and_then(|secret| secret.ok_or(JournalError::LacksSecret(round.number)));
        let unsealed = || {
            let sealed = played.seals.get(&seat)?;
            seal::open(&self.resources.wallet, self.place(round, seat), &own.data, sealed)
        };
        kept.or_else(|error| unsealed().ok_or(error)).map(Some)
    }

    /// Where the move of `seat` in `round` belongs.
    pub(super) fn place(&self, round: &Round, seat: u8) -> Place {
        Place { context: self.invitation().context(), round: round.number, seat }
    }
}

/// Identifies what a move answers. It leaves out the deadline, which a reorg may shift while the
/// state stays the same.
pub(crate) fn position(round: &Round) -> B256 {
    keccak256((round.number, u32::from(round.live.0), &round.state).abi_encode_params())
}
