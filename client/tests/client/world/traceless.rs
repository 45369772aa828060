//! What `traceless` hides, and the cheats that its Rules refuse.

use std::collections::BTreeSet;

use alloy::primitives::U256;
use alloy::sol_types::{SolCall, SolValue};
use ark_ff::{AdditiveGroup, Field};
use fogbound::chain::{Chain, Transaction, development_wallet};
use fogbound::game::Move;
use fogbound::world::traceless::{Phase, QUERY, State};
use fogbound::world::{Draft, EventKind, Options, Traceless};
use fogbound_circuits::gadgets::curve::{SecretKey, SubgroupPoint};
use fogbound_circuits::gadgets::fold::DIGEST_AT;
use fogbound_circuits::world::traceless::Answer;
use fogbound_circuits::world::{Direction, Step};
use fogbound_circuits::{Fr, witness};
use pollster::FutureExt;
use verifier_gen::evm::word;

use super::harness::{Harness, PROOF_BYTES, folded_words, terms, with_alias};
use crate::support::error;

type Game = Harness<Traceless>;

fn state(game: &Game) -> State {
    State::abi_decode(&game.round.state).unwrap()
}

/// Makes seat 0 take these steps, while the others stay.
fn walk(game: &mut Game, steps: &[Step]) {
    for &step in steps {
        game.play(|game, seat| game.draft(seat, if seat == 0 { step } else { Step::Stay }));
        game.play(Game::bot_draft);
    }
}

const OUT: Step = Step::Walk(Direction::Up);
const BACK: Step = Step::Walk(Direction::Down);

/// The gas that checking a move takes, apart from the price of its bytes, which is lower for zeros.
fn gas(game: &Game, data: &[u8]) -> u64 {
    let call = game.check_call(0, data);
    let receipt =
        game.chain.send(&development_wallet(0), Transaction::call(game.rules, &call)).block_on();
    receipt.unwrap().gas - 12 * call.abi_encode().iter().filter(|&&byte| byte != 0).count() as u64
}

#[test]
fn every_kind_of_step_looks_the_same_and_no_value_repeats() {
    let mut game = Game::start(terms(2, 20), 0);
    walk(&mut game, &[Step::Stay]);
    let mut shapes = BTreeSet::new();
    // A first visit, a stay, a way back, a return visit and a return to the hall.
    for step in [OUT, Step::Stay, BACK, OUT, Step::Hall] {
        let shape = [step, Step::Stay].map(|step| {
            let own = game.draft(0, step);
            let other = game.draft(1, Step::Stay);
            let own = game.prove(own);
            let shape = (game.round.state.len(), own.data.len(), gas(&game, &own.data));
            game.advance(vec![
                (0, own),
                (1, Move { data: other.words.into(), secret: other.secret }),
            ]);
            shape
        });
        shapes.insert(shape);
    }
    assert_eq!(shapes.len(), 1, "{shapes:?}");

    let moves = game.played.iter().flat_map(|played| &played.moves);
    let words: Vec<&[u8]> = moves.flat_map(|made| made.data.chunks(32)).collect();
    let (flags, values): (Vec<_>, Vec<_>) = words.into_iter().partition(|word| *word == [0; 32]);
    assert_eq!(flags.len(), 2 * 2 * 6, "only the two flags of news are the same in each stride");
    assert_eq!(BTreeSet::from_iter(&values).len(), values.len());
}

#[test]
fn a_room_is_the_same_within_an_era_and_drawn_anew_in_the_next() {
    let mut changed = [0, 0];
    let options = Options { shift: Some(2), ..terms(3, 9) };
    for seed in 0..6 {
        let mut game = Game::start(options.clone(), seed);
        let stay = |game: &mut Game, step| {
            walk(game, &[step]);
            game.view(0).here.unwrap()
        };
        let first = stay(&mut game, OUT);
        let second = stay(&mut game, Step::Stay);
        assert_eq!((first, game.view(0).progress.era), (second, 1));
        let third = stay(&mut game, Step::Stay);
        let keys = game.view(0).keys;
        game.kill(2);
        assert_eq!((game.view(0).here, game.view(0).keys), (Some(third), keys));
        changed[0] += usize::from(third != second);
        changed[1] += usize::from(stay(&mut game, Step::Stay) != third);
        assert_eq!(game.view(0).progress.era, state(&game).era);
    }
    assert!(changed.iter().all(|&count| count >= 4), "{changed:?}");
}

#[test]
fn those_who_owe_an_answer_are_flagged_and_a_cut_off_round_is_asked_again_from_the_same_place() {
    let mut game = Game::start(terms(3, 9), 0);
    game.play(|game, seat| game.draft(seat, OUT));
    let position = game.view(0).position;
    let asked = state(&game).explorers[0].query;
    game.kill(2);
    assert!(state(&game).phase == Phase::Again && !game.chooses(0));
    assert!(game.round.flagged.is_empty());

    let escape = game.draft(0, Step::Hall);
    let escape = game.forge(
        &escape,
        |name, value| if name == "it asks again or not" { Fr::ZERO } else { value },
    );
    assert_eq!(game.verdict(0, &escape), error("InvalidProof"));
    game.play(Game::bot_draft);
    assert_eq!(game.round.flagged, game.round.live);
    assert!(state(&game).explorers[0].query.iter().all(|point| !asked.contains(point)));
    game.play(Game::bot_draft);
    assert_eq!((game.view(0).position, game.view(0).progress.moves), (position, 1));
}

#[test]
fn an_escape_is_proved_even_after_a_shift_and_nobody_else_can_claim_one() {
    let is_won = |game: &Game| game.living().filter(|view| view.escapes()).count() == 1;
    let mut game = Game::find(terms(3, 160), is_won);
    let winner = game.living().find(|view| view.escapes()).unwrap().seat;
    let [loser, victim] = [1, 2].map(|ahead| (winner + ahead) % 3);
    game.kill(victim);

    let mut boast = game.bot_draft(loser);
    boast.words[31] = 1;
    const ESCAPE: &str = "an escape takes an exit and three keys";
    let boast = game.forge(&boast, |name, value| if name == ESCAPE { Fr::ONE } else { value });
    assert_eq!(game.verdict(loser, &boast), error("InvalidProof"));

    game.play_proved(Game::bot_draft);
    assert_eq!(game.shares, Some((0..3).map(|seat| (seat == winner).into()).collect()));
    assert_eq!(game.view(loser).progress.events.last().unwrap().kind, EventKind::Escaped(winner));
}

/// Forges a stride, with the commitment and query that the forced witness leads to.
fn forged_stride(game: &mut Game, mut draft: Draft, name: &str, values: &[Fr]) -> Vec<u8> {
    let tamper = || {
        let mut values = values.iter();
        move |variable: &str, honest| {
            if variable == name { *values.next().unwrap_or(&honest) } else { honest }
        }
    };
    let words = folded_words(&draft, tamper());
    draft.words.splice(64..288, words[27..34].iter().copied().flat_map(word));
    game.forge(&draft, tamper())
}

#[test]
fn a_stride_through_a_wall_or_for_another_place_is_refused() {
    let wall = |game: &Game| {
        Direction::ALL.into_iter().find(|&way| game.view(0).allow(Step::Walk(way)).is_err())
    };
    let mut game =
        Game::find(terms(2, 30), |game| game.view(0).here.is_some() && wall(game).is_some());
    let mut forced = |name, values: &[Fr]| {
        let draft = game.draft(0, Step::Stay);
        let data = forged_stride(&mut game, draft, name, values);
        (game.verdict(0, &data), data, wall(&game).unwrap())
    };
    const STEP: &str = "an explorer makes one step";
    let one_hot = |step: Step| Step::ALL.map(|other| Fr::from(other == step));
    let (verdict, honest, wall) = forced(STEP, &one_hot(Step::Hall));
    assert_eq!(verdict, Ok(()), "forcing a legal step is no cheat");
    assert_eq!(forced(STEP, &one_hot(Step::Walk(wall))).0, error("InvalidProof"));
    assert_eq!(
        forced("a step ends next door, in the world", &[Fr::ONE; 10]).0,
        error("InvalidProof")
    );
    assert_eq!(forced("a key is taken only where it lies", &[Fr::ONE; 6]).0, error("InvalidProof"));
    assert_eq!(forced("a return costs every key", &[Fr::from(8)]).0, error("InvalidProof"));
    let last_key = [&honest[..63], &[honest[63] ^ 1], &honest[64..]].concat();
    assert_eq!(game.verdict(0, &last_key), error("InvalidProof"));

    let mut other_room = honest.clone();
    other_room.splice(96..288, game.draft(0, Step::Stay).words.drain(96..288));
    assert_eq!(game.verdict(0, &other_room), error("InvalidProof"));
    assert_eq!(game.verdict(1, &honest), error("InvalidProof"));
    for length in [0, honest.len() - 1, honest.len() + 32] {
        let mut resized = honest.clone();
        resized.resize(length, 0);
        assert_eq!(game.verdict(0, &resized), error("MalformedMove"));
    }
    walk(&mut game, &[Step::Stay]);
    assert_eq!(game.verdict(0, &honest), error("InvalidProof"));
}

#[test]
fn words_that_agree_with_the_proved_ones_at_their_point_or_in_the_field_are_refused() {
    let mut game = Game::start(terms(2, 9), 0);
    let draft = game.draft(0, Step::Stay);
    let inputs = witness(&*draft.statements[0].1).unwrap();
    let words = folded_words(&draft, |_, value| value);
    let honest = game.prove(draft).data;
    assert_eq!(game.verdict(0, &honest), Ok(()));

    // The commitment gains one, and the first point of the query makes up for it.
    let point = inputs[1] + inputs[DIGEST_AT];
    let balanced = [words[27] + Fr::ONE, words[28] - point].map(word).concat();
    let forged = [&honest[..64], &balanced, &honest[128..]].concat();
    assert_eq!(game.verdict(0, &forged), error("InvalidProof"));

    let aliased = |at| game.verdict(0, &with_alias(&honest, at));
    assert_eq!([64, 256, 288].map(aliased), [(); 3].map(|()| error("OutsideTheField")));
    assert_eq!(aliased(honest.len() - PROOF_BYTES), error("InvalidProof"));
}

#[test]
fn a_share_cannot_be_copied_from_another_seat_or_be_zero() {
    let mut game = Game::start(terms(2, 9), 0);
    let [honest, own] = [0, 1].map(|seat| {
        let draft = game.draft(seat, Step::Stay);
        game.prove(draft).data.to_vec()
    });
    assert_eq!([game.verdict(0, &honest), game.verdict(1, &own)], [Ok(()), Ok(())]);
    assert_eq!(game.verdict(1, &honest), error("InvalidProof"));
    for share in [&honest[288..320], &[0; 32]] {
        let rogue = [&own[..288], share, &own[320..]].concat();
        assert_eq!(game.verdict(1, &rogue), error("InvalidProof"));
    }
}

#[test]
fn an_answer_with_another_share_or_for_another_asker_is_refused() {
    let mut game = Game::start(terms(3, 9), 0);
    game.play(Game::bot_draft);
    let draft = game.bot_draft(0);
    let honest = game.prove(draft).data.to_vec();
    assert_eq!(game.verdict(0, &honest), Ok(()));
    assert_eq!(game.verdict(0, &with_alias(&honest, 0)), error("OutsideTheField"));

    // A true proof for the second asker, but of a share to which the seat is not committed.
    let state = state(&game);
    let point = |x: U256| SubgroupPoint::from_x(x.to_string().parse().unwrap()).unwrap();
    let query = state.explorers[2].query.map(point);
    let answer = Answer { tag: state.race.tag(0), share: SecretKey([7; 31]), query };
    let words = answer.points().iter().flat_map(|point| word(point.x())).collect();
    let wrong = game.prove(Draft { words, ..Draft::default() }.proving(QUERY, answer)).data;

    let (points, proofs) = honest.split_at(384);
    for cheat in [
        [&points[..192], &wrong[..192], &proofs[..PROOF_BYTES], &wrong[192..]].concat(),
        [&points[..192], &[0; 192], proofs].concat(),
        [&points[192..], &points[..192], &proofs[PROOF_BYTES..], &proofs[..PROOF_BYTES]].concat(),
    ] {
        assert_eq!(game.verdict(0, &cheat), error("InvalidProof"));
    }
    assert_eq!(game.verdict(1, &honest), error("InvalidProof"));
    assert_eq!(
        game.verdict(0, &[&points[..192], &proofs[..PROOF_BYTES]].concat()),
        error("MalformedMove")
    );
}
