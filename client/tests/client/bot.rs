//! Battleship's bot, and what its view shows of wrecks.

use fogbound::battleship::{Choice, DensityBot, Mark, View};
use fogbound::game::{Bot, Level};
use fogbound_circuits::battleship::{Board, Fleet, FleetKind, Setup, Square};

use crate::support::rng;

/// The shots that the bot needs to sink a random fleet.
fn shots_to_win(kind: FleetKind, level: Level, seed: u64) -> usize {
    let mut board = Board::new(Fleet::random(kind, &mut rng(seed))).unwrap();
    let mut view = View { board: Some(Setup::example().board), ..View::new(0, kind) };
    let mut bot = DensityBot::at_level(rng(seed + 1_000_000), level);
    while !board.is_defeated() {
        let Choice::Fire(square) = bot.choose(&view) else { panic!("the fleet is placed") };
        assert!(view.aim(square).is_ok());
        view.theirs.push(square, board.receive(square));
    }
    // Replay the game: no square is ever shown as a wreck unless it is one.
    let shots = std::mem::take(&mut view.theirs);
    let mut board = Board::new(board.fleet().clone()).unwrap();
    for shot in shots.shots() {
        view.theirs.push(shot.square, board.receive(shot.square));
        for (square, _) in
            Square::all().zip(view.their_marks()).filter(|(_, mark)| *mark == Mark::Wreck)
        {
            assert!(board.is_sunk(board.fleet().ship_at(square).unwrap()));
        }
    }
    shots.shots().len()
}

/// The limits are on the mean. Firing at random takes 95 shots, and hunting on a chequerboard about 52.
#[test]
fn the_battleship_bot_sinks_a_fleet_in_few_shots() {
    for (kind, games, limit) in [(FleetKind::Classic, 200, 46.0), (FleetKind::Ladder, 50, 68.0)] {
        let mean = (0..games).map(|seed| shots_to_win(kind, Level::Hard, seed)).sum::<usize>()
            as f64
            / games as f64;
        println!("{kind:?}: {mean} shots");
        assert!(mean < limit, "{kind:?}: {mean}");
    }
}

#[test]
fn each_level_needs_clearly_fewer_shots_than_the_one_below() {
    let [easy, normal, hard] = Level::ALL.map(|level| {
        let shots = (0..200).map(|seed| shots_to_win(FleetKind::Classic, level, seed));
        shots.sum::<usize>() as f64 / 200.0
    });
    println!("easy {easy}, normal {normal}, hard {hard}");
    assert!(easy < 90.0 && normal + 6.0 < easy && hard + 6.0 < normal, "{easy} {normal} {hard}");
}

#[test]
fn a_wreck_among_touching_ships_shows_only_its_certain_squares() {
    use fogbound_circuits::battleship::Answer::{Hit, Sunk};
    let mut view = View::new(0, FleetKind::Classic);
    for (name, answer) in [("A1", Hit), ("C1", Hit), ("B1", Sunk(2))] {
        view.theirs.push(name.parse().unwrap(), answer);
    }
    assert_eq!(view.their_marks()[..4], [Mark::Hit, Mark::Wreck, Mark::Hit, Mark::Water]);
}
