//! Two explorers under personal keys, with real drivers and proofs.

use std::sync::Arc;

use alloy::primitives::Bytes;
use alloy::sol_types::SolValue;
use fogbound::chain::development_wallet;
use fogbound::game::{Blueprint, Playable};
use fogbound::relay::{MemoryRelay, mixer_of};
use fogbound::world::tracks::{Phase, State};
use fogbound::world::{Tracks, World};
use fogbound::{
    Action, ChannelTerms, Client, Deployment, Journal, Keyring, Keys, MemoryKeyFiles, Stakes,
};
use fogbound_circuits::world::Step::Stay;
use pollster::FutureExt;
use testkit::ManualClock;

use crate::support::{CLOCK, funded_chain, stakes};
use crate::world::harness::terms;

/// A batch is checked under the mover's keys, which the one who answers has made. So it could forge its answer.
#[test]
fn answers_go_by_name_under_personal_keys_although_the_terms_name_a_mixer() {
    let game = Blueprint::of::<World<Tracks>>();
    let journal = || Arc::new(Journal::in_memory().unwrap());
    // Both seats share their keys, which halves the work.
    let keyring = Keyring::new(Arc::new(MemoryKeyFiles::default()), journal());
    let own = keyring.own(&game, &|_| ()).unwrap();
    let checked = keyring.admit(&game, own.commitment(), own.bytes().clone(), &|_| ()).unwrap();
    let keys = Arc::new(Keys::personal(&own, checked).unwrap());

    let clock = ManualClock::at(1_000_000);
    let chain = funded_chain(clock.clone());
    let deployment = Deployment::create(&chain, &development_wallet(0), &game).unwrap();
    let relay = MemoryRelay::default();
    let [host, guest] = [0, 1].map(development_wallet).map(|wallet| {
        let client =
            Client::new(chain.clone(), deployment.clone(), keys.clone(), journal(), wallet);
        let client: Client<World<Tracks>> = client.block_on().unwrap();
        client.with_relays(relay.clone().connector()).with_clock(clock.clone())
    });
    let relays = vec![MemoryRelay::address()];
    assert!(mixer_of(&relays).is_some());
    let stakes = Stakes { channel: Some(ChannelTerms { patience: CLOCK, relays }), ..stakes() };
    let (_, config) = World::<Tracks>::terms(&terms(2, 1), &Bytes::new()).unwrap();
    let host = host.host(stakes, 2, config).block_on().unwrap();
    let guest = guest.join(host.invitation().clone()).block_on().unwrap();

    let mut drivers = [host, guest];
    for seat in [0, 1].repeat(30) {
        drivers[seat].step(|_| Some(Stay.into())).block_on().unwrap();
        assert!(drivers[seat].sent().iter().all(|sent| sent.action != Action::Mix));
        let round = &drivers[0].record().current.as_ref().unwrap().round;
        if State::abi_decode(&round.state).unwrap().phase == Phase::Arrive {
            return;
        }
    }
    panic!("the first step was never answered");
}
