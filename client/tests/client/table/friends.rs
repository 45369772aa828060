//! Honest friends at one table.

use std::time::Duration;

use fogbound::session::{Command, Rematch, RematchStatus};
use fogbound::talk::{Phrase, Presence};
use pollster::FutureExt;

use super::harness::{Side, friends, settle};

const NAMES: [Option<&str>; 2] = [Some("Ada"), Some("Ben")];

fn rematch(side: &Side) -> RematchStatus {
    side.now.aftermath.as_ref().unwrap().rematch
}

#[test]
fn friends_talk_see_each_others_fleets_only_after_the_end_and_swap_seats_for_a_rematch() {
    let (mut sides, backstage) = friends(NAMES);
    assert_eq!(sides[0].now.story, ["You hid a fleet.", "Ben hid a fleet."]);
    sides[1].send(Command::Say { phrase: Phrase::GoodLuck });
    // Neither of these does anything while the match runs.
    sides[1].send(Command::ShowSecrets);
    sides[1].send(Command::Rematch);
    settle(&mut sides);
    assert_eq!(sides[0].remarks(), ["Ben joined.", "Ben: Good luck!"]);
    assert!(backstage.cards().iter().all(|card| card.secrets.is_empty() && card.rematch.is_zero()));
    assert_eq!(sides.each_ref().map(Side::ships_seen), [0, 0]);

    sides[0].send(Command::Resign);
    settle(&mut sides);
    assert_eq!(sides.each_ref().map(Side::ships_seen), [17, 17]);
    assert!(sides.iter().all(|side| side.now.is_all_told()));

    sides[0].send(Command::Rematch);
    settle(&mut sides);
    assert_eq!(sides.each_ref().map(rematch), [RematchStatus::Asked, RematchStatus::Offered]);
    sides[1].send(Command::Rematch);
    settle(&mut sides);
    let first = sides[0].now.id;
    let mut next = sides.map(|side| match side.session.close().block_on().unwrap() {
        Some(Rematch::Friendly(seat)) => Side::friendly(*seat, Some("")),
        _ => panic!("no rematch"),
    });
    settle(&mut next);
    assert!(next[0].now.id == next[1].now.id && next[0].now.id != first);
    assert_eq!(
        next.each_ref().map(|side| (side.now.seat, side.now.round)),
        [(Some(1), 2), (Some(0), 2)]
    );
    assert!(next[1].now.question.is_some());
}

#[test]
fn a_wish_for_a_rematch_leaves_with_its_player() {
    let (mut sides, _) = friends(NAMES);
    sides[0].send(Command::Resign);
    settle(&mut sides);
    sides[1].send(Command::Rematch);
    settle(&mut sides);
    let [mut ada, ben] = sides;
    assert!(ben.session.close().block_on().unwrap().is_none());
    ada.step();
    ada.send(Command::Rematch);
    ada.step();
    assert_eq!(rematch(&ada), RematchStatus::Impossible);
    assert_eq!(ada.remarks().last().unwrap(), "Ben left.");
    assert!(ada.session.close().block_on().unwrap().is_none());
}

#[test]
fn a_player_who_thinks_stays_here_and_one_whose_client_dies_is_away() {
    let (mut sides, backstage) = friends(NAMES);
    let mut pass = |seconds: u64, running: usize| {
        for _ in 0..seconds / 10 {
            backstage.clock.advance(Duration::from_secs(10));
            sides[..running].iter_mut().for_each(Side::step);
        }
        sides[0].step();
        sides[0].now.seats[1].presence
    };
    assert_eq!(pass(300, 2), Some(Presence::Here));
    assert_eq!(pass(80, 1), Some(Presence::Away));
    assert_eq!(pass(10, 2), Some(Presence::Here));
    assert_eq!(sides[0].remarks(), ["Ben joined.", "Ben left.", "Ben joined."]);
}

#[test]
fn however_much_a_player_says_it_takes_two_events_a_minute_and_all_that_they_see_arrives() {
    let (mut sides, backstage) = friends(NAMES);
    for second in 0..600 {
        backstage.clock.advance(Duration::from_secs(1));
        if second < 540 {
            sides[1].send(Command::Say { phrase: Phrase::ALL[second % 8] });
        }
        sides.iter_mut().for_each(Side::step);
    }
    let cards = backstage.cards().into_iter();
    let sent = cards.filter(|card| card.signer == backstage.signer.address()).count();
    assert!((20..=24).contains(&sent), "{sent}");
    let [heard, said] = sides.each_ref().map(|side| {
        side.remarks()
            .iter()
            .filter_map(|line| Some(line.split_once(": ")?.1.to_owned()))
            .collect::<Vec<_>>()
    });
    assert!(heard.len() > 60);
    assert_eq!(heard, said);
}
