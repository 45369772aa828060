//! A journal that is locked, full or damaged costs a running client no bond.

use fogbound::{Action, Error, JournalError, StepResult};
use rusqlite::Connection;

use crate::support::{self, Anvil, BOND, BattleshipMatch, CLOCK, Friends, Person, Process};

/// Holds a person's journal as a process does that is suspended in a commit.
fn lock(person: &Person) -> Connection {
    let journal = Connection::open(person.path("data/journal-2.sqlite")).unwrap();
    journal.execute_batch("BEGIN EXCLUSIVE").unwrap();
    journal
}

/// Plays a few rounds in a channel, and leaves no client and no relay. Bob then forgets those rounds, so that
/// his resignation opens a dispute from the channel's start.
fn dispute_from_the_start(friends: &Friends) {
    let Friends { alice, bob, .. } = friends;
    let relay = support::relay();
    let mut host = alice.start(&format!("host battleship --yes --relay {}", relay.url()));
    let guest = bob.start(&format!("join {} --yes --bot", host.invitation()));
    host.types("A1");
    host.expect("Opponent fired");
    drop((host, guest, relay));
    let journal = Connection::open(bob.path("data/journal-2.sqlite")).unwrap();
    journal.execute_batch("DROP TABLE checks; DELETE FROM messages").unwrap();
    bob.ok("resign --yes");
}

fn answer_and_win(friends: &Friends, mut guard: Process) {
    guard.expect("you showed a later state");
    // The window is the usual clock and reserve.
    friends.anvil.wait(120 + 900 + 1);
    guard.succeed();
    assert_eq!(friends.winnings(), 10);
}

#[test]
fn a_guard_answers_a_dispute_while_another_process_is_stopped_in_a_commit() {
    let friends = Friends::new();
    dispute_from_the_start(&friends);
    let _held = lock(&friends.alice);
    answer_and_win(&friends, friends.alice.start("guard --until-done"));
}

#[test]
fn a_resignation_in_a_channel_goes_out_although_nothing_can_be_written() {
    let friends = Friends::new();
    let Friends { alice, bob, .. } = &friends;
    let relay = support::relay();
    let mut host = alice.start(&format!("host battleship --yes --relay {}", relay.url()));
    bob.start(&format!("join {} --yes", host.invitation())).expect("In a channel");
    let _held = lock(bob);
    assert!(bob.ok("resign --yes").contains("you resigned, which counts when the dispute closes"));
}

#[test]
fn a_dispute_is_answered_although_signatures_from_before_the_checks_are_damaged() {
    let friends = Friends::new();
    dispute_from_the_start(&friends);
    let journal = Connection::open(friends.alice.path("data/journal-2.sqlite")).unwrap();
    // The opponent's signatures of the first and of the last round, which no relay has any more.
    let damage =
        "UPDATE messages SET signature = unhex('00' || substr(hex(signature), 3, 126) || '1d')
        WHERE sender = 1 AND kind = 1 AND round IN (0, 3)";
    journal.execute_batch("DROP TABLE checks").unwrap();
    assert_eq!(journal.execute(damage, []), Ok(2));
    answer_and_win(&friends, friends.alice.start("guard --until-done"));
}

#[test]
fn a_client_rings_while_a_reader_holds_the_journal_and_then_sends_the_same_move() {
    let friends = Friends::new();
    friends.start_match();
    let mut player = friends.alice.start("resume");
    player.expect("Place");
    let reader = Connection::open(friends.alice.path("data/journal-2.sqlite")).unwrap();
    reader.execute_batch("BEGIN; SELECT count(*) FROM seats").unwrap();
    player.types("random");
    assert!(player.expect("\u{7}Trying again").contains("cannot write to the journal"));
    drop(reader);
    player.expect("You hid a fleet");
}

#[test]
fn a_move_that_cannot_be_journaled_goes_out_at_the_last_moment_and_is_written_later() {
    let anvil = Anvil::start();
    let mut game = BattleshipMatch::start(anvil.chain.clone());
    let held = Connection::open(game.journal_path(0)).unwrap();
    held.execute_batch("BEGIN EXCLUSIVE").unwrap();
    let is_unwritten = |step| matches!(step, Err(Error::Journal(JournalError::Write(_))));
    assert!(is_unwritten(game.try_step(0)));
    assert_eq!(game.round(1).number, 0);

    anvil.wait(CLOCK * 3 / 4 + 1);
    assert!(matches!(game.step(0), StepResult::Sent(sent) if sent.action == Action::Move));
    assert!(is_unwritten(game.try_step(0)));
    drop(held);
    assert_eq!(game.step(0), StepResult::Waiting);
    game.restart(0);
    game.finish();
}

#[test]
fn a_seat_that_lacks_its_secrets_waits_for_an_import_and_then_saves_its_bond() {
    let anvil = Anvil::start();
    let mut game = BattleshipMatch::start(anvil.chain.clone());
    game.lose_the_secrets(&anvil);
    anvil.wait(CLOCK * 3 / 4 + 1);
    assert!(matches!(game.try_step(0), Err(Error::Journal(JournalError::LacksSecret(0)))));
    anvil.wait(CLOCK / 8);
    assert!(matches!(game.step(0), StepResult::Sent(sent) if sent.action == Action::Resign));
    let record = game.record(1);
    assert_eq!(record.paid(record.terms.players()[0]).to::<u64>(), BOND);
}
