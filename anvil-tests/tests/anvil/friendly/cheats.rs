//! Cheaters in hangman, with real proofs of both kinds.

use alloy::primitives::{B256, Bytes, U256, keccak256};
use ark_ff::PrimeField;
use fogbound::StepResult;
use fogbound::arena::Seats;
use fogbound::channel::{Kind, Message};
use fogbound::friendly::wire::ProvenMove;
use fogbound::friendly::{FriendlyTerms, Proofs};
use fogbound::game::Bot;
use fogbound::hangman::{self, FrequencyBot, Hangman, Legs, Role, WordList};
use fogbound::world::{self, Open, World, WorldBot};
use fogbound_circuits::Fr;
use rand::SeedableRng;
use rand_chacha::ChaCha20Rng;

use super::network::EVERYBODY;
use super::table::{CHEATED, LATE, Table, ending, terms};

pub fn hangman_table(proofs: Proofs) -> Table {
    let attachment = WordList::parse(b"apple\nberry\nlemon\nmelon\n").unwrap().attachment();
    let config = hangman::config(Role::Setter, Legs::One, &attachment).unwrap();
    Table::meet::<Hangman>(FriendlyTerms { attachment, proofs: Some(proofs), ..terms(2, config) })
}

pub fn step(table: &mut Table, seat: usize) -> StepResult {
    let mut bot = FrequencyBot::new(ChaCha20Rng::seed_from_u64(0));
    table.seats[seat].step::<Hangman>(|view| Some(bot.choose(view))).unwrap()
}

/// Has the setter hide a word and answer a guess, and gives both moves. The guesser has not seen the second.
fn word_and_held_answer(table: &mut Table) -> [ProvenMove; 2] {
    step(table, 0);
    step(table, 1);
    table.mute(0);
    step(table, 0);
    let moves =
        table.world.network.sent_by(0).into_iter().filter(|it| it.kind() == Some(Kind::Move));
    let moves: Vec<_> = moves.map(|it| ProvenMove::from_content(&it.content).unwrap()).collect();
    moves.try_into().unwrap()
}

/// The move with another proof beside it, and that proof's hash in the place of the old one's.
fn with_proof(made: &ProvenMove, proof: Bytes) -> ProvenMove {
    let mut data = made.data.to_vec();
    let at = data.windows(32).position(|word| word == keccak256(&made.proofs[0])).unwrap();
    data[at..at + 32].copy_from_slice(&keccak256(&proof)[..]);
    ProvenMove { data: data.into(), proofs: vec![proof] }
}

/// Shows the guesser a move of the setter's, and gives the guesser's ending.
fn verdict_on(table: &mut Table, content: Bytes) -> Option<[Vec<u8>; 4]> {
    table.show(&table.sign(0, table.place(1), Kind::Move, content), EVERYBODY);
    step(table, 1);
    table.ending(1)
}

fn every_false_answer_loses_at_once(proofs: Proofs) {
    type Cheat = fn(ProvenMove, ProvenMove) -> ProvenMove;
    let cheats: [(&str, Cheat); 7] = [
        ("another answer", |_, mut answer| {
            let mut data = answer.data.to_vec();
            data[257] ^= 1;
            answer.data = data.into();
            answer
        }),
        ("no proof", |_, answer| ProvenMove { proofs: Vec::new(), ..answer }),
        ("an empty proof", |_, answer| with_proof(&answer, Bytes::new())),
        ("another circuit's proof", |word, answer| with_proof(&answer, word.proofs[0].clone())),
        ("a changed proof", |_, answer| {
            let mut proof = answer.proofs[0].to_vec();
            proof.rotate_left(64);
            with_proof(&answer, proof.into())
        }),
        ("a spare proof", |word, answer| ProvenMove {
            proofs: [answer.proofs, word.proofs].concat(),
            ..answer
        }),
        ("the last move again", |word, _| word),
    ];
    for (name, cheat) in cheats {
        let mut table = hangman_table(proofs);
        let [word, answer] = word_and_held_answer(&mut table);
        let verdict = verdict_on(&mut table, cheat(word, answer).to_content());
        assert_eq!(verdict, ending(&[1], CHEATED, &[0]), "{name}");
        assert_eq!(table.spectator().cheaters(), Seats::only(0), "{name}");
    }
    let mut table = hangman_table(proofs);
    let [_, answer] = word_and_held_answer(&mut table);
    assert!(verdict_on(&mut table, answer.to_content()).is_none_or(|it| it[CHEATED].is_empty()));
    assert!(table.place(1).0 > 2);
}

#[test]
fn every_false_answer_loses_at_once_on_bulletproofs() {
    every_false_answer_loses_at_once(Proofs::Bulletproofs);
}

#[test]
fn every_false_answer_loses_at_once_on_groth16() {
    every_false_answer_loses_at_once(Proofs::Groth16);
}

/// The setter's first move, which the guesser has not seen.
fn held_word(table: &mut Table) -> Message {
    table.mute(0);
    step(table, 0);
    table.world.network.sent_by(0).pop().unwrap()
}

#[test]
fn a_proof_from_another_match_is_refused() {
    let [mut one, mut other] = [(); 2].map(|()| hangman_table(Proofs::Bulletproofs));
    let word = held_word(&mut one);
    assert_eq!(verdict_on(&mut other, word.content), ending(&[1], CHEATED, &[0]));
}

#[test]
fn an_input_that_is_not_below_the_fields_order_is_refused() {
    let mut table = hangman_table(Proofs::Bulletproofs);
    let mut word = ProvenMove::from_content(&held_word(&mut table).content).unwrap();
    let mut data = word.data.to_vec();
    let alias = U256::from_be_slice(&data[256..288]) + U256::from_limbs(Fr::MODULUS.0);
    data[256..288].copy_from_slice(&alias.to_be_bytes::<32>());
    word.data = data.into();
    assert_eq!(verdict_on(&mut table, word.to_content()), ending(&[1], CHEATED, &[0]));
}

#[test]
fn nobody_can_make_an_honest_seat_look_like_a_cheater() {
    let mut table = hangman_table(Proofs::Bulletproofs);
    let honest = held_word(&mut table);
    let junk = Bytes::from_static(b"junk");
    let forgeries = [
        Message { content: junk.clone(), ..honest.clone() },
        Message { seat: 0, ..table.sign(1, table.place(1), Kind::Move, junk.clone()) },
        Message { seat: 0, ..table.sign(1, (0, honest.epoch), Kind::Resignation, [0, 0].into()) },
        table.sign(1, (0, honest.epoch), Kind::Resignation, [0, 0].into()),
        table.sign(0, (0, B256::ZERO), Kind::Move, junk),
    ];
    for forgery in forgeries.iter().chain([&honest, &honest]) {
        table.show(forgery, EVERYBODY);
    }
    table.world.network.get().muted = Seats(0);
    for turn in 0..30 {
        step(&mut table, turn % 2);
    }
    assert_eq!(table.ending(1), ending(&[1], LATE, &[]));
}

#[test]
fn with_three_seats_a_proof_that_convinces_only_one_is_refused_by_both() {
    let config = world::config::<Open>(world::Terms { limit: 2, period: 0 }).unwrap();
    let mut table = Table::meet::<World<Open>>(terms(3, config));
    let step = |table: &mut Table, seat: usize| {
        let mut bot = <WorldBot as Bot<World<Open>>>::new(ChaCha20Rng::seed_from_u64(0));
        let choose = |view: &_| Some(<WorldBot as Bot<World<Open>>>::choose(&mut bot, view));
        table.seats[seat].step::<World<Open>>(choose).unwrap()
    };
    table.mute(0);
    step(&mut table, 0);
    let sent = table.world.network.sent_by(0);
    let honest = sent.iter().find(|message| message.kind() == Some(Kind::Move)).unwrap();
    let made = ProvenMove::from_content(&honest.content).unwrap();
    assert_eq!(made.proofs[0].len(), 2 * 256);

    let for_seat_1_twice = made.proofs[0][..256].repeat(2);
    let content = with_proof(&made, for_seat_1_twice.into()).to_content();
    table.show(&table.sign(0, table.place(1), Kind::Move, content), EVERYBODY);
    for turn in 0..80 {
        step(&mut table, 1 + turn % 2);
        if turn == 7 {
            table.restart(1);
        }
    }
    for seat in [1, 2] {
        assert_eq!(table.ending(seat).unwrap()[CHEATED], [0]);
    }
    assert_eq!(table.seats[1].record().played, table.seats[2].record().played);
}
