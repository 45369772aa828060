//! What `open` hides and forgets, and the cheats that its Rules refuse.

use std::collections::BTreeSet;

use alloy::primitives::U256;
use alloy::sol_types::SolValue;
use ark_ff::{AdditiveGroup, Field};
use fogbound::arena::Seats;
use fogbound::game::Player;
use fogbound::world::open::{Leaf, Phase, SettleMove, State, WALK, WalkMove};
use fogbound::world::{Draft, Mode, Open};
use fogbound_circuits::world::open::{Sealed, Walk};
use fogbound_circuits::world::{Content, Direction, Door, Position, Step};
use fogbound_circuits::{Fr, trace};
use verifier_gen::evm::word;

use super::harness::{Harness, PROOF_BYTES, folded_words, terms, with_alias};
use crate::support::error;

type Game = Harness<Open>;

fn state(game: &Game) -> State {
    State::abi_decode(&game.round.state).unwrap()
}

/// Plays until `seat` has made this step. The seats before it stay.
fn turn(game: &mut Game, seat: u8, step: Step) {
    let mut has_stepped = false;
    while !has_stepped || (game.shares.is_none() && state(game).phase != Phase::Walk) {
        game.play(|game, mover| {
            let is_due = mover == seat && game.chooses(seat) && !has_stepped;
            has_stepped |= is_due;
            game.draft(mover, if is_due { step } else { Step::Stay })
        });
    }
}

const UP: Step = Step::Walk(Direction::Up);
const LEFT: Step = Step::Walk(Direction::Left);

#[test]
fn a_room_is_told_by_whoever_has_learned_it_and_forgotten_when_they_are_all_dead() {
    let mut changed = 0;
    for seed in 0..8 {
        let mut game = Game::start(terms(4, 20), seed);
        turn(&mut game, 0, UP);
        let made = game.view(0).here;
        [LEFT, UP].into_iter().for_each(|step| turn(&mut game, 1, step));
        game.kill(0);
        if seed % 2 == 0 {
            [UP, UP].into_iter().for_each(|step| turn(&mut game, 2, step));
            assert_eq!([game.view(1).here, game.view(2).here], [made; 2]);
        } else {
            game.kill(1);
            [UP, UP].into_iter().for_each(|step| turn(&mut game, 2, step));
            changed += usize::from(game.view(2).here != made);
        }
        assert_eq!(game.view(2).position, game.view(0).position);
    }
    assert!(changed >= 3, "{changed}");
}

/// The public record of a game is the paths, and words that are zero or look random. So the same
/// paths through a different world must give a record that differs wherever it is not public.
#[test]
fn the_record_shows_the_paths_and_no_other_door() {
    let steps = [(0, UP), (1, UP), (0, Step::Hall), (1, Step::Hall), (1, LEFT), (1, UP), (0, LEFT)];
    let games = [0, 1, 2, 3].map(|seed| {
        let mut game = Game::start(terms(2, 20), seed);
        steps.into_iter().for_each(|(seat, step)| turn(&mut game, seat, step));
        game
    });
    let worlds = games.iter().map(|game| format!("{:?}", game.view(0).rooms));
    assert_eq!(BTreeSet::from_iter(worlds).len(), games.len());

    let record = |game: &Game| -> Vec<U256> {
        let rounds = game.played.iter().flat_map(|played| {
            played.moves.iter().map(|made| &made.data).chain([&played.round.state])
        });
        rounds.flat_map(|bytes| bytes.chunks(32)).map(U256::from_be_slice).collect()
    };
    let records = games.each_ref().map(record);
    let is_small = |word: U256| word.bit_len() < 200;
    for other in &records[1..] {
        assert_eq!(other.len(), records[0].len());
        for (&first, &second) in records[0].iter().zip(other) {
            assert_eq!(first == second, is_small(first) || is_small(second));
        }
    }
    // Nor do two seals share a pad, which would show the difference of what they hold.
    let large =
        Vec::from_iter(BTreeSet::from_iter(records[0].iter().filter(|&&word| !is_small(word))));
    assert!(large.len() > 30 && large.windows(2).all(|pair| !is_small(pair[1] - pair[0])));
}

#[test]
fn a_lap_is_finished_and_an_escape_is_proved_in_a_new_room_or_a_known_one() {
    let mut phases = BTreeSet::new();
    for seed in 0.. {
        let mut game = Game::start(terms(2, 160), seed);
        while game.shares.is_none() {
            let phase = state(&game).phase;
            let mover = state(&game).mover;
            let draft = matches!(phase, Phase::Walk | Phase::Settle).then(|| game.bot_draft(mover));
            let flag = if phase == Phase::Walk { 63 } else { 31 };
            match draft {
                Some(draft) if draft.words.get(flag) == Some(&1) => {
                    let mut draft = Some(draft);
                    game.play_proved(|_, _| draft.take().unwrap());
                    assert_eq!(game.shares.is_some(), mover == 1);
                    phases.insert((phase as u8, mover));
                }
                mut draft => {
                    game.play(|game, seat| draft.take().unwrap_or_else(|| game.bot_draft(seat)))
                }
            }
        }
        assert!(seed < 40, "{phases:?}");
        if phases.len() == 4 {
            break;
        }
    }
}

#[test]
fn a_walk_through_a_wall_or_with_false_rooms_is_refused() {
    let open = |game: &Game, is_open: bool| {
        let view = game.view(0);
        let fits = |&way: &Direction| view.allow(Step::Walk(way)).is_ok() == is_open;
        let outside = |&way: &Direction| view.position.beside(way).is_some_and(|to| !to.is_hall());
        Direction::ALL.into_iter().filter(outside).find(fits)
    };
    let is_ready =
        |game: &Game| game.chooses(0) && open(game, true).and(open(game, false)).is_some();
    let mut game = Game::find(terms(2, 30), is_ready);
    let door = open(&game, true).unwrap();
    let wall = open(&game, false).unwrap();
    let draft = game.draft(0, Step::Walk(door));
    let honest = game.prove(draft).data;
    assert_eq!(game.verdict(0, &honest), Ok(()));

    let edited = |edit: &dyn Fn(&mut WalkMove)| {
        let mut walk = WalkMove::abi_decode(&honest).unwrap();
        edit(&mut walk);
        game.verdict(0, &[&walk.abi_encode(), &honest[honest.len() - PROOF_BYTES..]].concat())
    };
    assert_eq!(edited(&|walk| walk.news.escaped = true), error("InvalidProof"));
    assert_eq!(edited(&|walk| walk.news.foundLastKey ^= true), error("InvalidProof"));
    assert_eq!(edited(&|walk| walk.keys ^= U256::ONE), error("InvalidProof"));
    assert_eq!(edited(&|walk| walk.step = wall as u8), error("FalseRoom"));
    assert_eq!(edited(&|walk| walk.step = 6), error("MalformedMove"));
    assert_eq!(edited(&|walk| walk.target.room.knowers ^= 1), error("FalseRoom"));
    for source in 0..5 {
        assert_eq!(
            edited(&|walk| walk.around[source].room.record ^= U256::ONE),
            error("FalseRoom")
        );
    }
    let behind = door.opposite() as usize;
    assert_eq!(edited(&|walk| walk.around[behind].room = Leaf::default()), error("FalseRoom"));

    // True rooms around the far side of a wall, with a false proof, and then with a true one that
    // takes the room left for the hall.
    let view = game.players[0].view();
    let secrets = game.players[0].secrets();
    let mut through = secrets.draft(view, &game.round, Step::Walk(wall), &mut game.rng).unwrap();
    let forced = game.forge(&through, |_, value| value);
    assert_eq!(game.verdict(0, &forced), error("InvalidProof"));
    let tag = state(&game).race.tag(0);
    let direction = wall;
    let lock = game.view(0).position.lock(wall);
    let walk = Walk { tag, direction, lock, ..Walk::example() };
    through.statements.clear();
    let from_the_hall = game.prove(through.proving(WALK, walk)).data;
    assert_eq!(game.verdict(0, &from_the_hall), error("InvalidProof"));
}

#[test]
fn the_rules_name_a_locks_colour_so_that_no_other_key_opens_it() {
    let locked = |game: &Game, way, has_key| {
        let view = game.view(0);
        let has_one = view.keys.code().count_ones() == 1;
        let is_locked = view.here.is_some_and(|room| room.door(way) == Door::Locked);
        game.chooses(0) && has_one && is_locked && view.keys.has(view.position.lock(way)) == has_key
    };
    for way in Direction::ALL {
        let mut game = Game::find(terms(2, 60), |game| locked(game, way, true));
        game.play_proved(|game, seat| game.draft(seat, Step::Walk(way)));

        // A proof that holds, of a lock that the walker's one key would open.
        let mut game = Game::find(terms(2, 60), |game| locked(game, way, false));
        let player = &game.players[0];
        let held = player.view().keys.code();
        let draft =
            player.secrets().draft(player.view(), &game.round, Step::Walk(way), &mut game.rng);
        let draft = draft.unwrap();
        let recolour = || {
            let mut bits = [held >> 1 & 1, held >> 2].into_iter().map(Fr::from);
            move |name: &str, value| {
                if name == "the lock's colour" { bits.next().unwrap() } else { value }
            }
        };
        let mut first = recolour();
        assert_eq!(trace(&*draft.statements[0].1, &mut |_, name, it| first(name, it)).broken, None);
        let forged = game.forge(&draft, recolour());
        assert_eq!(game.verdict(0, &forged), error("InvalidProof"));
    }
}

#[test]
fn a_return_costs_the_keys_and_a_known_shrine_gives_its_key_again() {
    // The shrine at 15,15 is next to the room above the first seat's start.
    let path = [UP, LEFT];
    let finds_key = |seed| {
        let mut game = Game::start(terms(2, 20), seed);
        turn(&mut game, 0, UP);
        game.view(0).allow(LEFT).ok()?;
        turn(&mut game, 0, LEFT);
        (game.view(0).here?.content == Content::Key).then_some(game)
    };
    let mut game = (0..40).find_map(finds_key).unwrap();
    let held = game.view(0).keys;
    let seal = state(&game).explorers[0].keys;
    assert_eq!(held.code().count_ones(), 1);

    turn(&mut game, 0, Step::Hall);
    assert_eq!((game.view(0).keys.code(), state(&game).explorers[0].keys), (0, U256::ZERO));
    for step in path.into_iter().chain([Step::Walk(Direction::Right)]) {
        game.play(|game, seat| game.draft(seat, Step::Stay));
        game.play_proved(|game, seat| game.draft(seat, step));
    }
    assert_eq!(game.view(0).keys, held);
    assert_ne!(state(&game).explorers[0].keys, seal);
}

#[test]
fn the_rules_say_which_rooms_are_shrines() {
    for is_shrine in [true, false] {
        let is_ready = |game: &Game| {
            let State { phase, entry, mover, .. } = state(game);
            let position = game.view(mover).position;
            phase == Phase::Settle && entry.isNew && position.is_shrine() == is_shrine
        };
        let mut game = Game::find(terms(2, 60), is_ready);
        let mover = state(&game).mover;
        let draft = game.bot_draft(mover);
        let lie = forged(&mut game, draft, &[], ("a room is a shrine or not", 0));
        assert_eq!(game.verdict(mover, &lie), error("InvalidProof"));
        game.play_proved(Game::bot_draft);
    }
}

#[test]
fn nobody_walks_off_the_edge() {
    let mut game = Game::start(terms(2, 9), 0);
    game.play(Game::bot_draft);
    let honest = game.draft(0, UP);
    let honest = game.prove(honest).data;
    for (way, (x, y)) in Direction::ALL.into_iter().zip([(7, 0), (31, 7), (7, 31), (0, 7)]) {
        let mut edge = state(&game);
        edge.explorers[0].position = U256::from(Position::new(x, y).unwrap().index());
        game.round.state = edge.abi_encode().into();
        let step = U256::from(way as u8).abi_encode();
        assert_eq!(game.verdict(0, &[&step, &honest[32..]].concat()), error("OutsideTheWorld"));
    }
}

/// Forges a move, with these words of the draft replaced by the inputs that the forced witness leads to.
fn forged(
    game: &mut Game,
    mut draft: Draft,
    moved: &[(usize, usize)],
    forced: (&str, usize),
) -> Vec<u8> {
    let tamper = || {
        let mut seen = 0;
        move |name: &str, value: Fr| {
            seen += usize::from(name == forced.0);
            if name == forced.0 && seen == forced.1 + 1 { Fr::ONE - value } else { value }
        }
    };
    let words = folded_words(&draft, tamper());
    for &(at, input) in moved {
        draft.words[32 * at..][..32].copy_from_slice(&word(words[input]));
    }
    game.forge(&draft, tamper())
}

#[test]
fn several_neighbours_are_told_at_once_and_no_false_or_unreadable_letter_passes() {
    let told =
        |game: &Game| state(game).entry.tellers.iter().filter(|&&tellers| tellers == 0b10).count();
    let is_ready = |game: &Game| state(game).phase == Phase::Tell && told(game) >= 3;
    let mut game = Game::find(terms(2, 60), is_ready);
    assert_eq!(game.round.flagged, Seats(0b10));
    let draft = game.bot_draft(1);
    let honest = game.prove(draft).data.to_vec();
    assert_eq!(game.verdict(1, &honest), Ok(()));

    let source = state(&game).entry.tellers.iter().position(|&tellers| tellers != 0).unwrap();
    let draft = game.bot_draft(1);
    let facing = 12 * source + 2 * (source ^ 2);
    let lie = forged(&mut game, draft, &[(2 + source, 7 + source)], ("what a seal holds", facing));
    assert_eq!(game.verdict(1, &lie), error("InvalidProof"));
    for (at, refusal) in [(0, "FalseLink"), (1, "InvalidProof"), (2 + source, "InvalidProof")] {
        let mut junk = honest.clone();
        junk[32 * at + 31] ^= 1;
        assert_eq!(game.verdict(1, &junk), error(refusal));
    }
    let stale = [&state(&game).explorers[1].link[..], &honest[32..]].concat();
    assert_eq!(game.verdict(1, &stale), error("FalseLink"));
    assert_eq!(game.verdict(1, &honest[..32]), error("MalformedMove"));
    (0..2).for_each(|_| game.play_proved(Game::bot_draft));
}

#[test]
fn a_link_shown_before_its_mover_died_is_never_used() {
    let mut game = Game::start(terms(3, 9), 0);
    game.play(Game::bot_draft);
    game.play(|game, seat| game.draft(seat, UP));
    let shown = game.bot_draft(2).words;
    game.kill(0);
    game.play(|game, seat| game.draft(seat, UP));
    assert_eq!(game.verdict(2, &shown), error("FalseLink"));
    game.play_proved(Game::bot_draft);
}

#[test]
fn a_link_shown_before_an_ally_died_is_never_used_and_the_chains_last() {
    // With one move each, every seat enters a new room, and the last entry is told three times.
    let mut game = Game::start(terms(4, 1), 0);
    let down = Step::Walk(Direction::Down);
    [(0, UP), (1, UP), (2, down)].into_iter().for_each(|(seat, step)| turn(&mut game, seat, step));
    game.play(|game, seat| game.draft(seat, Step::Walk(Direction::Right)));
    for ally in [1, 2] {
        let shown = game.bot_draft(0).words;
        assert_eq!(game.verdict(0, &shown), Ok(()));
        game.kill(ally);
        assert_eq!(game.verdict(0, &shown), error("FalseLink"));
    }
    (0..2).for_each(|_| game.play_proved(Game::bot_draft));
    assert_eq!(game.shares, Some(vec![1, 0, 0, 1]));
}

#[test]
fn a_mover_chooses_neither_its_seed_nor_its_room_nor_its_keys() {
    for is_new in [true, false] {
        let is_ready =
            |game: &Game| state(game).phase == Phase::Settle && state(game).entry.isNew == is_new;
        let mut game = Game::find(terms(2, 60), is_ready);
        let mover = state(&game).mover;
        let draft = game.bot_draft(mover);
        let honest = game.prove(draft).data;
        assert_eq!(game.verdict(mover, &honest), Ok(()));

        // A record of its own choice, which it opens truly, as if the room were old.
        let chosen = Sealed::new(Fr::from(7), 0x155);
        let mut draft = game.bot_draft(mover);
        let made = SettleMove::abi_decode(&draft.words).unwrap();
        draft.words =
            SettleMove { record: U256::from_be_bytes(word(chosen.value)), ..made }.abi_encode();
        let own_choice = game.forge(&draft, |name, value| match name {
            "only an old room has no random number" => Fr::ONE,
            _ => value,
        });
        assert_eq!(
            game.verdict(mover, &own_choice),
            error(if is_new { "InvalidProof" } else { "FalseRoom" })
        );

        let draft = game.bot_draft(mover);
        let theft = forged(&mut game, draft, &[(3, 9)], ("a key is taken only where it lies", 1));
        assert_eq!(game.verdict(mover, &theft), error("InvalidProof"));
        let boast = [&word(Fr::ONE), &honest[32..]].concat();
        assert_eq!(game.verdict(mover, &boast), error("InvalidProof"));
    }
}

#[test]
fn a_key_is_enrolled_only_with_its_secret() {
    let mut game = Game::start(terms(2, 9), 0);
    let [honest, own] = [0, 1].map(|seat| {
        let draft = game.bot_draft(seat);
        game.prove(draft).data
    });
    assert_eq!([game.verdict(0, &honest), game.verdict(1, &own)], [Ok(()), Ok(())]);
    assert_eq!(game.verdict(1, &honest), error("InvalidProof"));
    for key in [&honest[..32], &word(Fr::ZERO)] {
        assert_eq!(game.verdict(1, &[key, &own[32..]].concat()), error("InvalidProof"));
    }
    assert_eq!(game.verdict(1, &with_alias(&own, 0)), error("OutsideTheField"));
}
