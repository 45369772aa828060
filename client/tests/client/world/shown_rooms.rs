//! Rooms that are shown to a friend.

use fogbound::world::{Mode, Open, ShownRoom, ShownRooms, Traceless, Tracks};
use fogbound_circuits::world::Position;

use super::harness::{Harness, terms};
use crate::support::rng;

fn shown_rooms_are_checked<M: Mode>() {
    let explored = |seed| {
        let mut game = Harness::<M>::start(terms(3, 30), seed);
        assert!(game.until(|game| game.view(1).rooms.len() == 4 + 3 && game.chooses(1)));
        game
    };
    let mut game = explored(0);
    let rooms = game.view(1).rooms.iter().filter(|(position, _)| !position.is_hall()).take(2);
    let truth: Vec<ShownRoom> = rooms
        .map(|(&position, seen)| ShownRoom { position, room: seen.room, is_certain: !M::FORGETS })
        .collect();
    let show = |rooms: &[Position]| ShownRooms::of(&game.players[1], rooms, &mut rng(0));
    let text = show(&[truth[0].position, truth[1].position]).unwrap().to_string();
    let check = |text: &str, played| text.parse::<ShownRooms>()?.check::<M>(played);
    assert_eq!(check(&text, &game.played).unwrap(), truth);

    let unseen = show(&[Position::new(0, 0).unwrap()]).unwrap_err();
    assert_eq!(unseen.to_string(), "you have not stood in 0,0");
    assert!(check(&text, &game.played[..1]).unwrap_err().to_string().contains("does not reach"));
    assert!(
        check(&text[..text.len() - 2], &game.played).unwrap_err().to_string().contains("cut short")
    );
    let other = explored(1);
    assert!(check(&text, &other.played).is_err());

    // Whichever word is changed, no other room comes out.
    let single = show(&[truth[0].position]).unwrap().to_string();
    for at in (6..24).chain((24..single.len()).rev().step_by(16)) {
        let mut forged = single.clone().into_bytes();
        forged[at] = if forged[at] == b'1' { b'2' } else { b'1' };
        let outcome = check(str::from_utf8(&forged).unwrap(), &game.played);
        assert!(outcome.is_err() || outcome.unwrap() == truth[..1], "digit {at}");
    }

    game.kill(1);
    let report = text.parse::<ShownRooms>().unwrap().report::<M>(&game.played).unwrap();
    assert_eq!(report.matches("It may have changed since.").count(), 2, "{report}");
}

#[test]
fn a_friend_learns_the_chosen_rooms_and_refuses_false_ones() {
    shown_rooms_are_checked::<Traceless>();
    shown_rooms_are_checked::<Open>();
    shown_rooms_are_checked::<Tracks>();
}
