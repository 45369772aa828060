//! A game with simultaneous moves and no keys, so that it may be played on any chain.

use std::sync::Arc;

use alloy::primitives::Bytes;
use anyhow::Result;
use fogbound::arena::{Played, Round};
use fogbound::chain::{Chain, development_wallet};
use fogbound::game::{Blueprint, Circuit, Game, Move, Player, Seat, Tools};
use fogbound::{Client, Deployment, Error, Journal, Keys};
use pollster::FutureExt;

use super::anvil::Anvil;
use super::relay::nostr;

pub struct HighCard;

impl HighCard {
    pub fn keys() -> Arc<Keys> {
        Arc::new(Keys::development(&Blueprint::of::<Self>(), None, &|_| ()).unwrap())
    }

    pub fn deploy(anvil: &Anvil) -> Deployment {
        Deployment::deploy(&*anvil.chain, &development_wallet(9), Self::keys().game(), None)
            .block_on()
            .unwrap()
    }

    pub fn client(anvil: &Anvil, deployment: &Deployment, seat: u8) -> Result<Client<Self>, Error> {
        Self::client_on(anvil.chain.clone(), deployment, seat)
    }

    pub fn client_on(
        chain: Arc<dyn Chain>,
        deployment: &Deployment,
        seat: u8,
    ) -> Result<Client<Self>, Error> {
        let journal = Arc::new(Journal::in_memory()?);
        let wallet = development_wallet(seat);
        let client = Client::new(chain, deployment.clone(), Self::keys(), journal, wallet);
        Ok(client.block_on()?.with_relays(nostr()))
    }
}

impl Game for HighCard {
    const NAME: &str = "high-card";
    const CIRCUITS: &[Circuit] = &[];
    const RULES_CODE: &str = include_str!("HighCardRules.hex");

    /// The cards that have counted.
    type View = Vec<u8>;
    type Choice = u8;
    type Player = HighCardPlayer;
}

pub struct HighCardPlayer(Vec<u8>);

impl Player<HighCard> for HighCardPlayer {
    fn new(_: Seat) -> Result<Self> {
        Ok(Self(Vec::new()))
    }

    fn observe(&mut self, played: &Played, _: Option<&[u8]>) -> Result<()> {
        self.0.extend(played.moves.iter().map(|made| made.data[0]));
        Ok(())
    }

    fn view(&self) -> &Vec<u8> {
        &self.0
    }

    fn forced_choice(&self) -> Option<u8> {
        None
    }

    fn make_move(&self, _: &Round, card: u8, _: &mut Tools<'_>) -> Result<Move> {
        Ok(Move { data: Bytes::from([card]), secret: Vec::new() })
    }
}
