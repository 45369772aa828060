//! How an author's personal key gets to a puzzle's solvers.

use alloy::primitives::Bytes;
use anyhow::{Context, Result};
use fogbound_core::chain::Url;
use fogbound_core::relay::{Complaint, Connect, Courier, Parcel, ParcelError, as_step};
use fogbound_core::{Keyring, Keys, OwnKeys, clock, personal_keys_size};
use verifier_gen::progress::Report;

use super::game::LASERS;
use super::key::PuzzleKey;

/// An author's key, ready to go to solvers.
pub struct Shipment {
    /// The key.
    pub keys: OwnKeys,
    /// The relays that it goes to.
    pub relays: Vec<Url>,
    parcel: Parcel,
}

impl Shipment {
    /// Packs a key for these relays.
    pub fn new(keys: OwnKeys, relays: Vec<Url>) -> Result<Self> {
        Ok(Self { parcel: Parcel::new(keys.bytes().clone())?, keys, relays })
    }

    /// What a puzzle says of it.
    pub fn key(&self) -> PuzzleKey {
        PuzzleKey::personal(&self.keys, &self.parcel, &self.relays)
    }

    /// Sends the key until each relay has it or has failed, and gives the failures. Only the relays that have
    /// it are named from then on. It fails if there is none.
    pub async fn send(
        &mut self,
        connect: Connect,
        report: Report<'_>,
    ) -> Result<Vec<Complaint>, ParcelError> {
        let mut sending = Courier::new(connect, &self.relays, clock::system()).send(&self.parcel);
        let complaints = sending.reach_all(as_step("sending your key", report)).await?;
        self.relays.retain(|relay| !complaints.iter().any(|it| it.is_about(relay)));
        Ok(complaints)
    }
}

impl PuzzleKey {
    /// Gives this personal key once it is checked that a proof under it shows nothing of a solution. Its
    /// bytes come from `read`, unless the keyring has them.
    pub async fn admit(
        &self,
        keyring: &Keyring,
        report: Report<'_>,
        read: impl AsyncFnOnce() -> Result<Bytes>,
    ) -> Result<Keys> {
        let checked = match keyring.checked(&LASERS, self.commitment(), report)? {
            Some(checked) => checked,
            None => keyring.admit(&LASERS, self.commitment(), read().await?, report)?,
        };
        Ok(Keys::for_proving(checked))
    }

    /// Fetches the bytes of this personal key from relays that are safe to reach.
    pub async fn fetch(
        &self,
        connect: Connect,
        relays: &[Url],
        report: Report<'_>,
    ) -> Result<Bytes> {
        let parcel = self.parcel().context("no relay has a ceremony's keys")?;
        let size = personal_keys_size(&LASERS)?;
        let courier = Courier::new(connect, relays, clock::system());
        Ok(courier.fetch(parcel, size, as_step("fetching the author's key", report)).await?)
    }
}
