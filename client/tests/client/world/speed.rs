//! One explorer's own work, early and late in a long game. Run it with `--release`.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use fogbound::game::Move;
use fogbound::world::{Mode, Open, Traceless, Tracks, World};
use fogbound_circuits::witness;
use fogbound_circuits::world::Step;

use super::harness::{Harness, terms};
use crate::support::keys;

/// The work of seat 0 in a round: building its move, proving it, checking it with the Rules, and
/// taking in the finished round. The others prove nothing.
fn timed_round<M: Mode>(game: &mut Harness<M>) -> (String, [Duration; 2]) {
    let mut moves = Vec::new();
    let mut work = [Duration::ZERO; 2];
    let mut circuits = String::new();
    for seat in game.round.owing.iter() {
        let started = Instant::now();
        let draft = game.bot_draft(seat);
        if seat != 0 {
            moves.push((seat, Move { data: draft.words.into(), secret: draft.secret }));
            continue;
        }
        let drafted = Instant::now();
        draft.statements.iter().for_each(|(_, statement)| drop(witness(&**statement)));
        work[1] = drafted.elapsed();
        circuits =
            draft.statements.iter().map(|(circuit, _)| circuit.name).collect::<Vec<_>>().join(" ");
        let made = game.prove(draft);
        assert_eq!(game.verdict(0, &made.data), Ok(()));
        work[0] = started.elapsed() - work[1];
        moves.push((0, made));
    }
    game.advance(moves);
    work[0] += game.learning[0];
    (circuits, work)
}

/// The median work for each kind of round, over the next ten moves.
fn sample<M: Mode>(game: &mut Harness<M>) -> Duration {
    let first = game.view(0).progress.moves;
    let mut rounds = BTreeMap::<_, Vec<_>>::new();
    while game.view(0).progress.moves < first + 10 && game.shares.is_none() {
        let (circuits, work) = timed_round(game);
        rounds.entry(circuits).or_default().push(work);
    }
    let median = |(circuits, mut times): (String, Vec<[Duration; 2]>)| {
        times.sort();
        let [all, witness] = times[times.len() / 2];
        println!(
            "{} from move {first}, {circuits:?}: {all:.1?}, of which witnesses {witness:.1?}",
            M::NAME
        );
        all
    };
    rounds.into_iter().map(median).max().unwrap()
}

fn work_does_not_grow<M: Mode>() {
    M::CIRCUITS
        .iter()
        .for_each(|circuit| _ = keys::<World<M>>().prover(circuit).unwrap().warm_up());
    println!("path: {}", keys::<World<M>>().prover(&M::CIRCUITS[0]).unwrap().instructions());
    let mut game = Harness::<M>::start(terms(4, 200), 0);
    let early = sample(&mut game);
    // Staying is the one way to be sure that nobody wins meanwhile.
    while game.view(0).progress.moves < 180 {
        game.play(|game, seat| game.draft(seat, Step::Stay));
    }
    let late = sample(&mut game);
    assert!(late < 2 * early, "{early:?} grew to {late:?}");
}

#[test]
#[ignore = "long"]
fn a_round_takes_as_long_late_in_a_game_as_early() {
    work_does_not_grow::<Traceless>();
    work_does_not_grow::<Open>();
}

#[test]
#[ignore = "long"]
fn a_round_with_footprints_takes_as_long_late_in_a_game_as_early() {
    work_does_not_grow::<Tracks>();
}
