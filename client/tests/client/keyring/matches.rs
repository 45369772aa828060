//! Battleship under personal keys, with the real verifiers.

use std::fs;
use std::process::Stdio;
use std::sync::Arc;

use alloy::primitives::{Bytes, U256};
use alloy::sol;
use fogbound::battleship::{Battleship, Choice, TURN};
use fogbound::chain::{self, Embedded, development_wallet};
use fogbound::files::PersonalKeyFolder;
use fogbound::game::Blueprint;
use fogbound::staking::StakeError;
use fogbound::{
    Client, Deployment, Driver, Error, Invitation, Journal, KeyError, KeyOrigin, Keyring, Keys,
    Stakes, StepResult,
};
use fogbound_circuits::battleship::{Setup, Square, Turn};
use fogbound_prover::Fr;
use pollster::FutureExt;
use testkit::ManualClock;
use testkit::maker::Maker;
use verifier_gen::evm::{proof_words, word};

use super::{Person, crafted, with_effort};
use crate::support::{
    BOND, STAKE, assert_in_order, fog_command, funded_chain, guests, rng, stakes,
};

const GAME: Blueprint = Blueprint::of::<Battleship>();

sol! {
    function verifyProof(bytes key, uint256[2] a, uint256[2][2] b, uint256[2] c, uint256[3] input)
        returns (bool);
}

struct Table {
    chain: Arc<Embedded>,
    deployment: Deployment,
}

impl Table {
    fn new() -> Self {
        let chain = funded_chain(ManualClock::at(1000));
        let deployment = Deployment::create(&chain, &development_wallet(0), &GAME).unwrap();
        Self { chain, deployment }
    }

    fn client(&self, seat: u8, person: &Person, keys: Keys) -> Client<Battleship> {
        let journal = person.journal.clone();
        let wallet = development_wallet(seat);
        let client =
            Client::new(self.chain.clone(), self.deployment.clone(), keys.into(), journal, wallet);
        client.block_on().unwrap()
    }

    /// A client that proves under `opponent`'s keys.
    fn against(&self, seat: u8, person: &Person, opponent: &Person) -> Client<Battleship> {
        let checked = person.admit(&GAME, &opponent.own(&GAME));
        self.client(seat, person, Keys::personal(&person.own(&GAME), checked).unwrap())
    }

    /// Starts a match, in which both then place their fleets.
    fn start(&self, alice: &Person, bob: &Person) -> Invitation {
        let host = self.against(0, alice, bob).host(stakes(), 2, Bytes::from([0]));
        let host = host.block_on().unwrap();
        let invitation = host.invitation().clone();
        let guest = self.against(1, bob, alice).join(invitation.clone()).block_on().unwrap();
        for mut driver in [host, guest] {
            let placed = Choice::Place(Setup::example().board.fleet().clone());
            assert!(matches!(driver.step(|_| Some(placed)).block_on(), Ok(StepResult::Sent(_))));
        }
        invitation
    }

    fn resume(&self, seat: u8, person: &Person, invitation: &Invitation) -> Driver<Battleship> {
        let (keys, was_checked) = with_effort(|report| {
            let player = development_wallet(seat).address();
            person.keyring.keys_of_match(&GAME, &invitation.terms, player, report).unwrap()
        });
        assert!(!was_checked && !keys.may_stake());
        self.client(seat, person, keys).resume(invitation.clone()).unwrap()
    }
}

/// Both fire at the fleet that they share, until the match is over. Neither may be slashed.
fn play_out(mut drivers: [Driver<Battleship>; 2]) {
    let fleet = Setup::example().board.fleet().clone();
    let targets: Vec<Square> = Square::all().filter(|at| fleet.ship_at(*at).is_some()).collect();
    let mut shots = [targets.iter(), targets.iter()];
    // The host wastes its first shot, so that the guest wins.
    let mut miss = Square::all().find(|square| !targets.contains(square));
    for seat in [0, 1].repeat(targets.len() + 5) {
        let mut next = || miss.take().or_else(|| shots[seat].next().copied());
        drivers[seat].step(|_| next().map(Choice::Fire)).block_on().unwrap();
    }
    let record = drivers[1].record();
    let paid = [0, 1].map(|seat| record.paid(development_wallet(seat).address()));
    assert_eq!(paid, [BOND, 2 * STAKE + BOND].map(U256::from));
}

fn fog(person: &Person, arguments: &str) -> String {
    let mut fog = fog_command(&format!("--data-dir . {arguments}"), person.folder.path());
    let output = fog.stderr(Stdio::piped()).output().unwrap();
    let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    assert!(output.status.success(), "{text}");
    text
}

#[test]
fn a_match_goes_on_though_the_keys_that_a_player_made_are_lost_and_remade() {
    let table = Table::new();
    let [alice, mut bob] = [(); 2].map(|()| Person::new());
    let invitation = table.start(&alice, &bob);
    let made = [&alice, &bob].map(|person| person.own(&GAME).commitment());
    assert_eq!(invitation.keys, KeyOrigin::Personal);
    assert_eq!([1, 0].map(|seat| invitation.terms.sitters[seat].keys), made);

    fs::remove_file(alice.file("made", &GAME, made[0])).unwrap();
    assert_ne!(alice.own(&GAME).commitment(), made[0]);
    // Bob keeps the file, and loses what the journal noted of it.
    let store = PersonalKeyFolder(bob.folder.path().join("personal-keys"));
    bob.keyring = Keyring::new(Arc::new(store), Arc::new(Journal::in_memory().unwrap()));
    assert_eq!(bob.keyring.list_made().unwrap(), []);

    play_out([table.resume(0, &alice, &invitation), table.resume(1, &bob, &invitation)]);
}

#[test]
fn an_export_carries_a_match_to_another_machine_and_no_trust() {
    let table = Table::new();
    let [alice, bob, elsewhere] = [(); 3].map(|()| Person::new());
    let invitation = table.start(&alice, &bob);
    let [hers, his] = [&alice, &bob].map(|person| person.own(&GAME).commitment());
    let [made, checked] = [hers, his].map(|commitment| format!("battleship: {commitment:x}"));
    assert_in_order(&fog(&alice, "keys list"), &["you made", &made, "your check", &checked]);

    assert!(!fog(&alice, "journal export backup").contains("lacks"));
    fs::copy(alice.folder.path().join("backup"), elsewhere.folder.path().join("backup")).unwrap();
    assert!(fog(&elsewhere, "journal import backup").contains("Matches imported: 1."));
    let listed = fog(&elsewhere, "keys list");
    assert!(listed.contains(&checked) && !listed.contains(&made), "{listed}");
    assert_ne!(elsewhere.own(&GAME).commitment(), hers);

    fs::remove_file(alice.file("checked", &GAME, his)).unwrap();
    let player = development_wallet(0).address();
    let keys = || alice.keyring.keys_of_match(&GAME, &invitation.terms, player, &|_| ());
    assert!(matches!(keys(), Err(Error::Keys(KeyError::Lost(lost))) if lost == his));
    assert!(fog(&alice, "journal export partial").contains("The export lacks the keys"));
    fog(&alice, "journal import backup");
    assert!(keys().is_ok());

    play_out([table.resume(0, &elsewhere, &invitation), table.resume(1, &bob, &invitation)]);
}

#[test]
fn nobody_stakes_under_the_wrong_keys_or_with_a_third_seat() {
    let table = Table::new();
    let [alice, bob, carol] = [(); 3].map(|()| Person::new());
    let refusal = |result: Result<Driver<Battleship>, Error>| match result {
        Err(Error::Keys(error)) => error,
        _ => panic!("the keys were not refused"),
    };
    // Alice would prove under Carol's keys, which Bob did not make.
    let host = table.against(0, &alice, &carol).host(stakes(), 2, Bytes::from([0])).block_on();
    let joined = table.against(1, &bob, &alice).join(host.unwrap().invitation().clone());
    assert!(matches!(refusal(joined.block_on()), KeyError::OtherKeys(0)));

    let three = Stakes { guests: guests(3), ..stakes() };
    let hosted = table.against(0, &alice, &bob).host(three, 3, Bytes::from([0]));
    assert!(matches!(hosted.block_on(), Err(Error::Stake(StakeError::NeedsCeremony))));
}

#[test]
fn the_verifier_accepts_proofs_under_every_degenerate_key_that_passes() {
    let table = Table::new();
    let game = Blueprint { circuits: &[TURN], ..GAME };
    let witness = fogbound_circuits::witness(&Turn::example()).unwrap();
    let one = Fr::from(1);
    let inputs: Fr = witness[1..=3].iter().sum();
    let head = |first: Fr, rest: Fr| {
        move |variable| [first, one, one, one].get(variable).copied().unwrap_or(rest)
    };
    let crafts: [&dyn Fn(Maker) -> Maker; 6] = [
        &|maker| maker,
        &|maker| maker.degenerate(|_| one),
        &|maker| maker.degenerate(|variable| if variable % 2 == 0 { one } else { -one }),
        // The constant's point is the identity, and so are all L points.
        &|maker| maker.degenerate(head(Fr::from(0), Fr::from(0))),
        // The verifier's sum of the inputs' points is the identity.
        &|maker| maker.degenerate(head(-inputs, one)),
        // The unblinded A is the identity.
        &|maker| maker.clone().degenerate(head(-inputs - maker.alpha, Fr::from(0))),
    ];
    for (at, craft) in crafts.into_iter().enumerate() {
        let (commitment, bytes) = crafted(&game, |_, maker| craft(maker));
        let checked = Person::new().keyring.admit(&game, commitment, bytes, &|_| ()).unwrap();
        let keys = Keys::for_proving(checked);
        let proof = keys.prover(&TURN).unwrap().prove(&witness, &mut rng(0)).unwrap();
        let [ax, ay, b0, b1, b2, b3, cx, cy] = proof_words(&proof).map(U256::from_be_bytes);
        let mut call = verifyProofCall {
            key: keys.own().0[0].clone(),
            a: [ax, ay],
            b: [[b0, b1], [b2, b3]],
            c: [cx, cy],
            input: [1, 2, 3].map(|at| U256::from_be_bytes(word(witness[at]))),
        };
        let verifier = table.deployment.verifiers[1];
        assert!(chain::read(&table.chain, verifier, &call).unwrap(), "craft {at}");
        call.input[0] ^= U256::from(1);
        assert!(!chain::read(&table.chain, verifier, &call).unwrap(), "craft {at}");
    }
}
