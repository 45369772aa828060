use std::collections::BTreeSet;

use ark_ff::{AdditiveGroup, Field, PrimeField, UniformRand};
use fogbound_circuits::hangman::{Answer, BadWord, Dictionary, Guess, Secret, Word, WordProof};
use fogbound_circuits::{Fr, Statement, trace, witness};
use rand::Rng;
use rand::seq::SliceRandom;

use crate::{Checker, INVERSE_HINT, rng};

fn word(text: &str) -> Word {
    text.parse().unwrap()
}

/// Makes a random word from only a few letters, so that they repeat.
fn random_text(rng: &mut impl Rng) -> String {
    (0..rng.gen_range(3..=16)).map(|_| *b"abcyz".choose(rng).unwrap() as char).collect()
}

fn dictionary() -> Dictionary {
    Dictionary::new(["fog", "mist", "haze", "banana", "cloud"].map(word).into()).unwrap()
}

fn word_proof(dictionary: &Dictionary, word: Word) -> WordProof {
    WordProof {
        challenge: Fr::from(7),
        salt: Fr::from(9),
        opening: dictionary.opening(word).unwrap(),
    }
}

fn answer(guess: &str) -> Answer {
    let secret = Secret { word: word("banana"), salt: Fr::from(9) };
    Answer { tag: 5, secret, guess: guess.parse().unwrap(), is_last: false }
}

fn claim(answer: &Answer, positions: u16, shown: u128) -> Fr {
    let at = |value: u128, bit: u64| Fr::from(value) * Fr::from(2).pow([bit]);
    at(answer.guess.code(), 0)
        + at(positions.into(), 80)
        + at(answer.is_last.into(), 96)
        + at(shown, 97)
        + at(answer.tag, 177)
}

/// Whether the honest witness still fits once one public input is replaced.
fn fits_with_input(checker: &Checker, statement: &dyn Statement, input: usize, value: Fr) -> bool {
    let mut witness = trace(statement, &mut |_, _, honest| honest).witness;
    witness[1 + input] = value;
    checker.first_broken(&witness).is_none()
}

#[test]
fn the_circuits_are_pinned() {
    let [word, answer] =
        [&WordProof::example() as &dyn Statement, &Answer::example()].map(Checker::of);
    let pins = [&word, &answer].map(|checker| {
        format!("{} {} {}", checker.0.constraints(), checker.0.inputs, checker.digest())
    });
    assert_eq!(pins, ["5200 4 80721548639ffd9f", "515 2 48639d60fec1e507"]);
    assert!(answer.0.constraints() < 700);
}

#[test]
fn words_and_guesses_are_parsed_and_round_trip_through_their_codes() {
    assert_eq!("ab".parse::<Word>(), Err(BadWord::Length));
    assert_eq!("a".repeat(17).parse::<Word>(), Err(BadWord::Length));
    assert_eq!("caf\u{e9}".parse::<Word>(), Err(BadWord::Character));
    for text in ["A", "Z", "FOG", "ZZZZZZZZZZZZZZZZ"] {
        let guess: Guess = text.to_lowercase().parse().unwrap();
        assert_eq!(
            (Guess::from_code(guess.code()), guess.to_string()),
            (Some(guess), text.to_owned())
        );
    }
    let fog = word("fog").code();
    assert!(
        [0, 27, fog >> 5, fog | 1 << 20, fog | 27 << 15, fog | 1 << 80]
            .iter()
            .all(|&code| Guess::from_code(code).is_none())
    );
}

#[test]
fn every_word_of_a_dictionary_is_proved_with_its_length() {
    let rng = &mut rng(0);
    for size in [1, 2, 3, 4, 6, 7, 50] {
        let dictionary =
            Dictionary::new((0..size).map(|_| word(&random_text(rng))).collect()).unwrap();
        for &word in dictionary.words() {
            let commitment = Secret { word, salt: Fr::from(9) }.commitment();
            let expected = [
                Fr::from(7),
                dictionary.root(),
                commitment,
                Fr::from(word.to_string().len() as u64),
            ];
            assert_eq!(witness(&word_proof(&dictionary, word)).unwrap()[1..5], expected);
        }
    }
}

#[test]
fn paths_lead_to_the_root_at_the_edges_of_branches() {
    let letters =
        |number: usize| [number / 676, number / 26, number].map(|it| b'a' + (it % 26) as u8);
    let nth_word = |number| word(str::from_utf8(&letters(number)).unwrap());
    for (size, branches) in [(384, 1), (385, 2), (1000, 3)] {
        let words = || Dictionary::new((0..size).map(nth_word).collect()).unwrap();
        let hashed = words();
        assert_eq!(hashed.branches().len(), branches);
        let told = words().with_branches(hashed.branches().to_vec());
        for place in [0, 191, 192, 383, 384, 767, 768, size - 1] {
            let Some(&word) = hashed.words().get(place) else { continue };
            assert_eq!(witness(&word_proof(&told, word)).unwrap()[2], hashed.root(), "{place}");
        }
    }
}

#[test]
fn answers_agree_with_the_text_of_the_word() {
    let rng = &mut rng(1);
    for _ in 0..500 {
        let text = random_text(rng);
        let guessed = [text.clone(), random_text(rng), "a".into(), "z".into(), "q".into()]
            .choose(rng)
            .unwrap()
            .clone();
        let positions: u16 = match guessed.len() {
            1 => text.match_indices(&guessed).map(|(at, _)| 1 << at).sum(),
            _ => u16::MAX * u16::from(guessed == text),
        };
        let secret = Secret { word: word(&text), salt: Fr::rand(rng) };
        let answer = Answer {
            tag: rng.r#gen::<u128>() >> 52,
            secret,
            guess: guessed.parse().unwrap(),
            is_last: rng.r#gen(),
        };
        assert_eq!(secret.word.answer(answer.guess), positions);
        let shown = secret.word.code() * u128::from(answer.is_last);
        assert_eq!(
            witness(&answer).unwrap()[1..3],
            [secret.commitment(), claim(&answer, positions, shown)]
        );
    }
}

#[test]
fn no_variable_is_free_but_the_challenge_and_the_hints() {
    let word_proof = word_proof(&dictionary(), word("haze"));
    assert_eq!(
        Checker::of(&word_proof).unconstrained(&word_proof),
        BTreeSet::from(["a public input", INVERSE_HINT])
    );
    assert_eq!(
        Checker::of(&answer("a")).unconstrained(&answer("a")),
        BTreeSet::from([INVERSE_HINT])
    );
}

#[test]
fn a_non_word_cannot_be_set() {
    let dictionary = dictionary();
    let checker = Checker::of(&WordProof::example());
    let honest = word_proof(&dictionary, word("fog"));
    let mut forged = honest.clone();
    forged.opening.leaf[0] = word("xqz").code();
    assert!(!fits_with_input(&checker, &forged, 1, dictionary.root()));

    // A blend of two slots, a slot that spills into the next, and a path that is neither left nor right.
    const SLOT: &str = "the word is one slot of its leaf";
    assert_eq!(checker.broken_rule(&honest, &[(SLOT, 0, Fr::from(2))]), SLOT);
    assert_eq!(checker.broken_rule(&honest, &[(SLOT, 0, Fr::ONE), (SLOT, 1, Fr::ONE)]), SLOT);
    assert_eq!(
        checker.broken_rule(&honest, &[("a leaf is three words", 79, Fr::from(2))]),
        "a leaf is three words"
    );
    assert_eq!(
        checker.broken_rule(&honest, &[("a path goes left or right", 0, Fr::from(2))]),
        "a path goes left or right"
    );

    let mut empty_slot = word_proof(&dictionary, *dictionary.words().last().unwrap());
    empty_slot.opening.index += 1;
    assert_eq!(checker.broken_rule(&empty_slot, &[]), "an empty slot is no word");
}

#[test]
fn a_wrong_length_cannot_be_shown() {
    const BLANK: &str = "a word ends at its first blank";
    let statement = word_proof(&dictionary(), word("mist"));
    let checker = Checker::of(&WordProof::example());
    assert!(
        (0..20)
            .all(|length| fits_with_input(&checker, &statement, 3, Fr::from(length))
                == (length == 4))
    );
    assert_eq!(
        checker.broken_rule(&statement, &[(BLANK, 3, Fr::ONE), (INVERSE_HINT, 3, Fr::ZERO)]),
        BLANK
    );
    assert_eq!(
        checker.broken_rule(&statement, &[(BLANK, 4, Fr::ZERO), (INVERSE_HINT, 4, Fr::ONE)]),
        BLANK
    );
}

#[test]
fn a_position_cannot_be_hidden_or_invented_nor_the_word_changed() {
    const FOUND: &str = "a position is found when it holds the letter";
    const SOLVED: &str = "the word is found when it is the guess";
    let statement = answer("a");
    let checker = Checker::of(&Answer::example());
    assert_eq!(checker.broken_rule(&statement, &[(FOUND, 1, Fr::ZERO)]), FOUND);
    assert_eq!(
        checker.broken_rule(&statement, &[(FOUND, 0, Fr::ONE), (INVERSE_HINT, 0, Fr::ZERO)]),
        FOUND
    );
    assert_eq!(checker.broken_rule(&answer("banana"), &[(SOLVED, 0, Fr::ZERO)]), SOLVED);
    assert!((0..64).all(|positions| fits_with_input(
        &checker,
        &statement,
        1,
        claim(&statement, positions, 0)
    ) == (positions == 0b101010)));

    let changed =
        Answer { secret: Secret { word: word("cloudy"), ..statement.secret }, ..statement.clone() };
    assert!(!fits_with_input(&checker, &changed, 0, statement.secret.commitment()));
    let last = Answer { is_last: true, ..statement };
    assert!([0, word("cloudy").code()].iter().all(|&shown| !fits_with_input(
        &checker,
        &last,
        1,
        claim(&last, 0b101010, shown)
    )));
}

/// Forces each variable in turn, and recomputes all that follows.
#[test]
fn no_forced_variable_yields_a_false_claim_about_the_committed_word() {
    let statement = answer("n");
    let secret = answer("n").secret;
    let variables = witness(&statement).unwrap().len() - 3;
    let checker = Checker::of(&statement);
    let mut other_claims = 0;
    for (target, change) in
        (0..variables).flat_map(|target| [(target, Fr::ONE), (target, -Fr::ONE)])
    {
        let run = checker.trace(&statement, &mut |at, _, honest| {
            if at == target { honest + change } else { honest }
        });
        let &[commitment, claim] = run.inputs() else { panic!() };
        let field = |first: u32, bits: u32| {
            let limbs = (claim.into_bigint() >> first).0;
            (u128::from(limbs[1]) << 64 | u128::from(limbs[0])) & ((1 << bits) - 1)
        };
        if let Some(guess) = Guess::from_code(field(0, 80))
            .filter(|_| run.broken.is_none() && commitment == secret.commitment())
        {
            assert_eq!(
                [field(80, 16), field(97, 80)],
                [secret.word.answer(guess).into(), field(96, 1) * secret.word.code()]
            );
            other_claims += usize::from(guess != statement.guess);
        }
    }
    assert!(other_claims > 0);
}
