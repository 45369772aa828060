//! Time in a match of two, where no chain says who is late.

use std::time::Duration;

use fogbound::StepResult;
use fogbound::arena::Seats;
use fogbound::session::SeatStatus;

use super::network::EVERYBODY;
use super::table::{CLOCK, LATE, OUT_OF_TIME, RESERVE, RESIGNED, Table, ending};

/// A match in which seat 1 owes the move of round 1.
fn waiting_for_seat_1() -> Table {
    let mut table = Table::high_card(2, 6);
    table.play(&[0, 1], 1);
    table.idle(&[0, 1], 1);
    assert_eq!(table.step(1, None), StepResult::Asking);
    table
}

#[test]
fn a_seat_that_runs_out_of_time_loses_on_both_screens() {
    let mut table = waiting_for_seat_1();
    table.idle(&[0, 1], CLOCK + RESERVE);
    assert_eq!(table.ending(0), None);
    table.idle(&[0, 1], 8);
    for seat in 0..2 {
        assert_eq!(table.ending(seat), ending(&[0], LATE, &[1]));
        assert_eq!(table.step(seat, None), StepResult::Finished);
    }
    assert_eq!(table.spectator().record().slashed, Seats::only(1));
}

#[test]
fn slow_moves_share_one_reserve_which_a_restart_does_not_refill() {
    let mut table = waiting_for_seat_1();
    table.idle(&[0, 1], CLOCK + RESERVE);
    table.play(&[1, 0], 1);
    table.restart(0);
    table.idle(&[0, 1], CLOCK + 4);
    assert_eq!(table.ending(0), None);
    table.idle(&[0, 1], 9);
    assert_eq!(table.ending(0), ending(&[0], LATE, &[1]));
}

#[test]
fn a_seat_that_comes_back_too_late_is_told_that_it_has_lost() {
    let mut table = waiting_for_seat_1();
    // Seat 1 moves and leaves, so its next turn begins while it is away.
    table.play(&[1, 0], 1);
    table.idle(&[0], OUT_OF_TIME);
    table.restart(1);
    table.play(&[1], 2);
    assert_eq!(table.ending(1), ending(&[0], LATE, &[1]));
}

#[test]
fn a_seat_that_comes_back_claims_the_win_once_it_has_listened() {
    let mut table = waiting_for_seat_1();
    table.idle(&[0], 2);
    table.world.clock.advance(Duration::from_secs(3600));
    table.restart(0);
    table.idle(&[0], 5);
    assert_eq!(table.ending(0), None);
    table.idle(&[0], 8);
    assert_eq!(table.ending(0), ending(&[0], LATE, &[1]));
}

#[test]
fn a_false_claim_of_a_time_out_wins_nothing() {
    let mut table = waiting_for_seat_1();
    let mut spectator = table.spectator();
    table.show(&table.accusation(0, 1), EVERYBODY);
    table.idle(&[1], 3);
    table.world.run(spectator.look()).unwrap();
    assert_eq!((table.ending(1), spectator.record().ending), (None, None));

    table.play(&[1], 1);
    table.idle(&[1], OUT_OF_TIME);
    assert_eq!(table.ending(1), ending(&[1], LATE, &[0]));
    assert_eq!(table.spectator().record().ending.unwrap().winners, Seats::only(1));
}

#[test]
fn nor_does_one_after_the_claimant_has_thought_for_long() {
    let mut table = waiting_for_seat_1();
    table.idle(&[0, 1], CLOCK + RESERVE);
    table.play(&[1], 1);
    table.idle(&[0], 1);
    table.show(&table.accusation(1, 0), EVERYBODY);
    table.idle(&[0], 5);
    assert_eq!(table.step(0, None), StepResult::Asking);
}

#[test]
fn nor_does_one_against_a_seat_that_has_waited_for_long_and_was_restarted() {
    let mut table = waiting_for_seat_1();
    table.idle(&[0, 1], CLOCK + RESERVE + 1);
    table.play(&[1], 1);
    table.restart(0);
    table.idle(&[0], 1);
    table.show(&table.accusation(1, 0), EVERYBODY);
    table.idle(&[0], 5);
    assert_eq!(table.step(0, None), StepResult::Asking);
}

#[test]
fn nobody_is_late_while_no_relay_can_be_reached() {
    let mut table = waiting_for_seat_1();
    table.world.network.get().cut_off = EVERYBODY;
    table.play(&[1], 1);
    table.idle(&[0, 1], 3 * OUT_OF_TIME);
    table.world.network.get().cut_off = Seats(0b10);
    table.idle(&[0, 1], CLOCK);
    table.world.network.get().cut_off = Seats(0);
    table.play(&[0, 1], 12);
    assert_eq!([0, 1].map(|seat| table.ending(seat)), [(); 2].map(|()| ending(&[1], LATE, &[])));
}

#[test]
fn a_host_who_shuts_its_relay_to_a_guest_gets_no_admission_of_lateness() {
    let mut table = waiting_for_seat_1();
    table.play(&[1], 1);
    table.world.network.get().cut_off = Seats::only(1);
    table.play(&[0, 1], 1);
    table.idle(&[0, 1], 2 * OUT_OF_TIME);
    assert_eq!(table.ending(0), ending(&[0], LATE, &[1]));

    table.world.network.get().cut_off = Seats(0);
    table.idle(&[1], 3);
    assert_eq!(table.step(1, None), StepResult::Asking);
    table.play(&[1], 1);
    table.idle(&[1], OUT_OF_TIME);
    assert_eq!(table.ending(1), ending(&[1], LATE, &[0]));
}

#[test]
fn a_move_that_the_relay_has_lost_is_sent_again() {
    let mut table = waiting_for_seat_1();
    table.world.network.get().losing = Seats::only(1);
    table.play(&[1], 1);
    table.idle(&[0, 1], 3);
    assert_eq!(table.step(0, None), StepResult::Waiting);

    table.world.network.get().losing = Seats(0);
    table.idle(&[0, 1], 5);
    assert_eq!(table.step(0, None), StepResult::Asking);
    let sent = table.world.network.sent_by(1).len();
    table.idle(&[0, 1], CLOCK);
    assert_eq!(table.world.network.sent_by(1).len(), sent);
}

#[test]
fn a_machine_that_wakes_accuses_nobody_on_a_connection_that_may_be_dead() {
    let mut table = waiting_for_seat_1();
    table.world.clock.advance(Duration::from_secs(3600));
    table.idle(&[0], 50);
    assert_eq!(table.ending(0), None);
    table.idle(&[0], 15);
    assert_eq!(table.ending(0), ending(&[0], LATE, &[1]));
}

#[test]
fn a_resignation_counts_out_of_turn_and_is_sent_by_a_later_run_if_need_be() {
    let mut table = waiting_for_seat_1();
    table.world.network.get().cut_off = Seats::only(0);
    table.seats[0].resign();
    table.idle(&[0], 22);
    assert_eq!(table.step(0, None), StepResult::Finished);
    assert!(!table.seats[0].entry().closed);

    table.play(&[1], 1);
    table.world.network.get().cut_off = Seats(0);
    table.restart(0);
    table.idle(&[0, 1], 2);
    assert!(table.seats[0].entry().closed);
    assert!(matches!(table.seats[1].status(), SeatStatus::Won { .. }));
    assert_eq!(table.ending(1), ending(&[1], RESIGNED, &[0]));
}

#[test]
fn a_seat_that_is_killed_after_any_move_sends_the_same_move_again() {
    let mut table = Table::high_card(2, 20);
    for card in 0..30 {
        for seat in 0..2 {
            // The relay never gets the move from this run.
            table.mute(seat);
            table.step(seat, Some(card));
            table.world.network.get().muted = Seats(0);
            table.restart(seat);
            table.step(seat, None);
            table.step(seat, None);
        }
    }
    assert!(table.ending(0).is_some_and(|ending| ending[1..].concat().is_empty()));
    assert_eq!(table.seats[0].record().played, table.seats[1].record().played);
}
