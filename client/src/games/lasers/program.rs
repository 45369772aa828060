//! A puzzle that another program solves, in JSON lines.

use std::sync::mpsc::Receiver;

use anyhow::Result;
use fogbound_games::lasers::Attempt;
use fogbound_games::lasers::json::LasersChoice;

use crate::game::{Figure, Illegal, choice_from_json};
use crate::json::{Answer, Event, read_answers};
use crate::units::Wei;

/// Asks for changes until the puzzle is solved, the program resigns or its input ends.
pub fn run(attempt: &mut Attempt) -> Result<()> {
    let answers = read_answers();
    let mut round = 0;
    while attempt.solution().is_none() {
        ask(attempt, round)?;
        let Some(choice) = next_choice(&answers) else { break };
        match choice.and_then(|choice| attempt.choose(&choice)) {
            Ok(()) => round += 1,
            Err(Illegal(reason)) => Event::Refused { reason }.print()?,
        }
    }
    Ok(())
}

/// Prints the last event. The solver has seat 0, and has won `bounty` if the puzzle is solved.
pub fn end(attempt: &Attempt, bounty: Wei) -> Result<()> {
    let is_solved = attempt.solution().is_some();
    let figures = attempt.figures();
    let end = Event::End {
        unpaid: Wei::default(),
        winners: if is_solved { vec![0] } else { Vec::new() },
        seat: Some(0),
        payouts: vec![if is_solved { bounty } else { Wei::default() }],
        resigned: if is_solved { Vec::new() } else { vec![0] },
        slashed: Vec::new(),
        cheated: Vec::new(),
        view: serde_json::to_value(attempt.json_view())?,
        figures: vec![Figure::new("Pieces", figures.pieces), Figure::new("Moves", figures.moves)],
        board: None,
    };
    end.print()
}

fn ask(attempt: &Attempt, round: usize) -> Result<()> {
    let view = serde_json::to_value(attempt.json_view())?;
    let choices = attempt.choices().iter().map(serde_json::to_value).collect::<Result<_, _>>()?;
    Event::Ask { round, view, choices, seconds_left: None }.print()
}

/// Waits for the answer to a question. It gives nothing if the program has given up.
fn next_choice(
    answers: &Receiver<Result<Answer, Illegal>>,
) -> Option<Result<LasersChoice, Illegal>> {
    loop {
        match answers.recv().ok()? {
            Ok(Answer::Choice(choice)) => return Some(choice_from_json(choice)),
            Ok(Answer::Resign(_)) => return None,
            // A puzzle has no gas budget and nobody to talk to, and neither answers a question.
            Ok(Answer::MaxGas(_) | Answer::Say(_)) => {}
            Err(reason) => return Some(Err(reason)),
        }
    }
}
