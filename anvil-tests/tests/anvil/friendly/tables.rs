//! Three or more seats, which must agree on every round and on every drop.

use fogbound::StepResult;
use fogbound::arena::Seats;
use fogbound::channel::Kind;
use fogbound::friendly::Audience;
use fogbound::friendly::wire::LARGEST_MOVE;
use rand::seq::SliceRandom;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha20Rng;

use super::network::EVERYBODY;
use super::table::{CHEATED, CLOCK, LATE, OUT_OF_TIME, RESIGNED, Table, ending};

/// Fails unless these seats, their journals and the first one's file all have the same rounds and this ending.
#[track_caller]
fn assert_agreed(table: &mut Table, seats: &[u8], expected: Option<[Vec<u8>; 4]>) {
    let rounds = table.seats[usize::from(seats[0])].record().played.clone();
    for &seat in seats {
        for _ in ["as played", "from the journal"] {
            assert_eq!(table.ending(seat), expected, "seat {seat}");
            assert_eq!(table.seats[usize::from(seat)].record().played, rounds, "seat {seat}");
            table.restart(seat);
        }
    }
    let own = table.seats.remove(usize::from(seats[0]));
    let saved = Audience::after(own).unwrap().saved(None).unwrap();
    assert_eq!(Audience::replay(table.game, &saved, &|_| ()).unwrap().record().played, rounds);
}

/// A match of three in which the cheater, seat 1, owes the move of round 1.
fn waiting_for_seat_1() -> Table {
    let mut table = Table::high_card(3, 4);
    table.play(&[0, 1, 2], 1);
    table.idle(&[0, 1, 2], 2);
    assert_eq!(table.step(1, None), StepResult::Asking);
    table
}

#[test]
fn eight_seats_meet_and_play_to_the_end() {
    let mut table = Table::high_card(8, 10);
    let all: Vec<u8> = (0..8).collect();
    table.play(&all, 40);
    assert_agreed(&mut table, &all, ending(&[7], LATE, &[]));
}

#[test]
fn the_others_play_on_after_a_resignation() {
    let mut table = waiting_for_seat_1();
    table.seats[2].resign();
    assert_eq!([table.step(2, None), table.step(2, None)][1], StepResult::Finished);
    assert!(table.seats[2].is_out());
    table.play(&[0, 1], 10);
    assert_eq!(table.spectator().record().played, table.seats[0].record().played);
    assert_agreed(&mut table, &[0, 1], ending(&[1], RESIGNED, &[2]));
}

#[test]
fn a_seat_that_does_not_move_is_voted_out_and_learns_of_it() {
    let mut table = waiting_for_seat_1();
    table.idle(&[0, 2], OUT_OF_TIME);
    table.play(&[0, 2], 10);
    assert_eq!(table.spectator().record().played, table.seats[0].record().played);
    table.restart(1);
    table.play(&[1], 2);
    assert!(table.seats[1].is_out() || table.ending(1).is_some());
    assert_agreed(&mut table, &[0, 2], ending(&[2], LATE, &[1]));
}

#[test]
fn two_seats_that_leave_together_are_both_voted_out() {
    let mut table = waiting_for_seat_1();
    table.idle(&[0], 2 * OUT_OF_TIME);
    assert_agreed(&mut table, &[0], ending(&[0], LATE, &[1, 2]));
}

#[test]
fn a_seat_that_keeps_back_its_signature_takes_back_no_move() {
    let mut table = waiting_for_seat_1();
    table.show(&table.bare_move(1, 0, &[9]), EVERYBODY);
    table.idle(&[0, 2], OUT_OF_TIME + 2);
    table.play(&[0, 2], 10);
    assert_eq!(table.seats[0].record().played[1].moves[0].data[..], [9]);
    assert_agreed(&mut table, &[0, 2], ending(&[2], LATE, &[1]));
}

#[test]
fn a_move_and_a_signature_that_only_one_seat_is_shown_reach_all() {
    let mut table = waiting_for_seat_1();
    table.mute(1);
    table.play(&[1], 1);
    for message in table.world.network.sent_by(1) {
        table.show(&message, Seats::only(0));
    }
    table.idle(&[0, 2], CLOCK);
    assert_eq!([0, 2].map(|seat| table.place(seat).0), [2, 2]);
    assert!(table.seats[0].record().slashed.is_empty());
}

#[test]
fn a_seat_that_shows_two_others_different_moves_is_dropped_by_both() {
    let mut table = waiting_for_seat_1();
    table.show(&table.bare_move(1, 0, &[5]), Seats::only(0));
    table.show(&table.bare_move(1, 0, &[6]), Seats::only(2));
    table.idle(&[0, 2], 4);
    table.play(&[0, 2], 10);
    assert_agreed(&mut table, &[0, 2], ending(&[2], CHEATED, &[1]));
}

#[test]
fn so_is_one_that_shows_one_of_them_an_invalid_move() {
    let mut table = waiting_for_seat_1();
    table.show(&table.bare_move(1, 0, &[5]), Seats::only(0));
    table.show(&table.bare_move(1, 0, &[6, 6]), Seats::only(2));
    table.idle(&[0, 2], 4);
    table.play(&[0, 2], 10);
    assert_agreed(&mut table, &[0, 2], ending(&[2], CHEATED, &[1]));
}

#[test]
fn a_move_at_the_very_end_of_its_time_splits_nobody() {
    let mut table = waiting_for_seat_1();
    table.idle(&[0], OUT_OF_TIME);
    // Seat 0 has voted, and seat 2 sees the move before it counts the time.
    table.mute(1);
    table.show(&table.bare_move(1, 0, &[9]), EVERYBODY);
    table.idle(&[2, 0], 2 * OUT_OF_TIME / 3);
    table.idle(&[2, 0], CLOCK);
    table.play(&[0, 2], 10);
    assert_eq!(table.seats[0].record().played, table.seats[2].record().played);
    assert!(table.ending(0).is_some_and(|ending| ending[LATE].contains(&1)));
}

#[test]
fn a_wait_for_anothers_signature_is_not_charged_to_the_seat_that_waited() {
    let mut table = waiting_for_seat_1();
    table.mute(1);
    table.play(&[1], 1);
    let sent = table.world.network.sent_by(1);
    let of_round =
        |kind| sent.iter().find(|it| (it.seat, it.round, it.kind()) == (1, 1, Some(kind))).unwrap();
    table.show(of_round(Kind::Move), EVERYBODY);
    table.idle(&[0, 2], OUT_OF_TIME - 5);
    // Seat 0 gets the signature together with the next move.
    table.show(of_round(Kind::State), EVERYBODY);
    table.play(&[2], 1);
    table.idle(&[0], 1);
    table.show(&table.accusation(1, 0), EVERYBODY);
    table.idle(&[0], 2);
    assert!(!table.seats[0].is_out());
}

#[test]
fn one_seats_vote_drops_nobody() {
    let mut table = waiting_for_seat_1();
    for against in [0, 1] {
        table.show(&table.accusation(2, against), Seats(0b11));
    }
    table.idle(&[0, 1], 10);
    assert_eq!(table.step(1, None), StepResult::Asking);
    table.play(&[1], 1);
    table.idle(&[0, 1], OUT_OF_TIME);
    table.play(&[0, 1], 16);
    assert_agreed(&mut table, &[0, 1], ending(&[1], LATE, &[2]));
}

#[test]
fn two_different_last_moves_make_no_two_endings() {
    let mut table = Table::high_card(3, 0);
    table.play(&[0, 1, 2], 1);
    table.idle(&[0, 1, 2], 2);
    table.show(&table.bare_move(1, 0, &[1]), Seats::only(0));
    table.show(&table.bare_move(1, 0, &[99]), Seats::only(2));
    table.play(&[0, 2], 10);
    assert_agreed(&mut table, &[0, 2], ending(&[2], CHEATED, &[1]));
}

#[test]
fn a_loser_who_does_not_sign_the_end_only_delays_it() {
    let mut table = Table::high_card(3, 0);
    table.play(&[0, 1, 2], 1);
    table.idle(&[0, 1, 2], 2);
    table.show(&table.bare_move(1, 0, &[1]), EVERYBODY);
    table.play(&[0, 2], 2);
    table.idle(&[0, 2], OUT_OF_TIME + 2);
    assert_agreed(&mut table, &[0, 2], ending(&[2], LATE, &[]));
}

#[test]
fn junk_keeps_out_neither_a_resignation_nor_a_vote() {
    let mut table = Table::high_card(4, 4);
    table.show(&table.resignation(3, u32::MAX), Seats::only(0));
    for junk in 0..20 {
        table.show(&table.sign(2, table.place(0), Kind::Drop, [junk; 3].into()), Seats::only(0));
    }
    table.idle(&[0], 1);
    table.show(&table.resignation(3, 0), Seats::only(1));
    table.idle(&[0, 1, 2], 3);
    table.play(&[0, 1, 2], 16);
    assert_agreed(&mut table, &[0, 1, 2], ending(&[2], RESIGNED, &[3]));
}

#[test]
fn a_move_that_is_too_large_to_pass_on_is_no_move() {
    let mut table = waiting_for_seat_1();
    table.show(&table.bare_move(1, 0, &[1; LARGEST_MOVE]), Seats::only(0));
    table.idle(&[0], 1);
    table.play(&[0, 1, 2], 16);
    assert_agreed(&mut table, &[0, 1, 2], ending(&[2], LATE, &[]));
}

#[test]
fn a_seat_that_has_called_a_cheat_signs_nothing_for_that_round_after_a_restart() {
    let mut table = waiting_for_seat_1();
    table.show(&table.bare_move(1, 0, &[6, 6]), Seats::only(0));
    table.idle(&[0], 1);
    // The relay of its next run has only what the cheater wants it to see.
    table.world.network.get().packets.clear();
    table.show(&table.bare_move(1, 0, &[5]), EVERYBODY);
    table.restart(0);
    table.idle(&[2, 0], 2);
    let sent = table.world.network.sent_by(0);
    assert!(!sent.iter().any(|it| (it.seat, it.round, it.kind()) == (0, 1, Some(Kind::State))));
}

/// The cheater signs whatever it likes, at any time, and shows it to any seats.
#[test]
fn whatever_one_cheater_does_the_honest_seats_agree_and_none_is_dropped() {
    let seeds = std::env::var("SEEDS").map_or(40, |seeds| seeds.parse().unwrap());
    for seed in 0..seeds {
        let rng = &mut ChaCha20Rng::seed_from_u64(seed);
        let seats = rng.gen_range(3..=4);
        let mut table = Table::high_card(seats, 5);
        let cheater = rng.gen_range(0..seats);
        let mut honest: Vec<u8> = (0..seats).filter(|&seat| seat != cheater).collect();
        table.mute(cheater);
        let mischief = [0.002, 0.02, 0.2][seed as usize % 3];
        let mut passed_on = 0;
        for _ in 0..1500 {
            if honest.iter().all(|&seat| table.ending(seat).is_some()) {
                break;
            }
            let some = |rng: &mut ChaCha20Rng| {
                if rng.gen_bool(0.8) { EVERYBODY } else { Seats(rng.r#gen()) }
            };
            // Its own client plays along, and it passes on what that signs sooner or later.
            _ = table.seats[usize::from(cheater)].step::<crate::support::HighCard>(|_| Some(1));
            if rng.gen_bool([0.5, 0.03][seed as usize % 2]) {
                let sent = table.world.network.sent_by(cheater);
                for message in sent[passed_on..].iter().filter(|it| it.seat == cheater) {
                    table.show(message, some(rng));
                }
                passed_on = sent.len();
            }
            let victim = *honest.choose(rng).unwrap();
            if rng.gen_bool(mischief) {
                let message = match rng.gen_range(0..5) {
                    0 => table.bare_move(cheater, victim, &[rng.gen_range(1..3)]),
                    1 => table.bare_move(cheater, victim, &[]),
                    2 => table.accusation(cheater, victim),
                    3 => {
                        table.resignation(cheater, table.place(victim).0 + rng.gen_range(0..3) * 4)
                    }
                    _ => table.sign(
                        cheater,
                        table.place(victim),
                        Kind::State,
                        rng.r#gen::<[u8; 32]>().into(),
                    ),
                };
                table.show(&message, Seats(rng.r#gen()));
            }
            if rng.gen_bool(0.01) {
                table.restart(victim);
            }
            honest.shuffle(rng);
            table.play(&honest, 1);
            table.idle(&[], 1);
        }
        for &seat in &honest {
            let record = table.seats[usize::from(seat)].record();
            assert!(record.ending.is_some(), "seed {seed}");
            assert!(
                Seats::only(cheater).includes(record.slashed),
                "seed {seed}: {:?}",
                record.slashed
            );
            assert_eq!(
                record.played,
                table.seats[usize::from(honest[0])].record().played,
                "seed {seed}"
            );
        }
    }
}
