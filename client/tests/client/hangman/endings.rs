//! Who wins at hangman, and what a game costs.

use fogbound::game::Playable;
use fogbound::hangman::{Choice, Hangman, Legs};

use super::harness::{GUESSER, Match, SETTER, word};
use crate::support::assert_in_order;

#[test]
fn hangman_ends_when_the_word_is_found_or_six_lives_are_lost() {
    for (secret, guesses, paid) in [
        ("banana", "a n b", [10, 210]),
        ("banana", "z cabana bandit y x banana", [10, 210]),
        ("banana", "a z cabana bandit y x w", [210, 10]),
        ("uncopyrightables", "z x w v q u n c o p y r i g h t a b l e s", [10, 210]),
    ] {
        let mut game = Match::with_word(secret);
        game.guess(guesses);
        assert_eq!(game.ending(), (paid, Some(word(secret))), "{guesses}");
        assert!(
            game.drivers[SETTER].sent().iter().map(|sent| sent.receipt.gas).sum::<u64>()
                < Hangman::MOST_GAS
        );
    }
}

#[test]
fn hangman_ends_after_two_legs_in_favour_of_fewer_wrong_guesses() {
    const HANGED: &str = "z y x w v u";
    let [host_wins, guest_wins, draw] = [[210, 10], [10, 210], [110, 110]];
    // The guest guesses first.
    for (first, second, paid) in [
        ("z a banana", "fog", host_wins),
        ("z a banana", "f y o g", draw),
        ("z a banana", "z f y", guest_wins),
        ("banana", "fog", draw),
        ("banana", "a", guest_wins),
        ("z y x w v banana", HANGED, guest_wins),
        (HANGED, "z y x w v fog", host_wins),
        (HANGED, HANGED, draw),
    ] {
        let mut game = Match::start_with(Legs::Two);
        game.leg(0, "banana", first);
        game.leg(1, "fog", second);
        assert_eq!(game.ending(), (paid, Some(word("fog"))), "{first}; {second}");

        let played = &game.drivers[GUESSER].record().played;
        assert!(played.iter().all(|made| u32::from(made.moves[0].seat) == made.round.number % 2));
        let story = Hangman::commentary(played, None, &["Ann".into(), "Ben".into()]).unwrap();
        assert_in_order(
            &story.join("\n"),
            &["was BANANA.\nBen made", "swapped.\nBen hid a word of 3", "was FOG.\nAnn made"],
        );
    }
}

#[test]
fn a_game_of_ten_guesses_meets_its_gas_target() {
    let mut game = Match::with_word("resign");
    for letter in "eaorstiugn".chars() {
        game.play(GUESSER, Choice::Guess(letter.to_string().parse().unwrap()));
        game.play(SETTER, Choice::Answer);
    }
    assert_eq!(game.ending().0, [10, 210]);
    let gas = [SETTER, GUESSER].map(|seat| {
        game.drivers[seat].sent().iter().map(|sent| sent.receipt.gas).collect::<Vec<_>>()
    });
    println!("{} gas: {gas:?}", gas.concat().iter().sum::<u64>());
    assert!(gas.concat().iter().sum::<u64>() <= 1_600_000);
}
