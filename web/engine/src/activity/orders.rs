//! The page's orders, on their way to an activity.

use std::cell::RefCell;
use std::future::poll_fn;
use std::pin::pin;
use std::rc::Rc;
use std::time::Duration;

use fogbound_core::clock;
use fogbound_core::session::{Command, Commands};
use fogbound_core::wake::Signal;
use futures_util::future::{Either, select};

use crate::protocol::Order;
use crate::stakes::protocol::Answer;

/// What the page has asked for, and the activity has not done yet.
#[derive(Clone, Default)]
pub struct Orders {
    pending: Rc<RefCell<Pending>>,
    news: Rc<Signal>,
}

#[derive(Default)]
struct Pending {
    /// The way into the session, while there is one.
    session: Option<Commands>,
    /// The commands that came before the session did.
    early: Vec<Command>,
    /// The last round that was asked for. A slider passes over many, and only this one is shown.
    seek: Option<usize>,
    /// The name that the visitor has taken since the activity began.
    new_name: Option<String>,
    /// The last answer to a job's question.
    answer: Option<Answer>,
    wants_file: bool,
    is_leaving: bool,
}

/// What the page asks of a match that is over.
pub enum Request {
    Seek(usize),
    Save,
}

impl Orders {
    pub fn take(&self, order: Order) {
        let mut pending = self.pending.borrow_mut();
        match order {
            Order::Play { command } => match &pending.session {
                Some(session) => session.send(command),
                None => pending.early.push(command),
            },
            Order::Rename { name } => pending.new_name = Some(name),
            Order::Seek { round } => pending.seek = Some(round),
            Order::Answer { answer } => pending.answer = Some(answer),
            Order::Save => pending.wants_file = true,
            Order::Leave => {
                pending.is_leaving = true;
                pending.session.iter().for_each(Commands::wake);
            }
        }
        self.news.raise();
    }

    /// Sends the player's commands to this session from now on, starting with any that came early.
    pub fn lead_to(&self, session: Commands) {
        let mut pending = self.pending.borrow_mut();
        pending.early.drain(..).for_each(|command| session.send(command));
        pending.session = Some(session);
    }

    /// Keeps the player's commands for the next session.
    pub fn hold(&self) {
        self.pending.borrow_mut().session = None;
    }

    pub fn new_name(&self) -> Option<String> {
        self.pending.borrow().new_name.clone()
    }

    pub fn is_leaving(&self) -> bool {
        self.pending.borrow().is_leaving
    }

    /// Waits until an order has come since the last such wait.
    pub async fn news(&self) {
        poll_fn(|context| self.news.poll(context)).await;
    }

    /// Waits for the next request. There is none once the page has left.
    pub async fn next_request(&self) -> Option<Request> {
        while !self.is_leaving() {
            if let Some(round) = self.pending.borrow_mut().seek.take() {
                return Some(Request::Seek(round));
            }
            if std::mem::take(&mut self.pending.borrow_mut().wants_file) {
                return Some(Request::Save);
            }
            self.news().await;
        }
        None
    }

    /// Drops an answer that has come, so that it cannot count for the next question.
    pub fn forget_answer(&self) {
        self.pending.borrow_mut().answer = None;
    }

    /// Waits for the next answer. There is none once the page has left.
    pub async fn next_answer(&self) -> Option<Answer> {
        while !self.is_leaving() {
            if let Some(answer) = self.pending.borrow_mut().answer.take() {
                return Some(answer);
            }
            self.news().await;
        }
        None
    }

    /// Runs work that can be dropped at any moment. It gives nothing if the page leaves first.
    pub async fn unless_left<T>(&self, work: impl Future<Output = T>) -> Option<T> {
        let leaving = async {
            while !self.is_leaving() {
                self.news().await;
            }
        };
        match select(pin!(leaving), pin!(work)).await {
            Either::Left(_) => None,
            Either::Right((outcome, _)) => Some(outcome),
        }
    }
}

/// Lets the worker take in the messages that have come. Nothing else does while the engine has work.
pub async fn let_messages_in() {
    clock::system().sleep(Duration::ZERO).await;
}
