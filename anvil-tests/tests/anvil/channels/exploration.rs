//! Seeded walks through the channel's state machine: one honest driver, a gang that does anything
//! that it can think of, a relay with faults, crashes, and a node that is sometimes away.

use std::collections::BTreeMap;
use std::sync::atomic::Ordering;

use alloy::sol_types::{SolError, SolValue};
use anyhow::{Context, Result, ensure};
use fogbound::arena::{IArena, Round, Seats};
use rand::Rng;
use rand::seq::SliceRandom;

use super::air::Weather;
use super::gang::Gang;
use super::ring::{Flaw, Ring};
use crate::support::CLOCK;

/// How often each thing came about, to show that the walks go somewhere.
type Coverage = BTreeMap<String, usize>;

fn walk(seed: u64, flaw: Option<Flaw>, coverage: &mut Coverage) -> Result<()> {
    let seats = [2, 2, 3, 4][seed as usize % 4];
    let own = (seed / 4 % u64::from(seats)) as u8;
    let ring = &mut Ring::with(seats, Seats::only(own), 5, seed, flaw);
    let mut gang = Gang::of(ring);
    if ring.rng.gen_bool(0.3) {
        ring.air.state().weather = Weather { drops: 0.2, repeats: 0.2, delays: 0.3, floods: 0 };
    }
    // Each gang has its own taste, so that some walks go deep before they turn hostile.
    let tastes: Vec<u32> = (0..14).map(|_| ring.rng.gen_range(0..4u32).pow(2)).collect();
    let fairness = ring.rng.gen_range(10..80);
    let actions: Vec<(usize, u32)> = (0..).zip(tastes).chain([(14, fairness), (15, 25)]).collect();
    for _ in 0..120 {
        let (action, _) = *actions.choose_weighted(&mut ring.rng, |action| action.1)?;
        if let Some(outcome) = act(ring, &mut gang, own, action) {
            *coverage.entry(outcome.to_owned()).or_default() += 1;
        }
        ring.choosing = ring.rng.gen_bool(0.8);
        if ring.rng.gen_bool(0.7) {
            ring.step(own);
        }
        gang.catch_up(ring);
        if ring.on_chain().ending.is_some() {
            break;
        }
    }
    let record = ring.judge()?;
    ensure!(!record.resigned.has(own), "the honest seat was made to resign");
    for action in &ring.actions {
        *coverage.entry(format!("honest {action:?}")).or_default() += 1;
    }
    Ok(())
}

/// Does one thing, and names it if the Arena took it.
fn act(ring: &mut Ring, gang: &mut Gang, own: u8, action: usize) -> Option<&'static str> {
    let (tip, card) = (gang.tip(), ring.rng.r#gen::<u8>());
    let seat = *gang.among(gang.seats).choose(&mut ring.rng)?;
    let any = gang.states.choose(&mut ring.rng)?.clone();
    match action {
        0 => ring.air.send(&gang.card(seat, &[card % 3 * 127])),
        1 => ring.air.send(&gang.card(seat, &[card; 2])),
        2 => {
            let next = gang.successors(ring).choose(&mut ring.rng)?.clone();
            ring.air.send(&gang.vouch(tip.epoch, &next, seat));
        }
        3 => return gang.show(ring, &any).then_some("any state shown"),
        4 => return gang.show(ring, &tip).then_some("newest state shown"),
        5 => {
            let shares: Vec<u32> =
                (0..ring.invitation.terms.seats).map(|at| (at == seat).into()).collect();
            let won = Round { owing: Seats(0), state: shares.abi_encode().into(), ..tip.state };
            // The tip may be the end of a game that this seat has really won.
            let outcome = if won.pack() == tip.state.pack() { "true win shown" } else { "forgery" };
            return gang.show(ring, &gang.signed(ring, tip.epoch, won).0).then_some(outcome);
        }
        6 if card < 64 => return Gang::resign(ring, seat).then_some("resigned"),
        7 if card < 128 => {
            ring.air.send(&gang.resignation(seat, [seat, own][usize::from(card % 2)], card < 64))
        }
        8 => return gang.concede(ring, [seat, own][usize::from(card % 2)]).then_some("conceded"),
        9 => return gang.reopen(ring).then_some("reopened"),
        10 => ring.restart(own),
        11 => gang.hurry(ring),
        12 => gang.move_and_withhold(ring),
        13 => {
            // The last word in a dispute, just before the window closes.
            let window = ring.on_chain().window?;
            ring.pass(0);
            let left = window.saturating_sub(fogbound::chain::Chain::now(&ring.node.chain).ok()?);
            ring.wait(left as u32);
            let shown = gang.show(ring, if card < 128 { &any } else { &tip });
            ring.wait(1);
            gang.hurry(ring);
            return shown.then_some("state shown at the last moment");
        }
        14 if ring.on_chain().is_in_channel() => gang.play(ring, 1),
        14 => {
            gang.offer_return(ring);
            ring.step(own);
            gang.among(gang.seats)
                .iter()
                .for_each(|&seat| _ = Gang::move_on_chain(ring, seat, card));
        }
        15 => {
            // The honest seat is promised only that it can act once in each clock period.
            ring.choosing = true;
            ring.pass(50);
            ring.node.is_down.store(card < 64, Ordering::Relaxed);
            let seconds = ring.rng.gen_range(0..CLOCK * 2 / 3);
            ring.wait(seconds);
            gang.play(ring, usize::from(card < 64));
            gang.hurry(ring);
            ring.node.is_down.store(false, Ordering::Relaxed);
            ring.pass(50);
        }
        _ => {}
    }
    None
}

fn explore(seeds: u64) {
    let mut coverage = Coverage::new();
    for seed in 0..seeds {
        walk(seed, None, &mut coverage).with_context(|| format!("seed {seed}")).unwrap();
    }
    println!("{coverage:#?}");
    let honest = ["Settle", "Dispute", "Answer", "Close", "Return", "Move", "Advance", "Slash"];
    let hostile = ["any state shown", "state shown at the last moment", "resigned", "reopened"];
    for outcome in
        honest.map(|action| format!("honest {action}")).into_iter().chain(hostile.map(String::from))
    {
        assert!(coverage.contains_key(&outcome), "no walk came to this: {outcome}");
    }
    assert!(!coverage.contains_key("forgery"));
}

#[test]
fn no_walk_leaves_the_honest_seat_worse_off() {
    explore(300);
}

#[test]
#[ignore = "long"]
fn nor_does_any_of_ten_thousand() {
    explore(10_000);
}

#[test]
fn the_walks_find_each_planted_flaw() {
    let flaws = [
        (Flaw::ArenaSkips(IArena::NotLater::SELECTOR), "a move was rewound"),
        (Flaw::ArenaSkips(IArena::BadSignature::SELECTOR), "and not"),
        (Flaw::ClientAnswersNoDispute, "a move was rewound"),
        (Flaw::ClientJournalsNothing, "a seat said two things"),
    ];
    for (flaw, harm) in flaws {
        let finds = |&seed: &u64| {
            let verdict = walk(seed, Some(flaw), &mut Coverage::new());
            verdict.is_err_and(|error| error.to_string().contains(harm))
        };
        let seed = (0..300).find(finds).unwrap_or_else(|| panic!("{flaw:?} goes unnoticed"));
        println!("{flaw:?} is found at seed {seed}");
    }
}
