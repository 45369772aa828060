//! What earlier releases wrote must open whole. The files in `released` never change.

use std::sync::Arc;

use alloy::primitives::{B256, U256};
use fogbound::arena::Seats;
use fogbound::chain::development_wallet;
use fogbound::channel::SessionKey;
use fogbound::files::{import_journal, open_journal};
use fogbound::game::{Move, Player};
use fogbound::hangman::HangmanPlayer;
use fogbound::{Entry, Invitation, Journal, Tracker};
use rusqlite::Connection;

use crate::support::invitation;

#[test]
fn a_released_invitation_is_read_and_written_byte_for_byte() {
    let text = include_str!("released/invitation.txt").trim();
    let fields = Invitation { release: "0.1.0".into(), ..invitation() };
    assert_eq!(text.parse(), Ok(fields.clone()));
    assert_eq!(fields.to_string(), text);
}

#[test]
fn a_released_journal_opens_whole_and_is_imported_whole() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("journal.sqlite");
    let rows = Connection::open(&path).unwrap();
    rows.execute_batch(include_str!("released/journal.sql")).unwrap();

    // Opening adds the tables of later releases, so the import comes first.
    let imported = Journal::in_memory().unwrap();
    assert_eq!(import_journal(&imported, &path).unwrap().matches, 2);
    for journal in [imported, open_journal(&path).unwrap()].map(Arc::new) {
        let [on_chain, in_channel] = journal.entries().unwrap().try_into().unwrap();
        for (entry, row) in [(&on_chain, 1), (&in_channel, 3)] {
            assert_seat_is_whole(&journal, entry, &rows, row);
        }
        assert_secrets_give_the_word(&journal, &on_chain, &rows);
        assert_messages_are_whole(&journal, &in_channel);
    }
}

/// Compares a seat's invitation and moves with the rows of the seat `row`, and reads its ending.
fn assert_seat_is_whole(journal: &Arc<Journal>, entry: &Entry, rows: &Connection, row: i64) {
    let query = "SELECT context, invitation FROM seats WHERE id = ?";
    let (context, text): ([u8; 32], String) =
        rows.query_one(query, [row], |row| row.try_into()).unwrap();
    assert_eq!(entry.invitation.context(), context);
    assert_eq!(entry.invitation.to_string(), text);
    assert_eq!(entry.player, development_wallet(0).address());
    assert_eq!(journal.seat(entry, 0).unwrap().attachment[..], *b"bog\ndog\nfog\n");
    assert_eq!(journal.budget(entry.key).unwrap(), None);

    let moves = stored_moves(rows, row);
    assert_eq!(moves.len(), 4);
    for (position, made) in moves {
        assert!(journal.recall(entry.key, position).unwrap() == Some(made));
    }

    let tracker = Tracker::new(journal.clone(), entry.clone()).unwrap();
    let record = tracker.follower.record();
    assert_eq!(record.ending.unwrap().winners, Seats::only(1));
    assert_eq!(record.paid(entry.player), U256::from(10u64.pow(15)));
}

fn stored_moves(rows: &Connection, row: i64) -> Vec<(B256, Move)> {
    let mut query =
        rows.prepare("SELECT position, data, secret FROM moves WHERE seat = ?").unwrap();
    let moves = query.query_map([row], |row| {
        let (position, data, secret): ([u8; 32], Vec<u8>, Vec<u8>) = row.try_into()?;
        Ok((position.into(), Move { data: data.into(), secret }))
    });
    moves.unwrap().map(Result::unwrap).collect()
}

/// Takes a new player through the first round, after which only its secret can tell the word.
fn assert_secrets_give_the_word(journal: &Arc<Journal>, entry: &Entry, rows: &Connection) {
    let tracker = Tracker::new(journal.clone(), entry.clone()).unwrap();
    let first = &tracker.follower.record().played[0];
    let data = &first.moves[0].data;
    let (position, _) =
        stored_moves(rows, 1).into_iter().find(|(_, made)| made.data == *data).unwrap();
    let secret = journal.secret(entry.key, position, data).unwrap();

    let mut player = HangmanPlayer::new(journal.seat(entry, 0).unwrap()).unwrap();
    player.observe(first, secret.as_deref()).unwrap();
    assert_eq!(player.view().word, "fog".parse().ok());
}

/// Signs each message anew. Signatures are deterministic, so this pins the session keys and what they sign.
fn assert_messages_are_whole(journal: &Journal, entry: &Entry) {
    let messages = journal.messages(entry.key, &mut 0).unwrap();
    assert_eq!(messages.len(), 20);
    for message in messages {
        let key = SessionKey::new(&development_wallet(message.seat), &entry.invitation);
        let kind = message.kind().unwrap();
        let content = message.content.clone();
        assert_eq!(key.sign(message.epoch, message.round, kind, message.seat, content), message);
    }
}
