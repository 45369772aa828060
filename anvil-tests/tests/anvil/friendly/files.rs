//! Saved matches, and spectators whom a player tries to mislead.

use alloy::primitives::{B256, Bytes};
use fogbound::Error;
use fogbound::arena::Seats;
use fogbound::channel::Kind;
use fogbound::friendly::wire::Vote;
use fogbound::friendly::{Audience, FriendlyError, FriendlyGame, Proofs, SavedMatch};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha20Rng;

use super::cheats::{hangman_table, step};
use super::network::SPECTATOR;
use super::table::Table;

fn replay(game: FriendlyGame, saved: &SavedMatch) -> Result<Audience, Error> {
    Audience::replay(game, &SavedMatch::from_bytes(&saved.to_bytes())?, &|_| ())
}

#[test]
fn a_saved_match_holds_only_as_it_was_played() {
    for proofs in [Proofs::Bulletproofs, Proofs::Groth16] {
        let mut table = hangman_table(proofs);
        (0..30).for_each(|turn| _ = step(&mut table, turn % 2));
        let game = table.game;
        let saved = table.spectator().saved(Some(B256::ZERO)).unwrap();
        assert_eq!(replay(game, &saved).unwrap().record(), table.seats[0].record());

        for at in 0..saved.messages.len() {
            let mut shorter = saved.clone();
            shorter.messages.remove(at);
            let refusal = replay(game, &shorter).err();
            assert!(matches!(refusal, Some(Error::Friendly(FriendlyError::Unproven(_)))), "{at}");
        }
        let mut padded = saved.clone();
        padded.messages.push(table.sign(0, (0, B256::ZERO), Kind::Move, Bytes::new()));
        assert!(matches!(replay(game, &padded).err(), Some(Error::Friendly(FriendlyError::Stray))));
        let mut swapped = saved.clone();
        swapped.invitation.terms.sitters.reverse();
        assert!(replay(game, &swapped).is_err());
        let mut other_rules = saved.clone();
        other_rules.invitation.terms.rules[0] ^= 1;
        let refusal = replay(game, &other_rules).err();
        assert!(matches!(refusal, Some(Error::Friendly(FriendlyError::OtherRelease(_)))));
    }
}

#[test]
fn no_change_to_a_files_bytes_gives_another_match() {
    let mut table = Table::high_card(3, 3);
    table.play(&[0, 1, 2], 12);
    let bytes = table.spectator().saved(None).unwrap().to_bytes();
    let rng = &mut ChaCha20Rng::seed_from_u64(0);
    let mut refused = 0;
    for _ in 0..400 {
        let mut changed = bytes.clone();
        changed[rng.gen_range(0..bytes.len())] ^= 1 << rng.gen_range(0..8);
        changed.truncate(if rng.gen_bool(0.1) {
            rng.gen_range(0..bytes.len())
        } else {
            bytes.len()
        });
        let saved = SavedMatch::from_bytes(&changed).map_err(Error::from);
        match saved.and_then(|saved| Audience::replay(table.game, &saved, &|_| ())) {
            // The names of the release and the game are not signed.
            Ok(audience) => assert_eq!(audience.record(), table.seats[0].record()),
            Err(_) => refused += 1,
        }
    }
    assert!(refused > 380);
    assert!(matches!(SavedMatch::from_bytes(b"\0fogmatch\x02"), Err(FriendlyError::NewerFormat)));
}

#[test]
fn a_spectator_follows_the_move_that_the_other_seat_answered() {
    let mut table = Table::high_card(2, 20);
    table.play(&[0, 1], 1);
    table.step(0, None);
    table.show(&table.bare_move(1, 0, &[99]), Seats::only(SPECTATOR));
    table.play(&[1, 0], 24);
    assert_eq!(table.spectator().record(), table.seats[0].record());
}

#[test]
fn a_loser_cannot_cut_a_file_short_and_call_the_winner_a_cheater() {
    let mut table = Table::high_card(2, 4);
    table.play(&[0, 1], 1);
    table.idle(&[0, 1], 1);
    // Seat 1 owes the move of this round, and seat 0 does not.
    let (round, position) = table.place(0);
    let cut_short = |voter: u8| {
        let vote = Vote { against: 1 - voter, for_cheating: true };
        table.sign(voter, (round, vote.epoch(position)), Kind::Drop, vote.to_content())
    };
    let votes = [cut_short(0), cut_short(1)];
    table.play(&[0, 1], 8);
    let saved = table.spectator().saved(None).unwrap();
    let [by_0, by_1] = votes.map(|vote| {
        let messages = [&saved.messages[..2], &[vote]].concat();
        replay(table.game, &SavedMatch { messages, ..saved.clone() })
    });
    assert_eq!(by_0.unwrap().cheaters(), Seats(0));
    assert!(by_1.is_err());
}

#[test]
fn a_file_holds_the_evidence_against_a_cheater() {
    let mut table = Table::high_card(2, 4);
    table.show(&table.bare_move(1, 0, &[1, 2]), Seats::only(0));
    table.idle(&[0], 1);
    table.restart(0);
    let saved = Audience::after(table.seats.remove(0)).unwrap().saved(None).unwrap();
    assert_eq!(replay(table.game, &saved).unwrap().cheaters(), Seats::only(1));
}
