//! Takes an author's key to the relays, and fetches it from there.

use anyhow::{Context, Result, ensure};
use fogbound_core::chain::Url;
use fogbound_core::{Keys, OwnKeys, relay};
use fogbound_games::lasers::{BoardError, LASERS, Posting, PuzzleKey, Shipment};

use super::errand::{Errand, tell};
use super::protocol::BountyNews;
use crate::activity::relays;
use crate::page;

impl Errand<'_> {
    /// Fetches and checks a puzzle's key, so that nobody solves a puzzle that they cannot claim.
    pub async fn fetch_key(&self, number: u64) -> Result<()> {
        self.solvers_keys(&self.find(&self.board().await?, number).await?).await?;
        tell(BountyNews::KeyIsThere);
        Ok(())
    }

    /// Sends the key of one of the visitor's puzzles again.
    pub async fn share(&self, number: u64) -> Result<()> {
        let key = self.find(&self.board().await?, number).await?.key();
        let own = self.job.worker.gear().keyring.made(&LASERS, key.commitment())?;
        let own = own.context("this browser no longer has the puzzle's key")?;
        self.send_key(own, self.agreed_relays(&key)?).await?;
        tell(BountyNews::KeyIsThere);
        Ok(())
    }

    /// The checked key under which a puzzle is solved. It is fetched unless the keyring has it.
    pub async fn solvers_keys(&self, posting: &Posting) -> Result<Keys> {
        let key = posting.key();
        ensure!(
            key.parcel().is_some(),
            "this bounty rests on a ceremony's keys, so it is claimed with `fog lasers solve`"
        );
        let gear = self.job.worker.gear();
        let fetch = async || {
            page::begin("looking for the author's key");
            let relays = self.agreed_relays(&key)?;
            let fetched = key.fetch(gear.connect.clone(), &relays, &page::report).await;
            fetched.context("ask the author to send the key again, since it did not come")
        };
        let keys = self.job.unless_left(key.admit(&gear.keyring, &page::report, fetch)).await??;
        ensure!(keys.own().commitment() == key.commitment(), BoardError::OtherKeys);
        Ok(keys)
    }

    /// Sends the visitor's key, and gives what a puzzle says of it. It fails unless some relay has all of it.
    pub async fn send_key(&self, own: OwnKeys, relays: Vec<Url>) -> Result<PuzzleKey> {
        let mut shipment = Shipment::new(own, relays)?;
        page::begin("sending your key");
        let connect = self.job.worker.gear().connect.clone();
        let sent = self.job.unless_left(shipment.send(connect, &page::report)).await?;
        for complaint in
            sent.context("choose another relay under Settings, since your key was not sent")?
        {
            page::notify(format!("Relay {complaint}"));
        }
        Ok(shipment.key())
    }

    /// The visitor's own relays, and those of a puzzle's that are safe and that the visitor has agreed to reach.
    fn agreed_relays(&self, key: &PuzzleKey) -> Result<Vec<Url>> {
        let visitor = &self.job.visitor;
        let allowed = visitor.allowed.iter().filter_map(|it| relay::parse_address(it).ok());
        let allowed = relay::distinct(&allowed.collect::<Vec<_>>());
        let mut named = relay::distinct(&key.safe_relays(self.chain.network()));
        named.retain(|relay| allowed.contains(relay));
        Ok([named, relays::own(visitor)?].concat())
    }
}
