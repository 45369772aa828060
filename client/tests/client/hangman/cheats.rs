//! Hangman's Rules against cheaters who send what they like.

use alloy::primitives::{B256, Bytes};
use fogbound::game::Tools;
use fogbound::hangman::{
    ANSWER, AnswerMove, Choice, Hangman, Legs, OtherWordList, WORD, WordMove, guess_move,
};
use fogbound::staking::StakeError;
use fogbound::{Error, StepResult};
use fogbound_circuits::hangman::{Answer, Guess, Secret, WordProof};
use fogbound_circuits::{Fr, witness};
use pollster::FutureExt;

use super::harness::{GUESSER, Match, SETTER, WORDS, dictionary, word};
use crate::support::{error, keys, rng};
use crate::world::harness::{advanceCall, startCall};

fn answer_move(answer: &Answer) -> AnswerMove {
    let proof = Tools::new(&keys::<Hangman>(), &mut rng(0))
        .prove(&ANSWER, &witness(answer).unwrap())
        .unwrap();
    let word = answer.secret.word;
    AnswerMove {
        proof,
        positions: word.answer(answer.guess),
        shown: word.code() * u128::from(answer.is_last),
    }
}

#[test]
fn a_proof_from_the_first_leg_is_refused_in_the_second() {
    let mut game = Match::start_with(Legs::Two);
    game.play(0, Choice::Set(word("banana")));
    game.ask("banana");
    let secret = game.honest_answer().secret;
    game.play(0, Choice::Answer);
    let round = game.round(1);
    let earlier = game.drivers[1].record().played.clone();
    assert_eq!(game.send(1, earlier[0].moves[0].data.clone()), error("InvalidProof"));

    // Even with the very same commitment and guess, the first setter's answer does not serve.
    let challenge = game.drivers[1].player().unwrap().place(&round).digest(&[]);
    let opening = dictionary(WORDS).opening(secret.word).unwrap();
    let statement = WordProof { challenge, salt: secret.salt, opening };
    let proof = Tools::new(&keys::<Hangman>(), &mut rng(0))
        .prove(&WORD, &witness(&statement).unwrap())
        .unwrap();
    game.send(1, WordMove { proof, commitment: secret.commitment(), length: 6 }.encode()).unwrap();
    game.send(0, earlier[1].moves[0].data.clone()).unwrap();
    assert_eq!(game.send(1, earlier[2].moves[0].data.clone()), error("InvalidProof"));
}

#[test]
fn a_guesser_stakes_only_on_the_list_that_the_root_stands_for() {
    let game = Match::offered();
    let join =
        |words: &str| game.client(1, words).join(game.drivers[0].invitation().clone()).block_on();
    let Err(Error::Stake(StakeError::OtherAttachment(cause))) = join(&format!("{WORDS} xqzzy"))
    else {
        panic!("a longer list was not refused as another attachment")
    };
    assert!(cause.is::<OtherWordList>() && cause.to_string().contains("another word list"));
    assert!(join(&format!("FOG {WORDS} it's")).is_ok());
}

#[test]
fn a_match_starts_only_with_two_seats_a_root_and_a_setter() {
    let game = Match::offered();
    let start = |config: &[u8], seats| {
        game.ask_rules(&startCall { context: B256::ZERO, config: config.to_vec().into(), seats })
    };
    assert_eq!(start(&[1; 33], 2), Ok(()));
    assert_eq!(start(&[1; 33], 3), error("TwoSeatsOnly"));
    for config in [&[1; 32][..], &[1; 34], &[4; 33], &[&[0xff; 32][..], &[1]].concat()] {
        assert_eq!(start(config, 2), error("BadConfig"));
    }
}

#[test]
fn a_non_word_or_a_wrong_length_is_refused() {
    let mut game = Match::start();
    let round = game.round(SETTER);
    let salt = Fr::from(5);
    let challenge = game.drivers[SETTER].player().unwrap().place(&round).digest(&[]);
    let commit = |words: &str, text: &str, challenge| {
        let statement =
            WordProof { challenge, salt, opening: dictionary(words).opening(word(text)).unwrap() };
        let proof = Tools::new(&keys::<Hangman>(), &mut rng(0))
            .prove(&WORD, &witness(&statement).unwrap())
            .unwrap();
        WordMove {
            proof,
            commitment: Secret { word: word(text), salt }.commitment(),
            length: text.len() as u8,
        }
    };
    let honest = commit(WORDS, "banana", challenge);
    let non_word = commit(&WORDS.replace("fog", "xqz"), "xqz", challenge);
    for cheat in [
        non_word,
        WordMove { commitment: non_word.commitment, length: 3, ..honest },
        WordMove { length: 7, ..honest },
        commit(WORDS, "banana", challenge + Fr::from(1)),
    ] {
        assert_eq!(game.send(SETTER, cheat.encode()), error("InvalidProof"));
    }
    for malformed in
        [WordMove { length: 0, ..honest }.encode(), [&honest.encode()[..], &[0]].concat().into()]
    {
        assert_eq!(game.send(SETTER, malformed), error("MalformedMove"));
    }
    assert_eq!(game.send(SETTER, honest.encode()), Ok(()));
}

#[test]
fn a_false_answer_is_refused() {
    let mut game = Match::with_word("banana");
    game.guess("z y x w v");
    game.ask("a");
    let answer = game.honest_answer();
    let honest = answer_move(&answer);
    for cheat in [
        AnswerMove { positions: 0b001010, ..honest },
        AnswerMove { positions: 0b101011, ..honest },
        AnswerMove { positions: 0, shown: word("banana").code(), ..honest },
        answer_move(&Answer {
            secret: Secret { word: word("resign"), ..answer.secret },
            is_last: true,
            ..answer.clone()
        }),
        answer_move(&Answer { guess: Guess::Letter(17), is_last: true, ..answer.clone() }),
        answer_move(&Answer { tag: answer.tag ^ 1, ..answer.clone() }),
    ] {
        assert_eq!(game.send(SETTER, cheat.encode()), error("InvalidProof"));
    }
    let padded = [&honest.encode()[..], &[0]].concat();
    assert_eq!(game.send(SETTER, padded.into()), error("MalformedMove"));
    game.play(SETTER, Choice::Answer);

    // The last answer must show the word, and the right one.
    game.ask("q");
    let last = game.honest_answer();
    for cheat in [
        answer_move(&Answer { is_last: false, ..last.clone() }),
        AnswerMove { shown: word("cabana").code(), ..answer_move(&last) },
    ] {
        assert_eq!(game.send(SETTER, cheat.encode()), error("InvalidProof"));
    }
}

#[test]
fn a_repeated_or_malformed_guess_is_refused() {
    let mut game = Match::with_word("banana");
    for guess in ["a", "z", "cabana", "bandit"] {
        game.play(GUESSER, Choice::Guess(guess.parse().unwrap()));
        game.play(SETTER, Choice::Answer);
        assert_eq!(
            game.send(GUESSER, guess_move(guess.parse::<Guess>().unwrap().code())),
            error("RepeatedGuess")
        );
    }
    // None of these is a guess that the setter could answer: a blank would find the word's end.
    let banana = word("banana").code();
    for code in [
        0,
        27,
        31,
        32,
        word("fog").code(),
        word("bananas").code(),
        banana | 31,
        banana & !(31 << 5),
    ] {
        assert_eq!(game.send(GUESSER, guess_move(code)), error("MalformedMove"), "{code}");
    }
    assert_eq!(game.send(GUESSER, Bytes::from([2])), error("MalformedMove"));
    let refused =
        game.drivers[GUESSER].step(|_| Some(Choice::Guess(Guess::Letter(1)))).block_on().unwrap();
    assert!(matches!(refused, StepResult::Refused(reason) if reason.0 == "you already tried A"));
}

/// The Arena advances with a move that nobody has checked, and the next mover pays for the state.
#[test]
fn a_bloated_move_cannot_advance_the_game_in_any_phase() {
    let mut game = Match::with_word("banana");
    game.guess("a");
    game.round(SETTER);
    for played in &game.drivers[SETTER].record().played {
        let advance = |data: &[u8]| {
            let moves = vec![data.to_vec().into()];
            game.ask_rules(&advanceCall { state: played.round.state.clone(), moves })
        };
        let data = &played.moves[0].data;
        assert_eq!(advance(data), Ok(()));
        assert_eq!(advance(&[&data[..], &[0]].concat()), error("MalformedMove"));
        assert_eq!(advance(&data[1..]), error("MalformedMove"));
    }
}
