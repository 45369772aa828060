//! Real proofs against the real Rules. The circuits' own tests force witnesses.

use alloy::primitives::U256;
use fogbound::arena::Seats;
use fogbound::world::Draft;
use fogbound::world::tracks::{ANSWER_BYTES, Phase};
use fogbound_circuits::world::{Direction, Step};

use super::harness::{Game, bring, state};
use crate::support::{error, rng};
use crate::world::harness::{PROOF_BYTES, terms};

const MODULUS: &str = "0x30644e72e131a029b85045b68181585d2833e84879b9709143e1f593f0000001";

/// Copies a move, with `change` made to the word of this number.
fn with_word(data: &[u8], at: usize, change: impl Fn(U256) -> U256) -> Vec<u8> {
    let mut data = data.to_vec();
    let place = 32 * at..32 * (at + 1);
    let word = change(U256::from_be_slice(&data[place.clone()]));
    data[place].copy_from_slice(&word.to_be_bytes::<32>());
    data
}

fn proved(game: &mut Game, seat: u8, step: Step) -> (Vec<u8>, fogbound::game::Move) {
    let draft = game.draft(seat, step);
    let made = game.prove(draft);
    (made.data.to_vec(), made)
}

#[test]
fn every_cheat_in_one_turn_fails() {
    let invalid = error("InvalidProof");
    let malformed = error("MalformedMove");
    let modulus: U256 = MODULUS.parse().unwrap();
    let one = U256::from(1);
    let mut game = Game::start(terms(3, 9), 0);
    assert_eq!(game.verdict(0, &modulus.to_be_bytes::<32>()), malformed);

    // Seat 1 goes to where seat 0 stands, so that there is a match to ignore.
    game.play(Game::bot_draft);
    game.play(|game, seat| game.draft(seat, Step::Stay));
    game.until(|game| state(game).phase == Phase::Step);
    let (step, made) = proved(&mut game, 1, Step::Walk(Direction::Left));
    let elsewhere = game.draft(1, Step::Walk(Direction::Right)).words;
    assert_eq!(game.verdict(1, &step), Ok(()));
    assert_eq!(
        game.verdict(1, &[&step[..32], &elsewhere[32..], &step[5 * 32..]].concat()),
        invalid
    );
    game.advance(vec![(1, made)]);

    let [(first, _), (second, _)] = [0, 2].map(|seat| proved(&mut game, seat, Step::Stay));
    let verdict = |answers: &[&[u8]]| game.verdict(1, &answers.concat());
    assert_eq!([verdict(&[&first, &second]), verdict(&[&second, &first])], [Ok(()), Ok(())]);
    assert_eq!(
        [verdict(&[&first]), verdict(&[&first, &second, &first])],
        [malformed.clone(), malformed.clone()]
    );
    assert_eq!(verdict(&[&first, &first]), error("AnsweredTwice"));
    // The same nullifier under another name, and a tag that the mover could not read.
    for alias in
        [with_word(&first, 0, |word| word + modulus), with_word(&second, 3, |word| word + modulus)]
    {
        assert_eq!(verdict(&[&first, &alias]), error("OutsideTheField"));
    }
    for word in [0, 1, 2, 3, 40, 66, 67, 68] {
        assert_eq!(
            verdict(&[&with_word(&first, word, |word| word + one), &second]),
            invalid,
            "{word}"
        );
    }
    // A zero key gives the identity, whose x is zero.
    let zeroed = with_word(&first, 2, |_| U256::ZERO);
    assert_eq!(verdict(&[&zeroed, &second]), invalid);

    // One who drops a tag can make the words fit, and not the proof.
    let question = state(&game);
    let tracks = game.players[0].secrets();
    let mut lie = tracks.answer(&question, question.others(), &mut rng(0)).unwrap();
    lie.echo.tags[0] = Default::default();
    let forged = game.forge(&Draft::from(lie), |_, honest| honest);
    assert_eq!(
        (forged.len(), game.verdict(1, &[&forged[..], &second].concat())),
        (ANSWER_BYTES, invalid.clone())
    );

    bring(&mut game, &[]);
    assert_eq!(
        (state(&game).phase, game.round.owing, game.round.flagged),
        (Phase::Answer, Seats(0b101), Seats(0b111))
    );
    let (named, made) = proved(&mut game, 0, Step::Stay);
    assert_eq!(game.verdict(0, &named), Ok(()));
    assert_eq!(
        [game.verdict(2, &named), game.verdict(0, &first), game.verdict(2, &second)],
        [(); 3].map(|()| invalid.clone())
    );
    let unproved = fogbound::game::Move {
        data: game.draft(2, Step::Stay).words.into_iter().chain([0; PROOF_BYTES]).collect(),
        secret: Vec::new(),
    };
    game.advance(vec![(0, made), (2, unproved)]);

    let draft = game.draft(1, Step::Stay);
    let deaf = game.forge(&draft, |name, honest| {
        if name == "a tag is found if it is there" { Default::default() } else { honest }
    });
    assert_eq!(game.verdict(1, &deaf), invalid);
    let (arrival, made) = proved(&mut game, 1, Step::Stay);
    assert_eq!(game.verdict(1, &arrival), Ok(()));
    for flag in [0, 1] {
        assert_eq!(game.verdict(1, &with_word(&arrival, flag, |_| one)), invalid);
    }
    game.advance(vec![(1, made)]);
    assert_eq!(game.view(1).company(), 1);
}

#[test]
fn one_who_enrols_anothers_key_cannot_copy_its_answer() {
    let mut game = Game::start(terms(3, 9), 0);
    let key = game.draft(1, Step::Stay);
    game.play(|_, _| Draft {
        words: key.words.clone(),
        secret: key.secret.clone(),
        ..Draft::default()
    });
    game.until(|game| state(game).phase == Phase::Answer);
    let (answer, _) = proved(&mut game, 1, Step::Stay);
    assert_eq!([1, 2].map(|seat| game.verdict(seat, &answer)), [Ok(()), error("InvalidProof")]);
}

#[test]
fn after_a_death_an_answerer_cannot_keep_the_nullifier_that_allies_have_seen() {
    let mut game = Game::start(terms(3, 9), 0);
    game.until(|game| state(game).phase == Phase::Answer);
    let turn_before = state(&game).turn_name();
    let (seen, _) = proved(&mut game, 2, Step::Stay);
    game.kill(1);
    let tracks = game.players[2].secrets();
    let mut stale = tracks.answer(&state(&game), Seats::only(2), &mut rng(0)).unwrap();
    stale.turn = turn_before;
    let stale = game.prove(stale.into()).data;
    assert_eq!(stale[..32], seen[..32]);
    assert_eq!(game.verdict(2, &stale), error("InvalidProof"));
}
