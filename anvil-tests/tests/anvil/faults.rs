//! Nodes that fail, chains that reorganise and clients that crash cost nobody a stake.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;
use std::time::Duration;

use alloy::primitives::{Bytes, U64, keccak256};
use fogbound::battleship::Choice;
use fogbound::chain::{ChainError, Rpc};
use fogbound::staking::StakeError;
use fogbound::{Action, Error, JournalError, Stakes, StepResult};
use fogbound_circuits::battleship::Answer;
use pollster::FutureExt;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha20Rng;
use serde_json::{Value, json};

use crate::support::{
    Anvil, BattleshipMatch, CLOCK, Proxy, STAKE, Verdict, ask, connect, stakes, wait_until,
};

const SEND: &str = "eth_sendRawTransaction";

fn behind_a_proxy() -> (Anvil, Proxy, BattleshipMatch) {
    let anvil = Anvil::start();
    let proxy = Proxy::before(&anvil);
    let game = BattleshipMatch::start(proxy.chain()).set_up();
    (anvil, proxy, game)
}

fn shots_at(game: &mut BattleshipMatch, seat: usize) -> Vec<String> {
    game.record(seat);
    let shots = game.drivers[seat].view().unwrap().ours.shots();
    shots.iter().map(|shot| shot.square.to_string()).collect()
}

fn step_unasked(game: &mut BattleshipMatch, seat: usize) -> StepResult {
    game.drivers[seat].step(|_| panic!("the journal holds this move")).block_on().unwrap()
}

#[test]
fn after_a_failed_send_and_a_crash_the_same_move_lands() {
    let (_anvil, proxy, mut game) = behind_a_proxy();
    proxy.once(SEND, |_| Verdict::Refuse("try later"));
    let failed = game.drivers[0].step(|_| Some(Choice::Fire("C7".parse().unwrap()))).block_on();
    assert!(matches!(failed, Err(Error::Chain(_))), "{failed:?}");

    game.restart(0);
    assert!(matches!(step_unasked(&mut game, 0), StepResult::Sent(_)));
    assert_eq!(shots_at(&mut game, 1), ["C7"]);
    game.fire(1, "A1");
    game.fire(0, "C8");
}

#[test]
fn a_dropped_transaction_is_sent_again() {
    let (_anvil, proxy, mut game) = behind_a_proxy();
    proxy.once(SEND, |parameters| {
        let raw: Bytes = serde_json::from_value(parameters[0].clone()).unwrap();
        Verdict::Invent(json!(keccak256(raw)))
    });
    game.fire(0, "C7");
    assert_eq!(shots_at(&mut game, 1), ["C7"]);
}

#[test]
fn a_lost_reply_does_not_hide_a_mined_transaction() {
    let (_anvil, proxy, mut game) = behind_a_proxy();
    proxy.once(SEND, |_| Verdict::LoseReply);
    game.fire(0, "C7");
    assert_eq!(shots_at(&mut game, 1), ["C7"]);
}

#[test]
fn a_receipt_is_found_when_several_blocks_come_at_once() {
    let anvil = Anvil::start();
    let mut game = BattleshipMatch::start(anvil.chain.clone()).set_up();
    anvil.ask("evm_setAutomine", json!([false]));
    thread::scope(|scope| {
        let mover = scope.spawn(|| game.fire(0, "C7"));
        wait_until("the move to reach the pool", || {
            mover.is_finished() || anvil.ask("txpool_status", json!([]))["pending"] != "0x0"
        });
        anvil.mine(7);
    });
    assert_eq!(shots_at(&mut game, 1), ["C7"]);
}

#[test]
fn a_game_finishes_through_a_ten_block_cap_and_no_filters() {
    let (anvil, proxy, mut game) = behind_a_proxy();
    let refusals = Arc::new(AtomicUsize::new(0));
    let counter = refusals.clone();
    proxy.set(move |method, parameters| {
        assert!(!method.contains("Filter") && !method.contains("subscribe"), "{method}");
        let verdict = Verdict::capped(method, parameters);
        counter.fetch_add(matches!(verdict, Verdict::Refuse(_)).into(), Ordering::Relaxed);
        verdict
    });
    for seat in [0, 1, 0] {
        game.step(seat);
        anvil.mine(45);
    }
    game.restart(1);
    game.finish();
    assert!(refusals.load(Ordering::Relaxed) > 0);
}

#[test]
fn a_node_that_misses_an_event_is_noticed() {
    let (_anvil, proxy, mut game) = behind_a_proxy();
    game.record(1);
    game.fire(0, "C7");
    proxy.once("eth_getLogs", |_| Verdict::Invent(json!([])));
    assert!(matches!(game.try_step(1), Err(Error::Chain(_))));
    assert!(matches!(game.step(1), StepResult::Sent(sent) if sent.action == Action::Move));
}

#[test]
fn a_game_finishes_under_seeded_faults_and_crashes() {
    let (_anvil, proxy, mut game) = behind_a_proxy();
    let mut faults = ChaCha20Rng::seed_from_u64(1);
    proxy.set(move |method, _: &Value| {
        let roll = faults.gen_range(0..30);
        if method == "eth_getCode" {
            return Verdict::Forward;
        }
        match roll {
            0 => Verdict::Refuse("internal error"),
            1 => Verdict::LoseReply,
            2..6 if method == "eth_getLogs" => Verdict::Invent(json!([])),
            _ => Verdict::Forward,
        }
    });
    let mut crashes = ChaCha20Rng::seed_from_u64(2);
    let mut errors = 0;
    for seat in [0, 1].into_iter().cycle().take(2000) {
        match game.try_step(seat) {
            Ok(StepResult::Finished) => break,
            Ok(_) => {}
            Err(error) => {
                assert!(matches!(error, Error::Chain(_)), "{error:#}");
                errors += 1;
            }
        }
        if crashes.gen_ratio(1, 12) {
            game.restart(seat);
        }
    }
    assert!(errors > 10, "{errors}");
    proxy.set(|_, _| Verdict::Forward);
    assert!(game.record(0).ending.is_some());
    game.finish();
}

#[test]
fn the_client_follows_a_reorg_and_keeps_its_secrets() {
    let anvil = Anvil::start();
    let mut game = BattleshipMatch::start(anvil.chain.clone()).set_up();
    // Seat 0 has a second journal, and so can make another move in the same round.
    let twin = game.journal_path(0).with_extension("twin");
    std::fs::copy(game.journal_path(0), &twin).unwrap();

    let before = anvil.ask("evm_snapshot", json!([]));
    game.fire(0, "A1");
    game.fire(1, "E5");
    let first_answer = game.record(1).played[3].moves[0].data.clone();
    anvil.ask("evm_revert", json!([before]));

    // The same position again: each resends what it journaled, and is not asked.
    let before = anvil.ask("evm_snapshot", json!([]));
    anvil.wait(5);
    step_unasked(&mut game, 0);
    step_unasked(&mut game, 1);
    assert_eq!(game.record(1).played[3].moves[0].data, first_answer);
    anvil.ask("evm_revert", json!([before]));

    // Another move at the same height: the damage at A1 is gone, and the game goes on.
    std::fs::rename(twin, game.journal_path(0)).unwrap();
    game.restart(0);
    game.fire(0, "J10");
    anvil.mine(1);
    assert_eq!(shots_at(&mut game, 1), ["J10"]);
    game.fire(1, "B2");
    game.fire(0, "A1");
    game.fire(1, "B3");
    game.record(0);
    let answers: Vec<_> =
        game.drivers[0].view().unwrap().theirs.shots().iter().map(|s| s.answer).collect();
    assert_eq!(answers, [Answer::Miss, Answer::Hit]);
}

#[test]
fn a_move_is_answered_only_once_it_is_confirmed() {
    let anvil = Anvil::start();
    let mut game =
        BattleshipMatch::on_terms(anvil.chain.clone(), Stakes { confirmations: 3, ..stakes() });
    for seat in [0, 1] {
        for _ in 0..2 {
            assert_eq!(step_unasked(&mut game, seat), StepResult::Waiting);
            anvil.mine(1);
        }
        game.place(seat);
    }
}

#[test]
fn a_seat_without_its_journal_gets_its_secrets_from_the_seals() {
    let anvil = Anvil::start();
    let mut game = BattleshipMatch::start(anvil.chain.clone()).set_up();
    game.fire(0, "A1");
    game.fire(1, "A1");
    game.lose_the_journal(0);
    game.fire(0, "B1");
    assert_eq!(game.drivers[0].view().unwrap().theirs.shots().len(), 1);
    game.fire(1, "B1");
}

#[test]
fn a_secret_that_neither_the_journal_nor_a_seal_has_is_named_as_the_cause() {
    let anvil = Anvil::start();
    let mut game = BattleshipMatch::start(anvil.chain.clone());
    game.lose_the_secrets(&anvil);
    let error = game.try_step(0).unwrap_err();
    assert!(matches!(error, Error::Journal(JournalError::LacksSecret(0))), "{error}");
    assert!(error.to_string().contains("lacks the secrets"), "{error}");
    game.drivers[0].resign();
    assert!(matches!(game.step(0), StepResult::Sent(sent) if sent.action == Action::Resign));
}

#[test]
fn an_offer_that_nobody_takes_is_refunded_when_it_expires() {
    let anvil = Anvil::start();
    let game = BattleshipMatch::start(anvil.chain.clone());
    let offer = Stakes { open_for: CLOCK, ..stakes() };
    let mut host = game.host(2, offer).unwrap();
    assert_eq!(host.step(|_| None).block_on().unwrap(), StepResult::Waiting);
    anvil.wait(CLOCK + 5);
    assert!(
        matches!(host.step(|_| None).block_on().unwrap(), StepResult::Sent(sent) if sent.action == Action::Leave)
    );
    assert_eq!(host.step(|_| None).block_on().unwrap(), StepResult::Finished);
    assert_eq!(host.record().paid(host.address()), host.record().terms.deposit());

    let height = anvil.head();
    let refusal = game.join(3, host.invitation()).err().unwrap();
    assert!(matches!(refusal, Error::Stake(StakeError::NotOnOffer)), "{refusal}");
    assert_eq!(anvil.head(), height);
}

#[test]
fn a_payment_that_bounces_is_withdrawn_later() {
    let anvil = Anvil::start();
    let mut game = BattleshipMatch::start(anvil.chain.clone());
    let winner = game.drivers[0].address();
    anvil.ask("anvil_setCode", json!([winner, "0xfe"]));
    game.drivers[1].resign();
    game.step(1);
    anvil.ask("anvil_setCode", json!([winner, "0x"]));
    assert!(matches!(game.step(0), StepResult::Sent(sent) if sent.action == Action::Withdraw));
    game.finish();
    assert_eq!(game.gain(0), i128::from(STAKE));
}

#[test]
fn confirmations_that_never_come_do_not_get_a_player_slashed() {
    let anvil = Anvil::start();
    let mut game =
        BattleshipMatch::on_terms(anvil.chain.clone(), Stakes { confirmations: 255, ..stakes() });
    assert_eq!(step_unasked(&mut game, 0), StepResult::Waiting);
    anvil.wait(CLOCK / 2 + 5);
    game.place(0);
}

#[test]
fn a_transaction_priced_out_of_the_market_is_replaced() {
    let anvil = Anvil::start();
    let mut game = BattleshipMatch::start(impatient(&anvil)).set_up();
    anvil.ask("evm_setAutomine", json!([false]));
    let mut offers = Vec::new();
    for spike in [true, false] {
        let error = game.try_step(0).unwrap_err();
        let Error::Chain(ChainError::Unsettled(hash)) = error else { panic!("{error:#}") };
        let sent = anvil.ask("eth_getTransactionByHash", json!([hash]));
        let number = |key| serde_json::from_value::<U64>(sent[key].clone()).unwrap().to::<u64>();
        offers.push(["nonce", "maxFeePerGas", "maxPriorityFeePerGas"].map(number));
        if spike {
            anvil.set_base_fee(10 * offers[0][1]);
        }
    }
    assert_eq!(offers[0][0], offers[1][0]);
    assert!((1..3).all(|fee| offers[1][fee] * 10 > offers[0][fee] * 11), "{offers:?}");
    anvil.mine(1);
    assert_eq!(shots_at(&mut game, 1).len(), 1);
}

#[test]
fn a_deposit_that_is_mined_late_still_has_a_driver() {
    let anvil = Anvil::start();
    let game = BattleshipMatch::start(impatient(&anvil));
    let host = game.host(2, stakes()).unwrap();
    anvil.ask("evm_setAutomine", json!([false]));
    let mut guest = game.join(3, host.invitation()).unwrap();
    guest.resign();
    assert_eq!(guest.step(|_| None).block_on().unwrap(), StepResult::Waiting);
    anvil.mine(1);
    guest.refresh().block_on().unwrap();
    assert!(guest.view().is_some());
}

fn impatient(anvil: &Anvil) -> Arc<Rpc> {
    Arc::new(connect(&anvil.url).with_receipt_timeout(Duration::from_secs(2)))
}

#[test]
fn a_receiver_that_burns_gas_only_when_mined_cannot_block_a_resignation() {
    let (anvil, proxy, mut game) = behind_a_proxy();
    let node = anvil.chain.clone();
    let winner = game.drivers[1].address();
    proxy.once(SEND, move |_| {
        ask(&node, "anvil_setCode", json!([winner, "0xfe"]));
        Verdict::Forward
    });
    game.drivers[0].resign();
    assert!(matches!(game.step(0), StepResult::Sent(sent) if sent.action == Action::Resign));
    assert_eq!(game.gain(0), -i128::from(STAKE));
}
