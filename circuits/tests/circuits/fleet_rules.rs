use std::collections::{BTreeSet, HashSet};

use fogbound_circuits::battleship::*;

use crate::rng;

fn at(name: &str) -> Square {
    name.parse().unwrap()
}

#[test]
fn squares_read_as_people_type_them() {
    for square in Square::all() {
        assert_eq!(square.to_string().parse(), Ok(square));
    }
    for text in ["b7", " B7\r", "B 7", "B07"] {
        assert_eq!(text.parse(), Ok(Square::new(1, 6).unwrap()));
    }
    for (text, error) in [
        ("K1", ParseSquareError::Column),
        ("A0", ParseSquareError::Row),
        ("A11", ParseSquareError::Row),
        ("A257", ParseSquareError::Row),
        ("", ParseSquareError::Shape),
        ("7B", ParseSquareError::Shape),
        ("A+1", ParseSquareError::Shape),
        ("é1", ParseSquareError::Shape),
    ] {
        assert_eq!(text.parse::<Square>(), Err(error), "{text:?}");
    }
}

#[test]
fn ships_stay_on_the_board_and_apart() {
    let mut fleet = Fleet::empty(FleetKind::Classic);
    let off_board = PlacementError::OffBoard { bow: at("G1"), length: 5 };
    assert_eq!(fleet.place(at("G1"), Direction::Across), Err(off_board));
    fleet.place(at("F1"), Direction::Across).unwrap();
    assert_eq!(fleet.place(at("J1"), Direction::Down), Err(PlacementError::Overlap(at("J1"))));
    assert!(Board::new(fleet).is_none());

    for (kind, squares) in [(FleetKind::Classic, 17), (FleetKind::Ladder, 15)] {
        for seed in 0..100 {
            let fleet = Fleet::random(kind, &mut rng(seed));
            let covered: BTreeSet<_> = fleet.ships().iter().flat_map(|s| s.squares()).collect();
            assert_eq!(covered.len(), squares);
        }
    }
}

#[test]
fn a_ship_sinks_once_and_only_when_all_its_squares_are_hit() {
    let mut board = Setup::example().board;
    let answers = ["J10", "A5", "A5", "B5", "B5", "A5"].map(|name| board.receive(at(name)));
    use Answer::*;
    assert_eq!(answers, [Miss, Hit, Hit, Sunk(2), Hit, Hit]);
    assert!(!board.is_defeated());
}

#[test]
fn equal_secrets_give_unrelated_commitments_and_ciphertexts() {
    let board = Setup::example().board;
    let rng = &mut rng(0);
    let commitments: HashSet<_> = (0..50).map(|_| board.commitment(Salt::random(rng))).collect();
    assert_eq!(commitments.len(), 50);

    let key = MatchKey(Salt::random(rng).0);
    let sealed: Vec<_> = (0..50u8).map(|nonce| key.seal(nonce.into(), Message::GREETING)).collect();
    assert_eq!(sealed.iter().map(|sealed| sealed.ciphertext).collect::<HashSet<_>>().len(), 50);
    let stranger = MatchKey(Salt::random(rng).0);
    for sealed in sealed {
        assert_eq!(key.open(sealed), Some(Message::GREETING));
        assert_eq!(stranger.open(sealed), None);
    }
}
