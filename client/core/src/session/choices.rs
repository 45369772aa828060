//! A person's choices, from the command that brings each to the step that plays it.

use std::any::Any;
use std::collections::VecDeque;

use super::command::Choice;
use super::presenter::{AnySequel, Presenter};
use super::stand_in::StandIn;
use crate::game::{AnyChoice, Illegal};

/// The most choices that are queued. More are dropped.
const LONGEST_QUEUE: usize = 32;

/// What a person has chosen, and has not yet been asked for by the driver.
#[derive(Default)]
pub(super) struct Choices {
    /// The answer to the open question, and the round that it is meant for.
    pub answer: Option<(usize, AnyChoice)>,
    /// The answers to the questions to come.
    queue: VecDeque<Choice>,
    /// What follows the last choice, if that takes several moves. It comes before the queue.
    sequel: Option<AnySequel>,
    /// Why the last choice was refused, until a snapshot has said so.
    pub refusal: Option<Illegal>,
    pub stand_in: StandIn,
    /// The last round in which the driver asked.
    asked_in: usize,
    /// The last round in which it got a choice that it did not refuse.
    chosen_in: Option<usize>,
}

impl Choices {
    /// How many choices wait for their questions.
    pub fn queued(&self) -> usize {
        self.queue.len() + usize::from(self.sequel.is_some())
    }

    /// Takes back every choice that waits for its question.
    pub fn clear_queue(&mut self) {
        self.queue.clear();
        self.sequel = None;
    }

    /// Queues a choice after the others.
    pub fn push(&mut self, choice: Choice) {
        if self.queue.len() < LONGEST_QUEUE {
            self.queue.push_back(choice);
        }
    }

    /// Queues a choice that was made with `round` in view, in place of the others. A key that is pressed
    /// twice must not answer two questions, so it is dropped if that view lacked the last choice.
    pub fn replace(&mut self, round: usize, choice: Choice) {
        if self.answer.is_none() && self.chosen_in.is_none_or(|chosen_in| chosen_in < round) {
            self.clear_queue();
            self.push(choice);
        }
    }

    /// The person's choice for a question in `round`, if there is one.
    pub fn take(&mut self, round: usize, game: &Presenter, view: &dyn Any) -> Option<AnyChoice> {
        if std::mem::replace(&mut self.asked_in, round) > round {
            self.clear_queue();
            self.chosen_in = None;
        }
        let given = self.answer.take().map(|(_, choice)| Ok(choice));
        let choice = given.or_else(|| self.next_queued(game, view))?;
        self.chosen_in = Some(round);
        let choice = choice.map_err(|reason| self.refuse(reason)).ok()?;
        self.sequel = (game.sequel)(view, &choice);
        Some(choice)
    }

    /// A sequel that breaks off drops the choices after it, which were made on a wrong assumption.
    fn next_queued(
        &mut self,
        game: &Presenter,
        view: &dyn Any,
    ) -> Option<Result<AnyChoice, Illegal>> {
        let Some(sequel) = self.sequel.take() else {
            return Some(self.queue.pop_front()?.read(&game.json, view));
        };
        let choice = sequel(view);
        if choice.is_none() {
            self.clear_queue();
        }
        choice.map(Ok)
    }

    /// Notes that a choice was illegal. Those after it were made on a wrong assumption, and are dropped.
    pub fn refuse(&mut self, reason: Illegal) {
        self.refusal = Some(reason);
        self.clear_queue();
        self.chosen_in = None;
    }
}
