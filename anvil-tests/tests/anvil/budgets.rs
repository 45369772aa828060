//! A match's gas budget: what it lets through as prices rise, and that it outlasts a process.

use std::fs;
use std::sync::Arc;
use std::time::Duration;

use alloy::primitives::utils::parse_ether;
use alloy::primitives::{U256, keccak256};
use fogbound::arena::IArena;
use fogbound::chain::{Chain, ChainError, Transaction, development_wallet};
use fogbound::{Action, ChannelTerms, Error, Stakes, StepResult};
use pollster::FutureExt;
use serde_json::json;

use crate::support::{
    Anvil, BattleshipMatch, CLOCK, Friends, Person, STAKE, connect, dead_relay, shown_limit,
    stakes, wait_until,
};

const GWEI: u64 = 1_000_000_000;

fn ether(text: &str) -> U256 {
    parse_ether(text).unwrap()
}

/// A match in which seat 0 owes a shot, and has this budget with nothing of it spent.
fn with_budget(anvil: &Anvil, limit: &str) -> BattleshipMatch {
    let mut game = BattleshipMatch::start(anvil.chain.clone()).set_up();
    game.drivers[0].set_gas_limit(ether(limit));
    game.restart(0);
    game
}

fn is_over_budget(game: &mut BattleshipMatch) -> bool {
    matches!(game.try_step(0), Err(Error::Chain(ChainError::OverBudget(_))))
}

fn has_sent(game: &mut BattleshipMatch, action: Action) -> bool {
    matches!(game.step(0), StepResult::Sent(sent) if sent.action == action)
}

fn spent(game: &BattleshipMatch) -> U256 {
    game.drivers[0].budget().unwrap().spent()
}

#[test]
fn a_move_waits_out_a_high_price_for_half_its_clock_and_then_pays_it() {
    let anvil = Anvil::start();
    let mut game = with_budget(&anvil, "0.021");
    anvil.set_base_fee(10 * GWEI);
    assert!(is_over_budget(&mut game));
    anvil.wait(CLOCK / 2 + 5);
    assert!(has_sent(&mut game, Action::Move));
    assert_eq!(spent(&game), game.drivers[0].sent().last().unwrap().receipt.fee);
}

#[test]
fn when_a_move_cannot_be_paid_for_the_seat_resigns_in_time_from_what_is_set_aside() {
    let anvil = Anvil::start();
    let mut game = with_budget(&anvil, "0.021");
    let mut moves = 0;
    loop {
        anvil.wait(CLOCK / 2 + 5);
        anvil.set_base_fee(60 * GWEI);
        if is_over_budget(&mut game) {
            break;
        }
        moves += 1;
        assert!(moves <= 4, "the budget does not run out");
        game.step(1);
        // What has been spent outlasts the process.
        game.restart(0);
    }
    assert!((3..=4).contains(&moves) && spent(&game) <= ether("0.01575"), "{moves}");
    anvil.wait(CLOCK / 4);
    assert!(has_sent(&mut game, Action::Resign));
    assert!(spent(&game) <= ether("0.021"));
    let player = game.drivers[0].address();
    assert_eq!(game.record(0).paid(player), U256::from(STAKE / 10));
}

/// The opponent keeps the match off the relays, waits until moves have used up the budget, and then cheats.
#[test]
fn after_a_fee_spike_in_a_forced_game_a_move_can_still_be_challenged_or_justified() {
    for defence in [Action::Challenge, Action::Justify] {
        let anvil = Anvil::start();
        let channel = Some(ChannelTerms { patience: 1, relays: vec![dead_relay()] });
        let mut game =
            BattleshipMatch::on_terms(anvil.chain.clone(), Stakes { channel, ..stakes() });
        game.drivers[0].set_gas_limit(ether("0.021"));
        wait_until("the match to be forced on the chain", || {
            (0..2).for_each(|seat| drop(game.step(seat)));
            game.record(0).played.len() > 4
        });
        // A move takes a third of what moves may spend, so the third leaves too little for another.
        for _ in 0..3 {
            if game.round(0).owing.has(1) {
                assert!(matches!(game.step(1), StepResult::Sent(_)));
            }
            anvil.wait(CLOCK / 2 + 5);
            anvil.set_base_fee(75 * GWEI);
            assert!(has_sent(&mut game, Action::Move));
        }
        assert!(spent(&game) > ether("0.012"), "{}", spent(&game));

        let round = game.round(1);
        let cheat = if defence == Action::Challenge {
            game.raw_move(1, vec![0; 11 * 32].into())
        } else {
            let table = game.record(1).terms.table();
            let call = IArena::challengeCall {
                table,
                header: round.header(),
                stateHash: keccak256(&round.state),
            };
            Transaction::call(game.deployment.arena, &call)
        };
        anvil.set_base_fee(GWEI);
        assert!(anvil.chain.send(&development_wallet(1), cheat).block_on().unwrap().success);
        anvil.set_base_fee(15 * GWEI);
        assert!(has_sent(&mut game, defence));
        if defence == Action::Challenge {
            anvil.wait(CLOCK + 5);
            assert!(has_sent(&mut game, Action::Slash));
        }
        let player = game.drivers[0].address();
        assert_eq!(game.record(0).paid(player), U256::from(2 * (STAKE + STAKE / 10)));
        assert!(spent(&game) <= ether("0.021"));
    }
}

#[test]
fn a_fee_counts_although_the_process_dies_before_the_receipt() {
    let anvil = Anvil::start();
    let mut game = with_budget(&anvil, "0.021");
    game.chain = Arc::new(connect(&anvil.url).with_receipt_timeout(Duration::ZERO));
    game.restart(0);
    let before = anvil.fees(game.drivers[0].address());
    anvil.ask("evm_setAutomine", json!([false]));
    game.try_step(0).unwrap_err();
    game.restart(0);
    anvil.mine(1);
    let paid = anvil.fees(game.drivers[0].address()) - before;
    assert!(!paid.is_zero() && paid < spent(&game));

    // The next transaction finds the receipt, and gives back what was reserved beyond it.
    anvil.ask("evm_setAutomine", json!([true]));
    game.chain = anvil.chain.clone();
    (0..2).for_each(|seat| game.restart(seat));
    game.step(1);
    assert!(has_sent(&mut game, Action::Move));
    assert_eq!(spent(&game), anvil.fees(game.drivers[0].address()) - before);
}

#[test]
fn a_new_process_replaces_a_move_that_the_base_fee_has_outrun() {
    let anvil = Anvil::start();
    let mut game = with_budget(&anvil, "0.021");
    let impatient = || Arc::new(connect(&anvil.url).with_receipt_timeout(Duration::ZERO));
    anvil.ask("evm_setAutomine", json!([false]));
    for base_fee in [GWEI / 10, 5 * GWEI] {
        anvil.wait(CLOCK / 4 + 5);
        anvil.set_base_fee(base_fee);
        game.chain = impatient();
        game.restart(0);
        assert!(!is_over_budget(&mut game));
    }
    anvil.mine(1);
    assert_eq!(game.record(1).played.len(), 3);
}

#[test]
fn on_a_long_clock_the_seat_resigns_only_in_the_last_minutes() {
    let anvil = Anvil::start();
    let mut game =
        BattleshipMatch::on_terms(anvil.chain.clone(), Stakes { clock: 3600, ..stakes() }).set_up();
    game.drivers[0].set_gas_limit(ether("0.021"));
    anvil.wait(3000);
    anvil.set_base_fee(250 * GWEI);
    assert!(is_over_budget(&mut game));
    anvil.wait(450);
    assert!(has_sent(&mut game, Action::Resign));
}

#[test]
fn a_journal_that_cannot_be_written_stops_no_slash() {
    let anvil = Anvil::start();
    let mut game = with_budget(&anvil, "0.021");
    game.step(0);
    let journal = rusqlite::Connection::open(game.journal_path(0)).unwrap();
    for table in ["budgets", "charges"] {
        let refusal = "BEGIN SELECT RAISE(FAIL, 'full'); END";
        let trigger = format!("CREATE TRIGGER full_{table} BEFORE INSERT ON {table} {refusal}");
        journal.execute_batch(&trigger).unwrap();
    }
    game.drivers[0].set_gas_limit(ether("1"));
    let before = spent(&game);
    anvil.wait(CLOCK + 5);
    anvil.set_base_fee(1000 * GWEI);
    assert!(has_sent(&mut game, Action::Slash));
    assert!(spent(&game) > before);
}

#[test]
fn no_stake_is_taken_unless_the_longest_game_fits_half_of_the_budget() {
    let Friends { alice, bob, anvil } = Friends::at_base_fee(GWEI);
    let refusal = alice.refused("host battleship --yes --stake 0.01ether", "gas is too dear");
    assert!(refusal.contains("pass --stake 0.012ether, or pass --max-gas 0.025ether"), "{refusal}");
    alice.refused("host battleship --stake 0.011ether", "gas is too dear");
    alice.refused("host battleship --stake 0.012ether", "pass --yes");
    alice.refused("host battleship --max-gas 0.024ether", "gas is too dear");
    let shown = alice.refused("host battleship --max-gas 0.025ether", "pass --yes");
    assert!(
        shown.contains("Stake    0.01 ETH") && shown_limit(&shown) == ether("0.025"),
        "{shown}"
    );

    // A stranger who raises the base fee cannot raise the stake far without a person seeing it.
    anvil.set_base_fee(100 * GWEI);
    alice.refused("host battleship --yes", "gas is too dear");
    assert!(alice.refused("host battleship", "pass --yes").contains("Stake    1.8 ETH"));
    assert_eq!(anvil.sent_by(alice.address()), 0);

    anvil.set_base_fee(GWEI);
    let mut host = alice.start("host battleship --yes");
    host.expect("Stake    0.018 ETH");
    assert_eq!(shown_limit(&host.expect("Gas")), ether("0.0378"));
    let join = format!("join {} --yes", host.invitation());
    anvil.set_base_fee(2 * GWEI);
    bob.refused(&join, "ask for a stake of 0.024ether");
    assert_eq!(anvil.sent_by(bob.address()), 0);
}

#[test]
fn a_player_is_asked_before_the_budget_grows_and_it_moves_with_the_journal() {
    let friends = Friends::at_base_fee(0);
    friends.start_match();
    let Friends { alice, anvil, .. } = &friends;
    anvil.set_base_fee(250 * GWEI);
    let mut player = alice.start("resume --costs");
    assert_eq!(shown_limit(&player.expect("Gas")), ether("0.021"));
    player.types("random");
    let question = player.expect("Type + to pay it");
    assert_eq!(anvil.sent_by(alice.address()), 1);
    alice.start("guard").expect("gas costs more than the budget allows: fog resume");
    player.types("+");
    let raised = player.expect("The gas budget is now ").replace("The gas budget is now ", "");
    assert!(question.contains(&raised) && raised.starts_with("0.04"), "{question}");
    player.expect("gas)");
    drop(player);

    alice.ok("journal export moved");
    let laptop = Person::new(0).on(&anvil.url);
    fs::copy(alice.path("moved"), laptop.path("moved")).unwrap();
    laptop.ok("journal import moved");
    let listed = &laptop.json("matches --json")[0];
    assert_eq!(listed["gas_budget"], ether(raised.trim_end_matches(" ETH.")).to_string());
    assert_eq!(listed["gas_spent"], anvil.fees(alice.address()).to_string());
    let shown = laptop.refused("resign --max-gas 7ether", "pass --yes");
    assert_eq!(shown_limit(&shown), ether("7"));
    assert_eq!(laptop.json("matches --json")[0]["gas_budget"], listed["gas_budget"]);
}
