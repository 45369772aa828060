//! A seat that has lost its journal, against relays that tell it half of the story.

use fogbound::arena::Seats;
use fogbound::channel::Kind;
use fogbound::relay::MemoryRelay;
use fogbound::{Action, Error, SealedMove, StepResult};
use pollster::FutureExt;

use super::channel_match::ChannelMatch;
use super::cheaters::Cheaters;
use super::faulty_relay::FaultyRelay;
use crate::support::{BOND, CLOCK, STAKE};

const OWN: u8 = 0;
const CHEATER: u8 = 1;

/// A match in which so many rounds have been played in the channel.
fn after_rounds(rounds: usize) -> (ChannelMatch, Cheaters) {
    let mut game = ChannelMatch::new(2, Seats::only(OWN), 40);
    let mut cheaters = Cheaters::of(&mut game);
    cheaters.play(&mut game, rounds);
    (game, cheaters)
}

fn signed_by_own(game: &ChannelMatch) -> usize {
    game.relay.state().published.iter().filter(|said| said.seat == OWN).count()
}

/// Lets the seat listen for some seconds, with a step for each.
fn listen(game: &mut ChannelMatch, seconds: u32) {
    for _ in 0..seconds {
        game.run_until_idle();
        game.wait(1);
    }
}

#[test]
fn half_a_transcript_gets_no_second_history_signed_and_no_dispute_confirmed() {
    let (game, cheaters) = &mut after_rounds(20);
    let signed = signed_by_own(game);
    game.relay.state().forget_from(9);
    game.backups = MemoryRelay::default();
    game.rebuild(OWN);
    // The cheater plays round 9 anew, with a better card than the first time.
    cheaters.states.truncate(10);
    assert_eq!(cheaters.newest().state.owing, Seats::only(CHEATER));
    game.relay.send(&cheaters.sign_move(CHEATER, &[255]));
    listen(game, 10);
    assert!(Cheaters::confirm(game, CHEATER));
    game.run_for(CLOCK / 2);

    assert_eq!(game.actions, [Action::Dispute]);
    assert_eq!(game.on_chain().epochs[0].latest.number, 9);
    assert_eq!(signed_by_own(game), signed);
}

#[test]
fn the_backup_brings_all_rounds_that_the_matchs_relay_withholds() {
    let (game, cheaters) = &mut after_rounds(35);
    let rounds = game.drivers[&OWN].record().played.clone();
    let signed = signed_by_own(game);
    game.relay.state().forget_from(3);
    game.rebuild(OWN);
    assert!(cheaters.show(game, &cheaters.states[3]));
    listen(game, 10);
    assert_eq!(game.actions, [Action::Answer]);
    assert_eq!(game.drivers[&OWN].record().played, rounds);

    // It takes no offer to return, since the original may still be signing.
    game.run_for(CLOCK + 50);
    cheaters.offer_return(game);
    assert!(Cheaters::move_on_chain(game, CHEATER, 1));
    game.run_for(50);
    assert_eq!(game.finish(), [2 * (STAKE + BOND), 0]);
    assert!(game.actions.contains(&Action::Move) && signed_by_own(game) == signed);
}

#[test]
fn a_rival_move_that_is_planted_on_the_matchs_relay_gives_way_to_the_backup() {
    let (game, cheaters) = &mut after_rounds(20);
    let rounds = game.drivers[&OWN].record().played.clone();
    let newest = cheaters.newest();
    game.relay.state().forget_from(3);
    cheaters.states.truncate(4);
    game.relay.send(&cheaters.sign_move(CHEATER, &[255]));

    // The backup's relay is slow, so the rival is heard first.
    let backups = std::mem::take(&mut game.backups);
    game.rebuild(OWN);
    listen(game, 2);
    assert_eq!(game.drivers[&OWN].record().current.as_ref().unwrap().moves[0].data[..], [255]);
    game.backups = backups;
    game.restart(OWN);
    assert!(cheaters.show(game, &newest));
    listen(game, 10);
    assert_eq!(game.drivers[&OWN].record().played, rounds);
}

#[test]
fn a_state_that_the_seat_has_shown_only_to_the_arena_is_backed_up_too() {
    let (game, cheaters) = &mut after_rounds(3);
    game.choosing = false;
    // The seat keeps its signature of this round for the move that it owes next.
    game.wait(30);
    cheaters.play(game, 1);
    assert!(cheaters.show(game, &cheaters.states[0]));
    game.run_until_idle();
    assert_eq!(game.on_chain().epochs[0].latest.number, 4);
    game.relay.state().forget_from(0);
    game.rebuild(OWN);
    assert_eq!(game.finish(), [2 * (STAKE + BOND), 0]);
}

#[test]
fn on_the_chain_the_copy_that_is_outrun_leaves_the_moves_to_the_other() {
    let game = &mut ChannelMatch::on_the_chain(2, Seats::only(OWN), 6, 0);
    let mut original = game.rebuild(OWN);
    let mut step = || original.step(|_| None).block_on();
    assert_eq!(step().unwrap(), StepResult::Asking);
    game.run_until_idle();
    assert!(matches!(step(), Err(Error::TakenOver)));
}

#[test]
fn a_move_that_went_out_before_the_loss_is_the_one_that_goes_on_the_chain() {
    let (game, _) = &mut after_rounds(4);
    let sent =
        game.relay.state().published.iter().rfind(|said| said.kind() == Some(Kind::Move)).cloned();
    let sent = sent.filter(|said| said.round == 4).unwrap();
    game.rebuild(OWN);
    game.run_for(CLOCK + 100);
    let played = game.on_chain().played;
    assert_eq!(played[0].round.number, 4);
    assert_eq!(played[0].moves[0].data, SealedMove::from_content(&sent.content).unwrap().data);
}

#[test]
fn a_relay_that_drips_rounds_gets_few_answers_paid_for() {
    let (game, _) = &mut after_rounds(36);
    let messages = std::mem::replace(&mut game.relay, FaultyRelay::new(0)).state().messages();
    game.backups = MemoryRelay::default();
    game.rebuild(OWN);
    for round in 0..36 {
        messages.iter().filter(|said| said.round == round).for_each(|said| game.relay.send(said));
        listen(game, CLOCK / 40);
    }
    listen(game, CLOCK / 10);
    assert_eq!(game.on_chain().epochs[0].latest.number, 36);
    assert!(game.actions.len() <= 10, "{:?}", game.actions);
}

#[test]
fn the_original_stands_back_and_moves_only_if_the_rebuilt_seat_does_not() {
    let (game, cheaters) = &mut after_rounds(3);
    let mut original = game.rebuild(OWN);
    listen(game, 10);
    assert_eq!(game.actions, [Action::Dispute]);
    let signed = signed_by_own(game);
    let mut step = || original.step(|_| Some(200)).block_on();
    assert!(matches!(step(), Err(Error::TakenOver)));

    game.wait(CLOCK);
    cheaters.enforce_deadlines(game);
    cheaters.offer_return(game);
    assert!(Cheaters::move_on_chain(game, CHEATER, 1));
    game.wait(CLOCK / 2);
    assert!(matches!(step(), Err(Error::TakenOver)));
    game.wait(CLOCK * 3 / 8);
    assert!(matches!(step(), Ok(StepResult::Sent(sent)) if sent.action == Action::Move));
    assert_eq!(signed_by_own(game), signed);
}

#[test]
fn a_seats_own_dispute_does_not_displace_it_after_a_restart() {
    let (game, _) = &mut after_rounds(3);
    game.run_for(CLOCK / 2);
    assert_eq!(game.actions[0], Action::Dispute);
    game.restart(OWN);
    assert_eq!(game.finish(), [2 * (STAKE + BOND), 0]);
}
