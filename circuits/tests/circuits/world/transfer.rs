//! What a mover in `tracks` can read of an answer, however it makes its query.

use ark_babyjubjub::Fr as Scalar;
use ark_ff::{AdditiveGroup, BigInteger, Field, PrimeField};
use fogbound_circuits::gadgets::curve::{SecretKey, SubgroupPoint};
use fogbound_circuits::world::tracks::{Answer, Arrive, Blinding, Echo, HiddenState, PendingStep};
use fogbound_circuits::world::{FACTS, Position};
use fogbound_circuits::{Fr, witness};

use super::positions;
use super::tracks::{answer, arrived, at, explorer_after, pending_step};
use crate::rng;

fn is_near_the_corner(position: &Position) -> bool {
    let (x, y) = position.coordinates();
    x >= 27 && y >= 28
}

/// An explorer with a full memory, which has been through the world's last rooms.
fn answerer() -> HiddenState {
    explorer_after(positions().filter(is_near_the_corner), &mut rng(0))
}

#[test]
fn a_mover_reads_the_facts_of_the_room_that_it_asked_for_and_no_others() {
    let rng = &mut rng(1);
    let hidden = answerer();
    let rooms = Vec::from_iter(positions().filter(is_near_the_corner));
    for &asked in &rooms {
        let mover = pending_step(&HiddenState::start(1), asked, rng);
        let echo = Echo::new(&hidden.memory, &SecretKey::random(rng), &mover.query());
        // It tries the secrets that it has on each room, and gets what that shares with its own.
        for &tried in &rooms {
            let read = echo.read(tried, &mover.blinding);
            let owed =
                |name| hidden.memory.recall(name).filter(|_| asked.fact_names().contains(&name));
            assert_eq!(read.values, tried.fact_names().map(owed), "{asked} {tried}");
            assert_eq!(read.is_here, tried == asked && asked == hidden.position);
        }
    }
}

/// Keys of which the first three add up to zero, so that a door's secret is that of the identity.
fn cancelling() -> Blinding {
    let half = SecretKey([0x80; 31]);
    let least = SecretKey([0; 31]).scalar();
    let bits = (-half.scalar().double() - least) * Scalar::from(2).inverse().unwrap();
    let third = SecretKey(bits.into_bigint().to_bytes_le()[..31].try_into().unwrap());
    assert_eq!(half.scalar().double() + third.scalar(), Scalar::ZERO);
    Blinding([half, half, third, half])
}

#[test]
fn no_choice_of_blinding_stops_an_answer_or_makes_two_of_its_tags_alike() {
    let rng = &mut rng(2);
    let hidden = answerer();
    for blinding in [Blinding([SecretKey([7; 31]); 4]), cancelling()] {
        let pending =
            PendingStep { blinding, ..pending_step(&HiddenState::start(1), at(30, 30), rng) };
        let statement = answer(hidden.clone(), &pending, rng);
        witness(&statement).unwrap();
        let is_apart = |pair: &[Fr]| (pair[1] - pair[0]).into_bigint().num_bits() > 200;
        assert!(statement.echo.tags.windows(2).all(is_apart));

        let told: [_; FACTS] = pending.position.fact_names().map(|name| hidden.memory.recall(name));
        let echoes = [(); 3].map(|()| statement.echo.clone());
        let arrive = Arrive { pending, echoes, ..Arrive::example() };
        assert_eq!(arrived(&arrive).room.values().map(Some), told);
        assert_eq!(witness(&arrive).unwrap()[10], arrived(&arrive).commitment());
    }
}

#[test]
fn an_answer_is_proved_for_points_that_repeat_or_cancel() {
    let rng = &mut rng(3);
    let honest = answer(answerer(), &pending_step(&HiddenState::start(1), at(0, 0), rng), rng);
    let point = SubgroupPoint::GENERATOR;
    for query in [[point; 4], [point, point.negative(), point.negative(), point]] {
        let echo = Echo::new(&honest.hidden.memory, &honest.fresh, &query);
        witness(&Answer { query, echo, ..honest.clone() }).unwrap();
    }
}
